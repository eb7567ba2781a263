//! Nothing typed is lost: steps, edited text, its comments, and what a repeated key hides.

use podyard_view::*;

use crate::user::*;

const COMMENTED: &str = "\
# The cluster
apiVersion: v1
kind: Node   # roomy
metadata:  {name: n1}
---
# The story
apiVersion: podyard/v1
kind: Scenario
metadata: {name: mine}
spec:
    title:   'Mine'   # for now
    release: 1.34
    description: |
        Two lines,
        # and this is none of the comments.

    steps:
        # First this
        - kubectl cordon n1   # closes it

        # Then that
        - run: kubectl uncordon n1
          note: Open again  # a note
    # The end of the story
--- # the second node
{apiVersion: v1, kind: Node, metadata: {name: n2}}  # in brackets
";

fn comments(text: &str) -> Vec<&str> {
    let mut all: Vec<_> = text.lines().filter_map(|line| Some(line.split_once('#')?.1)).collect();
    all.sort_unstable();
    all
}

fn notices(user: &mut User) -> Vec<Notice> {
    let Some(Answer::Text(text)) = user.ask(Request::Text) else { panic!() };
    text.notices
}

#[test]
fn looking_adds_no_step_drops_none_and_saves_nothing() {
    let mut user = User::example("descheduler-ownerless-pod", None);
    user.seek(2000);
    let before = user.report();
    for (line, printed) in [
        ("kubectl get pods", "mypod-constrained"),
        ("oc describe node worker-1 | grep Name:", "worker-1"),
        ("kubectl get nodes -o name; kubectl get pods -o name", "pod/mypod-constrained"),
        ("kubectl gte pods", "gte"),
        ("kubect get pods", "kubect"),
        ("kubectl get pods --wdie", "--wdie"),
        ("kubectl cordon 'worker-1", "syntax error"),
        ("kubectl cordon wroker-1", "not found"),
    ] {
        assert_eq!(user.ask(Request::Type(line.into())), Some(Answer::Looked), "{line}");
        says(&user.printed(), &[printed]);
        assert_eq!((user.steps().len(), user.now()), (7, 2000), "{line}");
    }
    assert_eq!(user.report(), before);
    assert!(user.saved.is_none() && !user.frame().can_undo);
}

#[test]
fn a_count_in_the_terminal_agrees_with_the_picture() {
    let mut user = User::example("host-port-retry-storm", None);
    let before = user.frame().cluster.clone();
    user.ask(Request::Type("kubectl get pods --no-headers | grep -c HostPortConflict".into()));
    assert_eq!(user.printed(), "151\n");
    assert_eq!(user.frame().cluster, before);
}

#[test]
fn looks_stand_among_the_steps_in_the_terminal() {
    let mut user = User::with(&nodes(2));
    user.focus.panel = Some(Panel::Terminal);
    let lines = ["kubectl get nodes", "kubectl cordon n1", "kubectl get node n1", "kubectl get no"];
    for line in lines {
        user.run(line);
    }
    let shown: Vec<_> = user.frame().transcript.iter().map(|it| it.command.run.as_str()).collect();
    assert_eq!(shown, lines);
    assert_eq!(user.steps(), ["kubectl cordon n1"]);
}

#[test]
fn every_change_that_drops_steps_says_so() {
    let steps = story("steps: [kubectl cordon n1, kubectl cordon n2]");
    let mut user = User::with(&(nodes(3) + &steps));
    let base = user.text();
    let other_story = story("steps: [kubectl cordon n3]").into_bytes();
    for request in [
        Request::Type("kubectl cordon n3".into()),
        Request::Run(vec![Command { run: "kubectl cordon n3".into(), stdin: None }]),
        Request::Switch { name: "NodePorts".into(), on: false },
        Request::Include(vec![File { name: "other.yaml".into(), bytes: other_story }]),
        Request::Rewrite(Unapplied { text: nodes(3), base }),
    ] {
        user.seek(0);
        says(&user.done(request.clone()), &["in place of 2"]);
        assert_eq!(user.frame().dropped_steps, 2, "{request:?}");
        user.done(Request::Undo);
        assert_eq!((user.steps().len(), user.frame().dropped_steps), (2, 0));
    }
}

#[test]
fn applying_yaml_keeps_the_steps_made_since() {
    let mine = "kubectl label node n1 a=b";
    for (start, from, to, first_steps) in [
        (nodes(2), "n2", "n2", vec![]),
        (COMMENTED.into(), "'Mine'", "Ours", vec!["kubectl cordon n1", "kubectl uncordon n1"]),
        (COMMENTED.into(), "kubectl cordon n1", mine, vec![mine, "kubectl uncordon n1"]),
        (nodes(2) + &story("steps: [sleep 1]"), "sleep 1", mine, vec![mine]),
        (nodes(2) + &story("title: t"), "title: t", "steps: [sleep 2]", vec!["sleep 2"]),
    ] {
        let mut user = User::with(&start);
        let base = user.text();
        let text = base.replace(from, to) + "---\n# added\n" + &deployment("web", 1, "1", "");
        let typed = ["kubectl cordon n2", "kubectl taint node n2 a:NoSchedule"];
        for line in typed {
            user.run(line);
        }
        says(&user.done(Request::Rewrite(Unapplied { text, base })), &["kept the 2 steps"]);
        assert_eq!(user.steps(), [&first_steps[..], &typed].concat());
        assert!(user.node("n2").cordoned && user.frame().cluster.pod_count == 1);
        says(&user.text(), &["# added", to.trim_end_matches(']')]);
    }
}

#[test]
fn applying_yaml_keeps_a_fork_made_since() {
    let mut user = User::with(COMMENTED);
    let base = user.text();
    user.done(Request::Fork);
    user.run("kubectl cordon n2");
    user.done(Request::Rewrite(Unapplied { text: base.replace("'Mine'", "Ours"), base }));
    assert_eq!(user.frame().story.title, "Ours");
    assert_eq!(user.frame().story.variants, ["original", "what-if"]);
    assert_eq!(user.steps().len(), 3);
}

#[test]
fn a_command_adds_its_lines_and_leaves_the_others_as_typed() {
    let mut user = User::with(COMMENTED);
    user.run("kubectl cordon n2");
    let added = "# a note\n          wait: 5\n        - kubectl cordon n2\n";
    assert_eq!(user.text(), COMMENTED.replace("# a note\n", added));
    user.done(Request::Undo);
    assert_eq!(user.text(), COMMENTED);
}

#[test]
fn comments_survive_every_kind_of_change() {
    let mut user = User::with(COMMENTED);
    let check = |user: &mut User| {
        let text = user.text();
        assert_eq!(comments(&text), comments(COMMENTED), "{text}");
        says(&text, &["kind: Node   # roomy\nmetadata:  {name: n1}", "    description: |\n"]);
        let mut again = User::open(Source::Text(text), user.frame().story.variant.as_deref());
        again.seek(user.now());
        assert_eq!(again.report(), user.report());
    };
    let more = File { name: "more.yaml".into(), bytes: deployment("web", 1, "1", "").into() };
    for request in [
        Request::ChangeStep { index: 1, change: StepChange::Earlier },
        Request::Switch { name: "NodePorts".into(), on: false },
        Request::Seed(7),
        Request::Include(vec![more]),
        Request::AddStarterNodes,
        Request::ChangeStep { index: 0, change: StepChange::Remove },
        Request::Fork,
        Request::Type("kubectl scale deploy web --replicas=2".into()),
    ] {
        user.done(request);
        check(&mut user);
        user.ask(Request::Seek(Moment::End));
    }
    user.submit(FormId::Story, &[("Title", "Another")]);
    check(&mut user);
}

#[test]
fn a_step_moves_with_its_comments() {
    let mut user = User::with(COMMENTED);
    user.done(Request::ChangeStep { index: 1, change: StepChange::Earlier });
    let first = "# First this\n        - kubectl cordon n1   # closes it\n    # The end";
    says(&user.text(), &["steps:\n        # Then that\n        - run: kubectl uncordon", first]);
}

#[test]
fn every_example_keeps_its_text_through_a_command() {
    let Some(Answer::Examples(all)) = User::default().ask(Request::Examples) else { panic!() };
    for example in all {
        let mut user = User::example(&example.name, None);
        let before = user.text();
        user.run("kubectl create namespace added");
        let after = user.text();
        let (story, objects) = before.split_once("\n---\n").unwrap_or((&before, ""));
        let head: Vec<&str> = story.lines().take(4).collect();
        assert!(after.starts_with(&head.join("\n")) && after.ends_with(objects), "{after}");
        let again = User::open(Source::Text(after), None);
        assert_eq!(again.steps(), user.steps(), "{}", example.name);
    }
}

#[test]
fn comments_survive_in_texts_of_other_shapes() {
    let node = "# mine\napiVersion: v1\nkind: Node\nmetadata: {name: n1}\n";
    let scenario = "---\napiVersion: podyard/v1\nkind: Scenario\n";
    for text in [
        node.into(),
        node.replace('\n', "\r\n"),
        format!("It fails:\n```yaml\n{node}```\n"),
        format!("{node}{scenario}spec:\n  steps: # mine\n  title: é"),
        format!("{node}{scenario}spec: {{steps: [sleep 1, # mine\n  sleep 2]}}\n"),
        format!("{node}{scenario}spec:\n  steps: &all [sleep 1] # mine\n  solution: *all\n"),
        format!(
            "{node}---\nkind: List # mine\nitems: [{{apiVersion: podyard/v1, kind: Scenario}}]"
        ),
    ] {
        let mut user = User::with(&text);
        user.run("kubectl cordon n1");
        let after = user.text();
        assert_eq!(after.matches("# mine").count(), text.matches("# mine").count(), "{after}");
        assert!(User::with(&after).node("n1").cordoned, "{after}");
    }
}

#[test]
fn a_forgotten_separator_or_a_repeated_key_is_reported_with_its_line() {
    let node = |name: &str| format!("apiVersion: v1\nkind: Node\nmetadata: {{name: {name}}}\n");
    let json = "{\"apiVersion\": \"v1\", \"kind\": \"Node\",\n\"metadata\": {\"name\": \"a\",\n";
    let joined = node("a") + &node("b");
    for (text, line, words) in [
        (joined.clone(), 4, "no \"---\" before it, so Node a on line 1 is lost"),
        (format!("See:\n```\n{joined}```\n"), 6, "Node a on line 3 is lost"),
        (node("a") + "spec:\n  unschedulable: true\nspec: {}\n", 6, "\"spec\" is repeated"),
        (format!("{json}\"name\": \"b\"}}}}"), 3, "its value on line 2 is lost"),
        (node("c") + &story(&format!("files: {{a.yaml: {joined:?}}}")), 5, "line 4 of this input"),
    ] {
        let mut user = User::with(&text);
        says(&user.overview(), &["Part of the text is lost", &format!("line {line}: "), words]);
        let first = notices(&mut user).remove(0);
        assert_eq!((first.tone, first.line), (Tone::Bad, Some(line)));
    }
    let harmless = node("a") + "spec: {}\nspec: {}\n";
    assert_eq!(notices(&mut User::with(&harmless)), []);
}

#[test]
fn a_forgotten_separator_in_a_typed_heredoc_or_an_objects_editor_is_reported() {
    let mut user = User::with(&nodes(1));
    let node = |name: &str| format!("apiVersion: v1\nkind: Node\nmetadata: {{name: {name}}}\n");
    user.run(&format!("kubectl apply -f - <<EOF\n{}{}EOF", node("a"), node("b")));
    says(&user.overview(), &["Part of the text is lost", "line 4 of this input", "Node a"]);

    let mut form = user.form(FormId::Yaml(Subject::node("n1")));
    fill(&mut form.fields, "YAML", &(node("n1") + "spec: {unschedulable: true}\nspec: {}\n"));
    says(&user.refused(Request::Submit(form)).message, &["line 5", "repeated"]);
}

#[test]
fn a_look_that_takes_time_goes_on_as_the_clock_does() {
    let mut user = User::with(&nodes(1));
    user.ask(Request::Type("kubectl get nodes -o name; ".repeat(15)));
    assert_eq!(user.frame().transcript[0].state, CommandState::Running);
    for _ in 0..5 {
        user.wait(1);
    }
    assert_eq!(user.printed(), "node/n1\n".repeat(15));
    assert!(user.steps().is_empty());
}

#[test]
fn notices_follow_their_lines_and_a_lost_object_stays_in_the_text() {
    let text =
        story("title: t") + "---\nkind: Node\nmetadata: {name: a}\nkind: Nod\nmetadata: {}\n";
    let mut user = User::with(&(text + &nodes(1) + &deployment("w", 1, "1", "nodeSelecter: {},")));
    user.submit(FormId::Label(Subject::node("n1")), &[("Key", "a")]);
    let text = user.text();
    let lines: Vec<&str> = text.lines().collect();
    let marked: Vec<&str> =
        notices(&mut user).iter().map(|it| lines[it.line.unwrap() - 1]).collect();
    assert_eq!(marked[..2], ["kind: Nod", "kind: Nod"]);
    says(marked[2], &["nodeSelecter"]);
    says(&text, &["metadata: {name: a}"]);
}

#[test]
fn a_bad_value_in_another_variant_is_refused_and_an_old_one_explained() {
    let bad =
        "{apiVersion: v1, kind: Node, metadata: {name: b}, status: {allocatable: {cpu: much}}}";
    let text =
        nodes(1) + &story(&format!("variants: [{{name: a}}, {{name: b, objects: [{bad}]}}]"));
    let mut user = User::with(&nodes(1));
    let request = user.rewriting(&text);
    let problem = user.refused(request);
    says(&problem.message, &["variant b", "much"]);
    assert_eq!(problem.line, Some(4));

    let mut user = User::with(&text);
    user.focus.compare = Some("b".into());
    says(&user.overview(), &["The variant b cannot run", "much"]);
}

#[test]
fn two_half_filled_forms_each_change_only_what_was_filled_in() {
    let mut user = User::with(&(nodes(2) + &deployment("web", 1, "1", "")));
    let mut first = user.form(FormId::Edit(web()));
    user.form(FormId::Edit(Subject::node("n1")));
    user.run("kubectl scale deploy web --replicas=3");
    fill(&mut first.fields, "Node selector", "kubernetes.io/hostname=n1");
    user.done(Request::Submit(first));
    user.wait(60);
    assert_eq!(user.frame().cluster.pod_count, 3);
}

#[test]
fn waiting_is_a_look_that_ends_as_the_clock_runs() {
    let waits = [
        ("kubectl rollout status deploy/web", "successfully rolled out"),
        ("kubectl wait deploy/web --for=condition=Available", "condition met"),
    ];
    for (line, ending) in waits {
        let later = story("initialWait: 60, steps: [kubectl cordon n1]");
        let mut user = User::with(&(nodes(1) + &deployment("web", 2, "1", "") + &later));
        user.seek(0);
        assert_eq!(user.ask(Request::Type(line.into())), Some(Answer::Looked));
        assert_eq!(user.frame().transcript[0].state, CommandState::Running);
        assert_eq!(user.now(), 0);
        for _ in 0..5 {
            user.ask(Request::Advance(1000));
        }
        assert_eq!(user.frame().transcript[0].state, CommandState::Exited(0));
        says(&user.printed(), &[ending]);
        assert_eq!(user.steps(), ["kubectl cordon n1"]);
        assert!(user.saved.is_none());
    }
}

#[test]
fn a_goal_about_output_is_met_by_a_look() {
    let is_passed = |user: &User| user.frame().story.lesson.as_ref().unwrap().passed;
    let goals = [
        ("[{output: node/n1}, {exitCode: 0}]", "kubectl get nodes -o name"),
        ("[{exitCode: 1}]", "kubectl get node gone"),
    ];
    for (goal, answer) in goals {
        let mut user = User::with(&(nodes(1) + &story(&format!("goal: {goal}"))));
        user.run("kubectl get pods");
        assert!(!is_passed(&user));
        user.run(answer);
        assert!(is_passed(&user), "{}", text(&user.frame().story.description));
        assert!(user.steps().is_empty());
        user.run("kubectl create namespace other");
        assert!(!is_passed(&user), "a later step's output counts again");
    }
}
