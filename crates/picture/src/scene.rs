//! What every view of one moment starts from.

use podyard_engine::descheduler::NodeUsage;
use podyard_engine::scheduler::Decision;
use podyard_engine::{Cluster, Object, Pod, World};
use podyard_explain::{Finding, findings_and_remarks};
use podyard_model::{Key, Kind, Order, Ref};
use podyard_view::{Focus, Subject, WORKLOAD_COLOURS};

pub fn subject(id: &Ref) -> Subject {
    Subject::new(id.kind.name(), &id.key.namespace, &id.key.name)
}

pub fn reference(subject: &Subject) -> Option<Ref> {
    Some(Ref::new(Kind::named(&subject.kind)?, &subject.namespace, &subject.name))
}

pub struct Scene<'a> {
    pub world: &'a World,
    pub cluster: &'a Cluster,
    pub focus: &'a Focus,
    pub selected: Option<Ref>,
    pub findings: Vec<Finding>,
    /// Only the inspector shows these, and nothing counts them.
    pub remarks: Vec<Finding>,
    /// The workloads that nothing owns, oldest first.
    pub workloads: Vec<&'a Object>,
    /// The decision about the selection, with every node's verdict.
    pub decision: Option<Decision>,
}

impl<'a> Scene<'a> {
    pub fn new(world: &'a World, focus: &'a Focus) -> Scene<'a> {
        let cluster = world.cluster();
        let kinds = Kind::ALL.iter().filter(|kind| kind.is_workload());
        let mut workloads: Vec<&Object> =
            kinds.flat_map(|kind| cluster.objects(*kind)).map(|object| &**object).collect();
        workloads.retain(|object| *cluster.top_owner(&object.id) == object.id);
        workloads.order_by_key(|object| object.serial);
        let selected = focus.selection.as_ref().and_then(reference);
        let (remarks, findings) =
            findings_and_remarks(world).into_iter().partition(Finding::is_remark);
        Scene { world, cluster, focus, selected, findings, remarks, workloads, decision: None }
    }

    /// The selected pod, or the first pending pod of the selected workload.
    pub fn pod_in_question(&self) -> Option<&'a Pod> {
        let id = self.selected.as_ref()?;
        let found = match id.kind {
            Kind::Pod => self.cluster.pod_named(&id.key),
            Kind::DaemonSet => None,
            kind if kind.is_workload() => {
                let own = || self.cluster.unscheduled_pods().filter(|pod| self.belongs(pod, id));
                let is_growing = own().any(|pod| self.world.arrival_for(pod).is_some());
                // The older ones may be of a revision that a new node is about to make obsolete.
                if is_growing { own().last() } else { own().next() }
            }
            _ => None,
        };
        found.map(|pod| &**pod)
    }

    pub fn ready_pods(&self) -> usize {
        self.cluster.pods().filter(|pod| pod.is_ready() && pod.is_active()).count()
    }

    /// Whether the selection is a pod or a workload.
    pub fn has_pods_selected(&self) -> bool {
        self.selected.as_ref().is_some_and(|id| id.kind == Kind::Pod || id.kind.is_workload())
    }

    pub fn is_selected(&self, pod: &Pod) -> bool {
        self.selected.as_ref().is_some_and(|id| self.belongs(pod, id))
    }

    /// The nodes against the descheduler's thresholds, as of its last round.
    pub fn usage(&self) -> &'a [NodeUsage] {
        let Some(round) = self.world.logs().rounds.last() else { return &[] };
        let descheduler = self.world.descheduler();
        let mut runs = round.runs.iter().filter(|run| descheduler.is_enabled(run.strategy));
        runs.find(|run| !run.nodes.is_empty()).map_or(&[], |run| &run.nodes)
    }

    pub fn workload_of<'p>(&self, pod: &'p Pod) -> Option<&'p Ref>
    where
        'a: 'p,
    {
        pod.owner.as_ref().map(|owner| self.cluster.top_owner(owner))
    }

    /// Whether the object is the pod or one of its owners.
    pub fn belongs(&self, pod: &Pod, id: &Ref) -> bool {
        match id.kind {
            Kind::Pod => pod.key == id.key,
            _ => pod.owner.as_ref() == Some(id) || self.workload_of(pod) == Some(id),
        }
    }

    /// The pods of a workload and of what it owns, ended ones too.
    pub fn pods_of(&self, id: &'a Ref) -> impl Iterator<Item = &'a Pod> + use<'a> {
        let cluster = self.cluster;
        let owners = [id].into_iter().chain(cluster.children(id).map(|child| &child.id));
        owners.flat_map(move |owner| cluster.resolve(cluster.family(owner).all())).map(|pod| &**pod)
    }

    pub fn colour(&self, workload: &Ref) -> u8 {
        let serial = self.cluster.object(workload).map(|object| object.serial);
        match self.workloads.binary_search_by_key(&serial, |object| Some(object.serial)) {
            Ok(place) => (place % usize::from(WORKLOAD_COLOURS)) as u8,
            Err(_) => self.spare_colour(&workload.key.name),
        }
    }

    /// For pods with no workload here: a colour that no workload has, while there are such.
    pub fn spare_colour(&self, name: &str) -> u8 {
        let taken = self.workloads.len().min(WORKLOAD_COLOURS.into()) as u8 % WORKLOAD_COLOURS;
        let sum = name.bytes().fold(0u8, u8::wrapping_add);
        taken + sum % (WORKLOAD_COLOURS - taken)
    }

    /// Whether the namespace filter lets an object through.
    pub fn in_namespace(&self, key: &Key) -> bool {
        key.namespace.is_empty()
            || self.focus.namespace.as_ref().is_none_or(|wanted| *wanted == key.namespace)
    }

    /// Whether both the namespace filter and the search let it through.
    pub fn shows(&self, key: &Key) -> bool {
        self.in_namespace(key) && self.finds(&key.name)
    }

    pub fn finds(&self, text: &str) -> bool {
        let wanted = self.focus.search.trim().as_bytes();
        wanted.is_empty()
            || text.as_bytes().windows(wanted.len()).any(|part| part.eq_ignore_ascii_case(wanted))
    }
}
