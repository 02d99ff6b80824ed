//! Terminal tests for the search: two eyes, an escape, or no space for two eyes. They are heuristics, not proofs.

use super::graph::{GraphChain, SampleGraph, SampleSet, find_first_component, iter_members};
use crate::plane::Point;
use crate::tactics::sample::count_stones_to_block;

/// The distance within which two stones leave a single hole when both are removed.
const MERGE_DISTANCE: f64 = 1.4;

/// A connected free area, with the non-wall chains inside it.
struct EyeRegion {
    samples: SampleSet,
    inner_chain_indices: Vec<usize>,
}

/// Applies the same variant of Benson's test as the proof of life, but counts any region walled by a single chain as an
/// eye.
pub fn is_alive(graph: &SampleGraph) -> bool {
    let target = &graph.chains[0];
    if target.is_stable || count_stones_to_block(&target.outside, 3) == 3 {
        return true;
    }
    let mut pockets = Vec::new();
    let mut remaining = graph.get_all_samples();
    while remaining != 0 {
        pockets.push(find_first_component(remaining, &graph.links));
        remaining &= !pockets[pockets.len() - 1];
    }
    if graph.is_partial || pockets.iter().filter(|&&pocket| pocket & target.liberties != 0).count() < 2 {
        return false;
    }
    let mut is_wall: Vec<bool> = graph.chains.iter().map(|chain| chain.colour == target.colour).collect();
    loop {
        let regions = build_regions(graph, &pockets, &is_wall);
        let count_eyes = |chain: usize| regions.iter().filter(|region| is_eye(graph, region, chain, &is_wall)).count();
        match (0..is_wall.len())
            .find(|&chain| is_wall[chain] && !graph.chains[chain].is_stable && count_eyes(chain) < 2)
        {
            None => return true,
            Some(0) => return false,
            Some(weak) => is_wall[weak] = false,
        }
    }
}

fn build_regions(graph: &SampleGraph, pockets: &[SampleSet], is_wall: &[bool]) -> Vec<EyeRegion> {
    let mut regions: Vec<EyeRegion> =
        pockets.iter().map(|&samples| EyeRegion { samples, inner_chain_indices: Vec::new() }).collect();
    for (index, chain) in graph.chains.iter().enumerate().filter(|(index, _)| !is_wall[*index]) {
        let mut merged = EyeRegion { samples: 0, inner_chain_indices: vec![index] };
        regions.retain(|region| {
            let is_adjacent = |&other: &usize| chain.is_near(&graph.chains[other], MERGE_DISTANCE);
            let is_connected =
                region.samples & chain.liberties != 0 || region.inner_chain_indices.iter().any(is_adjacent);
            if is_connected {
                merged.samples |= region.samples;
                merged.inner_chain_indices.extend(&region.inner_chain_indices);
            }
            !is_connected
        });
        regions.push(merged);
    }
    regions
}

fn is_eye(graph: &SampleGraph, region: &EyeRegion, owner: usize, is_wall: &[bool]) -> bool {
    let own_liberties = graph.chains[owner].liberties;
    let inner_chains = || region.inner_chain_indices.iter().map(|&index| &graph.chains[index]);
    if region.samples & own_liberties == 0
        || region.samples & graph.frontier != 0
        || inner_chains().any(GraphChain::is_outer)
    {
        return false;
    }
    // An inner chain with a hole of its own can fill the rest of the region.
    let mut remaining = region.samples;
    while remaining != 0 {
        let pocket = find_first_component(remaining, &graph.links);
        if pocket & own_liberties == 0 {
            return false;
        }
        remaining &= !pocket;
    }
    let is_other_wall =
        |index: usize| index != owner && is_wall[index] && graph.chains[index].liberties & region.samples != 0;
    let fits_one_stone = region.inner_chain_indices.is_empty()
        && iter_members(region.samples).all(|sample| region.samples & !graph.overlaps[sample] == 0);
    fits_one_stone || !(0..is_wall.len()).any(is_other_wall) || region.samples & graph.corners & !own_liberties == 0
}

/// Returns whether the group cannot escape, cannot capture a wall, and has no two eye sites that a stone could
/// separate.
pub fn is_dead(graph: &SampleGraph) -> bool {
    let offers_escape = |chain: &GraphChain| match chain.colour == graph.chains[0].colour {
        true => {
            if chain.is_stable {
                chain.liberties != 0
            } else {
                !chain.outside.is_empty()
            }
        }
        false => chain.is_short_of_liberties && chain.is_outer(),
    };
    if graph.is_partial || graph.frontier != 0 || graph.chains.iter().any(offers_escape) {
        return false;
    }
    let sites = graph.get_all_samples() & !graph.find_exposed();
    let inner_stones: Vec<Point> = graph
        .iter_opponents()
        .filter(|opponent| !opponent.is_outer())
        .flat_map(|opponent| opponent.stones.clone())
        .collect();
    if !inner_stones.is_empty() {
        let points: Vec<Point> = graph.iter_positions(sites).chain(inner_stones).collect();
        return points.iter().all(|a| points.iter().all(|&b| a.is_within(1.3, b)));
    }
    // The samples are approximate, so a stone that nearly fits between two sites counts as fitting.
    let is_separable = |a: usize, b: usize| {
        let (from, to) = (graph.samples[a], graph.samples[b]);
        let fits_between = |position: &Point| {
            !position.is_within(0.8, from) && !position.is_within(0.8, to) && position.is_within(1.0, from.midpoint(to))
        };
        graph.links[a] & graph.links[b] == 0 || graph.samples.iter().any(fits_between)
    };
    !iter_members(sites).any(|a| iter_members(sites & !graph.links[a]).any(|b| b > a && is_separable(a, b)))
}
