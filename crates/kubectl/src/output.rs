//! What a command prints: two streams, and the order in which a terminal shows them.

use crate::EditRequest;
use crate::failure::{Failure, Outcome};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
    /// `kubectl edit` asks for an editor. It changed nothing: see [`crate::edit_as_patch`].
    pub edit: Option<EditRequest>,
    pub clears_screen: bool,
    /// One for each stretch of standard error.
    stretches: Vec<Stretch>,
}

/// How long both streams were when a stretch of standard error ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Stretch {
    stdout: usize,
    stderr: usize,
}

/// Text that went to one stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub is_error: bool,
}

impl Output {
    pub(crate) fn say(&mut self, line: impl AsRef<str>) {
        self.stdout.extend([line.as_ref(), "\n"]);
    }

    pub fn warn(&mut self, line: impl AsRef<str>) {
        self.write_error(line.as_ref());
        self.write_error("\n");
    }

    fn write_error(&mut self, text: &str) {
        self.stderr += text;
        let stdout = self.stdout.len();
        self.stretches.pop_if(|last| last.stdout == stdout);
        self.stretches.push(Stretch { stdout, stderr: self.stderr.len() });
    }

    /// Reports a failure; the command may go on with its other objects.
    pub(crate) fn fail(&mut self, Failure(text): Failure) {
        self.exit_code = 1;
        if !text.is_empty() {
            self.warn(text);
        }
    }

    pub(crate) fn check(&mut self, outcome: Outcome) {
        if let Err(failure) = outcome {
            self.fail(failure);
        }
    }

    /// Both streams, in the order in which they were written.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        let mut from = Stretch::default();
        for &to in &self.stretches {
            pieces.push(Piece { text: &self.stdout[from.stdout..to.stdout], is_error: false });
            pieces.push(Piece { text: &self.stderr[from.stderr..to.stderr], is_error: true });
            from = to;
        }
        pieces.push(Piece { text: &self.stdout[from.stdout..], is_error: false });
        pieces.retain(|piece| !piece.text.is_empty());
        pieces
    }

    /// As a terminal shows it.
    pub fn text(&self) -> String {
        self.pieces().iter().map(|piece| piece.text).collect()
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.pieces().into_iter().flat_map(|piece| piece.text.lines())
    }

    /// Adds what a later command printed.
    pub(crate) fn append(&mut self, later: &Output) {
        for piece in later.pieces() {
            if piece.is_error {
                self.write_error(piece.text);
            } else {
                self.stdout += piece.text;
            }
        }
        self.clears_screen |= later.clears_screen;
    }

    pub(crate) fn take_stdout(&mut self) -> String {
        for stretch in &mut self.stretches {
            stretch.stdout = 0;
        }
        std::mem::take(&mut self.stdout)
    }

    pub(crate) fn take_stderr(&mut self) -> String {
        self.stretches.clear();
        std::mem::take(&mut self.stderr)
    }

    /// As `2>&1` does.
    pub(crate) fn send_errors_to_stdout(&mut self) {
        self.stdout = self.text();
        self.take_stderr();
    }
}
