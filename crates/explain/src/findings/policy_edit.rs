//! Changes to the descheduler's policy and flags, in the form in which the cluster has them.

use podyard_engine::World;
use podyard_engine::descheduler::{EVICTOR, Exclusion, Outcome, Pace, Protection, Strategy};
use podyard_model::pod::descheduler::{Flag, FlagWord};
use podyard_model::yaml::to_yaml;
use podyard_model::{Feature, Json, Kind, Name, obj, wrapped_policies};

use crate::fixes::{Change, Command, Proposal, cost};
use crate::words::joined;
use crate::workloads::can_restart;

/// The `args` of a strategy, in the first profile that gives any.
pub(super) fn args_of(policy: &Json, strategy: Strategy) -> Option<&Json> {
    let mut entries = policy["profiles"].items().iter().flat_map(|it| it["pluginConfig"].items());
    Some(&entries.find(|entry| entry["name"].text() == strategy.name())?["args"])
}

/// Edits the `args` of a plugin in each profile that enables the strategy.
pub(super) fn edit_args(
    policy: &mut Json,
    strategy: Strategy,
    plugin: &str,
    edit: &mut dyn FnMut(&mut Json),
) {
    for profile in policy.each_mut("profiles") {
        if !profile["plugins"][strategy.extension_point()]["enabled"].lists(strategy.name()) {
            continue;
        }
        let entries = profile["pluginConfig"].items_mut();
        if entries.iter().all(|entry| entry["name"].text() != plugin) {
            entries.push(obj! {"name" => plugin});
        }
        for entry in entries.iter_mut().filter(|entry| entry["name"].text() == plugin) {
            edit(&mut entry["args"]);
        }
    }
}

/// Puts a policy in force and has a round run. `None` under OpenShift's operator, which writes
/// its own.
pub(super) fn apply(world: &World, title: String, price: u32, policy: Json) -> Option<Proposal> {
    if world.cluster().objects(Kind::KubeDescheduler).next().is_some() {
        return None;
    }
    let mut manifest = policy;
    manifest.remove("metadata");
    let mut commands = Vec::new();
    match config_map_with(world, &manifest) {
        Some(config_map) => {
            commands.push(Command::apply(&[config_map]));
            // A running pod does not read the file again.
            let host = world.descheduler().workload().filter(|host| can_restart(host.kind));
            commands.extend(host.map(Command::restart));
        }
        None => commands.push(Command::apply(&[manifest])),
    }
    let change = Change::by_command(&title, &title, price, commands.remove(0));
    let mut proposal = Proposal::of_commands(&[change])?;
    proposal.commands.extend(commands);
    Some(with_a_round(world, proposal))
}

/// Rounds that do not come by the clock may come too late for a trial to show anything.
fn with_a_round(world: &World, mut proposal: Proposal) -> Proposal {
    let descheduler = world.descheduler();
    if descheduler.is_running() && !matches!(descheduler.pace(), Pace::Every { .. }) {
        proposal.commands.push(Command::new("deschedule".into()));
    }
    proposal
}

/// The ConfigMap that holds the descheduler's policy, with another in its place.
fn config_map_with(world: &World, policy: &Json) -> Option<Json> {
    for object in world.cluster().objects(Kind::ConfigMap) {
        let Some(file) = file_with_policy(&object.json) else { continue };
        let key = &object.id.key;
        let mut data = object.json["data"].clone();
        data[file.as_str()] = to_yaml(policy).into();
        return Some(obj! {
            "apiVersion" => "v1",
            "kind" => "ConfigMap",
            "metadata" => obj! {"name" => &key.name, "namespace" => &key.namespace},
            "data" => data,
        });
    }
    None
}

fn file_with_policy(config_map: &Json) -> Option<&Name> {
    let holds_policy = |file: &(Name, Json)| {
        let alone = obj! {"data" => Json::map(vec![file.clone()])};
        let policies = wrapped_policies(&alone).unwrap_or_default();
        policies.iter().any(|policy| Kind::of(policy) == Some(Kind::DeschedulerPolicy))
    };
    config_map["data"].entries().iter().find(|file| holds_policy(file)).map(|(name, _)| name)
}

pub(super) fn enable(world: &World, strategy: Strategy) -> Option<Proposal> {
    let descheduler = world.descheduler();
    if descheduler.is_enabled(strategy) {
        return None;
    }
    let verb = if descheduler.is_running() { "enable" } else { "run the descheduler with" };
    let title = format!("{verb} {}, which then evicts such pods of any workload", strategy.name());
    apply(world, title, cost::NEW_NODE, descheduler.policy_with(strategy, true))
}

/// Takes away what kept a strategy from evicting a pod.
pub(super) fn lift(world: &World, strategy: Strategy, outcome: &Outcome) -> Option<Proposal> {
    let mut policy = world.descheduler().policy()?.clone();
    let mut deeds = Vec::new();
    if let Outcome::Protected(protections) = outcome {
        for protection in protections {
            let mut deed = None;
            edit_args(&mut policy, strategy, EVICTOR, &mut |args| {
                deed = unprotect(args, protection)
            });
            deeds.push(deed?);
        }
    } else if let Outcome::OutOfScope(exclusion) = outcome {
        let fields: &[&str] = match exclusion {
            Exclusion::Namespace(_) => &["namespaces", "evictableNamespaces"],
            Exclusion::Labels(_) => &["labelSelector"],
            Exclusion::OwnerKind(_) => &["excludeOwnerKinds"],
            Exclusion::NoRequest => &["evictionModes"],
        };
        edit_args(&mut policy, strategy, strategy.name(), &mut |args| {
            for field in fields.iter().filter(|field| !args.remove(field).is_null()) {
                deeds.push(format!("remove {field} from {}", strategy.name()));
            }
        });
    } else if matches!(outcome, Outcome::DryRun) {
        return end_dry_run(world);
    } else if matches!(outcome, Outcome::StaleNodes { .. } | Outcome::Unnoticed { .. }) {
        return upgrade(world);
    }
    if deeds.is_empty() {
        return None;
    }
    let title = format!("in the descheduler's policy, {}", joined(deeds, " and "));
    apply(world, title, cost::ROOT_CAUSE, policy)
}

/// The old node list is a defect of one release.
fn upgrade(world: &World) -> Option<Proposal> {
    let command =
        Command::new(format!("quirk disable {}", Feature::DeschedulerStaleNodes.quirk_name()));
    let title = "upgrade the descheduler to a release that lists the nodes in every round";
    let change = Change::by_command("upgrade", title, cost::ROOT_CAUSE, command);
    Some(with_a_round(world, Proposal::of_commands(&[change])?))
}

/// Edits the evictor's `args`, and says how. `None` for what no setting lifts.
fn unprotect(args: &mut Json, protection: &Protection) -> Option<String> {
    let deed = match protection {
        Protection::LocalStorage => {
            allow(args, "evictLocalStoragePods", "PodsWithLocalStorage")
                + " (an evicted pod loses what is in its emptyDir)"
        }
        Protection::Critical => allow(args, "evictSystemCriticalPods", "SystemCriticalPods"),
        Protection::Claim => drop_extra(args, "ignorePvcPods", "PodsWithPVC"),
        Protection::NoBudget => drop_extra(args, "ignorePodsWithoutPDB", "PodsWithoutPDB"),
        Protection::ResourceClaims => drop_extra(args, "", "PodsWithResourceClaims"),
        Protection::Priority { .. } => remove(args, "priorityThreshold"),
        Protection::Labels(_) => remove(args, "labelSelector"),
        Protection::FewReplicas { .. } => remove(args, "minReplicas"),
        Protection::TooYoung(_) => remove(args, "minPodAge"),
        Protection::NoEvictionAnnotation => remove(args, "noEvictionPolicy"),
        // A daemon would come back to the same node, and a pod with no owner not at all.
        Protection::DaemonSet
        | Protection::NoOwner
        | Protection::Mirror
        | Protection::Static
        | Protection::Terminating => return None,
    };
    Some(deed)
}

/// A policy may have the older switches or `podProtections`, but not both.
fn allow(args: &mut Json, switch: &str, protection: &str) -> String {
    if args["podProtections"].is_empty() {
        args.set(switch, true);
        return format!("set {switch}");
    }
    args.at_mut("podProtections.defaultDisabled").items_mut().push(protection.into());
    format!("disable the protection {protection}")
}

fn drop_extra(args: &mut Json, switch: &str, protection: &str) -> String {
    if args[switch].is_true() {
        return remove(args, switch);
    }
    args.at_mut("podProtections.extraEnabled").items_mut().retain(|it| it.text() != protection);
    format!("drop the protection {protection}")
}

fn remove(args: &mut Json, field: &str) -> String {
    args.remove(field);
    format!("remove the evictor's {field}")
}

pub(super) fn end_dry_run(world: &World) -> Option<Proposal> {
    let Some(operator) = world.cluster().objects(Kind::KubeDescheduler).next() else {
        let proposal = set_flag(world, "remove the descheduler's --dry-run", Flag::DryRun, None)?;
        return Some(with_a_round(world, proposal));
    };
    let patch = Command::patch_spec(&operator.id, obj! {"mode" => "Automatic"});
    let title = "set the KubeDescheduler's mode to Automatic";
    let change = Change::by_command("mode", title, cost::ROOT_CAUSE, patch);
    Some(with_a_round(world, Proposal::of_commands(&[change])?))
}

/// Takes a flag off the command line of the descheduler's workload, and puts `word` in its place.
pub(super) fn set_flag(
    world: &World,
    title: &str,
    flag: Flag,
    word: Option<&'static str>,
) -> Option<Proposal> {
    let workload = world.cluster().object(world.descheduler().workload()?)?;
    let change = Change::of_spec("flag", title, cost::ROOT_CAUSE, move |spec| {
        let containers = spec.each_mut("containers").iter_mut();
        for container in containers.filter(|container| has_flags(container)).take(1) {
            for list in ["command", "args"] {
                if container.has(list) {
                    remove_flag(container[list].items_mut(), flag);
                }
            }
            if let Some(word) = word {
                container["args"].items_mut().push(word.into());
            }
        }
    });
    Proposal::for_workload(workload, &[change])
}

fn has_flags(container: &Json) -> bool {
    let mut words = container["command"].items().iter().chain(container["args"].items());
    words.any(|word| FlagWord::of(word.text()).is_some())
}

fn remove_flag(words: &mut Vec<Json>, flag: Flag) {
    let mut is_value_next = false;
    words.retain(|word| {
        let own = FlagWord::of(word.text()).filter(|it| it.flag == flag);
        let is_dropped = own.is_some() || is_value_next;
        is_value_next = flag == Flag::Interval && own.is_some_and(|it| it.value.is_none());
        !is_dropped
    });
}
