//! YAML and JSON text, read and written the way kubectl does.
//!
//! This works on the parser's events, because kubectl types scalars by YAML 1.1 and because an
//! error must find its line again from a field's path.

mod culprit;
mod locate;
mod outline;
mod read;
mod repeats;
mod revise;
mod scalar;
mod write;

pub use locate::lines_of;
pub use outline::{Node, Shape, comments, outline, split_documents};
pub use read::{Reading, SyntaxError, documents, looks_like_json, read};
pub use repeats::{Lost, Repeat};
pub use revise::{field, identity, indented, revise};
pub use write::to_yaml;

fn parser(text: &str) -> granit_parser::Parser<'_, granit_parser::StrInput<'_>> {
    let mut options = granit_parser::Options::default();
    // kubectl takes a flow collection that continues at any indentation.
    options.strict_indentation = false;
    granit_parser::Parser::new_from_str_with_options(text, options)
}
