//! The `lineless match` subcommand: two seats play each opening twice, with swapped colours.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::SeatFlags;
use super::match_score::MatchScore;
use super::settings::{DefaultKomi, GameFlags};
use super::{CliError, print_diagnostic};
use crate::app::event_text;
use crate::bot::{self, BotDecision, BotLevel, BotRequest};
use crate::game::{Actor, Annotation, Game, GameCommand, GamePhase};
use crate::record::GameSettings;
use crate::rules::{Colour, PerColour, Surface};
use crate::session::{BotPacing, Seat, Session, SessionEvent, SessionOptions};
use crate::storage;

#[derive(Args)]
pub struct MatchArgs {
    /// The number of games
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// The output directory, in which each game is saved as a .ron file
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    seats: SeatFlags,
}

pub fn run_match(arguments: &MatchArgs) -> Result<(), CliError> {
    let settings = arguments.game.to_settings(DefaultKomi::Fair)?;
    if settings.free_board {
        return Err("a match cannot be played on a free board; omit --free".into());
    }
    let get_non_human_seat = |seat: &Option<Seat>| seat.clone().filter(|seat| *seat != Seat::Human);
    let (Some(black), Some(white)) =
        (get_non_human_seat(&arguments.seats.black), get_non_human_seat(&arguments.seats.white))
    else {
        return Err("a match is between two programs; give both --black and --white, such as bot:2 or random".into());
    };
    if let Some(output_directory) = &arguments.out {
        std::fs::create_dir_all(output_directory)
            .map_err(|cause| format!("cannot create {}: {cause}", output_directory.display()))?;
    }
    let progress = ProgressBar::new(arguments.games.into());
    progress.set_style(ProgressStyle::with_template("{bar:30} {pos}/{len}  {msg}  {eta} to go")?);
    progress.tick();
    let score = play_games(arguments, &settings, PerColour { black, white }, &progress);
    progress.finish_and_clear();
    let score = score?;
    let game_count = arguments.games;
    Ok(writeln!(
        io::stdout(),
        "Black won {} of {game_count}\n{}\n{score}",
        score.black_win_count,
        score.format_win_rate()
    )?)
}

fn play_games(
    arguments: &MatchArgs,
    settings: &GameSettings,
    mut seats: PerColour<Seat>,
    progress: &ProgressBar,
) -> Result<MatchScore, CliError> {
    let mut rng = arguments.seats.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    let mut score = MatchScore::default();
    let mut opening = Game::default();
    for number in 0..arguments.games {
        let first_seat_colour = if number % 2 == 0 { Colour::Black } else { Colour::White };
        if first_seat_colour == Colour::Black {
            opening = generate_opening(settings, &mut rng)?;
        }
        let options = SessionOptions {
            seed: Some(rng.u64(..)),
            ..arguments.seats.to_session_options(BotPacing::Immediate, None)
        };
        let mut session = Session::new(opening.clone(), options);
        let result = play_game(&mut session, &seats, |text| progress.suspend(|| print_diagnostic(text)));
        if let Some(output_directory) = &arguments.out {
            storage::save_game(&find_unused_path(output_directory, number + 1), session.game().record())?;
        }
        let winner = result.map_err(|cause| format!("game {}: {cause}", number + 1))?;
        score.record_result(winner, first_seat_colour);
        progress.set_message(score.to_string());
        progress.inc(1);
        seats.swap();
    }
    Ok(score)
}

/// Plays one game, and returns the winner, or `None` for a draw. Fails if a seat's bot or engine fails.
fn play_game(
    session: &mut Session,
    seats: &PerColour<Seat>,
    notify: impl Fn(&str),
) -> Result<Option<Colour>, CliError> {
    for colour in Colour::BOTH {
        session.submit_command(GameCommand::Annotate(Annotation::Name(colour, format_seat_name(&seats[colour]))))?;
        session.set_seat(colour, seats[colour].clone());
    }
    loop {
        session.wait_and_step(Duration::from_secs(1));
        for event in session.take_events() {
            match event_text::format_event(&event, session) {
                Some(cause) if matches!(event, SessionEvent::SeatFailed(_)) => return Err(cause.into()),
                Some(text) => notify(&text),
                None => {}
            }
        }
        if let Some(game_result) = session.game().get_game_result() {
            return Ok(game_result.winner);
        }
    }
}

/// Returns the player name for `seat`. An engine's command line is omitted, because it must not be in a game file.
fn format_seat_name(seat: &Seat) -> String {
    if let Seat::Engine(command) = seat { command.get_program_name().into() } else { seat.to_string() }
}

/// Returns a game with a few moves by the casual bot, so that two deterministic players do not repeat one game.
fn generate_opening(settings: &GameSettings, rng: &mut fastrand::Rng) -> Result<Game, CliError> {
    let mut game = Game::new(settings.clone())?;
    // Othello's first two moves make only three different positions.
    let move_count = if settings.rules.get_description().surface == Surface::Felt { 4 } else { 2 };
    while game.get_state().move_count < move_count && game.get_state().phase == GamePhase::Playing {
        let state = game.get_state();
        let request = BotRequest {
            seed: rng.u64(..),
            move_count: state.move_count,
            ..BotRequest::new(state.to_move, BotLevel::Casual)
        };
        let BotDecision::Play(played_move) = bot::choose_move(game.get_board(), &request) else { break };
        game.submit_command(Actor::Session, GameCommand::from_move(state.to_move, played_move))?;
    }
    Ok(game)
}

/// Returns an unused path for game `number` in `output_directory`, so that earlier matches are not overwritten.
fn find_unused_path(output_directory: &std::path::Path, number: u32) -> PathBuf {
    let mut path = output_directory.join(format!("game-{number:04}.ron"));
    for suffix in 2.. {
        if !path.exists() {
            break;
        }
        path.set_file_name(format!("game-{number:04}-{suffix}.ron"));
    }
    path
}
