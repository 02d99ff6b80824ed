//! Deletes the files of killed processes and untouched games from the data directory. It must never be given another
//! directory, where a file's name does not prove that this program created it.

use std::ffi::OsStr;
use std::fs::{DirEntry, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use super::AutosaveFile;
use super::autosave_file::{CLOSED_EXTENSION, LOCK_EXTENSION, USER_FILE_EXTENSION};
use super::disk::{self, TEMP_PREFIX, TEMP_SUFFIX_LENGTH};

/// A temporary file that is older than this belongs to no running save.
const MAX_SAVE_DURATION: Duration = Duration::from_secs(600);
/// An untouched game is far smaller than this, so larger files need not be read.
const MAX_EMPTY_GAME_BYTES: u64 = 1000;
/// The sidecar files that are useless without their game. A link file is not one of them: a guest may still join.
const DEPENDENT_EXTENSIONS: [&str; 3] = ["seats", CLOSED_EXTENSION, USER_FILE_EXTENSION];

/// Deletes the temporary files of saves that never finished.
pub(super) fn remove_temp_files(directory: &Path) {
    for entry in disk::list_directory(directory).filter(|entry| is_temp_name(&entry.file_name()) && is_abandoned(entry))
    {
        disk::remove_or_log(&entry.path());
    }
}

/// Deletes untouched games, stale locks and orphaned sidecar files, unless a running process holds their lock.
pub(super) fn remove_unused_games(directory: &Path) {
    for entry in disk::list_directory(directory) {
        let path = entry.path();
        let game_path = path.with_extension("ron");
        let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default();
        let is_small = path == game_path && entry.metadata().is_ok_and(|file| file.len() <= MAX_EMPTY_GAME_BYTES);
        let is_candidate = extension == LOCK_EXTENSION
            || (DEPENDENT_EXTENSIONS.contains(&extension) && !game_path.exists())
            || (is_small && is_untouched_game(&game_path));
        // Dropping the `AutosaveFile` deletes its lock file.
        if is_candidate
            && let Ok(Some(autosave)) = AutosaveFile::try_acquire(game_path.clone())
            && (!game_path.exists()
                || (is_small && is_untouched_game(&game_path) && autosave.read_sidecar("link").is_none()))
        {
            disk::remove_or_log(&game_path);
            for extension in DEPENDENT_EXTENSIONS {
                autosave.remove_sidecar(extension);
            }
        }
    }
}

fn is_untouched_game(game_path: &Path) -> bool {
    disk::load_first_game(game_path).is_ok_and(|record| record.is_unmodified())
}

fn is_temp_name(name: &OsStr) -> bool {
    let suffix = name.to_str().and_then(|name| name.strip_prefix(TEMP_PREFIX));
    suffix.is_some_and(|suffix| suffix.len() == TEMP_SUFFIX_LENGTH && suffix.bytes().all(|b| b.is_ascii_alphanumeric()))
}

/// Returns whether no process is writing `temp_file`. A writer locks it before writing the first byte, so its age is
/// used only if it is empty or cannot be locked.
fn is_abandoned(temp_file: &DirEntry) -> bool {
    let Some(file) = temp_file.metadata().ok().filter(|file| file.is_file()) else { return false };
    let age = file.modified().map(|time| time.elapsed().unwrap_or_else(|ahead| ahead.duration()));
    let is_old = age.is_ok_and(|age| age > MAX_SAVE_DURATION);
    if file.len() == 0 {
        return is_old;
    }
    match File::open(temp_file.path()).map(|opened| opened.try_lock()) {
        Ok(Ok(())) => true,
        Ok(Err(TryLockError::WouldBlock)) => false,
        _ => is_old,
    }
}
