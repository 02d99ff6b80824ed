//! A bitboard window onto the grid around a group, and the rules of Go within it.

use super::bitboard::{Bitboard, WINDOW_SIZE};
use crate::plane::Point;
use crate::rules::{Board, Colour};
use crate::tactics::sample::compute_bounds;

#[derive(Clone, Copy)]
pub struct BoardWindow {
    origin: (usize, usize),
    pub all: Bitboard,
    /// The points on the first line of the board.
    pub edge: Bitboard,
    /// The border points of the window at which the board continues. A chain on one of them counts as uncapturable.
    pub clipped_border: Bitboard,
}

#[derive(Clone, Copy, Default)]
pub struct WindowStones {
    pub defender: Bitboard,
    pub attacker: Bitboard,
    /// The point at which the ko rule forbids the next move to capture a single stone.
    pub ko: Option<usize>,
}

impl BoardWindow {
    pub fn from_group(board: &Board, group: &[Point]) -> Self {
        let size = board.size();
        let (low, high) = compute_bounds(group.iter().copied(), 0.0);
        let start =
            |midpoint: f64| (midpoint as usize).saturating_sub(WINDOW_SIZE / 2).min(size.saturating_sub(WINDOW_SIZE));
        let origin = (start(low.midpoint(high).x), start(low.midpoint(high).y));
        let all = Bitboard::from_predicate(|x, y| x < size && y < size);
        let is_edge = |line: usize| line == 0 || line == size - 1;
        let is_clipped = |line: usize, start: usize| (line == 0 || line == WINDOW_SIZE - 1) && !is_edge(start + line);
        let edge = all & Bitboard::from_predicate(|x, y| is_edge(origin.0 + x) || is_edge(origin.1 + y));
        Self {
            origin,
            all,
            edge,
            clipped_border: all & Bitboard::from_predicate(|x, y| is_clipped(x, origin.0) || is_clipped(y, origin.1)),
        }
    }

    pub fn to_centre(self, point: usize) -> Point {
        Point::lattice(self.origin.0 + point % WINDOW_SIZE, self.origin.1 + point / WINDOW_SIZE)
    }

    pub fn to_index(self, position: Point) -> Option<usize> {
        let (x, y) =
            ((position.x as usize).checked_sub(self.origin.0)?, (position.y as usize).checked_sub(self.origin.1)?);
        (x < WINDOW_SIZE && y < WINDOW_SIZE).then_some(y * WINDOW_SIZE + x)
    }

    pub fn to_bitboard(self, centres: impl IntoIterator<Item = Point>) -> Bitboard {
        centres
            .into_iter()
            .filter_map(|position| self.to_index(position))
            .fold(Bitboard::EMPTY, |set, point| set | Bitboard::from_point(point))
    }

    pub fn read_stones(&self, board: &Board, defender: Colour) -> WindowStones {
        let all = board.list_stones();
        let stones_of =
            |colour| self.to_bitboard(all.iter().filter(|stone| stone.colour == colour).map(|stone| stone.at));
        WindowStones { defender: stones_of(defender), attacker: stones_of(defender.opponent()), ko: None }
    }

    #[inline]
    pub fn get_empty_points(&self, stones: &WindowStones) -> Bitboard {
        self.all - stones.defender - stones.attacker
    }

    /// Returns the stones after a move at `point`, or `None` for a suicide. The caller must enforce the ko rule.
    pub fn play_move(&self, stones: &WindowStones, is_defender: bool, point: usize) -> Option<WindowStones> {
        let stone = Bitboard::from_point(point);
        let (own, other) =
            if is_defender { (stones.defender, stones.attacker) } else { (stones.attacker, stones.defender) };
        let own = own | stone;
        let empty = self.get_empty_points(stones) - stone;
        let has_liberty = empty.find_adjacent() | self.clipped_border;
        let captured_chains = other
            .iter_components_at(stone.find_adjacent() - has_liberty)
            .filter(|chain| !chain.intersects(has_liberty));
        let captured = captured_chains.fold(Bitboard::EMPTY, |all, chain| all | chain);
        if !captured.has_any() && !stone.intersects(has_liberty) && !stone.flood_fill(own).intersects(has_liberty) {
            return None;
        }
        let ko =
            captured.find_first().filter(|_| captured.count() == 1 && !stone.find_adjacent().intersects(own | empty));
        let (defender, attacker) = if is_defender { (own, other - captured) } else { (other - captured, own) };
        Some(WindowStones { defender, attacker, ko })
    }
}
