//! Why the eviction API, a kubelet or the DaemonSet controller says no, and who evicted a pod.

use podyard_engine::{DaemonFit, EvictionRefusal, Evictor, Rejection};

use super::InWords;

impl InWords for EvictionRefusal {
    fn in_words(&self) -> String {
        match self {
            EvictionRefusal::Budget { name, status } => match &status.failure {
                Some(why) => format!(
                    "The budget {name} cannot tell how many pods to expect ({why}), so it allows \
                     no disruption."
                ),
                None if status.has_absent_owner => format!(
                    "The budget {name} needs {} of its pods healthy and has {}, so it allows no \
                     disruption. Their owner is not in the file, so nothing replaces them here. \
                     On your cluster the drain may go on once a replacement is ready.",
                    status.desired, status.healthy
                ),
                None => format!(
                    "The budget {name} needs {} of its pods healthy and has {}, so it allows no \
                     disruption.",
                    status.desired, status.healthy
                ),
            },
            EvictionRefusal::SeveralBudgets(names) => format!(
                "The budgets {} all select the pod, and the eviction API refuses such a pod.",
                names.join(", ")
            ),
            EvictionRefusal::Vetoed(vetoed) => format!(
                "The Veto {} stands for something outside Kubernetes, such as a webhook, that \
                 refuses the eviction with code {}{}. A drain {}.",
                vetoed.veto.key.name,
                vetoed.code,
                vetoed.message.as_ref().map(|text| format!(" (\"{text}\")")).unwrap_or_default(),
                if vetoed.asks_to_retry() { "keeps asking" } else { "gives up at once" }
            ),
        }
    }
}

impl InWords for Rejection {
    fn in_words(&self) -> String {
        match &self.cause {
            Some(reason) => reason.in_words(),
            None => self.message.clone(),
        }
    }
}

impl InWords for DaemonFit {
    fn in_words(&self) -> String {
        match self {
            DaemonFit::Fits => "The node should run a pod.".into(),
            DaemonFit::Repelled(reason) | DaemonFit::Excluded(reason) => reason.in_words(),
            DaemonFit::OutsideProject { selector, is_counted } => {
                let mut text = format!(
                    "The project only uses nodes with {selector}, so this one gets no pod."
                );
                if *is_counted {
                    text += " It is counted as desired all the same.";
                }
                text
            }
        }
    }
}

/// It follows "evicted by".
impl InWords for Evictor {
    fn in_words(&self) -> String {
        match self {
            Evictor::Descheduler(strategy) => format!("the descheduler ({strategy})"),
            Evictor::ClusterAutoscaler => "the Cluster Autoscaler".into(),
            Evictor::Karpenter => "Karpenter".into(),
            Evictor::Drain => "a drain".into(),
            Evictor::Preemption => "preemption".into(),
            Evictor::Taint => "a NoExecute taint".into(),
            Evictor::Kubelet => "its kubelet, under pressure".into(),
            Evictor::CriticalPod => "its kubelet, to make room for a critical pod".into(),
        }
    }
}
