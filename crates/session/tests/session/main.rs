//! Everything here goes through `Session::handle`, as the page does.

mod examples;
mod explaining;
mod figures;
mod forms;
mod importing;
mod keeping;
mod large;
mod old_drafts;
mod picture;
mod releases;
mod secrets;
mod settings;
mod shown;
mod snapshots;
mod teaching;
mod terminal;
mod time;
mod user;
mod what_if;
