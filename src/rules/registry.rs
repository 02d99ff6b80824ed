//! The registry of games and rule sets, as data for the frontends.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Stone, go, gomoku, lineless, othello, pente};

/// A supported game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GameKind {
    /// Go without lines.
    Lineless,
    /// Go on a grid.
    Go,
    /// Five in a row, Renju included.
    Gomoku,
    /// Five in a row, with captures of pairs.
    Pente,
    /// Othello, on an 8 x 8 board.
    Othello,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GoRules {
    Classic,
    Japanese,
    Chinese,
    Aga,
    /// Area scoring without handicap compensation. Suicide is accepted only in imported records.
    NewZealand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GomokuRules {
    Freestyle,
    Exact,
    Renju,
}

/// A game with its rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    Lineless,
    Go(GoRules),
    Gomoku(GomokuRules),
    Pente,
    Othello,
}

/// The board's appearance, which also determines where stones are placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// A wooden board without lines.
    Plane,
    /// A wooden board with lines. Stones are placed on the intersections.
    Lines,
    /// A green felt board. Discs are placed in the squares, and row 1 is at the top.
    Felt,
}

/// The metadata that a frontend needs to offer a game.
#[derive(Debug)]
pub struct GameDescription {
    /// The value of `--game` that selects this game.
    pub name: &'static str,
    pub title: &'static str,
    pub surface: Surface,
    pub sizes: RangeInclusive<usize>,
    pub odd_sizes_only: bool,
    /// The available rule sets, with the default first.
    pub rule_sets: &'static [Rules],
    /// Whether the game has passes, komi, handicaps, and scoring after dead stones are marked.
    pub is_go: bool,
    /// Returns the initial stones for a given board size.
    pub starting_stones: fn(usize) -> Vec<Stone>,
    /// A one-screen summary of the rules, as pairs of heading and text.
    pub help: &'static [(&'static str, &'static str)],
}

impl GameKind {
    pub(crate) const ALL: [GameKind; 5] =
        [GameKind::Lineless, GameKind::Go, GameKind::Gomoku, GameKind::Pente, GameKind::Othello];

    pub(crate) fn get_description(self) -> &'static GameDescription {
        match self {
            GameKind::Lineless => &lineless::DESCRIPTION,
            GameKind::Go => &go::DESCRIPTION,
            GameKind::Gomoku => &gomoku::DESCRIPTION,
            GameKind::Pente => &pente::DESCRIPTION,
            GameKind::Othello => &othello::DESCRIPTION,
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.get_description().name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn get_default_rules(self) -> Rules {
        self.get_description().rule_sets[0]
    }

    /// Returns the valid values of `--rules`, which are none if the game has only one rule set.
    pub(crate) fn list_rule_names(self) -> Vec<&'static str> {
        self.get_description().rule_sets.iter().filter_map(|rules| rules.get_name()).collect()
    }

    pub(crate) fn find_rules(self, name: &str) -> Option<Rules> {
        let is_named = |rules: &Rules| rules.get_name().is_some_and(|rule_name| rule_name.eq_ignore_ascii_case(name));
        self.get_description().rule_sets.iter().copied().find(is_named)
    }
}

impl Rules {
    pub fn to_game_kind(self) -> GameKind {
        match self {
            Rules::Lineless => GameKind::Lineless,
            Rules::Go(_) => GameKind::Go,
            Rules::Gomoku(_) => GameKind::Gomoku,
            Rules::Pente => GameKind::Pente,
            Rules::Othello => GameKind::Othello,
        }
    }

    pub fn get_description(self) -> &'static GameDescription {
        self.to_game_kind().get_description()
    }

    /// Returns the value of `--rules` that selects this rule set, or `None` if the game has only one.
    pub fn get_name(self) -> Option<&'static str> {
        Some(match self {
            Rules::Go(GoRules::Classic) => "classic",
            Rules::Go(GoRules::Japanese) => "japanese",
            Rules::Go(GoRules::Chinese) => "chinese",
            Rules::Go(GoRules::Aga) => "aga",
            Rules::Go(GoRules::NewZealand) => "new-zealand",
            Rules::Gomoku(GomokuRules::Freestyle) => "freestyle",
            Rules::Gomoku(GomokuRules::Exact) => "exact",
            Rules::Gomoku(GomokuRules::Renju) => "renju",
            Rules::Lineless | Rules::Pente | Rules::Othello => return None,
        })
    }

    /// Returns a one-line description of what distinguishes this rule set, or `None` if the game has only one.
    pub fn get_summary(self) -> Option<&'static str> {
        Some(match self {
            Rules::Go(GoRules::Classic) => "Surrounded points and prisoners count. No earlier board may recur.",
            Rules::Go(GoRules::Japanese) => "Surrounded points and prisoners count, but no points in seki. Simple ko.",
            Rules::Go(GoRules::Chinese) => "Stones and surrounded points count. No earlier board may recur.",
            Rules::Go(GoRules::Aga) => "Stones and surrounded points count. No board may recur with the same turn.",
            Rules::Go(GoRules::NewZealand) => "As AGA, but White gets no points for handicap stones.",
            Rules::Gomoku(GomokuRules::Freestyle) => "Five or more in a row wins.",
            Rules::Gomoku(GomokuRules::Exact) => "Exactly five in a row wins; six does not.",
            Rules::Gomoku(GomokuRules::Renju) => "Black may not make two threes, two fours, or six in a row.",
            Rules::Lineless | Rules::Pente | Rules::Othello => return None,
        })
    }

    pub fn get_default_size(self) -> usize {
        match self {
            Rules::Lineless => 9,
            Rules::Gomoku(GomokuRules::Renju) => 15,
            Rules::Othello => 8,
            _ => 19,
        }
    }

    pub fn get_default_komi(self) -> f64 {
        match self {
            Rules::Lineless | Rules::Go(GoRules::NewZealand) => 7.0,
            Rules::Go(GoRules::Classic) => 0.5,
            Rules::Go(GoRules::Japanese) => 6.5,
            Rules::Go(GoRules::Chinese | GoRules::Aga) => 7.5,
            _ => 0.0,
        }
    }

    /// Returns the points that White receives for Black's `handicap` stones under area scoring.
    pub fn compute_handicap_compensation(self, handicap: usize) -> f64 {
        match self {
            _ if handicap < 2 => 0.0,
            Rules::Go(GoRules::Chinese) => handicap as f64,
            Rules::Go(GoRules::Aga) => (handicap - 1) as f64,
            _ => 0.0,
        }
    }

    /// Returns the move count after which a single pass starts dead-stone marking, if the game has one.
    pub fn get_long_game_threshold(self, size: usize) -> Option<usize> {
        (self == Rules::Lineless).then_some(6 * size * size)
    }
}
