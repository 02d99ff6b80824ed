//! The rules of Othello.

mod board_string;
mod discs;
mod kernel;
mod perft;
#[cfg(target_arch = "x86_64")]
mod simd_x86;
mod squares;
#[cfg(test)]
mod tests;

pub use board_string::{format_board, parse_board};
pub use discs::Discs;
pub use kernel::{BitboardKernel, KernelTask, PortableKernel, run_on_fastest_kernel};
pub use perft::Perft;
pub use squares::{Square, SquareSet};

use super::{
    Colour, Effect, GameDescription, IllegalMove, Move, PerColour, Position, Rules, Stone, Surface, TerminalState,
};
use crate::plane::Point;

const BOARD_SIZE: usize = 8;

pub static DESCRIPTION: GameDescription = GameDescription {
    name: "othello",
    title: "Othello",
    surface: Surface::Felt,
    sizes: BOARD_SIZE..=BOARD_SIZE,
    odd_sizes_only: false,
    rule_sets: &[Rules::Othello],
    is_go: false,
    starting_stones: |_| Othello::new_game().list_stones(),
    help: &[
        ("The aim", "Have more discs than the other side when the game ends. Black moves first."),
        (
            "A move",
            "Put a disc on an empty square so that it closes off a line of the other colour, straight or slanting, \
             against a disc of your own. Every line that it closes off is flipped to your colour.",
        ),
        ("Passing", "A move must flip at least one disc. A side with no such move passes, and only then."),
        (
            "The end",
            "The game ends when neither side can move, usually on a full board. Squares that are still empty count \
             for the winner.",
        ),
        (
            "A tip",
            "A corner can never be flipped, so beware of the squares next to an empty one. Early on, having many \
             moves matters more than having many discs.",
        ),
    ],
};

/// An Othello board. The default value is an empty board.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Othello {
    occupied: PerColour<SquareSet>,
}

impl Othello {
    /// Returns the initial board, with its four discs.
    pub fn new_game() -> Self {
        Self { occupied: PerColour { black: Discs::OPENING.player, white: Discs::OPENING.opponent } }
    }

    /// Returns the board from the perspective of `colour` as the side to move.
    pub fn to_discs(&self, colour: Colour) -> Discs {
        Discs { player: self.occupied[colour], opponent: self.occupied[colour.opponent()] }
    }

    /// Returns the number of move sequences of `depth` plies. A forced pass is a ply, and a game that ends earlier
    /// counts once.
    pub fn run_perft(&self, colour: Colour, depth: u32) -> u64 {
        run_on_fastest_kernel(Perft { discs: self.to_discs(colour), depth })
    }

    fn check_empty_square(&self, point: Point) -> Result<Square, IllegalMove> {
        let square = Square::from_point(point).ok_or(IllegalMove::OffBoard)?;
        if square.to_centre() != point {
            Err(IllegalMove::OffLattice)
        } else if self.get_colour_at(square).is_some() {
            Err(IllegalMove::Occupied)
        } else {
            Ok(square)
        }
    }

    fn get_colour_at(&self, square: Square) -> Option<Colour> {
        Colour::BOTH.into_iter().find(|&colour| self.occupied[colour].contains(square))
    }

    fn replace_stones(&mut self, removed: impl Iterator<Item = Stone>, added: impl Iterator<Item = Stone>) {
        for stone in removed {
            self.set_square(stone.at, None);
        }
        for stone in added {
            self.set_square(stone.at, Some(stone.colour));
        }
    }

    fn set_square(&mut self, point: Point, owner: Option<Colour>) {
        let square = SquareSet::from_iter(Square::from_point(point));
        let occupied = |colour| {
            if owner == Some(colour) { self.occupied[colour] | square } else { self.occupied[colour] & !square }
        };
        self.occupied = PerColour::from_fn(occupied);
    }

    fn flip_discs(&mut self, centres: &[Point]) {
        let requested: SquareSet = centres.iter().copied().filter_map(Square::from_point).collect();
        let flipped = requested & (self.occupied.black | self.occupied.white);
        self.occupied = PerColour::from_fn(|colour| self.occupied[colour] ^ flipped);
    }
}

impl Position for Othello {
    fn size(&self) -> usize {
        BOARD_SIZE
    }

    fn list_stones(&self) -> Vec<Stone> {
        (self.occupied.black | self.occupied.white)
            .into_iter()
            .filter_map(|square| self.get_stone_at(square.to_centre()))
            .collect()
    }

    fn get_stone_at(&self, point: Point) -> Option<Stone> {
        let square = Square::from_point(point)?;
        Some(Stone::new(self.get_colour_at(square)?, square.to_centre()))
    }

    /// Discs do not form groups, so the result has at most one point.
    fn find_group(&self, point: Point) -> Vec<Point> {
        self.get_stone_at(point).map(|stone| stone.at).into_iter().collect()
    }

    fn check_placement(&self, point: Point) -> Result<(), IllegalMove> {
        self.check_empty_square(point).map(drop)
    }

    fn judge(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove> {
        match self.force_move(colour, played_move)? {
            Effect::Pass(_) if self.to_discs(colour).can_move() => Err(IllegalMove::MustFlip),
            Effect::Stone { flipped, .. } if flipped.is_empty() => Err(IllegalMove::FlipsNothing),
            effect => Ok(effect),
        }
    }

    fn force_move(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove> {
        let Move::Place(point) = played_move else { return Ok(Effect::Pass(colour)) };
        let flipped = PortableKernel.compute_flips(self.to_discs(colour), self.check_empty_square(point)?);
        Ok(Effect::Stone { stone: Stone::new(colour, point), removed: Vec::new(), flipped: flipped.to_centres() })
    }

    fn apply(&mut self, effect: &Effect) {
        self.replace_stones(effect.iter_net_removed(), effect.iter_net_added());
        self.flip_discs(effect.get_flipped_points());
    }

    fn revert(&mut self, effect: &Effect) {
        self.flip_discs(effect.get_flipped_points());
        self.replace_stones(effect.iter_net_added(), effect.iter_net_removed());
    }

    fn prisoners(&self) -> PerColour<u32> {
        PerColour::default()
    }

    fn find_terminal_state(&self) -> Option<TerminalState> {
        let discs = self.to_discs(Colour::Black);
        discs.is_over().then(|| TerminalState::Discs(discs.compute_final_lead()))
    }

    fn must_pass(&self, colour: Colour) -> bool {
        let discs = self.to_discs(colour);
        !discs.can_move() && discs.swap_sides().can_move()
    }

    fn compute_lead(&self) -> i32 {
        let discs = self.to_discs(Colour::Black);
        if discs.is_over() { discs.compute_final_lead() } else { discs.compute_lead() }
    }

    fn list_legal_points(&self, colour: Colour) -> Vec<Point> {
        self.to_discs(colour).generate_moves().to_centres()
    }
}
