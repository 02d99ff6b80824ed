//! One player's private marks, which are not stored in the record.

use super::MoveLine;
use crate::app::review::AnalysisCandidate;
use crate::game::{CommandError, GhostEdit};
use crate::net::PresentedBoard;
use crate::plane::{self, Point};
use crate::rules::{Board, Move, Stone};

#[derive(Default)]
pub struct PrivateMarks {
    /// The ghosts to display: the recorded ones, followed by the private ones.
    pub ghosts: Vec<Point>,
    recorded_ghost_count: usize,
    /// The black and white ghosts, which are local to this computer.
    pub coloured_ghosts: Vec<Stone>,
    /// All private ghosts. One that a stone overlaps is hidden but retained, so that an undo restores it.
    stored_ghosts: Vec<Point>,
    /// The stones that the player marks as dead during a score estimate.
    pub estimated_dead_stones: Option<Vec<Point>>,
    /// The presenter's board, while this player follows it. Its ghosts replace the recorded ones.
    pub presentation: Option<PresentedBoard>,
    pub hint: Option<Move>,
    /// The candidate moves from the analysis or the review.
    pub candidates: Vec<AnalysisCandidate>,
    /// Whether the capturing move of every group in atari is displayed.
    pub shows_captures: bool,
    /// A stone of the one group in atari whose capturing move is displayed.
    pub inspected_atari: Option<Point>,
    /// The refutation or bot's variation that the player is stepping through.
    pub line: Option<MoveLine>,
    /// The stones without liberties that prevent play from continuing from a free board.
    pub stones_without_liberties: Vec<Stone>,
}

impl PrivateMarks {
    /// Returns whether any displayed mark applies only to the current position.
    pub fn has_query_marks(&self) -> bool {
        self.hint.is_some()
            || self.shows_captures
            || self.inspected_atari.is_some()
            || self.line.is_some()
            || !self.stones_without_liberties.is_empty()
    }

    pub fn clear_position_marks(&mut self) {
        self.hint = None;
        self.candidates.clear();
        self.shows_captures = false;
        self.inspected_atari = None;
        self.line = None;
        self.stones_without_liberties.clear();
    }

    pub fn get_private_ghosts(&self) -> &[Point] {
        &self.ghosts[self.recorded_ghost_count..]
    }

    pub fn merge_ghosts(&mut self, board: &Board, recorded_ghosts: Vec<Point>, is_live: bool) {
        let recorded_ghosts =
            self.presentation.as_ref().map_or(recorded_ghosts, |presentation| presentation.ghosts.clone());
        let has_room = |&position: &Point| {
            board.check_placement(position).is_ok()
                && !recorded_ghosts.iter().any(|&other| plane::is_overlapping(other, position))
        };
        let visible_private_ghosts =
            self.stored_ghosts.iter().copied().filter(|position| is_live && has_room(position)).collect();
        self.recorded_ghost_count = recorded_ghosts.len();
        self.ghosts = [recorded_ghosts, visible_private_ghosts].concat();
    }

    pub fn edit_private_ghosts(&mut self, board: &Board, edit: &GhostEdit) -> Result<(), CommandError> {
        self.stored_ghosts = edit.apply_to(board, self.ghosts.clone())?;
        self.stored_ghosts.retain(|ghost| !self.ghosts[..self.recorded_ghost_count].contains(ghost));
        Ok(())
    }

    pub fn set_estimated_status(&mut self, board: &Board, groups: &[Point], is_dead: bool) {
        let stones: Vec<_> = groups.iter().flat_map(|&centre| board.find_group(centre)).collect();
        let estimated_dead_stones = self.estimated_dead_stones.get_or_insert_default();
        estimated_dead_stones.retain(|centre| !stones.contains(centre));
        estimated_dead_stones.extend(stones.into_iter().filter(|_| is_dead));
    }

    /// Restricts the estimate to whole groups on `board`, or clears it if `is_estimating` is false.
    pub fn normalise_estimate(&mut self, board: &Board, is_estimating: bool) {
        let mut stones = Vec::new();
        for centre in self.estimated_dead_stones.take().into_iter().flatten() {
            if board.get_stone_at(centre).is_some_and(|stone| stone.at == centre) && !stones.contains(&centre) {
                stones.extend(board.find_group(centre));
            }
        }
        stones.sort_by(Point::total_cmp);
        self.estimated_dead_stones = is_estimating.then_some(stones);
    }
}
