//! Where each column goes in a packed row.
//!
//! ```text
//! | fixed-width values | a bit for each column that can be NULL | integers | length, bytes | length, bytes | zeros |
//! ```
//!
//! A NULL is stored as zero or as an empty string, so equal rows are equal bytes. Floats keep their bits: the keys
//! that are packed have had NaN and -0.0 normalised first.
//!
//! Every byte saved here is saved again in each hash, copy and page fault:
//!
//! - A decimal of up to 18 digits is packed as the `BIGINT` that it fits, rather than in Arrow's 16 bytes.
//! - If there are strings, so that rows differ in width anyway, integers take only the bytes that they need.
//! - If there are none, the row ends with the NULL bits. Any column of a file can be NULL but few are, so words
//!   that hold only those bits are left off until a NULL turns up. One `BIGINT` key is then one word, not two.

use arrow_row::{RowConverter, SortField};
use catalyst_expressions::Attribute;
use catalyst_types::columnar::arrow_type;
use catalyst_types::{DataType, Result};

use super::Rows;

/// A length byte that says that the real length follows in four bytes.
pub(super) const LONG_STRING: u8 = u8::MAX;

/// How rows of some types are packed.
pub struct Layout {
    pub(super) columns: Vec<Column>,
    /// Where the parts that vary in width start.
    pub(super) fixed_bytes: usize,
    /// How many words each row has, if there are no strings.
    pub(super) width: Option<usize>,
    /// The same for rows with no NULL.
    pub(super) width_without_nulls: Option<usize>,
}

pub(super) struct Column {
    pub data_type: DataType,
    pub encoding: Encoding,
    /// Where a fixed-width value starts.
    pub offset: usize,
    /// The byte that marks a NULL, and the bit in it.
    pub null_flag: Option<(usize, u8)>,
}

pub(super) enum Encoding {
    /// Always NULL, so it takes no room.
    Void,
    Boolean,
    /// As Arrow holds it, in this many bytes.
    Plain(usize),
    ShortDecimal,
    /// An integer that Arrow holds in this many bytes, as `varint.rs` writes it.
    Varint(usize),
    String,
    /// As a string, in Arrow's row format, which has its own marks for NULL.
    Nested(RowConverter),
}

impl Encoding {
    fn of(data_type: &DataType, width_varies: bool) -> Result<Encoding> {
        let arrow = arrow_type(data_type);
        Ok(match (data_type, arrow.primitive_width()) {
            (DataType::Null, _) => Encoding::Void,
            (DataType::Boolean, _) => Encoding::Boolean,
            (DataType::Decimal(decimal), _) if decimal.fits_long() && width_varies => Encoding::Varint(16),
            (DataType::Decimal(decimal), _) if decimal.fits_long() => Encoding::ShortDecimal,
            (DataType::String | DataType::Binary, _) => Encoding::String,
            (_, Some(bytes @ (4 | 8))) if width_varies && !data_type.is_floating() => Encoding::Varint(bytes),
            (_, Some(bytes)) => Encoding::Plain(bytes),
            (_, None) => Encoding::Nested(RowConverter::new(vec![SortField::new(arrow)])?),
        })
    }

    pub fn fixed_bytes(&self) -> usize {
        match self {
            Encoding::Boolean => 1,
            Encoding::Plain(bytes) => *bytes,
            Encoding::ShortDecimal => 8,
            Encoding::Void | Encoding::Varint(_) | Encoding::String | Encoding::Nested(_) => 0,
        }
    }
}

impl Layout {
    /// The layout for columns of these types, each of which can be NULL or not.
    pub fn new<'a>(types: impl Iterator<Item = (&'a DataType, bool)> + Clone) -> Result<Layout> {
        let is_string = |of: &DataType| matches!(of, DataType::String | DataType::Binary) || of.is_nested();
        let varies = types.clone().any(|(data_type, _)| is_string(data_type));
        let (mut columns, mut flagged, mut offset) = (Vec::new(), Vec::new(), 0);
        for (data_type, nullable) in types {
            let encoding = Encoding::of(data_type, varies)?;
            if nullable && !matches!(encoding, Encoding::Void | Encoding::Nested(_)) {
                flagged.push(columns.len());
            }
            let start = offset;
            offset += encoding.fixed_bytes();
            columns.push(Column { data_type: data_type.clone(), encoding, offset: start, null_flag: None });
        }
        for (bit, index) in flagged.iter().enumerate() {
            columns[*index].null_flag = Some((offset + bit / 8, 1 << (bit % 8)));
        }
        let fixed_bytes = offset + flagged.len().div_ceil(8);
        let words = |bytes: usize| (!varies).then_some(bytes.div_ceil(8));
        Ok(Layout { columns, fixed_bytes, width: words(fixed_bytes), width_without_nulls: words(offset) })
    }

    /// The layout for rows that are only kept, not compared.
    pub fn of_columns(columns: &[Attribute]) -> Result<Layout> {
        Layout::new(columns.iter().map(|column| (&column.data_type, true)))
    }

    /// An empty list of such rows.
    pub fn no_rows(&self) -> Rows {
        Rows::with_capacity(self.width_without_nulls, 0, 0)
    }
}
