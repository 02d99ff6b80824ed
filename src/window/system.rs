//! Identifies the desktop platform. Code takes it as a parameter where possible, so that any host can test all three.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DesktopPlatform {
    /// X11, including XWayland.
    X11,
    Windows,
    Mac,
}

impl DesktopPlatform {
    pub const CURRENT: DesktopPlatform = if cfg!(windows) {
        DesktopPlatform::Windows
    } else if cfg!(target_os = "macos") {
        DesktopPlatform::Mac
    } else {
        DesktopPlatform::X11
    };
}
