//! Spark SQL's data types.

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::text::quote_if_needed;
use crate::{DecimalType, IntervalRange, Lengths};

/// The type of a column or an expression. It displays as in a schema, such as `array<int>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    /// `VOID`: the type of a bare `NULL`.
    Null,
    /// `BOOLEAN`. False sorts before true.
    Boolean,
    /// `TINYINT`.
    Byte,
    /// `SMALLINT`.
    Short,
    /// `INT`: 32 bits, with a sign.
    Int,
    /// `BIGINT`.
    Long,
    /// `FLOAT`: IEEE 754, in 32 bits.
    Float,
    /// `DOUBLE`: IEEE 754, in 64 bits.
    Double,
    /// An exact number of up to 38 digits.
    Decimal(DecimalType),
    /// UTF-8 text, which is compared byte by byte.
    String,
    /// Any bytes, as in `X'CAFE'`.
    Binary,
    /// A day of the proleptic Gregorian calendar, in no time zone.
    Date,
    /// An instant, shown in the session's time zone.
    Timestamp,
    /// A reading of a wall clock, in no time zone.
    TimestampNtz,
    /// A number of months, as in `INTERVAL '1-2' YEAR TO MONTH`.
    YearMonthInterval(IntervalRange),
    /// A fixed length of time, as in `INTERVAL '1 12' DAY TO HOUR`.
    DayTimeInterval(IntervalRange),
    /// `INTERVAL` with no units, which is older than the other two and can mix months with days.
    CalendarInterval,
    /// `ARRAY<element>`.
    Array(Arc<ArrayType>),
    /// `MAP<key, value>`.
    Map(Arc<MapType>),
    /// `STRUCT<name: type, ...>`.
    Struct(Schema),
}

/// What an array holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    /// The type that all elements share.
    pub element: DataType,
    /// Whether an element can be NULL.
    pub contains_null: bool,
}

/// What a map holds. Its keys are never NULL.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MapType {
    /// The type that all keys share.
    pub key: DataType,
    /// The type that all values share.
    pub value: DataType,
    /// Whether a key can map to NULL.
    pub value_contains_null: bool,
}

/// A column of a table, or a field of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// In the case that it was written in.
    pub name: Arc<str>,
    /// The type of its values. `CHAR` and `VARCHAR` are `STRING` here.
    pub data_type: DataType,
    /// Whether it can hold NULL.
    pub nullable: bool,
    /// Set for a column of a table or a view that was declared with `CHAR(n)` or `VARCHAR(n)`.
    pub lengths: Option<Lengths>,
}

/// The columns of a table, or the fields of a struct.
pub type Schema = Arc<[Field]>;

impl Field {
    /// A field with no `CHAR` or `VARCHAR` length.
    pub fn new(name: impl Into<Arc<str>>, data_type: DataType, nullable: bool) -> Field {
        Field { name: name.into(), data_type, nullable, lengths: None }
    }

    /// This field, allowing NULL at every level. Columns read from files are always like this.
    pub fn as_nullable(&self) -> Field {
        Field { data_type: self.data_type.as_nullable(), nullable: true, ..self.clone() }
    }
}

impl DataType {
    /// `ARRAY<element>`.
    pub fn array(element: DataType, contains_null: bool) -> DataType {
        DataType::Array(Arc::new(ArrayType { element, contains_null }))
    }

    /// `MAP<key, value>`.
    pub fn map(key: DataType, value: DataType, value_contains_null: bool) -> DataType {
        DataType::Map(Arc::new(MapType { key, value, value_contains_null }))
    }

    /// Whether it is `TINYINT`, `SMALLINT`, `INT` or `BIGINT`.
    pub fn is_integral(&self) -> bool {
        matches!(self, DataType::Byte | DataType::Short | DataType::Int | DataType::Long)
    }

    /// Whether it is `FLOAT` or `DOUBLE`.
    pub fn is_floating(&self) -> bool {
        matches!(self, DataType::Float | DataType::Double)
    }

    /// Whether it is integral, floating-point or a decimal.
    pub fn is_numeric(&self) -> bool {
        self.is_integral() || self.is_floating() || matches!(self, DataType::Decimal(_))
    }

    /// Whether it is `DATE` or either kind of timestamp.
    pub fn is_datetime(&self) -> bool {
        matches!(self, DataType::Date | DataType::Timestamp | DataType::TimestampNtz)
    }

    /// Whether it is an interval with units. A `CalendarInterval` is not.
    pub fn is_interval(&self) -> bool {
        matches!(self, DataType::YearMonthInterval(_) | DataType::DayTimeInterval(_))
    }

    /// Whether it is an array, a map or a struct.
    pub fn is_nested(&self) -> bool {
        matches!(self, DataType::Array(_) | DataType::Map(_) | DataType::Struct(_))
    }

    /// Whether values can be sorted and compared: maps and calendar intervals cannot, wherever they are nested.
    pub fn is_orderable(&self) -> bool {
        !self.any(&|part| matches!(part, DataType::Map(_) | DataType::CalendarInterval))
    }

    /// Whether this type, or one nested in it, passes `test`.
    pub fn any(&self, test: &dyn Fn(&DataType) -> bool) -> bool {
        test(self)
            || match self {
                DataType::Array(array) => array.element.any(test),
                DataType::Map(map) => map.key.any(test) || map.value.any(test),
                DataType::Struct(fields) => fields.iter().any(|field| field.data_type.any(test)),
                _ => false,
            }
    }

    /// This type, allowing NULL at every level inside it.
    pub fn as_nullable(&self) -> DataType {
        match self {
            DataType::Array(array) => DataType::array(array.element.as_nullable(), true),
            DataType::Map(map) => DataType::map(map.key.as_nullable(), map.value.as_nullable(), true),
            DataType::Struct(fields) => DataType::Struct(fields.iter().map(Field::as_nullable).collect()),
            other => other.clone(),
        }
    }

    /// Equality, ignoring where NULLs are allowed and the letter case of field names.
    pub fn same_type(&self, other: &DataType) -> bool {
        self.equals_by(other, &|a, b| a.eq_ignore_ascii_case(b))
    }

    /// Equality, ignoring where NULLs are allowed and what fields are called.
    pub fn same_structure(&self, other: &DataType) -> bool {
        self.equals_by(other, &|_, _| true)
    }

    fn equals_by(&self, other: &DataType, same_name: &dyn Fn(&str, &str) -> bool) -> bool {
        match (self, other) {
            (DataType::Array(a), DataType::Array(b)) => a.element.equals_by(&b.element, same_name),
            (DataType::Map(a), DataType::Map(b)) => {
                a.key.equals_by(&b.key, same_name) && a.value.equals_by(&b.value, same_name)
            }
            (DataType::Struct(a), DataType::Struct(b)) => {
                let same = |(a, b): (&Field, &Field)| {
                    same_name(&a.name, &b.name) && a.data_type.equals_by(&b.data_type, same_name)
                };
                a.len() == b.len() && a.iter().zip(b.iter()).all(same)
            }
            _ => self == other,
        }
    }

    /// This type, allowing NULL wherever `other`, which has the same structure, does too.
    pub fn merge_nullability(&self, other: &DataType) -> DataType {
        match (self, other) {
            (DataType::Array(a), DataType::Array(b)) => {
                DataType::array(a.element.merge_nullability(&b.element), a.contains_null || b.contains_null)
            }
            (DataType::Map(a), DataType::Map(b)) => DataType::map(
                a.key.merge_nullability(&b.key),
                a.value.merge_nullability(&b.value),
                a.value_contains_null || b.value_contains_null,
            ),
            (DataType::Struct(a), DataType::Struct(b)) if a.len() == b.len() => {
                let merge = |(a, b): (&Field, &Field)| {
                    Field::new(
                        a.name.clone(),
                        a.data_type.merge_nullability(&b.data_type),
                        a.nullable || b.nullable,
                    )
                };
                DataType::Struct(a.iter().zip(b.iter()).map(merge).collect())
            }
            _ => self.clone(),
        }
    }

    /// How many bytes Spark's size estimates assume that a value takes.
    pub fn default_size(&self) -> u64 {
        match self {
            DataType::Null | DataType::Boolean | DataType::Byte => 1,
            DataType::Short => 2,
            DataType::Int | DataType::Float | DataType::Date | DataType::YearMonthInterval(_) => 4,
            DataType::Decimal(decimal) if !decimal.fits_long() => 16,
            DataType::CalendarInterval => 16,
            DataType::String => 20,
            DataType::Binary => 100,
            DataType::Array(array) => array.element.default_size(),
            DataType::Map(map) => map.key.default_size() + map.value.default_size(),
            DataType::Struct(fields) => fields.iter().map(|field| field.data_type.default_size()).sum(),
            _ => 8,
        }
    }

    /// The type as SQL spells it, such as `ARRAY<INT>`.
    pub fn sql(&self) -> String {
        match self {
            DataType::Array(array) => format!("ARRAY<{}>", array.element.sql()),
            DataType::Map(map) => format!("MAP<{}, {}>", map.key.sql(), map.value.sql()),
            DataType::Struct(fields) => {
                let field = |field: &Field| {
                    let constraint = if field.nullable { "" } else { " NOT NULL" };
                    format!("{}: {}{constraint}", quote_if_needed(&field.name), field.data_type.sql())
                };
                format!("STRUCT<{}>", fields.iter().map(field).collect::<Vec<_>>().join(", "))
            }
            other => other.to_string().to_uppercase(),
        }
    }
}

impl Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            DataType::Null => "void",
            DataType::Boolean => "boolean",
            DataType::Byte => "tinyint",
            DataType::Short => "smallint",
            DataType::Int => "int",
            DataType::Long => "bigint",
            DataType::Float => "float",
            DataType::Double => "double",
            DataType::String => "string",
            DataType::Binary => "binary",
            DataType::Date => "date",
            DataType::Timestamp => "timestamp",
            DataType::TimestampNtz => "timestamp_ntz",
            DataType::CalendarInterval => "interval",
            DataType::Decimal(DecimalType { precision, scale }) => {
                return write!(f, "decimal({precision},{scale})");
            }
            DataType::YearMonthInterval(range) | DataType::DayTimeInterval(range) => {
                return write!(f, "interval {}", range.to_string().to_lowercase());
            }
            DataType::Array(array) => return write!(f, "array<{}>", array.element),
            DataType::Map(map) => return write!(f, "map<{},{}>", map.key, map.value),
            DataType::Struct(fields) => {
                let fields: Vec<_> =
                    fields.iter().map(|field| format!("{}:{}", field.name, field.data_type)).collect();
                return write!(f, "struct<{}>", fields.join(","));
            }
        })
    }
}
