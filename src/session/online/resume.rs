//! Stores the state needed to resume an online game in a private sidecar file, never in the game file.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::log_file::{LOG_EXTENSION, WAITING_EXTENSION};
use crate::formats;
use crate::game::{Game, GamePhase};
use crate::net::{
    Address, ChatAuthor, ChatLine, CommandLog, GameDigest, GuestLog, HostLog, Identity, Invite, JoinPolicy,
    MatchOptions, Relays, Secret,
};
use crate::record::Record;
use crate::rules::Colour;
use crate::session::SessionError;
use crate::storage::{self, AutosaveFile, DataDirectory, StorageError};

/// The extension of the file that stores the resume state.
pub(super) const LINK_EXTENSION: &str = "link";
/// The extension of an empty marker file, which remains only if the process was killed.
const RUNNING_EXTENSION: &str = "running";
/// The extension of the file that stores a hosted game's chat.
const CHAT_EXTENSION: &str = "chat";
const RETRY_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ResumeState {
    Host(HostedGame),
    Guest {
        invite: Invite,
        #[serde(rename = "terms")]
        match_options: MatchOptions,
        /// The local user's name. A spectator's name is not stored in the record.
        #[serde(default)]
        name: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostedGame {
    pub identity: Identity,
    pub secret: Secret,
    #[serde(rename = "bound")]
    pub bound_address: SocketAddr,
    pub own_addresses: Vec<Address>,
    pub public_address: Option<Address>,
    #[serde(rename = "terms")]
    pub match_options: MatchOptions,
    #[serde(rename = "knocks")]
    pub join_policy: JoinPolicy,
    pub is_seat_taken: bool,
    /// Identifies the position at which hosting began. Link files of protocol version 3 and earlier have none.
    #[serde(default)]
    pub start_digest: Option<GameDigest>,
    /// Whether the router granted a port mapping, in which case the next run requests it again.
    #[serde(default)]
    pub is_forwarded: bool,
    #[serde(default)]
    pub relays: Option<Relays>,
    #[serde(rename = "watch_secret", default = "Secret::generate")]
    pub spectator_secret: Secret,
}

impl ResumeState {
    /// Returns the state that is stored beside the autosave at `game_path`, or `None` if it is not an online game.
    pub fn load(game_path: &Path) -> Option<Result<Self, SessionError>> {
        let bytes = storage::read_file(&game_path.with_extension(LINK_EXTENSION)).ok()?;
        Some(formats::deserialize_ron(&bytes).map_err(|_| SessionError::CorruptLinkFile))
    }

    pub fn get_secret(&self) -> Secret {
        match self {
            Self::Host(hosted_game) => hosted_game.secret,
            Self::Guest { invite, .. } => invite.secret,
        }
    }

    /// Returns the local player's colour, or `None` for a spectator.
    pub fn get_own_colour(&self) -> Option<Colour> {
        match self {
            Self::Host(hosted_game) => Some(hosted_game.match_options.host),
            Self::Guest { invite, match_options, .. } => {
                (!invite.is_for_watching).then_some(match_options.get_guest_colour())
            }
        }
    }

    /// Returns whether this host has issued `invite`, or this guest has joined with it.
    pub fn has_invite(&self, invite: &Invite) -> bool {
        match self {
            Self::Host(hosted_game) => hosted_game.identity.compute_fingerprint() == invite.fingerprint,
            Self::Guest { invite: own_invite, .. } => {
                (own_invite.fingerprint, own_invite.secret) == (invite.fingerprint, invite.secret)
            }
        }
    }

    pub fn create_empty_log(&self) -> CommandLog {
        match self {
            Self::Host(_) => CommandLog::Host(HostLog::default()),
            Self::Guest { .. } => CommandLog::Guest(GuestLog::default()),
        }
    }
}

/// The autosave of an online game, with its resume state.
pub struct SavedOnlineGame {
    pub autosave_file: AutosaveFile,
    pub state: ResumeState,
    pub record: Record,
}

impl SavedOnlineGame {
    /// Returns the saved online games that no other process has locked, most recent first.
    pub fn iter_available(data_directory: Option<&DataDirectory>) -> impl Iterator<Item = Self> {
        let recent = data_directory.map(DataDirectory::list_recent_games).unwrap_or_default();
        let online_games = recent.into_iter().filter(|game| game.has_sidecar(LINK_EXTENSION));
        online_games.filter_map(move |game| {
            let autosave_file = data_directory?.lock_autosave(&game.path)?;
            Some(Self {
                state: ResumeState::load(&game.path)?.ok()?,
                record: storage::load_first_game(&game.path).ok()?,
                autosave_file,
            })
        })
    }

    /// Returns the unfinished game of a killed host that began with `start`, updated to be hosted at `address`.
    pub fn find_interrupted_game(
        data_directory: Option<&DataDirectory>,
        start: &Record,
        address: SocketAddr,
    ) -> Option<(AutosaveFile, HostedGame, Game)> {
        let start_digest = GameDigest::from_position(&Game::from_record(start.clone()));
        Self::iter_available(data_directory).find_map(|Self { autosave_file, state, record }| {
            let ResumeState::Host(mut hosted_game) = state else { return None };
            let has_same_start = hosted_game
                .start_digest
                .map_or_else(|| is_continuation(&record, start), |digest| digest == start_digest);
            let is_same = hosted_game.bound_address.port() == address.port() && (has_same_start || record == *start);
            let game = (is_same && autosave_file.read_sidecar(RUNNING_EXTENSION).is_some())
                .then(|| Game::from_record(record))?;
            if std::mem::replace(&mut hosted_game.bound_address, address) != address {
                hosted_game.own_addresses.clear();
            }
            (game.get_state().phase != GamePhase::Over).then_some((autosave_file, hosted_game, game))
        })
    }

    pub fn remove_sidecar_files(autosave_file: &AutosaveFile) {
        for extension in [LINK_EXTENSION, RUNNING_EXTENSION, CHAT_EXTENSION, LOG_EXTENSION, WAITING_EXTENSION] {
            autosave_file.remove_sidecar(extension);
        }
    }

    pub fn load_chat(autosave_file: &AutosaveFile) -> Vec<ChatLine> {
        autosave_file
            .read_sidecar(CHAT_EXTENSION)
            .and_then(|bytes| formats::deserialize_ron(&bytes).ok())
            .unwrap_or_default()
    }
}

pub(super) struct ResumeFile {
    data_directory: Option<DataDirectory>,
    /// The autosave path and the resume state of the last write.
    last_written: Option<(PathBuf, ResumeState)>,
    /// The time of the next attempt, if the last write failed.
    retry_at: Option<Instant>,
    /// The autosave path and the last player chat line written to its `.chat` file.
    last_chat_line: Option<(PathBuf, ChatLine)>,
}

impl ResumeFile {
    pub fn new(data_directory: Option<DataDirectory>) -> Self {
        Self { data_directory, last_written: None, retry_at: None, last_chat_line: None }
    }

    /// Writes `state` if it or the autosave path has changed, or if a retry is due at `now`.
    pub fn write_state(
        &mut self,
        autosave_file: &AutosaveFile,
        state: ResumeState,
        now: Instant,
    ) -> Result<(), StorageError> {
        let is_unchanged = self
            .last_written
            .as_ref()
            .is_some_and(|(path, last_written)| path == autosave_file.path() && *last_written == state);
        if is_unchanged && self.retry_at.is_none_or(|retry_at| now < retry_at) {
            return Ok(());
        }
        let text = ron::to_string(&state).expect("the resume state can always be serialised");
        let result = autosave_file
            .write_sidecar(LINK_EXTENSION, text.as_bytes())
            .and_then(|()| autosave_file.write_sidecar(RUNNING_EXTENSION, &[]));
        self.retry_at = result.is_err().then(|| now + RETRY_INTERVAL);
        if let Some((previous_path, _)) = self
            .last_written
            .replace((autosave_file.path().into(), state))
            .filter(|(path, _)| path != autosave_file.path())
        {
            self.data_directory
                .as_ref()
                .and_then(|data_directory| data_directory.lock_autosave(&previous_path))
                .inspect(SavedOnlineGame::remove_sidecar_files);
        }
        result
    }

    /// Writes `lines` only if a player has added one, so that spectators cannot cause disk writes.
    pub fn write_chat(&mut self, autosave_file: &AutosaveFile, lines: &[ChatLine]) {
        let latest = lines.iter().rfind(|line| !matches!(line.speaker, ChatAuthor::Watcher(_)));
        if self.last_chat_line.as_ref().map(|(path, line)| (path.as_path(), line))
            != latest.map(|line| (autosave_file.path(), line))
        {
            self.last_chat_line = latest.map(|line| (autosave_file.path().into(), line.clone()));
            // The autosave fails in the same conditions, and reports that to the user.
            if let Err(error) =
                autosave_file.write_sidecar(CHAT_EXTENSION, ron::to_string(lines).unwrap_or_default().as_bytes())
            {
                tracing::warn!(%error, "cannot store the chat");
            }
        }
    }
}

impl Drop for ResumeFile {
    fn drop(&mut self) {
        if let Some((path, _)) = self.last_written.as_ref().filter(|_| !std::thread::panicking()) {
            std::fs::remove_file(path.with_extension(RUNNING_EXTENSION)).ok();
        }
    }
}

/// Whether `record` has the settings and every node of `start`.
fn is_continuation(record: &Record, start: &Record) -> bool {
    record.settings == start.settings
        && start.iter_subtree(Record::ROOT).all(|id| {
            record.contains(id) && record[id].parent() == start[id].parent() && record[id].step() == start[id].step()
        })
}
