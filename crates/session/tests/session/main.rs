//! Everything here goes through `Session::handle`, as the page does.

mod examples;
mod explaining;
mod forms;
mod importing;
mod large;
mod time;
mod user;
