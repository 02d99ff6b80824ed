//! The flags that select the game and its settings.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{CliError, clock};
use crate::record::{GameSettings, TimeControl};
use crate::rules::{GameKind, Rules};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Game")]
pub struct GameFlags {
    /// The game to play [default: lineless]
    #[arg(long, ignore_case = true, value_parser = create_game_parser())]
    game: Option<GameKind>,
    /// The board size: lineless 2-52 (9), Go 2-52 (19), Gomoku 5-25 (19; Renju 15), Pente 7-25 and odd (19)
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Go: classic (the default), japanese, chinese, aga, new-zealand. Gomoku: freestyle (the default), exact, renju
    #[arg(long)]
    rules: Option<String>,
    /// The points that White adds [default: the rule set's komi; in lineless Go, fair for the size (gtp: 7); with a handicap, 0.5]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    komi: Option<f64>,
    /// Black's handicap stones, on the star points
    #[arg(long, value_name = "H")]
    handicap: Option<usize>,
    /// Black places the handicap stones itself, as its first moves
    #[arg(long, requires = "handicap")]
    free_handicap: bool,
    /// Start a free board, on which no rules are enforced
    #[arg(long)]
    free: bool,
    /// Main time, with an increment or byo-yomi periods: 10m, 5m+3s, 20m+5x30s
    #[arg(long, value_name = "TIME", value_parser = clock::parse_time_control)]
    clock: Option<TimeControl>,
}

/// The komi of lineless Go when `--komi` is absent.
#[derive(Clone, Copy)]
pub enum DefaultKomi {
    /// The fair komi for the size, as the New game form offers it.
    Fair,
    /// A komi of 7 on every size, as documented for GTP.
    Fixed,
}

fn create_game_parser() -> impl TypedValueParser<Value = GameKind> {
    PossibleValuesParser::new(GameKind::ALL.map(|kind| kind.get_description().name))
        .try_map(|name| GameKind::from_name(&name).ok_or("no such game"))
}

impl GameFlags {
    pub fn is_given(&self) -> bool {
        *self != Self::default()
    }

    /// Returns the rules that `--rules` names, or `None` if the flag is absent or invalid.
    pub fn get_explicit_rules(&self) -> Option<Rules> {
        self.rules.as_ref().and(self.resolve_rules().ok())
    }

    pub fn to_settings(&self, default_komi: DefaultKomi) -> Result<GameSettings, CliError> {
        let rules = self.resolve_rules()?;
        let size = self.size.unwrap_or(rules.get_default_size());
        let defaults = GameSettings { size, ..GameSettings::new(rules) }.with_handicap(self.handicap.unwrap_or(0));
        let defaults = match default_komi {
            DefaultKomi::Fair => defaults.with_fair_komi(),
            DefaultKomi::Fixed => defaults,
        };
        Ok(GameSettings {
            komi: self.komi.unwrap_or(defaults.komi),
            free_handicap: self.free_handicap,
            free_board: self.free,
            clock: self.clock,
            ..defaults
        })
    }

    /// Returns the rules that `--rules` and `--game` select. A rule name implies its game. Fails if it is unknown.
    fn resolve_rules(&self) -> Result<Rules, CliError> {
        let Some(name) = &self.rules else { return Ok(self.game.unwrap_or(GameKind::Lineless).get_default_rules()) };
        let games = self.game.as_ref().map_or(&GameKind::ALL[..], std::slice::from_ref);
        games.iter().find_map(|game| game.find_rules(name)).ok_or_else(|| {
            let supported = games.iter().flat_map(|game| game.list_rule_names());
            match supported.collect::<Vec<_>>().join(", ") {
                supported if supported.is_empty() => "this game has only one set of rules; leave --rules out".into(),
                supported => format!("there are no rules named {name:?} here; choose one of {supported}").into(),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_komi_depends_on_size_handicap_and_mode() {
        let cases = [
            (GameFlags::default(), [5.0, 7.0]),
            (GameFlags { size: Some(7), ..GameFlags::default() }, [9.0, 7.0]),
            (GameFlags { size: Some(19), handicap: Some(1), ..GameFlags::default() }, [6.0, 7.0]),
            (GameFlags { handicap: Some(2), ..GameFlags::default() }, [0.5, 0.5]),
            (GameFlags { komi: Some(7.0), ..GameFlags::default() }, [7.0, 7.0]),
            (GameFlags { game: Some(GameKind::Othello), ..GameFlags::default() }, [0.0, 0.0]),
        ];
        for (flags, expected) in cases {
            let komis = [DefaultKomi::Fair, DefaultKomi::Fixed].map(|mode| flags.to_settings(mode).unwrap().komi);
            assert_eq!(komis, expected);
        }
    }
}
