//! `spark.conf`, through which a client also asks how it should itself behave.

use catalyst_session::types::settings::shown_value;
use catalyst_session::types::{Result, SqlConf, bail};

use super::sessions::{Sessions, session_of};
use crate::proto::config_request::operation::OpType;
use crate::proto::{ConfigRequest, ConfigResponse, KeyValue, required};

/// The defaults of the settings that only a client reads.
const FOR_CLIENTS: &[(&str, &str)] = &[
    ("spark.connect.session.planCompression.defaultAlgorithm", "NONE"),
    ("spark.connect.session.planCompression.threshold", "-1"),
    // Errors do not point at lines of Python, so the client need not look at its stack for each column.
    ("spark.python.sql.dataFrameDebugging.enabled", "false"),
    ("spark.sql.connect.serverStacktrace.enabled", "false"),
    ("spark.sql.execution.arrow.pyspark.selfDestruct.enabled", "false"),
    ("spark.sql.execution.arrow.useLargeVarTypes", "false"),
    ("spark.sql.execution.pandas.convertToArrowArraySafely", "true"),
    ("spark.sql.execution.pandas.inferPandasDictAsMap", "false"),
    ("spark.sql.execution.pandas.structHandlingMode", "legacy"),
    ("spark.sql.execution.pyspark.binaryAsBytes", "true"),
    ("spark.sql.execution.pythonUDF.arrow.enabled", "false"),
    ("spark.sql.execution.pythonUDTF.arrow.enabled", "false"),
    ("spark.sql.pyspark.inferNestedDictAsStruct.enabled", "false"),
    ("spark.sql.pyspark.jvmStacktrace.enabled", "false"),
    ("spark.sql.pyspark.legacy.inferArrayTypeFromFirstElement.enabled", "false"),
    ("spark.sql.pyspark.legacy.inferMapTypeFromFirstPair.enabled", "false"),
    ("spark.sql.repl.eagerEval.enabled", "false"),
    ("spark.sql.repl.eagerEval.maxNumRows", "20"),
    ("spark.sql.repl.eagerEval.truncate", "20"),
    ("spark.sql.stackTracesInDataFrameContext", "1"),
    // Rows are always sent inside the plan. Above the threshold, a client checks the limit, and says that it is passed.
    ("spark.sql.session.localRelationCacheThreshold", "125829120"),
    ("spark.sql.session.localRelationSizeLimit", "125829120"),
    ("spark.sql.session.localRelationBatchOfChunksSizeBytes", "125829120"),
    ("spark.sql.session.localRelationChunkSizeBytes", "125829120"),
    ("spark.sql.session.localRelationChunkSizeRows", "10000"),
];

pub fn answer(sessions: &Sessions, request: ConfigRequest) -> Result<ConfigResponse> {
    let open = session_of!(sessions, request)?;
    let (session, conf) = (&open.session, open.session.conf());
    let (mut pairs, mut warnings) = (Vec::new(), Vec::new());
    let mut add = |key: &str, value: Option<String>| pairs.push(KeyValue { key: key.into(), value });
    match required(&required(&request.operation)?.op_type)? {
        OpType::Set(set) => {
            for pair in &set.pairs {
                match session.set(&pair.key, pair.value()) {
                    // A builder's settings come too late for those that the server has fixed, and Spark only warns.
                    Err(error) if set.silent() && error.condition() == "CANNOT_MODIFY_STATIC_CONFIG" => {
                        warnings.push(error.to_string())
                    }
                    outcome => outcome?,
                }
            }
        }
        OpType::Unset(unset) => unset.keys.iter().try_for_each(|key| session.reset(Some(key)))?,
        OpType::Get(get) => {
            for key in &get.keys {
                let Some(value) = value(&conf, key) else {
                    bail!("SQL_CONF_NOT_FOUND", "\"{key}\" is not set.")
                };
                add(key, Some(value));
            }
        }
        OpType::GetOption(get) => get.keys.iter().for_each(|key| add(key, value(&conf, key))),
        OpType::GetWithDefault(get) => {
            for KeyValue { key, value: default } in &get.pairs {
                add(
                    key,
                    if conf.changed().any(|(changed, _)| changed == key) {
                        value(&conf, key)
                    } else {
                        default.clone()
                    },
                );
            }
        }
        OpType::GetAll(get) => {
            for (key, _) in conf.changed() {
                key.strip_prefix(get.prefix()).into_iter().for_each(|rest| add(rest, value(&conf, key)));
            }
        }
        OpType::IsModifiable(ask) => {
            let is_modifiable = |key: &str| {
                value(&SqlConf::default(), key).is_some()
                    && session.fixed_settings().all(|fixed| fixed != key)
            };
            ask.keys.iter().for_each(|key| add(key, Some(is_modifiable(key).to_string())));
        }
    }
    Ok(ConfigResponse {
        session_id: open.id.clone(),
        server_side_session_id: open.server_id.clone(),
        pairs,
        warnings,
    })
}

fn value(conf: &SqlConf, key: &str) -> Option<String> {
    let for_clients =
        || FOR_CLIENTS.iter().find(|(known, _)| *known == key).map(|(_, default)| default.to_string());
    conf.text(key).map(|value| shown_value(key, &value)).or_else(for_clients)
}
