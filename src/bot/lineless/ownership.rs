//! The expected final owner of each part of the board.

use fastrand::Rng;

use super::board::{FastBoard, SAMPLE_AREA, StoneIndex, count_samples, find_surrounding_samples, iterate_samples};
use super::policy::playout::run_playout;
use crate::bot::{BoardMap, orient_value};
use crate::plane::Point;
use crate::rules::Colour;

/// A group is dead when its colour's mean ownership of its stones is below this value.
const DEAD_OWNERSHIP: f32 = -0.4;

/// The threshold for a group that is left in atari, as after a pass forced by ko.
const DEAD_OWNERSHIP_IN_ATARI: f32 = 0.5;

/// An ownership that further play is unlikely to change.
pub const SETTLED_OWNERSHIP: f32 = 0.75;

pub struct Ownership<'a> {
    board: &'a FastBoard,
    /// The ownership by sample, from -1 for White to 1 for Black.
    black_ownership: Vec<f32>,
    black_lead: f32,
}

impl<'a> Ownership<'a> {
    /// Runs playouts while `should_continue` accepts the number of completed playouts.
    pub fn from_playouts(
        board: &'a FastBoard,
        mover: Colour,
        rng: &mut Rng,
        should_continue: impl Fn(usize) -> bool,
    ) -> Self {
        let mut black_ownership = vec![0.0; count_samples(board.size())];
        let mut playout_count = 0;
        while should_continue(playout_count) {
            let influence = run_playout(&mut board.clone(), mover, rng, || !should_continue(playout_count), |_| ());
            for sample in iterate_samples(board.size()) {
                black_ownership[sample] += influence.get_black_ownership(sample);
            }
            playout_count += 1;
        }
        let black_lead = black_ownership.iter().sum::<f32>() * SAMPLE_AREA / playout_count.max(1) as f32;
        // One neutral pseudo-playout keeps a small sample from appearing certain.
        for value in &mut black_ownership {
            *value /= playout_count as f32 + 1.0;
        }
        Self { board, black_ownership, black_lead }
    }

    /// Converts Black's ownership `map`, which must have the resolution of the samples.
    pub fn from_map(board: &'a FastBoard, map: &BoardMap) -> Self {
        let mut black_ownership = vec![0.0; count_samples(board.size())];
        for (sample, &value) in iterate_samples(board.size()).zip(&map.values) {
            black_ownership[sample] = value;
        }
        Self { board, black_ownership, black_lead: map.values.iter().sum::<f32>() * SAMPLE_AREA }
    }

    /// Returns the lead of `colour` before komi.
    pub fn get_lead(&self, colour: Colour) -> f32 {
        orient_value(colour, self.black_lead)
    }

    /// Returns the ownership of `position` by `colour`, from -1 to 1.
    pub fn get_ownership(&self, colour: Colour, position: Point) -> f32 {
        let values = find_surrounding_samples(position, self.board.size()).map(|sample| self.black_ownership[sample]);
        orient_value(colour, values.iter().sum::<f32>() / values.len() as f32)
    }

    /// Returns the stones of the groups whose mean ownership is below their `threshold`.
    fn find_stones_below(&self, threshold: impl Fn(StoneIndex) -> f32) -> Vec<Point> {
        let board = self.board;
        let is_below = |&head: &StoneIndex| {
            let group = board[head].group;
            let value: f32 = board.group_stones(head).map(|stone| self.get_ownership(stone.colour, stone.at)).sum();
            !group.is_safe && value < threshold(head) * f32::from(group.stone_count)
        };
        board.group_heads().filter(is_below).flat_map(|head| board.group_stones(head)).map(|stone| stone.at).collect()
    }

    pub fn find_dead_stones(&self) -> Vec<Point> {
        self.find_stones_below(|head| {
            if self.board.find_capturing_move(head).is_some() { DEAD_OWNERSHIP_IN_ATARI } else { DEAD_OWNERSHIP }
        })
    }

    /// Returns the stones that are dead with high confidence.
    pub fn find_settled_dead_stones(&self) -> Vec<Point> {
        self.find_stones_below(|_| -SETTLED_OWNERSHIP)
    }
}
