//! Parses and formats points and moves in players' notation.

use super::{Move, Surface};
use crate::plane::Point;

const COLUMN_LETTERS: &[u8; 25] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{text:?} is not a vertex; write it like {example}")]
pub struct ParseVertexError {
    text: String,
    example: &'static str,
}

/// Returns the label of the zero-based `column`. Go labels skip the letter I, and continue with AA after Z.
pub fn format_column(surface: Surface, column: usize) -> String {
    let letter = |index: usize| char::from(COLUMN_LETTERS[index % COLUMN_LETTERS.len()]);
    match (surface, column / COLUMN_LETTERS.len()) {
        (Surface::Felt, _) => char::from(b'a' + (column % 26) as u8).into(),
        (_, 0) => letter(column).into(),
        (_, prefix) => [letter(prefix - 1), letter(column)].iter().collect(),
    }
}

/// Returns the displayed number of `row`, which is counted from 0 at the bottom.
pub fn to_row_number(surface: Surface, size: usize, row: usize) -> usize {
    if surface == Surface::Felt { size - row } else { row + 1 }
}

/// Formats `point` as `D4` on a grid, `d3` in Othello, or `x,y` on the plane, which parses back to the same bits.
pub fn format_point(surface: Surface, size: usize, point: Point) -> String {
    match point.to_lattice_coordinates(size) {
        Some((column, row)) if surface != Surface::Plane => {
            format!("{}{}", format_column(surface, column), to_row_number(surface, size, row))
        }
        _ => point.to_string(),
    }
}

pub fn format_move(surface: Surface, size: usize, played_move: Move) -> String {
    match played_move {
        Move::Place(point) => format_point(surface, size, point),
        Move::Pass => "pass".into(),
    }
}

/// Does the same as [`format_move`], but describes a point on the plane by its nearest lattice point: `near C3`.
pub fn format_move_short(surface: Surface, size: usize, played_move: Move) -> String {
    match played_move {
        Move::Place(point) if surface == Surface::Plane => {
            let nearest = point.snap_to_lattice(size);
            format!("{}{}", if point == nearest { "" } else { "near " }, format_point(Surface::Lines, size, nearest))
        }
        _ => format_move(surface, size, played_move),
    }
}

/// Parses a vertex, ignoring case, and fails if `text` is malformed. The result is finite, but may be off the board.
pub fn parse_point(surface: Surface, size: usize, text: &str) -> Result<Point, ParseVertexError> {
    let parsed = match text.split_once(',') {
        Some((x, y)) if surface == Surface::Plane => parse_coordinates(x, y),
        _ => parse_lattice(surface, size, text),
    };
    parsed.ok_or_else(|| ParseVertexError {
        text: text.chars().take(40).collect(),
        example: match surface {
            Surface::Plane => "3.5,4.25 or D4",
            Surface::Lines => "D4",
            Surface::Felt => "d3",
        },
    })
}

pub fn parse_move(surface: Surface, size: usize, text: &str) -> Result<Move, ParseVertexError> {
    if text.eq_ignore_ascii_case("pass") { Ok(Move::Pass) } else { parse_point(surface, size, text).map(Move::Place) }
}

fn parse_coordinates(x: &str, y: &str) -> Option<Point> {
    Some(Point::new(x.trim().parse().ok()?, y.trim().parse().ok()?)).filter(|point| point.is_finite())
}

fn parse_lattice(surface: Surface, size: usize, text: &str) -> Option<Point> {
    let (letters, digits) = text.split_at(text.find(|character: char| character.is_ascii_digit())?);
    let number = f64::from(digits.parse::<u16>().ok()?);
    let index = |letter: &u8| COLUMN_LETTERS.iter().position(|candidate| candidate.eq_ignore_ascii_case(letter));
    let column = match (surface, letters.as_bytes()) {
        (Surface::Felt, [letter]) if letter.is_ascii_alphabetic() => usize::from(letter.to_ascii_lowercase() - b'a'),
        (Surface::Felt, _) => return None,
        (_, [letter]) => index(letter)?,
        (_, [prefix, letter]) => (index(prefix)? + 1) * COLUMN_LETTERS.len() + index(letter)?,
        _ => return None,
    };
    let y = if surface == Surface::Felt { size as f64 - number + 0.5 } else { number - 0.5 };
    Some(Point::new(column as f64 + 0.5, y))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lattice_points_round_trip() {
        for (surface, size) in [(Surface::Lines, 52), (Surface::Felt, 8), (Surface::Plane, 9)] {
            for point in Point::iter_lattice(size) {
                assert_eq!(parse_point(surface, size, &format_point(surface, size, point).to_lowercase()), Ok(point));
            }
        }
    }

    #[test]
    fn format_point_follows_go_and_othello_conventions() {
        assert_eq!(format_point(Surface::Lines, 19, Point::lattice(8, 0)), "J1");
        assert_eq!(format_point(Surface::Lines, 52, Point::lattice(25, 51)), "AA52");
        assert_eq!(format_point(Surface::Felt, 8, Point::lattice(0, 7)), "a1");
    }

    #[test]
    fn plane_point_round_trips_exactly() {
        let point = Point::new(0.1 + 0.7, 2f64.sqrt());
        assert_eq!(parse_point(Surface::Plane, 9, &format_point(Surface::Plane, 9, point)), Ok(point));
    }

    #[test]
    fn short_format_uses_nearest_lattice_point() {
        let name = |x, y| format_move_short(Surface::Plane, 9, Move::Place(Point::new(x, y)));
        assert_eq!([name(2.3, 2.9), name(8.5, 0.5)], ["near C3", "J1"]);
    }

    #[test]
    fn parse_point_rejects_malformed_text() {
        for text in ["", "3", "nan,1", "inf,inf", "1e999,2", "1,2,3", "I4", "D", "D4x", "é4", "D99999999"] {
            assert!(parse_point(Surface::Plane, 9, text).is_err(), "{text}");
        }
    }
}
