//! Choosing a release, and setting one beside another.

use podyard_check::ReleaseChange;
use podyard_model::{Release, Version, VersionReading};
use podyard_scenario::{Scenario, Variant};
use podyard_view::{Answer, ReleaseChoice, Tone};

use crate::Refusal;
use crate::desk::{Desk, Draft};
use crate::doc::{ROWS, bullets, callout, heading, para, rest, spans};
use crate::edits::free_variant_name;
use crate::run::Goal;

pub fn choices(current: Release) -> Vec<ReleaseChoice> {
    let choice = |version: Version| ReleaseChoice {
        name: version.to_string(),
        openshift: version.openshift(),
        is_current: version == current.version(),
    };
    Version::all().rev().map(choice).collect()
}

pub fn read(text: &str) -> Result<VersionReading, Refusal> {
    VersionReading::parse(text).map_err(|why| format!("The release {why}.").into())
}

impl Draft {
    pub fn differs_only_by_release_from(&self, variant: &str) -> bool {
        let named = |name| self.scenario.variant(name).ok().flatten();
        let both = named(self.variant.as_deref()).zip(named(Some(variant)));
        both.is_some_and(|(ours, theirs)| ours.differs_only_by_release_from(theirs))
    }

    /// `None` where the release was chosen, and so needs no word.
    pub fn why_this_release(&self) -> Option<String> {
        let variant = self.scenario.variant(self.variant.as_deref()).ok()?;
        let has_its_own = variant.is_some_and(|variant| variant.release.is_some());
        if has_its_own { None } else { self.scenario.why_this_release() }
    }
}

impl Desk {
    /// What `podyard check --release-to` says of the present variant.
    pub fn change_of_release(&self, text: &str) -> Result<Answer, Refusal> {
        let flat = self.draft.scenario.resolved(self.draft.variant.as_deref())?;
        let change = ReleaseChange::find(&flat, read(text)?.nearest())?;
        let tone = if change.is_safe() { Tone::Good } else { Tone::Bad };
        let mut document = vec![callout(tone, change.headline(), vec![para(change.title())])];
        for group in change.groups().into_iter().filter(|group| !group.lines.is_empty()) {
            let lines = group.lines.iter().take(ROWS).map(|line| spans![line.as_str()]);
            document.extend([heading(&group.heading), bullets(lines.collect())]);
            document.extend(rest(group.lines.len(), ROWS));
        }
        Ok(Answer::WhatIf(document))
    }

    pub fn set_release(&mut self, text: &str) -> Result<String, Refusal> {
        let version = read(text)?.nearest();
        let mut scenario = self.draft.scenario.clone();
        let current = &self.draft.variant;
        let variants_differ = scenario.variants.iter().any(|variant| variant.release.is_some());
        match scenario.variants.iter_mut().find(|it| Some(&it.name) == current.as_ref()) {
            Some(variant) if variants_differ => {
                // A variant that was named for its release must not keep a name that lies.
                if variant.release.is_some_and(|old| old.to_string() == variant.name) {
                    return self.show_release(version);
                }
                variant.release = Some(version);
                scenario.made_with = None;
            }
            _ => scenario.set_version(version),
        }
        let change = format!("Playing as Kubernetes {version}.");
        self.set_up(scenario, current.clone(), self.same_place(), change)
    }

    fn show_release(&mut self, version: Version) -> Result<String, Refusal> {
        let mut scenario = self.draft.scenario.clone();
        let twin = self.twin_in(&mut scenario, version)?;
        let change = format!("Playing as Kubernetes {version}.");
        self.set_up(scenario, Some(twin), self.same_place(), change)
    }

    pub fn compare_release(&mut self, text: &str) -> Result<Answer, Refusal> {
        let version = read(text)?.nearest();
        let mut scenario = self.draft.scenario.clone();
        let twin = self.twin_in(&mut scenario, version)?;
        if scenario.variants.len() > self.draft.scenario.variants.len() {
            let change = format!("Added the variant {twin}.");
            self.set_up(scenario, self.draft.variant.clone(), Goal::End, change)?;
        }
        Ok(Answer::Compare(twin))
    }

    /// The name of a variant that is the present one on another release. It adds one if need be.
    fn twin_in(&self, scenario: &mut Scenario, version: Version) -> Result<String, Refusal> {
        if scenario.variants.is_empty() {
            let own = scenario.release.version();
            let name = own.to_string();
            scenario.variants.push(Variant { name, release: Some(own), ..Variant::default() });
        }
        let own = scenario.variant(self.draft.variant.as_deref())?.cloned().unwrap_or_default();
        let is_twin = |other: &&Variant| {
            other.release.unwrap_or(scenario.release.version()) == version
                && other.differs_only_by_release_from(&own)
        };
        if let Some(twin) = scenario.variants.iter().find(is_twin) {
            return Ok(twin.name.clone());
        }
        let name = free_variant_name(scenario, &version.to_string());
        scenario.variants.push(Variant {
            name: name.clone(),
            release: Some(version),
            description: String::new(),
            expect: Vec::new(),
            ..own
        });
        Ok(name)
    }
}
