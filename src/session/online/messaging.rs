//! Sends the session's messages to the peer, and handles the peer's.

use std::time::{Duration, Instant};

use super::{HostAction, OnlineEvent, OnlineSession};
use crate::game::{Actor, GameCommand, GameEvent, GamePhase};
use crate::net::{ConnectionError, DeclaredAssistance, PresentedBoard, RequestId};
use crate::plane::Point;
use crate::rules::Colour;
use crate::session::{BotPacing, Session, SessionError, SessionEvent, SessionWarning};

/// The maximum time that one step spends on incoming messages, so that a backlog cannot freeze the front end.
const MAX_POLL_TIME: Duration = Duration::from_millis(20);

impl Session {
    pub fn apply_host_action(&mut self, action: HostAction) -> Result<(), SessionError> {
        self.online.as_mut().ok_or(SessionError::Offline)?.apply_host_action(action, &self.game, &mut self.jobs)?;
        self.step_online();
        Ok(())
    }

    /// Starts presenting, which takes over from the other player, or stops presenting.
    pub fn set_presenting(&mut self, is_presenting: bool) {
        if let Some(online) = &mut self.online {
            online.set_presenting(is_presenting, &self.game);
            self.step_online();
        }
    }

    /// Queues the presenter's `board` and `pointer`, which a later step sends.
    pub fn present_board(&mut self, board: PresentedBoard, pointer: Option<Point>) {
        if let Some(online) = &mut self.online {
            online.present_board(board, pointer);
        }
    }

    /// Discards the guest's requests that are queued while the connection is down.
    pub fn withdraw_pending_requests(&mut self) {
        if let Some(guest) = self.online.as_mut().and_then(OnlineSession::as_guest_mut) {
            guest.cancel_pending_requests();
            self.step_online();
        }
    }

    /// Sends `text` as a chat line unless it is blank. Fails if the session is offline or the line is rejected.
    pub fn send_chat(&mut self, text: &str) -> Result<(), SessionError> {
        let online = self.online.as_mut().ok_or(SessionError::Offline)?;
        if !text.trim().is_empty() {
            online.send_chat(text, self.now)?;
            self.flush_messages();
        }
        Ok(())
    }

    pub(in crate::session) fn step_online(&mut self) {
        let deadline = Instant::now() + MAX_POLL_TIME;
        while let Some(online) = &mut self.online
            && let Some(event) = online.poll(&mut self.game, &mut self.clocks.elapsed_on_move, &mut self.jobs, self.now)
        {
            self.handle_online_event(event);
            self.flush_messages();
            if Instant::now() >= deadline {
                break;
            }
        }
        if let Some(rename_command) = self.online.as_mut().and_then(|online| online.create_rename_command(&self.game))
            && let Err(error) = self.dispatch_command(rename_command)
        {
            tracing::warn!(%error, "cannot set the player name");
        }
        self.predict_requests();
        self.declare_assistance();
    }

    /// Applies a disconnected guest's requests to its game. GTP instead waits for the host's answer to each command.
    pub(in crate::session) fn predict_requests(&mut self) {
        if let Some(guest) = self.online.as_mut().and_then(OnlineSession::as_guest_mut)
            && self.options.pacing != BotPacing::OnRequest
        {
            let events = guest.predict_requests(&mut self.game);
            if !events.is_empty() {
                self.apply_events(events);
            }
        }
    }

    fn handle_online_event(&mut self, event: OnlineEvent) {
        match event {
            OnlineEvent::Read => {}
            OnlineEvent::Request(id, command) => self.handle_guest_request(id, command),
            OnlineEvent::Changed(events) => self.apply_events(events),
            OnlineEvent::Synchronised(events, autosave_file, notifications) => {
                self.bots.restart_marking();
                self.apply_events_with_file(autosave_file, events);
                self.schedule_save(Duration::ZERO);
                self.events.extend(notifications);
            }
            OnlineEvent::VariationAdded => {
                self.apply_events(vec![GameEvent::Annotated]);
                self.schedule_save(Duration::ZERO);
            }
            OnlineEvent::Notify(event) => {
                if matches!(event, SessionEvent::Rejected(_)) && self.bots.get_thinking_colour().is_none() {
                    self.bots.cancel_move(self.now);
                }
                self.events.push(event);
            }
            OnlineEvent::Ended(error) => {
                // After any other error, such as a version mismatch, the next launch may be able to reconnect.
                if matches!(error, ConnectionError::Closed(_) | ConnectionError::Violation(_)) {
                    self.remove_resume_files();
                }
                self.go_offline();
                self.events.push(SessionEvent::Disconnected(error));
            }
        }
    }

    fn handle_guest_request(&mut self, id: RequestId, command: GameCommand) {
        let Some(guest) = self.seats.get_own_colour().map(Colour::opponent) else { return };
        // A correct guest validates moves on an identical board. Other commands can race with a change by the host.
        let was_validated =
            matches!(command, GameCommand::Play { .. }) && self.game.get_state().phase != GamePhase::Free;
        let Err(error) = self.execute_command(Actor::Player(guest), Some(id), command) else { return };
        if let Some(online) = self.online.as_mut().filter(|_| was_validated) {
            self.events.extend(online.deduplicate_warning(SessionWarning::GuestMoveRejected(error.clone())));
        }
        if let Some(host) = self.online.as_mut().and_then(OnlineSession::as_host_mut) {
            host.reject_request(id, error.into());
        }
    }

    pub(in crate::session) fn declare_assistance(&mut self) {
        let assistance = match self.seats.get_own_colour() {
            Some(own_colour) if self.seats.is_computer(own_colour) => DeclaredAssistance::Computer,
            Some(own_colour)
                if self.seats.get_adviser(own_colour).get_level().is_some() && self.get_allowed_assistance().advice =>
            {
                DeclaredAssistance::Adviser
            }
            Some(_) if self.analysis.is_assisting() || self.bots.get_thinking_colour().is_some() => {
                DeclaredAssistance::Hints
            }
            _ => DeclaredAssistance::None,
        };
        if let Some(online) = &mut self.online {
            online.declare_assistance(assistance, &self.game);
            self.flush_messages();
        }
    }

    /// Sends the queued messages, unless a background save of the state that they refer to is still running.
    pub(in crate::session) fn flush_messages(&mut self) {
        self.update_clock_stop_reason();
        if let Some(online) = self.online.as_mut().filter(|_| !self.autosave.is_writing()) {
            self.events.extend(online.flush_messages(self.autosave.get_file(), &self.game, self.now));
        }
    }
}
