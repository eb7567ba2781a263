//! The command line of a container that runs the descheduler.

use super::Exit;
use super::command_line::{is_variable, parse_switch, program, unquoted, words};
use crate::clock::{MINUTE, SECOND, parse_duration};
use crate::{Json, Millis, nearest};

/// The flags that bear on what is evicted, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    PolicyFile,
    Interval,
    DryRun,
    LeaderElect,
    /// Early releases had it, and the policy has taken its place.
    Retired,
}

const FLAGS: [(&str, Flag); 7] = [
    ("--policy-config-file", Flag::PolicyFile),
    ("--descheduling-interval", Flag::Interval),
    ("--dry-run", Flag::DryRun),
    ("--leader-elect", Flag::LeaderElect),
    ("--evict-local-storage-pods", Flag::Retired),
    ("--max-pods-to-evict-per-node", Flag::Retired),
    ("--node-selector", Flag::Retired),
];

/// A word of a command line that is one of the flags.
#[derive(Clone, Copy)]
pub struct FlagWord<'a> {
    pub flag: Flag,
    pub name: &'static str,
    /// What follows `=`.
    pub value: Option<&'a str>,
}

impl FlagWord<'_> {
    pub fn of(word: &str) -> Option<FlagWord<'_>> {
        let (given, value) = match word.split_once('=') {
            Some((given, value)) => (given, Some(value)),
            None => (word, None),
        };
        let (name, flag) = FLAGS.into_iter().find(|(name, _)| *name == given)?;
        Some(FlagWord { flag, name, value })
    }
}

impl Flag {
    /// Whether the simulation makes sense of this value.
    pub fn reads(self, value: &str) -> bool {
        match self {
            Flag::Interval => parse_interval(value).is_some(),
            Flag::DryRun | Flag::LeaderElect => parse_switch(value).is_some(),
            Flag::PolicyFile | Flag::Retired => false,
        }
    }
}

/// Why the descheduler exits as it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    BadValue(&'static str),
    ElectionWithoutInterval,
}

#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub is_dry_run: bool,
    /// With 0 it has one round and exits.
    pub interval: Millis,
    pub elects_leader: bool,
    pub fault: Option<Fault>,
    /// Retired flags, and those whose value is a variable.
    pub unread: Vec<&'static str>,
    /// A flag of which the command line has a misspelling.
    pub misspelt: Option<&'static str>,
}

impl Flags {
    /// `None` unless one of the pod's containers is a descheduler.
    pub(super) fn of_pod(spec: &Json) -> Option<Flags> {
        spec["containers"].items().iter().find(|it| is_descheduler(it)).map(Flags::parse)
    }

    fn parse(container: &Json) -> Flags {
        let mut flags = Flags::default();
        let mut words = words(container);
        while let Some(word) = words.next() {
            let Some(FlagWord { flag, name, value }) = FlagWord::of(word) else {
                let given = word.split('=').next().unwrap_or("");
                flags.misspelt = flags.misspelt.or(nearest(given, FLAGS.map(|(name, _)| name)));
                continue;
            };
            let value = match flag {
                Flag::PolicyFile => continue,
                Flag::Interval => value.or_else(|| words.next()).unwrap_or(""),
                Flag::DryRun | Flag::LeaderElect | Flag::Retired => value.unwrap_or("true"),
            };
            flags.set(flag, name, value);
        }
        if flags.elects_leader && flags.interval == 0 {
            flags.fault = flags.fault.or(Some(Fault::ElectionWithoutInterval));
        }
        flags
    }

    fn set(&mut self, flag: Flag, name: &'static str, value: &str) {
        if flag == Flag::Retired || is_variable(value) {
            self.unread.push(name);
        } else if !flag.reads(value) {
            self.fault = Some(Fault::BadValue(name));
        }
        match flag {
            Flag::Interval => self.interval = parse_interval(value).unwrap_or(MINUTE),
            Flag::DryRun => self.is_dry_run = parse_switch(value).unwrap_or(false),
            Flag::LeaderElect => self.elects_leader = parse_switch(value).unwrap_or(false),
            Flag::PolicyFile | Flag::Retired => {}
        }
    }

    /// `None` for one that runs until it is stopped.
    pub(super) fn exit(&self) -> Option<Exit> {
        let fails = self.fault.is_some();
        (fails || self.interval == 0).then_some(Exit { after: SECOND, fails })
    }
}

fn is_descheduler(container: &Json) -> bool {
    let mut flags = words(container).filter_map(FlagWord::of);
    program(container["image"].text()) == "descheduler"
        || flags.any(|word| matches!(word.flag, Flag::PolicyFile | Flag::Interval))
}

fn parse_interval(value: &str) -> Option<Millis> {
    parse_duration(unquoted(value))
}
