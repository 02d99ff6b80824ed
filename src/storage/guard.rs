//! Prevents a save from destroying file content that this process has not read.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sha2::{Digest, Sha256};

use super::disk::{self, FileAccess, StagedFile};
use super::{OpenedFile, StorageError};
use crate::record::Record;

/// The SHA-256 hash of a file's content. A modification time can stay equal across an edit, so it is not used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContentHash([u8; 32]);

impl ContentHash {
    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    pub(super) fn from_file(path: &Path) -> io::Result<Self> {
        let mut reader = BufReader::new(disk::open_regular_file(path)?);
        let mut hasher = Sha256::new();
        while let chunk @ [_, ..] = reader.fill_buf()? {
            hasher.update(chunk);
            let byte_count = chunk.len();
            reader.consume(byte_count);
        }
        Ok(Self(hasher.finalize().into()))
    }
}

/// Tracks the files that were opened or saved, and refuses to overwrite one that has changed since or was only partly
/// read. Clones share their state, so a save in a background job counts for the next save.
#[derive(Clone, Debug, Default)]
pub struct OverwriteGuard(Arc<Mutex<TrackedFiles>>);

/// Each file is stored under all of its [`resolve_aliases`].
#[derive(Debug, Default)]
struct TrackedFiles(HashMap<PathBuf, FileState>);

#[derive(Clone, Copy, Debug)]
enum FileState {
    PartlyRead,
    Known(ContentHash),
}

impl OverwriteGuard {
    /// Returns a guard that tracks only `opened_file`.
    pub fn from_opened_file(opened_file: &OpenedFile) -> Self {
        let guard = Self::default();
        guard.track_file(opened_file);
        guard
    }

    /// Records the content that `opened_file` had when it was read.
    pub fn track_file(&self, opened_file: &OpenedFile) {
        let state =
            if opened_file.report.is_lossless() { FileState::Known(opened_file.hash) } else { FileState::PartlyRead };
        self.lock_files().insert(&opened_file.path, state);
    }

    /// Permits overwriting `path` while its content has `hash`, which comes from a [`StorageError::Changed`].
    pub fn allow_overwrite(&self, path: &Path, hash: ContentHash) {
        self.lock_files().insert(path, FileState::Known(hash));
    }

    /// Returns the error that this guard would give a write to `path` now.
    pub fn check_overwrite(&self, path: &Path) -> Result<(), StorageError> {
        self.lock_files().check_overwrite(path)
    }

    /// Saves `record` in the format that the extension of `path` names.
    pub fn save_record(&self, path: &Path, record: &Record) -> Result<(), StorageError> {
        self.write_file(path, &disk::encode_record(path, record)?)
    }

    /// Replaces `path` atomically. The check comes after the slow part of the write, directly before the rename.
    pub fn write_file(&self, path: &Path, bytes: &[u8]) -> Result<(), StorageError> {
        let write_error = |cause| StorageError::Write { path: path.into(), cause };
        let staged = StagedFile::write(path, bytes, FileAccess::Default).map_err(write_error)?;
        let state = FileState::Known(ContentHash::from_bytes(bytes));
        let mut files = self.lock_files();
        files.check_overwrite(path)?;
        staged.commit().map_err(write_error)?;
        files.insert(path, state);
        Ok(())
    }

    fn lock_files(&self) -> MutexGuard<'_, TrackedFiles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TrackedFiles {
    fn insert(&mut self, path: &Path, state: FileState) {
        self.0.extend(resolve_aliases(path).map(|alias| (alias, state)));
    }

    fn check_overwrite(&self, path: &Path) -> Result<(), StorageError> {
        let states: Vec<_> = resolve_aliases(path).filter_map(|alias| self.0.get(&alias)).collect();
        if states.is_empty() {
            return Ok(());
        }
        let hash = match ContentHash::from_file(path) {
            Ok(hash) => hash,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(cause) => return Err(StorageError::Write { path: path.into(), cause }),
        };
        if states.iter().any(|state| matches!(state, FileState::Known(expected) if *expected == hash)) {
            Ok(())
        } else if states.iter().any(|state| matches!(state, FileState::PartlyRead)) {
            Err(StorageError::PartlyRead(path.into()))
        } else {
            Err(StorageError::Changed { path: path.into(), hash })
        }
    }
}

/// Returns the absolute and the canonical form of `path`. Both are needed: a file can be named through a symbolic
/// link, and an editor can replace that link with a regular file.
fn resolve_aliases(path: &Path) -> impl Iterator<Item = PathBuf> {
    [std::path::absolute(path), path.canonicalize()].into_iter().flatten()
}
