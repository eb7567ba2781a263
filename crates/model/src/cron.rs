//! A CronJob's schedule, in UTC.

use crate::Millis;
use crate::clock::{MINUTE, calendar, parse_duration};

const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
const WEEKDAYS: &str = "sun mon tue wed thu fri sat";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    Every(Millis),
    /// Bit sets of minutes, hours, days of the month, months and weekdays.
    Fields {
        sets: [u64; 5],
        either_day: bool,
    },
}

impl Schedule {
    pub fn parse(text: &str) -> Option<Schedule> {
        if let Some(interval) = text.trim().strip_prefix("@every ") {
            return Some(Schedule::Every(parse_duration(interval)?.max(1000)));
        }
        let text = match text.trim() {
            "@yearly" | "@annually" => "0 0 1 1 *",
            "@monthly" => "0 0 1 * *",
            "@weekly" => "0 0 * * 0",
            "@daily" | "@midnight" => "0 0 * * *",
            "@hourly" => "0 * * * *",
            other => other,
        };
        let [minute, hour, day, month, weekday] = text.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let sets = [
            field(minute, 0, 59, "")?,
            field(hour, 0, 23, "")?,
            field(day, 1, 31, "")?,
            field(month, 1, 12, MONTHS)?,
            field(weekday, 0, 6, WEEKDAYS)?,
        ];
        let either_day = [day, weekday].iter().all(|field| !matches!(*field, "*" | "?" | "*/1"));
        Some(Schedule::Fields { sets, either_day })
    }

    /// The first time after `unix` that is due, if there is one within five years.
    pub fn next_after(self, unix: Millis) -> Option<Millis> {
        const DAY: Millis = 24 * 60 * MINUTE;
        let (sets, either_day) = match self {
            Schedule::Every(interval) => return Some(unix + interval),
            Schedule::Fields { sets, either_day } => (sets, either_day),
        };
        let has = |field: usize, value: u8| sets[field] >> value & 1 == 1;
        let next_whole = |moment: Millis, unit: Millis| (moment.div_euclid(unit) + 1) * unit;
        let mut moment = next_whole(unix, MINUTE);
        while moment < unix + 5 * 366 * DAY {
            let at = calendar(moment);
            let (day, weekday) = (has(2, at.day()), has(4, at.weekday().number_days_from_sunday()));
            let day_is_due = if either_day { day || weekday } else { day && weekday };
            let skipped = match () {
                () if !day_is_due || !has(3, at.month() as u8) => DAY,
                () if !has(1, at.hour()) => 60 * MINUTE,
                () if !has(0, at.minute()) => MINUTE,
                () => return Some(moment),
            };
            moment = next_whole(moment, skipped);
        }
        None
    }
}

fn field(text: &str, least: usize, most: usize, names: &str) -> Option<u64> {
    let value = |word: &str| {
        let named = names.split_whitespace().position(|name| name.eq_ignore_ascii_case(word));
        let number = named.map(|index| index + least).or_else(|| word.parse().ok())?;
        (least..=most).contains(&number).then_some(number)
    };
    let mut set = 0;
    for part in text.split(',') {
        let (range, step) = part.split_once('/').unwrap_or((part, "1"));
        let step = step.parse::<u16>().ok().filter(|step| *step > 0)?;
        let (first, last) = match range.split_once('-') {
            _ if range == "*" || range == "?" => (least, most),
            Some((first, last)) => (value(first)?, value(last)?),
            None if part.contains('/') => (value(range)?, most),
            None => (value(range)?, value(range)?),
        };
        if first > last {
            return None;
        }
        set = (first..=last).step_by(step.into()).fold(set, |set, bit| set | 1 << bit);
    }
    Some(set)
}
