//! A CronJob has no pod between its runs, so an operation can strand it unseen. Each is started once.

use podyard_engine::Object;
use podyard_explain::{Finding, Severity, findings};
use podyard_model::clock::SECOND;
use podyard_model::{Kind, Ref};
use podyard_scenario::Step;

use crate::moves::Move;
use crate::play::Play;
use crate::start::Start;
use crate::{Act, Harm, Question, Trouble};

/// Long enough for a pod to get its volume and its node.
const TRIAL_TIME: i64 = 20 * SECOND;

/// The CronJobs that could run before the operation, or are new, and cannot run after it.
pub(crate) fn stranded(start: &Start, end: &Play, question: &Question) -> Vec<Trouble> {
    let cron_jobs = end.world().cluster().objects(Kind::CronJob);
    let mut troubles = Vec::new();
    for cron_job in cron_jobs.filter(|it| is_at_risk(it, question)) {
        let id = &cron_job.id;
        let Some((finding, play)) = obstacle(end.clone(), id) else { continue };
        if start.world().exists(id) && obstacle(start.play(), id).is_some() {
            continue;
        }
        let summary = format!("The next Job of {id} cannot run.");
        let trouble = Trouble::new(Harm::StaysDown, Some(id.clone()), summary, play.replay());
        troubles.push(Trouble { finding: Some(finding.kind), ..trouble });
    }
    troubles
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

fn obstacle(mut play: Play, id: &Ref) -> Option<(Finding, Play)> {
    let (name, namespace) = (&id.key.name, &id.key.namespace);
    let line = format!("kubectl create job next-run --from=cronjob/{name} -n {namespace}");
    play.add([Move::Run(Step::new(line)), Move::Pause(TRIAL_TIME)]);
    play.finish();
    let mut standing = findings(play.world()).into_iter();
    let finding = standing.find(|it| it.owner() == id && it.severity == Severity::Error)?;
    Some((finding, play))
}
