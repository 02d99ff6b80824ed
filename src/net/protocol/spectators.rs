//! The spectators of a hosted game. They receive every change, and may send only chat lines.

use std::time::Instant;

use super::chat::{ChatAuthor, ChatLine, ChatRateLimiter};
use super::codec::{self, FrameDecoder};
use super::handshake::{PendingConnection, close_with_reason};
use super::message::{GuestMessage, HostMessage};
use crate::net::limits::{self, RateLimiter};
use crate::net::{CloseReason, ConnectionId, TransportCommand};

#[derive(Debug)]
struct Spectator {
    connection_id: ConnectionId,
    name: String,
    decoder: FrameDecoder,
    chat_limiter: ChatRateLimiter,
}

#[derive(Debug)]
pub struct Spectators {
    spectators: Vec<Spectator>,
    /// The number of joins so far, which is used to name a spectator whose name is empty.
    join_count: usize,
    /// All spectators share these two limiters, so that their total load on the players is bounded.
    join_limiter: RateLimiter,
    chat_limiter: RateLimiter,
    has_changed: bool,
    /// The frames that are queued for all spectators, and the time at which they are due.
    pending_frames: Option<(Vec<u8>, Instant)>,
    /// The time of the last call to `flush_if_due` or `add_spectator`.
    now: Option<Instant>,
    /// These commands are executed after all commands for the guest.
    commands: Vec<TransportCommand>,
}

impl Default for Spectators {
    fn default() -> Self {
        let join_limiter = RateLimiter::new(limits::SPECTATOR_JOIN_RATE);
        let chat_limiter = RateLimiter::new(limits::SPECTATOR_CHAT_RATE);
        Self {
            spectators: Vec::new(),
            join_count: 0,
            join_limiter,
            chat_limiter,
            has_changed: false,
            pending_frames: None,
            now: None,
            commands: Vec::new(),
        }
    }
}

impl Spectators {
    pub fn list_names(&self) -> Vec<String> {
        self.spectators.iter().map(|spectator| spectator.name.clone()).collect()
    }

    pub fn contains(&self, connection_id: ConnectionId) -> bool {
        self.spectators.iter().any(|spectator| spectator.connection_id == connection_id)
    }

    /// Returns whether a spectator has joined or left since the previous call.
    pub fn take_changed_flag(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub fn take_commands(&mut self) -> Vec<TransportCommand> {
        std::mem::take(&mut self.commands)
    }

    /// Admits `connection` unless a limit is reached. `welcome` returns the initial frames, if the game fits.
    pub fn add_spectator(
        &mut self,
        connection: PendingConnection,
        name: String,
        now: Instant,
        welcome: impl FnOnce() -> Option<Vec<u8>>,
    ) {
        let connection_id = connection.info.connection_id;
        if self.spectators.len() >= limits::MAX_SPECTATORS {
            return close_with_reason(connection_id, CloseReason::SpectatorLimit, &mut self.commands);
        }
        if !self.join_limiter.try_acquire(1, now) {
            return self.commands.push(TransportCommand::Close(connection_id));
        }
        let Some(welcome) = welcome() else {
            return close_with_reason(connection_id, CloseReason::TooLarge, &mut self.commands);
        };
        // The snapshot already includes the pending frames, so they are flushed before the spectator is added.
        self.flush_frames();
        self.now = Some(now);
        self.join_count += 1;
        let name = if name.is_empty() { format!("#{}", self.join_count) } else { name };
        self.commands.push(TransportCommand::Send(connection_id, welcome));
        self.spectators.push(Spectator {
            connection_id,
            name,
            decoder: connection.decoder,
            chat_limiter: ChatRateLimiter::default(),
        });
        self.has_changed = true;
    }

    /// Returns the chat lines in `bytes`. A spectator that sends another message or exceeds its rate is disconnected.
    pub fn handle_bytes(&mut self, connection_id: ConnectionId, bytes: &[u8], now: Instant) -> Vec<ChatLine> {
        let Some(spectator) = self.spectators.iter_mut().find(|spectator| spectator.connection_id == connection_id)
        else {
            return Vec::new();
        };
        spectator.decoder.push(bytes);
        let mut lines = Vec::new();
        loop {
            let text = match spectator.decoder.decode_next(limits::MAX_SPECTATOR_MESSAGE_BYTES) {
                Ok(None) => return lines,
                Ok(Some((GuestMessage::Chat(text), _))) => spectator.chat_limiter.check_incoming(&text, now).ok(),
                _ => None,
            };
            let Some(text) = text else { break };
            if !text.is_empty() && self.chat_limiter.try_acquire(1, now) {
                lines.push(ChatLine { speaker: ChatAuthor::Watcher(spectator.name.clone()), text });
            }
        }
        tracing::info!(
            link = connection_id.0,
            "disconnected a watcher for an invalid message or for exceeding the chat rate"
        );
        self.commands.push(TransportCommand::Close(connection_id));
        self.remove_spectator(connection_id);
        lines
    }

    pub fn remove_spectator(&mut self, connection_id: ConnectionId) {
        self.has_changed |= self.contains(connection_id);
        self.spectators.retain(|spectator| spectator.connection_id != connection_id);
    }

    pub fn broadcast_message(&mut self, message: &HostMessage) {
        if let Some(now) = self.now.filter(|_| !self.spectators.is_empty()) {
            self.pending_frames
                .get_or_insert((Vec::new(), now + limits::SPECTATOR_DELAY))
                .0
                .extend(codec::encode_frame(message));
        }
    }

    pub fn get_deadline(&self) -> Option<Instant> {
        self.pending_frames.as_ref().map(|&(_, deadline)| deadline)
    }

    pub fn flush_if_due(&mut self, now: Instant) {
        self.now = Some(now);
        if self.get_deadline().is_some_and(|deadline| deadline <= now) {
            self.flush_frames();
        }
    }

    fn flush_frames(&mut self) {
        if let Some((pending_frames, _)) = self.pending_frames.take() {
            self.commands.extend(
                self.spectators
                    .iter()
                    .map(|spectator| TransportCommand::Send(spectator.connection_id, pending_frames.clone())),
            );
        }
    }

    /// Disconnects all spectators. If `reason` is `None`, they reconnect automatically.
    pub fn disconnect_all(&mut self, reason: Option<CloseReason>) {
        self.flush_frames();
        self.has_changed |= !self.spectators.is_empty();
        for Spectator { connection_id, .. } in self.spectators.drain(..) {
            match reason {
                Some(reason) => close_with_reason(connection_id, reason, &mut self.commands),
                None => self.commands.push(TransportCommand::Close(connection_id)),
            }
        }
    }
}
