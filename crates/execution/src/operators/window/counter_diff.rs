//! `counter_diff`: how much a counter has grown since its last reading. That is unknown if the counter was reset
//! in between, which shows as a lower reading or a later start time.

use std::cmp::Ordering;
use std::ops::Sub;

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::{Arguments, Native};
use catalyst_expressions::{AggregateCall, with_float_type, with_integer_type};
use catalyst_types::columnar::value_at;
use catalyst_types::{DataType, Result, Value, bail};

use super::sorted_rows::SortedRows;

/// The growth in each row.
pub fn growth(call: &AggregateCall, rows: &SortedRows) -> Result<ArrayRef> {
    let args = call.args.iter().map(|arg| rows.evaluate(arg, &rows.batch)).collect::<Result<Vec<_>>>()?;
    let (earlier, of) = (earlier_readings(&args, rows)?, call.args[0].data_type());
    match of {
        DataType::Decimal(_) => differences::<i128>(&args, &earlier, of),
        float if float.is_floating() => with_float_type!(float, T => differences::<T>(&args, &earlier, of)),
        whole => with_integer_type!(whole, T => differences::<T>(&args, &earlier, of)),
    }
}

fn differences<T>(args: &[ArrayRef], earlier: &[Option<usize>], of: &DataType) -> Result<ArrayRef>
where
    T: Native + for<'a> Arguments<Columns<'a> = &'a [T]> + Copy + PartialOrd + Sub<Output = T>,
{
    let (readings, zero) = (T::columns(args), T::BLANK);
    if (0..readings.len()).any(|row| readings[row] < zero && args[0].is_valid(row)) {
        bail!("COUNTER_DIFF_NEGATIVE_COUNTER_VALUE", "A counter cannot be negative.");
    }
    let growth =
        readings.iter().zip(earlier).map(|(now, before)| before.map_or(zero, |row| *now - readings[row]));
    Ok(T::into_array(growth.collect(), Some(earlier.iter().map(Option::is_some).collect()), of))
}

/// For each row, the row of the last reading, unless there is none or the counter has been reset.
fn earlier_readings(args: &[ArrayRef], rows: &SortedRows) -> Result<Vec<Option<usize>>> {
    let mut earlier = vec![None; rows.batch.rows];
    let start_time = |row| args.get(1).map(|times| value_at(times, row)).filter(|time| !time.is_null());
    for partition in &rows.partitions {
        let readings = partition.clone().map(|row| (row as usize, value_at(&args[0], row as usize)));
        let mut last: Option<(usize, Value)> = None;
        for (row, reading) in readings.filter(|(_, reading)| !reading.is_null()) {
            let Some((before, old)) = last.replace((row, reading.clone())) else { continue };
            let started = start_time(row).zip(start_time(before)).map(|(now, then)| now.compare(&then));
            if started == Some(Ordering::Less) {
                bail!("COUNTER_DIFF_START_TIME_DECREASED", "A counter's start time is before its last one.");
            }
            earlier[row] =
                (started != Some(Ordering::Greater) && reading.compare(&old).is_ge()).then_some(before);
        }
    }
    Ok(earlier)
}
