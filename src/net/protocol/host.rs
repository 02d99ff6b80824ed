//! The host's state machine, which defines the order of all commands.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::chat::{ChatAuthor, ChatLine, ChatLog, ChatRateLimiter};
use super::codec::{self, FrameDecoder};
use super::handshake::{Acceptor, HandshakeOutcome, PendingConnection, close_with_reason};
use super::log::HostLog;
use super::message::{GuestMessage, HostMessage, check_command_size};
use super::pending::{PendingRequest, RequestResolution, is_position_independent};
use super::snapshot::{GameDigest, GameSnapshot};
use super::spectators::Spectators;
use super::{
    DeclaredAssistance, GuestRequest, JoinPolicy, JoinRequest, MatchOptions, Participants, PeerStatus, Presentation,
    PresentationUpdate, PresenterRole, RequestId, Turn, VerificationCode,
};
use crate::game::{Actor, Game, GameCommand, GameEvent, GamePhase};
use crate::net::limits::{self, RateLimiter};
use crate::net::{
    CloseReason, ConnectionError, ConnectionId, ProtocolViolation, RequestError, Secret, TransportCommand,
    TransportEvent, TurnError,
};

/// An event that the owner of a [`Host`] must handle.
#[derive(Clone, Debug, PartialEq)]
pub enum HostEvent {
    /// Before the next poll, the caller must submit this request as the guest, save the game, and call
    /// [`Host::confirm_command`] or [`Host::reject_request`].
    Request(GuestRequest),
    Joined,
    Lost,
    Left,
    Suspended,
    /// A request in a turn was rejected, because the game had changed before it arrived.
    TurnCrossed,
    Chat(ChatLine),
    /// A field of [`Participants`] has changed.
    ParticipantsChanged,
    /// The game is over, and the chat log now includes the lines that spectators sent during it.
    ChatReleased,
    /// A connection was refused during its handshake.
    ConnectionRefused(ConnectionError),
    /// The guest was disconnected because of this error, and may reconnect.
    GuestDisconnected(ConnectionError),
}

#[derive(Debug)]
struct GuestConnection {
    connection_id: ConnectionId,
    decoder: FrameDecoder,
    /// Whether the guest has been notified that the host cannot save.
    is_save_failure_reported: bool,
}

/// The host's protocol state. Nothing is sent until [`Host::take_commands`], so the caller can save the game first.
#[derive(Debug)]
pub struct Host {
    acceptor: Acceptor,
    match_options: MatchOptions,
    guest: Option<GuestConnection>,
    /// The revisions at which this game started, and at which its head last moved.
    game_start_revision: u64,
    head_revision: u64,
    log: HostLog,
    /// The requests of a turn that have yet to be polled, each with the sequence number that the turn reported.
    turn_requests: VecDeque<(PendingRequest, u64)>,
    /// These two limiters outlive the guest's connection, so that reconnecting does not refill them.
    message_limiter: RateLimiter,
    chat_limiter: ChatRateLimiter,
    participants: Participants,
    /// Whether the presented board has changed since the last call to [`Host::record_variation`].
    has_new_variation: bool,
    spectators: Spectators,
    /// Limits the rate of `ConnectionRefused` events.
    refusal_limiter: RateLimiter,
    pending_events: VecDeque<HostEvent>,
    commands: Vec<TransportCommand>,
}

impl Host {
    pub fn new(secret: Secret, match_options: MatchOptions, join_policy: JoinPolicy) -> Self {
        Self {
            acceptor: Acceptor::new(secret, join_policy),
            match_options,
            guest: None,
            game_start_revision: 0,
            head_revision: 0,
            log: HostLog::default(),
            turn_requests: VecDeque::new(),
            message_limiter: RateLimiter::new(limits::MESSAGE_RATE),
            chat_limiter: ChatRateLimiter::default(),
            participants: Participants::default(),
            has_new_variation: false,
            spectators: Spectators::default(),
            refusal_limiter: RateLimiter::new(limits::VIOLATION_RATE),
            pending_events: Default::default(),
            commands: Vec::new(),
        }
    }

    /// Restores the state of a restarted host that has had a guest, so that it admits a player only with the secret.
    pub fn with_seat_taken(mut self) -> Self {
        self.acceptor.is_seat_taken = true;
        self
    }

    /// Restores `spectator_secret` and `chat_lines` after a restart.
    pub fn with_participants(mut self, spectator_secret: Secret, chat_lines: Vec<ChatLine>) -> Self {
        self.acceptor.spectator_secret = spectator_secret;
        self.participants.chat = ChatLog::from_lines(chat_lines);
        self
    }

    /// Restores what [`Host::log`] returned before a restart.
    pub fn with_log(self, log: HostLog) -> Self {
        Self { log, ..self }
    }

    /// The caller stores the log, so that no command is lost or repeated across a restart.
    pub fn log(&self) -> &HostLog {
        &self.log
    }

    pub fn get_spectator_secret(&self) -> Secret {
        self.acceptor.spectator_secret
    }

    pub fn participants(&self) -> &Participants {
        &self.participants
    }

    pub fn match_options(&self) -> MatchOptions {
        self.match_options
    }

    pub fn get_secret(&self) -> Secret {
        self.acceptor.secret
    }

    pub fn get_peer_status(&self) -> PeerStatus {
        match self.guest {
            Some(_) => PeerStatus::Connected,
            None if self.acceptor.is_seat_taken => PeerStatus::Lost,
            None => PeerStatus::Waiting,
        }
    }

    pub fn get_connection_id(&self) -> Option<ConnectionId> {
        self.guest.as_ref().map(|guest| guest.connection_id)
    }

    pub fn get_join_request(&self) -> Option<&JoinRequest> {
        self.acceptor.get_join_request()
    }

    /// Returns the time at which [`Host::poll`] must next be called if no event arrives.
    pub fn get_deadline(&self) -> Option<Instant> {
        self.acceptor.get_deadline().into_iter().chain(self.spectators.get_deadline()).min()
    }

    pub fn take_commands(&mut self) -> Vec<TransportCommand> {
        self.commands.extend(self.spectators.take_commands());
        std::mem::take(&mut self.commands)
    }

    /// Handles a transport event. The caller must poll until `None` before passing the next one.
    pub fn handle_event(&mut self, event: TransportEvent, game: &Game, now: Instant) {
        match (event, &mut self.guest) {
            (TransportEvent::Connected(info), _) => self.acceptor.add_connection(info, now, &mut self.commands),
            (TransportEvent::Bytes(connection_id, bytes), Some(guest)) if guest.connection_id == connection_id => {
                guest.decoder.push(&bytes)
            }
            (TransportEvent::Bytes(connection_id, bytes), _) if self.spectators.contains(connection_id) => {
                self.handle_spectator_bytes(connection_id, &bytes, game, now)
            }
            (TransportEvent::Bytes(connection_id, bytes), _) => {
                self.handle_handshake_bytes(connection_id, &bytes, game, now)
            }
            (TransportEvent::Closed(connection_id), Some(guest)) if guest.connection_id == connection_id => {
                self.guest = None;
                self.pending_events.push_back(HostEvent::Lost);
            }
            (TransportEvent::Closed(connection_id), _) if self.spectators.contains(connection_id) => {
                self.spectators.remove_spectator(connection_id)
            }
            (TransportEvent::Closed(connection_id), _) => self.acceptor.remove_connection(connection_id),
            (TransportEvent::DialFailed(_), _) => {}
        }
    }

    pub fn poll_events(&mut self, game: &Game, now: Instant) -> Option<HostEvent> {
        self.acceptor.expire_connections(now, &mut self.commands);
        self.spectators.flush_if_due(now);
        if self.guest.is_none() {
            self.update_presentation(PresenterRole::Guest, PresentationUpdate::Presenter(None), game);
        }
        if self.spectators.take_changed_flag() {
            self.participants.spectator_names = self.spectators.list_names();
            self.send_message(&HostMessage::Spectators(self.participants.spectator_names.clone()));
            self.pending_events.push_back(HostEvent::ParticipantsChanged);
        }
        while self.pending_events.is_empty() {
            if let Some((request, sequence)) = self.turn_requests.pop_front() {
                self.handle_turn_request(request, sequence, game);
                continue;
            }
            let result = match self.guest.as_mut()?.decoder.decode_next(limits::MAX_GUEST_MESSAGE_BYTES).transpose()? {
                // An acknowledgement is free, or a guest that rejoins with its last tokens would be disconnected again.
                Ok((message, size))
                    if !matches!(message, GuestMessage::Acknowledge(_))
                        && !self.message_limiter.try_acquire(limits::compute_message_cost(size), now) =>
                {
                    Err(ProtocolViolation::RateLimitExceeded.into())
                }
                Ok((message, _)) => self.handle_message(message, game, now).map_err(ConnectionError::from),
                Err(error) => Err(error),
            };
            if let Err(error) = result {
                tracing::warn!(%error, "disconnected the guest");
                self.close_connection();
                return Some(HostEvent::GuestDisconnected(error));
            }
        }
        self.pending_events.pop_front()
    }

    fn handle_message(&mut self, message: GuestMessage, game: &Game, now: Instant) -> Result<(), ProtocolViolation> {
        match message {
            GuestMessage::Request(request) => match self.check_request_revision(&request, game) {
                Ok(()) => self.queue_request(request),
                Err(error) => self.reject_request(request.id, error),
            },
            GuestMessage::Acknowledge(sequence) => self.log.acknowledge_entries(sequence),
            GuestMessage::Chat(text) => {
                let line = ChatLine {
                    speaker: ChatAuthor::Guest(self.match_options.get_guest_colour()),
                    text: self.chat_limiter.check_incoming(&text, now)?,
                };
                if !line.text.is_empty() {
                    self.record_chat_line(line.clone());
                    self.pending_events.push_back(HostEvent::Chat(line));
                }
            }
            GuestMessage::Presentation(update) => self.update_presentation(PresenterRole::Guest, update, game),
            GuestMessage::Assistance(assistance) => {
                self.participants.peer_assistance = assistance;
                self.pending_events.push_back(HostEvent::ParticipantsChanged);
            }
            GuestMessage::Leave => {
                self.close_connection();
                self.pending_events.push_back(HostEvent::Left);
            }
            GuestMessage::Suspend => {
                self.close_connection();
                self.pending_events.push_back(HostEvent::Suspended);
            }
            GuestMessage::Authenticate(_)
            | GuestMessage::JoinRequest { .. }
            | GuestMessage::RevealNonce(_)
            | GuestMessage::Spectate { .. } => {
                return Err(ProtocolViolation::UnexpectedMessage);
            }
        }
        Ok(())
    }

    fn queue_request(&mut self, mut request: GuestRequest) {
        if let Err(error) = check_command_size(&request.command) {
            return self.reject_request(request.id, error);
        }
        if let GameCommand::Play { clock, .. } = &mut request.command {
            *clock = None;
        }
        self.pending_events.push_back(HostEvent::Request(request));
    }

    /// Returns whether the log has everything that the guest may lack, so that a turn need not carry the whole game.
    pub fn has_complete_log(&self) -> bool {
        self.log.is_complete()
    }

    /// Returns what the guest may lack of `game`. The caller calls [`Host::mark_turn_sent`] once it has been copied.
    pub fn create_turn(&self, game: &Game) -> Result<Turn, TurnError> {
        match &self.log {
            log if !log.is_complete() => self.create_game_turn(game),
            log if log.entries.is_empty() => Err(TurnError::Empty),
            log => Ok(Turn::Entries { start: log.start, entries: log.entries.clone() }),
        }
    }

    /// Returns a turn with the whole of `game`, for a guest that has no copy or a different one.
    pub fn create_game_turn(&self, game: &Game) -> Result<Turn, TurnError> {
        Ok(Turn::Game {
            match_options: self.match_options,
            snapshot: GameSnapshot::from_game(game).ok_or(TurnError::TooLarge)?,
            applied_requests: self.log.applied_requests.clone(),
            sequence: self.log.get_end(),
        })
    }

    pub fn mark_turn_sent(&mut self) {
        self.log.unsent_count = 0;
    }

    /// Accepts the guest's authenticated `turn`. The caller must then poll until `None`, which yields its requests.
    pub fn receive_turn(&mut self, turn: Turn) -> Result<(), TurnError> {
        self.log.check_is_new(&turn)?;
        let Turn::Requests { sequence, requests } = turn else { return Err(TurnError::Own) };
        if requests.len() > limits::MAX_PENDING_REQUESTS {
            return Err(TurnError::TooLarge);
        }
        // The same requests may be in flight on the connection. A guest that is still there reconnects.
        self.close_connection();
        self.acceptor.occupy_seat(&mut self.commands);
        if sequence > self.log.get_end() {
            self.log.restart_after(sequence);
            return Err(TurnError::HostBehind);
        }
        self.log.acknowledge_entries(sequence);
        self.turn_requests.extend(requests.into_iter().map(|request| (request, sequence)));
        Ok(())
    }

    /// Returns whether a received turn has requests that have not been polled.
    pub fn has_turn_requests(&self) -> bool {
        !self.turn_requests.is_empty()
    }

    fn handle_turn_request(&mut self, request: PendingRequest, sequence: u64, game: &Game) {
        let id = request.id;
        match request.resolve(game, &self.log.applied_requests, sequence >= self.log.game_start) {
            _ if self.log.has_answer(id, sequence) => {}
            RequestResolution::Resend => {
                let revision = game.transient_state().revision;
                self.queue_request(GuestRequest { id, revision, command: request.command });
            }
            _ if self.log.applied_requests.contains(&id) => {}
            RequestResolution::Applied | RequestResolution::Stale => {
                self.reject_request(id, RequestError::Stale);
                self.pending_events.push_back(HostEvent::TurnCrossed);
            }
        }
    }

    /// Fails with `Stale` if `game` has changed since `request.revision` in a way that could alter its meaning.
    fn check_request_revision(&self, request: &GuestRequest, game: &Game) -> Result<(), RequestError> {
        let revision = game.transient_state().revision;
        let min_revision = match &request.command {
            command if is_position_independent(command, game) => self.game_start_revision,
            GameCommand::MarkDead { .. } | GameCommand::Resume => self.head_revision,
            _ => revision,
        };
        if (min_revision..=revision).contains(&request.revision) { Ok(()) } else { Err(RequestError::Stale) }
    }

    fn handle_spectator_bytes(&mut self, connection_id: ConnectionId, bytes: &[u8], game: &Game, now: Instant) {
        for line in self.spectators.handle_bytes(connection_id, bytes, now) {
            if is_game_in_progress(game) {
                self.spectators.broadcast_message(&HostMessage::ForwardedChat(line.clone()));
                self.participants.chat.defer_line(line);
            } else {
                self.send_message(&HostMessage::ForwardedChat(line.clone()));
                self.record_chat_line(line.clone());
                self.pending_events.push_back(HostEvent::Chat(line));
            }
        }
    }

    /// Adds `line` to the chat log, and forwards it to the spectators.
    fn record_chat_line(&mut self, line: ChatLine) {
        self.spectators.broadcast_message(&HostMessage::ForwardedChat(line.clone()));
        self.participants.chat.add_line(line);
    }

    fn handle_handshake_bytes(&mut self, connection_id: ConnectionId, bytes: &[u8], game: &Game, now: Instant) {
        // An abandoned connection attempt may arrive after the successful one, and must not replace it.
        let is_latest = self.get_connection_id() < Some(connection_id);
        match self.acceptor.handle_bytes(connection_id, bytes, now, &mut self.commands) {
            Some(HandshakeOutcome::Authenticated(connection))
                if is_latest && self.message_limiter.try_acquire(limits::JOIN_COST, now) =>
            {
                self.admit_guest(connection, game)
            }
            Some(HandshakeOutcome::Authenticated(_)) => self.commands.push(TransportCommand::Close(connection_id)),
            Some(HandshakeOutcome::Spectating(connection, name)) => {
                self.spectators.add_spectator(connection, name, now, || {
                    let initial_messages = [
                        HostMessage::Welcome(self.match_options, GameSnapshot::from_game(game)?, Vec::new(), 0),
                        HostMessage::ChatLog(self.participants.chat.get_spectator_lines()),
                    ];
                    let presentation_messages =
                        self.participants.presentation.list_updates().into_iter().map(HostMessage::Presentation);
                    Some(
                        initial_messages
                            .into_iter()
                            .chain(presentation_messages)
                            .flat_map(|message| codec::encode_frame(&message))
                            .collect(),
                    )
                })
            }
            Some(HandshakeOutcome::JoinRequested) => {
                if let Some(join_request) =
                    self.get_join_request().filter(|_| self.acceptor.join_policy == JoinPolicy::AdmitFirst)
                {
                    self.accept_join_request(join_request.code, game);
                }
            }
            Some(HandshakeOutcome::Refused(error)) if self.refusal_limiter.try_acquire(1, now) => {
                self.pending_events.push_back(HostEvent::ConnectionRefused(error));
            }
            Some(HandshakeOutcome::Refused(_)) | None => {}
        }
    }

    /// Admits the peer whose join request has `code`.
    pub fn accept_join_request(&mut self, code: VerificationCode, game: &Game) {
        if let Some(connection) = self.acceptor.take_join_request(code) {
            self.commands.push(TransportCommand::Send(
                connection.info.connection_id,
                codec::encode_frame(&HostMessage::Admitted(self.acceptor.secret)),
            ));
            self.admit_guest(connection, game);
        }
    }

    pub fn decline_join_request(&mut self, code: VerificationCode) {
        if let Some(connection) = self.acceptor.take_join_request(code) {
            close_with_reason(connection.info.connection_id, CloseReason::Declined, &mut self.commands);
        }
    }

    fn admit_guest(&mut self, connection: PendingConnection, game: &Game) {
        let connection_id = connection.info.connection_id;
        let Some(snapshot) = GameSnapshot::from_game(game) else {
            close_with_reason(connection_id, CloseReason::TooLarge, &mut self.commands);
            return self.pending_events.push_back(HostEvent::ConnectionRefused(CloseReason::TooLarge.into()));
        };
        self.disconnect_guest(CloseReason::Replaced);
        self.update_presentation(PresenterRole::Guest, PresentationUpdate::Presenter(None), game);
        self.acceptor.occupy_seat(&mut self.commands);
        self.guest =
            Some(GuestConnection { connection_id, decoder: connection.decoder, is_save_failure_reported: false });
        self.participants.peer_assistance = DeclaredAssistance::None;
        (self.game_start_revision, self.head_revision) =
            (game.transient_state().revision, game.transient_state().revision);
        let applied_requests = self.log.applied_requests.clone();
        self.send_message(&HostMessage::Welcome(self.match_options, snapshot, applied_requests, self.log.get_end()));
        self.mark_turn_sent();
        if !self.participants.chat.lines().is_empty() {
            self.send_message(&HostMessage::ChatLog(self.participants.chat.get_guest_lines()));
        }
        if !self.participants.spectator_names.is_empty() {
            self.send_message(&HostMessage::Spectators(self.participants.spectator_names.clone()));
        }
        for update in self.participants.presentation.list_updates() {
            self.send_message(&HostMessage::Presentation(update));
        }
        tracing::info!(link = connection_id.0, "the guest has joined");
        self.pending_events.push_back(HostEvent::Joined);
    }

    /// Broadcasts an applied command. `id` is `Some` for a guest's request and `None` for a host's command.
    pub fn confirm_command(
        &mut self,
        actor: Actor,
        id: Option<RequestId>,
        command: GameCommand,
        events: &[GameEvent],
        game: &Game,
    ) {
        self.match_options = self.match_options.apply_events(events);
        for event in events {
            if matches!(event, GameEvent::Started { .. }) {
                self.game_start_revision = game.transient_state().revision;
            }
            if event.is_head_change() {
                self.head_revision = game.transient_state().revision;
            }
        }
        if let Some(id) = id {
            self.log.record_applied_request(id);
        }
        let digest = GameDigest::from_game(game);
        self.spectators.broadcast_message(&HostMessage::PlayerCommand(actor, command.clone(), digest));
        // The guest would execute the command as the host's colour, which has fewer permissions.
        let is_unilateral = actor == Actor::Session && !matches!(command, GameCommand::TimeOut(_));
        self.append_entry(match (id, command) {
            (Some(id), GameCommand::Play { clock, .. }) => HostMessage::Confirmed { id, clock, digest },
            (Some(id), _) => HostMessage::Confirmed { id, clock: None, digest },
            (None, command) => HostMessage::HostCommand(command, digest),
        });
        if is_unilateral {
            self.log.invalidate();
        }
        if events.iter().any(|event| matches!(event, GameEvent::Started { .. })) {
            self.log.game_start = self.log.get_end();
        }
        if let Some(presenter) =
            self.participants.presentation.presenter.filter(|_| events.iter().any(GameEvent::is_head_change))
        {
            self.update_presentation(presenter, PresentationUpdate::Presenter(None), game);
        }
        if !is_game_in_progress(game) && self.participants.chat.release_deferred_lines() {
            self.send_message(&HostMessage::ChatLog(self.participants.chat.get_guest_lines()));
            self.pending_events.push_back(HostEvent::ChatReleased);
        }
    }

    /// Returns whether a guest or a spectator is connected.
    pub fn has_followers(&self) -> bool {
        self.guest.is_some() || !self.participants.spectator_names.is_empty()
    }

    pub fn update_presentation(&mut self, sender: PresenterRole, update: PresentationUpdate, game: &Game) {
        if !self.participants.presentation.accepts_update(sender, &update, game, self.match_options) {
            return;
        }
        self.participants.presentation.apply_update(update.clone(), game);
        self.has_new_variation |= matches!(update, PresentationUpdate::Board(_));
        let is_presenter_change = matches!(update, PresentationUpdate::Presenter(_));
        // The stored board is forwarded, because it has been truncated to the limits.
        let message = HostMessage::Presentation(match (update, &self.participants.presentation.board) {
            (PresentationUpdate::Board(_), Some(board)) => PresentationUpdate::Board(board.clone()),
            (PresentationUpdate::Board(_), None) => return,
            (other, _) => other,
        });
        if sender == PresenterRole::Host || is_presenter_change {
            self.send_message(&message);
        }
        self.spectators.broadcast_message(&message);
        if sender == PresenterRole::Guest || is_presenter_change {
            self.pending_events.push_back(HostEvent::ParticipantsChanged);
        }
    }

    /// Adds the presented variation to the record of every peer, and returns whether the record changed.
    /// A disconnected guest receives it with the next snapshot.
    pub fn record_variation(&mut self, game: &mut Game) -> bool {
        let should_record = std::mem::take(&mut self.has_new_variation)
            && game.record().node_count() < limits::MAX_NODES_FOR_VARIATIONS;
        let variation = should_record.then(|| self.participants.presentation.get_variation()).flatten();
        let Some(variation) = variation else { return false };
        let is_changed =
            variation.add_to(game).inspect_err(|error| tracing::warn!(%error, "cannot add the leader's variation"));
        if is_changed != Ok(true) {
            return false;
        }
        let message = HostMessage::Variation(variation, GameDigest::from_game(game));
        self.spectators.broadcast_message(&message);
        self.append_entry(message);
        true
    }

    pub fn reject_request(&mut self, id: RequestId, error: RequestError) {
        self.append_entry(HostMessage::Rejected(id, error));
    }

    pub fn send_elapsed_time(&mut self, elapsed: Duration) {
        self.send_message(&HostMessage::ElapsedTime(elapsed));
        self.spectators.broadcast_message(&HostMessage::ElapsedTime(elapsed));
    }

    pub fn send_assistance(&mut self, assistance: DeclaredAssistance) {
        self.send_message(&HostMessage::Assistance(assistance));
    }

    /// Sends the save status and the elapsed time after a change. The guest's clock was paused until the response.
    pub fn send_state(&mut self, is_unsaved: bool, elapsed: Duration) {
        let was_reported =
            self.guest.as_mut().is_some_and(|guest| std::mem::replace(&mut guest.is_save_failure_reported, is_unsaved));
        if is_unsaved && !was_reported {
            self.send_message(&HostMessage::SaveFailed);
        }
        if !elapsed.is_zero() {
            self.send_elapsed_time(elapsed);
        }
    }

    pub fn send_chat(&mut self, text: &str, now: Instant) -> Result<(), RequestError> {
        if self.get_connection_id().is_none() && self.participants.spectator_names.is_empty() {
            return Err(RequestError::NotConnected);
        }
        let text = self.chat_limiter.check_outgoing(text, now)?;
        self.send_message(&HostMessage::Chat(text.clone()));
        self.record_chat_line(ChatLine { speaker: ChatAuthor::Host(self.match_options.host), text });
        Ok(())
    }

    /// Makes the spectators and the next turn use a new snapshot. Call it after replacing the game directly.
    pub fn handle_game_replaced(&mut self) {
        self.spectators.disconnect_all(None);
        self.participants.presentation = Presentation::default();
        self.log.invalidate();
        self.log.game_start = self.log.get_end();
    }

    /// Disconnects the spectators, and invalidates their invite.
    pub fn revoke_spectator_invite(&mut self) {
        self.spectators.disconnect_all(Some(CloseReason::Revoked));
        self.acceptor.spectator_secret = Secret::generate();
    }

    /// Disconnects the guest, frees the seat, and invalidates every earlier player invite.
    pub fn revoke_invite(&mut self) {
        self.disconnect_guest(CloseReason::Revoked);
        // The chat log is cleared because the next guest may be a different person.
        self.participants.chat = ChatLog::default();
        (self.acceptor.secret, self.acceptor.is_seat_taken) = (Secret::generate(), false);
    }

    pub fn leave_game(&mut self) {
        self.disconnect_guest(CloseReason::Left);
        self.spectators.disconnect_all(Some(CloseReason::Left));
    }

    /// Disconnects the guest and the spectators, who keep reconnecting.
    pub fn suspend_game(&mut self) {
        self.send_message(&HostMessage::Suspend);
        self.close_connection();
        self.spectators.disconnect_all(None);
    }

    fn append_entry(&mut self, entry: HostMessage) {
        self.send_message(&entry);
        self.log.append_entry(entry, self.guest.is_some());
    }

    fn disconnect_guest(&mut self, reason: CloseReason) {
        if let Some(guest) = self.guest.take() {
            close_with_reason(guest.connection_id, reason, &mut self.commands);
        }
    }

    fn close_connection(&mut self) {
        self.commands.extend(self.guest.take().map(|guest| TransportCommand::Close(guest.connection_id)));
    }

    fn send_message(&mut self, message: &HostMessage) {
        self.commands.extend(
            self.get_connection_id()
                .map(|connection_id| TransportCommand::Send(connection_id, codec::encode_frame(message))),
        );
    }
}

fn is_game_in_progress(game: &Game) -> bool {
    matches!(game.get_state().phase, GamePhase::Playing | GamePhase::Marking)
}
