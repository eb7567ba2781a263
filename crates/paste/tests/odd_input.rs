//! Texts with absurd amounts, or in which a few words stand for a great many objects.

use podyard_model::{Json, Kind};
use podyard_paste::{Completed, Paste, Why, without_margin};

/// The pattern so many times, with a number of five digits for each `@`.
fn numbered(pattern: &str, count: usize) -> String {
    (0..count).map(|number| pattern.replace('@', &format!("{number:05}"))).collect()
}

fn completed(text: &str) -> Completed {
    let completed = Paste::read(text).complete(&[]);
    assert_eq!(completed.unusable, 0, "{:?}", completed.notices);
    completed
}

fn added(completed: &Completed, kind: Kind) -> Vec<&Json> {
    completed.added.iter().filter(|(own, _)| *own == kind).map(|(_, json)| json).collect()
}

fn has_notice(completed: &Completed, words: &str) -> bool {
    completed.notices.iter().any(|notice| notice.contains(words))
}

/// Pods whose requests add up to more than 64 bits hold.
fn overfull_node() -> String {
    let rows = numbered("  shop  p@  0  0  8Ei  0  1d\n", 1024);
    format!("Name: n\nNon-terminated Pods:\n{rows}\n")
}

#[test]
fn a_quota_that_huge_pods_use_up_needs_no_more() {
    let quota = "NAMESPACE NAME AGE REQUEST LIMIT\nshop q 1d memory: 1Gi/2Gi\n";
    assert_eq!(added(&completed(&(overfull_node() + quota)), Kind::Pod).len(), 1024);
}

#[test]
fn a_node_that_huge_pods_fill_needs_no_more() {
    let text = overfull_node() + "0/1 nodes are available: 1 Insufficient memory.";
    assert_eq!(added(&completed(&text), Kind::Pod).len(), 1024 + 1);
}

#[test]
fn a_very_long_word_is_no_age() {
    let text = format!("n Ready {}", "65535d".repeat(1_700_000));
    assert!(!Paste::read(&text).has_output());
}

#[test]
fn each_missing_claim_gets_a_volume_of_its_own() {
    let clauses = numbered("persistentvolumeclaim \"c@\" not found, ", 2);
    let completed = completed(&format!("0/1 nodes are available: {clauses}"));
    let volumes = added(&completed, Kind::Pod)[0].at("spec.volumes").items();
    assert_ne!(volumes[0]["name"], volumes[1]["name"]);
}

#[test]
fn siblings_share_only_a_few_supposed_volumes() {
    let event = "Warning FailedScheduling pod/web-5c7d9b8f64-@ 0/1 nodes are available: \
        persistentvolumeclaim \"c@\" not found.\n";
    let completed = completed(&numbered(event, 100));
    assert_eq!(added(&completed, Kind::Pod)[0].at("spec.volumes").items().len(), 8);
}

#[test]
fn counts_of_pods_are_supposed_up_to_a_limit() {
    let completed = completed(&numbered("Name: n@\nNon-terminated Pods: (300 in total)\n", 500));
    assert!(added(&completed, Kind::Pod).len() < 31_000);
    assert!(has_notice(&completed, "too many pods"));
}

#[test]
fn among_many_quotas_the_one_that_refuses_is_used_up() {
    let rows = numbered("n@ q 1d pods: 1/1\n", 200);
    let refusal = "$ kubectl get events -n n00199\nWarning FailedCreate job/a pods \"a-\" is \
        forbidden: exceeded quota: q, requested: pods=1, used: pods=1, limited: pods=1";
    let completed = completed(&format!("NAMESPACE NAME AGE REQUEST LIMIT\n{rows}{refusal}"));
    let pods = added(&completed, Kind::Pod);
    assert_eq!(pods.len(), 50);
    assert_eq!(pods[0].at("metadata.namespace").text(), "n00199");
    assert!(has_notice(&completed, "only 50 quotas"));
}

#[test]
fn a_node_is_made_to_fail_only_a_few_clauses() {
    let clauses = numbered("1 Insufficient a.b/c@, ", 40);
    let completed = completed(&format!("0/1 nodes are available: {clauses}"));
    let filler = added(&completed, Kind::Pod)[1];
    let container = &filler.at("spec.containers").items()[0];
    assert_eq!(container.at("resources.requests").entries().len(), 8);
}

#[test]
fn a_long_run_of_wrapped_lines_is_skipped_at_once() {
    let paste = Paste::read(&numbered("1 nodes are x@\n", 100));
    assert_eq!((paste.skipped[0].lines, &paste.skipped[0].why), (100, &Why::NotUnderstood));
}

#[test]
fn rows_are_read_under_a_huge_command_and_heading() {
    let (words, rows) = (numbered("W@ ", 20_000), numbered("n@ Ready 1d x\n", 2000));
    for heading in [format!("NAME {words}"), format!("$ kubectl get {words}\nNAME STATUS AGE X")] {
        assert_eq!(added(&completed(&format!("{heading}\n{rows}")), Kind::Node).len(), 2000);
    }
}

#[test]
fn a_wide_margin_is_cut_to_what_lines_share() {
    let half = "\u{a0}".repeat(200_000);
    let text = without_margin(format!("{half}{half}a\n{half}b{half}\n"));
    assert!(text == format!("{}a\nb{half}\n", " ".repeat(200_000)));
}

#[test]
fn a_large_skew_on_many_nodes_has_all_its_pods() {
    let pod = "Name: web-5c7d9b8f64-22222\nLabels: a=b\nNode: <none>\nStatus: Pending\nTopology \
        Spread Constraints: z:DoNotSchedule when max skew 20 is exceeded for selector a=b\n\n";
    let message =
        "0/400 nodes are available: 400 node(s) didn't match pod topology spread constraints.";
    assert_eq!(added(&completed(&format!("{pod}{message}")), Kind::Pod).len(), 400 * 20 + 1);
}
