//! Converts a painted scene to SVG: the stones and the shapes below and above them.

use std::f64::consts::TAU;

use super::layout::{self, Bounds, ImageLayout, PaintAttribute, SvgElement};
use super::{caption, materials};
use crate::plane::{Arc, Point};
use crate::scene::Scene;
use crate::scene::paint::{self, BlockedArea, ColouredShape, Rgba, Shape, StoneSprite};

/// The number of characters of a label that are drawn.
const MAX_LABEL_CHARS: usize = 24;

/// One drawable item of a scene. Comparing two items is much cheaper than generating their SVG.
#[derive(PartialEq)]
pub enum DrawItem {
    Shade(BlockedArea),
    Figure(ColouredShape),
    Shadow(StoneSprite),
    Piece(StoneSprite),
    Caption(SvgElement),
}

impl DrawItem {
    pub fn to_element(&self, layout: &ImageLayout) -> SvgElement {
        match self {
            DrawItem::Shade(area) => draw_shade(layout, area),
            DrawItem::Figure(shape) => draw_figure(layout, shape),
            DrawItem::Shadow(piece) => materials::draw_shadow(layout, piece),
            DrawItem::Piece(piece) => materials::draw_piece(layout, piece),
            DrawItem::Caption(content) => content.clone(),
        }
    }
}

/// Lists the items of `scene` that can change between moves, in back-to-front order.
pub fn list_draw_items(scene: &Scene) -> Vec<DrawItem> {
    let still = paint::draw_static_layer(&scene.static_layer);
    let live = paint::draw_dynamic_layer(&scene.static_layer, &scene.dynamic_layer);
    let pieces = || still.stones.iter().chain(&live.stones).copied();
    let mut items: Vec<_> = paint::build_blocked_area(&scene.static_layer).map(DrawItem::Shade).into_iter().collect();
    items.extend(still.under.into_iter().chain(live.under).map(DrawItem::Figure));
    items.extend(pieces().filter(|piece| piece.opacity >= 1.0).map(DrawItem::Shadow));
    items.extend(pieces().map(DrawItem::Piece));
    items.extend(still.over.into_iter().chain(live.over).map(DrawItem::Figure));
    items.extend(caption::draw_players_and_status(&scene.static_layer.caption).map(DrawItem::Caption));
    items
}

pub fn draw_position(layout: &ImageLayout, scene: &Scene) -> String {
    list_draw_items(scene).iter().map(|item| item.to_element(layout).svg).collect()
}

fn draw_shade(
    layout: &ImageLayout,
    &BlockedArea { ref shapes, colour: Rgba([red, green, blue, opacity]) }: &BlockedArea,
) -> SvgElement {
    let origin = layout.origin;
    let side = layout.side;
    let colour = Rgba([red, green, blue, u8::MAX]);
    let shapes: String =
        shapes.iter().cloned().map(|shape| draw_figure(layout, &ColouredShape { shape, colour }).svg).collect();
    let svg = format!(
        "<clipPath id=\"field\"><path d=\"M{origin:.2} {origin:.2}h{side:.2}v{side:.2}h-{side:.2}z\"/></clipPath>\
         <g clip-path=\"url(#field)\" opacity=\"{:.3}\">\n{shapes}</g>\n",
        f64::from(opacity) / 255.0
    );
    SvgElement { svg, bounds: Bounds { left: origin, top: origin, right: origin + side, bottom: origin + side } }
}

pub fn draw_figure(layout: &ImageLayout, ColouredShape { shape, colour }: &ColouredShape) -> SvgElement {
    let fill = PaintAttribute("fill", *colour);
    let scale = layout.scale;
    let stroke = |width: f64| {
        format!(r#"fill="none" {} stroke-width="{:.2}""#, PaintAttribute("stroke", *colour), width * scale)
    };
    let circle = |centre, radius: f64, paint: String| {
        let (x, y) = layout.to_page_coordinates(centre);
        format!("<circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{:.2}\" {paint}/>\n", radius * scale)
    };
    let path = |data: String, paint: String| format!("<path d=\"{data}\" {paint}/>\n");
    let create_bounds = |centre, extent: f64| Bounds::from_centre(layout.to_page_coordinates(centre), extent * scale);
    let (svg, bounds) = match *shape {
        Shape::Disc { centre, radius } => (circle(centre, radius, fill.to_string()), create_bounds(centre, radius)),
        Shape::Ring { centre, radius, width } => {
            (circle(centre, radius, stroke(width)), create_bounds(centre, radius + width))
        }
        Shape::Line { from, to, width } => (
            path(format_polyline(layout, &[from, to]), stroke(width)),
            create_bounds(from, width).union(create_bounds(to, width)),
        ),
        Shape::Arc { arc, width } => {
            (path(format_arc(layout, arc), stroke(width)), create_bounds(arc.centre, 1.0 + width))
        }
        Shape::Polygon(ref corners) => {
            let bounds = corners.iter().map(|&corner| create_bounds(corner, 0.0)).reduce(Bounds::union);
            let paint = format!(r#"{fill} shape-rendering="crispEdges""#);
            (path(format_polyline(layout, corners), paint), bounds.unwrap_or(create_bounds(Point::default(), 0.0)))
        }
        Shape::Text { centre, ref text, height } => {
            let content: String = text.chars().take(MAX_LABEL_CHARS).collect();
            let attributes = format_args!(r#"text-anchor="middle" {fill}"#);
            let extent = height * (1.0 + 0.6 * content.chars().count() as f64);
            (
                layout::draw_text(layout.to_page_coordinates(centre), height * scale, attributes, &content),
                create_bounds(centre, extent),
            )
        }
    };
    SvgElement { svg, bounds }
}

fn format_polyline(layout: &ImageLayout, points: &[Point]) -> String {
    let pairs: Vec<_> =
        points.iter().map(|&point| layout.to_page_coordinates(point)).map(|(x, y)| format!("{x:.2} {y:.2}")).collect();
    format!("M{}", pairs.join(" "))
}

/// Formats `arc` as path data in segments of at most 90 degrees, because one SVG arc cannot be a full circle.
fn format_arc(layout: &ImageLayout, arc: Arc) -> String {
    let segment_count = (4.0 * arc.sweep / TAU).ceil().clamp(1.0, 4.0);
    let radius = layout.scale;
    let format_segment = |index: u32| {
        let (x, y) = layout.to_page_coordinates(arc.interpolate_point(f64::from(index) / segment_count));
        format!("A{radius:.2} {radius:.2} 0 0 0 {x:.2} {y:.2}")
    };
    format_polyline(layout, &[arc.interpolate_point(0.0)])
        + &(1..=segment_count as u32).map(format_segment).collect::<String>()
}
