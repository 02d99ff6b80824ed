//! Queries that support display and input in Lineless Go: placement, links, free arcs and ghosts.

use super::{Lineless, PlacementError, SnapTargets};
use crate::plane::{
    Anchor, Arc, EPS, Edge, Neighbourhood, Point, PointGrid, StoneId, compute_edge_gap, compute_gap, is_touching,
};
use crate::rules::{Colour, Position, Stone};

/// The gap, in stone diameters, below which two stones appear to touch.
const NEAR_MISS_GAP: f64 = 0.15;

/// The distance below which two liberties are treated as the same.
const MIN_DISTINCT_DISTANCE: f64 = 1e-3;

/// A pair of stones of the same colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoneLink {
    pub colour: Colour,
    pub ends: [Point; 2],
}

/// The stones and edges that a position touches, and the stones that it nearly touches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contacts {
    pub stones: Vec<Stone>,
    pub edges: Vec<Edge>,
    pub near_misses: Vec<Stone>,
}

impl Lineless {
    /// Returns the position that the placement rules give for `target` and `anchors`, or fails if no stone fits. An
    /// anchor may be a ghost, which is touched but is never an obstacle.
    pub fn resolve_placement(&self, target: Point, anchors: &[Anchor]) -> Result<Point, PlacementError> {
        self.get_index().resolve_placement(target, anchors)
    }

    /// Does the same as [`Self::resolve_placement`], but treats `ghosts` as obstacles.
    pub fn resolve_ghost_placement(
        &self,
        target: Point,
        anchors: &[Anchor],
        ghosts: &[Point],
    ) -> Result<Point, PlacementError> {
        self.get_index().with_centres(ghosts).resolve_placement(target, anchors)
    }

    /// Returns the snapped position for `target`. Fails if no stone fits near `target`.
    pub fn snap_position(&self, target: Point, snap_targets: &SnapTargets) -> Result<Point, PlacementError> {
        self.get_index().snap_position(target, snap_targets)
    }

    /// Does the same as [`Self::snap_position`], but treats the ghosts as stones to touch instead of positions to
    /// occupy.
    pub fn snap_ghost_position(&self, target: Point, snap_targets: &SnapTargets) -> Result<Point, PlacementError> {
        self.get_index()
            .with_centres(snap_targets.ghosts)
            .snap_position(target, &SnapTargets { ghosts: &[], ..*snap_targets })
    }

    /// Returns the valid positions within `radius` of `target`: those that touch two anchors, then those that touch
    /// one, each nearest first.
    pub fn find_touching_positions(&self, target: Point, radius: f64, ghosts: &[Point]) -> Vec<Point> {
        self.get_index().with_centres(ghosts).find_touching_positions(target, radius)
    }

    /// Returns the final position of a ghost that is dragged from `from` towards `to`.
    pub fn slide_ghost(&self, from: Point, to: Point, other_ghosts: &[Point]) -> Point {
        self.get_index().with_centres(other_ghosts).slide_stone(from, to)
    }

    pub fn find_contacts(&self, point: Point) -> Contacts {
        let nearby = self.get_index().iter_within(point, 1.0 + NEAR_MISS_GAP).map(|(id, _)| self.get_stone(id));
        let (stones, near_misses) =
            nearby.filter(|stone| stone.at != point).partition(|stone| is_touching(point, stone.at));
        let edges =
            Edge::ALL.into_iter().filter(|&edge| compute_edge_gap(point, edge, self.size()).abs() <= EPS).collect();
        Contacts { stones, edges, near_misses }
    }

    /// Returns every pair of touching stones of the same colour.
    pub fn list_links(&self) -> Vec<StoneLink> {
        self.iter_nearby_allies().map(|(_, link)| link).filter(|link| is_touching(link.ends[0], link.ends[1])).collect()
    }

    /// Returns every pair of same-coloured stones that appear to touch but are in different groups.
    pub fn list_near_misses(&self) -> Vec<StoneLink> {
        let mut group_ids = vec![0; self.get_index().capacity()];
        for group in self.iter_groups() {
            for &id in &group {
                group_ids[id] = group[0];
            }
        }
        self.iter_nearby_allies().filter(|&([a, b], _)| group_ids[a] != group_ids[b]).map(|(_, link)| link).collect()
    }

    fn iter_nearby_allies(&self) -> impl Iterator<Item = ([StoneId; 2], StoneLink)> {
        self.get_index().iter().flat_map(move |(id, centre)| {
            let colour = self.colours[id];
            let nearby = self.get_index().iter_within(centre, 1.0 + NEAR_MISS_GAP);
            nearby
                .filter(move |&(other, _)| other > id && self.colours[other] == colour)
                .map(move |(other, point)| ([id, other], StoneLink { colour, ends: [centre, point] }))
        })
    }

    /// Returns the liberties of the group at `group` as arcs. An arc with zero sweep is a single point.
    pub fn find_free_arcs(&self, group: Point) -> Vec<Arc> {
        self.iter_free_neighbourhoods(&self.find_group_ids(group))
            .flat_map(|neighbourhood| neighbourhood.find_free_arcs())
            .map(|(_, arc)| arc)
            .collect()
    }

    /// Returns one position in each hole that fits a stone but is too narrow to be visible.
    pub fn find_tight_holes(&self) -> Vec<Point> {
        self.plane.find_tight_holes()
    }

    /// Iterates over the neighbourhoods of those `stones` that have a liberty.
    pub(super) fn iter_free_neighbourhoods(&self, stones: &[StoneId]) -> impl Iterator<Item = Neighbourhood> {
        stones.iter().filter(|&&id| self.plane.has_liberty(id)).map(|&id| self.plane.collect_neighbourhood(id))
    }

    pub(super) fn find_isolated_liberties(&self, group: &[StoneId]) -> Vec<Point> {
        let (points, arcs): (Vec<_>, Vec<_>) = self
            .iter_free_neighbourhoods(group)
            .flat_map(|neighbourhood| neighbourhood.find_free_arcs())
            .partition(|(_, arc)| arc.sweep == 0.0);
        let mut visited = PointGrid::new(self.size());
        for (_, arc) in &arcs {
            visited.insert(arc.interpolate_point(0.0));
            visited.insert(arc.interpolate_point(1.0));
        }
        points
            .into_iter()
            .map(|(point, _)| point)
            .filter(|&point| visited.insert_if_distinct(point, MIN_DISTINCT_DISTANCE))
            .collect()
    }

    /// Returns new ghosts so that every group with a free liberty touches one. The groups with the fewest liberties are
    /// processed first.
    pub fn place_ghosts_on_liberties(&self, ghosts: &[Point]) -> Vec<Point> {
        let count_liberties = |group: &Vec<StoneId>| {
            self.iter_free_neighbourhoods(group)
                .map(|neighbourhood| neighbourhood.sample_liberties().len())
                .sum::<usize>()
        };
        let mut groups: Vec<_> = self.iter_groups().collect();
        groups.sort_by_cached_key(count_liberties);
        let mut combined_index = self.get_index().with_centres(ghosts);
        let mut new_ghosts = Vec::new();
        for centres in groups.iter().map(|group| self.to_centres(group)) {
            let has_ghost = |&centre: &Point| {
                combined_index
                    .iter_touching(centre)
                    .any(|(id, ghost)| !self.get_index().contains(id) && compute_gap(centre, ghost) >= -EPS)
            };
            if !centres.iter().any(has_ghost)
                && let Some(point) = centres
                    .iter()
                    .find_map(|&point| Neighbourhood::new(point, combined_index.as_overlay()).find_liberty())
            {
                combined_index.insert(point);
                new_ghosts.push(point);
            }
        }
        new_ghosts
    }

    /// Returns new ghosts that fill the region at `point`. The packing is greedy, so it may not be maximal.
    pub fn fill_with_ghosts(&self, point: Point, ghosts: &[Point]) -> Vec<Point> {
        self.resolve_placement(point, &[])
            .map_or_else(|_| Vec::new(), |start| self.get_index().pack_region(start, ghosts))
    }
}
