//! The review's results for a node. They are bot estimates, and are stored separately from the user's annotations.

use super::{NodeId, Record};
use crate::plane::Point;
use crate::rules::{Colour, Move};

/// Two placements within this distance are the same move. The bots compute positions in single precision.
const SAME_MOVE_DISTANCE: f64 = 1e-3;

/// The bot's evaluation of the position after a node's step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PositionEvaluation {
    /// Black's lead in points, komi included.
    pub lead: f32,
    /// Black's probability of winning, from 0 to 1.
    pub win_rate: f32,
    /// The amount of search behind the evaluation, in the bot's own unit.
    pub visit_count: u32,
    /// The bot's preferred move in this position.
    pub best_move: Option<Move>,
}

/// Marks a node's move as a mistake.
#[derive(Clone, Debug, PartialEq)]
pub struct MistakeAnnotation {
    /// The number of points that the move cost the mover.
    pub loss: f32,
    /// A better move in the previous position, followed by its expected continuation.
    pub better_line: Vec<Move>,
    pub explanation: Option<MistakeExplanation>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MistakeExplanation {
    pub consequence: MistakeConsequence,
    /// The centre of one of the affected stones.
    pub position: Point,
    pub stone_count: u32,
}

/// The tactical effect of a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MistakeConsequence {
    /// One of the mover's groups could have lived, and now cannot.
    LeftDead,
    /// One of the opponent's groups could have been killed, and now cannot.
    LetLive,
    /// Some of the mover's stones can be captured immediately.
    LeftInAtari,
    /// Some of the opponent's stones could have been captured immediately.
    MissedCapture,
    /// Two of the mover's groups can now be cut apart.
    AllowedCut,
    /// Two of the opponent's groups could have been cut apart.
    MissedCut,
}

impl Record {
    /// Returns the loss of the move at `node`: the one stored with its mistake, or else the computed one.
    pub fn get_move_loss(&self, node: NodeId) -> Option<f32> {
        self[node]
            .get_annotations()
            .mistake
            .as_ref()
            .map(|mistake| mistake.loss)
            .or_else(|| self.compute_move_loss(node))
    }

    /// Returns how far the move at `node` lowered the mover's lead, or `None` if an evaluation is missing. The bot's
    /// own choice loses nothing: a drop after it only shows that the earlier search was too shallow.
    pub fn compute_move_loss(&self, node: NodeId) -> Option<f32> {
        let (mover, played_move) = self[node].step().get_move()?;
        let before = self[self[node].parent()?].get_annotations().evaluation?;
        let after = self[node].get_annotations().evaluation?;
        if before.best_move.is_some_and(|best_move| is_same_move(best_move, played_move)) {
            return Some(0.0);
        }
        let loss = if mover == Colour::Black { before.lead - after.lead } else { after.lead - before.lead };
        Some(((loss * 100.0).round() / 100.0).clamp(0.0, f32::MAX))
    }

    /// Stores `evaluation` unless `node` has a deeper one, and returns whether the record changed. The mistakes at
    /// `node` and its children get their new losses, and are removed if they lose nothing.
    pub fn store_evaluation(&mut self, node: NodeId, evaluation: PositionEvaluation) -> bool {
        let stored = self[node].get_annotations().evaluation;
        if stored.is_some_and(|stored| stored == evaluation || stored.visit_count > evaluation.visit_count) {
            return false;
        }
        self.annotations_mut(node).evaluation = Some(evaluation);
        for id in [&[node], self[node].children()].concat() {
            if let Some(mistake) = self[id].get_annotations().mistake.clone()
                && let Some(loss) = self.compute_move_loss(id)
            {
                self.annotations_mut(id).mistake = (loss > 0.0).then_some(MistakeAnnotation { loss, ..mistake });
            }
        }
        true
    }
}

/// Returns whether the two moves differ by no more than a bot's rounding error.
pub fn is_same_move(first: Move, second: Move) -> bool {
    match (first, second) {
        (Move::Place(first), Move::Place(second)) => first.is_within(SAME_MOVE_DISTANCE, second),
        _ => first == second,
    }
}

impl PositionEvaluation {
    pub fn is_valid(&self) -> bool {
        self.lead.is_finite() && (0.0..=1.0).contains(&self.win_rate)
    }

    pub fn iter_positions(&self) -> impl Iterator<Item = Point> {
        self.best_move.into_iter().filter_map(get_move_point)
    }
}

impl MistakeAnnotation {
    pub fn is_valid(&self) -> bool {
        self.loss.is_finite() && !self.better_line.is_empty()
    }

    pub fn iter_positions(&self) -> impl Iterator<Item = Point> + '_ {
        self.better_line
            .iter()
            .copied()
            .filter_map(get_move_point)
            .chain(self.explanation.map(|explanation| explanation.position))
    }
}

fn get_move_point(played_move: Move) -> Option<Point> {
    if let Move::Place(position) = played_move { Some(position) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{GameSettings, NodeStep};
    use crate::rules::Effect;

    fn create_evaluation(lead: f32, visit_count: u32) -> PositionEvaluation {
        PositionEvaluation { lead, win_rate: 0.5, visit_count, best_move: None }
    }

    #[test]
    fn deeper_evaluation_replaces_shallower_one_and_updates_the_mistake() {
        let mut record = Record::new(GameSettings::default()).unwrap();
        let node = record.add_node(Record::ROOT, NodeStep::Move(Effect::Pass(Colour::White))).unwrap();
        record.store_evaluation(Record::ROOT, create_evaluation(-2.0, 30));
        assert_eq!(record.get_move_loss(node), None);
        record.store_evaluation(node, create_evaluation(8.0, 30));
        assert_eq!(record.get_move_loss(node), Some(10.0));
        record.annotations_mut(node).mistake =
            Some(MistakeAnnotation { loss: 10.0, better_line: vec![Move::Pass], explanation: None });

        assert!(!record.store_evaluation(node, create_evaluation(1.0, 29)));
        assert!(record.store_evaluation(Record::ROOT, create_evaluation(1.5, 31)));
        assert_eq!(record[node].get_annotations().mistake.as_ref().unwrap().loss, 6.5);

        record.store_evaluation(
            Record::ROOT,
            PositionEvaluation { best_move: Some(Move::Pass), ..create_evaluation(1.5, 99) },
        );
        assert_eq!((record.get_move_loss(node), &record[node].get_annotations().mistake), (Some(0.0), &None));
    }
}
