//! Black-box tests of the executable and the public library API.

mod command_line;
#[cfg(unix)]
mod engines;

use std::process::{Command, Stdio};

use tempfile::TempDir;

struct ProcessOutput {
    succeeded: bool,
    stdout: String,
    stderr: String,
}

/// Runs the executable with `directory` as its working and data directory, without a display or standard input.
fn run_program(directory: &TempDir, arguments: &[&str]) -> ProcessOutput {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lineless"));
    command.args(arguments).current_dir(directory).stdin(Stdio::null());
    command.env("LINELESS_LOCAL_ONLY", "1");
    command.env("XDG_DATA_HOME", directory.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let process_output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    ProcessOutput {
        succeeded: process_output.status.success(),
        stdout: text(process_output.stdout),
        stderr: text(process_output.stderr),
    }
}

#[track_caller]
fn assert_fails_with(output: &ProcessOutput, cause: &str) {
    assert!(
        !output.succeeded && output.stderr.lines().count() == 1 && output.stderr.contains(cause),
        "{}",
        output.stderr
    );
}
