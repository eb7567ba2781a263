//! Tells the lines that cannot change a story from those that can.

use super::syntax::{self, Command, Redirect};
use super::tools::Tool;
use crate::commands;
use crate::context::DryRun;

/// Whether the line only reads, be it by waiting for something, or fails to parse.
pub fn only_looks(line: &str) -> bool {
    match syntax::parse(line) {
        Ok(commands) => commands.iter().all(command_only_looks),
        Err(_) => true,
    }
}

fn command_only_looks(command: &Command) -> bool {
    if command.redirects.iter().any(Redirect::writes_a_file) {
        return false;
    }
    let program = &command.words[0];
    if Tool::named(program).is_some() {
        return true;
    }
    // A command that is refused changes nothing.
    let Ok(found) = commands::find(program, &command.words[1..]) else {
        return true;
    };
    let Ok(args) = found.args() else {
        return true;
    };
    args.on("help") || DryRun::of(&args) != Ok(DryRun::None) || found.spec.only_looks(&args)
}

#[cfg(test)]
mod tests {
    use super::only_looks;

    #[test]
    fn reading_waiting_and_mistakes_only_look() {
        let lines = [
            "kubectl get pods --no-headers 2>/dev/null | grep -c web",
            "oc describe node a; help",
            "kubectl drain a --dry-run=server",
            "kubectl delete --help",
            "kubectl gte pods",
            "kubectl scale deploy a --replcias=1",
            "kubectl cordon 'a",
            "kubectl rollout status deploy/a",
            "kubectl wait pod/a --for=condition=Ready",
        ];
        assert_eq!(lines.map(only_looks), [true; 9]);
    }

    #[test]
    fn a_word_of_very_many_switches_is_read() {
        assert!(!only_looks(&format!("kubectl delete pods -{}", "A".repeat(1_000_000))));
    }

    #[test]
    fn changing_writing_and_sleeping_do_more() {
        let lines = [
            "kubectl get nodes && kubectl cordon a",
            "kubectl get pod a -o yaml > a.yaml",
            "oc project shop",
            "sleep 1",
        ];
        assert_eq!(lines.map(only_looks), [false; 4]);
    }
}
