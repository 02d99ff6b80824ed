//! A group's liberties, before or after a move, and the test of whether one stone can block them all.

use super::liberty_scan::SecondContact;
use super::simd_points::{SimdPoints, TOLERANCE, iterate_set_bits};
use super::{FastBoard, Probe, StoneIndex};
use crate::plane::{Anchor, Point, find_tangent_point};

/// Selects how many of a group's liberties are collected.
#[derive(Clone, Copy, PartialEq)]
pub enum CollectMode {
    /// Collection stops once the liberties are too far apart for one stone to block.
    Atari,
    /// Collection stops at the capacity of 32 liberties.
    All,
}

pub struct GroupLiberties<'a> {
    board: &'a FastBoard,
    pub points: SimdPoints<4>,
    /// The hypothetical stone of the probed move.
    pub new_stone: Option<Point>,
    mode: CollectMode,
    is_wide: bool,
}

impl<'a> GroupLiberties<'a> {
    #[inline]
    pub fn new(board: &'a FastBoard, head: StoneIndex, mode: CollectMode) -> Self {
        let mut result = Self { board, points: SimdPoints::EMPTY, new_stone: None, mode, is_wide: false };
        result.add_group(head);
        result
    }

    /// Collects the liberties of a group that the move does not join, ignoring captures.
    #[inline]
    pub fn after_move(board: &'a FastBoard, head: StoneIndex, probe: &Probe, mode: CollectMode) -> Self {
        let mut result = Self { board, points: SimdPoints::EMPTY, new_stone: Some(probe.at), mode, is_wide: false };
        let is_own = |contact| matches!(contact, SecondContact::Stone(index) if board[usize::from(index)].head == head);
        for (liberty, contact) in probe.liberties.iter().zip(probe.contacts) {
            if is_own(contact) {
                result.add_liberty(liberty);
            }
        }
        result.add_group(head);
        result
    }

    /// Collects the liberties of the new stone's group, ignoring captures.
    #[inline]
    pub fn for_mover(board: &'a FastBoard, probe: &Probe, mode: CollectMode) -> Self {
        let mut result = Self { board, points: SimdPoints::EMPTY, new_stone: Some(probe.at), mode, is_wide: false };
        for liberty in probe.liberties.iter() {
            result.add_liberty(liberty);
        }
        for affected in probe.joined_groups() {
            result.add_group(affected.head);
        }
        result
    }

    #[inline]
    fn add_liberty(&mut self, liberty: Point) {
        self.is_wide |=
            !self.points.push(liberty) || !liberty.is_within(2.0 - f64::from(TOLERANCE), self.points.get(0));
    }

    #[inline]
    fn add_group(&mut self, head: StoneIndex) {
        for stone in self.board.group_stones(head) {
            if self.is_wide && (self.mode == CollectMode::Atari || self.points.is_full()) {
                return;
            }
            let blocked_mask = self.new_stone.map_or(0, |new_stone| stone.liberties.mask_blocked_by(new_stone));
            for lane in iterate_set_bits(stone.liberties.full_mask() & !blocked_mask) {
                self.add_liberty(stone.liberties.get(lane));
            }
        }
    }

    /// Counts a greedy selection of liberties that are at least `distance` apart.
    #[inline]
    pub fn count_separated(&self, distance: f32) -> u32 {
        let mut remaining = self.points.full_mask();
        let mut count = 0;
        while let Some(lane) = iterate_set_bits(remaining).next() {
            remaining &= !self.points.mask_within(distance, self.points.get(lane));
            count += 1;
        }
        count
    }

    /// Returns a position that blocks all the liberties. The search is approximate, and can miss a very narrow region.
    #[inline]
    pub fn find_capturing_move(&self) -> Option<Point> {
        if self.is_wide || self.points.is_empty() { None } else { self.search_capturing_move() }
    }

    fn search_capturing_move(&self) -> Option<Point> {
        let board = self.board;
        let liberties = &self.points;
        let find_farthest = |from: Point| {
            liberties.iter().fold(from, |farthest, position| {
                if position.distance_squared(from) > farthest.distance_squared(from) { position } else { farthest }
            })
        };
        let end = find_farthest(liberties.get(0));
        let midpoint = end.midpoint(find_farthest(end));
        if !midpoint.is_within(1.0 - f64::from(TOLERANCE), end) {
            return None;
        }
        let is_vacant = |position: Point| {
            board.is_vacant(position)
                && !self.new_stone.is_some_and(|new_stone| new_stone.is_within(1.0 - f64::from(TOLERANCE), position))
        };
        let captures =
            |&position: &Point| liberties.mask_blocked_by(position) == liberties.full_mask() && is_vacant(position);
        let obstacles = board.find_neighbours(midpoint, 1.0).map(|index| board[index].at).chain(self.new_stone);
        let touching = obstacles.map(|centre| find_tangent_point(Anchor::Centre(centre), midpoint, board.size()));
        let neighbours = board.find_neighbours(midpoint, 1.5);
        let nearby_liberties = neighbours.flat_map(|index| board[index].liberties.iter());
        liberties.iter().chain([midpoint]).chain(touching).chain(nearby_liberties).find(captures)
    }
}
