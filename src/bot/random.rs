//! The random player, which is the baseline for measuring the bots.

use super::BotRequest;
use crate::plane::Point;
use crate::rules::{Board, Move, Position};

/// The number of random target points that are tried on the plane before the player passes.
const MAX_ATTEMPT_COUNT: usize = 200;

/// Returns a random legal move that does not fill one of the mover's own eyes, or a pass if none is found.
pub fn choose_random_move(board: &Board, request: &BotRequest) -> Move {
    let mut rng = request.create_rng();
    let is_acceptable = |position: &Point| {
        board.as_go_queries().is_none()
            || board.judge(request.colour, Move::Place(*position)).is_ok_and(|effect| {
                let prisoners = effect.count_prisoners();
                let is_legal_for_opponent = board.judge(request.colour.opponent(), Move::Place(*position)).is_ok();
                prisoners[request.colour] > 0 || (is_legal_for_opponent && prisoners[request.colour.opponent()] == 0)
            })
    };
    let selected = match board.as_lineless() {
        Some(plane) => {
            let size = plane.size() as f64;
            let targets = std::iter::repeat_with(|| Point::new(rng.f64() * size, rng.f64() * size));
            targets
                .take(MAX_ATTEMPT_COUNT)
                .filter_map(|target| plane.resolve_placement(target, &[]).ok())
                .find(is_acceptable)
        }
        None => {
            let mut points = board.list_legal_points(request.colour);
            rng.shuffle(&mut points);
            points.into_iter().find(is_acceptable)
        }
    };
    selected.map_or(Move::Pass, Move::Place)
}
