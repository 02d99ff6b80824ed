//! Saves the game in the data directory. A failed save is retried until it succeeds.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::jobs::{Job, Jobs};
use super::{SessionError, SessionEvent, SessionNotice, SessionWarning};
use crate::game::Game;
use crate::record::Record;
use crate::storage::{self, AutosaveFile, DataDirectory, StorageError};

/// The delay from the first unsaved keystroke in a comment or name to the save.
pub(super) const TEXT_SAVE_DELAY: Duration = Duration::from_secs(1);
pub(super) const RETRY_INTERVAL: Duration = Duration::from_secs(3);
/// Above either threshold, a save takes more than a few milliseconds and runs on a worker thread.
pub(super) const BACKGROUND_SAVE_NODE_THRESHOLD: usize = 2000;
const BACKGROUND_SAVE_BYTE_THRESHOLD: u64 = 1 << 18;
/// The extension of the sidecar file that stores a game's bots and advisers.
const SEATS_EXTENSION: &str = "seats";

pub(super) type WriteJob = Job<Result<(), StorageError>>;

pub struct Autosave {
    current: GameWriter,
    /// The writers of replaced games that still have unsaved changes.
    unsaved_previous: Vec<GameWriter>,
    /// Whether the current game is unmodified, so that the next game may reuse its autosave file.
    is_untouched: bool,
    /// The serialised content of the seats file. `None` means that the file is removed.
    seats: Option<String>,
    has_saved_seats: bool,
    /// The path of the user's file for this game, cached until the autosave file is created.
    source_path: Option<PathBuf>,
    has_reported_failure: bool,
}

/// Writes one game to its autosave file. Dropping it flushes unsaved changes.
struct GameWriter {
    data_directory: Option<DataDirectory>,
    autosave_file: Option<Arc<AutosaveFile>>,
    /// The latest record, until it has been written.
    unsaved: Option<Arc<Record>>,
    deadline: Option<Instant>,
    write_job: Option<WriteJob>,
    last_error: Option<SessionError>,
}

impl Autosave {
    pub(super) fn new(data_directory: Option<DataDirectory>) -> Self {
        let current = GameWriter::new(data_directory, None);
        Self {
            current,
            unsaved_previous: Vec::new(),
            is_untouched: false,
            seats: None,
            has_saved_seats: false,
            source_path: None,
            has_reported_failure: false,
        }
    }

    pub(super) fn get_file(&self) -> Option<&AutosaveFile> {
        self.current.autosave_file.as_deref()
    }

    /// Returns the error of a failed save that is still being retried.
    pub fn get_error(&self) -> Option<&SessionError> {
        self.iter_writers().find_map(|file| file.last_error.as_ref())
    }

    /// Records `file` as the user's file that contains this game.
    pub fn set_source_path(&mut self, file: &Path) {
        self.source_path = Some(file.into());
        self.write_sidecar_files();
    }

    pub(super) fn is_writing(&self) -> bool {
        self.current.write_job.is_some()
    }

    pub(super) fn get_deadline(&self) -> Option<Instant> {
        self.iter_writers().filter(|file| file.write_job.is_none()).filter_map(|file| file.deadline).min()
    }

    /// Switches to a new game, saved to `autosave_file` or, if that is `None`, to a new or reusable file.
    pub(super) fn begin_game(&mut self, autosave_file: Option<AutosaveFile>) {
        let is_reusable = std::mem::take(&mut self.is_untouched) && self.current.unsaved.is_none();
        let autosave_file = autosave_file.map(Arc::new).or_else(|| {
            self.current.autosave_file.take_if(|_| is_reusable).inspect(|reused| reused.record_user_file(None))
        });
        let next = GameWriter::new(self.current.data_directory.clone(), autosave_file);
        let previous = std::mem::replace(&mut self.current, next);
        self.unsaved_previous.extend(previous.unsaved.is_some().then_some(previous));
        self.has_saved_seats = false;
        self.source_path = None;
    }

    /// Sets whether the next game may overwrite the autosave file of the current one.
    pub(super) fn set_reusable(&mut self, is_reusable: bool) {
        self.is_untouched = is_reusable;
    }

    /// Switches to a game whose `record` is already stored in `autosave_file`.
    pub(super) fn resume(&mut self, autosave_file: AutosaveFile, record: &Record) {
        self.begin_game(Some(autosave_file));
        self.is_untouched = record.is_unmodified();
    }

    /// Schedules `record` to be written no later than `deadline`.
    pub(super) fn schedule_save(&mut self, record: &Record, deadline: Instant) {
        if self.current.data_directory.is_some() {
            self.current.unsaved = Some(Arc::new(record.clone()));
            self.current.deadline =
                Some(self.current.deadline.map_or(deadline, |unsaved_previous| unsaved_previous.min(deadline)));
            self.is_untouched = record.is_unmodified();
        }
    }

    /// Sets the serialised `seats`, which the next save or [`Autosave::write_sidecar_files`] writes.
    pub(super) fn set_seats(&mut self, seats: Option<String>) {
        self.has_saved_seats &= self.seats == seats;
        self.seats = seats;
    }

    /// Writes the seats and the source path to the sidecar files of the autosave.
    pub(super) fn write_sidecar_files(&mut self) {
        let Some(autosave_file) = &self.current.autosave_file else { return };
        if let Some(file) = self.source_path.take() {
            autosave_file.record_user_file(Some(&file));
        }
        if !self.has_saved_seats {
            // A failure is only logged, because saving the game fails in the same conditions and is reported.
            self.has_saved_seats = match &self.seats {
                Some(text) => autosave_file
                    .write_sidecar(SEATS_EXTENSION, text.as_bytes())
                    .inspect_err(|error| tracing::warn!(%error, "cannot save the seats"))
                    .is_ok(),
                None => {
                    autosave_file.remove_sidecar(SEATS_EXTENSION);
                    true
                }
            };
        }
    }

    /// Returns the content of the seats file of `game_path`, ignoring its lock. An unreadable file yields no bytes.
    pub(super) fn read_seats_file(game_path: &Path) -> Vec<u8> {
        std::fs::read(game_path.with_extension(SEATS_EXTENSION)).unwrap_or_else(|error| {
            if error.kind() != std::io::ErrorKind::NotFound {
                tracing::warn!(path = %game_path.display(), %error, "cannot read the seats of an autosave");
            }
            Vec::new()
        })
    }

    /// Performs the saves that are due at `now`. Returns an event when saving starts to fail or recovers.
    pub(super) fn poll_save(&mut self, record: &Record, jobs: &mut Jobs, now: Instant) -> Option<SessionEvent> {
        let previous_count = self.unsaved_previous.len();
        self.unsaved_previous.retain_mut(|file| {
            file.poll_write(jobs, now);
            file.unsaved.is_some()
        });
        if self.unsaved_previous.len() < previous_count {
            // The next start resumes the file that was written last.
            self.schedule_save(record, now);
        }
        if self.current.poll_write(jobs, now) {
            self.write_sidecar_files();
        }
        let is_failing = self.get_error().is_some();
        if std::mem::replace(&mut self.has_reported_failure, is_failing) == is_failing {
            return None;
        }
        Some(match self.get_error() {
            Some(cause) => SessionEvent::Warning(SessionWarning::Autosave(cause.clone())),
            None => SessionEvent::Notice(SessionNotice::AutosaveRecovered),
        })
    }

    /// Blocks until every unsaved game has had one more write attempt.
    pub(super) fn flush(&mut self, record: &Record, now: Instant) {
        if !self.unsaved_previous.is_empty() {
            self.schedule_save(record, now);
        }
        for writer in self.unsaved_previous.iter_mut().chain([&mut self.current]) {
            writer.flush();
        }
        self.unsaved_previous.retain(|file| file.unsaved.is_some());
        self.write_sidecar_files();
    }

    fn iter_writers(&self) -> impl Iterator<Item = &GameWriter> {
        std::iter::once(&self.current).chain(&self.unsaved_previous)
    }
}

impl GameWriter {
    fn new(data_directory: Option<DataDirectory>, autosave_file: Option<Arc<AutosaveFile>>) -> Self {
        Self { data_directory, autosave_file, unsaved: None, deadline: None, write_job: None, last_error: None }
    }

    /// Collects a finished write and starts one that is due. Returns whether either happened.
    fn poll_write(&mut self, jobs: &mut Jobs, now: Instant) -> bool {
        let finished = Job::take_result(&mut self.write_job).map(|result| self.handle_write_result(result, now));
        let is_due = self.write_job.is_none() && self.deadline.is_some_and(|deadline| deadline <= now);
        let Some(record) = self.unsaved.clone().filter(|_| is_due) else { return finished.is_some() };
        self.deadline = None;
        match self.acquire_file() {
            Ok(autosave_file) if is_large(&autosave_file, &record) => {
                self.write_job = Some(jobs.start_uncancellable(move || autosave_file.save(&record)))
            }
            autosave_file => {
                self.handle_write_result(Some(autosave_file.and_then(|autosave_file| autosave_file.save(&record))), now)
            }
        }
        true
    }

    fn flush(&mut self) {
        if let Some(job) = self.write_job.take() {
            self.handle_write_result(job.join(), Instant::now());
        }
        if let Some(record) = self.unsaved.clone() {
            self.deadline = None;
            let result = self.acquire_file().and_then(|autosave_file| autosave_file.save(&record));
            self.handle_write_result(Some(result), Instant::now());
        }
    }

    fn acquire_file(&mut self) -> Result<Arc<AutosaveFile>, StorageError> {
        if let (None, Some(data_directory)) = (&self.autosave_file, &self.data_directory) {
            self.autosave_file = Some(Arc::new(data_directory.create_autosave()?));
        }
        self.autosave_file.clone().ok_or(StorageError::NoDataDirectory)
    }

    fn handle_write_result(&mut self, result: Option<Result<(), StorageError>>, now: Instant) {
        if let Some(Err(error)) = &result {
            tracing::warn!(%error, "the autosave failed");
            // Another process has taken over the slot, so the next attempt creates a new one.
            self.autosave_file.take_if(|_| matches!(error, StorageError::InUse));
        }
        self.last_error = extract_write_error(result);
        if self.last_error.is_some() {
            self.deadline = self.deadline.or(Some(now + RETRY_INTERVAL));
        } else if self.deadline.is_none() {
            self.unsaved = None;
        }
    }
}

impl Drop for GameWriter {
    fn drop(&mut self) {
        self.flush();
    }
}

/// Returns the error in a write job's `result`, which is `None` if the job panicked.
pub(super) fn extract_write_error(result: Option<Result<(), StorageError>>) -> Option<SessionError> {
    result.map_or(Some(SessionError::Panic), |write_result| write_result.err().map(SessionError::from))
}

fn is_large(autosave_file: &AutosaveFile, record: &Record) -> bool {
    record.node_count() > BACKGROUND_SAVE_NODE_THRESHOLD
        || autosave_file.path().metadata().is_ok_and(|file| file.len() > BACKGROUND_SAVE_BYTE_THRESHOLD)
}

/// Returns a new game with the settings of the most recent one, if that was closed by "End and quit".
pub(super) fn create_game_after_close(data_directory: &DataDirectory) -> Option<Game> {
    let autosave_file = data_directory
        .lock_autosave(&data_directory.list_recent_games().first()?.path)
        .filter(AutosaveFile::is_closed)?;
    Game::new(storage::load_first_game(autosave_file.path()).ok()?.settings).ok()
}
