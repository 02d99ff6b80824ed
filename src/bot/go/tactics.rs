//! Local tactical queries: liberties, captures, sacrifices and the vital points of eyes.

use arrayvec::ArrayVec;

use super::board::{Board, PASS, PointIndex, PointState};

/// A short list of distinct moves. Moves beyond its capacity are dropped.
#[derive(Default)]
pub struct MoveList(pub ArrayVec<PointIndex, 16>);

impl MoveList {
    pub fn add(&mut self, point: PointIndex) {
        if !self.0.contains(&point) {
            _ = self.0.try_push(point);
        }
    }
}

/// The largest number of stones that can be sacrificed inside an eye space and still leave only one eye.
const MAX_SACRIFICE_SIZE: usize = 5;

impl Board {
    /// Returns at most `LIMIT` liberties of the chain of `stone`.
    pub fn find_liberties<const LIMIT: usize>(&self, stone: PointIndex) -> ArrayVec<PointIndex, LIMIT> {
        let mut liberties = ArrayVec::new();
        self.collect_liberties(stone, PASS, &mut liberties);
        liberties
    }

    /// Returns the liberties of a chain that has exactly two. To avoid traversing large chains, it misses the rare
    /// chain that touches its two liberties more than four times.
    pub fn find_two_liberties(&self, stone: PointIndex) -> Option<[PointIndex; 2]> {
        if self.pseudo_liberty_count(stone) > 4 || self.is_in_atari(stone) {
            return None;
        }
        self.find_liberties::<3>(stone)[..].try_into().ok()
    }

    fn collect_liberties<const LIMIT: usize>(
        &self,
        stone: PointIndex,
        excluded: PointIndex,
        liberties: &mut ArrayVec<PointIndex, LIMIT>,
    ) {
        for stone in self.chain_stones(stone).filter(|&stone| self.count_empty_neighbours(stone) > 0) {
            for neighbour in self.neighbours(stone) {
                if liberties.is_full() {
                    return;
                }
                let is_liberty = self.state_at(neighbour) == PointState::Empty && neighbour != excluded;
                if is_liberty && !liberties.contains(&neighbour) {
                    liberties.push(neighbour);
                }
            }
        }
    }

    /// Returns at most three liberties of a stone of `colour` played at `point`. Of the points that the move clears
    /// by capture, only those adjacent to `point` are included.
    pub fn find_liberties_after(&self, point: PointIndex, colour: PointState) -> ArrayVec<PointIndex, 3> {
        let becomes_liberty = |&neighbour: &PointIndex| match self.state_at(neighbour) {
            PointState::Empty => true,
            state => state == colour.opponent() && self.is_in_atari(neighbour),
        };
        let mut liberties: ArrayVec<_, 3> =
            self.neighbours(point).into_iter().filter(becomes_liberty).take(3).collect();
        for neighbour in self.neighbours(point) {
            if !liberties.is_full() && self.state_at(neighbour) == colour && !self.is_in_atari(neighbour) {
                self.collect_liberties(neighbour, point, &mut liberties);
            }
        }
        liberties
    }

    /// Returns the distinct heads of the chains of `colour` that are adjacent to `point`.
    pub fn find_adjacent_chains(&self, point: PointIndex, colour: PointState) -> ArrayVec<PointIndex, 4> {
        let mut heads = ArrayVec::new();
        for neighbour in self.neighbours(point) {
            if self.state_at(neighbour) == colour && !heads.contains(&self.chain_head(neighbour)) {
                heads.push(self.chain_head(neighbour));
            }
        }
        heads
    }

    /// Counts the stones of `colour` whose last liberty is `point`.
    pub fn count_stones_in_atari(&self, point: PointIndex, colour: PointState) -> usize {
        let chains = self.find_adjacent_chains(point, colour).into_iter();
        chains.filter(|&chain| self.is_in_atari(chain)).map(|chain| self.chain_size(chain)).sum()
    }

    /// Returns the size of the chain that a move at `point` would form.
    pub fn chain_size_after(&self, point: PointIndex) -> usize {
        1 + self.find_adjacent_chains(point, self.turn).into_iter().map(|chain| self.chain_size(chain)).sum::<usize>()
    }

    /// Returns whether a self-atari at `point` can be useful, as a throw-in or as a killing shape inside an eye space.
    pub fn is_useful_sacrifice(&self, point: PointIndex) -> bool {
        let size = self.chain_size_after(point);
        if size <= 3 || size > MAX_SACRIFICE_SIZE {
            return size <= 3;
        }
        // A chain that has an eye of its own is in seki, and not inside the opponent's eye space.
        let is_shared = |&liberty: &PointIndex| self.is_adjacent_to(liberty, self.turn.opponent());
        if !self.find_liberties_after(point, self.turn).iter().all(is_shared) {
            return false;
        }
        let stones = self.find_adjacent_chains(point, self.turn).into_iter().flat_map(|chain| self.chain_stones(chain));
        let shape: ArrayVec<PointIndex, MAX_SACRIFICE_SIZE> = stones.chain([point]).collect();
        let get_degree = |&stone: &PointIndex| self.neighbours(stone).iter().filter(|it| shape.contains(it)).count();
        // The killing shapes are the square four, the pyramid four, the bulky five and the crossed five.
        shape.iter().map(get_degree).sum::<usize>() == 2 * size || shape.iter().any(|it| get_degree(it) == size - 1)
    }

    /// Returns the point that decides whether the small eye space at `start`, enclosed by the side that just moved,
    /// becomes one eye or two.
    pub fn find_vital_point(&self, start: PointIndex) -> Option<PointIndex> {
        let mut region = ArrayVec::<PointIndex, MAX_SACRIFICE_SIZE>::new();
        region.push(start);
        let mut next_index = 0;
        while let Some(&point) = region.get(next_index) {
            if self.is_adjacent_to(point, self.turn) || self.count_empty_diagonals(point) >= 3 {
                return None;
            }
            for neighbour in self.neighbours(point) {
                if self.state_at(neighbour) == PointState::Empty && !region.contains(&neighbour) {
                    region.try_push(neighbour).ok()?;
                }
            }
            next_index += 1;
        }
        let min_degree = if region.len() == 3 { 2 } else { 3 };
        region.into_iter().find(|&point| self.count_empty_neighbours(point) >= min_degree)
    }

    /// Adds to `moves` the moves that capture a chain adjacent to the chain of `stone`.
    pub fn collect_counter_captures(&self, stone: PointIndex, moves: &mut MoveList) {
        let opponent = self.state_at(stone).opponent();
        for neighbour in self.chain_stones(stone).flat_map(|stone| self.neighbours(stone)) {
            if self.state_at(neighbour) == opponent && self.is_in_atari(neighbour) {
                moves.add(self.last_liberty(neighbour));
            }
        }
    }
}
