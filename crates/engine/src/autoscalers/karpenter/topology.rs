//! Spread and pod affinity over nodes whose zones may still be open.

use std::sync::Arc;

use podyard_model::autoscaling::{Constraints, ValueSet};
use podyard_model::pod::{PodTerm, Spread};
use podyard_model::{HOSTNAME, Name, NodeRule, NodeSpec, SortedMap, SortedSet, Toleration};

use super::PoolRefusal;
use super::hosts::Host;
use super::offerings::Pool;
use super::wishes::Wishes;
use crate::{Cluster, Pod, PodId};

/// A rule of the pods of one namespace.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    Spread {
        home: Name,
        spread: Spread,
        nodes: NodeRule,
        tolerations: Vec<Toleration>,
    },
    Term {
        home: Name,
        term: PodTerm,
    },
    /// A required anti-affinity, as it keeps others away from the pods that have it.
    Repulsion {
        home: Name,
        term: PodTerm,
    },
}

impl Rule {
    fn key(&self) -> &Name {
        match self {
            Rule::Spread { spread, .. } => &spread.topology_key,
            Rule::Term { term, .. } | Rule::Repulsion { term, .. } => &term.topology_key,
        }
    }

    fn selects(&self, pod: &Pod, cluster: &Cluster) -> bool {
        let namespace = &pod.key.namespace;
        match self {
            Rule::Spread { home, spread, .. } => {
                home == namespace && spread.selector.matches(pod.labels())
            }
            Rule::Term { home, term } | Rule::Repulsion { home, term } => {
                term.selector.matches(pod.labels())
                    && term.covers(home, namespace, &cluster.namespace_labels(namespace))
            }
        }
    }

    fn counts_on(&self, node: &NodeSpec) -> bool {
        let Rule::Spread { spread, nodes, tolerations, .. } = self else { return true };
        (!spread.honors_affinity || nodes.matches(node))
            && (!spread.honors_taints || node.untolerated(tolerations).next().is_none())
    }

    fn label(&self) -> &'static str {
        match self {
            Rule::Spread { .. } => "topology spread",
            Rule::Term { term, .. } if !term.repels => "pod affinity",
            Rule::Term { .. } | Rule::Repulsion { .. } => "pod anti-affinity",
        }
    }
}

/// The pods in each known domain.
type Counts = SortedMap<Name, i64>;

pub(super) struct Topology<'a> {
    cluster: &'a Cluster,
    tallies: SortedMap<Rule, Counts>,
}

/// The rules that bear on one pod, as it now wishes.
pub(super) struct Rules(Vec<Rule>);

fn own_rules(wishes: &Wishes) -> Vec<Rule> {
    let home = &wishes.pod.key.namespace;
    let spec = wishes.pod.spec();
    let spreads = wishes.spread.iter().map(|spread| Rule::Spread {
        home: home.clone(),
        spread: spread.clone(),
        nodes: spec.node_rule.clone(),
        tolerations: spec.tolerations.clone(),
    });
    spreads
        .chain(
            wishes.terms.iter().map(|term| Rule::Term { home: home.clone(), term: term.clone() }),
        )
        .collect()
}

fn repulsions(pod: &Pod) -> impl Iterator<Item = Rule> {
    let terms = pod.spec().pod_terms.iter().filter(|term| term.repels && term.is_required());
    terms.map(|term| Rule::Repulsion { home: pod.key.namespace.clone(), term: term.clone() })
}

impl<'a> Topology<'a> {
    /// The pods that are being placed do not count where they are now.
    pub fn new(
        placing: &[Wishes],
        hosts: &[Host],
        pools: &[Arc<Pool>],
        cluster: &'a Cluster,
    ) -> Topology<'a> {
        let moving: SortedSet<PodId> = placing.iter().map(|wishes| wishes.pod.id).collect();
        let mut rules = SortedSet::new();
        for wishes in placing {
            let of_others =
                cluster.groups.terms_selecting(wishes.pod.labels()).map(|(owned, _)| owned);
            let of_others = of_others.filter(|(_, term)| term.repels && term.is_required());
            let of_others = of_others
                .map(|(home, term)| Rule::Repulsion { home: home.clone(), term: term.clone() });
            for rule in
                own_rules(wishes).into_iter().chain(repulsions(&wishes.pod)).chain(of_others)
            {
                rules.insert(rule);
            }
        }
        let mut tallies = SortedMap::new();
        for rule in rules.iter() {
            let mut counts = empty_domains(rule, hosts, pools);
            for pod in
                counted_pods(rule, cluster).into_iter().filter(|pod| !moving.contains(&pod.id))
            {
                let node = pod
                    .node
                    .map(|node| cluster.node(node))
                    .filter(|node| node.exists && rule.counts_on(&node.spec));
                if let Some(domain) = node.and_then(|node| node.spec.labels.get(rule.key())) {
                    *counts.entry(domain.clone()).or_default() += 1;
                }
            }
            tallies.insert(rule.clone(), counts);
        }
        Topology { cluster, tallies }
    }

    pub fn rules_for(&self, wishes: &Wishes) -> Rules {
        let repels = |rule: &&Rule| {
            matches!(rule, Rule::Repulsion { .. }) && rule.selects(&wishes.pod, self.cluster)
        };
        Rules(
            own_rules(wishes)
                .into_iter()
                .chain(self.tallies.keys().filter(repels).cloned())
                .collect(),
        )
    }

    /// Narrows a node's constraints to the domains that the rules allow.
    pub fn narrow(
        &self,
        rules: &Rules,
        wishes: &Wishes,
        node: &mut Constraints,
    ) -> Result<(), PoolRefusal> {
        for rule in &rules.0 {
            let Some(counts) = self.tallies.get(rule) else { continue };
            let key = rule.key();
            let choice =
                Choice { counts, key, of_pod: wishes.strict.of(key), of_node: node.of(key) };
            let domains =
                ValueSet::of(choice.allowed(rule, rule.selects(&wishes.pod, self.cluster)));
            if domains.is_empty() {
                let counts =
                    counts.iter().map(|(domain, count)| (domain.clone(), *count)).collect();
                return Err(PoolRefusal::Topology { rule: rule.label(), key: key.clone(), counts });
            }
            node.add(key, &domains);
        }
        Ok(())
    }

    pub fn allows(&self, rules: &Rules, wishes: &Wishes, node: &NodeSpec) -> bool {
        rules.0.iter().all(|rule| node.labels.has(rule.key()))
            && self.narrow(rules, wishes, &mut self.constraints_of(node)).is_ok()
    }

    /// The node's labels, as far as a rule reads them.
    pub fn constraints_of(&self, node: &NodeSpec) -> Constraints {
        let mut constraints = Constraints::default();
        for key in self.tallies.keys().map(Rule::key) {
            constraints.add(key, &ValueSet::of(node.labels.get(key).cloned()));
        }
        constraints
    }

    /// A pod that repels, or is repelled, counts in each domain that its node may get.
    pub fn record(&mut self, pod: &Pod, node: &Constraints) {
        let owned: Vec<Rule> = repulsions(pod).collect();
        for (rule, counts) in self.tallies.iter_mut() {
            let domains = node.of(rule.key()).values();
            let is_counted = match rule {
                Rule::Repulsion { .. } => owned.contains(rule),
                Rule::Term { term, .. } if term.repels => rule.selects(pod, self.cluster),
                Rule::Term { .. } | Rule::Spread { .. } => {
                    domains.len() == 1 && rule.selects(pod, self.cluster)
                }
            };
            if is_counted {
                for domain in domains {
                    *counts.entry(domain.clone()).or_default() += 1;
                }
            }
        }
    }
}

/// Each host is a domain of its own, which need not be listed.
fn empty_domains(rule: &Rule, hosts: &[Host], pools: &[Arc<Pool>]) -> Counts {
    let mut counts = Counts::new();
    let key = rule.key();
    if key == HOSTNAME {
        return counts;
    }
    let is_open = |pool: &&Arc<Pool>| match rule {
        Rule::Spread { spread, tolerations, .. } if spread.honors_taints => {
            pool.spec.taints.iter().all(|taint| taint.is_tolerated_by(tolerations))
        }
        _ => true,
    };
    let of_hosts = hosts
        .iter()
        .filter(|host| rule.counts_on(&host.node))
        .filter_map(|host| host.node.labels.get(key).cloned());
    for domain in pools.iter().filter(is_open).flat_map(|pool| pool.domains(key)).chain(of_hosts) {
        counts.insert(domain, 0);
    }
    counts
}

fn counted_pods<'c>(rule: &'c Rule, cluster: &'c Cluster) -> Vec<&'c Arc<Pod>> {
    let selector = match rule {
        Rule::Spread { spread, .. } => &spread.selector,
        Rule::Term { term, .. } => &term.selector,
        Rule::Repulsion { home, term } => {
            let holders = cluster
                .groups
                .holders_of(home, term)
                .flat_map(|node| cluster.resolve(&cluster.node(node).pods));
            return holders
                .filter(|pod| pod.key.namespace == *home && pod.spec().pod_terms.contains(term))
                .collect();
        }
    };
    let members =
        cluster.groups.matching(selector).flat_map(|(_, group)| cluster.resolve(&group.members));
    members.filter(|pod| pod.is_active() && rule.selects(pod, cluster)).collect()
}

/// The domains of one label, among which a pod and a node must agree.
struct Choice<'c> {
    counts: &'c Counts,
    key: &'c Name,
    of_pod: &'c ValueSet,
    of_node: &'c ValueSet,
}

impl Choice<'_> {
    fn allowed(&self, rule: &Rule, counts_itself: bool) -> Vec<Name> {
        let open = self.open_domains();
        let wanted = open.iter().filter(|(domain, _)| self.of_pod.has(domain));
        match rule {
            Rule::Spread { spread, .. } => {
                let most = self.least_count(spread) + spread.max_skew - i64::from(counts_itself);
                let emptiest =
                    open.iter().filter(|(_, count)| *count <= most).min_by_key(|(_, count)| *count);
                emptiest.map(|(domain, _)| domain.clone()).into_iter().collect()
            }
            Rule::Term { term, .. } if !term.repels => {
                let has_company =
                    self.counts.iter().any(|(domain, count)| *count > 0 && self.of_pod.has(domain));
                if counts_itself && !has_company {
                    return wanted.take(1).map(|(domain, _)| domain.clone()).collect();
                }
                wanted.filter(|(_, count)| *count > 0).map(|(domain, _)| domain.clone()).collect()
            }
            Rule::Term { .. } | Rule::Repulsion { .. } => {
                wanted.filter(|(_, count)| *count == 0).map(|(domain, _)| domain.clone()).collect()
            }
        }
    }

    /// Those that the node may be in, with their counts.
    fn open_domains(&self) -> Vec<(Name, i64)> {
        if self.key == HOSTNAME
            && let Some(host) = self.of_node.only_value()
        {
            return vec![(host.clone(), self.counts.get(host).copied().unwrap_or(0))];
        }
        let open = self.counts.iter().filter(|(domain, _)| self.of_node.has(domain));
        open.map(|(domain, count)| (domain.clone(), *count)).collect()
    }

    /// A new host can always be had, so among hosts the least is none.
    fn least_count(&self, spread: &Spread) -> i64 {
        let eligible = self
            .counts
            .iter()
            .filter(|(domain, _)| self.of_pod.has(domain))
            .map(|(_, count)| *count);
        if self.key == HOSTNAME || (eligible.clone().count() as i64) < spread.min_domains {
            return 0;
        }
        eligible.min().unwrap_or(0)
    }
}
