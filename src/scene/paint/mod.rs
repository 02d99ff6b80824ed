//! Converts a scene to coloured shapes in board units, so that the window and exported images look the same.
//!
//! From bottom to top, a frontend draws the background, [`draw_board_markings`], the [`BlockedArea`], and then the
//! layers of [`draw_static_layer`] and [`draw_dynamic_layer`]: both `under`, both `stones`, both `over`. The frontend
//! draws the callout itself, because its size does not scale with the board.

mod board_markings;
mod heatmap;
mod markers;
mod overlays;
pub mod palette;

pub use board_markings::{compute_margin, draw_board_markings, get_stone_radius};
pub use overlays::{build_blocked_area, draw_dynamic_layer, draw_static_layer};

use crate::plane::{Arc, Point};
use crate::rules::Colour;

/// An sRGB colour with non-premultiplied alpha: red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgba(pub [u8; 4]);

impl Rgba {
    /// Returns the opaque colour `0xRRGGBB`.
    pub const fn from_hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    /// Returns this colour with its opacity multiplied by `fraction`.
    pub const fn scale_opacity(self, fraction: f32) -> Self {
        let [red, green, blue, opacity] = self.0;
        Self([red, green, blue, (opacity as f32 * fraction) as u8])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Disc {
        centre: Point,
        radius: f64,
    },
    /// A circle outline. `radius` is measured to the centre of the stroke.
    Ring {
        centre: Point,
        radius: f64,
        width: f64,
    },
    /// A line segment with round caps.
    Line {
        from: Point,
        to: Point,
        width: f64,
    },
    /// An arc with round caps. Its sweep is never zero.
    Arc {
        arc: Arc,
        width: f64,
    },
    /// A convex polygon. Polygons share edges, so anti-aliasing them would leave visible seams.
    Polygon(Vec<Point>),
    /// Text centred on `centre`, with font size `height`. It may be arbitrary user text.
    Text {
        centre: Point,
        text: String,
        height: f64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColouredShape {
    pub shape: Shape,
    pub colour: Rgba,
}

/// A stone or an Othello disc with the radius from [`get_stone_radius`]. It casts a shadow only if it is opaque.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoneSprite {
    pub position: Point,
    pub colour: Colour,
    pub opacity: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers {
    pub under: Vec<ColouredShape>,
    pub stones: Vec<StoneSprite>,
    pub over: Vec<ColouredShape>,
}

/// The area where a centre cannot be placed: the union of `shapes`, clipped to the board, in one uniform colour.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockedArea {
    /// The shapes, which are only discs and polygons.
    pub shapes: Vec<Shape>,
    pub colour: Rgba,
}

/// Appends shapes of one colour to a layer.
struct LayerWriter<'a> {
    layer: &'a mut Vec<ColouredShape>,
    colour: Rgba,
}

fn create_writer(layer: &mut Vec<ColouredShape>, colour: Rgba) -> LayerWriter<'_> {
    LayerWriter { layer, colour }
}

impl LayerWriter<'_> {
    fn draw_shape(&mut self, shape: Shape) -> &mut Self {
        self.layer.push(ColouredShape { shape, colour: self.colour });
        self
    }

    fn draw_disc(&mut self, centre: Point, radius: f64) -> &mut Self {
        self.draw_shape(Shape::Disc { centre, radius })
    }

    fn draw_ring(&mut self, centre: Point, radius: f64, width: f64) -> &mut Self {
        self.draw_shape(Shape::Ring { centre, radius, width })
    }

    fn draw_line(&mut self, from: Point, to: Point, width: f64) -> &mut Self {
        self.draw_shape(Shape::Line { from, to, width })
    }

    fn draw_text(&mut self, centre: Point, text: impl Into<String>, height: f64) -> &mut Self {
        self.draw_shape(Shape::Text { centre, text: text.into(), height })
    }

    /// Draws a polyline through `offsets`, which are relative to `centre`.
    fn draw_path(&mut self, centre: Point, offsets: &[(f64, f64)], width: f64) -> &mut Self {
        for pair in offsets.windows(2) {
            self.draw_line(offset_point(centre, pair[0]), offset_point(centre, pair[1]), width);
        }
        self
    }

    fn draw_cross(&mut self, centre: Point, half_width: f64, width: f64) -> &mut Self {
        self.draw_path(centre, &[(-half_width, -half_width), (half_width, half_width)], width);
        self.draw_path(centre, &[(-half_width, half_width), (half_width, -half_width)], width)
    }
}

fn offset_point(position: Point, (dx, dy): (f64, f64)) -> Point {
    Point::new(position.x + dx, position.y + dy)
}

#[cfg(test)]
mod tests;
