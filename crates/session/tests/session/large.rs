use podyard_view::Subject;

use crate::user::*;

#[test]
fn a_large_cluster_is_shown_a_screenful_at_a_time() {
    let mut user = User::with(
        &(nodes(1000) + &deployment("web", 40, "1", "") + &deployment("huge", 30, "9", "")),
    );
    let cluster = &user.frame().cluster;
    assert_eq!((user.nodes().len(), cluster.page_count), (30, 34));
    let zones =
        cluster.overview.iter().map(|it| (&*it.heading.as_ref().unwrap().value, it.cells.len()));
    assert_eq!(zones.collect::<Vec<_>>(), [("=a", 167), ("=b", 168)]);
    assert_eq!(cluster.pending.iter().map(|chip| chip.count).collect::<Vec<_>>(), [30]);
    says(
        &user.select(user.frame().cluster.pending[0].pod.clone()),
        &["None of the 1000 nodes", "and 995 more"],
    );
    assert!(format!("{:?}", user.frame()).len() < 150_000);
    assert_eq!(user.look(|focus| focus.page = usize::MAX).cluster.page, 33);
    user.select(Subject::node("n1"));
    assert_eq!((&*user.nodes()[0].name, user.nodes().len()), ("n1", 1 + 1000 % 30));
}

#[test]
fn an_old_decision_in_a_large_cluster_is_made_again_for_its_verdicts() {
    let mut user = User::with(&(nodes(300) + &deployment("web", 40, "1", "")));
    user.look(|focus| focus.search = "web".into());
    let node = user.nodes()[3].name.clone();
    let pod = user.nodes()[3].pods[0].pod.clone();
    let before = user.report();
    says(&user.select(pod), &["NodeResourcesFit"]);
    assert!(user.node(&node).verdict.as_ref().unwrap().headline.starts_with("Chosen"));
    assert!(
        user.nodes().iter().any(|node| node.verdict.as_ref().unwrap().headline == "Not looked at")
    );
    assert!(user.report() == before);
}

#[test]
fn a_search_picks_its_pod_out_of_a_pile() {
    let mut user = User::with(&(nodes(1) + &deployment("web", 30, "10m", "")));
    let name = user.run("kubectl get pods -o jsonpath={.items[7].metadata.name}");
    user.look(|focus| focus.search = name.trim().into());
    let chips = &user.node("n1").pods;
    assert_eq!(chips.len(), 2);
    assert!(chips.iter().any(|chip| chip.count == 1 && chip.pod.name == name.trim()));
}
