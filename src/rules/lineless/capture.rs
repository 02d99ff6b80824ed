//! Finds a single move, or a short sequence of moves, that captures a group.

use super::Lineless;
use crate::plane::{CaptureRegion, EPS, Neighbourhood, Point, StoneId, StoneIdSet, deduplicate_points, is_overlapping};
use crate::rules::{Colour, Effect, Move, Position};

/// The distance below which two points divide a capture region in the same way.
const MIN_DISTINCT_DISTANCE: f64 = EPS / 1000.0;

/// The rule by which a capture sequence selects its next move.
#[derive(Clone, Copy)]
enum CaptureStrategy {
    /// Plays the move that blocks the most liberties.
    Greedy,
    /// Plays from the outermost liberty inward, which avoids leaving small unblocked gaps.
    OutsideIn,
}

impl Lineless {
    /// Returns the key liberties of `group`, or `None` if two of them are too far apart for one stone to block.
    pub(super) fn find_clustered_liberties(&self, group: &[StoneId]) -> Option<Vec<Point>> {
        let mut liberties: Vec<Point> = Vec::new();
        for liberty in self.iter_free_neighbourhoods(group).flat_map(|neighbourhood| neighbourhood.find_key_liberties())
        {
            if liberties.iter().any(|existing| !existing.is_within(2.0, liberty)) {
                return None;
            }
            if !liberties.iter().any(|existing| existing.is_within(MIN_DISTINCT_DISTANCE, liberty)) {
                liberties.push(liberty);
            }
        }
        Some(liberties)
    }

    pub(super) fn search_capturing_move(&self, group: &[StoneId]) -> Option<Point> {
        let target = self.get_stone(*group.first()?);
        let liberties = self.find_clustered_liberties(group)?;
        let region = CaptureRegion::from_liberties(&liberties, self.get_index())?;
        let is_capture = |&point: &Point| {
            self.judge(target.colour.opponent(), Move::Place(point))
                .is_ok_and(|effect| effect.get_removed_stones().contains(&target))
        };
        let natural = region.find_natural_positions();
        natural.iter().copied().find(is_capture).or_else(|| {
            let corners = region.find_region_corners();
            if natural.is_empty() && corners.is_empty() {
                return None;
            }
            // The region exists, but every tested position is suicide or ko. Another position in it may be legal.
            corners.into_iter().find(is_capture).or_else(|| {
                region.sample_subregions(&self.find_legality_boundaries(group, &region)).into_iter().find(is_capture)
            })
        })
    }

    /// Returns the corners of the free area around `region`, with and without `group`. The legality of a capturing move
    /// changes only where it starts or stops overlapping one of them.
    fn find_legality_boundaries(&self, group: &[StoneId], region: &CaptureRegion) -> Vec<Point> {
        let (midpoint, radius) = region.get_bounding_circle();
        let captured: StoneIdSet = group.iter().copied().collect();
        let before = self.get_index().as_overlay();
        let corners = [before, before.with_removed(&captured)].into_iter().flat_map(|overlay| {
            let nearby = overlay.iter_within(midpoint, radius + 2.0);
            nearby.flat_map(move |(_, centre)| Neighbourhood::new(centre, overlay).find_key_liberties())
        });
        let corners =
            corners.chain(self.get_index().find_corners_within(midpoint, radius + 1.0)).chain(self.to_centres(group));
        deduplicate_points(
            corners.filter(|point| point.is_within(radius + 1.0 + EPS, midpoint)),
            MIN_DISTINCT_DISTANCE,
            self.size(),
        )
    }

    pub(super) fn search_capture_sequence(&self, group: &[StoneId], max_move_count: usize) -> Option<Vec<Point>> {
        let outside_in = self.build_capture_sequence(group, max_move_count, CaptureStrategy::OutsideIn);
        let greedy_limit = outside_in.as_ref().map_or(max_move_count, |sequence| sequence.len() - 1);
        self.build_capture_sequence(group, greedy_limit, CaptureStrategy::Greedy).or(outside_in)
    }

    fn build_capture_sequence(
        &self,
        group: &[StoneId],
        max_move_count: usize,
        strategy: CaptureStrategy,
    ) -> Option<Vec<Point>> {
        let attacker = self.colours[*group.first()?].opponent();
        let mut position = self.clone();
        let mut sequence = Vec::new();
        while sequence.len() < max_move_count {
            if let Some(last) = position.search_capturing_move(group) {
                sequence.push(last);
                return Some(sequence);
            }
            let liberties =
                position.iter_free_neighbourhoods(group).flat_map(|neighbourhood| neighbourhood.sample_liberties());
            let liberties = deduplicate_points(liberties, MIN_DISTINCT_DISTANCE, self.size());
            // No stone can block two liberties that are two diameters apart.
            if sequence.len() + deduplicate_points(liberties.iter().copied(), 2.0, self.size()).len().max(2)
                > max_move_count
            {
                return None;
            }
            let (point, effect) = position.select_attack_move(attacker, &liberties, strategy)?;
            position.apply(&effect);
            sequence.push(point);
        }
        None
    }

    fn select_attack_move(
        &self,
        attacker: Colour,
        liberties: &[Point],
        strategy: CaptureStrategy,
    ) -> Option<(Point, Effect)> {
        let first = *liberties.first()?;
        let outermost = liberties.iter().copied().max_by(|a, b| first.compare_distances(a, b))?;
        let mut candidates = liberties.to_vec();
        if let Some(region) = CaptureRegion::from_liberties(&[outermost], self.get_index()) {
            candidates.extend(region.find_natural_positions().into_iter().chain(region.find_region_corners()));
        }
        candidates.sort_by_cached_key(|&point| {
            let blocked_count = liberties.iter().filter(|&&liberty| is_overlapping(point, liberty)).count();
            std::cmp::Reverse((
                matches!(strategy, CaptureStrategy::OutsideIn) && is_overlapping(point, outermost),
                blocked_count,
            ))
        });
        let mut legal =
            candidates.into_iter().filter_map(|point| Some((point, self.judge(attacker, Move::Place(point)).ok()?)));
        legal.find(|(_, effect)| effect.count_prisoners()[attacker.opponent()] == 0)
    }
}
