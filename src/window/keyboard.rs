//! Translates key events to the characters of the active keyboard layout, identically on all platforms.
//!
//! X11 sends a key's character before the key press, and none for a dead key. Windows and macOS send it after the key
//! press, whose code only identifies the key's position on a US keyboard.

use macroquad::miniquad::{KeyCode, KeyMods};

use super::events::InputEvent;
use super::system::DesktopPlatform;

/// A key event as miniquad reports it.
#[derive(Clone, Debug)]
pub enum RawKeyEvent {
    Down { code: KeyCode, modifiers: KeyMods, is_repeat: bool, key_info: Option<KeyInfo> },
    Up { code: KeyCode, modifiers: KeyMods },
    Symbol { symbol: char, modifiers: KeyMods, is_repeat: bool },
}

/// The information about a key press that the platform provides and miniquad omits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyInfo {
    /// The Latin letter or punctuation mark on the key, which may also have a letter of another alphabet.
    pub latin: Option<char>,
    pub composition: ComposeStatus,
}

impl KeyInfo {
    /// Converts a Windows virtual key code. That of a letter key is its uppercase Latin letter, in any layout.
    #[cfg(any(windows, test))]
    pub fn from_virtual_key(code: usize) -> Self {
        let capital = u8::try_from(code).ok().filter(u8::is_ascii_uppercase);
        Self { latin: capital.map(|capital| capital.to_ascii_lowercase().into()), ..Self::default() }
    }
}

/// The state, after a key press, of a sequence that a dead key or the Compose key started.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    any(windows, target_os = "macos"),
    allow(dead_code, reason = "Windows composes by itself; macOS is unsupported")
)]
pub enum ComposeStatus {
    #[default]
    Inactive,
    Pending,
    Composed(String),
}

pub struct KeyTranslator {
    platform: DesktopPlatform,
    /// On X11, the character of the key press that is reported next.
    pending_symbol: Option<char>,
    /// The Latin character of the most recently pressed key.
    latin: Option<char>,
}

impl KeyTranslator {
    pub fn new(platform: DesktopPlatform) -> Self {
        Self { platform, pending_symbol: None, latin: None }
    }

    pub fn translate_key(&mut self, key: RawKeyEvent) -> Vec<InputEvent> {
        match key {
            RawKeyEvent::Symbol { symbol, .. } if self.platform == DesktopPlatform::X11 => {
                self.pending_symbol = Some(symbol);
                Vec::new()
            }
            RawKeyEvent::Symbol { symbol, modifiers, is_repeat } => {
                Vec::from_iter(self.translate_symbol(symbol, self.normalise_modifiers(modifiers), is_repeat))
            }
            RawKeyEvent::Down { code, modifiers, is_repeat, key_info } => self.translate_key_down(
                code,
                self.normalise_modifiers(apply_modifier_key(code, modifiers, true)),
                is_repeat,
                key_info,
            ),
            RawKeyEvent::Up { code, modifiers } => {
                vec![InputEvent::KeyUp {
                    code,
                    modifiers: self.normalise_modifiers(apply_modifier_key(code, modifiers, false)),
                }]
            }
        }
    }

    fn translate_key_down(
        &mut self,
        code: KeyCode,
        modifiers: KeyMods,
        is_repeat: bool,
        key_info: Option<KeyInfo>,
    ) -> Vec<InputEvent> {
        let code_character =
            u8::try_from(code as u16).ok().filter(u8::is_ascii_graphic).map(|byte| byte.to_ascii_lowercase().into());
        let reported_character = key_info.as_ref().and_then(|key_info| key_info.latin);
        self.latin = if self.platform == DesktopPlatform::X11 {
            code_character.or(reported_character)
        } else {
            reported_character.or(code_character)
        };
        let mut events = vec![InputEvent::KeyDown { code, modifiers, is_repeat, is_printable: self.latin.is_some() }];
        if self.platform == DesktopPlatform::Windows && is_command(self.platform, modifiers) {
            // The character event that follows holds only a control character, so the shortcut is emitted here.
            let letter = if key_info.is_some() { reported_character } else { code_character };
            events.extend(letter.and_then(|letter| make_shortcut(letter, modifiers, is_repeat)));
        }
        let symbol_event =
            self.pending_symbol.take().and_then(|symbol| self.translate_symbol(symbol, modifiers, is_repeat));
        match (symbol_event, key_info.unwrap_or_default().composition) {
            (symbol_event @ Some(InputEvent::Shortcut { .. }), _) | (symbol_event, ComposeStatus::Inactive) => {
                events.extend(symbol_event)
            }
            (_, ComposeStatus::Pending) => {}
            (symbol_event, ComposeStatus::Composed(text)) => {
                // The board receives the last key unaccented, so that an accidental dead key does not lose a command.
                let mut key = if let Some(InputEvent::Typed { key, .. }) = symbol_event { key } else { None };
                events.extend(text.chars().map(|symbol| InputEvent::Typed {
                    symbol,
                    key: key.take(),
                    modifiers,
                    is_repeat,
                }));
            }
        }
        events
    }

    fn translate_symbol(&mut self, symbol: char, modifiers: KeyMods, is_repeat: bool) -> Option<InputEvent> {
        let key = match self.latin.take().filter(|_| symbol.is_alphabetic() && symbol >= FIRST_NON_LATIN) {
            Some(';') if modifiers.shift => ':',
            other => other.unwrap_or(symbol),
        };
        if is_command(self.platform, modifiers) && self.platform != DesktopPlatform::Windows {
            return make_shortcut(key, modifiers, is_repeat);
        }
        if modifiers.ctrl || modifiers.logo || symbol.is_control() || MACOS_FUNCTION_KEYS.contains(&symbol) {
            return None;
        }
        Some(InputEvent::Typed { symbol, key: Some(key), modifiers, is_repeat })
    }

    /// Clears Ctrl and Alt if they represent AltGr, which Windows reports as both although it only selects a character.
    fn normalise_modifiers(&self, modifiers: KeyMods) -> KeyMods {
        let is_alt_gr = self.platform == DesktopPlatform::Windows && modifiers.ctrl && modifiers.alt;
        if is_alt_gr { KeyMods { ctrl: false, alt: false, ..modifiers } } else { modifiers }
    }
}

const FIRST_NON_LATIN: char = '\u{370}';
const MACOS_FUNCTION_KEYS: std::ops::RangeInclusive<char> = '\u{f700}'..='\u{f8ff}';

/// Returns whether the command modifier is pressed: Cmd on macOS, and Ctrl elsewhere.
pub fn is_command(platform: DesktopPlatform, modifiers: KeyMods) -> bool {
    if platform == DesktopPlatform::Mac { modifiers.logo } else { modifiers.ctrl }
}

fn make_shortcut(letter: char, modifiers: KeyMods, is_repeat: bool) -> Option<InputEvent> {
    letter.is_ascii_alphabetic().then(|| InputEvent::Shortcut {
        letter: letter.to_ascii_lowercase(),
        modifiers,
        is_repeat,
    })
}

/// Updates `modifiers` if `code` is a modifier key, because X11 reports the state from before the event.
fn apply_modifier_key(code: KeyCode, mut modifiers: KeyMods, is_down: bool) -> KeyMods {
    match code {
        KeyCode::LeftShift | KeyCode::RightShift => modifiers.shift = is_down,
        KeyCode::LeftControl | KeyCode::RightControl => modifiers.ctrl = is_down,
        KeyCode::LeftAlt | KeyCode::RightAlt => modifiers.alt = is_down,
        KeyCode::LeftSuper | KeyCode::RightSuper => modifiers.logo = is_down,
        _ => {}
    }
    modifiers
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_MODIFIERS: KeyMods = KeyMods { shift: false, ctrl: false, alt: false, logo: false };
    const CTRL: KeyMods = KeyMods { ctrl: true, ..NO_MODIFIERS };
    const CMD: KeyMods = KeyMods { logo: true, ..NO_MODIFIERS };

    fn make_key_info(latin: char) -> KeyInfo {
        KeyInfo { latin: Some(latin), ..KeyInfo::default() }
    }

    /// Returns the text that a text field and the board receive for `keys`. A shortcut is prefixed with `^`.
    fn translate_keys(
        platform: DesktopPlatform,
        keys: &[(KeyCode, Option<char>, KeyMods, KeyInfo)],
    ) -> (String, String) {
        let mut keyboard = KeyTranslator::new(platform);
        let mut text = String::new();
        let mut board = String::new();
        for (code, symbol, modifiers, key_info) in keys.iter().cloned() {
            let key_info = (platform != DesktopPlatform::Mac).then_some(key_info);
            let mut raw_events = vec![RawKeyEvent::Down { code, modifiers, is_repeat: false, key_info }];
            let symbol_index = usize::from(platform != DesktopPlatform::X11);
            if let Some(symbol) = symbol {
                raw_events.insert(symbol_index, RawKeyEvent::Symbol { symbol, modifiers, is_repeat: false });
            }
            for event in raw_events.into_iter().flat_map(|key| keyboard.translate_key(key)) {
                match event {
                    InputEvent::Typed { symbol, key, .. } => {
                        text.push(symbol);
                        board.extend(key);
                    }
                    InputEvent::Shortcut { letter, .. } => board.extend(['^', letter]),
                    _ => {}
                }
            }
        }
        (text, board)
    }

    #[test]
    fn shortcut_uses_layout_letter_on_qwertz_and_azerty() {
        assert_eq!(translate_keys(DesktopPlatform::X11, &[(KeyCode::Z, Some('z'), CTRL, make_key_info('y'))]).1, "^z");
        assert_eq!(
            translate_keys(DesktopPlatform::Windows, &[(KeyCode::Y, Some('\u{1a}'), CTRL, make_key_info('z'))]).1,
            "^z"
        );
        assert_eq!(
            translate_keys(DesktopPlatform::Windows, &[(KeyCode::Q, Some('\u{1}'), CTRL, make_key_info('a'))]).1,
            "^a"
        );
        assert_eq!(translate_keys(DesktopPlatform::Mac, &[(KeyCode::Q, Some('a'), CMD, KeyInfo::default())]).1, "^a");
    }

    #[test]
    fn punctuation_key_is_not_a_shortcut() {
        assert_eq!(translate_keys(DesktopPlatform::Windows, &[(KeyCode::Q, None, CTRL, KeyInfo::default())]).1, "");
        assert_eq!(translate_keys(DesktopPlatform::Mac, &[(KeyCode::Q, Some('\''), CMD, KeyInfo::default())]).1, "");
    }

    #[test]
    fn cyrillic_key_types_cyrillic_and_triggers_latin_command() {
        for (platform, code) in [
            (DesktopPlatform::X11, KeyCode::Unknown),
            (DesktopPlatform::Windows, KeyCode::P),
            (DesktopPlatform::Mac, KeyCode::P),
        ] {
            assert_eq!(
                translate_keys(platform, &[(code, Some('з'), NO_MODIFIERS, make_key_info('p'))]),
                ("з".into(), "p".into())
            );
        }
        assert_eq!(
            translate_keys(DesktopPlatform::X11, &[(KeyCode::Unknown, Some('я'), CTRL, make_key_info('z'))]).1,
            "^z"
        );
        assert_eq!(
            translate_keys(DesktopPlatform::X11, &[(KeyCode::Unknown, Some('ü'), NO_MODIFIERS, make_key_info('['))]).1,
            "ü"
        );
    }

    #[test]
    fn compose_sequence_types_only_composed_text() {
        let key = |symbol, composition| (KeyCode::Unknown, symbol, NO_MODIFIERS, KeyInfo { latin: None, composition });
        let [pending, inactive] = [ComposeStatus::Pending, ComposeStatus::Inactive];
        let make_composed = |text: &str| ComposeStatus::Composed(text.into());
        let keys = [
            key(None, pending.clone()),
            key(Some('o'), pending),
            key(Some('e'), make_composed("œ")),
            key(Some('1'), inactive),
        ];
        assert_eq!(translate_keys(DesktopPlatform::X11, &keys), ("œ1".into(), "e1".into()));
        assert_eq!(
            translate_keys(DesktopPlatform::X11, &[key(Some('j'), make_composed("j\u{301}"))]),
            ("j\u{301}".into(), "j".into())
        );
        assert_eq!(translate_keys(DesktopPlatform::X11, &[key(None, make_composed("´"))]), ("´".into(), String::new()));
    }

    #[test]
    fn only_letter_virtual_keys_have_latin_character() {
        assert_eq!([0x5a, 0x70, 0xbc].map(|code| KeyInfo::from_virtual_key(code).latin), [Some('z'), None, None]);
    }

    #[test]
    fn windows_alt_gr_types_text_and_macos_arrows_do_not() {
        let alt_gr = KeyMods { alt: true, ..CTRL };
        assert_eq!(
            translate_keys(DesktopPlatform::Windows, &[(KeyCode::Q, Some('@'), alt_gr, make_key_info('q'))]),
            ("@".into(), "@".into())
        );
        assert_eq!(
            translate_keys(
                DesktopPlatform::Mac,
                &[(KeyCode::Left, Some('\u{f702}'), NO_MODIFIERS, KeyInfo::default())]
            )
            .0,
            ""
        );
    }
}
