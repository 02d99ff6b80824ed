//! Conditions under which a bot passes although it has moves left.

use super::ownership::Ownership;
use crate::bot::{BotRequest, orient_value};
use crate::plane::Point;
use crate::rules::lineless::Lineless;
use crate::rules::{GoQueries, Move, Position};

/// Below this number of stones per unit of area, the game is in its opening.
const OPENING_STONE_DENSITY: f32 = 0.25;

/// A weak opponent stops playing for a game that it expects to lose by more than this number of points.
const MAX_RECOVERABLE_DEFICIT: f32 = 2.0;

pub fn is_opening(position: &Lineless) -> bool {
    (position.list_stones().len() as f32) < OPENING_STONE_DENSITY * position.size().pow(2) as f32
}

/// Returns whether the opponent has passed, and further play would not change the winner according to `ownership`.
/// The weak opponents then pass too, so that a beginner does not have to pass repeatedly.
pub fn is_result_settled(position: &Lineless, request: &BotRequest, ownership: &Ownership) -> bool {
    let expected_lead = ownership.get_lead(request.colour) + orient_value(request.colour, -request.komi as f32);
    request.last_move == Some(Move::Pass)
        && !position.was_resumed()
        && !is_opening(position)
        && (expected_lead < -MAX_RECOVERABLE_DEFICIT
            || count_lead(position, request, &ownership.find_dead_stones()) > 0.0)
}

/// Returns the mover's lead with komi, if the game ends now with the stones in `dead` removed.
pub fn count_lead(position: &Lineless, request: &BotRequest, dead: &[Point]) -> f32 {
    let points = position.compute_score(dead).points;
    orient_value(request.colour, points.black - points.white - request.komi) as f32
}

/// Returns whether the opponent has lost every stone and passed, and the mover leads.
pub fn has_captured_all_stones(position: &Lineless, request: &BotRequest) -> bool {
    request.last_move == Some(Move::Pass)
        && position.prisoners()[request.colour] > 0
        && position.list_stones().iter().all(|stone| stone.colour == request.colour)
        && count_lead(position, request, &[]) > 0.0
}
