//! Ages and dates in kubectl's forms.

use podyard_model::clock::{SECOND, calendar, parse_timestamp};
use podyard_model::{Json, Millis};

const MINUTE: (i64, char) = (60, 'm');
const HOUR: (i64, char) = (3600, 'h');
const DAY: (i64, char) = (24 * HOUR.0, 'd');
const YEAR: (i64, char) = (365 * DAY.0, 'y');

/// Two or three digits of a duration: `45s`, `2m10s`, `17m`, `3d4h`.
pub fn human_duration(millis: Millis) -> String {
    let seconds = (millis / SECOND).max(0);
    let (unit, finer) = match seconds {
        s if s < 2 * MINUTE.0 => ((1, 's'), None),
        s if s < 10 * MINUTE.0 => (MINUTE, Some((1, 's'))),
        s if s < 3 * HOUR.0 => (MINUTE, None),
        s if s < 8 * HOUR.0 => (HOUR, Some(MINUTE)),
        s if s < 2 * DAY.0 => (HOUR, None),
        s if s < 8 * DAY.0 => (DAY, Some(HOUR)),
        s if s < 2 * YEAR.0 => (DAY, None),
        s if s < 8 * YEAR.0 => (YEAR, Some(DAY)),
        _ => (YEAR, None),
    };
    let whole = format!("{}{}", seconds / unit.0, unit.1);
    match finer.map(|(length, sign)| (seconds % unit.0 / length, sign)) {
        Some((count @ 1.., sign)) => format!("{whole}{count}{sign}"),
        _ => whole,
    }
}

pub fn moment(timestamp: &Json) -> Option<Millis> {
    parse_timestamp(timestamp.as_str()?)
}

/// Empty if there is no such time.
pub fn age(timestamp: &Json, now: Millis) -> String {
    moment(timestamp).map(|then| human_duration(now - then)).unwrap_or_default()
}

/// `Mon, 02 Jan 2006 15:04:05 +0000`; Go's zero time if there is none.
pub fn date(timestamp: &Json) -> String {
    let Some(at) = moment(timestamp).map(calendar) else {
        return "Mon, 01 Jan 0001 00:00:00 +0000".into();
    };
    let (weekday, month) = (at.weekday().to_string(), at.month().to_string());
    let (day, year, (hour, minute, second)) = (at.day(), at.year(), at.to_hms());
    format!("{weekday:.3}, {day:02} {month:.3} {year} {hour:02}:{minute:02}:{second:02} +0000")
}

#[cfg(test)]
mod tests {
    #[test]
    fn precision_falls_as_ages_grow() {
        let cases = [
            (119, "119s"),
            (120, "2m"),
            (130, "2m10s"),
            (601, "10m"),
            (10_860, "3h1m"),
            (169_200, "47h"),
            (176_400, "2d1h"),
            (700_000, "8d"),
            (63_200_000, "2y1d"),
        ];
        for (seconds, shown) in cases {
            assert_eq!(super::human_duration(seconds * 1000), shown);
        }
    }
}
