//! Validates that a record from an external source can be displayed. Move legality is not checked again, so that a
//! later rule fix cannot make an old save unreadable.

use serde::{Deserialize, Serialize};

use super::{
    GameNode, Ghost, GhostChange, MistakeAnnotation, NodeId, NodeStep, PositionEvaluation, Record, ResultReason,
    SettingsError,
};
use crate::plane::Point;
use crate::rules::{Board, Effect, IllegalMove, Rules, Stone};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("node {node}: {kind}")]
pub struct ValidationError {
    pub node: NodeId,
    pub kind: ValidationErrorKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum ValidationErrorKind {
    #[error(transparent)]
    Settings(SettingsError),
    #[error("another node has the same id")]
    DuplicateId,
    #[error("its parent {0} does not come before it")]
    MissingParent(NodeId),
    #[error("a game may have at most {} nodes", Record::MAX_NODE_COUNT)]
    TooManyNodes,
    #[error("{0} is not a position on the board")]
    OffBoard(Point),
    #[error("the stone at {0} overlaps another")]
    Overlap(Point),
    #[error("there is no such stone at {0} to remove or flip")]
    NoSuchStone(Point),
    #[error("its step is not valid under this game's rules")]
    InvalidStep,
    #[error("it has more ghosts, or more dead stones, than the board has room for")]
    TooManyStones,
    #[error("its score is not a finite number")]
    InvalidScore,
    #[error("its review has a number out of range, or names no better move")]
    InvalidReview,
}

impl Record {
    /// Fails with the first invalid node unless the settings are valid, every number is finite, every stone is on the
    /// board without overlap, and every removed stone exists.
    pub fn validate(&self) -> Result<(), ValidationError> {
        self.settings
            .validate()
            .map_err(|error| ValidationError { node: Self::ROOT, kind: ValidationErrorKind::Settings(error) })?;
        self.visit_nodes(|id, board| {
            let to_error = |kind| ValidationError { node: id, kind };
            validate_annotations(&self[id], self.settings.size).map_err(to_error)?;
            validate_step(board, self.settings.rules, &self[id].step).map_err(to_error)
        })?;
        self.validate_ghost_count::<Point>().and(self.validate_ghost_count::<Stone>())
    }

    fn validate_ghost_count<G: Ghost>(&self) -> Result<(), ValidationError> {
        self.walk_ghosts(|node, _, ghosts: &[G]| {
            let fits = ghosts.len() <= compute_max_stone_count(self.settings.size);
            if fits { Ok(()) } else { Err(ValidationError { node, kind: ValidationErrorKind::TooManyStones }) }
        })
    }

    /// Calls `visitor` for each node in pre-order with the board before the node's step, and returns the first error.
    /// `visitor` must leave the board unchanged.
    pub fn visit_nodes<E>(&self, mut visitor: impl FnMut(NodeId, &mut Board) -> Result<(), E>) -> Result<(), E> {
        let mut board = Board::new_empty(self.settings.rules, self.settings.size);
        let mut applied: Vec<&GameNode> = Vec::new();
        for id in self.iter_subtree(Self::ROOT) {
            let node = &self[id];
            for effect in applied.drain(node.depth..).rev().filter_map(|applied_node| applied_node.step.get_effect()) {
                board.revert(effect);
            }
            visitor(id, &mut board)?;
            if let Some(effect) = node.step.get_effect() {
                board.apply(effect);
            }
            applied.push(node);
        }
        Ok(())
    }
}

fn validate_annotations(node: &GameNode, size: usize) -> Result<(), ValidationErrorKind> {
    let result_points = match node.step.get_result().map(|result| &result.reason) {
        Some(ResultReason::Score { points, .. }) if !(points.black - points.white).is_finite() => {
            return Err(ValidationErrorKind::InvalidScore);
        }
        Some(ResultReason::Score { dead: points, .. } | ResultReason::Row(points)) => points.as_slice(),
        _ => &[],
    };
    let annotations = node.get_annotations();
    if annotations.dead.len().max(result_points.len()) > compute_max_stone_count(size) {
        return Err(ValidationErrorKind::TooManyStones);
    }
    if !(annotations.evaluation.iter().all(PositionEvaluation::is_valid)
        && annotations.mistake.iter().all(MistakeAnnotation::is_valid))
    {
        return Err(ValidationErrorKind::InvalidReview);
    }
    let mut points = (annotations.marks.iter().map(|mark| mark.at))
        .chain(annotations.ghosts.iter().flat_map(GhostChange::iter_centres))
        .chain(annotations.coloured_ghosts.iter().flat_map(GhostChange::iter_centres))
        .chain(annotations.evaluation.iter().flat_map(PositionEvaluation::iter_positions))
        .chain(annotations.mistake.iter().flat_map(MistakeAnnotation::iter_positions))
        .chain(annotations.dead.iter().chain(result_points).copied());
    points
        .find(|&position| !is_on_board(position, size))
        .map_or(Ok(()), |position| Err(ValidationErrorKind::OffBoard(position)))
}

/// Returns an upper bound of the stone count for `size`. The densest packing has under 1.16 stones per unit area.
fn compute_max_stone_count(size: usize) -> usize {
    2 * size * size
}

/// Returns whether `position` is within a board of `size`, border included. A mark there needs no clearance.
pub fn is_on_board(position: Point, size: usize) -> bool {
    let range = 0.0..=size as f64;
    range.contains(&position.x) && range.contains(&position.y)
}

fn validate_step(board: &mut Board, rules: Rules, step: &NodeStep) -> Result<(), ValidationErrorKind> {
    match step {
        NodeStep::Move(Effect::Stone { stone, removed, flipped }) => {
            let is_othello = rules == Rules::Othello;
            if (is_othello && !removed.is_empty()) || (!is_othello && !flipped.is_empty()) {
                return Err(ValidationErrorKind::InvalidStep);
            }
            validate_placement(board, stone.at)?;
            let flipped_stones: Vec<_> =
                flipped.iter().map(|&position| Stone::new(stone.colour.opponent(), position)).collect();
            validate_stones_exist(board, &flipped_stones, None)?;
            validate_stones_exist(board, removed, Some(*stone))
        }
        NodeStep::Setup { effect: Effect::Setup { removed, added }, .. } => validate_setup(board, removed, added),
        NodeStep::Move(Effect::Setup { .. }) | NodeStep::Setup { .. } => Err(ValidationErrorKind::InvalidStep),
        NodeStep::Marking | NodeStep::Resume if !rules.get_description().is_go => Err(ValidationErrorKind::InvalidStep),
        _ => Ok(()),
    }
}

/// Validates a setup step. Added stones must not overlap each other, so they are applied one at a time and then
/// reverted.
fn validate_setup(board: &mut Board, removed: &[Stone], added: &[Stone]) -> Result<(), ValidationErrorKind> {
    validate_stones_exist(board, removed, None)?;
    let mut applied_effects = vec![Effect::Setup { removed: removed.to_vec(), added: Vec::new() }];
    board.apply(&applied_effects[0]);
    for &stone in added {
        validate_placement(board, stone.at)?;
        let effect = Effect::Setup { removed: Vec::new(), added: vec![stone] };
        board.apply(&effect);
        applied_effects.push(effect);
    }
    for effect in applied_effects.iter().rev() {
        board.revert(effect);
    }
    Ok(())
}

fn validate_placement(board: &Board, position: Point) -> Result<(), ValidationErrorKind> {
    board.check_placement(position).map_err(|error| match error {
        IllegalMove::Overlap | IllegalMove::Occupied => ValidationErrorKind::Overlap(position),
        _ => ValidationErrorKind::OffBoard(position),
    })
}

/// Fails unless each of `stones` is on the board or is `just_played`, and is listed only once.
fn validate_stones_exist(
    board: &Board,
    stones: &[Stone],
    just_played: Option<Stone>,
) -> Result<(), ValidationErrorKind> {
    let mut centres: Vec<_> = stones.iter().map(|stone| stone.at).collect();
    centres.sort_by(Point::total_cmp);
    let duplicate = centres.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
    let is_present = |stone: &&Stone| just_played == Some(**stone) || board.get_stone_at(stone.at) == Some(**stone);
    let missing = stones.iter().find(|stone| !is_present(stone)).map(|stone| stone.at);
    missing.or(duplicate).map_or(Ok(()), |position| Err(ValidationErrorKind::NoSuchStone(position)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::GameSettings;

    #[test]
    fn validation_rejects_too_many_ghosts() {
        let mut record = Record::new(GameSettings::default()).unwrap();
        record.set_ghosts(Record::ROOT, vec![Point::new(1.0, 1.0); 163]);
        assert_eq!(
            record.validate(),
            Err(ValidationError { node: Record::ROOT, kind: ValidationErrorKind::TooManyStones })
        );
    }
}
