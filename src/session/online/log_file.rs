//! Stores the command log beside the autosave, so that each command is applied exactly once across restarts.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::formats;
use crate::game::{Game, TransientState};
use crate::net::{CommandLog, GameDigest};
use crate::rules::Colour;
use crate::session::SessionWarning;
use crate::storage::{self, AutosaveFile};

pub(super) const LOG_EXTENSION: &str = "log";
/// The extension of an empty file that marks a game as awaiting the local player. It lets the list of games be sorted
/// without reading them.
pub(super) const WAITING_EXTENSION: &str = "waiting";

#[derive(Serialize, Deserialize)]
struct StoredLog {
    log: CommandLog,
    /// The open proposal and the acceptances of the count, which must last until the peer answers.
    transient_state: TransientState,
    /// The position that the other fields belong to. After a crash, the autosave may have another.
    position: GameDigest,
}

/// Returns the log of the autosave at `game_path`, or `None` if it is missing or invalid.
pub(super) fn read_log(game_path: &Path) -> Option<CommandLog> {
    read_stored_log(game_path).map(|stored| stored.log)
}

/// Like [`read_log`], and also restores the transient state of `game`, which was loaded from `game_path`.
pub(super) fn restore_log(game_path: &Path, game: &mut Game) -> Option<CommandLog> {
    let StoredLog { mut log, transient_state, position } = read_stored_log(game_path)?;
    if position == GameDigest::from_position(game) {
        *game = Game::restore(game.record().clone(), transient_state);
    } else {
        log.invalidate();
    }
    Some(log)
}

fn read_stored_log(game_path: &Path) -> Option<StoredLog> {
    formats::deserialize_ron(&storage::read_file(&game_path.with_extension(LOG_EXTENSION)).ok()?)
        .inspect_err(|error| tracing::warn!(position = %error.span, "cannot parse the command log"))
        .ok()
}

#[derive(Default)]
pub(super) struct LogFile {
    /// The path of the autosave, and the log that was last written beside it. The game changes only with its log.
    last_written: Option<(PathBuf, CommandLog)>,
    read_warning: Option<SessionWarning>,
}

impl LogFile {
    /// Returns the file and, if `autosave_file` is given, the result of [`restore_log`].
    pub fn open(autosave_file: Option<&AutosaveFile>, game: &mut Game) -> (Self, Option<CommandLog>) {
        let path = autosave_file.map(AutosaveFile::path).filter(|path| path.with_extension(LOG_EXTENSION).exists());
        let log = path.and_then(|path| restore_log(path, game));
        let read_warning = (path.is_some() && log.is_none()).then(|| {
            SessionWarning::Storage(format!(
                "The .{LOG_EXTENSION} file of this game is damaged, so the last move or request may be missing."
            ))
        });
        (Self { last_written: None, read_warning }, log)
    }

    /// Writes `log` if it or the path has changed. Returns a warning if this write or the initial read failed.
    pub fn write_log(
        &mut self,
        autosave_file: &AutosaveFile,
        log: CommandLog,
        game: &Game,
        own_colour: Colour,
    ) -> Option<SessionWarning> {
        if self.last_written.as_ref().is_some_and(|(path, written)| path == autosave_file.path() && *written == log) {
            return None;
        }
        let is_waiting = log.get_turn_status(game, own_colour).awaits_local_player();
        let position = GameDigest::from_position(game);
        let stored = StoredLog { log, transient_state: game.transient_state().clone(), position };
        let text = ron::to_string(&stored).expect("every log can be serialised");
        self.last_written = Some((autosave_file.path().into(), stored.log));
        let mut result = autosave_file.write_sidecar(LOG_EXTENSION, text.as_bytes());
        if !is_waiting {
            autosave_file.remove_sidecar(WAITING_EXTENSION);
        } else if autosave_file.read_sidecar(WAITING_EXTENSION).is_none() {
            result = result.and_then(|()| autosave_file.write_sidecar(WAITING_EXTENSION, &[]));
        }
        match result {
            Ok(()) => self.read_warning.take(),
            Err(error) => {
                tracing::warn!(%error, "cannot store the command log");
                Some(SessionWarning::Storage(format!("Unconfirmed moves will not survive a restart: {error}.")))
            }
        }
    }
}
