//! Draws the thin lines of the plane in braille. In monochrome, stones are braille too: black solid, white hollow.

use super::cell_buffer::CellBuffer;
use super::markers;
use super::raster::{is_above_heat_threshold, is_inside};
use crate::plane::{Edge, Point};
use crate::record::is_on_board;
use crate::rules::{Colour, Surface};
use crate::scene::paint::palette::{self, BLACK_STONE};
use crate::scene::paint::{self, Rgba, Shape};
use crate::scene::{MarkerKind, Scene, StaticLayer};
use crate::terminal::theme::{TerminalTheme, get_focus_colour};

const LINK_COLOUR: Rgba = Rgba::from_hex(0x858585);
/// The distance between the dots of a solid line, in dots.
const SOLID_SPACING: f64 = 0.6;
const DOTTED_SPACING: f64 = 2.5;

pub fn draw_plane(cells: &mut CellBuffer, scene: &Scene) {
    let static_layer = &*scene.static_layer;
    let dynamic_layer = &scene.dynamic_layer;
    if cells.theme == TerminalTheme::NoColour {
        draw_outlines(cells, scene);
    }
    // Below this scale, a line would cover most of a stone.
    if cells.projection.scale >= 4.0 {
        for link in &static_layer.links {
            cells.draw_line(link.from, link.to, SOLID_SPACING, LINK_COLOUR);
        }
    }
    for link in &dynamic_layer.possible_links {
        let rim_fraction = 0.5 / link.from.distance(link.to);
        let [from, to] = [rim_fraction, 1.0 - rim_fraction].map(|fraction| link.from.lerp(link.to, fraction));
        cells.draw_line(from, to, DOTTED_SPACING, get_focus_colour(None));
    }
    for link in &dynamic_layer.links {
        cells.draw_line(link.from, link.to, SOLID_SPACING, get_focus_colour(Some(link.colour)));
    }
    for &arc in &dynamic_layer.liberty_arcs {
        cells.draw_arc(arc, get_focus_colour(None));
    }
    if static_layer.show_lattice {
        let intersections = Point::iter_lattice(static_layer.size);
        for position in intersections.filter(|&position| is_empty_point(static_layer, position)) {
            cells.draw_dot(position, palette::get_border_colour(Surface::Plane));
        }
    }
}

fn draw_outlines(cells: &mut CellBuffer, scene: &Scene) {
    let static_layer = &*scene.static_layer;
    let dot_size = 0.5 / cells.projection.scale;
    let board_size = static_layer.size as f64;
    for edge in Edge::ALL {
        let centre = Point::new(board_size / 2.0, board_size / 2.0);
        let ends = [Point::default(), Point::new(board_size, board_size)]
            .map(|corner| edge.project_point(corner, static_layer.size));
        for offset in if scene.dynamic_layer.edges.contains(&edge) { &[0.5, 1.5][..] } else { &[0.5] } {
            let [from, to] = ends.map(|end| centre.lerp(end, 1.0 + offset * dot_size / (board_size / 2.0)));
            cells.draw_line(from, to, SOLID_SPACING, BLACK_STONE);
        }
    }
    let radius = (0.5 - dot_size / 2.0).max(dot_size / 2.0);
    for stone in &static_layer.stones {
        cells.draw_circle(
            stone.position,
            radius,
            if stone.is_dead { DOTTED_SPACING } else { SOLID_SPACING },
            BLACK_STONE,
        );
        if stone.colour == Colour::Black && !stone.is_dead {
            fill_stone(cells, stone.position, radius);
        }
    }
    let hypothetical = markers::iter_markers(scene)
        .filter(|marker| matches!(marker.kind, MarkerKind::Capturing { .. } | MarkerKind::Pending(_)));
    let hypothetical =
        hypothetical.map(|marker| marker.position).chain(scene.dynamic_layer.preview.map(|preview| preview.position));
    for position in hypothetical.chain(static_layer.ghosts.iter().copied()) {
        cells.draw_circle(position, radius, DOTTED_SPACING, BLACK_STONE);
    }
    draw_hatching(cells, static_layer);
}

fn fill_stone(cells: &mut CellBuffer, centre: Point, radius: f64) {
    let projection = cells.projection;
    let is_near = |cell: &_| projection.compute_cell_centre(*cell).is_within(radius + 1.2 / projection.scale, centre);
    for cell in projection.area.positions().filter(is_near) {
        let corner = [f64::from(cell.x), 2.0 * f64::from(cell.y)];
        let dots = (0..8)
            .map(|dot| [corner[0] + 0.25 + 0.5 * f64::from(dot % 2), corner[1] + 0.25 + 0.5 * f64::from(dot / 2)]);
        for position in dots.map(|dot| projection.to_board(dot)).filter(|position| position.is_within(radius, centre)) {
            cells.draw_dot(position, BLACK_STONE);
        }
    }
}

/// Draws the shading, the heatmap and the territory as glyphs in the cells that are still empty.
fn draw_hatching(cells: &mut CellBuffer, static_layer: &StaticLayer) {
    let shade = paint::build_blocked_area(static_layer).map(|shade| shade.shapes).unwrap_or_default();
    for cell in cells.projection.area.positions() {
        let position = cells.projection.compute_cell_centre(cell);
        let covers = |shape: &Shape| match shape {
            &Shape::Disc { centre, radius } => position.is_within(radius, centre),
            Shape::Polygon(corners) => is_inside(corners, position),
            _ => false,
        };
        let Some(board_cell) = cells
            .get_cell_mut(cell)
            .filter(|board_cell| board_cell.get_glyph() == ' ' && is_empty_point(static_layer, position))
        else {
            continue;
        };
        let find_territory_owner =
            || Some(static_layer.territory.iter().find(|region| is_inside(&region.outline, position))?.colour);
        if shade.iter().any(covers) {
            board_cell.set_glyph('░', BLACK_STONE);
        } else if is_above_heat_threshold(static_layer, position) {
            board_cell.set_glyph(':', BLACK_STONE);
        } else if (cell.x + 2 * cell.y).is_multiple_of(4)
            && let Some(owner) = static_layer.analysis.predict_owner(position).or_else(find_territory_owner)
        {
            board_cell.set_glyph(markers::get_owner_glyph(owner), BLACK_STONE);
        }
    }
}

fn is_empty_point(static_layer: &StaticLayer, position: Point) -> bool {
    is_on_board(position, static_layer.size)
        && !static_layer.stones.iter().any(|stone| stone.position.is_within(0.5, position))
}
