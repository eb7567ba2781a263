//! Commands that run for a while, lines that go on, and what the terminal shows.

use podyard_view::*;

use crate::user::*;

const DRAIN: &str = "kubectl drain n1 --ignore-daemonsets";

fn terminal(text: &str) -> User {
    let mut user = User::with(text);
    user.look(|focus| focus.panel = Some(Panel::Terminal));
    user
}

fn with_blocked_drain() -> User {
    let mut user = terminal(&(nodes(2) + &deployment("web", 2, "1", "")));
    user.run("kubectl create pdb web --selector=app=web --min-available=2");
    says(&user.run(DRAIN), &["will retry"]);
    user
}

fn exchange<'a>(user: &'a User, line: &str) -> &'a Exchange {
    user.frame().transcript.iter().find(|it| it.command.run == line).unwrap()
}

#[test]
fn scaling_up_frees_a_blocked_drain_and_the_saved_story_ends_alike() {
    let mut user = with_blocked_drain();
    user.click("Scale web to 3");
    assert_eq!(exchange(&user, DRAIN).state, CommandState::Running);
    user.wait(20);
    user.run("kubectl uncordon n1");
    let drain = exchange(&user, DRAIN);
    assert_eq!(drain.state, CommandState::Exited(0));
    let last = drain.printed.last().unwrap();
    assert!(!last.is_error && last.text.ends_with("node/n1 drained\n"), "{last:?}");
    assert!(drain.printed.iter().any(|it| it.is_error && it.text.contains("will retry")));

    let saved = user.saved.clone().unwrap().text;
    says(&saved, &["background: true"]);
    assert_eq!(User::with(&saved).report(), user.report());
    let Some(Answer::Share(shared)) = user.ask(Request::Share { anonymise: true }) else {
        panic!()
    };
    assert_eq!(shared.warning, None);
    says(&shared.text, &["background: true"]);

    let report = user.report();
    let end = user.now();
    user.seek(0);
    user.seek(end);
    assert_eq!(user.report(), report);
}

#[test]
fn ctrl_c_ends_the_newest_running_command_first() {
    let mut user = with_blocked_drain();
    let wait = "kubectl wait node/n2 --for=delete --timeout=9m";
    user.run(wait);
    user.run("sleep 500");
    user.run("kubectl get nodes");
    for line in ["sleep 500", wait, DRAIN] {
        assert_eq!(exchange(&user, line).state, CommandState::Running, "{line}");
        user.ask(Request::Interrupt);
        assert_eq!(exchange(&user, line).state, CommandState::Interrupted, "{line}");
    }
    user.run("kubectl uncordon n1");
    assert_eq!(User::with(&user.saved.clone().unwrap().text).report(), user.report());
}

#[test]
fn undo_makes_the_story_wait_for_the_drain_again() {
    let mut user = with_blocked_drain();
    let before = user.text();
    user.click("Scale web to 3");
    user.done(Request::Undo);
    user.wait(30);
    assert_eq!((exchange(&user, DRAIN).state, user.steps().len()), (CommandState::Running, 2));
    assert_eq!(user.text(), before);
}

#[test]
fn a_fix_takes_the_place_of_the_drain_as_it_did_in_its_proof() {
    let mut user = with_blocked_drain();
    let why =
        actions(&user.frame().inspector.body).into_iter().find(|it| it.label.starts_with("Why"));
    user.follow(why.unwrap().intent);
    let fixes = user.fixes();
    user.click_in(&fixes, "Apply");
    user.wait(60);
    assert_eq!(exchange(&user, DRAIN).state, CommandState::Interrupted);
    says(&user.printed(), &["node/n1 drained"]);
}

#[test]
fn errors_keep_their_place_through_a_line_and_a_pipe() {
    let mut user = terminal(&nodes(1));
    let error = "Error from server (NotFound): nodes \"x\" not found\n";
    assert_eq!(user.run("echo a; kubectl get node x; echo b"), format!("a\n{error}b\n"));
    assert_eq!(user.run("kubectl get node n1 x -o name | wc -l"), format!("{error}1\n"));
    assert_eq!(user.run("kubectl get node n1 x -o name 2>&1 | tail -1"), error);
}

#[test]
fn a_line_goes_on_after_a_backslash_and_in_a_heredoc() {
    let mut user = terminal(&nodes(1));
    user.run("kubectl cordon \\");
    assert_eq!(user.frame().transcript[0].state, CommandState::Unfinished);
    says(&user.run("  n1"), &["node/n1 cordoned"]);
    for line in ["cat <<EOF |", "  a", "", "EOF"] {
        user.run(line);
    }
    assert_eq!(user.run("wc -l"), "2\n");
    user.run("echo a \\");
    assert_eq!(user.run(""), "a\n");
    user.run("kubectl uncordon \\");
    user.ask(Request::Interrupt);
    assert_eq!(user.run("echo b"), "b\n");
    assert_eq!(user.steps().len(), 1);
}

#[test]
fn clear_is_no_step() {
    let mut user = terminal(&nodes(1));
    user.run("clear");
    assert_eq!((exchange(&user, "clear").state, user.steps().len()), (CommandState::Cleared, 0));
}

#[test]
fn long_output_loses_whole_lines_from_its_middle_and_says_so() {
    let mut user = terminal(&nodes(900));
    let printed = user.run("kubectl get nodes --no-headers");
    let (head, tail) = printed.split_once("… Some output is left out").unwrap();
    let rows = head.lines().chain(tail.lines().skip(1));
    assert!(rows.clone().all(|row| row.starts_with('n') && row.split_whitespace().count() == 5));
    assert!(rows.last().unwrap().starts_with("n99 "));
}

#[test]
fn tab_finds_a_pod_by_its_workload_or_its_suffix() {
    let mut user =
        terminal(&(nodes(1) + &deployment("web", 2, "1", "") + &deployment("db", 1, "1", "")));
    let names = user.run("kubectl get pods -l app=web -o name");
    let pod = names.lines().next().unwrap().trim_start_matches("pod/");
    let suffix = pod.rsplit('-').next().unwrap();
    let mut complete = |line: String| match user.ask(Request::Complete(line)) {
        Some(Answer::Completions(words)) => words,
        other => panic!("{other:?}"),
    };
    for typed in
        [suffix.into(), suffix[..4].into(), format!("web-{suffix}"), format!("web-…{suffix}")]
    {
        assert_eq!(complete(format!("kubectl describe pod {typed}")), [pod]);
    }
    assert_eq!(complete(format!("kubectl delete pod/{suffix}")), [format!("pod/{pod}")]);
    assert_eq!(complete(format!("kubectl logs {suffix}")), [pod]);
    assert_eq!(complete("kubectl get pod web".into()).len(), 2);
    assert!(complete(format!("kubectl get pod db-{suffix}")).is_empty());
    assert!(complete("kubectl get node 1".into()).is_empty());
}
