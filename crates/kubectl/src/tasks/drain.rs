//! `drain`: one node after another, with the pods of a node evicted side by side.

use std::collections::VecDeque;

use podyard_engine::{Deletion, DrainHindrance, Evictor, Pod, PodId, World};
use podyard_model::clock::{SECOND, seconds};
use podyard_model::{Feature, Key, Kind, Millis, Name, Ref, Release, Selector};

use super::{Deadline, Task};
use crate::Output;
use crate::context::{Context, DryRun};
use crate::failure::{Outcome, aggregate, error};
use crate::select::pods_on;

const RETRY: Millis = 5 * SECOND;

#[derive(Clone, Debug)]
struct Options {
    selector: Selector,
    force: bool,
    ignores_daemon_sets: bool,
    deletes_local_data: bool,
    evicts: bool,
    grace_seconds: Option<i64>,
    /// A pod that has been terminating for this long is not waited for.
    patience: Option<Millis>,
    dry_run: DryRun,
}

#[derive(Clone, Debug)]
struct Leaver {
    id: PodId,
    key: Key,
    /// When to ask for its eviction; `None` once that was granted.
    next_try: Option<Millis>,
}

#[derive(Clone, Debug)]
pub struct Drain {
    options: Options,
    nodes: VecDeque<Name>,
    deadline: Deadline,
    /// The pods of the first node that have yet to go; `None` before they are listed.
    leavers: Option<Vec<Leaver>>,
    /// The first node's pods that will not go.
    stuck: Vec<Stuck>,
    failed_nodes: Vec<Name>,
    errors: Vec<String>,
}

#[derive(Clone, Debug)]
struct Stuck {
    pod: Name,
    error: String,
}

/// The answer to one request for a pod's removal.
enum Answer {
    Granted,
    AskAgain,
    Refused(String),
}

/// What a drain does about a pod, with any warning or reason.
enum Verdict {
    Goes(Option<&'static str>),
    Stays(Option<&'static str>),
    Blocks(DrainHindrance, &'static str),
}

impl Options {
    fn has_lost_patience(&self, world: &World, pod: &Pod) -> bool {
        let Some(patience) = self.patience else {
            return false;
        };
        pod.deleted.is_some_and(|deleted| world.now() - deleted.deadline() > patience)
    }

    fn judge(&self, world: &World, pod: &Pod) -> Verdict {
        let daemon_set = pod.owner.as_ref().filter(|owner| owner.kind == Kind::DaemonSet);
        if pod.is_mirror() || self.has_lost_patience(world, pod) {
            Verdict::Stays(None)
        } else if pod.has_ended() {
            Verdict::Goes(None)
        } else if daemon_set.is_some_and(|owner| world.exists(owner) || !self.force) {
            if self.ignores_daemon_sets {
                Verdict::Stays(Some("ignoring DaemonSet-managed Pods"))
            } else {
                Verdict::Blocks(
                    DrainHindrance::DaemonSet,
                    "DaemonSet-managed Pods (use --ignore-daemonsets to ignore)",
                )
            }
        } else if pod.spec().volumes.has_empty_dir && !self.deletes_local_data {
            Verdict::Blocks(
                DrainHindrance::LocalData,
                "Pods with local storage (use --delete-emptydir-data to override)",
            )
        } else if pod.has_controller() {
            Verdict::Goes(None)
        } else if self.force {
            Verdict::Goes(Some("deleting Pods that declare no controller"))
        } else {
            Verdict::Blocks(DrainHindrance::NoController, without_controller(world.release()))
        }
    }
}

fn without_controller(release: Release) -> &'static str {
    if release.has(Feature::DrainSaysCannotDeleteOnce) {
        "Pods that declare no controller (use --force to override)"
    } else if release.has(Feature::DrainSaysThatDeclare) {
        "cannot delete Pods that declare no controller (use --force to override)"
    } else {
        "Pods declare no controller (use --force to override)"
    }
}

/// Adds the pod to the sentence that starts with `reason`.
fn note(sentences: &mut Vec<String>, reason: &str, pod: &Key) {
    match sentences.iter_mut().find(|sentence| sentence.starts_with(reason)) {
        Some(sentence) => *sentence += &format!(", {pod}"),
        None => sentences.push(format!("{reason}: {pod}")),
    }
}

impl Drain {
    pub fn new(cx: &Context, nodes: &[Ref]) -> Outcome<Drain> {
        let args = cx.args;
        let options = Options {
            selector: Selector::parse_text(args.text("pod-selector")).map_err(|_| {
                error("--pod-selector=<pod_selector> must be a valid label selector")
            })?,
            force: args.on("force"),
            ignores_daemon_sets: args.on("ignore-daemonsets"),
            deletes_local_data: args.on("delete-emptydir-data") || args.on("delete-local-data"),
            evicts: !args.on("disable-eviction"),
            grace_seconds: args.count("grace-period"),
            patience: args
                .int("skip-wait-for-delete-timeout")
                .filter(|count| *count > 0)
                .map(seconds),
            dry_run: cx.dry_run,
        };
        Ok(Drain {
            options,
            nodes: nodes.iter().map(|node| node.key.name.clone()).collect(),
            deadline: Deadline::of(cx),
            leavers: None,
            stuck: Vec::new(),
            failed_nodes: Vec::new(),
            errors: Vec::new(),
        })
    }

    pub fn start(mut self, cx: &mut Context) {
        if cx.dry_run == DryRun::None {
            cx.task = Some(Task::Drain(self));
        } else {
            self.poll(cx.world, cx.out);
        }
    }

    pub fn poll(&mut self, world: &mut World, out: &mut Output) -> Option<Millis> {
        while let Some(node) = self.nodes.front().cloned() {
            let listed = match self.leavers.take() {
                Some(leavers) => Ok(leavers),
                None => self.list(world, &node, out),
            };
            let mut leavers = match listed {
                Ok(leavers) => leavers,
                Err(refusals) => {
                    self.end_node(node, refusals, world.release(), out);
                    continue;
                }
            };
            world.charge(leavers.len());
            leavers.retain_mut(|leaver| self.urge(world, leaver, out));
            if !leavers.is_empty() {
                let next_look = self.deadline.next_look(world);
                let next = leavers.iter().map(|leaver| leaver.next_try.unwrap_or(next_look)).min();
                self.leavers = Some(leavers);
                return next;
            }
            let errors = self.report_stuck(&node, out);
            self.end_node(node, errors, world.release(), out);
        }
        self.report_failed_nodes(world, out);
        None
    }

    /// The pods to remove from a node, or why the drain refuses to start.
    fn list(
        &mut self,
        world: &mut World,
        node: &str,
        out: &mut Output,
    ) -> Result<Vec<Leaver>, Vec<String>> {
        let mut leavers = Vec::new();
        let mut warnings = Vec::new();
        let mut refusals = Vec::new();
        let mut hindrances = Vec::new();
        for pod in pods_on(world, node, &self.options.selector) {
            let verdict = self.options.judge(world, pod);
            if let Verdict::Goes(Some(warning)) | Verdict::Stays(Some(warning)) = verdict {
                note(&mut warnings, warning, &pod.key);
            }
            let hindrance = if let Verdict::Blocks(by, _) = verdict { Some(by) } else { None };
            hindrances.push((pod.id, hindrance));
            match verdict {
                Verdict::Goes(_) => {
                    let next_try = Some(world.now());
                    leavers.push(Leaver { id: pod.id, key: pod.key.clone(), next_try });
                }
                Verdict::Stays(_) => {}
                Verdict::Blocks(_, reason) => {
                    note(&mut refusals, &format!("cannot delete {reason}"), &pod.key);
                }
            }
        }
        if self.options.dry_run == DryRun::None {
            for (pod, hindrance) in hindrances {
                world.note_drain_hindrance(pod, hindrance);
            }
        }
        if !refusals.is_empty() {
            return Err(refusals);
        }
        if !warnings.is_empty() {
            out.warn(format!("Warning: {}", warnings.join("; ")));
        }
        self.deadline.start = world.now();
        Ok(leavers)
    }

    /// Moves one pod towards its end. False once the drain is done with it.
    fn urge(&mut self, world: &mut World, leaver: &mut Leaver, out: &mut Output) -> bool {
        if leaver.next_try.is_some_and(|due| due <= world.now()) {
            match self.remove(world, leaver, out) {
                Answer::Granted if self.options.dry_run != DryRun::None => return false,
                Answer::Granted => leaver.next_try = None,
                Answer::AskAgain => leaver.next_try = Some(world.now() + RETRY),
                Answer::Refused(why) => {
                    let error = format!("{}: {why}", eviction_error(&leaver.key));
                    self.stuck.push(Stuck { pod: leaver.key.name.clone(), error });
                    return false;
                }
            }
        }
        leaver.next_try.is_some() || self.keeps_waiting(world, leaver, out)
    }

    /// Looks at a pod whose removal was granted.
    fn keeps_waiting(&mut self, world: &mut World, leaver: &Leaver, out: &mut Output) -> bool {
        let Key { name, namespace } = &leaver.key;
        let Some(pod) = world.cluster().pod(leaver.id) else {
            let done = if self.options.evicts { "evicted" } else { "deleted" };
            out.say(format!("pod/{name} {done}"));
            return false;
        };
        if self.options.has_lost_patience(world, pod) {
            let limit = self.options.patience.unwrap_or(0) / SECOND;
            out.say(format!(
                "pod \"{name}\" has DeletionTimestamp older than {limit} seconds, skipping"
            ));
            return false;
        }
        if self.deadline.has_passed(world) {
            let why = if world.release().has(Feature::DrainSaysDeadline) {
                "context deadline exceeded".into()
            } else {
                format!("global timeout reached: {}", self.deadline.length())
            };
            let error = format!(
                "error when waiting for pod \"{name}\" in namespace \"{namespace}\" to \
                 terminate: {why}"
            );
            self.stuck.push(Stuck { pod: name.clone(), error });
            world.note_drain_hindrance(leaver.id, Some(DrainHindrance::SlowToStop));
            return false;
        }
        true
    }

    /// Asks once for the pod's removal.
    fn remove(&self, world: &mut World, leaver: &Leaver, out: &mut Output) -> Answer {
        let Options { evicts, grace_seconds, dry_run, .. } = self.options;
        if evicts || dry_run != DryRun::None {
            out.say(format!("evicting pod {}{}", leaver.key, dry_run.suffix()));
        }
        if dry_run != DryRun::None {
            return self.rehearse(world, leaver.id);
        }
        if !evicts {
            let how = Deletion { grace_seconds, ..Deletion::default() };
            // A pod that is already gone needs no deleting.
            _ = world.delete(&Ref { kind: Kind::Pod, key: leaver.key.clone() }, how);
            return Answer::Granted;
        }
        if self.deadline.has_passed(world) {
            return Answer::Refused(format!("global timeout reached: {}", self.deadline.length()));
        }
        match world.evict(leaver.id, Evictor::Drain, grace_seconds) {
            Ok(()) => Answer::Granted,
            Err(refusal) if refusal.asks_to_retry() => {
                let error = eviction_error(&leaver.key);
                out.warn(format!("{error} (will retry after 5s): {}", refusal.message()));
                Answer::AskAgain
            }
            Err(refusal) => Answer::Refused(refusal.message()),
        }
    }

    /// Only a server's dry run asks whether the eviction would be allowed.
    fn rehearse(&self, world: &World, id: PodId) -> Answer {
        if self.options.evicts
            && self.options.dry_run == DryRun::Server
            && let Some(pod) = world.cluster().pod(id)
            && let Some(refusal) = world.eviction_refusal(pod)
        {
            return Answer::Refused(refusal.message());
        }
        Answer::Granted
    }

    /// Returns the errors.
    fn report_stuck(&mut self, node: &str, out: &mut Output) -> Vec<String> {
        let stuck = std::mem::take(&mut self.stuck);
        let errors: Vec<String> = stuck.iter().map(|stuck| stuck.error.clone()).collect();
        if !errors.is_empty() {
            out.warn(format!(
                "There are pending pods in node \"{node}\" when an error occurred: {}",
                aggregate(&errors)
            ));
        }
        for Stuck { pod, .. } in stuck {
            out.warn(format!("pod/{pod}"));
        }
        errors
    }

    fn end_node(&mut self, node: Name, errors: Vec<String>, release: Release, out: &mut Output) {
        self.nodes.pop_front();
        if errors.is_empty() {
            out.say(format!("node/{node} drained{}", self.options.dry_run.suffix()));
            return;
        }
        let gap = if release.has(Feature::DrainErrorHasSpace) { " " } else { "" };
        out.warn(format!(
            "error: unable to drain node \"{node}\" due to error:{gap}{}, continuing command...",
            aggregate(&errors)
        ));
        self.failed_nodes.push(node);
        self.errors.extend(errors);
    }

    fn report_failed_nodes(&self, world: &World, out: &mut Output) {
        if self.failed_nodes.is_empty() {
            return;
        }
        out.exit_code = 1;
        let nodes = self.failed_nodes.join("\n ");
        out.warn(format!("There are pending nodes to be drained:\n {nodes}"));
        out.warn(self.errors.join("\n"));
        if self.deadline.has_passed(world) {
            self.deadline.excuse(out);
        }
    }
}

fn eviction_error(pod: &Key) -> String {
    format!("error when evicting pods/\"{}\" -n \"{}\"", pod.name, pod.namespace)
}
