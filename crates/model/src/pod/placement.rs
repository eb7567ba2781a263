//! A pod's rules about other pods: host ports, pod affinity and topology spread.

use std::fmt;

use super::{PREFERRED, REQUIRED, is_sidecar};
use crate::choice::choices;
use crate::names::check_label_key;
use crate::node_rule::weight;
use crate::{
    Feature, Invalid, Json, Labels, Name, Parsed, Release, Requirement, Segment, Selector,
};

choices! {
    pub enum Protocol { TCP, UDP, SCTP }
}

choices! {
    enum WhenUnsatisfiable { DoNotSchedule, ScheduleAnyway }
}

choices! {
    enum NodeAffinityPolicy { Honor, Ignore }
}

choices! {
    enum NodeTaintsPolicy { Ignore, Honor }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostPort {
    pub port: i64,
    pub protocol: Protocol,
    /// `None` for every address.
    pub address: Option<Name>,
    pub(super) is_of_sidecar: bool,
}

impl HostPort {
    pub(super) fn parse_all(spec: &Json) -> Parsed<Vec<HostPort>> {
        let on_host_network = spec["hostNetwork"].is_true();
        let ports_of = |container: &Json| -> Parsed<Vec<HostPort>> {
            let ports = container.each("ports", |port| HostPort::parse(port, on_host_network))?;
            Ok(ports.into_iter().flatten().collect())
        };
        let of_main = spec.each("containers", ports_of)?;
        let of_sidecars = spec.each("initContainers", |container| {
            if is_sidecar(container) { ports_of(container) } else { Ok(Vec::new()) }
        })?;
        let of_sidecars =
            of_sidecars.into_iter().flatten().map(|port| HostPort { is_of_sidecar: true, ..port });
        Ok(of_main.into_iter().flatten().chain(of_sidecars).collect())
    }

    /// `None` for a port that is not opened on the host.
    fn parse(json: &Json, on_host_network: bool) -> Parsed<Option<HostPort>> {
        let protocol = json.chosen("protocol")?;
        let inside = json.int_between("containerPort", 1, 65535)?;
        let outside = json.int_between("hostPort", 0, 65535)?.filter(|port| *port != 0);
        if on_host_network && outside.is_some() && outside != inside {
            return json
                .invalid("hostPort", "must match `containerPort` when `hostNetwork` is true");
        }
        let address = json["hostIP"].some_name().filter(|address| address != "0.0.0.0");
        let port = if on_host_network { inside } else { outside };
        Ok(port.map(|port| HostPort { port, protocol, address, is_of_sidecar: false }))
    }

    pub fn conflicts_with(&self, other: &HostPort) -> bool {
        let shares_address =
            self.address.is_none() || other.address.is_none() || self.address == other.address;
        self.port == other.port && self.protocol == other.protocol && shares_address
    }
}

impl fmt::Display for HostPort {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(address) = &self.address {
            write!(f, "{address}:")?;
        }
        write!(f, "{}/{}", self.port, self.protocol.name())
    }
}

/// One term of pod affinity or anti-affinity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PodTerm {
    pub repels: bool,
    /// `None` for a required term.
    pub weight: Option<i64>,
    pub selector: Selector,
    pub namespaces: Vec<Name>,
    pub namespace_selector: Selector,
    pub topology_key: Name,
}

impl PodTerm {
    pub(super) fn parse_all(affinity: &Json) -> Parsed<Vec<PodTerm>> {
        let mut terms = affinity.field("podAffinity", |rules| PodTerm::parse_side(rules, false))?;
        terms.extend(affinity.field("podAntiAffinity", |rules| PodTerm::parse_side(rules, true))?);
        Ok(terms)
    }

    fn parse_side(rules: &Json, repels: bool) -> Parsed<Vec<PodTerm>> {
        let mut terms = rules.each(REQUIRED, |term| PodTerm::parse(term, repels, None))?;
        let preferred = rules.each(PREFERRED, |item| {
            let weight = Some(weight(item)?);
            item.field("podAffinityTerm", |term| PodTerm::parse(term, repels, weight))
        })?;
        terms.extend(preferred);
        Ok(terms)
    }

    fn parse(json: &Json, repels: bool, weight: Option<i64>) -> Parsed<PodTerm> {
        let topology_key = json.required_name("topologyKey")?;
        check_label_key(&topology_key).map_err(|error| error.within("topologyKey"))?;
        Ok(PodTerm {
            repels,
            weight,
            selector: json.field("labelSelector", Selector::parse)?,
            namespaces: json["namespaces"].names(),
            namespace_selector: json.field("namespaceSelector", Selector::parse)?,
            topology_key,
        })
    }

    pub fn is_required(&self) -> bool {
        self.weight.is_none()
    }

    /// Whether the release takes it, as a term of the pod being placed, to cover every namespace
    /// though its selector leaves some out. The scheduler then holds that against no labels.
    pub fn overreaches_in(&self, release: Release) -> bool {
        release.has(Feature::NamespaceSelectorMatchesUnlabelled)
            && !self.namespace_selector.is_everything()
            && self.namespace_selector.matches(&Labels::default())
    }

    /// Whether the term, on a pod in `home`, looks at the pods of a namespace with these labels.
    pub fn covers(&self, home: &Name, namespace: &Name, labels: &Labels) -> bool {
        if self.namespaces.is_empty() && self.namespace_selector == Selector::Nothing {
            home == namespace
        } else {
            self.namespaces.contains(namespace) || self.namespace_selector.matches(labels)
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spread {
    pub max_skew: i64,
    pub topology_key: Name,
    /// `DoNotSchedule`, as against `ScheduleAnyway`.
    pub is_hard: bool,
    pub selector: Selector,
    pub match_label_keys: Vec<Name>,
    pub min_domains: i64,
    pub honors_affinity: bool,
    pub honors_taints: bool,
}

impl Spread {
    pub fn parse_all(list: &Json) -> Parsed<Vec<Spread>> {
        let all = list.read_items(Spread::parse)?;
        for (index, one) in all.iter().enumerate() {
            let is_twin =
                |o: &Spread| o.topology_key == one.topology_key && o.is_hard == one.is_hard;
            if all[..index].iter().any(is_twin) {
                let when = list.items()[index]["whenUnsatisfiable"].text();
                let message = format!("Duplicate value: \"{{{}, {when}}}\"", one.topology_key);
                return Err(Invalid::new(message).under(Segment::Index(index)));
            }
        }
        Ok(all)
    }

    fn parse(json: &Json) -> Parsed<Spread> {
        let max_skew = json["maxSkew"].int().unwrap_or(0);
        if max_skew < 1 {
            return Err(
                Invalid::value(&max_skew.into(), "must be greater than zero").within("maxSkew")
            );
        }
        let action: WhenUnsatisfiable = json.field("whenUnsatisfiable", Json::as_choice)?;
        let is_hard = action == WhenUnsatisfiable::DoNotSchedule;
        if !is_hard && json.has("minDomains") {
            let why =
                "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ScheduleAnyway";
            return json.invalid("minDomains", why);
        }
        Ok(Spread {
            max_skew,
            topology_key: json.required_name("topologyKey")?,
            is_hard,
            selector: json.field("labelSelector", Selector::parse)?,
            match_label_keys: json["matchLabelKeys"].names(),
            min_domains: json.int_between("minDomains", 1, i64::MAX)?.unwrap_or(1),
            honors_affinity: matches!(
                json.chosen("nodeAffinityPolicy")?,
                NodeAffinityPolicy::Honor
            ),
            honors_taints: matches!(json.chosen("nodeTaintsPolicy")?, NodeTaintsPolicy::Honor),
        })
    }

    /// The constraint as it holds for a pod with these labels: `matchLabelKeys` filled in.
    pub fn for_pod(&self, labels: &Labels) -> Spread {
        let mut own = Vec::new();
        for key in &self.match_label_keys {
            if let Some(value) = labels.get(key) {
                own.push(Requirement::equals(key, value));
            }
        }
        Spread { selector: self.selector.clone().and(&own), ..self.clone() }
    }
}
