//! Objects as text: tables, JSONPath, and the templates that descriptions are made of.

pub mod align;
pub mod columns;
mod fill;
mod format;
mod forms;
pub mod jsonpath;
mod pod_row;
mod summaries;
pub mod time;

pub use fill::{fill, filled};
pub use format::{Format, list_of, resource_name};
pub use forms::{LAST_APPLIED, go_value, join, sorted, taint};
pub use pod_row::status as pod_status;
pub use summaries::condition;
