//! A guest's connection to its host, including the handshake and reconnection.

use std::time::Instant;

use super::codec::{self, FrameDecoder, PROTOCOL_VERSION};
use super::message::{GuestMessage, HostMessage, sanitize_line};
use super::verification_code::{ChannelBinding, Nonce, compute_commitment};
use crate::net::identity::generate_random_bytes;
use crate::net::limits::{self, RateLimiter};
use crate::net::{
    ConnectionError, ConnectionId, ConnectionInfo, Invite, JoinTarget, PeerStatus, ProtocolViolation, VerificationCode,
};
use crate::net::{TransportCommand, TransportEvent};

#[derive(Debug)]
pub enum ConnectionEvent {
    AwaitingApproval(VerificationCode),
    /// A message from a host that has admitted this guest.
    Message(HostMessage),
    Lost(Option<ConnectionError>),
    Ended(ConnectionError),
}

#[derive(Debug)]
enum ConnectionState {
    /// The next connection attempt starts at this time.
    Backoff(Instant),
    Dialling,
    Open(Box<OpenStream>),
    Ended,
}

#[derive(Debug)]
struct OpenStream {
    info: ConnectionInfo,
    decoder: FrameDecoder,
    phase: HandshakePhase,
    last_received_at: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum HandshakePhase {
    /// The guest has sent a commitment to this nonce, and awaits the host's nonce.
    Committed(Nonce),
    /// The join request awaits the approval of the host's user.
    AwaitingApproval(VerificationCode),
    /// The guest has sent or received the secret, and awaits the game snapshot.
    Admitted,
    Established,
}

#[derive(Debug)]
pub struct HostConnection {
    target: JoinTarget,
    name: String,
    state: ConnectionState,
    /// The time at which a first join stops retrying. It is `None` after the guest has joined.
    join_deadline: Option<Instant>,
    message_limiter: RateLimiter,
    violation_limiter: RateLimiter,
    commands: Vec<TransportCommand>,
}

impl HostConnection {
    pub(super) fn new(target: JoinTarget, name: &str, now: Instant) -> Self {
        Self {
            target,
            name: sanitize_line(name, limits::MAX_NAME_CHARS),
            state: ConnectionState::Backoff(now),
            join_deadline: Some(now + limits::FIRST_JOIN_TIMEOUT),
            message_limiter: RateLimiter::new(limits::MESSAGE_RATE),
            violation_limiter: RateLimiter::new(limits::VIOLATION_RATE),
            commands: Vec::new(),
        }
    }

    /// Returns the invite for reconnecting. After a join request, it is `None` until the host has admitted the guest.
    pub fn get_invite(&self) -> Option<&Invite> {
        self.target.as_invite()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn get_peer_status(&self) -> PeerStatus {
        match self.join_deadline {
            _ if self.get_connection_id().is_some() => PeerStatus::Connected,
            None => PeerStatus::Lost,
            Some(_) => PeerStatus::Waiting,
        }
    }

    pub fn get_connection_id(&self) -> Option<ConnectionId> {
        self.get_stream()
            .filter(|stream| stream.phase == HandshakePhase::Established)
            .map(|stream| stream.info.connection_id)
    }

    /// Returns the verification code while the join request awaits approval.
    pub fn get_verification_code(&self) -> Option<VerificationCode> {
        if let HandshakePhase::AwaitingApproval(code) = self.get_stream()?.phase { Some(code) } else { None }
    }

    /// Returns the time at which `poll` must next be called if no event arrives.
    pub fn get_deadline(&self) -> Option<Instant> {
        match &self.state {
            ConnectionState::Backoff(retry_time) => Some(*retry_time),
            ConnectionState::Open(stream) => stream.get_deadline(),
            ConnectionState::Dialling | ConnectionState::Ended => None,
        }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.state, ConnectionState::Ended)
    }

    pub(super) fn take_commands(&mut self) -> Vec<TransportCommand> {
        std::mem::take(&mut self.commands)
    }

    /// Marks the handshake as complete, and removes the deadline for retries.
    pub(super) fn mark_established(&mut self) {
        self.join_deadline = None;
        if let ConnectionState::Open(stream) = &mut self.state {
            stream.phase = HandshakePhase::Established;
        }
    }

    pub(super) fn handle_event(&mut self, event: TransportEvent, now: Instant) -> Option<ConnectionEvent> {
        match (event, &mut self.state) {
            (TransportEvent::Connected(info), ConnectionState::Dialling) => self.start_handshake(info, now),
            (TransportEvent::Connected(info), _) => self.commands.push(TransportCommand::Close(info.connection_id)),
            (TransportEvent::Bytes(id, bytes), ConnectionState::Open(stream)) if stream.info.connection_id == id => {
                stream.decoder.push(&bytes);
                stream.last_received_at = now;
            }
            (TransportEvent::Closed(id), ConnectionState::Open(stream)) if stream.info.connection_id == id => {
                return self.handle_error(ConnectionError::ClosedByPeer, now);
            }
            (TransportEvent::DialFailed(error), ConnectionState::Dialling) => return self.handle_error(error, now),
            _ => {}
        }
        None
    }

    pub(super) fn poll(&mut self, now: Instant) -> Option<ConnectionEvent> {
        loop {
            let event = match &mut self.state {
                ConnectionState::Backoff(retry_time) if *retry_time <= now => {
                    self.commands.push(TransportCommand::Dial(self.target.clone()));
                    self.state = ConnectionState::Dialling;
                    return None;
                }
                ConnectionState::Open(stream) => match stream.decoder.decode_next(stream.get_max_message_bytes()) {
                    Ok(Some((message, size))) => self.handle_message(message, size, now),
                    Ok(None) if stream.get_deadline().is_some_and(|deadline| deadline <= now) => {
                        Err(ConnectionError::ClosedByPeer)
                    }
                    Ok(None) => return None,
                    Err(error) => Err(error),
                },
                _ => return None,
            };
            if let Some(event) = event.unwrap_or_else(|error| self.handle_error(error, now)) {
                return Some(event);
            }
        }
    }

    pub(super) fn send_message(&mut self, message: &GuestMessage) {
        let connection_id = self.get_stream().map(|stream| stream.info.connection_id);
        self.commands.extend(
            connection_id.map(|connection_id| TransportCommand::Send(connection_id, codec::encode_frame(message))),
        );
    }

    /// Sends `last_message`, if any, and stops connecting.
    pub(super) fn close(&mut self, last_message: Option<GuestMessage>) {
        if let Some(message) = last_message {
            self.send_message(&message);
        }
        self.close_stream(ConnectionState::Ended);
    }

    /// Closes an open stream without reading the rest of it, and schedules a retry.
    pub(super) fn reset_stream(&mut self, now: Instant) {
        if self.get_stream().is_some() {
            self.close_stream(ConnectionState::Backoff(now + limits::RECONNECT_DELAY));
        }
    }

    /// Uses the addresses and relays of `invite` from the next connection attempt on.
    pub(super) fn set_invite(&mut self, invite: Invite) {
        self.target = JoinTarget::Invite(invite);
    }

    /// Closes the stream, and either schedules a retry or ends the connection, depending on `error`.
    pub(super) fn handle_error(&mut self, error: ConnectionError, now: Instant) -> Option<ConnectionEvent> {
        use ProtocolViolation::{IllegalRecord, InvalidRecord, RateLimitExceeded};
        // A join request is never retried automatically: each one gives a man in the middle another guess at the code.
        let has_requested_join = self.get_invite().is_none() && self.get_stream().is_some();
        let has_joined = self.join_deadline.is_none();
        let should_retry = match &error {
            _ if error.is_peer_unreachable() => {
                self.join_deadline.is_none_or(|deadline| now < deadline) && !has_requested_join
            }
            ConnectionError::FingerprintMismatch
            | ConnectionError::UnresolvedName(_)
            | ConnectionError::System(_)
            | ConnectionError::RelayCertificate { .. } => has_joined,
            ConnectionError::Violation(RateLimitExceeded) => has_joined,
            ConnectionError::Violation(IllegalRecord(_) | InvalidRecord(_)) => false,
            ConnectionError::Violation(_) => has_joined && self.violation_limiter.try_acquire(1, now),
            _ => false,
        };
        tracing::info!(%error, will_retry = should_retry, "the connection to the host failed");
        if !should_retry {
            self.close_stream(ConnectionState::Ended);
            return Some(ConnectionEvent::Ended(error));
        }
        let was_established = self.get_connection_id().is_some();
        // Another fingerprint means that the host has put this game aside, and hosts another at the same address.
        let cause =
            Some(error).filter(|error| !error.is_peer_unreachable() && *error != ConnectionError::FingerprintMismatch);
        self.close_stream(ConnectionState::Backoff(now + limits::RECONNECT_DELAY));
        (was_established || cause.is_some()).then_some(ConnectionEvent::Lost(cause))
    }

    fn start_handshake(&mut self, info: ConnectionInfo, now: Instant) {
        let (phase, message) = match &self.target {
            JoinTarget::Invite(Invite { secret, is_for_watching: true, .. }) => {
                (HandshakePhase::Admitted, GuestMessage::Spectate { secret: *secret, name: self.name.clone() })
            }
            JoinTarget::Invite(invite) => (HandshakePhase::Admitted, GuestMessage::Authenticate(invite.secret)),
            JoinTarget::BareAddress(_) => {
                let nonce = generate_random_bytes();
                let commitment = compute_commitment(&get_channel_binding(&info), &nonce);
                (HandshakePhase::Committed(nonce), GuestMessage::JoinRequest { commitment, name: self.name.clone() })
            }
        };
        let initial_bytes = [codec::encode_greeting(PROTOCOL_VERSION), codec::encode_frame(&message)].concat();
        self.commands.push(TransportCommand::Send(info.connection_id, initial_bytes));
        self.state = ConnectionState::Open(Box::new(OpenStream {
            info,
            decoder: FrameDecoder::default(),
            phase,
            last_received_at: now,
        }));
    }

    fn handle_message(
        &mut self,
        message: HostMessage,
        size: usize,
        now: Instant,
    ) -> Result<Option<ConnectionEvent>, ConnectionError> {
        let ConnectionState::Open(stream) = &mut self.state else { return Ok(None) };
        match (stream.phase, message) {
            (_, HostMessage::Close(reason)) => Err(reason.into()),
            (HandshakePhase::Committed(nonce), HostMessage::Challenge(challenge)) => {
                let code = VerificationCode::new(&get_channel_binding(&stream.info), &nonce, &challenge);
                stream.phase = HandshakePhase::AwaitingApproval(code);
                self.send_message(&GuestMessage::RevealNonce(nonce));
                Ok(Some(ConnectionEvent::AwaitingApproval(code)))
            }
            (HandshakePhase::AwaitingApproval(_), HostMessage::Admitted(secret)) => {
                stream.phase = HandshakePhase::Admitted;
                self.join_deadline = Some(now + limits::FIRST_JOIN_TIMEOUT);
                let addresses = self.target.get_addresses().to_vec();
                self.target = JoinTarget::Invite(Invite::new_direct(stream.info.fingerprint, secret, addresses));
                Ok(None)
            }
            (HandshakePhase::Established, _)
                if !self.message_limiter.try_acquire(limits::compute_message_cost(size), now) =>
            {
                Err(ProtocolViolation::RateLimitExceeded.into())
            }
            (HandshakePhase::Admitted | HandshakePhase::Established, message) => {
                Ok(Some(ConnectionEvent::Message(message)))
            }
            _ => Err(ProtocolViolation::UnexpectedMessage.into()),
        }
    }

    fn close_stream(&mut self, next_state: ConnectionState) {
        if let ConnectionState::Open(stream) = std::mem::replace(&mut self.state, next_state) {
            self.commands.push(TransportCommand::Close(stream.info.connection_id));
        }
    }

    fn get_stream(&self) -> Option<&OpenStream> {
        if let ConnectionState::Open(stream) = &self.state { Some(stream) } else { None }
    }
}

impl OpenStream {
    fn get_max_message_bytes(&self) -> usize {
        match self.phase {
            HandshakePhase::Committed(_) | HandshakePhase::AwaitingApproval(_) => limits::MAX_HANDSHAKE_MESSAGE_BYTES,
            HandshakePhase::Admitted => limits::MAX_HOST_MESSAGE_BYTES,
            HandshakePhase::Established => limits::MAX_GUEST_MESSAGE_BYTES,
        }
    }

    /// Returns the handshake deadline, which detects a host that keeps the connection open without responding.
    fn get_deadline(&self) -> Option<Instant> {
        match self.phase {
            HandshakePhase::Committed(_) | HandshakePhase::Admitted => {
                Some(self.last_received_at + limits::HANDSHAKE_TIMEOUT)
            }
            HandshakePhase::AwaitingApproval(_) => {
                Some(self.last_received_at + limits::JOIN_REQUEST_TIMEOUT + limits::HANDSHAKE_TIMEOUT)
            }
            HandshakePhase::Established => None,
        }
    }
}

/// Returns the channel binding of `info`. A join request always uses a direct connection, which has one.
fn get_channel_binding(info: &ConnectionInfo) -> ChannelBinding {
    info.direct_peer.map(|(_, binding)| binding).unwrap_or_default()
}
