//! Any command line is parsed, rewritten for sharing, and ends on a small cluster, without a panic.

#![no_main]

use std::sync::LazyLock;

use podyard_kubectl::{
    Translator, edit_as_patch, heredoc_mark, is_unfinished, only_looks, rewrite_line,
};
use podyard_scenario::{Player, Scenario, Step, clean_command, command_without_secret_data};

const CLUSTER: &str = include_str!("../../tests/reference/kubectl/small-cluster.yaml");
const BUDGET: u64 = 100_000;

static START: LazyLock<Player> = LazyLock::new(|| {
    let scenario = Scenario::parse(CLUSTER).expect("the cluster parses");
    let mut player = Player::new(&scenario, None).expect("the cluster loads");
    player.finish(BUDGET);
    player
});

libfuzzer_sys::fuzz_target!(|line: &str| {
    read(line);
    rewrite(line);
    run(line);
});

fn read(line: &str) {
    heredoc_mark(line);
    is_unfinished(line);
    clean_command(line);
    command_without_secret_data(line);
}

/// A shared line must be the commands that were typed.
fn rewrite(line: &str) {
    let reprint = |line: &str| rewrite_line(line, &mut |_, text| text.into());
    let Ok(printed) = reprint(line) else { return };
    assert_eq!(reprint(&printed).as_ref(), Ok(&printed));
    assert_eq!(only_looks(&printed), only_looks(line), "{printed}");
    let redacted = rewrite_line(line, &mut |_, _| "it's gone".into()).expect("the line parses");
    assert!(reprint(&redacted).is_ok(), "{redacted}");
}

fn run(line: &str) {
    let mut player = START.clone();
    player.shell().complete(player.world(), line);
    _ = Translator::new(&Default::default(), |text| Ok(text.into())).translate(line, None);
    if player.push_step(Step::new(line)).is_ok() {
        player.finish(BUDGET);
    }
    if let Some(request) = player.played().last().and_then(|played| played.output.edit.as_ref()) {
        assert_eq!(edit_as_patch(request, &request.text), Ok(None));
    }
}
