//! Renders a scene into terminal cells.

mod canvas;
mod cell_buffer;
mod grid;
mod markers;
mod plane;
mod projection;
mod raster;

use ratatui::buffer::Buffer;

pub use markers::{LEGEND, find_cursor, get_loss_glyph};
pub use projection::CellProjection;

use super::theme::TerminalTheme;
use crate::plane::Point;
use crate::rules::Surface;
use crate::scene::Scene;
use cell_buffer::CellBuffer;

/// Draws `scene` into `buffer`, and highlights the position `rejected_move`, if any.
pub fn draw_board(
    buffer: &mut Buffer,
    scene: &Scene,
    projection: CellProjection,
    theme: TerminalTheme,
    rejected_move: Option<Point>,
) {
    let mut cells = CellBuffer::new(&raster::rasterise_scene(scene, projection, theme), projection, theme);
    match scene.static_layer.surface {
        Surface::Plane => plane::draw_plane(&mut cells, scene),
        Surface::Lines | Surface::Felt => grid::draw_grid(&mut cells, scene),
    }
    markers::draw_markers(&mut cells, scene, rejected_move);
    cells.copy_to_buffer(buffer);
}
