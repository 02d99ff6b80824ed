//! The geometry of unit-diameter circles in a square. This module does not depend on colours or turns.

mod gap;
mod index;
mod liberty;
mod overlay;
mod placement;
mod point;
mod point_grid;
mod regions;
mod shapes;
mod tangent_points;

pub use gap::{EPS, compute_edge_gap, compute_gap, is_on_board, is_overlapping, is_touching};
pub use index::{MAX_BOARD_SIZE, SpatialIndex, StoneId, StoneIdSet};
pub use liberty::{CaptureRegion, Neighbourhood, Plane};
pub use overlay::IndexOverlay;
pub use placement::{PlacementError, SnapTargets};
pub use point::Point;
pub use point_grid::{PointGrid, deduplicate_points};
pub use regions::{Pocket, VoronoiCell};
pub use shapes::{Anchor, Arc, Edge};
pub use tangent_points::{find_common_tangent_points, find_tangent_point};
