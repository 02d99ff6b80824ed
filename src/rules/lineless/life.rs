//! Proves that groups cannot be captured even if their owner always passes.
//!
//! This adapts Benson's algorithm. Assume that some groups stay on the board, and that any other stone may be added or
//! removed. The free area between those groups splits into pockets, and a move in one pocket blocks nothing in another.
//! A pocket is an eye of a group if the group has a liberty there whenever the stones inside have one, as they must
//! after any legal move. A group with two eyes then survives every move. Groups with fewer eyes are discarded, and no
//! longer count as walls, until every remaining group has two.

use super::Lineless;
use crate::plane::{Pocket, Point, SpatialIndex, StoneId, StoneIdSet, is_touching};
use crate::rules::{Colour, Position, SafeGroup};

/// The groups that the proof assumes to stay on the board.
struct WallGroups<'a> {
    position: &'a Lineless,
    groups: Vec<Vec<StoneId>>,
    index: SpatialIndex,
    /// The index in `groups` for each stone ID.
    group_indices: Vec<usize>,
}

impl Lineless {
    pub(super) fn find_proven_safe_groups(&self, colour: Colour) -> Vec<SafeGroup> {
        let walls = WallGroups::new(self.find_groups_of(colour), self);
        walls.find_safe_groups(&walls.find_pockets())
    }

    /// Returns the groups of `colour` that are proven safe, and the small pockets between its stones. Each pocket has a
    /// flag that is true if it is an eye while its wall exists, where the wall is one group or only safe groups.
    pub fn find_safe_groups_and_pockets(&self, colour: Colour) -> (Vec<SafeGroup>, Vec<(Pocket, bool)>) {
        let walls = WallGroups::new(self.find_groups_of(colour), self);
        let pockets = walls.find_pockets();
        let safe = walls.find_safe_groups(&pockets);
        let is_proven_eye = |pocket: &Pocket| {
            let wall_stones = walls.find_wall_stones(pocket);
            let is_one_group =
                wall_stones.iter().all(|wall| walls.group_indices[wall.0] == walls.group_indices[wall_stones[0].0]);
            safe.iter().flat_map(|group| &group.eyes).any(|&eye| pocket.has_on_boundary(eye))
                || (is_one_group && !wall_stones.is_empty() && walls.has_guaranteed_liberty(pocket, &wall_stones, 0))
        };
        let classified_pockets = pockets.into_iter().map(|pocket| (is_proven_eye(&pocket), pocket));
        let classified_pockets = classified_pockets.map(|(is_proven_eye, pocket)| (pocket, is_proven_eye)).collect();
        (safe, classified_pockets)
    }

    fn find_groups_of(&self, colour: Colour) -> Vec<Vec<StoneId>> {
        let mut visited = StoneIdSet::EMPTY;
        let own_stones = self.get_index().iter().filter(|&(id, _)| self.colours[id] == colour);
        own_stones.map(|(id, _)| self.collect_group(id, &mut visited)).filter(|group| !group.is_empty()).collect()
    }
}

impl<'a> WallGroups<'a> {
    fn new(groups: Vec<Vec<StoneId>>, position: &'a Lineless) -> Self {
        let mut index = SpatialIndex::new(position.size());
        let mut group_indices = vec![0; index.capacity()];
        for (group_index, group) in groups.iter().enumerate() {
            for centre in position.to_centres(group) {
                group_indices[index.insert(centre)] = group_index;
            }
        }
        Self { position, groups, index, group_indices }
    }

    fn find_pockets(&self) -> Vec<Pocket> {
        let mut pockets = if self.groups.is_empty() { Vec::new() } else { self.index.find_pockets() };
        pockets.retain(|pocket| !pocket.is_island(&self.index));
        pockets
    }

    fn find_safe_groups(&self, pockets: &[Pocket]) -> Vec<SafeGroup> {
        let mut retained: Vec<_> = self.groups.iter().zip(self.find_eyes(pockets)).collect();
        retained.retain(|(_, eyes)| eyes.len() >= 2);
        if retained.len() < self.groups.len() {
            let walls = Self::new(retained.into_iter().map(|(group, _)| group.clone()).collect(), self.position);
            return walls.find_safe_groups(&walls.find_pockets());
        }
        let to_safe_group = |(group, eyes): (&Vec<StoneId>, _)| SafeGroup {
            colour: self.position.colours[group[0]],
            stones: self.position.to_centres(group),
            eyes,
        };
        retained.into_iter().map(to_safe_group).collect()
    }

    /// Returns the stones that border `pocket`, sorted by group.
    fn find_wall_stones(&self, pocket: &Pocket) -> Vec<(StoneId, Point)> {
        let mut walls: Vec<_> =
            pocket.boundary.iter().flat_map(|&point| self.index.iter_within(point, 1.001)).collect();
        walls.sort_unstable_by_key(|&(id, _)| (self.group_indices[id], id));
        walls.dedup();
        walls
    }

    /// Returns, for each group, one liberty in each of its eyes.
    fn find_eyes(&self, pockets: &[Pocket]) -> Vec<Vec<Point>> {
        let mut eyes = vec![Vec::new(); self.groups.len()];
        for pocket in pockets {
            let walls = self.find_wall_stones(pocket);
            let by_group = walls.chunk_by(|a, b| self.group_indices[a.0] == self.group_indices[b.0]);
            for own_stones in by_group
                .filter(|own_stones| self.has_guaranteed_liberty(pocket, own_stones, walls.len() - own_stones.len()))
            {
                let stones: Vec<_> = own_stones.iter().map(|&(id, _)| id).collect();
                let mut liberties = self
                    .position
                    .iter_free_neighbourhoods(&stones)
                    .flat_map(|neighbourhood| neighbourhood.find_key_liberties());
                eyes[self.group_indices[stones[0]]].extend(liberties.find(|&point| pocket.has_on_boundary(point)));
            }
        }
        eyes
    }

    /// Returns whether every arrangement of stones in `pocket` that leaves any free position also leaves a liberty of
    /// `own_stones`.
    fn has_guaranteed_liberty(
        &self,
        pocket: &Pocket,
        own_stones: &[(StoneId, Point)],
        other_wall_count: usize,
    ) -> bool {
        let is_liberty =
            |&point: &Point| self.index.can_fit(point) && own_stones.iter().any(|&(_, wall)| is_touching(point, wall));
        // A stone played in the pocket would have no liberty.
        pocket.has_capacity_at_most_one()
            // Any remaining free area reaches a wall, and every wall belongs to the group.
            || (other_wall_count == 0 && pocket.is_too_narrow_for_ring() && pocket.is_safe_from_edge_hole(&self.index))
            // One stone survives only if a second would fit, and then the corner farthest from it is free.
            || (pocket.corners.iter().all(is_liberty) && pocket.has_capacity_at_most_two())
    }
}
