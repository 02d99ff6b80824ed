//! The grid points on which a group's life is decided, and the walls around them.

use super::bitboard::Bitboard;
use super::window::{BoardWindow, WindowStones};

/// The maximum number of empty points in a zone. A larger zone is not searched.
const MAX_EMPTY_POINT_COUNT: u32 = 32;

/// The number of its own empty points from which an allied chain is assumed to be alive.
const MIN_ALIVE_POINT_COUNT: u32 = 16;

/// The maximum size of a component of attacking stones and empty points, cut off by the group, that joins the zone.
const MAX_INNER_COMPONENT_SIZE: u32 = 12;

pub struct GridZone {
    /// The group's stones, the points that it controls or contests, and the attacker's stones that it encloses.
    pub inside: Bitboard,
    /// The empty points adjacent to the empty points of `inside`.
    pub fringe: Bitboard,
    /// The stones of either colour that are assumed to be alive outside the zone.
    pub stable: Bitboard,
    /// The defender's stones outside the zone.
    pub uninvolved: Bitboard,
    /// The attacker's stones outside the zone that are not stable. Capturing one lets the group escape.
    pub walls: Bitboard,
}

impl GridZone {
    /// Builds the zone around `target`, or returns `None` if it is too large. Gaps in the wall near the attacker's
    /// stones are treated as closed, and the search then tests them.
    pub fn from_target(window: &BoardWindow, stones: &WindowStones, target: Bitboard, safe: Bitboard) -> Option<Self> {
        let empty = window.get_empty_points(stones);
        let attacker = stones.attacker;
        let second_line = window.edge.find_adjacent() - window.edge;
        let edge_points_below =
            |from: Bitboard| (from.find_adjacent() & empty & second_line).find_adjacent() & window.edge;
        let tight = attacker.find_adjacent() | edge_points_below(attacker - second_line - window.edge);
        let loose = attacker.find_surrounding()
            | edge_points_below((attacker.find_surrounding() & empty) - second_line - window.edge)
            | tight;
        let loosest = loose | (attacker.find_adjacent() & empty).find_adjacent();
        [tight, loose, loosest]
            .into_iter()
            .find_map(|controlled| Self::from_open_points(window, stones, target, safe, empty - controlled))
    }

    fn from_open_points(
        window: &BoardWindow,
        stones: &WindowStones,
        target: Bitboard,
        safe: Bitboard,
        open: Bitboard,
    ) -> Option<Self> {
        let empty = window.get_empty_points(stones);
        let find_reachable = |chain: Bitboard| {
            let free = (chain.find_adjacent() & open).flood_fill(open);
            chain | (chain | free).find_adjacent() & empty
        };
        let mut inside = find_reachable(target.flood_fill(stones.defender));
        let mut stable = safe;
        if (inside & empty).count() > MAX_EMPTY_POINT_COUNT || inside.intersects(window.clipped_border) {
            return None;
        }
        loop {
            // Allied chains next to enclosed stones or weak cutting stones are added to the zone.
            let weak = stones.attacker.iter_components_at((inside & stones.defender).find_adjacent() - safe);
            let weak = weak.filter(|chain| ((chain.find_adjacent() - inside) & empty).count() <= 1);
            let nearby = weak.fold(inside, |nearby, chain| nearby | chain).find_adjacent()
                | (inside & stones.defender).find_surrounding();
            let Some(ally) = stones.defender.iter_components_at(nearby - inside - stable).next() else { break };
            let extension = find_reachable(ally) - inside;
            let is_alive = (extension & empty).count() >= MIN_ALIVE_POINT_COUNT
                || ((inside | extension) & empty).count() > MAX_EMPTY_POINT_COUNT;
            if is_alive || extension.intersects(window.clipped_border) { stable |= ally } else { inside |= extension }
        }
        for component in (window.all - inside - stones.defender).iter_components_at(inside.find_adjacent()) {
            if component.count() <= MAX_INNER_COMPONENT_SIZE && !component.intersects(safe | window.clipped_border) {
                inside |= component;
            }
        }
        // One or two stones that can only extend along the first line may be captured, which leaves space for an eye.
        for chain in (stones.attacker - inside - safe).iter_components_at((inside & stones.defender).find_adjacent()) {
            let outside = (chain.find_adjacent() - inside) & empty;
            if chain.count() <= 2 && !(outside - window.edge).has_any() {
                inside |= chain
                    | outside
                    | Bitboard::find_in_two_or_more((chain | outside).shift_orthogonally()) & empty & window.edge;
            }
        }
        for chain in (stones.attacker - inside).iter_components().chain((stones.defender - inside).iter_components()) {
            // A liberty on the first line counts as half, because it rarely offers an escape.
            let outside = (chain.find_adjacent() - inside) & empty;
            if (outside - window.edge).count() + (outside & window.edge).count() / 2 >= 3
                || chain.intersects(window.clipped_border)
                || !chain.intersects(inside.find_surrounding())
            {
                stable |= chain;
            }
        }
        let uninvolved = stones.defender - inside;
        let walls = stones.attacker - inside - stable;
        Some(Self { inside, fringe: ((inside & empty).find_adjacent() - inside) & empty, stable, uninvolved, walls })
    }
}
