//! Queues all mouse and keyboard events in order, in a platform-independent form. Macroquad's own queries report at
//! most one click per frame.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::math::{Vec2, vec2};
use macroquad::miniquad::{self, EventHandler, KeyCode, KeyMods, MouseButton};

use super::desktop::{Desktop, PointerState};
use super::focus::FocusTracker;
use super::keyboard::{KeyInfo, KeyTranslator, RawKeyEvent};
use super::scroll::{ScrollDelta, WheelTranslator, compute_zoom_factor};
use super::system::DesktopPlatform;

/// An upper bound on the delay before a keyboard starts to repeat a key.
const MAX_REPEAT_DELAY: Duration = Duration::from_secs(1);

/// An input event. Positions are in physical pixels, and `modifiers` is the state after the key event.
#[derive(Clone, Copy, Debug)]
pub enum InputEvent {
    Moved(Vec2),
    Pressed {
        button: MouseButton,
        position: Vec2,
        is_focus_click: bool,
    },
    Released {
        button: MouseButton,
        position: Vec2,
    },
    Scrolled(ScrollDelta),
    /// A pinch gesture, with its zoom factor.
    Magnified(f64),
    /// A key press. If `is_printable`, `code` depends on the platform and is used only to match the release.
    KeyDown {
        code: KeyCode,
        modifiers: KeyMods,
        is_repeat: bool,
        is_printable: bool,
    },
    KeyUp {
        code: KeyCode,
        modifiers: KeyMods,
    },
    /// A typed character. `symbol` is for text fields; `key`, unaccented and Latin if possible, is for board commands.
    Typed {
        symbol: char,
        key: Option<char>,
        modifiers: KeyMods,
        is_repeat: bool,
    },
    /// A lowercase Latin letter pressed with Ctrl, or with Cmd on macOS.
    Shortcut {
        letter: char,
        modifiers: KeyMods,
        is_repeat: bool,
    },
    FocusLost,
}

pub struct EventQueue {
    subscriber: usize,
    desktop: Option<Desktop>,
    focus: FocusTracker,
    keyboard: KeyTranslator,
    wheel: WheelTranslator,
    /// One entry for each key press that miniquad has yet to report.
    key_infos: VecDeque<KeyInfo>,
    last_key_time: Instant,
    pressed_buttons: Vec<MouseButton>,
    /// The pointer's position while a drag is outside the window.
    outside_position: Option<Vec2>,
    pub queue: VecDeque<InputEvent>,
    pub dropped_path: Option<PathBuf>,
}

impl EventQueue {
    pub fn subscribe() -> Self {
        let desktop = Desktop::attach();
        if desktop.is_none() {
            tracing::warn!("cannot monitor the native window; dead keys, dropped files or pinches may be ignored");
        }
        Self {
            subscriber: register_input_subscriber(),
            desktop,
            focus: FocusTracker::new(DesktopPlatform::CURRENT),
            keyboard: KeyTranslator::new(DesktopPlatform::CURRENT),
            wheel: WheelTranslator::new(DesktopPlatform::CURRENT),
            key_infos: VecDeque::new(),
            last_key_time: Instant::now(),
            pressed_buttons: Vec::new(),
            outside_position: None,
            queue: VecDeque::new(),
            dropped_path: None,
        }
    }

    pub fn poll_events(&mut self) {
        let desktop_events = self.desktop.as_mut().map(Desktop::poll).unwrap_or_default();
        let miniquad_path = macroquad::input::get_dropped_files().into_iter().find_map(|file| file.path);
        self.dropped_path = desktop_events.dropped_path.or(miniquad_path);
        let new_key_count = desktop_events.key_infos.len();
        self.key_infos.extend(desktop_events.key_infos);
        repeat_all_miniquad_input(self, self.subscriber);
        // A `KeyInfo` may arrive one frame before its key event. Older entries have no event and are discarded.
        self.key_infos.drain(..self.key_infos.len().saturating_sub(new_key_count));
        self.queue.extend(
            (desktop_events.pinch != 0.0).then(|| InputEvent::Magnified(compute_zoom_factor(desktop_events.pinch))),
        );
        self.track_outside_drag();
    }

    /// Polls the pointer during a drag. Macroquad ungrabs it every frame, so X11 reports no events outside the window.
    fn track_outside_drag(&mut self) {
        let Some(PointerState { position, is_pressed }) = self.query_drag_pointer() else { return };
        let size = Vec2::from(miniquad::window::screen_size());
        let is_outside = position.cmplt(Vec2::ZERO).any() || position.cmpge(size).any();
        let previous_position = std::mem::replace(&mut self.outside_position, is_outside.then_some(position));
        if is_outside && previous_position != Some(position) {
            self.mouse_motion_event(position.x, position.y);
        }
        if !is_pressed && (is_outside || previous_position.is_some()) {
            self.release_all_buttons(position);
        }
    }

    fn query_drag_pointer(&self) -> Option<PointerState> {
        self.desktop.as_ref().filter(|_| !self.pressed_buttons.is_empty())?.query_pointer()
    }

    fn release_all_buttons(&mut self, position: Vec2) {
        self.queue.extend(self.pressed_buttons.drain(..).map(|button| InputEvent::Released { button, position }));
        self.outside_position = None;
    }

    /// Returns whether a repeat is plausible. After a missed release, miniquad flags every press of that key as a
    /// repeat.
    fn can_repeat(&self) -> bool {
        self.last_key_time.elapsed() < MAX_REPEAT_DELAY
    }

    fn push_key(&mut self, key: RawKeyEvent) {
        self.queue.extend(self.keyboard.translate_key(key));
    }
}

impl EventHandler for EventQueue {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.focus.move_pointer(vec2(x, y));
        self.queue.pop_back_if(|last| matches!(last, InputEvent::Moved(_)));
        self.queue.push_back(InputEvent::Moved(vec2(x, y)));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.queue.push_back(InputEvent::Scrolled(self.wheel.translate_scroll(vec2(x, y), Instant::now())));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        let is_focus_click = self.focus.consume_focus_click(Instant::now());
        self.pressed_buttons.retain(|&pressed_button| pressed_button != button);
        self.pressed_buttons.push(button);
        self.queue.push_back(InputEvent::Pressed { button, position: vec2(x, y), is_focus_click });
    }

    // Macroquad reports the pointer entering the window as a release of the pressed button, if there is one.
    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        let is_reentering = self.outside_position.take().is_some()
            && self.query_drag_pointer().is_some_and(|pointer| pointer.is_pressed);
        if button == MouseButton::Unknown {
            self.release_all_buttons(vec2(x, y));
        }
        if is_reentering || !self.pressed_buttons.contains(&button) {
            self.mouse_motion_event(x, y);
        } else {
            self.pressed_buttons.retain(|&pressed_button| pressed_button != button);
            self.queue.push_back(InputEvent::Released { button, position: vec2(x, y) });
        }
    }

    fn char_event(&mut self, symbol: char, modifiers: KeyMods, is_repeat: bool) {
        self.push_key(RawKeyEvent::Symbol { symbol, modifiers, is_repeat: is_repeat && self.can_repeat() });
    }

    fn key_down_event(&mut self, code: KeyCode, modifiers: KeyMods, is_repeat: bool) {
        let is_repeat = is_repeat && self.can_repeat();
        let key_info = self.key_infos.pop_front();
        self.last_key_time = Instant::now();
        self.push_key(RawKeyEvent::Down { code, modifiers, is_repeat, key_info });
    }

    fn key_up_event(&mut self, code: KeyCode, modifiers: KeyMods) {
        self.push_key(RawKeyEvent::Up { code, modifiers });
    }

    // Despite their names, miniquad calls this method and the next when the window loses and gains the focus.
    fn window_minimized_event(&mut self) {
        self.focus.handle_focus_lost();
        // Windows ends the mouse capture when the focus is lost, so no release event will arrive.
        if DesktopPlatform::CURRENT == DesktopPlatform::Windows {
            self.release_all_buttons(self.focus.pointer().unwrap_or_default());
        }
        self.queue.push_back(InputEvent::FocusLost);
    }

    fn window_restored_event(&mut self) {
        self.focus.handle_focus_gained(Instant::now());
    }
}
