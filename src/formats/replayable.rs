//! Validates a record for formats that store only the moves, whose effects the reader recomputes.

use super::WriteError;
use crate::plane::Point;
use crate::record::Record;
use crate::rules::Effect;

/// Fails if a move's stored captures or flips differ from those that the rules compute, as in a hand-edited save.
pub fn check_replayable(record: &Record) -> Result<(), WriteError> {
    record.visit_nodes(|id, board| {
        let Some(stored_effect) = record[id].step().get_effect() else { return Ok(()) };
        let Some((colour, played_move)) = stored_effect.to_move() else { return Ok(()) };
        let is_identical = board
            .force_move(colour, played_move)
            .is_ok_and(|replayed| list_changed_points(&replayed) == list_changed_points(stored_effect));
        if is_identical { Ok(()) } else { Err(WriteError::NotReplayable(id)) }
    })
}

fn list_changed_points(effect: &Effect) -> Vec<Point> {
    let mut points: Vec<_> =
        effect.get_removed_stones().iter().map(|stone| stone.at).chain(effect.get_flipped_points().to_vec()).collect();
    points.sort_by(Point::total_cmp);
    points
}
