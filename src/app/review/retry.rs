//! A retry of a mistaken move in a scratch game. The bot evaluates whether the new move is good enough.

use super::mistakes::{describe_loss, format_location};
use crate::game::Game;
use crate::record::{MistakeAnnotation, NodeId, Record};
use crate::rules::{Colour, Move};
use crate::session::{MoveComparison, ScoreUnit};

pub struct Retry {
    /// The epoch of the scratch game.
    epoch: u64,
    pub start_node: NodeId,
    mover: Colour,
    pub annotation: MistakeAnnotation,
    /// The ID under which the preferences record it as solved, if this is a user problem.
    pub problem_id: Option<String>,
    /// The last attempted move, and its comparison with the better move once that is computed.
    pub last_attempt: Option<(NodeId, Option<MoveComparison>)>,
}

impl Retry {
    /// Creates a retry that starts at the head of `game`.
    pub fn new(game: &Game, annotation: MistakeAnnotation, problem_id: Option<String>) -> Self {
        let epoch = game.epoch();
        let start_node = game.head().get_node();
        let mover = game.get_state().to_move;
        Self { epoch, start_node, mover, annotation, problem_id, last_attempt: None }
    }

    pub fn belongs_to(&self, game: &Game) -> bool {
        self.epoch == game.epoch()
    }

    /// Returns the child of `start_node` that is `node` or one of its ancestors.
    pub fn find_attempt_node(&self, record: &Record, node: NodeId) -> Option<NodeId> {
        record.iter_ancestors(node).find(|&ancestor| record[ancestor].parent() == Some(self.start_node))
    }

    /// Returns the last attempt if it has been evaluated and loses too much.
    pub fn get_failed_attempt(&self, record: &Record) -> Option<(NodeId, &MoveComparison)> {
        let (node, comparison) = self.last_attempt.as_ref()?;
        let max_loss =
            (0.75 * ScoreUnit::get_mistake_threshold(&record.settings)).min(f64::from(self.annotation.loss) / 2.0);
        Some((*node, comparison.as_ref().filter(|comparison| comparison.loss > max_loss)?))
    }

    pub fn is_solved(&self, record: &Record) -> bool {
        matches!(self.last_attempt, Some((_, Some(_)))) && self.get_failed_attempt(record).is_none()
    }

    pub fn format_status(&self, record: &Record) -> String {
        let mover = self.mover;
        let loss_text = describe_loss(record, self.annotation.loss.into());
        match (&self.last_attempt, self.get_failed_attempt(record)) {
            (None, _) => format!("Find a better move for {mover}. The one in the game cost {loss_text}."),
            (Some((_, None)), _) => "Looking at your move…".into(),
            (_, None) => format!("Right: that is as good as the bot's own move, and saves {loss_text}."),
            (_, Some((_, MoveComparison { loss, after }))) => {
                let reply = after.line.first().filter(|&&reply| reply != Move::Pass);
                let reply =
                    reply.map(|&reply| format!(": {} answers {}", mover.opponent(), format_location(record, reply)));
                format!("That still costs {}{}.", describe_loss(record, *loss), reply.unwrap_or_default())
            }
        }
    }
}
