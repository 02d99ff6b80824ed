//! Converts the scene's shapes and stones to triangle fans for the shaders.

use macroquad::math::{Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::PixelProjection;
use super::animation::StonePose;
use super::fan::{ShaderKind, TriangleFan};
use crate::plane::{Arc, Point};
use crate::rules::{Colour, Surface};
use crate::scene::paint::{self, BlockedArea, ColouredShape, Layers, Rgba, Shape};

/// Half the width of an antialiased edge, in pixels.
const ANTIALIAS_HALF_WIDTH: f32 = 0.7;
/// The zoom, in pixels per stone diameter, at which strokes and dots stop growing, so that they do not hide detail.
const MAX_STROKE_SCALE: f64 = 140.0;
/// The largest radius, in stone diameters, of a disc that is scaled like a stroke.
const MAX_DOT_RADIUS: f64 = 0.11;
const SUBPIXEL_OFFSETS: [Vec2; 3] = [vec2(-0.33, -0.11), vec2(0.0, 0.33), vec2(0.33, -0.33)];
const SHADOW_COLOUR: Rgba = Rgba::from_hex(0x1c0e02);
const QUAD_CORNERS: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];

pub struct MeshBuilder {
    projection: PixelProjection,
    surface: Surface,
    shader: ShaderKind,
    /// The fans that have been added, in drawing order.
    pub fans: Vec<TriangleFan>,
}

impl MeshBuilder {
    pub fn new(projection: PixelProjection, surface: Surface) -> Self {
        Self { projection, surface, shader: ShaderKind::Stroke, fans: Vec::new() }
    }

    /// Adds the empty board, and fills the rest of the area with `backdrop`.
    pub fn add_board(&mut self, backdrop: Rgba) {
        self.shader = ShaderKind::Board;
        let area = self.projection.area;
        self.add_quad(area.center(), Vec2::X * area.w / 2.0, Vec2::Y * area.h / 2.0, Vec2::ZERO, Vec4::ZERO, backdrop);
    }

    /// Adds `shapes` with lines and discs snapped to whole pixels, so that all grid lines have the same width.
    pub fn add_grid_shapes(&mut self, shapes: &[ColouredShape]) {
        self.shader = ShaderKind::Stroke;
        let mut is_odd_width = true;
        for (index, coloured_shape) in shapes.iter().enumerate() {
            let snap_to_pixel =
                |position: Vec2, is_odd_width| if is_odd_width { position.floor() + 0.5 } else { position.round() };
            match coloured_shape.shape {
                Shape::Line { from, to, width } => {
                    let width = self.scale_stroke_width(width).round().max(1.0);
                    let [from, to] = [from, to]
                        .map(|position| snap_to_pixel(self.projection.to_pixel(position), width % 2.0 == 1.0));
                    is_odd_width = if index == 0 { width % 2.0 == 1.0 } else { is_odd_width };
                    self.add_stroke(from, to, vec3(0.0, width / 2.0, 0.5), coloured_shape.colour);
                }
                Shape::Disc { centre, radius } => {
                    let centre = snap_to_pixel(self.projection.to_pixel(centre), is_odd_width);
                    self.add_stroke(
                        centre,
                        centre,
                        vec3(0.0, self.scale_stroke_width(radius), ANTIALIAS_HALF_WIDTH),
                        coloured_shape.colour,
                    );
                }
                _ => self.add_shape(&coloured_shape.shape, coloured_shape.colour),
            }
        }
    }

    pub fn add_shapes(&mut self, shapes: &[ColouredShape]) {
        self.shader = ShaderKind::Stroke;
        for coloured_shape in shapes {
            self.add_shape(&coloured_shape.shape, coloured_shape.colour);
        }
    }

    pub fn add_layers(&mut self, layers: &Layers) {
        self.add_shapes(&layers.under);
        self.add_stones(&layers.stones.iter().map(StonePose::from).collect::<Vec<_>>());
        self.add_shapes(&layers.over);
    }

    pub fn add_blocked_area(&mut self, blocked_area: &BlockedArea) {
        self.shader = ShaderKind::Shade;
        for shape in &blocked_area.shapes {
            self.add_shape(shape, blocked_area.colour);
        }
    }

    /// Adds `stones` with their shadows. All shadows are added first, so that none covers an adjacent stone.
    pub fn add_stones(&mut self, stones: &[StonePose]) {
        let radius = self.projection.to_pixel_length(paint::get_stone_radius(self.surface));
        let is_flat = self.surface == Surface::Felt;
        self.shader = ShaderKind::Stroke;
        for stone in stones.iter().filter(|stone| stone.shadow > 0.0) {
            let shadow_offset = radius * (if is_flat { 0.1 } else { 0.15 } + 0.45 * stone.height);
            let centre = self.projection.to_pixel(stone.position) + shadow_offset * vec2(0.6, 1.0);
            let parameters = vec3(0.0, 0.97 * radius * stone.width.sqrt(), 1.5 * shadow_offset);
            self.add_stroke(
                centre,
                centre,
                parameters,
                SHADOW_COLOUR.scale_opacity(0.52 * stone.shadow * (1.0 - 0.5 * stone.height)),
            );
        }
        self.shader = ShaderKind::Stone;
        for stone in stones {
            let radius = radius * (1.0 + 0.14 * stone.height);
            let centre = self.projection.to_pixel(stone.position) - Vec2::Y * 0.2 * radius * stone.height;
            let grain_seed = (stone.position.x * 7.31 + stone.position.y * 3.77).fract() as f32;
            let parameters = vec4((stone.colour == Colour::White).into(), radius, grain_seed, is_flat.into());
            let half_extent = radius + 1.0;
            let colour = Rgba::from_hex(0).scale_opacity(stone.opacity);
            let x_axis = Vec2::X * half_extent * stone.width;
            let y_axis = Vec2::Y * half_extent;
            self.add_quad(centre, x_axis, y_axis, Vec2::splat(half_extent / radius), parameters, colour);
        }
    }

    fn scale_stroke_width(&self, units: f64) -> f32 {
        (units
            * self
                .projection
                .get_pixels_per_unit()
                .min(MAX_STROKE_SCALE * f64::from(macroquad::window::screen_dpi_scale()))) as f32
    }

    fn compute_half_width(&self, width: f64) -> f32 {
        self.scale_stroke_width(width).max(1.0) / 2.0
    }

    fn add_shape(&mut self, shape: &Shape, colour: Rgba) {
        let projection = self.projection;
        let (from, to, radius, half_width) = match *shape {
            Shape::Disc { centre, radius } if radius <= MAX_DOT_RADIUS => {
                (centre, centre, 0.0, self.scale_stroke_width(radius))
            }
            Shape::Disc { centre, radius } => (centre, centre, 0.0, projection.to_pixel_length(radius)),
            Shape::Ring { centre, radius, width } => {
                (centre, centre, projection.to_pixel_length(radius), self.compute_half_width(width))
            }
            Shape::Line { from, to, width } => (from, to, 0.0, self.compute_half_width(width)),
            Shape::Arc { arc, width } => return self.add_arc(arc, width, colour),
            Shape::Polygon(ref corners) => return self.add_polygon(corners, colour),
            // Text is drawn by egui, which has the fonts.
            Shape::Text { .. } => return,
        };
        self.add_stroke(
            projection.to_pixel(from),
            projection.to_pixel(to),
            vec3(radius, half_width, ANTIALIAS_HALF_WIDTH),
            colour,
        );
    }

    fn add_arc(&mut self, arc: Arc, width: f64, colour: Rgba) {
        // The chord count keeps each chord within an eighth of a pixel of the arc.
        let chord_count = (arc.sweep * self.projection.get_pixels_per_unit().sqrt()).ceil().max(1.0);
        for chord in 0..chord_count as usize {
            let [from, to] = [chord, chord + 1].map(|end| arc.interpolate_point(end as f64 / chord_count));
            self.add_shape(&Shape::Line { from, to, width }, colour);
        }
    }

    /// Adds a polygon in several translucent passes with subpixel offsets, which antialiases its edges without leaving
    /// seams between adjacent polygons.
    fn add_polygon(&mut self, corners: &[Point], colour: Rgba) {
        let projection = self.projection;
        let solid_parameters = vec4(0.0, 0.0, 2.0, ANTIALIAS_HALF_WIDTH);
        let Rgba([red, green, blue, opacity]) = colour;
        // Axis-aligned edges need no antialiasing. The shade shader cannot accumulate passes, and has only such edges.
        let is_axis_aligned = corners.windows(2).all(|pair| pair[0].x == pair[1].x || pair[0].y == pair[1].y);
        let offsets: &[Vec2] = if is_axis_aligned && corners.len() == 4 { &[Vec2::ZERO] } else { &SUBPIXEL_OFFSETS };
        let pass_opacity = 1.0 - (1.0 - f32::from(opacity) / 255.0).powf(1.0 / offsets.len() as f32);
        let pass_colour = Rgba([red, green, blue, (255.0 * pass_opacity).round() as u8]);
        for &offset in offsets {
            for pair in corners.windows(2).skip(1) {
                self.add_fan(
                    [corners[0], pair[0], pair[1]].map(|position| (projection.to_pixel(position) + offset, Vec2::ZERO)),
                    solid_parameters,
                    pass_colour,
                );
            }
        }
    }

    /// Adds a line, disc or ring. `parameters` holds the ring's radius, the half width and the half blur, in pixels.
    fn add_stroke(&mut self, from: Vec2, to: Vec2, parameters: Vec3, colour: Rgba) {
        let half_length = from.distance(to) / 2.0;
        let half_extent = parameters.x + parameters.y + parameters.z;
        let x_axis = (to - from).try_normalize().unwrap_or(Vec2::X);
        let extent = vec2(half_length + half_extent, half_extent);
        let parameters = vec4(half_length, parameters.x, parameters.y, parameters.z);
        self.add_quad((from + to) / 2.0, x_axis * extent.x, x_axis.perp() * extent.y, extent, parameters, colour);
    }

    /// Adds a quad unless it is outside the area. The shader's local coordinates range from `-extent` to `extent`.
    fn add_quad(&mut self, centre: Vec2, x_axis: Vec2, y_axis: Vec2, extent: Vec2, parameters: Vec4, colour: Rgba) {
        let area = self.projection.area;
        let half_extent = x_axis.abs() + y_axis.abs();
        if (centre - area.center()).abs().cmple(area.size() / 2.0 + half_extent).all() {
            self.add_fan(
                QUAD_CORNERS.map(|sign| (centre + sign.x * x_axis + sign.y * y_axis, sign * extent)),
                parameters,
                colour,
            );
        }
    }

    fn add_fan<const N: usize>(&mut self, corners: [(Vec2, Vec2); N], parameters: Vec4, colour: Rgba) {
        self.fans.push(TriangleFan { shader: self.shader, corners: corners.into_iter().collect(), parameters, colour });
    }
}
