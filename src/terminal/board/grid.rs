//! Draws a grid board: its lines, its coordinates, and its stones when each is a single glyph.

use ratatui::layout::Position;
use ratatui::style::Modifier;

use super::cell_buffer::CellBuffer;
use super::projection::LABEL_WIDTH;
use super::{markers, raster};
use crate::plane::Point;
use crate::rules::notation::{format_column, to_row_number};
use crate::rules::{Colour, Surface, get_star_points};
use crate::scene::paint::{Rgba, palette};
use crate::scene::{Scene, StaticLayer};
use crate::terminal::theme::{TerminalTheme, WOOD_TEXT_COLOUR, blend_colours};

const LINE_COLOUR: Rgba = Rgba::from_hex(0x94702f);

pub fn draw_grid(cells: &mut CellBuffer, scene: &Scene) {
    let static_layer = &*scene.static_layer;
    draw_coordinates(cells, static_layer, markers::find_cursor(scene));
    let has_glyph_stones = markers::has_glyph_stones(static_layer.surface, cells.projection, cells.theme);
    match (static_layer.surface, cells.theme, cells.projection.has_points_on_corners()) {
        (Surface::Felt, ..) if !has_glyph_stones => {}
        (Surface::Felt, ..) | (_, TerminalTheme::NoColour, _) | (_, TerminalTheme::Colours16, true) => {
            draw_dots(cells, static_layer)
        }
        (.., true) => draw_corner_lines(cells, static_layer),
        (.., false) => draw_lines(cells, static_layer),
    }
    if has_glyph_stones {
        draw_stones(cells, scene);
    }
}

fn draw_glyph(cells: &mut CellBuffer, position: Point, glyph: char, foreground: Rgba) {
    if let Some(board_cell) = cells.get_cell_at_offset(position, 0) {
        board_cell.set_glyph(glyph, foreground);
    }
}

/// Draws the grid lines with box-drawing glyphs, which intersect at the centre of a cell.
fn draw_lines(cells: &mut CellBuffer, static_layer: &StaticLayer) {
    let projection = cells.projection;
    let last_line = static_layer.size as f64 - 0.5;
    let stars = get_star_points(static_layer.size);
    let is_near = |coordinate: f64, line: f64| (coordinate - line).abs() < 1e-6;
    // The result is 0 on the first line, 2 on the last line, and 1 between them.
    let classify_line =
        |coordinate: f64| usize::from(!is_near(coordinate, 0.5)) + usize::from(is_near(coordinate, last_line));
    for cell in projection.stone_area.positions() {
        let position = projection.compute_cell_centre(cell);
        let intersection = position.snap_to_lattice(static_layer.size);
        let glyph = match (is_near(position.x, intersection.x), is_near(position.y, intersection.y)) {
            _ if position.x.min(position.y) < 0.49 || position.x.max(position.y) > last_line + 0.01 => continue,
            (true, true) if stars.contains(&intersection) => '╋',
            (true, true) => [['└', '┴', '┘'], ['├', '┼', '┤'], ['┌', '┬', '┐']][classify_line(position.y)]
                [classify_line(position.x)],
            (true, false) => '│',
            (false, true) => '─',
            (false, false) => continue,
        };
        draw_line_glyph(cells, cell, glyph, Modifier::empty());
    }
}

/// Draws the grid lines along the right edge and the underline of cells, so that they intersect at cell corners.
fn draw_corner_lines(cells: &mut CellBuffer, static_layer: &StaticLayer) {
    let projection = cells.projection;
    let last_line = static_layer.size as f64 - 0.5;
    let stars = get_star_points(static_layer.size);
    for cell in projection.stone_area.positions() {
        let centre = projection.compute_cell_centre(cell);
        let corner = projection.compute_cell_centre(cell).translate(0.5 / projection.scale, -1.0 / projection.scale);
        let intersection = corner.snap_to_lattice(static_layer.size);
        let is_between_edges = |coordinate: f64| (0.5..last_line).contains(&coordinate);
        let is_vertical = (corner.x - intersection.x).abs() < 1e-6 && is_between_edges(centre.y);
        let is_horizontal = (corner.y - intersection.y).abs() < 1e-6 && is_between_edges(centre.x);
        let is_star = stars.iter().any(|star| star.is_within(1.2 / projection.scale, centre));
        let glyph = match (centre.x < intersection.x, centre.y < intersection.y) {
            (true, false) if is_star => '⢀',
            (false, false) if is_star => '⡀',
            (true, true) if is_star => '⠈',
            (false, true) if is_star => '⠁',
            _ if is_vertical => '▕',
            _ => ' ',
        };
        draw_line_glyph(cells, cell, glyph, if is_horizontal { Modifier::UNDERLINED } else { Modifier::empty() });
    }
}

fn draw_line_glyph(cells: &mut CellBuffer, cell: Position, glyph: char, modifier: Modifier) {
    let foreground = if cells.theme == TerminalTheme::Colours16 { WOOD_TEXT_COLOUR } else { LINE_COLOUR };
    let is_wood = |background| {
        background == palette::WOOD || Colour::BOTH.map(raster::compute_ownership_colour).contains(&background)
    };
    if let Some(board_cell) =
        cells.get_cell_mut(cell).filter(|board_cell| board_cell.is_free() && is_wood(board_cell.get_dominant_colour()))
    {
        board_cell.set_glyph(glyph, foreground).modifier = modifier;
    }
}

/// Draws a dot at each point, for themes in which lines are unavailable or would obscure the stones.
fn draw_dots(cells: &mut CellBuffer, static_layer: &StaticLayer) {
    let stars = if static_layer.surface == Surface::Lines { get_star_points(static_layer.size) } else { Vec::new() };
    for position in Point::iter_lattice(static_layer.size) {
        draw_glyph(cells, position, if stars.contains(&position) { '+' } else { '·' }, WOOD_TEXT_COLOUR);
    }
}

/// Draws the coordinates on all four sides, and highlights the row and column of `cursor`.
fn draw_coordinates(cells: &mut CellBuffer, static_layer: &StaticLayer, cursor: Option<Point>) {
    let projection = cells.projection;
    let surface = static_layer.surface;
    let area = projection.area;
    let stone_area = projection.stone_area;
    let centre = projection
        .compute_cell_centre(Position::new(stone_area.x + stone_area.width / 2, stone_area.y + stone_area.height / 2));
    let default_colour = if surface == Surface::Felt { Rgba::from_hex(0xd9c7a8) } else { WOOD_TEXT_COLOUR };
    let focus = palette::get_marker_palette(surface, None).focus;
    for index in 0..static_layer.size {
        let coordinate = index as f64 + 0.5;
        let foreground = |is_highlighted: bool| if is_highlighted { focus } else { default_colour };
        if let Some(Position { x, .. }) = projection.find_cell(Point::new(coordinate, centre.y)) {
            let name = format_column(surface, index);
            let foreground = foreground(cursor.is_some_and(|position| position.x == coordinate));
            // Two letters do not fit side by side, so the first goes above the board and the second below.
            let halves = if projection.is_compact() && name.len() == 2 { name.split_at(1) } else { (&*name, &*name) };
            cells.write_text(Position::new(x, area.top()), halves.0, foreground, None);
            cells.write_text(Position::new(x, area.bottom() - 1), halves.1, foreground, None);
        }
        if let Some(Position { y, .. }) = projection.find_cell(Point::new(centre.x, coordinate)) {
            let number = to_row_number(surface, static_layer.size, index);
            let foreground = foreground(cursor.is_some_and(|position| position.y == coordinate));
            let gap = u16::from(surface == Surface::Felt);
            cells.write_text(Position::new(area.x + 1 - gap, y), &format!("{number:>2}"), foreground, None);
            cells.write_text(Position::new(area.right() - LABEL_WIDTH + gap, y), &number.to_string(), foreground, None);
        }
    }
}

fn draw_stones(cells: &mut CellBuffer, scene: &Scene) {
    let static_layer = &*scene.static_layer;
    let theme = cells.theme;
    for (position, colour) in raster::iter_owned_points(static_layer) {
        draw_glyph(
            cells,
            position,
            if theme == TerminalTheme::NoColour { markers::get_owner_glyph(colour) } else { '▪' },
            palette::get_stone_colour(colour),
        );
    }
    let previewed_ghost =
        scene.dynamic_layer.preview.filter(|preview| preview.colour.is_none()).map(|preview| preview.position);
    for position in static_layer.ghosts.iter().copied().chain(previewed_ghost) {
        draw_glyph(cells, position, '◌', palette::get_marker_palette(static_layer.surface, None).focus);
    }
    for stone in raster::iter_painted_stones(scene) {
        let glyph = theme.get_stone_glyph(stone.colour);
        let foreground = palette::get_stone_colour(stone.colour);
        match theme {
            _ if stone.opacity == 1.0 => draw_glyph(cells, stone.position, glyph, foreground),
            TerminalTheme::NoColour => draw_glyph(cells, stone.position, glyph.to_ascii_lowercase(), foreground),
            TerminalTheme::Colours16 => draw_glyph(cells, stone.position, '○', foreground),
            _ => draw_glyph(
                cells,
                stone.position,
                glyph,
                blend_colours(
                    palette::get_surface_colour(static_layer.surface),
                    foreground.scale_opacity(stone.opacity),
                ),
            ),
        }
    }
    for marker in markers::iter_markers(scene) {
        if let (Some(tint), Some(board_cell)) =
            (markers::get_tint(marker, theme), cells.get_cell_at_offset(marker.position, 0))
        {
            board_cell.set_background(blend_colours(board_cell.get_dominant_colour(), tint));
        }
    }
}
