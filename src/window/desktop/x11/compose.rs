//! Handles dead keys and the Compose key with libxkbcommon, which reads the system's and the user's compose tables.

#![allow(unsafe_code)]

use std::cell::OnceCell;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ops::RangeInclusive;

use libloading::Library;
use x11rb::protocol::xproto::Keysym;

use crate::window::keyboard::ComposeStatus;

const COMPOSE_KEY: Keysym = 0xff20;
const DEAD_KEYS: RangeInclusive<Keysym> = 0xfe50..=0xfe93;

/// The locale whose compose table nearly all languages share.
const FALLBACK_LOCALE: &CStr = c"en_US.UTF-8";

/// Tracks compose sequences. The tables are large, so they are loaded when the first sequence starts.
#[derive(Default)]
pub struct KeyComposer(OnceCell<Option<ComposeState>>);

impl KeyComposer {
    pub fn feed_keysym(&mut self, keysym: Keysym) -> ComposeStatus {
        if keysym == COMPOSE_KEY || DEAD_KEYS.contains(&keysym) {
            self.0.get_or_init(|| {
                get_utf8_locale().as_deref().into_iter().chain([FALLBACK_LOCALE]).find_map(ComposeState::new)
            });
        }
        let compose_state = self.0.get_mut().and_then(Option::as_mut);
        compose_state.and_then(|compose_state| compose_state.feed_keysym(keysym)).unwrap_or_default()
    }
}

/// Returns the user's locale, or `None` if it is not UTF-8, in which case its compose table cannot be read.
fn get_utf8_locale() -> Option<CString> {
    let read_variable = |variable| std::env::var(variable).ok().filter(|name| !name.is_empty());
    let name = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(read_variable)?;
    CString::new(name.to_lowercase().contains("utf").then_some(name)?).ok()
}

type XkbHandle = *mut c_void;
type UnrefFn = unsafe extern "C" fn(XkbHandle);

/// A compose state of libxkbcommon, which miniquad has loaded already.
struct ComposeState {
    library: Library,
    state: XkbHandle,
}

impl ComposeState {
    fn new(locale: &CStr) -> Option<Self> {
        type NewContextFn = unsafe extern "C" fn(c_int) -> XkbHandle;
        type NewTableFn = unsafe extern "C" fn(XkbHandle, *const c_char, c_int) -> XkbHandle;
        type NewStateFn = unsafe extern "C" fn(XkbHandle, c_int) -> XkbHandle;
        const NO_DEFAULT_INCLUDES: c_int = 1;
        let check_non_null = |object: XkbHandle| (!object.is_null()).then_some(object);
        // SAFETY: the signatures are those of <xkbcommon/xkbcommon-compose.h>, and no object is used if it is null. The
        // state holds a reference to its table, and that to its context.
        unsafe {
            let library = Library::new("libxkbcommon.so.0").ok()?;
            let context = check_non_null(library.get::<NewContextFn>(c"xkb_context_new").ok()?(NO_DEFAULT_INCLUDES))?;
            let table =
                library.get::<NewTableFn>(c"xkb_compose_table_new_from_locale").ok()?(context, locale.as_ptr(), 0);
            library.get::<UnrefFn>(c"xkb_context_unref").ok()?(context);
            let state = library.get::<NewStateFn>(c"xkb_compose_state_new").ok()?(check_non_null(table)?, 0);
            library.get::<UnrefFn>(c"xkb_compose_table_unref").ok()?(table);
            Some(Self { library, state: check_non_null(state)? })
        }
    }

    /// Advances the sequence by `keysym`. Returns `None` for a modifier, or a key that cancels or is outside a
    /// sequence.
    fn feed_keysym(&mut self, keysym: Keysym) -> Option<ComposeStatus> {
        type FeedFn = unsafe extern "C" fn(XkbHandle, Keysym) -> c_int;
        type GetStatusFn = unsafe extern "C" fn(XkbHandle) -> c_int;
        type GetUtf8Fn = unsafe extern "C" fn(XkbHandle, *mut u8, usize) -> c_int;
        const IGNORED: c_int = 0;
        const COMPOSING: c_int = 1;
        const COMPOSED: c_int = 2;
        let Self { library, state } = self;
        let mut text = [0; 256];
        // SAFETY: the signatures are those of <xkbcommon/xkbcommon-compose.h>, and the length passed is that of `text`.
        unsafe {
            if library.get::<FeedFn>(c"xkb_compose_state_feed").ok()?(*state, keysym) == IGNORED {
                return None;
            }
            match library.get::<GetStatusFn>(c"xkb_compose_state_get_status").ok()?(*state) {
                COMPOSING => Some(ComposeStatus::Pending),
                COMPOSED => {
                    library.get::<GetUtf8Fn>(c"xkb_compose_state_get_utf8").ok()?(
                        *state,
                        text.as_mut_ptr(),
                        text.len(),
                    );
                    Some(ComposeStatus::Composed(CStr::from_bytes_until_nul(&text).ok()?.to_string_lossy().into()))
                }
                _ => None,
            }
        }
    }
}

impl Drop for ComposeState {
    fn drop(&mut self) {
        // SAFETY: the signature is that of <xkbcommon/xkbcommon-compose.h>, and the state is not used again.
        unsafe {
            if let Ok(unref) = self.library.get::<UnrefFn>(c"xkb_compose_state_unref") {
                unref(self.state);
            }
        }
    }
}
