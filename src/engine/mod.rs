//! Runs an external engine as a player: sends it the game, and requests a move or the dead stones.

mod clock;
mod command;
mod game_commands;
mod gomocup;
mod gtp;
mod process;

use std::time::Duration;

pub use clock::EngineClock;
use command::EngineProtocol;
pub use command::{EngineCommand, ParseEngineCommandError};
pub use game_commands::GameCommands;

use crate::plane::Point;
use crate::rules::{Colour, Move};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EngineError {
    #[error("it could not be started ({0}); check its name, or give its whole path")]
    SpawnFailed(String),
    #[error("it exited at `{command}`{stderr_suffix}")]
    Exited { command: String, stderr_suffix: String },
    #[error("it did not answer `{command}` within {seconds} s; allow it more with --engine-wait")]
    TimedOut { command: String, seconds: u64 },
    #[error("it answered `{command}` with {response:?}, which is not a valid response in its protocol")]
    MalformedResponse { command: String, response: String },
    #[error("it rejected `{command}`: {response:?}")]
    Rejected { command: String, response: String },
    #[error("it speaks the Gomocup protocol, not GTP; seat it as gomocup:COMMAND")]
    UnexpectedGomocup,
    #[error("it speaks GTP, not the Gomocup protocol; seat it as gtp:COMMAND")]
    UnexpectedGtp,
    #[error("the Gomocup protocol is for Gomoku alone; choose that game, or seat a gtp: engine")]
    NotGomoku,
    #[error("it was stopped")]
    Cancelled,
}

impl EngineError {
    fn from_malformed_response(command: &str, response: &str) -> Self {
        Self::MalformedResponse { command: truncate_for_message(command), response: truncate_for_message(response) }
    }

    fn from_rejection(command: &str, response: &str) -> Self {
        Self::Rejected { command: truncate_for_message(command), response: truncate_for_message(response) }
    }
}

/// Returns the first 120 characters of the trimmed `text`, for quoting in an error message.
fn truncate_for_message(text: &str) -> String {
    text.trim().chars().take(120).collect()
}

/// The time limit and the cancellation check that apply while waiting for a response.
#[derive(Clone, Copy)]
pub struct ResponseTimeout<'a> {
    pub limit: Duration,
    pub is_cancelled: &'a dyn Fn() -> bool,
}

/// An external engine. Its process starts on the first request, and restarts after any error because its state is then
/// unknown. Dropping the engine terminates the process.
#[derive(Debug)]
pub struct ExternalEngine {
    command: EngineCommand,
    gtp: Option<gtp::GtpClient>,
    gomocup: Option<gomocup::GomocupClient>,
}

impl ExternalEngine {
    pub fn new(command: EngineCommand) -> Self {
        Self { command, gtp: None, gomocup: None }
    }

    /// Returns the engine's move, which is not yet checked for legality, or `None` if it resigns. Fails if the engine
    /// cannot start, exits, times out or violates its protocol.
    pub fn request_move(
        &mut self,
        game_commands: &GameCommands,
        colour: Colour,
        timeout: ResponseTimeout,
    ) -> Result<Option<Move>, EngineError> {
        match self.command.protocol {
            EngineProtocol::Gtp => {
                // Only a new process returns to the engine's own pace after a timed game.
                self.gtp.take_if(|client| client.has_time_limit && game_commands.clock.is_unlimited());
                self.run_with_gtp_client(|client| client.request_move(game_commands, colour, timeout))
            }
            EngineProtocol::Gomocup => {
                let (client, position) =
                    gomocup::request_move(self.gomocup.take(), &self.command, game_commands, colour, timeout)?;
                self.gomocup = Some(client);
                Ok(Some(Move::Place(position)))
            }
        }
    }

    /// Returns the stones that the engine considers dead. Fails like `request_move`, and always for a Gomocup engine.
    pub fn request_dead_stones(
        &mut self,
        game_commands: &GameCommands,
        timeout: ResponseTimeout,
    ) -> Result<Vec<Point>, EngineError> {
        match self.command.protocol {
            EngineProtocol::Gtp => {
                self.run_with_gtp_client(|client| client.request_dead_stones(game_commands, timeout))
            }
            EngineProtocol::Gomocup => Err(EngineError::NotGomoku),
        }
    }

    fn run_with_gtp_client<T>(
        &mut self,
        operation: impl FnOnce(&mut gtp::GtpClient) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let mut client = self.gtp.take().map_or_else(|| gtp::GtpClient::start(&self.command), Ok)?;
        let response = operation(&mut client)?;
        self.gtp = Some(client);
        Ok(response)
    }
}
