//! Tests of the public API and of the built program. They are one binary, so that the library is linked only once.

mod api;
mod layering;
mod online;
mod program;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(target_os = "linux")]
mod window;
