//! Distinguishes the click that focuses the window from a click that is intended for the board.

use std::time::{Duration, Instant};

use macroquad::math::Vec2;

use super::system::DesktopPlatform;

/// The maximum delay from a focus event to its click. They are sent together, but an idle window reads them late.
const FOCUS_CLICK_WINDOW: Duration = Duration::from_millis(250);
/// The distance, in pixels, that the pointer may move after a focus event before a click counts as intentional.
const MAX_POINTER_DRIFT: f32 = 4.0;

pub struct FocusTracker {
    platform: DesktopPlatform,
    pointer: Option<Vec2>,
    state: FocusState,
}

enum FocusState {
    Focused,
    Lost,
    /// The window is unfocused, and the click that will focus it has been received.
    ClickReceived,
    Gained(Instant, Vec2),
}

impl FocusTracker {
    pub fn new(platform: DesktopPlatform) -> Self {
        Self { platform, pointer: None, state: FocusState::Focused }
    }

    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    pub fn handle_focus_lost(&mut self) {
        self.state = FocusState::Lost;
    }

    pub fn handle_focus_gained(&mut self, now: Instant) {
        self.state = match (&self.state, self.pointer) {
            (FocusState::ClickReceived, _) | (_, None) => FocusState::Focused,
            (_, Some(pointer)) => FocusState::Gained(now, pointer),
        };
    }

    pub fn move_pointer(&mut self, to: Vec2) {
        self.pointer = Some(to);
        if matches!(self.state, FocusState::Gained(_, from) if from.distance(to) > MAX_POINTER_DRIFT) {
            self.state = FocusState::Focused;
        }
    }

    /// Records a press, and returns whether it only focuses the window. Only the first press does, even if no focus
    /// event follows.
    pub fn consume_focus_click(&mut self, now: Instant) -> bool {
        let (is_focus_click, next_state) = match self.state {
            FocusState::Lost => (true, FocusState::ClickReceived),
            FocusState::Gained(focus_time, _) => {
                (now.duration_since(focus_time) < FOCUS_CLICK_WINDOW, FocusState::Focused)
            }
            FocusState::Focused | FocusState::ClickReceived => (false, FocusState::Focused),
        };
        self.state = next_state;
        // macOS does not deliver the focusing click, and miniquad reports moving the window there as a focus loss.
        is_focus_click && self.platform != DesktopPlatform::Mac
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_unfocused_tracker() -> FocusTracker {
        let mut focus = FocusTracker::new(DesktopPlatform::X11);
        focus.handle_focus_lost();
        focus.move_pointer(Vec2::ZERO);
        focus
    }

    #[test]
    fn only_first_click_after_focus_is_consumed() {
        let mut focus = create_unfocused_tracker();
        let now = Instant::now();
        focus.handle_focus_gained(now);
        assert_eq!([focus.consume_focus_click(now), focus.consume_focus_click(now)], [true, false]);
    }

    #[test]
    fn macos_never_consumes_a_click() {
        let mut focus = FocusTracker::new(DesktopPlatform::Mac);
        focus.handle_focus_lost();
        assert!(!focus.consume_focus_click(Instant::now()));
    }

    #[test]
    fn click_before_focus_event_is_consumed() {
        let mut focus = create_unfocused_tracker();
        let now = Instant::now();
        assert!(focus.consume_focus_click(now));
        focus.handle_focus_gained(now);
        assert!(!focus.consume_focus_click(now));
    }

    #[test]
    fn click_after_delay_or_pointer_move_is_not_consumed() {
        let mut focus = create_unfocused_tracker();
        let now = Instant::now();
        focus.handle_focus_gained(now);
        assert!(!focus.consume_focus_click(now + FOCUS_CLICK_WINDOW));
        focus.handle_focus_gained(now);
        focus.move_pointer(Vec2::splat(30.0));
        assert!(!focus.consume_focus_click(now));
    }
}
