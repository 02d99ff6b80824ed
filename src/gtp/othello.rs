//! The GTP commands that are specific to Othello.

use super::{ArgumentParser, GtpError, GtpReply, GtpServer, create_error};
use crate::bot::{self, BotLevel, BotRequest};
use crate::game::{CommandError, Game, GamePhase};
use crate::record::Record;
use crate::rules::othello::{self, Othello};
use crate::rules::{Board, Position};

/// A search beyond this limit, or beyond `MAX_SOLVE_EMPTY_COUNT`, would take days.
const MAX_PERFT_DEPTH: usize = 15;
const MAX_SOLVE_EMPTY_COUNT: usize = 36;

impl GtpServer {
    pub(super) fn handle_perft(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let position = self.get_othello_board()?;
        let depth = arguments.parse_number::<u8>("a depth")?;
        if usize::from(depth).min(count_empty_squares(position)) > MAX_PERFT_DEPTH {
            return Err(create_error(format!("the depth may be at most {MAX_PERFT_DEPTH}")));
        }
        Ok(position.run_perft(self.get_game().get_state().to_move, depth.into()).to_string())
    }

    pub(super) fn handle_position(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        self.get_othello_board()?;
        let stones = othello::parse_board(arguments.parse_word("the 64 squares")?)?;
        let to_move = arguments.parse_colour()?;
        let record = Record::from_position(self.get_game().get_settings().clone(), stones, to_move);
        self.session.replace_game(Game::from_position(record))?;
        Ok(String::new())
    }

    pub(super) fn handle_solve(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let position = self.get_othello_board()?;
        let state = self.get_game().get_state();
        if state.phase == GamePhase::Over {
            return Err(CommandError::Over.into());
        }
        if count_empty_squares(position) > MAX_SOLVE_EMPTY_COUNT {
            return Err(create_error(format!("at most {MAX_SOLVE_EMPTY_COUNT} squares may be empty; play on first")));
        }
        let solved =
            bot::othello::solve_position(position, state.to_move, &BotRequest::new(state.to_move, BotLevel::Strongest));
        let (best, lead) = solved.ok_or_else(|| create_error("the search was stopped"))?;
        Ok(format!("{} {lead}", arguments.format_move(best)))
    }

    fn get_othello_board(&self) -> Result<&Othello, GtpError> {
        match self.get_game().get_board() {
            Board::Othello(position) => Ok(position),
            _ => Err(create_error("that command is for Othello; start with --game othello")),
        }
    }
}

fn count_empty_squares(position: &Othello) -> usize {
    position.size().pow(2) - position.list_stones().len()
}
