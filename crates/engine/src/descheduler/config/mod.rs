//! Descheduler policies. The older and the OpenShift forms are first put into v1alpha2's.

mod openshift;
mod openshift_strategies;
mod profile;
mod reading;
mod scope;
mod v1alpha1;
mod writing;

pub(super) use openshift::clash_with_scheduler;
use podyard_model::{Invalid, Json, Kind, Millis, Parsed, Path, Segment, Selector};
pub(super) use profile::{Plugin, Profile};
use reading::{each, in_field};
pub(super) use reading::{names_among, parse_duration, parse_selector_text};
pub(super) use scope::Scope;
pub(super) use writing::{switched_off, switched_on};

pub const EVICTOR: &str = "DefaultEvictor";

#[derive(Clone, Debug, Default)]
pub(super) struct Policy {
    /// In v1alpha2's form.
    pub json: Json,
    pub profiles: Vec<Profile>,
    pub node_selector: Selector,
    pub most_in_total: Option<i64>,
    pub most_per_node: Option<i64>,
    pub most_per_namespace: Option<i64>,
    pub grace_seconds: Option<i64>,
    pub reports_failures: bool,
    pub is_dry_run: bool,
    /// 0 where the operator starts no descheduler.
    pub interval: Option<Millis>,
    /// Whether it comes from a KubeDescheduler.
    pub is_operators: bool,
}

impl Policy {
    pub fn parse(kind: Kind, json: &Json, notices: &mut Vec<Invalid>) -> Parsed<Policy> {
        if kind == Kind::KubeDescheduler {
            return in_field("spec", notices, |notices| openshift::parse(&json["spec"], notices));
        }
        if json.has("strategies") {
            return v1alpha1::parse(json, notices);
        }
        let mut policy = Policy::without_profiles(json)?;
        for field in v1alpha1::EVICTOR_FIELDS {
            if json.has(field) {
                let what = "it is ignored here; it belongs in the DefaultEvictor's args";
                notices.push(Invalid::new(what).within(field));
            }
        }
        let profiles = each(json, "profiles", notices, Profile::parse)?;
        policy.profiles = profiles.into_iter().flatten().collect();
        Ok(policy)
    }

    fn without_profiles(json: &Json) -> Parsed<Policy> {
        Ok(Policy {
            json: json.clone(),
            node_selector: json.field("nodeSelector", parse_selector_text)?,
            most_in_total: json.count("maxNoOfPodsToEvictTotal")?,
            most_per_node: json.count("maxNoOfPodsToEvictPerNode")?,
            most_per_namespace: json.count("maxNoOfPodsToEvictPerNamespace")?,
            grace_seconds: json.count("gracePeriodSeconds")?,
            reports_failures: json["evictionFailureEventNotification"].is_true(),
            ..Policy::default()
        })
    }

    /// Adds a profile that was converted from another form.
    fn add_converted(&mut self, profile: Json, notices: &mut Vec<Invalid>) -> Parsed<()> {
        let mut remarks = Vec::new();
        if let Some(parsed) = Profile::parse(&profile, &mut remarks).map_err(without_place)? {
            self.profiles.push(parsed);
        }
        notices.extend(remarks.into_iter().map(without_place));
        self.json["profiles"].items_mut().push(profile);
        Ok(())
    }

    /// Every profile's plugins.
    pub fn plugins(&self) -> impl Iterator<Item = &Plugin> {
        self.profiles.iter().flat_map(|profile| &profile.plugins)
    }
}

/// A converted profile's fields have other places in the user's file, so the part of the path
/// below `args` goes into the message, and the rest is dropped.
fn without_place(remark: Invalid) -> Invalid {
    let args = Segment::Key("args".into());
    let below = remark.path.0.into_iter().skip_while(|segment| *segment != args).skip(1);
    let shortened = Invalid { path: Path(below.collect()), ..remark };
    Invalid::new(shortened.to_string())
}
