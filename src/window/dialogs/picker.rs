//! Runs the platform's native file dialog without blocking the window.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use rfd::FileDialog;

use super::files::get_format_name;
use crate::app::forms::FileDialogOptions;
use crate::formats::Format;
use crate::window::desktop;
use crate::window::system::DesktopPlatform;

/// Rfd reports a failure and a cancellation alike. A dialog that returns no path sooner than this never opened.
const MIN_CANCEL_TIME: Duration = Duration::from_secs(1);

#[derive(Debug, PartialEq)]
pub enum PickerResult {
    File(PathBuf),
    Cancelled,
    /// The system's dialog did not open, so the built-in dialog is needed.
    Failed,
}

pub struct NativeFileDialog(Receiver<PickerResult>);

impl NativeFileDialog {
    /// Opens the dialog in `directory`. Returns `None` under a bare window manager, which has no dialog of its own.
    pub fn start(choice: &FileDialogOptions, directory: Option<&Path>) -> Option<Self> {
        if DesktopPlatform::CURRENT == DesktopPlatform::X11
            && std::env::var_os("XDG_CURRENT_DESKTOP").is_none_or(|name| name.is_empty())
        {
            return None;
        }
        let mut dialog = FileDialog::new().set_title(format_title(DesktopPlatform::CURRENT, choice));
        if let Some(directory) = find_initial_directory(directory) {
            dialog = dialog.set_directory(directory);
        }
        for (name, extensions) in list_filters(DesktopPlatform::CURRENT, &choice.formats) {
            dialog = dialog.add_filter(name, &extensions);
        }
        #[cfg(windows)]
        let dialog = dialog.set_parent(&desktop::Owner);
        let file_name = choice.formats.first().map(|format| format!("{}.{}", choice.file_stem, format.get_extension()));
        let (sender, receiver) = channel();
        desktop::spawn_dialog(move || {
            let start_time = Instant::now();
            let path = match file_name {
                Some(file_name) => dialog.set_file_name(file_name).save_file(),
                None => dialog.pick_file(),
            };
            if sender.send(classify_result(path, start_time.elapsed())).is_err() {
                tracing::debug!("the system's file dialog returned after it was abandoned");
            }
        });
        Some(Self(receiver))
    }

    /// Returns `None` while the dialog is open.
    pub fn poll(&self) -> Option<PickerResult> {
        match self.0.try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(PickerResult::Failed),
        }
    }
}

fn classify_result(path: Option<PathBuf>, elapsed: Duration) -> PickerResult {
    match path {
        Some(path) if path.is_absolute() => PickerResult::File(path),
        None if elapsed >= MIN_CANCEL_TIME => PickerResult::Cancelled,
        _ => {
            tracing::warn!(?elapsed, "the system's file dialog failed; using the built-in dialog");
            PickerResult::Failed
        }
    }
}

fn find_initial_directory(preferred: Option<&Path>) -> Option<PathBuf> {
    let preferred = preferred.and_then(|directory| std::path::absolute(directory).ok());
    // A program that is started by a double-click on macOS runs in the root directory, which is read-only.
    let working = std::env::current_dir().ok().filter(|directory| directory.parent().is_some());
    [preferred, working, std::env::home_dir()].into_iter().flatten().find(|directory| directory.is_dir())
}

/// Only on Windows does the filter set the extension, so elsewhere the title lists the extensions that may be typed.
fn format_title(platform: DesktopPlatform, choice: &FileDialogOptions) -> String {
    if platform == DesktopPlatform::Windows || choice.formats.len() < 2 {
        return choice.title.into();
    }
    let extensions: Vec<_> = choice.formats.iter().map(|format| format.get_extension()).collect();
    format!("{} (.{})", choice.title, extensions.join(" or ."))
}

/// Returns the name and the extensions of each filter. `save_formats` is empty for a dialog that opens a file.
fn list_filters(platform: DesktopPlatform, save_formats: &[Format]) -> Vec<(String, Vec<String>)> {
    let extensions: Vec<_> = match save_formats {
        [] => Format::list_game_extensions().collect(),
        formats => formats.iter().map(|format| format.get_extension()).collect(),
    };
    match platform {
        // A filter on macOS cannot match all files, and a game may have any name.
        DesktopPlatform::Mac => Vec::new(),
        DesktopPlatform::Windows if !save_formats.is_empty() => {
            let filters = save_formats.iter().zip(extensions).map(|(&format, extension)| {
                (format!("{} (.{extension})", get_format_name(format)), vec![extension.into()])
            });
            filters.collect()
        }
        _ => {
            let name = if save_formats.iter().any(|format| format.is_image()) { "Pictures" } else { "Games" };
            // Patterns are case-sensitive on Linux.
            let both_cases = extensions.into_iter().flat_map(|extension| [extension.into(), extension.to_uppercase()]);
            vec![(name.into(), both_cases.collect()), ("All files".into(), vec!["*".into()])]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dialog_that_returns_no_path_at_once_is_a_failure() {
        let path = std::env::temp_dir().join("a.sgf");
        assert_eq!(classify_result(None, Duration::from_millis(20)), PickerResult::Failed);
        assert_eq!(classify_result(None, MIN_CANCEL_TIME), PickerResult::Cancelled);
        assert_eq!(classify_result(Some(PathBuf::new()), MIN_CANCEL_TIME), PickerResult::Failed);
        assert_eq!(classify_result(Some(path.clone()), Duration::ZERO), PickerResult::File(path));
    }

    #[test]
    fn save_filters_suit_each_system() {
        let describe_filters = |platform| -> Vec<String> {
            let filters = list_filters(platform, &[Format::Ron, Format::Sgf]).into_iter();
            filters.map(|(name, extensions)| format!("{name}: {}", extensions.join(" "))).collect()
        };
        assert_eq!(describe_filters(DesktopPlatform::X11), ["Games: ron RON sgf SGF", "All files: *"]);
        assert_eq!(describe_filters(DesktopPlatform::Windows), ["Game (.ron): ron", "Record (.sgf): sgf"]);
        assert!(describe_filters(DesktopPlatform::Mac).is_empty());
    }
}
