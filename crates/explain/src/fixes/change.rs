//! Changes, and the proposals that are made of them.

use std::rc::Rc;

use podyard_engine::{Object, Pod, World};
use podyard_model::{Json, Ref, SortedSet};

use super::Command;
use super::spec_edit::{self, SpecEdit};
use crate::words::joined;

/// How much a change disturbs before it has been tried. What is the pod's own comes first.
pub(crate) mod cost {
    /// It mends the root of the trouble, so it comes before any change to the pod.
    pub const ROOT_CAUSE: u32 = 0;
    /// It corrects a slip, or a setting that gives up little.
    pub const SLIGHT: u32 = 5;
    pub const POD: u32 = 10;
    pub const CORDON: u32 = 15;
    /// It drops a rule that someone wrote on purpose.
    pub const POD_RULE: u32 = 20;
    pub const OWN_OBJECT: u32 = 20;
    pub const UNDO: u32 = 25;
    pub const NODE_LABEL: u32 = 35;
    pub const NEW_NODE: u32 = 40;
    pub const NODE_TAINT: u32 = 50;
    /// The workload gets less than its author asked for, which is a last resort.
    pub const CUT: u32 = 55;
    pub const SCALE_DOWN: u32 = 58;
    pub const OTHER_WORKLOAD: u32 = 60;
    /// It deletes a rule that guards a whole namespace.
    pub const NO_RULE: u32 = 70;
    pub const DATA_LOSS: u32 = 90;
    /// Added to any change that lets pods onto a control plane.
    pub const CONTROL_PLANE: u32 = 40;
}

/// Changes of one sort do the same thing, perhaps to another node. It is only ever compared.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sort(String);

#[derive(Clone)]
pub(crate) struct Change {
    pub(super) sort: Sort,
    /// In the imperative, with a small first letter.
    title: String,
    pub(super) cost: u32,
    pub(super) commands: Vec<Command>,
    edit: Option<SpecEdit>,
    /// What it assumes or gives up, in sentences.
    caveats: Vec<String>,
}

impl Change {
    fn new(sort: &str, title: String, cost: u32) -> Change {
        Change {
            sort: Sort(sort.into()),
            title,
            cost,
            commands: Vec::new(),
            edit: None,
            caveats: Vec::new(),
        }
    }

    /// Edits the spec of the pod, or of its workload's template.
    pub fn of_spec(
        sort: &str,
        title: impl Into<String>,
        cost: u32,
        edit: impl Fn(&mut Json) + 'static,
    ) -> Change {
        Change { edit: Some(Rc::new(edit)), ..Change::new(sort, title.into(), cost) }
    }

    pub fn by_command(sort: &str, title: impl Into<String>, cost: u32, command: Command) -> Change {
        Change { commands: vec![command], ..Change::new(sort, title.into(), cost) }
    }

    pub fn restart(workload: &Ref, cost: u32) -> Change {
        let title = "restart the workload, so that its pods are placed anew";
        Change::by_command("restart", title, cost, Command::restart(workload))
    }

    /// Adds a sentence on what it assumes or gives up, which a trial cannot show.
    pub fn noting(mut self, caveat: impl Into<String>) -> Change {
        self.caveats.push(caveat.into());
        self
    }

    /// Both as one change of this one's sort. At most one of them may edit the spec.
    pub fn and(mut self, other: Change) -> Change {
        self.title += &format!(", and {}", other.title);
        self.cost += other.cost;
        self.commands.extend(other.commands);
        self.caveats.extend(other.caveats);
        self.edit = self.edit.or(other.edit);
        self
    }

    pub(super) fn edits_spec(&self) -> bool {
        self.edit.is_some()
    }
}

pub(super) fn total_cost(changes: &[Change]) -> u32 {
    changes.iter().map(|change| change.cost).sum()
}

/// Changes that are made together, as commands. The default one does nothing.
#[derive(Clone, Default)]
pub(crate) struct Proposal {
    pub(super) sorts: SortedSet<Sort>,
    pub title: String,
    pub cost: u32,
    pub commands: Vec<Command>,
    pub(super) caveats: Vec<String>,
}

/// Gives the commands that make edits to a pod's spec.
type Editor<'a> = dyn Fn(&[SpecEdit]) -> Option<Vec<Command>> + 'a;

impl Proposal {
    /// Makes all the changes for the sake of one pod. `None` if that changes nothing.
    pub(super) fn of(world: &World, pod: &Pod, changes: &[Change]) -> Option<Proposal> {
        let mut proposal =
            Proposal::with_edits(changes, &|edits| spec_edit::commands(world, pod, edits))?;
        if changes.iter().any(Change::edits_spec) && spec_edit::is_made_up(world, pod) {
            let caveat = "The text shows only part of the pod's spec, so these commands run only \
                here. Make the same change in your own manifest.";
            proposal.caveats.push(caveat.into());
        }
        Some(proposal)
    }

    /// As `of`, for a workload that may have no pod.
    pub fn for_workload(workload: &Object, changes: &[Change]) -> Option<Proposal> {
        Proposal::with_edits(changes, &|edits| spec_edit::of_template(workload, edits))
    }

    fn with_edits(changes: &[Change], carry_out: &Editor) -> Option<Proposal> {
        let mut proposal = Proposal::of_commands(changes)?;
        let edits: Vec<SpecEdit> =
            changes.iter().filter_map(|change| change.edit.clone()).collect();
        if !edits.is_empty() {
            proposal.commands.extend(carry_out(&edits)?);
        }
        Some(proposal)
    }

    /// Leaves out any edits of a spec. `None` for no changes.
    pub(crate) fn of_commands(changes: &[Change]) -> Option<Proposal> {
        let commands = changes.iter().flat_map(|change| change.commands.clone()).collect();
        let mut title = joined(changes.iter().map(|change| &change.title), ", and ");
        title.get_mut(..1)?.make_ascii_uppercase();
        let sorts = changes.iter().map(|change| change.sort.clone()).collect();
        let mut caveats: Vec<String> = changes.iter().flat_map(|it| it.caveats.clone()).collect();
        caveats.dedup();
        Some(Proposal { sorts, title, cost: total_cost(changes), commands, caveats })
    }

    pub(super) fn is_part_of(&self, other: &Proposal) -> bool {
        self.sorts.iter().all(|sort| other.sorts.contains(sort))
    }
}
