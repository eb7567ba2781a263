//! Who preempted the pod that this one replaces, and where the priorities came from.

use podyard_engine::scheduler::Decision;
use podyard_engine::{Cluster, Pod, World};
use podyard_model::{Kind, Ref, SortedSet};

use super::{Note, written_spec};
use crate::pods::pods_of;
use crate::words::counted;

pub(crate) struct Preemption<'a> {
    /// The preemptor's.
    decision: &'a Decision,
    victim_priority: i64,
}

/// The latest preemption of the pod whose place this one takes.
pub(crate) fn of_predecessor<'a>(world: &'a World, pod: &Pod) -> Option<Preemption<'a>> {
    let earlier = pod.key.sibling(pod.replaces.as_ref()?);
    world.logs().decisions.iter().rev().find_map(|decision| {
        let mut victims = decision.nomination()?.victims.iter();
        let (_, priority) = victims.find(|(victim, _)| *victim == earlier)?;
        Some(Preemption { decision, victim_priority: *priority })
    })
}

impl Preemption<'_> {
    /// `pod` is the victim's replacement.
    pub fn notes(&self, world: &World, pod: &Pod) -> Vec<Note> {
        let cluster = world.cluster();
        let own = cluster.workload_or_pod(pod);
        let mut notes = vec![self.note(cluster)];
        let on_own = preemptions_of(world, &own);
        let is_by_sibling = |decision: &Decision| {
            decision.owner.as_ref().is_some_and(|owner| *cluster.top_owner(owner) == own)
        };
        let by_siblings = on_own.iter().filter(|decision| is_by_sibling(decision)).count();
        if by_siblings > 0 {
            let text = format!(
                "A pod keeps the priority that it was created with. The old pods of {own} have \
                 {} and their replacements {}, so replacements preempt their own siblings ({} so \
                 far).",
                self.victim_priority,
                pod.priority(),
                counted(by_siblings, "time")
            );
            notes.push(Note::new(text, [own.clone()]));
        }
        if is_by_sibling(self.decision)
            && let Some(decision) = on_own.into_iter().find(|decision| !is_by_sibling(decision))
        {
            let victim_priority = self.victim_priority;
            let mut first = Preemption { decision, victim_priority }.note(cluster);
            first.text.insert_str(0, "It began with another workload. ");
            notes.push(first);
        }
        notes.extend(from_default_class(cluster, pod));
        notes
    }

    fn note(&self, cluster: &Cluster) -> Note {
        let decision = self.decision;
        let workload = decision.owner.as_ref().map(|owner| cluster.top_owner(owner));
        let mut text = format!("The preemptor was {}", decision.pod.name);
        if let Some(workload) = workload {
            text += &format!(" of {workload}");
        }
        // Where the preemptor is gone, a pod of the same template speaks for it.
        let siblings = workload.map(|id| pods_of(cluster, id)).unwrap_or_default();
        let sibling = siblings.into_iter().rfind(|pod| pod.owner == decision.owner);
        if let Some(pod) = cluster.pod_named(&decision.pod).map(|pod| &**pod).or(sibling) {
            text += &format!(", with the priority {}", pod.priority());
            if let Some(class) = &pod.spec().priority_class {
                text += &format!(" (class {class})");
            }
        }
        text += &format!(". Its victim had {}.", self.victim_priority);
        Note::new(text, workload.cloned())
    }
}

/// Whether its workload's author chose its priority.
pub(crate) fn names_its_class(cluster: &Cluster, pod: &Pod) -> bool {
    written_spec(cluster, pod).is_some_and(|spec| spec.has("priorityClassName"))
}

pub(super) fn from_default_class(cluster: &Cluster, pod: &Pod) -> Option<Note> {
    let object = cluster.find(Kind::PriorityClass, "", pod.spec().priority_class.as_ref()?)?;
    let class = object.view.priority_class().filter(|class| class.is_global_default)?;
    if names_its_class(cluster, pod) {
        return None;
    }
    let text = format!(
        "The PriorityClass {} is the globalDefault, so it gives the priority {} to every new pod \
         that names no class.",
        object.name(),
        class.value
    );
    Some(Note::new(text, [object.id.clone()]))
}

/// The decisions that preempted pods of a workload, oldest first.
fn preemptions_of<'a>(world: &'a World, workload: &Ref) -> Vec<&'a Decision> {
    let logs = world.logs();
    let of_workload = logs.evictions.iter().filter(|it| it.workload.as_ref() == Some(workload));
    let evicted: SortedSet<_> = of_workload.map(|eviction| &eviction.pod).collect();
    let hits_it = |decision: &&Decision| {
        let mut victims = decision.nomination().into_iter().flat_map(|chosen| &chosen.victims);
        victims.any(|(victim, _)| evicted.contains(&victim))
    };
    logs.decisions.iter().filter(hits_it).collect()
}
