//! Normalises the scroll events of mouse wheels and trackpads across platforms.

use std::time::{Duration, Instant};

use macroquad::math::{Vec2, vec2};

use super::system::DesktopPlatform;

/// The distance that one notch of a mouse wheel scrolls, in points.
const POINTS_PER_NOTCH: f32 = 60.0;
/// A scroll event that follows a longer pause than this starts a new gesture.
const GESTURE_TIMEOUT: Duration = Duration::from_millis(150);

/// A scroll distance. Positive values are leftwards and away from the user, and move the content right and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScrollDelta {
    /// The distance for continuous scrolling, such as of a list or a panned board.
    pub points: Vec2,
    /// The vertical distance for discrete steps, such as move navigation or zooming.
    pub notches: f32,
}

impl ScrollDelta {
    /// Returns the pan distance in points. Scrolling pans a zoomed board, because a trackpad has no middle button.
    /// Returns `None` if `notches` applies instead: to zoom with `ctrl`, or to navigate when the board is not zoomed.
    pub fn compute_pan(self, zoom: f64, (shift, ctrl): (bool, bool)) -> Option<Vec2> {
        // Shift converts vertical scrolling to horizontal, for wheels that have only one axis.
        let points = if shift && self.points.x == 0.0 { vec2(self.points.y, 0.0) } else { self.points };
        (zoom > 1.0 && !ctrl).then_some(points)
    }
}

/// Returns the zoom factor of `pinch`. It is exponential, so opposite pinches cancel however frames divide them.
pub fn compute_zoom_factor(pinch: f32) -> f64 {
    f64::from(pinch).exp()
}

pub struct WheelTranslator {
    platform: DesktopPlatform,
    last_event_time: Option<Instant>,
}

impl WheelTranslator {
    pub fn new(platform: DesktopPlatform) -> Self {
        Self { platform, last_event_time: None }
    }

    pub fn translate_scroll(&mut self, delta: Vec2, now: Instant) -> ScrollDelta {
        let is_new_gesture =
            self.last_event_time.replace(now).is_none_or(|last_event_time| now - last_event_time > GESTURE_TIMEOUT);
        let from_notches = |notches: Vec2| ScrollDelta { points: notches * POINTS_PER_NOTCH, notches: notches.y };
        match self.platform {
            DesktopPlatform::X11 => from_notches(delta),
            // Windows reports 120 units per notch, fewer for a trackpad, and its horizontal axis points right.
            DesktopPlatform::Windows => from_notches(vec2(-delta.x, delta.y) / 120.0),
            // macOS reports points, with acceleration and momentum. The first event of a gesture, or one slow notch,
            // therefore counts as a whole notch, and each later event as at most a tenth.
            DesktopPlatform::Mac if is_new_gesture && delta.y.abs() > delta.x.abs() => {
                ScrollDelta { points: delta, notches: delta.y.signum() }
            }
            DesktopPlatform::Mac => {
                ScrollDelta { points: delta, notches: (delta.y / POINTS_PER_NOTCH).clamp(-0.1, 0.1) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notch_is_equal_on_x11_and_windows() {
        let now = Instant::now();
        let expected = ScrollDelta { points: vec2(60.0, -60.0), notches: -1.0 };
        assert_eq!(WheelTranslator::new(DesktopPlatform::X11).translate_scroll(vec2(1.0, -1.0), now), expected);
        assert_eq!(
            WheelTranslator::new(DesktopPlatform::Windows).translate_scroll(vec2(-120.0, -120.0), now),
            expected
        );
        assert_eq!(WheelTranslator::new(DesktopPlatform::Windows).translate_scroll(vec2(0.0, 30.0), now).notches, 0.25);
    }

    #[test]
    fn scroll_pans_only_when_zoomed_without_ctrl() {
        let scroll = WheelTranslator::new(DesktopPlatform::X11).translate_scroll(vec2(0.0, 1.0), Instant::now());
        assert_eq!([scroll.compute_pan(1.0, (false, false)), scroll.compute_pan(2.0, (false, true))], [None, None]);
        assert_eq!(scroll.compute_pan(2.0, (false, false)), Some(vec2(0.0, 60.0)));
        assert_eq!(scroll.compute_pan(2.0, (true, false)), Some(vec2(60.0, 0.0)));
    }

    #[test]
    fn pinch_zoom_is_proportional_and_reversible() {
        assert!((compute_zoom_factor(0.02) - 1.02).abs() < 0.001);
        assert!(
            (compute_zoom_factor(0.25) * compute_zoom_factor(0.25) * compute_zoom_factor(-0.5) - 1.0).abs() < 1e-12
        );
    }

    #[test]
    fn macos_flick_keeps_distance_and_limits_notches() {
        let mut wheel = WheelTranslator::new(DesktopPlatform::Mac);
        let start = Instant::now();
        let frame =
            |frame: u32| wheel.translate_scroll(vec2(0.0, 40.0 - frame as f32), start + frame * GESTURE_TIMEOUT / 10);
        let deltas: Vec<_> = (0..40).map(frame).collect();
        assert_eq!(deltas.iter().map(|scroll| scroll.points.y).sum::<f32>(), 820.0);
        assert_eq!(deltas.iter().map(|scroll| scroll.notches).sum::<f32>().floor(), 4.0);
        assert_eq!(wheel.translate_scroll(vec2(0.0, -1.0), start + 20 * GESTURE_TIMEOUT).notches, -1.0);
    }
}
