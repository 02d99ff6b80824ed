//! The options of the open, save and export dialogs.

use std::path::Path;

use crate::app::{AppStatus, DialogPage};
use crate::formats::Format;
use crate::rules::{GameKind, Surface};

pub struct FileDialogOptions {
    pub title: &'static str,
    /// The writable formats, with the default first. Empty for the open dialog.
    pub formats: Vec<Format>,
    /// The default file name, without an extension.
    pub file_stem: String,
}

impl FileDialogOptions {
    pub fn new(page: DialogPage, game: GameKind, status: &AppStatus) -> Self {
        let (title, mut formats) = match page {
            DialogPage::Open => ("Open a game", Vec::new()),
            DialogPage::Export => ("Export a picture", vec![Format::Png, Format::Svg, Format::Gif]),
            _ => {
                let sgf = (game.get_description().surface != Surface::Plane).then_some(Format::Sgf);
                let transcript = (game == GameKind::Othello).then_some(Format::Transcript);
                ("Save the game", [Format::Ron].into_iter().chain(sgf).chain(transcript).collect())
            }
        };
        let file = Path::new(status.file_name.as_deref().unwrap_or(game.get_description().name));
        formats.sort_by_key(|&format| Format::from_extension(file) != Some(format));
        Self { title, formats, file_stem: file.with_extension("").to_string_lossy().into() }
    }

    /// Returns whether `path` has a game file extension. Unlisted files still open, as formats are detected by content.
    pub fn is_game_file(path: &Path) -> bool {
        Format::from_extension(path).is_some_and(|format| !format.is_image())
    }
}
