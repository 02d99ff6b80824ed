//! Keeps one marker at each position: where markers overlap, only the one with the highest priority is drawn.

use std::collections::HashMap;
use std::sync::Arc;

use crate::plane::Point;
use crate::scene::{DynamicLayer, Marker, MarkerKind, Scene, StaticLayer};

/// The distance in stone diameters within which two markers overlap. Markers on adjacent stones are further apart.
const OVERLAP_DISTANCE: f64 = 0.65;

/// The priority of a marker, from lowest to highest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    ValidMove,
    PossibleEye,
    ExactHole,
    Life,
    Liberty,
    LastMove,
    Highlight,
    Atari,
    VitalArea,
    MoveEffect,
    Capture,
    Advice,
    Move,
}

/// Returns the priority of `kind`, or `None` if it is part of the pointer or of a ghost, and so is always drawn.
fn get_priority(kind: &MarkerKind) -> Option<Priority> {
    use MarkerKind::*;
    Some(match kind {
        Valid => Priority::ValidMove,
        PossibleEye => Priority::PossibleEye,
        ExactHole => Priority::ExactHole,
        Eye | Safe => Priority::Life,
        Liberty => Priority::Liberty,
        LastMove => Priority::LastMove,
        Highlighted => Priority::Highlight,
        Atari => Priority::Atari,
        Vital { .. } => Priority::VitalArea,
        PendingCapture | Endangered | CapturedByGhost(_) | Forbidden | Variation(_) => Priority::MoveEffect,
        Capturing { .. } => Priority::Capture,
        Advised { .. } => Priority::Advice,
        Candidate { .. } | Proposed { .. } | Mistake | Winning => Priority::Move,
        _ => return None,
    })
}

/// A spatial hash of the positions at which something is drawn, with cells of one stone diameter.
#[derive(Default)]
struct MarkerIndex(HashMap<(i32, i32), Vec<(Point, Priority)>>);

fn get_cell(position: Point) -> (i32, i32) {
    (position.x as i32, position.y as i32)
}

impl MarkerIndex {
    /// Indexes `markers`, and `other_positions` with the priority of a liberty.
    fn new(markers: &[Marker], other_positions: impl Iterator<Item = Point>) -> Self {
        let entries = markers.iter().filter_map(|marker| Some((marker.position, get_priority(&marker.kind)?)));
        let mut index = Self::default();
        for (position, priority) in entries.chain(other_positions.map(|position| (position, Priority::Liberty))) {
            index.0.entry(get_cell(position)).or_default().push((position, priority));
        }
        index
    }

    fn hides_marker(&self, marker: &Marker) -> bool {
        let Some(priority) = get_priority(&marker.kind) else { return false };
        let (column, row) = get_cell(marker.position);
        let cells = (column - 1..=column + 1).flat_map(|column| (row - 1..=row + 1).map(move |row| (column, row)));
        cells.filter_map(|cell| self.0.get(&cell)).flatten().any(|&(position, other_priority)| {
            // A player needs both the last move and the atari warning, so this pair may share a stone.
            let is_compatible = (priority, other_priority) == (Priority::LastMove, Priority::Atari);
            other_priority > priority && !is_compatible && position.is_within(OVERLAP_DISTANCE, marker.position)
        })
    }
}

/// A static layer without overlapping markers, and their index.
pub struct DeclutteredLayer {
    layer: Arc<StaticLayer>,
    index: MarkerIndex,
}

/// Removes the markers of `layer` that another marker or a ghost hides.
pub fn remove_hidden_markers(layer: &mut StaticLayer) {
    let index = index_static_layer(layer);
    layer.markers.retain(|marker| !index.hides_marker(marker));
}

fn index_static_layer(layer: &StaticLayer) -> MarkerIndex {
    MarkerIndex::new(&layer.markers, layer.ghosts.iter().copied())
}

/// Returns the static layer of `previous` if it equals `layer`, so that a frontend can reuse its cached rendering.
fn reuse_if_equal(layer: Arc<StaticLayer>, previous: &Scene) -> Arc<StaticLayer> {
    if layer == previous.static_layer { Arc::clone(&previous.static_layer) } else { layer }
}

impl DeclutteredLayer {
    pub fn new(mut layer: StaticLayer, previous: &Scene) -> Self {
        remove_hidden_markers(&mut layer);
        Self { index: index_static_layer(&layer), layer: reuse_if_equal(Arc::new(layer), previous) }
    }

    /// Combines this layer with `dynamic_layer`, and removes the markers that either hides.
    pub fn compose_scene(&self, mut dynamic_layer: DynamicLayer, previous: &Scene) -> Scene {
        dynamic_layer.markers.retain(|marker| !self.index.hides_marker(marker));
        let arc_midpoints = dynamic_layer.liberty_arcs.iter().map(|arc| arc.interpolate_point(0.5));
        let index = MarkerIndex::new(&dynamic_layer.markers, arc_midpoints);
        dynamic_layer.markers.retain(|marker| !index.hides_marker(marker));
        let mut static_layer = Arc::clone(&self.layer);
        if !index.0.is_empty() && static_layer.markers.iter().any(|marker| index.hides_marker(marker)) {
            Arc::make_mut(&mut static_layer).markers.retain(|marker| !index.hides_marker(marker));
            static_layer = reuse_if_equal(static_layer, previous);
        }
        Scene { static_layer, dynamic_layer }
    }
}
