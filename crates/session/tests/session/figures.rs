use podyard_view::{Answer, Moment, Request, Source};

use crate::user::*;

fn figure(name: &str) -> User {
    let path = format!("{}/../../docs/figures/{name}.yaml", env!("CARGO_MANIFEST_DIR"));
    let mut user = User::with(&std::fs::read_to_string(path).unwrap());
    user.ask(Request::Seek(Moment::End));
    user
}

fn caption(user: &User) -> &str {
    &user.frame().outcome.caption.text
}

fn turn<'a>(user: &'a mut User, label: &str, value: &str) -> &'a str {
    let knobs = &user.frame().outcome.knobs;
    let knob = knobs.iter().position(|knob| knob.label == label).unwrap();
    let position = knobs[knob].position_called(value).unwrap();
    user.done(Request::Turn { knob, position });
    caption(user)
}

fn with_controls(controls: &str) -> String {
    story(&format!("controls: [{controls}]")) + &nodes(2) + &deployment("web", 2, "1", "")
}

#[test]
fn the_guide_is_right_about_requests_selectors_and_taints() {
    let mut user = figure("requests");
    assert_eq!(caption(&user), "1 web pod is Pending. Every node: not enough CPU.");
    turn(&mut user, "CPU request", "2000m");
    assert_eq!(
        turn(&mut user, "Replicas", "6"),
        "web runs: 2 on node-1, 2 on node-2 and 2 on node-3."
    );
    says(turn(&mut user, "CPU request", "4500m"), &["6 web pods are Pending"]);

    let mut user = figure("selectors");
    assert_eq!(
        caption(&user),
        "web runs: 3 on node-1 and 3 on node-3. node-2: labels do not match."
    );
    says(turn(&mut user, "Replicas", "9"), &["1 web pod is Pending"]);
    says(turn(&mut user, "Wants disk", "nvme"), &["9 web pods", "Every node: labels do not match"]);

    let mut user = figure("taints");
    says(caption(&user), &["1 web pod is Pending", "gpu-1: taint not tolerated"]);
    says(turn(&mut user, "Tolerates the taint", "true"), &["web runs", "on gpu-1"]);
    assert!(!turn(&mut user, "Replicas", "1").contains("gpu-1"));
}

#[test]
fn the_guide_is_right_about_scores_spread_and_anti_affinity() {
    let mut user = figure("scores");
    says(caption(&user), &["web went to node-1", "NodeResourcesFit"]);
    says(turn(&mut user, "Pods on node-1", "4"), &["web went to node-2"]);
    says(turn(&mut user, "Prefers ssd", "true"), &["web went to node-3", "NodeAffinity"]);

    let mut user = figure("spread");
    says(caption(&user), &["1 web pod is Pending", ": spread too uneven"]);
    says(turn(&mut user, "maxSkew", "2"), &["web runs", "1 on node-c"]);

    let mut user = figure("anti-affinity");
    assert_eq!(caption(&user), "1 web pod is Pending. Every node: anti-affinity.");
    says(turn(&mut user, "Apart", "preferred"), &["web runs", "2 on"]);
}

#[test]
fn the_guide_is_right_about_preemption_and_budgets() {
    let mut user = figure("preemption");
    says(caption(&user), &["1 web pod is Pending"]);
    says(turn(&mut user, "web has priority", "true"), &["evicted 2 batch pods", "2 Pending"]);
    says(turn(&mut user, "Its CPUs", "5"), &["1 web pod is Pending"]);
    assert_eq!(user.frame().outcome.ready_pods, 8);

    let mut user = figure("budgets");
    says(caption(&user), &["The drain of node-1 is stuck", "needs 3 healthy pods and has 3"]);
    says(turn(&mut user, "Replicas", "4"), &["web runs", "node-1: cordoned"]);
    turn(&mut user, "Replicas", "3");
    says(turn(&mut user, "minAvailable", "2"), &["node-1: cordoned"]);
}

#[test]
fn a_control_that_is_a_command_takes_back_its_own_last_step_and_a_button_does_not() {
    let mut user = User::with(&with_controls(
        "{label: Size, min: 1, max: 5, initial: 2, run: 'kubectl scale deploy web --replicas={value}'}, \
         {label: Closed, type: switch, options: [{run: kubectl uncordon n1}, {run: kubectl cordon n1}]}, \
         {label: Restart, run: kubectl rollout restart deploy web}",
    ));
    assert_eq!(user.frame().outcome.knobs[0].value, "2");
    turn(&mut user, "Size", "3");
    turn(&mut user, "Size", "5");
    turn(&mut user, "Closed", "true");
    turn(&mut user, "Restart", "");
    turn(&mut user, "Restart", "");
    assert_eq!(user.steps()[..2], ["kubectl scale deploy web --replicas=5", "kubectl cordon n1"]);
    assert_eq!(user.steps().len(), 4);

    let Some(Answer::Share(share)) = user.ask(Request::Share { anonymise: false }) else {
        panic!()
    };
    let mut reader = User::open(Source::Link(share.fragment), None);
    let values: Vec<_> = reader.frame().outcome.knobs.iter().map(|it| it.value.clone()).collect();
    assert_eq!(values[..2], ["5", "true"]);
    turn(&mut reader, "Size", "1");
    assert_eq!(reader.frame().outcome.ready_pods, 1);
}

#[test]
fn a_controls_values_are_as_private_as_their_field() {
    let mut user = User::with(&with_controls(
        "{label: Env, object: deploy/web, field: 'spec.template.spec.containers[0].env', options: \
           [{label: a, value: [{name: A, value: hunter2}]}, {label: b, value: [{name: A, value: hunter3}]}]}, \
         {label: Set, run: kubectl set env deploy/web A=hunter4}",
    ));
    let Some(Answer::Share(share)) = user.ask(Request::Share { anonymise: false }) else {
        panic!()
    };
    assert!(share.text.contains("label: Env") && !share.text.contains("hunter"), "{}", share.text);
    let Some(Answer::Share(share)) = user.ask(Request::Share { anonymise: true }) else { panic!() };
    assert!(!(share.text + &share.poster).contains("web"));
}

#[test]
fn a_control_that_cannot_work_is_refused_with_the_cause() {
    let faults = [
        ("{label: A, max: 3}", "either object and field, or a run"),
        ("{label: A, max: 3, run: kubectl get pods}", "{value}"),
        (
            "{label: A, object: deploy/web, field: spec.replicas, max: 9000000000}",
            "2 to 201 positions",
        ),
        ("{label: A, object: deploy/web, field: spec.replicas, max: 3, step: 0}", "1 or more"),
    ];
    for (control, cause) in faults {
        let source = Source::Text(with_controls(control));
        let problem = User::default().refused(Request::Open {
            release: None,
            source,
            variant: None,
            at: None,
        });
        says(&problem.message, &[cause]);
    }
    let mut user = User::with(&with_controls(
        "{label: A, object: deploy/web, field: spec.replicas, min: -1, max: 3}",
    ));
    says(&user.refused(Request::Turn { knob: 0, position: 0 }).message, &["replicas"]);
    assert_eq!(user.frame().outcome.knobs[0].value, "2");
}

#[test]
fn a_controls_command_is_followed_until_the_cluster_is_at_rest() {
    let mut user = User::with(&with_controls(
        "{label: Fail, type: switch, options: [{run: kubelet start n1}, {run: kubelet stop n1}]}",
    ));
    says(turn(&mut user, "Fail", "true"), &["n1 is down. Its pods were evicted"]);
    assert_eq!(user.frame().outcome.ready_pods, 2);
    user.seek(10_000);
    says(caption(&user), &["It keeps 1 pod that nothing has evicted yet"]);
}

#[test]
fn a_control_with_nothing_to_set_is_a_notice_and_refuses_to_move() {
    let faults = [
        ("deploy/wob", "spec.replicas", "names Deployment default/wob"),
        ("deploy/web", "spec.template.spec.containers[3].image", "no place"),
    ];
    for (object, field, cause) in faults {
        let control = format!("{{label: A, object: {object}, field: '{field}', max: 3}}");
        let mut user = User::with(&with_controls(&control));
        says(&user.overview(), &[cause]);
        says(&user.refused(Request::Turn { knob: 0, position: 1 }).message, &[cause]);
    }
}

#[test]
fn a_figures_text_keeps_its_layout_and_takes_edits_made_meanwhile() {
    let mut user = figure("requests");
    let base = user.text();
    turn(&mut user, "Replicas", "2");
    user.run("kubectl cordon node-1");
    says(&user.text(), &["- {label: Replicas, object: deployment/web", "replicas: 2"]);
    let text = base.replace("title: Requests", "title: Mine");
    user.done(Request::Rewrite(podyard_view::Unapplied { text, base }));
    assert_eq!((&*user.frame().story.title, user.steps().len()), ("Mine", 1));
}

#[test]
fn a_slider_takes_quoted_numbers_and_its_poster_keeps_any_label_as_text() {
    let control = "{label: '<b>🚀', object: deploy/web, field: spec.replicas, min: '1', max: '3'}";
    let mut user = User::with(&with_controls(control));
    assert_eq!(user.frame().outcome.knobs[0].positions, ["1", "2", "3"]);
    let Some(Answer::Share(share)) = user.ask(Request::Share { anonymise: false }) else {
        panic!()
    };
    says(&share.poster, &["&lt;b&gt;🚀: 2"]);
}
