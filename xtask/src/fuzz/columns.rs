//! The columns that every table has, and the values that they hold.
//!
//! A name means the same type in every table and in every subquery. So any table can stand in for any subquery, which
//! is what makes a query easy to generate and to shrink.

/// A family of SQL types whose members can stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    /// An integer of at most 32 bits, so that a sum of them is exact as a double.
    Int,
    /// Any integer.
    Long,
    Decimal,
    /// Any number. It is never summed as it is, since the order would matter, and never turned into text, which would
    /// tell `-0.0` from `0.0`.
    Double,
    String,
    Boolean,
    Date,
    Timestamp,
    Array,
    Struct,
}

pub struct Column {
    pub name: char,
    pub family: Type,
    pub sql_type: &'static str,
    /// Few enough that equal rows are common.
    pub usual: &'static [&'static str],
    pub extreme: &'static [&'static str],
    /// A value that grows with the number `id`, for large tables.
    pub spread: &'static str,
}

impl Column {
    /// Whether a large table has few rows for each value, so that a join on it stays small.
    pub fn is_key(&self) -> bool {
        KEYS.iter().any(|key| key.name == self.name)
    }
}

pub static KEYS: &[Column] = COLUMNS.split_at(3).0;

#[rustfmt::skip]
pub static COLUMNS: &[Column] = &[
    Column {
        name: 'k', family: Type::Int, sql_type: "INT", spread: "id",
        usual: &["0", "1", "2", "3"], extreme: &["-1", "2147483647", "-2147483648"],
    },
    Column {
        name: 'n', family: Type::Long, sql_type: "BIGINT", spread: "id * 1000003",
        usual: &["0L", "1L", "2L", "-3L"], extreme: &["4294967296L", "9223372036854775807L", "-9223372036854775808L"],
    },
    Column {
        name: 'w', family: Type::String, sql_type: "STRING", spread: "repeat('ab', id % 9) || id",
        usual: &["'a'", "'b'", "'ab'", "'1'"], extreme: &["''", "'a '", "'abababababababab'", "'ababababababababa'"],
    },
    Column {
        name: 'i', family: Type::Int, sql_type: "INT", spread: "id % 300",
        usual: &["0", "1", "2", "-2"], extreme: &["128", "16777217", "2147483647", "-2147483648"],
    },
    Column {
        name: 'j', family: Type::Int, sql_type: "INT", spread: "id DIV 40",
        usual: &["1", "2", "3"], extreme: &["0", "100"],
    },
    Column {
        name: 'b', family: Type::Int, sql_type: "TINYINT", spread: "id % 100",
        usual: &["0Y", "1Y", "2Y"], extreme: &["-1Y", "127Y", "-128Y"],
    },
    Column {
        name: 'p', family: Type::Decimal, sql_type: "DECIMAL(7, 2)", spread: "id % 9999 * 0.25",
        usual: &["0.00", "1.00", "1.50", "-2.25"], extreme: &["0.01", "99999.99", "-99999.99"],
    },
    Column {
        name: 'q', family: Type::Decimal, sql_type: "DECIMAL(24, 4)", spread: "id * 1234567890.0001",
        usual: &["1.0", "1.5", "2.0"], extreme: &["-0.0001", "99999999999999999999.9999", "-9223372036854775809.0"],
    },
    Column {
        name: 'x', family: Type::Double, sql_type: "DOUBLE", spread: "id / 8",
        usual: &["0D", "1D", "1.5D", "double('NaN')", "double('-0.0')"],
        extreme: &["0.1D", "4.9E-324D", "1.7976931348623157E308D", "double('Infinity')", "double('-Infinity')"],
    },
    Column {
        name: 'f', family: Type::Double, sql_type: "FLOAT", spread: "id % 500 / 4",
        usual: &["0F", "1F", "-2.5F", "float('NaN')"], extreme: &["0.1F", "16777216F", "float('-0.0')", "float('Infinity')"],
    },
    Column {
        name: 's', family: Type::String, sql_type: "STRING", spread: "'a long shared prefix ' || id % 200",
        usual: &["'a'", "'A'", "'ab'", "''", "'2'"], extreme: &["' 1 '", "'a%'", "'é'", "'日本'", "'😀b'", "'2024-02-29'"],
    },
    Column {
        name: 'z', family: Type::Boolean, sql_type: "BOOLEAN", spread: "id > 0",
        usual: &["true", "false"], extreme: &["true"],
    },
    Column {
        name: 'd', family: Type::Date, sql_type: "DATE", spread: "date_from_unix_date(id % 30000)",
        usual: &["DATE '2024-02-29'", "DATE '2024-03-01'", "DATE '1970-01-01'"],
        extreme: &["DATE '1969-12-31'", "DATE '0001-01-01'", "DATE '9999-12-31'"],
    },
    Column {
        name: 'm', family: Type::Timestamp, sql_type: "TIMESTAMP", spread: "timestamp_seconds(id * 1000)",
        usual: &["TIMESTAMP '2024-02-29 00:00:00'", "TIMESTAMP '2024-02-29 12:30:00.5'", "TIMESTAMP '1970-01-01 00:00:00'"],
        extreme: &["TIMESTAMP '1969-12-31 23:59:59.999999'", "TIMESTAMP '9999-12-31 23:59:59'"],
    },
    Column {
        name: 'a', family: Type::Array, sql_type: "ARRAY<INT>", spread: "array(id % 5, id % 70)",
        usual: &["array(1)", "array(1, 2)", "array(2, NULL)", "array_remove(array(0), 0)"],
        extreme: &["array(int(NULL))", "array(2, 1, 2, -2147483648)"],
    },
    Column {
        name: 'e', family: Type::Struct, sql_type: "STRUCT<i: INT, s: STRING>", spread: "named_struct('i', id % 50, 's', 'a')",
        usual: &["named_struct('i', 1, 's', 'a')", "named_struct('i', 2, 's', '')", "named_struct('i', 1, 's', string(NULL))"],
        extreme: &["named_struct('i', int(NULL), 's', string(NULL))"],
    },
];
