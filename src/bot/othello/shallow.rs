//! Shallow alpha-beta search without a transposition table, used near the leaves of the deep search and in training.

use super::evaluation::{INFINITE_SCORE, PatternEvaluator, SCORE_PER_DISC, Score};
use super::ordering::{CORNER_NEIGHBOURS, MoveQueue};
use crate::rules::othello::{BitboardKernel, Discs, SquareSet};

pub struct ShallowSearch<'a, K> {
    kernel: K,
    evaluation: &'a PatternEvaluator,
    pub node_count: u64,
}

impl<'a, K: BitboardKernel> ShallowSearch<'a, K> {
    pub fn new(kernel: K, evaluation: &'a PatternEvaluator) -> Self {
        Self { kernel, evaluation, node_count: 0 }
    }

    #[inline(always)]
    pub fn evaluate_position(&mut self, discs: Discs) -> Score {
        self.node_count += 1;
        self.evaluation.evaluate_position(self.kernel, discs)
    }

    /// Returns the exact score if it is between `alpha` and `beta`, otherwise a fail-soft bound. A pass uses no depth.
    #[inline(always)]
    pub fn search_position(&mut self, discs: Discs, depth: i32, alpha: Score, beta: Score) -> Score {
        if depth == 0 { self.evaluate_position(discs) } else { self.search_interior_node(discs, depth, alpha, beta) }
    }

    fn search_interior_node(&mut self, discs: Discs, depth: i32, alpha: Score, beta: Score) -> Score {
        let kernel = self.kernel;
        kernel.run_with_features(
            #[inline(always)]
            move || {
                self.node_count += 1;
                let moves = kernel.generate_moves(discs);
                if moves.is_empty() {
                    let is_over = kernel.generate_moves(discs.swap_sides()).is_empty();
                    return if is_over {
                        discs.compute_final_lead() * SCORE_PER_DISC
                    } else {
                        -self.search_interior_node(discs.swap_sides(), depth, -beta, -alpha)
                    };
                }
                if depth == 1 {
                    return self.search_last_ply(discs, moves, beta);
                }
                let mut queue = MoveQueue::default();
                let mut best = -INFINITE_SCORE;
                for square in moves {
                    queue.push(square, -self.evaluate_position(kernel.play_move(discs, square)));
                }
                while let Some(square) = queue.pop() {
                    best = best.max(-self.search_interior_node(
                        kernel.play_move(discs, square),
                        depth - 1,
                        -beta,
                        -alpha.max(best),
                    ));
                    if best >= beta {
                        break;
                    }
                }
                best
            },
        )
    }

    #[inline(always)]
    fn search_last_ply(&mut self, discs: Discs, moves: SquareSet, beta: Score) -> Score {
        let mut best = -INFINITE_SCORE;
        for square_class in [SquareSet::CORNERS, !(SquareSet::CORNERS | CORNER_NEIGHBOURS), CORNER_NEIGHBOURS] {
            for square in moves & square_class {
                best = best.max(-self.evaluate_position(self.kernel.play_move(discs, square)));
                if best >= beta {
                    return best;
                }
            }
        }
        best
    }
}
