//! Parses an engine's command line and selects its working directory.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

const GOMOCUP_PREFIX: &str = "gomocup:";
const GTP_PREFIX: &str = "gtp:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EngineProtocol {
    Gtp,
    Gomocup,
}

/// An engine's command line. It is split into arguments and never passed to a shell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineCommand {
    pub(super) protocol: EngineProtocol,
    line: String,
    arguments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("an engine's command is empty or has an open quote; write it like gtp:gnugo --mode gtp")]
pub struct ParseEngineCommandError;

/// Parses a command line. The prefix `gomocup:` selects Gomocup, and `gtp:` or no prefix selects GTP.
impl FromStr for EngineCommand {
    type Err = ParseEngineCommandError;

    fn from_str(text: &str) -> Result<Self, ParseEngineCommandError> {
        let text = text.trim_start().trim_prefix(GTP_PREFIX).trim();
        let (protocol, line) = text
            .strip_prefix(GOMOCUP_PREFIX)
            .map_or((EngineProtocol::Gtp, text), |line| (EngineProtocol::Gomocup, line));
        // On Windows a backslash is a path separator, so it must not act as an escape character.
        let escaped = if cfg!(windows) { line.replace('\\', "\\\\") } else { line.into() };
        let arguments =
            shlex::split(&escaped).filter(|arguments| !arguments.is_empty()).ok_or(ParseEngineCommandError)?;
        Ok(Self { protocol, line: line.trim().into(), arguments })
    }
}

/// Formats the command as it is typed in the seat dialog, where the `gtp:` prefix is omitted.
impl fmt::Display for EngineCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.protocol == EngineProtocol::Gomocup { GOMOCUP_PREFIX } else { "" }, self.line)
    }
}

impl EngineCommand {
    /// Returns whether `text`, a value of `--black` or `--white`, names an engine.
    pub fn is_engine_seat(text: &str) -> bool {
        text.starts_with(GTP_PREFIX) || text.starts_with(GOMOCUP_PREFIX)
    }

    /// Returns the command with its protocol prefix, as a value for `--black` or `--white`.
    pub fn to_seat_argument(&self) -> String {
        format!("{}{self}", if self.protocol == EngineProtocol::Gtp { GTP_PREFIX } else { "" })
    }

    /// Returns the program's file name without its directory.
    pub fn get_program_name(&self) -> &str {
        self.arguments[0].rsplit(['/', '\\']).next().unwrap_or_default()
    }

    pub(super) fn to_process_command(&self) -> Command {
        let program_path = self.resolve_program_path();
        let mut process_command = Command::new(program_path.as_deref().unwrap_or(Path::new(&self.arguments[0])));
        process_command.args(&self.arguments[1..]);
        if let Some(directory) = program_path.as_deref().and_then(Path::parent) {
            process_command.current_dir(directory);
        }
        process_command
    }

    /// Returns the program's absolute path if it should run in its own directory, where engines look for opening books
    /// and weights. Returns `None` if the command has no path, or if an argument is a file relative to the current
    /// directory.
    fn resolve_program_path(&self) -> Option<PathBuf> {
        let is_relative_file = |argument: &String| {
            let path = Path::new(argument.rsplit('=').next().unwrap_or(argument));
            path.is_relative() && (path.is_file() || (argument.contains(['/', '\\']) && path.exists()))
        };
        let has_path = self.get_program_name() != self.arguments[0];
        std::path::absolute(&self.arguments[0])
            .ok()
            .filter(|_| has_path && !self.arguments[1..].iter().any(is_relative_file))
    }
}
