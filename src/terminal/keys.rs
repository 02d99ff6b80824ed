//! Converts terminal key events to the application's chords and to text edits.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::field::TextEdit;
use crate::app::{Chord, Frontend, Key};

/// The key that opens the menu, because many terminals intercept F10.
pub const MENU_KEY: &str = "c";

pub fn to_chord(event: KeyEvent) -> Option<Chord> {
    let key = match event.code {
        KeyCode::Char(character) => Key::Char(character),
        KeyCode::F(number) => Key::F(number),
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::Tab | KeyCode::BackTab => Key::Tab,
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Escape,
        KeyCode::Delete => Key::Delete,
        _ => return None,
    };
    let is_capital = matches!(key, Key::Char(letter) if letter.is_ascii_uppercase());
    Some(Chord { key, ctrl: has_ctrl(event), shift: is_capital || event.modifiers.contains(KeyModifiers::SHIFT) })
}

/// Returns the edit that `event` is bound to, if any. The bindings follow those of a shell.
pub fn to_text_edit(event: KeyEvent) -> Option<TextEdit> {
    Some(match (event.code, has_ctrl(event)) {
        (KeyCode::Char(character), false) => TextEdit::Insert(character.into()),
        (KeyCode::Char('j'), true) => TextEdit::Insert("\n".into()),
        (KeyCode::Left, _) => TextEdit::Left,
        (KeyCode::Right, _) => TextEdit::Right,
        (KeyCode::Home, _) | (KeyCode::Char('a'), true) => TextEdit::Home,
        (KeyCode::End, _) | (KeyCode::Char('e'), true) => TextEdit::End,
        (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => TextEdit::Backspace,
        (KeyCode::Delete, _) => TextEdit::Delete,
        (KeyCode::Char('w'), true) => TextEdit::DeleteWord,
        (KeyCode::Char('u'), true) => TextEdit::DeleteToStart,
        _ => return None,
    })
}

/// Returns whether Ctrl is pressed without Alt, because Windows reports AltGr as Ctrl+Alt.
pub fn has_ctrl(event: KeyEvent) -> bool {
    event.modifiers.contains(KeyModifiers::CONTROL) && !event.modifiers.contains(KeyModifiers::ALT)
}

pub fn format_key(to_chord: Chord) -> String {
    Frontend::Terminal.format_chord(to_chord)
}
