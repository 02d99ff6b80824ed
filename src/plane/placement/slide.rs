//! Drags a stone so that it slides around obstacles.

use nalgebra::Vector2;
use parry2d_f64::math::Vector;
use parry2d_f64::query::ShapeCastOptions;
use parry2d_f64::query::details::{cast_shapes_ball_ball, cast_shapes_halfspace_support_map};

use crate::plane::gap::{STONE_SHAPE, compute_relative_pose, to_half_space};
use crate::plane::{Anchor, EPS, Point, SpatialIndex};

/// The step length in stone diameters, short enough for straight steps to follow a stone's outline.
const STEP_LENGTH: f64 = 0.2;

/// The step limit, which is enough to cross the largest board by an indirect path.
const MAX_STEP_COUNT: usize = 1000;

impl SpatialIndex {
    /// Returns the final position of a stone that is dragged from the valid position `from` towards `to`.
    pub fn slide_stone(&self, from: Point, to: Point) -> Point {
        let mut position = from;
        for _ in 0..MAX_STEP_COUNT {
            let (contact, obstacle) =
                self.cast_stone(position, (to.to_vector() - position.to_vector()).cap_magnitude(STEP_LENGTH));
            let next = obstacle.map_or(contact, |normal| {
                let displacement = (to.to_vector() - contact.to_vector()).cap_magnitude(STEP_LENGTH);
                // A small outward offset prevents rounding from causing a second collision with the same obstacle.
                self.cast_stone(contact, displacement - normal * (displacement.dot(&normal) - EPS * EPS.sqrt())).0
            });
            let closer = [next, contact].into_iter().find(|next| next.distance(to) < position.distance(to) - EPS);
            match closer.filter(|&next| self.can_fit(next)) {
                Some(next) => position = next,
                None => break,
            }
        }
        // The steps only approximate the final position, but contact must be exact.
        self.resolve_placement(to, &[])
            .ok()
            .filter(|final_position| final_position.is_within(STEP_LENGTH, position))
            .unwrap_or(position)
    }

    /// Moves a stone from `from` by `displacement`, and returns where it stops and the obstacle's outward normal, if
    /// any.
    fn cast_stone(&self, from: Point, displacement: Vector2<f64>) -> (Point, Option<Vector2<f64>>) {
        let velocity = Vector::new(displacement.x, displacement.y);
        let options = ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
        let hits = self.iter_anchors_within(from, STEP_LENGTH + EPS).filter_map(|anchor| match anchor {
            Anchor::Centre(centre) => cast_shapes_ball_ball(
                &compute_relative_pose(centre, from),
                velocity,
                &STONE_SHAPE,
                &STONE_SHAPE,
                options,
            ),
            Anchor::Edge(edge) => {
                let pose = compute_relative_pose(edge.project_point(from, self.size()), from);
                cast_shapes_halfspace_support_map(&pose, velocity, &to_half_space(edge), &STONE_SHAPE, options)
            }
        });
        let first_hit = hits
            .filter(|hit| hit.normal1.dot(velocity) < 0.0)
            .min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact));
        let reached = from.to_vector() + displacement * first_hit.map_or(1.0, |hit| hit.time_of_impact);
        (Point::from_vector(reached), first_hit.map(|hit| Vector2::new(hit.normal1.x, hit.normal1.y).normalize()))
    }
}
