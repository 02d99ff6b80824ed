//! A line of moves that the player steps through: a tactical query's, a problem's refutation or a bot's variation.

use super::{BoardContext, BoardState};
use crate::app::review::AnalysisCandidate;
use crate::rules::{Colour, Move};

/// A sequence of moves, of which a prefix is displayed as numbered stones.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveLine {
    /// The moves, which are never empty.
    pub moves: Vec<(Colour, Move)>,
    /// The number of leading moves that are already in the record.
    pub played_count: usize,
    /// The length of the displayed prefix, from `played_count` to the number of moves.
    pub shown_count: usize,
}

impl MoveLine {
    fn from_alternating_moves(first_colour: Colour, moves: impl Iterator<Item = Move>, played_count: usize) -> Self {
        let colours = [first_colour, first_colour.opponent()].into_iter().cycle();
        Self { moves: colours.zip(moves).collect(), played_count, shown_count: played_count }
    }

    pub fn has_previous_move(&self) -> bool {
        self.shown_count > self.played_count
    }

    pub fn has_next_move(&self) -> bool {
        self.shown_count < self.moves.len()
    }

    /// Returns the displayed moves that are not in the record.
    pub(super) fn get_hypothetical_moves(&self) -> &[(Colour, Move)] {
        &self.moves[self.played_count..self.shown_count]
    }
}

impl BoardContext<'_> {
    /// Returns the line that Next and Previous step through. A bot's line is that of `hovered_candidate`, if any, and
    /// otherwise that of the best candidate.
    pub fn find_line(&self, hovered_candidate: Option<&AnalysisCandidate>) -> Option<MoveLine> {
        let find_candidate_line = || {
            let candidate = hovered_candidate.or(self.marks.candidates.first())?;
            Some(MoveLine::from_alternating_moves(self.state.to_move, candidate.line.iter().copied(), 0))
        };
        self.marks
            .line
            .clone()
            .or_else(|| self.find_query_line())
            .or_else(|| self.find_refutation())
            .or_else(find_candidate_line)
    }

    pub fn find_query_line(&self) -> Option<MoveLine> {
        let query = self.active_query?;
        let moves = query.get_selected_run()?.result.variation.clone();
        Some(MoveLine { moves, played_count: 0, shown_count: query.shown_move_count })
    }

    /// Returns the refutation of a failed exercise, if the last move is its first and it has a continuation.
    fn find_refutation(&self) -> Option<MoveLine> {
        let refutation @ [first_position, _, ..] = self.board_state.get_attempt()?.refutation() else { return None };
        let last_move = self.record[self.cursor.get_node()].step().get_move()?;
        (last_move == (Colour::White, Move::Place(*first_position)))
            .then(|| MoveLine::from_alternating_moves(Colour::White, refutation.iter().copied().map(Move::Place), 1))
    }
}

impl BoardState {
    /// Displays `offset` more moves of `line`. The line is copied, so that a running analysis cannot change it.
    pub fn step_line(&mut self, mut line: MoveLine, offset: isize) {
        line.shown_count = line.shown_count.saturating_add_signed(offset).clamp(line.played_count, line.moves.len());
        self.marks.line = line.has_previous_move().then_some(line);
        self.active_query = None;
    }
}
