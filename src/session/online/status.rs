//! Read-only queries about the session's connection and its participants.

use std::sync::LazyLock;

use super::{GuestRole, HostRole, OnlineSession, OnlineStatus};
use crate::game::GamePhase;
use crate::net::{AllowedAssistance, JoinRequest, Participants, PeerStatus};
use crate::rules::{Colour, Stone};
use crate::session::{Session, SessionError};

impl Session {
    /// Returns the connection status, or `None` if the session is offline.
    pub fn get_online_status(&self) -> Option<OnlineStatus> {
        self.online.as_ref().map(|online| online.get_status(self.now))
    }

    /// Returns the assistance that the host allows. Offline, on the free board and after the game, all is allowed.
    pub fn get_allowed_assistance(&self) -> AllowedAssistance {
        self.online
            .as_ref()
            .and_then(OnlineSession::get_match_options)
            .filter(|_| self.is_live_online())
            .map_or(AllowedAssistance::ALL, |match_options| match_options.aids)
    }

    pub fn get_host_role(&self) -> Option<&HostRole> {
        self.online.as_ref()?.as_host_role()
    }

    /// Returns the player invite, or `None` unless this session is hosting.
    #[cfg(feature = "internals")]
    pub fn create_invite(&self) -> Option<crate::net::Invite> {
        self.get_host_role().map(HostRole::create_invite)
    }

    /// Returns the state shared by the participants, which is empty offline.
    pub fn get_participants(&self) -> &Participants {
        static NO_PARTICIPANTS: LazyLock<Participants> = LazyLock::new(Participants::default);
        self.online.as_ref().map_or(&NO_PARTICIPANTS, OnlineSession::get_participants)
    }

    /// Returns the colour of the presenting player, if any.
    pub fn get_presenter_colour(&self) -> Option<Colour> {
        Some(self.online.as_ref()?.get_match_options()?.get_colour_of(self.get_participants().presentation.presenter?))
    }

    pub fn is_presenting(&self) -> bool {
        self.get_presenter_colour().is_some_and(|side| self.seats.is_local(side))
    }

    pub fn check_can_present(&self) -> Result<(), SessionError> {
        self.online.as_ref().ok_or(SessionError::Offline)?.check_can_present(&self.game)
    }

    /// Returns the join request that awaits [`super::HostAction::AnswerJoinRequest`], if any.
    pub fn get_join_request(&self) -> Option<&JoinRequest> {
        self.get_host_role()?.host.get_join_request()
    }

    /// Returns the stones that this guest has played and the host has not confirmed yet.
    pub fn get_pending_stones(&self) -> Vec<Stone> {
        self.online
            .as_ref()
            .and_then(OnlineSession::as_guest_role)
            .map(GuestRole::get_pending_stones)
            .unwrap_or_default()
    }

    /// Returns whether a request of this guest is unanswered. A rejection emits `SessionEvent::Rejected`.
    pub fn is_awaiting_host(&self) -> bool {
        self.online
            .as_ref()
            .and_then(OnlineSession::as_guest_role)
            .is_some_and(|guest_role| guest_role.guest.is_awaiting_response())
    }

    /// Returns whether this computer plays one colour of an online game in progress.
    pub(in crate::session) fn is_live_online(&self) -> bool {
        self.seats.get_own_colour().is_some()
            && matches!(self.game.get_state().phase, GamePhase::Playing | GamePhase::Marking)
    }

    /// Returns whether the session is offline or hosting without a guest, so that replacing the game needs no consent.
    pub(in crate::session) fn has_no_peer(&self) -> bool {
        self.online
            .as_ref()
            .is_none_or(|online| online.as_host_role().is_some() && online.get_peer_status() == PeerStatus::Waiting)
    }

    pub(in crate::session) fn is_connection_usable(&self) -> bool {
        self.online.as_ref().is_none_or(OnlineSession::is_up) && !self.is_awaiting_host()
    }
}
