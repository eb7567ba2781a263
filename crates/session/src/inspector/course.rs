//! What has happened on the way to this moment.

use podyard_engine::World;
use podyard_explain::uptime::{Fate, fates, last_loss_in_words};
use podyard_explain::words::counted;
use podyard_model::Ref;
use podyard_scenario::Player;
use podyard_view::{Block, Span};

use crate::doc::{ROWS, bullets, hint, link, moment, para, spans};
use crate::what_if::fates_table;

/// Open by itself only where a workload has had no ready pod, or a step has failed.
pub fn so_far(player: &Player) -> Option<Block> {
    let fates = fates(player.world());
    let failed = player.failed_steps_in_words();
    let passed = player.passed_troubles();
    if fates.is_empty() && failed.is_none() && passed.is_empty() {
        return None;
    }
    let open = failed.is_some() || fates.iter().any(Fate::fell_to_zero);
    let mut body = Vec::from_iter(failed.map(para));
    if !passed.is_empty() {
        let lines = passed.iter().take(ROWS).map(|episode| {
            let finding = &episode.finding;
            spans![moment(finding.since, None), format!(" {}, since passed", finding.headline())]
        });
        body.push(bullets(lines.collect()));
    }
    if !fates.is_empty() {
        body.push(hint(format!("Ready pods of the {} touched:", counted(fates.len(), "workload"))));
        body.extend(fates_table(&fates, &|_, id| link(id)));
    }
    Some(Block::Details { summary: vec![Span::Strong("The run so far".into())], open, body })
}

/// Only if it has had fewer ready pods than it began with.
pub fn of_workload(world: &World, id: &Ref) -> Option<Block> {
    let fate = Fate::of(world, id, world.uptimes().get(id)?);
    let [before, lowest, at_zero, _] = fate.cells();
    let mut text = format!("So far: {before} ready before, {lowest} at the lowest");
    if fate.fell_to_zero() {
        text += &format!(", at zero for {}", at_zero.trim_end_matches('+'));
    }
    text.push('.');
    let fall = world.uptimes().get(id)?.fall.as_ref()?;
    if fate.fell_to_zero() {
        text += &format!(" {}", last_loss_in_words(fall));
    }
    Some(hint(text))
}
