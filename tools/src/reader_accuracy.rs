//! Measures how often the strongest bot, playing both sides, contradicts a `read` verdict.
//!
//! Every enclosed chain in two random positions of each game is assessed. The side that a `read` verdict expects to
//! lose then moves first in a playout. For an unsettled chain, a random side starts with the reader's move and is
//! expected to win. Searches are limited by nodes and visits, so the counts do not depend on the machine.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use lineless::internals::bot::{self, BotDecision, BotLevel, BotPlayer, BotRequest};
use lineless::internals::formats::{self, Format};
use lineless::internals::game::{Actor, Game, GameCommand, GamePhase, Replay};
use lineless::internals::record::GameSettings;
use lineless::internals::rules::{Board, Colour, GoRules, Move, Rules, Stone};
use lineless::internals::storage;
use lineless::internals::tactics::{self, Certainty, GroupAssessment, GroupStatus};

use crate::{Result, write_file};

/// The levels of Black and White. Consecutive seeds cycle through them.
const PAIRINGS: [[BotLevel; 2]; 4] = [
    [BotLevel::Strongest, BotLevel::Strongest],
    [BotLevel::Casual, BotLevel::Greedy],
    [BotLevel::Strongest, BotLevel::Greedy],
    [BotLevel::Positional, BotLevel::Positional],
];
const GAME_VISIT_COUNT: u32 = 32;
const POSITIONS_PER_GAME: usize = 2;

#[derive(clap::Subcommand)]
pub enum ReaderAccuracyCommand {
    /// Save games between weak and strong bots
    Games {
        output_directory: PathBuf,
        #[arg(long, default_value_t = 40)]
        game_count: u64,
        #[arg(long, default_value_t = 1)]
        first_seed: u64,
        #[arg(long, default_value_t = 9)]
        size: usize,
        /// Play on the grid instead of the plane
        #[arg(long)]
        grid: bool,
    },
    /// Assess the enclosed chains in saved games, and play out the `read` verdicts
    Check {
        #[arg(required = true)]
        game_paths: Vec<PathBuf>,
        #[command(flatten)]
        limits: CheckLimits,
    },
}

#[derive(clap::Args)]
pub struct CheckLimits {
    /// The reader's node limit for each verdict
    #[arg(long, default_value_t = 8000)]
    node_count: u64,
    /// The bot's visits for each move of a playout
    #[arg(long, default_value_t = 64)]
    visit_count: u32,
}

#[derive(Default)]
struct VerdictCounts {
    enclosed: usize,
    /// The verdicts that are `read` or `proved`.
    decided: usize,
    played_out: usize,
    contradicted: usize,
}

/// The first move of a playout. If `played` is `None`, the bot chooses it.
#[derive(Clone, Copy, PartialEq)]
struct Opening {
    colour: Colour,
    played: Option<Move>,
}

/// The result that a verdict predicts for `stone` in a playout that starts with `opening`.
struct Prediction {
    stone: Stone,
    status: GroupStatus,
    opening: Opening,
    should_survive: bool,
}

pub fn run(command: ReaderAccuracyCommand) -> Result {
    match command {
        ReaderAccuracyCommand::Games { output_directory, game_count, first_seed, size, grid } => {
            let rules = if grid { Rules::Go(GoRules::Chinese) } else { Rules::Lineless };
            let settings = GameSettings { size, ..GameSettings::new(rules) }.with_fair_komi();
            fs::create_dir_all(&output_directory)?;
            for seed in (first_seed..).take(game_count.try_into()?) {
                let game = play_game(Game::new(settings.clone())?, seed)?;
                let bytes = formats::write_record(game.record(), Format::Ron)?;
                write_file(&output_directory.join(format!("{size}-{seed}.ron")), &bytes)?;
            }
        }
        ReaderAccuracyCommand::Check { game_paths, limits } => {
            let mut counts = VerdictCounts::default();
            for path in &game_paths {
                check_game(path, &limits, &mut counts)?;
            }
            let VerdictCounts { enclosed, decided, played_out, contradicted } = counts;
            println!("{decided} of {enclosed} enclosed chains were read or proved");
            println!("{contradicted} of {played_out} read verdicts were contradicted");
        }
    }
    Ok(())
}

fn create_request(colour: Colour, level: BotLevel, visit_count: u32) -> BotRequest {
    BotRequest { visit_limit: Some(visit_count), thread_count: 1, ..BotRequest::new(colour, level) }
}

/// Returns the bot's move. A new player is used for each move, because a player resigns only after several lost turns.
fn choose_move(board: &Board, request: &BotRequest) -> Move {
    match BotPlayer::default().choose_move(board, request) {
        BotDecision::Play(played_move) => played_move,
        BotDecision::Resign => Move::Pass,
    }
}

fn compute_move_limit(board: &Board) -> usize {
    2 * board.size() * board.size()
}

fn play_game(mut game: Game, seed: u64) -> Result<Game> {
    let levels = PAIRINGS[seed as usize % PAIRINGS.len()];
    let mut rng = Rng::with_seed(seed);
    let mut last_move = None;
    while game.get_state().phase == GamePhase::Playing
        && game.get_state().move_count < compute_move_limit(game.get_board())
    {
        let colour = game.get_state().to_move;
        let request = BotRequest {
            seed: rng.u64(..),
            komi: game.get_settings().compute_white_bonus(),
            last_move,
            move_count: game.get_state().move_count,
            ..create_request(colour, levels[colour as usize], GAME_VISIT_COUNT)
        };
        let played_move = choose_move(game.get_board(), &request);
        game.submit_command(Actor::Session, GameCommand::from_move(colour, played_move))?;
        last_move = Some(played_move);
    }
    Ok(game)
}

/// Checks random positions from the last two thirds of the game at `path`, and prints each contradiction.
fn check_game(path: &Path, limits: &CheckLimits, counts: &mut VerdictCounts) -> Result {
    let game = Game::from_record(storage::load_first_game(path)?);
    let nodes = game.head().path();
    let mut rng = Rng::with_seed(nodes.len() as u64);
    for (node, state) in rng.choose_multiple(&nodes[nodes.len() / 3..], POSITIONS_PER_GAME) {
        let replay = Replay::from_node(game.record(), *node);
        let board = replay.board();
        let mut predictions = collect_predictions(board, limits, counts, &mut rng);
        counts.played_out += predictions.len();
        while let Some(opening) = predictions.first().map(|prediction| prediction.opening) {
            let batch: Vec<_> = predictions.extract_if(.., |prediction| prediction.opening == opening).collect();
            let stones = batch.iter().map(|prediction| prediction.stone).collect();
            let survivors = find_survivors(board.clone(), stones, opening, limits.visit_count)?;
            for Prediction { stone, status, should_survive, .. } in batch {
                if survivors.contains(&stone) != should_survive {
                    counts.contradicted += 1;
                    println!(
                        "{}, move {}: {status:?} at {} was contradicted",
                        path.display(),
                        state.move_count,
                        stone.at
                    );
                }
            }
        }
    }
    Ok(())
}

fn collect_predictions(
    board: &Board,
    limits: &CheckLimits,
    counts: &mut VerdictCounts,
    rng: &mut Rng,
) -> Vec<Prediction> {
    let mut predictions = Vec::new();
    let mut visited = Vec::new();
    for stone in board.list_stones() {
        if visited.contains(&stone.at) {
            continue;
        }
        visited.extend(board.find_group(stone.at));
        if tactics::estimate_enclosed_capacity(board, stone.at).is_none() {
            continue;
        }
        let request = BotRequest {
            max_nodes: Some(limits.node_count),
            ..create_request(stone.colour, BotLevel::Strongest, limits.visit_count)
        };
        let Some(assessment) = bot::assess_group(board, stone.at, &request) else { continue };
        counts.enclosed += 1;
        counts.decided += usize::from(assessment.certainty > Certainty::Estimated);
        let first_colour = if rng.bool() { Colour::Black } else { Colour::White };
        predictions.extend(predict_survival(stone, &assessment, first_colour));
    }
    predictions
}

/// Returns the prediction of a `read` verdict other than ko. If the chain is unsettled, `first_colour` moves first.
fn predict_survival(stone: Stone, assessment: &GroupAssessment, first_colour: Colour) -> Option<Prediction> {
    let owner = stone.colour;
    let (colour, result, should_survive) = match assessment.status {
        _ if assessment.certainty != Certainty::Read => return None,
        GroupStatus::Ko => return None,
        GroupStatus::Dead => (owner, None, false),
        GroupStatus::Alive | GroupStatus::Seki => (owner.opponent(), None, true),
        GroupStatus::Unsettled if first_colour == owner => (owner, Some(&assessment.defence), true),
        GroupStatus::Unsettled => (owner.opponent(), Some(&assessment.attack), false),
    };
    let played_move = result.and_then(|result| result.get_first_placement()).map(Move::Place);
    Some(Prediction {
        stone,
        status: assessment.status,
        opening: Opening { colour, played: played_move },
        should_survive,
    })
}

/// Plays `board` out, and returns those of `stones` that were never captured and are on their owner's area at the end.
fn find_survivors(mut board: Board, mut stones: Vec<Stone>, opening: Opening, visit_count: u32) -> Result<Vec<Stone>> {
    let mut request = create_request(opening.colour, BotLevel::Strongest, visit_count);
    // An even komi gives both sides a reason to fight for every chain.
    request.komi = BotPlayer::default().analyse_position(&board, &request).lead.unwrap_or_default();
    let mut forced_move = opening.played;
    for _ in 0..compute_move_limit(&board) {
        let played_move = forced_move.take().unwrap_or_else(|| choose_move(&board, &request));
        if played_move == Move::Pass && request.last_move == Some(Move::Pass) {
            break;
        }
        let effect = board.judge(request.colour, played_move)?;
        board.apply(&effect);
        stones.retain(|stone| !effect.get_removed_stones().contains(stone));
        let safe_groups = board.as_go_queries().ok_or("expected a game of Go")?.find_safe_groups();
        if stones.iter().all(|stone| safe_groups.iter().any(|group| group.stones.contains(&stone.at))) {
            return Ok(stones);
        }
        request.colour = request.colour.opponent();
        request.last_move = Some(played_move);
        request.seed += 1;
    }
    let ownership = BotPlayer::default().analyse_position(&board, &request).ownership;
    let ownership = ownership.ok_or("the bot's analysis has no ownership map")?;
    stones.retain(|stone| bot::orient_value(stone.colour, ownership.interpolate_at(stone.at)) > 0.0);
    Ok(stones)
}
