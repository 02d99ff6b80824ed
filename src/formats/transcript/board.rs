//! Parses an Othello position: 64 squares in row order from a1 to h8, and the side to move.

use crate::formats::move_list::strip_prefix_ignore_case;
use crate::plane::Point;
use crate::rules::{Colour, Stone};

pub const SQUARE_COUNT: usize = 64;

/// Parses up to 64 leading squares of `text`, ignoring whitespace. Returns them with the remaining text.
pub fn parse_squares(text: &str) -> (Vec<Option<Colour>>, &str) {
    let mut squares = Vec::new();
    let mut rest = text;
    while let Some(square) =
        rest.trim_start().chars().next().and_then(parse_square).filter(|_| squares.len() < SQUARE_COUNT)
    {
        squares.push(square);
        rest = &rest.trim_start()[1..];
    }
    (squares, rest)
}

/// Counts the square symbols at the start of `word`.
pub fn count_square_symbols(word: &str) -> usize {
    word.chars().map_while(parse_square).count()
}

fn parse_square(symbol: char) -> Option<Option<Colour>> {
    match symbol.to_ascii_lowercase() {
        'x' | '*' | 'b' => Some(Some(Colour::Black)),
        'o' | 'w' => Some(Some(Colour::White)),
        '-' | '.' => Some(None),
        _ => None,
    }
}

pub fn list_discs(squares: &[Option<Colour>]) -> Vec<Stone> {
    let disc =
        |(index, square): (usize, &Option<_>)| Some(Stone::new((*square)?, Point::lattice(index % 8, 7 - index / 8)));
    squares.iter().enumerate().filter_map(disc).collect()
}

/// Parses the leading side to move, as a word or a symbol. Returns it with the remaining text.
pub fn parse_side(text: &str) -> Option<(Colour, &str)> {
    let text = text.trim_start();
    let by_word = Colour::BOTH
        .into_iter()
        .find_map(|colour| Some((colour, strip_prefix_ignore_case(text, colour.to_lowercase_name())?)));
    let (colour, rest) = by_word.or_else(|| Some((parse_square(text.chars().next()?)??, &text[1..])))?;
    let rest = strip_prefix_ignore_case(rest.trim_start(), "to move").unwrap_or(rest);
    // A following digit means a move such as `b3`, not a side.
    (!rest.starts_with(|c: char| c.is_ascii_digit())).then_some((colour, rest))
}

/// Parses one row of a diagram, with an optional row number at either end.
pub fn parse_row(line: &str) -> Option<Vec<Option<Colour>>> {
    let is_edge = |c: char| c.is_ascii_digit() || c.is_whitespace() || c == '|';
    let (squares, rest) = parse_squares(line.trim_start_matches(is_edge));
    (squares.len() == 8 && rest.chars().all(is_edge)).then_some(squares)
}
