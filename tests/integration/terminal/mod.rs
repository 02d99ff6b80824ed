//! Tests of the built program in a pseudo-terminal.

mod pty;
mod sessions;
mod with_window;
