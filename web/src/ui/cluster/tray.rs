//! The pods that have no node.

use podyard_view::layout::{Plan, Size};
use podyard_view::{Cluster, PodChip};
use yew::prelude::*;

use super::chip::{Shape, chip};
use super::{Gesture, note};
use crate::ui::text::counted;

pub fn tray(cluster: &Cluster, plan: &Plan, on_gesture: &Callback<Gesture>) -> Html {
    if cluster.pending.is_empty() && cluster.pending_count == 0 {
        return Html::default();
    }
    let to_scale = |pod: &PodChip| {
        let size = Size { height: plan.pending_height(pod.portion), ..plan.vessel };
        let shape = Shape::Waiting { size, is_cut: plan.cuts(pod.portion) };
        chip(pod, shape, cluster.distance, on_gesture)
    };
    html! {
        <div class="tray">
            <div class="tray-pods">{ for cluster.pending.iter().map(to_scale) }</div>
            <div class="base">
                <p class="tray-name">{ cluster.tray_name() }</p>
                if cluster.pending.is_empty() {
                    <p class="quiet">
                        { counted(cluster.pending_count, "pod") }
                        { " hidden by the search or the namespace" }
                    </p>
                }
                { for cluster.demands.iter().map(note) }
            </div>
        </div>
    }
}
