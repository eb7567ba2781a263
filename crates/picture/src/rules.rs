//! Budgets and spread constraints, as counts against their limits.

use podyard_engine::scheduler::SpreadDomains;
use podyard_engine::{BudgetStatus, Object, Pod};
use podyard_explain::FindingKind;
use podyard_model::{HOSTNAME, Kind, Order};
use podyard_view::{Distance, Gauge, Note, Rule, Symbol, Tone};

use crate::canvas::Canvas;
use crate::names::{natural_order, shortened};
use crate::scene::{Scene, subject};

const MOST_BUDGETS: usize = 3;
const MOST_SPREADS: usize = 2;
const MOST_DOMAINS: usize = 6;
const LONGEST_DOMAIN: usize = 16;

pub struct Budgets<'a>(Vec<(&'a Object, BudgetStatus)>);

impl<'a> Budgets<'a> {
    /// Those of the selection and of the pods that block a drain. Close up, any.
    pub fn that_matter(scene: &'a Scene, distance: Distance) -> Budgets<'a> {
        let cluster = scene.cluster;
        let mut pods: Vec<&Pod> = Vec::from_iter(scene.pod_in_question());
        let mut objects: Vec<&Object> = Vec::new();
        if let Some(id) = &scene.selected {
            pods.extend(scene.pods_of(id).find(|pod| pod.is_active()));
            if id.kind == Kind::PodDisruptionBudget {
                objects.extend(cluster.object(id).map(|object| &**object));
            }
        }
        let blocked = scene.findings.iter().filter(|it| it.kind == FindingKind::BlockedDrain);
        pods.extend(blocked.filter_map(|it| cluster.pod_named(&it.subject.key)).map(|it| &**it));
        objects.extend(pods.iter().flat_map(|pod| cluster.budgets_of(pod)).map(|it| it.0));
        if distance == Distance::Close && objects.is_empty() {
            let all = cluster.objects(Kind::PodDisruptionBudget).map(|object| &**object);
            objects.extend(all.filter(|object| scene.in_namespace(&object.id.key)));
        }
        let mut budgets: Vec<(&Object, BudgetStatus)> = Vec::new();
        for object in objects {
            let is_new = budgets.iter().all(|(known, _)| known.id != object.id);
            if is_new && budgets.len() < MOST_BUDGETS {
                budgets.push((object, cluster.budget_status(object)));
            }
        }
        Budgets(budgets)
    }

    /// For a pod whose budget has none to spare.
    pub fn lock(&self, pod: &Pod) -> Option<Note> {
        let covers = |object: &Object| {
            let budget = object.view.pod_disruption_budget();
            object.id.key.namespace == pod.key.namespace
                && budget.is_some_and(|budget| budget.selector.matches(pod.labels()))
        };
        let mut spent = self.0.iter().filter(|(_, status)| status.allowed == 0);
        let is_held = pod.is_ready() && pod.is_active() && spent.any(|(object, _)| covers(object));
        is_held.then(|| Note::new(Symbol::Lock, Tone::Plain, "Its budget has none to spare"))
    }
}

pub fn rules(canvas: &Canvas) -> Vec<Rule> {
    let mut rules: Vec<Rule> = spreads(canvas).iter().take(MOST_SPREADS).map(spread).collect();
    rules.extend(canvas.budgets.0.iter().map(|(object, status)| budget(object, status)));
    rules.extend(crate::fleets::rules(canvas));
    rules
}

fn count(number: i64) -> u32 {
    u32::try_from(number.max(0)).unwrap_or(u32::MAX)
}

fn budget(object: &Object, status: &BudgetStatus) -> Rule {
    let BudgetStatus { healthy, desired, allowed, .. } = *status;
    let tone = if allowed > 0 { Tone::Good } else { Tone::Bad };
    let remark = if status.failure.is_some() {
        "It cannot count its pods, so none may go".into()
    } else if allowed > 0 {
        format!("Needs {desired}, so {allowed} may go")
    } else {
        format!("Needs {desired}, so none may go")
    };
    let label = "Healthy".into();
    Rule {
        subject: Some(subject(&object.id)),
        title: Note::new(Symbol::Lock, tone, format!("Budget {}", object.name())),
        gauges: vec![Gauge { label, count: count(healthy), limit: count(desired), tone }],
        remark,
    }
}

/// As the scheduler would count now, for the pod in question or, close up, for the first workload
/// that has a constraint.
fn spreads(canvas: &Canvas) -> Vec<SpreadDomains> {
    let scene = canvas.scene;
    if let Some(question) = &canvas.question
        && question.pending.is_some()
    {
        return question.decision.spread.clone();
    }
    let has_spread = |pod: &&Pod| pod.is_active() && !pod.spec().spread.is_empty();
    let pod = if scene.has_pods_selected() {
        canvas.pod().filter(has_spread)
    } else if canvas.distance == Distance::Close {
        scene.workloads.iter().find_map(|it| scene.pods_of(&it.id).take(1).find(has_spread))
    } else {
        None
    };
    let Some(pod) = pod else { return Vec::new() };
    let mut one_more = pod.clone();
    one_more.node = None;
    scene.world.explain(&one_more).map(|decision| decision.spread).unwrap_or_default()
}

fn spread(SpreadDomains { rule, domains }: &SpreadDomains) -> Rule {
    let has_too_few = (domains.len() as i64) < rule.min_domains;
    let emptiest = domains.iter().map(|(_, pods)| *pods).min().unwrap_or(0);
    let limit = rule.max_skew + if has_too_few { 0 } else { emptiest };
    let mut shown: Vec<_> = domains.iter().collect();
    if shown.len() > MOST_DOMAINS {
        // The emptiest and the fullest are what the rule is about.
        shown.order_by_key(|(_, pods)| *pods);
        shown.drain(MOST_DOMAINS / 2..domains.len() - MOST_DOMAINS / 2);
    }
    shown.order_by_cached_key(|(name, _)| natural_order(name));
    let names: Vec<&str> = shown.iter().map(|(name, _)| name.as_str()).collect();
    let mut gauges = Vec::new();
    for (label, (_, pods)) in shortened(&names, LONGEST_DOMAIN).into_iter().zip(&shown) {
        let tone = match (*pods >= limit, rule.is_hard) {
            (false, _) => Tone::Good,
            (true, true) => Tone::Bad,
            (true, false) => Tone::Warning,
        };
        gauges.push(Gauge { label, count: count(*pods), limit: count(limit), tone });
    }
    let key = rule.topology_key.as_str();
    let domain = if key == HOSTNAME { "node" } else { key.rsplit('/').next().unwrap_or(key) };
    let base = if has_too_few { "too few domains, so 0" } else { "the emptiest" };
    let force = if rule.is_hard { "Limit" } else { "Preferred limit" };
    let mut title = format!("Spread by {domain}");
    if domains.len() > MOST_DOMAINS {
        title += &format!(", {MOST_DOMAINS} of {}", domains.len());
    }
    Rule {
        subject: None,
        title: Note::new(Symbol::Spread, Tone::Plain, title),
        gauges,
        remark: format!("{force} {limit}: {base} + maxSkew {}", rule.max_skew),
    }
}
