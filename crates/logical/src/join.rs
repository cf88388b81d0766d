//! The kinds of join.

use std::fmt;

use catalyst_expressions::{Attribute, ExprId, Name};

use catalyst_types::DataType;

use self::JoinType::*;

/// Which rows a join keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JoinType {
    /// Only the pairs of rows that match.
    Inner,
    /// An inner join that was written `CROSS JOIN`.
    Cross,
    /// The matching pairs, and each unmatched left row with NULLs on the right.
    LeftOuter,
    /// The matching pairs, and each unmatched right row with NULLs on the left.
    RightOuter,
    /// The matching pairs, and the unmatched rows of both sides with NULLs.
    FullOuter,
    /// The left rows that have a match, once each.
    LeftSemi,
    /// The left rows that have no match.
    LeftAnti,
    /// A left outer join in which a second match is an error. A scalar subquery becomes one.
    LeftSingle,
    /// Every left row, with a column of this id that says whether it has a match. `EXISTS` becomes one.
    Existence(ExprId),
}

impl fmt::Debug for JoinType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Inner => "Inner",
            Cross => "Cross",
            LeftOuter => "LeftOuter",
            RightOuter => "RightOuter",
            FullOuter => "FullOuter",
            LeftSemi => "LeftSemi",
            LeftAnti => "LeftAnti",
            LeftSingle => "LeftSingle",
            Existence(id) => return write!(f, "ExistenceJoin(exists#{id})"),
        })
    }
}

impl JoinType {
    /// Whether it keeps only matching pairs, as a cross join also does.
    pub fn is_inner(self) -> bool {
        matches!(self, Inner | Cross)
    }

    /// Whether it only filters its left input.
    pub fn is_semi_or_anti(self) -> bool {
        matches!(self, LeftSemi | LeftAnti)
    }

    /// Whether a left row with no match is kept, with NULLs for the right columns.
    pub fn pads_right(self) -> bool {
        matches!(self, LeftOuter | FullOuter | LeftSingle)
    }

    /// Whether a right row with no match is kept, with NULLs for the left columns.
    pub fn pads_left(self) -> bool {
        matches!(self, RightOuter | FullOuter)
    }

    /// Whether a row with no match leaves no trace in the result, for the left side and for the right.
    pub fn drops_unmatched(self) -> [bool; 2] {
        [!self.pads_right() && !matches!(self, LeftAnti | Existence(_)), !self.pads_left()]
    }

    /// The columns of such a join.
    pub fn output(self, left: &[Attribute], right: &[Attribute]) -> Vec<Attribute> {
        if let Existence(id) = self {
            return [left, &[Attribute { id, ..Attribute::new("exists", DataType::Boolean, false) }]]
                .concat();
        }
        let right = if self.is_semi_or_anti() { &[] } else { right };
        let left = left.iter().map(|column| column.with_nullable(column.nullable || self.pads_left()));
        left.chain(right.iter().map(|column| column.with_nullable(column.nullable || self.pads_right())))
            .collect()
    }
}

/// The columns that a join matches by name.
#[derive(Clone, Debug, PartialEq)]
pub enum JoinUsing {
    /// All those that both sides have.
    Natural,
    /// Those listed after `USING`.
    Columns(Vec<Name>),
}
