//! The terminal's transcript: the steps, and between them the commands that only looked.

use podyard_kubectl::{Output, Piece};
use podyard_model::text::shortened;
use podyard_scenario::Player;
use podyard_view::{Command, CommandState, Exchange, Focus, Panel, Printed};

use crate::asides::Asides;
use crate::story::LONGEST_TEXT;

const EXCHANGES_SHOWN: usize = 30;
/// Of a longer output, this many bytes show from its start and from its end.
const HEAD: usize = 14_000;
const TAIL: usize = 6_000;
const LEFT_OUT: &str = "… Some output is left out here. Narrow it with grep, head or tail.\n";
const INTERRUPTED: i32 = 130;

/// With the terminal closed, only the last exchange is sent.
pub fn transcript(player: &Player, asides: &Asides, focus: &Focus) -> Vec<Exchange> {
    let shown = if focus.panel == Some(Panel::Terminal) { EXCHANGES_SHOWN } else { 1 };
    let mut exchanges = Vec::from_iter(asides.unfinished.as_deref().map(unfinished));
    let mut asides: Vec<_> = asides.up_to(player).collect();
    let mut steps = player.played().len();
    while exchanges.len() < shown {
        if let Some(aside) = asides.pop_if(|aside| aside.after_steps >= steps) {
            exchanges.push(exchange(&aside.line, None, &aside.output, aside.is_running()));
            continue;
        }
        let Some(index) = steps.checked_sub(1) else { break };
        let played = &player.played()[index];
        let stdin = player.script().steps.get(index).and_then(|step| step.stdin.as_deref());
        let so_far = player.printed_by(index);
        let output = so_far.as_ref().unwrap_or(&played.output);
        exchanges.push(exchange(&played.run, stdin, output, so_far.is_some()));
        steps = index;
    }
    exchanges.reverse();
    exchanges
}

fn unfinished(lines: &str) -> Exchange {
    Exchange { state: CommandState::Unfinished, ..exchange(lines, None, &Output::default(), false) }
}

fn exchange(run: &str, stdin: Option<&str>, output: &Output, is_running: bool) -> Exchange {
    let state = if is_running {
        CommandState::Running
    } else if output.exit_code == INTERRUPTED {
        CommandState::Interrupted
    } else if output.clears_screen {
        CommandState::Cleared
    } else {
        CommandState::Exited(output.exit_code)
    };
    let cut = |text: &str| shortened(text, LONGEST_TEXT);
    let pieces = abridged(output).into_iter();
    Exchange {
        command: Command { run: cut(run), stdin: stdin.map(cut) },
        state,
        printed: pieces.map(|it| Printed { text: it.text.into(), is_error: it.is_error }).collect(),
    }
}

/// Keeps the end too, since that says how a command came out.
fn abridged(output: &Output) -> Vec<Piece<'_>> {
    let pieces = output.pieces();
    if output.stdout.len() + output.stderr.len() <= HEAD + TAIL {
        return pieces;
    }
    let mut shown = within(pieces.iter(), HEAD, start_of);
    if shown.last().is_some_and(|last| !last.text.is_empty() && !last.text.ends_with('\n')) {
        shown.push(Piece { text: "\n", is_error: false });
    }
    shown.push(Piece { text: LEFT_OUT, is_error: false });
    shown.extend(within(pieces.iter().rev(), TAIL, end_of).into_iter().rev());
    shown
}

/// The pieces that fit, and what `cut` leaves of the next.
fn within<'a: 'b, 'b>(
    pieces: impl Iterator<Item = &'b Piece<'a>>,
    mut room: usize,
    cut: fn(&str, usize) -> &str,
) -> Vec<Piece<'a>> {
    let mut kept = Vec::new();
    for &piece in pieces {
        if piece.text.len() > room {
            kept.push(Piece { text: cut(piece.text, room), ..piece });
            break;
        }
        room -= piece.text.len();
        kept.push(piece);
    }
    kept
}

/// Whole lines or, of one long line, whole words.
fn start_of(text: &str, room: usize) -> &str {
    let last = |sign| text.as_bytes()[..room].iter().rposition(|byte| *byte == sign);
    last(b'\n').or(last(b' ')).map_or("", |end| &text[..=end])
}

fn end_of(text: &str, room: usize) -> &str {
    let start = text.len() - room;
    let first = |sign| text.as_bytes()[start..].iter().position(|byte| *byte == sign);
    first(b'\n').or(first(b' ')).map_or("", |skipped| &text[start + skipped + 1..])
}
