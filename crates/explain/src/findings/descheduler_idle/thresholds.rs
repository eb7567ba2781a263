//! Why LowNodeUtilization or HighNodeUtilization moves nothing, by the figures of its last run.

use podyard_engine::World;
use podyard_engine::descheduler::{
    Figure, NodeUsage, Outcome, Protection, Strategy, StrategyRun, UsageClass, Verdict,
};
use podyard_model::Json;

use crate::InWords;
use crate::findings::policy_edit;
use crate::fixes::{Proposal, cost};
use crate::words::{joined, listed, resource_noun};

/// Nodes that are fewer points apart than this are even, and nobody expects pods to move.
const UNEVEN: f64 = 25.0;
/// A node that is fuller than this is not one that people expect to be emptied.
const HALF_FULL: f64 = 50.0;
/// Thresholds are proposed in steps of this many points.
const STEP: f64 = 5.0;

pub(super) struct Standstill<'a> {
    run: &'a StrategyRun,
    busiest: &'a NodeUsage,
    /// Of those that are not cordoned.
    idlest: &'a NodeUsage,
    lack: Lack<'a>,
}

enum Lack<'a> {
    NoneUnder,
    NoneOver,
    AllUnder,
    /// No more are underused than `numberOfNodes`.
    TooFewUnder,
    /// The nodes are on both sides, and each pod is spared, as this one is.
    Spared(&'a Verdict),
}

fn load(node: &NodeUsage) -> f64 {
    node.figures.iter().map(|figure| figure.percent).fold(0.0, f64::max)
}

/// Every node has such pods, so they explain nothing.
fn belongs_to_its_node(verdict: &Verdict) -> bool {
    let Outcome::Protected(protections) = &verdict.outcome else { return false };
    protections.iter().any(|protection| {
        matches!(protection, Protection::DaemonSet | Protection::Mirror | Protection::Static)
    })
}

/// Whether the strategy has evicted under the policy that is in force.
fn has_worked(world: &World, strategy: Strategy) -> bool {
    let rounds = world.logs().rounds.iter().filter(|it| it.at >= world.descheduler().started());
    rounds.flat_map(|round| &round.runs).any(|run| run.strategy == strategy && run.evicted > 0)
}

impl<'a> Standstill<'a> {
    /// `None` for other strategies, and where there is nothing to be done anyway.
    pub fn of(world: &World, run: &'a StrategyRun) -> Option<Standstill<'a>> {
        if run.evicted > 0 || run.verdicts.iter().any(Verdict::is_left) {
            return None;
        }
        let by_load = |a: &&NodeUsage, b: &&NodeUsage| load(a).total_cmp(&load(b));
        let over = || run.nodes.iter().filter(|node| node.class == UsageClass::Over);
        let busiest = over().max_by(by_load).or_else(|| run.nodes.iter().max_by(by_load))?;
        let idlest = run.nodes.iter().filter(|node| !node.is_cordoned).min_by(by_load)?;
        let under = run.nodes.iter().filter(|node| node.class == UsageClass::Under).count();
        let empties_nodes = run.strategy == Strategy::HighNodeUtilization;
        let lack = if !run.verdicts.is_empty() {
            Lack::Spared(run.verdicts.iter().find(|verdict| !belongs_to_its_node(verdict))?)
        } else if under == 0 {
            Lack::NoneUnder
        } else if under == run.nodes.len() {
            Lack::AllUnder
        } else if !empties_nodes && over().next().is_none() {
            Lack::NoneOver
        } else if under as i64 <= number_of_nodes(world, run.strategy) {
            Lack::TooFewUnder
        } else {
            return None;
        };
        let looks_wrong = if empties_nodes {
            load(idlest) < HALF_FULL
        } else {
            load(busiest) - load(idlest) >= UNEVEN
        };
        let is_expected =
            over().next().is_some() || looks_wrong && !has_worked(world, run.strategy);
        is_expected.then_some(Standstill { run, busiest, idlest, lack })
    }

    pub fn summary(&self) -> String {
        let why = match self.lack {
            Lack::NoneUnder => "no node counts as underused",
            Lack::NoneOver => "no node counts as overused",
            Lack::AllUnder => "every node counts as underused",
            Lack::TooFewUnder => "too few nodes count as underused",
            Lack::Spared(_) => "each pod that it would take is spared",
        };
        format!("The descheduler's {} moves nothing, since {why}.", self.run.strategy.name())
    }

    pub fn causes(&self) -> Vec<String> {
        let busiest = &self.busiest.node;
        let idlest = &self.idlest.node;
        let mut causes = Vec::new();
        if self.busiest.class == UsageClass::Over {
            let above = self.busiest.figures.iter().filter(|it| it.percent > high(it));
            let above = listed(above.map(|it| against(it, "target threshold", high(it))));
            causes.push(format!("{busiest} is overused: {above}."));
        }
        causes.push(match self.lack {
            Lack::NoneUnder => format!(
                "A node is underused only if it is at or below every one of the thresholds. The \
                 emptiest, {idlest}, is not: {}.",
                listed(self.too_high().map(|it| against(it, "threshold", it.low)))
            ),
            Lack::NoneOver => format!(
                "Pods leave only a node that is above a target threshold. The fullest, {busiest}, \
                 is not: {}.",
                listed(self.busiest.figures.iter().map(|it| against(it, "target", high(it))))
            ),
            Lack::AllUnder => format!(
                "It needs nodes on both sides of the thresholds. Even the fullest, {busiest}, is \
                 below them: {}.",
                listed(self.busiest.figures.iter().map(|it| against(it, "threshold", it.low)))
            ),
            Lack::TooFewUnder => "It acts only when more are underused than numberOfNodes.".into(),
            Lack::Spared(verdict) => {
                format!("{} on {}: {}", verdict.pod.name, verdict.node, verdict.outcome.in_words())
            }
        });
        if !matches!(self.lack, Lack::TooFewUnder | Lack::Spared(_)) {
            causes.push(
                "The figures are the pods' requests, not the use that kubectl top shows.".into(),
            );
        }
        causes
    }

    /// What keeps the emptiest node from counting as underused.
    fn too_high(&self) -> impl Iterator<Item = &'a Figure> {
        self.idlest.figures.iter().filter(|figure| figure.percent > figure.low)
    }

    pub fn proposals(&self, world: &World) -> Vec<Proposal> {
        let strategy = self.run.strategy;
        let Some(policy) = world.descheduler().policy() else { return Vec::new() };
        if let Lack::Spared(verdict) = self.lack {
            return Vec::from_iter(policy_edit::lift(world, strategy, &verdict.outcome));
        }
        let mut proposals = Vec::new();
        for settings in self.settings_to_try(policy) {
            let mut edited = policy.clone();
            policy_edit::edit_args(&mut edited, strategy, strategy.name(), &mut |args| {
                for setting in &settings {
                    setting.write_to(args);
                }
            });
            let list = joined(settings.iter().map(Setting::in_words), " and ");
            let title = format!("in {}, set {list}", strategy.name());
            let price = cost::ROOT_CAUSE + settings.len() as u32;
            proposals.extend(policy_edit::apply(world, title, price, edited));
        }
        proposals
    }

    /// Alternatives, each of settings that are made together.
    fn settings_to_try(&self, policy: &Json) -> Vec<Vec<Setting<'a>>> {
        if matches!(self.lack, Lack::TooFewUnder) {
            return vec![vec![Setting { field: "numberOfNodes", resource: None, value: 0.0 }]];
        }
        let args = policy_edit::args_of(policy, self.run.strategy);
        if args.is_some_and(|args| args["useDeviationThresholds"].is_true()) {
            return vec![self.narrower_deviations()];
        }
        let mut raised = Vec::new();
        for figure in self.too_high() {
            let value = step_above(figure.percent);
            raised.push(Setting::of("thresholds", figure, value));
            if value > high(figure) {
                raised.push(Setting::of("targetThresholds", figure, value));
            }
        }
        let parted = [raised.clone(), self.line_between()].concat();
        let mut all = vec![raised, parted];
        all.dedup_by_key(|settings| settings.len());
        all.retain(|settings| !settings.is_empty());
        all
    }

    /// Draws the line halfway between the two nodes, for the resource in which they differ most.
    fn line_between(&self) -> Vec<Setting<'a>> {
        if self.busiest.class == UsageClass::Over {
            return Vec::new();
        }
        let pairs = self.busiest.figures.iter().zip(&self.idlest.figures);
        let gap = |(full, empty): &(&Figure, &Figure)| full.percent - empty.percent;
        let widest = pairs.max_by(|a, b| gap(a).total_cmp(&gap(b)));
        let Some((full, empty)) = widest else { return Vec::new() };
        let middle = ((full.percent + empty.percent) / 2.0).ceil();
        let mut settings = Vec::new();
        if full.low > middle {
            settings.push(Setting::of("thresholds", full, middle));
        }
        if full.high.is_some() {
            settings.push(Setting::of("targetThresholds", full, middle));
        }
        settings
    }

    /// With `useDeviationThresholds`, both are distances from the average.
    fn narrower_deviations(&self) -> Vec<Setting<'a>> {
        let below = self.too_high().map(|figure| Setting::of("thresholds", figure, 1.0));
        if self.busiest.class == UsageClass::Over {
            return below.collect();
        }
        let figures = self.busiest.figures.iter();
        below.chain(figures.map(|figure| Setting::of("targetThresholds", figure, STEP))).collect()
    }
}

/// A value in a strategy's `args`.
#[derive(Clone)]
struct Setting<'a> {
    field: &'static str,
    resource: Option<&'a str>,
    value: f64,
}

impl<'a> Setting<'a> {
    fn of(field: &'static str, figure: &'a Figure, value: f64) -> Setting<'a> {
        Setting { field, resource: Some(&figure.resource), value }
    }

    fn write_to(&self, args: &mut Json) {
        let value = Json::Int(self.value as i64);
        match self.resource {
            Some(resource) => args[self.field][resource] = value,
            None => args[self.field] = value,
        }
    }

    fn in_words(&self) -> String {
        let path = joined([self.field].into_iter().chain(self.resource), ".");
        format!("{path} to {}", self.value as i64)
    }
}

fn number_of_nodes(world: &World, strategy: Strategy) -> i64 {
    let args = world.descheduler().policy().and_then(|it| policy_edit::args_of(it, strategy));
    args.and_then(|args| args["numberOfNodes"].int()).unwrap_or(0)
}

fn high(figure: &Figure) -> f64 {
    figure.high.unwrap_or(100.0)
}

/// With a little to spare.
fn step_above(percent: f64) -> f64 {
    (((percent / STEP).ceil() + 1.0) * STEP).min(100.0)
}

/// "pods at 13% against a threshold of 5".
fn against(figure: &Figure, noun: &str, limit: f64) -> String {
    let resource = resource_noun(&figure.resource);
    let percent = figure.percent.round() as i64;
    format!("{resource} at {percent}% against a {noun} of {}", limit.round() as i64)
}
