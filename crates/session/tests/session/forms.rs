use podyard_view::*;

use crate::user::*;

fn create(kind: &str) -> FormId {
    FormId::Create(kind.into())
}

fn pods_on(user: &User) -> Vec<usize> {
    let mut nodes = user.nodes();
    nodes.sort_by_key(|node| node.name.clone());
    nodes.iter().map(|node| node.pods.iter().map(|chip| chip.count).sum()).collect()
}

#[test]
fn every_kind_is_created_from_its_untouched_form_and_then_has_nothing_to_change() {
    for kind in podyard_model::Kind::ALL.iter().filter(|kind| {
        !["ConfigMap", "ControllerRevision", "CSIDriver", "Veto", "MachineSet", "InstanceType"]
            .contains(&kind.name())
    }) {
        let mut user = User::with(&nodes(2));
        let mut form = user.form(create(kind.name()));
        let name = form.fields.iter().find(|field| field.key == "metadata.name").map(|_| "it");
        if let Some(name) = name {
            fill(&mut form.fields, "Name", name);
        }
        user.done(Request::Submit(form));
        user.wait(5);
        assert!(!user.overview().contains("is ignored"), "{kind}: {}", user.overview());
        let namespace = if kind.is_namespaced() { "default" } else { "" };
        let subject = Subject::new(kind.name(), namespace, name.unwrap_or("cluster"));
        assert!(!user.select(subject.clone()).contains("does not exist"), "{kind}");
        let form = user.form(FormId::Edit(subject));
        assert_eq!(user.ask(Request::Preview(form)), Some(Answer::Preview(Vec::new())), "{kind}");
    }
}

#[test]
fn a_node_form_becomes_the_commands_that_someone_would_type() {
    let mut user = User::with(&nodes(2));
    let edits: [&[_]; 4] = [
        &[("Labels", "kubernetes.io/hostname=n1, disk: ssd")],
        &[("Taints", "+"), ("Taints > Key", "gpu")],
        &[("CPU", "8")],
        &[("Cordoned", "on")],
    ];
    for edit in edits {
        user.submit(FormId::Edit(Subject::node("n1")), edit);
    }
    let typed = [
        "kubectl label node n1 beta.kubernetes.io/arch- beta.kubernetes.io/os- \
         kubernetes.io/arch- kubernetes.io/os- disk=ssd",
        "kubectl taint node n1 gpu:NoSchedule",
        "kubectl cordon n1",
    ];
    assert_eq!([0, 1, 3].map(|step| user.steps()[step]), typed);
    let node = user.node("n1");
    assert_eq!(
        (node.cordoned, &*node.meters[0].text, &*node.lids[1].in_full, &*node.labels[0].text),
        (true, "0 / 8 CPU", "Taint gpu:NoSchedule", "disk=ssd")
    );
    user.done(Request::Undo);
    assert!(user.steps().len() == 3 && !user.node("n1").cordoned);
}

#[test]
fn labels_and_taints_come_and_go_by_clicks() {
    let mut user = User::with(&nodes(1));
    user.submit(FormId::Label(Subject::node("n1")), &[("Key", "disk"), ("Value", "hdd")]);
    user.submit(FormId::Label(Subject::node("n1")), &[("Key", "disk"), ("Value", "ssd")]);
    user.submit(
        FormId::Taint("n1".into()),
        &[("Key", "a"), ("Value", "b"), ("Effect", "NoExecute")],
    );
    assert_eq!(
        (&*user.node("n1").labels[0].in_full, &*user.node("n1").lids[0].in_full),
        ("disk=ssd", "Taint a=b:NoExecute")
    );
    user.select(Subject::node("n1"));
    user.click("Remove the label disk");
    user.click("Remove the taint a=b:NoExecute");
    assert!(user.node("n1").labels.is_empty() && user.node("n1").lids.is_empty());
}

#[test]
fn a_refused_form_changes_nothing() {
    let mut user = User::with(&(nodes(1) + &deployment("web", 1, "1", "")));
    for (label, value, complaint) in [
        ("CPU request", "lots", "write a number"),
        ("Replicas", "1.5", "not a whole number"),
        ("Node selector", "ssd", "needs a value"),
    ] {
        let mut form = user.form(FormId::Edit(web()));
        fill(&mut form.fields, "Replicas", "2");
        fill(&mut form.fields, label, value);
        says(&user.refused(Request::Submit(form)).message, &[complaint]);
        assert!(
            user.steps().is_empty() && user.saved.is_none() && user.frame().cluster.pod_count == 1
        );
    }
}

#[test]
fn many_nodes_get_free_names() {
    let mut user = User::with(&nodes(1));
    user.submit(create("Node"), &[("How many", "2")]);
    user.submit(create("Node"), &[]);
    assert_eq!(
        user.nodes().iter().map(|node| &*node.name).collect::<Vec<_>>(),
        ["n1", "node-1", "node-2", "node-3"]
    );
}

#[test]
fn a_new_rule_counts_the_workloads_own_pods() {
    let mut user = User::with(&nodes(2));
    user.submit(create("Deployment"), &[("Keep away from other pods > Required", "+")]);
    assert_eq!((pods_on(&user), user.frame().cluster.pending.len()), (vec![1, 1], 1));
    says(&user.select(web()), &["Anti-affinity", "which has a pod with app=web"]);
}

#[test]
fn an_edit_keeps_what_the_form_does_not_show() {
    let more =
        "hostname: keep, tolerations: [{key: a, operator: Exists}, {key: b, operator: Exists}],";
    let mut user = User::with(&(nodes(1) + &deployment("web", 1, "1", more)));
    user.submit(FormId::Edit(web()), &[("Tolerations > Tolerations", "-"), ("CPU request", "2")]);
    let path =
        "{.spec.template.spec.hostname} {.spec.template.spec.tolerations[*].key} {..requests.cpu}";
    assert_eq!(
        user.run(&format!("kubectl get deploy web -o jsonpath='{path}'")).trim(),
        "keep a 2"
    );
}

#[test]
fn a_bare_pod_is_made_anew_where_its_spec_cannot_change() {
    let mut user = User::with(&nodes(2));
    user.submit(create("Pod"), &[("Node selector", "topology.kubernetes.io/zone=a")]);
    assert_eq!(pods_on(&user), [1, 0]);
    user.submit(
        FormId::Edit(Subject::pod("default", "pod")),
        &[("Node selector", "topology.kubernetes.io/zone=b")],
    );
    assert_eq!(pods_on(&user), [0, 1]);
}

#[test]
fn plugins_switch_off_and_on_again() {
    let mut user =
        User::with(&(nodes(1) + &deployment("web", 1, "1", "nodeSelector: {disk: ssd},")));
    assert_eq!(user.frame().cluster.pending.len(), 1);
    user.overview();
    user.click("NodeAffinity");
    user.wait(1);
    says(&user.overview(), &["1 plugin off", "Retry storm"]);
    user.click("NodeAffinity");
    says(&user.overview(), &["all plugins on"]);
}

#[test]
fn the_scheduler_form_sets_weights_and_arguments() {
    let mut user = User::with(&nodes(2));
    let entries = [
        ("Profiles > Scoring by resources", "MostAllocated"),
        ("Profiles > NodeResourcesFit > Score weight", "5"),
        ("Profiles > PodTopologySpread > Score weight", "0"),
    ];
    user.submit(create("KubeSchedulerConfiguration"), &entries);
    user.submit(create("Deployment"), &[]);
    assert!(pods_on(&user).contains(&3), "{:?}", pods_on(&user));
    let last = user.nodes().into_iter().flat_map(|node| &node.pods).last().unwrap().pod.clone();
    let why = user.select(last);
    assert!(why.contains("NodeResourcesFit ×5") && !why.contains("PodTopologySpread"), "{why}");
}

#[test]
fn a_strategy_that_is_switched_on_moves_a_pod() {
    for by_form in [false, true] {
        let mut user = User::with(&(nodes(2) + &deployment("web", 2, "1", "")));
        user.run("kubectl taint node n1 old:NoSchedule");
        if by_form {
            user.submit(
                create("DeschedulerPolicy"),
                &[("Profiles > RemovePodsViolatingNodeTaints", "on")],
            );
        } else {
            user.click("RemovePodsViolatingNodeTaints");
        }
        user.panel(Panel::Descheduler);
        user.click("Run a round now");
        user.wait(5);
        assert_eq!(pods_on(&user), [0, 2]);
        says(
            &user.panel(Panel::Descheduler),
            &["1 evicted", "The node has the taint old:NoSchedule"],
        );
    }
}

#[test]
fn every_strategy_starts_with_arguments_that_are_valid() {
    for strategy in podyard_engine::descheduler::Strategy::all() {
        let mut user = User::with(&nodes(2));
        user.submit(
            create("DeschedulerPolicy"),
            &[(&format!("Profiles > {}", strategy.name()), "on")],
        );
        assert!(
            user.overview().contains("1 of 10 strategies") && !user.overview().contains("notice"),
            "{}",
            user.overview()
        );
    }
}

#[test]
fn a_preset_sets_its_quirks_and_clears_the_others() {
    let mut user = User::with(&(nodes(1) + &story("quirks: [kubelet-legacy-reasons]")));
    says(&user.overview(), &["with the quirks of OpenShift 1.0"]);
    user.click("OpenShift 4.4");
    says(&user.overview(), &["with the quirks of OpenShift 4.4"]);
    assert_eq!(user.steps().len(), 3);
}

#[test]
fn kubectl_edit_opens_the_editor_and_is_saved_as_a_patch() {
    let mut user = User::with(&(nodes(1) + &deployment("web", 1, "1", "")));
    let Some(Answer::Form(mut form)) = user.ask(Request::Type("kubectl edit deploy web".into()))
    else {
        panic!()
    };
    let Input::Text { value, .. } = &mut form.fields[0].input else { panic!() };
    *value = value.replacen("replicas: 1", "replicas: 3", 1);
    user.done(Request::Submit(form));
    assert_eq!((user.steps().len(), user.frame().cluster.pod_count), (1, 3));
    says(user.steps()[0], &["kubectl patch", "\"replicas\":3"]);
}

#[test]
fn a_form_does_not_undo_what_happened_while_it_was_open() {
    let steps = story("steps: [kubectl scale deploy web --replicas=3]");
    let mut user = User::with(&(nodes(2) + &deployment("web", 1, "1", "") + &steps));
    user.seek(0);
    let mut form = user.form(FormId::Edit(web()));
    user.wait(10);
    fill(&mut form.fields, "Image", "new");
    user.done(Request::Submit(form));
    user.wait(30);
    assert_eq!((user.steps().len(), user.frame().cluster.pod_count), (2, 3));
}

#[test]
fn further_containers_are_added_changed_and_removed_beside_the_first() {
    let mut user = User::with(&(nodes(1) + &deployment("web", 1, "1", "")));
    let more = "Limits, GPUs and more containers > More containers";
    let requests = format!("{more} > Requests");
    for (changes, used) in [
        (vec![(more, "+"), (&requests, "cpu=500m")], "1.5 / 4 CPU"),
        (vec![("CPU request", "200m"), (&requests, "cpu=100m")], "0.3 / 4 CPU"),
        (vec![(more, "-")], "0.2 / 4 CPU"),
    ] {
        user.submit(FormId::Edit(Subject::new("Deployment", "default", "web")), &changes);
        user.wait(10);
        assert_eq!(user.node("n1").meters[0].text, used);
    }
}

#[test]
fn a_node_changes_all_at_once() {
    let web = deployment("web", 5, "500m", "nodeSelector: {disk: ssd},");
    let mut user = User::with(&(nodes(1) + &web));
    let taint = [("Taints", "+"), ("Taints > Key", "a"), ("Taints > Effect", "PreferNoSchedule")];
    let edit = [&[("Labels", "disk=ssd"), ("CPU", "1")], &taint[..]].concat();
    user.submit(FormId::Edit(Subject::node("n1")), &edit);
    user.wait(5);
    assert_eq!(
        (user.steps().len(), &*user.node("n1").lids[0].in_full),
        (1, "Taint a:PreferNoSchedule")
    );
    assert_eq!((pods_on(&user), user.frame().cluster.pending_count), (vec![2], 3));
}

#[test]
fn memory_without_a_unit_shows_as_bytes() {
    let mut user = User::with(&nodes(1));
    user.submit(FormId::Edit(Subject::node("n1")), &[("Memory", "16")]);
    assert_eq!(user.node("n1").meters[1].text, "0 / 16 bytes");
}

#[test]
fn copies_that_fail_alike_are_refused_once() {
    let mut user = User::with(&nodes(1));
    let mut form = user.form(create("Node"));
    fill(&mut form.fields, "How many", "5");
    fill(&mut form.fields, "Labels", "disk=fast ssd");
    assert_eq!(user.refused(Request::Submit(form)).message.matches("fast ssd").count(), 1);
}

#[test]
fn one_undo_takes_back_every_command_of_a_form() {
    let mut user = User::with(&(nodes(1) + &deployment("web", 1, "1", "")));
    user.submit(FormId::Edit(web()), &[("Replicas", "2"), ("CPU request", "200m")]);
    assert_eq!(user.steps().len(), 2);
    user.done(Request::Undo);
    assert!(user.steps().is_empty() && user.frame().cluster.pod_count == 1);
}

/// The refusal of a form that was filled in so, and the label of the field at fault.
fn fault(id: FormId, entries: &[(&str, &str)]) -> (Option<String>, String) {
    let pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: bare}, \
               spec: {containers: [{name: c, image: i}]}}\n";
    let mut user = User::with(&(nodes(1) + &deployment("web", 1, "1", "") + pod));
    user.run("kubectl cordon n1");
    let mut form = user.form(id);
    for (path, value) in entries {
        fill(&mut form.fields, path, value);
    }
    let problem = user.refused(Request::Submit(form.clone()));
    let label = problem.field.map(|path| form.field_mut(&path).unwrap().label.clone());
    (label, problem.message)
}

#[test]
fn an_error_belongs_to_the_field_that_was_filled_in_wrongly() {
    let n1 = || Subject::node("n1");
    let cases = [
        (create("Pod"), "CPU request", "lots", "write a number"),
        (create("Pod"), "Name", "bare", "already exists"),
        (create("Pod"), "How it behaves > Ready after", "soon", "duration"),
        (create("Deployment"), "Name", "My App", "My App"),
        (create("Deployment"), "Pod labels", "app=a b", "a b"),
        (create("Deployment"), "Replicas", "-1", "greater than or equal to 0"),
        (create("Deployment"), "Rollout > Most extra pods", "many", "percentage"),
        (create("CronJob"), "Schedule", "often", "often"),
        (create("CronJob"), "Memory request", "1 GB", "write a number"),
        (create("Node"), "How many", "0", "from 1 to"),
        (create("Node"), "GPUs, disk and images > nvidia.com/gpu", "two", "two"),
        (FormId::Edit(web()), "Replicas", "1.5", "not a whole number"),
        (FormId::Edit(web()), "Node selector", "a=b, disk=fast ssd", "disk: "),
        (FormId::Edit(n1()), "CPU", "four", "four"),
        (FormId::Edit(Subject::pod("default", "bare")), "CPU request", "lots", "lots"),
        (FormId::Label(n1()), "Key", "a b", "a b"),
        (FormId::Taint("n1".into()), "Key", "", "empty"),
        (FormId::Step(0), "Seconds that pass afterwards", "ages", "ages"),
        (FormId::Story, "Seed", "-1", "negative"),
    ];
    for (id, path, value, complaint) in cases {
        let (label, message) = fault(id, &[(path, value)]);
        assert_eq!(label.as_deref(), path.rsplit(" > ").next(), "{message}");
        says(&message, &[complaint]);
    }
}

#[test]
fn an_error_finds_its_field_in_lists_and_behind_switches() {
    let containers = "Limits, GPUs and more containers > More containers";
    let limits = format!("{containers} > Limits");
    let strategy = "Profiles > LowNodeUtilization";
    let threshold = format!("{strategy} > Underused: CPU % under");
    let shape = "Profiles > Arguments of the plugins > Percent of nodes to score";
    let cases = [
        (create("Pod"), vec![(containers, "+"), (&limits, "cpu=lots")]),
        (FormId::Edit(Subject::node("n1")), vec![("Taints", "+"), ("Taints > Key", "a b")]),
        (FormId::Label(Subject::node("n1")), vec![("Key", "a"), ("Value", "b c")]),
        (create("DeschedulerPolicy"), vec![(strategy, "on"), (&threshold, "200")]),
        (create("KubeSchedulerConfiguration"), vec![(shape, "200")]),
    ];
    for (id, entries) in cases {
        let (label, message) = fault(id, &entries);
        let (path, _) = entries.last().unwrap();
        assert_eq!(label.as_deref(), path.rsplit(" > ").next(), "{message}");
    }
}

#[test]
fn a_refusal_by_admission_belongs_to_no_field() {
    let (label, message) = fault(create("Pod"), &[("Priority class", "unknown")]);
    assert_eq!(label, None);
    says(&message, &["forbidden", "unknown"]);
}

#[test]
fn the_form_of_the_autoscalers_flags_starts_from_those_in_force() {
    let group =
        "---\n{apiVersion: podyard/v1, kind: NodeGroup, metadata: {name: g}, spec: {max: 1}}\n";
    let host = "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {selector: \
                {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: \
                [{name: a, image: a, args: [--expander=most-pods, --max-nodes-total=7]}]}}}}\n";
    let mut user = User::with(&(nodes(1) + group + host));
    let fields = format!("{:?}", user.form(create("ClusterAutoscaler")).fields);
    assert!(fields.contains("\"7\""), "{fields}");
}
