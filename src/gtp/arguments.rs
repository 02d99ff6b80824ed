//! Parses the arguments of a GTP command.

use std::path::Path;
use std::str::FromStr;

use super::{GtpError, create_error, framing};
use crate::plane::Point;
use crate::record::GameSettings;
use crate::rules::{Colour, Move, Surface, notation};

/// Parses arguments and formats vertices in the notation of the current board.
pub struct ArgumentParser<'a> {
    remaining: &'a str,
    surface: Surface,
    size: usize,
}

impl<'a> ArgumentParser<'a> {
    pub fn new(remaining: &'a str, settings: &GameSettings) -> Self {
        Self { remaining, surface: settings.rules.get_description().surface, size: settings.size }
    }

    pub fn is_empty(&self) -> bool {
        self.remaining.is_empty()
    }

    /// Consumes the next token if it equals `keyword`, ignoring case, and returns whether it did.
    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        let (word, remaining) = framing::split_first_word(self.remaining);
        let is_match = word.eq_ignore_ascii_case(keyword);
        if is_match {
            self.remaining = remaining;
        }
        is_match
    }

    pub fn parse_word(&mut self, expected: &str) -> Result<&'a str, GtpError> {
        let word;
        (word, self.remaining) = framing::split_first_word(self.remaining);
        if word.is_empty() { Err(create_syntax_error(format!("{expected} is missing"))) } else { Ok(word) }
    }

    pub fn parse_number<T: FromStr>(&mut self, expected: &str) -> Result<T, GtpError> {
        self.parse_word(expected)?.parse().map_err(|_| create_syntax_error(format!("that is not {expected}")))
    }

    pub fn parse_colour(&mut self) -> Result<Colour, GtpError> {
        let is_next = |colour: &Colour| {
            self.take_keyword(colour.to_lowercase_name()) || self.take_keyword(&colour.to_lowercase_name()[..1])
        };
        Colour::BOTH.into_iter().find(is_next).ok_or_else(|| create_syntax_error("name a colour: black or white"))
    }

    pub fn parse_point(&mut self) -> Result<Point, GtpError> {
        notation::parse_point(self.surface, self.size, self.parse_word("a vertex")?).map_err(create_syntax_error)
    }

    pub fn parse_move(&mut self) -> Result<Move, GtpError> {
        notation::parse_move(self.surface, self.size, self.parse_word("a vertex")?).map_err(create_syntax_error)
    }

    /// Parses moves that are separated by commas. A comma after an x coordinate belongs to its vertex.
    pub fn parse_move_list(&mut self) -> Result<Vec<Move>, GtpError> {
        let mut fields = self.parse_word("a list of vertices")?.split(',');
        let mut moves = Vec::new();
        while let Some(field) = fields.next() {
            let vertex = if field.starts_with(char::is_alphabetic) {
                field.to_owned()
            } else {
                format!("{field},{}", fields.next().unwrap_or_default())
            };
            moves.push(notation::parse_move(self.surface, self.size, &vertex).map_err(create_syntax_error)?);
        }
        Ok(moves)
    }

    pub fn parse_boolean(&mut self) -> Result<bool, GtpError> {
        self.parse_word("true or false")?.to_ascii_lowercase().parse().map_err(create_syntax_error)
    }

    pub fn take_remaining(&mut self) -> &'a str {
        std::mem::take(&mut self.remaining)
    }

    /// Consumes all remaining text as a path, because a file name may contain spaces.
    pub fn parse_path(&mut self) -> Result<&'a Path, GtpError> {
        let name = self.take_remaining();
        if name.is_empty() { Err(create_syntax_error("a file's name is missing")) } else { Ok(Path::new(name)) }
    }

    /// Consumes the last token if it is a number and not the only token.
    pub fn take_trailing_number(&mut self) -> Option<usize> {
        let (before, last) = self.remaining.rsplit_once(' ')?;
        last.parse().ok().inspect(|_| self.remaining = before.trim_end())
    }

    pub fn format_move(&self, played_move: Move) -> String {
        notation::format_move(self.surface, self.size, played_move)
    }

    /// Formats `points` as vertices from the top row down, in GNU Go's order.
    pub fn format_points(&self, points: impl IntoIterator<Item = Point>) -> String {
        let mut points: Vec<_> = points.into_iter().collect();
        points.sort_by(|a, b| b.y.total_cmp(&a.y).then(a.x.total_cmp(&b.x)));
        points.into_iter().map(|point| self.format_move(Move::Place(point))).collect::<Vec<_>>().join(" ")
    }
}

pub fn create_syntax_error(cause: impl std::fmt::Display) -> GtpError {
    create_error(format!("syntax error\n{cause}"))
}
