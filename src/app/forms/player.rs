//! The fields that select one side's player, shared by the seat form and the new game form.

use super::{FormBuilder, FormContext, TextField, TextKind};
use crate::app::opponents::Opponent;
use crate::rules::{Colour, GameKind};
use crate::session::Seat;

#[derive(Clone, Copy, PartialEq)]
enum PlayerKind {
    Person,
    Computer,
    Random,
    Engine,
}

pub(super) struct PlayerFields {
    kind: PlayerKind,
    /// The bot for `PlayerKind::Computer`, unless the adaptive opponent applies.
    opponent: Opponent,
    /// Whether "Match my level" is selected. It applies only to lineless Go.
    is_adaptive: bool,
    adaptive_opponent: Opponent,
    /// The command line for `PlayerKind::Engine`.
    command: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SeatSelection {
    pub seat: Seat,
    /// Whether the opponent adapts to the user's results, or `None` if the seat cannot adapt.
    pub is_adaptive: Option<bool>,
}

impl PlayerFields {
    pub fn new(colour: Colour, FormContext { session, preferences, adapts_opponent, .. }: FormContext) -> Self {
        let seat = session.seats.get_seat(colour);
        let kind = match seat {
            Seat::Human => PlayerKind::Person,
            Seat::Bot(_) | Seat::Limited(_) => PlayerKind::Computer,
            Seat::Random => PlayerKind::Random,
            Seat::Engine(_) => PlayerKind::Engine,
        };
        let is_lineless = session.game().get_board().as_lineless().is_some();
        let is_seated = kind == PlayerKind::Computer && is_lineless;
        let seated_opponent = Opponent::from_seat(seat, GameKind::Lineless).filter(|_| !adapts_opponent);
        Self {
            kind,
            opponent: seated_opponent.unwrap_or(preferences.get_fixed_opponent(GameKind::Lineless)),
            is_adaptive: if is_seated { adapts_opponent } else { preferences.adaptive_strength.is_enabled },
            adaptive_opponent: preferences.adaptive_strength.get_opponent(),
            command: if let Seat::Engine(command) = seat { command.to_string() } else { String::new() },
        }
    }

    pub fn is_human(&self) -> bool {
        self.kind == PlayerKind::Person
    }

    /// Returns the selected bot in `game`, or `None` if another kind of player is selected.
    pub fn get_opponent(&self, game: GameKind) -> Option<Opponent> {
        (self.kind == PlayerKind::Computer).then(|| self.get_fixed_opponent(game).unwrap_or(self.adaptive_opponent))
    }

    /// Returns the selected entry of the list of opponents, or `None` for "Match my level".
    fn get_fixed_opponent(&self, game: GameKind) -> Option<Opponent> {
        let is_adaptive = self.is_adaptive && game == GameKind::Lineless;
        (!is_adaptive).then(|| Opponent::new(game, self.opponent.level, self.opponent.strength))
    }

    pub fn build_fields(&mut self, builder: &mut dyn FormBuilder, label: &str, game: GameKind) {
        let kinds = [
            (PlayerKind::Person, "Person"),
            (PlayerKind::Computer, "Computer"),
            (PlayerKind::Random, "Random"),
            (PlayerKind::Engine, "Engine"),
        ];
        builder.add_selector(label, &mut self.kind, kinds);
        match self.kind {
            PlayerKind::Computer => self.add_opponent_field(builder, game),
            PlayerKind::Engine => {
                let hint = "A program that speaks GTP, such as: gnugo --mode gtp";
                builder.add_text_field(TextField { label: "Command", hint, kind: TextKind::Line }, &mut self.command);
            }
            PlayerKind::Person | PlayerKind::Random => {}
        }
    }

    fn add_opponent_field(&mut self, builder: &mut dyn FormBuilder, game: GameKind) {
        let adaptive_choice = (game == GameKind::Lineless).then(|| (None, "Match my level".to_string()));
        let fixed_choices =
            Opponent::list(game).into_iter().zip(1..).map(|(opponent, rank)| (Some(opponent), format!("{rank}")));
        let mut selected = self.get_fixed_opponent(game);
        if builder.add_selector("Strength", &mut selected, adaptive_choice.into_iter().chain(fixed_choices)) {
            self.is_adaptive = selected.is_none();
            self.opponent = selected.unwrap_or(self.opponent);
        }
        builder.add_help_text(&match selected {
            Some(opponent) => format!("{}: {}", opponent.get_profile(game).name, opponent.get_profile(game).style),
            None => {
                format!("{} now; stronger after a win, weaker after a loss.", self.adaptive_opponent.format_title(game))
            }
        });
    }

    pub fn parse_selection(&self, game: GameKind) -> Result<SeatSelection, String> {
        let seat = match self.kind {
            PlayerKind::Person => Seat::Human,
            PlayerKind::Computer => self.get_fixed_opponent(game).unwrap_or(self.adaptive_opponent).to_seat(),
            PlayerKind::Random => Seat::Random,
            PlayerKind::Engine => {
                format!("gtp:{}", self.command.trim()).parse::<Seat>().map_err(|error| error.to_string())?
            }
        };
        let can_adapt = self.kind == PlayerKind::Computer && game == GameKind::Lineless;
        Ok(SeatSelection { seat, is_adaptive: can_adapt.then_some(self.is_adaptive) })
    }
}
