//! Between SQL types and ORC's, which are a list in which each type comes before those inside it.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use arrow_schema::{DataType as Arrow, Field as ArrowField};
use catalyst_types::columnar::arrow_type;
use catalyst_types::limits::MOST_LEVELS;
use catalyst_types::{DataType, DecimalType, Error, Field, Result, Schema};
use orc_rust::proto::r#type::Kind;
use orc_rust::proto::{StringPair, Type};

use crate::column_types::{SPARK_TYPE, annotated_type};
use crate::damage::invalid;

/// The types of one file. The first is a struct of its columns.
#[derive(Debug)]
pub(super) struct Types(pub Vec<Type>);

impl Types {
    pub fn of_table(schema: &Schema) -> Types {
        let mut types = Types(Vec::new());
        types.add(&DataType::Struct(schema.clone()));
        types
    }

    fn add(&mut self, data_type: &DataType) -> u32 {
        let (id, mut stored) = (self.0.len(), Type::default());
        self.0.push(Type::default());
        let kind = match data_type {
            DataType::Boolean => Kind::Boolean,
            DataType::Byte => Kind::Byte,
            DataType::Short => Kind::Short,
            DataType::Int | DataType::YearMonthInterval(_) => Kind::Int,
            DataType::Long | DataType::TimestampNtz | DataType::DayTimeInterval(_) => Kind::Long,
            DataType::Float => Kind::Float,
            DataType::Double => Kind::Double,
            DataType::String => Kind::String,
            DataType::Binary => Kind::Binary,
            DataType::Date => Kind::Date,
            DataType::Timestamp => Kind::Timestamp,
            DataType::Decimal(decimal) => {
                (stored.precision, stored.scale) =
                    (Some(decimal.precision.into()), Some(decimal.scale.into()));
                Kind::Decimal
            }
            DataType::Array(array) => {
                stored.subtypes = vec![self.add(&array.element)];
                Kind::List
            }
            DataType::Map(map) => {
                stored.subtypes = vec![self.add(&map.key), self.add(&map.value)];
                Kind::Map
            }
            DataType::Struct(fields) => {
                stored.field_names = fields.iter().map(|field| field.name.to_string()).collect();
                stored.subtypes = fields.iter().map(|field| self.add(&field.data_type)).collect();
                Kind::Struct
            }
            DataType::Null | DataType::CalendarInterval => unreachable!("the schema has been checked"),
        };
        if data_type.is_interval() || *data_type == DataType::TimestampNtz {
            stored.attributes =
                vec![StringPair { key: Some(SPARK_TYPE.into()), value: Some(data_type.to_string()) }];
        }
        self.0[id] = Type { kind: Some(kind.into()), ..stored };
        id as u32
    }

    /// A file's types, if they form a tree in the right order.
    pub fn checked(mut types: Vec<Type>) -> io::Result<Types> {
        // The first decimals, in Hive 0.11, had neither number.
        for decimal in types.iter_mut().filter(|it| it.kind() == Kind::Decimal && it.precision() == 0) {
            (decimal.precision, decimal.scale) = (Some(38), Some(10));
        }
        let types = Types(types);
        if types.check(0, 0) != Some(types.0.len()) || types.0[0].kind() != Kind::Struct {
            return Err(invalid(format!("its types are not a struct of at most {MOST_LEVELS} levels")));
        }
        Ok(types)
    }

    /// Gives the number after those of a sound type and its parts.
    fn check(&self, id: usize, level: usize) -> Option<usize> {
        let stored = self.0.get(id).filter(|_| level <= MOST_LEVELS + 1)?;
        let parts = match Kind::try_from(stored.kind.unwrap_or(0)).ok()? {
            Kind::List => 1,
            Kind::Map => 2,
            Kind::Struct => stored.field_names.len(),
            Kind::Union => stored.subtypes.len(),
            _ => 0,
        };
        let check_part = |next, part: &u32| (*part as usize == next).then(|| self.check(next, level + 1))?;
        stored.subtypes.iter().try_fold(id + 1, check_part).filter(|_| stored.subtypes.len() == parts)
    }

    /// The names of the file's columns.
    pub fn names(&self) -> Vec<&str> {
        self.0[0].field_names.iter().map(String::as_str).collect()
    }

    /// The number of the type at `position` inside another.
    pub fn part(&self, id: usize, position: usize) -> usize {
        self.0[id].subtypes[position] as usize
    }

    /// The numbers of a type and of all that are inside it.
    pub fn subtree(&self, id: usize) -> Range<usize> {
        id..self.0[id].subtypes.last().map_or(id + 1, |last| self.subtree(*last as usize).end)
    }

    /// The file's columns at these positions.
    pub fn fields(&self, positions: impl Iterator<Item = usize>) -> Result<Schema> {
        positions.map(|position| self.field(0, position)).collect()
    }

    fn field(&self, id: usize, position: usize) -> Result<Field> {
        Ok(Field::new(
            self.0[id].field_names[position].as_str(),
            self.sql_type(self.part(id, position))?,
            true,
        ))
    }

    fn sql_type(&self, id: usize) -> Result<DataType> {
        let stored = &self.0[id];
        let annotation =
            stored.attributes.iter().find(|pair| pair.key() == SPARK_TYPE).map(StringPair::value);
        let part = |position| self.sql_type(self.part(id, position));
        Ok(match stored.kind() {
            Kind::Boolean => DataType::Boolean,
            Kind::Byte => DataType::Byte,
            Kind::Short => DataType::Short,
            Kind::Int => annotated_type(DataType::Int, annotation)?,
            Kind::Long => annotated_type(DataType::Long, annotation)?,
            Kind::Float => DataType::Float,
            Kind::Double => DataType::Double,
            Kind::Decimal => DataType::Decimal(DecimalType::new(stored.precision(), stored.scale())?),
            Kind::String | Kind::Varchar | Kind::Char => DataType::String,
            Kind::Binary => DataType::Binary,
            Kind::Date => DataType::Date,
            Kind::Timestamp | Kind::TimestampInstant => DataType::Timestamp,
            Kind::List => DataType::array(part(0)?, true),
            Kind::Map => DataType::map(part(0)?, part(1)?, true),
            Kind::Struct => DataType::Struct(
                (0..stored.subtypes.len()).map(|position| self.field(id, position)).collect::<Result<_>>()?,
            ),
            Kind::Union => return Err(Error::not_implemented("ORC's unions (declare the other columns)")),
        })
    }
}

/// What the decoder is asked to make of a column. It gives timestamps as nanoseconds, which need 128 bits.
pub(super) fn decoded_type(data_type: &DataType) -> Arrow {
    let field =
        |name: &str, data_type, nullable| Arc::new(ArrowField::new(name, decoded_type(data_type), nullable));
    match data_type {
        DataType::String => Arrow::Utf8,
        DataType::Binary => Arrow::Binary,
        DataType::Timestamp => Arrow::Decimal128(38, 9),
        DataType::YearMonthInterval(_) => Arrow::Int32,
        DataType::TimestampNtz | DataType::DayTimeInterval(_) => Arrow::Int64,
        DataType::Array(array) => Arrow::List(field("item", &array.element, true)),
        DataType::Map(map) => {
            let entry = [field("keys", &map.key, false), field("values", &map.value, true)];
            Arrow::Map(Arc::new(ArrowField::new_struct("entries", entry, false)), false)
        }
        DataType::Struct(fields) => {
            Arrow::Struct(fields.iter().map(|it| field(&it.name, &it.data_type, true)).collect())
        }
        other => arrow_type(other),
    }
}
