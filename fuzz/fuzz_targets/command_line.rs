//! Any command line ends, on a small cluster, without a panic.

#![no_main]

use std::sync::LazyLock;

use podyard_kubectl::{Translator, edit_as_patch};
use podyard_scenario::{Player, Scenario, Step};

const CLUSTER: &str = include_str!("../../tests/reference/kubectl/small-cluster.yaml");
const BUDGET: u64 = 100_000;

static START: LazyLock<Player> = LazyLock::new(|| {
    let scenario = Scenario::parse(CLUSTER).expect("the cluster parses");
    let mut player = Player::new(&scenario, None).expect("the cluster loads");
    player.finish(BUDGET);
    player
});

libfuzzer_sys::fuzz_target!(|line: &str| {
    let mut player = START.clone();
    player.shell().complete(player.world(), line);
    _ = Translator::new(&Default::default(), |text| Ok(text.into())).translate(line, None);
    if player.push_step(Step::new(line)).is_ok() {
        player.finish(BUDGET);
    }
    if let Some(request) = player.played().last().and_then(|played| played.output.edit.as_ref()) {
        assert_eq!(edit_as_patch(request, &request.text), Ok(None));
    }
});
