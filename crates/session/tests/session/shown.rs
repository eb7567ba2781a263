//! What the panels, the steps and the odds lead with.

use podyard_view::*;

use crate::user::*;

fn odds(example: &str) -> String {
    let Some(Answer::Odds(odds)) = User::example(example, None).ask(Request::Odds) else {
        panic!()
    };
    text(&odds)
}

#[test]
fn odds_say_what_every_seed_does_and_ignore_generated_names() {
    let ownerless = odds("descheduler-ownerless-pod");
    assert!(!ownerless.contains("Outcome 4"), "{ownerless}");
    says(ownerless.split("Outcome 2").next().unwrap(), &["ll 100 seeds", "Protected pod evicted"]);
    let storm = odds("host-port-retry-storm");
    assert!(storm.starts_with("With all 100 seeds, so not by chance\nRetry storm"), "{storm}");
}

#[test]
fn the_opening_panels_name_the_cause() {
    let decisions = User::example("cordoned-node-gets-pods", None).panel(Panel::Decisions);
    says(&decisions, &["never heard of the cordon", "node-1 Cordoned"]);
    let heeded = User::example("cordoned-node-gets-pods", Some("expected")).panel(Panel::Decisions);
    assert!(!heeded.contains("Cordon ignored"));
    let mut plain = User::example("daemonset-desired-count", Some("plain-kubernetes"));
    let panel = plain.panel(Panel::DaemonSets);
    let row = panel.lines().find(|row| row.contains("Desired, pending")).unwrap();
    says(row, &["nodeSelector asks for node-role.kubernetes.io/compute=true"]);
}

#[test]
fn restarting_the_descheduler_makes_it_read_the_nodes_anew() {
    let mut user = User::example("descheduler-node-affinity", None);
    let on_worker_3 = "kubectl get pods -o wide | grep -c worker-3";
    assert_eq!(user.run(on_worker_3), "0\n");
    user.click("Restart it");
    user.wait(30);
    assert_eq!(user.run(on_worker_3), "2\n");
    says(&User::with(&nodes(1)).run("descheduler restart"), &["no descheduler is running"]);
}

#[test]
fn a_step_says_what_it_creates() {
    let mut user = User::with(&nodes(1));
    user.submit(FormId::Create("Node".into()), &[("How many", "3")]);
    user.submit(FormId::Create("Deployment".into()), &[]);
    let steps = &user.frame().story.steps;
    says(&text(&steps[0].note), &["Node node-1 and 2 more\n"]);
    says(&text(&steps[1].note), &["Deployment web\n"]);
}

#[test]
fn a_fix_that_replaces_the_selected_pod_selects_its_workload() {
    let mut user = User::with(&(nodes(1) + &deployment("web", 1, "1", "nodeSelector: {a: b},")));
    let select_the_pod = |user: &mut User| {
        let name = user.run("kubectl get pods -o jsonpath={.items[0].metadata.name}");
        user.select(Subject::pod("default", &name));
        name
    };
    let name = select_the_pod(&mut user);
    user.run("kubectl label node n1 c=d");
    user.run(&format!("kubectl delete pod {name}"));
    assert_eq!(user.focus.selection, Some(Subject::pod("default", &name)));

    select_the_pod(&mut user);
    let fixes = actions(&user.fixes());
    let patch =
        fixes.into_iter().find(|fix| format!("{:?}", fix.intent).contains("patch deployment"));
    user.follow(patch.unwrap().intent);
    user.wait(5);
    assert_eq!(user.frame().inspector.subject, Some(web()));
    says(&text(&user.frame().inspector.body), &["Ready 1"]);
}
