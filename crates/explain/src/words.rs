//! Small pieces of English.

use std::fmt::Display;

use podyard_model::Millis;
use podyard_model::clock::{MINUTE, SECOND, format_duration};

/// "1 pod", "3 pods".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

const SHOWN: usize = 3;

/// "a, b and c", or "a, b, c and 4 more".
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let names = items.by_ref().take(SHOWN + 1).map(|item| item.to_string()).collect();
    with_the_rest(names, items.count())
}

fn with_the_rest(mut names: Vec<String>, rest: usize) -> String {
    if rest > 0 {
        names[SHOWN] = format!("{} more", rest + 1);
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// Every item, with a separator between them.
pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}

/// A moment or a span as kubectl writes it, to the second once it is long: `3m5s`.
pub fn time(millis: Millis) -> String {
    format_duration(if millis < MINUTE { millis } else { millis / SECOND * SECOND })
}

/// A span in its largest unit or two: `45 s`, `3 min 5 s`, `2 h 10 min`.
pub fn duration(length: Millis) -> String {
    let seconds = length.max(0) / SECOND;
    let minutes = seconds / 60;
    let hours = minutes / 60;
    let days = hours / 24;
    if days > 0 {
        two_units(days, "d", hours % 24, "h")
    } else if hours > 0 {
        two_units(hours, "h", minutes % 60, "min")
    } else if minutes > 0 {
        two_units(minutes, "min", seconds % 60, "s")
    } else {
        format!("{seconds} s")
    }
}

fn two_units(large: i64, large_unit: &str, small: i64, small_unit: &str) -> String {
    let mut text = format!("{large} {large_unit}");
    if small > 0 {
        text += &format!(" {small} {small_unit}");
    }
    text
}

/// A resource's name inside a sentence.
pub fn resource_noun(resource: &str) -> &str {
    if resource == "cpu" { "CPU" } else { resource }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lists_are_cut() {
        let lists = [0, 1, 2, 4, 5].map(|length| listed(1..=length));
        assert_eq!(lists, ["", "1", "1 and 2", "1, 2, 3 and 4", "1, 2, 3 and 2 more"]);
    }

    #[test]
    fn durations_keep_two_units() {
        let lengths = [999, 60_000, 185_000, 7_800_000, 90_000_000];
        assert_eq!(lengths.map(duration), ["0 s", "1 min", "3 min 5 s", "2 h 10 min", "1 d 1 h"]);
    }
}
