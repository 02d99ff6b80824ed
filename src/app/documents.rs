//! Tracks the file that the game was loaded from, and saves or exports games to files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use super::board_state::BoardContext;
use super::notifications::Notifications;
use super::presenter::format_count;
use super::{FrontendRequest, build_scene_at, format_summary, iter_frames};
use crate::formats::{self, Format, ImportReport};
use crate::game::Game;
use crate::record::Record;
use crate::scene::{DynamicLayer, Scene};
use crate::storage::{self, ContentHash, OpenedFile, OverwriteGuard, StorageError};

pub enum GameOrigin {
    File(OpenedFile),
    Text(ImportReport),
    /// The index of the game that was selected from a collection.
    CollectionIndex(usize),
}

/// The file state of the session's game.
#[derive(Default)]
pub struct Documents {
    /// The path that the Save action writes to.
    path: Option<PathBuf>,
    pending_save_path: Option<PathBuf>,
    /// The file that this game was read from.
    opened_path: Option<PathBuf>,
    /// The file that was opened last.
    opened_file: Option<OpenedFile>,
    /// Tracks that file, and every file that was saved since it was opened.
    guard: OverwriteGuard,
    /// The last save that was refused because its file had changed.
    conflict: Option<SaveConflict>,
    /// For each running export, the channel on which its job reports what the format omits.
    omissions: HashMap<PathBuf, Receiver<Option<String>>>,
    /// The import report of the most recently opened file or pasted text.
    report: Option<ImportReport>,
    /// The selectable games from a file or text that contained more than one.
    collection: Vec<Record>,
}

/// A file that another process has changed since it was opened or saved.
pub struct SaveConflict {
    pub path: PathBuf,
    /// The unused name in the same directory that the user is offered.
    pub copy_path: PathBuf,
    hash: ContentHash,
}

impl Documents {
    pub fn conflict(&self) -> Option<&SaveConflict> {
        self.conflict.as_ref()
    }

    /// Ends the conflict, and returns the path for the copy. The offered name may have been taken meanwhile.
    pub fn take_copy_path(&mut self) -> Option<PathBuf> {
        self.conflict.take().map(|conflict| find_unused_path(&conflict.path))
    }

    /// Permits a save over the conflicting file if `path` names it. At that point the user has been notified of the
    /// change, and has confirmed the replacement in the file dialog.
    pub fn confirm_replacement(&mut self, path: &Path) {
        let Ok(path) = path.canonicalize() else { return };
        let matches_path = |conflict: &mut SaveConflict| conflict.path.canonicalize().is_ok_and(|other| other == path);
        if let Some(conflict) = self.conflict.take_if(matches_path) {
            self.guard.allow_overwrite(&conflict.path, conflict.hash);
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn opened_path(&self) -> Option<&Path> {
        self.opened_path.as_deref()
    }

    pub fn get_collection_game(&self, index: usize) -> Option<&Record> {
        self.collection.get(index)
    }

    pub fn begin_game(&mut self) {
        self.path = None;
        self.pending_save_path = None;
        self.opened_path = None;
        self.conflict = None;
    }

    /// Records the `origin` of `games` after the first has been loaded, shows import warnings, and offers any others.
    pub fn register_opened_games(&mut self, games: Vec<Record>, origin: GameOrigin, notifications: &mut Notifications) {
        let mut index = 0;
        let is_text = matches!(origin, GameOrigin::Text(_));
        match origin {
            GameOrigin::File(opened_file) => {
                self.path = opened_file.can_be_saved_to().then(|| opened_file.path.clone());
                self.report = Some(opened_file.report.clone());
                self.guard = OverwriteGuard::from_opened_file(&opened_file);
                self.opened_file = Some(opened_file);
            }
            GameOrigin::Text(report) => self.report = Some(report),
            GameOrigin::CollectionIndex(selected_index) => index = selected_index,
        }
        let opened_file = self
            .opened_file
            .as_ref()
            .filter(|opened_file| Some(&opened_file.report) == self.report.as_ref() && !is_text);
        self.opened_path = opened_file.map(|opened_file| opened_file.path.clone());
        if let Some(report) = &self.report {
            show_import_warnings(report, index, notifications);
        }
        if games.len() > 1 {
            notifications.push_request(FrontendRequest::ChooseGame(games.iter().map(format_summary).collect()));
            self.collection = games;
        }
    }

    /// Returns `path` with an extension, and a job that writes it. A game format stores the session's game; an image
    /// format stores the displayed one. Fails if the overwrite guard rejects `path`.
    pub fn prepare_save(
        &mut self,
        path: &Path,
        context: BoardContext,
        scene: Scene,
    ) -> Result<(PathBuf, impl FnOnce() -> Result<(), StorageError> + use<>), StorageError> {
        let path =
            if path.extension().is_some() { path.into() } else { path.with_extension(Format::Ron.get_extension()) };
        if let Err(error) = self.guard.check_overwrite(&path) {
            if let StorageError::Changed { hash, .. } = error {
                self.conflict = Some(SaveConflict { copy_path: find_unused_path(&path), path, hash });
            }
            return Err(error);
        }
        let guard = self.guard.clone();
        let is_image = Format::from_extension(&path).is_some_and(Format::is_image);
        let game = if is_image { context.game } else { context.session.game() }.clone();
        if !is_image {
            self.pending_save_path = Some(path.clone());
        }
        let (sender, receiver) = mpsc::channel();
        self.omissions.insert(path.clone(), receiver);
        Ok((path.clone(), move || {
            let omissions =
                write_game(&game, &path, &guard, || Scene { dynamic_layer: DynamicLayer::default(), ..scene })?;
            // The receiver is gone if a newer save to the same path has started.
            sender.send(omissions).ok();
            Ok(())
        }))
    }

    /// Takes the warning about what the finished export to `path` omits, if it omits anything.
    pub fn take_omissions(&mut self, path: &Path) -> Option<String> {
        let omissions = self.omissions.get(path)?.try_recv().ok()?;
        self.omissions.remove(path);
        omissions
    }

    /// Makes `path` the target of the Save action, if the completed save contains the session's current game.
    pub fn record_saved_path(&mut self, path: &Path) {
        self.path = self.pending_save_path.take_if(|pending_path| pending_path == path).or(self.path.take());
    }
}

/// Returns `game-2.sgf` for `game.sgf`, or the first higher number that names no file.
fn find_unused_path(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().display();
    let extension = path.extension().unwrap_or_default().display();
    (2_u64..)
        .map(|number| path.with_file_name(format!("{stem}-{number}.{extension}")))
        .find(|candidate| candidate.symlink_metadata().is_err())
        .expect("a directory holds fewer than 2^64 files")
}

/// Displays the `MAX_WARNING_COUNT` most severe warnings for `game_index`, and the count of the remaining ones.
fn show_import_warnings(report: &ImportReport, game_index: usize, notifications: &mut Notifications) {
    const MAX_WARNING_COUNT: usize = 2;
    let mut warnings = report.list_warnings(game_index);
    let omitted_count = warnings.split_off(MAX_WARNING_COUNT.min(warnings.len())).len();
    for (ordinal, warning) in (1..).zip(&warnings) {
        let suffix = if ordinal == MAX_WARNING_COUNT && omitted_count > 0 {
            format!(" (and {})", format_count(omitted_count, "more notice"))
        } else {
            String::new()
        };
        let text = format!("{warning}{suffix}");
        if warning.is_loss() { notifications.show_warning(text) } else { notifications.show_notice(text) }
    }
}

/// Returns whether `record` resembles an opening dictionary: a large tree with a comparatively short main line.
pub fn is_dictionary(record: &Record) -> bool {
    record.node_count() > 1000 && record.node_count() > 20 * record[record.find_main_line_end()].depth()
}

/// Returns the moves in the game's standard exchange format, the display name of that format, and the format.
pub fn format_moves(record: &Record) -> Result<(String, &'static str, Format), formats::WriteError> {
    let (format, format_name) = if record.settings.rules.get_description().is_go {
        (Format::Sgf, "SGF")
    } else {
        (Format::Transcript, "plain text")
    };
    Ok((String::from_utf8_lossy_owned(formats::write_record(record, format)?), format_name, format))
}

/// Writes `game` in the format given by the extension of `path`. An image shows the head with the default overlays.
///
/// Returns the warning about what the format omits, if it omits anything.
pub fn export_game(game: &Game, path: &Path, guard: &OverwriteGuard) -> Result<Option<String>, StorageError> {
    guard.check_overwrite(path)?;
    write_game(game, path, guard, || build_scene_at(game, game.record().head()))
}

fn write_game(
    game: &Game,
    path: &Path,
    guard: &OverwriteGuard,
    build_scene: impl FnOnce() -> Scene,
) -> Result<Option<String>, StorageError> {
    let bytes = match storage::detect_format(path)? {
        Format::Gif => formats::render_animation(iter_frames(game)),
        format if format.is_image() => formats::render_image(&build_scene(), format),
        format => {
            return guard.save_record(path, game.record()).map(|()| formats::describe_omissions(game.record(), format));
        }
    };
    guard.write_file(path, &bytes.map_err(|cause| StorageError::Encode { path: path.into(), cause })?)?;
    Ok(None)
}
