//! Short ways to build expressions, so that rules read like the SQL that they make.

use catalyst_types::{DataType, Dialect, Field, IntervalRange, TimeZone, Value};

use crate::{
    ArithmeticMode, ArithmeticOp, Attribute, Cast, ComparisonOp, Expr, ExprId, ExprKind, Literal, Name,
};

/// A literal, whose type follows from its value: `lit(1i64)`, `lit("tea")`, `lit(true)`.
pub fn lit(value: impl Into<Value>) -> Expr {
    let value = value.into();
    let data_type = natural_type(&value);
    Expr::literal(value, data_type, TimeZone::UTC)
}

fn natural_type(value: &Value) -> DataType {
    let first_type = |values: &mut dyn Iterator<Item = &Value>| {
        values.map(natural_type).find(|found| *found != DataType::Null).unwrap_or(DataType::Null)
    };
    match value {
        Value::Null => DataType::Null,
        Value::Boolean(_) => DataType::Boolean,
        Value::Byte(_) => DataType::Byte,
        Value::Short(_) => DataType::Short,
        Value::Int(_) => DataType::Int,
        Value::Long(_) => DataType::Long,
        Value::Float(_) => DataType::Float,
        Value::Double(_) => DataType::Double,
        Value::Decimal(decimal) => DataType::Decimal(decimal.data_type()),
        Value::String(_) => DataType::String,
        Value::Binary(_) => DataType::Binary,
        Value::Date(_) => DataType::Date,
        Value::Timestamp(_) => DataType::Timestamp,
        Value::TimestampNtz(_) => DataType::TimestampNtz,
        Value::YearMonthInterval(_) => IntervalRange::YEAR_TO_MONTH.data_type(),
        Value::DayTimeInterval(_) => IntervalRange::DAY_TO_SECOND.data_type(),
        Value::CalendarInterval(_) => DataType::CalendarInterval,
        Value::Array(items) => DataType::array(first_type(&mut items.iter()), true),
        Value::Map(entries) => {
            let key = first_type(&mut entries.iter().map(|(key, _)| key));
            DataType::map(key, first_type(&mut entries.iter().map(|(_, value)| value)), true)
        }
        Value::Struct(values) => {
            let field = |(index, value)| Field::new(format!("col{}", index + 1), natural_type(value), true);
            DataType::Struct(values.iter().enumerate().map(field).collect())
        }
    }
}

impl From<&Attribute> for Expr {
    fn from(attribute: &Attribute) -> Expr {
        attribute.clone().into()
    }
}

impl From<Attribute> for Expr {
    fn from(attribute: Attribute) -> Expr {
        ExprKind::Attribute(attribute).into()
    }
}

impl Expr {
    /// A literal of a given type. `zone` is the one that a timestamp is shown in.
    pub fn literal(value: Value, data_type: DataType, zone: TimeZone) -> Expr {
        let zone = if matches!(value, Value::Timestamp(_)) { zone } else { TimeZone::UTC };
        ExprKind::Literal(Literal { value, data_type, zone }).into()
    }

    /// The NULL of a type.
    pub fn null(data_type: DataType) -> Expr {
        Expr::literal(Value::Null, data_type, TimeZone::UTC)
    }

    /// A reference to each of `attributes`.
    pub fn columns<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Vec<Expr> {
        attributes.into_iter().map(Expr::from).collect()
    }

    /// `name(args)`, for the analyzer to look up.
    pub fn call_by_name(name: &[&str], args: Vec<Expr>) -> Expr {
        let name = name.iter().copied().map(Name::from).collect();
        let (filter, order) = (None, Vec::new());
        ExprKind::UnresolvedFunction { name, args, distinct: false, filter, order, ignores_nulls: None }
            .into()
    }

    /// `name(DISTINCT args)`, given a [call by name](Self::call_by_name).
    pub fn with_distinct_arguments(&self) -> Expr {
        let mut kind = self.kind().clone();
        if let ExprKind::UnresolvedFunction { distinct, .. } = &mut kind {
            *distinct = true;
        }
        Expr::new(kind, self.span())
    }

    /// `self AS name`, with a fresh id.
    pub fn alias(&self, name: impl Into<Name>) -> Expr {
        self.alias_with_id(name, ExprId::fresh())
    }

    /// `self AS name`, standing in for an existing column.
    pub fn alias_with_id(&self, name: impl Into<Name>, id: ExprId) -> Expr {
        Expr::new(ExprKind::Alias { child: self.clone(), name: name.into(), id }, self.span())
    }

    /// A cast that the user did not write, and so does not appear in a column's name.
    pub fn cast(&self, to: DataType, dialect: Dialect) -> Expr {
        Expr::new(ExprKind::Cast(Cast::implicit(self.clone(), to, dialect)), self.span())
    }

    /// `self op right`.
    pub fn arithmetic(&self, op: ArithmeticOp, right: &Expr, mode: impl Into<ArithmeticMode>) -> Expr {
        ExprKind::Arithmetic { op, left: self.clone(), right: right.clone(), mode: mode.into() }.into()
    }

    /// `self op right`.
    pub fn compare(&self, op: ComparisonOp, right: &Expr) -> Expr {
        ExprKind::Comparison { op, left: self.clone(), right: right.clone() }.into()
    }

    /// `self = right`.
    pub fn equals(&self, right: &Expr) -> Expr {
        self.compare(ComparisonOp::Equal, right)
    }

    /// `self AND right`.
    pub fn and(&self, right: &Expr) -> Expr {
        ExprKind::And(self.clone(), right.clone()).into()
    }

    /// `self OR right`.
    pub fn or(&self, right: &Expr) -> Expr {
        ExprKind::Or(self.clone(), right.clone()).into()
    }

    /// `NOT self`.
    pub fn negated(&self) -> Expr {
        ExprKind::Not(self.clone()).into()
    }

    /// `self IS NULL`.
    pub fn test_null(&self) -> Expr {
        ExprKind::IsNull(self.clone()).into()
    }

    /// `self IS NOT NULL`.
    pub fn test_not_null(&self) -> Expr {
        ExprKind::IsNotNull(self.clone()).into()
    }

    /// `if (self) then else otherwise`.
    pub fn then_else(&self, then: &Expr, otherwise: &Expr) -> Expr {
        ExprKind::If { condition: self.clone(), then: then.clone(), otherwise: otherwise.clone() }.into()
    }

    /// `((a AND b) AND c)`, or `None` if there are no conditions.
    pub fn all_of(conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
        conditions.into_iter().reduce(|all, next| all.and(&next))
    }

    /// `((a OR b) OR c)`, or `None` if there are no conditions.
    pub fn any_of(conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
        conditions.into_iter().reduce(|any, next| any.or(&next))
    }
}
