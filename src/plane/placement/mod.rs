//! Converts a target point to a valid position by anchors, snapping or sliding, and packs regions with stones.

mod anchors;
mod packing;
mod slide;
mod snap;

pub use anchors::PlacementError;
pub use snap::SnapTargets;
