//! Creates the turns that the user sends by message, and routes pasted turns and invites to their games.

use std::path::PathBuf;

use super::resume::{LINK_EXTENSION, ResumeState};
use super::{OnlineRole, OnlineSession, log_file};
use crate::net::{CommandLog, Invite, JoinTarget, PastedTurns, PeerStatus, Recipient, Turn, TurnError, TurnStatus};
use crate::session::{Session, SessionError, SessionEvent, SessionNotice};
use crate::storage::StorageError;

/// An online game that a pasted text may belong to.
struct KnownGame {
    /// The autosave of the game, or `None` for the session's online game.
    path: Option<PathBuf>,
    state: ResumeState,
}

impl Session {
    /// Returns who must act next, or `None` unless this computer plays one colour of an online game.
    pub fn get_turn_status(&self) -> Option<TurnStatus> {
        Some(self.online.as_ref()?.copy_log().get_turn_status(&self.game, self.seats.get_own_colour()?))
    }

    /// Returns whether the peer is disconnected and may lack something that [`Session::create_turn_code`] carries.
    pub fn has_turn_to_send(&self) -> bool {
        self.online.as_ref().is_some_and(|online| match &online.role {
            _ if online.get_peer_status() != PeerStatus::Lost => false,
            OnlineRole::Host(role) => !role.host.has_complete_log() || role.host.create_turn(&self.game).is_ok(),
            OnlineRole::Guest(role) => role.guest.create_turn().is_ok(),
        })
    }

    /// Returns the code of everything that the peer may lack. Call [`Session::mark_turn_sent`] once it is copied.
    pub fn create_turn_code(&self) -> Result<String, SessionError> {
        let online = self.online.as_ref().ok_or(SessionError::Offline)?;
        let turn = match &online.role {
            OnlineRole::Host(role) => role.host.create_turn(&self.game)?,
            OnlineRole::Guest(role) => role.guest.create_turn()?,
        };
        Ok(turn.encode(online.to_resume_state().ok_or(SessionError::Offline)?.get_secret())?)
    }

    /// Returns the code of the whole hosted game, with which a guest can begin while the host is not running.
    pub fn create_game_code(&self) -> Result<String, SessionError> {
        let host = &self.get_host_role().ok_or(SessionError::Offline)?.host;
        Ok(host.create_game_turn(&self.game)?.encode(host.get_secret())?)
    }

    pub fn mark_turn_sent(&mut self) {
        match self.online.as_mut().map(|online| &mut online.role) {
            Some(OnlineRole::Host(role)) => role.host.mark_turn_sent(),
            Some(OnlineRole::Guest(role)) => role.guest.mark_turn_sent(),
            None => {}
        }
        self.flush_messages();
    }

    /// Opens the game that `text` belongs to and applies its latest turn, or joins its invite under `name`.
    /// A text with neither a new turn nor an invite fails, and leaves the current game open.
    pub fn receive_message(&mut self, text: &str, name: &str) -> Result<(), SessionError> {
        let pasted = PastedTurns::parse(text);
        let invite = text.parse::<Invite>().ok();
        let mut error = TurnError::UnknownGame;
        let mut invited_game = None;
        for game in self.list_known_games() {
            let recipient = game.state.create_empty_log().get_recipient();
            let found_turn = pasted.find_latest(game.state.get_secret(), recipient);
            let is_invited = invite.as_ref().is_some_and(|invite| game.state.has_invite(invite));
            match found_turn.and_then(|turn| self.read_log(&game).check_is_new(&turn).map(|()| turn)) {
                Ok(turn) => {
                    self.open_known_game(&game, invite.filter(|_| is_invited))?;
                    self.apply_turn(turn)?;
                    self.events.push(SessionEvent::Notice(SessionNotice::TurnReceived));
                    return Ok(());
                }
                // Another window of the same user may host the game that this one joins.
                Err(_) if recipient == Recipient::Host && is_invited && self.is_locked(&game) => continue,
                Err(TurnError::UnknownGame) if is_invited => error = TurnError::Own,
                Err(TurnError::UnknownGame) => continue,
                Err(cause) => error = cause,
            }
            if is_invited && recipient == Recipient::Guest {
                invited_game = Some(game);
            }
        }
        match (invite, invited_game) {
            (Some(invite), Some(game)) => {
                self.open_known_game(&game, Some(invite))?;
                // The invite may only be quoted below a turn that is damaged.
                pasted.get_decode_error().map_or(Ok(()), |error| Err(error.into()))
            }
            (Some(invite), None) if error == TurnError::UnknownGame => {
                let found_turn = pasted.find_latest(invite.secret, Recipient::Guest);
                self.join_game(JoinTarget::Invite(invite), name)?;
                // Without the whole game, the guest waits for a connection to deliver it.
                if let Ok(turn @ Turn::Game { .. }) = found_turn { self.apply_turn(turn) } else { Ok(()) }
            }
            _ => Err(pasted.get_decode_error().unwrap_or(error).into()),
        }
    }

    /// Returns the session's online game, and then the saved ones.
    fn list_known_games(&self) -> Vec<KnownGame> {
        let current_state = self.online.as_ref().and_then(OnlineSession::to_resume_state);
        let current_path = self.autosave.get_file().map(|file| file.path()).filter(|_| current_state.is_some());
        let mut games = Vec::from_iter(current_state.map(|state| KnownGame { path: None, state }));
        for saved_game in self.options.data_directory.iter().flat_map(|directory| directory.list_recent_games()) {
            if saved_game.has_sidecar(LINK_EXTENSION)
                && Some(saved_game.path.as_path()) != current_path
                && let Some(Ok(state)) = ResumeState::load(&saved_game.path)
            {
                games.push(KnownGame { path: Some(saved_game.path), state });
            }
        }
        games
    }

    fn read_log(&self, game: &KnownGame) -> CommandLog {
        let log = match &game.path {
            Some(path) => log_file::read_log(path),
            None => self.online.as_ref().map(OnlineSession::copy_log),
        };
        log.unwrap_or_else(|| game.state.create_empty_log())
    }

    /// Returns whether another process has `game` open.
    fn is_locked(&self, game: &KnownGame) -> bool {
        let (Some(path), Some(data_directory)) = (&game.path, &self.options.data_directory) else { return false };
        self.autosave.get_file().is_none_or(|file| file.path() != path) && data_directory.lock_autosave(path).is_none()
    }

    /// Makes `game` the session's game. A guest uses the addresses of `invite` from now on.
    fn open_known_game(&mut self, game: &KnownGame, invite: Option<Invite>) -> Result<(), SessionError> {
        if self.is_locked(game) {
            return Err(StorageError::InUse.into());
        }
        if let Some(path) = &game.path {
            self.open_recent(path)?;
        }
        if let Some((guest, invite)) = self.online.as_mut().and_then(OnlineSession::as_guest_mut).zip(invite) {
            guest.set_invite(invite);
        }
        Ok(())
    }

    fn apply_turn(&mut self, turn: Turn) -> Result<(), SessionError> {
        let result = match &mut self.online.as_mut().ok_or(SessionError::Offline)?.role {
            OnlineRole::Host(role) => role.host.receive_turn(turn),
            OnlineRole::Guest(role) => role.receive_turn(turn, &self.game, self.now),
        };
        // One step has a time limit, and the notice must describe the whole turn.
        self.step_online();
        while self.get_host_role().is_some_and(|role| role.host.has_turn_requests()) {
            self.step_online();
        }
        Ok(result?)
    }
}
