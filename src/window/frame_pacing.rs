//! Decides whether each frame is redrawn or displayed from the cache, and how long the frame lasts.
//!
//! Macroquad's blocking loop loses clicks and cannot be woken from another thread, so the polling loop is throttled.

use std::time::{Duration, Instant};

/// The frame time while the window is redrawing, and until `IDLE_DELAY` after the last input.
const ACTIVE_FRAME_TIME: Duration = Duration::from_millis(12);
const IDLE_DELAY: Duration = Duration::from_millis(700);
const IDLE_FRAME_TIME: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameAction {
    Draw,
    /// Nothing has changed, so the frame is drawn once more and cached.
    DrawAndCache,
    ShowCached,
}

pub struct FramePacer {
    last_action: FrameAction,
    last_input_time: Instant,
}

impl FramePacer {
    pub fn new(now: Instant) -> Self {
        Self { last_action: FrameAction::Draw, last_input_time: now }
    }

    pub fn record_input(&mut self, now: Instant) {
        self.last_input_time = now;
    }

    pub fn select_action(&mut self, has_changed: bool) -> FrameAction {
        self.last_action = match self.last_action {
            _ if has_changed => FrameAction::Draw,
            FrameAction::Draw => FrameAction::DrawAndCache,
            FrameAction::DrawAndCache | FrameAction::ShowCached => FrameAction::ShowCached,
        };
        self.last_action
    }

    /// Returns the duration of the frame that began at `start`. A frame is presented after the sleep, so redraws are
    /// short.
    pub fn get_frame_time(&self, start: Instant) -> Duration {
        if self.last_action == FrameAction::Draw || start.duration_since(self.last_input_time) < IDLE_DELAY {
            ACTIVE_FRAME_TIME
        } else {
            IDLE_FRAME_TIME
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn idle_window_shows_cached_frame_at_10_fps() {
        let start = Instant::now();
        let mut pacer = FramePacer::new(start);
        let actions = [true, false, false, false].map(|has_changed| pacer.select_action(has_changed));
        assert_eq!(
            actions,
            [FrameAction::Draw, FrameAction::DrawAndCache, FrameAction::ShowCached, FrameAction::ShowCached]
        );
        assert_eq!(
            (pacer.get_frame_time(start), pacer.get_frame_time(start + IDLE_DELAY)),
            (ACTIVE_FRAME_TIME, Duration::from_millis(100))
        );
    }

    #[test]
    fn change_is_drawn_immediately_without_input() {
        let start = Instant::now();
        let mut pacer = FramePacer::new(start);
        let actions = [false, false, true].map(|has_changed| pacer.select_action(has_changed));
        assert_eq!((actions[2], pacer.get_frame_time(start + 10 * IDLE_DELAY)), (FrameAction::Draw, ACTIVE_FRAME_TIME));
    }
}
