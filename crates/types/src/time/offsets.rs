//! A region's offset from UTC at an instant, without a search for each row.
//!
//! The zone database is searched by bisection, which would cost more than the rest of `hour(t)` many times over.
//! So time is cut into slices of about six days, too short for any region's clocks to change twice. The first
//! instant to fall in a slice has it looked up, and every later one finds it by index.

use std::sync::OnceLock;

use chrono::{DateTime, Offset, TimeZone as _};
use chrono_tz::{TZ_VARIANTS, Tz, TzOffset};

use super::{CivilDate, MICROS_PER_DAY, split_day};

/// A slice is two to the power of this many microseconds long.
const SLICE_BITS: u32 = 39;
/// Slices are kept for the years from 1900 to 2100.
const FIRST_SLICE: i64 = -4_020;
const SLICES: usize = 11_500;

struct Slice {
    /// The first instant at which `after` holds.
    change: i64,
    before: i32,
    after: i32,
}

type Slices = Box<[OnceLock<Slice>]>;

static REGIONS: [OnceLock<Slices>; TZ_VARIANTS.len()] = [const { OnceLock::new() }; TZ_VARIANTS.len()];

/// How many seconds the clocks of `region` are ahead of UTC at `instant`.
#[inline]
pub(super) fn offset_at(region: Tz, instant: i64) -> i32 {
    let slices = REGIONS[region as usize].get_or_init(|| (0..SLICES).map(|_| OnceLock::new()).collect());
    let number = instant >> SLICE_BITS;
    let Some(slice) = slices.get((number - FIRST_SLICE) as usize) else { return search(region, instant) };
    let slice = slice.get_or_init(|| look_up(region, number));
    if instant < slice.change { slice.before } else { slice.after }
}

fn look_up(region: Tz, number: i64) -> Slice {
    let (mut early, mut late) = (number << SLICE_BITS, (number + 1) << SLICE_BITS);
    let (before, after) = (search(region, early), search(region, late));
    while before != after && late - early > 1 {
        let middle = early.midpoint(late);
        *(if search(region, middle) == before { &mut early } else { &mut late }) = middle;
    }
    Slice { change: late, before, after }
}

fn search(region: Tz, instant: i64) -> i32 {
    rule_at(region, instant).fix().local_minus_utc()
}

/// All that the zone database says about an instant.
pub(super) fn rule_at(region: Tz, instant: i64) -> TzOffset {
    let moment = DateTime::from_timestamp_micros(within_tables(instant)).unwrap_or_default();
    region.offset_from_utc_datetime(&moment.naive_utc())
}

/// The zone tables end with 2099, but daylight saving goes on. Moves a later instant to a year before that
/// with the same calendar, and a very early one to a time that chrono can hold.
fn within_tables(instant: i64) -> i64 {
    const YEAR_2100: i64 = 47_482 * MICROS_PER_DAY;
    if instant < YEAR_2100 {
        return instant.max(-100_000 * MICROS_PER_DAY);
    }
    let (days, time) = split_day(instant);
    let date = CivilDate::from_days(days);
    let mut candidates = (2072..2100).filter_map(|year| CivilDate { year, ..date }.to_days());
    candidates
        .find(|other| (days - other) % 7 == 0)
        .map_or(0, |other| i64::from(other) * MICROS_PER_DAY + time)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// These regions have had the shortest spells of summer time, and the largest jump.
    #[test]
    fn slices_agree_with_the_database() {
        for region in [Tz::America__Boa_Vista, Tz::Asia__Gaza, Tz::Africa__Cairo, Tz::Pacific__Apia] {
            for day in -26_000..48_000 {
                let instant = day * MICROS_PER_DAY + day % 24 * (MICROS_PER_DAY / 24);
                assert_eq!(offset_at(region, instant), search(region, instant), "{region} on day {day}");
            }
        }
    }

    #[test]
    fn a_change_is_found_to_the_microsecond() {
        let change = 1_710_064_800_000_000;
        let offsets = [change - 1, change].map(|instant| offset_at(Tz::America__Los_Angeles, instant) / 3600);
        assert_eq!(offsets, [-8, -7]);
    }
}
