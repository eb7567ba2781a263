use podyard_scenario::Scenario;
use podyard_view::{
    Answer, Authoring, FormId, HandIn, Material, Moment, Progress, Request, Share, Source,
};

use crate::user::*;

fn story_text(user: &User) -> String {
    text(&user.frame().story.description)
}

fn shared(user: &mut User, request: Request) -> Share {
    let Some(Answer::Share(share)) = user.ask(request) else { panic!() };
    share
}

fn link(user: &mut User) -> Share {
    shared(user, Request::Share { anonymise: false })
}

fn opened(fragment: String) -> User {
    let mut user = User::open(Source::Link(fragment), None);
    user.ask(Request::Seek(Moment::End));
    user
}

fn has_passed(user: &User) -> bool {
    user.frame().story.lesson.as_ref().unwrap().passed
}

/// A lesson about a cordon, written with long pauses.
fn written() -> User {
    let mut user = User::with(&(nodes(2) + &deployment("web", 1, "3", "")));
    user.done(Request::Author(Authoring::Begin));
    user.wait(200);
    user.run("kubectl drain n2");
    user.wait(300);
    user.run("kubectl scale deployment web --replicas=2");
    user.wait(100);
    user.click("Make this the start");
    user.submit(FormId::Goal(web()), &[]);
    user.submit(
        FormId::Lesson,
        &[("Title", "Closed"), ("Hints", "+"), ("Hints > Hint", "Look at n2.")],
    );
    user.wait(500);
    user.run("kubectl uncordon n2");
    user.wait(400);
    user.click("Save as solution");
    user
}

#[test]
fn a_lesson_is_written_in_the_page_and_keeps_no_pause() {
    let mut author = written();
    says(&story_text(&author), &["The solution passes | Yes", "Doing nothing does not pass | Yes"]);
    author.run("kubectl delete deployment web");
    let share = link(&mut author);
    let lesson = Scenario::parse(&share.text).unwrap();
    assert!(lesson.steps.is_empty() && lesson.initial_wait.is_none() && !lesson.view.has("author"));
    assert_eq!(
        (&*lesson.solution[0].run, lesson.solution[0].wait),
        ("kubectl uncordon n2", Some(2000))
    );

    let mut learner = opened(share.fragment);
    assert!(learner.node("n2").cordoned && !has_passed(&learner));
    says(&story_text(&learner), &["web has 2 ready pods or more", "Show hint 1 of 1"]);
    learner.run("kubectl uncordon n2");
    learner.wait(5);
    assert!(has_passed(&learner));
}

#[test]
fn a_start_that_objects_cannot_hold_keeps_its_steps_with_short_pauses() {
    let mut user = User::with(&(nodes(2) + &deployment("web", 2, "1", "")));
    user.done(Request::Author(Authoring::Begin));
    for command in ["kubectl drain n2", "kubectl uncordon n2"] {
        user.wait(300);
        user.run(command);
    }
    user.wait(300);
    user.click("Make this the start");
    assert_eq!((user.steps().len(), user.node("n1").pods.len()), (2, 2));
    assert!(user.frame().timeline.story_end < 15_000);
}

#[test]
fn an_author_goes_on_after_a_reload_and_cannot_save_a_wrong_solution() {
    let mut author = written();
    author.run("kubectl cordon n1");
    let mut again = User::with(&author.saved.as_ref().unwrap().text);
    says(
        &again.refused(Request::Author(Authoring::SaveSolution)).message,
        &["do not meet the goal"],
    );
    again.click("Finish");
    assert!(again.steps().is_empty() && again.frame().story.lesson.is_some());
}

#[test]
fn fixes_and_the_solution_wait_for_the_last_hint() {
    let mut user = User::example("01-requests", None);
    let pod = user.frame().cluster.pending[0].pod.clone();
    says(&user.select(pod.clone()), &["once you have used the lesson's hints"]);
    user.click("Show hint 1 of 2");
    assert!(!story_text(&user).contains("Solution"));
    user.click("Show hint 2 of 2");
    says(&story_text(&user), &["Each node has 4 CPUs", "Solution"]);
    assert!(!user.select(pod.clone()).contains("once you have used"));

    let lesson = user.text();
    for (setting, is_withheld) in [("always", false), ("never", true)] {
        let mut user =
            User::with(&lesson.replacen("  goal:", &format!("  fixes: {setting}\n  goal:"), 1));
        assert_eq!(user.select(pod.clone()).contains("eady-made fixes"), is_withheld);
    }
}

fn course() -> User {
    let mut author = written();
    let own = Material::Text(author.saved.clone().unwrap().text);
    let materials =
        vec![Material::BuiltIn("welcome".into()), own, Material::BuiltIn("01-requests".into())];
    let request = Request::Bundle { title: "Day one".into(), materials };
    let Some(Answer::Bundle(bundle)) = author.ask(request) else { panic!() };
    opened(bundle.fragment.unwrap())
}

#[test]
fn a_course_has_lessons_and_demonstrations_and_is_shared_whole() {
    let mut learner = course();
    let parts = learner.frame().story.course.clone().unwrap().parts;
    assert_eq!(parts.iter().map(|part| part.has_goal).collect::<Vec<_>>(), [false, true, true]);
    learner.ask(Request::Lesson(1));
    learner.run("kubectl uncordon n2");
    let friend = opened(link(&mut learner).fragment);
    let story = &friend.frame().story;
    let course = story.course.as_ref().unwrap();
    assert_eq!((&*course.title, course.place, friend.steps().len()), ("Day one", 1, 1));
    assert!(has_passed(&friend) && !story.lesson.as_ref().unwrap().is_own_work);
}

#[test]
fn a_course_with_an_unsound_lesson_gets_no_link() {
    let lax = story("title: Lax, goal: [{pods: {phase: Pending}, count: 0}]") + &nodes(1);
    let request = Request::Bundle { title: "x".into(), materials: vec![Material::Text(lax)] };
    let Some(Answer::Bundle(bundle)) = User::with(&nodes(1)).ask(request) else { panic!() };
    assert!(bundle.fragment.is_none());
    says(&text(&bundle.checks), &["Lax", "Doing nothing does not pass"]);
}

#[test]
fn a_hand_in_has_the_attempt_and_the_progress() {
    let mut learner = User::example("03-taints", None);
    learner.run("kubectl taint node gpu-1 gpu-");
    let progress = vec![Progress { passed: true, hints_used: 1 }, Progress::default()];
    let hand_in = HandIn { learner: "Seat 4".into(), progress };
    let trainer = opened(shared(&mut learner, Request::HandIn(hand_in.clone())).fragment);
    let course = trainer.frame().story.course.clone().unwrap();
    assert_eq!((course.place, course.hand_in), (2, Some(hand_in)));
    assert_eq!(trainer.steps(), ["kubectl taint node gpu-1 gpu-"]);
}

#[test]
fn a_link_keeps_pausing_before_each_step_and_the_comparison() {
    let mut user = User::example("host-port-retry-storm", None);
    user.ask(Request::Guide(true));
    user.look(|focus| focus.compare = Some("expected".into()));
    let reader = opened(link(&mut user).fragment);
    assert!(reader.frame().story.guided && reader.frame().comparison.is_some());
}

#[test]
fn a_learner_cannot_skip_the_lessons_own_steps_and_is_not_blamed_for_them() {
    let goal = "goal: [{pods: {ready: true}, count: '>=2', throughout: true}, \
                {object: node/n1, field: spec.unschedulable, equals: true}]";
    let steps = "steps: [kubectl delete pods --all, kubectl cordon n2]";
    let lesson = story(&format!("{goal}, {steps}")) + &nodes(2) + &deployment("web", 2, "1", "");
    let mut user = User::with(&lesson);
    user.run("kubectl cordon n1");
    assert!(user.steps().len() == 3 && has_passed(&user));

    user.run("kubectl delete pods --all");
    let mut user = User::with(&user.saved.as_ref().unwrap().text);
    user.ask(Request::Seek(Moment::End));
    says(&story_text(&user), &["Broken"]);
    user.click("Start again");
    assert!(user.steps().len() == 2 && !story_text(&user).contains("Broken"));

    user.run("kubectl cordon n1");
    user.done(Request::ChangeStep { index: 0, change: podyard_view::StepChange::Remove });
    assert!(!has_passed(&user));
}

#[test]
fn an_attempt_is_still_there_after_a_look_at_another_lesson() {
    let mut user = User::example("02-selectors", None);
    user.run("kubectl label node node-3 disk=ssd --overwrite");
    user.ask(Request::Lesson(0));
    user.ask(Request::Lesson(1));
    assert!(user.steps().len() == 1 && has_passed(&user));
}

#[test]
fn a_drain_meets_a_nodes_first_goal_though_daemons_stay() {
    let mut user = User::example("04-drain", None);
    user.done(Request::Author(Authoring::Begin));
    user.submit(FormId::Goal(podyard_view::Subject::node("node-2")), &[]);
    user.run("kubectl drain node-2 --ignore-daemonsets --delete-emptydir-data");
    user.wait(10);
    says(&story_text(&user), &["node-2 has at most 0 pods beside daemons | Met"]);
}

#[test]
fn a_lesson_can_be_passed_in_a_variant_with_other_steps() {
    let spec = "goal: [{object: node/n1, field: spec.unschedulable, equals: true}], \
                variants: [{name: a, steps: [sleep 1]}, {name: b, steps: [sleep 2]}]";
    let mut user = User::open(Source::Text(story(spec) + &nodes(1)), Some("b"));
    user.run("kubectl cordon n1");
    assert!(has_passed(&user));
}
