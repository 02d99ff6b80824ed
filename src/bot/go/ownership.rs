//! Derives the dead stones and the settled territory from an estimate of each point's final owner.

use super::board::{Board, PASS, PointIndex};
use crate::bot::{BoardMap, orient_value};
use crate::grid::{Cell, Grid};
use crate::rules::Colour;
use crate::rules::go::find_safe_chains;
use crate::rules::lattice::StoneGrid;

/// A chain is dead if its mean ownership, from -1 for the opponent to 1 for its owner, is below this threshold.
const DEAD_THRESHOLD: f32 = -0.3;

/// An enclosed region is settled if the ownership of all its points and walls is at least this threshold.
const SETTLED_THRESHOLD: f32 = 0.35;

pub struct Ownership {
    /// The ownership of each point, from -1 for White to 1 for Black.
    values: Grid<f32>,
    is_settled: Grid<bool>,
    pub dead_stones: Vec<Cell>,
    /// Whether a region that one side encloses is not settled.
    pub has_unsettled_region: bool,
}

impl Ownership {
    /// `estimate` has one value for each point. Pass-alive chains and their eyes override it.
    pub fn new(stones: &StoneGrid, estimate: &BoardMap) -> Self {
        let mut values = Grid::from_value(stones.size(), 0.0);
        for (cell, &value) in stones.iter_cells().zip(&estimate.values) {
            values[cell] = value;
        }
        for colour in Colour::BOTH {
            for chain in find_safe_chains(stones, colour) {
                for &cell in chain.eyes.iter().flatten().chain(&chain.stones) {
                    values[cell] = orient_value(colour, 1.0);
                }
            }
        }
        let mut ownership = Self {
            values,
            is_settled: Grid::from_value(stones.size(), false),
            dead_stones: Vec::new(),
            has_unsettled_region: false,
        };
        let living_stones = ownership.remove_dead_chains(stones);
        for region in living_stones.find_components(|cell| living_stones[cell].is_none()) {
            ownership.classify_region(&living_stones, &region);
        }
        ownership
    }

    /// Returns the mean ownership of `cells`, from -1 for the opponent of `colour` to 1 for `colour`.
    pub fn compute_mean(&self, colour: Colour, cells: &[Cell]) -> f32 {
        orient_value(colour, cells.iter().map(|&cell| self.values[cell]).sum::<f32>() / cells.len() as f32)
    }

    pub fn to_map(&self) -> BoardMap {
        let values = self.values.iter_cells().map(|cell| self.values[cell]).collect();
        BoardMap { samples_per_unit: 1, side_length: self.values.size(), values }
    }

    /// Returns the expected difference between Black's final area and White's.
    pub fn compute_expected_lead(&self) -> f32 {
        self.values.iter_cells().map(|cell| self.values[cell]).sum()
    }

    /// Returns whether `point` is in a region that one side encloses and keeps.
    pub fn is_settled(&self, board: &Board, point: PointIndex) -> bool {
        point != PASS && self.is_settled[board.cell_of(point)]
    }

    /// Records the dead stones, and returns the board without the dead ones.
    fn remove_dead_chains(&mut self, stones: &StoneGrid) -> StoneGrid {
        let mut living_stones = stones.clone();
        for colour in Colour::BOTH {
            for chain in stones.find_components(|cell| stones[cell] == Some(colour)) {
                if self.compute_mean(colour, &chain) >= DEAD_THRESHOLD {
                    continue;
                }
                for &cell in &chain {
                    living_stones[cell] = None;
                }
                self.dead_stones.extend(chain);
            }
        }
        living_stones
    }

    fn classify_region(&mut self, living_stones: &StoneGrid, region: &[Cell]) {
        let walls = living_stones.find_border(region);
        let Some(colour) = walls.first().and_then(|&wall| living_stones[wall]) else { return };
        if walls.iter().any(|&wall| living_stones[wall] != Some(colour)) {
            return;
        }
        if region.iter().chain(&walls).all(|&cell| orient_value(colour, self.values[cell]) >= SETTLED_THRESHOLD) {
            for &cell in region {
                self.is_settled[cell] = true;
            }
        } else {
            self.has_unsettled_region = true;
        }
    }
}
