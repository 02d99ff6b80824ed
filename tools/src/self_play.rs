//! Plays level 4's search against itself on the CPU: game files for the other tools, and the fair komi.

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use batched_self_play::layout::Layout;
use batched_self_play::openings::Opening;
use fastrand::Rng;
use half::f16;
use lineless::internals::bot::lineless::board::FastBoard;
use lineless::internals::bot::lineless::evaluator::NetworkEvaluator;
use lineless::internals::bot::lineless::evaluator::move_features::compute_move_features;
use lineless::internals::bot::lineless::evaluator::planes::InputPlanes;
use lineless::internals::bot::lineless::{State, reference};
use lineless::internals::bot::search::{Child, Limits, Params, Search, SearchInput, SearchState};
use lineless::internals::rules::lineless::{DESCRIPTION, get_fair_komi};
use lineless::internals::rules::{Colour, Move};
use serde::{Deserialize, Serialize};

use crate::{Result, read_file, write_file};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write games with varied openings to OUTPUT, for find-problems and train-reader
    Play {
        #[command(flatten)]
        series: Series,
        output: PathBuf,
    },
    /// Measure the fair komi as Black's median lead
    Komi(Series),
    /// Write the records of the reference positions to standard output, for training/plane/adopt.py
    Reference,
}

#[derive(clap::Args)]
pub struct Series {
    /// The board's size
    #[arg(long, default_value_t = 9, value_parser = parse_size)]
    size: usize,
    /// The number of games
    #[arg(long = "games", default_value = "100")]
    game_count: NonZeroU64,
    /// The number of simulations per move
    #[arg(long, default_value_t = 25)]
    visits: u32,
    /// The seed of the first game; each further game uses the next number
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Game {
    pub size: usize,
    pub turns: Vec<Turn>,
    /// Black's final lead before komi.
    lead: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Turn {
    pub mover: Colour,
    pub played: Move,
}

pub fn run(command: Command) -> Result {
    match command {
        Command::Play { series, output } => {
            let games = play_series(&series, |rng| Some(Opening::sample(series.size, rng)));
            write_file(&output, &postcard::to_vec(&games)?)
        }
        Command::Komi(series) => {
            print_komi(series.size, &play_series(&series, |_| None));
            Ok(())
        }
        Command::Reference => {
            let words = reference::SIZES.into_iter().flat_map(encode_reference_position);
            Ok(io::stdout().write_all(&words.flat_map(f16::to_le_bytes).collect::<Vec<_>>())?)
        }
    }
}

/// Reads a file that `self-play play` has written.
pub fn read_games(path: &Path) -> Result<Vec<Game>> {
    Ok(postcard::from_bytes(&read_file(path)?)
        .map_err(|error| format!("{} is not a file of self-play games: {error}", path.display()))?)
}

fn parse_size(text: &str) -> Result<usize, String> {
    let sizes = &DESCRIPTION.sizes;
    let size = text.parse().ok().filter(|size| sizes.contains(size));
    size.ok_or_else(|| format!("expected a size from {} to {}, found {text}", sizes.start(), sizes.end()))
}

/// Plays on every core. Each game has its own seed, so that the result does not depend on the number of cores.
fn play_series(series: &Series, sample_opening: impl Fn(&mut Rng) -> Option<Opening> + Sync) -> Vec<Game> {
    let next_index = AtomicU64::new(0);
    let play_games = || {
        let mut games = Vec::new();
        while let index = next_index.fetch_add(1, Ordering::Relaxed)
            && index < series.game_count.get()
        {
            let mut rng = Rng::with_seed(series.seed.wrapping_add(index));
            games.push((index, play_game(series, sample_opening(&mut rng), &mut rng)));
        }
        games
    };
    let thread_count = thread::available_parallelism().map_or(1, usize::from);
    let mut games: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..thread_count).map(|_| scope.spawn(play_games)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("self-play does not panic")).collect()
    });
    games.sort_by_key(|&(index, _)| index);
    games.into_iter().map(|(_, game)| game).collect()
}

fn play_game(series: &Series, opening: Option<Opening>, rng: &mut Rng) -> Game {
    let mut state = State { board: FastBoard::new(series.size), mover: Colour::Black, pass_count: 0 };
    let mut game = Game { size: series.size, turns: Vec::new(), lead: 0.0 };
    // Cycles longer than ko are legal, so a game needs a move limit.
    for turn in 0..2 * series.size.pow(2) {
        let best = find_best_move(&state, series.visits, rng);
        let replacement =
            opening.as_ref().and_then(|opening| opening.sample_replacement(turn, &state, best.played, rng));
        let played_move = replacement.unwrap_or(best.played);
        game.turns.push(Turn { mover: state.mover, played: played_move });
        game.lead = best.stats.lead();
        state.play(played_move);
        if state.pass_count == 2 {
            break;
        }
        if opening.as_ref().is_some_and(|opening| opening.is_handicap(turn)) {
            state.mover = Colour::Black;
        }
    }
    game
}

fn find_best_move(state: &State, visits: u32, rng: &mut Rng) -> Child {
    let evaluator = NetworkEvaluator::built_in();
    let (evaluation, _) = evaluator.evaluate_root(state, || false, rng);
    let komi = get_fair_komi(state.board.size()) as f32;
    let input =
        SearchInput { root: state.clone(), evaluation: &evaluation, komi, previous: None, is_allowed: &|_| true };
    let search = Search::new(evaluator, Params::default(), input);
    search.run(&Limits::from_visits(visits.max(1)), &|_| true, rng);
    search.list_children()[0]
}

/// Of n sorted leads, those within √n ranks of the middle bound the median with 95% confidence.
fn print_komi(size: usize, games: &[Game]) {
    let mut leads: Vec<_> = games.iter().map(|game| game.lead).collect();
    leads.sort_by(f32::total_cmp);
    let komi = get_fair_komi(size) as f32;
    let win_count = leads.iter().filter(|&&lead| lead > komi).count();
    let middle = leads.len() / 2;
    let radius = leads.len().isqrt();
    let [low, median, high] =
        [middle.saturating_sub(radius), middle, (middle + radius).min(leads.len() - 1)].map(|index| leads[index]);
    println!("with komi {komi}, Black won {win_count} of {}", leads.len());
    println!("Black's median lead before komi was {median:.1} (95% interval: {low:.1} to {high:.1})");
}

fn encode_reference_position(size: usize) -> Vec<f16> {
    let layout = Layout::new(size);
    let state = reference::create_state(size);
    let planes = InputPlanes::new(&state.board, state.mover);
    let mut request = vec![f16::ZERO; layout.request_length];
    layout.write_request(&mut request, &planes);
    let mut record = layout.create_record(&request);
    for (index, probe) in reference::list_candidates(&state).iter().enumerate() {
        let features = compute_move_features(&state.board, probe, &planes.group_features);
        layout.write_candidate(&mut record, index, probe.at, &features, 0.0);
    }
    record
}
