//! Rasterises the filled shapes: the board, its tints, and stones that are larger than one glyph.

use super::canvas::Canvas;
use super::{CellProjection, markers};
use crate::plane::Point;
use crate::record::is_on_board;
use crate::rules::{Colour, Surface};
use crate::scene::paint::{self, Rgba, Shape, StoneSprite, palette};
use crate::scene::{Scene, StaticLayer};
use crate::terminal::theme::{TerminalTheme, blend_colours};

const GHOST_COLOUR: Rgba = Rgba::from_hex(0xa9d3f5);
const CURSOR_COLOUR: Rgba = Rgba::from_hex(0x4a97e6);
const HEATMAP_COLOUR: Rgba = Rgba::from_hex(0x6fbf7f);

/// The heatmap value above which a point is highlighted.
const HEATMAP_THRESHOLD: f32 = 0.3;

/// The radius of the disc that joins two linked stones at scales where a thin line would be invisible.
const CONNECTOR_RADIUS: f64 = 0.24;
/// The scale, in columns per stone, from which a link is drawn only as a line.
const MAX_CONNECTOR_SCALE: f64 = 24.0;

pub fn rasterise_scene(scene: &Scene, projection: CellProjection, theme: TerminalTheme) -> Canvas {
    let static_layer = &*scene.static_layer;
    let has_dark_border = theme == TerminalTheme::Colours16 && static_layer.surface != Surface::Lines;
    let mut canvas = Canvas::new(
        projection,
        if has_dark_border { palette::BLACK_STONE } else { palette::get_border_colour(static_layer.surface) },
    );
    match static_layer.surface {
        _ if theme == TerminalTheme::NoColour => return canvas,
        Surface::Plane => draw_plane(&mut canvas, scene, projection, theme),
        Surface::Lines => {}
        Surface::Felt => canvas.fill_region(&get_board_corners(static_layer), 1.0, palette::FELT, |_| true),
    }
    if !markers::has_glyph_stones(static_layer.surface, projection, theme) {
        if static_layer.surface != Surface::Plane {
            draw_squares(&mut canvas, scene, theme);
        }
        draw_stones(&mut canvas, scene, projection, theme);
    }
    canvas
}

fn get_board_corners(static_layer: &StaticLayer) -> [Point; 2] {
    [Point::default(), Point::new(static_layer.size as f64, static_layer.size as f64)]
}

fn draw_plane(canvas: &mut Canvas, scene: &Scene, projection: CellProjection, theme: TerminalTheme) {
    let static_layer = &*scene.static_layer;
    canvas.fill_region(&get_board_corners(static_layer), 0.0, palette::WOOD, |position| {
        is_on_board(position, static_layer.size)
    });
    if let Some(shade) = paint::build_blocked_area(static_layer) {
        // The colour is opaque so that overlaps do not darken. With 256 colours it must be darker to be visible.
        let colour = blend_colours(
            palette::WOOD,
            shade.colour.scale_opacity(if theme == TerminalTheme::Colours256 { 1.6 } else { 1.0 }),
        );
        for shape in &shade.shapes {
            fill_shape(canvas, static_layer, shape, colour);
        }
    }
    if static_layer.analysis.ownership.is_some() {
        draw_heatmap(canvas, static_layer);
    } else {
        for territory in paint::draw_static_layer(static_layer)
            .under
            .iter()
            .filter(|figure| matches!(figure.shape, Shape::Polygon(_)))
        {
            fill_shape(canvas, static_layer, &territory.shape, territory.colour);
        }
    }
    for edge in &scene.dynamic_layer.edges {
        let ends = get_board_corners(static_layer).map(|corner| edge.project_point(corner, static_layer.size));
        canvas.fill_region(
            &ends,
            1.0 / projection.scale,
            palette::get_marker_palette(static_layer.surface, None).focus,
            |position| !is_on_board(position, static_layer.size),
        );
    }
}

/// Draws the ownership and the heatmap in flat colours, because a cell can display only two.
fn draw_heatmap(canvas: &mut Canvas, static_layer: &StaticLayer) {
    for colour in Colour::BOTH {
        canvas.fill_region(&get_board_corners(static_layer), 0.0, compute_ownership_colour(colour), |position| {
            static_layer.analysis.predict_owner(position) == Some(colour)
        });
    }
    canvas.fill_region(&get_board_corners(static_layer), 0.0, HEATMAP_COLOUR, |position| {
        is_above_heat_threshold(static_layer, position)
    });
}

/// Returns whether the bot's heatmap exceeds `HEATMAP_THRESHOLD` at `position`.
pub fn is_above_heat_threshold(static_layer: &StaticLayer, position: Point) -> bool {
    static_layer.analysis.policy.as_ref().is_some_and(|heat| heat.get_value_at(position) > HEATMAP_THRESHOLD)
}

/// Draws the background squares of a large grid. An Othello board is chequered, because a line would need a whole row.
fn draw_squares(canvas: &mut Canvas, scene: &Scene, theme: TerminalTheme) {
    let static_layer = &*scene.static_layer;
    if static_layer.surface == Surface::Felt {
        let alternate_colour = Rgba::from_hex(if theme == TerminalTheme::TrueColour { 0x2a8f5d } else { 0x005f1f });
        canvas.fill_region(&get_board_corners(static_layer), 0.0, alternate_colour, |position| {
            (position.x as usize + position.y as usize).is_multiple_of(2)
        });
    }
    for (position, colour) in iter_owned_points(static_layer) {
        canvas.fill_square(position, 0.5, compute_ownership_colour(colour));
    }
    if let Some(position) = markers::find_cursor(scene) {
        canvas.fill_square(position, 0.5, CURSOR_COLOUR);
    }
    for marker in markers::iter_markers(scene).filter(|marker| markers::is_painted(marker, static_layer.surface)) {
        canvas.fill_square(marker.position, 0.25, palette::BLACK_STONE.scale_opacity(0.45));
    }
}

pub fn compute_ownership_colour(owner: Colour) -> Rgba {
    blend_colours(
        palette::WOOD,
        palette::get_stone_colour(owner).scale_opacity(if owner == Colour::Black { 0.35 } else { 0.55 }),
    )
}

fn draw_stones(canvas: &mut Canvas, scene: &Scene, projection: CellProjection, theme: TerminalTheme) {
    let static_layer = &*scene.static_layer;
    let radius = match static_layer.surface {
        Surface::Plane => 0.5,
        // In 4 x 2 cells, any other radius renders as an asymmetric or square shape.
        _ if projection.scale == 4.0 => 0.4,
        _ => 0.46,
    };
    for &position in &static_layer.ghosts {
        canvas.fill_disc(position, radius, GHOST_COLOUR);
    }
    if let Some(ghost) = scene.dynamic_layer.preview.filter(|preview| preview.colour.is_none()) {
        canvas.fill_disc(ghost.position, radius, GHOST_COLOUR.scale_opacity(0.6));
    }
    for StoneSprite { position, colour, opacity } in iter_painted_stones(scene) {
        canvas.fill_disc(position, radius, palette::get_stone_colour(colour).scale_opacity(opacity));
    }
    draw_connectors(canvas, static_layer, projection);
    for (position, tint) in
        markers::iter_markers(scene).filter_map(|marker| Some((marker.position, markers::get_tint(marker, theme)?)))
    {
        canvas.fill_disc(position, radius, tint);
    }
}

/// Returns the stones of both layers of `scene`, including previewed and suggested ones.
pub fn iter_painted_stones(scene: &Scene) -> impl Iterator<Item = StoneSprite> {
    paint::draw_static_layer(&scene.static_layer)
        .stones
        .into_iter()
        .chain(paint::draw_dynamic_layer(&scene.static_layer, &scene.dynamic_layer).stones)
}

/// Returns the grid points that are scored or predicted as territory, with their owners.
pub fn iter_owned_points(static_layer: &StaticLayer) -> impl Iterator<Item = (Point, Colour)> {
    let squares = static_layer.territory.iter().filter(|region| region.outline.len() == 4);
    let expected = Point::iter_lattice(static_layer.size)
        .filter_map(|position| Some((position, static_layer.analysis.predict_owner(position)?)));
    squares.map(|region| (region.outline[0].midpoint(region.outline[2]), region.colour)).chain(expected)
}

fn draw_connectors(canvas: &mut Canvas, static_layer: &StaticLayer, projection: CellProjection) {
    let dead: Vec<_> = static_layer.stones.iter().filter(|stone| stone.is_dead).map(|stone| stone.position).collect();
    for link in
        static_layer.links.iter().filter(|link| projection.scale < MAX_CONNECTOR_SCALE && !dead.contains(&link.from))
    {
        canvas.fill_disc(link.from.midpoint(link.to), CONNECTOR_RADIUS, palette::get_stone_colour(link.colour));
    }
}

fn fill_shape(canvas: &mut Canvas, static_layer: &StaticLayer, shape: &Shape, colour: Rgba) {
    match shape {
        &Shape::Disc { centre, radius } => {
            canvas.fill_region(&[centre], radius, colour, |position| {
                position.is_within(radius, centre) && is_on_board(position, static_layer.size)
            });
        }
        Shape::Polygon(corners) => canvas.fill_region(corners, 0.0, colour, |position| is_inside(corners, position)),
        _ => {}
    }
}

/// Returns whether `position` is inside the polygon `corners`. A point on a shared edge is inside exactly one polygon.
pub fn is_inside(corners: &[Point], position: Point) -> bool {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let is_crossed = |&(a, b): &(&Point, &Point)| {
        (a.y > position.y) != (b.y > position.y) && position.x < a.x + (b.x - a.x) * (position.y - a.y) / (b.y - a.y)
    };
    sides.filter(is_crossed).count() % 2 == 1
}
