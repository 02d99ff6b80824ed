//! The state machine of a guest or a spectator. It validates every host message against the rules.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::chat::{ChatAuthor, ChatLine, ChatRateLimiter};
use super::connection::{ConnectionEvent, HostConnection};
use super::log::{GuestLog, Prediction};
use super::message::{GuestMessage, HostMessage, check_command_size, sanitize_line};
use super::pending::{PendingRequest, RequestResolution};
use super::rejoin_check::{RejoinCheck, check_rejoin, has_all_steps};
use super::snapshot::{GameDigest, GameSnapshot};
use super::{
    DeclaredAssistance, GuestRequest, MatchOptions, Participants, PeerStatus, PresentationUpdate, PresenterRole,
    RequestId, Turn, VerificationCode,
};
use crate::game::{Actor, BoardEdit, CommandError, Game, GameCommand, GameEvent, GamePhase};
use crate::net::{
    ConnectionError, Invite, JoinTarget, ProtocolViolation, RequestError, TransportCommand, TransportEvent, TurnError,
    limits,
};
use crate::record::{ClockReading, TimeControl};
use crate::rules::{Colour, Move};

/// An event that the owner of a [`Guest`] must handle.
#[derive(Clone, Debug)]
pub enum GuestEvent {
    /// The caller must replace its game with the host's `game` before the next poll.
    Joined {
        game: Box<Game>,
        sync_outcome: SyncOutcome,
    },
    /// A command of either player has changed the game.
    Changed(Vec<GameEvent>),
    Rejected(RequestError),
    AwaitingApproval(VerificationCode),
    ElapsedTime(Duration),
    Chat(ChatLine),
    /// A field of [`Participants`] has changed.
    ParticipantsChanged,
    HostSaveFailed,
    /// The host has put the game aside. The guest keeps reconnecting.
    Suspended,
    /// The connection was lost, with its cause if that is known. The guest keeps reconnecting.
    Lost(Option<ConnectionError>),
    /// The guest has stopped reconnecting because of this error.
    Ended(ConnectionError),
}

/// The relation between the host's game and the guest's previous copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyncOutcome {
    /// The host's game continues the guest's copy.
    Continued,
    /// The host's game is a different one, as expected.
    New,
    /// The host's game has a change that the guest did not request.
    Unexpected,
    /// The host's game changed before a predicted request arrived, so it lacks a command that the guest applied.
    Crossed,
}

#[derive(Debug)]
pub struct Guest {
    connection: HostConnection,
    /// This is `None` until the guest has the host's game.
    match_options: Option<MatchOptions>,
    /// Whether this process has yet to join. An earlier process may have sent requests that this one has no record of.
    is_first_sync: bool,
    log: GuestLog,
    /// The sequence number that was last acknowledged on this connection.
    acknowledged: Option<u64>,
    chat_limiter: ChatRateLimiter,
    participants: Participants,
    pending_events: VecDeque<GuestEvent>,
}

impl Guest {
    /// Creates a guest for `target`. `match_options` is `Some` when it rejoins a game that it already has.
    pub fn new(target: JoinTarget, name: &str, match_options: Option<MatchOptions>, now: Instant) -> Self {
        Self {
            connection: HostConnection::new(target, name, now),
            match_options,
            is_first_sync: true,
            log: GuestLog::default(),
            acknowledged: None,
            chat_limiter: ChatRateLimiter::default(),
            participants: Participants::default(),
            pending_events: VecDeque::new(),
        }
    }

    /// Disables the join timeout, as a successful join does.
    pub fn with_unlimited_retries(mut self) -> Self {
        self.connection.mark_established();
        self
    }

    /// Restores what [`Guest::log`] returned before a restart.
    pub fn with_log(self, log: GuestLog) -> Self {
        Self { log, ..self }
    }

    /// The caller stores the log, so that no command is lost or repeated across a restart.
    pub fn log(&self) -> &GuestLog {
        &self.log
    }

    /// Replaces the invite with a later copy of it, whose addresses may differ.
    pub fn set_invite(&mut self, invite: Invite) {
        self.connection.set_invite(invite);
    }

    pub fn connection(&self) -> &HostConnection {
        &self.connection
    }

    pub fn match_options(&self) -> Option<MatchOptions> {
        self.match_options
    }

    /// Returns the guest's colour, or `None` for a spectator or before the first join.
    pub fn get_colour(&self) -> Option<Colour> {
        self.match_options.map(MatchOptions::get_guest_colour).filter(|_| !self.is_spectator())
    }

    pub fn is_spectator(&self) -> bool {
        self.connection.get_invite().is_some_and(|invite| invite.is_for_watching)
    }

    pub fn participants(&self) -> &Participants {
        &self.participants
    }

    /// The unanswered requests that the guest's game does not reflect, oldest first.
    pub fn pending_requests(&self) -> impl Iterator<Item = &PendingRequest> {
        self.log.requests.iter().skip(self.log.get_predicted_count())
    }

    /// Returns whether the outcome of a command has yet to be predicted or polled.
    pub fn is_awaiting_response(&self) -> bool {
        self.log.has_unpredicted_request()
            || self.pending_events.iter().any(|event| matches!(event, GuestEvent::Rejected(_)))
    }

    pub fn take_commands(&mut self) -> Vec<TransportCommand> {
        let sequence = self.log.sequence;
        if self.is_connected() && !self.is_spectator() && self.acknowledged.replace(sequence) != Some(sequence) {
            self.connection.send_message(&GuestMessage::Acknowledge(sequence));
        }
        self.connection.take_commands()
    }

    /// Handles a transport event. The caller must poll until `None` before passing the next one.
    pub fn handle_event(&mut self, event: TransportEvent, now: Instant) {
        if let Some(connection_event) = self.connection.handle_event(event, now) {
            self.handle_connection_event(connection_event);
        }
    }

    pub fn poll_events(&mut self, game: &mut Game, now: Instant) -> Option<GuestEvent> {
        while self.pending_events.is_empty() {
            let connection_event = match self.connection.poll(now)? {
                ConnectionEvent::Message(message) => self
                    .handle_message(message, game, now)
                    .err()
                    .and_then(|violation| self.connection.handle_error(violation.into(), now)),
                other => Some(other),
            };
            if let Some(connection_event) = connection_event {
                self.handle_connection_event(connection_event);
            }
        }
        self.pending_events.pop_front()
    }

    /// Sends `text` as a chat line. A spectator's line is logged only when the host echoes it with its author.
    pub fn send_chat(&mut self, text: &str, now: Instant) -> Result<(), RequestError> {
        self.connection.get_connection_id().ok_or(RequestError::NotConnected)?;
        let text = self.chat_limiter.check_outgoing(text, now)?;
        self.connection.send_message(&GuestMessage::Chat(text.clone()));
        if let Some(guest_colour) = self.get_colour() {
            self.participants.chat.add_line(ChatLine { speaker: ChatAuthor::Guest(guest_colour), text });
        }
        Ok(())
    }

    pub fn send_assistance(&mut self, assistance: DeclaredAssistance) {
        if self.is_connected() && !self.is_spectator() {
            self.connection.send_message(&GuestMessage::Assistance(assistance));
        }
    }

    /// Sends `update` to the host. A change of presenter takes effect only when the host confirms it.
    pub fn update_presentation(&mut self, update: PresentationUpdate, game: &Game) {
        let is_board_update = !matches!(update, PresentationUpdate::Presenter(_));
        if self.is_connected()
            && !self.is_spectator()
            && (!is_board_update || self.participants.presentation.presenter == Some(PresenterRole::Guest))
        {
            self.connection.send_message(&GuestMessage::Presentation(update.clone()));
            if is_board_update {
                self.participants.presentation.apply_update(update, game);
            }
        }
    }

    pub fn leave_game(&mut self) {
        self.connection.close(Some(GuestMessage::Leave));
    }

    pub fn suspend_game(&mut self) {
        self.connection.close((self.is_connected() && !self.is_spectator()).then_some(GuestMessage::Suspend));
    }

    /// Sends `command` to the host. While disconnected, it is queued, and is sent after the rejoin unless it is stale.
    pub fn submit_command(&mut self, mut command: GameCommand, game: &Game) -> Result<(), RequestError> {
        let colour = self
            .get_colour()
            .filter(|_| self.connection.get_peer_status() != PeerStatus::Waiting && !self.connection.has_ended())
            .ok_or(RequestError::NotConnected)?;
        check_command_size(&command)?;
        prepare_command(&mut command, colour, game)?;
        if !self.is_connected() && !self.log.has_unpredicted_request() {
            game.clone().submit_command(Actor::Player(colour), command.clone())?;
        }
        self.log.remove_replaced_request(&command);
        if self.log.requests.len() >= limits::MAX_PENDING_REQUESTS {
            return Err(RequestError::RateLimited);
        }
        self.log.unsent_count += usize::from(!self.is_connected());
        self.send_request(PendingRequest::new(command, game), game);
        Ok(())
    }

    /// While disconnected, applies the pending requests to `game` as the host will, and returns their events.
    /// It stops at a request that starts another game, because that cannot be rolled back within one autosave.
    pub fn predict_requests(&mut self, game: &mut Game) -> Vec<GameEvent> {
        let mut events = Vec::new();
        let is_disconnected = self.connection.get_peer_status() == PeerStatus::Lost && !self.connection.has_ended();
        let Some(colour) = self.get_colour().filter(|_| is_disconnected) else { return events };
        while let Some(request) = self.log.requests.get(self.log.get_predicted_count()) {
            let mut predicted_game = game.clone();
            let new_events = match request.resolve(game, &[], true) {
                RequestResolution::Resend => {
                    predicted_game.submit_command(Actor::Player(colour), request.command.clone()).unwrap_or_default()
                }
                RequestResolution::Applied | RequestResolution::Stale => Vec::new(),
            };
            if starts_game(&new_events) {
                break;
            }
            if self.log.prediction.is_none() {
                self.log.prediction =
                    GameSnapshot::from_game(game).map(|confirmed_game| Prediction { confirmed_game, request_count: 0 });
            }
            let Some(prediction) = &mut self.log.prediction else { break };
            prediction.request_count += 1;
            *game = predicted_game;
            events.extend(new_events);
        }
        events
    }

    /// Returns the unanswered requests. The caller calls [`Guest::mark_turn_sent`] once they have been copied.
    pub fn create_turn(&self) -> Result<Turn, TurnError> {
        if self.log.requests.is_empty() {
            return Err(TurnError::Empty);
        }
        Ok(Turn::Requests { sequence: self.log.sequence, requests: self.log.requests.clone().into() })
    }

    pub fn mark_turn_sent(&mut self) {
        self.log.unsent_count = 0;
    }

    /// Applies all of the host's authenticated `turn` or none of it. The next poll then returns `Joined`.
    pub fn receive_turn(&mut self, turn: Turn, local_game: &Game, now: Instant) -> Result<(), TurnError> {
        if self.connection.get_peer_status() != PeerStatus::Waiting {
            self.log.check_is_new(&turn)?;
        }
        // The messages in flight may be older than `turn`.
        self.connection.reset_stream(now);
        let backup = (self.log.clone(), self.match_options, self.pending_events.clone());
        let result = match turn {
            Turn::Requests { .. } => return Err(TurnError::Own),
            Turn::Entries { start, entries } => self.apply_entries(start, entries, local_game),
            Turn::Game { match_options, snapshot, applied_requests, sequence } => {
                self.handle_welcome(match_options, snapshot, &applied_requests, sequence, local_game)
            }
        };
        if result.is_err() {
            (self.log, self.match_options, self.pending_events) = backup;
        }
        result.map_err(TurnError::Mismatch)
    }

    fn apply_entries(
        &mut self,
        start: u64,
        entries: Vec<HostMessage>,
        local_game: &Game,
    ) -> Result<(), ProtocolViolation> {
        let known_count = self.log.sequence.checked_sub(start).ok_or(ProtocolViolation::MissingEntries)?;
        let mut game = self.restore_confirmed_game(local_game)?;
        self.log.prediction = None;
        for entry in entries.into_iter().skip(known_count as usize) {
            self.apply_entry(entry, &mut game)?;
        }
        // `Joined` replaces the `Changed` events, because they do not start from `local_game`.
        let is_new_game =
            self.pending_events.iter().any(|event| matches!(event, GuestEvent::Changed(events) if starts_game(events)));
        self.pending_events.retain(|event| !matches!(event, GuestEvent::Changed(_)));
        // A request cannot apply to a game that started after it was made.
        while is_new_game && self.log.requests.pop_back().is_some() {
            self.log.unsent_count = 0;
            self.pending_events.push_back(GuestEvent::Rejected(RequestError::Stale));
        }
        self.predict_requests(&mut game);
        let sync_outcome = if is_new_game { SyncOutcome::New } else { compare_prediction(local_game, &game) };
        if sync_outcome == SyncOutcome::Continued {
            game.copy_local_edits(local_game.record());
        }
        self.pending_events.push_front(GuestEvent::Joined { game: Box::new(game), sync_outcome });
        Ok(())
    }

    /// Returns `local_game` without the predicted requests, in a new epoch.
    fn restore_confirmed_game(&self, local_game: &Game) -> Result<Game, ProtocolViolation> {
        match &self.log.prediction {
            Some(prediction) => prediction.confirmed_game.clone().restore_game(),
            None => Ok(Game::restore(local_game.record().clone(), local_game.transient_state().clone())),
        }
    }

    /// Cancels the unpredicted requests if the guest is disconnected. The host may have received them already.
    pub fn cancel_pending_requests(&mut self) {
        while !self.is_connected() && self.log.has_unpredicted_request() {
            self.log.requests.pop_back();
            self.log.unsent_count = self.log.unsent_count.saturating_sub(1);
            self.pending_events.push_back(GuestEvent::Rejected(RequestError::Unanswered));
        }
    }

    fn is_connected(&self) -> bool {
        self.connection.get_connection_id().is_some()
    }

    fn handle_connection_event(&mut self, connection_event: ConnectionEvent) {
        match connection_event {
            ConnectionEvent::AwaitingApproval(code) => {
                self.pending_events.push_back(GuestEvent::AwaitingApproval(code))
            }
            ConnectionEvent::Lost(cause) => {
                (self.participants.presentation, self.participants.spectator_names) = Default::default();
                self.pending_events.push_back(GuestEvent::Lost(cause));
            }
            ConnectionEvent::Ended(error) => {
                self.cancel_pending_requests();
                self.pending_events.push_back(GuestEvent::Ended(error));
            }
            ConnectionEvent::Message(_) => {}
        }
    }

    fn handle_welcome(
        &mut self,
        match_options: MatchOptions,
        snapshot: GameSnapshot,
        applied_requests: &[RequestId],
        sequence: u64,
        local_game: &Game,
    ) -> Result<(), ProtocolViolation> {
        let mut game = snapshot.restore_game()?;
        let confirmed_game = self.restore_confirmed_game(local_game)?;
        let rejoin_check = match self.match_options {
            // A spectator has no result at stake, so its `check_rejoin` error maps to `RejoinCheck::Diverged`.
            Some(match_options) if self.is_spectator() => {
                check_rejoin(local_game, &game, match_options.get_guest_colour()).unwrap_or(RejoinCheck::Diverged)
            }
            Some(match_options) => check_rejoin(&confirmed_game, &game, match_options.get_guest_colour())?,
            None => RejoinCheck::Diverged,
        };
        if rejoin_check != RejoinCheck::Diverged {
            game.copy_local_edits(local_game.record());
        }
        let transient_state = local_game.transient_state();
        // The host may have applied any of the guest's requests or agreements while the connection was down.
        let had_requested = !self.log.requests.is_empty()
            || self.get_colour().is_none_or(|guest_colour| {
                transient_state.accepted[guest_colour]
                    || transient_state.proposal.as_ref().is_some_and(|proposal| proposal.proposer == guest_colour)
            });
        let sync_outcome = match rejoin_check {
            RejoinCheck::Consistent if had_requested || self.match_options == Some(match_options) => {
                SyncOutcome::Continued
            }
            RejoinCheck::ActedForGuest if had_requested || self.is_first_sync => SyncOutcome::Continued,
            RejoinCheck::Diverged if had_requested => SyncOutcome::New,
            _ => SyncOutcome::Unexpected,
        };
        tracing::info!(?rejoin_check, ?sync_outcome, "joined the host's game");
        self.match_options = Some(match_options);
        self.is_first_sync = false;
        self.participants.peer_assistance = DeclaredAssistance::None;
        self.connection.mark_established();
        let predicted_count = self.log.get_predicted_count();
        let requests = std::mem::take(&mut self.log.requests);
        self.log.sequence = sequence;
        self.log.prediction = None;
        self.acknowledged = None;
        // A request that follows a predicted one refers to the position after that one.
        let mut expected_game = game.clone();
        for (index, request) in requests.into_iter().enumerate() {
            let resolve = |game| request.resolve(game, applied_requests, rejoin_check != RejoinCheck::Diverged);
            let resolution = match resolve(&expected_game) {
                RequestResolution::Applied if resolve(&game) != RequestResolution::Applied => RequestResolution::Stale,
                resolution => resolution,
            };
            tracing::debug!(id = request.id.0, ?resolution, "resolved an unconfirmed request");
            match resolution {
                RequestResolution::Resend => {
                    self.send_request(request.clone(), &expected_game);
                    if index < predicted_count {
                        let actor = Actor::Player(match_options.get_guest_colour());
                        expected_game.submit_command(actor, request.command).ok();
                    }
                }
                RequestResolution::Applied => {}
                RequestResolution::Stale => self.pending_events.push_back(GuestEvent::Rejected(RequestError::Stale)),
            }
        }
        self.log.unsent_count =
            if self.is_connected() { 0 } else { self.log.unsent_count.min(self.log.requests.len()) };
        let sync_outcome = match sync_outcome {
            SyncOutcome::Continued => compare_prediction(local_game, &expected_game),
            other => other,
        };
        self.predict_requests(&mut game);
        self.pending_events.push_front(GuestEvent::Joined { game: Box::new(game), sync_outcome });
        Ok(())
    }

    fn handle_message(&mut self, message: HostMessage, game: &mut Game, now: Instant) -> Result<(), ProtocolViolation> {
        if !self.is_connected() {
            let HostMessage::Welcome(match_options, snapshot, applied_requests, sequence) = message else {
                return Err(ProtocolViolation::UnexpectedMessage);
            };
            return self.handle_welcome(match_options, snapshot, &applied_requests, sequence, game);
        }
        let guest_colour = self.match_options.ok_or(ProtocolViolation::UnexpectedMessage)?.get_guest_colour();
        match message {
            HostMessage::PlayerCommand(actor, command, digest) if self.is_spectator() => {
                self.apply_command(actor, command, digest, game)?
            }
            entry @ (HostMessage::HostCommand(..)
            | HostMessage::Confirmed { .. }
            | HostMessage::Rejected(..)
            | HostMessage::Variation(..)) => self.apply_entry(entry, game)?,
            HostMessage::Suspend => {
                self.connection.reset_stream(now);
                (self.participants.presentation, self.participants.spectator_names) = Default::default();
                self.pending_events.push_back(GuestEvent::Suspended);
            }
            HostMessage::ElapsedTime(elapsed) => {
                self.pending_events.push_back(GuestEvent::ElapsedTime(elapsed.min(2 * TimeControl::MAX_DURATION)))
            }
            HostMessage::Chat(text) => {
                let text = self.chat_limiter.check_incoming(&text, now)?;
                self.add_chat_line(ChatLine { speaker: ChatAuthor::Host(guest_colour.opponent()), text });
            }
            HostMessage::ForwardedChat(line) => self.add_chat_line(line.into_sanitized()),
            HostMessage::SaveFailed => self.pending_events.push_back(GuestEvent::HostSaveFailed),
            message => {
                self.participants.handle_message(message, game)?;
                self.pending_events.push_back(GuestEvent::ParticipantsChanged);
            }
        }
        Ok(())
    }

    /// Applies the next entry of the host's log, whether a connection or a turn has delivered it.
    fn apply_entry(&mut self, entry: HostMessage, game: &mut Game) -> Result<(), ProtocolViolation> {
        let guest_colour = self.match_options.ok_or(ProtocolViolation::MissingEntries)?.get_guest_colour();
        match entry {
            HostMessage::HostCommand(command, digest) => {
                check_command_size(&command).map_err(|_| ProtocolViolation::Malformed)?;
                // The host runs the clocks, so only the host can report a timeout.
                let is_clock_timeout =
                    game.get_settings().clock.is_some() && command == GameCommand::TimeOut(game.get_state().to_move);
                let actor = if is_clock_timeout { Actor::Session } else { Actor::Player(guest_colour.opponent()) };
                self.apply_command(actor, command, digest, game)?;
            }
            HostMessage::Confirmed { id, clock, digest } => {
                let index = self.find_request(id).ok_or(ProtocolViolation::UnexpectedMessage)?;
                let command = self.log.requests[index].command.clone();
                self.apply_command(Actor::Player(guest_colour), with_clock(command, clock), digest, game)?;
                self.log.requests.remove(index);
            }
            // The host has received an old turn, with a request that a later `Welcome` showed to be stale.
            HostMessage::Rejected(id, _) if !self.is_connected() && self.find_request(id).is_none() => {}
            HostMessage::Rejected(id, error) => {
                let index = self.find_request(id).ok_or(ProtocolViolation::UnexpectedMessage)?;
                // The error can contain text from the host, which is displayed.
                let text = error.to_string();
                if sanitize_line(&text, limits::MAX_CHAT_CHARS) != text {
                    return Err(ProtocolViolation::Malformed);
                }
                self.log.requests.remove(index);
                self.pending_events.push_back(GuestEvent::Rejected(error));
            }
            HostMessage::Variation(variation, digest) => {
                variation.add_to(game).map_err(ProtocolViolation::Illegal)?;
                self.report_change(vec![GameEvent::Annotated], digest, game)?;
            }
            _ => return Err(ProtocolViolation::UnexpectedMessage),
        }
        self.log.sequence = self.log.sequence.saturating_add(1);
        Ok(())
    }

    fn add_chat_line(&mut self, line: ChatLine) {
        if !line.text.is_empty() {
            self.participants.chat.add_line(line.clone());
            self.pending_events.push_back(GuestEvent::Chat(line));
        }
    }

    fn apply_command(
        &mut self,
        actor: Actor,
        command: GameCommand,
        digest: GameDigest,
        game: &mut Game,
    ) -> Result<(), ProtocolViolation> {
        let events = game.submit_command(actor, command).map_err(ProtocolViolation::Illegal)?;
        self.report_change(events, digest, game)
    }

    fn report_change(
        &mut self,
        events: Vec<GameEvent>,
        digest: GameDigest,
        game: &Game,
    ) -> Result<(), ProtocolViolation> {
        self.match_options = self.match_options.map(|match_options| match_options.apply_events(&events));
        self.pending_events.push_back(GuestEvent::Changed(events));
        if GameDigest::from_game(game) == digest { Ok(()) } else { Err(ProtocolViolation::DigestMismatch) }
    }

    /// Returns the index of the request with `id`. On a connection, the host must answer the oldest one first.
    fn find_request(&self, id: RequestId) -> Option<usize> {
        self.log
            .requests
            .iter()
            .position(|request| request.id == id)
            .filter(|&index| index == 0 || !self.is_connected())
    }

    fn send_request(&mut self, pending: PendingRequest, game: &Game) {
        if self.is_connected() {
            let id = pending.id;
            let command = pending.command.clone();
            self.connection.send_message(&GuestMessage::Request(GuestRequest {
                id,
                revision: game.transient_state().revision,
                command,
            }));
        }
        self.log.requests.push_back(pending);
    }
}

fn starts_game(events: &[GameEvent]) -> bool {
    events.iter().any(|event| matches!(event, GameEvent::Started { .. }))
}

/// Returns whether `expected_game` still has every step of `local_game`. Concurrent edits of the free board are only
/// reordered, so they never count as lost.
fn compare_prediction(local_game: &Game, expected_game: &Game) -> SyncOutcome {
    let is_free_board = [local_game, expected_game].iter().all(|game| game.get_state().phase == GamePhase::Free);
    if is_free_board || has_all_steps(expected_game.record(), local_game.record()) {
        SyncOutcome::Continued
    } else {
        SyncOutcome::Crossed
    }
}

/// Rejects a move that the host would reject, and replaces the position in a removal or a move with the stone's centre.
fn prepare_command(command: &mut GameCommand, colour: Colour, game: &Game) -> Result<(), CommandError> {
    match (command, game.get_state().phase) {
        (GameCommand::Play { played: Move::Place(position), .. }, GamePhase::Free) => {
            game.get_board().check_placement(*position)?
        }
        (
            GameCommand::Edit(
                BoardEdit::RemoveStone(position)
                | BoardEdit::RemoveGroup(position)
                | BoardEdit::Move { from: position, .. },
            ),
            GamePhase::Free,
        ) => {
            *position = game.get_board().get_stone_at(*position).ok_or(CommandError::NoStone)?.at;
        }
        (GameCommand::Play { .. }, GamePhase::Free) => {}
        (GameCommand::Play { colour: mover, played: played_move, .. }, _) => {
            drop(game.validate_move(Actor::Player(colour), *mover, *played_move)?)
        }
        _ => {}
    }
    Ok(())
}

fn with_clock(command: GameCommand, clock: Option<ClockReading>) -> GameCommand {
    match command {
        GameCommand::Play { colour, played: played_move, .. } => {
            GameCommand::Play { colour, played: played_move, clock }
        }
        other => other,
    }
}
