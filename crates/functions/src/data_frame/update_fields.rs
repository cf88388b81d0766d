//! `withField` and `dropFields`: a struct with one field added, replaced or left out, at any depth.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls};
use catalyst_types::columnar::struct_array;
use catalyst_types::{DataType, Field, Result, bail};

use crate::columnar::Columnar;
use crate::describe::*;

/// Takes a struct, the new value, and each part of the field's name.
pub(super) static WITH_FIELD: Function = Function::new(
    "with_field",
    &[Input::Any, Input::Any, STRING],
    |args| Ok(Edit::of_call(args, true)?.result()),
    Body::Scalar(|call| bind(call, true)),
)
.repeating(&[STRING])
.with_nulls(NULL_WITH_THE_STRUCT)
.shown_as(|call| format!("update_fields({}, WithField({}))", call.args[0], call.args[1]));

/// Takes a struct, and each part of the field's name.
pub(super) static DROP_FIELD: Function = Function::new(
    "drop_field",
    &[Input::Any, STRING],
    |args| Ok(Edit::of_call(args, false)?.result()),
    Body::Scalar(|call| bind(call, false)),
)
.repeating(&[STRING])
.with_nulls(NULL_WITH_THE_STRUCT)
.shown_as(|call| format!("update_fields({}, dropfield())", call.args[0]));

const NULL_WITH_THE_STRUCT: Nulls = Nulls::Handle(|args, _| args[0].is_nullable());

fn bind(call: &Binding, has_value: bool) -> Bound {
    let edit = Edit::of_call(call.args, has_value)?;
    Columnar::LENIENT.kernel(call, move |args, _| Ok(edit.apply(&args[0], &args[1])))
}

/// The fields of the new struct, and where each comes from.
struct Edit(Vec<(Field, Source)>);

enum Source {
    Kept(usize),
    Edited(usize, Edit),
    Given,
}

impl Edit {
    fn of_call(args: &[Expr], has_value: bool) -> Result<Edit> {
        let path = args[1 + usize::from(has_value)..].iter().filter_map(|part| part.as_literal()?.as_str());
        Edit::of(args[0].data_type(), &Vec::from_iter(path), has_value.then(|| &args[1]))
    }

    fn of(record: &DataType, path: &[&str], value: Option<&Expr>) -> Result<Edit> {
        let (DataType::Struct(fields), [name, rest @ ..]) = (record, path) else {
            bail!(
                "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
                "Only a struct has fields, and not {}.",
                record.sql()
            )
        };
        let is_named = |field: &Field| field.name.to_lowercase() == name.to_lowercase();
        let given = || {
            value.map(|value| {
                (Field::new(*name, value.data_type().clone(), value.is_nullable()), Source::Given)
            })
        };
        let mut edited = Vec::new();
        for (position, field) in fields.iter().enumerate() {
            if !is_named(field) {
                edited.push((field.clone(), Source::Kept(position)));
            } else if rest.is_empty() {
                edited.extend(given());
            } else {
                let inner = Edit::of(&field.data_type, rest, value)?;
                edited.push((
                    Field::new(*name, inner.result(), field.nullable),
                    Source::Edited(position, inner),
                ));
            }
        }
        match fields.iter().any(is_named) {
            false if rest.is_empty() => edited.extend(given()),
            false => bail!("FIELD_NOT_FOUND", "There is no field `{name}` in {}.", record.sql()),
            true if edited.is_empty() => {
                bail!("DATATYPE_MISMATCH.CANNOT_DROP_ALL_FIELDS", "A struct must keep a field.")
            }
            true => {}
        }
        Ok(Edit(edited))
    }

    fn fields(&self) -> Vec<Field> {
        self.0.iter().map(|(field, _)| field.clone()).collect()
    }

    fn result(&self) -> DataType {
        DataType::Struct(self.fields().into())
    }

    fn apply(&self, records: &ArrayRef, value: &ArrayRef) -> ArrayRef {
        let old = records.as_struct().columns();
        let columns = self.0.iter().map(|(_, source)| match source {
            Source::Kept(position) => old[*position].clone(),
            Source::Edited(position, inner) => inner.apply(&old[*position], value),
            Source::Given => value.clone(),
        });
        struct_array(&self.fields(), columns.collect(), records.nulls().cloned(), records.len())
    }
}
