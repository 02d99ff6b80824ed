//! Leads self-play into positions that people create and the network would not.

use fastrand::Rng;
use lineless::internals::bot::compute_bilinear_weights;
use lineless::internals::bot::lineless::State;
use lineless::internals::plane::Point;
use lineless::internals::rules::{Move, PerColour};

const HANDICAP_PROBABILITY: f32 = 0.08;
const LATTICE_PROBABILITY: f32 = 0.06;
const RANDOM_MOVE_PROBABILITY: f32 = 0.012;

pub struct Opening {
    /// The number of extra moves that Black plays at the start.
    handicap: usize,
    /// The number of random moves after the handicap.
    random_move_count: usize,
    /// The turn until which each colour plays only on the lattice.
    lattice_end: PerColour<usize>,
}

impl Opening {
    pub fn sample(size: usize, rng: &mut Rng) -> Self {
        let handicap = if rng.f32() < HANDICAP_PROBABILITY { rng.usize(1..(size / 2).max(2)) } else { 0 };
        let random_move_count = if rng.bool() { 0 } else { rng.usize(1..size / 2 + 2) };
        let both_use_lattice = rng.f32() < LATTICE_PROBABILITY / 2.0;
        let lattice_turn = rng.usize(..size * size / 2);
        let lattice_end =
            PerColour::from_fn(|_| if both_use_lattice || rng.f32() < LATTICE_PROBABILITY { lattice_turn } else { 0 });
        Self { handicap, random_move_count, lattice_end }
    }

    /// Returns whether Black moves again after `turn`.
    pub fn is_handicap(&self, turn: usize) -> bool {
        turn < self.handicap
    }

    /// Returns the move that replaces the search's `selected` move, if there is one.
    pub fn sample_replacement(&self, turn: usize, state: &State, selected: Move, rng: &mut Rng) -> Option<Move> {
        let Move::Place(selected) = selected else { return None };
        let State { board, mover, .. } = state;
        let is_playable =
            |&position: &Point| board.is_vacant(position) && board.is_legal(&board.probe_move(*mover, position));
        let position = if turn < self.lattice_end[*mover] {
            let mut corners = compute_bilinear_weights(selected, 1, board.size());
            // The nearest lattice point has the largest interpolation weight.
            corners.sort_by(|a, b| b.2.total_cmp(&a.2));
            let lattice_points = corners.map(|(column, row, _)| Point::new(column as f64 + 0.5, row as f64 + 0.5));
            lattice_points.into_iter().find(is_playable)
        } else if turn < self.handicap + self.random_move_count {
            Some(sample_point(board.size(), 1.5, rng))
        } else {
            (rng.f32() < RANDOM_MOVE_PROBABILITY).then(|| sample_point(board.size(), 0.5, rng))
        };
        position.filter(is_playable).map(Move::Place)
    }
}

fn sample_point(size: usize, margin: f64, rng: &mut Rng) -> Point {
    let [x, y] = [rng.f64(), rng.f64()].map(|fraction| margin + fraction * (size as f64 - 2.0 * margin));
    Point::new(x, y)
}
