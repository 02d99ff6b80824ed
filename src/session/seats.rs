//! Defines the player and the adviser of each colour.

use std::fmt;
use std::str::FromStr;

use super::Adviser;
use crate::bot::{BotLevel, Strength};
use crate::engine::{EngineCommand, ParseEngineCommandError};
use crate::record::BuiltInBot;
use crate::rules::{Colour, PerColour};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Seat {
    #[default]
    Human,
    Random,
    Bot(BotLevel),
    /// Level 4 limited to a step below full strength. Only the Lineless bot has steps.
    Limited(Strength),
    Engine(EngineCommand),
}

impl Seat {
    /// Returns the level 4 seat with the strength `step`.
    pub fn from_strength(step: Strength) -> Self {
        if step == Strength::FULL { Seat::Bot(BotLevel::Strongest) } else { Seat::Limited(step) }
    }

    /// Returns the strength of a level 4 seat, or `None` for any other seat.
    pub fn get_strength(&self) -> Option<Strength> {
        match self {
            Seat::Bot(BotLevel::Strongest) => Some(Strength::FULL),
            Seat::Limited(step) => Some(*step),
            _ => None,
        }
    }
}

impl From<BuiltInBot> for Seat {
    fn from(bot: BuiltInBot) -> Self {
        let BuiltInBot::Level { level, strength: step } = bot else { return Seat::Random };
        match BotLevel::from_number(level.into()).unwrap_or(BotLevel::Strongest) {
            BotLevel::Strongest => Seat::from_strength(step.map_or(Strength::FULL, Strength::from)),
            level => Seat::Bot(level),
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum ParseSeatError {
    Unknown,
    Command(ParseEngineCommandError),
}

impl std::error::Error for ParseSeatError {}

/// Parses the value of `--black` or `--white`.
impl FromStr for Seat {
    type Err = ParseSeatError;

    fn from_str(text: &str) -> Result<Self, ParseSeatError> {
        if EngineCommand::is_engine_seat(text) {
            return EngineCommand::from_str(text).map(Seat::Engine).map_err(ParseSeatError::Command);
        }
        let step = text.to_ascii_lowercase().strip_prefix("bot:4.").and_then(|number| number.parse().ok());
        if let Some(step) = step.and_then(Strength::from_number) {
            return Ok(Seat::from_strength(step));
        }
        let mut built_in_seats = [Seat::Human, Seat::Random].into_iter().chain(BotLevel::ALL.map(Seat::Bot));
        built_in_seats.find(|seat| seat.to_string().eq_ignore_ascii_case(text)).ok_or(ParseSeatError::Unknown)
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Seat::Human => f.write_str("human"),
            Seat::Random => f.write_str("random"),
            Seat::Bot(level) => write!(f, "bot:{}", level.to_number()),
            Seat::Limited(step) => write!(f, "bot:4.{}", step.to_number()),
            Seat::Engine(command) => f.write_str(&command.to_seat_argument()),
        }
    }
}

/// The colours that this computer controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LocalControl {
    #[default]
    Both,
    Side(Colour),
    Spectating,
}

#[derive(Default)]
pub struct Seats {
    pub(super) control: LocalControl,
    occupants: PerColour<(Seat, Adviser)>,
}

impl Seats {
    pub fn get_seat(&self, colour: Colour) -> &Seat {
        &self.occupants[colour].0
    }

    pub fn get_adviser(&self, colour: Colour) -> Adviser {
        self.occupants[colour].1
    }

    pub(super) fn set_seat(&mut self, colour: Colour, seat: Seat, adviser: Adviser) {
        self.occupants[colour] = (seat, adviser);
    }

    pub(super) fn swap(&mut self) {
        self.occupants.swap();
    }

    /// Returns the local colour in an online game, or `None` if this computer controls both colours or neither.
    pub fn get_own_colour(&self) -> Option<Colour> {
        if let LocalControl::Side(own_colour) = self.control { Some(own_colour) } else { None }
    }

    pub fn is_spectating(&self) -> bool {
        self.control == LocalControl::Spectating
    }

    /// Returns whether this computer controls `colour`.
    pub fn is_local(&self, colour: Colour) -> bool {
        self.control == LocalControl::Both || self.control == LocalControl::Side(colour)
    }

    /// Returns whether a local bot or engine plays `colour`.
    pub fn is_computer(&self, colour: Colour) -> bool {
        self.is_local(colour) && *self.get_seat(colour) != Seat::Human
    }

    pub fn is_human(&self, colour: Colour) -> bool {
        self.is_local(colour) && *self.get_seat(colour) == Seat::Human
    }

    pub fn has_computer(&self) -> bool {
        Colour::BOTH.iter().any(|&colour| self.is_computer(colour))
    }

    pub fn has_only_computers(&self) -> bool {
        Colour::BOTH.iter().all(|&colour| self.is_computer(colour))
    }

    /// Returns the colour of the local human player, if there is exactly one.
    pub fn find_sole_human(&self) -> Option<Colour> {
        Colour::BOTH.into_iter().find(|&colour| self.is_human(colour) && !self.is_human(colour.opponent()))
    }

    /// Returns the seats as RON, or `None` for the defaults. Engines are omitted: a file must never start a program.
    pub(super) fn serialize(&self) -> Option<String> {
        let stored = PerColour::from_fn(|colour| {
            (replace_engine_with_human(self.get_seat(colour)).to_string(), self.get_adviser(colour).to_number())
        });
        let is_default = Colour::BOTH.iter().all(|&colour| stored[colour] == (Seat::Human.to_string(), 0));
        ron::to_string(&stored).ok().filter(|_| !is_default)
    }

    /// Parses the content of a seats file. Invalid `bytes` yield the default seats.
    pub(super) fn deserialize(bytes: &[u8]) -> PerColour<(Seat, Adviser)> {
        let stored: PerColour<(String, usize)> = crate::formats::deserialize_ron(bytes).unwrap_or_default();
        PerColour::from_fn(|colour| {
            let (seat, adviser) = &stored[colour];
            (
                replace_engine_with_human(&seat.parse().unwrap_or_default()),
                Adviser::ALL.get(*adviser).copied().unwrap_or_default(),
            )
        })
    }
}

fn replace_engine_with_human(seat: &Seat) -> Seat {
    if matches!(seat, Seat::Engine(_)) { Seat::Human } else { seat.clone() }
}
