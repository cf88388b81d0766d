//! The commands on SQL variables. Their values are kept as SQL, and are computed when they run.

use catalyst_expressions::Name;
use catalyst_types::DataType;

/// What is done to some variables.
#[derive(Clone, PartialEq)]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum VariableCommand {
    /// `DECLARE [OR REPLACE] names [type] [DEFAULT value]`.
    Declare { names: Vec<Vec<Name>>, data_type: Option<DataType>, default: Option<String>, replace: bool },
    /// `SET VAR name = value, ...`, where a value of `None` is `DEFAULT`.
    Set { names: Vec<Vec<Name>>, values: Vec<Option<String>> },
    /// `SET VAR (names) = (query)`, or `EXECUTE IMMEDIATE query INTO names`.
    SetToRow { names: Vec<Vec<Name>>, query: String },
    /// `DROP TEMPORARY VARIABLE name`.
    Drop { name: Vec<Name>, if_exists: bool },
}
