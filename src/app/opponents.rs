//! The list of built-in opponents of each game, and the adaptive opponent ("Match my level") that moves along it.

use serde::{Deserialize, Serialize};

use crate::bot::{self, BotLevel, BotProfile, Strength};
use crate::rules::GameKind;
use crate::session::Seat;

/// A built-in bot. Its `strength` is below `Strength::FULL` only at level 4 in lineless Go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opponent {
    pub level: BotLevel,
    pub strength: Strength,
}

/// The level and the strength number of each opponent in lineless Go, weakest first. The order is measured: see
/// docs/development/bots/lineless.md.
const LINELESS_OPPONENTS: [(BotLevel, u8); 11] = {
    use BotLevel::*;
    [
        (Casual, 8),
        (Strongest, 1),
        (Greedy, 8),
        (Strongest, 2),
        (Positional, 8),
        (Strongest, 3),
        (Strongest, 4),
        (Strongest, 5),
        (Strongest, 6),
        (Strongest, 7),
        (Strongest, 8),
    ]
};

/// The profiles of level 4 in lineless Go at strengths 1 to 7.
static LIMITED_PROFILES: [BotProfile; 7] = [
    BotProfile { name: "Shell", style: "Scatters its stones, and often overlooks an atari." },
    BotProfile { name: "Ripple", style: "Has a feel for shape, but often strays from it." },
    BotProfile { name: "Flint", style: "Plays natural moves without reading, and slips now and then." },
    BotProfile { name: "Slate", style: "Checks its first idea before it plays." },
    BotProfile { name: "Boulder", style: "Reads a few moves ahead." },
    BotProfile { name: "Crag", style: "Reads short fights, and punishes loose play." },
    BotProfile { name: "Summit", style: "Reads long fights, and seldom errs." },
];

impl Opponent {
    /// Returns the opponents of `game`, weakest first.
    pub fn list(game: GameKind) -> Vec<Self> {
        match game {
            GameKind::Lineless => {
                LINELESS_OPPONENTS.map(|(level, number)| Self { level, strength: number.into() }).into()
            }
            _ => BotLevel::ALL.map(|level| Self::new(game, level, Strength::FULL)).into(),
        }
    }

    /// Returns the opponent at `level` in `game`. `strength` is ignored where that level has no strength setting.
    pub fn new(game: GameKind, level: BotLevel, strength: Strength) -> Self {
        let has_strengths = game == GameKind::Lineless && level == BotLevel::Strongest;
        Self { level, strength: if has_strengths { strength } else { Strength::FULL } }
    }

    /// Returns the opponent that plays for `seat` in `game`, or `None` if the seat is not a built-in bot.
    pub fn from_seat(seat: &Seat, game: GameKind) -> Option<Self> {
        match *seat {
            Seat::Bot(level) => Some(Self::new(game, level, Strength::FULL)),
            Seat::Limited(strength) => Some(Self::new(game, BotLevel::Strongest, strength)),
            Seat::Human | Seat::Random | Seat::Engine(_) => None,
        }
    }

    pub fn to_seat(self) -> Seat {
        if self.level == BotLevel::Strongest { Seat::from_strength(self.strength) } else { Seat::Bot(self.level) }
    }

    pub fn get_profile(self, game: GameKind) -> &'static BotProfile {
        LIMITED_PROFILES.get(self.strength.to_number() - 1).unwrap_or_else(|| bot::get_profile(game, self.level))
    }

    /// Returns the opponent's index in [`Opponent::list`].
    fn find_index(self, game: GameKind) -> usize {
        Self::list(game).iter().position(|&opponent| opponent == self).expect("the list has every opponent of its game")
    }

    /// Returns the opponent's name and rank, such as `Tide (3 of 11)`.
    pub fn format_title(self, game: GameKind) -> String {
        format!("{} ({} of {})", self.get_profile(game).name, self.find_index(game) + 1, Self::list(game).len())
    }
}

/// The state of the adaptive opponent in lineless Go. The default, for a settings file that lacks this state,
/// is disabled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AdaptiveStrength {
    #[serde(rename = "is_on")]
    pub is_enabled: bool,
    /// The bot's level in the next game. It is `None` in the files of version 0.1.0, in which only level 4 adapted.
    level: Option<BotLevel>,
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
    /// The state for a new user, whose first opponent is the weakest.
    pub(super) const INITIAL: Self = Self {
        is_enabled: true,
        level: Some(BotLevel::Casual),
        strength: Strength::WEAKEST,
        win_count: 0,
        loss_count: 0,
    };

    /// Converts the state of version 0.1.0, which applied only while `preferred_level` was level 4.
    pub(super) fn upgrade(&mut self, preferred_level: BotLevel) {
        if self.level.is_none() {
            self.level = Some(BotLevel::Strongest);
            self.is_enabled &= preferred_level == BotLevel::Strongest;
        }
    }

    /// Returns the opponent in the next game.
    pub fn get_opponent(self) -> Opponent {
        Opponent::new(GameKind::Lineless, self.level.unwrap_or(BotLevel::Strongest), self.strength)
    }

    pub(super) fn record_win(&mut self) {
        self.win_count = self.win_count.saturating_add(1);
        self.shift_opponent(1);
    }

    pub(super) fn record_loss(&mut self) {
        self.loss_count = self.loss_count.saturating_add(1);
        self.shift_opponent(-1);
    }

    /// Moves `offset` entries along the list of opponents, unless that would leave the list.
    fn shift_opponent(&mut self, offset: isize) {
        let index = self.get_opponent().find_index(GameKind::Lineless).saturating_add_signed(offset);
        if let Some(opponent) = Opponent::list(GameKind::Lineless).get(index) {
            self.level = Some(opponent.level);
            self.strength = opponent.strength;
        }
    }

    /// Returns the status text, which names the next opponent once the game is over.
    pub(super) fn format_status(self, is_game_over: bool) -> String {
        let record = format!("You have won {} and lost {}.", self.win_count, self.loss_count);
        if is_game_over {
            format!("Next opponent: {}. {record}", self.get_opponent().format_title(GameKind::Lineless))
        } else if self.win_count == 0 && self.loss_count == 0 {
            "Each win brings a stronger opponent, and each loss a weaker one.".into()
        } else {
            format!("The opponent matches your level. {record}")
        }
    }
}

impl Default for AdaptiveStrength {
    fn default() -> Self {
        Self { is_enabled: false, level: None, strength: Strength::WEAKEST, win_count: 0, loss_count: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_documented_seat_has_distinct_title_in_lineless_go() {
        let seats = (1..=3).map(|level| format!("bot:{level}")).chain((1..=8).map(|step| format!("bot:4.{step}")));
        let mut indices = Vec::new();
        let mut names = std::collections::BTreeSet::new();
        for text in seats {
            let seat: Seat = text.parse().unwrap();
            let opponent = Opponent::from_seat(&seat, GameKind::Lineless).unwrap();
            assert_eq!(opponent.to_seat(), seat);
            indices.push(opponent.find_index(GameKind::Lineless));
            names.insert(opponent.get_profile(GameKind::Lineless).name);
        }
        indices.sort_unstable();
        assert_eq!((indices, names.len()), ((0..11).collect(), 11));
    }

    #[test]
    fn limited_seat_is_strongest_opponent_in_gridded_game() {
        let opponent = Opponent::from_seat(&"bot:4.2".parse().unwrap(), GameKind::Othello).unwrap();
        assert_eq!(opponent.format_title(GameKind::Othello), "Iago (4 of 4)");
    }

    #[test]
    fn adaptive_opponent_visits_whole_list_and_stops_at_both_ends() {
        let opponents = Opponent::list(GameKind::Lineless);
        let mut adaptive = AdaptiveStrength::INITIAL;
        adaptive.record_loss();
        for &expected in &opponents {
            assert_eq!(adaptive.get_opponent(), expected);
            adaptive.record_win();
        }
        for &expected in opponents.iter().rev() {
            assert_eq!(adaptive.get_opponent(), expected);
            adaptive.record_loss();
        }
    }

    #[test]
    fn first_release_state_is_enabled_only_at_level_4() {
        for (preferred_level, is_enabled) in [(BotLevel::Strongest, true), (BotLevel::Greedy, false)] {
            let mut adaptive: AdaptiveStrength = ron::from_str("(is_on: true, step: 5, won: 6, lost: 2)").unwrap();
            adaptive.upgrade(preferred_level);
            assert_eq!(adaptive.is_enabled, is_enabled);
            assert_eq!(adaptive.get_opponent().to_seat().to_string(), "bot:4.5");
        }
    }
}
