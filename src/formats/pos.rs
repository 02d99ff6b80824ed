//! Reads and writes Renju's "pos" notation, such as `h8i9j10`. Columns include `i`, and rows count from the bottom.

use super::WriteError;
use super::collection::Collection;
use super::error::ReadError;
use super::limits::FileLimit;
use super::move_list::{GameHeader, ListedMove, NumberedLine, create_move_from_bottom, get_letter_index, split_lines};
use super::transcript::list_plain_moves;
use super::warning::ImportWarning;
use crate::record::Record;
use crate::rules::{GomokuRules, Rules};

const BOARD_SIZE: usize = 15;
const TITLE: &str = "Renju";

pub fn has_title(text: &str) -> bool {
    let mut lines = split_lines(text);
    lines.next().is_some_and(|(_, title)| title.eq_ignore_ascii_case(TITLE)) && lines.next().is_some_and(is_move_line)
}

/// Returns whether `text` is a Renju move list and not an Othello transcript, which cannot start at `h8` or exceed 8 x
/// 8.
pub fn is_record(text: &str) -> bool {
    let squares = split_lines(text)
        .filter(|&line| is_move_line(line))
        .flat_map(split_tokens)
        .map(|(_, token)| parse_square(token));
    let start: Vec<_> = squares.take(BOARD_SIZE * BOARD_SIZE).map_while(|square| square).collect();
    match start[..] {
        [(7, 7), ..] => true,
        [] | [_] | [(2, 3) | (3, 2) | (4, 5) | (5, 4), ..] => false,
        _ => {
            let max_coordinate = start.iter().map(|&(column, row)| column.max(row)).max();
            max_coordinate.is_some_and(|max_coordinate| (8..BOARD_SIZE).contains(&max_coordinate))
        }
    }
}

pub fn read_collection(text: &str) -> Result<Collection, ReadError> {
    let mut games = Collection::default();
    let mut lines = split_lines(text).peekable();
    while lines.peek().is_some() {
        let mut game_header = GameHeader::new(Rules::Gomoku(GomokuRules::Renju), BOARD_SIZE);
        let mut moves = Vec::<NumberedLine<'_>>::new();
        let interpretation = "the game is read as Renju on 15 x 15".into();
        game_header.warnings.push(ImportWarning::Assumed { subject: "the rules or the size", interpretation });
        // Stones are never removed, so a line that repeats the first move starts a new game.
        let starts_new_game = |line, first: Option<&NumberedLine<'_>>| {
            first.zip(split_tokens(line).next()).is_some_and(|(first, next)| first.1.eq_ignore_ascii_case(next.1))
        };
        while let Some(line @ (line_number, text)) = lines.next_if(|&line| !starts_new_game(line, moves.first())) {
            let has_move = || split_tokens(line).any(|(_, token)| parse_square(token).is_some());
            if is_move_line(line) || (!moves.is_empty() && has_move()) {
                moves.extend(split_tokens(line).take(2 * BOARD_SIZE * BOARD_SIZE));
                FileLimit::Nodes.check_count(moves.len())?;
            } else if moves.is_empty() {
                game_header.comment.extend([if game_header.comment.is_empty() { "" } else { "\n" }, text]);
            } else {
                game_header.report_skipped_line(line_number, text);
            }
        }
        let played_move =
            |token| parse_square(token).and_then(|(column, row)| create_move_from_bottom(column, row, BOARD_SIZE));
        let moves = moves.into_iter().map(|token| ListedMove::from_line(token, None, played_move(token.1)));
        let game = game_header.build_record(moves, &mut games.budget);
        games.add_or_skip_game(game)?;
    }
    games.require_game()
}

/// Returns whether `line` starts with two moves or is a single move. A title may start with one move-like token.
fn is_move_line(line: NumberedLine<'_>) -> bool {
    let mut start = split_tokens(line).take(2).map(|(_, token)| parse_square(token).is_some());
    start.next() == Some(true) && start.next() != Some(false)
}

/// Splits a line into tokens, separating concatenated moves and omitting move numbers.
fn split_tokens((line_number, line): NumberedLine<'_>) -> impl Iterator<Item = NumberedLine<'_>> {
    let tokens = line.split(|c: char| !c.is_alphanumeric()).filter(|token| !token.bytes().all(|b| b.is_ascii_digit()));
    tokens.flat_map(move |mut rest| {
        std::iter::from_fn(move || {
            let digits = rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len());
            let end = rest[digits..].find(|c: char| !c.is_ascii_digit()).map_or(rest.len(), |end| digits + end);
            let token;
            (token, rest) = rest.split_at(end);
            (!token.is_empty()).then_some((line_number, token))
        })
    })
}

/// Parses `token` into a 0-based column and row.
fn parse_square(token: &str) -> Option<(usize, usize)> {
    let column = get_letter_index(*token.as_bytes().first()?)?;
    Some((column, usize::from(token[1..].parse::<u8>().ok()?).checked_sub(1)?))
}

pub fn write_record(record: &Record) -> Result<String, WriteError> {
    if record.settings.size != BOARD_SIZE {
        return Err(WriteError::UnsupportedInTranscript("Gomoku on a board that is not 15 x 15"));
    }
    let squares = list_plain_moves(record)?.into_iter().filter_map(|point| point.to_lattice_coordinates(BOARD_SIZE));
    let text: String = squares.map(|(column, row)| format!("{}{}", char::from(b'a' + column as u8), row + 1)).collect();
    // An off-centre opening could be detected as another game, so it needs the title.
    let is_unambiguous = is_record(&text) && !super::pente_org::has_pente_opening(&text);
    Ok(if is_unambiguous { text + "\n" } else { format!("{TITLE}\n{text}\n") })
}
