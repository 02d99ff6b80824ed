//! Scoring: every point of the board belongs to the colour of the nearest stone centre.

use super::Lineless;
use crate::plane::{IndexOverlay, Point, StoneId, StoneIdSet, VoronoiCell};
use crate::rules::{BoardScore, Colour, Effect, Position, TerritoryRegion};

impl Lineless {
    fn iter_ids(&self, centres: impl IntoIterator<Item = Point>) -> impl Iterator<Item = StoneId> {
        centres.into_iter().filter_map(|point| self.get_index().find_stone_at(point))
    }

    pub(super) fn compute_voronoi_score(&self, dead: &[Point]) -> BoardScore {
        let dead: StoneIdSet = self.iter_ids(dead.iter().copied()).collect();
        let mut score = BoardScore::default();
        for (id, centre) in self.get_index().iter().filter(|&(id, _)| !dead.contains(id)) {
            let colour = self.colours[id];
            let cell = VoronoiCell::new(centre, self.get_index().as_overlay().with_removed(&dead));
            score.points[colour] += cell.compute_area();
            score.regions.push(TerritoryRegion { colour, outline: cell.iter_vertices().collect() });
        }
        score
    }

    /// Returns the change in Black's lead that `effect` would cause, ignoring the `dead` stones. For a move, only the
    /// affected Voronoi cells are recomputed.
    pub fn compute_lead_change(&self, effect: &Effect, dead: &[Point]) -> f64 {
        let Effect::Stone { stone, removed, .. } = effect else {
            return self.compute_lead_change_by_rescoring(effect, dead);
        };
        let new_id = self.get_index().compute_id(stone.at);
        let removed = removed.iter().map(|stone| self.get_index().compute_id(stone.at));
        let dead_before: StoneIdSet = self.iter_ids(dead.iter().copied()).collect();
        let dead_after: StoneIdSet = self.iter_ids(dead.iter().copied()).chain(removed.clone()).collect();
        let before = self.get_index().as_overlay().with_removed(&dead_before);
        let after = self.get_index().as_overlay().with_added(stone.at).with_removed(&dead_after);

        let mut changed: Vec<_> = VoronoiCell::new(stone.at, after).iter_neighbours().chain([new_id]).collect();
        for id in removed {
            changed.extend(VoronoiCell::new(after.get_centre(id), before).iter_neighbours().chain([id]));
        }
        changed.sort_unstable();
        changed.dedup();
        let compute_area =
            |id: StoneId, overlay: IndexOverlay| VoronoiCell::new(after.get_centre(id), overlay).compute_area();
        let compute_change = |&id: &StoneId| {
            let old_area = if id == new_id || dead_before.contains(id) { 0.0 } else { compute_area(id, before) };
            let gain = if dead_after.contains(id) { 0.0 } else { compute_area(id, after) } - old_area;
            if (if id == new_id { stone.colour } else { self.colours[id] }) == Colour::Black { gain } else { -gain }
        };
        changed.iter().map(compute_change).sum()
    }

    fn compute_lead_change_by_rescoring(&self, effect: &Effect, dead: &[Point]) -> f64 {
        let compute_lead = |position: &Self| {
            let points = position.compute_voronoi_score(dead).points;
            points.black - points.white
        };
        let mut after = self.clone();
        after.apply(effect);
        compute_lead(&after) - compute_lead(self)
    }
}
