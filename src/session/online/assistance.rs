//! Tracks the assistance (bot, adviser or hints) that each side declares to the other.

use crate::game::Game;
use crate::net::DeclaredAssistance;

#[derive(Default)]
pub(super) struct AssistanceTracker {
    /// The assistance last declared to the peer.
    last_declared: DeclaredAssistance,
    /// Whether a hint has been requested for any move of this game.
    has_asked_bot: bool,
}

impl AssistanceTracker {
    pub fn begin_connection(&mut self) {
        self.last_declared = DeclaredAssistance::None;
    }

    /// Records the `assistance` now in use, and returns the value to declare if it has changed.
    pub fn update(&mut self, assistance: DeclaredAssistance, game: &Game) -> Option<DeclaredAssistance> {
        self.has_asked_bot =
            assistance == DeclaredAssistance::Hints || (self.has_asked_bot && game.get_state().move_count > 0);
        let assistance = if assistance == DeclaredAssistance::None && self.has_asked_bot {
            DeclaredAssistance::Hints
        } else {
            assistance
        };
        (std::mem::replace(&mut self.last_declared, assistance) != assistance).then_some(assistance)
    }
}
