//! The settings that are fixed before a game starts.

use serde::{Deserialize, Serialize};

use super::TimeControl;
use crate::rules::lineless::get_fair_komi;
use crate::rules::{Colour, Rules, Stone, get_handicap_points, get_max_fixed_handicap};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSettings {
    pub rules: Rules,
    pub size: usize,
    pub komi: f64,
    /// The number of handicap stones. A value below 2 means none.
    pub handicap: usize,
    /// Whether Black places the handicap stones freely as its first moves.
    pub free_handicap: bool,
    /// Whether the game starts in free mode, without rule enforcement.
    pub free_board: bool,
    pub clock: Option<TimeControl>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum SettingsError {
    #[error("{game} has no board of size {size}; choose {allowed}")]
    Size { game: String, size: usize, allowed: String },
    #[error("a komi of {0} cannot be used; choose a number from -{limit} to {limit}", limit = GameSettings::MAX_KOMI)]
    Komi(f64),
    #[error("a handicap of {handicap} does not fit this board; choose at most {max_handicap}")]
    Handicap { handicap: usize, max_handicap: usize },
    #[error("{0} has no komi and no handicap; leave them out")]
    NotGo(String),
    #[error("that time control cannot be used; allow some time, at most 1000 hours, and 1 to 1000 periods")]
    Clock,
}

impl GameSettings {
    pub const MAX_KOMI: f64 = 10_000.0;

    /// Returns the settings of an even, refereed game with the default size and komi of `rules`.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            size: rules.get_default_size(),
            komi: rules.get_default_komi(),
            handicap: 0,
            free_handicap: false,
            free_board: false,
            clock: None,
        }
    }

    /// Switches to `rules` and resets komi to its default. A custom size and handicap are kept if the game kind is
    /// unchanged.
    pub fn with_rules(self, rules: Rules) -> Self {
        if rules.to_game_kind() != self.rules.to_game_kind() {
            return Self { clock: self.clock, free_board: self.free_board, ..Self::new(rules) };
        }
        let size = if self.size == self.rules.get_default_size() { rules.get_default_size() } else { self.size };
        Self { rules, size, ..self }.with_handicap(self.handicap)
    }

    /// Sets `handicap` and resets komi: to 0.5 with handicap stones, which only prevents a draw, and otherwise to the
    /// default.
    pub fn with_handicap(self, handicap: usize) -> Self {
        Self { handicap, komi: if handicap >= 2 { 0.5 } else { self.rules.get_default_komi() }, ..self }
    }

    /// Sets the komi that is fair for `size` in an even game of lineless Go, and the usual komi in any other game.
    pub fn with_fair_komi(self) -> Self {
        match (self.rules, self.handicap) {
            (Rules::Lineless, 0 | 1) => Self { komi: get_fair_komi(self.size), ..self },
            (_, handicap) => self.with_handicap(handicap),
        }
    }

    /// Fails if the size, komi, handicap or clock is invalid for a record. Handicap stones may be at any position.
    pub fn validate(&self) -> Result<(), SettingsError> {
        let game = self.rules.get_description();
        if !game.sizes.contains(&self.size) || (game.odd_sizes_only && self.size.is_multiple_of(2)) {
            let min_size = game.sizes.start();
            let max_size = game.sizes.end();
            let allowed = match (min_size == max_size, game.odd_sizes_only) {
                (true, _) => min_size.to_string(),
                (false, true) => format!("an odd size from {min_size} to {max_size}"),
                (false, false) => format!("a size from {min_size} to {max_size}"),
            };
            return Err(SettingsError::Size { game: game.title.into(), size: self.size, allowed });
        }
        if self.komi.is_nan() || self.komi.abs() > Self::MAX_KOMI {
            return Err(SettingsError::Komi(self.komi));
        }
        if self.handicap >= self.size * self.size {
            return Err(SettingsError::Handicap { handicap: self.handicap, max_handicap: self.size * self.size - 1 });
        }
        if self.clock.is_some_and(|clock| !clock.is_valid()) {
            return Err(SettingsError::Clock);
        }
        Ok(())
    }

    /// Returns the initial stones of a new game. Fails if the settings are invalid for a new game.
    pub(super) fn compute_starting_stones(&self) -> Result<Vec<Stone>, SettingsError> {
        // The handicap is validated last, so that its error reports the limit for a new game and not that for a record.
        Self { handicap: 0, ..self.clone() }.validate()?;
        let game = self.rules.get_description();
        if !game.is_go && (self.handicap > 0 || self.komi != 0.0) {
            return Err(SettingsError::NotGo(game.title.into()));
        }
        if self.handicap < 2 || self.free_handicap {
            return self.validate().map(|()| (game.starting_stones)(self.size));
        }
        let handicap_error =
            SettingsError::Handicap { handicap: self.handicap, max_handicap: get_max_fixed_handicap(self.size) };
        let points = get_handicap_points(self.size, self.handicap).ok_or(handicap_error)?;
        Ok(points.into_iter().map(|position| Stone::new(Colour::Black, position)).collect())
    }

    /// Returns the total that White adds to its score: komi plus the handicap compensation.
    pub fn compute_white_bonus(&self) -> f64 {
        self.komi + self.rules.compute_handicap_compensation(self.handicap)
    }

    /// Returns a title such as `Go 9 x 9, japanese`.
    pub fn format_title(&self) -> String {
        let rules = self.rules.get_name().map(|name| format!(", {name}")).unwrap_or_default();
        format!("{} {size} x {size}{rules}", self.rules.get_description().title, size = self.size)
    }
}

impl Default for GameSettings {
    fn default() -> Self {
        Self::new(Rules::Lineless)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{GoRules, GomokuRules};

    #[test]
    fn with_rules_keeps_size_and_handicap_within_one_game() {
        let settings = GameSettings { size: 13, ..GameSettings::new(Rules::Go(GoRules::Classic)) }.with_handicap(3);
        let aga = settings.clone().with_rules(Rules::Go(GoRules::Aga));
        assert_eq!((aga.size, aga.handicap, aga.komi), (13, 3, 0.5));
        let gomoku = settings.with_rules(Rules::Gomoku(GomokuRules::Exact));
        assert_eq!((gomoku.size, gomoku.handicap, gomoku.komi), (19, 0, 0.0));
        assert_eq!(gomoku.with_rules(Rules::Gomoku(GomokuRules::Renju)).size, 15);
    }

    #[test]
    fn excessive_handicap_error_reports_usable_limit() {
        let get_error = |settings: GameSettings| settings.with_handicap(500).compute_starting_stones().unwrap_err();
        assert_eq!(get_error(GameSettings::default()), SettingsError::Handicap { handicap: 500, max_handicap: 9 });
        let free = GameSettings { free_handicap: true, ..GameSettings::default() };
        assert_eq!(get_error(free), SettingsError::Handicap { handicap: 500, max_handicap: 80 });
        assert_eq!(get_error(GameSettings::new(Rules::Othello)), SettingsError::NotGo("Othello".into()));
    }
}
