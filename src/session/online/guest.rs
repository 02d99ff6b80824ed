//! The guest role, which sends requests to the host and applies the changes that the host confirms.

use std::time::{Duration, Instant};

use super::log_file::LogFile;
use super::{OnlineEvent, ResumeState, SavedOnlineGame, create_name_command};
use crate::game::{BoardEdit, Game, GameCommand, GameEvent};
use crate::net::{
    Address, CloseReason, CommandLog, ConnectionError, Guest, GuestEvent, Invite, JoinTarget, MatchOptions, PeerStatus,
    PendingRequest, SyncOutcome, Turn, TurnError,
};
use crate::rules::{Colour, Move, Stone};
use crate::session::{SessionEvent, SessionNotice, SessionWarning};
use crate::storage::{AutosaveFile, DataDirectory};

pub(in crate::session) struct GuestRole {
    pub guest: Guest,
    name: String,
    log_file: LogFile,
    /// The game saved by an earlier run. It becomes the session's game only after the host has responded.
    saved_game: Option<(AutosaveFile, Game)>,
    /// The address for a new join request, if the invite obtained by an earlier request has become invalid.
    fallback_address: Option<Address>,
    /// The guest colour for which the seats are currently assigned.
    seat_colour: Option<Colour>,
}

impl GuestRole {
    /// Starts joining `target`, resuming a saved game with the same invite or address if there is one.
    pub fn new(target: JoinTarget, name: &str, data_directory: Option<&DataDirectory>, now: Instant) -> Self {
        let previous_game = SavedOnlineGame::iter_available(data_directory).find_map(
            |SavedOnlineGame { autosave_file, state, record }| {
                let ResumeState::Guest { invite, match_options, .. } = state else { return None };
                let is_same = match &target {
                    JoinTarget::Invite(given_invite) => {
                        (given_invite.fingerprint, given_invite.is_for_watching)
                            == (invite.fingerprint, invite.is_for_watching)
                    }
                    JoinTarget::BareAddress(_) => target.get_addresses() == invite.addresses && !invite.is_for_watching,
                };
                is_same.then(|| ((autosave_file, Game::from_record(record)), (invite, match_options)))
            },
        );
        let (mut saved_game, saved_invite) = previous_game.unzip();
        let match_options = saved_invite.as_ref().map(|&(_, match_options)| match_options);
        let (target, fallback_address) = match (target, saved_invite) {
            (JoinTarget::BareAddress(address), Some((invite, _))) => (JoinTarget::Invite(invite), Some(address)),
            (target, _) => (target, None),
        };
        let (log_file, log) = saved_game
            .as_mut()
            .map(|(autosave_file, game)| LogFile::open(Some(autosave_file), game))
            .unwrap_or_default();
        let guest = attach_log(Guest::new(target, name, match_options, now), log);
        Self { guest, name: name.trim().into(), log_file, saved_game, fallback_address, seat_colour: None }
    }

    /// Resumes the session's current game, and retries without a timeout until the host is reachable.
    pub fn resume(
        invite: Invite,
        match_options: MatchOptions,
        name: &str,
        autosave_file: Option<&AutosaveFile>,
        game: &mut Game,
        now: Instant,
    ) -> Self {
        let (log_file, log) = LogFile::open(autosave_file, game);
        let guest = Guest::new(JoinTarget::Invite(invite), name, Some(match_options), now).with_unlimited_retries();
        Self {
            guest: attach_log(guest, log),
            name: String::new(),
            log_file,
            saved_game: None,
            fallback_address: None,
            seat_colour: Some(match_options.get_guest_colour()),
        }
    }

    pub fn get_pending_stones(&self) -> Vec<Stone> {
        let to_stone = |request: &PendingRequest| match request.command {
            GameCommand::Play { colour, played: Move::Place(position), .. } => Some(Stone::new(colour, position)),
            GameCommand::Edit(BoardEdit::Add(added_stone)) => Some(added_stone),
            _ => None,
        };
        // Restored requests belong to the earlier game, which is not displayed until the host has answered.
        self.guest.pending_requests().filter(|_| self.saved_game.is_none()).filter_map(to_stone).collect()
    }

    /// Writes the log beside `autosave_file`. Returns a warning if reading or writing it failed.
    pub fn store_log(&mut self, autosave_file: &AutosaveFile, game: &Game) -> Option<SessionWarning> {
        // The file lives as long as the link file: after a version mismatch, for example, a later run needs it.
        if self.guest.connection().has_ended() {
            return None;
        }
        let log = CommandLog::Guest(self.guest.log().clone());
        self.log_file.write_log(autosave_file, log, game, self.guest.get_colour()?)
    }

    pub fn receive_turn(&mut self, turn: Turn, session_game: &Game, now: Instant) -> Result<(), TurnError> {
        self.guest.receive_turn(turn, self.saved_game.as_ref().map_or(session_game, |(_, game)| game), now)
    }

    pub fn poll(
        &mut self,
        session_game: &mut Game,
        elapsed_on_move: &mut Duration,
        now: Instant,
    ) -> Option<OnlineEvent> {
        let local_game = self.saved_game.as_mut().map_or(&mut *session_game, |(_, game)| game);
        let notice = |notice| OnlineEvent::Notify(SessionEvent::Notice(notice));
        let warning = |warning| OnlineEvent::Notify(SessionEvent::Warning(warning));
        Some(match self.guest.poll_events(local_game, now)? {
            GuestEvent::Joined { game, sync_outcome } => self.adopt_host_game(session_game, *game, sync_outcome),
            GuestEvent::Changed(events) => {
                self.seat_colour = self.guest.match_options().map(MatchOptions::get_guest_colour);
                OnlineEvent::Changed(events)
            }
            GuestEvent::Rejected(error) => OnlineEvent::Notify(SessionEvent::Rejected(error)),
            GuestEvent::AwaitingApproval(code) => notice(SessionNotice::JoinRequested(code)),
            GuestEvent::ElapsedTime(reported_time) => {
                *elapsed_on_move = reported_time;
                OnlineEvent::Read
            }
            GuestEvent::Chat(line) => OnlineEvent::Notify(SessionEvent::Chat(line)),
            GuestEvent::ParticipantsChanged => OnlineEvent::Read,
            GuestEvent::HostSaveFailed => warning(SessionWarning::HostUnsaved),
            GuestEvent::Suspended => notice(SessionNotice::PeerSuspended),
            GuestEvent::Lost(None) => notice(SessionNotice::Reconnecting),
            GuestEvent::Lost(Some(error)) => warning(SessionWarning::ConnectionDown(error)),
            GuestEvent::Ended(error) => self.request_join_or_end(error, now),
        })
    }

    fn adopt_host_game(&mut self, session_game: &mut Game, game: Game, sync_outcome: SyncOutcome) -> OnlineEvent {
        let own_colour = self.guest.match_options().map(MatchOptions::get_guest_colour);
        let previous_colour = std::mem::replace(&mut self.seat_colour, own_colour);
        let (events, notice) = match sync_outcome {
            SyncOutcome::Continued if previous_colour == own_colour => {
                let is_connected = self.guest.connection().get_peer_status() == PeerStatus::Connected;
                (compute_missed_events(session_game, &game), is_connected.then_some(SessionNotice::Reconnected))
            }
            _ => {
                let started =
                    GameEvent::Started { colours_swapped: previous_colour.is_some() && previous_colour != own_colour };
                let seated = self.guest.match_options().map(SessionNotice::Seated);
                (vec![started], if self.guest.is_spectator() { Some(SessionNotice::Spectating) } else { seated })
            }
        };
        let mut autosave_file = self.saved_game.take().map(|(autosave_file, _)| autosave_file);
        autosave_file
            .take_if(|_| sync_outcome != SyncOutcome::Continued)
            .inspect(SavedOnlineGame::remove_sidecar_files);
        self.fallback_address = None;
        let name = std::mem::take(&mut self.name);
        if let Some(name_command) =
            self.guest.get_colour().and_then(|own_colour| create_name_command(&game, own_colour, &name))
            && let Err(error) = self.guest.submit_command(name_command, &game)
        {
            tracing::warn!(%error, "cannot send the player's name");
        }
        *session_game = game;
        let mismatch_warning = matches!(sync_outcome, SyncOutcome::Unexpected | SyncOutcome::Crossed)
            .then_some(SessionEvent::Warning(SessionWarning::HostDiffers));
        OnlineEvent::Synchronised(
            events,
            autosave_file,
            notice.map(SessionEvent::Notice).into_iter().chain(mismatch_warning).collect(),
        )
    }

    fn request_join_or_end(&mut self, error: ConnectionError, now: Instant) -> OnlineEvent {
        let is_stale =
            matches!(error, ConnectionError::FingerprintMismatch | ConnectionError::Closed(CloseReason::Revoked));
        let Some(address) = self.fallback_address.take().filter(|_| is_stale) else { return OnlineEvent::Ended(error) };
        self.saved_game.take().inspect(|(autosave_file, _)| SavedOnlineGame::remove_sidecar_files(autosave_file));
        self.guest = Guest::new(JoinTarget::BareAddress(address), &self.name, None, now);
        OnlineEvent::Read
    }
}

fn attach_log(guest: Guest, log: Option<CommandLog>) -> Guest {
    if let Some(CommandLog::Guest(log)) = log { guest.with_log(log) } else { guest }
}

/// Returns the events that the guest missed between `local_game` and `host_game`.
fn compute_missed_events(local_game: &Game, host_game: &Game) -> Vec<GameEvent> {
    let local_path = local_game.head().path();
    let host_path = host_game.head().path();
    let mut events = match host_path.get(local_path.len() - 1) {
        Some(&(node, _)) if node == local_game.head().get_node() => {
            host_path[local_path.len()..].iter().map(|&(node, _)| GameEvent::Advanced(node)).collect()
        }
        _ => vec![GameEvent::HeadMoved],
    };
    events.push(GameEvent::Annotated);
    let proposal = host_game.transient_state().proposal.clone();
    events.extend(
        proposal
            .filter(|pending_proposal| local_game.transient_state().proposal.as_ref() != Some(pending_proposal))
            .map(GameEvent::Proposed),
    );
    events
}
