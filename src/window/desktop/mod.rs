//! Calls each platform's native API for the features that miniquad lacks or implements incorrectly.

#[cfg(target_os = "macos")]
mod mac;
#[cfg(windows)]
mod windows;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use std::path::PathBuf;

#[cfg(target_os = "macos")]
pub use mac::{Desktop, get_initial_title, query_screen, spawn_dialog};
use macroquad::math::Vec2;
#[cfg(windows)]
pub use windows::{Desktop, Owner, close_own_console, get_initial_title, query_screen};
#[cfg(all(unix, not(target_os = "macos")))]
pub use x11::{Desktop, get_initial_title, query_screen, show_alert};

use super::keyboard::KeyInfo;

const TITLE: &str = "lineless";

/// Calls `show`, which blocks while a dialog is open, on a new thread, so that the window continues to render.
#[cfg(not(target_os = "macos"))]
pub fn spawn_dialog(show: impl FnOnce() + Send + 'static) {
    if let Err(error) = std::thread::Builder::new().name("file dialog".into()).spawn(show) {
        tracing::warn!(%error, "cannot start the thread of the file dialog");
    }
}

/// Shows `text` in a message box, and returns when that is closed.
#[cfg(any(windows, target_os = "macos"))]
pub fn show_alert(text: &str) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title(TITLE).set_description(text).show();
}

/// The size and scale of the screen's work area, which is the part that a window may cover.
#[derive(Clone, Copy, Debug)]
pub struct ScreenInfo {
    pub pixels: Vec2,
    /// The number of pixels per point.
    pub scale: f32,
}

/// The native events that have arrived since the last frame.
#[derive(Default)]
pub struct DesktopEvents {
    /// One entry for each key press, in order.
    pub key_infos: Vec<KeyInfo>,
    pub dropped_path: Option<PathBuf>,
    /// The magnification of a trackpad pinch; 1 means that the distance between the fingers has about doubled.
    pub pinch: f32,
}

#[derive(Clone, Copy)]
pub struct PointerState {
    /// The position in the window's pixel coordinates, even if the pointer is outside the window.
    pub position: Vec2,
    pub is_pressed: bool,
}
