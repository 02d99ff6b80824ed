//! The part of the plane in which a group's life is decided, and the walls around it.

use crate::plane::{Point, PointGrid, SpatialIndex, deduplicate_points};
use crate::rules::lineless::Lineless;
use crate::rules::{Board, Colour, Stone};
use crate::tactics::sample::{SampledChain, compute_bounds, count_stones_to_block, is_free, sample_lattice};

/// The maximum capacity of a zone, in stones. A larger zone is not searched.
const MAX_CAPACITY: usize = 14;

/// The capacity of its own area, in stones, from which an allied chain is assumed to be alive.
const MIN_ALIVE_CAPACITY: usize = 7;

/// The maximum distance between linked samples of one pocket: a stone on one overlaps or touches a stone on the other.
pub const LINK_DISTANCE: f64 = 1.005;

const CELLS_PER_UNIT: f64 = 10.0;

/// Samples of all the free area on a board, grouped into pockets, with the surrounding chains.
pub struct PocketMap {
    size: usize,
    index: SpatialIndex,
    samples: Vec<Point>,
    grid: PointGrid,
    /// For each sample, whether its pocket is too large to search.
    is_open_area: Vec<bool>,
    /// For each sample, the colour of the nearest stone within three diameters, if any.
    nearest: Vec<Option<Colour>>,
    chains: Vec<SampledChain>,
    /// For each chain, the sample indices of its liberties. `is_safe` records whether it is proven safe.
    liberties: Vec<Vec<usize>>,
    is_safe: Vec<bool>,
}

impl PocketMap {
    pub fn new(board: &Board, plane: &Lineless, safe: &[Point]) -> Self {
        let size = board.size();
        let index = plane.get_index().clone();
        let mut chains: Vec<SampledChain> = Vec::new();
        let mut visited = crate::plane::StoneIdSet::EMPTY;
        for stone in board.list_stones() {
            if !visited.contains(index.compute_id(stone.at)) {
                chains.push(SampledChain::from_stone(board, stone, 12));
                for &position in &chains[chains.len() - 1].stones {
                    visited.insert(index.compute_id(position));
                }
            }
        }
        let mut samples = Vec::new();
        let mut append_liberties = |chain: &SampledChain| {
            samples.extend(&chain.liberties);
            (samples.len() - chain.liberties.len()..samples.len()).collect()
        };
        let liberties = chains.iter().map(&mut append_liberties).collect();
        samples.extend(sample_lattice(&index, 0.5, (Point::default(), Point::new(size as f64, size as f64))));
        let mut grid = PointGrid::new(size);
        for &position in &samples {
            grid.insert(position);
        }
        let nearest = |&position: &Point| {
            plane.iter_stones_within(position, 3.0).min_by(|a, b| position.compare_distances(&a.at, &b.at))
        };
        let nearest = samples.iter().map(|position| nearest(position).map(|stone| stone.colour)).collect();
        let is_safe = chains.iter().map(|chain| safe.contains(&chain.stones[0])).collect();
        let is_open_area = vec![false; samples.len()];
        let mut pocket_map = Self { size, index, samples, grid, is_open_area, nearest, chains, liberties, is_safe };
        let mut is_visited = vec![false; pocket_map.samples.len()];
        for first in 0..pocket_map.samples.len() {
            let pocket = pocket_map.flood_fill(&[first], &mut is_visited, |_| true);
            if pocket.len() > MAX_CAPACITY && pocket_map.estimate_capacity(&pocket) > MAX_CAPACITY {
                for sample in pocket {
                    pocket_map.is_open_area[sample] = true;
                }
            }
        }
        pocket_map
    }

    /// Marks and returns the unvisited samples that are reachable from `seeds`, expanding only those that satisfy
    /// `can_expand`.
    fn flood_fill(&self, seeds: &[usize], is_visited: &mut [bool], can_expand: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut visit = |sample: &usize| !std::mem::replace(&mut is_visited[*sample], true);
        let (mut reached, mut next_index): (Vec<usize>, _) = (seeds.iter().copied().filter(&mut visit).collect(), 0);
        while let Some(&sample) = reached.get(next_index) {
            if can_expand(sample) {
                reached.extend(self.grid.iter_within(self.samples[sample], LINK_DISTANCE).filter(&mut visit));
            }
            next_index += 1;
        }
        reached
    }

    /// Returns the approximate number of stones that fit on `samples`.
    fn estimate_capacity(&self, samples: &[usize]) -> usize {
        let mut points: Vec<Point> = samples.iter().map(|&sample| self.samples[sample]).collect();
        points.sort_by(Point::total_cmp);
        deduplicate_points(points, 0.97, self.size).len()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum StoneRole {
    /// The stone may be captured during the search.
    Capturable,
    /// The stone is assumed to be alive outside the zone: it is the attacker's wall, or an ally that the group may
    /// connect to.
    Stable,
}

pub struct PlaneZone {
    pub target: Stone,
    /// The stones in and around the zone.
    pub stones: Vec<(Stone, StoneRole)>,
    /// The attacker's capturable stones whose chains have liberties outside the zone.
    pub weak_walls: Vec<Stone>,
    /// Lattice samples with a spacing of 0.5 (`fine` has 0.25), each with whether it is initially free.
    pub coarse: Vec<(Point, bool)>,
    pub fine: Vec<(Point, bool)>,
    /// The samples that are next to free area outside the zone.
    pub frontier: Vec<Point>,
    /// Whether stones and edges enclose the zone completely.
    pub is_sealed: bool,
    pub capacity: usize,
    origin: Point,
    column_count: usize,
    cells: Vec<bool>,
}

impl PlaneZone {
    pub fn from_target(pocket_map: &PocketMap, target: Stone) -> Option<Self> {
        let first = pocket_map.chains.iter().position(|chain| chain.stones.contains(&target.at))?;
        let can_expand =
            |sample: usize| !pocket_map.is_open_area[sample] || pocket_map.nearest[sample] == Some(target.colour);
        let mut is_inside = vec![false; pocket_map.samples.len()];
        let mut inside = pocket_map.flood_fill(&pocket_map.liberties[first], &mut is_inside, can_expand);
        if pocket_map.estimate_capacity(&inside) > MAX_CAPACITY {
            return None;
        }
        let mut roles = vec![None; pocket_map.chains.len()];
        roles[first] = Some(StoneRole::Capturable);
        loop {
            let is_next = |&chain: &usize| {
                let is_close = |(other, role): (&SampledChain, &Option<StoneRole>)| {
                    *role == Some(StoneRole::Capturable) && other.is_near(&pocket_map.chains[chain].stones, 1.3)
                };
                roles[chain].is_none()
                    && pocket_map.chains[chain].colour == target.colour
                    && (pocket_map.liberties[chain].iter().any(|&sample| is_inside[sample] && can_expand(sample))
                        || pocket_map.chains.iter().zip(&roles).any(is_close))
            };
            let Some(ally) = (0..roles.len()).find(is_next) else { break };
            let mut with_ally = is_inside.clone();
            let extension = pocket_map.flood_fill(&pocket_map.liberties[ally], &mut with_ally, can_expand);
            let capacity = pocket_map.estimate_capacity(&extension);
            roles[ally] = Some(StoneRole::Stable);
            if !pocket_map.is_safe[ally]
                && capacity < MIN_ALIVE_CAPACITY
                && capacity + pocket_map.estimate_capacity(&inside) <= MAX_CAPACITY
            {
                (roles[ally], is_inside) = (Some(StoneRole::Capturable), with_ally);
                inside.extend(extension);
            }
        }
        let capturable_chains = (0..roles.len()).filter(|&chain| roles[chain] == Some(StoneRole::Capturable));
        let mut core_points: Vec<Point> =
            capturable_chains.flat_map(|chain| pocket_map.chains[chain].stones.clone()).collect();
        core_points.extend(inside.iter().map(|&sample| pocket_map.samples[sample]));
        let mut stones = Vec::new();
        let mut weak_walls = Vec::new();
        for (chain_index, chain) in pocket_map.chains.iter().enumerate() {
            let outside = pocket_map.liberties[chain_index].iter().filter(|&&sample| !is_inside[sample]);
            let outside: Vec<Point> = outside.map(|&sample| pocket_map.samples[sample]).collect();
            let is_weak = || {
                !pocket_map.is_safe[chain_index]
                    && chain.is_near(&core_points, 1.6)
                    && count_stones_to_block(&outside, 3) < 3
            };
            let role =
                roles[chain_index].unwrap_or_else(|| if is_weak() { StoneRole::Capturable } else { StoneRole::Stable });
            if role == StoneRole::Capturable && chain.colour != target.colour && !outside.is_empty() {
                weak_walls.extend(chain.stones.iter().map(|&position| Stone::new(chain.colour, position)));
            }
            let is_relevant = |&&position: &&Point| {
                role == StoneRole::Capturable
                    || core_points.iter().any(|core_point| core_point.is_within(2.05, position))
            };
            stones.extend(
                chain.stones.iter().filter(is_relevant).map(|&position| (Stone::new(chain.colour, position), role)),
            );
        }
        let is_frontier = |&&sample: &&usize| {
            pocket_map.grid.iter_within(pocket_map.samples[sample], 0.75).any(|other| !is_inside[other])
        };
        let frontier: Vec<Point> =
            inside.iter().filter(is_frontier).map(|&sample| pocket_map.samples[sample]).collect();
        let (origin, end) =
            compute_bounds(core_points.iter().copied().chain(stones.iter().map(|(stone, _)| stone.at)), 1.0);
        let [column_count, row_count] =
            [end.x - origin.x, end.y - origin.y].map(|span| (span * CELLS_PER_UNIT) as usize + 1);
        let is_sealed = frontier.is_empty();
        let capacity = pocket_map.estimate_capacity(&inside);
        let cells = vec![false; column_count * row_count];
        let coarse = Vec::new();
        let fine = Vec::new();
        let mut zone = Self {
            target,
            stones,
            weak_walls,
            coarse,
            fine,
            frontier,
            is_sealed,
            capacity,
            origin,
            column_count,
            cells,
        };
        for &sample in &inside {
            zone.fill_disc(pocket_map.samples[sample], 0.45);
        }
        // A captured stone frees its position, which is a whole diameter from any other free area, so the zone must
        // include it.
        for (stone, _) in zone.stones.clone().into_iter().filter(|(_, role)| *role == StoneRole::Capturable) {
            zone.fill_disc(stone.at, 0.85);
        }
        let mut walls = SpatialIndex::new(pocket_map.size);
        for (stone, _) in zone.stones.iter().filter(|(_, role)| *role == StoneRole::Stable) {
            walls.insert(stone.at);
        }
        let is_used = |&position: &Point| {
            zone.contains(position) && (pocket_map.index.can_fit(position) || !target.at.is_within(0.9, position))
        };
        let samples = |spacing| sample_lattice(&walls, spacing, (origin, end)).filter(is_used);
        let [coarse, fine] = [0.5, 0.25]
            .map(|spacing| samples(spacing).map(|position| (position, is_free(&pocket_map.index, position))).collect());
        Some(Self { coarse, fine, ..zone })
    }

    fn fill_disc(&mut self, centre: Point, radius: f64) {
        let cell_radius = (radius * CELLS_PER_UNIT) as i32 + 1;
        for (dx, dy) in (-cell_radius..=cell_radius).flat_map(|dy| (-cell_radius..=cell_radius).map(move |dx| (dx, dy)))
        {
            let position = centre.translate(f64::from(dx) / CELLS_PER_UNIT, f64::from(dy) / CELLS_PER_UNIT);
            if let Some(cell) = self.find_cell_index(position).filter(|_| position.is_within(radius, centre)) {
                self.cells[cell] = true;
            }
        }
    }

    fn find_cell_index(&self, position: Point) -> Option<usize> {
        let (x, y) = ((position.x - self.origin.x) * CELLS_PER_UNIT, (position.y - self.origin.y) * CELLS_PER_UNIT);
        let cell = y as usize * self.column_count + x as usize;
        (x >= 0.0 && y >= 0.0 && (x as usize) < self.column_count && cell < self.cells.len()).then_some(cell)
    }

    pub fn contains(&self, position: Point) -> bool {
        self.find_cell_index(position).is_some_and(|cell| self.cells[cell])
    }

    /// Returns the stones that the search assumes to be alive.
    pub fn list_stable_stones(&self) -> Vec<Stone> {
        self.stones.iter().filter(|(_, role)| *role == StoneRole::Stable).map(|(stone, _)| *stone).collect()
    }
}
