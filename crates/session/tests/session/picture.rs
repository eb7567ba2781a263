use podyard_view::layout::{Plan, Size, fraction};
use podyard_view::{
    Distance, LidState, NodeCard, PodState, Subject, Symbol, Tone, WHOLE, WorkloadOrder,
};

use crate::user::*;

const ROOM: Size = Size { width: 740.0, height: 560.0 };

fn at_the_end(example: &str, variant: Option<&str>) -> User {
    let mut user = User::example(example, variant);
    user.seek(user.frame().timeline.story_end);
    user
}

fn notes(node: &NodeCard) -> Vec<&str> {
    node.notes.iter().map(|note| note.text.as_str()).collect()
}

fn portions(node: &NodeCard) -> Vec<u32> {
    node.pods.iter().map(|pod| pod.portion).collect()
}

#[test]
fn a_pod_takes_room_by_its_request_and_one_that_requests_nothing_is_still_there() {
    let objects = nodes(1) + &deployment("web", 2, "1", "") + &deployment("idle", 1, "0", "");
    let mut user = User::with(&objects);
    assert_eq!(portions(user.node("n1")), [WHOLE / 4, WHOLE / 4, 0]);
    assert_eq!(user.frame().cluster.census(), "1 node · 3 pods · sized by CPU");
    user.look(|focus| focus.arrangement.resource = Some("pods".into()));
    assert_eq!(portions(user.node("n1")), [91, 91, 91]);
    assert_eq!(user.node("n1").meters[0].text, "3 / 110 pods");
}

#[test]
fn the_resource_is_the_tightest_or_the_one_that_the_pending_pod_lacks() {
    let user = User::with(&(nodes(1) + &deployment("web", 1, "1, memory: 6Gi", "")));
    assert_eq!(user.frame().cluster.measure.as_deref(), Some("memory"));
    let lacking = deployment("web", 3, "1", "") + &deployment("gpu", 1, "0, memory: 9Gi", "");
    let user = User::with(&(nodes(2) + &lacking));
    assert_eq!(user.node("n1").ghost.as_ref().unwrap().text, "1 Gi too much");
}

#[test]
fn thin_pods_in_nearly_empty_nodes_are_magnified() {
    let mut user = User::with(&(nodes(1) + &deployment("web", 1, "100m", "")));
    assert_eq!((user.frame().cluster.shows_rims, portions(user.node("n1"))), (false, vec![1000]));
    user.run("kubectl scale deployment web --replicas=10");
    user.wait(5);
    assert_eq!((user.frame().cluster.shows_rims, portions(user.node("n1"))), (true, vec![250; 10]));
}

#[test]
fn a_ghost_passes_the_rim_just_where_the_scheduler_finds_too_little() {
    let objects = nodes(2) + &deployment("web", 1, "2", "nodeName: n1,");
    let barred = deployment("big", 1, "3", "nodeSelector: {disk: ssd},");
    let user = User::with(&(objects + &barred));
    assert_eq!(user.frame().cluster.pending[0].portion, WHOLE * 3 / 4);
    let ghosts = ["n1", "n2"].map(|name| user.node(name).ghost.clone().unwrap());
    assert_eq!(ghosts.each_ref().map(|it| it.level + it.portion > WHOLE), [true, false]);
    assert_eq!(
        ghosts.map(|it| (it.fits, it.text)),
        [(false, "1 CPU too much".into()), (false, "".into())]
    );
    let tag = &user.node("n2").labels[0];
    assert_eq!((&*tag.text, tag.suits), ("no disk label", Some(false)));
    assert_eq!(user.frame().cluster.demands[0].text, "Wants disk=ssd");
}

#[test]
fn a_taint_is_a_lid_that_opens_for_a_pod_that_tolerates_it() {
    let tolerant = deployment("web", 1, "1", "tolerations: [{key: gpu, operator: Exists}],");
    let mut user = User::with(&(nodes(1) + &tolerant));
    user.run("kubectl taint node n1 gpu=yes:NoSchedule team=a:PreferNoSchedule");
    let states = |user: &User| -> Vec<_> {
        let mut lids = user.node("n1").lids.clone();
        lids.sort_by(|one, other| one.text.cmp(&other.text));
        lids.into_iter().map(|lid| lid.state).collect()
    };
    assert_eq!(states(&user), [LidState::Shut, LidState::Ajar]);
    user.select(web());
    assert_eq!(states(&user), [LidState::Open, LidState::Ajar]);
}

#[test]
fn a_spread_shows_each_domain_against_its_limit() {
    let user = at_the_end("control-plane-counts-as-domain", None);
    let gauges = &user.frame().cluster.rules[0].gauges;
    let counts: Vec<_> =
        gauges.iter().map(|it| (&*it.label, it.count, it.limit, it.tone)).collect();
    assert_eq!(counts[..2], [("control-plane", 0, 1, Tone::Good), ("node-1", 1, 1, Tone::Bad)]);
}

#[test]
fn a_budget_shows_what_it_has_to_spare_and_locks_its_pods() {
    let mut user = at_the_end("single-replica-blocks-drain", None);
    assert_eq!(user.frame().cluster.rules[0].remark, "Needs 1, so none may go");
    assert_eq!(user.node("node-1").pods[0].mark.as_ref().unwrap().symbol, Symbol::Lock);
    assert_eq!(notes(user.node("node-1")), ["Eviction refused"]);
    user.run("kubectl scale deployment web --replicas=3");
    user.wait(10);
    let Some(rule) = user.frame().cluster.rules.first() else { panic!() };
    assert_eq!((&*rule.remark, rule.gauges[0].count), ("Needs 1, so 2 may go", 3));
    says(&user.select(web()), &["Budget", "needs 1, 2 to spare"]);
}

#[test]
fn the_pods_that_repel_are_marked() {
    let user = at_the_end("rollout-anti-affinity-deadlock", None);
    assert!(user.nodes().iter().all(|node| notes(node) == ["Repels the pending pod"]));
}

#[test]
fn a_disk_shows_on_the_nodes_that_reach_it() {
    let mut user = at_the_end("statefulset-tied-to-its-disk", None);
    user.select(Subject::pod("default", "db-0"));
    let reach = ["node-1", "node-2", "node-3"].map(|name| notes(user.node(name)).join(""));
    assert_eq!(reach, ["", "Disk data-db-0 is here", "Disk data-db-0 is here"]);
}

#[test]
fn the_deschedulers_thresholds_are_lines() {
    let user = at_the_end("large-pod-eviction-loop", None);
    let levels: Vec<_> = user.node("node-1").thresholds.iter().map(|line| line.level).collect();
    assert_eq!(
        (user.frame().cluster.measure.as_deref(), levels),
        (Some("memory"), vec![2500, 7000])
    );
}

#[test]
fn the_founding_examples_show_their_trouble_with_nothing_selected() {
    let told = [
        ("host-port-retry-storm", "node-1", "Holds port 80/TCP"),
        ("cordoned-node-gets-pods", "node-1", "Placed after the cordon"),
        ("descheduler-node-affinity", "worker-1", "Wants tier=fast. Not evicted: old node list"),
        (
            "descheduler-ownerless-pod",
            "worker-1",
            "Evicted for good: it has no owner to make another",
        ),
    ];
    for (example, node, note) in told {
        assert_eq!(notes(at_the_end(example, None).node(node))[0], note);
    }
    let user = at_the_end("daemonset-desired-count", None);
    let master = user.node("master-1");
    assert!(master.ghost.is_some() && master.verdict.as_ref().unwrap().tone == Tone::Bad);
}

#[test]
fn a_pod_that_may_not_be_made_is_in_the_tray() {
    let user = at_the_end("quota-stalls-rollout", None);
    let cluster = &user.frame().cluster;
    assert_eq!((cluster.tray_name(), cluster.pending[0].state), ("Not created", PodState::Absent));
}

#[test]
fn the_pods_of_a_deleted_node_stay_in_sight_until_they_are_replaced() {
    let mut user = User::with(&(nodes(3) + &deployment("web", 3, "1", "")));
    user.wait(5);
    user.run("kubectl delete node n2");
    assert_eq!(
        (&user.node("n2").troubles[..], user.node("n2").pods.len()),
        (&["Node is gone".into()][..], 1)
    );
    let overview = user.overview();
    says(&overview, &["is on n2, which does not exist", "1 on a node that is gone"]);
    assert!(!overview.contains("Nothing is wrong"));
    user.wait(70);
    assert_eq!(user.nodes().iter().map(|node| node.pods.len()).sum::<usize>(), 3);
    assert_eq!(user.nodes().len(), 2);
}

#[test]
fn a_label_never_looks_like_a_name_or_a_key_that_does_not_exist() {
    let mut user = User::with(&(nodes(2) + &deployment("web", 2, "1", "")));
    user.look(|focus| focus.group_by = None);
    let node = user.node("n1");
    assert_eq!(node.labels[0].text, "…/zone=a");
    let pod = &node.pods[0];
    let end = pod.suffix.strip_prefix('…').unwrap();
    assert!(pod.label == "web" && pod.pod.name.ends_with(&format!("-{end}")));
}

#[test]
fn nodes_are_in_the_order_of_their_names_or_their_fullness_and_zones_have_totals() {
    let mut user = User::with(&(nodes(12) + &deployment("web", 2, "1", "nodeName: n11,")));
    let names = |user: &User| user.nodes().iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(&user)[..6], ["n1", "n3", "n5", "n7", "n9", "n11"]);
    user.look(|focus| focus.arrangement.fullest_first = true);
    assert_eq!(names(&user)[..2], ["n11", "n1"]);
    let heading = user.frame().cluster.groups[0].heading.clone().unwrap();
    assert_eq!((&*heading.value, &*heading.totals), ("=a", "6 nodes · 2 pods · 8% of CPU"));
    says(&user.select(web()), &["Zones", "a | 2 pods", "b | 0 pods"]);
}

#[test]
fn from_further_away_daemon_pods_are_folded_and_keep_their_room() {
    let daemon = |name| {
        deployment(name, 0, "500m", "")
            .replace("Deployment", "DaemonSet")
            .replace("replicas: 0, ", "")
    };
    let mut user = User::with(&(nodes(9) + &daemon("logs") + &daemon("mesh")));
    user.wait(5);
    assert_eq!(user.frame().cluster.distance, Distance::Middle);
    let folded = &user.node("n1").pods[0];
    assert_eq!((&*folded.label, folded.count, folded.portion), ("daemons", 2, WHOLE / 4));
    user.select(Subject::new("DaemonSet", "default", "logs"));
    assert_eq!(portions(user.node("n1")), [WHOLE / 8, WHOLE / 8]);
}

#[test]
fn pods_fill_their_share_of_a_vessel_with_no_gap_and_no_overlap() {
    let sizes = ["10m", "35m", "50m", "120m", "250m", "700m", "1"];
    for count in 1..=sizes.len() {
        let each = sizes[..count].iter().enumerate();
        let objects: String =
            each.map(|(at, cpu)| deployment(&format!("w{at}"), 1 + at % 2, cpu, "")).collect();
        let user = User::with(&(nodes(1) + &objects));
        let plan = Plan::new(&user.frame().cluster, ROOM);
        let Size { width, height } = plan.vessel;
        let pods = &user.node("n1").pods;
        let placed = plan.stack(pods);
        assert_eq!(placed.len(), pods.len());
        let level = height * fraction(pods.iter().map(|pod| pod.portion).sum());
        for (at, one) in placed.iter().enumerate() {
            let share = one.size.width * one.size.height / (width * height);
            assert!((share - fraction(pods[one.index].portion)).abs() < 1e-4);
            assert!(
                one.bottom + one.size.height < level + 0.01
                    && one.left + one.size.width < width + 0.01
            );
            for other in &placed[..at] {
                let across = (one.left + one.size.width).min(other.left + other.size.width)
                    - one.left.max(other.left);
                let up = (one.bottom + one.size.height).min(other.bottom + other.size.height)
                    - one.bottom.max(other.bottom);
                assert!(across < 0.01 || up < 0.01);
            }
        }
    }
}

#[test]
fn the_list_of_workloads_is_whole_and_can_be_sorted_and_searched() {
    let many: String =
        (1..=60).map(|it| deployment(&format!("app-{}", 61 - it), 0, "1", "")).collect();
    let mut user = User::with(&(nodes(1) + &many + &deployment("huge", 2, "9", "")));
    let first = |user: &mut User| {
        let overview = user.overview();
        overview.lines().find(|line| line.contains("Deployment |")).unwrap().to_owned()
    };
    assert!(first(&mut user).starts_with("app-60"));
    says(&user.overview(), &["1 to 50 of 61"]);
    user.click("Next");
    says(&user.overview(), &["51 to 61 of 61", "huge"]);
    user.click("name");
    assert!(first(&mut user).starts_with("app-1Deployment"));
    for order in [WorkloadOrder::Trouble, WorkloadOrder::Size] {
        user.look(|focus| focus.arrangement.workload_order = order);
        assert!(first(&mut user).starts_with("huge"));
    }
    user.look(|focus| focus.search = "app-7".into());
    assert!(first(&mut user).starts_with("app-7"));
}

#[test]
fn a_daemon_set_is_listed_with_the_counts_of_its_status() {
    says(
        &at_the_end("daemon-counts-do-not-add-up", None).overview(),
        &["proxyDaemonSet | 2/2 ready"],
    );
}

#[test]
fn nodes_of_any_size_have_one_scale_and_a_shortage_of_gpus_is_drawn_as_one() {
    let sized = |name: &str, room: &str| {
        format!(
            "---\n{{apiVersion: v1, kind: Node, metadata: {{name: {name}}}, \
             status: {{allocatable: {{{room}}}}}}}\n"
        )
    };
    let nodes = sized("large", "cpu: 80, a.io/gpu: 2") + &sized("small", "cpu: 2");
    let mut user = User::with(&(nodes.clone() + &deployment("web", 1, "1", "nodeName: small,")));
    user.look(|focus| focus.arrangement.resource = Some("cpu".into()));
    assert_eq!((user.node("small").size, portions(user.node("small"))), (250, vec![125]));

    let gpus = deployment("train", 1, "8, a.io/gpu: 3}, limits: {a.io/gpu: 3", "");
    let user = User::with(&(nodes + &gpus + &deployment("huge", 1, "99", "")));
    assert_eq!(user.node("large").ghost.as_ref().unwrap().text, "1 gpu too much");
    assert_eq!(user.node("small").size, 0);
    assert_eq!(user.frame().cluster.demands[0].text, "Trying train on each node");
}

#[test]
fn a_rollout_tells_old_pods_from_new_ones() {
    let user = at_the_end("rollout-anti-affinity-deadlock", None);
    let labels = [&user.frame().cluster.pending[0].label, &user.node("node-1").pods[0].label];
    assert_eq!(labels, ["new web", "old web"]);
}

#[test]
fn a_node_whose_kubelet_has_stopped_says_so_at_once() {
    let mut user = User::with(&nodes(2));
    user.run("kubelet stop n1");
    assert_eq!(user.node("n1").troubles, ["Kubelet down"]);
    says(&user.overview(), &["Out of service: n1."]);
}
