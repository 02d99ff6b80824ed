//! Proposes the dead stones at the end of a game.

use super::bent_four::find_bent_fours;
use super::board::Board;
use super::ownership::Ownership;
use super::playout::estimate_ownership;
use crate::bot::BotRequest;
use crate::plane::Point;
use crate::rules::go::Go;
use crate::rules::lattice::to_centres;
use crate::rules::{self, Colour};
use crate::tactics::{self, SearchBudget};

/// The search for seki gets this multiple of a budget's nodes, since it must prove that every attack fails.
const SEKI_NODE_FACTOR: u64 = 8;

/// Estimates the dead stones by playouts within `request`, and corrects the estimate by two tactical searches, each
/// within a budget from `create_budget`.
pub fn find_dead_stones(position: &Go, request: &BotRequest, create_budget: impl Fn() -> SearchBudget) -> Vec<Point> {
    // Each side starts half of the playouts, so that a chain is dead only if moving first does not save it.
    let roots = Colour::BOTH.map(|colour| Board::new(position.get_grid(), colour));
    let max_playout_count = (200_000 / roots[0].area()).clamp(100, 1000);
    let should_continue = |playout_count| request.should_continue_marking(playout_count, max_playout_count);
    let ownership =
        Ownership::new(position.get_grid(), &estimate_ownership(&roots, request.create_rng(), should_continue));

    let board = rules::Board::Go(Box::new(position.clone()));
    let proposed = to_centres(ownership.dead_stones.iter().copied());
    let corrected = tactics::find_dead_stones(&board, &proposed, &create_budget());
    let mut seki_budget = create_budget();
    seki_budget.node_count *= SEKI_NODE_FACTOR;
    let mut dead_stones = tactics::exclude_seki_stones(&board, corrected, &seki_budget);
    if !position.is_area_scoring() {
        for bent_four in find_bent_fours(&roots[0], &ownership) {
            let attackers = to_centres(bent_four.attackers);
            let defenders = to_centres(bent_four.defenders);
            dead_stones.retain(|stone| !attackers.contains(stone) && !defenders.contains(stone));
            dead_stones.extend(defenders);
        }
    }
    dead_stones
}
