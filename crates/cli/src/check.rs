//! `podyard check`.

use std::sync::Arc;

use clap::{Args, ValueEnum, value_parser};
use podyard_check::{
    Act, Change, Inquiry, Nodes, Question, ReleaseChange, Seeds, Upgrade, workload_named,
};
use podyard_engine::Cluster;
use podyard_model::clock::{parse_duration, seconds};
use podyard_model::limits::SIMULATED_TIME;
use podyard_model::{Millis, VersionReading};
use podyard_scenario::{Player, Problem, ReleaseSource, SLICE, Scenario, redact, work_budget};

use crate::Exit;
use crate::input::{Input, read_all};
use crate::jobs::cores;
use crate::link::{DEFAULT_BASE, base};
use crate::output::{print, progress};

pub const HELP: &str = "NODES is names with commas between them, or a label selector.
Several questions are played in turn: --apply, --lose, --drain, --upgrade, --fit.
With none, it tries the loss of each zone, the drain of each node and a restart
of each workload, and ranks the weak spots.
--release-to stands alone; to ask any other question of a release, add --release.

Exit codes:
  0  safe: the operation finishes, every workload comes back, and none that had
     several replicas is ever at zero
  1  not safe
  2  bad input";

const NO_NODES: &str = "the input has no nodes; add those of the cluster";
const NO_PODS: &str = "the input has no pods, so any answer would be \"safe\"";

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    input: Input,
    /// Drain these nodes
    #[arg(long, value_name = "NODES", help_heading = "Questions")]
    drain: Vec<String>,
    /// Have these nodes fail for good
    #[arg(long, value_name = "NODES", help_heading = "Questions")]
    lose: Vec<String>,
    /// Drain and return each node in turn
    #[arg(long, help_heading = "Questions")]
    upgrade: bool,
    /// Apply a file, a folder, or - for standard input, as kubectl would
    #[arg(long, value_name = "FILE", help_heading = "Questions")]
    apply: Vec<String>,
    /// Say how many more replicas fit, such as of deployment/web
    #[arg(long, value_name = "WORKLOAD", help_heading = "Questions")]
    fit: Option<String>,
    /// List the workloads that this release would refuse, leave Pending or place differently
    #[arg(long, value_name = "RELEASE", help_heading = "Questions")]
    #[arg(value_parser = VersionReading::parse)]
    #[arg(conflicts_with_all = ["drain", "lose", "upgrade", "apply", "fit", "seeds"])]
    release_to: Option<VersionReading>,
    /// For --fit, and for applied manifests that name none
    #[arg(short, long, value_name = "NAME", help_heading = "Questions")]
    namespace: Option<String>,
    /// The form of the report
    #[arg(short, long, value_enum, default_value_t = Format::Text, value_name = "FORMAT")]
    output: Format,
    /// How many seeds to play [default: 20; with no question 3, and 20 where those differ]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1000))]
    seeds: Option<u64>,
    /// For how many troubles to find causes, fixes and a link
    #[arg(long, value_name = "N", default_value_t = 40)]
    explain: usize,
    /// The address of the page that opens the links
    #[arg(long, value_name = "URL", default_value = DEFAULT_BASE, value_parser = base)]
    base: String,
    // Last, since its heading holds for every flag after it.
    #[command(flatten)]
    pace: Pace,
}

#[derive(Args)]
#[command(next_help_heading = "With --upgrade")]
struct Pace {
    /// Upgrade only these nodes
    #[arg(long, value_name = "NODES", requires = "upgrade")]
    only: Vec<String>,
    /// How many nodes are drained together
    #[arg(long, value_name = "N", requires = "upgrade", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..))]
    at_once: u16,
    /// How many spare nodes each pool has while it is upgraded
    #[arg(long, value_name = "N", requires = "upgrade", default_value_t = 0)]
    surge: u8,
    /// How long a node is away, and then back before the next is drained [default: 1m]
    #[arg(long, value_name = "TIME", requires = "upgrade", value_parser = time)]
    pause: Option<Millis>,
}

fn time(text: &str) -> Result<Millis, &'static str> {
    let time = text.parse().ok().map(seconds).or_else(|| parse_duration(text));
    time.filter(|it| (0..=SIMULATED_TIME).contains(it)).ok_or("give seconds, or a time such as 2m")
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    /// For a pull request, without private values
    Markdown,
    /// For programs, without private values
    Json,
}

impl Check {
    pub fn execute(self) -> Result<Exit, Problem> {
        if self.input.reads_standard_input() && self.apply.iter().any(|input| input == "-") {
            return Err(Problem::new("the cluster and --apply cannot both be standard input"));
        }
        let names_nodes = !self.drain.is_empty() || !self.lose.is_empty();
        if names_nodes && let Some(word) = self.input.later_word_that_is_no_file() {
            let help = "if it is a node, put commas between the names";
            return Err(Problem::new(format!("there is no file {word}; {help}")));
        }
        let (scenario, variant) = self.input.load()?;
        podyard_check::check_is_askable(&scenario)?;
        let mut scenario = scenario.resolved(variant.as_deref())?;
        if let Some(target) = self.release_to {
            return self.change_release(scenario, target);
        }
        let manifests = self.manifests(&mut scenario)?;
        let mut questions = self.questions(&scenario, manifests.as_ref())?;
        if self.output != Format::Text {
            match &mut questions[..] {
                [only] => only.redact_with(&mut scenario),
                _ => _ = redact(&mut scenario),
            }
        }
        let seeds = self.seeds.map_or(Seeds::usual(&questions), |n| Seeds { least: n, most: n });
        let mut check = podyard_check::Check::new(scenario.clone(), questions, seeds, cores());
        while !check.work()? {
            progress("Playing", check.progress());
        }
        let verdict = check.verdict();
        let inquiry =
            Inquiry { verdict: &verdict, scenario: &scenario, base: &self.base, threads: cores() };
        let report = inquiry.report(self.explain, |percent| progress("Explaining", percent))?;
        progress("", 100);
        print(&match self.output {
            Format::Text => report.to_text(),
            Format::Markdown => report.to_markdown(),
            Format::Json => format!("{}\n", report.to_json()),
        })?;
        Ok(if verdict.is_safe() { Exit::Success } else { Exit::Failed })
    }

    fn change_release(&self, mut flat: Scenario, target: VersionReading) -> Result<Exit, Problem> {
        if flat.overrules_its_nodes() {
            flat.infer_release(None);
        }
        if flat.release_source == ReleaseSource::Nothing {
            return Err(Problem::new("the input names no release to start from; add --release"));
        }
        let to = target.nearest();
        if flat.release.version() == to {
            let said = format!("the input plays as {to} already; --release sets another start.");
            let whys = target.notice().into_iter().chain(flat.why_this_release());
            return Err(Problem::new(whys.fold(said, |text, why| text + " " + &why)));
        }
        if flat.lacks_nodes() {
            return Err(Problem::new(NO_NODES));
        }
        if self.output != Format::Text {
            redact(&mut flat);
        }
        let mut change = ReleaseChange::find(&flat, to)?;
        if change.workload_count == 0 {
            return Err(Problem::new(NO_PODS));
        }
        change.notices.splice(0..0, target.notice().into_iter().chain(flat.why_this_release()));
        print(&match self.output {
            Format::Text => change.to_text(),
            Format::Markdown => change.to_markdown(),
            Format::Json => format!("{}\n", change.to_json()),
        })?;
        Ok(if change.is_safe() { Exit::Success } else { Exit::Failed })
    }

    fn questions(
        &self,
        scenario: &Scenario,
        manifests: Option<&Scenario>,
    ) -> Result<Vec<Question>, Problem> {
        let mut player = Player::new(scenario, None)?.for_trial();
        player.finish(work_budget(scenario));
        let cluster = player.world().cluster();
        if cluster.node_count() == 0 {
            return Err(Problem::new(NO_NODES));
        }
        let question = self.question(&player, manifests)?;
        let adds_pods = manifests.is_some() || self.fit.is_some();
        if cluster.census().live() == 0 && !adds_pods {
            return Err(Problem::new(NO_PODS));
        }
        Ok(if question == Question::default() { Question::survey(cluster) } else { vec![question] })
    }

    fn question(&self, player: &Player, manifests: Option<&Scenario>) -> Result<Question, Problem> {
        let cluster = player.world().cluster();
        let mut acts = Vec::new();
        let mut changed = player.clone();
        if let Some(manifests) = manifests {
            let is_named = !self.apply.is_empty() && self.apply != ["-"];
            let title = if is_named { self.apply.join(", ") } else { "the change".into() };
            let change = Change::new(title, manifests, self.namespace.as_deref(), cluster)?;
            // --fit may name a workload that the change brings.
            if let Some(step) = &change.step {
                changed.push_step(step.clone())?;
                changed.advance(changed.now(), SLICE);
            }
            acts.push(Act::Apply(change));
        }
        if !self.lose.is_empty() {
            acts.push(Act::Lose(Nodes::parse(cluster, &self.lose)?));
        }
        if !self.drain.is_empty() {
            acts.push(Act::Drain(Nodes::parse(cluster, &self.drain)?));
        }
        if self.upgrade {
            acts.push(Act::Upgrade(self.pace.upgrade(cluster)?));
        }
        let question = Question { acts, fit: None };
        let Some(name) = &self.fit else { return Ok(question) };
        let cluster = changed.world().cluster();
        question.with_fit(workload_named(cluster, name, self.namespace.as_deref())?)
    }

    /// Those of --apply, after any among the inputs that change a live object.
    fn manifests(&self, scenario: &mut Scenario) -> Result<Option<Scenario>, Problem> {
        let beside = scenario.take_changes();
        if self.apply.is_empty() && beside.is_empty() {
            return Ok(None);
        }
        let mut manifests = Scenario::default();
        if !self.apply.is_empty() {
            manifests = Scenario::load(read_all(&self.apply)?)?;
        }
        Arc::make_mut(&mut manifests.objects).splice(0..0, beside);
        Ok(Some(manifests))
    }
}

impl Pace {
    fn upgrade(&self, cluster: &Cluster) -> Result<Upgrade, Problem> {
        let nodes = if self.only.is_empty() {
            Nodes::all(cluster)
        } else {
            Nodes::parse(cluster, &self.only)?
        };
        let pause = self.pause.unwrap_or(Upgrade::PAUSE);
        Ok(Upgrade { nodes, at_once: self.at_once.into(), surge: self.surge.into(), pause })
    }
}
