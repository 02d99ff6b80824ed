//! Parses and formats a board as a string of 64 characters.

use super::Square;
use crate::rules::{Colour, Position, Stone};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ParseBoardError {
    #[error("a position has 64 cells, from a1 along the rows to h8, but this has {0}")]
    WrongLength(usize),
    #[error("cell {cell_number} is {character:?}; write X for black, O for white and - for empty")]
    InvalidCharacter { cell_number: usize, character: char },
}

/// Parses 64 cells in row-major order from a1 to h8: `X` or `x` is black, `O` or `o` is white, and `-` or `.` is empty.
/// Whitespace is skipped. Fails on any other character or length.
pub fn parse_board(text: &str) -> Result<Vec<Stone>, ParseBoardError> {
    let cells = text.chars().filter(|cell| !cell.is_whitespace());
    match cells.clone().count() {
        64 => cells.enumerate().filter_map(|(index, cell)| parse_cell(index, cell).transpose()).collect(),
        cell_count => Err(ParseBoardError::WrongLength(cell_count)),
    }
}

pub fn format_board(board: &dyn Position) -> String {
    let to_symbol = |stone: Stone| if stone.colour == Colour::Black { 'X' } else { 'O' };
    (0..64).map(|index| board.get_stone_at(Square::from_index(index).to_centre()).map_or('-', to_symbol)).collect()
}

fn parse_cell(index: usize, cell: char) -> Result<Option<Stone>, ParseBoardError> {
    let colour = match cell {
        'X' | 'x' => Colour::Black,
        'O' | 'o' => Colour::White,
        '-' | '.' => return Ok(None),
        character => return Err(ParseBoardError::InvalidCharacter { cell_number: index + 1, character }),
    };
    Ok(Some(Stone::new(colour, Square::from_index(index).to_centre())))
}
