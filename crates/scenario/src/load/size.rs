//! Refuses input that is too large without parsing it, which would take many seconds.

use memchr::{memchr_iter, memmem};
use podyard_model::limits;

use crate::{Problem, Source};

const VALUE_STARTS: [&str; 6] = ["\n", ",", "[", "{", "- ", "? "];

pub(super) fn check(sources: &[Source]) -> Result<(), Problem> {
    let bytes = sources.iter().map(|source| source.text.len()).fold(0, usize::saturating_add);
    check_bytes(bytes)?;
    check_density(sources)?;
    // Searching for a word is many times quicker than reading lines.
    let has_many_nodes = count(sources, "kind: Node") > limits::NODES;
    if has_many_nodes || count(sources, "kind: Pod") > limits::LIVE_PODS {
        check_objects(sources)?;
    }
    Ok(())
}

fn count(sources: &[Source], word: &str) -> usize {
    let count_in = |source: &Source| match word.as_bytes() {
        [byte] => memchr_iter(*byte, source.text.as_bytes()).count(),
        _ => memmem::find_iter(source.text.as_bytes(), word).count(),
    };
    sources.iter().map(count_in).sum()
}

pub(super) fn check_bytes(bytes: usize) -> Result<(), Problem> {
    if bytes <= limits::INPUT_BYTES {
        return Ok(());
    }
    Err(Problem::new(format!("the input passes the limit of {} MB", limits::INPUT_BYTES >> 20)))
}

/// Counts what can start a value, which is far quicker than reading the text.
fn check_density(sources: &[Source]) -> Result<(), Problem> {
    let values: usize = VALUE_STARTS.iter().map(|start| count(sources, start)).sum();
    if values <= limits::VALUES {
        return Ok(());
    }
    Err(Problem::new(format!(
        "the input passes the limit of {} million lines and values",
        limits::VALUES / 1_000_000
    )))
}

/// Counts the nodes and pods that are written as kubectl writes YAML. The engine counts the rest.
fn check_objects(sources: &[Source]) -> Result<(), Problem> {
    let mut nodes = 0;
    let mut pods = 0_usize;
    let mut ended = 0;
    let mut previous = "";
    for line in sources.iter().flat_map(|source| source.text.lines()) {
        let is_in_list = previous == "- apiVersion: v1";
        let own = if is_in_list { line.strip_prefix("  ").unwrap_or(line) } else { line };
        nodes += usize::from(own == "kind: Node");
        pods += usize::from(own == "kind: Pod");
        ended += usize::from(line.contains("Succeeded") || line.contains("Failed"));
        previous = line;
    }
    check_count(nodes, limits::NODES, "nodes")?;
    check_count(pods.saturating_sub(ended), limits::LIVE_PODS, "live pods")
}

fn check_count(count: usize, limit: usize, noun: &str) -> Result<(), Problem> {
    if count <= limit {
        return Ok(());
    }
    Err(Problem::new(format!("{count} {noun} pass the limit of {limit} {noun}")))
}
