//! The strength settings of level 4 on the plane.

use serde::{Deserialize, Serialize};

/// A strength setting, from 1 (for beginners) to 8 (full strength).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub struct Strength(u8);

impl Strength {
    pub const WEAKEST: Self = Self(1);
    pub const FULL: Self = Self(8);

    /// Returns the strength with this `number`, or `None` if it is outside 1 to 8.
    pub fn from_number(number: usize) -> Option<Self> {
        u8::try_from(number).ok().map(Self).filter(|strength| (Self::WEAKEST..=Self::FULL).contains(strength))
    }

    pub fn to_number(self) -> usize {
        self.0.into()
    }
}

impl Default for Strength {
    fn default() -> Self {
        Self::FULL
    }
}

/// Clamps `number` to the valid range.
impl From<u8> for Strength {
    fn from(number: u8) -> Self {
        Self(number).clamp(Self::WEAKEST, Self::FULL)
    }
}

impl From<Strength> for u8 {
    fn from(strength: Strength) -> Self {
        strength.0
    }
}
