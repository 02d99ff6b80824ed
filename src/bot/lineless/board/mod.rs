//! A board for searching, on which every stone stores its key liberties: the end points of its free arcs.
//!
//! A group is captured when a new stone overlaps all of its key liberties, so a move needs no geometric search. The
//! tolerance is coarser than that of the rules, which validate every move that a bot returns.

mod group_liberties;
mod influence;
mod liberty_scan;
mod neighbour_grid;
mod orientation;
mod simd_points;

use std::ops::Index;

use arrayvec::ArrayVec;
pub use group_liberties::{CollectMode, GroupLiberties};
pub use influence::{
    FinalInfluence, Influence, SAMPLE_AREA, SAMPLES_PER_UNIT, count_samples, find_surrounding_samples, iterate_samples,
};
pub use liberty_scan::SecondContact;
use liberty_scan::scan_liberties;
use neighbour_grid::{MAX_NEIGHBOUR_DISTANCE, NeighbourGrid};
use simd_points::LANES;
pub use simd_points::{SimdPoints, TOLERANCE, iterate_set_bits};

use crate::plane::Point;
use crate::rules::lineless::Lineless;
use crate::rules::{Colour, GoQueries, Move, PerColour, Position};

/// An index into the board's stones. A group is identified by the index of one of its stones, its head.
pub type StoneIndex = usize;

#[derive(Clone, Debug)]
pub struct StoneData {
    pub at: Point,
    pub colour: Colour,
    pub is_on_board: bool,
    pub head: StoneIndex,
    /// The next stone of the group, in a circular linked list.
    next: StoneIndex,
    pub liberties: SimdPoints<1>,
    /// Whether a playout found no playable move among `liberties`, by colour. It is cleared when a nearby stone
    /// changes.
    pub is_exhausted: PerColour<bool>,
    /// The group's data, which is valid only in its head.
    pub group: Group,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Group {
    pub stone_count: u16,
    pub liberty_count: u16,
    /// Whether the group is proved to be unconditionally alive.
    pub is_safe: bool,
}

/// A group near a move, and the move's effect on it.
#[derive(Clone, Copy, Debug)]
pub struct AffectedGroup {
    pub head: StoneIndex,
    pub is_ally: bool,
    /// Whether the new stone connects to it.
    pub is_joined: bool,
    pub blocked_count: u16,
    /// Whether the new stone overlaps all of the group's liberties.
    pub is_fully_blocked: bool,
}

/// The effects of a move, computed without playing it.
#[derive(Clone, Debug)]
pub struct Probe {
    pub at: Point,
    pub colour: Colour,
    neighbours: ArrayVec<u16, { 3 * LANES }>,
    pub affected_groups: ArrayVec<AffectedGroup, 12>,
    /// The new stone's liberties. `contacts` has the other object that each of them touches.
    pub liberties: SimdPoints<2>,
    pub contacts: [SecondContact; 2 * LANES],
    /// The number of opposing stones that the move captures.
    pub captured_count: u16,
}

impl Probe {
    #[inline]
    pub fn joined_groups(&self) -> impl Iterator<Item = &AffectedGroup> {
        self.affected_groups.iter().filter(|affected| affected.is_joined)
    }

    /// Returns whether the move captures nothing, and either removes an own group or fills an own eye to no effect.
    #[inline]
    pub fn is_self_defeating(&self) -> bool {
        let blocks_ally = self
            .affected_groups
            .iter()
            .any(|affected| affected.is_ally && affected.is_fully_blocked && !affected.is_joined);
        let is_unaffected = |affected: &AffectedGroup| {
            if affected.is_ally { !affected.is_fully_blocked } else { affected.blocked_count == 0 }
        };
        self.captured_count == 0
            && (blocks_ally || (self.liberties.is_empty() && self.affected_groups.iter().all(is_unaffected)))
    }
}

#[derive(Clone, Debug)]
pub struct FastBoard {
    size: usize,
    neighbours: NeighbourGrid,
    /// Captured stones stay in this list, so that indices are stable.
    all_stones: Vec<StoneData>,
    ko: Option<StoneIndex>,
    recent_moves: [Option<Point>; 2],
}

impl Index<StoneIndex> for FastBoard {
    type Output = StoneData;

    #[inline]
    fn index(&self, index: StoneIndex) -> &StoneData {
        &self.all_stones[index]
    }
}

impl FastBoard {
    pub fn new(size: usize) -> Self {
        Self { size, neighbours: NeighbourGrid::new(size), all_stones: Vec::new(), ko: None, recent_moves: [None; 2] }
    }

    pub fn from_position(position: &Lineless, last_move: Option<Move>) -> Self {
        let mut board = Self::new(position.size());
        if let Some(Move::Place(last)) = last_move {
            board.recent_moves[0] = Some(last);
        }
        for stone in position.list_stones() {
            board.insert_stone(&board.probe_move(stone.colour, stone.at));
        }
        let find_head =
            |board: &Self, at: Point| board.find_neighbours(at, 0.5).next().map(|index| board.all_stones[index].head);
        board.ko = position.get_ko_stone().and_then(|stone| find_head(&board, stone.at));
        for safe in position.find_safe_groups() {
            if let Some(head) = find_head(&board, safe.stones[0]) {
                board.all_stones[head].group.is_safe = true;
            }
        }
        board
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Returns every stone that was inserted, including the captured ones, by index.
    #[inline]
    pub fn all_stones(&self) -> &[StoneData] {
        &self.all_stones
    }

    #[inline]
    pub fn stones(&self) -> impl Iterator<Item = &StoneData> {
        self.all_stones.iter().filter(|stone| stone.is_on_board)
    }

    /// Returns the positions of the last two moves, the latest first. A pass has none.
    #[inline]
    pub fn recent_moves(&self) -> [Option<Point>; 2] {
        self.recent_moves
    }

    /// Returns the position of the stone that has just captured a ko.
    pub fn ko(&self) -> Option<Point> {
        self.ko.map(|index| self.all_stones[index].at)
    }

    /// Returns whether a stone of `colour` has its centre at `position`.
    pub fn has_stone(&self, colour: Colour, position: Point) -> bool {
        self.find_neighbours(position, 10.0 * TOLERANCE).any(|index| self.all_stones[index].colour == colour)
    }

    #[inline]
    pub fn set_exhausted(&mut self, index: StoneIndex, colour: Colour, is_exhausted: bool) {
        self.all_stones[index].is_exhausted[colour] = is_exhausted;
    }

    /// Returns the stones within `distance` of `position`. `distance` must not exceed 2.
    #[inline]
    pub fn find_neighbours(&self, position: Point, distance: f32) -> impl Iterator<Item = StoneIndex> {
        self.neighbours.find_neighbours(position, distance)
    }

    pub fn group_heads(&self) -> impl Iterator<Item = StoneIndex> {
        (0..self.all_stones.len())
            .filter(|&index| self.all_stones[index].is_on_board && self.all_stones[index].head == index)
    }

    #[inline]
    pub fn group_stones(&self, head: StoneIndex) -> impl Iterator<Item = &StoneData> {
        self.iterate_group(head).map(|index| &self.all_stones[index])
    }

    #[inline]
    fn iterate_group(&self, head: StoneIndex) -> impl Iterator<Item = StoneIndex> {
        std::iter::successors(Some(head), move |&index| Some(self.all_stones[index].next).filter(|&next| next != head))
    }

    /// Returns the heads of the groups adjacent to the group of `head`, with duplicates.
    pub fn find_adjacent_groups(&self, head: StoneIndex) -> impl Iterator<Item = StoneIndex> {
        let near = self.group_stones(head).flat_map(|stone| self.find_neighbours(stone.at, 1.3));
        near.map(|index| self.all_stones[index].head).filter(move |&other| other != head)
    }

    /// Returns the gap between a stone at `position` and the nearest edge.
    #[inline]
    pub fn compute_edge_gap(&self, position: Point) -> f64 {
        position.x.min(position.y).min(self.size as f64 - position.x.max(position.y)) - 0.5
    }

    #[inline]
    pub fn is_vacant(&self, position: Point) -> bool {
        self.compute_edge_gap(position) >= -f64::from(TOLERANCE)
            && self.find_neighbours(position, 1.0 - TOLERANCE).next().is_none()
    }

    /// Computes the effects of a stone at the vacant `position`, whether or not the move is legal.
    pub fn probe_move(&self, colour: Colour, position: Point) -> Probe {
        let neighbours = ArrayVec::new();
        let affected_groups = ArrayVec::new();
        let mut probe = Probe {
            at: position,
            colour,
            neighbours,
            affected_groups,
            liberties: SimdPoints::EMPTY,
            contacts: [SecondContact::Nothing; _],
            captured_count: 0,
        };
        let mut centres = SimdPoints::EMPTY;
        for index in self.find_neighbours(position, MAX_NEIGHBOUR_DISTANCE).take(probe.neighbours.capacity()) {
            let stone = &self.all_stones[index];
            let is_ally = stone.colour == colour;
            let is_joined = is_ally & stone.at.is_within(1.0 + f64::from(TOLERANCE), position);
            let blocked_count = stone.liberties.mask_blocked_by(position).count_ones() as u16;
            match probe.affected_groups.iter_mut().find(|affected| affected.head == stone.head) {
                Some(affected) => {
                    (affected.is_joined, affected.blocked_count) =
                        (affected.is_joined | is_joined, affected.blocked_count + blocked_count)
                }
                None => {
                    _ = probe.affected_groups.try_push(AffectedGroup {
                        head: stone.head,
                        is_ally,
                        is_joined,
                        blocked_count,
                        is_fully_blocked: false,
                    })
                }
            }
            probe.neighbours.push(index as u16);
            centres.push(stone.at);
        }
        for affected in &mut probe.affected_groups {
            let group = self.all_stones[affected.head].group;
            affected.is_fully_blocked = affected.blocked_count == group.liberty_count;
            probe.captured_count += group.stone_count * u16::from(affected.is_fully_blocked & !affected.is_ally);
        }
        scan_liberties(position, &centres, self.size, |liberty, contact| {
            if probe.liberties.push(liberty) {
                probe.contacts[probe.liberties.len() - 1] = match contact {
                    SecondContact::Stone(neighbour) => SecondContact::Stone(probe.neighbours[usize::from(neighbour)]),
                    other => other,
                };
            }
        });
        probe
    }

    /// Returns whether the move is neither suicide nor a ko violation.
    #[inline]
    pub fn is_legal(&self, probe: &Probe) -> bool {
        let has_liberty = probe.captured_count > 0
            || !probe.liberties.is_empty()
            || probe.joined_groups().any(|affected| !affected.is_fully_blocked);
        has_liberty
            && !(probe.captured_count == 1
                && probe
                    .affected_groups
                    .iter()
                    .any(|affected| affected.is_fully_blocked && Some(affected.head) == self.ko))
    }

    /// Returns the number of stones that the new stone's group would have.
    #[inline]
    pub fn count_joined_stones(&self, probe: &Probe) -> u16 {
        1 + probe.joined_groups().map(|affected| self.all_stones[affected.head].group.stone_count).sum::<u16>()
    }

    /// Counts the liberties of a hypothetical stone at `position`, with an optional further stone at `new`.
    pub fn count_liberties_at(&self, position: Point, new: Option<Point>) -> usize {
        let mut centres = SimdPoints::EMPTY;
        let mut count = 0;
        for centre in
            self.find_neighbours(position, MAX_NEIGHBOUR_DISTANCE).map(|index| self.all_stones[index].at).chain(new)
        {
            centres.push(centre);
        }
        scan_liberties(position, &centres, self.size, |_, _| count += 1);
        count
    }

    /// Returns a position at which one stone captures the group of `head`.
    pub fn find_capturing_move(&self, head: StoneIndex) -> Option<Point> {
        GroupLiberties::new(self, head, CollectMode::Atari).find_capturing_move()
    }

    pub fn is_self_atari(&self, probe: &Probe) -> bool {
        probe.captured_count == 0
            && GroupLiberties::for_mover(self, probe, CollectMode::Atari).find_capturing_move().is_some()
    }

    pub fn play_move(&mut self, colour: Colour, played_move: Move) {
        match played_move {
            Move::Place(position) => self.play(&self.probe_move(colour, position)),
            Move::Pass => self.pass(),
        }
    }

    pub fn pass(&mut self) {
        self.ko = None;
        self.recent_moves = [None, self.recent_moves[0]];
    }

    /// Plays the probed move. A capture that leaves the new stone without a liberty also removes that stone's group.
    pub fn play(&mut self, probe: &Probe) {
        let new = self.insert_stone(probe);
        let mut removed = 0;
        for affected in probe.affected_groups.iter().filter(|affected| affected.is_fully_blocked && !affected.is_ally) {
            removed += self.remove_group(affected.head);
        }
        let own = probe
            .affected_groups
            .iter()
            .filter(|affected| affected.is_fully_blocked && affected.is_ally && !affected.is_joined)
            .map(|affected| affected.head);
        let heads = own.chain([self.all_stones[new].head]);
        let self_captured: ArrayVec<StoneIndex, 13> =
            heads.filter(|&head| self.all_stones[head].group.liberty_count == 0).collect();
        for head in self_captured {
            removed += self.remove_group(head);
        }
        let is_single_stone = self.all_stones[self.all_stones[new].head].group.stone_count == 1;
        self.ko = (removed == 1 && probe.captured_count == 1 && is_single_stone).then_some(new);
        self.recent_moves = [Some(probe.at), self.recent_moves[0]];
    }

    fn insert_stone(&mut self, probe: &Probe) -> StoneIndex {
        let position = probe.at;
        let colour = probe.colour;
        let new = self.all_stones.len();
        self.neighbours.insert(new, position);
        let group = Group { stone_count: 1, ..Group::default() };
        let is_exhausted = PerColour::default();
        self.all_stones.push(StoneData {
            at: position,
            colour,
            is_on_board: true,
            head: new,
            next: new,
            liberties: SimdPoints::EMPTY,
            is_exhausted,
            group,
        });
        for &index in &probe.neighbours {
            let stone = &mut self.all_stones[usize::from(index)];
            let head = stone.head;
            let blocked_count = stone.liberties.remove_blocked_by(position);
            stone.is_exhausted = is_exhausted;
            self.all_stones[head].group.liberty_count -= blocked_count as u16;
        }
        for (liberty, contact) in probe.liberties.iter().zip(probe.contacts) {
            self.add_liberty(new, liberty);
            if let SecondContact::Stone(index) = contact {
                self.add_liberty(index.into(), liberty);
            }
        }
        for affected in probe.joined_groups() {
            self.merge_groups(self.all_stones[new].head, affected.head);
        }
        new
    }

    #[inline]
    fn add_liberty(&mut self, index: StoneIndex, liberty: Point) {
        let StoneData { liberties, head, .. } = &mut self.all_stones[index];
        if liberties.mask_within(TOLERANCE, liberty) == 0 && liberties.push(liberty) {
            let head = *head;
            self.all_stones[head].group.liberty_count += 1;
        }
    }

    fn merge_groups(&mut self, a: StoneIndex, b: StoneIndex) {
        let (head, other) =
            if self.all_stones[a].group.stone_count >= self.all_stones[b].group.stone_count { (a, b) } else { (b, a) };
        let mut index = other;
        while self.all_stones[index].head != head {
            self.all_stones[index].head = head;
            index = self.all_stones[index].next;
        }
        (self.all_stones[head].next, self.all_stones[other].next) =
            (self.all_stones[other].next, self.all_stones[head].next);
        let merged = self.all_stones[other].group;
        let group = &mut self.all_stones[head].group;
        group.stone_count += merged.stone_count;
        group.liberty_count += merged.liberty_count;
        group.is_safe |= merged.is_safe;
    }

    /// Removes the group of `head`, and returns its number of stones.
    fn remove_group(&mut self, head: StoneIndex) -> usize {
        let members: Vec<_> = self.iterate_group(head).collect();
        for &index in &members {
            self.neighbours.remove(self.all_stones[index].at);
            (self.all_stones[index].is_on_board, self.all_stones[index].liberties) = (false, SimdPoints::EMPTY);
        }
        let mut unblocked: Vec<_> = members
            .iter()
            .flat_map(|&index| self.find_neighbours(self.all_stones[index].at, MAX_NEIGHBOUR_DISTANCE))
            .collect();
        unblocked.sort_unstable();
        unblocked.dedup();
        for index in unblocked.into_iter() {
            self.recompute_liberties(index);
        }
        members.len()
    }

    fn recompute_liberties(&mut self, index: StoneIndex) {
        let stone = &mut self.all_stones[index];
        let position = stone.at;
        let head = stone.head;
        let previous_count = stone.liberties.len();
        (stone.liberties, stone.is_exhausted) = (SimdPoints::EMPTY, PerColour::default());
        self.all_stones[head].group.liberty_count -= previous_count as u16;
        let mut centres = SimdPoints::EMPTY;
        for other in self.find_neighbours(position, MAX_NEIGHBOUR_DISTANCE).filter(|&other| other != index) {
            centres.push(self.all_stones[other].at);
        }
        scan_liberties(position, &centres, self.size, |liberty, _| self.add_liberty(index, liberty));
    }
}
