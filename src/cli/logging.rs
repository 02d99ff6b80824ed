//! The `--log` flag: installs the `tracing` subscriber.

use std::io;
use std::sync::Arc;

use tracing_subscriber::EnvFilter;
use tracing_subscriber::fmt::writer::BoxMakeWriter;

use super::CliError;
use crate::storage::DataDirectory;

#[derive(Clone, Copy)]
pub enum LogDestination {
    StandardError,
    /// A file, for the window, whose standard error may be hidden, and the terminal, whose screen a log would corrupt.
    DataDirectory,
}

/// Sends the events that pass `filter` to `destination`. Fails if the log file cannot be opened.
pub fn start_logging(filter: EnvFilter, destination: LogDestination) -> Result<(), CliError> {
    let writer = match destination {
        LogDestination::StandardError => BoxMakeWriter::new(io::stderr),
        LogDestination::DataDirectory => BoxMakeWriter::new(Arc::new(DataDirectory::from_environment()?.open_log()?)),
    };
    let subscriber = tracing_subscriber::fmt().with_env_filter(filter).with_writer(writer).with_ansi(false).finish();
    tracing::subscriber::set_global_default(subscriber)?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), os = std::env::consts::OS, "lineless started");
    Ok(())
}
