//! Perft: counts the move sequences from a position, to test and benchmark the kernels.

use super::{BitboardKernel, Discs, KernelTask, PortableKernel, SquareSet};

/// The number of boards whose moves are counted in one batch.
const BATCH_SIZE: usize = 256;
/// The maximum length of a game: 64 moves, each preceded by a pass.
const MAX_PLY_COUNT: u32 = 128;

pub struct Perft {
    pub discs: Discs,
    pub depth: u32,
}

impl KernelTask for Perft {
    type Output = u64;

    fn run<K: BitboardKernel>(self, kernel: K) -> u64 {
        let mut counter = LeafCounter {
            player: [SquareSet::EMPTY; BATCH_SIZE],
            opponent: [SquareSet::EMPTY; BATCH_SIZE],
            pending_count: 0,
            leaf_count: 0,
        };
        match self.depth {
            0 => return 1,
            1 => counter.push(self.discs),
            depth => counter.visit_node(kernel, self.discs, depth.min(MAX_PLY_COUNT)),
        }
        counter.flush_batch(kernel);
        counter.leaf_count
    }
}

/// Counts leaves in batches. The boards one ply above the leaves are stored as a structure of arrays, so that each SIMD
/// lane processes one board.
struct LeafCounter {
    player: [SquareSet; BATCH_SIZE],
    opponent: [SquareSet; BATCH_SIZE],
    pending_count: usize,
    leaf_count: u64,
}

impl LeafCounter {
    /// Counts the leaves `depth` plies below `discs`. A finished game continues as a sequence of passes, so it counts
    /// once.
    fn visit_node<K: BitboardKernel>(&mut self, kernel: K, discs: Discs, depth: u32) {
        kernel.run_with_features(
            #[inline(always)]
            || {
                if depth == 2 {
                    return self.push_children(kernel, discs);
                }
                let moves = kernel.generate_moves(discs);
                if moves.is_empty() {
                    self.visit_node(kernel, discs.swap_sides(), depth - 1);
                }
                for square in moves {
                    match kernel.play_move(discs, square) {
                        child if depth == 3 => self.push_children(kernel, child),
                        child => self.visit_node(kernel, child, depth - 1),
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn push_children<K: BitboardKernel>(&mut self, kernel: K, discs: Discs) {
        if self.pending_count > BATCH_SIZE - 64 {
            self.flush_batch(kernel);
        }
        let moves = kernel.generate_moves(discs);
        if moves.is_empty() {
            self.push(discs.swap_sides());
        }
        for square in moves {
            self.push(kernel.play_move(discs, square));
        }
    }

    #[inline(always)]
    fn push(&mut self, discs: Discs) {
        let index = self.pending_count % BATCH_SIZE;
        (self.player[index], self.opponent[index]) = (discs.player, discs.opponent);
        self.pending_count += 1;
    }

    fn flush_batch<K: BitboardKernel>(&mut self, kernel: K) {
        kernel.run_with_features(
            #[inline(always)]
            || {
                let mut leaf_count = 0;
                for (&player, &opponent) in self.player[..self.pending_count].iter().zip(&self.opponent) {
                    leaf_count += (PortableKernel.generate_moves(Discs { player, opponent }).count() as u64).max(1);
                }
                self.leaf_count += leaf_count;
                self.pending_count = 0;
            },
        )
    }
}
