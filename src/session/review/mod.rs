//! Reviews a line with the strongest bot, in passes of increasing depth over fewer and fewer positions. Each pass
//! stores its evaluations in the record, and a move's loss is the difference between two of them.

mod explanation;
mod position;
mod selection;
mod unit;

use std::collections::{BTreeSet, HashMap, VecDeque};

use position::SearchDepth;
pub use position::{AnalysisPosition, EvaluatedLine, MoveComparison, convert_report};
pub use selection::{LossSpan, find_largest_losses, find_loss_span};
pub use unit::ScoreUnit;

use super::bot_requests::BotRequestFactory;
use super::jobs::{Job, Jobs};
use crate::bot::CancellationToken;
use crate::game::{Game, GamePhase, LocalEdit, Replay};
use crate::record::{MistakeAnnotation, NodeId, PositionEvaluation, Record};

const MAX_MISTAKES_PER_SIDE: usize = 3;
/// The maximum number of moves stored for the better line.
const MAX_LINE_LENGTH: usize = 8;
/// A deeper search changes the losses of the adjacent moves, so a pass selects its moves again, up to this many times.
const MAX_ROUNDS_PER_PASS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ReviewStage {
    Search { depth: SearchDepth, round_index: usize },
    Explanation,
    Done,
}

/// The output of a job. Each value has its index in the line.
enum JobOutput {
    Evaluations(Vec<(usize, EvaluatedLine)>),
    Mistake(usize, MistakeAnnotation),
}

pub(super) struct Review {
    /// The game's epoch and komi.
    epoch_and_komi: (u64, f64),
    line: Vec<NodeId>,
    replay: Replay,
    finds_mistakes: bool,
    stage: ReviewStage,
    /// The indices in `line` that the current stage has yet to start a job for.
    queue: VecDeque<usize>,
    /// The length of `queue` when it was last filled.
    initial_queue_length: usize,
    /// The indices of the positions that the passes over the whole line may search.
    open_indices: Vec<usize>,
    /// The indices that the current pass has queued in any of its rounds.
    searched_indices: BTreeSet<usize>,
    /// The results of the deep pass, by index.
    deep_results: HashMap<usize, EvaluatedLine>,
    mistakes: Vec<(NodeId, MistakeAnnotation)>,
    /// One entry for each core.
    workers: Vec<Option<Job<JobOutput>>>,
    has_changed_record: bool,
}

/// Returns whether the line that ends at `last_node` has been reviewed.
pub fn is_reviewed(record: &Record, last_node: NodeId) -> bool {
    // Only a review evaluates the last node of a game that has ended.
    (record.find_result_at(last_node).is_some() && record[last_node].get_annotations().evaluation.is_some())
        || record.iter_ancestors(last_node).any(|node| record[node].get_annotations().mistake.is_some())
}

impl Review {
    /// Creates a review that completes the graph. In a finished, unreviewed game it also finds mistakes.
    pub fn for_graph(game: &Game, last_node: NodeId) -> Self {
        let record = game.record();
        let mut review = Self::for_mistakes(game, last_node);
        review.finds_mistakes =
            record.find_result_at(last_node).is_some() && record[last_node].get_annotations().evaluation.is_none();
        // Viewing a stored review must not change it.
        if !review.finds_mistakes && is_reviewed(record, last_node) {
            review.open_indices.retain(|&index| record[review.line[index]].get_annotations().evaluation.is_none());
        }
        review
    }

    /// Creates a review that replaces the mistakes on the line.
    pub fn for_mistakes(game: &Game, last_node: NodeId) -> Self {
        let line = game.record().get_path_to(last_node);
        let replay = Replay::from_node(game.record(), last_node);
        // The position after the final pass is evaluated too, so that the pass has a loss.
        let open_indices = (replay.path().iter().enumerate())
            .filter(|(_, (node, state))| state.phase == GamePhase::Playing || state.last_move == Some(*node))
            .map(|(index, _)| index)
            .collect();
        let worker_count = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            epoch_and_komi: (game.epoch(), game.get_settings().komi),
            line,
            replay,
            finds_mistakes: true,
            stage: ReviewStage::Search { depth: SearchDepth::Preview, round_index: 0 },
            queue: VecDeque::new(),
            initial_queue_length: 0,
            open_indices,
            searched_indices: BTreeSet::new(),
            deep_results: HashMap::new(),
            mistakes: Vec::new(),
            workers: std::iter::repeat_with(|| None).take(worker_count).collect(),
            has_changed_record: false,
        }
    }

    pub fn is_for_game(&self, game: &Game) -> bool {
        self.epoch_and_komi == (game.epoch(), game.get_settings().komi)
    }

    pub fn get_last_node(&self) -> NodeId {
        self.line[self.line.len() - 1]
    }

    pub fn finds_mistakes(&self) -> bool {
        self.finds_mistakes
    }

    pub fn is_done(&self) -> bool {
        self.stage == ReviewStage::Done
    }

    pub fn has_changed_record(&self) -> bool {
        self.has_changed_record
    }

    /// Returns the estimated percentage of the work that is complete, and 100.
    pub fn get_progress(&self) -> (usize, usize) {
        let (start, end) = match self.stage {
            ReviewStage::Search { depth: SearchDepth::Preview, .. } => (0, 5),
            ReviewStage::Search { depth: SearchDepth::Base, .. } => (5, 30),
            ReviewStage::Search { depth: SearchDepth::Medium, round_index: ..=1 } => (30, 45),
            ReviewStage::Search { depth: SearchDepth::Medium, .. } => (45, 45),
            ReviewStage::Search { depth: SearchDepth::Deep, round_index: ..=1 } => (45, 85),
            ReviewStage::Search { depth: SearchDepth::Deep, .. } => (85, 85),
            ReviewStage::Explanation | ReviewStage::Done => (90, 100),
        };
        (end - (end - start) * self.queue.len() / self.initial_queue_length.max(1), 100)
    }

    /// Stores the output of the finished jobs in `game`, and starts the next jobs.
    pub fn poll_review(&mut self, game: &mut Game, bot_requests: &BotRequestFactory, jobs: &mut Jobs) {
        let outputs: Vec<_> = self.workers.iter_mut().filter_map(|job| Job::take_result(job).flatten()).collect();
        for output in outputs {
            self.store_output(game, output);
        }
        // A round is planned only after every job has finished, so the result is independent of the scheduling.
        while self.queue.is_empty() && self.workers.iter().all(Option::is_none) && !self.is_done() {
            self.start_next_round(game, bot_requests);
        }
        for worker_index in 0..self.workers.len() {
            if self.workers[worker_index].is_none() {
                self.workers[worker_index] = self.start_job(game.record(), bot_requests, jobs);
            }
        }
    }

    fn store_output(&mut self, game: &mut Game, output: JobOutput) {
        match output {
            JobOutput::Mistake(index, mistake) => self.mistakes.push((self.line[index], mistake)),
            JobOutput::Evaluations(results) => {
                for (index, result) in results {
                    self.apply_edit(game, LocalEdit::Evaluation(self.line[index], result.evaluation));
                    if matches!(self.stage, ReviewStage::Search { depth: SearchDepth::Deep, .. }) {
                        self.deep_results.insert(index, result);
                    }
                }
            }
        }
    }

    fn apply_edit(&mut self, game: &mut Game, edit: LocalEdit) {
        // The game rejects invalid evaluations from a faulty bot, and they can safely be discarded.
        self.has_changed_record |= game.apply_local_edit(edit).is_ok_and(|events| !events.is_empty());
    }

    /// Fills the queue with the next round of the current pass, or moves to the next stage if the pass is complete.
    fn start_next_round(&mut self, game: &mut Game, bot_requests: &BotRequestFactory) {
        let ReviewStage::Search { depth, round_index } = self.stage else { return self.finish(game) };
        if round_index < MAX_ROUNDS_PER_PASS {
            let indices = self.select_positions(game.record(), depth, bot_requests);
            self.queue = indices.into_iter().filter(|&index| self.searched_indices.insert(index)).collect();
        }
        self.stage = match depth.get_next() {
            _ if !self.queue.is_empty() => ReviewStage::Search { depth, round_index: round_index + 1 },
            _ if depth == SearchDepth::Base && !self.finds_mistakes => ReviewStage::Done,
            Some(depth) => {
                self.searched_indices.clear();
                ReviewStage::Search { depth, round_index: 0 }
            }
            None => {
                self.queue = self.select_mistakes(game.record());
                ReviewStage::Explanation
            }
        };
        self.initial_queue_length = self.queue.len();
    }

    /// Returns the indices of the positions that the pass at `depth` should search.
    fn select_positions(
        &self,
        record: &Record,
        depth: SearchDepth,
        bot_requests: &BotRequestFactory,
    ) -> BTreeSet<usize> {
        let (largest_loss_count, spans_per_side, min_threshold_ratio) = match depth {
            SearchDepth::Preview | SearchDepth::Base => {
                let visit_count = depth.compute_visit_count(bot_requests.get_review_visit_count(&record.settings));
                let is_shallower = |&index: &usize| {
                    record[self.line[index]]
                        .get_annotations()
                        .evaluation
                        .is_none_or(|stored| stored.visit_count < visit_count)
                };
                return self.open_indices.iter().copied().filter(is_shallower).collect();
            }
            // Shallow evaluations are noisy, so this pass includes moves that are not yet over the threshold.
            SearchDepth::Medium => (8, MAX_MISTAKES_PER_SIDE + 1, 0.6),
            SearchDepth::Deep => (4, MAX_MISTAKES_PER_SIDE, 1.0),
        };
        let spans = selection::select_spans(record, &self.line, spans_per_side, |span| {
            span.threshold_ratio >= min_threshold_ratio
        });
        let largest_losses = find_largest_losses(record, &self.line, largest_loss_count);
        let move_indices = largest_losses.into_iter().chain(spans.iter().map(|span| span.worst_index));
        move_indices
            .flat_map(|index| [index - 1, index])
            .filter(|index| self.open_indices.binary_search(index).is_ok())
            .collect()
    }

    /// Returns the indices of the moves to flag. Only a loss that the deep pass has confirmed is eligible.
    fn select_mistakes(&mut self, record: &Record) -> VecDeque<usize> {
        self.replay.go_to(record, self.get_last_node());
        let is_eligible = |span: &LossSpan| {
            let index = span.worst_index;
            // A record may contain consecutive moves of one colour, in which case the bot evaluated the wrong side.
            let is_in_turn = self.replay.path()[index - 1].1.to_move == span.mover;
            let is_confirmed = self.deep_results.get(&(index - 1)).is_some_and(|before| !before.line.is_empty())
                && self.deep_results.contains_key(&index);
            span.threshold_ratio >= 1.0 && is_in_turn && is_confirmed
        };
        let spans = selection::select_spans(record, &self.line, MAX_MISTAKES_PER_SIDE, is_eligible);
        spans.into_iter().map(|span| span.worst_index).collect()
    }

    fn start_job(
        &mut self,
        record: &Record,
        bot_requests: &BotRequestFactory,
        jobs: &mut Jobs,
    ) -> Option<Job<JobOutput>> {
        let token = CancellationToken::default();
        let mut create_position = |index: usize| {
            self.replay.go_to(record, self.line[index]);
            AnalysisPosition::new(record, &self.replay, bot_requests).with_cancellation(&token)
        };
        let ReviewStage::Search { depth, .. } = self.stage else {
            let index = self.queue.pop_front()?;
            let position = create_position(index - 1);
            let (_, played_move) = record[self.line[index]].step().get_move()?;
            let loss = record.compute_move_loss(self.line[index])?;
            let [before, after] = [index - 1, index].map(|index| self.deep_results[&index].clone());
            let mut better_line = before.line.clone();
            // A longer analysis may have found a different best move than the deep pass.
            if let Some(best_move) = record[self.line[index - 1]].get_annotations().evaluation?.best_move
                && best_move != better_line[0]
            {
                better_line = vec![best_move];
            }
            better_line.truncate(MAX_LINE_LENGTH);
            return Some(jobs.start_job(token, move || {
                let explanation = explanation::explain_mistake(&position, played_move, better_line[0], &before, &after);
                JobOutput::Mistake(index, MistakeAnnotation { loss, better_line, explanation })
            }));
        };
        // A front end steps the session once per frame, so a job with one short search would leave its core idle.
        let batch_length = self.queue.len().min(depth.get_batch_length());
        let batch: Vec<_> = self.queue.drain(..batch_length).map(|index| (index, create_position(index))).collect();
        (!batch.is_empty()).then(|| {
            jobs.start_job(token.clone(), move || {
                let remaining = batch.into_iter().take_while(|_| !token.is_cancelled());
                JobOutput::Evaluations(remaining.map(|(index, position)| (index, position.evaluate(depth))).collect())
            })
        })
    }

    /// Stores the mistakes, and the evaluation of the result that marks the game as reviewed.
    fn finish(&mut self, game: &mut Game) {
        let end = self.get_last_node();
        let record = game.record();
        let final_evaluation = record.find_result_at(end).and_then(|game_result| {
            ScoreUnit::from_rules(record.settings.rules).evaluate_result(game_result).or_else(|| {
                let last =
                    self.line.iter().rev().skip(1).find_map(|&node| record[node].get_annotations().evaluation)?;
                Some(PositionEvaluation { best_move: None, ..last })
            })
        });
        let findings = std::mem::take(&mut self.mistakes);
        self.apply_edit(game, LocalEdit::Findings { end, findings });
        if let Some(evaluation) = final_evaluation {
            self.apply_edit(game, LocalEdit::Evaluation(end, evaluation));
        }
        self.stage = ReviewStage::Done;
    }
}
