//! The host's handshake with connections that have not been admitted. They receive no game data.

use std::net::SocketAddr;
use std::time::Instant;

use super::codec::{self, FrameDecoder, PROTOCOL_VERSION};
use super::message::{GuestMessage, HostMessage, sanitize_line};
use super::verification_code::{Commitment, Nonce, VerificationCode, compute_commitment};
use crate::net::identity::generate_random_bytes;
use crate::net::limits::{self, RateLimiter};
use crate::net::{
    CloseReason, ConnectionError, ConnectionId, ConnectionInfo, ProtocolViolation, Secret, TransportCommand,
};

/// Specifies how a host handles a join request from a peer without an invite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum JoinPolicy {
    Ask,
    AdmitFirst,
    TurnAway,
}

/// A join request that awaits the approval of the host's user.
#[derive(Clone, Debug, PartialEq)]
pub struct JoinRequest {
    /// The name that the peer sent. It is unauthenticated; only `code` verifies the peer.
    pub name: String,
    pub peer_address: SocketAddr,
    pub code: VerificationCode,
}

#[derive(Debug)]
pub struct PendingConnection {
    pub info: ConnectionInfo,
    pub decoder: FrameDecoder,
    state: HandshakeState,
    deadline: Instant,
}

#[derive(Debug)]
enum HandshakeState {
    AwaitingMessage,
    Challenged { commitment: Commitment, name: String, nonce: Nonce },
    AwaitingApproval(JoinRequest),
}

/// The result of processing the bytes from a pending connection.
pub enum HandshakeOutcome {
    Authenticated(PendingConnection),
    /// The connection belongs to a spectator with this name.
    Spectating(PendingConnection, String),
    JoinRequested,
    Refused(ConnectionError),
}

#[derive(Debug)]
pub struct Acceptor {
    pub secret: Secret,
    pub spectator_secret: Secret,
    pub join_policy: JoinPolicy,
    /// Whether a guest has been admitted with `secret`. If so, join requests are refused.
    pub is_seat_taken: bool,
    pending_connections: Vec<PendingConnection>,
    join_request_limiter: RateLimiter,
}

impl Acceptor {
    pub fn new(secret: Secret, join_policy: JoinPolicy) -> Self {
        Self {
            secret,
            spectator_secret: Secret::generate(),
            join_policy,
            is_seat_taken: false,
            pending_connections: Vec::new(),
            join_request_limiter: RateLimiter::new(limits::JOIN_REQUEST_RATE),
        }
    }

    pub fn add_connection(&mut self, info: ConnectionInfo, now: Instant, commands: &mut Vec<TransportCommand>) {
        // The oldest connection is evicted, so that idle connections cannot block the invited guest.
        if self.pending_connections.len() >= limits::MAX_PENDING_CONNECTIONS
            && let Some(oldest_index) =
                self.pending_connections.iter().position(|connection| connection.get_join_request().is_none())
        {
            commands.push(TransportCommand::Close(self.pending_connections.remove(oldest_index).info.connection_id));
        }
        commands.push(TransportCommand::Send(info.connection_id, codec::encode_greeting(PROTOCOL_VERSION)));
        let deadline = now + limits::HANDSHAKE_TIMEOUT;
        self.pending_connections.push(PendingConnection {
            info,
            decoder: FrameDecoder::default(),
            state: HandshakeState::AwaitingMessage,
            deadline,
        });
    }

    pub fn handle_bytes(
        &mut self,
        connection_id: ConnectionId,
        bytes: &[u8],
        now: Instant,
        commands: &mut Vec<TransportCommand>,
    ) -> Option<HandshakeOutcome> {
        let mut connection = self.take_connection(|connection| connection.info.connection_id == connection_id)?;
        connection.decoder.push(bytes);
        let mut outcome = None;
        let error = loop {
            match connection.decoder.decode_next(limits::MAX_HANDSHAKE_MESSAGE_BYTES) {
                Ok(Some((GuestMessage::Authenticate(secret), _))) if secret == self.secret => {
                    return Some(HandshakeOutcome::Authenticated(connection));
                }
                Ok(Some((GuestMessage::Spectate { secret, name }, _))) if secret == self.spectator_secret => {
                    return Some(HandshakeOutcome::Spectating(
                        connection,
                        sanitize_line(&name, limits::MAX_NAME_CHARS),
                    ));
                }
                Ok(Some((message, _))) => match self.handle_message(&mut connection, message, now, commands) {
                    Ok(()) => outcome = connection.get_join_request().map(|_| HandshakeOutcome::JoinRequested),
                    Err(error) => break error,
                },
                Ok(None) => {
                    self.pending_connections.push(connection);
                    return outcome;
                }
                Err(error) => break error,
            }
        };
        tracing::info!(link = connection_id.0, %error, "refused a connection");
        match error {
            ConnectionError::Closed(reason) => close_with_reason(connection_id, reason, commands),
            _ => commands.push(TransportCommand::Close(connection_id)),
        }
        Some(HandshakeOutcome::Refused(error))
    }

    fn handle_message(
        &mut self,
        connection: &mut PendingConnection,
        message: GuestMessage,
        now: Instant,
        commands: &mut Vec<TransportCommand>,
    ) -> Result<(), ConnectionError> {
        let connection_id = connection.info.connection_id;
        let direct_peer = connection.info.direct_peer.ok_or(CloseReason::InviteOnly);
        match (&connection.state, message) {
            (HandshakeState::AwaitingMessage, GuestMessage::Authenticate(_) | GuestMessage::Spectate { .. }) => {
                return Err(CloseReason::Revoked.into());
            }
            (HandshakeState::AwaitingMessage, GuestMessage::JoinRequest { commitment, name }) => {
                direct_peer.and(self.check_join_allowed())?;
                // The request is counted first: with the challenge, a peer can compute the code and disconnect.
                if !self.join_request_limiter.try_acquire(1, now) {
                    return Err(CloseReason::Busy.into());
                }
                let nonce = generate_random_bytes();
                commands
                    .push(TransportCommand::Send(connection_id, codec::encode_frame(&HostMessage::Challenge(nonce))));
                connection.state = HandshakeState::Challenged {
                    commitment,
                    name: sanitize_line(&name, limits::MAX_NAME_CHARS),
                    nonce,
                };
            }
            (
                HandshakeState::Challenged { commitment: expected_commitment, name, nonce },
                GuestMessage::RevealNonce(guest_nonce),
            ) if compute_commitment(&direct_peer?.1, &guest_nonce) == *expected_commitment => {
                let (peer, binding) = direct_peer?;
                self.check_join_allowed()?;
                let peer_address = SocketAddr::new(peer.ip().to_canonical(), peer.port());
                let code = VerificationCode::new(&binding, &guest_nonce, nonce);
                connection.state =
                    HandshakeState::AwaitingApproval(JoinRequest { name: name.clone(), peer_address, code });
                connection.deadline = now + limits::JOIN_REQUEST_TIMEOUT;
            }
            (_, GuestMessage::Leave) => return Err(ConnectionError::ClosedByPeer),
            _ => return Err(ProtocolViolation::UnexpectedMessage.into()),
        }
        Ok(())
    }

    fn check_join_allowed(&self) -> Result<(), CloseReason> {
        match self.join_policy {
            _ if self.is_seat_taken => Err(CloseReason::SeatTaken),
            JoinPolicy::TurnAway => Err(CloseReason::InviteOnly),
            _ if self.get_join_request().is_some() => Err(CloseReason::Busy),
            _ => Ok(()),
        }
    }

    /// Returns the join request that awaits approval. There is at most one.
    pub fn get_join_request(&self) -> Option<&JoinRequest> {
        self.pending_connections.iter().find_map(PendingConnection::get_join_request)
    }

    /// Removes the request with `code`, so that an approval cannot apply to a later request than the displayed one.
    pub fn take_join_request(&mut self, code: VerificationCode) -> Option<PendingConnection> {
        self.take_connection(|connection| connection.get_join_request().is_some_and(|request| request.code == code))
    }

    pub fn remove_connection(&mut self, connection_id: ConnectionId) {
        self.pending_connections.retain(|connection| connection.info.connection_id != connection_id);
    }

    pub fn get_deadline(&self) -> Option<Instant> {
        self.pending_connections.iter().map(|connection| connection.deadline).min()
    }

    pub fn expire_connections(&mut self, now: Instant, commands: &mut Vec<TransportCommand>) {
        while let Some(expired) = self.take_connection(|connection| connection.deadline <= now) {
            tracing::info!(link = expired.info.connection_id.0, "the admission of a connection timed out");
            match expired.state {
                HandshakeState::AwaitingApproval(_) => {
                    close_with_reason(expired.info.connection_id, CloseReason::Unanswered, commands)
                }
                _ => commands.push(TransportCommand::Close(expired.info.connection_id)),
            }
        }
    }

    pub fn occupy_seat(&mut self, commands: &mut Vec<TransportCommand>) {
        self.is_seat_taken = true;
        if let Some(requester) = self.take_connection(|connection| connection.get_join_request().is_some()) {
            close_with_reason(requester.info.connection_id, CloseReason::SeatTaken, commands);
        }
    }

    fn take_connection(&mut self, predicate: impl Fn(&PendingConnection) -> bool) -> Option<PendingConnection> {
        Some(self.pending_connections.remove(self.pending_connections.iter().position(predicate)?))
    }
}

impl PendingConnection {
    fn get_join_request(&self) -> Option<&JoinRequest> {
        if let HandshakeState::AwaitingApproval(request) = &self.state { Some(request) } else { None }
    }
}

pub fn close_with_reason(connection_id: ConnectionId, reason: CloseReason, commands: &mut Vec<TransportCommand>) {
    commands.extend([
        TransportCommand::Send(connection_id, codec::encode_frame(&HostMessage::Close(reason))),
        TransportCommand::Close(connection_id),
    ]);
}
