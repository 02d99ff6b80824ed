//! The session's side of an online game: the state and logic common to host and guest.

mod assistance;
mod guest;
mod host;
mod lifecycle;
mod log_file;
mod messaging;
mod port_mapping;
mod presentation_throttle;
mod resume;
mod status;
mod summary;
#[cfg(test)]
mod tests;
mod turns;

use std::time::{Duration, Instant};

pub(super) use guest::GuestRole;
pub use host::{HostAction, HostOptions, HostRole};
pub use port_mapping::PortMappingState;
pub(super) use resume::{HostedGame, ResumeState, SavedOnlineGame};
pub use summary::OnlineSummary;

use super::jobs::Jobs;
use super::{LocalControl, SessionError, SessionEvent, SessionNotice, SessionOptions, SessionWarning};
use crate::game::{Annotation, Game, GameCommand, GameEvent};
use crate::net::{
    CommandLog, ConnectionError, DeclaredAssistance, Guest, Host, JoinPolicy, Participants, Presentation,
    PresentationUpdate, PresentedBoard, PresenterRole, VerificationCode,
};
use crate::net::{
    ConnectionId, JoinTarget, MatchOptions, NetworkPath, PeerStatus, RequestError, RequestId, Transport,
    TransportCommand, TransportKind,
};
use crate::net::{TransportEvent, WakeCallback, limits};
use crate::plane::Point;
use crate::rules::Colour;
use crate::storage::AutosaveFile;
use assistance::AssistanceTracker;
use presentation_throttle::PresentationThrottle;
use resume::ResumeFile;

/// The polling interval while packets are arriving.
const ACTIVE_POLL_INTERVAL: Duration = Duration::from_secs(1);
/// The polling interval while the peer is silent. It is shorter, so that the clocks restart promptly.
const SILENT_POLL_INTERVAL: Duration = Duration::from_millis(250);

/// An event of the connection that the session must handle.
pub(super) enum OnlineEvent {
    /// A transport event was consumed, and more may be queued.
    Read,
    /// A guest's command, which must be validated and answered before the next poll.
    Request(RequestId, GameCommand),
    /// The host has changed this guest's game.
    Changed(Vec<GameEvent>),
    /// This guest has adopted the host's game. If an autosave file is given, the game continues in it.
    Synchronised(Vec<GameEvent>, Option<AutosaveFile>, Vec<SessionEvent>),
    /// This host has added a presenter's variation, which must be saved before it is sent.
    VariationAdded,
    Notify(SessionEvent),
    Ended(ConnectionError),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OnlineStatus {
    pub is_host: bool,
    pub peer_status: PeerStatus,
    pub round_trip: Option<Duration>,
    pub path: Option<NetworkPath>,
    /// Whether a relay is connected at present.
    pub has_relay: bool,
    /// The time since the connection was lost.
    pub downtime: Option<Duration>,
    /// The code that a guest who requested to join compares with the one on the host's screen.
    pub verification_code: Option<VerificationCode>,
    /// The match options. A guest has `None` until it has joined.
    pub match_options: Option<MatchOptions>,
}

pub(super) enum StartMode<'a> {
    Host(&'a HostOptions),
    /// Joins the target under the given player name.
    Join(JoinTarget, &'a str),
    /// Resumes a stored game. The policy replaces the stored one, unless that admits the first request.
    Resume(ResumeState, JoinPolicy),
}

enum OnlineRole {
    Host(Box<HostRole>),
    Guest(Box<GuestRole>),
}

pub(super) struct OnlineSession {
    role: OnlineRole,
    network: TransportKind,
    transport: Box<dyn Transport>,
    resume_file: ResumeFile,
    throttle: PresentationThrottle,
    /// This player's name, and the epoch of the game that had it.
    own_name: (String, u64),
    assistance: AssistanceTracker,
    /// The number of packets received from the peer, and the time at which it last changed.
    last_received: (Option<u64>, Instant),
    is_silent: bool,
    lost_at: Option<Instant>,
    has_more_to_read: bool,
    /// The last warning, stored so that a recurring one is reported once.
    last_warning: Option<SessionWarning>,
    has_reported_relay_error: bool,
}

impl OnlineSession {
    /// Starts the transport in `mode`. `autosave_file` belongs to `game`. Fails if it cannot start or listen.
    pub fn new(
        mode: StartMode,
        game: &mut Game,
        autosave_file: Option<&AutosaveFile>,
        options: &SessionOptions,
        wake: WakeCallback,
        now: Instant,
    ) -> Result<Self, ConnectionError> {
        let mut transport = options.network.start_transport(wake)?;
        let role = match mode {
            StartMode::Host(host_options) => {
                OnlineRole::Host(HostRole::from_options(host_options, game, &mut *transport)?.into())
            }
            StartMode::Join(target, name) => {
                OnlineRole::Guest(GuestRole::new(target, name, options.data_directory.as_ref(), now).into())
            }
            StartMode::Resume(ResumeState::Host(mut hosted_game), join_policy) => {
                hosted_game.join_policy = if hosted_game.join_policy == JoinPolicy::AdmitFirst {
                    hosted_game.join_policy
                } else {
                    join_policy
                };
                OnlineRole::Host(HostRole::start_hosting(hosted_game, autosave_file, game, &mut *transport)?.into())
            }
            StartMode::Resume(ResumeState::Guest { invite, match_options, name }, _) => {
                OnlineRole::Guest(GuestRole::resume(invite, match_options, &name, autosave_file, game, now).into())
            }
        };
        Ok(Self {
            role,
            network: options.network.clone(),
            transport,
            resume_file: ResumeFile::new(options.data_directory.clone()),
            throttle: PresentationThrottle::default(),
            own_name: Default::default(),
            assistance: AssistanceTracker::default(),
            last_received: (None, now),
            is_silent: false,
            lost_at: None,
            has_more_to_read: true,
            last_warning: None,
            has_reported_relay_error: false,
        })
    }

    pub fn as_host_role(&self) -> Option<&HostRole> {
        if let OnlineRole::Host(host_role) = &self.role { Some(host_role) } else { None }
    }

    pub fn as_guest_role(&self) -> Option<&GuestRole> {
        if let OnlineRole::Guest(guest_role) = &self.role { Some(guest_role) } else { None }
    }

    pub fn as_host_mut(&mut self) -> Option<&mut Host> {
        if let OnlineRole::Host(host_role) = &mut self.role { Some(&mut host_role.host) } else { None }
    }

    pub fn as_guest_mut(&mut self) -> Option<&mut Guest> {
        if let OnlineRole::Guest(guest_role) = &mut self.role { Some(&mut guest_role.guest) } else { None }
    }

    /// Returns the match options, or `None` for a guest that has not joined yet.
    pub fn get_match_options(&self) -> Option<MatchOptions> {
        match &self.role {
            OnlineRole::Host(host_role) => Some(host_role.host.match_options()),
            OnlineRole::Guest(guest_role) => {
                guest_role.guest.match_options().filter(|_| self.get_peer_status() != PeerStatus::Waiting)
            }
        }
    }

    pub fn get_local_control(&self) -> LocalControl {
        let get_own_colour = |match_options: MatchOptions| {
            if self.as_host_role().is_some() { match_options.host } else { match_options.get_guest_colour() }
        };
        match self.get_match_options() {
            Some(_) if self.as_guest_role().is_some_and(|guest_role| guest_role.guest.is_spectator()) => {
                LocalControl::Spectating
            }
            match_options => match_options.map(get_own_colour).map_or(LocalControl::Both, LocalControl::Side),
        }
    }

    pub fn get_peer_status(&self) -> PeerStatus {
        match &self.role {
            OnlineRole::Host(host_role) => host_role.host.get_peer_status(),
            OnlineRole::Guest(guest_role) => guest_role.guest.connection().get_peer_status(),
        }
    }

    pub fn get_status(&self, now: Instant) -> OnlineStatus {
        let stats = self.get_connection_id().and_then(|connection_id| self.transport.get_stats(connection_id));
        OnlineStatus {
            is_host: self.as_host_role().is_some(),
            peer_status: self.get_peer_status(),
            round_trip: stats.map(|stats| stats.round_trip_time),
            path: stats.map(|stats| stats.path),
            has_relay: self.transport.has_relay(),
            downtime: self.lost_at.map(|lost_at| now.saturating_duration_since(lost_at)),
            verification_code: self
                .as_guest_role()
                .and_then(|guest_role| guest_role.guest.connection().get_verification_code()),
            match_options: self.get_match_options(),
        }
    }

    /// Returns whether the peer is connected and packets are arriving.
    pub fn is_up(&self) -> bool {
        self.get_connection_id().is_some() && !self.is_silent
    }

    pub fn get_participants(&self) -> &Participants {
        match &self.role {
            OnlineRole::Host(host_role) => host_role.host.participants(),
            OnlineRole::Guest(guest_role) => guest_role.guest.participants(),
        }
    }

    pub fn check_can_present(&self, game: &Game) -> Result<(), SessionError> {
        let has_followers = match &self.role {
            OnlineRole::Host(host_role) => host_role.host.has_followers(),
            OnlineRole::Guest(guest_role) if guest_role.guest.is_spectator() => return Err(SessionError::Spectating),
            OnlineRole::Guest(_) => self.get_connection_id().is_some(),
        };
        let match_options = self.get_match_options().filter(|_| has_followers).ok_or(SessionError::NoFollowers)?;
        if Presentation::is_allowed(game, match_options) { Ok(()) } else { Err(SessionError::PresentationNotAllowed) }
    }

    pub fn set_presenting(&mut self, is_presenting: bool, game: &Game) {
        let presenter = if self.as_host_role().is_some() { PresenterRole::Host } else { PresenterRole::Guest };
        self.update_presentation(PresentationUpdate::Presenter(is_presenting.then_some(presenter)), game);
    }

    pub fn present_board(&mut self, board: PresentedBoard, pointer: Option<Point>) {
        let presentation = self.get_participants().presentation.clone();
        self.throttle.queue_update(&presentation, board, pointer);
    }

    /// Returns the command that restores the local player's name in a new game, which starts without names.
    pub fn create_rename_command(&mut self, game: &Game) -> Option<GameCommand> {
        let LocalControl::Side(own_colour) = self.get_local_control() else { return None };
        let (name, epoch) =
            std::mem::replace(&mut self.own_name, (game.record().names[own_colour].clone(), game.epoch()));
        create_name_command(game, own_colour, &name).filter(|_| epoch != game.epoch() && self.own_name.0.is_empty())
    }

    pub fn get_deadline(&self, now: Instant) -> Option<Instant> {
        let deadline = match &self.role {
            _ if self.has_more_to_read => Some(now),
            OnlineRole::Host(host_role) => host_role.get_deadline(),
            OnlineRole::Guest(guest_role) => guest_role.guest.connection().get_deadline(),
        };
        deadline
            .into_iter()
            .chain(self.throttle.get_deadline(now))
            .chain(
                self.get_connection_id()
                    .map(|_| now + if self.is_silent { SILENT_POLL_INTERVAL } else { ACTIVE_POLL_INTERVAL }),
            )
            .min()
    }

    /// Returns the next event. A host sends `elapsed_on_move` to its guest; a guest overwrites it on receipt.
    pub fn poll(
        &mut self,
        game: &mut Game,
        elapsed_on_move: &mut Duration,
        jobs: &mut Jobs,
        now: Instant,
    ) -> Option<OnlineEvent> {
        if self.throttle.get_deadline(now).is_some() {
            let presentation = self.get_participants().presentation.clone();
            for update in self.throttle.take_updates(&presentation, now) {
                self.update_presentation(update, game);
            }
        }
        let was_up = self.is_up();
        let event = match &mut self.role {
            OnlineRole::Host(host_role) => host_role.poll(game, jobs, now),
            OnlineRole::Guest(guest_role) => guest_role.poll(game, elapsed_on_move, now),
        };
        let event = event.or_else(|| self.read_transport_event(game, now)).or_else(|| self.report_relay_error());
        self.has_more_to_read = event.is_some();
        self.lost_at = self.lost_at.or(Some(now)).filter(|_| self.get_connection_id().is_none());
        let has_connected = matches!(
            event,
            Some(OnlineEvent::Synchronised(..) | OnlineEvent::Notify(SessionEvent::Notice(SessionNotice::GuestJoined)))
        );
        if has_connected {
            self.assistance.begin_connection();
            (self.last_warning, self.last_received, self.is_silent) = (None, (None, now), false);
        }
        let have_clocks_changed = has_connected || was_up != self.is_up();
        if let OnlineRole::Host(host_role) = &mut self.role {
            if have_clocks_changed {
                host_role.host.send_elapsed_time(*elapsed_on_move);
            }
            host_role.update_announcement(game, &self.network);
        }
        match event? {
            OnlineEvent::Notify(SessionEvent::Warning(warning)) => {
                Some(self.deduplicate_warning(warning).map_or(OnlineEvent::Read, OnlineEvent::Notify))
            }
            other => Some(other),
        }
    }

    pub fn send_chat(&mut self, text: &str, now: Instant) -> Result<(), RequestError> {
        match &mut self.role {
            OnlineRole::Host(host_role) => host_role.host.send_chat(text, now),
            OnlineRole::Guest(guest_role) => guest_role.guest.send_chat(text, now),
        }
    }

    /// Sends `assistance` to the peer if it differs from the last declaration.
    pub fn declare_assistance(&mut self, assistance: DeclaredAssistance, game: &Game) {
        match (self.assistance.update(assistance, game), &mut self.role) {
            (Some(assistance), OnlineRole::Host(host_role)) => host_role.host.send_assistance(assistance),
            (Some(assistance), OnlineRole::Guest(guest_role)) => guest_role.guest.send_assistance(assistance),
            (None, _) => {}
        }
    }

    pub fn apply_host_action(&mut self, action: HostAction, game: &Game, jobs: &mut Jobs) -> Result<(), SessionError> {
        let OnlineRole::Host(host_role) = &mut self.role else { return Err(SessionError::Offline) };
        host_role.apply_action(action, game, &*self.transport, jobs)
    }

    /// Writes the resume state and then sends the queued messages. Returns a warning if a write failed.
    pub fn flush_messages(
        &mut self,
        autosave_file: Option<&AutosaveFile>,
        game: &Game,
        now: Instant,
    ) -> Option<SessionEvent> {
        let failure = autosave_file
            .zip(self.to_resume_state())
            .and_then(|(autosave_file, state)| self.resume_file.write_state(autosave_file, state, now).err());
        let commands = match &mut self.role {
            OnlineRole::Host(host_role) => host_role.host.take_commands(),
            OnlineRole::Guest(guest_role) => guest_role.guest.take_commands(),
        };
        for command in commands {
            self.transport.execute_command(command);
        }
        // These files are written after sending, so that they add no latency to a move.
        let has_joined = self.get_match_options().is_some();
        let request_warning = match (autosave_file.filter(|_| has_joined), &mut self.role) {
            (Some(autosave_file), OnlineRole::Host(host_role)) => {
                self.resume_file.write_chat(autosave_file, host_role.host.participants().chat.lines());
                host_role.store_log(autosave_file, game);
                None
            }
            (Some(autosave_file), OnlineRole::Guest(guest_role)) => guest_role.store_log(autosave_file, game),
            (None, _) => None,
        };
        self.deduplicate_warning(
            failure.map(|error| SessionWarning::InviteNotSaved(error.to_string())).or(request_warning)?,
        )
    }

    /// Notifies the peer that this side has left permanently.
    pub fn leave(&mut self, jobs: &mut Jobs) {
        match &mut self.role {
            OnlineRole::Host(host_role) => host_role.leave(jobs),
            OnlineRole::Guest(guest_role) => guest_role.guest.leave_game(),
        }
    }

    /// Notifies the peer that this side has put the game aside.
    pub fn suspend(&mut self, jobs: &mut Jobs) {
        match &mut self.role {
            OnlineRole::Host(host_role) => host_role.suspend(jobs),
            OnlineRole::Guest(guest_role) => guest_role.guest.suspend_game(),
        }
    }

    fn copy_log(&self) -> CommandLog {
        match &self.role {
            OnlineRole::Host(host_role) => CommandLog::Host(host_role.host.log().clone()),
            OnlineRole::Guest(guest_role) => CommandLog::Guest(guest_role.guest.log().clone()),
        }
    }

    pub fn deduplicate_warning(&mut self, warning: SessionWarning) -> Option<SessionEvent> {
        (self.last_warning.replace(warning.clone()).as_ref() != Some(&warning))
            .then_some(SessionEvent::Warning(warning))
    }

    fn get_connection_id(&self) -> Option<ConnectionId> {
        match &self.role {
            OnlineRole::Host(host_role) => host_role.host.get_connection_id(),
            OnlineRole::Guest(guest_role) => guest_role.guest.connection().get_connection_id(),
        }
    }

    fn update_presentation(&mut self, update: PresentationUpdate, game: &Game) {
        match &mut self.role {
            OnlineRole::Host(host_role) => host_role.host.update_presentation(PresenterRole::Host, update, game),
            OnlineRole::Guest(guest_role) => guest_role.guest.update_presentation(update, game),
        }
    }

    fn read_transport_event(&mut self, game: &Game, now: Instant) -> Option<OnlineEvent> {
        let event = self.transport.next_event().or_else(|| self.check_idle_timeout(now))?;
        match &mut self.role {
            OnlineRole::Host(host_role) => host_role.host.handle_event(event, game, now),
            OnlineRole::Guest(guest_role) => guest_role.guest.handle_event(event, now),
        }
        Some(OnlineEvent::Read)
    }

    /// Reports a relay error to a host once. A guest receives the error when its dial fails.
    fn report_relay_error(&mut self) -> Option<OnlineEvent> {
        if self.as_host_role().is_none() || self.has_reported_relay_error {
            return None;
        }
        let error = self.transport.get_relay_error()?;
        self.has_reported_relay_error = true;
        Some(OnlineEvent::Notify(SessionEvent::Warning(SessionWarning::Error(error.into()))))
    }

    /// Tracks received packets: a short silence stops the clocks, and a long one closes the connection.
    fn check_idle_timeout(&mut self, now: Instant) -> Option<TransportEvent> {
        let connection_id = self.get_connection_id()?;
        let packet_count = self.transport.get_stats(connection_id).map(|stats| stats.received_packet_count);
        if packet_count != self.last_received.0 {
            self.last_received = (packet_count, now);
        }
        self.is_silent = now >= self.last_received.1 + limits::CLOCK_PAUSE_TIMEOUT;
        (now >= self.last_received.1 + limits::CONNECTION_LOSS_TIMEOUT).then(|| {
            tracing::info!(link = connection_id.0, timeout = ?limits::CONNECTION_LOSS_TIMEOUT, "closing a connection that receives no packets");
            self.transport.execute_command(TransportCommand::Close(connection_id));
            TransportEvent::Closed(connection_id)
        })
    }

    fn to_resume_state(&self) -> Option<ResumeState> {
        Some(match &self.role {
            OnlineRole::Host(host_role) => ResumeState::Host(host_role.to_hosted_game()),
            OnlineRole::Guest(guest_role) => {
                let connection = guest_role.guest.connection();
                ResumeState::Guest {
                    invite: connection.get_invite()?.clone(),
                    match_options: self.get_match_options()?,
                    name: connection.name().into(),
                }
            }
        })
    }
}

/// Returns the command that names `own_colour`, if a change is needed. A finished game retains existing names.
pub(super) fn create_name_command(game: &Game, own_colour: Colour, name: &str) -> Option<GameCommand> {
    let name = name.trim();
    let current_name = &game.record().names[own_colour];
    let needs_update = !name.is_empty()
        && name != current_name
        && (current_name.is_empty() || game.record().get_sgf_result().is_none());
    needs_update.then(|| GameCommand::Annotate(Annotation::Name(own_colour, name.into())))
}
