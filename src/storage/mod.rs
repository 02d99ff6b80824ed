//! File I/O for the user's game files, and for the data directory with its autosaves and settings.

mod autosave_file;
mod cleanup;
mod data_directory;
mod disk;
mod guard;
mod merge;
mod opened_file;
mod recency;
#[cfg(test)]
mod tests;

pub use autosave_file::AutosaveFile;
pub use data_directory::{DataDirectory, SavedGame};
#[cfg(feature = "internals")]
pub use disk::load_games;
pub use disk::{StorageError, detect_format, load_first_game, read_file, save_game};
pub use guard::{ContentHash, OverwriteGuard};
pub use opened_file::{OpenedFile, open_file};
