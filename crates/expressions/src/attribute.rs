//! Columns, and the ids that tell them apart.

use std::fmt::{self, Display};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use catalyst_types::{DataType, Field, ambient};
use smallvec::SmallVec;

/// The name of a column, a table or a function.
pub type Name = Arc<str>;

/// The identity of a column: the `12` in `price#12`. Names are for people and need not be unique. After
/// analysis, everything refers to a column by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(pub u64);

impl ExprId {
    /// An id that nothing else has.
    pub fn fresh() -> ExprId {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        ExprId(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Display for ExprId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        ambient::shown_id(self.0).fmt(f)
    }
}

/// A column that an operator outputs. It displays as `name#id`, with an `L` after a `BIGINT`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    /// What a query calls it. Several columns can share a name.
    pub name: Name,
    /// What tells it from every other column, whatever they are called.
    pub id: ExprId,
    /// The type of its values.
    pub data_type: DataType,
    /// If false, rules may assume that it holds no NULL.
    pub nullable: bool,
    /// What may be written before the name, such as `spark_catalog.default.orders`.
    pub qualifier: Arc<[Name]>,
    /// Whether it began as the second `a` of `SELECT a, a` in a union. The name then still means the first.
    pub is_repeat: bool,
}

impl Attribute {
    /// A new column, with a fresh id.
    pub fn new(name: impl Into<Name>, data_type: DataType, nullable: bool) -> Attribute {
        Attribute {
            name: name.into(),
            id: ExprId::fresh(),
            data_type,
            nullable,
            qualifier: Arc::default(),
            is_repeat: false,
        }
    }

    /// A new column for each field.
    pub fn from_fields(fields: &[Field]) -> Vec<Attribute> {
        fields
            .iter()
            .map(|field| Attribute::new(field.name.clone(), field.data_type.clone(), field.nullable))
            .collect()
    }

    /// A column just like this one, but with its own identity.
    pub fn with_fresh_id(&self) -> Attribute {
        Attribute { id: ExprId::fresh(), ..self.clone() }
    }

    /// The same column with another nullability, as above an outer join.
    pub fn with_nullable(&self, nullable: bool) -> Attribute {
        Attribute { nullable, ..self.clone() }
    }

    /// The same column, under the same id, spelled another way.
    pub fn with_name(&self, name: impl Into<Name>) -> Attribute {
        Attribute { name: name.into(), ..self.clone() }
    }

    /// The column without its identity.
    pub fn field(&self) -> Field {
        Field::new(self.name.clone(), self.data_type.clone(), self.nullable)
    }
}

impl Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}#{}{}", self.name, self.id, if self.data_type == DataType::Long { "L" } else { "" })
    }
}

/// A set of columns, by id. Rules make many of these and seldom add to one, so it is a sorted list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AttributeSet(SmallVec<[ExprId; 8]>);

impl AttributeSet {
    fn of(mut ids: SmallVec<[ExprId; 8]>) -> AttributeSet {
        ids.sort_unstable();
        ids.dedup();
        AttributeSet(ids)
    }

    fn has(&self, id: &ExprId) -> bool {
        self.0.binary_search(id).is_ok()
    }

    /// Whether some member has its id, whatever its name.
    pub fn contains(&self, attribute: &Attribute) -> bool {
        self.has(&attribute.id)
    }

    /// Adds a column, and says whether it is new.
    pub fn insert(&mut self, attribute: &Attribute) -> bool {
        self.0.binary_search(&attribute.id).map_err(|position| self.0.insert(position, attribute.id)).is_err()
    }

    /// Whether there are no columns, as among the references of a constant.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many different ids there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether `other` has every column here, as an input must have all that an expression reads.
    pub fn is_subset(&self, other: &AttributeSet) -> bool {
        self.len() <= other.len() && self.0.iter().all(|id| other.has(id))
    }

    /// Whether no column is in both.
    pub fn is_disjoint(&self, other: &AttributeSet) -> bool {
        let (fewer, more) = if self.len() < other.len() { (self, other) } else { (other, self) };
        !fewer.0.iter().any(|id| more.has(id))
    }

    /// The columns of either set.
    pub fn union(mut self, other: &AttributeSet) -> AttributeSet {
        self.0.extend_from_slice(&other.0);
        AttributeSet::of(self.0)
    }
}

impl<'a> FromIterator<&'a Attribute> for AttributeSet {
    fn from_iter<I: IntoIterator<Item = &'a Attribute>>(attributes: I) -> AttributeSet {
        AttributeSet::of(attributes.into_iter().map(|attribute| attribute.id).collect())
    }
}
