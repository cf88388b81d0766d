//! Errors on the wire. A client picks its exception from the name of a Java class, so each condition needs one.

use std::collections::BTreeMap;

use bytes::Bytes;
use catalyst_session::types::Error;
use tonic::{Code, Status};

use crate::proto::google::{protobuf::Any, rpc};
use crate::transport::{decode, encode};

const ERROR_INFO: &str = "type.googleapis.com/google.rpc.ErrorInfo";
/// An error travels twice over in HTTP headers, of which a client takes 8 KB.
const LONGEST_MESSAGE: usize = 1400;

/// Each class, and how the conditions that Spark raises it for start.
const CLASSES: [(&str, &str); 8] = [
    (
        "org.apache.spark.sql.catalyst.parser.ParseException",
        "PARSE_ INVALID_SQL_SYNTAX INVALID_IDENTIFIER INVALID_TYPED_LITERAL UNSUPPORTED_DATATYPE UNCLOSED_",
    ),
    ("java.lang.UnsupportedOperationException", "NOT_IMPLEMENTED"),
    (
        "java.lang.ArithmeticException",
        "DIVIDE_BY_ZERO REMAINDER_BY_ZERO ARITHMETIC_OVERFLOW BINARY_ARITHMETIC_OVERFLOW CAST_OVERFLOW \
         NUMERIC_VALUE_OUT_OF_RANGE INTERVAL_ARITHMETIC_OVERFLOW INTERVAL_DIVIDED_BY_ZERO DATETIME_OVERFLOW",
    ),
    ("java.lang.ArrayIndexOutOfBoundsException", "INVALID_ARRAY_INDEX"),
    ("java.time.DateTimeException", "CANNOT_PARSE_TIMESTAMP DATETIME_FIELD_OUT_OF_BOUNDS INVALID_TIMEZONE"),
    ("java.lang.IllegalArgumentException", "INVALID_CONF_VALUE INVALID_FORMAT.MISMATCH_INPUT"),
    ("org.apache.spark.SparkNoSuchElementException", "SQL_CONF_NOT_FOUND"),
    (
        "org.apache.spark.SparkException",
        "INTERNAL_ERROR OPERATION_CANCELED INVALID_HANDLE INVALID_CURSOR CONNECT_ FAILED_READ_FILE MALFORMED_RECORD \
         DATA_SOURCE_NOT_FOUND SCALAR_SUBQUERY_TOO_MANY_ROWS",
    ),
];
/// These can only come of rows, even where a command reads them.
const OF_ROWS: &str =
    "USER_RAISED_EXCEPTION CAST_INVALID_INPUT DUPLICATED_MAP_KEY NULL_MAP_KEY EXCEED_LIMIT_LENGTH";

/// The status of an error that struck while a plan was analyzed, or else `while_running` it.
pub fn status(error: &Error, while_running: bool) -> Status {
    let mut message = error.to_string();
    message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
    let class = class(error, while_running);
    let metadata = [("classes", format!("[\"{class}\"]")), ("errorClass", error.condition().into())];
    let metadata = BTreeMap::from(metadata.map(|(key, value)| (key.into(), value)));
    let info = rpc::ErrorInfo { reason: class.into(), domain: "org.apache.spark".into(), metadata };
    let details = vec![Any { type_url: ERROR_INFO.into(), value: encode(info) }];
    let details = encode(rpc::Status { code: Code::Internal.into(), message: message.clone(), details });
    Status::with_details(Code::Internal, message, details)
}

fn class(error: &Error, while_running: bool) -> &'static str {
    let is_among = |starts: &str| starts.split(' ').any(|start| error.condition().starts_with(start));
    let names_type =
        |types: &str| types.split(' ').any(|name| error.message().contains(&format!(" to {name}")));
    match CLASSES.iter().find(|(_, starts)| is_among(starts)) {
        Some((class, _)) => class,
        None if is_among("CAST_INVALID_INPUT") && names_type("DATE TIMESTAMP") => {
            "java.time.DateTimeException"
        }
        None if is_among("CAST_INVALID_INPUT") && !names_type("BOOLEAN") => "java.lang.NumberFormatException",
        None if while_running || is_among(OF_ROWS) => "org.apache.spark.SparkRuntimeException",
        None => "org.apache.spark.sql.AnalysisException",
    }
}

/// What a server said about an error besides its message, such as `errorClass` and `errorId`.
pub fn facts(status: &Status) -> Option<BTreeMap<String, String>> {
    let details = decode::<rpc::Status>(Bytes::copy_from_slice(status.details())).ok()?.details;
    let info = details.into_iter().find(|detail| detail.type_url == ERROR_INFO)?;
    Some(decode::<rpc::ErrorInfo>(info.value).ok()?.metadata)
}

/// A transport's error says little by itself, and its causes say the rest.
pub fn with_causes(error: &dyn std::error::Error) -> String {
    let mut texts =
        Vec::from_iter(std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string));
    texts.dedup();
    texts.join(": ")
}
