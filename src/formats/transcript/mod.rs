//! Othello transcripts, such as `f5d6c3`, and board strings, with helpers shared by the other move-list formats.

pub mod board;
mod read;
mod tokenizer;

pub use read::read_collection;

use super::{WriteError, pente_org, pos};
use crate::game::Replay;
use crate::plane::Point;
use crate::record::{NodeStep, Record};
use crate::rules::notation::format_point;
use crate::rules::{GomokuRules, Move, Rules, Surface};

/// Serializes the main line in the game's usual text notation. Fails unless it is a plain Othello, Gomoku or Pente
/// game.
pub fn write_record(record: &Record) -> Result<String, WriteError> {
    match (record.settings.rules, record.settings.size) {
        (Rules::Pente, _) | (Rules::Gomoku(GomokuRules::Exact), 19) => pente_org::write_record(record),
        (Rules::Gomoku(_), _) => pos::write_record(record),
        (Rules::Othello, size) => Ok(list_plain_moves(record)?
            .into_iter()
            .map(|point| format_point(Surface::Felt, size, point))
            .collect::<String>()
            + "\n"),
        _ => Err(WriteError::UnsupportedInTranscript("any game but Othello, Gomoku or Pente")),
    }
}

/// Returns whether `text` equals the transcript of `record`, ignoring whitespace and letter case.
pub fn is_written_as(record: &Record, text: &str) -> bool {
    let normalize = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    write_record(record).is_ok_and(|source_text| normalize(&source_text) == normalize(text))
}

/// Lists the main line's placements. Fails unless they start from the default position and alternate, with only forced
/// passes.
pub fn list_plain_moves(record: &Record) -> Result<Vec<Point>, WriteError> {
    let reject = |subject| Err(WriteError::UnsupportedInTranscript(subject));
    let mut replay = Replay::from_node(record, Record::ROOT);
    let default_start = Record::new(record.settings.clone()).ok().map(|new| Replay::from_node(&new, Record::ROOT));
    let start = |replay: &Replay| (replay.board().list_stones(), replay.get_state().to_move);
    if default_start.as_ref().map(start) != Some(start(&replay)) {
        return reject("a game that starts from a set-up position");
    }
    let mut points = Vec::new();
    for node in record.iter_line_from(Record::ROOT).skip(1) {
        let step = record[node].step();
        let board = replay.board();
        let to_move = replay.get_state().to_move;
        // A move on a forbidden point is listed, because it decides the game.
        let is_listable = |played_move| match played_move {
            Move::Place(_) if record.settings.rules != Rules::Othello => true,
            _ => board.judge(to_move, played_move).is_ok(),
        };
        match (step, step.get_move()) {
            (NodeStep::Setup { .. }, _) => return reject("a board that was edited"),
            (_, Some((colour, played_move))) if colour != to_move || !is_listable(played_move) => {
                return reject("a move that is against the rules");
            }
            (_, Some((_, Move::Place(point)))) => points.push(point),
            _ => {}
        }
        replay.go_to(record, node);
    }
    if points.is_empty() { reject("a game with no move") } else { Ok(points) }
}
