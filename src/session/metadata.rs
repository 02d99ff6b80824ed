//! Records game metadata automatically: the start date and the bots that played.

use super::Seat;
use super::seats::Seats;
use crate::game::{Game, GameEvent};
use crate::record::{BuiltInBot, GameInfo};

/// Returns the game info updated for `events`, or `None` if it is unchanged. Moves in a variation are ignored.
pub(super) fn compute_updated_info(events: &[GameEvent], game: &Game, seats: &Seats) -> Option<GameInfo> {
    let record = game.record();
    let (node, (mover, _)) = events.iter().find_map(|event| match event {
        GameEvent::Advanced(node) if !record.is_in_variation() => Some((*node, record[*node].step().get_move()?)),
        _ => None,
    })?;
    let mut game_info = record.info.clone();
    let is_first_move =
        record.iter_ancestors(node).skip(1).all(|ancestor| record[ancestor].step().get_move().is_none());
    if is_first_move && game_info.date.is_empty() && record.node_count() <= record[record.head()].depth() + 1 {
        game_info.date = format_current_date();
    }
    if seats.is_local(mover) {
        game_info.bots[mover] = to_built_in_bot(seats.get_seat(mover)).or(game_info.bots[mover]);
    }
    (game_info != record.info).then_some(game_info)
}

fn format_current_date() -> String {
    chrono::Local::now().date_naive().to_string()
}

fn to_built_in_bot(seat: &Seat) -> Option<BuiltInBot> {
    match seat {
        Seat::Human | Seat::Engine(_) => None,
        Seat::Random => Some(BuiltInBot::Random),
        Seat::Bot(level) => Some(BuiltInBot::Level { level: level.to_number() as u8, strength: None }),
        Seat::Limited(step) => Some(BuiltInBot::Level { level: 4, strength: Some((*step).into()) }),
    }
}
