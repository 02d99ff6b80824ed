//! The GTP commands for online games, and waiting for the peer.

use std::time::Duration;

use super::{ArgumentParser, GtpError, GtpReply, GtpServer, create_error};
use crate::game::{GameCommand, GamePhase};
use crate::net::{ChatAuthor, ChatLine, NetworkPath, PeerStatus};
use crate::record::{GameResult, NodeId, NodeStep, ResultReason};
use crate::rules::{Colour, Move};
use crate::session::{HostAction, HostRole, Session, SessionEvent};

/// How long a command waits for a lost connection, so that the controller always gets a reply.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// The server's state for the remote peer.
pub(super) struct PeerState {
    /// Whether the server started online. If the connection ends, it must then not continue the game offline.
    is_expected: bool,
    /// The peer's move that `genmove` last returned.
    last_reported_move: Option<NodeId>,
}

impl PeerState {
    pub fn from_session(session: &Session) -> Self {
        Self { is_expected: session.get_online_status().is_some(), last_reported_move: None }
    }
}

impl GtpServer {
    pub(super) fn require_connection(&self) -> Result<(), GtpError> {
        if self.peer.is_expected && self.session.get_online_status().is_none() {
            return Err(create_error("the link has ended; save the game with lineless-save, or join again"));
        }
        Ok(())
    }

    /// Submits `command` to the session. Online, it blocks until the host accepts or rejects the command.
    pub(super) fn submit_command(&mut self, command: GameCommand) -> GtpReply {
        self.require_connection()?;
        self.session.submit_command(command)?;
        let mut reply = Ok(String::new());
        while self.session.is_awaiting_host() {
            if self.poll_pending_command() {
                self.session.wait_and_step(POLL_INTERVAL);
            }
            for event in self.session.take_events() {
                match event {
                    SessionEvent::Rejected(rejection) => reply = Err(rejection.into()),
                    other => self.report_event(&other),
                }
            }
        }
        reply
    }

    /// Returns whether a command awaits the host, after withdrawing it if the outage exceeds `RECONNECT_TIMEOUT`.
    pub(super) fn poll_pending_command(&mut self) -> bool {
        if self
            .session
            .get_online_status()
            .and_then(|online| online.downtime)
            .is_some_and(|time| time >= RECONNECT_TIMEOUT)
        {
            self.session.withdraw_pending_requests();
        }
        self.session.is_awaiting_host()
    }

    /// Handles `genmove` for the peer's `colour`: waits while it is the peer's turn, then returns its latest move.
    pub(super) fn wait_for_peer_move(&mut self, colour: Colour, arguments: &mut ArgumentParser) -> GtpReply {
        while self.should_wait_for_peer(colour) {
            self.session.wait_and_step(POLL_INTERVAL);
            self.report_events();
            self.require_connection()?;
        }
        let has_forfeited = |game_result: &GameResult| {
            game_result.winner == Some(colour.opponent())
                && matches!(game_result.reason, ResultReason::Resignation | ResultReason::Timeout)
        };
        if self.get_game().get_game_result().is_some_and(has_forfeited) {
            return Ok("resign".into());
        }
        let create_no_move_error = || create_error(format!("{colour} has not moved, and it is not its turn"));
        let (node, played_move) = self.find_latest_move(colour).ok_or_else(create_no_move_error)?;
        self.peer.last_reported_move = Some(node);
        Ok(arguments.format_move(played_move))
    }

    /// Returns whether it is the turn of `peer`, unless a local forced pass follows a move of `peer` not yet reported.
    fn should_wait_for_peer(&self, peer: Colour) -> bool {
        let state = self.get_game().get_state();
        let has_unreported_move = self.get_game().is_after_forced_pass(peer.opponent())
            && self.find_latest_move(peer).is_some_and(|(node, _)| self.peer.last_reported_move != Some(node));
        matches!(state.phase, GamePhase::Playing | GamePhase::Free) && state.to_move == peer && !has_unreported_move
    }

    /// Returns the latest move of `colour` with its node. A stone added on the free board counts as a move.
    fn find_latest_move(&self, colour: Colour) -> Option<(NodeId, Move)> {
        let record = self.get_game().record();
        let to_move_of_colour = |step: &NodeStep| match (step.get_move(), step.get_effect()?.get_placed_stones()) {
            (Some((mover, played_move)), _) => (mover == colour).then_some(played_move),
            (None, [stone]) => (stone.colour == colour).then_some(Move::Place(stone.at)),
            _ => None,
        };
        record.iter_ancestors(record.head()).find_map(|node| Some((node, to_move_of_colour(record[node].step())?)))
    }

    fn get_host_state(&self) -> Result<&HostRole, GtpError> {
        self.session.get_host_role().ok_or_else(|| create_error("there is no invite; start with --host"))
    }

    pub(super) fn handle_invite(&mut self, _: &mut ArgumentParser) -> GtpReply {
        Ok(self.get_host_state()?.create_invite().to_string())
    }

    pub(super) fn handle_new_invite(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        self.get_host_state()?;
        self.session.apply_host_action(HostAction::NewInvite)?;
        self.handle_invite(arguments)
    }

    pub(super) fn handle_watch_invite(&mut self, _: &mut ArgumentParser) -> GtpReply {
        Ok(self.get_host_state()?.create_spectator_invite().to_string())
    }

    pub(super) fn handle_new_watch_invite(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        self.get_host_state()?;
        self.session.apply_host_action(HostAction::NewSpectatorInvite)?;
        self.handle_watch_invite(arguments)
    }

    pub(super) fn handle_watchers(&mut self, _: &mut ArgumentParser) -> GtpReply {
        Ok(self.session.get_participants().spectator_names.join("\n"))
    }

    pub(super) fn handle_path(&mut self, _: &mut ArgumentParser) -> GtpReply {
        let path = self.session.get_online_status().and_then(|online| online.path);
        Ok(path.map_or("", |path| if path == NetworkPath::Direct { "direct" } else { "relayed" }).into())
    }

    pub(super) fn handle_peer(&mut self, _: &mut ArgumentParser) -> GtpReply {
        Ok(match self.session.get_online_status().map(|online| online.peer_status) {
            None if self.peer.is_expected => "lost",
            None => "none",
            Some(PeerStatus::Waiting) => "waiting",
            Some(PeerStatus::Connected) => "connected",
            Some(PeerStatus::Lost) => "lost",
        }
        .into())
    }

    /// Sends the arguments as a chat message, or replies with the chat history if there are none.
    pub(super) fn handle_chat(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        if arguments.is_empty() {
            let lines =
                self.session.get_participants().chat.lines().iter().map(|ChatLine { speaker, text }| match speaker {
                    ChatAuthor::Host(colour) | ChatAuthor::Guest(colour) => {
                        format!("{}: {text}", colour.to_lowercase_name())
                    }
                    ChatAuthor::Watcher(name) => format!("watcher {name}: {text}"),
                });
            return Ok(lines.collect::<Vec<_>>().join("\n"));
        }
        self.session.send_chat(arguments.take_remaining())?;
        Ok(String::new())
    }
}
