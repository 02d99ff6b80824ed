//! A copyable board for searches, from the perspective of the side to move.

use super::{BitboardKernel, PortableKernel, Square, SquareSet};

/// The discs of the side to move and of its opponent. The two sets are disjoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Discs {
    pub player: SquareSet,
    pub opponent: SquareSet,
}

impl Discs {
    /// The initial board with Black to move: Black on e4 and d5, White on d4 and e5.
    pub const OPENING: Self = Self { player: SquareSet(1 << 28 | 1 << 35), opponent: SquareSet(1 << 27 | 1 << 36) };

    #[inline(always)]
    pub fn get_empty_squares(self) -> SquareSet {
        !(self.player | self.opponent)
    }

    /// Returns the same board from the opponent's perspective, as after a pass.
    #[inline(always)]
    pub fn swap_sides(self) -> Self {
        Self { player: self.opponent, opponent: self.player }
    }

    /// Returns the board from the opponent's perspective after a move on `square` that flips `flips`.
    #[inline(always)]
    pub fn apply_move(self, square: Square, flips: SquareSet) -> Self {
        Self { player: self.opponent ^ flips, opponent: self.player ^ flips ^ square.to_set() }
    }

    /// Returns the legal moves, using the portable kernel. Searches should call their own [`BitboardKernel`] instead.
    pub fn generate_moves(self) -> SquareSet {
        PortableKernel.generate_moves(self)
    }

    pub fn can_move(self) -> bool {
        !self.generate_moves().is_empty()
    }

    pub fn is_over(self) -> bool {
        !self.can_move() && !self.swap_sides().can_move()
    }

    #[inline(always)]
    pub fn compute_lead(self) -> i32 {
        self.player.count() - self.opponent.count()
    }

    /// Returns the disc lead of a finished game, in which the empty squares count for the winner.
    #[inline(always)]
    pub fn compute_final_lead(self) -> i32 {
        self.compute_lead() + self.compute_lead().signum() * self.get_empty_squares().count()
    }
}
