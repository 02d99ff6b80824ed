//! Stores the window's size between runs, and fits it to the screen.

use macroquad::math::Vec2;
use serde::{Deserialize, Serialize};

use super::desktop::ScreenInfo;
use crate::storage::DataDirectory;

const SETTINGS_NAME: &str = "window";
const MIN_SIZE: Vec2 = Vec2::new(480.0, 360.0);
/// This limit exceeds any screen's size, and is far below a size that would crash a graphics driver.
const MAX_SIZE: Vec2 = Vec2::splat(8000.0);
/// The space reserved for the title bar and the window frame, in points.
const DECORATION_SIZE: Vec2 = Vec2::new(16.0, 48.0);

/// The window's size in points, which is independent of the screen's scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowSize {
    width: f32,
    height: f32,
}

impl Default for WindowSize {
    fn default() -> Self {
        Self { width: 1120.0, height: 720.0 }
    }
}

impl WindowSize {
    /// Converts `pixels` to points. Returns `None` for the 1x1 size that Windows reports for a minimised window.
    pub fn from_pixels(pixels: Vec2, scale: f32) -> Option<Self> {
        (pixels != Vec2::ONE).then(|| Self { width: pixels.x / scale, height: pixels.y / scale })
    }

    pub fn load() -> Self {
        DataDirectory::from_environment()
            .map(|data_directory| data_directory.load_settings(SETTINGS_NAME).value)
            .unwrap_or_default()
    }

    /// A failure is only logged, because the window is closing.
    pub fn save(self) {
        if let Err(error) = DataDirectory::from_environment()
            .and_then(|data_directory| data_directory.save_settings(SETTINGS_NAME, &self))
        {
            tracing::warn!(%error, "cannot store the window size");
        }
    }

    /// Returns the size in pixels, clamped to `screen`, or in points if `screen` is `None`.
    pub fn fit_to_screen(self, screen: Option<ScreenInfo>) -> [i32; 2] {
        let size = Some(Vec2::new(self.width, self.height)).filter(|size| size.is_finite());
        let size = size.map_or(MIN_SIZE, |size| size.clamp(MIN_SIZE, MAX_SIZE));
        let fit =
            |ScreenInfo { pixels, scale }| (size * scale).min(pixels - DECORATION_SIZE * scale).max(Vec2::splat(100.0));
        screen.map_or(size, fit).round().as_ivec2().to_array()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn size_scales_and_is_clamped_to_screen() {
        let fit_default = |width, height, scale| {
            WindowSize::default().fit_to_screen(Some(ScreenInfo { pixels: Vec2::new(width, height), scale }))
        };
        assert_eq!([fit_default(1920.0, 1040.0, 1.0), fit_default(3840.0, 2100.0, 2.0)], [[1120, 720], [2240, 1440]]);
        assert_eq!([fit_default(1920.0, 1020.0, 1.5), fit_default(1024.0, 640.0, 1.0)], [[1680, 948], [1008, 592]]);
    }

    #[test]
    fn from_pixels_converts_to_points_and_rejects_minimised() {
        assert_eq!(WindowSize::from_pixels(Vec2::new(1680.0, 1080.0), 1.5), Some(WindowSize::default()));
        assert_eq!(WindowSize::from_pixels(Vec2::ONE, 1.5), None);
    }

    #[test]
    fn window_size_fixture_loads_every_field() {
        let directory = tempfile::tempdir().unwrap();
        let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/data-directory-1/window.ron");
        std::fs::copy(fixture, directory.path().join("window.ron")).unwrap();
        let loaded = DataDirectory::new(directory.path()).load_settings::<WindowSize>(SETTINGS_NAME);
        assert_eq!((loaded.value, loaded.warning), (WindowSize { width: 900.0, height: 640.0 }, None));
    }

    #[test]
    fn invalid_stored_size_is_clamped() {
        let sizes = [f32::NAN, -5.0, 1e9].map(|width| WindowSize { width, height: 600.0 }.fit_to_screen(None));
        assert_eq!(sizes, [[480, 360], [480, 600], [8000, 600]]);
    }
}
