//! Why a command stopped: a message for a person and an exit status for a script.

use std::fmt::{self, Display};
use std::path::Path;
use std::process::ExitCode;

/// The result of any step of a command.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command stopped.
#[derive(Debug)]
pub struct Error {
    status: Status,
    message: String,
}

#[derive(Clone, Copy, Debug)]
enum Status {
    CheckFailed = 1,
    UnusableInput = 2,
}

impl Error {
    /// The command ran and what it checks does not hold, such as two hashes being equal.
    pub fn check_failed(cause: impl Display) -> Self {
        Self { status: Status::CheckFailed, message: cause.to_string() }
    }

    /// Unusable input that is not in a file, such as a flag's value.
    pub fn unusable(cause: impl Display) -> Self {
        Self { status: Status::UnusableInput, message: cause.to_string() }
    }

    /// A fault of a whole file.
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::unusable(format_args!("{}: {cause}", path.display()))
    }

    /// A fault at one place in a file, such as `line 3` or `collider[2].size`.
    pub fn at(path: &Path, place: impl Display, cause: impl Display) -> Self {
        Self::in_file(path, format_args!("{place}: {cause}"))
    }

    pub(crate) fn exit_code(&self) -> ExitCode {
        ExitCode::from(self.status as u8)
    }
}

/// Messages quote files, so control characters are escaped before they can reach a terminal.
impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.chars().try_for_each(|c| match c {
            '\n' | '\t' => c.fmt(f),
            _ if c.is_control() => c.escape_default().fmt(f),
            _ => c.fmt(f),
        })
    }
}

impl std::error::Error for Error {}

/// Quotes a piece of a file for a message, cut short if it is long.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_names_file_place_and_cause_without_control_characters() {
        let error = Error::at(Path::new("a.obj"), "line 3", quoted("\u{1b}[2J"));
        assert_eq!(error.to_string(), r"a.obj: line 3: `\u{1b}[2J`");
    }

    #[test]
    fn long_quotations_are_cut_between_characters() {
        assert_eq!(quoted(&"é".repeat(100)), format!("`{}...`", "é".repeat(60)));
    }
}
