//! The sizes past which input is refused. `docs/scenarios.md` lists them for users.

pub const INPUT_BYTES: usize = if cfg!(target_arch = "wasm32") { 64 << 20 } else { 256 << 20 };
pub const LINK_BYTES: usize = 8 << 20;
pub const NESTING: usize = 64;
/// What YAML aliases may add to a text, counted in bytes of the values that they repeat.
pub const ALIAS_BYTES: usize = 64 << 20;
/// Bounds the memory of a dense text. A dump of the largest size has about half as many.
pub const VALUES: usize = 20_000_000;
/// For the lists that are matched against each other, such as taints and tolerations.
pub const RULES_IN_A_LIST: usize = 1000;
pub const NODES: usize = 10_000;
pub const LIVE_PODS: usize = 300_000;
pub const TERMINATED_PODS: usize = 12_500;
pub const STEPS: usize = 10_000;
pub const SIMULATED_TIME: crate::Millis = 7 * 24 * 3600 * 1000;
