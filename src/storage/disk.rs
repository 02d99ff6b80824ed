//! Reads files and replaces them atomically, so that a failed write loses no data.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::ContentHash;
use crate::formats::{self, Format, ReadError, WriteError};
use crate::record::Record;

/// A temporary file's name is this prefix and `TEMP_SUFFIX_LENGTH` random letters and digits.
pub(super) const TEMP_PREFIX: &str = ".lineless-";
pub(super) const TEMP_SUFFIX_LENGTH: usize = 6;

#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot open {}: {cause}", path.display())]
    Decode { path: PathBuf, cause: Box<ReadError> },
    #[error("cannot save {}: {cause}; nothing there was changed, so try another path", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot save {}: {cause}", path.display())]
    Encode { path: PathBuf, cause: WriteError },
    #[error("{} contains several games or unread data, which overwriting it would lose; choose another name", .0.display())]
    PartlyRead(PathBuf),
    #[error("{} changed after it was opened or last saved, so it was not overwritten; choose another name, or open it again", path.display())]
    Changed { path: PathBuf, hash: ContentHash },
    #[error("that game changed after it was listed, so it was not deleted; open the list again")]
    ChangedSinceListed,
    #[error("cannot delete {}: {cause}", path.display())]
    Delete { path: PathBuf, cause: io::Error },
    #[error("cannot determine the format of {} from its extension; use .ron, .sgf, .txt, .png, .svg or .gif", .0.display())]
    UnknownFormat(PathBuf),
    #[error("cannot find a data directory, so autosave is disabled; set HOME or XDG_DATA_HOME")]
    NoDataDirectory,
    #[error("that game is open, here or in another window; start or open another there first")]
    InUse,
}

/// The permissions of a newly created file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileAccess {
    Default,
    OwnerOnly,
}

/// Returns the games in the file at `path`, at least one, in any supported format. Fails if it is unreadable.
pub fn load_games(path: &Path) -> Result<Vec<Record>, StorageError> {
    Ok(super::open_file(path, None)?.0)
}

/// Returns the first game in the file at `path`. Fails if the file is unreadable.
pub fn load_first_game(path: &Path) -> Result<Record, StorageError> {
    Ok(load_games(path)?.swap_remove(0))
}

/// Saves `record` in the format that the extension of `path` names, replacing any file there. A game that was opened
/// from a file is saved through an [`OverwriteGuard`](super::OverwriteGuard) instead.
pub fn save_game(path: &Path, record: &Record) -> Result<(), StorageError> {
    replace_file(path, &encode_record(path, record)?, FileAccess::Default)
        .map_err(|cause| StorageError::Write { path: path.into(), cause })
}

pub(super) fn encode_record(path: &Path, record: &Record) -> Result<Vec<u8>, StorageError> {
    formats::write_record(record, detect_format(path)?)
        .map_err(|cause| StorageError::Encode { path: path.into(), cause })
}

pub fn detect_format(path: &Path) -> Result<Format, StorageError> {
    Format::from_extension(path).ok_or_else(|| StorageError::UnknownFormat(path.into()))
}

/// Reads at most one byte past the size limit, which is enough for `formats` to refuse the file.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_regular_file(path)?.take(formats::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a file that need not exist. Any other failure is logged.
pub(super) fn read_optional(path: &Path) -> Option<Vec<u8>> {
    read_file(path).inspect_err(|error| log_unless_missing("read", path, error)).ok()
}

pub(super) fn open_regular_file(path: &Path) -> io::Result<File> {
    // Opening a named pipe that has no writer would block forever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file; name a saved game"));
    }
    File::open(path)
}

/// Lists a directory that need not exist. Any other failure is logged.
pub(super) fn list_directory(directory: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(directory)
        .inspect_err(|error| log_unless_missing("list", directory, error))
        .into_iter()
        .flatten()
        .flatten()
}

/// Deletes a file that need not exist. Any other failure is logged.
pub(super) fn remove_or_log(path: &Path) {
    if let Err(error) = fs::remove_file(path) {
        log_unless_missing("delete", path, &error);
    }
}

fn log_unless_missing(operation: &str, path: &Path, error: &io::Error) {
    if error.kind() != io::ErrorKind::NotFound {
        tracing::warn!(operation, path = %path.display(), %error, "a file operation failed");
    }
}

/// Replaces `path` atomically: after a crash or a full disk, it holds either all of the old content or all of `bytes`.
pub(super) fn replace_file(path: &Path, bytes: &[u8], access: FileAccess) -> io::Result<()> {
    StagedFile::write(path, bytes, access)?.commit()
}

/// The new content of `target`, in a temporary file in the same directory. Dropping it deletes the temporary file.
pub(super) struct StagedFile {
    temp_file: NamedTempFile,
    target: PathBuf,
}

impl StagedFile {
    pub(super) fn write(path: &Path, bytes: &[u8], access: FileAccess) -> io::Result<Self> {
        // The path is canonicalised so that a symbolic link's target is replaced, not the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|file| !file.is_file() || file.permissions().readonly()) {
            return Err(io::Error::other("it is read-only, or not a file"));
        }
        let mut temp_file = tempfile::Builder::new()
            .prefix(TEMP_PREFIX)
            .rand_bytes(TEMP_SUFFIX_LENGTH)
            .make_in(target.parent().unwrap_or(&target), |temp_path| create_file(temp_path, access))?;
        let file = temp_file.as_file_mut();
        // Some file systems have no permissions or no locks, and can still hold the game.
        if let Some(existing) = existing.filter(|_| access == FileAccess::Default)
            && let Err(error) = file.set_permissions(existing.permissions())
        {
            tracing::debug!(path = %target.display(), %error, "cannot preserve the file's permissions");
        }
        // The lock tells another process that the temporary file is in use.
        if let Err(error) = file.try_lock() {
            tracing::debug!(path = %target.display(), %error, "cannot lock the temporary file");
        }
        file.write_all(bytes)?;
        file.sync_all().or_else(|error| if is_sync_unsupported(&error) { Ok(()) } else { Err(error) })?;
        Ok(Self { temp_file, target })
    }

    /// Renames the temporary file to the target.
    pub(super) fn commit(mut self) -> io::Result<()> {
        // On Windows, `persist` fails while another thread or process is reading the target, and `rename` does not.
        fs::rename(self.temp_file.path(), &self.target)?;
        self.temp_file.disable_cleanup(true);
        Ok(())
    }
}

/// Returns whether `error` means that the file system does not support syncing, as on some network shares. The data is
/// still written in that case, unlike after an error such as a full disk.
pub(super) fn is_sync_unsupported(error: &io::Error) -> bool {
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED; ENOTTY and ENOTSUP; ENOTSUPP.
    let codes: &[i32] = if cfg!(windows) {
        &[1, 50]
    } else if cfg!(target_os = "macos") {
        &[25, 45]
    } else {
        &[95, 524]
    };
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

fn create_file(path: &Path, access: FileAccess) -> io::Result<File> {
    let mut options = File::options();
    // On other platforms, the whole data directory is already inaccessible to other users.
    if access == FileAccess::OwnerOnly {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options.write(true).create_new(true).open(path)
}
