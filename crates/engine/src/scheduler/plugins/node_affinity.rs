//! NodeAffinity: the pod's node selector and affinity, and what the profile adds to them.

use super::{Attempt, Node, Prepared, Reason, fill, fit, normalize, simple};

pub(super) fn prepare<'a>(attempt: &Attempt<'a>) -> Prepared<'a> {
    let (spec, added) = (attempt.pod.spec(), attempt.profile.args.added_affinity.as_ref());
    let named = spec.node_rule.affinity.as_ref().and_then(|terms| terms.named_nodes());
    if named.is_some_and(|names| names.is_empty()) {
        return Err(Reason::NamesConflict);
    }
    simple(added.is_some() || !spec.node_rule.is_empty(), move |node| {
        let unmet = added.filter(|terms| !terms.matches(&node.seen));
        unmet.cloned().map(Reason::ProfileAffinity).or_else(|| fit::node_rule(spec, &node.seen))
    })
}

pub(super) fn score(attempt: &Attempt, nodes: &[&Node], scores: &mut [i64]) -> bool {
    let (own, added) =
        (&attempt.pod.spec().preferred_nodes, &attempt.profile.args.added_preferences);
    if own.0.is_empty() && added.0.is_empty() {
        return false;
    }
    fill(scores, nodes, |node| own.weight_of(&node.seen) + added.weight_of(&node.seen));
    normalize(scores);
    true
}
