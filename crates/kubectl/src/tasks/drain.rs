//! `drain`: one node after another, with the pods of a node evicted side by side.

use std::collections::VecDeque;

use podyard_engine::{Deletion, EvictionRefusal, Evictor, Pod, PodId, World};
use podyard_model::clock::{SECOND, seconds};
use podyard_model::{Key, Kind, Millis, Name, Order, Ref, Selector};

use super::{Deadline, Task};
use crate::Output;
use crate::context::{Context, DryRun};
use crate::failure::{Outcome, aggregate, error};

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
    /// The first node's pods that will not go, each with the reason.
    stuck: Vec<(Name, String)>,
    failed_nodes: Vec<Name>,
    errors: Vec<String>,
}

enum Verdict {
    Goes(Option<&'static str>),
    Stays(Option<&'static str>),
    Blocks(&'static str),
}

impl Options {
    fn has_lost_patience(&self, world: &World, pod: &Pod) -> bool {
        pod.deleted
            .zip(self.patience)
            .is_some_and(|((at, grace), patience)| world.now() - at - grace > patience)
    }

    fn judge(&self, world: &World, pod: &Pod) -> Verdict {
        let daemon_set = pod.owner.as_ref().filter(|owner| owner.kind == Kind::DaemonSet);
        if pod.is_mirror() || self.has_lost_patience(world, pod) {
            Verdict::Stays(None)
        } else if pod.has_ended() {
            Verdict::Goes(None)
        } else if daemon_set.is_some_and(|owner| world.exists(owner) || !self.force) {
            match self.ignores_daemon_sets {
                true => Verdict::Stays(Some("ignoring DaemonSet-managed Pods")),
                false => {
                    Verdict::Blocks("DaemonSet-managed Pods (use --ignore-daemonsets to ignore)")
                }
            }
        } else if pod.spec().volumes.has_empty_dir && !self.deletes_local_data {
            Verdict::Blocks("Pods with local storage (use --delete-emptydir-data to override)")
        } else if pod.has_controller() {
            Verdict::Goes(None)
        } else if self.force {
            Verdict::Goes(Some("deleting Pods that declare no controller"))
        } else {
            // kubectl 1.34 does say "cannot delete" twice.
            Verdict::Blocks(
                "cannot delete Pods that declare no controller (use --force to override)",
            )
        }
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
            grace_seconds: args.int("grace-period").filter(|seconds| *seconds >= 0),
            patience: args
                .int("skip-wait-for-delete-timeout")
                .filter(|count| *count > 0)
                .map(seconds),
            dry_run: cx.dry_run,
        };
        let nodes = nodes.iter().map(|node| node.key.name.clone()).collect();
        let (stuck, failed_nodes, errors) = Default::default();
        Ok(Drain {
            options,
            nodes,
            deadline: Deadline::of(cx),
            leavers: None,
            stuck,
            failed_nodes,
            errors,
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
            let errors = match self.leavers.take().map_or_else(|| self.list(world, &node, out), Ok)
            {
                Ok(mut leavers) => {
                    world.charge(leavers.len());
                    leavers.retain_mut(|leaver| self.urge(world, leaver, out));
                    if !leavers.is_empty() {
                        let retries = leavers.iter().filter_map(|leaver| leaver.next_try);
                        let look = leavers
                            .iter()
                            .any(|leaver| leaver.next_try.is_none())
                            .then(|| self.deadline.next_look(world));
                        let next = retries.chain(look).min();
                        self.leavers = Some(leavers);
                        return next;
                    }
                    self.report_stuck(&node, out)
                }
                Err(refusals) => refusals,
            };
            if errors.is_empty() {
                out.say(format!("node/{node} drained{}", self.options.dry_run.suffix()));
            } else {
                out.warn(format!("error: unable to drain node \"{node}\" due to error: {}, continuing command...", aggregate(&errors)));
                self.failed_nodes.push(node);
                self.errors.extend(errors);
            }
            self.nodes.pop_front();
        }
        if !self.failed_nodes.is_empty() {
            out.exit_code = 1;
            out.warn(format!(
                "There are pending nodes to be drained:\n {}",
                self.failed_nodes.join("\n ")
            ));
            let prefix = if self.errors.len() == 1 && !self.errors[0].starts_with("cannot") {
                "error: "
            } else {
                ""
            };
            out.warn(format!("{prefix}{}", self.errors.join("\n")));
            if self.deadline.has_passed(world) {
                self.deadline.excuse(out);
            }
        }
        None
    }

    /// The pods to remove from a node, or why the drain refuses to start.
    fn list(
        &mut self,
        world: &World,
        node: &str,
        out: &mut Output,
    ) -> Result<Vec<Leaver>, Vec<String>> {
        let cluster = world.cluster();
        let on_node =
            cluster.node_named(node).into_iter().flat_map(|node| cluster.pods_on(node.id));
        let mut pods: Vec<&Pod> = on_node
            .map(|pod| &**pod)
            .filter(|pod| self.options.selector.matches(pod.labels()))
            .collect();
        pods.order_by_key(|pod| &pod.key);
        let (mut leavers, mut warnings, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        for pod in pods {
            let verdict = self.options.judge(world, pod);
            match verdict {
                Verdict::Goes(Some(warning)) | Verdict::Stays(Some(warning)) => {
                    note(&mut warnings, warning, &pod.key)
                }
                Verdict::Blocks(reason) => {
                    note(&mut refusals, &format!("cannot delete {reason}"), &pod.key)
                }
                _ => {}
            }
            if matches!(verdict, Verdict::Goes(_)) {
                leavers.push(Leaver {
                    id: pod.id,
                    key: pod.key.clone(),
                    next_try: Some(world.now()),
                });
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
        let Leaver { id, key, next_try } = leaver;
        if next_try.is_some_and(|due| due <= world.now()) {
            match self.remove(world, *id, key, out) {
                Ok(_) if self.options.dry_run != DryRun::None => return false,
                Ok(is_granted) => *next_try = (!is_granted).then(|| world.now() + RETRY),
                Err(why) => {
                    self.stuck.push((
                        key.name.clone(),
                        format!(
                            "error when evicting pods/\"{}\" -n \"{}\": {why}",
                            key.name, key.namespace
                        ),
                    ));
                    return false;
                }
            }
        }
        match world.cluster().pod(*id) {
            _ if next_try.is_some() => return true,
            None => out.say(format!(
                "pod/{} {}",
                key.name,
                if self.options.evicts { "evicted" } else { "deleted" }
            )),
            Some(pod) if self.options.has_lost_patience(world, pod) => {
                let limit = self.options.patience.unwrap_or(0) / SECOND;
                out.say(format!(
                    "pod \"{}\" has DeletionTimestamp older than {limit} seconds, skipping",
                    key.name
                ));
            }
            Some(_) if self.deadline.has_passed(world) => {
                let Key { name, namespace } = &*key;
                let why = format!(
                    "error when waiting for pod \"{name}\" in namespace \"{namespace}\" to terminate: context deadline exceeded"
                );
                self.stuck.push((name.clone(), why));
            }
            Some(_) => return true,
        }
        false
    }

    /// Asks once for the pod's removal. False if it is worth asking again.
    fn remove(
        &self,
        world: &mut World,
        id: PodId,
        key: &Key,
        out: &mut Output,
    ) -> Result<bool, String> {
        let Options { evicts, grace_seconds, dry_run, .. } = self.options;
        if evicts || dry_run != DryRun::None {
            out.say(format!("evicting pod {key}{}", dry_run.suffix()));
        }
        if dry_run != DryRun::None {
            let asked = world.cluster().pod(id).filter(|_| evicts && dry_run == DryRun::Server);
            return asked
                .and_then(|pod| world.eviction_refusal(pod))
                .map_or(Ok(true), |refusal| Err(refusal.message().into()));
        } else if !evicts {
            let how = Deletion { grace_seconds, ..Deletion::default() };
            // A pod that is already gone needs no deleting.
            _ = world.delete(&Ref { kind: Kind::Pod, key: key.clone() }, how);
            return Ok(true);
        } else if self.deadline.has_passed(world) {
            return Err(format!("global timeout reached: {}", self.deadline.length()));
        }
        match world.evict(id, Evictor::Drain, grace_seconds) {
            Ok(()) => Ok(true),
            Err(refusal @ EvictionRefusal::Budget { .. }) => {
                let (name, namespace, why) = (&key.name, &key.namespace, refusal.message());
                out.warn(format!("error when evicting pods/\"{name}\" -n \"{namespace}\" (will retry after 5s): {why}"));
                Ok(false)
            }
            Err(refusal) => Err(refusal.message().into()),
        }
    }

    fn report_stuck(&mut self, node: &str, out: &mut Output) -> Vec<String> {
        let (pods, errors): (Vec<Name>, Vec<String>) =
            std::mem::take(&mut self.stuck).into_iter().unzip();
        if !errors.is_empty() {
            out.warn(format!(
                "There are pending pods in node \"{node}\" when an error occurred: {}",
                aggregate(&errors)
            ));
            pods.iter().for_each(|pod| out.warn(format!("pod/{pod}")));
        }
        errors
    }
}
