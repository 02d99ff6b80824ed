//! The regions into which stones divide the board: pockets of free area, and Voronoi cells.

mod pocket;
mod voronoi;

pub use pocket::Pocket;
pub use voronoi::VoronoiCell;
