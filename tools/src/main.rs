//! The developers' tools: training, generation of assets, and measurements.

mod find_problems;
#[cfg(feature = "window")]
mod manual_pictures;
#[cfg(feature = "online")]
mod move_latency;
mod reader_accuracy;
mod review;
mod self_play;
mod snap_accuracy;
mod train_othello;
mod train_reader;
#[cfg(feature = "window")]
mod window_frames;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

type Result<T = (), E = Box<dyn Error>> = std::result::Result<T, E>;

/// Training and measurement tools for the developers of lineless.
#[derive(Parser)]
enum ToolCommand {
    /// Play lineless Go against itself, for game files and the fair komi
    #[command(subcommand)]
    SelfPlay(self_play::Command),
    /// Make training examples for the reader's policy network, and check the reader
    #[command(subcommand)]
    TrainReader(train_reader::TrainReaderCommand),
    /// Fit the weights of the Othello evaluation by self-play
    TrainOthello(train_othello::TrainOthelloArgs),
    /// Print problems found in self-play games, in the format of assets/lessons/found.ron
    FindProblems(find_problems::FindProblemsArgs),
    /// Measure how often a playout by the bot contradicts the reader
    #[command(subcommand)]
    ReaderAccuracy(reader_accuracy::ReaderAccuracyCommand),
    /// Measure how often a stone that is aimed by hand makes the intended connections and captures
    SnapAccuracy(snap_accuracy::SnapAccuracyArgs),
    /// Measure how often the review's three largest losses match those of a review twenty times as long
    ReviewAccuracy(review::ReviewAccuracyArgs),
    /// Review a game, and print the time of the first pass, the total time and the mistakes
    ReviewSpeed(review::ReviewSpeedArgs),
    /// Measure the time from a guest's move to its confirmation, on loopback
    #[cfg(feature = "online")]
    MoveLatency,
    /// Measure the window's start-up time, frame times, memory and idle load
    #[cfg(feature = "window")]
    WindowFrames,
    /// Redraw the manual's pictures of the overlays and the review
    #[cfg(feature = "window")]
    ManualPictures,
}

fn main() -> ExitCode {
    let result = match ToolCommand::parse() {
        ToolCommand::SelfPlay(command) => self_play::run(command),
        ToolCommand::TrainReader(command) => train_reader::run(command),
        ToolCommand::TrainOthello(arguments) => train_othello::run(arguments),
        ToolCommand::FindProblems(arguments) => find_problems::run(arguments),
        ToolCommand::ReaderAccuracy(command) => reader_accuracy::run(command),
        ToolCommand::SnapAccuracy(arguments) => snap_accuracy::run(arguments),
        ToolCommand::ReviewAccuracy(arguments) => review::measure_accuracy(arguments),
        ToolCommand::ReviewSpeed(arguments) => review::measure_speed(arguments),
        #[cfg(feature = "online")]
        ToolCommand::MoveLatency => move_latency::run(),
        #[cfg(feature = "window")]
        ToolCommand::WindowFrames => window_frames::run().map_err(Into::into),
        #[cfg(feature = "window")]
        ToolCommand::ManualPictures => manual_pictures::run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Reads the file at `path`. The error names the path.
fn read_file(path: &Path) -> Result<Vec<u8>> {
    Ok(fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?)
}

/// Writes `bytes` to the file at `path`. The error names the path.
fn write_file(path: &Path, bytes: &[u8]) -> Result {
    Ok(fs::write(path, bytes).map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
