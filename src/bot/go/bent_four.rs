//! Recognises the bent four in the corner, which Japanese rules define as dead although it looks like a seki.

use super::board::{Board, PointIndex, PointState};
use super::ownership::Ownership;
use crate::grid::Cell;

/// The attacker's three stones and then their two liberties, as offsets along the two edges from a corner. In each
/// shape, the attacker can add a stone to make a bent four, which leads to a ko.
const SHAPES: [([Offset; 3], [Offset; 2]); 2] =
    [([(0, 0), (1, 0), (0, 1)], [(2, 0), (0, 2)]), ([(0, 0), (1, 0), (2, 0)], [(3, 0), (0, 1)])];

/// A liberty that the defenders own at least this much is part of another eye.
const EYE_THRESHOLD: f32 = 0.5;

const MIN_BOARD_SIZE: usize = 5;

type Offset = (usize, usize);

pub struct BentFour {
    pub attackers: Vec<Cell>,
    pub defenders: Vec<Cell>,
}

/// Returns each bent four whose defenders have no other eye space according to `ownership`.
pub fn find_bent_fours(board: &Board, ownership: &Ownership) -> Vec<BentFour> {
    if board.size() < MIN_BOARD_SIZE {
        return Vec::new();
    }
    let mut bent_fours = Vec::new();
    // Bits 0 and 1 of `symmetry` mirror the shape, and bit 2 transposes it.
    for symmetry in 0..8 {
        let to_point = |(column, row): Offset| {
            let mirror = |offset, bit| if symmetry & bit == 0 { offset } else { board.size() - 1 - offset };
            let (column, row) = if symmetry & 4 == 0 { (column, row) } else { (row, column) };
            board.index_of(Cell::new(mirror(column, 1), mirror(row, 2)))
        };
        let matches = SHAPES.into_iter().filter_map(|(stones, liberties)| {
            match_shape(board, stones.map(to_point), liberties.map(to_point), ownership)
        });
        bent_fours.extend(matches);
    }
    bent_fours
}

fn match_shape(
    board: &Board,
    stones: [PointIndex; 3],
    liberties: [PointIndex; 2],
    ownership: &Ownership,
) -> Option<BentFour> {
    let attacker = board.state_at(stones[0]);
    let defender = attacker.colour()?.opponent();
    let eye_space = [stones.as_slice(), &liberties].concat();
    let mut wall: Vec<_> = eye_space.iter().flat_map(|&point| board.neighbours(point)).collect();
    wall.retain(|&point| !eye_space.contains(&point) && board.state_at(point) != PointState::Border);
    let has_shape = stones.iter().all(|&stone| board.state_at(stone) == attacker)
        && liberties.iter().all(|&liberty| board.state_at(liberty) == PointState::Empty)
        && wall.iter().all(|&stone| board.state_at(stone) == defender.into());
    if !has_shape {
        return None;
    }
    let mut defenders: Vec<_> = wall.into_iter().flat_map(|stone| board.chain_stones(stone)).collect();
    defenders.sort_unstable();
    defenders.dedup();
    let mut other_liberties = (defenders.iter().flat_map(|&stone| board.neighbours(stone)))
        .filter(|&point| board.state_at(point) == PointState::Empty && !liberties.contains(&point));
    let to_cells = |points: &[PointIndex]| points.iter().map(|&point| board.cell_of(point)).collect();
    other_liberties
        .all(|liberty| ownership.compute_mean(defender, &[board.cell_of(liberty)]) < EYE_THRESHOLD)
        .then(|| BentFour { attackers: to_cells(&stones), defenders: to_cells(&defenders) })
}
