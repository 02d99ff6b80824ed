//! Integrates with macOS, which itself handles window sizing, drags that leave the window, and keyboard layouts.
//! Miniquad discards pinch events, which are monitored here, and dead keys, which are unsupported.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::NonNull;

use block2::RcBlock;
use dispatch2::DispatchQueue;
use objc2_app_kit::{NSEvent, NSEventMask};

use super::{DesktopEvents, PointerState, ScreenInfo, TITLE};

thread_local! {
    static PINCH: Cell<f32> = const { Cell::new(0.0) };
}

pub struct Desktop;

impl Desktop {
    /// Installs the pinch monitor. Call this on the main thread, where the system also calls the monitor.
    pub fn attach() -> Option<Self> {
        let handler = RcBlock::new(|event: NonNull<NSEvent>| {
            // SAFETY: the event lives as long as this call.
            PINCH.set(PINCH.get() + unsafe { event.as_ref() }.magnification() as f32);
            event.as_ptr()
        });
        // SAFETY: the block returns the event that it was passed.
        let monitor = unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(NSEventMask::Magnify, &handler) }?;
        // The monitor is leaked so that it stays installed until the process exits.
        std::mem::forget(monitor);
        Some(Self)
    }

    pub fn poll(&mut self) -> DesktopEvents {
        DesktopEvents { pinch: PINCH.take(), ..DesktopEvents::default() }
    }

    pub fn query_pointer(&self) -> Option<PointerState> {
        None
    }
}

pub fn get_initial_title() -> String {
    TITLE.into()
}

pub fn query_screen() -> Option<ScreenInfo> {
    None
}

/// Calls `show`, which blocks while a dialog is open, on the main thread between two frames.
///
/// Rfd panics on another thread unless `NSApplication::run` is running, and miniquad has its own event loop instead.
/// Within a frame, the dialog's event loop could re-enter that frame through `drawRect:`.
pub fn spawn_dialog(show: impl FnOnce() + Send + 'static) {
    DispatchQueue::main().exec_async(show);
}
