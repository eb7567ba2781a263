//! What a change of release does, as text, as Markdown and as JSON.

use podyard_explain::releases::difference_in_words;
use podyard_explain::words::listed;
use podyard_model::{Feature, Json, Order, obj};
use podyard_scenario::report::escaped;

use super::{markdown, text};
use crate::ReleaseChange;
use crate::release_effect::{Affected, Effect};

const SCOPE: &str = "Each workload's pods are made anew while all others stay. Removed API \
    versions, webhooks and kinds that Podyard does not model are not checked. Nor are drains: ask \
    what if the nodes are upgraded, with the new release chosen.";

/// A part of the report.
pub struct Group {
    pub heading: String,
    pub lines: Vec<String>,
}

impl ReleaseChange {
    fn cause_in_words(&self, cause: Feature) -> String {
        difference_in_words(cause, self.to.into())
    }

    /// Some may be empty.
    pub fn groups(&self) -> Vec<Group> {
        let mut groups = Vec::new();
        for effect in Effect::ALL {
            let affected = || self.affected.iter().filter(move |it| it.effect == effect);
            let line = |it: &Affected| match &it.message {
                Some(message) => format!("{} ({})", it.summary, message.trim_end_matches('.')),
                None => it.summary.clone(),
            };
            let heading = format!("What {}", effect.words());
            groups.push(Group { heading, lines: affected().map(line).collect() });

            let mut causes: Vec<Feature> = affected().flat_map(|it| it.causes.clone()).collect();
            causes.order();
            causes.dedup();
            let why = |cause: &Feature| {
                let own = affected().filter(|it| it.causes.contains(cause));
                let whom = if causes.len() == 1 {
                    String::new()
                } else {
                    format!(" For {}.", listed(own.map(|it| &it.workload)))
                };
                self.cause_in_words(*cause) + &whom
            };
            groups.push(Group { heading: "Why".into(), lines: causes.iter().map(why).collect() });
        }
        groups.push(Group { heading: "On both releases".into(), lines: self.unchanged.clone() });
        groups.push(Group { heading: "Notices".into(), lines: self.all_notices() });
        groups
    }

    fn all_notices(&self) -> Vec<String> {
        [SCOPE.to_owned()].into_iter().chain(self.notices.iter().cloned()).collect()
    }

    pub fn to_text(&self) -> String {
        let lists = self.groups().into_iter().map(|it| text::list(&it.heading, &it.lines));
        format!("{}\n{}\n{}", self.title(), self.headline(), lists.collect::<String>())
    }

    pub fn to_markdown(&self) -> String {
        let lists = self.groups().into_iter().map(|it| markdown::list(&it.heading, &it.lines));
        let title = escaped(&self.title());
        let headline = escaped(&self.headline());
        let lists: String = lists.collect();
        format!("### {title}\n\n**{headline}**\n\n{lists}{}", markdown::signature(self.to.into()))
    }

    pub fn to_json(&self) -> Json {
        let cause = |cause: &Feature| obj! {"text" => self.cause_in_words(*cause)};
        let change = |it: &Affected| {
            obj! {
                "kind" => it.effect.name(),
                "unsafe" => it.effect.is_unsafe(),
                "subject" => it.workload.key.to_string(),
                "subjectKind" => it.workload.kind.name(),
                "summary" => &it.summary,
                "message" => it.message.as_ref(),
                "causes" => Json::list(it.causes.iter().map(cause)),
            }
        };
        obj! {
            "safe" => self.is_safe(),
            "summary" => self.headline(),
            "release" => self.from.to_string(),
            "releaseTo" => self.to.to_string(),
            "changes" => Json::list(self.affected.iter().map(change)),
            "before" => Json::list(self.unchanged.iter().map(|it| obj! {"summary" => it})),
            "notices" => Json::list(self.all_notices().iter().map(|it| obj! {"message" => it})),
        }
    }
}
