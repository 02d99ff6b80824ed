//! The rules of Pente.

#[cfg(test)]
mod tests;

use super::lattice::{LatticeBoard, StoneGrid, delegate_to_lattice, to_centres};
use super::{
    Colour, Effect, GameDescription, IllegalMove, Move, PerColour, Position, Rules, Stone, Surface, TerminalState,
};
use crate::grid::{Cell, Direction};
use crate::plane::Point;

pub const PAIRS_TO_WIN: u32 = 5;

/// The minimum distance, in lines, between the centre and Black's second stone.
const MIN_OPENING_DISTANCE: usize = 3;

pub static DESCRIPTION: GameDescription = GameDescription {
    name: "pente",
    title: "Pente",
    surface: Surface::Lines,
    sizes: 7..=25,
    odd_sizes_only: true,
    rule_sets: &[Rules::Pente],
    is_go: false,
    starting_stones: |size| vec![Stone::new(Colour::Black, Point::lattice(size / 2, size / 2))],
    help: &[
        ("Aim", "Make five or more in a row, across, down or diagonally, or capture five pairs."),
        ("Moves", "In turn, put a stone on an empty crossing. A full board is a draw."),
        (
            "Opening",
            "Black's first stone is already on the centre, so White moves. Black's second must be at least three \
             lines from the centre; the barred zone is marked.",
        ),
        (
            "Captures",
            "Close in exactly two stones of the other colour between two of yours, along any line, and they are \
             taken. One stone can take several pairs. Moving into such a gap yourself is safe, and the edge never \
             closes one.",
        ),
    ],
};

#[derive(Clone, Debug)]
pub struct Pente {
    lattice: LatticeBoard,
}

impl Pente {
    pub fn new(size: usize) -> Self {
        Self { lattice: LatticeBoard::new(size) }
    }

    pub fn get_grid(&self) -> &StoneGrid {
        self.lattice.grid()
    }

    /// Returns the number of pairs that each colour has captured.
    pub fn count_captured_pairs(&self) -> PerColour<u32> {
        PerColour::from_fn(|colour| self.prisoners()[colour] / 2)
    }

    /// Returns whether the opening rule forbids `cell` to `colour`. The opening is detected from the board alone, so
    /// that the rule does not apply to an edited position.
    fn is_forbidden(&self, colour: Colour, cell: Cell) -> bool {
        let centre = Cell::new(self.size() / 2, self.size() / 2);
        let stone_counts = self.lattice.stone_counts();
        colour == Colour::Black
            && stone_counts.black == 1
            && stone_counts.white <= 1
            && self.prisoners() == PerColour::default()
            && self.get_grid()[centre] == Some(Colour::Black)
            && cell.chebyshev_distance(centre) < MIN_OPENING_DISTANCE
    }

    fn find_flanked_pairs(&self, colour: Colour, cell: Cell) -> Vec<Stone> {
        let pattern = [colour.opponent(), colour.opponent(), colour].map(|colour| Some(Some(colour)));
        let rays = Direction::AXES
            .into_iter()
            .flat_map(|axis| [1, -1].map(|sign| [1, 2, 3].map(|distance| cell.offset_by(axis, sign * distance))));
        let matching_rays = rays.filter(|ray| ray.map(|cell| self.get_grid().get(cell)) == pattern);
        matching_rays.flat_map(|[near, far, _]| [near, far]).filter_map(|cell| self.lattice.get_stone(cell)).collect()
    }
}

impl Position for Pente {
    delegate_to_lattice!();

    fn judge(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove> {
        match played_move {
            Move::Pass => Err(IllegalMove::NoPassing),
            Move::Place(point) if self.is_forbidden(colour, self.lattice.check_empty_cell(point)?) => {
                Err(IllegalMove::Opening)
            }
            Move::Place(_) => self.force_move(colour, played_move),
        }
    }

    fn force_move(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove> {
        let Move::Place(point) = played_move else { return Ok(Effect::Pass(colour)) };
        let removed = self.find_flanked_pairs(colour, self.lattice.check_empty_cell(point)?);
        Ok(Effect::Stone { stone: Stone::new(colour, point), removed, flipped: Vec::new() })
    }

    fn apply(&mut self, effect: &Effect) {
        self.lattice.apply(effect);
    }

    fn revert(&mut self, effect: &Effect) {
        self.lattice.revert(effect);
    }

    fn find_terminal_state(&self) -> Option<TerminalState> {
        self.lattice.find_winning_row(|_, length| length >= 5).or_else(|| match self.lattice.get_last_played() {
            Some((mover, _)) if self.count_captured_pairs()[mover] >= PAIRS_TO_WIN => Some(TerminalState::Pairs(mover)),
            _ => self.lattice.is_full().then_some(TerminalState::BoardFull),
        })
    }

    fn list_forbidden_points(&self, colour: Colour) -> Vec<Point> {
        to_centres(self.lattice.iter_empty_cells().filter(|&cell| self.is_forbidden(colour, cell)))
    }

    fn compute_lead(&self) -> i32 {
        self.count_captured_pairs().black as i32 - self.count_captured_pairs().white as i32
    }
}
