//! One game's autosave in the data directory, locked by the process that plays it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::disk::{self, FileAccess, StagedFile};
use super::guard::ContentHash;
use super::{StorageError, recency};
use crate::record::Record;

/// The extension of the empty file that keeps a game from being resumed.
pub(super) const CLOSED_EXTENSION: &str = "done";
/// The extension of the file that holds the path of the user's file of the game.
pub(super) const USER_FILE_EXTENSION: &str = "file";
pub(super) const LOCK_EXTENSION: &str = "lock";

#[derive(Debug)]
pub struct AutosaveFile {
    path: PathBuf,
    lock: Mutex<LockState>,
}

#[derive(Debug)]
enum LockState {
    /// The lock has its own file, since each save replaces the game's. The system releases it even after `kill -9`.
    Held { _file: File },
    /// The lock file could not be created, as in a read-only directory. A write must first acquire the lock, and find
    /// that the autosave still has this hash.
    Deferred(ContentHash),
}

impl AutosaveFile {
    /// Locks the autosave at `path`. Returns `None` if a running process holds the lock.
    pub(super) fn try_acquire(path: PathBuf) -> io::Result<Option<Self>> {
        Ok(try_lock(&path)?.map(|lock| Self { path, lock: Mutex::new(lock) }))
    }

    /// Opens an existing autosave that cannot be locked now. It can be read, and each write retries the lock.
    pub(super) fn with_deferred_lock(path: PathBuf) -> io::Result<Self> {
        let lock = LockState::Deferred(ContentHash::from_file(&path)?);
        Ok(Self { path, lock: Mutex::new(lock) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn save(&self, record: &Record) -> Result<(), StorageError> {
        self.write_file(self.path.clone(), &disk::encode_record(&self.path, record)?, FileAccess::Default)?;
        recency::move_to_front(&self.path);
        self.remove_sidecar(CLOSED_EXTENSION);
        Ok(())
    }

    /// Returns the error that a save would give now. The autosave is not changed.
    pub(super) fn check_writable(&self) -> Result<(), StorageError> {
        self.ensure_locked()?;
        let staged = StagedFile::write(&self.path, &[], FileAccess::Default);
        staged.map(drop).map_err(|cause| StorageError::Write { path: self.path.clone(), cause })
    }

    /// Writes a sidecar file that only the user may read, for data that must not be in a game file.
    pub fn write_sidecar(&self, extension: &str, bytes: &[u8]) -> Result<(), StorageError> {
        self.write_file(self.path.with_extension(extension), bytes, FileAccess::OwnerOnly)
    }

    pub fn read_sidecar(&self, extension: &str) -> Option<Vec<u8>> {
        disk::read_optional(&self.path.with_extension(extension))
    }

    /// Deletes a sidecar file, unless the lock is deferred: the file may then belong to another process.
    pub fn remove_sidecar(&self, extension: &str) {
        if matches!(*self.get_lock(), LockState::Held { .. }) {
            disk::remove_or_log(&self.path.with_extension(extension));
        }
    }

    /// Records the user's file of this game. Only the list of recent games uses it, so a failure is only logged.
    pub fn record_user_file(&self, file: Option<&Path>) {
        let Some(file) = file.and_then(|file| std::path::absolute(file).ok()) else {
            return self.remove_sidecar(USER_FILE_EXTENSION);
        };
        let text = file.to_string_lossy();
        if self.read_sidecar(USER_FILE_EXTENSION).as_deref() != Some(text.as_bytes())
            && let Err(error) = self.write_sidecar(USER_FILE_EXTENSION, text.as_bytes())
        {
            tracing::warn!(%error, "cannot record the file name of an autosave");
        }
    }

    /// Marks the game as closed: it stays in the list of recent games, but is not resumed at the next launch.
    pub fn mark_closed(&self) -> Result<(), StorageError> {
        self.write_sidecar(CLOSED_EXTENSION, &[])
    }

    pub fn is_closed(&self) -> bool {
        self.read_sidecar(CLOSED_EXTENSION).is_some()
    }

    fn write_file(&self, path: PathBuf, bytes: &[u8], access: FileAccess) -> Result<(), StorageError> {
        self.ensure_locked()?;
        disk::replace_file(&path, bytes, access).map_err(|cause| StorageError::Write { path, cause })
    }

    /// Acquires the lock if it was deferred, or if its file was deleted, perhaps with the whole directory.
    fn ensure_locked(&self) -> Result<(), StorageError> {
        let mut lock = self.get_lock();
        if matches!(*lock, LockState::Held { .. }) && self.path.with_extension(LOCK_EXTENSION).exists() {
            return Ok(());
        }
        let acquired = fs::create_dir_all(self.path.parent().unwrap_or(&self.path))
            .and_then(|()| try_lock(&self.path))
            .map_err(|cause| StorageError::Write { path: self.path.clone(), cause })?
            .ok_or(StorageError::InUse)?;
        if let LockState::Deferred(expected) = *lock
            && ContentHash::from_file(&self.path).is_ok_and(|hash| hash != expected)
        {
            return Err(StorageError::InUse);
        }
        *lock = acquired;
        Ok(())
    }

    fn get_lock(&self) -> MutexGuard<'_, LockState> {
        self.lock.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for AutosaveFile {
    fn drop(&mut self) {
        self.remove_sidecar(LOCK_EXTENSION);
    }
}

/// Locks the autosave at `game_path`. Returns `None` if a running process holds the lock.
fn try_lock(game_path: &Path) -> io::Result<Option<LockState>> {
    let path = game_path.with_extension(LOCK_EXTENSION);
    let file = File::create(&path)?;
    let is_acquired = match file.try_lock() {
        Err(TryLockError::WouldBlock) => false,
        // The previous holder may have deleted the file since it was opened, which makes the lock ineffective.
        Ok(()) => is_same_file(&file, &path),
        Err(TryLockError::Error(error)) => {
            tracing::debug!(path = %path.display(), %error, "the file system has no locks; saving without one");
            true
        }
    };
    Ok(is_acquired.then_some(LockState::Held { _file: file }))
}

#[cfg(unix)]
fn is_same_file(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|held| fs::metadata(path).is_ok_and(|named| held.ino() == named.ino()))
}

#[cfg(not(unix))]
fn is_same_file(_: &File, path: &Path) -> bool {
    path.exists()
}
