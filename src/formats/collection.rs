//! Accumulates the games of one file, which share one `ReadBudget`.

use super::builder::ImportedRecord;
use super::error::{ReadError, ReadErrorKind};
use super::limits::{FileLimit, ReadBudget};
use super::warning::ImportWarning;
use crate::record::Record;

#[derive(Default)]
pub struct Collection {
    pub budget: ReadBudget,
    pub games: Vec<Record>,
    /// Each warning with the index of its game, or `None` if it applies to the whole file.
    pub warnings: Vec<(Option<usize>, ImportWarning)>,
    skipped_count: usize,
}

impl Collection {
    /// Creates a collection from the single game that `read` returns.
    pub fn from_single_game(
        read: impl FnOnce(&mut ReadBudget) -> Result<ImportedRecord, ReadError>,
    ) -> Result<Self, ReadError> {
        let mut collection = Self::default();
        let game = read(&mut collection.budget)?;
        collection.add_game(game);
        Ok(collection)
    }

    pub fn add_game(&mut self, ImportedRecord { record, warnings }: ImportedRecord) {
        self.warnings.extend(warnings.into_iter().map(|warning| (Some(self.games.len()), warning)));
        self.games.push(record);
    }

    /// Adds `game`, or a warning if it is an error. Fails only if a limit is exceeded.
    pub fn add_or_skip_game(&mut self, game: Result<ImportedRecord, ReadError>) -> Result<(), ReadError> {
        let game_number = self.games.len() + self.skipped_count + 1;
        FileLimit::Games.check_count(game_number)?;
        match game {
            Ok(game) => self.add_game(game),
            Err(cause) if cause.is_limit_exceeded() => return Err(cause),
            Err(cause) => {
                self.skipped_count += 1;
                self.add_file_warning(ImportWarning::GameSkipped { number: game_number, cause });
            }
        }
        Ok(())
    }

    pub fn add_file_warning(&mut self, warning: ImportWarning) {
        self.warnings.push((None, warning));
    }

    /// Returns the collection if it has a game, and otherwise the error of the first skipped game, or `NoGame`.
    pub fn require_game(self) -> Result<Self, ReadError> {
        if !self.games.is_empty() {
            return Ok(self);
        }
        let first_error = self.warnings.into_iter().find_map(|(_, warning)| match warning {
            ImportWarning::GameSkipped { cause, .. } => Some(cause),
            _ => None,
        });
        Err(first_error.unwrap_or(ReadErrorKind::NoGame.into()))
    }
}

/// A save contains exactly one game and produces no warnings.
impl From<Record> for Collection {
    fn from(record: Record) -> Self {
        Self { games: vec![record], ..Self::default() }
    }
}
