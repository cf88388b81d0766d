//! An ORC timestamp is a clock time, and no instant: the seconds since 2015 began in the zone of whoever wrote it, and
//! the nanoseconds. As Spark does in its JVM's zone, a reader takes the instant at which its own machine shows that.
//!
//! Java's writer rounds the seconds towards 1970, so a value before then is a second too large if it has milliseconds.

use catalyst_types::TimeZone;
use catalyst_types::time::MICROS_PER_SECOND;

use crate::calendar::{move_clock, to_legacy_instant};

/// The seconds from 1970 to 2015.
const UTC_EPOCH: i64 = 1_420_070_400;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub writer: TimeZone,
    reader: TimeZone,
    /// The seconds from 1970 to when 2015 began for the writer.
    epoch: i64,
    is_julian: bool,
}

impl Clock {
    pub fn new(writer: TimeZone, is_julian: bool) -> Clock {
        let epoch = UTC_EPOCH - i64::from(writer.offset_at(UTC_EPOCH * MICROS_PER_SECOND));
        Clock { writer, reader: TimeZone::system(), epoch, is_julian }
    }

    /// For the kind of column that does hold instants.
    pub fn of_instants(self) -> Clock {
        Clock { reader: TimeZone::UTC, ..Clock::new(TimeZone::UTC, self.is_julian) }
    }

    /// The instant for the nanoseconds that the decoder gave, which took the writer to be in UTC. As in Spark, digits
    /// finer than a microsecond are dropped.
    pub fn instant(self, nanos: i128) -> Option<i64> {
        let micros = i64::try_from(nanos.div_euclid(1000)).ok()?;
        let seconds = micros.div_euclid(MICROS_PER_SECOND);
        let micros = micros.rem_euclid(MICROS_PER_SECOND);
        let rounded = seconds + rounding(seconds, micros) + self.epoch - UTC_EPOCH;
        let seconds = rounded - rounding(rounded, micros);
        let instant = i128::from(seconds) * i128::from(MICROS_PER_SECOND) + i128::from(micros);
        move_clock(instant.try_into().ok()?, self.is_julian, self.writer, self.reader)
    }

    /// The seconds and the nanoseconds as they are stored. `None` within the last second of 1969, which would read
    /// back as the first of 1970.
    pub fn stored(self, instant: i64) -> Option<(i64, i64)> {
        let instant = to_legacy_instant(instant, self.is_julian, self.writer)?;
        let seconds = instant.div_euclid(MICROS_PER_SECOND);
        let micros = instant.rem_euclid(MICROS_PER_SECOND);
        let rounded = seconds + rounding(seconds, micros);
        // The lowest three bits count the zeros that are left off the end, less one.
        let nanos = match micros {
            0 => 0,
            _ if micros % 1000 == 0 => (micros / 1000) << 3 | 5,
            _ => micros << 3 | 2,
        };
        (rounding(rounded, micros) == rounding(seconds, micros)).then_some((rounded - self.epoch, nanos))
    }
}

fn rounding(seconds: i64, micros: i64) -> i64 {
    (seconds < 0 && micros >= 1000).into()
}
