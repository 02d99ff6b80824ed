//! Intercepts window messages before miniquad, to read a key's letter, to capture the mouse during a drag, and to
//! handle dropped files. Miniquad does not report a drop, and terminates the program if a directory is dropped.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::num::NonZeroIsize;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::null_mut;

use macroquad::math::Vec2;
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, Win32WindowHandle, WindowHandle,
};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{HDC, WindowFromDC};
use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
use windows_sys::Win32::System::SystemServices::{MK_LBUTTON, MK_MBUTTON, MK_RBUTTON};
use windows_sys::Win32::UI::HiDpi::GetDpiForSystem;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{ReleaseCapture, SetCapture, VK_PROCESSKEY};
use windows_sys::Win32::UI::Shell::{DefSubclassProc, DragFinish, DragQueryFileW, HDROP, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::{DesktopEvents, PointerState, ScreenInfo, TITLE};
use crate::window::keyboard::KeyInfo;

thread_local! {
    static WINDOW: Cell<HWND> = const { Cell::new(null_mut()) };
    static EVENTS: RefCell<DesktopEvents> = RefCell::default();
}

pub struct Desktop;

impl Desktop {
    /// Subclasses the window. Call this on the window's thread, while its OpenGL context is current.
    pub fn attach() -> Option<Self> {
        // SAFETY: the signature is that of <wingdi.h>, and miniquad has loaded the library already.
        let window = unsafe {
            let opengl = libloading::Library::new("opengl32.dll").ok()?;
            WindowFromDC(opengl.get::<unsafe extern "system" fn() -> HDC>(c"wglGetCurrentDC").ok()?())
        };
        WINDOW.set(window);
        // SAFETY: `window` belongs to this thread, or is null, in which case the call fails.
        let is_attached = unsafe { SetWindowSubclass(window, Some(handle_message), 0, 0) } != 0;
        centre_window(window);
        is_attached.then_some(Self)
    }

    pub fn poll(&mut self) -> DesktopEvents {
        EVENTS.take()
    }

    /// Returns `None`: the mouse is captured during a drag, so a release outside the window is reported normally.
    pub fn query_pointer(&self) -> Option<PointerState> {
        None
    }
}

unsafe extern "system" fn handle_message(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    _: usize,
    _: usize,
) -> LRESULT {
    // SAFETY: the arguments are passed on unchanged from the system.
    unsafe {
        match message {
            // A key that the input method has consumed, such as the Enter that commits a word, must not reach egui.
            WM_KEYDOWN if wparam == usize::from(VK_PROCESSKEY) => {
                return DefWindowProcW(window, message, wparam, lparam);
            }
            // Miniquad would move the input method's window to the corner.
            WM_IME_STARTCOMPOSITION => return DefWindowProcW(window, message, wparam, lparam),
            WM_KEYDOWN | WM_SYSKEYDOWN => {
                EVENTS.with_borrow_mut(|events| events.key_infos.push(KeyInfo::from_virtual_key(wparam)));
            }
            WM_DROPFILES => {
                let path = take_first_path(wparam as HDROP);
                EVENTS.with_borrow_mut(|events| events.dropped_path = path);
                return 0;
            }
            WM_LBUTTONDOWN | WM_RBUTTONDOWN | WM_MBUTTONDOWN => _ = SetCapture(window),
            WM_LBUTTONUP | WM_RBUTTONUP | WM_MBUTTONUP
                if wparam as u32 & (MK_LBUTTON | MK_RBUTTON | MK_MBUTTON) == 0 =>
            {
                ReleaseCapture();
            }
            _ => {}
        }
        DefSubclassProc(window, message, wparam, lparam)
    }
}

/// # Safety
/// `drop` must be the handle of the `WM_DROPFILES` message that is being processed. This function frees it.
unsafe fn take_first_path(drop: HDROP) -> Option<PathBuf> {
    let mut path = vec![0; 1 << 15];
    // SAFETY: the length that is passed is that of `path`.
    let length = unsafe {
        let length = DragQueryFileW(drop, 0, path.as_mut_ptr(), path.len() as u32);
        DragFinish(drop);
        length as usize
    };
    (length > 0).then(|| OsString::from_wide(&path[..length]).into())
}

/// Centres `window` in the work area. Windows cascades new windows, which can put a tall one under the taskbar.
fn centre_window(window: HWND) {
    let Some(area) = query_work_area() else { return };
    let mut bounds = RECT::default();
    // SAFETY: `bounds` outlives the call.
    unsafe {
        if GetWindowRect(window, &mut bounds) != 0 {
            let left = area.left + ((area.right - area.left) - (bounds.right - bounds.left)).max(0) / 2;
            let top = area.top + ((area.bottom - area.top) - (bounds.bottom - bounds.top)).max(0) / 2;
            SetWindowPos(window, null_mut(), left, top, 0, 0, SWP_NOSIZE | SWP_NOZORDER | SWP_NOACTIVATE);
        }
    }
}

fn query_work_area() -> Option<RECT> {
    let mut area = RECT::default();
    // SAFETY: `SPI_GETWORKAREA` writes one `RECT` to the pointer.
    (unsafe { SystemParametersInfoW(SPI_GETWORKAREA, 0, (&raw mut area).cast(), 0) } != 0).then_some(area)
}

/// Provides the main window's handle, so that the window can own a native dialog.
pub struct Owner;

impl HasWindowHandle for Owner {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        let window = NonZeroIsize::new(WINDOW.get() as isize).ok_or(HandleError::Unavailable)?;
        // SAFETY: the handle is valid while frames are drawn, and dialogs are opened only during a frame.
        Ok(unsafe { WindowHandle::borrow_raw(Win32WindowHandle::new(window).into()) })
    }
}

impl HasDisplayHandle for Owner {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::windows())
    }
}

pub fn get_initial_title() -> String {
    TITLE.into()
}

pub fn query_screen() -> Option<ScreenInfo> {
    // SAFETY: neither function takes an argument. The first makes later queries return physical pixels.
    let dpi = unsafe {
        SetProcessDPIAware();
        GetDpiForSystem()
    };
    let RECT { left, top, right, bottom } = query_work_area()?;
    Some(ScreenInfo {
        pixels: Vec2::new((right - left) as f32, (bottom - top) as f32),
        scale: dpi.max(96) as f32 / 96.0,
    })
}

/// Closes the console that Windows opens for a double-click launch. A console shared with a shell stays open.
pub fn close_own_console() {
    let mut processes = [0; 2];
    // SAFETY: the length that is passed is that of `processes`.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 {
            FreeConsole();
        }
    }
}
