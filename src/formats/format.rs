//! File formats and their extensions.

use std::fmt;
use std::path::Path;

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The native save format, which stores any game losslessly.
    Ron,
    /// The Smart Game Format.
    Sgf,
    /// Moves as text: an Othello transcript such as `f5d6c3`, Renju's `h8i9`, or a game of pente.org.
    Transcript,
    /// A Gomoku record of Piskvork. This format and the next seven are import-only.
    Psq,
    /// A Go record of Tygem.
    Gib,
    /// A Go record of WBaduk.
    Ngf,
    /// A Go record or review of PandaNet.
    Ugf,
    /// Othello games of the Generic Game Server and NBoard.
    Ggf,
    /// Othello positions, one per line.
    Obf,
    /// Othello or Pente games with PGN tags.
    Pgn,
    /// A WTHOR database of Othello games.
    Wthor,
    /// A raster image of one position.
    Png,
    /// A vector image of one position.
    Svg,
    /// An animation of a whole game.
    Gif,
}

impl Format {
    const EXTENSIONS: [(&str, Format); 16] = [
        ("ron", Format::Ron),
        ("sgf", Format::Sgf),
        ("txt", Format::Transcript),
        ("obf", Format::Obf),
        ("pos", Format::Transcript),
        ("pgn", Format::Pgn),
        ("psq", Format::Psq),
        ("gib", Format::Gib),
        ("ngf", Format::Ngf),
        ("ugf", Format::Ugf),
        ("ugi", Format::Ugf),
        ("ggf", Format::Ggf),
        ("wtb", Format::Wthor),
        ("png", Format::Png),
        ("svg", Format::Svg),
        ("gif", Format::Gif),
    ];

    /// Returns the format for the extension of `path`, ignoring letter case, or `None` if it is unknown.
    pub fn from_extension(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::EXTENSIONS
            .into_iter()
            .find(|(candidate, _)| extension.eq_ignore_ascii_case(candidate))
            .map(|(_, format)| format)
    }

    /// Lists the extensions of the readable formats, in lower case and without the dot.
    pub fn list_game_extensions() -> impl Iterator<Item = &'static str> {
        Self::EXTENSIONS.into_iter().filter(|(_, format)| format.is_game()).map(|(extension, _)| extension)
    }

    /// Returns the format's primary extension, in lower case and without the dot.
    pub fn get_extension(self) -> &'static str {
        Self::EXTENSIONS.into_iter().find(|&(_, format)| format == self).map_or("", |(extension, _)| extension)
    }

    /// Returns whether the format can be read as a game.
    pub fn is_game(self) -> bool {
        !self.is_image()
    }

    /// Returns whether the format is an image, which can only be exported.
    pub fn is_image(self) -> bool {
        matches!(self, Format::Png | Format::Svg | Format::Gif)
    }
}

/// Formats the extension with its leading dot.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.get_extension())
    }
}
