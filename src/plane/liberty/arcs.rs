//! Free arcs and small holes, for display. No rule depends on them, so they may use trigonometry.

use std::f64::consts::TAU;

use crate::plane::{
    Anchor, Arc, EPS, Neighbourhood, Plane, Point, SpatialIndex, deduplicate_points, find_tangent_point,
};

/// The minimum sweep of an arc, in radians. A shorter arc is a single point that was found twice.
const MIN_ARC_SWEEP: f64 = 1e-4;

/// The minimum width, in stone diameters, at which a free area is visible in the blocked-area shading.
const MIN_VISIBLE_WIDTH: f64 = 0.06;

impl Neighbourhood {
    /// Returns the arcs on which a stone fits against this one, each with the exact position of its start.
    pub fn find_free_arcs(&self) -> Vec<(Point, Arc)> {
        let centre = self.centre;
        let compute_angle = |position: Point| (position.y - centre.y).atan2(position.x - centre.x);
        let mut endpoints: Vec<_> =
            self.find_key_liberties().into_iter().map(|position| (compute_angle(position), position)).collect();
        endpoints.sort_by(|a, b| a.0.total_cmp(&b.0));
        let find_free_sweep = |index: usize| {
            let end = endpoints.get(index + 1).map_or(endpoints[0].0 + TAU, |next| next.0);
            let arc = Arc { centre, start: endpoints[index].0, sweep: end - endpoints[index].0 };
            (arc.sweep < MIN_ARC_SWEEP || self.compute_penetration(arc.interpolate_point(0.5)) <= EPS)
                .then_some(arc.sweep)
        };
        let sweeps = Vec::from_fn(endpoints.len(), find_free_sweep);
        let Some(blocked_index) = sweeps.iter().position(Option::is_none) else {
            return endpoints
                .first()
                .map(|&(start, position)| (position, Arc { centre, start, sweep: TAU }))
                .into_iter()
                .collect();
        };
        let mut arcs = Vec::new();
        let mut open_arc = None;
        for index in (1..=endpoints.len()).map(|step| (blocked_index + step) % endpoints.len()) {
            let (start, position) = endpoints[index];
            let (position, arc) = open_arc.take().unwrap_or((position, Arc { centre, start, sweep: 0.0 }));
            match sweeps[index] {
                Some(extra_sweep) => open_arc = Some((position, Arc { sweep: arc.sweep + extra_sweep, ..arc })),
                None => {
                    arcs.push((position, Arc { sweep: if arc.sweep < MIN_ARC_SWEEP { 0.0 } else { arc.sweep }, ..arc }))
                }
            }
        }
        arcs
    }
}

impl Plane {
    /// Returns one position in each hole that is narrower than [`MIN_VISIBLE_WIDTH`].
    pub fn find_tight_holes(&self) -> Vec<Point> {
        let index = self.index();
        let with_liberties = index.iter().filter(|&(id, _)| self.has_liberty(id));
        let liberties = with_liberties.flat_map(|(id, _)| self.collect_neighbourhood(id).find_key_liberties());
        deduplicate_points(liberties.filter(|&position| !has_slack(index, position)), MIN_VISIBLE_WIDTH, index.size())
    }
}

/// Returns whether a stone at `position` can move [`MIN_VISIBLE_WIDTH`] along a nearby stone or edge.
fn has_slack(index: &SpatialIndex, position: Point) -> bool {
    index.iter_anchors_within(position, MIN_VISIBLE_WIDTH).any(|anchor| {
        let (dx, dy) = match anchor {
            Anchor::Centre(centre) => (position.x - centre.x, position.y - centre.y),
            Anchor::Edge(edge) => edge.get_inward_normal(),
        };
        let roll_by =
            |offset: f64| find_tangent_point(anchor, position.translate(-dy * offset, dx * offset), index.size());
        index.can_fit(roll_by(MIN_VISIBLE_WIDTH)) || index.can_fit(roll_by(-MIN_VISIBLE_WIDTH))
    })
}
