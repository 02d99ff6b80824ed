//! Read and write errors. Each message is one line with the location, the cause and the remedy.

use std::fmt;

use super::Format;
use super::image::MAX_FRAMES;
use super::limits::FileLimit;
use crate::plane::Point;
use crate::record::{NodeId, SettingsError};
use crate::sanitize::sanitize_char;

/// An error from parsing a game file, with its line number if known.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadError {
    line: Option<usize>,
    kind: ReadErrorKind,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum ReadErrorKind {
    #[error("it is empty; choose a file that holds a game")]
    Empty,
    #[error("it holds no game; choose a lineless save (.ron), an SGF file, or the moves of a game as text")]
    NoGame,
    #[error("it is a picture, which cannot be played on; open the game that it was made from")]
    Image,
    #[error("it is a compressed archive; unpack it, and open a game from it")]
    Archive,
    #[error("it is {0}, which is not read here; open it in its own program, and save it as SGF")]
    UnsupportedFormat(&'static str),
    #[error("it is a RenjuNet base (.rif), which is not read here; copy the moves of one game, and paste them")]
    RenjuNet,
    #[error("it is WTHOR's list of names, which holds no game; open a .wtb file in the same directory")]
    WthorNames,
    #[error("it is a web page with no game in it; download the game itself from that page")]
    WebPage,
    #[error("the copied game is cut short or altered; copy the whole message again")]
    CorruptShareCode,
    #[error("{0}; open it in a program that supports it")]
    UnsupportedFeature(String),
    #[error("it is over {0}; split it, or remove some content")]
    LimitExceeded(#[from] FileLimit),
    #[error("it has format version {0}, which is newer than this program reads; update lineless to open it")]
    NewerVersion(u64),
    #[error("the file ends too early, so it was cut short; get a whole copy")]
    Truncated,
    #[error("{0}; correct it in a text editor, or get another copy")]
    Malformed(String),
    /// A move on an occupied point. A Go record opens up to that move.
    #[error("{0}; correct it in a text editor, or get another copy")]
    Occupied(String),
}

impl ReadErrorKind {
    /// Creates a `Malformed` error. `reason` may quote the file, so it is limited to 400 printable characters.
    pub(super) fn from_reason(reason: impl fmt::Display) -> Self {
        ReadErrorKind::Malformed(reason.to_string().chars().take(400).map(sanitize_char).collect())
    }

    pub(super) fn from_invalid_move(
        move_number: usize,
        source_text: impl fmt::Display,
        reason: impl fmt::Display,
    ) -> Self {
        Self::from_reason(format!("move {move_number} ({source_text}) cannot be shown: {reason}"))
    }

    pub(super) fn from_invalid_size(source_text: &str) -> Self {
        Self::from_reason(format!("the board size \"{}\" is not a number from 2 to 52", format_excerpt(source_text)))
    }

    /// Converts a settings error, rewording its remedy, which is written for a user who configures a new game.
    pub(super) fn from_invalid_settings(error: SettingsError) -> Self {
        Self::from_reason(error.to_string().replace("; choose", ", only"))
    }

    pub(super) fn with_line(self, line: usize) -> ReadError {
        self.with_optional_line(Some(line))
    }

    pub(super) fn with_optional_line(self, line: Option<usize>) -> ReadError {
        ReadError { line, kind: self }
    }
}

impl ReadError {
    pub(super) fn is_occupied_point(&self) -> bool {
        matches!(self.kind, ReadErrorKind::Occupied(_))
    }

    pub(super) fn is_limit_exceeded(&self) -> bool {
        matches!(self.kind, ReadErrorKind::LimitExceeded(_))
    }

    /// Formats the line number and the cause without the remedy, for a warning about a file that did load.
    pub(super) fn format_without_remedy(&self) -> String {
        let line_prefix = self.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        match &self.kind {
            ReadErrorKind::Malformed(reason)
            | ReadErrorKind::Occupied(reason)
            | ReadErrorKind::UnsupportedFeature(reason) => line_prefix + reason,
            kind => line_prefix + &kind.to_string(),
        }
    }
}

/// Returns the first 24 characters of `text` in printable form, for quoting in an error message.
pub(super) fn format_excerpt(text: &str) -> String {
    let start: String = text.chars().take(24).map(sanitize_char).collect();
    if text.chars().nth(24).is_some() { start + "…" } else { start }
}

impl From<ReadErrorKind> for ReadError {
    fn from(kind: ReadErrorKind) -> Self {
        Self { line: None, kind }
    }
}

impl From<FileLimit> for ReadError {
    fn from(limit: FileLimit) -> Self {
        ReadErrorKind::LimitExceeded(limit).into()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        self.kind.fmt(f)
    }
}

impl std::error::Error for ReadError {}

/// An error from exporting a game or a position.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum WriteError {
    #[error("the game is over {0}, so it could not be opened again; delete some variations or comments")]
    LimitExceeded(#[from] FileLimit),
    #[error("a game cannot be written as {0}; choose .ron, .sgf or .txt")]
    NotRecordFormat(Format),
    #[error("SGF cannot hold the {what} at {at}, which is off the lattice; save the game as .ron")]
    OffLattice { what: &'static str, at: Point },
    #[error("SGF cannot hold a retained property named \"{0}\"; save the game as .ron")]
    InvalidProperty(String),
    #[error(
        "node {0} captures or flips other stones than the rules do, which only .ron can store; save the game as .ron"
    )]
    NotReplayable(NodeId),
    #[error("a list of moves cannot hold {0}; save the game as .ron or .sgf")]
    UnsupportedInTranscript(&'static str),
    #[error("a position cannot be drawn as {0}; choose .png or .svg")]
    NotImageFormat(Format),
    #[error("the game is over the limit of {MAX_FRAMES} frames for an animation; save a .png of one position")]
    TooManyFrames,
    #[error("the {0} file could not be encoded: {1}; choose another format")]
    Encoder(Format, String),
}

impl WriteError {
    pub(super) fn wrap_encoder_error<E: fmt::Display>(format: Format) -> impl Fn(E) -> Self {
        move |error| WriteError::Encoder(format, error.to_string())
    }
}
