//! Troubles that are easy to miss. Whole reports are tested through the command line.

#[path = "../../scenario/tests/scenarios/manifests.rs"]
#[allow(dead_code)]
mod manifests;

use manifests::*;
use podyard_check::{Act, Change, Check, Inquiry, Nodes, Seeds, Verdict};
use podyard_scenario::{Player, Scenario};

const STRANDED: &str = "The next Job of CronJob default/backup cannot run.";
const JOB_VETO: &str = "---\n{apiVersion: podyard/v1, kind: Veto, metadata: {name: no-jobs}, \
    spec: {operation: Create, kinds: [Job]}}\n";

fn drain(node: &str) -> Act {
    Act::Drain(Nodes::new([node.into()]))
}

fn apply(manifests: &str, cluster: &str) -> Act {
    let player = Player::new(&Scenario::parse(cluster).unwrap(), None).unwrap();
    let manifests = Scenario::parse(manifests).unwrap();
    Act::Apply(Change::new("it".into(), &manifests, None, player.world().cluster()).unwrap())
}

fn verdict(act: Act, cluster: &str) -> Verdict {
    let scenario = Scenario::parse(cluster).unwrap();
    let mut check = Check::new(scenario, vec![act.into()], Seeds { least: 2, most: 2 }, 1);
    while !check.work().unwrap() {}
    check.verdict()
}

/// Their summaries, one a line.
fn troubles(act: Act, cluster: &str) -> String {
    let spots = verdict(act, cluster).spots.into_iter();
    spots.map(|spot| spot.trouble.summary).collect::<Vec<_>>().join("\n")
}

/// Two nodes, and a CronJob that needs the first.
fn pinned_cron_job() -> String {
    let spec =
        pod_spec("1", "nodeSelector: {kubernetes.io/hostname: node-1}, restartPolicy: Never");
    let cron_job = format!(
        "---\n{{apiVersion: batch/v1, kind: CronJob, metadata: {{name: backup}}, \
         spec: {{schedule: '0 3 * * *', jobTemplate: {{spec: {{template: {{spec: {spec}}}}}}}}}}}\n"
    );
    nodes(2) + &cron_job
}

fn suspended_job(name: &str) -> String {
    format!(
        "---\n{{apiVersion: batch/v1, kind: Job, metadata: {{name: {name}}}, \
         spec: {{suspend: true, template: {{spec: {}}}}}}}\n",
        pod_spec("1", "restartPolicy: Never")
    )
}

fn job_quota(most: usize) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: ResourceQuota, metadata: {{name: jobs}}, \
         spec: {{hard: {{count/jobs.batch: {most}}}}}}}\n"
    )
}

#[test]
fn neither_a_namesake_nor_a_full_quota_hides_a_stranded_cron_job() {
    let namesakes = suspended_job("next-run") + &suspended_job("next-run-2");
    for more in [namesakes, suspended_job("old") + &job_quota(1)] {
        let cluster = pinned_cron_job() + &more;
        assert_eq!(troubles(drain("node-1"), &cluster), STRANDED);
        assert_eq!(troubles(drain("node-2"), &cluster), "");
    }
}

#[test]
fn a_change_that_has_a_cron_jobs_next_job_refused_is_a_trouble() {
    let cluster = pinned_cron_job();
    for (change, why) in [(job_quota(0), "exceeded quota: jobs"), (JOB_VETO.into(), "no-jobs")] {
        assert_has(&troubles(apply(&change, &cluster), &cluster), &["backup is refused", why]);
        // What was refused before is not the operation's doing.
        assert_eq!(troubles(drain("node-2"), &(cluster.clone() + &change)), "");
    }
    let full = cluster + &suspended_job("old") + &job_quota(1);
    assert_has(&troubles(apply(JOB_VETO, &full), &full), &["backup is refused", "no-jobs"]);
}

#[test]
fn the_pod_of_another_groups_daemon_set_can_block_a_drain() {
    let metadata = "{name: agent, labels: {app: agent}, ownerReferences: [{name: agent, \
        apiVersion: apps.kruise.io/v1alpha1, kind: DaemonSet, controller: true}]}";
    let agent = pod("agent", "100m", "nodeName: node-1").replace("{name: agent}", metadata);
    let budget = "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all}, \
        spec: {minAvailable: 1, selector: {matchLabels: {app: agent}}}}\n";
    let found = troubles(drain("node-1"), &(nodes(2) + &agent + budget));
    assert_eq!(found, "Pod default/agent blocks the drain of node-1.");
}

#[test]
fn a_changed_pool_has_a_notice_that_no_drift_is_played() {
    let cluster = nodes(1) + &workload("Deployment", "web", 1, "1", "");
    let pool = "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {}}";
    let verdict = &verdict(apply(pool, &cluster), &cluster);
    let scenario = &Scenario::parse(&cluster).unwrap();
    let inquiry = Inquiry { verdict, scenario, base: "", threads: 1 };
    let report = inquiry.report(0, |_| {}).unwrap().to_text();
    assert_has(&report, &["follow NodePool p, and no drift is played"]);
}
