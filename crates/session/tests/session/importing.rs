use podyard_view::*;

use crate::user::*;

fn file(text: &str) -> Vec<File> {
    vec![File { name: "cluster.yaml".into(), bytes: text.into() }]
}

fn dumped_pod(name: &str, cpu: u32, message: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}, uid: {name}}}, \
         spec: {{containers: [{{name: c, image: i, resources: {{requests: {{cpu: {cpu}}}}}}}]}}, \
         status: {{phase: Pending, conditions: [{{type: PodScheduled, status: 'False', \
         message: '{message}'}}]}}}}\n"
    )
}

#[test]
fn a_dump_opens_paused_on_its_pending_pod_with_both_messages() {
    let dump = nodes(2)
        + &dumped_pod(
            "big",
            9,
            "0/2 nodes are available: 2 Insufficient cpu. preemption: 0/2 nodes are available: 2 \
             No preemption victims found for incoming pod.",
        )
        + &dumped_pod("small", 1, "0/3 nodes are available: 3 Insufficient cpu.");
    let mut user = User::default();
    let answer = user.ask(Request::Open {
        release: None,
        source: Source::Files(file(&dump)),
        variant: None,
        at: None,
    });
    assert!(
        matches!(answer, Some(Answer::Opened(Opened { paused: true, .. }))) && user.saved.is_some()
    );
    says(
        &text(&user.frame().inspector.body),
        &["more than the 4 that the whole node has", "Your cluster agrees"],
    );
    says(&user.overview(), &["Pending in your cluster: small"]);
    says(
        &user.select(Subject::pod("default", "small")),
        &[
            "said something else",
            "3 Insufficient cpu",
            "Nodes: your cluster counted",
            "Dump them with -A",
        ],
    );
}

#[test]
fn a_pod_that_is_stuck_on_its_image_is_not_the_schedulers_fault() {
    let pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: p, uid: u}, \
               spec: {nodeName: n1, containers: [{name: c, image: i}]}, \
               status: {phase: Pending, containerStatuses: [{name: c, \
               state: {waiting: {reason: ImagePullBackOff}}}]}}\n";
    says(
        &User::with(&(nodes(1) + pod)).select(Subject::pod("default", "p")),
        &["Scheduling is not its problem", "ImagePullBackOff"],
    );
}

#[test]
fn workloads_without_nodes_are_offered_some() {
    let mut user = User::with(&deployment("web", 2, "1", ""));
    user.overview();
    user.click("Add a starter cluster");
    assert!(user.frame().cluster.pending.is_empty() && user.frame().cluster.pod_count == 2);
    user.done(Request::Include(file(&deployment("more", 1, "1", "nodeSelektor: {a: b},"))));
    says(
        &user.overview(),
        &["1 notice", "cluster.yaml, line 2", "did you mean \"nodeSelector\"", "more"],
    );
}

#[test]
fn bad_input_is_named_and_the_last_good_cluster_stays() {
    let mut user = User::with(&nodes(2));
    user.run("kubectl cordon n1");
    let before = user.report();
    let request = user.rewriting(&(nodes(1) + &deployment("web", 1, "much", "")));
    let problem = user.refused(request);
    assert_eq!(problem.line, Some(4));
    says(&problem.message, &["much", "requests.cpu"]);
    let sources = [
        Source::Link("v1.AAAA".into()),
        Source::Example("welcom".into()),
        Source::Text("a: [".into()),
        Source::Text(" ".repeat(INPUT_LIMIT_BYTES + 1)),
    ];
    for source in sources {
        user.refused(Request::Open { release: None, source, variant: None, at: None });
    }
    user.refused(Request::Variant("none".into()));
    assert_eq!((user.report(), user.frame().can_undo), (before, true));
}

#[test]
fn the_yaml_pane_shows_the_edits_and_takes_new_ones() {
    let mut user = User::with(&(nodes(2) + &deployment("web", 2, "1", "")));
    let commented = "# mine\n".to_owned() + &nodes(2);
    let request = user.rewriting(&commented);
    user.done(request);
    assert_eq!(user.text(), commented);
    user.run("kubectl cordon n1");
    let base = user.text();
    user.done(Request::Rewrite(Unapplied { text: base.replace("cordon n1", "cordon n2"), base }));
    assert!(!user.node("n1").cordoned && user.node("n2").cordoned);
}

#[test]
fn a_link_leaves_secrets_out_and_says_so() {
    let pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: payroll}, \
               spec: {containers: [{name: c, image: i, env: [{name: KEY, value: hunter2}]}]}}\n";
    let mut user =
        User::with(&(nodes(1) + pod + &story("steps: [kubectl get pod payroll -o yaml]")));
    for (anonymise, secret) in [(false, "hunter2"), (true, "payroll")] {
        let Some(Answer::Share(share)) = user.ask(Request::Share { anonymise }) else { panic!() };
        assert!(
            !share.text.contains(secret)
                && !share.markdown.contains(secret)
                && !share.removed.is_empty(),
            "{share:?}"
        );
    }
}

#[test]
fn a_link_says_when_its_outcome_has_changed() {
    let mut user = User::with(&(nodes(2) + &deployment("web", 2, "1", "")));
    let Some(Answer::Share(share)) = user.ask(Request::Share { anonymise: false }) else {
        panic!()
    };
    assert!(!User::with(&share.text).overview().contains("outcome has changed"));
    says(
        &User::with(&share.text.replace("replicas: 2", "replicas: 3")).overview(),
        &["The outcome has changed"],
    );
}

#[test]
fn search_and_namespace_narrow_the_picture() {
    let mut user = User::with(&(story("") + &nodes(4) + &deployment("web", 1, "1", "")));
    user.run("kubectl create ns shop && kubectl run till --image=i -n shop");
    assert_eq!(user.frame().cluster.namespaces, ["default", "shop"]);
    let found = ["N3", "zone=a", "till", "nothing"]
        .map(|text| user.look(|focus| focus.search = text.into()).cluster.matching_nodes);
    assert_eq!(found, [1, 2, 1, 0]);
    user.look(|focus| (focus.search, focus.namespace) = (String::new(), Some("shop".into())));
    assert_eq!(
        user.nodes()
            .iter()
            .flat_map(|node| &node.pods)
            .map(|chip| &*chip.label)
            .collect::<Vec<_>>(),
        ["till", "other namespaces"]
    );
}

#[test]
fn a_real_clusters_dump_agrees_on_each_pending_pod() {
    let dump = include_str!("../../../../tests/reference/dumps/shop.dump.yaml");
    let mut user = User::open(Source::Files(file(dump)), None);
    let pending: Vec<Subject> =
        user.frame().cluster.pending.iter().map(|chip| chip.pod.clone()).collect();
    assert!(pending.contains(user.focus.selection.as_ref().unwrap()));
    let answers: Vec<String> = pending.into_iter().map(|pod| user.select(pod)).collect();
    for answer in answers.iter().filter(|answer| !answer.contains("gates hold it back")) {
        says(answer, &["The scheduler's message", "Your cluster agrees"]);
    }
}

#[test]
fn a_pasted_link_keeps_its_moment_and_can_be_added() {
    let mut author = User::with(&(nodes(2) + &story("steps: [sleep 60]")));
    let Some(Answer::Share(share)) = author.ask(Request::Share { anonymise: false }) else {
        panic!()
    };
    let link = format!("https://example.org/?t=20&select=Node/n2#{}", share.fragment);
    let mut user = User::default();
    let open = Request::Open {
        release: None,
        source: Source::Files(file(&link)),
        variant: None,
        at: None,
    };
    let Some(Answer::Opened(opened)) = user.ask(open) else { panic!() };
    assert_eq!((user.now(), opened.focus.selection), (20_000, Subject::from_path("Node/n2")));

    let mut user = User::with(&deployment("web", 2, "1", ""));
    user.done(Request::Include(file(&link)));
    assert_eq!(user.nodes().len(), 2);
}

#[test]
fn a_pasted_message_opens_on_its_answer_and_says_what_is_supposed() {
    let message = "0/3 nodes are available: 3 Insufficient memory.";
    let mut user = User::open(Source::Files(file(message)), None);
    let overview = user.overview();
    let place = |words: &str| overview.find(words).expect(&overview);
    assert!(place("3 Insufficient memory") < place("What was read, supposed and skipped"));
    says(&overview, &["supposed-1", "To settle the most"]);
}
