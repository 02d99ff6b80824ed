//! The subcommands and flags. Their names must not change, because scripts rely on them.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, value_parser};
use tracing_subscriber::EnvFilter;

use super::matches::MatchArgs;
use super::online::OnlineFlags;
use super::settings::GameFlags;
use crate::formats::Encoding;
use crate::rules::Colour;
use crate::session::{BotPacing, Seat, Session, SessionOptions};
use crate::storage::DataDirectory;

const SECONDS_PER_DAY: u64 = 24 * 3600;

/// The largest `--visits` value that the search tree has capacity for.
const MAX_VISIT_COUNT: i64 = 149_999;

/// Go without lines, with gridded Go, Gomoku, Pente and Othello at the same table.
///
/// With no file and no options, the window resumes the last unfinished game, or else starts a lineless one.
#[derive(Parser)]
#[command(name = "lineless", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  lineless                              open the board
  lineless --size 7 --white bot:2       play the computer
  lineless --game go --size 13 --host   wait for a friend")]
pub struct CliArgs {
    #[command(subcommand)]
    pub mode: Option<CliSubcommand>,
    #[command(flatten)]
    pub play_args: PlayArgs,
    /// Log the events that match this filter, such as debug or lineless::net=trace: to standard error, or in the window and the terminal to lineless.log in the data directory
    #[arg(long, value_name = "FILTER", global = true, value_parser = |text: &str| EnvFilter::try_new(text), help_heading = "Diagnostics")]
    pub log: Option<EnvFilter>,
}

#[derive(Subcommand)]
pub enum CliSubcommand {
    /// Play in the terminal
    #[command(after_help = "Example:\n  lineless tui --game othello --white bot:3")]
    Tui(PlayArgs),
    /// Serve the Go Text Protocol on standard input and output
    #[command(after_help = "Example:\n  echo 'genmove black' | lineless gtp --game go --size 9 --think 500")]
    Gtp(PlayArgs),
    /// Write a game in another format, or as a picture
    #[command(after_help = "Example:\n  lineless convert game.sgf game.gif")]
    Convert {
        /// A game: .ron, .sgf, .gib, .ngf, .ugf, .psq, .ggf, .wtb, .obf, or moves as text
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// Its extension chooses the format: .ron, .sgf, .txt, .png, .svg or .gif
        #[arg(value_name = "OUT")]
        output: PathBuf,
        /// The encoding of IN, such as gbk or windows-1250 [default: the declared or detected encoding]
        #[arg(long, value_name = "NAME")]
        encoding: Option<Encoding>,
    },
    /// Play a match between two seats, swapping colours every game
    #[command(after_help = "Example:\n  lineless match --size 7 --black bot:3 --white bot:2 --games 20")]
    Match(MatchArgs),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  lineless completions bash > ~/.local/share/bash-completion/completions/lineless"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Example:\n  lineless man > ~/.local/share/man/man1/lineless.1")]
    Man,
}

#[derive(Args, Default, PartialEq)]
pub struct PlayArgs {
    /// A game to open: .ron, .sgf, .gib, .ngf, .ugf, .psq, .ggf, .wtb, .obf, or moves as text
    pub file: Option<PathBuf>,
    /// The encoding of that file, such as gbk or windows-1250 [default: the declared or detected encoding]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    #[command(flatten)]
    pub game: GameFlags,
    #[command(flatten)]
    pub seats: SeatFlags,
    #[command(flatten)]
    pub online: OnlineFlags,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Seats")]
pub struct SeatFlags {
    /// Black's player: human (the default), random, bot:1 to bot:4, bot:4.1 to bot:4.8 (its steps on the plane), gtp:COMMAND LINE or gomocup:COMMAND LINE
    #[arg(long, value_name = "SEAT")]
    pub black: Option<Seat>,
    /// White's player
    #[arg(long, value_name = "SEAT")]
    pub white: Option<Seat>,
    /// The maximum search time of a bot per move, in milliseconds
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(..=1000 * SECONDS_PER_DAY))]
    think: Option<u64>,
    /// The exact visit count of level 4 on the plane; it searches on one thread, so --seed makes it deterministic
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_VISIT_COUNT))]
    visits: Option<u32>,
    /// The seed of all the bots' random choices
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// The timeout for an external engine's response [default: 120, or 15 and ten times --think]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=SECONDS_PER_DAY))]
    engine_wait: Option<u64>,
}

impl SeatFlags {
    pub fn to_session_options(&self, pace: BotPacing, data_directory: Option<DataDirectory>) -> SessionOptions {
        let think = self.think.map(Duration::from_millis);
        let engine_wait = self.engine_wait.map(Duration::from_secs);
        SessionOptions {
            pacing: pace,
            max_think_time: think,
            visit_limit: self.visits,
            seed: self.seed,
            engine_timeout: engine_wait,
            data_directory,
            ..SessionOptions::default()
        }
    }

    pub fn assign_seats(&self, session: &mut Session) {
        for (colour, seat) in [(Colour::Black, &self.black), (Colour::White, &self.white)] {
            if let Some(seat) = seat {
                session.set_seat(colour, seat.clone());
            }
        }
    }
}

/// Formats `error` as one line, because clap prints the cause, a tip and the usage on separate lines.
pub fn format_usage_error(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let is_cause = |line: &&str| !line.starts_with("Usage:") && !line.starts_with("For more information");
    let cause: Vec<_> = text.lines().take_while(is_cause).map(str::trim).filter(|line| !line.is_empty()).collect();
    format!("{}; see --help", cause.join(" ").trim_start_matches("error: ").replace(" tip: ", "; "))
}
