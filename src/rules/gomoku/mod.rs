//! The rules of Gomoku and Renju.

mod renju;
#[cfg(test)]
mod tests;

pub use renju::find_foul;

use super::lattice::{LatticeBoard, StoneGrid, delegate_to_lattice, to_centres};
use super::{
    Colour, Effect, GameDescription, GomokuRules, IllegalMove, Move, Position, Rules, Stone, Surface, TerminalState,
};
use crate::grid::Cell;
use crate::plane::Point;

pub static DESCRIPTION: GameDescription = GameDescription {
    name: "gomoku",
    title: "Gomoku",
    surface: Surface::Lines,
    sizes: 5..=25,
    odd_sizes_only: false,
    rule_sets: &[
        Rules::Gomoku(GomokuRules::Freestyle),
        Rules::Gomoku(GomokuRules::Exact),
        Rules::Gomoku(GomokuRules::Renju),
    ],
    is_go: false,
    starting_stones: |_| Vec::new(),
    help: &[
        ("Aim", "Be the first with five stones in an unbroken row: across, down or diagonally."),
        ("Moves", "Black starts. In turn, put a stone on an empty crossing. A full board is a draw."),
        ("Six in a row", "Under freestyle rules six or more win too. Under exact rules they do not, and play goes on."),
        (
            "Renju",
            "Black may not make two open threes at once, two fours at once, or six in a row, unless the same stone \
             makes exactly five. The forbidden points are marked. White may do all of these, and wins with six.",
        ),
        (
            "Threes and fours",
            "A four is one stone short of five. An open three is one allowed stone short of a four with both ends \
             free, which cannot be stopped. It does not count if that stone would also make five.",
        ),
    ],
};

impl GomokuRules {
    /// Returns whether a row of more than five stones wins for `colour`.
    pub fn is_overline_win(self, colour: Colour) -> bool {
        self == GomokuRules::Freestyle || (self == GomokuRules::Renju && colour == Colour::White)
    }

    /// Returns whether `colour` is subject to Renju's forbidden points.
    pub fn has_forbidden_points(self, colour: Colour) -> bool {
        self == GomokuRules::Renju && colour == Colour::Black
    }
}

#[derive(Clone, Debug)]
pub struct Gomoku {
    rules: GomokuRules,
    lattice: LatticeBoard,
}

impl Gomoku {
    pub fn new(size: usize, rules: GomokuRules) -> Self {
        Self { rules, lattice: LatticeBoard::new(size) }
    }

    pub fn rules(&self) -> GomokuRules {
        self.rules
    }

    pub fn get_grid(&self) -> &StoneGrid {
        self.lattice.grid()
    }

    fn find_foul(&self, colour: Colour, cell: Cell) -> Option<IllegalMove> {
        self.rules.has_forbidden_points(colour).then(|| find_foul(self.get_grid(), cell))?
    }
}

impl Position for Gomoku {
    delegate_to_lattice!();

    fn judge(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove> {
        let violation = match played_move {
            Move::Place(point) => self.find_foul(colour, self.lattice.check_empty_cell(point)?),
            Move::Pass => (!self.must_pass(colour)).then_some(IllegalMove::NoPassing),
        };
        violation.map_or_else(|| self.force_move(colour, played_move), Err)
    }

    fn force_move(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove> {
        let Move::Place(point) = played_move else { return Ok(Effect::Pass(colour)) };
        self.check_placement(point)?;
        Ok(Effect::Stone { stone: Stone::new(colour, point), removed: Vec::new(), flipped: Vec::new() })
    }

    fn apply(&mut self, effect: &Effect) {
        self.lattice.apply(effect);
    }

    fn revert(&mut self, effect: &Effect) {
        self.lattice.revert(effect);
    }

    fn find_terminal_state(&self) -> Option<TerminalState> {
        let is_win = |colour, length| length == 5 || (length > 5 && self.rules.is_overline_win(colour));
        self.lattice.find_winning_row(is_win).or_else(|| self.lattice.is_full().then_some(TerminalState::BoardFull))
    }

    /// In Renju, every remaining empty point can be forbidden, which forces a pass.
    fn must_pass(&self, colour: Colour) -> bool {
        !self.lattice.is_full() && self.lattice.iter_empty_cells().all(|cell| self.find_foul(colour, cell).is_some())
    }

    fn list_forbidden_points(&self, colour: Colour) -> Vec<Point> {
        to_centres(self.lattice.iter_empty_cells().filter(|&cell| self.find_foul(colour, cell).is_some()))
    }
}
