//! Implements the built-in file dialog for opening, saving and exporting.

use std::path::{Path, PathBuf};

use egui::{Align2, Context, Key, vec2};
use egui_file_dialog::{DialogState, FileDialog, Filter};
use egui_phosphor::regular as icons;

use super::MODAL_BACKDROP;
use super::picker::PickerResult;
use crate::app::forms::FileDialogOptions;
use crate::formats::Format;

pub struct BuiltInFileDialog {
    dialog: FileDialog,
    is_opening: bool,
}

impl BuiltInFileDialog {
    pub fn new(choice: &FileDialogOptions, directory: Option<&Path>) -> Self {
        let dialog = FileDialog::new().anchor(Align2::CENTER_CENTER, [0.0; 2]).default_size(vec2(770.0, 550.0));
        let mut dialog = dialog.default_file_icon(icons::FILE).default_folder_icon(icons::FOLDER);
        dialog.config_mut().modal_overlay_color = MODAL_BACKDROP;
        if let Some(directory) = directory {
            dialog = dialog.initial_directory(directory.into());
        }
        let labels = dialog.labels_mut();
        labels.open_button = "Open".into();
        labels.save_button = "Save".into();
        labels.cancel_button = "Cancel".into();
        let dialog = dialog.title(choice.title);
        let is_opening = choice.formats.is_empty();
        Self { dialog: if is_opening { configure_open(dialog) } else { configure_save(dialog, choice) }, is_opening }
    }

    /// Draws the dialog, and returns its result, or `None` while it is still open.
    pub fn show(&mut self, context: &Context) -> Option<PickerResult> {
        self.dialog.update(context);
        if let Some(path) = self.dialog.take_picked() {
            return Some(PickerResult::File(if self.is_opening { path } else { strip_duplicate_extension(&path) }));
        }
        // By default the dialog uses the first Esc only to unfocus its text field.
        let is_dismissed = context.input(|input| input.key_pressed(Key::Escape));
        (is_dismissed || *self.dialog.state() != DialogState::Open).then_some(PickerResult::Cancelled)
    }
}

/// Corrects `a.sgf.ron` to `a.sgf`: the dialog preselects only the file stem, so a typed extension precedes the
/// default.
/// `selected_path` is kept if either file exists, because the dialog confirms overwriting only that path.
fn strip_duplicate_extension(selected_path: &Path) -> PathBuf {
    let typed_path = selected_path.with_extension("");
    let [inner, outer] = [&typed_path, selected_path].map(|path| Format::from_extension(path).map(Format::is_image));
    if inner.is_some() && inner == outer && !typed_path.exists() && !selected_path.exists() {
        typed_path
    } else {
        selected_path.into()
    }
}

fn configure_open(dialog: FileDialog) -> FileDialog {
    let mut dialog = dialog
        .add_file_filter("Game files", Filter::new(FileDialogOptions::is_game_file))
        .default_file_filter("Game files");
    dialog = dialog.title("Open a game, or type / and its path");
    dialog.pick_file();
    dialog
}

fn configure_save(
    mut dialog: FileDialog,
    FileDialogOptions { formats, file_stem: name, .. }: &FileDialogOptions,
) -> FileDialog {
    for &format in formats {
        dialog = dialog.add_save_extension(get_format_name(format), format.get_extension());
    }
    let name = format!("{name}.{}", formats[0].get_extension());
    dialog = dialog.default_save_extension(get_format_name(formats[0])).default_file_name(&name);
    dialog.save_file();
    dialog
}

/// Returns the display name of `format`, without its extension.
pub fn get_format_name(format: Format) -> &'static str {
    match format {
        Format::Ron => "Game",
        Format::Png => "Picture",
        Format::Svg => "Drawing",
        Format::Gif => "Film",
        Format::Transcript => "Transcript",
        _ => "Record",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn duplicate_extension_is_stripped_unless_file_exists() {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("old.sgf"), "").unwrap();
        for (selected_path, expected) in [
            ("new.sgf.ron", "new.sgf"),
            ("new.svg.png", "new.svg"),
            ("new.png.ron", "new.png.ron"),
            ("round.2.ron", "round.2.ron"),
            ("old.sgf.ron", "old.sgf.ron"),
        ] {
            assert_eq!(
                strip_duplicate_extension(&directory.path().join(selected_path)),
                directory.path().join(expected)
            );
        }
    }
}
