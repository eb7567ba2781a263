//! Names, cut down to what tells them apart.

use podyard_model::SortedSet;

/// Shortens those longer than `room`: by their domain, by what all start with, or to their
/// last parts.
pub fn shortened(names: &[&str], room: usize) -> Vec<String> {
    let without_domain = |name: &&str| match name.split_once('.') {
        Some((host, _)) if name.len() > room => host.to_owned(),
        _ => name.to_string(),
    };
    let mut hosts: Vec<String> = names.iter().map(without_domain).collect();
    if !are_distinct(&hosts) {
        hosts = names.iter().map(|name| name.to_string()).collect();
    }
    for keeps_the_middle in [true, false] {
        let cut = without_common_start(&hosts, room, keeps_the_middle);
        if cut.iter().all(|name| name.chars().count() <= room) && are_distinct(&cut) {
            return cut;
        }
    }
    let most_parts = hosts.iter().map(|host| host.split(is_joint).count()).max().unwrap_or(0);
    let mut best = hosts.clone();
    for parts in (1..most_parts).rev() {
        let cut: Vec<String> = hosts.iter().map(|host| last_parts(host, parts, room)).collect();
        if best.iter().all(|name| name.chars().count() <= room) || !are_distinct(&cut) {
            break;
        }
        best = cut;
    }
    best
}

/// The first part that differs often names a pool, and the last tells its nodes apart.
fn without_common_start(names: &[String], room: usize, keeps_the_middle: bool) -> Vec<String> {
    let long = names.iter().filter(|name| name.len() > room);
    let parts_of_long: Vec<Vec<&str>> = long.map(|name| name.split('-').collect()).collect();
    let is_common = |place: &usize| {
        let is_alike = |parts: &Vec<&str>| {
            place + 1 < parts.len() && parts_of_long[0].get(*place) == Some(&parts[*place])
        };
        !parts_of_long.is_empty() && parts_of_long.iter().all(is_alike)
    };
    let common = (0..).take_while(is_common).count();
    let cut = |name: &String| {
        let parts: Vec<&str> = name.split('-').skip(common).collect();
        match parts[..] {
            _ if name.len() <= room => name.clone(),
            [first, _, .., last] if !keeps_the_middle => format!("{first}…{last}"),
            _ if common > 0 => format!("…{}", parts.join("-")),
            _ => name.clone(),
        }
    };
    names.iter().map(cut).collect()
}

fn is_joint(letter: char) -> bool {
    letter == '-' || letter == '.'
}

fn are_distinct(names: &[String]) -> bool {
    names.iter().collect::<SortedSet<_>>().len() == names.len()
}

fn last_parts(name: &str, parts: usize, room: usize) -> String {
    match name.rmatch_indices(is_joint).nth(parts - 1) {
        Some((joint, _)) if name.len() > room => format!("…{}", &name[joint + 1..]),
        _ => name.into(),
    }
}

/// A label's or a taint's key without its prefix, and a sign that one is missing: `zone=a` would
/// be copied into a selector, where it matches nothing.
pub fn short_key(key: &str) -> String {
    match key.rsplit_once('/') {
        Some((_, name)) => format!("…/{name}"),
        None => key.into(),
    }
}

/// A key that sorts `node-2` before `node-10`.
pub fn natural_order(name: &str) -> String {
    const DIGITS: usize = 10;
    let mut key = String::new();
    for run in name.as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.extend(std::iter::repeat_n('0', DIGITS.saturating_sub(run.len())));
        }
        key += &String::from_utf8_lossy(run);
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_keep_what_differs() {
        let eks = ["ip-10-42-30-81.eu-central-1.compute.internal", "ip-10-42-7-160.ec2.internal"];
        assert_eq!(shortened(&eks, 20), ["ip-10-42-30-81", "ip-10-42-7-160"]);
        assert_eq!(shortened(&eks, 8), ["…30-81", "…7-160"]);
        assert_eq!(shortened(&["node-1", "gke-shop-pool-1a2b-x9z8"], 8), ["node-1", "…x9z8"]);
    }

    #[test]
    fn a_pool_stays_in_its_nodes_names() {
        let gke = ["gke-shop-a100-pool-1a2b3c4d-x9z8", "gke-shop-default-pool-5e6f7a8b-q1w2"];
        assert_eq!(shortened(&gke, 20), ["a100…x9z8", "default…q1w2"]);
    }

    #[test]
    fn no_two_names_become_one() {
        let by_domain = ["worker.one.example", "worker.two.example"];
        assert_eq!(shortened(&by_domain, 8), ["…one.example", "…two.example"]);
        assert_eq!(shortened(&["pool-blue-01", "pool-green-01"], 4), ["…blue-01", "…green-01"]);
    }

    #[test]
    fn numbers_sort_by_their_value() {
        assert!(natural_order("node-2") < natural_order("node-10"));
        assert!(natural_order("a-10") < natural_order("b-2"));
    }
}
