//! Converts between board coordinates and the pixels of an area of the window.

use macroquad::math::{DVec2, Rect, Vec2};

use crate::app::{Camera, Projection, Viewport};
use crate::plane::Point;
use crate::rules::Surface;
use crate::scene::{StaticLayer, paint};

/// The fraction of the area that an unzoomed board fills. The remainder is for the board's thickness and shadow.
const BOARD_FILL_FRACTION: f64 = 0.935;

/// Maps board coordinates to physical pixels, which are counted from the window's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelProjection {
    pub area: Rect,
    projection: Projection,
}

impl PixelProjection {
    pub fn new(area: Rect, static_layer: &StaticLayer, camera: &Camera) -> Self {
        let size = static_layer.size as f64;
        let side = f64::from(area.w.min(area.h)).max(1.0);
        let max_unit =
            BOARD_FILL_FRACTION * side / (size + 2.0 * paint::compute_margin(static_layer.surface, static_layer.size));
        // Grid lines look evenly spaced only if their spacing is a whole number of pixels.
        let unit = if static_layer.surface != Surface::Plane && max_unit > 20.0 { max_unit.floor() } else { max_unit };
        // The viewport is raised by half the board's thickness.
        let top = f64::from(area.y) - 0.006 * side;
        let viewport = Viewport { left: area.x.into(), top, width: area.w.into(), height: area.h.into() };
        Self { area, projection: camera.compute_projection(viewport, (side / unit - size) / 2.0) }
    }

    pub fn to_pixel(self, position: Point) -> Vec2 {
        DVec2::from(self.projection.to_screen(position)).as_vec2()
    }

    pub fn to_board_point(self, pixel: Vec2) -> Point {
        self.projection.to_board(pixel.as_dvec2().into())
    }

    /// Returns the number of pixels per stone diameter.
    pub fn get_pixels_per_unit(&self) -> f64 {
        self.projection.get_scale()
    }

    pub fn to_pixel_length(self, units: f64) -> f32 {
        (units * self.get_pixels_per_unit()) as f32
    }
}
