//! The visible region of the board, and its mapping to a frontend's pixels or cells.

use nalgebra::{Point2, Similarity2, Vector2};

use crate::plane::Point;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    board_size: f64,
    centre: Point2<f64>,
    zoom: f64,
}

/// The rectangle that the board is drawn in, with `y` down, in any square unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

/// Converts between board units and viewport units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    /// The transform from the board with `y` negated, because a similarity cannot represent a reflection.
    board_to_screen: Similarity2<f64>,
}

impl Camera {
    /// The minimum visible width in stone diameters. At this zoom a gap of 0.001 spans a fiftieth of the viewport.
    const MIN_VISIBLE_WIDTH: f64 = 0.05;

    pub fn new(board_size: usize) -> Self {
        let board_size = board_size as f64;
        Self { board_size, centre: Point2::new(board_size / 2.0, board_size / 2.0), zoom: 1.0 }
    }

    /// Returns the zoom factor. At 1 the whole board is visible.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    pub fn get_centre(&self) -> Point {
        Point::from_vector(self.centre)
    }

    /// Returns the projection onto `viewport`. `margin` is the padding around the whole board, in board units.
    pub fn compute_projection(&self, viewport: Viewport, margin: f64) -> Projection {
        let scale = viewport.width.min(viewport.height).max(1.0) / (self.board_size + 2.0 * margin) * self.zoom;
        let viewport_centre = Vector2::new(viewport.left + viewport.width / 2.0, viewport.top + viewport.height / 2.0);
        Projection {
            board_to_screen: Similarity2::new(viewport_centre - flip_y(self.centre).coords * scale, 0.0, scale),
        }
    }

    /// Scales the zoom by `factor`, keeping `fixed_point` stationary on the screen unless the view would leave the
    /// board.
    pub(in crate::app) fn zoom_by(&mut self, factor: f64, fixed_point: Point) {
        let zoom = (self.zoom * factor).clamp(1.0, self.board_size / Self::MIN_VISIBLE_WIDTH);
        let centre = fixed_point.to_vector() + (self.centre - fixed_point.to_vector()) * (self.zoom / zoom);
        self.zoom = zoom;
        self.set_centre(centre);
    }

    /// Pans so that `grab_point` moves to the screen position of `to`.
    pub(in crate::app) fn pan(&mut self, grab_point: Point, to: Point) {
        self.set_centre(self.centre + (grab_point.to_vector() - to.to_vector()));
    }

    /// Pans by the minimum distance that puts `position` within the central 80% of the view.
    pub(in crate::app) fn scroll_into_view(&mut self, position: Point) {
        let max_offset = 0.4 * self.board_size / self.zoom;
        let offset = (self.centre - position.to_vector()).map(|coordinate| coordinate.clamp(-max_offset, max_offset));
        self.set_centre(position.to_vector() + offset);
    }

    fn set_centre(&mut self, centre: Point2<f64>) {
        let inset = self.board_size / 2.0 / self.zoom;
        self.centre = centre.map(|coordinate| coordinate.clamp(inset, self.board_size - inset));
    }
}

impl Projection {
    pub fn to_screen(self, position: Point) -> [f64; 2] {
        (self.board_to_screen * flip_y(position.to_vector())).into()
    }

    pub fn to_board(self, pixel: [f64; 2]) -> Point {
        Point::from_vector(flip_y(self.board_to_screen.inverse_transform_point(&pixel.into())))
    }

    /// Returns the diameter of a stone in viewport units.
    pub fn get_scale(self) -> f64 {
        self.board_to_screen.scaling()
    }
}

fn flip_y(point: Point2<f64>) -> Point2<f64> {
    Point2::new(point.x, -point.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEWPORT: Viewport = Viewport { left: 20.0, top: 10.0, width: 1200.0, height: 1000.0 };

    #[test]
    fn projection_centres_board_with_origin_at_bottom_left() {
        let projection = Camera::new(9).compute_projection(VIEWPORT, 0.5);
        assert_eq!(projection.to_screen(Point::new(0.0, 0.0)), [170.0, 960.0]);
        assert_eq!(projection.to_board([620.0, 510.0]), Point::new(4.5, 4.5));
    }

    #[test]
    fn zoom_keeps_fixed_point_and_resolves_small_gaps() {
        let mut camera = Camera::new(52);
        let position = Point::new(3.25, 40.5);
        let pixel_before = camera.compute_projection(VIEWPORT, 0.5).to_screen(position);
        for _ in 0..100 {
            camera.zoom_by(1.3, position);
        }
        let projection = camera.compute_projection(VIEWPORT, 0.5);
        assert!(projection.to_board(pixel_before).distance(position) < 1e-9);
        assert!(projection.get_scale() * 0.001 > 10.0);
    }

    #[test]
    fn zoom_out_restores_full_board_after_pan() {
        let mut camera = Camera::new(9);
        camera.zoom_by(4.0, Point::new(1.0, 1.0));
        camera.pan(Point::new(100.0, 1.0), Point::new(1.0, 1.0));
        assert_eq!(camera.get_centre().x, 9.0 - 9.0 / 8.0);
        camera.zoom_by(0.01, Point::new(8.0, 2.0));
        assert_eq!(camera, Camera::new(9));
    }
}
