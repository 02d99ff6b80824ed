//! Fixed positions on which the network is timed and compared with the trainer's.

use super::State;
use super::board::{FastBoard, Probe};
use crate::plane::Point;
use crate::rules::Colour;

pub const SIZES: [usize; 2] = [9, 19];

const CANDIDATE_COUNT: usize = 40;

/// Returns a middle-game position with adjacent chains, generated from a low-discrepancy sequence.
pub fn create_state(size: usize) -> State {
    let mut board = FastBoard::new(size);
    for (turn, colour) in Colour::BOTH.into_iter().cycle().take(size * size / 3).enumerate() {
        let compute_coordinate = |step: f64| 0.5 + (turn as f64 * step).fract() * (size - 1) as f64;
        let target = Point::new(compute_coordinate(0.754_877_666), compute_coordinate(0.569_840_291));
        let contacts = board.stones().filter(|stone| stone.colour == colour).flat_map(|stone| stone.liberties.iter());
        let positions = contacts.chain((turn % 5 < 2 && board.is_vacant(target)).then_some(target));
        let legal = positions.filter(|&position| board.is_legal(&board.probe_move(colour, position)));
        if let Some(position) = legal.min_by(|a, b| target.compare_distances(a, b)) {
            board.play(&board.probe_move(colour, position));
        }
    }
    State { board, mover: Colour::White, pass_count: 0 }
}

pub fn list_candidates(state: &State) -> Vec<Probe> {
    let liberties = state.board.stones().flat_map(|stone| stone.liberties.iter());
    liberties.take(CANDIDATE_COUNT).map(|position| state.board.probe_move(state.mover, position)).collect()
}
