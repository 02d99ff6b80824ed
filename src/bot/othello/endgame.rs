//! Solves the last few empty squares exactly, without a transposition table, which would cost more than it saves.
//!
//! Leads are in whole discs in this module. Each search tests whether the mover's final lead exceeds `threshold`: a
//! result above `threshold` is a lower bound of the lead, and any other result is an upper bound.

use super::ordering::{CORNER_NEIGHBOURS, MoveQueue, compute_mobility};
use super::stability::find_stability_cutoff;
use crate::rules::othello::{BitboardKernel, Discs, Square, SquareSet};

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];
/// Above this number of empty squares, sorting the moves by the opponent's mobility saves time.
const MAX_UNSORTED_EMPTY_COUNT: i32 = 5;
const NO_MOVE_SCORE: i32 = -65;

/// The quadrant that contains each square.
static QUADRANT_BY_SQUARE: [SquareSet; 64] = {
    let mut quadrants = [SquareSet::EMPTY; 64];
    let mut square_index = 0;
    while square_index < 64 {
        quadrants[square_index] = SquareSet(QUADRANTS[square_index / 32 * 2 + square_index % 8 / 4]);
        square_index += 1;
    }
    quadrants
};

pub struct EndgameSolver<K> {
    kernel: K,
    pub node_count: u64,
}

/// A board with the mask of its quadrants that have an odd number of empty squares. Moves there are searched first,
/// because the mover tends to get the last move of such a quadrant.
#[derive(Clone, Copy)]
struct EndgamePosition {
    discs: Discs,
    odd_quadrants: SquareSet,
}

impl EndgamePosition {
    #[inline(always)]
    fn play_move(self, kernel: impl BitboardKernel, square: Square) -> Self {
        Self {
            discs: kernel.play_move(self.discs, square),
            odd_quadrants: self.odd_quadrants ^ QUADRANT_BY_SQUARE[square.to_index()],
        }
    }

    #[inline(always)]
    fn swap_sides(self) -> Self {
        Self { discs: self.discs.swap_sides(), ..self }
    }
}

/// Defines `$name`, the parity-ordered search of a fixed number of empty squares. `$next` searches one square fewer.
macro_rules! define_parity_search {
    ($name:ident, $next:ident) => {
        fn $name(&mut self, position: EndgamePosition, threshold: i32) -> i32 {
            let kernel = self.kernel;
            kernel.run_with_features(
                #[inline(always)]
                move || {
                    self.node_count += 1;
                    let moves = kernel.generate_moves(position.discs);
                    if moves.is_empty() {
                        return self.search_after_pass(position, threshold, Self::$name);
                    }
                    let mut best = NO_MOVE_SCORE;
                    for squares in [moves & position.odd_quadrants, moves & !position.odd_quadrants] {
                        for square in squares {
                            best = best.max(-self.$next(position.play_move(kernel, square), -threshold - 1));
                            if best > threshold {
                                return best;
                            }
                        }
                    }
                    best
                },
            )
        }
    };
}

impl<K: BitboardKernel> EndgameSolver<K> {
    pub fn new(kernel: K) -> Self {
        Self { kernel, node_count: 0 }
    }

    /// Returns a lower bound of the mover's final lead if that lead exceeds `threshold`, and an upper bound otherwise.
    #[inline(always)]
    pub fn search_null_window(&mut self, discs: Discs, threshold: i32) -> i32 {
        let mut odd_quadrants = SquareSet::EMPTY;
        for quadrant in QUADRANTS {
            odd_quadrants |=
                SquareSet(quadrant * ((discs.get_empty_squares() & SquareSet(quadrant)).count() as u64 % 2));
        }
        let position = EndgamePosition { discs, odd_quadrants };
        match discs.get_empty_squares().count() {
            0 => discs.compute_lead(),
            1 => self.solve_one_empty(discs),
            2 => self.search_two_empties(position, threshold),
            3 => self.search_three_empties(position, threshold),
            4 => self.search_four_empties(position, threshold),
            5 => self.search_five_empties(position, threshold),
            _ => self.search_fastest_first(position, threshold),
        }
    }

    fn search_fastest_first(&mut self, position: EndgamePosition, threshold: i32) -> i32 {
        let discs = position.discs;
        let kernel = self.kernel;
        kernel.run_with_features(
            #[inline(always)]
            move || {
                self.node_count += 1;
                if let Some(upper_bound) = find_stability_cutoff(discs, threshold) {
                    return upper_bound;
                }
                let moves = kernel.generate_moves(discs);
                if moves.is_empty() {
                    return self.search_after_pass(position, threshold, Self::search_fastest_first);
                }
                let mut queue = MoveQueue::default();
                let mut best = NO_MOVE_SCORE;
                for square in moves {
                    let bonus = 2 * i32::from(position.odd_quadrants.contains(square)) + get_square_bonus(square);
                    queue.push(
                        square,
                        bonus - 4 * compute_mobility(kernel.generate_moves(kernel.play_move(discs, square))),
                    );
                }
                while let Some(square) = queue.pop() {
                    let next = position.play_move(kernel, square);
                    best = best.max(if discs.get_empty_squares().count() == MAX_UNSORTED_EMPTY_COUNT + 1 {
                        -self.search_five_empties(next, -threshold - 1)
                    } else {
                        -self.search_fastest_first(next, -threshold - 1)
                    });
                    if best > threshold {
                        break;
                    }
                }
                best
            },
        )
    }

    define_parity_search!(search_five_empties, search_four_empties);
    define_parity_search!(search_four_empties, search_three_empties);
    define_parity_search!(search_three_empties, search_two_empties);

    #[inline(always)]
    fn search_after_pass(
        &mut self,
        position: EndgamePosition,
        threshold: i32,
        search: fn(&mut Self, EndgamePosition, i32) -> i32,
    ) -> i32 {
        if self.kernel.generate_moves(position.discs.swap_sides()).is_empty() {
            position.discs.compute_final_lead()
        } else {
            -search(self, position.swap_sides(), -threshold - 1)
        }
    }

    #[inline(always)]
    fn search_two_empties(&mut self, EndgamePosition { discs, .. }: EndgamePosition, threshold: i32) -> i32 {
        self.node_count += 1;
        if let Some(lead) = self.search_two_moves(discs, threshold) {
            lead
        } else if let Some(lead) = self.search_two_moves(discs.swap_sides(), -threshold - 1) {
            -lead
        } else {
            discs.compute_final_lead()
        }
    }

    #[inline(always)]
    fn search_two_moves(&mut self, discs: Discs, threshold: i32) -> Option<i32> {
        let empty_bits = discs.get_empty_squares().0;
        let mut best = NO_MOVE_SCORE;
        for square_index in [empty_bits.trailing_zeros(), (empty_bits | 1).ilog2()] {
            let square = Square::from_index(square_index as usize);
            let flips = self.kernel.compute_flips(discs, square);
            if !flips.is_empty() {
                best = best.max(-self.solve_one_empty(discs.apply_move(square, flips)));
                if best > threshold {
                    break;
                }
            }
        }
        (best != NO_MOVE_SCORE).then_some(best)
    }

    #[inline(always)]
    fn solve_one_empty(&mut self, discs: Discs) -> i32 {
        self.node_count += 1;
        let square = Square::from_index(discs.get_empty_squares().0.trailing_zeros() as usize);
        let lead = 2 * discs.player.count() - 63;
        let player_flip_count = self.kernel.compute_flips(discs, square).count();
        let opponent_flip_count = self.kernel.compute_flips(discs.swap_sides(), square).count();
        let lead_after_pass = std::hint::select_unpredictable(
            opponent_flip_count > 0 || lead < 0,
            lead - 2 * opponent_flip_count - 1,
            lead + 1,
        );
        std::hint::select_unpredictable(player_flip_count > 0, lead + 2 * player_flip_count + 1, lead_after_pass)
    }
}

#[inline(always)]
fn get_square_bonus(square: Square) -> i32 {
    3 * i32::from(SquareSet::CORNERS.contains(square)) - i32::from(CORNER_NEIGHBOURS.contains(square))
}

/// Returns the exact lead by repeated null-window searches that start at `guess` (MTD(f)). `search` must behave like
/// [`EndgameSolver::search_null_window`]; if it returns `None`, so does this function.
pub fn find_exact_lead(guess: i32, mut search: impl FnMut(i32) -> Option<i32>) -> Option<i32> {
    let mut lower_bound = -64;
    let mut upper_bound = 64;
    let mut lead = guess;
    while lower_bound < upper_bound {
        // Every final lead is even, so an odd threshold lies strictly between two possible leads.
        let threshold = ((lead - 1) | 1).clamp(lower_bound + 1, upper_bound - 1);
        lead = search(threshold)?;
        if lead > threshold { lower_bound = lead + lead.rem_euclid(2) } else { upper_bound = lead - lead.rem_euclid(2) }
    }
    Some(lower_bound.min(upper_bound))
}
