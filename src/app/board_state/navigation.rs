//! Moves the cursor through the record of the displayed game.

use super::{BoardEvent, BoardState};
use crate::record::{NodeId, NodeStep};
use crate::rules::Effect;
use crate::session::Session;

/// The longest forward jump that emits step events. It covers a move and the forced pass or result that follows it.
const MAX_REPORTED_STEPS: usize = 3;

impl BoardState {
    /// Updates the cursor after the displayed game has changed.
    pub fn sync_cursor(&mut self, session: &Session) {
        let game = self.displayed_game.get_game(session);
        if self.cursor.belongs_to(game) {
            let node = self.cursor.sync_with_record(game.record());
            self.go_to_node(session, node);
        } else {
            self.reset_cursor(session);
        }
    }

    pub fn go_to_node(&mut self, session: &Session, node: NodeId) {
        let game = self.displayed_game.get_game(session);
        let previous_node = self.cursor.get_node();
        if node == previous_node || !game.record().contains(node) {
            return;
        }
        let ancestors: Vec<_> = game.record().iter_ancestors(node).take(MAX_REPORTED_STEPS + 1).collect();
        self.cursor.go_to_node(game, node);
        self.reset_position_state();
        let game = self.displayed_game.get_game(session);
        let is_go = game.get_settings().rules.get_description().is_go;
        for &node in
            ancestors[..ancestors.iter().position(|&ancestor| ancestor == previous_node).unwrap_or(0)].iter().rev()
        {
            self.events.push(match game.record()[node].step() {
                NodeStep::Move(Effect::Pass(colour)) if !is_go => BoardEvent::ForcedPass(*colour),
                NodeStep::End(_) => BoardEvent::GameEnded,
                step if step.get_effect().is_some_and(|effect| !effect.get_placed_stones().is_empty()) => {
                    BoardEvent::StonePlaced
                }
                _ => continue,
            });
        }
    }

    pub fn go_to_head(&mut self, session: &Session) {
        self.go_to_node(session, self.displayed_game.get_game(session).record().head());
    }

    /// Moves the cursor to `index` in its line, clamped to the last node.
    pub fn seek_to_index(&mut self, session: &Session, index: usize) {
        self.go_to_node(session, self.cursor.line()[index.min(self.cursor.line().len() - 1)]);
    }
}
