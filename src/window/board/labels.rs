//! Draws the text on the board: coordinates, move numbers, letters and the callout.

use egui::{Align2, Painter, Pos2, Rect, Vec2, vec2};

use super::PixelProjection;
use crate::plane::Point;
use crate::scene::Callout;
use crate::scene::paint::{ColouredShape, Shape};
use crate::window::theme;

/// The range of font sizes, in pixels. Smaller text is illegible, and larger text would fill the font atlas.
const FONT_SIZE_RANGE: std::ops::RangeInclusive<f32> = 5.0..=96.0;

fn to_ui_position(painter: &Painter, projection: &PixelProjection, position: Point) -> Pos2 {
    Pos2::from(projection.to_pixel(position).to_array()) / painter.pixels_per_point()
}

pub fn draw_labels<'a>(
    painter: &Painter,
    projection: &PixelProjection,
    offset: Vec2,
    shapes: impl Iterator<Item = &'a ColouredShape>,
) {
    let scale = painter.pixels_per_point();
    let visible_rect = painter.clip_rect().expand(*FONT_SIZE_RANGE.end());
    for coloured_shape in shapes {
        let Shape::Text { centre, text, height } = &coloured_shape.shape else { continue };
        let position = to_ui_position(painter, projection, *centre) + offset;
        let pixel_height = projection.to_pixel_length(*height);
        if pixel_height >= *FONT_SIZE_RANGE.start() && visible_rect.contains(position) {
            // Each size takes space in the font atlas, so large sizes are quantised.
            let step = (pixel_height / 16.0).floor().max(1.0);
            let font =
                theme::make_regular_font(((pixel_height / step).round() * step).min(*FONT_SIZE_RANGE.end()) / scale);
            painter.text(position, Align2::CENTER_CENTER, text, font, theme::to_colour32(coloured_shape.colour));
        }
    }
}

/// Draws `callout` as close above its position as possible without covering any of `obstacles`.
pub fn draw_callout(painter: &Painter, projection: &PixelProjection, callout: &Callout, obstacles: &[Point]) {
    const PADDING: Vec2 = vec2(10.0, 5.0);
    let bounds = painter.clip_rect().shrink(6.0);
    let position = to_ui_position(painter, projection, callout.position);
    let galley = painter.layout(callout.text.clone(), theme::make_regular_font(13.5), theme::TEXT, 280.0);
    let radius = (projection.to_pixel_length(0.55) / painter.pixels_per_point()).min(90.0);
    let obstacles: Vec<_> =
        obstacles.iter().map(|&obstacle| to_ui_position(painter, projection, obstacle)).chain([position]).collect();
    let rect = find_free_rect(galley.size() + 2.0 * PADDING, position, &obstacles, radius, bounds);
    let fill = if callout.is_warning { theme::WARNING_BACKGROUND } else { theme::PANEL };
    // The border keeps the callout distinguishable from black stones.
    let border = egui::Stroke::new(1.0_f32, theme::MUTED);
    painter.rect(rect, theme::CORNER_RADIUS, fill.gamma_multiply(0.94), border, egui::StrokeKind::Inside);
    painter.galley(rect.min + PADDING, galley, theme::TEXT);
}

fn find_free_rect(size: Vec2, position: Pos2, obstacles: &[Pos2], radius: f32, bounds: Rect) -> Rect {
    const MAX_OFFSET_STEPS: i32 = 14;
    let preferred_centre = position - vec2(0.0, radius + size.y / 2.0 + 4.0);
    let make_rect =
        |centre: Pos2| Rect::from_min_size((centre - size / 2.0).min(bounds.max - size).max(bounds.min).round(), size);
    let is_clear = |rect: &Rect| obstacles.iter().all(|&obstacle| rect.distance_sq_to_pos(obstacle) >= radius * radius);
    let offsets = (-MAX_OFFSET_STEPS..=MAX_OFFSET_STEPS)
        .flat_map(|x| (-MAX_OFFSET_STEPS..=MAX_OFFSET_STEPS).map(move |y| vec2(x as f32, y as f32)));
    let candidates =
        offsets.map(|offset| make_rect(preferred_centre + offset * radius.max(size.y / 2.0))).filter(is_clear);
    let distance = |rect: &Rect| rect.center().distance_sq(preferred_centre);
    candidates.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(make_rect(preferred_centre))
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn callout_avoids_obstacles_and_stays_in_bounds() {
        let bounds = Rect::from_min_size(Pos2::ZERO, Vec2::splat(600.0));
        let size = vec2(200.0, 28.0);
        for corner in [pos2(30.0, 30.0), pos2(240.0, 240.0), pos2(450.0, 450.0)] {
            let group: Vec<_> = Vec::from_fn(9, |index| corner + 60.0 * vec2((index % 3) as f32, (index / 3) as f32));
            let rect = find_free_rect(size, group[4], &group, 33.0, bounds);
            assert!(bounds.contains_rect(rect) && group.iter().all(|&stone| rect.distance_to_pos(stone) >= 30.0));
        }
    }
}
