//! A CronJob has no pod between its runs, so an operation can strand it unseen. Each is started once.

use podyard_engine::{Object, World};
use podyard_explain::{Severity, findings};
use podyard_model::clock::SECOND;
use podyard_model::{Key, Kind, Ref};
use podyard_scenario::Step;

use crate::moves::Move;
use crate::play::Play;
use crate::start::Start;
use crate::trouble::error_of;
use crate::{Act, Harm, Question, Trouble};

/// Long enough for a pod to get its volume and its node.
const TRIAL_TIME: i64 = 20 * SECOND;
const JOB_NAME: &str = "next-run";
const JOB_QUOTA: &str = "count/jobs.batch";

/// The CronJobs that could run before the operation, or are new, and cannot run after it.
pub(crate) fn stranded(start: &Start, end: &Play, question: &Question) -> Vec<Trouble> {
    let cron_jobs = end.world().cluster().objects(Kind::CronJob);
    let at_risk = cron_jobs.filter(|it| is_at_risk(it, question));
    at_risk.filter_map(|cron_job| new_trouble(start, end, &cron_job.id)).collect()
}

fn new_trouble(start: &Start, end: &Play, id: &Ref) -> Option<Trouble> {
    let after = Trial::of(end.clone(), id);
    if after.refusal.is_none() && after.obstacle.is_none() {
        return None;
    }
    let is_new = !start.world().exists(id);
    let before = if is_new { Trial::default() } else { Trial::of(start.play(), id) };
    if after.obstacle.is_some() && before.obstacle.is_none() {
        after.obstacle
    } else if before.refusal.is_none() {
        after.refusal
    } else {
        None
    }
}

/// One node seldom matters to a pod that could go anywhere, and a survey drains hundreds.
fn is_at_risk(cron_job: &Object, question: &Question) -> bool {
    let Some(workload) = cron_job.workload().filter(|it| !it.is_paused) else { return false };
    let spec = &workload.template.spec;
    let is_choosy = !spec.node_rule.is_empty() || !spec.volumes.claims.is_empty();
    question.acts.iter().any(|act| match act {
        Act::Drain(nodes) => is_choosy || nodes.names.len() > 1,
        Act::Apply(_) | Act::Lose(_) => true,
        Act::Upgrade(_) | Act::Restart(_) => false,
    })
}

/// What came of starting a CronJob's Job.
#[derive(Default)]
struct Trial {
    /// The API server did not take the Job.
    refusal: Option<Trouble>,
    /// What keeps it from running even with room in every quota on Jobs.
    obstacle: Option<Trouble>,
}

impl Trial {
    fn of(mut play: Play, id: &Ref) -> Trial {
        let refusal = create_job(&mut play, id);
        if refusal.is_some() {
            // A quota has room again once a Job has gone, and must not hide what comes then.
            lift_job_quotas(&mut play, &id.key.namespace);
            if let Some(lasting) = create_job(&mut play, id) {
                return Trial { refusal, obstacle: Some(lasting) };
            }
        }
        Trial { refusal, obstacle: obstacle(play, id) }
    }
}

/// Returns the refusal, if there is one.
fn create_job(play: &mut Play, id: &Ref) -> Option<Trouble> {
    let Key { name, namespace } = &id.key;
    let job = free_job_name(play.world(), namespace);
    let line = format!("kubectl create job {job} --from=cronjob/{name} -n {namespace}");
    let place = play.player.played().len();
    play.add([Move::Run(Step::new(line))]);
    play.finish();
    let output = &play.player.played().get(place)?.output;
    if output.exit_code == 0 {
        return None;
    }
    let error = error_of(output);
    let why = error.trim_start_matches("error: failed to create job: ");
    let summary = format!("The next Job of {id} is refused: {why}");
    Some(Trouble::new(Harm::StaysDown, Some(id.clone()), summary, play.replay()))
}

fn free_job_name(world: &World, namespace: &str) -> String {
    let mut name = JOB_NAME.to_owned();
    let mut number = 1;
    while world.exists(&Ref::new(Kind::Job, namespace, &name)) {
        number += 1;
        name = format!("{JOB_NAME}-{number}");
    }
    name
}

fn lift_job_quotas(play: &mut Play, namespace: &str) {
    let patch = format!(r#"'{{"spec":{{"hard":{{"{JOB_QUOTA}":null}}}}}}'"#);
    let quotas = play.world().cluster().objects_in(Kind::ResourceQuota, namespace);
    let mut moves = Vec::new();
    for quota in quotas.filter(|quota| quota.json.at("spec.hard").has(JOB_QUOTA)) {
        let name = quota.name();
        let line = format!("kubectl patch quota {name} -n {namespace} --type=merge -p {patch}");
        moves.push(Move::Run(Step::new(line)));
    }
    play.add(moves);
    play.finish();
}

fn obstacle(mut play: Play, id: &Ref) -> Option<Trouble> {
    play.add([Move::Pause(TRIAL_TIME)]);
    play.finish();
    let mut standing = findings(play.world()).into_iter();
    let finding = standing.find(|it| it.owner() == id && it.severity == Severity::Error)?;
    let summary = format!("The next Job of {id} cannot run.");
    let trouble = Trouble::new(Harm::StaysDown, Some(id.clone()), summary, play.replay());
    Some(Trouble { finding: Some(finding.kind), ..trouble })
}
