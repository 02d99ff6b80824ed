//! Draws the markings of an empty board: lines, star points and coordinates.

use super::{ColouredShape, Rgba, create_writer};
use crate::plane::Point;
use crate::rules::notation::{format_column, to_row_number};
use crate::rules::{Surface, get_star_points};
use crate::scene::StaticLayer;

const LINE_COLOUR: Rgba = Rgba::from_hex(0x33230f);

/// Returns the width of the border around the playing area, in board units.
pub fn compute_margin(surface: Surface, size: usize) -> f64 {
    match surface {
        Surface::Plane => 0.12 + 0.015 * size as f64,
        Surface::Lines => 0.15 + 1.3 * compute_label_height(size),
        Surface::Felt => 0.45,
    }
}

/// Returns the drawn radius of a stone. On the plane it is the true radius, so that contact between stones is visible.
pub fn get_stone_radius(surface: Surface) -> f64 {
    match surface {
        Surface::Plane => 0.5,
        Surface::Lines => 0.485,
        Surface::Felt => 0.42,
    }
}

pub fn draw_board_markings(static_layer: &StaticLayer) -> Vec<ColouredShape> {
    let size = static_layer.size;
    let mut layer = Vec::new();
    let line_offsets = || (0..size).map(|index| index as f64 + 0.5);
    match static_layer.surface {
        Surface::Plane => {
            if static_layer.show_lattice {
                draw_grid_lines(&mut layer, line_offsets(), LINE_COLOUR.scale_opacity(0.22), 0.018);
            }
            draw_coordinates(&mut layer, static_layer, Rgba::from_hex(0xf0d9b0).scale_opacity(0.6));
        }
        Surface::Lines => {
            draw_grid_lines(&mut layer, line_offsets(), LINE_COLOUR.scale_opacity(0.85), 0.012 + 0.001 * size as f64);
            draw_grid_lines(
                &mut layer,
                [0.5, size as f64 - 0.5].into_iter(),
                LINE_COLOUR,
                0.024 + 0.0015 * size as f64,
            );
            for star in get_star_points(size) {
                create_writer(&mut layer, LINE_COLOUR).draw_disc(star, 0.055 + 0.0025 * size.min(19) as f64);
            }
            draw_coordinates(&mut layer, static_layer, LINE_COLOUR.scale_opacity(0.7));
        }
        Surface::Felt => {
            let line_colour = Rgba::from_hex(0x0a2e1c);
            draw_grid_lines(&mut layer, (0..=size).map(|index| index as f64), line_colour, 0.024);
            for (x, y) in [(2, 2), (2, 6), (6, 2), (6, 6)].into_iter().filter(|_| size == 8) {
                create_writer(&mut layer, line_colour).draw_disc(Point::new(f64::from(x), f64::from(y)), 0.06);
            }
            draw_coordinates(&mut layer, static_layer, Rgba::from_hex(0xd9c7a8));
        }
    }
    layer
}

/// Draws a horizontal and a vertical line at each of `offsets`, spanning from the first offset to the last.
fn draw_grid_lines(
    layer: &mut Vec<ColouredShape>,
    offsets: impl Iterator<Item = f64> + Clone,
    colour: Rgba,
    width: f64,
) {
    let (Some(first), Some(last)) = (offsets.clone().next(), offsets.clone().last()) else { return };
    let mut writer = create_writer(layer, colour);
    for offset in offsets {
        writer.draw_line(Point::new(offset, first), Point::new(offset, last), width);
        writer.draw_line(Point::new(first, offset), Point::new(last, offset), width);
    }
}

fn compute_label_height(size: usize) -> f64 {
    (0.09 + 0.016 * size as f64).min(0.6)
}

fn draw_coordinates(layer: &mut Vec<ColouredShape>, static_layer: &StaticLayer, colour: Rgba) {
    let surface = static_layer.surface;
    let size = static_layer.size;
    let label_offset = compute_margin(surface, size) * if surface == Surface::Lines { 0.42 } else { 0.5 };
    let height = if surface == Surface::Plane { 1.3 * label_offset } else { compute_label_height(size) };
    let mut writer = create_writer(layer, colour);
    for index in 0..size {
        let along = index as f64 + 0.5;
        for side in [-label_offset, size as f64 + label_offset] {
            writer.draw_text(Point::new(along, side), format_column(surface, index), height);
            writer.draw_text(Point::new(side, along), to_row_number(surface, size, index).to_string(), height);
        }
    }
}
