//! Draws a bot's analysis as ownership and policy heatmaps.

use super::palette;
use super::{ColouredShape, Layers, Rgba, Shape, create_writer};
use crate::plane::Point;
use crate::scene::{Heatmap, MoveGrade, StaticLayer};

/// The opacity at or below which a heatmap cell is not drawn.
const MIN_OPACITY: f32 = 0.015;

pub(super) fn draw_analysis(layers: &mut Layers, static_layer: &StaticLayer) {
    if let Some(ownership) = &static_layer.analysis.ownership {
        draw_heatmap(&mut layers.under, ownership, |value| {
            if value > 0.0 {
                (Rgba::from_hex(0x10131c), 0.4 * value)
            } else {
                (Rgba::from_hex(0xffffff), -0.62 * value)
            }
        });
        for stone in &static_layer.stones {
            if static_layer.analysis.predict_owner(stone.position) == Some(stone.colour.opponent()) {
                let half_width = 0.17 * f64::from(ownership.get_value_at(stone.position).abs());
                let corner = Point::new(stone.position.x - half_width, stone.position.y - half_width);
                create_writer(&mut layers.over, palette::get_stone_colour(stone.colour.opponent()).scale_opacity(0.85))
                    .draw_shape(create_square(corner, 2.0 * half_width));
            }
        }
    }
    if let Some(heat) = &static_layer.analysis.policy {
        draw_heatmap(&mut layers.under, heat, |preference| {
            (palette::get_grade_colour(MoveGrade::Good), 0.6 * preference.max(0.0).powf(0.7))
        });
    }
}

fn draw_heatmap(layer: &mut Vec<ColouredShape>, heatmap: &Heatmap, to_colour: impl Fn(f32) -> (Rgba, f32)) {
    let side_length = heatmap.get_side_length();
    let width = 1.0 / heatmap.samples_per_unit as f64;
    for (index, &value) in heatmap.values.iter().enumerate() {
        let (colour, opacity) = to_colour(value);
        if opacity > MIN_OPACITY {
            let corner = Point::new((index % side_length) as f64 * width, (index / side_length) as f64 * width);
            create_writer(layer, colour.scale_opacity(opacity)).draw_shape(create_square(corner, width));
        }
    }
}

fn create_square(corner: Point, width: f64) -> Shape {
    let corners = [(0.0, 0.0), (width, 0.0), (width, width), (0.0, width)];
    Shape::Polygon(corners.map(|(dx, dy)| Point::new(corner.x + dx, corner.y + dy)).into())
}
