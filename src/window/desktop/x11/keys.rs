//! Looks up the Latin letter and the keysym of an X11 key, for keys that miniquad reports no code or character for.

use x11rb::protocol::xkb::{ConnectionExt as _, ID, MapPart};
use x11rb::protocol::xproto::{KeyPressEvent, Keysym};
use x11rb::rust_connection::RustConnection;

use super::compose::KeyComposer;
use crate::window::keyboard::KeyInfo;

/// The letter rows of a US keyboard, each with the keycode of its first key.
const QWERTY_ROWS: [(u8, &str); 3] = [(24, "qwertyuiop[]"), (38, "asdfghjkl;'"), (52, "zxcvbnm,./")];

pub fn query_key_info(connection: &RustConnection, key: &KeyPressEvent, composer: &mut KeyComposer) -> KeyInfo {
    let latin = QWERTY_ROWS
        .iter()
        .find_map(|(first_keycode, row)| row.chars().nth(key.detail.checked_sub(*first_keycode)?.into()));
    KeyInfo {
        latin,
        composition: query_keysym(connection, key).map(|keysym| composer.feed_keysym(keysym)).unwrap_or_default(),
    }
}

/// Returns the keysym of `key`. The server is queried on every call, so layout changes need no tracking.
fn query_keysym(connection: &RustConnection, key: &KeyPressEvent) -> Option<Keysym> {
    let keyboard = ID::USE_CORE_KBD.into();
    let full_parts = MapPart::KEY_TYPES;
    let partial_parts = MapPart::KEY_SYMS;
    let cookie = connection.xkb_get_map(
        keyboard,
        full_parts,
        partial_parts,
        0,
        0,
        key.detail,
        1,
        0,
        0,
        0,
        0,
        0_u16.into(),
        0,
        0,
        0,
        0,
        0,
        0,
    );
    let map = cookie.ok()?.reply().ok()?.map;
    let key_types = map.types_rtrn?;
    let symbols = map.syms_rtrn?.pop()?;
    let state = u16::from(key.state);
    let layout = usize::from(state >> 13 & 3).checked_rem((symbols.group_info & 0xf).into())?;
    let key_type = key_types.get(usize::from(*symbols.kt_index.get(layout)?))?;
    let modifiers = state & u16::from(key_type.mods_mask);
    let level = key_type.map.iter().find(|entry| entry.active && u16::from(entry.mods_mask) == modifiers);
    symbols.syms.get(layout * usize::from(symbols.width) + level.map_or(0, |entry| entry.level.into())).copied()
}
