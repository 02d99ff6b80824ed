//! Hosts or joins an online game, and exchanges its chat.

use crate::app::actions::Confirmation;
use crate::app::notifications::Notifications;
use crate::app::presenter::StatusMessage;
use crate::app::{
    Action, ActionResult, App, ChatEntry, DialogPage, FrontendRequest, HostSettings, online_setup, share_text,
};
use crate::net::PeerStatus;
use crate::session::Session;

impl App {
    /// Returns the settings last used in the hosting dialog, and displays a warning if they cannot be read.
    pub fn load_host_settings(&mut self) -> HostSettings {
        let (host_settings, warning) = online_setup::load_host_settings(&self.session);
        if let Some(warning) = warning {
            self.show_warning(warning);
        }
        host_settings
    }

    /// Starts hosting on the unparsed `address`. Fails if `address` is invalid or the session cannot host.
    pub fn host_game(&mut self, address: &str, host_settings: HostSettings) -> Result<(), String> {
        let name = self.get_preferences().name.clone();
        self.preferences.dismiss_welcome();
        if let Some(error) =
            self.update_session(|session| online_setup::host_game(session, name, address, host_settings))?
        {
            self.show_warning(error);
        }
        Ok(())
    }

    /// Joins or opens the game of `target`: an invite, a turn, or the address of a host to send a join request to.
    pub fn join_game(&mut self, target: &str) -> Result<(), String> {
        self.preferences.dismiss_welcome();
        self.apply_change(|app| online_setup::join_game(&mut app.session, &app.preferences.get().name, target))
    }

    /// Leaves the online game. A player must confirm first, because the game cannot be resumed afterwards.
    pub fn leave_online_game(&mut self) {
        if self.session.seats.get_own_colour().is_some() {
            self.apply_change(|app| app.confirmation = Some(Confirmation::LeaveOnline));
        } else {
            self.update_session(Session::leave_online_game);
        }
    }

    pub fn is_connected(&self) -> bool {
        self.session.get_online_status().is_some_and(|online| online.peer_status == PeerStatus::Connected)
    }

    /// Returns the chat messages, oldest first.
    pub fn list_chat_entries(&self) -> Vec<ChatEntry<'_>> {
        self.session.get_participants().chat.lines().iter().map(|line| ChatEntry::new(line, &self.session)).collect()
    }

    pub fn send_chat(&mut self, text: &str) {
        self.try_change(|app| Ok(app.session.send_chat(text)?));
    }

    /// Joins or opens the game of a pasted `invite` or turn, or opens the online dialog if the player must first give a name.
    pub(super) fn paste_invite(&mut self, invite: &str) {
        if online_setup::requires_name(&self.session, &self.get_preferences().name, invite) {
            self.pasted_invite = Some(invite.into());
            return self.dispatch_action(Action::Open(DialogPage::Online));
        }
        // An error about an earlier paste would appear to refer to this one.
        self.notifications.clear();
        match self.join_game(invite) {
            Ok(())
                if self.session.get_online_status().is_some_and(|online| online.peer_status == PeerStatus::Waiting) =>
            {
                self.show_notice(StatusMessage::Joining)
            }
            Ok(()) => {}
            Err(cause) => self.show_warning(cause),
        }
    }
}

pub(super) fn copy_turn(session: &mut Session, notifications: &mut Notifications) -> ActionResult {
    notifications.push_request(FrontendRequest::Copy(share_text::format_turn(session)?));
    notifications.show_notice(StatusMessage::TurnCopied);
    session.mark_turn_sent();
    Ok(())
}
