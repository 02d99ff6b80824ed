//! Moves and their effects on a board.

use serde::{Deserialize, Serialize};

use super::{Colour, PerColour};
use crate::plane::Point;

/// A stone on the board.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stone {
    /// The stone's colour.
    pub colour: Colour,
    /// The stone's centre.
    pub at: Point,
}

impl Stone {
    /// Returns a stone of `colour` centred at `position`.
    pub const fn new(colour: Colour, position: Point) -> Self {
        Self { colour, at: position }
    }
}

/// The action that a player takes in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Move {
    /// Places a stone with this centre.
    Place(Point),
    /// Passes the turn.
    Pass,
}

/// A change to a board, with the data needed to apply and revert it without checking the rules again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// Places `stone`, then captures `removed` and changes the colour of `flipped`. For a suicide in an imported
    /// record, `removed` includes `stone`.
    Stone {
        stone: Stone,
        removed: Vec<Stone>,
        flipped: Vec<Point>,
    },
    Pass(Colour),
    /// Removes `removed`, then places `added`. It takes no prisoners and clears any ko ban.
    Setup {
        removed: Vec<Stone>,
        added: Vec<Stone>,
    },
}

impl Effect {
    /// Returns the colour and its move, or `None` for a setup.
    pub fn to_move(&self) -> Option<(Colour, Move)> {
        match self {
            Effect::Stone { stone, .. } => Some((stone.colour, Move::Place(stone.at))),
            Effect::Pass(colour) => Some((*colour, Move::Pass)),
            Effect::Setup { .. } => None,
        }
    }

    #[inline]
    pub fn get_played_stone(&self) -> Option<Stone> {
        if let Effect::Stone { stone, .. } = self { Some(*stone) } else { None }
    }

    pub fn get_placed_stones(&self) -> &[Stone] {
        match self {
            Effect::Stone { stone, .. } => std::slice::from_ref(stone),
            Effect::Pass(_) => &[],
            Effect::Setup { added, .. } => added,
        }
    }

    pub fn get_removed_stones(&self) -> &[Stone] {
        match self {
            Effect::Stone { removed, .. } | Effect::Setup { removed, .. } => removed,
            Effect::Pass(_) => &[],
        }
    }

    pub fn get_flipped_points(&self) -> &[Point] {
        match self {
            Effect::Stone { flipped, .. } => flipped,
            _ => &[],
        }
    }

    /// Iterates over the stones that are on the board before the effect but not after it. A board must remove these
    /// first, because a setup may place other stones at the same points.
    #[inline]
    pub fn iter_net_removed(&self) -> impl Iterator<Item = Stone> + Clone {
        let played_stone = self.get_played_stone();
        self.get_removed_stones().iter().copied().filter(move |&stone| Some(stone) != played_stone)
    }

    /// Iterates over the stones that are on the board after the effect but not before it, which excludes a suicide
    /// stone.
    #[inline]
    pub fn iter_net_added(&self) -> impl Iterator<Item = Stone> {
        let is_suicide = self.get_played_stone().is_some_and(|stone| self.get_removed_stones().contains(&stone));
        if is_suicide { &[] } else { self.get_placed_stones() }.iter().copied()
    }

    /// Returns the number of prisoners that each colour takes.
    pub fn count_prisoners(&self) -> PerColour<u32> {
        let mut prisoner_counts = PerColour::default();
        if let Effect::Stone { removed, .. } = self {
            for stone in removed {
                prisoner_counts[stone.colour.opponent()] += 1;
            }
        }
        prisoner_counts
    }
}
