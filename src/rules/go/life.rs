//! Benson's algorithm, which finds the chains that are alive even if their owner always passes.

use crate::grid::{Cell, Grid};
use crate::rules::Colour;
use crate::rules::lattice::StoneGrid;

pub struct SafeChain {
    pub stones: Vec<Cell>,
    /// The two or more enclosed regions in which every empty point is a liberty of the chain.
    pub eyes: Vec<Vec<Cell>>,
}

/// A connected region that is enclosed by one colour's stones.
struct EnclosedRegion {
    cells: Vec<Cell>,
    border_chains: Vec<usize>,
    vital_to: Vec<usize>,
}

pub fn find_safe_chains(grid: &StoneGrid, colour: Colour) -> Vec<SafeChain> {
    let chains = grid.find_components(|cell| grid[cell] == Some(colour));
    let chain_indices = Grid::from_components(grid.size(), &chains);
    let create_region = |cells: Vec<Cell>| {
        let border_chains = chain_indices.collect_component_indices(&grid.find_border(&cells));
        let empty_cells = || cells.iter().filter(|&&cell| grid[cell].is_none());
        let is_vital = |chain: &usize| {
            // An edited board can contain a region with no empty point, which is not an eye.
            empty_cells().next().is_some()
                && empty_cells()
                    .all(|&cell| grid.iter_neighbours(cell).any(|neighbour| chain_indices[neighbour] == Some(*chain)))
        };
        EnclosedRegion { vital_to: border_chains.iter().copied().filter(is_vital).collect(), border_chains, cells }
    };
    let mut regions: Vec<_> =
        grid.find_components(|cell| grid[cell] != Some(colour)).into_iter().map(create_region).collect();
    loop {
        let mut eyes = vec![Vec::new(); chains.len()];
        for region in &regions {
            for &chain in &region.vital_to {
                eyes[chain].push(&region.cells);
            }
        }
        let has_two_eyes: Vec<bool> = eyes.iter().map(|eyes| eyes.len() >= 2).collect();
        let is_valid = |region: &EnclosedRegion| region.border_chains.iter().all(|&chain| has_two_eyes[chain]);
        if regions.iter().all(is_valid) {
            let safe = chains.into_iter().zip(eyes).filter(|(_, eyes)| eyes.len() >= 2);
            return safe
                .map(|(stones, eyes)| SafeChain { stones, eyes: eyes.into_iter().cloned().collect() })
                .collect();
        }
        regions.retain(is_valid);
    }
}
