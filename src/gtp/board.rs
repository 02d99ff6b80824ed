//! The GTP commands that query the current position.

use std::fmt::Write;

use super::{ArgumentParser, GtpError, GtpReply, GtpServer, create_error};
use crate::game::{CommandError, GamePhase};
use crate::plane::Point;
use crate::rules::{Colour, Move, Stone, Surface, notation};

impl GtpServer {
    pub(super) fn handle_turn(&mut self, _: &mut ArgumentParser) -> GtpReply {
        let state = self.get_game().get_state();
        Ok(match state.phase {
            GamePhase::Playing | GamePhase::Free => state.to_move.to_lowercase_name(),
            GamePhase::Marking => "scoring",
            GamePhase::Over => "over",
        }
        .into())
    }

    pub(super) fn handle_list_stones(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let colour = arguments.parse_colour()?;
        Ok(arguments.format_points(self.iter_stone_centres(colour)))
    }

    /// Lists the group at the given vertex, or every group, one per line, if no vertex is given.
    pub(super) fn handle_worm_stones(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        if arguments.is_empty() {
            return Ok(self.format_groups(arguments, |_| true));
        }
        let stone = self.parse_stone(arguments)?;
        Ok(arguments.format_points(self.get_game().get_board().find_group(stone.at)))
    }

    pub(super) fn handle_is_legal(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let colour = arguments.parse_colour()?;
        let played_move = arguments.parse_move()?;
        Ok(u8::from(self.is_legal_move(colour, played_move)).to_string())
    }

    pub(super) fn handle_all_legal(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let colour = arguments.parse_colour()?;
        let size = self.get_game().get_settings().size;
        if self.get_game().get_board().as_lineless().is_some() {
            return Err(create_error("the plane has endlessly many legal moves; ask is_legal or lineless-snap"));
        }
        Ok(arguments.format_points(
            Point::iter_lattice(size).filter(|&position| self.is_legal_move(colour, Move::Place(position))),
        ))
    }

    /// Formats the board. A stone that is not exactly on a lattice point is shown in lower case at the nearest one.
    pub(super) fn handle_showboard(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let settings = self.get_game().get_settings();
        let surface = settings.rules.get_description().surface;
        let size = settings.size;
        let mut cells = vec![vec!['.'; size]; size];
        for stone in self.get_game().get_board().list_stones() {
            let symbol = if stone.colour == Colour::Black { 'X' } else { 'O' };
            let is_exact = stone.at.to_lattice_coordinates(size).is_some();
            if let Some((column, row)) = stone.at.snap_to_lattice(size).to_lattice_coordinates(size) {
                cells[row][column] = if is_exact { symbol } else { symbol.to_ascii_lowercase() };
            }
        }
        let width = notation::format_column(surface, size - 1).len() + 1;
        let mut text = format!("{}\n  ", settings.format_title());
        (0..size).try_for_each(|column| write!(text, "{:>width$}", notation::format_column(surface, column)))?;
        for (row, symbols) in cells.iter().enumerate().rev() {
            write!(text, "\n{:2}", notation::to_row_number(surface, size, row))?;
            symbols.iter().try_for_each(|symbol| write!(text, "{symbol:>width$}"))?;
        }
        for colour in Colour::BOTH {
            write!(text, "\n{colour} has taken {}", self.get_game().get_board().prisoners()[colour])?;
            if surface == Surface::Plane {
                write!(text, ", and stands at: {}", arguments.format_points(self.iter_stone_centres(colour)))?;
            }
        }
        Ok(text)
    }

    pub(super) fn parse_stone(&self, arguments: &mut ArgumentParser) -> Result<Stone, GtpError> {
        Ok(self.get_game().get_board().get_stone_at(arguments.parse_point()?).ok_or(CommandError::NoStone)?)
    }

    pub(super) fn format_groups(&self, arguments: &ArgumentParser, predicate: impl Fn(&Stone) -> bool) -> String {
        let board = self.get_game().get_board();
        let mut visited = Vec::new();
        let mut lines = Vec::new();
        for stone in board.list_stones().into_iter().filter(predicate) {
            if !visited.contains(&stone.at) {
                let group = board.find_group(stone.at);
                visited.extend(&group);
                lines.push(arguments.format_points(group));
            }
        }
        lines.join("\n")
    }

    fn iter_stone_centres(&self, colour: Colour) -> impl Iterator<Item = Point> {
        self.get_game()
            .get_board()
            .list_stones()
            .into_iter()
            .filter(move |stone| stone.colour == colour)
            .map(|stone| stone.at)
    }

    fn is_legal_move(&self, colour: Colour, played_move: Move) -> bool {
        let game = self.get_game();
        match (game.get_state().phase, played_move) {
            (GamePhase::Free, Move::Place(position)) => game.get_board().check_placement(position).is_ok(),
            (GamePhase::Free, Move::Pass) => true,
            (_, Move::Pass) if game.is_after_forced_pass(colour) => true,
            _ => game.validate_move(self.session.get_actor(), colour, played_move).is_ok(),
        }
    }
}
