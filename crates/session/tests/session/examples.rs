use podyard_view::*;

use crate::user::*;

const PANELS: [Panel; 7] = [
    Panel::Decisions,
    Panel::Storms,
    Panel::DaemonSets,
    Panel::Descheduler,
    Panel::Events,
    Panel::Charts,
    Panel::Terminal,
];

fn examples(lessons: bool) -> Vec<Example> {
    let Some(Answer::Examples(all)) = User::default().ask(Request::Examples) else { panic!() };
    all.into_iter().filter(|example| example.lesson == lessons).collect()
}

fn is_passed(user: &User) -> bool {
    user.frame().story.lesson.as_ref().unwrap().passed
}

#[test]
fn in_every_example_all_that_can_be_selected_is_explained() {
    assert_eq!(examples(false).len(), podyard_scenario::EXAMPLES.len());
    for example in examples(false) {
        let mut user = User::example(&example.name, None);
        for variant in user.frame().story.variants.clone().into_iter().map(Some).chain([None]) {
            if let Some(name) = variant {
                user.ask(Request::Variant(name));
            }
            assert!(
                !user.overview().contains("expected something else"),
                "{}: {}",
                example.name,
                user.overview()
            );
            assert!(PANELS[..6].iter().all(|panel| !user.panel(*panel).is_empty()));
            let linked =
                actions(&user.frame().inspector.body).into_iter().filter_map(|action| match action
                    .intent
                {
                    Intent::Select(subject) => Some(subject),
                    _ => None,
                });
            let chips = user
                .nodes()
                .into_iter()
                .flat_map(|node| node.pods.iter().take(2))
                .chain(&user.frame().cluster.pending);
            let shown =
                chips.map(|chip| chip.pod.clone()).chain([Subject::node(&user.nodes()[0].name)]);
            for subject in linked.chain(shown).collect::<Vec<_>>() {
                let why = user.select(subject.clone());
                assert!(
                    !why.contains("does not exist at") && !why.contains("no such pod"),
                    "{}: {subject:?}",
                    example.name
                );
            }
        }
    }
}

#[test]
fn the_course_is_walked_from_lesson_to_lesson() {
    let lessons = examples(true);
    let mut user = User::example(&lessons[0].name, None);
    for (lesson, number) in lessons.iter().zip(1..) {
        user.ask(Request::Seek(Moment::End));
        assert_eq!(
            (&user.frame().story.lesson.as_ref().unwrap().name, is_passed(&user)),
            (&lesson.name, false)
        );
        user.run("kubectl create namespace beside-the-point");
        assert!(!is_passed(&user), "{}", lesson.name);
        user.look(|focus| focus.hints_used = usize::MAX);
        user.click("Run the solution");
        assert!(is_passed(&user), "{}", text(&user.frame().story.description));
        if number < lessons.len() {
            user.click("Next lesson");
        }
    }
}

#[test]
fn a_trainers_course_opens_at_its_first_lesson() {
    let own = nodes(1)
        + &story(
            "title: Cordon it, goal: [{object: node/n1, field: spec.unschedulable, \
             equals: true}], solution: [kubectl cordon n1]",
        );
    let last = examples(true).pop().unwrap();
    let mut user = User::with(&story(&format!(
        "course: [own.yaml, {}], files: {{own.yaml: {own:?}}}",
        last.name
    )));
    says(&text(&user.frame().story.description), &["Not yet"]);
    assert_eq!(user.frame().story.course.as_ref().unwrap().parts.len(), 2);
    user.select(Subject::node("n1"));
    user.click("Cordon");
    user.wait(5);
    user.click("Next lesson");
    assert_eq!(user.frame().story.title, last.title);
}

#[test]
fn a_trainer_learns_that_a_lesson_passes_by_doing_nothing() {
    let mut user = User::with(
        &(nodes(1) + &story("goal: [{object: node/n1}], solution: [kubectl cordon n1]")),
    );
    user.click("Check this lesson");
    says(
        &text(&user.frame().story.description),
        &["The solution passes | Yes", "Doing nothing does not pass the goal is met | No"],
    );
}
