//! The client (controller) side of the Go Text Protocol.

use std::time::Instant;

use super::game_commands::SET_RULES_COMMAND;
use super::process::{EngineProcess, MAX_RESPONSE_BYTES};
use super::{EngineCommand, EngineError, GameCommands, ResponseTimeout};
use crate::plane::Point;
use crate::rules::{Colour, Move, Rules, notation};

#[derive(Debug)]
pub(super) struct GtpClient {
    process: EngineProcess,
    /// The commands that reproduce the engine's current game state.
    sent_commands: Vec<String>,
    time_settings: Option<String>,
    /// Whether the process has ever received a time limit, which GTP cannot restore to the engine's default.
    pub has_time_limit: bool,
    has_responded: bool,
}

impl GtpClient {
    pub fn start(command: &EngineCommand) -> Result<Self, EngineError> {
        Ok(Self {
            process: EngineProcess::spawn(command)?,
            sent_commands: Vec::new(),
            time_settings: None,
            has_time_limit: false,
            has_responded: false,
        })
    }

    pub fn request_move(
        &mut self,
        game_commands: &GameCommands,
        colour: Colour,
        timeout: ResponseTimeout,
    ) -> Result<Option<Move>, EngineError> {
        self.synchronise_game(game_commands, timeout)?;
        if let Some([settings, time_left]) = game_commands.clock.to_gtp_commands(colour) {
            self.has_time_limit = true;
            if self.time_settings.as_ref() != Some(&settings) {
                self.send_command(game_commands, &settings, timeout)?;
                self.time_settings = Some(settings);
            }
            self.send_command(game_commands, &time_left, timeout)?;
        }
        let command = format!("genmove {}", colour.to_lowercase_name());
        let response = self.send_request(&command, timeout)?;
        if response.eq_ignore_ascii_case("resign") {
            return Ok(None);
        }
        let played_move = notation::parse_move(game_commands.surface, game_commands.size, &response)
            .map_err(|_| EngineError::from_malformed_response(&command, &response))?;
        self.sent_commands.push(game_commands.format_play_command(colour, played_move));
        Ok(Some(played_move))
    }

    pub fn request_dead_stones(
        &mut self,
        game_commands: &GameCommands,
        timeout: ResponseTimeout,
    ) -> Result<Vec<Point>, EngineError> {
        self.synchronise_game(game_commands, timeout)?;
        let command = "final_status_list dead";
        let response = self.send_request(command, timeout)?;
        let points = response
            .split_whitespace()
            .map(|word| notation::parse_point(game_commands.surface, game_commands.size, word));
        points.collect::<Result<_, _>>().map_err(|_| EngineError::from_malformed_response(command, &response))
    }

    fn synchronise_game(&mut self, game_commands: &GameCommands, timeout: ResponseTimeout) -> Result<(), EngineError> {
        // `protocol_version` detects a Gomocup engine, which would parse `boardsize` as `BOARD` and block waiting for
        // stones.
        if !self.has_responded && matches!(game_commands.rules, Rules::Gomoku(_) | Rules::Pente) {
            self.send_command(game_commands, "protocol_version", timeout)?;
        }
        if !game_commands.lines.starts_with(&self.sent_commands) {
            self.sent_commands.clear();
            self.time_settings = None;
        }
        for line in &game_commands.lines[self.sent_commands.len()..] {
            self.send_command(game_commands, line, timeout)?;
            self.sent_commands.push(line.clone());
        }
        Ok(())
    }

    fn send_command(
        &mut self,
        game_commands: &GameCommands,
        line: &str,
        timeout: ResponseTimeout,
    ) -> Result<(), EngineError> {
        if line.starts_with(SET_RULES_COMMAND) && !self.is_known_command(SET_RULES_COMMAND, timeout)? {
            return Ok(());
        }
        match self.send_request(line, timeout) {
            Err(EngineError::Rejected { .. }) if game_commands.is_optional_command(line) => Ok(()),
            response => response.map(drop),
        }
    }

    fn is_known_command(&mut self, name: &str, timeout: ResponseTimeout) -> Result<bool, EngineError> {
        match self.send_request(&format!("known_command {name}"), timeout) {
            Err(EngineError::Rejected { .. }) => Ok(false),
            response => Ok(response?.eq_ignore_ascii_case("true")),
        }
    }

    fn send_request(&mut self, command: &str, timeout: ResponseTimeout) -> Result<String, EngineError> {
        self.process.send_line(command);
        let sent_at = Instant::now();
        let mut response = String::new();
        loop {
            let line = self.process.read_line(command, sent_at, timeout)?;
            match (response.is_empty(), line.trim().is_empty()) {
                (true, true) => {}
                (false, true) => break,
                (true, false) if !self.has_responded && is_gomocup_error(&line) => {
                    return Err(EngineError::UnexpectedGomocup);
                }
                // Some engines print a banner on standard output, which is skipped.
                (true, false) if !line.starts_with(['=', '?']) => {}
                _ if response.len() > MAX_RESPONSE_BYTES => {
                    return Err(EngineError::from_malformed_response(command, &response));
                }
                _ => response += &line,
            }
        }
        self.has_responded = true;
        match response.split_at(1) {
            ("=", text) => Ok(text.trim().into()),
            (_, text) => Err(EngineError::from_rejection(command, text)),
        }
    }
}

fn is_gomocup_error(line: &str) -> bool {
    line.starts_with("UNKNOWN") || (line.starts_with("ERROR ") && line.to_lowercase().contains("command"))
}
