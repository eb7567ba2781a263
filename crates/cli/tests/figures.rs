//! The guide's figures. After a change that is meant, run this with UPDATE_FIGURES=1.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use podyard_scenario::{Player, Scenario, ShareOptions, share, work_budget};

fn figures() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/figures");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let figures: Vec<_> = paths.filter(|path| path.extension().unwrap() == "yaml").collect();
    assert_eq!(figures.len(), 8);
    figures
}

#[test]
fn each_opening_picture_is_what_the_command_line_draws() {
    for path in figures() {
        let mut command = Command::new(env!("CARGO_BIN_EXE_podyard"));
        let drawn = command.args(["run", "-o", "figure"]).arg(&path).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&drawn.stderr), "", "{path:?}");
        let picture = path.with_extension("svg");
        if std::env::var_os("UPDATE_FIGURES").is_some() {
            fs::write(&picture, &drawn.stdout).unwrap();
        }
        assert!(fs::read(&picture).unwrap() == drawn.stdout, "{picture:?} is out of date");
    }
}

#[test]
fn each_position_of_each_control_plays_and_travels_in_a_link() {
    for path in figures() {
        let figure = Scenario::parse(&fs::read_to_string(&path).unwrap()).unwrap();
        for (place, control) in figure.controls.iter().enumerate() {
            for position in 0..control.positions.len() {
                let turned = control.turn(&figure, None, position).unwrap();
                let shared = share(&turned, &ShareOptions::default()).unwrap();
                assert_eq!((shared.removed.len(), &shared.warning), (0, &None), "{path:?}");
                assert_eq!(shared.scenario.controls, figure.controls, "{path:?}");
                let mut player = Player::new(&shared.scenario, None).unwrap();
                player.finish(work_budget(&turned));
                let setting = shared.scenario.controls[place].setting(
                    &shared.scenario,
                    None,
                    player.script(),
                );
                assert_eq!((setting.position, player.notices()), (Some(position), Vec::new()));
            }
        }
    }
}
