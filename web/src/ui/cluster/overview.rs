//! A large cluster in few cells, and the way through its pages.

use podyard_view::{Cell, Cluster};
use yew::prelude::*;

use super::{Gesture, heading, on_click};
use crate::ui::controls::IconButton;
use crate::ui::icons::Icon;
use crate::ui::text::{counted, tone_class};

pub fn overview(cluster: &Cluster, on_gesture: &Callback<Gesture>) -> Html {
    let Cluster { page, page_count, matching_nodes, .. } = *cluster;
    let turn_to = |page| on_click(on_gesture, Gesture::TurnToPage(page));
    // The buttons below do the same by keyboard, without hundreds of tab stops.
    let cell = |cell: &Cell| {
        let class = classes!(tone_class(cell.tone), (cell.page == page).then_some("here"));
        let style = format!("--fill:{}%", cell.percent.min(100));
        html! { <span {class} title={cell.label.clone()} {style} onclick={turn_to(cell.page)} /> }
    };
    let cell_count: usize = cluster.overview.iter().map(|region| region.cells.len()).sum();
    let size = counted(matching_nodes.div_ceil(cell_count.max(1)), "node");
    let legend = format!("A cell is {size}; round ones have trouble. Pick one to see its nodes.");
    let place = format!("Page {} of {page_count} · {matching_nodes} nodes", page + 1);
    html! {
        <div class="overview">
            <div class="regions">
                for region in &cluster.overview {
                    <div class="region" style={format!("flex-grow:{}", region.cells.len())}>
                        { region.heading.as_ref().map(heading) }
                        <div class="cells" role="img" aria-label="How full its nodes are">
                            { for region.cells.iter().map(cell) }
                        </div>
                    </div>
                }
            </div>
            <div class="pager">
                <span class="key">{ legend }</span>
                <IconButton icon={Icon::Back} label="Previous nodes" disabled={page == 0}
                    onclick={turn_to(page.saturating_sub(1))} />
                <span>{ place }</span>
                <IconButton icon={Icon::Forward} label="Next nodes"
                    disabled={page + 1 >= page_count} onclick={turn_to(page + 1)} />
            </div>
        </div>
    }
}
