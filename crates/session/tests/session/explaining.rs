use podyard_view::*;

use crate::user::*;

fn pending(user: &User) -> Subject {
    user.frame().cluster.pending[0].pod.clone()
}

#[test]
fn a_pending_pod_is_two_clicks_from_its_cure() {
    let mut user = User::with(
        &(nodes(2) + &deployment("hog", 2, "3700m", "") + &deployment("web", 1, "500m", "")),
    );
    user.run("kubectl taint node n2 gpu:NoSchedule");
    user.click("Why, and what would fix it");
    let why = text(&user.frame().inspector.body);
    says(
        &why,
        &[
            "None of the 2 nodes can take it",
            "Needs 500m CPU, and 300m is free",
            "it is held by hog-",
            "(3700m CPU)",
            "0/2 nodes are available",
        ],
    );
    let verdict = user.node("n2").verdict.clone().unwrap();
    assert_eq!((&*verdict.headline, verdict.reasons.len()), ("Taint not tolerated", 2));
    let fixes = user.fixes();
    user.click_in(&fixes, "Apply");
    user.wait(30);
    says(&user.overview(), &["Nothing is wrong"]);
}

#[test]
fn a_placed_pod_says_what_decided() {
    let mut user =
        User::with(&(nodes(2) + &deployment("first", 1, "2", "") + &deployment("web", 1, "1", "")));
    let pod_of = |user: &User, name| {
        user.nodes()
            .into_iter()
            .flat_map(|node| &node.pods)
            .find(|chip| chip.label == name)
            .unwrap()
            .pod
            .clone()
    };
    says(
        &user.select(pod_of(&user, "first")),
        &["It was a tie: 2 nodes", "No descheduler runs here"],
    );
    says(
        &user.select(pod_of(&user, "web")),
        &["made the difference", "the same on every node: TaintToleration 300"],
    );
    let mut headlines: Vec<&str> =
        user.nodes().iter().map(|node| &node.verdict.as_ref().unwrap().headline[..4]).collect();
    headlines.sort();
    assert_eq!(headlines, ["Chos", "Fits"]);
}

#[test]
fn spread_shows_its_domains_and_skew() {
    let rule = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: \
                topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, \
                labelSelector: {matchLabels: {app: web}}}],";
    let mut user = User::with(&(nodes(2) + &deployment("web", 2, "1", rule)));
    user.run("kubectl cordon n2 && kubectl scale deploy web --replicas=4");
    says(
        &user.select(pending(&user)),
        &["Spread too uneven: n1", "Cordoned: n2", "had a skew of 1", "a [\"Pods\"] [2] 2 pods"],
    );
}

#[test]
fn preemption_is_followed_from_the_victim_to_its_replacement() {
    let class = "---\n{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, \
                 metadata: {name: high}, value: 9}\n";
    let mut user = User::with(
        &(nodes(1)
            + class
            + &deployment("low", 1, "3", "")
            + &deployment("web", 0, "3", "priorityClassName: high,")),
    );
    let victim = user.node("n1").pods[0].pod.clone();
    user.run("kubectl scale deploy web --replicas=1");
    let winner = user.node("n1").pods[0].pod.clone();
    let replacement = pending(&user);
    says(
        &user.select(winner.clone()),
        &["evicts 1 pod of lower priority", &format!("{} (priority 0)", victim.name)],
    );
    let made_room = format!("It made room for {}", winner.name);
    let replaced = format!("{} took its place", replacement.name);
    says(&user.select(victim.clone()), &["It was evicted by preemption", &made_room, &replaced]);
    says(
        &user.select(replacement),
        &[&format!("{} was evicted from n1 by preemption", victim.name), "It fitted nowhere"],
    );
}

#[test]
fn pods_that_no_scheduler_tries_say_so() {
    let gated = "---\n{apiVersion: v1, kind: Pod, metadata: {name: gated}, \
                 spec: {schedulingGates: [{name: a.b/c}], containers: [{name: c, image: i}]}}\n";
    let mut user =
        User::with(&(nodes(1) + gated + &deployment("web", 1, "1", "schedulerName: other,")));
    says(&user.select(web()), &["No scheduler looks at this pod", "\"other\""]);
    says(
        &user.select(Subject::pod("default", "gated")),
        &["scheduling gates hold it back", "a.b/c"],
    );
    user.click("Remove the gates");
    assert_eq!(user.node("n1").pods.len(), 1);
}

#[test]
fn a_storm_piles_up_and_is_stopped_by_a_switch() {
    let mut user = User::example("host-port-retry-storm", Some("reported"));
    assert_eq!(user.focus.panel, Some(Panel::Storms));
    let piles = |user: &User| {
        user.nodes()
            .iter()
            .flat_map(|node| &node.pods)
            .filter(|chip| chip.state == PodState::Failed)
            .map(|chip| chip.count)
            .sum::<usize>()
    };
    assert!(piles(&user) > 20 && user.nodes().iter().all(|node| node.pods.len() < 8));
    says(&user.panel(Panel::Storms), &["Raging", "HostPortConflict"]);
    user.overview();
    user.click("PodFitsPorts");
    user.wait(5);
    let before = piles(&user);
    user.wait(70);
    assert_eq!((piles(&user), user.frame().cluster.pending.len()), (before, 1));
    says(&user.panel(Panel::Storms), &["Quiet"]);
}

#[test]
fn the_daemon_set_panel_names_the_node_behind_the_gap() {
    let mut user = User::example("daemonset-desired-count", Some("reported"));
    says(
        &user.panel(Panel::DaemonSets),
        &[
            "Desired 3; Current 2; Ready 2",
            "Unavailable 1",
            "Desired, no pod",
            "counted as desired all the same",
        ],
    );
    user.ask(Request::Variant("expected".into()));
    says(&user.panel(Panel::DaemonSets), &["Desired 2; Current 2", "Not desired"]);
}

#[test]
fn a_pod_that_the_descheduler_left_says_why() {
    let mut user = User::example("descheduler-node-affinity", Some("reported"));
    says(
        &user.panel(Panel::Descheduler),
        &["0 evicted, 2 left in violation", "as they were when it started"],
    );
    let pod = user.nodes().iter().flat_map(|node| &node.pods).next().unwrap().pod.clone();
    says(&user.select(pod), &["Why was it not evicted?", "as they were when it started"]);
}

#[test]
fn minimising_keeps_the_finding_and_can_be_undone() {
    let mut user =
        User::with(&(nodes(8) + &deployment("fine", 5, "1", "") + &deployment("web", 1, "9", "")));
    user.select(pending(&user));
    assert!(matches!(user.click("Minimise"), Some(Answer::Done(_))));
    assert_eq!((user.frame().cluster.node_count, user.frame().cluster.pod_count), (1, 1));
    says(&user.overview(), &["Unschedulable pod: web"]);
    user.done(Request::Undo);
    assert_eq!(user.frame().cluster.node_count, 8);
}

#[test]
fn a_node_leads_to_what_blocks_its_drain() {
    let mut user = User::with(&(nodes(1) + &deployment("web", 1, "1", "")));
    user.run("kubectl create pdb all --selector=app=web --min-available=1");
    user.select(Subject::node("n1"));
    user.click("Drain");
    user.wait(10);
    user.click("Why, and what would fix it");
    says(&text(&user.frame().inspector.body), &["Blocked drain", "The budget all needs 1"]);
}

#[test]
fn a_cured_pod_that_is_gone_leads_to_its_workload_and_leaves_no_refusals() {
    let mut user = User::with(&(nodes(1) + &deployment("web", 1, "9", "")));
    user.wait(5);
    let pod = user.frame().cluster.pending[0].pod.clone();
    user.select(pod.clone());
    assert!(user.node("n1").verdict.is_some());
    user.run("kubectl set resources deployment/web --requests=cpu=1");
    user.wait(10);
    says(&user.select(pod), &["It has been deleted", "now has 1 of 1 pod ready"]);
    assert!(user.node("n1").verdict.is_none());
}

#[test]
fn a_storm_that_was_stopped_says_so() {
    let mut user = User::example("host-port-retry-storm", None);
    user.run("kubectl scale rc/router --replicas=2");
    user.wait(5);
    says(&user.overview(), &["It has paused"]);
    user.select(Subject::new("ReplicationController", "default", "router"));
    says(&text(&user.fixes()), &["It needs no further fix"]);
}
