//! Snaps a player's stone to the nearby position that does the most: capture, then connect, then touch.

use std::cmp::Reverse;

use super::{Lineless, PlacementError, SnapTargets};
use crate::plane::{
    Anchor, CaptureRegion, EPS, Point, StoneId, StoneIdSet, compute_gap, find_common_tangent_points, is_touching,
};
use crate::rules::{Colour, Move, Position, Stone};

/// The factor on the snap radius for a capture or a connection. At the default radius it reaches halfway to a diagonal
/// neighbour, whose gap is 0.41.
const CONNECTION_RADIUS_FACTOR: f64 = 4.0 / 3.0;
/// The largest distance between two centres at which one stone can touch both.
const MAX_BRIDGE_DISTANCE: f64 = 2.0;

/// What a stone at one position would do. The fields are in order of priority, and the greatest value is the best.
#[derive(PartialEq, PartialOrd)]
struct SnapRank {
    /// The prisoners taken minus the prisoners lost, or `None` if the move is illegal.
    net_capture_count: Option<i64>,
    connected_group_count: usize,
    /// Whether this is the position that is displayed as the capturing move of a group in atari.
    is_displayed_capture: bool,
    bridged_group_count: usize,
    /// The most groups that one further stone could join to this one, which is 2 for a tiger's mouth.
    max_joined_group_count: usize,
    contact_count: usize,
    proximity: Reverse<f64>,
}

/// A stone near the target, with the lowest ID in its group.
#[derive(Clone, Copy)]
struct GroupMember {
    centre: Point,
    group: StoneId,
}

/// A group that one further stone could join to a new stone.
struct Bridge {
    /// The nearest stone of the group that the further stone could touch.
    end: GroupMember,
    /// The number of separate groups that the further stone would join to the new stone.
    joined_group_count: usize,
}

impl Lineless {
    /// Returns the position of a stone of `colour` that is aimed at `target`. Fails if no stone fits near `target`.
    pub fn snap_stone(&self, colour: Colour, target: Point, targets: &SnapTargets) -> Result<Point, PlacementError> {
        let unsnapped = self.resolve_placement(target, &[])?;
        if let Some(explicit) = self.get_index().find_explicit_target(target, unsnapped, targets)
            && (targets.positions.contains(&explicit)
                || self.count_net_captures(colour, explicit) >= self.count_net_captures(colour, unsnapped))
        {
            return Ok(explicit);
        }
        if targets.radius == 0.0 {
            return Ok(unsnapped);
        }
        // A candidate is less than one diameter from `unsnapped`, unless the radius is near its maximum.
        let allies = self.list_group_members(colour, unsnapped, MAX_BRIDGE_DISTANCE + 1.0);
        let mut candidates = self.list_contact_candidates(&allies, target, unsnapped, targets.radius);
        let connection_radius = CONNECTION_RADIUS_FACTOR * targets.radius;
        let mut displayed_captures = Vec::new();
        for positions in self.list_capture_candidates(colour, unsnapped, connection_radius) {
            displayed_captures.extend(positions.first().copied());
            candidates
                .extend(positions.into_iter().filter(|position| position.is_within(connection_radius, unsnapped)));
        }
        let compute_rank = |position: Point| {
            let bridges = self.list_bridges(&allies, position);
            SnapRank {
                net_capture_count: self.count_net_captures(colour, position),
                connected_group_count: list_touched_groups(&allies, position).len(),
                is_displayed_capture: displayed_captures.contains(&position),
                bridged_group_count: list_bridge_ends(&bridges).len(),
                max_joined_group_count: bridges.iter().map(|bridge| bridge.joined_group_count).max().unwrap_or(0),
                contact_count: self.get_index().iter_anchors_within(position, EPS).count(),
                proximity: Reverse(position.distance_squared(target)),
            }
        };
        let mut best = (compute_rank(unsnapped), unsnapped);
        for position in candidates {
            let rank = compute_rank(position);
            if rank > best.0 {
                best = (rank, position);
            }
        }
        Ok(best.1)
    }

    /// Returns the nearest stone of each separate group that one further stone could join to the new `stone`.
    pub fn find_joinable_stones(&self, stone: Stone) -> Vec<Point> {
        let allies = self.list_group_members(stone.colour, stone.at, MAX_BRIDGE_DISTANCE + EPS);
        list_bridge_ends(&self.list_bridges(&allies, stone.at))
    }

    fn count_net_captures(&self, colour: Colour, position: Point) -> Option<i64> {
        let prisoners = self.judge(colour, Move::Place(position)).ok()?.count_prisoners();
        Some(i64::from(prisoners[colour]) - i64::from(prisoners[colour.opponent()]))
    }

    /// Returns the groups of `colour` that have a stone within `radius` of `position`.
    fn list_groups_within(&self, colour: Colour, position: Point, radius: f64) -> Vec<Vec<StoneId>> {
        let mut visited = StoneIdSet::EMPTY;
        let nearby = self.get_index().iter_within(position, radius).filter(|&(id, _)| self.colours[id] == colour);
        nearby.map(|(id, _)| self.collect_group(id, &mut visited)).filter(|group| !group.is_empty()).collect()
    }

    /// Returns the stones of `colour` within `radius` of `position`, nearest first.
    fn list_group_members(&self, colour: Colour, position: Point, radius: f64) -> Vec<GroupMember> {
        let mut members = Vec::new();
        for group in self.list_groups_within(colour, position, radius) {
            let centres = self.to_centres(&group).into_iter().filter(|centre| centre.is_within(radius, position));
            members.extend(centres.map(|centre| GroupMember { centre, group: group[0] }));
        }
        members.sort_by(|a, b| position.compare_distances(&a.centre, &b.centre));
        members
    }

    /// Returns the positions near `unsnapped` that touch a stone or an edge, or that leave exactly enough room for one
    /// further stone to connect.
    fn list_contact_candidates(
        &self,
        allies: &[GroupMember],
        target: Point,
        unsnapped: Point,
        radius: f64,
    ) -> Vec<Point> {
        let mut anchors: Vec<_> = self.get_index().iter_anchors_within(unsnapped, radius).collect();
        let mut circles = Vec::new();
        for (index, ally) in allies.iter().enumerate() {
            let gap = compute_gap(unsnapped, ally.centre);
            if gap <= CONNECTION_RADIUS_FACTOR * radius && !anchors.contains(&Anchor::Centre(ally.centre)) {
                anchors.push(Anchor::Centre(ally.centre));
            }
            circles.push((ally.centre, MAX_BRIDGE_DISTANCE));
            for other in allies[..index].iter().filter(|other| other.group != ally.group) {
                circles.extend(self.iter_joining_points(ally.centre, other.centre).map(|point| (point, 1.0)));
            }
        }
        circles.retain(|&(centre, distance)| (unsnapped.distance(centre) - distance).abs() <= radius);
        self.get_index().list_snap_candidates(target, unsnapped, &anchors, &circles, radius)
    }

    /// Returns the capturing positions of each opposing group that a stone within `radius` of `position` may capture.
    /// The first of each list is the natural one.
    fn list_capture_candidates(&self, colour: Colour, position: Point, radius: f64) -> Vec<Vec<Point>> {
        let list_positions = |group: &Vec<StoneId>| {
            let liberties = self.find_clustered_liberties(group)?;
            if !liberties.iter().all(|liberty| liberty.is_within(1.0 + radius, position)) {
                return None;
            }
            let region = CaptureRegion::from_liberties(&liberties, self.get_index())?;
            Some(
                [region.find_natural_positions(), region.find_region_corners(), region.project_point(position)]
                    .concat(),
            )
        };
        self.list_groups_within(colour.opponent(), position, 2.0 + radius).iter().filter_map(list_positions).collect()
    }

    /// Returns every way in which one further stone could join a stone at `position` to a separate group.
    fn list_bridges(&self, allies: &[GroupMember], position: Point) -> Vec<Bridge> {
        let connected_groups = list_touched_groups(allies, position);
        let separate: Vec<_> = allies.iter().copied().filter(|ally| !connected_groups.contains(&ally.group)).collect();
        let mut bridges = Vec::new();
        for &end in &separate {
            for point in self.iter_joining_points(position, end.centre) {
                bridges.push(Bridge { end, joined_group_count: list_touched_groups(&separate, point).len() });
            }
        }
        bridges
    }

    /// Iterates over the positions at which a stone fits and touches the stones at `a` and `b`.
    fn iter_joining_points(&self, a: Point, b: Point) -> impl Iterator<Item = Point> {
        let points = find_common_tangent_points(Anchor::Centre(a), Anchor::Centre(b), self.size());
        points.into_iter().filter(|&point| self.get_index().can_fit(point))
    }
}

fn list_touched_groups(members: &[GroupMember], position: Point) -> Vec<StoneId> {
    let touched = members.iter().filter(|member| is_touching(member.centre, position));
    let mut groups: Vec<_> = touched.map(|member| member.group).collect();
    groups.sort_unstable();
    groups.dedup();
    groups
}

/// Returns the end of the first bridge to each group.
fn list_bridge_ends(bridges: &[Bridge]) -> Vec<Point> {
    let mut ends: Vec<_> = bridges.iter().map(|bridge| bridge.end).collect();
    ends.sort_by_key(|end| end.group);
    ends.dedup_by_key(|end| end.group);
    ends.into_iter().map(|end| end.centre).collect()
}
