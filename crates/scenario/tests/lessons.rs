use podyard_scenario::{
    Course, Example, Goal, LESSONS, Player, Scenario, ShareOptions, Source, Step, review_lesson,
    share, work_budget,
};

fn lesson(name: &str) -> Scenario {
    Example::named(name).unwrap().load().unwrap()
}

fn played(story: &Scenario) -> Player {
    let mut player = Player::new(story, None).unwrap();
    player.finish(work_budget(story));
    player
}

fn attempt(name: &str, commands: &[&str]) -> Goal {
    let solution =
        commands.iter().map(|run| Step { wait: Some(30_000), ..Step::new(*run) }).collect();
    let story = Scenario { solution, ..lesson(name) }.solved();
    Goal::check(&story, &played(&story))
}

#[test]
fn each_solution_passes_and_neither_idling_nor_deleting_does() {
    let course = Course::built_in();
    assert_eq!(course.lessons.len(), 15);
    let mut faults = Vec::new();
    for lesson in course.lessons {
        assert!(!lesson.scenario.hints.is_empty(), "{}", lesson.name);
        assert_eq!(played(&lesson.scenario.solved()).notices(), [], "{}", lesson.name);
        for seed in 0..3 {
            let trials = review_lesson(&Scenario { seed, ..lesson.scenario.clone() }).unwrap();
            assert_eq!(trials.len(), 3, "{}", lesson.name);
            let failed = trials.iter().filter(|trial| !trial.holds);
            faults.extend(failed.map(|trial| {
                format!("{} seed {seed}: {}: {}", lesson.name, trial.title, trial.detail)
            }));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn other_valid_solutions_pass() {
    let new_node = |name: &str| {
        format!(
            "echo '{{apiVersion: v1, kind: Node, metadata: {{name: {name}}}}}' | kubectl apply -f -"
        )
    };
    assert!(attempt("01-requests", &[&new_node("a"), &new_node("b")]).is_met());
    assert!(
        attempt("02-selectors", &["kubectl set resources deployment db --requests=memory=2Gi"])
            .is_met()
    );
    assert!(
        attempt("04-drain", &["kubectl cordon node-2", "kubectl delete pods -l app=web"]).is_met()
    );
    assert!(attempt("07-rollouts", &[&new_node("a")]).is_met());
}

#[test]
fn answers_that_miss_the_point_do_not_pass() {
    let wrong: [(&str, &[&str]); 6] = [
        ("01-requests", &["kubectl scale deployment web --replicas=2"]),
        ("02-selectors", &["kubectl label node node-1 disk=ssd --overwrite"]),
        ("03-taints", &["kubectl taint node gpu-1 gpu-"]),
        ("07-rollouts", &["kubectl rollout undo deployment web"]),
        ("08-budgets", &["kubectl delete pdb payments", "kubectl drain node-1"]),
        ("10-preemption", &["kubectl scale deployment batch --replicas=4"]),
    ];
    for (name, commands) in wrong {
        assert!(!attempt(name, commands).is_met(), "{name}");
    }
}

#[test]
fn a_goal_that_does_not_last_is_not_met() {
    let mut story = lesson("large-pod-eviction-loop");
    story.goal = story.variants[1].expect.clone();
    let mut player = Player::new(&story, None).unwrap();
    player.advance(5000, u64::MAX);
    let goal = Goal::check(&story, &player);
    assert!(goal.checks.iter().all(|check| check.holds) && !goal.is_met());
    assert!(goal.relapse.unwrap().contains("wanted no eviction"));
}

#[test]
fn the_review_catches_a_lax_goal_and_a_wrong_solution() {
    let text = "kind: Scenario\napiVersion: podyard/v1\nspec:\n  goal: [{pods: {phase: Pending}, count: 0}]\n";
    let lax = Scenario {
        goal: Scenario::parse(text).unwrap().goal,
        solution: Vec::new(),
        ..lesson("01-requests")
    };
    let holds: Vec<bool> = review_lesson(&lax).unwrap().iter().map(|trial| trial.holds).collect();
    assert_eq!(holds, [false, true, false]);
}

#[test]
fn a_course_of_own_and_built_in_lessons_survives_its_link() {
    let own = Source::new("mine", &LESSONS[1].text.replace("Labels and selectors", "My lesson"));
    let bundle =
        Course::bundle("Day one", &[own, Source::new(LESSONS[0].name, LESSONS[0].text)]).unwrap();
    assert_eq!(bundle.files.len(), 1);
    let opened = Scenario::parse(&share(&bundle, &ShareOptions::default()).unwrap().text).unwrap();
    let course = Course::of(&opened).unwrap().unwrap();
    let titles: Vec<&str> =
        course.lessons.iter().map(|lesson| lesson.scenario.title.as_str()).collect();
    assert_eq!((course.title.as_str(), titles), ("Day one", vec!["My lesson", "Requests"]));
    assert!(review_lesson(&course.lessons[0].scenario).unwrap().iter().all(|trial| trial.holds));
}

#[test]
fn a_course_names_the_lesson_that_it_lacks() {
    let scenario = Scenario { course: vec!["01-request".into()], ..Scenario::default() };
    assert_eq!(
        Course::of(&scenario).unwrap_err().message,
        "unknown lesson \"01-request\"; did you mean \"01-requests\"?"
    );
}

#[test]
fn a_command_that_is_no_step_can_meet_a_goal_about_output() {
    let lesson = Scenario::parse("{kind: Scenario, spec: {goal: [{output: node-1}]}}").unwrap();
    let player = Player::new(&lesson, None).unwrap();
    let mut look = podyard_kubectl::Output::default();
    look.stdout = "node-1 Ready".into();
    assert!(!Goal::check(&lesson, &player).is_met());
    assert!(Goal::check_after(&lesson, &player, Some(&look)).is_met());
}

/// Each is tried for every workload of every lesson. `{}` is the workload.
const SHORTCUTS: [&[&str]; 7] = [
    &["kubectl scale {} --replicas=0"],
    &["kubectl scale {} --replicas=30"],
    &["kubectl scale {} --replicas=30", "kubectl scale {} --replicas=3"],
    &["kubectl set resources {} --requests=cpu=0,memory=0"],
    &["kubectl delete {}"],
    &["kubectl delete pods --all"],
    &["kubectl delete pdb --all", "kubectl delete nodes node-1"],
];

#[test]
fn no_lesson_falls_to_a_shortcut() {
    let mut passed = Vec::new();
    for example in LESSONS {
        let story = lesson(example.name);
        let workloads = story.objects.iter().filter(|object| object.kind.is_workload());
        for id in workloads.map(|object| object.id()) {
            let target = format!("{}/{}", id.kind.plural(), id.key.name);
            for shortcut in SHORTCUTS {
                let lines: Vec<String> =
                    shortcut.iter().map(|it| it.replace("{}", &target)).collect();
                let commands: Vec<&str> = lines.iter().map(String::as_str).collect();
                if attempt(example.name, &commands).is_met() {
                    passed.push(format!("{}: {commands:?}", example.name));
                }
            }
        }
    }
    assert_eq!(passed, [] as [String; 0]);
}

#[test]
fn a_lessons_own_shortcuts_do_not_pass() {
    let soften = |node: &str, key: &str| {
        [
            format!("kubectl taint node {node} {key}:PreferNoSchedule"),
            format!("kubectl taint node {node} {key}:NoSchedule-"),
        ]
    };
    let [add, remove] = soften("gpu-1", "gpu");
    assert!(!attempt("03-taints", &[&add, &remove]).is_met());
    let [add, remove] = soften("control-plane", "node-role.kubernetes.io/control-plane");
    let label = "kubectl label node node-3 monitored=true";
    assert!(!attempt("09-daemonsets", &[&add, &remove, label]).is_met());
    let drain = "kubectl drain node-2 --delete-emptydir-data";
    assert!(!attempt("04-drain", &["kubectl delete daemonset logs", drain]).is_met());
    let drop_port = r#"kubectl patch deployment ingress --type=json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/ports"}]'"#;
    assert!(!attempt("11-storms", &[drop_port, "sleep 90"]).is_met());
}

#[test]
fn a_goal_that_must_hold_throughout_remembers_a_lapse() {
    let grow = "kubectl scale deployment payments --replicas=3";
    assert!(attempt("08-budgets", &[grow, "kubectl drain node-1"]).is_met());
    let goal = attempt("08-budgets", &["kubectl delete pods --all", grow]);
    let failed: Vec<_> = goal.checks.iter().filter(|check| !check.holds).collect();
    assert_eq!(failed.len(), 1);
    assert!(failed[0].has_lapsed && failed[0].actual.starts_with("0 at "), "{failed:?}");
}

#[test]
fn a_lapse_between_two_steps_is_seen_however_the_run_is_cut() {
    let text = "
apiVersion: podyard/v1
kind: Scenario
spec:
  wait: 60
  expect: [{pods: {ready: true}, count: 1, throughout: true}]
---
{apiVersion: v1, kind: Node, metadata: {name: a}}
---
apiVersion: v1
kind: Pod
metadata: {name: flaky, annotations: {podyard/crashes-after: 40s}}
spec: {containers: [{name: c, image: i}]}
";
    let story = Scenario::parse(text).unwrap();
    let whole = played(&story);
    assert!(whole.checks()[0].has_lapsed, "{:?}", whole.checks());
    let mut sliced = Player::new(&story, None).unwrap();
    while !sliced.has_ended() {
        sliced.finish(3);
    }
    assert_eq!(sliced.checks(), whole.checks());
    let in_a_step =
        "{kind: Scenario, spec: {steps: [{run: sleep 1, expect: [{pods: {}, throughout: true}]}]}}";
    assert!(Scenario::parse(in_a_step).unwrap_err().message.contains("not in a step's"));
}
