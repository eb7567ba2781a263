//! The one reader of a real cluster's messages: what its scheduler said of a pod, beside ours.

mod message;
mod obstacle;

pub use message::{Clause, Message};
pub use obstacle::{Obstacle, between};
use podyard_engine::Pod;
use podyard_engine::scheduler::{Decision, NodeVerdict, Verdict};

/// Every [`Gap`] in one sentence.
pub const ALL_GAPS: &str = "The input may lack nodes, the pods of other namespaces, volumes or the \
    scheduler's configuration. Or the message is old, or from another cluster.";

/// What the real scheduler said about a pod that was dumped while it waited.
pub fn refusal(pod: &Pod) -> Option<&str> {
    pod.recorded_refusal()?["message"].as_str()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    Agrees,
    /// With what the dump may lack, the likeliest first.
    Differs(Vec<Gap>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Nodes,
    OtherPods,
    Volumes,
    Priorities,
    Configuration,
    LaterChanges,
}

impl crate::InWords for Gap {
    fn in_words(&self) -> String {
        let words = match self {
            Gap::Nodes => "Nodes: your cluster counted a different number than the file has.",
            Gap::OtherPods => "Pods of other namespaces, which take up room. Dump them with -A.",
            Gap::Volumes => "Claims, volumes, storage classes or CSINodes.",
            Gap::Priorities => {
                "The priorities of the pods in its way: your cluster preempted none."
            }
            Gap::Configuration => {
                "The scheduler's own configuration and any extenders, which kubectl does not dump."
            }
            Gap::LaterChanges => {
                "Changes between that message and the dump: the message may be minutes old."
            }
        };
        words.into()
    }
}

/// What a node fails, in the order of the checks. The scheduler stops after the first plugin's.
pub fn obstacles_on(node: &NodeVerdict) -> Vec<Vec<Obstacle>> {
    let Verdict::Rejected(failures) = &node.verdict else { return Vec::new() };
    let obstacle = |reason: &podyard_engine::Reason| {
        Obstacle::named_in(&reason.newest_message()).map_or(Obstacle::Unknown, |it| it.check())
    };
    failures.iter().map(|failure| failure.reasons.iter().map(obstacle).collect()).collect()
}

/// Holds a real FailedScheduling message against our decision in a cluster of `node_count` nodes.
///
/// Releases differ in which of a node's faults they count. So it is enough that each of their
/// clauses holds here for as many nodes, and that no node fails first for a reason which they lack.
pub fn compare(message: &str, decision: &Decision, node_count: usize) -> Comparison {
    let mut theirs = Message::read(message);
    let unsaid = theirs.unsaid_nodes();
    if unsaid > 0 {
        theirs.clauses.push(Clause { obstacle: Obstacle::NotNamed, nodes: Some(unsaid) });
    }
    let ours = Message::read(decision.message.as_deref().unwrap_or(""));
    let lacking = theirs.clauses.iter().filter(|clause| !holds(clause, &ours, decision));
    let is_theirs = |own: &&Clause| count_of(&theirs, &own.obstacle.check()) > 0;
    let surplus = ours.clauses.iter().filter(|own| !is_theirs(own));
    let mut gaps = Vec::new();
    if theirs.node_count.is_some_and(|count| count != node_count) {
        gaps.push(Gap::Nodes);
    }
    let differences: Vec<Gap> = lacking.chain(surplus).map(|it| gap_behind(&it.obstacle)).collect();
    gaps.extend([Gap::OtherPods, Gap::Volumes].into_iter().filter(|it| differences.contains(it)));
    if theirs.found_no_victims && decision.nomination().is_some() {
        gaps.push(Gap::Priorities);
    }
    if decision.node.is_none() && gaps.is_empty() && differences.is_empty() {
        return Comparison::Agrees;
    }
    gaps.extend([Gap::Configuration, Gap::LaterChanges]);
    Comparison::Differs(gaps)
}

/// For how many nodes the message tells of a check.
fn count_of(message: &Message, check: &Obstacle) -> usize {
    let clauses = message.clauses.iter().filter(|clause| clause.obstacle.check() == *check);
    clauses.fold(0, |sum, clause| clause.nodes.unwrap_or(1).saturating_add(sum))
}

fn holds(theirs: &Clause, ours: &Message, decision: &Decision) -> bool {
    let check = theirs.obstacle.check();
    let wanted = if check.is_of_the_pod() { 1 } else { theirs.nodes.unwrap_or(1) };
    // A pod that is tied to one node is not held against the others at all.
    let is_tied = ours.has(&Obstacle::NotNamed) && wanted <= count_of(ours, &Obstacle::NodeRule);
    let fails = |node: &&NodeVerdict| obstacles_on(node).concat().contains(&check);
    count_of(ours, &check) >= wanted
        || decision.nodes.iter().filter(fails).count() >= wanted
        || is_tied && check == Obstacle::Taint(None)
}

fn gap_behind(obstacle: &Obstacle) -> Gap {
    use Obstacle::*;
    match obstacle {
        HostPort | Insufficient(_) | Spread | PodAffinity | PodAntiAffinity
        | AffinityOfSomeSort | Repelled => Gap::OtherPods,
        ClaimMissing(_) | ClaimDeleted | ClaimUnbound | DiskInUse | VolumeCount | VolumeMissing
        | VolumeElsewhere | NoVolumeToBind => Gap::Volumes,
        NoNodes | NotNamed | Cordoned | Taint(_) | NodeRule | SpreadLabel | Unknown => {
            Gap::LaterChanges
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn against_ours(theirs: &str) -> Comparison {
        let ours = "0/3 nodes are available: 1 Insufficient cpu, 2 node(s) had untolerated \
            taint(s). preemption: 0/3 nodes are available: 3 No preemption victims found.";
        let mut decision = Decision::default();
        decision.message = Some(ours.into());
        compare(theirs, &decision, 3)
    }

    #[test]
    fn taints_agree_in_the_wording_of_any_release() {
        for taints in [
            "2 node(s) had untolerated taint(s)",
            "1 node(s) had untolerated taint {a: }, 1 node(s) had untolerated taint {b: c}",
            "2 node(s) had taint {a: }, that the pod didn't tolerate",
            "2 node(s) had taints that the pod didn't tolerate",
        ] {
            let theirs = format!("0/3 nodes are available: 1 Insufficient cpu, {taints}.");
            assert_eq!(against_ours(&theirs), Comparison::Agrees, "{taints}");
        }
    }

    #[test]
    fn a_difference_names_what_may_be_missing() {
        let theirs = "0/4 nodes are available: 4 node(s) had volume node affinity conflict.";
        let gaps =
            vec![Gap::Nodes, Gap::OtherPods, Gap::Volumes, Gap::Configuration, Gap::LaterChanges];
        assert_eq!(against_ours(theirs), Comparison::Differs(gaps));
    }
}
