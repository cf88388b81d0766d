//! The English names of the commonest zones, such as `PST` and `Pacific Standard Time`.

use chrono::Offset;
use chrono_tz::{OffsetComponents, OffsetName, Tz};

use super::offsets::rule_at;
use super::{MICROS_PER_DAY, TimeZone};

/// A region, and the short and long names of its winter time and its summer time. Other regions share them.
type Names = (Tz, [[&'static str; 2]; 2]);

macro_rules! names {
    ($($region:ident $winter:literal $summer:literal $area:literal $season:literal,)+) => {
        &[$((
            Tz::$region,
            [[$winter, concat!($area, " Standard Time")], [$summer, concat!($area, " ", $season, " Time")]],
        )),+]
    };
}

/// Where two have one short name, it is read as the first.
const NAMES: &[Names] = names![
    America__Los_Angeles "PST" "PDT" "Pacific" "Daylight",
    America__Denver "MST" "MDT" "Mountain" "Daylight",
    America__Chicago "CST" "CDT" "Central" "Daylight",
    America__New_York "EST" "EDT" "Eastern" "Daylight",
    America__Halifax "AST" "ADT" "Atlantic" "Daylight",
    America__Anchorage "AKST" "AKDT" "Alaska" "Daylight",
    America__Sao_Paulo "BRT" "BRST" "Brasilia" "Summer",
    Pacific__Honolulu "HST" "HDT" "Hawaii-Aleutian" "Daylight",
    Europe__Lisbon "WET" "WEST" "Western European" "Summer",
    Europe__Paris "CET" "CEST" "Central European" "Summer",
    Europe__Bucharest "EET" "EEST" "Eastern European" "Summer",
    Europe__Moscow "MSK" "MSD" "Moscow" "Summer",
    Asia__Kolkata "IST" "IDT" "India" "Daylight",
    Asia__Singapore "SGT" "SGST" "Singapore" "Summer",
    Asia__Shanghai "CST" "CDT" "China" "Daylight",
    Asia__Hong_Kong "HKT" "HKST" "Hong Kong" "Summer",
    Asia__Seoul "KST" "KDT" "Korean" "Daylight",
    Asia__Tokyo "JST" "JDT" "Japan" "Daylight",
    Australia__Perth "AWST" "AWDT" "Australian Western" "Daylight",
    Australia__Sydney "AEST" "AEDT" "Australian Eastern" "Daylight",
    Pacific__Auckland "NZST" "NZDT" "New Zealand" "Daylight",
];

const LONDON: Names = (Tz::Europe__London, [["GMT", "Greenwich Mean Time"], ["BST", "British Summer Time"]]);
const UNIVERSAL: Names = (Tz::UTC, [["UTC", "Coordinated Universal Time"]; 2]);

/// These have the same clocks and short names as another region, but a long name of their own.
const LOOK_ALIKES: [Tz; 10] = [
    Tz::America__Adak,
    Tz::America__Atka,
    Tz::America__Hermosillo,
    Tz::America__Mazatlan,
    Tz::America__Santa_Isabel,
    Tz::Asia__Taipei,
    Tz::Europe__Volgograd,
    Tz::MET,
    Tz::Mexico__BajaSur,
    Tz::US__Aleutian,
];

fn all() -> impl Iterator<Item = &'static Names> {
    NAMES.iter().chain([&UNIVERSAL, &LONDON])
}

/// What the time in `zone` is called at an instant, if that is known.
pub(super) fn name_of(zone: TimeZone, instant: i64, is_long: bool) -> Option<&'static str> {
    let region = match zone {
        TimeZone::Region(region) if !LOOK_ALIKES.contains(&region) => region,
        TimeZone::UTC => Tz::UTC,
        _ => return None,
    };
    // Names are today's, whatever the instant. Regions share them if the database gives them the same short
    // names and offset, in January and July of 2024.
    let seasons = [19_737, 19_919].map(|day| rule_at(region, day * MICROS_PER_DAY));
    let is_alike = |(other, [[winter, _], [summer, _]]): &&Names| {
        let standard = rule_at(*other, 19_737 * MICROS_PER_DAY).base_utc_offset().num_seconds();
        seasons
            .iter()
            .all(|season| season.abbreviation().is_some_and(|name| name == *winter || name == *summer))
            && seasons.iter().any(|season| i64::from(season.fix().local_minus_utc()) == standard)
    };
    let (_, names) = all().find(|(other, _)| *other == region).or_else(|| all().find(is_alike))?;
    let is_summer = !rule_at(region, instant).dst_offset().is_zero();
    Some(names[usize::from(is_summer)][usize::from(is_long)])
}

/// The region whose name, for either season, starts `text`, and the length of that name.
pub(super) fn region_named(text: &[u8], is_long: bool) -> Option<(Tz, usize)> {
    let mut names =
        all().flat_map(|(region, names)| names.map(|season| (*region, season[usize::from(is_long)])));
    let starts_text =
        |name: &str| text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()));
    names.find(|(_, name)| starts_text(name)).map(|(region, name)| (region, name.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_with_the_same_clocks_share_their_names() {
        let july = 19_919 * MICROS_PER_DAY;
        let name = |region| name_of(TimeZone::Region(region), july, true);
        assert_eq!(name(Tz::Europe__Berlin), Some("Central European Summer Time"));
        assert_eq!(name(Tz::America__Phoenix), Some("Mountain Standard Time"));
        // Its short name is CST, but it is not Chicago's.
        assert_eq!(name(Tz::America__Havana), None);
    }
}
