//! The client (manager) side of the Gomocup protocol for Gomoku engines.

use std::time::Instant;

use super::process::EngineProcess;
use super::{EngineCommand, EngineError, GameCommands, ResponseTimeout};
use crate::plane::Point;
use crate::rules::{Colour, GomokuRules, Rules, Stone};

#[derive(Debug)]
pub(super) struct GomocupClient {
    process: EngineProcess,
    /// The rules, the board size and the engine's colour.
    game_config: (GomokuRules, usize, Colour),
    stones: Vec<Stone>,
}

/// Returns the client and the engine's move. The process of `previous_client` is reused only if the opponent has just
/// replied to its last move, because the protocol's commands for any other change are optional.
pub(super) fn request_move(
    previous_client: Option<GomocupClient>,
    command: &EngineCommand,
    game_commands: &GameCommands,
    colour: Colour,
    timeout: ResponseTimeout,
) -> Result<(GomocupClient, Point), EngineError> {
    let Rules::Gomoku(rules) = game_commands.rules else { return Err(EngineError::NotGomoku) };
    let game_config = (rules, game_commands.size, colour);
    let size = game_commands.size;
    let reply = |client: &GomocupClient| match game_commands.stones.strip_prefix(client.stones.as_slice())? {
        [reply] if client.game_config == game_config && reply.colour != colour => Some(reply.at),
        _ => None,
    };
    let (mut client, request_lines) = match previous_client.and_then(|client| Some((reply(&client)?, client))) {
        Some((position, client)) => (client, vec![format!("TURN {}", format_point(position, size))]),
        None if game_commands.stones.is_empty() => {
            (GomocupClient::start(command, game_config, timeout)?, vec!["BEGIN".into()])
        }
        None => {
            let format_stone = |stone: &Stone| {
                format!("{},{}", format_point(stone.at, size), if stone.colour == colour { 1 } else { 2 })
            };
            let board = ["BOARD".into()]
                .into_iter()
                .chain(game_commands.stones.iter().map(format_stone))
                .chain(["DONE".into()]);
            (GomocupClient::start(command, game_config, timeout)?, board.collect())
        }
    };
    for line in game_commands.clock.to_gomocup_commands().iter().chain(&request_lines) {
        client.process.send_line(line);
    }
    let position = client.read_response(&request_lines[0], timeout, |line| parse_point(line, size))?;
    client.stones.clone_from(&game_commands.stones);
    client.stones.push(Stone::new(colour, position));
    Ok((client, position))
}

impl GomocupClient {
    fn start(
        command: &EngineCommand,
        game_config: (GomokuRules, usize, Colour),
        timeout: ResponseTimeout,
    ) -> Result<Self, EngineError> {
        let mut client = Self { process: EngineProcess::spawn(command)?, game_config, stones: Vec::new() };
        let start = format!("START {}", game_config.1);
        client.process.send_line(&start);
        client.read_response(&start, timeout, |line| line.to_uppercase().starts_with("OK").then_some(()))?;
        let rule = match game_config.0 {
            GomokuRules::Freestyle => 0,
            GomokuRules::Exact => 1,
            GomokuRules::Renju => 4,
        };
        client.process.send_line(&format!("INFO rule {rule}"));
        Ok(client)
    }

    fn read_response<T>(
        &mut self,
        command: &str,
        timeout: ResponseTimeout,
        parse_response: impl Fn(&str) -> Option<T>,
    ) -> Result<T, EngineError> {
        let sent_at = Instant::now();
        loop {
            let line = self.process.read_line(command, sent_at, timeout)?;
            let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
            match (word.to_uppercase().as_str(), parse_response(line.trim())) {
                (_, Some(response)) => return Ok(response),
                ("ERROR" | "UNKNOWN", _) => return Err(EngineError::from_rejection(command, rest)),
                ("?", _) => return Err(EngineError::UnexpectedGtp),
                // The engine proposes a move and waits for `PLAY` to confirm it.
                ("SUGGEST", _) => self.process.send_line(&format!("PLAY {rest}")),
                _ if word.starts_with(|c: char| c.is_ascii_digit() || c == '-') && word.contains(',') => {
                    return Err(EngineError::from_malformed_response(command, &line));
                }
                // Any other line is a message, debug output or a banner, and is ignored.
                _ => {}
            }
        }
    }
}

/// Formats `position` as Gomocup coordinates, which are zero-based from the top left.
fn format_point(position: Point, size: usize) -> String {
    format!("{},{}", position.x as usize, size - 1 - position.y as usize)
}

fn parse_point(text: &str, size: usize) -> Option<Point> {
    let parse_coordinate = |text: &str| text.trim().parse::<usize>().ok().filter(|&coordinate| coordinate < size);
    let (x, y) = text.split_once(',')?;
    Some(Point::lattice(parse_coordinate(x)?, size - 1 - parse_coordinate(y)?))
}
