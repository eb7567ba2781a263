//! The kinds that have a pod template.

use podyard_engine::{Phase, World};
use podyard_model::{Json, Kind, Ref};

use super::{CREATED, METADATA, NAME, Sheet, pod};
use crate::print::{filled, join};

const SELECTOR: &str = "Selector:\t{selector:spec.selector|<unset>}\n";
const PLAIN_SELECTOR: &str = "Selector:\t{pairs:spec.selector|<none>}\n";
const OWNER: &str = "?Controlled By:\t{controller:}\n";
const REPLICAS: &str = "Replicas:\t{status.replicas|0} current / {spec.replicas} desired\n";

const DEPLOYMENT: &str = "\
Replicas:\t{spec.replicas} desired | {status.updatedReplicas|0} updated | {status.replicas|0} total | \
{status.availableReplicas|0} available | {status.unavailableReplicas|0} unavailable
StrategyType:\t{spec.strategy.type}
MinReadySeconds:\t{spec.minReadySeconds|0}
?RollingUpdateStrategy:\t{spec.strategy.rollingUpdate.maxUnavailable} max unavailable, {spec.strategy.rollingUpdate.maxSurge} max surge
";

const DEPLOYMENT_CONFIG: &str = "\
Latest Version:\t{status.latestVersion|0}
Replicas:\t{spec.replicas}
Triggers:\t{triggers:|<none>}
Strategy:\t{spec.strategy.type}
";

const DAEMON_COUNTS: &str = "\
Desired Number of Nodes Scheduled: {status.desiredNumberScheduled|0}
Current Number of Nodes Scheduled: {status.currentNumberScheduled|0}
Number of Nodes Scheduled with Up-to-date Pods: {status.updatedNumberScheduled|0}
Number of Nodes Scheduled with Available Pods: {status.numberAvailable|0}
Number of Nodes Misscheduled: {status.numberMisscheduled|0}
";

const STATEFUL_SET: &str = "\
Replicas:\t{spec.replicas} desired | {status.replicas|0} total
Update Strategy:\t{spec.updateStrategy.type}
?  Partition:\t{spec.updateStrategy.rollingUpdate.partition}
";

const CLAIM_TEMPLATE: &str = "  Name:\t{metadata.name}
  StorageClass:\t{spec.storageClassName}
  Labels:\t{labels:metadata.labels|<none>}
  Annotations:\t{annotations:metadata.annotations|<none>}
  Capacity:\t{spec.resources.requests.storage|<default>}
  Access Modes:\t{spec.accessModes|[]}
";

const JOB: &str = "\
Parallelism:\t{spec.parallelism}
Completions:\t{spec.completions|<unset>}
?Completion Mode:\t{spec.completionMode}
?Suspend:\t{spec.suspend}
?Backoff Limit:\t{spec.backoffLimit}
?TTL Seconds After Finished:\t{spec.ttlSecondsAfterFinished}
?Start Time:\t{date:status.startTime}
?Completed At:\t{date:status.completionTime}
";

const JOB_PODS: &str = "\
?Active Deadline Seconds:\t{spec.activeDeadlineSeconds}s
Pods Statuses:\t{status.active|0} Active ({status.ready|0} Ready) / {status.succeeded|0} Succeeded / {status.failed|0} Failed
";

const CRON_JOB: &str = "\
Schedule:\t{spec.schedule}
Concurrency Policy:\t{spec.concurrencyPolicy}
Suspend:\t{Bool:spec.suspend|<unset>}
Successful Job History Limit:\t{spec.successfulJobsHistoryLimit|<unset>}
Failed Job History Limit:\t{spec.failedJobsHistoryLimit|<unset>}
Starting Deadline Seconds:\t{spec.startingDeadlineSeconds|<unset>}
Selector:\t{selector:spec.jobTemplate.spec.selector|<unset>}
Parallelism:\t{spec.jobTemplate.spec.parallelism|<unset>}
Completions:\t{spec.jobTemplate.spec.completions|<unset>}
";

pub fn workload(sheet: &mut Sheet, world: &World, id: &Ref, json: &Json) {
    let head: &[&str] = match id.kind {
        Kind::Deployment => &[CREATED, METADATA, SELECTOR, DEPLOYMENT],
        Kind::DeploymentConfig => &[CREATED, METADATA, PLAIN_SELECTOR, DEPLOYMENT_CONFIG],
        Kind::ReplicaSet => &[SELECTOR, METADATA, OWNER, REPLICAS],
        Kind::ReplicationController => &[PLAIN_SELECTOR, METADATA, REPLICAS],
        Kind::DaemonSet => &[
            SELECTOR,
            "Node-Selector:\t{pairs:spec.template.spec.nodeSelector|<none>}\n",
            METADATA,
            DAEMON_COUNTS,
        ],
        Kind::StatefulSet => &[CREATED, SELECTOR, METADATA, STATEFUL_SET],
        Kind::Job if json["status"].has("completionTime") => {
            &[SELECTOR, METADATA, OWNER, JOB, "Duration:\t{job-duration:}\n", JOB_PODS]
        }
        Kind::Job => &[SELECTOR, METADATA, OWNER, JOB, JOB_PODS],
        _ => &[METADATA, CRON_JOB],
    };
    sheet.put(&(NAME.to_owned() + &head.concat()), json);
    if matches!(
        id.kind,
        Kind::ReplicaSet | Kind::ReplicationController | Kind::DaemonSet | Kind::StatefulSet
    ) {
        let count = |phase| {
            world
                .cluster()
                .resolve(world.cluster().family(id).all())
                .filter(|pod| pod.phase == phase)
                .count()
        };
        let [running, waiting, succeeded, failed] =
            [Phase::Running, Phase::Pending, Phase::Succeeded, Phase::Failed].map(count);
        sheet.line(&format!("Pods Status:\t{running} Running / {waiting} Waiting / {succeeded} Succeeded / {failed} Failed"));
    }
    pod::template(sheet, json.at(id.kind.template_path()));
    match id.kind {
        Kind::StatefulSet => sheet.rows_or_none("Volume Claims:", CLAIM_TEMPLATE, json.at("spec.volumeClaimTemplates").items()),
        Kind::CronJob => sheet.put("Last Schedule Time:\t{date:lastScheduleTime|<unset>}\nActive Jobs:\t{name-list:active|<none>}\n", &json["status"]),
        Kind::Job | Kind::DaemonSet => {}
        _ => sheet.rows(
            "Conditions:\n  Type\tStatus\tReason\n  ----\t------\t------",
            "  {type} \t{status}\t{reason}\n",
            json.at("status.conditions").items(),
        ),
    }
    match id.kind {
        Kind::Deployment => replica_sets(sheet, world, id, json, "ReplicaSet"),
        Kind::DeploymentConfig => replica_sets(sheet, world, id, json, "ReplicationController"),
        _ => {}
    }
}

fn replica_sets(sheet: &mut Sheet, world: &World, id: &Ref, owner: &Json, kind: &str) {
    let latest = format!("{}-{}", id.key.name, owner.at("status.latestVersion"));
    let is_new = |set: &Json| {
        let mut template = set.at("spec.template").clone();
        template.at_mut("metadata.labels").remove("pod-template-hash");
        template == *owner.at("spec.template") || set.at("metadata.name").text() == latest
    };
    let (new, old): (Vec<Json>, Vec<Json>) =
        world.cluster().children(id).filter_map(|set| world.get(&set.id)).partition(is_new);
    for (heading, sets) in [(format!("Old{kind}s"), old), (format!("New{kind}"), new)] {
        let shown = join(&sets, ", ", |set| {
            filled("{metadata.name} ({status.replicas|0}/{spec.replicas} replicas created)", set)
        });
        sheet.line(&format!("{heading}:\t{}", if sets.is_empty() { "<none>" } else { &shown }));
    }
}
