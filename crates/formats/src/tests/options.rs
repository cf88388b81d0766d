//! Each option that Spark documents changes the format, or is refused, unless it is listed here as changing no result.

use super::*;

/// Each with a value that is not its default.
const OF_ALL: &str = "basePath=a ignoreCorruptFiles=true ignoreMissingFiles=true maxRecordsPerFile=9 modifiedAfter=a \
    modifiedBefore=a pathGlobFilter=a recursiveFileLookup=true ignoredPathSegmentRegex=a archivePathFilter=a paths=a \
    ignoreInvalidPartitionPaths=true compression=none.such fs.s3a.endpoint=a";
const OF_LINES: &str = "encoding=UTF-16 lineSep=;";
const OF_RECORDS: &str = "charset=UTF-16 mode=FAILFAST columnNameOfCorruptRecord=a dateFormat=yy timestampFormat=yy \
    timestampNTZFormat=yy timeZone=+03:00 locale=de-DE enableDateTimeParsingFallback=true singleVariantColumn=a";
const OF_CSV: &str = "sep=; delimiter=; quote=' escape=^ comment=# header=true inferSchema=true preferDate=false \
    enforceSchema=true multiLine=false ignoreLeadingWhiteSpace=true ignoreTrailingWhiteSpace=true nullValue=a \
    emptyValue=a nanValue=a positiveInf=a negativeInf=a quoteAll=true escapeQuotes=false extension=tsv codec=gzip \
    charToEscapeQuoteEscaping=^ unescapedQuoteHandling=SKIP_VALUE columnPruning=false";
const OF_JSON: &str = "multiLine=true primitivesAsString=true prefersDecimal=true inferTimestamp=true pretty=true \
    dropFieldIfAllNull=true allowSingleQuotes=false allowNonNumericNumbers=false allowComments=true sortKeys=true \
    allowUnquotedFieldNames=true allowNumericLeadingZeros=true allowUnquotedControlChars=true ignoreNullFields=false \
    allowBackslashEscapingAnyCharacter=true writeNonAsciiCharacterAsCodePoint=true explodeEmbeddedArray=a";
const OF_PARQUET: &str = "mergeSchema=true datetimeRebaseMode=LEGACY int96RebaseMode=LEGACY parquet.compression=gzip \
    parquet.column.index.access=true parquet.encryption.footer.key=a";
const OF_ORC: &str =
    "mergeSchema=true orc.compress=zlib orc.encrypt=a orc.mask=a orc.force.positional.evolution=true";
const OF_AVRO: &str = "avroSchema=a avroSchemaUrl=a recordName=a recordNamespace=a ignoreExtension=false \
    positionalFieldMatching=true datetimeRebaseMode=LEGACY enableStableIdentifiersForUnionType=true";
/// These save Spark some work or guard its memory, or apply only to what is refused here.
const HARMLESS: &str = "samplingRatio=0.1 maxColumns=1 maxCharsPerColumn=1 inputBufferSize=1 useUnsafeRow=true \
    timeFormat=HH recursiveFieldMaxDepth=2 stableIdentifierPrefixForUnionType=a";

#[test]
fn no_option_is_ignored() {
    for (name, lists) in [
        ("text", &[OF_ALL, OF_LINES, "wholetext=true"][..]),
        ("csv", &[OF_ALL, OF_LINES, OF_RECORDS, OF_CSV]),
        ("json", &[OF_ALL, OF_LINES, OF_RECORDS, OF_JSON]),
        ("parquet", &[OF_ALL, OF_PARQUET]),
        ("orc", &[OF_ALL, OF_ORC]),
        ("avro", &[OF_ALL, OF_AVRO]),
    ] {
        let format = |option: &str| format!("{:?}", data_source(name, option.split_once('='), &conf(&[])));
        let options = lists.iter().flat_map(|list| list.split(' '));
        assert_eq!(Vec::from_iter(options.filter(|option| format(option) == format(""))), [""; 0], "{name}");
        assert!(HARMLESS.split(' ').all(|option| format(option) == format("")), "{name}");
    }
}
