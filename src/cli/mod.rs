//! The command line: parses the arguments, creates a session and launches a frontend.

mod arguments;
mod clock;
mod launch;
mod logging;
mod match_score;
mod matches;
mod online;
mod settings;

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::formats::Encoding;
use crate::game::Game;
use crate::gtp::print_diagnostic;
use crate::{app, storage};
use arguments::{CliArgs, CliSubcommand};
use logging::LogDestination;

type CliError = Box<dyn Error>;

/// Runs the program with the process's arguments, and returns its exit code. An error is one line on standard error.
pub fn run() -> ExitCode {
    match CliArgs::try_parse() {
        Ok(cli) => run_subcommand(cli).map_or_else(|error| report_error(&error.to_string(), 1), |()| ExitCode::SUCCESS),
        Err(usage) if usage.use_stderr() => report_error(&arguments::format_usage_error(&usage), 2),
        Err(help) => help.print().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS),
    }
}

fn run_subcommand(cli: CliArgs) -> Result<(), CliError> {
    if let Some(filter) = cli.log {
        let is_interactive = matches!(cli.mode, None | Some(CliSubcommand::Tui(_)));
        let destination = if is_interactive { LogDestination::DataDirectory } else { LogDestination::StandardError };
        logging::start_logging(filter, destination)?;
    }
    match cli.mode {
        None => launch::launch_window(cli.play_args.with_file_after_host()),
        Some(CliSubcommand::Tui(play_args)) => launch::launch_terminal(play_args.with_file_after_host()),
        Some(CliSubcommand::Gtp(play_args)) => launch::launch_gtp(play_args.with_file_after_host()),
        Some(CliSubcommand::Convert { input, output, encoding }) => convert_file(&input, &output, encoding),
        Some(CliSubcommand::Match(arguments)) => matches::run_match(&arguments),
        Some(CliSubcommand::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CliArgs::command(), "lineless", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
        Some(CliSubcommand::Man) => Ok(write_manual(&mut io::stdout())?),
    }
}

fn convert_file(input: &Path, output: &Path, encoding: Option<Encoding>) -> Result<(), CliError> {
    storage::detect_format(output)?;
    let (mut records, opened_file) = storage::open_file(input, encoding)?;
    let game_count = records.len();
    let guard = storage::OverwriteGuard::from_opened_file(&opened_file);
    let omissions = app::export_game(&Game::from_record(records.swap_remove(0)), output, &guard)?;
    for line in opened_file.report.format_warnings(0).into_iter().chain(omissions) {
        print_diagnostic(&line);
    }
    if game_count > 1 {
        print_diagnostic(&format!(
            "{} holds {game_count} games, and only the first was converted; the window offers them all",
            input.display()
        ));
    }
    Ok(())
}

/// Writes one man page to `output`, with a section for each subcommand's options and example.
fn write_manual(output: &mut impl Write) -> io::Result<()> {
    let mut command = CliArgs::command().disable_help_subcommand(true);
    command.build();
    clap_mangen::Man::new(command.clone()).render(output)?;
    for mode in command.get_subcommands() {
        writeln!(output, ".SH \"LINELESS {}\"", mode.get_name().to_uppercase())?;
        let page = clap_mangen::Man::new(mode.clone());
        let mut sections = Vec::new();
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        page.render_extra_section(&mut sections)?;
        output.write_all(String::from_utf8_lossy(&sections).replace(".SH ", ".SS ").as_bytes())?;
    }
    Ok(())
}

fn report_error(cause: &str, status: u8) -> ExitCode {
    print_diagnostic(cause);
    ExitCode::from(status)
}
