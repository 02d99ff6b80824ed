//! Static analysis of one position of a grid problem: eyes, escape routes and candidate moves.

use arrayvec::ArrayVec;

use super::bitboard::Bitboard;
use super::window::{BoardWindow, WindowStones};
use super::zone::GridZone;
use crate::tactics::problem::{MoveLimit, SearchResolution};

/// Returns how many stones the defender may play outside the zone: 0 in a narrow search, 1 at level 0, and at higher
/// levels enough to push through a gap and cut. Without a limit the search would cover the whole board.
fn get_outside_move_limit(resolution: SearchResolution) -> u32 {
    if resolution.move_limit == MoveLimit::Full { 1 + 2 * resolution.level as u32 } else { 0 }
}

pub struct ShapeAnalysis<'a> {
    window: &'a BoardWindow,
    zone: &'a GridZone,
    stones: WindowStones,
    empty: Bitboard,
    /// The target's chain. `liberties` holds its liberties.
    chain: Bitboard,
    liberties: Bitboard,
    /// The attacker's stones that are assumed to be uncapturable.
    strong: Bitboard,
    /// The attacker's other stones in the problem.
    weak: Bitboard,
    /// The liberties of every chain in the problem that has at most two.
    urgent: Bitboard,
    /// The last liberties of the attacker's chains.
    captures: Bitboard,
    /// The heuristic score of the position for the defender.
    pub score: f32,
}

impl<'a> ShapeAnalysis<'a> {
    pub fn new(window: &'a BoardWindow, zone: &'a GridZone, stones: WindowStones, target: Bitboard) -> Self {
        let empty = window.get_empty_points(&stones);
        let chain = target.flood_fill(stones.defender);
        let mut strong = (zone.stable & stones.attacker).flood_fill(stones.attacker);
        let mut weak = Bitboard::EMPTY;
        let mut urgent = Bitboard::EMPTY;
        let mut captures = Bitboard::EMPTY;
        let allies = stones.defender - zone.uninvolved;
        for opponent in (stones.attacker - strong).iter_components_at(allies.find_surrounding() | zone.inside) {
            let liberties = opponent.find_adjacent() & empty;

            match liberties.count() {
                liberty_count @ 0..=2 if opponent.intersects(allies.find_adjacent()) => {
                    urgent |= liberties;
                    captures |= if liberty_count == 1 { liberties } else { Bitboard::EMPTY };
                    weak |= opponent;
                }
                _ if (liberties - zone.inside).count() >= 2 => strong |= opponent,
                _ => weak |= opponent,
            }
        }
        for liberties in allies.iter_components().map(|ally| ally.find_adjacent() & empty).filter(|it| it.count() <= 2)
        {
            urgent |= liberties;
        }
        let liberties = chain.find_adjacent() & empty;
        let mut shape =
            Self { window, zone, stones, empty, chain, liberties, strong, weak, urgent, captures, score: 0.0 };
        shape.score = shape.evaluate_position(&stones);
        shape
    }

    pub fn find_last_liberty(&self) -> Option<usize> {
        self.liberties
            .find_first()
            .filter(|_| self.liberties.count() == 1 && !self.chain.intersects(self.window.clipped_border))
    }

    /// Returns the points that could become real eyes, assuming that the attacker's `strong` stones stay on the board.
    fn find_eye_sites(&self, stones: &WindowStones, strong: Bitboard) -> Bitboard {
        let corners @ [a, b, c, d] = strong.shift_diagonally();
        let false_eyes = Bitboard::find_in_two_or_more(corners) | (a | b | c | d) & self.window.edge;
        (self.zone.inside | self.weak & (self.zone.fringe | self.zone.walls))
            - stones.defender
            - strong
            - strong.find_adjacent()
            - false_eyes
    }

    /// Returns the defender's heuristic score for `stones`, which is at most one move later, reusing this position's
    /// strong stones.
    pub fn evaluate_position(&self, stones: &WindowStones) -> f32 {
        let empty = self.window.get_empty_points(stones);
        let chain = (self.chain & stones.defender).flood_fill(stones.defender);
        if !chain.has_any() {
            return -20.0;
        }
        let sites = self.find_eye_sites(stones, self.strong.flood_fill(stones.attacker));
        let eyes = |component: Bitboard| {
            let is_closed = !((component.find_adjacent() & self.window.all) - component - stones.defender).has_any();
            let size = component.count().min(7) as f32;
            let free = (component & empty).count().min(7) as f32;
            0.4 + 0.5 * f32::from(is_closed) + 0.07 * (size + free)
        };
        let eyes: f32 = sites.iter_components().map(eyes).sum();
        let inside = stones.defender & self.zone.inside;
        let enclosed_count = ((Bitboard::find_in_two_or_more(inside.shift_orthogonally())
            | inside.find_adjacent() & self.window.edge)
            & sites
            & empty)
            .count() as f32;
        let liberties = chain.find_adjacent() & empty;
        let escape_count = (liberties - self.zone.inside - stones.attacker.find_adjacent()).count() as f32;
        let is_connected = chain.intersects(self.zone.stable & self.stones.defender);
        let inner_stone_count = (stones.attacker & self.zone.inside).count() as f32;
        3.0 * eyes.min(2.6)
            + 0.25 * enclosed_count
            + [-3.0, -2.0, -0.7, -0.25, 0.0][liberties.count().min(4) as usize]
            + 0.8 * escape_count
            + 8.0 * f32::from(is_connected)
            - 0.3 * inside.iter_components().count() as f32
            - 0.1 * inner_stone_count
    }

    /// Returns whether the group has connected to a stable ally, has escaped, or passes Benson's test.
    pub fn is_alive(&self) -> bool {
        let outside = self.liberties - self.zone.inside - self.zone.fringe;
        let has_escaped = (outside - self.stones.attacker.find_adjacent()).count() >= 2 || outside.count() >= 4;
        if has_escaped || self.chain.intersects(self.zone.stable & self.stones.defender | self.window.clipped_border) {
            return true;
        }
        let others = self.window.all - self.stones.defender;
        let closed = others - (self.strong | self.window.clipped_border & others).flood_fill(others);
        let mut eyes: ArrayVec<Bitboard, 24> =
            closed.iter_components_at(self.zone.inside | self.liberties).take(24).collect();
        while eyes.len() >= 2 {
            let count_eyes = |chain: Bitboard| {
                let liberties = chain.find_adjacent();
                eyes.iter()
                    .filter(|&&eye| eye.intersects(liberties) && !(eye - liberties).intersects(self.empty))
                    .count()
            };
            if count_eyes(self.chain) < 2 {
                return false;
            }
            let walls = eyes.iter().fold(Bitboard::EMPTY, |all, &eye| all | eye).find_adjacent()
                - self.chain
                - self.zone.stable;
            let Some(weak) = self.stones.defender.iter_components_at(walls).find(|&wall| count_eyes(wall) < 2) else {
                return true;
            };
            eyes.retain(|eye| !eye.intersects(weak.find_adjacent()));
        }
        false
    }

    /// Returns whether the group cannot escape, cannot capture a wall, and has space for at most one eye.
    pub fn is_dead(&self, resolution: SearchResolution) -> bool {
        let sites = self.find_eye_sites(&self.stones, self.strong);
        if sites.count() > 6 || self.weak.intersects(self.zone.walls) || !self.is_one_eye(sites) {
            return false;
        }
        let reachable = self.chain.flood_fill((self.zone.inside - self.strong) | self.stones.defender);
        let exits = (reachable & self.stones.defender).find_adjacent() & (self.empty - self.zone.inside);
        let has_exit = self.can_play_outside(resolution) && (exits - self.stones.attacker.find_surrounding()).has_any();
        !has_exit && !reachable.find_adjacent().intersects(self.zone.stable & self.stones.defender)
    }

    /// Returns whether `sites` is at most one point, two adjacent points, a square four, or a nakade with an attacking
    /// stone on its vital point.
    fn is_one_eye(&self, sites: Bitboard) -> bool {
        let is_vital = |point: usize| {
            let arms = Bitboard::from_point(point).find_adjacent() & sites;
            let remaining = sites - arms - Bitboard::from_point(point);
            !remaining.has_any()
                || (remaining.count() == 1
                    && remaining.intersects(Bitboard::find_in_two_or_more(arms.shift_orthogonally()) & self.empty))
        };
        let is_square =
            sites.count() == 4 && Bitboard::find_in_two_or_more(sites.shift_orthogonally()) & sites == sites;
        sites.count() < 2
            || (sites.count() == 2 && sites.intersects(sites.find_adjacent()))
            || is_square
            || (sites & self.stones.attacker).iter_points().any(is_vital)
    }

    fn can_play_outside(&self, resolution: SearchResolution) -> bool {
        (self.stones.defender - self.zone.uninvolved - self.zone.inside).count() < get_outside_move_limit(resolution)
    }

    pub fn generate_moves(&self, is_defender: bool, resolution: SearchResolution) -> Bitboard {
        let WindowStones { defender, attacker, .. } = self.stones;
        if is_defender && self.find_last_liberty().is_some() {
            return self.liberties | self.captures;
        }
        let zone = self.zone;
        let edge = self.window.edge;
        let allies = defender - self.zone.uninvolved;
        // The defender may play a limited number of moves outside the zone, and the attacker may reply next to them.
        let outside = match is_defender {
            true if !self.can_play_outside(resolution) => self.captures,
            true => {
                let nearby = (defender & zone.inside).find_surrounding();
                zone.fringe & (nearby | nearby.find_adjacent() & edge)
                    | (self.liberties - attacker.find_adjacent())
                    | self.urgent
            }
            false if resolution.move_limit != MoveLimit::Full => allies.find_adjacent() | self.urgent,
            false => allies.find_adjacent() | zone.fringe & (edge | allies.find_surrounding()) | self.urgent,
        };
        let moves = (zone.inside | outside) & self.empty;
        // Points that are adjacent only to the target and the wall are equivalent, so the attacker tries just one.
        let outer_liberties = self.liberties - (self.window.all - self.chain - self.strong).find_adjacent();
        let neutral = (outer_liberties & self.strong.find_adjacent())
            - self.find_eye_sites(&self.stones, self.strong).find_surrounding();
        match is_defender {
            true => moves - (outer_liberties - attacker.find_adjacent()) - neutral,
            false => (moves - neutral) | neutral.find_first().map_or(Bitboard::EMPTY, Bitboard::from_point),
        }
    }
}
