use podyard_view::*;

use crate::user::*;

fn two_steps() -> User {
    let steps = story("steps: [kubectl cordon n1, kubectl scale deploy web --replicas=4]");
    User::with(&(nodes(3) + &deployment("web", 2, "1", "") + &steps))
}

fn replayed(user: &mut User) -> String {
    let text = user.text();
    let mut fresh = User::default();
    fresh.ask(Request::Open {
        release: None,
        source: Source::Text(text),
        variant: user.frame().story.variant.clone(),
        at: Some(Moment::At(user.now())),
    });
    fresh.report()
}

#[test]
fn the_timeline_shows_what_is_ahead_and_stepping_stops_there() {
    let mut user = two_steps();
    user.seek(0);
    let timeline = &user.frame().timeline;
    assert_eq!(
        (timeline.story_end, timeline.marks.iter().map(|mark| mark.at).collect::<Vec<_>>()),
        (15_000, vec![5000, 10_000])
    );
    let stops = [true, true, true, false].map(|forward| {
        user.ask(Request::Skip { forward });
        (user.now(), user.node("n1").cordoned, user.frame().cluster.pod_count)
    });
    assert_eq!(stops, [(5000, true, 2), (10_000, true, 4), (15_000, true, 4), (10_000, true, 4)]);
}

#[test]
fn an_edit_in_the_past_drops_later_steps_and_undo_restores_them() {
    let mut user = two_steps();
    let end = user.report();
    user.seek(7000);
    says(&user.done(Request::Type("kubectl uncordon n1".into())), &["in place of 1 later step"]);
    assert_eq!(user.steps(), ["kubectl cordon n1", "kubectl uncordon n1"]);
    user.done(Request::Undo);
    user.ask(Request::Seek(Moment::End));
    assert_eq!(user.report(), end);
    user.done(Request::Redo);
    assert_eq!((user.now(), user.node("n1").cordoned), (7000, false));
}

#[test]
fn steps_are_reordered_edited_and_removed() {
    let mut user = two_steps();
    user.done(Request::ChangeStep { index: 1, change: StepChange::Earlier });
    assert_eq!(user.steps()[1], "kubectl cordon n1");
    user.submit(
        FormId::Step(0),
        &[
            ("Command", "$ kubectl scale deploy web --replicas=1"),
            ("Seconds that pass afterwards", "1m"),
        ],
    );
    assert_eq!((user.frame().cluster.pod_count, user.frame().story.steps[1].at), (1, Some(65_000)));
    user.done(Request::ChangeStep { index: 0, change: StepChange::Remove });
    assert_eq!((user.frame().cluster.pod_count, user.frame().story.steps[0].at), (2, Some(65_000)));
    user.refused(Request::ChangeStep { index: 0, change: StepChange::Earlier });
}

#[test]
fn any_mix_of_edits_and_scrubs_equals_a_replay() {
    let lines = [
        "kubectl cordon n2",
        "kubectl uncordon n2",
        "kubectl scale deploy web --replicas=7",
        "kubectl drain n1 --force --timeout=40s",
        "kubectl rollout restart deploy web",
        "kubectl create pdb all --selector=app=web --max-unavailable=0",
        "kubectl run lost --image=i --overrides='{\"spec\":{\"nodeName\":\"n3\"}}'",
        "kubelet stop n3",
        "sleep 20",
        "kubectl get nothing",
    ];
    for seed in 0..40u64 {
        let mut user = two_steps();
        let mut state = seed;
        let mut below = |bound: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % bound
        };
        for turn in 0..20 {
            let change = [StepChange::Remove, StepChange::Earlier, StepChange::Later][below(3)];
            let request = match below(9) {
                0..3 => Request::Type(lines[below(lines.len())].into()),
                3 => Request::Advance(below(9000) as Millis),
                4 => Request::Seek(Moment::At(below(60) as Millis * 1000)),
                5 => Request::ChangeStep { index: below(4), change },
                6 => Request::Undo,
                7 => Request::Redo,
                _ => Request::Skip { forward: below(2) == 0 },
            };
            user.ask(request.clone());
            assert_eq!(user.report(), replayed(&mut user), "seed {seed}, turn {turn}: {request:?}");
        }
    }
}

#[test]
fn scrubbing_a_storm_from_checkpoints_equals_a_replay() {
    let mut user = User::example("host-port-retry-storm", None);
    user.seek(400_000);
    for at in [333_333, 90_001] {
        user.seek(at);
        assert!(user.report() == replayed(&mut user), "{at}");
    }
}

#[test]
fn a_link_restores_edits_at_their_moments() {
    let mut user = two_steps();
    user.ask(Request::Advance(1234));
    user.run("kubectl taint node n2 a:NoExecute");
    let Some(Answer::Share(share)) = user.ask(Request::Share { anonymise: false }) else {
        panic!()
    };
    let friend = User::open(Source::Link(share.fragment), None);
    assert_eq!(friend.frame().story.steps[2].at, Some(16_234));
    assert_eq!(friend.report(), user.report());
    says(&share.markdown, &["kubectl taint node n2 a:NoExecute", LINK_PLACE]);
}

#[test]
fn a_guided_story_stops_before_each_step() {
    let mut user = two_steps();
    user.seek(0);
    user.ask(Request::Guide(true));
    let stops = [(); 3].map(|()| {
        user.ask(Request::Advance(60_000));
        (user.now(), user.frame().timeline.paused_before_step, user.node("n1").cordoned)
    });
    assert_eq!(stops, [(5000, Some(0), false), (10_000, Some(1), true), (70_000, None, true)]);
}

#[test]
fn a_fork_is_compared_with_its_original() {
    let mut user = two_steps();
    user.done(Request::Fork);
    user.run("kubectl scale deploy web --replicas=20");
    let frame = user.look(|focus| focus.compare = Some("original".into()));
    assert_eq!(frame.story.variants, ["original", "what-if"]);
    let comparison = frame.comparison.as_ref().unwrap();
    assert_eq!((frame.cluster.pod_count, comparison.cluster.pod_count), (20, 4));
    says(&text(&comparison.differences), &["Unschedulable pod: web", "Pending pods"]);
    assert!(!user.node("n1").differs && user.node("n2").differs);
}

#[test]
fn odds_count_the_ties_and_open_a_seed() {
    let pods = deployment("web", 1, "2", "") + &story("steps: [kubectl drain n1]");
    let mut user = User::with(&(nodes(3) + &pods));
    let Some(Answer::Odds(odds)) = user.ask(Request::Odds) else { panic!() };
    says(&text(&odds), &["100 seeds end in", "Outcome 2"]);
    user.click_in(&odds, "Open seed 1");
    says(&user.saved.unwrap().text, &["seed: 1"]);
}

#[test]
fn the_clock_stops_at_its_limit() {
    let mut user = two_steps();
    user.seek(Millis::MAX);
    assert_eq!((user.now(), user.frame().timeline.stopped.is_some()), (7 * 86_400_000, true));
}

#[test]
fn charts_follow_the_pods() {
    let mut user = two_steps();
    says(&user.panel(Panel::Charts), &["Running [0, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 4, 4, 4, 4, 4]"]);
}

#[test]
fn ctrl_c_ends_the_running_command_and_keeps_the_later_steps() {
    let mut user = User::with(&(nodes(2) + &story("steps: [sleep 600, kubectl cordon n1]")));
    user.seek(20_000);
    assert_eq!(user.done(Request::Interrupt), "Interrupted step 1.");
    assert_eq!(user.frame().transcript.last().unwrap().state, CommandState::Interrupted);
    user.wait(10);
    assert!(user.node("n1").cordoned);
    assert!(matches!(user.ask(Request::Interrupt), Some(Answer::Looked)));
}
