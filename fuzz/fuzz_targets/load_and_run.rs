//! Any file is refused, or loads, runs and is reported, without a panic.

#![no_main]

use podyard_scenario::{Player, Scenario, Source, findings};

const BUDGET: u64 = 200_000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::decode("input", bytes.to_vec()) else { return };
    let Ok(scenario) = Scenario::load(vec![source]) else { return };
    let Ok(mut player) = Player::new(&scenario, None) else { return };
    player.finish(BUDGET);
    for finding in findings(player.world()).iter().take(3) {
        finding.causes(player.world());
    }
    player.write_report(&mut std::io::sink()).expect("a sink takes anything");
});
