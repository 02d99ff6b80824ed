//! Draws the stones of a scene and the overlays under and over them.

use super::palette::get_marker_palette;
use super::{BlockedArea, ColouredShape, Layers, Rgba, Shape, StoneSprite, create_writer, get_stone_radius, markers};
use crate::plane::{Edge, Point};
use crate::rules::{Colour, Surface};
use crate::scene::{DynamicLayer, MarkerKind, SceneLink, SceneStone, StaticLayer, StonePreview};

const DEAD_STONE_OPACITY: f32 = 0.38;
const PREVIEW_OPACITY: f32 = 0.62;
/// The maximum number of marks drawn, which allows three on every point of the largest board. A small SGF file can put
/// a million marks on one position.
pub(super) const MAX_MARK_COUNT: usize = 10_000;

/// Returns the drawing layers that change only with the position.
pub fn draw_static_layer(static_layer: &StaticLayer) -> Layers {
    let surface = static_layer.surface;
    let mut layers = Layers::default();
    let marks = &static_layer.marks[..static_layer.marks.len().min(MAX_MARK_COUNT)];
    let is_marked = |position: Point| marks.iter().any(|mark| mark.at == position);
    super::heatmap::draw_analysis(&mut layers, static_layer);
    for region in &static_layer.territory {
        create_writer(&mut layers.under, get_territory_colour(region.colour))
            .draw_shape(Shape::Polygon(region.outline.clone()));
    }
    // All outlines are drawn under all discs, which leaves a single outline around the vital area.
    for marker in &static_layer.markers {
        if let MarkerKind::Vital { radius } = marker.kind {
            create_writer(&mut layers.under, get_marker_palette(surface, None).life)
                .draw_disc(marker.position, radius + 0.025);
        }
    }
    for &position in &static_layer.ghosts {
        draw_ghost(&mut layers.under, surface, position, 1.0);
    }
    let to_sprite = |stone: &SceneStone| StoneSprite {
        position: stone.position,
        colour: stone.colour,
        opacity: if stone.is_dead { DEAD_STONE_OPACITY } else { 1.0 },
    };
    layers.stones.extend(static_layer.stones.iter().map(to_sprite));
    // Links are shortened if stones are numbered, because they would otherwise cover the number at the centre.
    let inset = if static_layer.stones.iter().any(|stone| stone.number.is_some()) { 0.32 } else { 0.0 };
    for &SceneLink { colour, from, to } in &static_layer.links {
        let interpolate = |fraction: f64| Point::from_vector(from.to_vector().lerp(&to.to_vector(), fraction));
        draw_link(
            &mut layers.over,
            &SceneLink { colour, from: interpolate(inset), to: interpolate(1.0 - inset) },
            get_link_colour(colour),
        );
    }
    for stone in &static_layer.stones {
        if let Some(number) = stone.number.filter(|_| !is_marked(stone.position)).map(|number| number.to_string()) {
            let height = markers::compute_font_size(&number, 0.44);
            create_writer(&mut layers.over, get_marker_palette(surface, Some(stone.colour)).neutral).draw_text(
                stone.position,
                number,
                height,
            );
        }
    }
    for marker in &static_layer.markers {
        // The normal last-move ring would cover a mark or number on the stone, so a larger ring is used.
        let has_label = || {
            is_marked(marker.position)
                || static_layer.stones.iter().any(|stone| stone.position == marker.position && stone.number.is_some())
        };
        if marker.kind == MarkerKind::LastMove && has_label() {
            create_writer(&mut layers.over, get_marker_palette(surface, marker.stone_colour).neutral).draw_ring(
                marker.position,
                0.72 * get_stone_radius(surface),
                0.04,
            );
        } else {
            markers::draw_marker(&mut layers, surface, marker);
        }
    }
    for mark in marks {
        let stone_colour =
            static_layer.stones.iter().find(|stone| stone.position.distance(mark.at) < 0.5).map(|stone| stone.colour);
        markers::draw_symbol(
            &mut layers.over,
            surface,
            mark.at,
            stone_colour,
            &mark.symbol,
            get_marker_palette(surface, stone_colour).neutral,
        );
    }
    layers
}

/// Returns the drawing layers that change with the pointer.
pub fn draw_dynamic_layer(static_layer: &StaticLayer, dynamic_layer: &DynamicLayer) -> Layers {
    let surface = static_layer.surface;
    let mut layers = Layers::default();
    let focus = get_marker_palette(surface, None).focus;
    for &edge in &dynamic_layer.edges {
        let (from, to) = get_edge_endpoints(edge, static_layer.size as f64);
        create_writer(&mut layers.under, focus).draw_line(from, to, 0.05);
    }
    for &arc in &dynamic_layer.liberty_arcs {
        let mut writer = create_writer(&mut layers.under, focus);
        // A very short arc is hard to see, so it is drawn as a dot.
        if arc.sweep < 0.05 {
            writer.draw_disc(arc.interpolate_point(0.5), 0.075);
        } else {
            writer.draw_shape(Shape::Arc { arc, width: 0.04 });
        }
    }
    if let Some(stone_preview) = dynamic_layer.preview {
        draw_preview(&mut layers, surface, stone_preview);
    }
    for link in &dynamic_layer.possible_links {
        draw_possible_link(&mut layers.under, link, focus);
    }
    for link in &dynamic_layer.links {
        draw_link(&mut layers.over, link, get_marker_palette(surface, Some(link.colour)).focus);
    }
    for marker in &dynamic_layer.markers {
        markers::draw_marker(&mut layers, surface, marker);
    }
    layers
}

/// Draws a row of dots across the gap between the stones at the ends of `link`.
fn draw_possible_link(layer: &mut Vec<ColouredShape>, link: &SceneLink, colour: Rgba) {
    const DOT_SPACING: f64 = 0.17;
    let distance = link.from.distance(link.to);
    let gap = distance - 1.0;
    let dot_count = (gap / DOT_SPACING).round() as u32;
    for index in 0..dot_count {
        let offset = 0.5 + gap * (f64::from(index) + 0.5) / f64::from(dot_count);
        create_writer(layer, colour).draw_disc(link.from.lerp(link.to, offset / distance), 0.03);
    }
}

pub fn build_blocked_area(static_layer: &StaticLayer) -> Option<BlockedArea> {
    let size = static_layer.size as f64;
    let create_rectangle = |left, bottom, right, top| {
        let corners = [(left, bottom), (right, bottom), (right, top), (left, top)];
        Shape::Polygon(corners.map(|(x, y)| Point::new(x, y)).into())
    };
    static_layer.show_blocked_area.then(|| {
        let mut shapes = vec![
            create_rectangle(0.0, 0.0, size, 0.5),
            create_rectangle(0.0, size - 0.5, size, size),
            create_rectangle(0.0, 0.0, 0.5, size),
            create_rectangle(size - 0.5, 0.0, size, size),
        ];
        shapes.extend(static_layer.stones.iter().map(|stone| Shape::Disc { centre: stone.position, radius: 1.0 }));
        let hypothetical =
            static_layer.markers.iter().filter(|marker| matches!(marker.kind, MarkerKind::ColouredGhost(_)));
        shapes.extend(hypothetical.map(|marker| Shape::Disc { centre: marker.position, radius: 1.0 }));
        BlockedArea { shapes, colour: Rgba::from_hex(0x5a2d08).scale_opacity(0.2) }
    })
}

fn get_territory_colour(colour: Colour) -> Rgba {
    match colour {
        Colour::Black => Rgba::from_hex(0x10131c).scale_opacity(0.38),
        Colour::White => Rgba::from_hex(0xf2f7ff).scale_opacity(0.6),
    }
}

/// Returns the colour of a link. It is opaque, so that overlapping links do not darken.
fn get_link_colour(colour: Colour) -> Rgba {
    match colour {
        Colour::Black => Rgba::from_hex(0x777c85),
        Colour::White => Rgba::from_hex(0xa9a397),
    }
}

fn draw_link(layer: &mut Vec<ColouredShape>, link: &SceneLink, colour: Rgba) {
    create_writer(layer, colour).draw_line(link.from, link.to, 0.04);
}

fn draw_ghost(layer: &mut Vec<ColouredShape>, surface: Surface, position: Point, opacity: f32) {
    let radius = get_stone_radius(surface);
    create_writer(layer, Rgba::from_hex(0xcfeaff).scale_opacity(0.5 * opacity)).draw_disc(position, radius);
    create_writer(layer, Rgba::from_hex(0x3f7fb0).scale_opacity(0.9 * opacity)).draw_ring(
        position,
        radius - 0.014,
        0.028,
    );
}

fn draw_preview(layers: &mut Layers, surface: Surface, StonePreview { position, colour, is_illegal }: StonePreview) {
    let opacity = if is_illegal { PREVIEW_OPACITY / 2.0 } else { PREVIEW_OPACITY };
    match colour {
        Some(colour) => layers.stones.push(StoneSprite { position, colour, opacity }),
        None => draw_ghost(&mut layers.under, surface, position, opacity),
    }
    if is_illegal {
        markers::draw_prohibition_symbol(&mut layers.over, position, 0.27, get_marker_palette(surface, None).danger);
    }
}

fn get_edge_endpoints(edge: Edge, size: f64) -> (Point, Point) {
    let origin = Point::new(0.0, 0.0);
    let far = Point::new(size, size);
    match edge {
        Edge::Left => (origin, Point::new(0.0, size)),
        Edge::Bottom => (origin, Point::new(size, 0.0)),
        Edge::Right => (Point::new(size, 0.0), far),
        Edge::Top => (Point::new(0.0, size), far),
    }
}
