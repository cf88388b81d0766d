use catalyst_expressions::FrameBound::{self, *};
use catalyst_expressions::{
    AggregateCall, Expr, ExprKind, SortOrder, WindowCall, WindowFrame, WindowSpec, lit,
};
use catalyst_functions::lookup;
use catalyst_planner::Window;
use catalyst_types::Dialect;

use super::random::Random;
use super::*;

// The columns of the input.
const PARTITION: usize = 0;
const KEY: usize = 1;
const VALUE: usize = 2;
const FLAG: usize = 3;

const FUNCTIONS: [&str; 14] = [
    "sum",
    "count",
    "max",
    "last",
    "collect_list",
    "nth_value",
    "lead",
    "lag",
    "row_number",
    "rank",
    "dense_rank",
    "percent_rank",
    "cume_dist",
    "ntile",
];

/// A window call, which looks at every row of the partition afresh for each row.
#[derive(Debug)]
struct Model {
    function: &'static str,
    number: i32,
    /// `IGNORE NULLS`, or for an aggregate `FILTER (WHERE flag)`.
    skips: bool,
    frame: WindowFrame,
    order: SortOrder,
}

impl Model {
    fn call(&self, input: &[Attribute]) -> AggregateCall {
        let value = Expr::from(&input[VALUE]);
        let number = lit(self.number);
        let skips = lit(self.skips);
        let (args, is_filtered) = match self.function {
            "lead" | "lag" => (vec![value, number, (&input[KEY]).into(), skips], false),
            "nth_value" => (vec![value, number, skips], false),
            "ntile" => (vec![number], false),
            "last" => (vec![value, lit(false)], self.skips),
            "sum" | "count" | "max" | "collect_list" => (vec![value], self.skips),
            _ => (Vec::new(), false),
        };
        let function = lookup(self.function).unwrap();
        let filter = is_filtered.then(|| (&input[FLAG]).into());
        AggregateCall { function, args, distinct: false, filter, dialect: Dialect::default() }
    }

    /// Where a row is along the window's order. NULL is further than any frame reaches.
    fn place(&self, row: &Row) -> i64 {
        let null = if self.order.nulls_first { -1_000_000 } else { 1_000_000 };
        row[KEY].as_integer().map_or(null, |key| if self.order.ascending { key } else { -key })
    }

    fn frame<'a>(&self, rows: &'a [Row], at: usize) -> Vec<&'a Row> {
        let place = |at: usize| if self.frame.counts_rows { at as i64 } else { self.place(&rows[at]) };
        let edge = |bound: &FrameBound| match bound {
            UnboundedPreceding => i64::MIN,
            UnboundedFollowing => i64::MAX,
            Offset(offset) if self.frame.counts_rows || !rows[at][KEY].is_null() => {
                place(at) + offset.as_literal().unwrap().as_integer().unwrap()
            }
            _ => place(at),
        };
        let frame = edge(&self.frame.lower)..=edge(&self.frame.upper);
        (0..rows.len()).filter(|row| frame.contains(&place(*row))).map(|row| &rows[row]).collect()
    }

    fn value(&self, rows: &[Row], at: usize) -> Value {
        let frame = self.frame(rows, at);
        let number = self.number as usize;
        let count = rows.len();
        let passing =
            frame.iter().filter(|row| !self.skips || row[FLAG] == true.into()).map(|row| &row[VALUE]);
        let present: Vec<i32> =
            passing.clone().filter_map(|value| Some(value.as_integer()? as i32)).collect();
        let nth = |rows: Vec<&Row>| {
            let mut values =
                rows.iter().map(|row| &row[VALUE]).filter(|value| !self.skips || !value.is_null());
            values.nth(number - 1).cloned()
        };
        let places = rows.iter().map(|row| self.place(row));
        let own = self.place(&rows[at]);
        let mut earlier: Vec<i64> = places.clone().filter(|place| *place < own).collect();
        match self.function {
            "sum" => present.iter().map(|value| i64::from(*value)).reduce(|a, b| a + b).into(),
            "count" => (present.len() as i64).into(),
            "max" => present.iter().max().copied().into(),
            "last" => passing.cloned().next_back().into(),
            "collect_list" => Value::Array(present.into_iter().map(Value::from).collect()),
            "nth_value" => nth(frame).into(),
            "lead" => nth(rows[at + 1..].iter().collect()).unwrap_or(rows[at][KEY].clone()),
            "lag" => nth(rows[..at].iter().rev().collect()).unwrap_or(rows[at][KEY].clone()),
            "row_number" => (at as i32 + 1).into(),
            "rank" => (earlier.len() as i32 + 1).into(),
            "dense_rank" => {
                earlier.dedup();
                (earlier.len() as i32 + 1).into()
            }
            "percent_rank" => if count == 1 { 0.0 } else { earlier.len() as f64 / (count - 1) as f64 }.into(),
            "cume_dist" => (places.filter(|place| *place <= own).count() as f64 / count as f64).into(),
            _ => {
                let mut dealt: Vec<i32> = (1..=self.number).cycle().take(count).collect();
                dealt.sort();
                dealt[at].into()
            }
        }
    }
}

fn window(call: AggregateCall, spec: WindowSpec, child: SparkPlan) -> SparkPlanKind {
    let (partition, order) = (spec.partition.clone(), spec.order.clone());
    let list = vec![Expr::from(ExprKind::Window(WindowCall { call, spec })).alias("w")];
    SparkPlanKind::Window(Window { list, partition, order, child })
}

#[test]
fn every_function_and_frame_matches_a_rescan_of_the_partition() {
    for seed in 0..700 {
        let mut random = Random(seed);
        let types = [random.types(1), vec![DataType::Int, DataType::Int, DataType::Boolean]].concat();
        let count = random.pick(&[0, 5, 90, 210]);
        let variety = random.pick(&[1, 3, 30]);
        let keys = random.pick(&[4, 150]);
        let (input, mut rows) = (columns(&types), random.rows(&types, count, variety));
        for row in &mut rows {
            row[KEY] = (random.below(9) > 0).then(|| random.below(keys) as i32).into();
            row[VALUE] = (random.below(4) > 0).then(|| random.below(999) as i32).into();
        }
        let mut bound = |unbounded| {
            let [near, far] = [3, 60].map(|most| Offset(lit(random.below(2 * most) as i32 - most as i32)));
            random.pick(&[unbounded, CurrentRow, near, far])
        };
        let (lower, upper) = (bound(UnboundedPreceding), bound(UnboundedFollowing));
        let [counts_rows, ascending, nulls_first, skips] = [0; 4].map(|_| random.below(2) == 0);
        let model = Model {
            function: FUNCTIONS[seed as usize % if seed < 200 { 14 } else { 6 }],
            number: random.pick(&[1, 2, 7]),
            skips,
            frame: WindowFrame { counts_rows, lower, upper },
            order: SortOrder { child: (&input[KEY]).into(), ascending, nulls_first },
        };
        let spec = WindowSpec {
            partition: vec![(&input[PARTITION]).into()],
            order: vec![model.order.clone()],
            frame: Some(model.frame.clone()),
        };
        let plan = window(model.call(&input), spec, table(&input, &rows, 40)).into();

        rows.sort_by(|a, b| a[PARTITION].compare(&b[PARTITION]).then(model.place(a).cmp(&model.place(b))));
        let partitions = rows.chunk_by(|a, b| a[PARTITION].compare(&b[PARTITION]).is_eq());
        let expected = partitions.flat_map(|rows| {
            let model = &model;
            (0..rows.len()).map(move |at| [&rows[at][..], &[model.value(rows, at)]].concat())
        });
        let actual = run_within(&plan, seed % 5 > 0, memory_limit(seed)).unwrap();
        assert_eq!(actual.len(), rows.len(), "seed {seed}");
        for (actual, expected) in actual.iter().zip(expected) {
            assert!(
                compare_rows(actual, &expected).is_eq(),
                "seed {seed}, {model:?}: {actual:?}, {expected:?}"
            );
        }
    }
}

#[test]
fn only_a_sum_that_some_frame_has_can_overflow() {
    let input = columns(&[DataType::Int, DataType::Long]);
    let sums = |partition_rows: i32| {
        let value = |row| if row == 8 || row == 9 { i64::MAX } else { 0 };
        let rows: Vec<Row> =
            (0..18).map(|row| vec![(row / partition_rows).into(), value(row).into()]).collect();
        let ExprKind::Aggregate(call) = catalyst_functions::SUM
            .call(Expr::columns(&input[1..]), SqlConf::default().dialect())
            .kind()
            .clone()
        else {
            unreachable!()
        };
        let frame = Some(WindowFrame { counts_rows: true, lower: CurrentRow, upper: UnboundedFollowing });
        let spec = WindowSpec { partition: Expr::columns(&input[..1]), order: Vec::new(), frame };
        run(window(call, spec, table(&input, &rows, 18)))
    };
    assert_eq!(sums(9).unwrap().iter().filter(|row| row[2] == i64::MAX.into()).count(), 10);
    assert_eq!(sums(18).unwrap_err().condition(), "ARITHMETIC_OVERFLOW");
}
