//! A file that the user has opened, with its import report.

use std::path::{Path, PathBuf};

use super::ContentHash;
use super::disk::{self, StorageError};
use crate::formats::{self, Encoding, Format, ImportReport, ReadOptions};
use crate::record::Record;

#[derive(Clone, Debug, PartialEq)]
pub struct OpenedFile {
    pub path: PathBuf,
    pub report: ImportReport,
    /// The hash of the bytes that were read.
    pub(super) hash: ContentHash,
}

/// Returns the games in the file at `path`, at least one, in any supported format. `encoding` overrides the encoding
/// that the file declares. Fails if the file cannot be read or decoded.
pub fn open_file(path: &Path, encoding: Option<Encoding>) -> Result<(Vec<Record>, OpenedFile), StorageError> {
    let bytes = disk::read_file(path).map_err(|cause| StorageError::Read { path: path.into(), cause })?;
    let read_sibling = |name: &str| disk::read_file(&path.with_file_name(name)).ok();
    let find_sibling = |name: &str| read_sibling(name).or_else(|| read_sibling(&name.to_lowercase()));
    let options =
        ReadOptions { format: Format::from_extension(path), encoding, read_sibling_file: Some(&find_sibling) };
    match formats::read_with_report(&bytes, options) {
        Ok((games, report)) => {
            Ok((games, OpenedFile { path: path.into(), report, hash: ContentHash::from_bytes(&bytes) }))
        }
        Err(cause) => Err(StorageError::Decode { path: path.into(), cause: Box::new(cause) }),
    }
}

impl OpenedFile {
    /// Returns whether Save may overwrite this file: it was imported completely, and its extension matches its format.
    pub fn can_be_saved_to(&self) -> bool {
        self.report.is_lossless() && Format::from_extension(&self.path) == Some(self.report.format)
    }
}
