//! Adds and orders variations, keeping them distinct from the played line.

use super::{Actor, CommandError, CommandResult, Game, GameCommand, GameEvent, GamePhase, Replay};
use crate::record::{NodeId, NodeStep, Record};
use crate::rules::{Colour, Move};

impl Game {
    /// Adds `moves`, in any order of colours, after the node `from`, and returns the last node. The head does not move.
    /// Fails if a move is illegal, the game is over at `from`, or the record is full. It must not be used online,
    /// where both records must stay identical.
    pub fn add_variation(&mut self, from: NodeId, moves: &[(Colour, Move)]) -> Result<NodeId, CommandError> {
        let replay = Replay::from_node(&self.record, self.validate_node(from)?);
        if replay.get_state().phase == GamePhase::Over {
            return Err(CommandError::Over);
        }
        if self.record.node_count() + moves.len() > Record::MAX_NODE_COUNT {
            return Err(CommandError::RecordFull);
        }
        let mut board = replay.board().clone();
        let mut effects = Vec::new();
        for &(colour, played_move) in moves {
            let effect = board.judge(colour, played_move)?;
            board.apply(&effect);
            effects.push(effect);
        }
        let end = effects
            .into_iter()
            .try_fold(from, |parent, effect| self.find_or_add_child(parent, NodeStep::Move(effect)))?;
        // A line that extends the head is treated as undone, so that the next move replaces it, also online.
        if from == self.head.get_node() && end != from && self.record.iter_line_from(from).last() == Some(end) {
            self.transient_state.undone_from = Some(end);
        }
        Ok(end)
    }

    /// Executes a player's command. Online, the played line always ends at the head, where both players agreed to play.
    pub(super) fn submit_online_command(&mut self, actor: Actor, command: GameCommand) -> CommandResult {
        let played_move = self.record.get_played_tip();
        self.record.set_played_tip(self.record.head());
        let result = self.execute_command(actor, command);
        self.record.set_played_tip(if result.is_ok() { self.record.head() } else { played_move });
        result
    }

    /// Moves each new step of the played line before its existing sibling variations.
    pub(super) fn promote_played_steps(&mut self, events: &[GameEvent]) {
        for event in events {
            if let (GameEvent::Advanced(node), false) = (event, self.record.is_in_variation()) {
                self.record.move_sibling_forward(*node, 0);
            }
        }
    }

    /// Makes the line through `node` the main line and the played line.
    pub(super) fn promote_variation(&mut self, node: NodeId) {
        self.record.promote_to_main_line(node);
        let end = self.record.find_main_line_end();
        if !self.record.is_on_path_to(node, self.record.get_played_tip()) {
            let head = self.record.head();
            self.record.set_played_tip(if self.record.is_on_path_to(node, head) { head } else { end });
        }
    }
}
