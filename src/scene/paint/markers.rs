//! Draws markers and record marks. No two of them differ by colour alone.

use super::palette::{self, get_marker_palette};
use super::{ColouredShape, Layers, Rgba, Shape, StoneSprite, create_writer, get_stone_radius, offset_point};
use crate::plane::Point;
use crate::record::MarkSymbol;
use crate::rules::{Colour, Surface};
use crate::scene::{Marker, MarkerKind, MoveGrade};

const GOLD: Rgba = Rgba::from_hex(0xf2b01e);
/// The colour of a vital area. It is opaque, so that overlapping discs merge.
const VITAL_AREA_COLOUR: Rgba = Rgba::from_hex(0x4fc277);
const CORNERS: [(f64, f64); 4] = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];

pub(super) fn draw_marker(layers: &mut Layers, surface: Surface, marker: &Marker) {
    let position = marker.position;
    let colours = get_marker_palette(surface, marker.stone_colour);
    let radius = get_stone_radius(surface);
    let over = &mut layers.over;
    match &marker.kind {
        MarkerKind::LastMove => _ = create_writer(over, colours.neutral).draw_ring(position, 0.38 * radius, 0.045),
        MarkerKind::Atari => draw_dashed_ring(over, position, radius - 0.065, 0.052, 12, colours.danger),
        // Safe groups and eyes need no attention, so their markers are faint.
        MarkerKind::Safe => {
            create_writer(over, colours.life.scale_opacity(0.55)).draw_path(
                position,
                &[(0.17, -0.23), (0.21, -0.27), (0.28, -0.18)],
                0.028,
            );
        }
        MarkerKind::Eye => {
            _ = create_writer(over, colours.life.scale_opacity(0.6))
                .draw_ring(position, 0.13, 0.028)
                .draw_disc(position, 0.045)
        }
        MarkerKind::PossibleEye => draw_dashed_ring(over, position, 0.13, 0.028, 6, colours.life.scale_opacity(0.6)),
        MarkerKind::ColouredGhost(colour) => draw_coloured_ghost(over, surface, position, *colour, 1.0),
        MarkerKind::NewColouredGhost(colour) => draw_coloured_ghost(over, surface, position, *colour, 0.6),
        MarkerKind::CapturedByGhost(colour) => {
            create_writer(&mut layers.under, palette::get_stone_colour(*colour).scale_opacity(0.22))
                .draw_disc(position, radius);
            create_writer(over, colours.danger.scale_opacity(0.7)).draw_cross(position, 0.12, 0.05);
        }
        MarkerKind::BlockedGhost => {
            _ = create_writer(over, colours.danger)
                .draw_ring(position, radius - 0.014, 0.034)
                .draw_cross(position, 0.09, 0.045)
        }
        MarkerKind::Vital { radius } => {
            _ = create_writer(&mut layers.under, VITAL_AREA_COLOUR).draw_disc(position, *radius)
        }
        MarkerKind::ExactHole => {
            let diamond = [(0.08, 0.0), (0.0, 0.08), (-0.08, 0.0), (0.0, -0.08)];
            create_writer(over, colours.neutral.scale_opacity(0.4))
                .draw_shape(Shape::Polygon(diamond.map(|corner| offset_point(position, corner)).into()));
        }
        MarkerKind::NearMiss { towards } => draw_near_miss(over, position, *towards, colours.caution),
        MarkerKind::Forbidden => draw_prohibition_symbol(over, position, 0.17, colours.danger),
        MarkerKind::Winning => {
            _ = create_writer(over, GOLD).draw_ring(position, radius - 0.03, 0.09).draw_disc(position, 0.1)
        }
        MarkerKind::Highlighted => _ = create_writer(over, colours.focus).draw_ring(position, radius - 0.018, 0.036),
        MarkerKind::Liberty => _ = create_writer(over, colours.focus).draw_disc(position, 0.1),
        MarkerKind::Contact => {
            create_writer(over, palette::WHITE_STONE).draw_disc(position, 0.075);
            create_writer(over, get_marker_palette(surface, Some(Colour::White)).focus).draw_disc(position, 0.052);
        }
        // A flipped Othello disc is not captured, so it shows a dot in its new colour.
        MarkerKind::PendingCapture => match marker.stone_colour.filter(|_| surface == Surface::Felt) {
            Some(colour) => {
                _ = create_writer(over, palette::get_stone_colour(colour.opponent()).scale_opacity(0.8))
                    .draw_disc(position, 0.13)
            }
            None => _ = create_writer(over, colours.danger).draw_cross(position, 0.18, 0.075),
        },
        MarkerKind::Endangered => {
            create_writer(over, colours.caution)
                .draw_ring(position, 0.3, 0.05)
                .draw_disc(offset_point(position, (0.0, -0.14)), 0.045);
            create_writer(over, colours.caution).draw_path(position, &[(0.0, 0.15), (0.0, -0.02)], 0.07);
        }
        MarkerKind::Capturing { colour, number } => {
            layers.stones.push(StoneSprite { position, colour: *colour, opacity: 0.55 });
            create_writer(over, colours.danger).draw_ring(position, radius - 0.02, 0.04);
            let mut writer = create_writer(over, get_marker_palette(surface, Some(*colour)).neutral);
            match number {
                Some(number) => writer.draw_text(position, number.to_string(), 0.44),
                None => writer.draw_disc(position, 0.06),
            };
        }
        MarkerKind::Pending(colour) => {
            layers.stones.push(StoneSprite { position, colour: *colour, opacity: 0.8 });
            for dx in [-0.17, 0.0, 0.17] {
                create_writer(over, get_marker_palette(surface, Some(*colour)).neutral)
                    .draw_disc(offset_point(position, (dx, 0.0)), 0.045);
            }
        }
        MarkerKind::Private => {
            let body = [(-0.07, -0.06), (0.07, -0.06)];
            create_writer(over, colours.neutral.scale_opacity(0.7)).draw_path(position, &body, 0.17).draw_ring(
                offset_point(position, (0.0, 0.07)),
                0.085,
                0.035,
            );
        }
        MarkerKind::Presenter => {
            let arrow = [(0.0, -0.26), (0.0, 0.0), (0.26, 0.0), (0.0, 0.0), (0.36, -0.36)];
            create_writer(over, palette::WHITE_STONE).draw_path(position, &arrow, 0.16);
            create_writer(over, get_marker_palette(surface, None).focus).draw_path(position, &arrow, 0.09);
        }
        MarkerKind::Anchor => {
            let mut writer = create_writer(over, colours.focus);
            writer.draw_ring(position, 0.24, 0.05).draw_disc(position, 0.07);
            for (x, y) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
                writer.draw_path(position, &[(0.24 * x, 0.24 * y), (0.4 * x, 0.4 * y)], 0.05);
            }
        }
        MarkerKind::KeyboardCursor => {
            for (x, y) in CORNERS {
                let bracket = [(0.27 * x, 0.47 * y), (0.47 * x, 0.47 * y), (0.47 * x, 0.27 * y)];
                create_writer(over, get_marker_palette(surface, None).focus).draw_path(position, &bracket, 0.06);
            }
        }
        MarkerKind::Valid => _ = create_writer(over, colours.neutral.scale_opacity(0.45)).draw_disc(position, 0.085),
        MarkerKind::Advised { value: None } => _ = create_writer(over, colours.focus).draw_cross(position, 0.15, 0.07),
        MarkerKind::Advised { value: Some(value) } => {
            create_writer(over, get_marker_palette(surface, Some(Colour::White)).focus.scale_opacity(0.9))
                .draw_disc(position, radius - 0.06);
            create_writer(over, palette::WHITE_STONE).draw_cross(offset_point(position, (0.0, 0.19)), 0.055, 0.035);
            create_writer(over, palette::WHITE_STONE).draw_text(
                offset_point(position, (0.0, -0.06)),
                value,
                compute_font_size(value, 0.3),
            );
        }
        MarkerKind::Candidate { letter, value, grade } => {
            if *grade == MoveGrade::Best {
                create_writer(over, palette::WHITE_STONE).draw_ring(position, radius - 0.04, 0.045);
            }
            create_writer(over, palette::get_grade_colour(*grade).scale_opacity(0.95))
                .draw_disc(position, radius - 0.06);
            create_writer(over, palette::WHITE_STONE).draw_text(offset_point(position, (0.0, 0.13)), letter, 0.36);
            create_writer(over, palette::WHITE_STONE).draw_text(
                offset_point(position, (0.0, -0.17)),
                value,
                compute_font_size(value, 0.23),
            );
        }
        MarkerKind::Proposed { colour, number } => {
            layers.stones.push(StoneSprite {
                position,
                colour: *colour,
                opacity: if number.is_some() { 0.82 } else { 0.5 },
            });
            if *number == Some(1) {
                create_writer(over, palette::get_grade_colour(MoveGrade::Best)).draw_ring(
                    position,
                    radius - 0.025,
                    0.05,
                );
            }
            if let Some(number) = number {
                create_writer(over, get_marker_palette(surface, Some(*colour)).neutral).draw_text(
                    position,
                    number.to_string(),
                    0.44,
                );
            }
        }
        MarkerKind::Mistake => {
            create_writer(over, palette::get_grade_colour(MoveGrade::Bad)).draw_disc(position, 0.25);
            create_writer(over, palette::WHITE_STONE).draw_text(position, "?", 0.38);
        }
        MarkerKind::Loss(grade) => {
            // The dot is off the centre, which may hold a move number or the last-move ring.
            let centre = offset_point(position, (0.48 * radius, 0.48 * radius));
            create_writer(over, palette::get_grade_colour(*grade)).draw_disc(centre, 0.125 * grade.get_dot_scale());
        }
        MarkerKind::Variation(name) => draw_symbol(over, surface, position, marker.stone_colour, name, colours.focus),
    }
}

pub(super) fn draw_symbol(
    layer: &mut Vec<ColouredShape>,
    surface: Surface,
    position: Point,
    stone_colour: Option<Colour>,
    symbol: &MarkSymbol,
    colour: Rgba,
) {
    const STROKE_WIDTH: f64 = 0.042;
    if matches!(symbol, MarkSymbol::Label(_)) {
        // This background hides the grid lines or links that would cross the label.
        create_writer(
            layer,
            stone_colour.map_or(palette::get_surface_colour(surface), palette::get_stone_colour).scale_opacity(0.92),
        )
        .draw_disc(position, 0.3);
    }
    let mut writer = create_writer(layer, colour);
    match symbol {
        MarkSymbol::Triangle => {
            writer.draw_path(position, &[(0.0, 0.28), (-0.245, -0.14), (0.245, -0.14), (0.0, 0.28)], STROKE_WIDTH)
        }
        MarkSymbol::Square => {
            writer.draw_path(position, &[(0.2, 0.2), (-0.2, 0.2), (-0.2, -0.2), (0.2, -0.2), (0.2, 0.2)], STROKE_WIDTH)
        }
        MarkSymbol::Circle => writer.draw_ring(position, 0.27, STROKE_WIDTH),
        MarkSymbol::Cross => writer.draw_cross(position, 0.2, STROKE_WIDTH),
        MarkSymbol::Label(text) => writer.draw_text(position, text, compute_font_size(text, 0.52)),
    };
}

/// Returns the font size, at most `max_size`, at which `text` fits on a stone.
pub(super) fn compute_font_size(text: &str, max_size: f64) -> f64 {
    (1.15 / text.chars().count().max(1) as f64).clamp(0.18, max_size)
}

pub(super) fn draw_prohibition_symbol(layer: &mut Vec<ColouredShape>, position: Point, radius: f64, colour: Rgba) {
    let half_width = radius * std::f64::consts::FRAC_1_SQRT_2;
    let width = radius / 4.0;
    create_writer(layer, colour).draw_ring(position, radius, width).draw_path(
        position,
        &[(-half_width, half_width), (half_width, -half_width)],
        width,
    );
}

fn draw_dashed_ring(
    layer: &mut Vec<ColouredShape>,
    centre: Point,
    radius: f64,
    width: f64,
    dash_count: usize,
    colour: Rgba,
) {
    let angle_step = std::f64::consts::TAU / dash_count as f64;
    for dash in 0..dash_count {
        let point_at_angle = |angle: f64| offset_point(centre, (radius * angle.cos(), radius * angle.sin()));
        let start = angle_step * dash as f64;
        create_writer(layer, colour).draw_line(
            point_at_angle(start),
            point_at_angle(start + angle_step * 0.55 - width / radius / 2.0),
            width,
        );
    }
}

/// Draws a flat, translucent stone with a dashed outline in the blue of an uncoloured ghost.
fn draw_coloured_ghost(
    layer: &mut Vec<ColouredShape>,
    surface: Surface,
    position: Point,
    colour: Colour,
    opacity: f32,
) {
    let radius = get_stone_radius(surface);
    create_writer(layer, palette::get_stone_colour(colour).scale_opacity(0.68 * opacity)).draw_disc(position, radius);
    draw_dashed_ring(layer, position, radius - 0.02, 0.04, 14, Rgba::from_hex(0x3f9be0).scale_opacity(opacity));
}

/// Draws a short stroke on each side of the gap at `position`, leaving the gap itself visible.
fn draw_near_miss(layer: &mut Vec<ColouredShape>, position: Point, towards: Point, colour: Rgba) {
    let length = position.distance(towards).max(f64::MIN_POSITIVE);
    let (x, y) = ((towards.x - position.x) / length, (towards.y - position.y) / length);
    for side in [-0.055, 0.055] {
        let stroke = [-0.13, 0.13].map(|across| (side * x - across * y, side * y + across * x));
        create_writer(layer, colour).draw_path(position, &stroke, 0.045);
    }
}
