//! The two colours, and a container with one value for each.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Colour {
    /// The side that starts an even game.
    Black,
    /// The side that gets the komi.
    White,
}

impl Colour {
    pub(crate) const BOTH: [Colour; 2] = [Colour::Black, Colour::White];

    /// Returns the other colour.
    pub const fn opponent(self) -> Self {
        match self {
            Colour::Black => Colour::White,
            Colour::White => Colour::Black,
        }
    }

    /// Returns `black` or `white`.
    pub(crate) const fn to_lowercase_name(self) -> &'static str {
        match self {
            Colour::Black => "black",
            Colour::White => "white",
        }
    }

    /// Returns `B` or `W`.
    pub(crate) const fn to_letter(self) -> char {
        match self {
            Colour::Black => 'B',
            Colour::White => 'W',
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Colour::Black => "Black",
            Colour::White => "White",
        })
    }
}

/// One value for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PerColour<T> {
    pub black: T,
    pub white: T,
}

impl<T> PerColour<T> {
    pub fn from_fn(mut create_value: impl FnMut(Colour) -> T) -> Self {
        Self { black: create_value(Colour::Black), white: create_value(Colour::White) }
    }

    pub fn swap(&mut self) {
        std::mem::swap(&mut self.black, &mut self.white);
    }
}

impl<T> Index<Colour> for PerColour<T> {
    type Output = T;

    fn index(&self, colour: Colour) -> &T {
        match colour {
            Colour::Black => &self.black,
            Colour::White => &self.white,
        }
    }
}

impl<T> IndexMut<Colour> for PerColour<T> {
    fn index_mut(&mut self, colour: Colour) -> &mut T {
        match colour {
            Colour::Black => &mut self.black,
            Colour::White => &mut self.white,
        }
    }
}
