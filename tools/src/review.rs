//! Measures the review on the plane: its agreement with a much longer review, and its speed.
//!
//! Each game is a weak strength of level 4 against a strong one. It is reviewed with the default visits, and again with
//! twenty times as many and another seed. The games and the long reviews are cached in the directory, so delete it
//! after changing the weights or the review.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lineless::internals::app::{App, Frontend};
use lineless::internals::bot::{BotDecision, BotLevel, BotPlayer, BotRequest, Strength};
use lineless::internals::formats::{self, Format};
use lineless::internals::game::{Actor, Game, GameCommand, GamePhase};
use lineless::internals::record::{GameSettings, NodeId};
use lineless::internals::session::{ScoreUnit, Session, SessionOptions, find_largest_losses};
use lineless::internals::storage;

use crate::{Result, write_file};

const WEAK_STRENGTH: u8 = 2;
const STRONG_STRENGTH: u8 = 4;
const REFERENCE_VISIT_FACTOR: u32 = 20;
const COMPARED_LOSS_COUNT: usize = 3;

#[derive(clap::Args)]
pub struct ReviewAccuracyArgs {
    /// The directory that caches the games and the long reviews between runs
    directory: PathBuf,
    #[arg(default_value_t = 50)]
    game_count: usize,
}

#[derive(clap::Args)]
pub struct ReviewSpeedArgs {
    /// The game to review. Its stored review is ignored
    game: PathBuf,
    /// The file to write the reviewed game to
    #[arg(long)]
    output: Option<PathBuf>,
}

/// Plays a game of size 9 until a side resigns or play ends. The weak side is Black if `seed` is odd.
fn play_game(seed: usize) -> Result<Game> {
    let mut game = Game::new(GameSettings::default().with_fair_komi())?;
    let mut rng = fastrand::Rng::with_seed(seed as u64);
    let mut players = [BotPlayer::default(), BotPlayer::default()];
    while game.get_state().phase == GamePhase::Playing {
        let state = game.get_state();
        let player_index = (state.move_count + seed) % 2;
        let request = BotRequest {
            seed: rng.u64(..),
            komi: game.get_settings().compute_white_bonus(),
            last_move: state
                .last_move
                .and_then(|node| game.record()[node].step().get_move())
                .map(|(_, played_move)| played_move),
            move_count: state.move_count,
            strength: Strength::from([STRONG_STRENGTH, WEAK_STRENGTH][player_index]),
            ..BotRequest::new(state.to_move, BotLevel::Strongest)
        };
        let BotDecision::Play(played_move) = players[player_index].choose_move(game.get_board(), &request) else {
            break;
        };
        game.submit_command(Actor::Session, GameCommand::from_move(state.to_move, played_move))?;
    }
    Ok(game)
}

/// Returns the game stored at `path`, after creating it with `create_game` if the file does not exist.
fn load_or_create_game(path: &Path, create_game: impl FnOnce() -> Result<Game>) -> Result<Game> {
    if !path.exists() {
        write_file(path, &formats::write_record(create_game()?.record(), Format::Ron)?)?;
    }
    Ok(Game::from_record(storage::load_first_game(path)?))
}

/// Reviews the line to the head of `game`, and calls `on_step` after every step of the session.
fn review_game(game: &Game, seed: u64, visit_limit: Option<u32>, mut on_step: impl FnMut(&Game)) -> Game {
    let options = SessionOptions { seed: Some(seed), visit_limit, ..SessionOptions::default() };
    let mut session = Session::new(game.clone(), options);
    session.start_review(game.head().get_node());
    while session.analysis.get_review_progress().is_some() {
        session.wait_and_step(Duration::from_secs(1));
        on_step(session.game());
    }
    session.game().clone()
}

fn get_line(game: &Game) -> Vec<NodeId> {
    game.record().get_path_to(game.head().get_node())
}

fn format_losses(game: &Game, indices: &[usize]) -> String {
    let line = get_line(game);
    let format_loss =
        |&index: &usize| format!("{index} ({:.1})", game.record().get_move_loss(line[index]).unwrap_or(0.0));
    indices.iter().map(format_loss).collect::<Vec<_>>().join(", ")
}

pub fn measure_accuracy(ReviewAccuracyArgs { directory, game_count }: ReviewAccuracyArgs) -> Result {
    fs::create_dir_all(&directory)?;
    let mut match_count = 0;
    let mut identical_game_count = 0;
    for game_number in 1..=game_count {
        let game = load_or_create_game(&directory.join(format!("{game_number}.ron")), || play_game(game_number))?;
        let reference_visit_count = REFERENCE_VISIT_FACTOR * ScoreUnit::get_base_visit_count(game.get_settings());
        let reference = load_or_create_game(&directory.join(format!("{game_number}-reference.ron")), || {
            Ok(review_game(&game, 2, Some(reference_visit_count), |_| ()))
        })?;
        let reviewed = review_game(&game, 1, None, |_| ());
        let [actual, expected] = [&reviewed, &reference]
            .map(|game| find_largest_losses(game.record(), &get_line(game), COMPARED_LOSS_COUNT));
        let game_match_count = actual.iter().filter(|index| expected.contains(index)).count();
        match_count += game_match_count;
        identical_game_count += usize::from(game_match_count == COMPARED_LOSS_COUNT);
        println!(
            "game {game_number}: {}; reference: {}; {match_count} of {} losses match, and all three in {identical_game_count} of {game_number} games",
            format_losses(&reviewed, &actual),
            format_losses(&reference, &expected),
            COMPARED_LOSS_COUNT * game_number
        );
    }
    Ok(())
}

pub fn measure_speed(ReviewSpeedArgs { game: path, output }: ReviewSpeedArgs) -> Result {
    let mut record = storage::load_first_game(&path)?;
    record.clear_review();
    let game = Game::from_record(record);
    let moves: Vec<_> =
        get_line(&game).into_iter().filter(|&node| game.record()[node].step().get_move().is_some()).collect();
    let start = Instant::now();
    let mut has_graph = false;
    let reviewed = review_game(&game, 1, None, |game| {
        if !has_graph && moves.iter().all(|&node| game.record()[node].get_annotations().evaluation.is_some()) {
            has_graph = true;
            println!("first pass of {} moves: {:.2?}", moves.len(), start.elapsed());
        }
    });
    println!("whole review: {:.2?}", start.elapsed());
    if let Some(output) = output {
        write_file(&output, &formats::write_record(reviewed.record(), Format::Ron)?)?;
    }
    for mistake in App::new(Session::new(reviewed, SessionOptions::default()), Frontend::Window).list_mistakes() {
        let details = [mistake.explanation_text, mistake.span_text].map(Option::unwrap_or_default).join(" ");
        println!("{} {} {} {}", mistake.colour, mistake.title, mistake.loss_text, details.trim());
    }
    Ok(())
}
