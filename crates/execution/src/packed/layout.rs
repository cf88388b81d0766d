//! Where each column goes in a packed row.
//!
//! ```text
//! | fixed-width values | a bit for each column that can be NULL | length, bytes | length, bytes | zeros |
//! ```
//!
//! A NULL is stored as zeros or as an empty string, so equal rows are equal bytes. Floats keep their bits: the
//! keys that are packed have had NaN and -0.0 normalised first.
//!
//! Every byte saved here is saved again in each hash, copy and page fault. So a decimal takes 8 bytes if it can,
//! rather than Arrow's 16, and a short string takes its own bytes and one more.

use arrow_row::{RowConverter, SortField};
use catalyst_types::columnar::arrow_type;
use catalyst_types::{DataType, Result};

use super::Rows;
use super::rows::Word;

/// A length byte that says that the real length follows in four bytes.
pub(super) const LONG_STRING: u8 = u8::MAX;

/// How rows of some types are packed.
pub struct Layout {
    pub(super) columns: Vec<Column>,
    /// Where the strings start.
    pub(super) fixed_bytes: usize,
    /// How many words each row has, if there are no strings.
    pub(super) width: Option<usize>,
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
    String,
    /// As a string, in Arrow's row format, which has its own marks for NULL.
    Nested(RowConverter),
}

impl Encoding {
    fn of(data_type: &DataType) -> Result<Encoding> {
        let arrow = arrow_type(data_type);
        Ok(match (data_type, arrow.primitive_width()) {
            (DataType::Null, _) => Encoding::Void,
            (DataType::Boolean, _) => Encoding::Boolean,
            (DataType::Decimal(decimal), _) if decimal.fits_long() => Encoding::ShortDecimal,
            (DataType::String | DataType::Binary, _) => Encoding::String,
            (_, Some(bytes)) => Encoding::Plain(bytes),
            (_, None) => Encoding::Nested(RowConverter::new(vec![SortField::new(arrow)])?),
        })
    }

    pub fn fixed_bytes(&self) -> usize {
        match self {
            Encoding::Boolean => 1,
            Encoding::Plain(bytes) => *bytes,
            Encoding::ShortDecimal => 8,
            Encoding::Void | Encoding::String | Encoding::Nested(_) => 0,
        }
    }
}

impl Layout {
    /// The layout for columns of these types, each of which can be NULL or not.
    pub fn new<'a>(types: impl IntoIterator<Item = (&'a DataType, bool)>) -> Result<Layout> {
        let (mut columns, mut flagged, mut offset) = (Vec::new(), Vec::new(), 0);
        for (data_type, nullable) in types {
            let encoding = Encoding::of(data_type)?;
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
        let varies =
            columns.iter().any(|column| matches!(column.encoding, Encoding::String | Encoding::Nested(_)));
        Ok(Layout { columns, fixed_bytes, width: (!varies).then(|| fixed_bytes.div_ceil(size_of::<Word>())) })
    }

    /// An empty list of such rows.
    pub(super) fn no_rows(&self) -> Rows {
        Rows::with_capacity(self.width, 0, 0)
    }
}
