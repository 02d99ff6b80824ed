//! Resumes, saves and exports the session's game.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::autosave::{self, Autosave};
use super::seats::Seats;
use super::{OnlineSummary, Session, SessionError, SessionEvent, SessionOptions, SessionWarning};
use crate::game::{Game, LocalEdit};
use crate::record::{GameInfo, Record};
use crate::rules::Colour;
use crate::storage::{self, AutosaveFile, DataDirectory, StorageError};

impl Session {
    /// Resumes the last unfinished game with its bots and connection. After "End and quit", starts a new game with
    /// the same settings.
    pub fn resume(options: SessionOptions) -> Self {
        let Some(data_directory) = options.data_directory.clone() else {
            return Self::new(Game::with_fair_komi(), options);
        };
        let resumed = data_directory.resume_last_game();
        let (autosave_file, record) = resumed.value.unzip();
        let game = record.map(Game::from_record).or_else(|| autosave::create_game_after_close(&data_directory));
        let mut session = Self::new(game.unwrap_or_else(Game::with_fair_komi), options);
        session.events.extend(resumed.warning.map(|notice| SessionEvent::Warning(SessionWarning::Storage(notice))));
        if let Some(autosave_file) = autosave_file {
            session.restore_seats(autosave_file.path());
            session.autosave.resume(autosave_file, session.game.record());
            session.resume_connection();
        }
        session
    }

    /// Resumes the autosave at `path` with its seats and connection, or as a copy if another process has locked it.
    /// An online game is put aside. Fails if the file cannot be loaded.
    pub fn open_recent(&mut self, path: &Path) -> Result<(), SessionError> {
        if !self.is_current_autosave(path) {
            self.autosave.flush(self.game.record(), self.now);
            let autosave_file = self.lock_autosave(path);
            let game = Game::from_record(storage::load_first_game(path)?);
            self.suspend_online_game()?;
            self.restore_seats(path);
            self.begin_game(game, autosave_file)?;
        }
        if self.online.is_none() {
            self.resume_connection();
        }
        Ok(())
    }

    /// Like [`Session::switch_game`], but if `record` continues a saved local game, it updates that game's autosave.
    pub fn open_continuation(&mut self, record: &Record) -> Result<(), SessionError> {
        self.suspend_online_game()?;
        self.autosave.flush(self.game.record(), self.now);
        let saved_games = self.options.data_directory.iter().flat_map(DataDirectory::list_recent_games);
        // An online game changes only by authenticated turns.
        let continuation =
            saved_games.filter(|saved_game| !OnlineSummary::is_online(saved_game)).find_map(|saved_game| {
                let game = merge_continuation(record, &storage::load_first_game(&saved_game.path).ok()?)?;
                let is_current = self.is_current_autosave(&saved_game.path);
                Some((game, if is_current { None } else { Some(self.lock_autosave(&saved_game.path)?) }))
            });
        let Some((game, autosave_file)) = continuation else {
            return self.begin_game(Game::from_record(record.clone()), None);
        };
        self.autosave.set_reusable(true);
        self.begin_game(game, autosave_file)
    }

    fn is_current_autosave(&self, path: &Path) -> bool {
        self.autosave.get_file().is_some_and(|autosave_file| autosave_file.path() == path)
    }

    fn lock_autosave(&self, path: &Path) -> Option<AutosaveFile> {
        self.options.data_directory.as_ref()?.lock_autosave(path)
    }

    /// Blocks until every unsaved game has had one more write attempt. Returns whether all are saved.
    pub fn save_now(&mut self) -> bool {
        self.autosave.flush(self.game.record(), self.now);
        // Messages and unconfirmed requests are held back while a save is running.
        self.flush_messages();
        self.autosave.get_error().is_none()
    }

    /// Implements "End and quit": the game stays in the recent list with its invite, and the next launch starts a new game.
    pub fn close_game(&mut self) {
        if let Err(error) = self.suspend_online_game() {
            self.report_error(error);
        }
        self.autosave.schedule_save(self.game.record(), self.now);
        self.autosave.flush(self.game.record(), self.now);
        if let Some(Err(error)) = self.autosave.get_file().map(AutosaveFile::mark_closed) {
            self.report_error(error.into());
        }
    }

    /// Runs `write` for `path` on a worker thread. Completion emits [`SessionEvent::Exported`] or a warning.
    pub fn start_export(&mut self, path: PathBuf, write: impl FnOnce() -> Result<(), StorageError> + Send + 'static) {
        self.exports.start_export(path, write, &mut self.jobs);
    }

    pub(super) fn schedule_save(&mut self, delay: Duration) {
        self.autosave.schedule_save(self.game.record(), self.now + delay);
        self.step_files();
    }

    pub(super) fn step_files(&mut self) {
        self.events.extend(self.autosave.poll_save(self.game.record(), &mut self.jobs, self.now));
        self.exports.poll_exports(&mut self.events);
    }

    pub(super) fn restore_seats(&mut self, game_path: &Path) {
        let stored_seats = Seats::deserialize(&Autosave::read_seats_file(game_path));
        for colour in Colour::BOTH {
            let (seat, adviser) = stored_seats[colour].clone();
            self.assign_seat(colour, seat, adviser);
        }
    }
}

/// Returns the game of `record` with the local data of `saved`, if `saved` has a move and nothing of it would be lost.
fn merge_continuation(record: &Record, saved: &Record) -> Option<Game> {
    if saved.settings != record.settings || !(2..=record.node_count()).contains(&saved.node_count()) {
        return None;
    }
    let mut game = Game::from_record(record.clone());
    game.copy_local_edits(saved);
    if record.info != GameInfo::default() {
        game.apply_local_edit(LocalEdit::GameInfo(record.info.clone())).ok()?;
    }
    game.record().includes(saved).then_some(game)
}
