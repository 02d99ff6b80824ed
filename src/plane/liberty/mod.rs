//! Liberties: the exact search, the cached witnesses that avoid repeating it, and capture regions.

mod arcs;
mod capture_region;
mod exact_search;
mod prefilter;
mod witnesses;

pub use capture_region::CaptureRegion;
pub use exact_search::Neighbourhood;
pub use witnesses::Plane;
