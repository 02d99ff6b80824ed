//! One position of a problem as a graph of samples, which are positions where a stone fits, and of the chains whose
//! liberties they are.

use super::zone::{LINK_DISTANCE, PlaneZone, StoneRole};
use crate::plane::{Anchor, Neighbourhood, Point, find_common_tangent_points};
use crate::rules::lineless::Lineless;
use crate::rules::{Colour, Position, Stone};
use crate::tactics::problem::SearchResolution;
use crate::tactics::sample::{
    MIN_DISTINCT_DISTANCE, count_stones_to_block, get_directions, is_free, is_overlapping, is_touching,
    push_if_distinct,
};

/// A bit set of the graph's samples.
pub type SampleSet = u128;

const MAX_SAMPLE_COUNT: usize = SampleSet::BITS as usize;

/// The clearance of the hole that an eye-making move leaves, in stone diameters.
const HOLE_CLEARANCE: f64 = 0.01;

pub fn iter_members(mut set: SampleSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

pub struct GraphChain {
    pub colour: Colour,
    pub stones: Vec<Point>,
    pub is_stable: bool,
    pub liberties: SampleSet,
    /// The chain's liberties outside the zone. This is empty for a stable chain.
    pub outside: Vec<Point>,
    /// Whether two stones would capture the chain.
    pub is_short_of_liberties: bool,
}

impl GraphChain {
    /// Returns whether the chain is stable or has liberties outside the zone.
    pub fn is_outer(&self) -> bool {
        self.is_stable || !self.outside.is_empty()
    }

    pub fn is_near(&self, other: &GraphChain, radius: f64) -> bool {
        self.stones.iter().any(|own| other.stones.iter().any(|&position| own.is_within(radius, position)))
    }
}

/// The stones added and removed since the search began. They are few, so they give a fast test for free samples.
#[derive(Default)]
struct StoneDiff {
    added: Vec<Point>,
    removed: Vec<Point>,
}

impl StoneDiff {
    fn iter_free(&self, samples: &[(Point, bool)], plane: &Lineless) -> impl Iterator<Item = Point> {
        let is_free_now = move |&&(position, was_free): &&(Point, bool)| {
            let is_covered = |stones: &[Point]| stones.iter().any(|&stone| is_overlapping(position, stone));
            if was_free {
                !is_covered(&self.added)
            } else {
                is_covered(&self.removed) && is_free(plane.get_index(), position)
            }
        };
        samples.iter().filter(is_free_now).map(|&(position, _)| position)
    }
}

#[derive(Default)]
pub struct SampleGraph {
    pub samples: Vec<Point>,
    /// The samples that touch two anchors.
    pub corners: SampleSet,
    /// For each sample, the samples that a stone on it blocks. `links` holds its direct neighbours in the same pocket.
    pub overlaps: Vec<SampleSet>,
    pub links: Vec<SampleSet>,
    /// The samples from which free area leads out of the zone.
    pub frontier: SampleSet,
    /// The chains, with the target's first.
    pub chains: Vec<GraphChain>,
    /// Whether samples were dropped, so that connected pockets may appear to be separate.
    pub is_partial: bool,
    neighbourhoods: Vec<Neighbourhood>,
    diff: StoneDiff,
}

impl SampleGraph {
    /// Builds a graph with only the samples that are needed to distinguish the pockets.
    pub fn new(plane: &Lineless, zone: &PlaneZone, played_move: impl Iterator<Item = Stone>) -> Self {
        let played_move: Vec<Stone> = played_move.filter(|&stone| plane.contains_stone(stone)).collect();
        let removed =
            zone.stones.iter().filter(|&&(stone, _)| !plane.contains_stone(stone)).map(|(stone, _)| stone.at).collect();
        let diff = StoneDiff { added: played_move.iter().map(|stone| stone.at).collect(), removed };
        let mut graph = Self { chains: build_chains(plane, zone, played_move.into_iter()), diff, ..Self::default() };
        let mut intermediate = Vec::new();
        for chain in &mut graph.chains {
            for &centre in chain.stones.iter().filter(|&&centre| plane.has_liberty(centre)) {
                let neighbourhood = Neighbourhood::new(centre, plane.get_index().as_overlay());
                let corners = neighbourhood.iter_corner_liberties().map(|position| (position, true));
                for (position, is_corner) in corners
                    .chain(neighbourhood.iter_liberties_towards(get_directions(12)).map(|position| (position, false)))
                {
                    match zone.contains(position) {
                        true if is_corner => push_if_distinct(&mut graph.samples, position, MIN_DISTINCT_DISTANCE),
                        true => intermediate.push(position),
                        false if !chain.is_stable => chain.outside.push(position),
                        false => {}
                    }
                }
                graph.neighbourhoods.push(neighbourhood);
            }
        }
        let corners = graph.samples.len();
        graph.corners = create_low_mask(corners);
        for position in intermediate {
            push_if_distinct(&mut graph.samples, position, 0.12);
        }
        for position in graph.diff.iter_free(&zone.coarse, plane) {
            push_if_distinct(&mut graph.samples, position, 0.2);
        }
        graph.is_partial = graph.samples.len() > MAX_SAMPLE_COUNT;
        graph.samples.truncate(MAX_SAMPLE_COUNT);
        graph.link_new_samples(zone);
        for index in 0..graph.chains.len() {
            let chain = &graph.chains[index];
            let liberties: Vec<_> =
                graph.iter_positions(chain.liberties).chain(chain.outside.iter().copied()).collect();
            graph.chains[index].is_short_of_liberties = !chain.is_stable && count_stones_to_block(&liberties, 3) < 3;
        }
        graph
    }

    /// Adds samples that serve only as candidate moves, up to the limit for `resolution`.
    pub fn refine_samples(&mut self, plane: &Lineless, zone: &PlaneZone, resolution: SearchResolution) {
        let max_count = (48 + 24 * resolution.level).min(MAX_SAMPLE_COUNT);
        let mut extra_samples = Vec::new();
        // A stone that touches the group and barely leaves a hole in a corner makes the smallest possible eye.
        let defender = self.chains[0].colour;
        let allies = self.chains.iter().filter(|chain| chain.colour == defender).flat_map(|chain| &chain.stones);
        for &stone in allies {
            for corner in self.iter_positions(self.corners).filter(|corner| corner.is_within(2.0, stone)) {
                for position in find_common_tangent_points(Anchor::Centre(stone), Anchor::Centre(corner), plane.size())
                {
                    let offset_position = corner.lerp(position, 1.0 + HOLE_CLEARANCE);
                    let offset_position =
                        stone.lerp(offset_position, 1.0 / stone.distance_squared(offset_position).sqrt());
                    let fitting = [offset_position, position]
                        .into_iter()
                        .find(|&position| zone.contains(position) && is_free(plane.get_index(), position));
                    extra_samples.extend(fitting.map(|position| (position, 0.02)));
                }
            }
        }
        let min_count = (self.samples.len() + extra_samples.len().min(16)).min(MAX_SAMPLE_COUNT);
        for direction_range in [12..24, 24..48] {
            if self.samples.len() >= max_count {
                break;
            }
            let min_distance = 1.0 / direction_range.end as f64;
            let neighbourhood = self
                .neighbourhoods
                .iter()
                .flat_map(|it| it.iter_liberties_towards(&get_directions(48)[direction_range.clone()]));
            extra_samples.extend(
                neighbourhood.filter(|&position| zone.contains(position)).map(|position| (position, min_distance)),
            );
            if self.samples.len() + extra_samples.len() >= max_count {
                break;
            }
            if direction_range.start == 12 {
                extra_samples.extend(self.diff.iter_free(&zone.fine, plane).map(|position| (position, 0.12)));
            }
        }
        for (position, min_distance) in extra_samples {
            if self.samples.len() < max_count.max(min_count) {
                push_if_distinct(&mut self.samples, position, min_distance);
            }
        }
        self.link_new_samples(zone);
    }

    /// Computes the links, overlaps and liberties of the samples added since the last call.
    fn link_new_samples(&mut self, zone: &PlaneZone) {
        for new_index in self.links.len()..self.samples.len() {
            let position = self.samples[new_index];
            let bit = 1 << new_index;
            let mut blocked = bit;
            let mut linked = bit;
            for (old_index, &other) in self.samples[..new_index]
                .iter()
                .enumerate()
                .filter(|(_, other)| other.is_within(LINK_DISTANCE, position))
            {
                linked |= 1 << old_index;
                self.links[old_index] |= bit;
                if is_overlapping(position, other) {
                    blocked |= 1 << old_index;
                    self.overlaps[old_index] |= bit;
                }
            }
            self.overlaps.push(blocked);
            self.links.push(linked);
            for chain in
                self.chains.iter_mut().filter(|chain| chain.stones.iter().any(|&stone| is_touching(stone, position)))
            {
                chain.liberties |= bit;
            }
            let mut outer_points = zone.frontier.iter().chain(&self.chains[0].outside);
            if outer_points.any(|other| other.is_within(0.6, position)) {
                self.frontier |= bit;
            }
        }
    }

    pub fn get_all_samples(&self) -> SampleSet {
        create_low_mask(self.samples.len())
    }

    pub fn iter_positions(&self, set: SampleSet) -> impl Iterator<Item = Point> {
        iter_members(set).map(|sample| self.samples[sample])
    }

    pub fn find_blocked_by(&self, position: Point) -> SampleSet {
        (0..self.samples.len())
            .filter(|&sample| is_overlapping(position, self.samples[sample]))
            .fold(0, |set, sample| set | 1 << sample)
    }

    pub fn find_linked_to(&self, position: Point) -> SampleSet {
        self.filter_within(position, LINK_DISTANCE, self.get_all_samples())
    }

    /// Returns the samples in `set` that are within `radius` of `position`.
    pub fn filter_within(&self, position: Point, radius: f64, set: SampleSet) -> SampleSet {
        iter_members(set).fold(0, |nearby, sample| {
            nearby | SampleSet::from(position.is_within(radius, self.samples[sample])) << sample
        })
    }

    /// Returns the samples that are linked to any sample in `set`.
    pub fn expand_by_links(&self, set: SampleSet) -> SampleSet {
        iter_members(set).fold(0, |linked, sample| linked | self.links[sample])
    }

    /// Returns the first sample in `set` on which a stone would block all of `set`.
    pub fn find_blocker(&self, set: SampleSet) -> Option<usize> {
        let first = iter_members(set).next()?;
        iter_members(set & self.overlaps[first]).find(|&sample| set & !self.overlaps[sample] == 0)
    }

    pub fn can_block_with_one_stone(&self, set: SampleSet) -> bool {
        set == 0 || self.find_blocker(set).is_some()
    }

    /// Returns whether `position` is close to the centre of a stone that was captured during the search.
    pub fn is_near_captured_stone(&self, position: Point) -> bool {
        self.diff.removed.iter().any(|removed| removed.is_within(0.7, position))
    }

    /// Returns whether a stone at `position` leaves a free sample next to it, in which case it is almost never suicide.
    pub fn has_adjacent_space(&self, position: Point) -> bool {
        self.samples.iter().any(|&sample| sample.is_within(1.2, position) && !is_overlapping(position, sample))
    }

    pub fn iter_allies(&self) -> impl Iterator<Item = &GraphChain> {
        self.chains.iter().filter(|chain| chain.colour == self.chains[0].colour)
    }

    pub fn iter_opponents(&self) -> impl Iterator<Item = &GraphChain> {
        self.chains.iter().filter(|chain| chain.colour != self.chains[0].colour)
    }

    /// Returns the samples that cannot currently be part of an eye, because the attacker can fill them from outside.
    pub fn find_exposed(&self) -> SampleSet {
        self.iter_opponents()
            .filter(|opponent| opponent.is_outer())
            .fold(self.frontier, |set, opponent| set | opponent.liberties)
    }
}

/// Returns the connected component of `set` that contains its lowest sample.
pub fn find_first_component(set: SampleSet, links: &[SampleSet]) -> SampleSet {
    let mut component = set.isolate_lowest_one();
    let mut visited = 0;
    while component != set
        && let Some(sample) = iter_members(component & !visited).next()
    {
        visited |= 1 << sample;
        component |= links[sample] & set;
    }
    component
}

fn create_low_mask(count: usize) -> SampleSet {
    if count >= MAX_SAMPLE_COUNT { SampleSet::MAX } else { (1 << count) - 1 }
}

/// Groups the stones into chains. All stable stones of one colour form a single chain, whether or not they touch.
fn build_chains(plane: &Lineless, zone: &PlaneZone, played_move: impl Iterator<Item = Stone>) -> Vec<GraphChain> {
    let mut remaining = vec![(zone.target, StoneRole::Capturable)];
    for (stone, role) in zone.stones.iter().copied().chain(played_move.map(|stone| (stone, StoneRole::Capturable))) {
        if plane.contains_stone(stone) && !remaining.iter().any(|(existing, _)| *existing == stone) {
            remaining.push((stone, role));
        }
    }
    remaining.reverse();
    let mut chains = Vec::new();
    while let Some((first, role)) = remaining.pop() {
        let mut stones = vec![first.at];
        let mut is_stable = role == StoneRole::Stable;
        let mut next_index = 0;
        while let Some(&position) = stones.get(next_index) {
            remaining.retain(|&(stone, role)| {
                let is_connected = stone.colour == first.colour
                    && (is_touching(stone.at, position) || is_stable && role == StoneRole::Stable);
                if is_connected {
                    stones.push(stone.at);
                    is_stable |= role == StoneRole::Stable;
                }
                !is_connected
            });
            next_index += 1;
        }
        chains.push(GraphChain {
            colour: first.colour,
            stones,
            is_stable,
            liberties: 0,
            outside: Vec::new(),
            is_short_of_liberties: false,
        });
    }
    chains
}
