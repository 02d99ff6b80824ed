//! The public API, which stays backward compatible in every later release.

use std::fmt;
use std::path::Path;

use crate::game::{self, Actor, CommandError, GameCommand, GamePhase, Proposal};
use crate::plane::{Anchor, Point};
use crate::record::GameSettings;
use crate::rules::{Colour, GameKind, Move, Stone};
use crate::storage::{self, OverwriteGuard};

/// The options of a new game. Start from [`Options::new`], and set the fields that differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The kind of game to play.
    pub game: GameKind,
    /// The name of the rule set, as `--rules` accepts it. `None` selects the game's default rules.
    pub rules: Option<String>,
    /// The side length of the board, in stone diameters. `None` selects the default size for the rules.
    pub size: Option<usize>,
    /// The points added to White's score in grid or lineless Go. `None` selects the default for the rules, or 0.5 with
    /// a handicap.
    pub komi: Option<f64>,
    /// The number of black handicap stones on the star points, in grid or lineless Go. A value below 2 places none.
    pub handicap: usize,
}

impl Options {
    /// Returns the options for an even game of kind `game`, with the default size, rules and komi.
    pub fn new(game: GameKind) -> Self {
        Self { game, rules: None, size: None, komi: None, handicap: 0 }
    }
}

/// The side to move, or the phase of a game in which neither side is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turn {
    /// This side is to move.
    Of(Colour),
    /// Play has ended by passing, and the game is ready to be scored with [`Game::finish`].
    Scoring,
    /// The game has a [result](Game::result).
    Over,
}

/// The error of a failed operation. Its message gives the cause and the remedy, and may change in any release.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The [`Options`] are invalid for the selected game.
    Options,
    /// The rules or the state of the game do not allow the operation.
    Refused,
    /// A file could not be read, parsed or written.
    File,
}

impl Error {
    /// Returns the category of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl ErrorKind {
    fn to_error(self, cause: impl fmt::Display) -> Error {
        Error { kind: self, message: cause.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// A game with enforced rules and its complete history. A call that fails leaves the game unchanged.
#[derive(Clone, Debug)]
pub struct Game {
    game: game::Game,
    guard: OverwriteGuard,
}

impl Game {
    /// Returns a new game with `options`.
    ///
    /// It fails with [`ErrorKind::Options`] if the game does not support the rules, size, komi or handicap.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let find_rules =
            |name: &String| options.game.find_rules(name).ok_or_else(|| create_unknown_rules_error(options.game, name));
        let rules = options.rules.as_ref().map_or(Ok(options.game.get_default_rules()), find_rules)?;
        let defaults = GameSettings::new(rules).with_handicap(options.handicap);
        let size = options.size.unwrap_or(defaults.size);
        let komi = options.komi.unwrap_or(defaults.komi);
        let game = game::Game::new(GameSettings { size, komi, ..defaults })
            .map_err(|error| ErrorKind::Options.to_error(error))?;
        Ok(Self { game, guard: OverwriteGuard::default() })
    }

    /// Returns the game in a `.ron`, `.sgf`, `.txt` or `.psq` file, or the first game if the file is a collection.
    ///
    /// It fails with [`ErrorKind::File`] if `path` cannot be read or parsed.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut records, opened_file) =
            storage::open_file(path.as_ref(), None).map_err(|error| ErrorKind::File.to_error(error))?;
        Ok(Self {
            game: game::Game::from_record(records.swap_remove(0)),
            guard: OverwriteGuard::from_opened_file(&opened_file),
        })
    }

    /// Saves the game as `.ron`, `.sgf` or `.txt`, according to the extension of `path`.
    /// A `.txt` file holds the moves of the main line, and omits comments, variations and most game information.
    ///
    /// It fails with [`ErrorKind::File`], leaving any existing file intact, if:
    /// - the extension is unknown, its format cannot represent this game, or the file cannot be written;
    /// - this game was loaded from `path` and that file was only partly read, as a collection is;
    /// - `path` has changed since this game or a clone of it loaded or last saved it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.guard.save_record(path.as_ref(), self.game.record()).map_err(|error| ErrorKind::File.to_error(error))
    }

    /// Plays the move `played` for the side to move. A stone is placed at exactly the given point, without snapping.
    ///
    /// It fails with [`ErrorKind::Refused`] if the move is illegal, or if the game is being scored or is over.
    pub fn play(&mut self, played: Move) -> Result<(), Error> {
        self.submit_command(GameCommand::from_move(self.game.get_state().to_move, played))
    }

    /// Undoes the last move, or the scoring of a finished game.
    ///
    /// It fails with [`ErrorKind::Refused`] if there is nothing to undo.
    pub fn undo(&mut self) -> Result<(), Error> {
        self.submit_command(GameCommand::Propose(Proposal::Undo(None)))
    }

    /// Scores and ends the game. Exactly the groups that cover a point in `dead` are counted as dead.
    ///
    /// It fails with [`ErrorKind::Refused`] if the turn is not [`Turn::Scoring`], or no stone covers a point in `dead`.
    pub fn finish(&mut self, dead: &[Point]) -> Result<(), Error> {
        let mut scored = self.clone();
        let all_stones = self.stones().iter().map(|stone| stone.at).collect();
        scored.submit_command(GameCommand::MarkDead { groups: all_stones, dead: false })?;
        scored.submit_command(GameCommand::MarkDead { groups: dead.to_vec(), dead: true })?;
        Colour::BOTH.into_iter().try_for_each(|colour| scored.submit_command(GameCommand::AcceptCount(colour)))?;
        *self = scored;
        Ok(())
    }

    /// Returns the position near `target` at which a stone fits and touches the zero, one or two `anchors`. It does not
    /// play the stone.
    ///
    /// It fails with [`ErrorKind::Refused`] if the game is not lineless Go, if no stone or ghost covers an
    /// [`Anchor::Centre`], or if there is no such position.
    pub fn placement(&self, target: Point, anchors: &[Anchor]) -> Result<Point, Error> {
        let plane = self
            .game
            .get_board()
            .as_lineless()
            .ok_or_else(|| ErrorKind::Refused.to_error("only lineless Go has placement"))?;
        let resolve_anchor = |&anchor: &Anchor| match anchor {
            Anchor::Centre(position) => self.game.find_centre_at(position).map(Anchor::Centre),
            edge => Some(edge),
        };
        let anchors: Option<Vec<_>> = anchors.iter().map(resolve_anchor).collect();
        let anchors = anchors.ok_or_else(|| ErrorKind::Refused.to_error(CommandError::NoStone))?;
        plane.resolve_placement(target, &anchors).map_err(|error| ErrorKind::Refused.to_error(error))
    }

    /// Returns the kind of this game.
    pub fn kind(&self) -> GameKind {
        self.game.get_settings().rules.to_game_kind()
    }

    /// Returns the side length of the board, in stone diameters.
    pub fn size(&self) -> usize {
        self.game.get_settings().size
    }

    /// Returns the side to move, or whether the game is being scored or is over.
    pub fn turn(&self) -> Turn {
        let state = self.game.get_state();
        match state.phase {
            GamePhase::Playing | GamePhase::Free => Turn::Of(state.to_move),
            GamePhase::Marking => Turn::Scoring,
            GamePhase::Over => Turn::Over,
        }
    }

    /// Returns every stone on the board, in an unspecified order.
    pub fn stones(&self) -> Vec<Stone> {
        self.game.get_board().list_stones()
    }

    /// Returns the number of stones that the side `taken_by` has captured.
    pub fn prisoners(&self, taken_by: Colour) -> u32 {
        self.game.get_board().prisoners()[taken_by]
    }

    /// Returns the result in SGF notation, such as `B+12.34`, `W+R` or `0`, or `None` if the game is not over.
    pub fn result(&self) -> Option<String> {
        self.game.get_game_result().map(|ending| ending.to_sgf_result())
    }

    fn submit_command(&mut self, command: GameCommand) -> Result<(), Error> {
        self.game.submit_command(Actor::Session, command).map(drop).map_err(|error| ErrorKind::Refused.to_error(error))
    }
}

fn create_unknown_rules_error(game: GameKind, name: &str) -> Error {
    let supported = game.list_rule_names().join(", ");
    let remedy = if supported.is_empty() { "leave them out".into() } else { format!("choose one of {supported}") };
    ErrorKind::Options.to_error(format!("{} has no rules named {name:?}; {remedy}", game.get_description().title))
}
