//! Divides the window into the sidebar on the left, the panel on the right, and the board between them.

use macroquad::math::{Rect, Vec2};

/// The width of the sidebar. This and the following constants are in points.
pub const SIDEBAR_WIDTH: f32 = 66.0;
const PANEL_WIDTH: f32 = 318.0;
/// Width that a square board does not need goes to the study column, and up to this much of it to the panel.
const MAX_EXTRA_PANEL_WIDTH: f32 = 62.0;
const STUDY_WIDTH_RANGE: std::ops::RangeInclusive<f32> = 260.0..=620.0;
/// In a window smaller than this, the interface is scaled down so that nothing is clipped.
const MIN_UNSCALED_SIZE: Vec2 = Vec2::new(860.0, 620.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindowLayout {
    /// The number of physical pixels per point.
    pub scale: f32,
    /// The window's bounds. This rectangle and `board` are in physical pixels.
    pub window: Rect,
    pub board: Rect,
    /// The width of the side panel, in points.
    pub panel_width: f32,
    /// The width of the study column, in points; 0 if the window is too narrow for it.
    pub study_width: f32,
}

impl WindowLayout {
    pub fn new(pixels: Vec2, display_scale: f32) -> Self {
        let pixels = pixels.max(Vec2::ONE);
        // The scale is quantised to eighths, because each new scale rasterises all glyphs again.
        let max_scale = ((pixels / MIN_UNSCALED_SIZE).min_element() * 8.0).floor() / 8.0;
        let scale = display_scale.min(max_scale).max(0.5);
        let spare_width = ((pixels.x - pixels.y) / scale - SIDEBAR_WIDTH - PANEL_WIDTH).floor().max(0.0);
        let study_width =
            if spare_width >= *STUDY_WIDTH_RANGE.start() { spare_width.min(*STUDY_WIDTH_RANGE.end()) } else { 0.0 };
        let panel_width = PANEL_WIDTH + (spare_width - study_width).min(MAX_EXTRA_PANEL_WIDTH);
        let (left, right) = ((SIDEBAR_WIDTH * scale).floor(), (pixels.x - (panel_width + study_width) * scale).ceil());
        let board = Rect::new(left, 0.0, (right - left).max(1.0), pixels.y);
        Self { scale, window: Rect::new(0.0, 0.0, pixels.x, pixels.y), board, panel_width, study_width }
    }

    pub fn to_ui_position(self, pixel: Vec2) -> egui::Pos2 {
        (pixel / self.scale).to_array().into()
    }

    pub fn get_board_ui_rect(&self) -> egui::Rect {
        egui::Rect::from_min_max(
            self.to_ui_position(self.board.point()),
            self.to_ui_position(self.board.point() + self.board.size()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_window_has_square_board_at_any_scale() {
        for (pixels, display_scale, scale) in [(1.0, 1.0, 1.0), (2.0, 2.0, 2.0), (1.5, 1.5, 1.5), (1.0, 2.0, 1.0)] {
            let layout = WindowLayout::new(Vec2::new(1024.0, 640.0) * pixels, display_scale);
            assert_eq!((layout.scale, layout.board.size()), (scale, Vec2::splat(640.0 * pixels)));
        }
    }

    #[test]
    fn wide_window_adds_study_column_without_shrinking_board() {
        for (width, height, has_study) in [(1120.0, 720.0, false), (1366.0, 768.0, false), (1920.0, 1080.0, true)] {
            let layout = WindowLayout::new(Vec2::new(width, height), 1.0);
            assert!(layout.board.w >= height && (layout.study_width > 0.0) == has_study, "{layout:?}");
        }
    }
}
