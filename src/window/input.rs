//! Routes each input event to the application or to egui.

use std::path::PathBuf;

use egui::Order;
use macroquad::math::Vec2;
use macroquad::miniquad::{KeyCode, KeyMods, MouseButton};

use super::board::PixelProjection;
use super::clipboard;
use super::events::{EventQueue, InputEvent};
use super::gui::{ButtonState, Gui};
use super::keyboard::is_command;
use super::layout::WindowLayout;
use super::scroll::ScrollDelta;
use super::system::DesktopPlatform;
use crate::app::{Action, App, Chord, Gesture, Key, PointerButton};

/// The receivers of input, with the geometry of the last drawn frame, which is the one that the input refers to.
pub struct InputTargets<'a> {
    pub app: &'a mut App,
    pub gui: &'a mut Gui,
    pub layout: WindowLayout,
    pub projection: PixelProjection,
    /// Whether an open dialog or menu receives all input.
    pub is_modal_open: bool,
}

pub struct InputRouter {
    events: EventQueue,
    pointer: Vec2,
    /// The button that was pressed on the board. The board receives the pointer's events until it is released.
    board_button: Option<PointerButton>,
    is_on_board: bool,
    modifiers: (bool, bool),
    pressed_keys: Vec<KeyCode>,
    /// Whether egui must run before the next event: it handles one click per frame, and a key may open a dialog.
    needs_frame: bool,
}

impl InputRouter {
    pub fn new() -> Self {
        Self {
            events: EventQueue::subscribe(),
            pointer: Vec2::NEG_ONE,
            board_button: None,
            is_on_board: false,
            modifiers: (false, false),
            pressed_keys: Vec::new(),
            needs_frame: false,
        }
    }

    /// Dispatches queued events, and returns whether there were any. Events deferred to a later frame stay queued.
    pub fn dispatch_events(&mut self, mut targets: InputTargets) -> bool {
        self.events.poll_events();
        let has_events = !self.events.queue.is_empty();
        // A dialog that was opened or closed in the last frame is laid out only in this one, so events wait for it.
        if !std::mem::take(&mut self.needs_frame) {
            while !self.needs_frame
                && let Some(event) = self.events.queue.pop_front()
            {
                self.handle_event(event, &mut targets);
            }
        }
        if self.is_on_board && targets.is_modal_open {
            self.move_pointer(self.pointer, &mut targets);
        }
        targets.app.set_key_pressed(!self.pressed_keys.is_empty());
        has_events
    }

    pub fn take_dropped_path(&mut self) -> Option<PathBuf> {
        self.events.dropped_path.take()
    }

    fn handle_event(&mut self, event: InputEvent, targets: &mut InputTargets) {
        match event {
            InputEvent::Moved(to) => self.move_pointer(to, targets),
            InputEvent::Pressed { button, position, is_focus_click } => {
                self.handle_press(button, position, is_focus_click, targets)
            }
            InputEvent::Released { button, position } => self.handle_release(button, position, targets),
            InputEvent::Scrolled(scroll) => self.handle_scroll(scroll, targets),
            InputEvent::Magnified(factor) if targets.is_board_at(self.pointer) => {
                targets.send_gesture(|position| Gesture::Pinch { position, factor }, self.pointer);
            }
            InputEvent::Magnified(_) => {}
            InputEvent::KeyDown { code, modifiers, is_repeat, is_printable } => {
                self.handle_key_down(code, modifiers, is_repeat, is_printable, targets);
            }
            InputEvent::Shortcut { letter, modifiers, .. } if targets.has_widget_keyboard_focus() => {
                self.send_widget_shortcut(letter, modifiers, targets);
            }
            InputEvent::Shortcut { letter, modifiers, is_repeat } => {
                self.handle_chord(
                    Chord { key: Key::Char(letter), ctrl: true, shift: modifiers.shift },
                    is_repeat,
                    targets,
                );
            }
            InputEvent::KeyUp { code, modifiers } => {
                self.pressed_keys.retain(|&pressed| pressed != code);
                self.set_modifiers(modifiers, targets);
                targets.gui.input.push_key(code, ButtonState::Released);
            }
            InputEvent::Typed { symbol, .. } if targets.has_widget_keyboard_focus() => {
                targets.gui.input.push_event(egui::Event::Text(symbol.into()));
            }
            InputEvent::Typed { key: Some(key), modifiers, is_repeat, .. } => {
                self.handle_chord(
                    Chord { key: Key::Char(key), ctrl: false, shift: modifiers.shift },
                    is_repeat,
                    targets,
                );
            }
            InputEvent::Typed { key: None, .. } => {}
            // The release events of the pressed keys will go to another window.
            InputEvent::FocusLost => self.release_all_keys(targets),
        }
    }

    fn release_all_keys(&mut self, targets: &mut InputTargets) {
        self.pressed_keys.clear();
        self.handle_event(InputEvent::KeyUp { code: KeyCode::Unknown, modifiers: KeyMods::default() }, targets);
    }

    fn move_pointer(&mut self, to: Vec2, targets: &mut InputTargets) {
        self.pointer = to;
        targets.gui.input.push_event(egui::Event::PointerMoved(targets.layout.to_ui_position(to)));
        let is_on_board = self.board_button.is_some() || targets.is_board_at(to);
        if std::mem::replace(&mut self.is_on_board, is_on_board) && !is_on_board {
            targets.app.handle_gesture(Gesture::Leave);
        }
        if is_on_board {
            targets.send_gesture(Gesture::Move, to);
        }
    }

    fn handle_press(&mut self, button: MouseButton, position: Vec2, is_focus_click: bool, targets: &mut InputTargets) {
        self.pointer = position;
        if !targets.is_board_at(position) {
            targets.gui.input.push_button(button, targets.layout.to_ui_position(position), ButtonState::Pressed);
        } else if !is_focus_click && let Some(button) = convert_button(button) {
            targets.gui.context.memory_mut(egui::Memory::stop_text_input);
            self.board_button = Some(button);
            self.is_on_board = true;
            targets.send_gesture(|position| Gesture::Press(button, position), position);
        }
    }

    fn handle_release(&mut self, button: MouseButton, position: Vec2, targets: &mut InputTargets) {
        match self.board_button.take_if(|pressed| Some(*pressed) == convert_button(button)) {
            Some(button) => targets.send_gesture(|position| Gesture::Release(button, position), position),
            None => {
                targets.gui.input.push_button(button, targets.layout.to_ui_position(position), ButtonState::Released);
                self.needs_frame = true;
            }
        }
    }

    fn handle_scroll(&mut self, scroll: ScrollDelta, targets: &mut InputTargets) {
        let ScrollDelta { points, notches } = scroll;
        let position = self.pointer;
        if !targets.is_board_at(position) {
            targets.gui.input.push_scroll(points);
        } else if let Some(points) = scroll.compute_pan(targets.app.get_camera().zoom(), self.modifiers) {
            let to = targets.projection.to_board_point(position + points * targets.layout.scale);
            targets.send_gesture(|from| Gesture::Pan { from, to }, position);
            self.move_pointer(position, targets);
        } else {
            targets.send_gesture(|position| Gesture::Wheel { position, notches: notches.into() }, position);
        }
    }

    /// Handles a key press. Printable keys act through `Typed` and `Shortcut` events instead, which respect the layout.
    fn handle_key_down(
        &mut self,
        code: KeyCode,
        modifiers: KeyMods,
        is_repeat: bool,
        is_printable: bool,
        targets: &mut InputTargets,
    ) {
        self.set_modifiers(modifiers, targets);
        let (shift, ctrl) = self.modifiers;
        if targets.has_widget_keyboard_focus() {
            // The code of a printable key may only identify its position, so shortcuts use a separate event.
            if !(ctrl && is_printable) {
                targets.gui.input.push_key(code, ButtonState::Pressed);
            }
            self.needs_frame = !is_repeat && convert_named_key(code).is_some();
            return;
        }
        if let Some(key) = convert_named_key(code) {
            self.handle_chord(Chord { key, ctrl, shift }, is_repeat, targets);
        }
        // macOS never reports the release of a key that was pressed with Cmd.
        let can_trigger_move =
            (convert_named_key(code).is_some() || is_printable || code == KeyCode::Space) && !modifiers.logo;
        if can_trigger_move && !is_repeat {
            self.pressed_keys.push(code);
        }
    }

    fn send_widget_shortcut(&mut self, letter: char, modifiers: KeyMods, targets: &mut InputTargets) {
        let gui_input = &mut targets.gui.input;
        match letter {
            'c' => gui_input.push_event(egui::Event::Copy),
            'x' => gui_input.push_event(egui::Event::Cut),
            'v' => match clipboard::paste_text() {
                Ok(text) => gui_input.push_event(egui::Event::Paste(text)),
                Err(error) => targets.app.show_warning(error),
            },
            _ => gui_input.push_shortcut(letter, modifiers),
        }
        self.needs_frame = true;
    }

    fn handle_chord(&mut self, chord: Chord, is_repeat: bool, targets: &mut InputTargets) {
        let action = targets.app.find_action(chord);
        if !is_repeat || action.is_some_and(is_repeatable) {
            targets.app.handle_key(chord);
            self.needs_frame = matches!(action, Some(Action::Open(_) | Action::Save | Action::Paste));
        }
    }

    fn set_modifiers(&mut self, modifiers: KeyMods, targets: &mut InputTargets) {
        targets.gui.input.set_modifiers(modifiers);
        let shift = modifiers.shift;
        let ctrl = is_command(DesktopPlatform::CURRENT, modifiers);
        if std::mem::replace(&mut self.modifiers, (shift, ctrl)) != (shift, ctrl) {
            targets.app.handle_gesture(Gesture::Modifiers { shift, ctrl });
        }
    }
}

impl InputTargets<'_> {
    fn is_board_at(&self, pixel: Vec2) -> bool {
        let context = &self.gui.context;
        let layer = context.layer_id_at(self.layout.to_ui_position(pixel));
        let is_unobstructed = layer.is_none_or(|layer| matches!(layer.order, Order::Background | Order::Tooltip));
        !self.is_modal_open && self.layout.board.contains(pixel) && is_unobstructed && !context.egui_is_using_pointer()
    }

    fn has_widget_keyboard_focus(&self) -> bool {
        self.is_modal_open || self.gui.context.egui_wants_keyboard_input()
    }

    fn send_gesture(&mut self, make_gesture: impl FnOnce(crate::plane::Point) -> Gesture, pixel: Vec2) {
        self.app.handle_gesture(make_gesture(self.projection.to_board_point(pixel)));
        // A zoom or a pan changes the projection for the events that follow it.
        self.projection =
            PixelProjection::new(self.projection.area, &self.app.get_scene().static_layer, self.app.get_camera());
    }
}

/// Returns whether key auto-repeat triggers `action`. A pass or a move must not be repeated by accident.
fn is_repeatable(action: Action) -> bool {
    use Action::*;
    matches!(action, Navigation(_) | MoveCursor(_) | NudgeCursor(_) | NextTangentPoint | ZoomIn | ZoomOut | Undo | Redo)
}

fn convert_button(button: MouseButton) -> Option<PointerButton> {
    match button {
        MouseButton::Left => Some(PointerButton::Left),
        MouseButton::Right => Some(PointerButton::Right),
        MouseButton::Middle => Some(PointerButton::Middle),
        MouseButton::Unknown => None,
    }
}

fn convert_named_key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::Tab => Key::Tab,
        KeyCode::Enter | KeyCode::KpEnter => Key::Enter,
        KeyCode::Escape => Key::Escape,
        KeyCode::Delete => Key::Delete,
        _ if (KeyCode::F1 as u16..=KeyCode::F12 as u16).contains(&(code as u16)) => {
            Key::F((code as u16 - KeyCode::F1 as u16 + 1) as u8)
        }
        _ => return None,
    })
}
