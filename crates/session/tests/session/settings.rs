//! The scheduler's settings, and the fields that people trip over.

use podyard_view::*;

use crate::user::*;

fn create(kind: &str) -> FormId {
    FormId::Create(kind.into())
}

/// Adds a Deployment of four and removes it again. Gives how many nodes it took.
fn nodes_taken(user: &mut User) -> usize {
    user.submit(create("Deployment"), &[("Replicas", "4")]);
    let count = user.run(
        "kubectl get pods -o custom-columns=N:.spec.nodeName --no-headers | sort | uniq | wc -l",
    );
    user.run("kubectl delete deployment web");
    count.trim().parse().unwrap()
}

fn refusal(user: &mut User, id: FormId, label: &str, value: &str) -> String {
    let mut form = user.form(id);
    fill(&mut form.fields, label, value);
    let problem = user.refused(Request::Submit(form.clone()));
    assert_eq!(form.field_mut(&problem.field.unwrap()).unwrap().label, label);
    problem.message
}

fn field(form: &Form, label: &str) -> (String, Vec<String>) {
    match &form.fields.iter().find(|field| field.label == label).unwrap().input {
        Input::Text { value, suggestions, .. } => (value.clone(), suggestions.clone()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn most_allocated_is_said_to_lose_to_the_spread_and_one_switch_really_packs() {
    let mut user = User::with(&nodes(3));
    let scoring = ("Profiles > Scoring by resources", "MostAllocated");
    user.submit(create("KubeSchedulerConfiguration"), &[scoring]);
    assert_eq!(nodes_taken(&mut user), 3);
    says(
        &user.overview(),
        &["Scheduler MostAllocated against the default spread", "still spreads"],
    );
    user.click("Pack pods");
    assert_eq!(nodes_taken(&mut user), 1);
    says(&user.overview(), &["Scheduler packs pods"]);
    user.click("Pack pods");
    assert_eq!(nodes_taken(&mut user), 3);
    says(&user.overview(), &["Scheduler all plugins on"]);
}

#[test]
fn a_switch_keeps_openshifts_profile_and_a_profile_replaces_the_switches() {
    let mut user = User::with(&nodes(3));
    user.submit(create("Scheduler"), &[("Profile", "HighNodeUtilization")]);
    says(&user.overview(), &["Scheduler OpenShift's HighNodeUtilization"]);
    let taken = nodes_taken(&mut user);
    user.click("NodePorts");
    says(&user.overview(), &["Scheduler MostAllocated", "2 plugins off"]);
    says(&user.text(), &["weight: 5"]);
    assert_eq!(nodes_taken(&mut user), taken);

    user.submit(create("Scheduler"), &[("Default node selector", "a=b")]);
    says(&user.overview(), &["2 plugins off"]);
    user.submit(create("Scheduler"), &[]);
    says(&user.overview(), &["Scheduler OpenShift's HighNodeUtilization"]);
    user.click("NodePorts");
    user.submit(create("Scheduler"), &[("Profile", "NoScoring"), ("Default node selector", "")]);
    says(&user.overview(), &["Scheduler OpenShift's NoScoring"]);
    user.click("NodePorts");
    user.submit(create("Pod"), &[]);
    says(&user.select(Subject::pod("default", "pod")), &["the first node that fitted"]);
}

#[test]
fn a_node_has_a_zone_field_and_label_fields_suggest() {
    let mut user = User::with(&(nodes(2) + &deployment("web", 1, "1", "")));
    user.submit(create("Node"), &[("Name", "new"), ("Zone", "d"), ("Labels", "disk=ssd")]);
    let edit = FormId::Edit(Subject::node("new"));
    let form = user.form(edit.clone());
    assert_eq!(field(&form, "Zone"), ("d".into(), vec!["a".into(), "b".into(), "d".into()]));
    assert!(!field(&form, "Labels").0.contains("zone"));
    let selectors = field(&user.form(create("Pod")), "Node selector").1;
    says(&selectors.join(" "), &["disk=ssd", "topology.kubernetes.io/zone=d"]);
    let of_pods = field(&user.form(create("PodDisruptionBudget")), "Pods with").1;
    assert_eq!(of_pods, ["app=web", "topology.kubernetes.io/zone=a"]);

    says(&refusal(&mut user, edit.clone(), "Zone", "far away"), &["use letters"]);
    user.submit(edit.clone(), &[("Zone", "e")]);
    user.submit(edit, &[("Zone", "")]);
    let label = "kubectl label node new topology.kubernetes.io/zone";
    assert_eq!(user.steps()[1..], [format!("{label}=e --overwrite"), format!("{label}-")]);
}

#[test]
fn a_selector_with_a_short_key_is_told_the_whole_one() {
    let mut user = User::with(&nodes(1));
    user.submit(create("Pod"), &[("Node selector", "zone=a")]);
    let why = user.select(Subject::pod("default", "pod"));
    says(&why, &["no zone label (it has topology.kubernetes.io/zone=a"]);
}

#[test]
fn a_wrong_value_is_refused_at_its_field_in_plain_words() {
    let mut user = User::with(&nodes(1));
    let cases = [
        (create("Node"), "Memory", "16GB", "16Gi"),
        (create("Node"), "Name", "Node A", "small letters"),
        (create("Node"), "Most pods", "1.5", "whole number"),
        (create("Node"), "Labels", "a b=c", "use letters"),
        (create("Namespace"), "Name", "a.b", "small letters"),
        (create("Deployment"), "CPU request", "abc", "250m"),
        (FormId::Label(Subject::node("n1")), "Key", "a b", "use letters"),
        (FormId::Taint("n1".into()), "Key", "a b", "use letters"),
    ];
    for (id, label, value, advice) in cases {
        let message = refusal(&mut user, id, label, value);
        says(&message, &[advice]);
        assert!(!message.contains("reg"), "{message}");
    }
}

#[test]
fn a_jobs_requests_change_by_making_it_anew() {
    let mut user = User::with(&nodes(1));
    user.submit(create("Job"), &[("CPU request", "9")]);
    let edit = FormId::Edit(Subject::new("Job", "default", "batch"));
    says(&refusal(&mut user, edit.clone(), "CPU request", "abc"), &["250m"]);
    user.submit(edit.clone(), &[("CPU request", "1")]);
    let pods = user.run("kubectl get pods --no-headers");
    assert!(pods.contains("Running") && pods.lines().count() == 1, "{pods}");
    user.submit(edit, &[("At a time", "2")]);
    says(user.steps().last().unwrap(), &["kubectl patch job"]);
}
