use catalyst_expressions::{Body, Expr, ExprKind, ReplicateRows};
use catalyst_planner::RowRange;
use catalyst_types::Field;

use super::random::Random;
use super::*;

/// Replicates each row as often as its first column says.
fn replicate(types: &[DataType], rows: &[Row]) -> SparkPlan {
    let input = columns(types);
    let generator = ReplicateRows::of((&input[0]).into(), Expr::columns(&input[1..]));
    let (required, generated) = (input[1..].to_vec(), columns(&types[1..]));
    SparkPlanKind::Generate { generator, required, generated, outer: false, child: table(&input, rows, 70) }
        .into()
}

fn first(limit: usize, child: &SparkPlan) -> SparkPlan {
    SparkPlanKind::CollectLimit { rows: RowRange { limit: Some(limit), offset: 0 }, child: child.clone() }
        .into()
}

#[test]
fn gathered_copies_equal_interpreted_ones() {
    for seed in 0..60 {
        let mut random = Random(seed);
        let types = [vec![DataType::Long], random.types(seed as usize % 4)].concat();
        let mut rows = random.rows(&types, 250, 20);
        let counts: &[i64] = if seed % 3 == 0 { &[1] } else { &[i64::MIN, -1, 0, 1, 1, 2, 7] };
        rows.iter_mut().for_each(|row| row[0] = random.pick(counts).into());
        rows[100][0] = random.pick(&[1i64, 1, 1, 9000]).into();
        let plan = replicate(&types, &rows);
        let copies: i64 = rows.iter().filter_map(|row| row[0].as_integer()).map(|count| count.max(0)).sum();
        let [gathered, interpreted] = [true, false].map(|vectorised| run_with(&plan, vectorised).unwrap());
        assert!(gathered == interpreted && gathered.len() as i64 == copies, "seed {seed}");
    }
}

#[test]
fn a_huge_count_is_lazy_and_a_null_one_is_an_error() {
    let types = [DataType::Long, DataType::String];
    let counted =
        |count: i64| replicate(&types, &[vec![count.into(), "a".into()], vec![Value::Null, "b".into()]]);
    for vectorised in [true, false] {
        assert_eq!(
            run_with(&first(5, &counted(1_000_000_000_000)), vectorised).unwrap(),
            vec![vec!["a".into(); 2]; 5]
        );
        assert_eq!(run_with(&counted(1), vectorised).unwrap_err().condition(), "NOT_NULL_ASSERT_VIOLATION");
    }
}

#[test]
fn an_outer_generator_keeps_a_row_that_makes_none() {
    let input = columns(&[DataType::Long, DataType::Int]);
    let plan = SparkPlanKind::Generate {
        generator: ReplicateRows::of((&input[0]).into(), Expr::columns(&input[1..])),
        required: input[1..].to_vec(),
        generated: columns(&[DataType::Int]),
        outer: true,
        child: table(&input, &[vec![0i64.into(), 4.into()], vec![2i64.into(), 5.into()]], 2),
    };
    assert_eq!(run(plan).unwrap(), [[4.into(), Value::Null], [5.into(), 5.into()], [5.into(), 5.into()]]);
}

#[test]
fn an_expansion_keeps_the_copies_of_a_row_together() {
    let types = Random(1).types(3);
    let input = columns(&[&types[..], &types].concat());
    let rows = Random(2).rows(&[&types[..], &types].concat(), 5000, 9);
    let projections = input.chunks(3).map(Expr::columns).collect();
    let plan =
        SparkPlanKind::Expand { projections, output: columns(&types), child: table(&input, &rows, 4500) };
    assert!(run(plan).unwrap().iter().map(Vec::as_slice).eq(rows.iter().flat_map(|row| row.chunks(3))));
}

#[test]
fn gathered_elements_equal_interpreted_ones() {
    for seed in 0..120 {
        let mut random = Random(seed);
        let name = ["explode", "posexplode", "inline"][seed as usize % 3];
        let Body::Generator { generator, .. } = catalyst_functions::lookup(name).unwrap().body else {
            unreachable!()
        };
        let mut elements = random.types(2);
        let collection = match name {
            "inline" => {
                let fields = elements.into_iter().map(|field| Field::new("f", field, true));
                DataType::array(DataType::Struct(fields.collect()), true)
            }
            _ if seed % 2 == 0 => DataType::map(DataType::Int, elements.remove(0), true),
            _ => DataType::array(elements.remove(0), true),
        };
        let types = [collection, DataType::Int];
        let (input, rows) = (columns(&types), random.rows(&types, 250, 20));
        let args = Expr::columns(&input[..1]);
        let fields = generator.element_schema(&args).unwrap();
        let plan = SparkPlan::from(SparkPlanKind::Generate {
            generator: ExprKind::Generator { generator, args }.into(),
            required: input[1..].to_vec(),
            generated: columns(&fields.iter().map(|field| field.data_type.clone()).collect::<Vec<_>>()),
            outer: random.below(2) == 0,
            // The offset makes the operator meet a slice of a column.
            child: SparkPlanKind::GlobalLimit {
                rows: RowRange { limit: None, offset: 9 },
                child: table(&input, &rows, 70),
            }
            .into(),
        });
        let [gathered, interpreted] = [true, false].map(|vectorised| run_with(&plan, vectorised).unwrap());
        assert!(gathered == interpreted && !gathered.is_empty(), "seed {seed}");
    }
}
