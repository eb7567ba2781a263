//! Pod Security: a namespace's labels hold its pods to a level, or only warn of those that miss it.

mod baseline;
mod checks;
mod restricted;
mod subject;

pub use checks::{SecurityCheck, Violation};
use podyard_model::pod::{CONTAINER_LISTS, Template};
use podyard_model::pod_security::{Level, PodSecurity, Standard};
use podyard_model::{Json, Kind, Name, Order, Ref, SortedMap, View};
use subject::Subject;

use super::Denial;
use crate::Cluster;

/// The API server looks at no more pods when a namespace is labelled.
const MOST_PODS_CHECKED: usize = 3000;

/// Sets what the restricted level wants stated, where a pod's spec says nothing.
pub fn harden(spec: &mut Json) {
    if spec.at("os.name").text() != "windows" {
        spec.set_default("securityContext.seccompProfile.type", "RuntimeDefault");
        for list in CONTAINER_LISTS {
            for container in spec.each_mut(list) {
                if !container.at("securityContext.privileged").is_true() {
                    container.set_default("securityContext.allowPrivilegeEscalation", false);
                }
                let dropped = container.at_mut("securityContext.capabilities.drop");
                if !dropped.lists("ALL") {
                    dropped.items_mut().push("ALL".into());
                }
            }
        }
    }
    spec.set_default("securityContext.runAsNonRoot", true);
}

impl Cluster {
    fn pod_security(&self, namespace: &str) -> PodSecurity {
        self.namespace(namespace).map(|namespace| namespace.pod_security).unwrap_or_default()
    }

    fn violations(&self, standard: Standard, pod: &Template) -> Vec<Violation> {
        if standard.level == Level::Privileged {
            return Vec::new();
        }
        let mut spec = pod.spec.json.clone();
        if self.platform.is_openshift {
            // Its default security context constraint fills these in before the level is checked.
            harden(&mut spec);
        }
        checks::violations(
            standard,
            &Subject::new(&spec, &pod.annotations, standard.version, self.release()),
        )
    }

    /// What the API server warns of when it has stored an object. `old` is null for a new one.
    pub fn admission_warnings(&self, id: &Ref, old: &Json) -> Vec<String> {
        if id.kind == Kind::Namespace {
            return self.warnings_of_new_level(&id.key.name, old);
        }
        let template = match self.object(id) {
            Some(object) => object.workload().map(|workload| &workload.template),
            None => self.pod_named(&id.key).map(|pod| &pod.template),
        };
        let Some(template) = template else { return Vec::new() };
        if id.kind == Kind::Pod && !changes_an_image(&old["spec"], &template.spec.json) {
            return Vec::new();
        }
        let standard = self.pod_security(&id.key.namespace).warn;
        let violations = self.violations(standard, template);
        if violations.is_empty() {
            return Vec::new();
        }
        vec![format!("would violate PodSecurity \"{standard}\": {}", details(&violations))]
    }

    fn warnings_of_new_level(&self, namespace: &str, old: &Json) -> Vec<String> {
        let Ok(View::Namespace(old)) = View::parse(Kind::Namespace, old) else { return Vec::new() };
        let old = old.pod_security.enforce;
        let new = self.pod_security(namespace).enforce;
        if new.level == Level::Privileged || new.version == old.version && new.level <= old.level {
            return Vec::new();
        }
        let mut warnings = Vec::new();
        let total = self.pods_in(namespace).count();
        if total > MOST_PODS_CHECKED {
            warnings.push(format!(
                "new PodSecurity enforce level only checked against the first \
                 {MOST_PODS_CHECKED} of {total} existing pods"
            ));
        }
        let violators = self.violators(namespace, new);
        if !violators.is_empty() {
            warnings.push(format!(
                "existing pods in namespace \"{namespace}\" violate the new PodSecurity enforce \
                 level \"{new}\""
            ));
        }
        warnings.extend(violators);
        warnings
    }

    /// One line for the pods that fail the same checks.
    fn violators(&self, namespace: &str, standard: Standard) -> Vec<String> {
        let mut by_reasons: SortedMap<String, Vec<&Name>> = SortedMap::new();
        for pod in self.pods_in(namespace).take(MOST_PODS_CHECKED) {
            let violations = self.violations(standard, &pod.template);
            let reasons: Vec<&str> = violations.iter().map(|violation| violation.reason).collect();
            if !reasons.is_empty() {
                by_reasons.entry(reasons.join(", ")).or_default().push(&pod.key.name);
            }
        }
        let mut lines = Vec::new();
        for (reasons, pods) in by_reasons.iter() {
            let others = match pods.len() - 1 {
                0 => String::new(),
                1 => " (and 1 other pod)".into(),
                count => format!(" (and {count} other pods)"),
            };
            lines.push(format!("{}{others}: {reasons}", pods[0]));
        }
        lines.order_by_key(String::clone);
        lines
    }
}

pub(super) fn check(cluster: &Cluster, namespace: &str, pod: &Template) -> Result<(), Denial> {
    let standard = cluster.pod_security(namespace).enforce;
    let violations = cluster.violations(standard, pod);
    if violations.is_empty() { Ok(()) } else { Err(Denial::PodSecurity { standard, violations }) }
}

/// No other update of a pod is checked.
pub(super) fn changes_an_image(old: &Json, new: &Json) -> bool {
    let images = |containers: &Json| -> Vec<Name> {
        containers.items().iter().map(|container| container["image"].name()).collect()
    };
    CONTAINER_LISTS.into_iter().any(|list| images(&old[list]) != images(&new[list]))
}

pub(super) fn details(violations: &[Violation]) -> String {
    let each = violations.iter().map(|it| format!("{} ({})", it.reason, it.detail));
    each.collect::<Vec<_>>().join(", ")
}
