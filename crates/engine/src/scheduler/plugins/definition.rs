//! What a plugin must say about itself. No field has a default, so none can be forgotten.

use podyard_model::schema::Type;
use podyard_model::{Invalid, Json, Parsed};

use super::{Args, Attempt, Change, Event, Parked, Prepared, Scored, Topology};
use crate::NodeId;
use crate::scheduler::filters::Filters;
use crate::scheduler::{Displacement, Preemption};

/// An extension point of the scheduling framework.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    PreEnqueue,
    QueueSort,
    PreFilter,
    Filter,
    PostFilter,
    PreScore,
    Score,
    Reserve,
    Permit,
    PreBind,
    Bind,
    PostBind,
}

impl Point {
    pub const ALL: [Point; 12] = [
        Point::PreEnqueue,
        Point::QueueSort,
        Point::PreFilter,
        Point::Filter,
        Point::PostFilter,
        Point::PreScore,
        Point::Score,
        Point::Reserve,
        Point::Permit,
        Point::PreBind,
        Point::Bind,
        Point::PostBind,
    ];

    /// Its field in a profile's `plugins`.
    pub fn name(self) -> &'static str {
        match self {
            Point::PreEnqueue => "preEnqueue",
            Point::QueueSort => "queueSort",
            Point::PreFilter => "preFilter",
            Point::Filter => "filter",
            Point::PostFilter => "postFilter",
            Point::PreScore => "preScore",
            Point::Score => "score",
            Point::Reserve => "reserve",
            Point::Permit => "permit",
            Point::PreBind => "preBind",
            Point::Bind => "bind",
            Point::PostBind => "postBind",
        }
    }

    pub fn named(name: &str) -> Option<Point> {
        Point::ALL.into_iter().find(|point| point.name() == name)
    }
}

pub(in crate::scheduler) struct Definition {
    pub name: &'static str,
    pub summary: &'static str,
    /// Whether the default profile has it.
    pub is_default: bool,
    /// Where a configuration may enable it.
    pub points: &'static [Point],
    pub arguments: Arguments,
    pub filter: Option<Filtering>,
    pub post_filter: Option<PostFilter>,
    pub score: Option<Scoring>,
}

/// What becomes of the plugin's `args` in a profile's `pluginConfig`.
pub(in crate::scheduler) enum Arguments {
    /// They get a notice.
    NotModelled,
    /// They cannot change an outcome.
    Irrelevant,
    /// They are checked against the schema's type of this name. `read` returns any notices.
    Read { schema: &'static str, read: fn(&Json, &mut Args) -> Parsed<Vec<Invalid>> },
}

pub(in crate::scheduler) struct Filtering {
    /// Runs once an attempt, as upstream's PreFilter does.
    pub prepare: for<'a> fn(&Attempt<'a>, &mut Topology) -> Prepared<'a>,
    /// Whether upstream's filter reports an error where its preFilter is disabled.
    pub needs_pre_filter: bool,
    /// The events after which a pod that it rejected might fit.
    pub retry_on: &'static [Event],
    /// Whether one such event could help one such pod: upstream's queueing hint.
    pub could_help: fn(Change, &Parked) -> bool,
}

pub(in crate::scheduler) struct Scoring {
    /// Writes each node's score, from 0 to 100.
    pub score: fn(&Attempt, &mut Topology, &[NodeId], &mut [i64]) -> Scored,
    pub default_weight: i64,
    /// Whether upstream's score reports an error where its preScore is disabled.
    pub needs_pre_score: bool,
}

/// Runs for a pod that fits nowhere. It gets the nodes where evictions might help, and adds the
/// work that it does to the last argument.
type PostFilter = fn(&Attempt, &mut Filters, &[NodeId], &mut u64) -> Relief;

/// What a post-filter does for the pod. A text is its remark in the FailedScheduling message.
pub(in crate::scheduler) enum Relief {
    Preempts {
        displacement: Displacement,
        record: Preemption,
    },
    /// The pod keeps any nomination that it has.
    DoesNotTry(String),
    /// The pod loses it.
    FindsNoNode(String),
}

impl Definition {
    /// Stops the build where `points` and the parts that the plugin has disagree.
    pub const fn checked(self) -> Definition {
        assert!(self.has_part_at(Point::Filter) == self.filter.is_some());
        assert!(self.has_part_at(Point::PostFilter) == self.post_filter.is_some());
        assert!(self.has_part_at(Point::Score) == self.score.is_some());
        self
    }

    pub const fn has_part_at(&self, point: Point) -> bool {
        // A `const fn` can use neither `contains` nor `for`.
        let mut index = 0;
        while index < self.points.len() {
            if self.points[index] as u8 == point as u8 {
                return true;
            }
            index += 1;
        }
        false
    }

    /// Whether a later part of upstream's plugin fails where this earlier one is disabled.
    pub fn fails_without(&self, early: Point) -> bool {
        let needs_pre_filter = self.filter.as_ref().is_some_and(|it| it.needs_pre_filter);
        let needs_pre_score = self.score.as_ref().is_some_and(|it| it.needs_pre_score);
        (early == Point::PreFilter && needs_pre_filter)
            || (early == Point::PreScore && needs_pre_score)
    }

    /// Takes in the plugin's `args`, and returns notices of what it ignored.
    pub fn read_args(&self, json: &Json, args: &mut Args) -> Parsed<Vec<Invalid>> {
        match self.arguments {
            Arguments::NotModelled => {
                Ok(vec![Invalid::new(format!("the arguments of {} are not modelled", self.name))])
            }
            Arguments::Irrelevant => Ok(Vec::new()),
            Arguments::Read { schema, read } => {
                let mut json = json.clone();
                let mut notices = Vec::new();
                if !json.is_null() {
                    notices = Type::named(schema).conform(&mut json)?.notices;
                }
                notices.extend(read(&json, args)?);
                Ok(notices)
            }
        }
    }
}
