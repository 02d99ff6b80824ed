//! Trains the weights of the Othello evaluator by self-play, starting from zero weights.
//!
//! Each generation plays games with the current weights, labels the positions by TD(lambda), and fits the weights to
//! the most recent labels. The run is seeded and single-threaded, so its output is reproducible.

use std::path::PathBuf;

use lineless::internals::bot::othello::endgame::{EndgameSolver, find_exact_lead};
use lineless::internals::bot::othello::evaluation::{
    INFINITE_SCORE, PatternEvaluator, SCORE_PER_DISC, STAGE_COUNT, Score, compute_stage, pack_weights,
};
use lineless::internals::bot::othello::patterns::PatternTable;
use lineless::internals::bot::othello::shallow::ShallowSearch;
use lineless::internals::rules::othello::{BitboardKernel, Discs, KernelTask, Square, run_on_fastest_kernel};

use crate::{Result, write_file};

/// The training phases, each as (generation count, search depth in plies, learning rate).
const SCHEDULE: [(usize, i32, f32); 5] =
    [(10, 1, 0.002), (20, 2, 0.0015), (14, 3, 0.001), (4, 4, 0.0005), (3, 4, 0.0002)];
const GAMES_PER_GENERATION: usize = 20_000;
/// The maximum number of samples from earlier generations that are trained on again.
const REPLAY_BUFFER_SIZE: usize = 5_000_000;
/// The fraction of random moves. A search mostly visits positions that good play avoids, so the samples need some too.
const RANDOM_MOVE_PROBABILITY: f32 = 0.08;
/// The weight of the successor's label in a position's label. The rest comes from the position's own search score.
const TD_LAMBDA: f32 = 0.8;
/// Positions with at most this many empty squares get exact labels.
const EXACT_LABEL_EMPTY_COUNT: i32 = 8;
/// A game stops below this many empty squares, because no search evaluates a fuller board.
const MIN_EMPTY_COUNT: i32 = 5;

#[derive(clap::Args)]
pub struct TrainOthelloArgs {
    /// The file to write, such as assets/othello.weights
    output: PathBuf,
}

pub fn run(arguments: TrainOthelloArgs) -> Result {
    write_file(&arguments.output, &pack_weights(&run_on_fastest_kernel(TrainingTask)))
}

#[derive(Clone, Copy)]
struct TrainingSample {
    discs: Discs,
    label: f32,
}

struct TrainingTask;

impl KernelTask for TrainingTask {
    type Output = Vec<[i8; STAGE_COUNT]>;

    fn run<K: BitboardKernel>(self, kernel: K) -> Self::Output {
        let mut model = PatternModel::new();
        let mut samples = Vec::new();
        let mut rng = fastrand::Rng::with_seed(1);
        let generations = SCHEDULE
            .into_iter()
            .flat_map(|(count, depth, learning_rate)| std::iter::repeat_n((depth, learning_rate), count));
        for (generation, (depth, learning_rate)) in generations.enumerate() {
            let evaluation = PatternEvaluator::new(&model.quantise_weights());
            let mut player =
                SelfPlayGenerator { kernel, shallow_search: ShallowSearch::new(kernel, &evaluation), depth };
            let new_samples: Vec<_> =
                (0..GAMES_PER_GENERATION).flat_map(|_| player.generate_samples(&mut rng)).collect();
            println!(
                "generation {generation}, depth {depth}: {:.2?}",
                compute_rms_errors(&mut player.shallow_search, &new_samples)
            );
            // Early labels become stale quickly, so the replay buffer starts small.
            samples.drain(..samples.len().saturating_sub(REPLAY_BUFFER_SIZE.min(generation * new_samples.len() / 8)));
            samples.extend(new_samples);
            let mut shuffled = samples.clone();
            rng.shuffle(&mut shuffled);
            for sample in shuffled {
                model.train_on_sample(kernel, sample, learning_rate);
            }
        }
        model.quantise_weights()
    }
}

/// Returns the root mean square error in discs on `samples`, which are not yet trained on, for each stage from the
/// last.
fn compute_rms_errors<K: BitboardKernel>(
    shallow_search: &mut ShallowSearch<K>,
    samples: &[TrainingSample],
) -> [f64; STAGE_COUNT] {
    let mut sums = [(0.0, 0.0); STAGE_COUNT];
    for sample in samples {
        let error = (f64::from(sample.label) - f64::from(shallow_search.evaluate_position(sample.discs)))
            / f64::from(SCORE_PER_DISC);
        let (squared_error_sum, count) = &mut sums[compute_stage(sample.discs)];
        *squared_error_sum += error * error;
        *count += 1.0;
    }
    sums.map(|(squared_error_sum, count): (f64, f64)| (squared_error_sum / count).sqrt())
}

struct SelfPlayGenerator<'a, K> {
    kernel: K,
    shallow_search: ShallowSearch<'a, K>,
    depth: i32,
}

/// A position of a self-play game with its search score.
struct ScoredPosition {
    discs: Discs,
    score: Score,
    /// Whether the label depends on the successor's label. It is false if the score is exact or the move was random.
    uses_successor: bool,
}

impl<K: BitboardKernel> SelfPlayGenerator<'_, K> {
    fn generate_samples(&mut self, rng: &mut fastrand::Rng) -> Vec<TrainingSample> {
        let mut successor_label = 0.0;
        let to_sample = |position: ScoredPosition| {
            let lambda = if !position.uses_successor {
                0.0
            } else if position.discs.can_move() {
                TD_LAMBDA
            } else {
                1.0
            };
            successor_label = (1.0 - lambda) * position.score as f32 - lambda * successor_label;
            TrainingSample { discs: position.discs, label: successor_label }
        };
        self.play_game(rng).into_iter().rev().map(to_sample).filter(|sample| !sample.discs.is_over()).collect()
    }

    fn play_game(&mut self, rng: &mut fastrand::Rng) -> Vec<ScoredPosition> {
        let mut discs = Discs::OPENING;
        let mut positions = Vec::new();
        let random_opening_length = rng.usize(2..12);
        while discs.get_empty_squares().count() >= MIN_EMPTY_COUNT {
            let is_solved = discs.get_empty_squares().count() <= EXACT_LABEL_EMPTY_COUNT || discs.is_over();
            let best = self.find_best_move(discs);
            let estimate = best.map_or(0, |(_, score)| score);
            let score = if is_solved { self.solve_exactly(discs, estimate) } else { estimate };
            let is_random =
                best.is_some() && (positions.len() < random_opening_length || rng.f32() < RANDOM_MOVE_PROBABILITY);
            positions.push(ScoredPosition { discs, score, uses_successor: !is_solved && !is_random });
            let square =
                if is_random { rng.choice(Vec::from_iter(discs.generate_moves())) } else { best.map(|best| best.0) };
            discs = match square {
                Some(square) => self.kernel.play_move(discs, square),
                None if discs.is_over() => break,
                None => discs.swap_sides(),
            };
        }
        positions
    }

    fn find_best_move(&mut self, discs: Discs) -> Option<(Square, Score)> {
        let mut moves = Vec::from_iter(discs.generate_moves());
        moves.sort_by_cached_key(|&square| self.shallow_search.evaluate_position(self.kernel.play_move(discs, square)));
        let mut best = (*moves.first()?, -INFINITE_SCORE);
        for square in moves {
            let score = -self.shallow_search.search_position(
                self.kernel.play_move(discs, square),
                self.depth - 1,
                -INFINITE_SCORE,
                -best.1,
            );
            if score > best.1 {
                best = (square, score);
            }
        }
        Some(best)
    }

    fn solve_exactly(&self, discs: Discs, guess: Score) -> Score {
        let mut endgame = EndgameSolver::new(self.kernel);
        find_exact_lead(guess / SCORE_PER_DISC, |threshold| Some(endgame.search_null_window(discs, threshold)))
            .expect("the search closure never returns None")
            * SCORE_PER_DISC
    }
}

/// The trainable weights. Each is the sum of a term shared by all stages and a per-stage term, so that a pattern that
/// is rare in one stage still learns from the others.
struct PatternModel {
    patterns: PatternTable,
    weights: Vec<PatternWeight>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct PatternWeight {
    shared: f32,
    per_stage: [f32; STAGE_COUNT],
}

impl PatternWeight {
    fn get_for_stage(&self, stage: usize) -> f32 {
        (self.shared + self.per_stage[stage]).clamp(i8::MIN.into(), i8::MAX.into())
    }
}

impl PatternModel {
    fn new() -> Self {
        let patterns = PatternTable::default();
        Self { weights: vec![PatternWeight::default(); patterns.slot_count()], patterns }
    }

    /// Performs one step of stochastic gradient descent on the sample's squared error.
    fn train_on_sample(
        &mut self,
        kernel: impl BitboardKernel,
        TrainingSample { discs, label }: TrainingSample,
        learning_rate: f32,
    ) {
        let entries = self
            .patterns
            .compute_entries(discs, [kernel.generate_moves(discs), kernel.generate_moves(discs.swap_sides())]);
        let slots = entries.map(|entry| self.patterns.slots()[entry as usize] as usize);
        let stage = compute_stage(discs);
        let step =
            learning_rate * (label - slots.iter().map(|&slot| self.weights[slot].get_for_stage(stage)).sum::<f32>());
        for slot in slots {
            self.weights[slot].shared += step;
            self.weights[slot].per_stage[stage] += step;
        }
    }

    fn quantise_weights(&self) -> Vec<[i8; STAGE_COUNT]> {
        self.weights
            .iter()
            .map(|weight| std::array::from_fn(|stage| weight.get_for_stage(stage).round() as i8))
            .collect()
    }
}
