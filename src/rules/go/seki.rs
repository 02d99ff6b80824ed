//! Finds the eyes of groups in seki, which Japanese rules do not count.
//!
//! The official rules define every group with a neutral liberty as seki, and so require all neutral points to be
//! filled. Players usually pass before that. Here a group is in seki if it is enclosed, has fewer than two eyes, and is
//! adjacent to a living opponent group that meets the same conditions.

use super::scoring::EmptyRegion;
use crate::grid::{Cell, CellSet, Grid};
use crate::rules::Colour;
use crate::rules::lattice::StoneGrid;

/// The size of the largest region that can be reduced to one eye.
const MAX_SINGLE_EYE_SIZE: usize = 6;

struct FinalPosition<'a> {
    /// The board including the dead stones.
    board: &'a StoneGrid,
    living: &'a StoneGrid,
    regions: &'a [EmptyRegion],
    region_indices: Grid<Option<usize>>,
}

/// Stones of one colour, with the regions that they own and the neutral points through which they could connect.
struct ExtendedGroup {
    colour: Colour,
    cells: Vec<Cell>,
    eyes: Vec<usize>,
}

/// Returns the indices of the `regions` that are owned by groups in seki.
pub fn find_seki_eyes(board: &StoneGrid, living: &StoneGrid, regions: &[EmptyRegion]) -> Vec<usize> {
    let cells: Vec<_> = regions.iter().map(|region| region.cells.clone()).collect();
    let position =
        FinalPosition { board, living, regions, region_indices: Grid::from_components(board.size(), &cells) };
    let mut in_seki = Vec::new();
    let weak = Colour::BOTH.map(|colour| position.find_weak_groups(colour));
    for (own, other) in [(&weak[0], &weak[1]), (&weak[1], &weak[0])] {
        let stones = other.iter().flat_map(|group| position.list_stones(group)).collect::<Vec<_>>();
        let opponent_border: CellSet = living.find_border(&stones).into_iter().collect();
        for group in own {
            let stones = position.list_stones(group);
            let liberties = living.find_border(&stones).into_iter().filter(|&cell| living[cell].is_none());
            if liberties.chain(stones).any(|cell| opponent_border.contains(cell)) {
                in_seki.extend(&group.eyes);
            }
        }
    }
    in_seki
}

impl FinalPosition<'_> {
    fn list_stones(&self, group: &ExtendedGroup) -> Vec<Cell> {
        group.cells.iter().copied().filter(|&cell| self.living[cell] == Some(group.colour)).collect()
    }

    fn find_weak_groups(&self, colour: Colour) -> Vec<ExtendedGroup> {
        let mut groups = self.find_groups(colour);
        groups.retain(|group| {
            group.eyes.iter().map(|&region| self.count_eyes(colour, region)).sum::<usize>() < 2
                && self.is_enclosed(group)
        });
        groups
    }

    fn find_groups(&self, colour: Colour) -> Vec<ExtendedGroup> {
        let living = self.living;
        let is_own = |cell: Cell| living[cell] == Some(colour);
        let is_member = |cell: Cell| match self.region_indices[cell].map(|region| self.regions[region].owner) {
            None => is_own(cell),
            Some(None) => living.iter_neighbours(cell).filter(|&neighbour| is_own(neighbour)).count() >= 2,
            Some(owner) => owner == Some(colour),
        };
        let create_group = |cells: Vec<Cell>| {
            let mut eyes = self.region_indices.collect_component_indices(&cells);
            eyes.retain(|&region| self.regions[region].owner.is_some());
            ExtendedGroup { colour, cells, eyes }
        };
        living.find_components(is_member).into_iter().map(create_group).collect()
    }

    /// Returns whether every point of the neutral regions adjacent to `group` is next to a stone.
    fn is_enclosed(&self, group: &ExtendedGroup) -> bool {
        let is_clear =
            |&cell: &Cell| self.living.iter_neighbours(cell).all(|neighbour| self.living[neighbour].is_none());
        let is_open = |region: &EmptyRegion| region.owner.is_none() && region.cells.iter().any(is_clear);
        let adjacent_regions =
            self.region_indices.collect_component_indices(&self.living.find_border(&self.list_stones(group)));
        !adjacent_regions.into_iter().any(|region| is_open(&self.regions[region]))
    }

    /// Returns the number of eyes, at most two, that `colour` can make in region `region_index`.
    fn count_eyes(&self, colour: Colour, region_index: usize) -> usize {
        let cells = &self.regions[region_index].cells;
        if cells.len() > MAX_SINGLE_EYE_SIZE {
            return 2;
        }
        let real_eye_cells: Vec<Cell> =
            cells.iter().copied().filter(|&cell| !self.is_false_eye(colour, region_index, cell)).collect();
        let is_cut_point = |&cut: &Cell| {
            let start = real_eye_cells.iter().find(|&&cell| cell != cut);
            let reached =
                start.map(|&start| self.living.flood_fill(start, |cell| cell != cut && cells.contains(&cell)));
            reached.is_some_and(|reached| real_eye_cells.iter().any(|cell| *cell != cut && !reached.contains(cell)))
        };
        let cuts: Vec<Cell> = cells.iter().copied().filter(is_cut_point).collect();
        let is_rectangular_six = cuts.is_empty() && real_eye_cells.len() == MAX_SINGLE_EYE_SIZE;
        if is_rectangular_six || cuts.iter().any(|&cut| self.board[cut].is_none()) {
            2
        } else {
            real_eye_cells.len().min(1)
        }
    }

    /// Returns whether the opponent occupies the diagonals of `cell` and so cuts off a chain that has no other eye.
    fn is_false_eye(&self, colour: Colour, region_index: usize, cell: Cell) -> bool {
        let living = self.living;
        let corners = cell.list_diagonal_neighbours().map(|corner| living.get(corner));
        let opponent_count = corners.iter().filter(|&&corner| corner == Some(Some(colour.opponent()))).count();
        if opponent_count + usize::from(corners.contains(&None)) < 2 {
            return false;
        }
        let adjacent_stones: Vec<Cell> =
            living.iter_neighbours(cell).filter(|&neighbour| living[neighbour].is_some()).collect();
        adjacent_stones.iter().any(|&stone| {
            let chain = living.find_component(stone);
            let adjacent_regions = self.region_indices.collect_component_indices(&living.find_border(&chain));
            adjacent_stones.iter().any(|other| !chain.contains(other))
                && adjacent_regions
                    .into_iter()
                    .all(|other| other == region_index || self.regions[other].owner.is_none())
        })
    }
}
