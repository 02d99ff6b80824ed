//! Encodes and decodes SGF property values: text, numbers and points.

use crate::formats::limits::FileLimit;
use crate::formats::move_list::get_letter_index;
use crate::plane::Point;
use crate::record::GameSettings;
use crate::rules::notation::parse_point;
use crate::rules::{Colour, Move, Rules, Surface};

/// The maximum length of a property name. Other SGF parsers reject longer ones, so they are treated as free text.
pub const MAX_NAME_BYTES: usize = 64;
const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Unescapes `raw`, removes soft line breaks and converts the others to `\n`. Fails if the text exceeds `FileLimit::Text`.
pub fn unescape_text(raw: &str) -> Result<String, FileLimit> {
    // Escaping at most doubles the length, so an oversized text can be rejected before it is copied.
    FileLimit::Text.check_count(raw.len() / 2)?;
    let mut text = String::with_capacity(raw.len());
    let mut chars = raw.chars().peekable();
    while let Some(c) = chars.next() {
        let is_escaped = c == '\\';
        match if is_escaped { chars.next() } else { Some(c) } {
            Some(end @ ('\n' | '\r')) => {
                chars.next_if_eq(&if end == '\n' { '\r' } else { '\n' });
                text.extend((!is_escaped).then_some('\n'));
            }
            other => text.extend(other),
        }
    }
    FileLimit::Text.check_count(text.len()).map(|()| text)
}

/// Removes the line breaks and surrounding whitespace from a short value, such as a number.
pub fn remove_line_breaks(raw: &str) -> String {
    raw.replace("\\\r", "").replace("\\\n", "").replace(['\r', '\n'], "").trim().into()
}

pub fn escape_text(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}

/// Parses the number at the start of `raw`, such as `6.5`, `6,5` or `+7 points`.
pub fn parse_number(raw: &str) -> Option<f64> {
    let is_in_number = |c: &char| c.is_ascii_digit() || matches!(c, '.' | ',' | '+' | '-');
    let digits: String = raw.trim().chars().take_while(is_in_number).map(|c| if c == ',' { '.' } else { c }).collect();
    digits.parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn parse_colour(raw: &str) -> Option<Colour> {
    match raw.trim().bytes().next()? {
        b'B' | b'b' | b'1' => Some(Colour::Black),
        b'W' | b'w' | b'2' => Some(Colour::White),
        _ => None,
    }
}

/// Encodes a point as column and row letters from the top left. Returns `None` if it is off the lattice.
pub fn encode_point(position: Point, size: usize) -> Option<[char; 2]> {
    let (column, row) = position.to_lattice_coordinates(size)?;
    Some([column, size - 1 - row].map(|index| char::from(LETTERS[index])))
}

/// Decodes an SGF point or a printed coordinate: Othello's `f5`, Go's `Q17`, or Renju's `i9`, which includes column
/// `i`.
pub fn decode_point(raw: &str, settings: &GameSettings) -> Option<Point> {
    let size = settings.size;
    let index = |letter: u8| match letter {
        b'a'..=b'z' => Some(usize::from(letter - b'a')),
        b'A'..=b'Z' => Some(usize::from(letter - b'A') + if size > 26 { 26 } else { 0 }),
        _ => None,
    };
    let mut letters = raw.bytes().filter(|byte| !byte.is_ascii_whitespace());
    match (letters.next()?, letters.next()?, letters.next()) {
        (column, b'0'..=b'9', _) => {
            let printed = match settings.rules {
                Rules::Othello => parse_point(Surface::Felt, size, raw.trim()).ok()?,
                Rules::Gomoku(_) => {
                    let row = raw.trim().get(1..)?.parse::<u8>().ok()?.checked_sub(1)?;
                    Point::lattice(get_letter_index(column)?, row.into())
                }
                _ => parse_point(Surface::Lines, size, raw.trim()).ok()?,
            };
            printed.to_lattice_coordinates(size).map(|_| printed)
        }
        (column, row, None) => {
            let (column, row) = (index(column)?, index(row)?);
            (column < size && row < size).then(|| Point::lattice(column, size - 1 - row))
        }
        _ => None,
    }
}

pub fn parse_move(raw: &str, settings: &GameSettings) -> Option<Move> {
    decode_point(raw, settings).map(Move::Place).or_else(|| is_pass(raw, settings).then_some(Move::Pass))
}

/// Returns whether `raw` is a pass. Callers test for a point first, because `tt` is one on boards of size 20 or more.
fn is_pass(raw: &str, settings: &GameSettings) -> bool {
    let equals = |spelling: &str| raw.trim().eq_ignore_ascii_case(spelling);
    equals("") || equals("tt") || equals("pass") || (settings.rules == Rules::Othello && (equals("pa") || equals("--")))
}

/// Parses a point or a rectangle of points. A pass or an empty value gives an empty list.
pub fn parse_points(raw: &str, settings: &GameSettings) -> Option<Vec<Point>> {
    let (first, second) = raw.split_once(':').unwrap_or((raw, raw));
    let (Some(first), Some(second)) = (decode_point(first, settings), decode_point(second, settings)) else {
        return is_pass(raw, settings).then(Vec::new);
    };
    let between = |a: f64, b: f64| a.min(b) as usize..=a.max(b) as usize;
    let row = |row| between(first.x, second.x).map(move |column| Point::lattice(column, row));
    Some(between(first.y, second.y).rev().flat_map(row).collect())
}
