//! Implements the graphical frontend, which converts input to gestures and renders the application's scene and status.

mod banners;
mod board;
mod clipboard;
mod context;
mod desktop;
mod dialogs;
mod events;
mod focus;
mod fonts;
mod frame;
mod frame_pacing;
mod gui;
mod icon;
mod input;
mod keyboard;
mod layout;
mod panel;
mod platform;
mod scroll;
mod sidebar;
mod size;
mod sound;
mod system;
mod theme;
mod widgets;

use std::any::Any;
use std::cell::Cell;
use std::io::IsTerminal;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use macroquad::miniquad::conf::{Conf, Platform};

pub use frame::MainWindow;
#[cfg(feature = "internals")]
pub use {board::PixelProjection, layout::WindowLayout};

use crate::app::App;
use size::WindowSize;

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("there is no display for a window (DISPLAY is not set); play with `lineless tui` or `lineless gtp`")]
    NoDisplay,
    #[error(
        "the window could not be opened ({cause}); it needs a running display with OpenGL 2, or play with `lineless tui` or `lineless gtp`"
    )]
    Startup { cause: String },
    #[error(
        "this display cannot draw the board ({0}); update its driver, or play with `lineless tui` or `lineless gtp`"
    )]
    Graphics(#[from] macroquad::Error),
}

/// Checks for a display without opening a window. Fails if the platform uses X11 and `DISPLAY` is unset or empty.
pub fn check_display() -> Result<(), WindowError> {
    let needs_x11 = cfg!(all(unix, not(target_os = "macos")));
    let is_display_set = std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty());
    if needs_x11 && !is_display_set { Err(WindowError::NoDisplay) } else { Ok(()) }
}

/// Runs `app` until the window is closed. Call this on the main thread. Fails if the window or its shaders cannot load.
pub fn run(app: App) -> Result<(), WindowError> {
    let result = run_frame_loop(async move {
        let mut window = MainWindow::new(app)?;
        #[cfg(windows)]
        desktop::close_own_console();
        while let Some(sleep_time) = window.run_frame() {
            std::thread::sleep(sleep_time);
            macroquad::window::next_frame().await;
        }
        Ok(())
    });
    // A program launched by a double-click has no terminal to show the error, or one that closes on exit.
    if let Err(error) = &result
        && is_launched_from_desktop()
    {
        desktop::show_alert(&format!("The board cannot be shown: {error}."));
    }
    result
}

fn is_launched_from_desktop() -> bool {
    #[cfg(windows)]
    desktop::close_own_console();
    !std::io::stderr().is_terminal()
}

/// Opens the window and runs `frames`, which draws into it. Fails if the window cannot be opened or `frames` fails.
pub fn run_frame_loop(frames: impl Future<Output = Result<(), WindowError>> + 'static) -> Result<(), WindowError> {
    thread_local! {
        static IS_STARTING: Cell<bool> = const { Cell::new(false) };
    }
    // Miniquad panics if it cannot open a window. That panic is returned as an error, so it is not printed.
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if IS_STARTING.get() {
            tracing::error!("opening the window failed: {info}");
        } else {
            previous_hook(info);
        }
    }));
    let config = make_config();
    let outcome = Rc::new(Cell::new(Ok(())));
    let main_loop = {
        let outcome = Rc::clone(&outcome);
        async move {
            IS_STARTING.set(false);
            outcome.set(frames.await);
        }
    };
    IS_STARTING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(config, main_loop)));
    let has_failed_to_start = IS_STARTING.replace(false);
    match result {
        Ok(()) => outcome.replace(Ok(())),
        Err(payload) if has_failed_to_start => Err(WindowError::Startup { cause: format_panic(&*payload) }),
        Err(payload) => panic::resume_unwind(payload),
    }
}

/// Returns the message of a panic on one line.
fn format_panic(payload: &dyn Any) -> String {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or_else(|| payload.downcast_ref::<&str>().copied());
    message.unwrap_or("unknown cause").replace('\n', " ")
}

fn make_config() -> Conf {
    let [window_width, window_height] = WindowSize::load().fit_to_screen(desktop::query_screen());
    Conf {
        window_title: desktop::get_initial_title(),
        window_width,
        window_height,
        high_dpi: true,
        icon: icon::render_icon(),
        platform: Platform { linux_wm_class: "lineless", ..Platform::default() },
        ..Conf::default()
    }
}
