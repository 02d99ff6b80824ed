//! Translates mouse and keyboard input to egui's events.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use macroquad::math::Vec2;
use macroquad::miniquad::{KeyCode, KeyMods, MouseButton};

use crate::window::keyboard::is_command;
use crate::window::system::DesktopPlatform;

/// The events of egui's next frame. Positions and distances are in points.
#[derive(Default)]
pub struct GuiInput {
    events: Vec<Event>,
    modifiers: Modifiers,
}

impl GuiInput {
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn push_event(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn set_modifiers(&mut self, key_mods: KeyMods) {
        let modifiers = convert_modifiers(DesktopPlatform::CURRENT, key_mods);
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.events.push(Event::ModifiersChanged(modifiers));
        }
    }

    pub fn push_button(&mut self, button: MouseButton, position: Pos2, state: ButtonState) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            MouseButton::Unknown => return,
        };
        let pressed = state == ButtonState::Pressed;
        self.events.push(Event::PointerButton { pos: position, button, pressed, modifiers: self.modifiers });
    }

    pub fn push_scroll(&mut self, delta: Vec2) {
        self.events.push(Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta: delta.to_array().into(),
            phase: TouchPhase::Move,
            modifiers: self.modifiers,
        });
    }

    pub fn push_key(&mut self, code: KeyCode, state: ButtonState) {
        if let Some(key) = convert_key(code) {
            self.events.push(make_key_event(key, state, self.modifiers));
        }
    }

    /// Presses and releases the key that has `letter` printed on it, together with `key_mods`.
    pub fn push_shortcut(&mut self, letter: char, key_mods: KeyMods) {
        let Some(key) = Key::from_name(&letter.to_string()) else { return };
        let modifiers = convert_modifiers(DesktopPlatform::CURRENT, key_mods);
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.events.push(make_key_event(key, state, modifiers));
        }
    }
}

/// The state of a key or of a mouse button after an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ButtonState {
    Pressed,
    Released,
}

/// Egui itself sets `draw_cached_frame` if the key is already down.
fn make_key_event(key: Key, state: ButtonState, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed: state == ButtonState::Pressed, repeat: false, modifiers }
}

fn convert_modifiers(platform: DesktopPlatform, key_mods: KeyMods) -> Modifiers {
    let KeyMods { shift, ctrl, alt, logo } = key_mods;
    Modifiers {
        shift,
        ctrl,
        alt,
        mac_cmd: platform == DesktopPlatform::Mac && logo,
        command: is_command(platform, key_mods),
    }
}

fn convert_key(code: KeyCode) -> Option<Key> {
    match code {
        KeyCode::Left => Some(Key::ArrowLeft),
        KeyCode::Right => Some(Key::ArrowRight),
        KeyCode::Up => Some(Key::ArrowUp),
        KeyCode::Down => Some(Key::ArrowDown),
        KeyCode::KpEnter => Some(Key::Enter),
        // Both libraries give the letters, the function keys and the other editing keys the same names.
        _ => Key::from_name(&format!("{code:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn convert_key_maps_every_key_that_widgets_use() {
        let cases = [
            (KeyCode::Left, Key::ArrowLeft),
            (KeyCode::Enter, Key::Enter),
            (KeyCode::KpEnter, Key::Enter),
            (KeyCode::Escape, Key::Escape),
            (KeyCode::Tab, Key::Tab),
            (KeyCode::Space, Key::Space),
            (KeyCode::Backspace, Key::Backspace),
            (KeyCode::Delete, Key::Delete),
            (KeyCode::Home, Key::Home),
            (KeyCode::End, Key::End),
            (KeyCode::PageUp, Key::PageUp),
            (KeyCode::PageDown, Key::PageDown),
            (KeyCode::F5, Key::F5),
            (KeyCode::K, Key::K),
        ];
        for (code, expected) in cases {
            assert_eq!(convert_key(code), Some(expected));
        }
        assert_eq!(convert_key(KeyCode::Unknown), None);
    }

    #[test]
    fn command_modifier_is_cmd_on_macos_and_ctrl_elsewhere() {
        let ctrl = KeyMods { ctrl: true, ..KeyMods::default() };
        let logo = KeyMods { logo: true, ..KeyMods::default() };
        assert_eq!(convert_modifiers(DesktopPlatform::X11, ctrl), Modifiers::CTRL | Modifiers::COMMAND);
        assert_eq!(convert_modifiers(DesktopPlatform::X11, logo), Modifiers::NONE);
        assert_eq!(convert_modifiers(DesktopPlatform::Mac, ctrl), Modifiers::CTRL);
        assert_eq!(convert_modifiers(DesktopPlatform::Mac, logo), Modifiers::MAC_CMD | Modifiers::COMMAND);
    }
}
