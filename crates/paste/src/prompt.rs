//! The commands among the output, which say what the output below them is about.

use podyard_model::{Kind, Name};

const CLIENTS: [&str; 7] = ["kubectl", "oc", "oadm", "k", "kc", "kubectl.exe", "microk8s.kubectl"];
const VERBS: [&str; 14] = [
    "get", "describe", "drain", "adm", "apply", "create", "delete", "logs", "top", "version",
    "cordon", "rollout", "scale", "events",
];
const LONGEST_KEPT: usize = 1000;

/// The command on a line that starts with a prompt or with a program that we know.
pub(crate) fn command_in(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let word = line.split(' ').next()?;
    let rest = line[word.len()..].trim();
    let is_host_prompt = word.contains('@') && word.ends_with(['$', '#']) && !word.starts_with('#');
    match word {
        "cat" | "helm" if !rest.starts_with(':') => Some(line),
        "kubectl" | "oc" | "oadm" if !rest.starts_with(':') => Some(line),
        "$" | "❯" => Some(rest),
        "PS" => rest.split_once('>').map(|(_, command)| command.trim()),
        _ if is_host_prompt => Some(rest),
        _ if word.starts_with('[') && word.contains('@') => {
            rest.split_once("]$").or(rest.split_once("]#")).map(|(_, command)| command.trim())
        }
        _ => client_after_any_prompt(line),
    }
}

/// Prompts are too many to list, but they end in a sign.
fn client_after_any_prompt(line: &str) -> Option<&str> {
    const MOST_PROMPT_WORDS: usize = 6;
    let mut rest = line;
    let mut is_after_prompt = true;
    for _ in 0..MOST_PROMPT_WORDS {
        let (word, after) = rest.split_once(' ')?;
        let client = word.rsplit(['$', '#', '>']).next()?;
        let has_verb = after.split(' ').take(4).any(|word| VERBS.contains(&word));
        if CLIENTS.contains(&client) && has_verb && (is_after_prompt || client != word) {
            return Some(&rest[word.len() - client.len()..]);
        }
        let ends_prompt = word.ends_with(['$', '#', '%', '>', '~', ')']) || !word.is_ascii();
        is_after_prompt = ends_prompt || word == "sudo" || line.starts_with('➜');
        rest = after.trim_start();
    }
    None
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Command {
    pub verb: Option<Verb>,
    pub kind: Option<Kind>,
    pub name: Option<Name>,
    pub namespace: Option<Name>,
    pub is_for_all_namespaces: bool,
    /// Only its start, since it is searched for each cell of a table.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    /// It prints objects or a file.
    Print,
    Drain,
}

impl Command {
    pub fn of(text: &str) -> Command {
        let start = text.chars().take(LONGEST_KEPT).collect();
        let mut command = Command { text: start, ..Command::default() };
        let mut words = text.split('|').next().unwrap_or("").split_whitespace();
        while let Some(word) = words.next() {
            match word.split_once('=').unwrap_or((word, "")) {
                ("-n" | "--namespace", "") => command.namespace = words.next().map(Name::from),
                ("-n" | "--namespace", value) => command.namespace = Some(value.into()),
                (flag, "") if flag.starts_with("-n") => command.namespace = Some(flag[2..].into()),
                ("-A" | "--all-namespaces", _) => command.is_for_all_namespaces = true,
                ("-o" | "-l" | "-L" | "--context" | "--kubeconfig", "") => _ = words.next(),
                ("get" | "describe" | "cat" | "template" | "kustomize" | "events", _)
                    if command.verb.is_none() =>
                {
                    command.verb = Some(Verb::Print);
                }
                ("drain", _) => {
                    (command.verb, command.kind) = (Some(Verb::Drain), Some(Kind::Node))
                }
                _ if word.starts_with('-') || command.verb.is_none() => {}
                _ => command.add_operand(word),
            }
        }
        command.namespace.take_if(|name| podyard_model::names::check_dns_label(name).is_err());
        command.name.take_if(|name| podyard_model::names::check_subdomain(name).is_err());
        command
    }

    fn add_operand(&mut self, word: &str) {
        if let Some((resource, name)) = word.split_once('/') {
            self.kind = Kind::from_resource(resource);
            self.name = Some(name.into());
        } else if self.kind.is_none() {
            self.kind = Kind::from_resource(word);
        } else if self.name.is_none() {
            self.name = Some(word.into());
        }
    }

    pub fn name_of(&self, kind: Kind) -> Option<Name> {
        self.name.clone().filter(|_| self.kind == Some(kind))
    }
}
