//! Creates the session that the flags describe, and passes it to a frontend.

use super::CliError;
use super::arguments::PlayArgs;
use super::online::{self, WaitMode};
use super::settings::DefaultKomi;
use crate::app::{App, Frontend, load_user_name};
use crate::game::Game;
use crate::gtp;
use crate::record::Record;
use crate::session::{BotPacing, Session, SessionOptions};
use crate::storage::{self, DataDirectory, OpenedFile};
#[cfg(feature = "terminal")]
use crate::terminal;
#[cfg(feature = "window")]
use crate::window;

type LoadedFile = (Vec<Record>, OpenedFile);

#[cfg(not(feature = "window"))]
pub fn launch_window(_: PlayArgs) -> Result<(), CliError> {
    Err("this program was built without the feature `window`; see --help for its other modes".into())
}

#[cfg(not(feature = "terminal"))]
pub fn launch_terminal(_: PlayArgs) -> Result<(), CliError> {
    Err("this program was built without the feature `terminal`; see --help for its other modes".into())
}

#[cfg(feature = "window")]
pub fn launch_window(play_args: PlayArgs) -> Result<(), CliError> {
    if let Err(error) = window::check_display() {
        // An argument error is reported first, because it would also affect the other frontends.
        create_initial_game(&play_args, DefaultKomi::Fair)?;
        return Err(error.into());
    }
    match create_app(&play_args, Frontend::Window) {
        Ok(app) => Ok(window::run(app)?),
        Err(error) => {
            // The error is shown in the window, because standard error is invisible after a launch by double-click.
            let mut app = create_app(&PlayArgs::default(), Frontend::Window)?;
            app.show_warning(error.to_string());
            window::run(app).ok();
            Err(error)
        }
    }
}

#[cfg(feature = "terminal")]
pub fn launch_terminal(play_args: PlayArgs) -> Result<(), CliError> {
    terminal::check_terminal()?;
    Ok(terminal::run_terminal(create_app(&play_args, Frontend::Terminal)?)?)
}

pub fn launch_gtp(play_args: PlayArgs) -> Result<(), CliError> {
    // Only an online game is autosaved, because a GTP controller otherwise stores the game itself.
    let data_directory = play_args.online.is_online().then(DataDirectory::from_environment).transpose()?;
    let (game, loaded_file) = create_initial_game(&play_args, DefaultKomi::Fixed)?;
    let options = SessionOptions {
        network: play_args.online.create_network()?,
        ..play_args.seats.to_session_options(BotPacing::OnRequest, data_directory)
    };
    let session = create_session(&play_args, game, options, "", WaitMode::UntilJoined)?;
    Ok(gtp::run_gtp(
        session,
        loaded_file.map(|(_, opened_file)| opened_file),
        play_args.encoding,
        play_args.game.get_explicit_rules(),
    )?)
}

fn create_app(play_args: &PlayArgs, frontend: Frontend) -> Result<App, CliError> {
    let data_directory = DataDirectory::from_environment();
    let options = SessionOptions {
        network: play_args.online.create_network()?,
        ..play_args.seats.to_session_options(BotPacing::Delayed, data_directory.as_ref().ok().cloned())
    };
    let (game, loaded_file) = create_initial_game(play_args, DefaultKomi::Fair)?;
    // The saved player name is not used with a file, which has its own player names.
    let uses_saved_name = play_args.online.is_online() && play_args.file.is_none();
    let (name, warning) =
        data_directory.as_ref().ok().filter(|_| uses_saved_name).map(load_user_name).unwrap_or_default();
    let session = if *play_args == PlayArgs::default() {
        Session::resume(options)
    } else {
        create_session(play_args, game, options, &name, WaitMode::NoWait)?
    };
    let mut app = App::new(session, frontend);
    if let Some(warning) = warning {
        app.show_warning(warning);
    }
    if let Some((games, opened_file)) = loaded_file {
        app.register_opened_file(games, opened_file);
    }
    if let Err(error) = data_directory {
        app.show_warning(error.to_string());
    }
    Ok(app)
}

/// Returns a new game, or the first game of the file argument together with all of the file's games.
fn create_initial_game(
    play_args: &PlayArgs,
    default_komi: DefaultKomi,
) -> Result<(Game, Option<LoadedFile>), CliError> {
    let Some(file) = &play_args.file else { return Ok((Game::new(play_args.game.to_settings(default_komi)?)?, None)) };
    if play_args.game.is_given() {
        return Err("a file has its own game, size and rules; leave those options out".into());
    }
    let (records, opened_file) = storage::open_file(file, play_args.encoding)?;
    Ok((Game::from_record(records[0].clone()), Some((records, opened_file))))
}

fn create_session(
    play_args: &PlayArgs,
    game: Game,
    options: SessionOptions,
    default_name: &str,
    wait_mode: WaitMode,
) -> Result<Session, CliError> {
    let mut session = Session::new(game, options);
    play_args.seats.assign_seats(&mut session);
    online::start_online_game(&mut session, play_args, default_name, wait_mode)?;
    Ok(session)
}
