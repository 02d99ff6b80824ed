//! The parameters and limits of a search.

use std::time::Instant;

use crate::bot::CancellationToken;

/// Utilities range from -1 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Params {
    /// The weight of a move's prior in PUCT's exploration term.
    pub c_puct: f32,
    /// The utility that an unvisited move is assumed to lose once all likely moves are visited (first-play urgency).
    pub fpu_reduction: f32,
    /// The weight of the win rate. The remainder goes to the lead, so that a decided game is still played for area.
    pub win_weight: f32,
    /// The gain in lead that has half the maximum utility, as a multiple of the root's spread.
    pub lead_scale: f32,
    /// The search ends when the tree has this many nodes. A node takes about 100 bytes, and 16 more for each move.
    pub max_node_count: usize,
}

impl Default for Params {
    fn default() -> Self {
        Self { c_puct: 1.0, fpu_reduction: 0.2, win_weight: 0.4, lead_scale: 1.5, max_node_count: 150_000 }
    }
}

#[derive(Clone, Debug)]
pub struct Limits {
    pub deadline: Option<Instant>,
    /// The maximum number of simulations, excluding those of a reused tree.
    pub visits: u32,
    pub cancellation_token: CancellationToken,
    pub thread_count: usize,
}

impl Limits {
    /// Limits the search to `visits` simulations on one thread, so that a seed reproduces it.
    pub fn from_visits(visits: u32) -> Self {
        Self { deadline: None, visits, cancellation_token: CancellationToken::default(), thread_count: 1 }
    }
}
