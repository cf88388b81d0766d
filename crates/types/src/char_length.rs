//! The lengths in `CHAR(n)` and `VARCHAR(n)`.
//!
//! These are no data types here. A column that was declared with one holds plain strings, and its [`Field`]
//! remembers the length on the side. The analyzer turns that into calls that pad and check, so no later phase
//! has to know.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::{DataType, Field};

/// The lengths that a column's strings were declared with. It has the shape of the column's type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lengths {
    /// Exactly this many characters, padded with spaces.
    Char(u32),
    /// At most this many characters.
    Varchar(u32),
    /// Those of an array's element, of a map's key and value, or of a struct's fields.
    Parts(Arc<[Option<Lengths>]>),
}

impl Lengths {
    /// The lengths of a nested type, or `None` if no part has any.
    pub fn of_parts(parts: impl IntoIterator<Item = Option<Lengths>>) -> Option<Lengths> {
        let parts: Arc<[_]> = parts.into_iter().collect();
        parts.iter().any(Option::is_some).then_some(Lengths::Parts(parts))
    }

    /// The lengths of one part of a nested type.
    pub fn part(&self, index: usize) -> Option<&Lengths> {
        if let Lengths::Parts(parts) = self { parts.get(index)?.as_ref() } else { None }
    }

    /// Only the `CHAR`s, which are what reading pads.
    pub fn fixed(&self) -> Option<Lengths> {
        match self {
            Lengths::Char(_) => Some(self.clone()),
            Lengths::Varchar(_) => None,
            Lengths::Parts(parts) => Lengths::of_parts(parts.iter().map(|part| part.as_ref()?.fixed())),
        }
    }

    /// These lengths, raised wherever `other` has a longer `CHAR`.
    pub fn longer(&self, other: &Lengths) -> Lengths {
        let Lengths::Parts(parts) = self else { return self.exceeded_by(other).unwrap_or(self.clone()) };
        let part = |index| self.part(index).map(|own| own.longer(other.part(index).unwrap_or(own)));
        Lengths::Parts((0..parts.len()).map(part).collect())
    }

    /// The `CHAR`s of `other` that are longer than the `CHAR`s in the same places here.
    pub fn exceeded_by(&self, other: &Lengths) -> Option<Lengths> {
        match (self, other) {
            (Lengths::Char(own), Lengths::Char(longer)) if longer > own => Some(other.clone()),
            (Lengths::Parts(parts), _) => Lengths::of_parts(
                (0..parts.len()).map(|index| self.part(index)?.exceeded_by(other.part(index)?)),
            ),
            _ => None,
        }
    }

    pub(crate) fn to_json(&self) -> Json {
        match self {
            Lengths::Char(length) => json!({"char": length}),
            Lengths::Varchar(length) => json!({"varchar": length}),
            Lengths::Parts(parts) => parts.iter().map(|part| part.as_ref().map(Lengths::to_json)).collect(),
        }
    }

    pub(crate) fn from_json(json: &Json) -> Option<Lengths> {
        if let Some(parts) = json.as_array() {
            return Lengths::of_parts(parts.iter().map(Lengths::from_json));
        }
        let length = |key: &str| u32::try_from(json[key].as_u64()?).ok();
        length("char").map(Lengths::Char).or(length("varchar").map(Lengths::Varchar))
    }
}

impl Field {
    /// The type as it was declared, such as `array<char(2)>`.
    pub fn declared_type(&self) -> String {
        declared(&self.data_type, self.lengths.as_ref())
    }
}

fn declared(data_type: &DataType, lengths: Option<&Lengths>) -> String {
    let part = |index, data_type| declared(data_type, lengths.and_then(|lengths| lengths.part(index)));
    match (lengths, data_type) {
        (Some(Lengths::Char(length)), _) => format!("char({length})"),
        (Some(Lengths::Varchar(length)), _) => format!("varchar({length})"),
        (Some(_), DataType::Array(array)) => format!("array<{}>", part(0, &array.element)),
        (Some(_), DataType::Map(map)) => format!("map<{},{}>", part(0, &map.key), part(1, &map.value)),
        (Some(_), DataType::Struct(fields)) => {
            let parts = fields.iter().enumerate();
            let parts =
                parts.map(|(index, field)| format!("{}:{}", field.name, part(index, &field.data_type)));
            format!("struct<{}>", parts.collect::<Vec<_>>().join(","))
        }
        _ => data_type.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::Lengths::*;
    use super::*;

    #[test]
    fn lengths_follow_the_shape_of_their_type() {
        let lengths = Lengths::of_parts([Some(Char(2)), Some(Varchar(9))]).unwrap();
        let plain = Field::new("tags", DataType::map(DataType::String, DataType::String, true), true);
        let column = Field { lengths: Some(lengths.clone()), ..plain };
        assert_eq!(column.declared_type(), "map<char(2),varchar(9)>");
        assert_eq!(lengths.fixed(), Lengths::of_parts([Some(Char(2)), None]));

        let longer = Lengths::of_parts([Some(Char(5)), Some(Char(20))]).unwrap();
        assert_eq!(lengths.exceeded_by(&longer), Lengths::of_parts([Some(Char(5)), None]));
        assert_eq!(longer.exceeded_by(&lengths), None);
        assert_eq!(lengths.longer(&longer).part(0), Some(&Char(5)));

        let schema = DataType::Struct([column].into());
        assert_eq!(DataType::from_json(&schema.to_json()), Some(schema));
    }
}
