//! Monte Carlo methods: a tree search, and an estimate of ownership.

mod policy;
mod priors;
mod tree;

use fastrand::Rng;
use policy::{get_owner_sign, run_playout};
pub use priors::{Prior, generate_candidates};
pub use tree::{MAX_PLAYOUT_COUNT, RootMove, Tree};

use super::board::Board;
use crate::bot::BoardMap;
use crate::grid::Cell;

/// Returns the mean owner of each point over playouts from each of `roots` in turn. `should_continue` receives the
/// number of completed playouts.
pub fn estimate_ownership(roots: &[Board], mut rng: Rng, should_continue: impl Fn(usize) -> bool) -> BoardMap {
    let mut board = roots[0].clone();
    let size = board.size();
    let mut sums = vec![0; board.area()];
    let mut playout_count = 0;
    while should_continue(playout_count) {
        board.copy_from(&roots[playout_count % roots.len()]);
        run_playout(&mut board, &mut rng, |_, _| {});
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum += get_owner_sign(&board, board.index_of(Cell::new(index % size, index / size)));
        }
        playout_count += 1;
    }
    // Four virtual draws keep an estimate from few playouts uncertain.
    let values = sums.into_iter().map(|sum| sum as f32 / (playout_count + 4) as f32).collect();
    BoardMap { samples_per_unit: 1, side_length: size, values }
}
