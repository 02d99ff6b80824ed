//! A simple reference implementation of the rules. It checks the whole board after every move and deliberately finds
//! liberties by a different method, using angles. It gives no result for a hole within the range that the rules leave
//! unspecified.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::plane::Point;
use crate::rules::{Colour, IllegalMove, Stone};

const EPS: f64 = 1e-6;
const LIBERTY_TOLERANCE: f64 = 1e-7;
const NO_LIBERTY_TOLERANCE: f64 = 1e-5;

#[derive(Debug)]
pub struct AmbiguousLibertyError;

#[derive(Clone, Debug)]
pub struct ReferenceBoard {
    pub size: usize,
    pub stones: Vec<Stone>,
    pub ko: Option<Stone>,
}

pub fn compute_distance(a: Point, b: Point) -> f64 {
    ((a.x - b.x).powi(2) + (a.y - b.y).powi(2)).sqrt()
}

impl ReferenceBoard {
    /// Returns the direction of each edge, in radians, and its gap from a stone at `position`.
    fn compute_edge_gaps(&self, position: Point) -> [(f64, f64); 4] {
        let max_coordinate = self.size as f64 - 0.5;
        [
            (PI, position.x - 0.5),
            (0.0, max_coordinate - position.x),
            (-FRAC_PI_2, position.y - 0.5),
            (FRAC_PI_2, max_coordinate - position.y),
        ]
    }

    pub fn check_placement(&self, position: Point) -> Result<(), IllegalMove> {
        if self.compute_edge_gaps(position).iter().any(|&(_, gap)| gap < -EPS) {
            Err(IllegalMove::OffBoard)
        } else if self.stones.iter().any(|stone| compute_distance(stone.at, position) < 1.0 - EPS) {
            Err(IllegalMove::Overlap)
        } else {
            Ok(())
        }
    }

    /// Returns whether the stone at `position` has a free direction when overlaps of up to `tolerance` are allowed.
    fn has_liberty(&self, position: Point, tolerance: f64) -> bool {
        let nearby = self.stones.iter().map(|other| (other.at, compute_distance(position, other.at)));
        let stones =
            nearby.filter(|&(_, separation)| 0.0 < separation && separation < 2.0).map(|(other, separation)| {
                (
                    (other.y - position.y).atan2(other.x - position.x),
                    (1.0 + separation * separation - (1.0 - tolerance).powi(2)) / (2.0 * separation),
                )
            });
        let blocked =
            stones.chain(self.compute_edge_gaps(position).map(|(direction, gap)| (direction, gap + tolerance)));
        let arcs: Vec<_> =
            blocked.filter(|&(_, cos)| cos < 1.0).map(|(direction, cos)| (direction, cos.acos())).collect();
        let is_outside = |angle: f64, (direction, half_angle): (f64, f64)| {
            ((angle - direction + PI).rem_euclid(TAU) - PI).abs() >= half_angle
        };
        let has_free_end =
            |arc: &(f64, f64)| arcs.iter().all(|other| other == arc || is_outside(arc.0 + arc.1, *other));
        arcs.is_empty() || arcs.iter().any(has_free_end)
    }

    pub fn find_groups(&self, colour: Colour) -> Vec<Vec<Stone>> {
        let mut remaining: Vec<_> = self.stones.iter().copied().filter(|stone| stone.colour == colour).collect();
        let mut groups = Vec::new();
        while let Some(first) = remaining.pop() {
            let mut group = vec![first];
            let mut next_index = 0;
            while let Some(&stone) = group.get(next_index) {
                group.extend(remaining.extract_if(.., |other| compute_distance(other.at, stone.at) <= 1.0 + EPS));
                next_index += 1;
            }
            groups.push(group);
        }
        groups
    }

    fn remove_groups_without_liberties(&mut self, colour: Colour) -> Result<Vec<Stone>, AmbiguousLibertyError> {
        let mut removed = Vec::new();
        for group in self.find_groups(colour) {
            let has_group_liberty = |tolerance| group.iter().any(|stone| self.has_liberty(stone.at, tolerance));
            match has_group_liberty(LIBERTY_TOLERANCE) {
                true => {}
                false if has_group_liberty(NO_LIBERTY_TOLERANCE) => return Err(AmbiguousLibertyError),
                false => removed.extend(group),
            }
        }
        self.stones.retain(|stone| !removed.contains(stone));
        Ok(removed)
    }

    /// Returns the position after `stone` is played, or the reason that it is illegal. The outer error means that a
    /// liberty is ambiguous.
    pub fn play_move(&self, stone: Stone) -> Result<Result<Self, IllegalMove>, AmbiguousLibertyError> {
        if let Err(error) = self.check_placement(stone.at) {
            return Ok(Err(error));
        }
        let mut next = self.clone();
        next.stones.push(stone);
        let captured = next.remove_groups_without_liberties(stone.colour.opponent())?;
        let own_removed = next.remove_groups_without_liberties(stone.colour)?;
        let is_one_for_one = captured.len() == 1 && own_removed.is_empty();
        next.ko = is_one_for_one.then_some(stone);
        Ok(match () {
            () if own_removed.contains(&stone) => Err(IllegalMove::Suicide),
            () if is_one_for_one && self.ko == Some(captured[0]) => Err(IllegalMove::Ko),
            () => Ok(next),
        })
    }
}
