#![allow(dead_code)]

use podyard_engine::{Setup, World};
use podyard_kubectl::{Output, Shell, Status};
use podyard_model::{Json, Kind, Release};

#[derive(Clone)]
pub struct Terminal {
    pub world: World,
    pub shell: Shell,
}

impl Terminal {
    pub fn of(objects: &[Json], release: Release) -> Terminal {
        let objects: Vec<_> =
            objects.iter().map(|json| (Kind::of(json).unwrap(), json.clone())).collect();
        let (world, _) = World::load(&Setup { release, ..Setup::default() }, &objects).unwrap();
        Terminal { world, shell: Shell::new(Default::default()) }
    }

    /// A cluster of this YAML, some seconds after loading.
    pub fn new(yaml: &str) -> Terminal {
        let mut terminal =
            Terminal::of(&podyard_model::yaml::documents(yaml).unwrap(), Release::default());
        terminal.pass(5);
        terminal
    }

    pub fn pass(&mut self, seconds: i64) {
        self.world.advance(self.world.now() + seconds * 1000, u64::MAX);
    }

    pub fn feed(&mut self, line: &str, stdin: &str) -> Output {
        let status = self.shell.start(&mut self.world, line, stdin);
        self.finish(status)
    }

    pub fn finish(&mut self, mut status: Status) -> Output {
        loop {
            match status {
                Status::Done(output) => return output,
                Status::Running { until } => {
                    assert!(until > self.world.now());
                    self.world.advance(until, u64::MAX);
                }
            }
            status = self.shell.resume(&mut self.world);
        }
    }

    /// The standard output of a line that must pass. Five seconds go by after it.
    #[track_caller]
    pub fn ok(&mut self, line: &str) -> String {
        let output = self.feed(line, "");
        assert_eq!(output.exit_code, 0, "{line}: {}", output.stderr);
        self.pass(5);
        output.stdout
    }

    /// The standard error of a line that must fail.
    #[track_caller]
    pub fn fails(&mut self, line: &str) -> String {
        let output = self.feed(line, "");
        assert_ne!(output.exit_code, 0, "{line}: {}", output.stdout);
        output.stderr
    }
}
