//! The state of the participants in an online game: chat, presentation, spectators and declared assistance.

use super::chat::ChatLog;
use super::message::HostMessage;
use super::{DeclaredAssistance, Presentation, sanitize_line};
use crate::game::Game;
use crate::net::{ProtocolViolation, limits};

#[derive(Debug, Default)]
pub struct Participants {
    pub chat: ChatLog,
    pub presentation: Presentation,
    /// The names that the spectators sent. Only the players receive this list.
    pub spectator_names: Vec<String>,
    /// The assistance that the other player has declared.
    pub peer_assistance: DeclaredAssistance,
}

impl Participants {
    /// Applies a host message about the participants. Fails with `UnexpectedMessage` for any other message.
    pub(super) fn handle_message(&mut self, message: HostMessage, game: &Game) -> Result<(), ProtocolViolation> {
        match message {
            HostMessage::ChatLog(lines) => self.chat = ChatLog::from_lines(lines),
            HostMessage::Presentation(update) => self.presentation.apply_update(update, game),
            HostMessage::Spectators(names) => {
                self.spectator_names = names
                    .iter()
                    .take(limits::MAX_SPECTATORS)
                    .map(|name| sanitize_line(name, limits::MAX_NAME_CHARS))
                    .collect()
            }
            HostMessage::Assistance(assistance) => self.peer_assistance = assistance,
            _ => return Err(ProtocolViolation::UnexpectedMessage),
        }
        Ok(())
    }
}
