//! The `lineless` program.

fn main() -> std::process::ExitCode {
    lineless::run()
}
