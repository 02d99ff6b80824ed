//! Adaptive bot strength ("Match my level"), which increases after a win by the user and decreases after a loss.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::bot::Strength;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AdaptiveStrength {
    #[serde(rename = "is_on")]
    pub is_enabled: bool,
    /// The bot's strength in the next game.
    #[serde(rename = "step")]
    pub strength: Strength,
    /// The number of games that the user has won.
    #[serde(rename = "won")]
    pub win_count: u32,
    #[serde(rename = "lost")]
    pub loss_count: u32,
}

impl AdaptiveStrength {
    pub(super) fn record_win(&mut self) {
        self.win_count = self.win_count.saturating_add(1);
        self.strength = (u8::from(self.strength) + 1).into();
    }

    pub(super) fn record_loss(&mut self) {
        self.loss_count = self.loss_count.saturating_add(1);
        self.strength = (u8::from(self.strength) - 1).into();
    }
}

/// Starts at the minimum strength, so that the user is likely to win the first game.
impl Default for AdaptiveStrength {
    fn default() -> Self {
        Self { is_enabled: false, strength: 1.into(), win_count: 0, loss_count: 0 }
    }
}

impl fmt::Display for AdaptiveStrength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let strength = self.strength.to_number();
        let max_strength = Strength::FULL.to_number();
        write!(
            f,
            "Your level is step {strength} of {max_strength}; you have won {} and lost {}",
            self.win_count, self.loss_count
        )
    }
}
