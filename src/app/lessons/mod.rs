//! Evaluates the player's attempt at a lesson or problem, and plays White's replies.

pub(super) mod exercise;
pub(super) mod explanation;
pub(super) mod generated_problems;
pub(super) mod opponent;

use std::time::{Duration, Instant};

use exercise::Goal;
pub use exercise::{Exercise, get_lessons, get_problems};
pub use generated_problems::ProblemTheme;
use opponent::ReplyJob;

use super::presenter::format_count;
use super::{Overlay, OverlayPreset, Overlays, Tool};
use crate::game::{Game, GameEvent, GamePhase};
use crate::plane::Point;
use crate::record::{Mark, MarkSymbol, NodeId};
use crate::rules::{Board, Colour, Move};

/// The minimum delay between the player's move and White's reply.
const REPLY_DELAY: Duration = Duration::from_millis(500);

/// The interval at which an unfinished reply job is polled. After `POLL_TIMEOUT` the job is joined instead.
const POLL_INTERVAL: Duration = Duration::from_millis(30);
const POLL_TIMEOUT: Duration = Duration::from_millis(1000);

/// The number of correct moves after which White concedes a position that would take long to play out.
const MOVES_TO_CONCEDE: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct LessonStatus {
    pub title: String,
    /// The task or, once the exercise is solved, its explanation.
    pub text: String,
    /// The reason why the attempt failed, and how to retry.
    pub failure_text: Option<String>,
    /// The position in the course, such as `Lesson 3 of 8`.
    pub progress: String,
    pub is_solved: bool,
}

pub struct ExerciseAttempt {
    /// The exercise's index, counting the lessons and then the problems.
    index: usize,
    pub exercise: &'static Exercise,
    pub overlays: Overlays,
    outcome: AttemptState,
    /// The text that is displayed while the exercise is solved.
    explanation: String,
    pending_reply: Option<PendingReply>,
    /// The search's verdicts on the player's moves, keyed by node.
    verdicts: Vec<(NodeId, MoveVerdict)>,
    /// White's refuting move and its continuation, while the attempt is refuted.
    refutation: Vec<Point>,
}

struct PendingReply {
    job: ReplyJob,
    start_time: Instant,
    deadline: Instant,
}

enum MoveVerdict {
    Conceded,
    Refuted { line: Vec<Point>, is_ko: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum AttemptState {
    InProgress,
    Solved,
    Failed(&'static str),
}

pub fn iter_exercises() -> impl Iterator<Item = &'static Exercise> {
    get_lessons().iter().chain(get_problems())
}

/// Returns the player's moves, including passes, from the root to the head.
fn collect_player_moves(game: &Game) -> Vec<Move> {
    let played_move = game.head().path().iter().filter_map(|&(node, _)| game.record()[node].step().get_move());
    played_move.filter(|&(colour, _)| colour == Colour::Black).map(|(_, played_move)| played_move).collect()
}

/// Returns the failure text for a move after which White defeats `goal` outright with the moves in `line`.
fn describe_refutation(goal: &Goal, line: &[Point]) -> &'static str {
    match goal {
        Goal::Connect(_) if line.is_empty() => "They are too far apart now, and White need not even answer.",
        Goal::Connect(_) => "Now White can keep them apart.",
        Goal::Cut(_) => "Now White can connect them.",
        Goal::Live(_) => "Now White can kill it.",
        _ if line.is_empty() => "That is no threat, and White need not even answer.",
        Goal::Kill(_) => "Now White can live.",
        _ => "Now White gets away.",
    }
}

/// Returns the failure text for a move after which White defeats `goal` only by winning a ko.
fn describe_ko(goal: &Goal) -> &'static str {
    match goal {
        Goal::Connect(_) | Goal::Cut(_) => "Now White can start a ko for the connection.",
        Goal::Live(_) => "Now White can start a ko to kill it.",
        _ => "Now White can start a ko to save it.",
    }
}

/// Returns the tool that is selected when `exercise` starts.
pub fn get_initial_tool(exercise: &Exercise) -> Tool {
    if matches!(exercise.goal, Goal::ShowEyes(_)) { Tool::Ghost } else { Tool::Play }
}

impl ExerciseAttempt {
    pub fn new(index: usize) -> Option<Self> {
        let exercise = iter_exercises().nth(index)?;
        // The race and verdict overlays distract from a lesson, and the atari and eye overlays reveal a problem's
        // solution.
        let is_spoiler = |overlay| match overlay {
            Overlay::Races | Overlay::LifeAndDeath => true,
            Overlay::Atari | Overlay::Eyes => exercise.difficulty > 0,
            _ => false,
        };
        let is_default =
            |overlay| Overlays::from_preset(OverlayPreset::Everything).is_enabled(overlay) && !is_spoiler(overlay);
        let overlays =
            Overlays::from_predicate(|overlay| is_default(overlay) || exercise.extra_overlays.contains(&overlay));
        Some(Self {
            index,
            exercise,
            overlays,
            outcome: AttemptState::InProgress,
            explanation: exercise.explanation.clone(),
            pending_reply: None,
            verdicts: Vec::new(),
            refutation: Vec::new(),
        })
    }

    pub fn index(&self) -> usize {
        self.index
    }

    /// Returns whether the program plays `colour`. Once the attempt is decided, the player may play both colours.
    pub fn is_automated(&self, colour: Colour) -> bool {
        colour == Colour::White && self.outcome == AttemptState::InProgress
    }

    pub fn is_solved(&self) -> bool {
        self.outcome == AttemptState::Solved
    }

    pub fn has_completed_tutorial(&self) -> bool {
        self.index + 1 == get_lessons().len() && self.is_solved()
    }

    /// Returns whether the exercise is solved by passing.
    pub fn is_about_passing(&self) -> bool {
        matches!(self.exercise.goal, Goal::Pass)
    }

    pub fn get_reply_deadline(&self) -> Option<Instant> {
        self.pending_reply.as_ref().map(|pending_reply| pending_reply.deadline)
    }

    /// Returns White's reply if it is due at `now`, and records the verdict on the player's move.
    pub fn poll_reply(&mut self, game: &Game, now: Instant) -> Option<Move> {
        let pending_reply = self.pending_reply.take_if(|pending_reply| pending_reply.deadline <= now)?;
        if !pending_reply.job.is_finished() && now < pending_reply.start_time + POLL_TIMEOUT {
            self.pending_reply = Some(PendingReply { deadline: now + POLL_INTERVAL, ..pending_reply });
            return None;
        }
        let goal = &self.exercise.goal;
        let head = game.record().head();
        let best_reply = pending_reply.job.finish(self.exercise, game.get_board());
        let reply_move = best_reply.variation.first().map_or(Move::Pass, |&(_, played_move)| played_move);
        if self.exercise.max_stone_count.is_some() {
            return Some(reply_move);
        }
        self.verdicts.retain(|(node, _)| *node != head);
        if best_reply.is_refutation {
            let get_position = |&(_, played_move): &(Colour, Move)| {
                if let Move::Place(position) = played_move { Some(position) } else { None }
            };
            let line = best_reply.variation.iter().map_while(get_position).collect();
            self.verdicts.push((head, MoveVerdict::Refuted { line, is_ko: best_reply.is_ko }));
            return Some(reply_move);
        }
        // The player must complete a capture or a connection, unless it takes twice the usual number of moves.
        let must_be_completed = matches!(goal, Goal::Capture(_) | Goal::Connect(_));
        let has_enough_moves =
            collect_player_moves(game).len() >= if must_be_completed { 2 * MOVES_TO_CONCEDE } else { MOVES_TO_CONCEDE };
        let has_passed = reply_move == Move::Pass && !matches!(goal, Goal::Connect(_));
        if (has_enough_moves || has_passed) && opponent::find_capturing_stone(goal, game.get_board()).is_none() {
            self.verdicts.push((head, MoveVerdict::Conceded));
            return Some(Move::Pass);
        }
        Some(reply_move)
    }

    pub fn update_state(&mut self, game: &Game, events: &[GameEvent], now: Instant) {
        let outcome = self.evaluate_state(game);
        // Further moves do not change a decided result, but they may change the reason for a failure.
        let is_still_failed = matches!((self.outcome, outcome), (AttemptState::Failed(_), AttemptState::Failed(_)));
        if self.outcome == AttemptState::InProgress || is_still_failed || events.contains(&GameEvent::HeadMoved) {
            self.outcome = outcome;
            if self.is_solved() && self.exercise.theme != ProblemTheme::Starters {
                self.explanation =
                    explanation::explain_solution(self.exercise, &collect_player_moves(game), game.get_board());
            }
            self.refutation = if let Some(MoveVerdict::Refuted { line, .. }) = self.find_verdict(game) {
                line.clone()
            } else {
                Vec::new()
            };
            let start_reply = || PendingReply {
                job: ReplyJob::start(self.exercise, game.get_board()),
                start_time: now,
                deadline: now + REPLY_DELAY,
            };
            self.pending_reply = self.is_automated(game.get_state().to_move).then(start_reply);
        }
    }

    /// Returns the verdict on a move that precedes the head, and so has been replied to.
    fn find_verdict(&self, game: &Game) -> Option<&MoveVerdict> {
        let is_answered =
            |node: NodeId| node != game.record().head() && game.head().path().iter().any(|step| step.0 == node);
        self.verdicts.iter().find(|(node, _)| is_answered(*node)).map(|(_, verdict)| verdict)
    }

    /// Returns a triangle for each target stone until the exercise is solved.
    pub fn build_goal_marks(&self, board: &Board) -> Vec<Mark> {
        let is_pending_target = |&position: &Point| {
            !self.is_solved() && board.get_stone_at(position).is_some_and(|stone| stone.at == position)
        };
        self.exercise
            .goal
            .get_target_stones()
            .into_iter()
            .filter(is_pending_target)
            .map(|position| Mark { at: position, symbol: MarkSymbol::Triangle })
            .collect()
    }

    /// Returns White's refuting move and the alternating moves after it. It is empty unless the attempt is refuted.
    pub fn refutation(&self) -> &[Point] {
        &self.refutation
    }

    pub fn find_solving_move(&self, game: &Game) -> Option<Move> {
        let exercise = self.exercise;
        let player_moves = collect_player_moves(game);
        if self.outcome != AttemptState::InProgress && !player_moves.is_empty()
            || game.get_state().to_move == Colour::White
        {
            return None;
        }
        if matches!(exercise.goal, Goal::Pass) {
            return Some(Move::Pass);
        }
        let mut solution = exercise.iter_solution();
        let is_followed = player_moves.iter().all(|&played_move| Some(played_move) == solution.next().map(Move::Place));
        let is_available =
            |position: &Point| exercise.max_stone_count != Some(0) || game.find_centre_at(*position).is_none();
        let search_move = || match self.count_remaining_stones(game) {
            None => opponent::find_hint(&exercise.goal, game.get_board()),
            Some(_) => opponent::find_finishing_stone(&exercise.goal, game.get_board()),
        };
        solution.filter(|_| is_followed).find(is_available).or_else(search_move).map(Move::Place)
    }

    pub fn build_status(&self, game: &Game, undo_key: &str) -> LessonStatus {
        let exercise = self.exercise;
        let remaining_count = self.count_remaining_stones(game);
        let is_solved = self.is_solved();
        let mut progress = match self.index.checked_sub(get_lessons().len()) {
            None => format!("Lesson {} of {}", self.index + 1, get_lessons().len()),
            Some(index) => {
                let has_same_theme = |problem: &&Exercise| problem.theme == exercise.theme;
                let previous_count = get_problems()[..index].iter().filter(has_same_theme).count();
                let total_count = get_problems().iter().filter(has_same_theme).count();
                let difficulty_name = exercise.get_difficulty_name().to_lowercase();
                format!("Problem {} of {total_count}, {difficulty_name}", previous_count + 1)
            }
        };
        if let Some(remaining_count) =
            remaining_count.filter(|&remaining_count| self.outcome == AttemptState::InProgress && remaining_count > 0)
        {
            progress += &format!(", {} to play", format_count(remaining_count, "stone"));
        } else if remaining_count.is_none() && self.outcome == AttemptState::InProgress {
            progress += ", you are Black";
        }
        let text = if is_solved { format!("Solved. {}", self.explanation) } else { exercise.task.clone() };
        let failure_text = match self.outcome {
            AttemptState::Failed(reason) => Some(format!("{reason} Take it back with {undo_key}, and try again.")),
            _ => None,
        };
        LessonStatus { title: exercise.title.clone(), text, failure_text, progress, is_solved }
    }

    fn count_remaining_stones(&self, game: &Game) -> Option<usize> {
        self.exercise
            .max_stone_count
            .map(|max_stone_count| max_stone_count.saturating_sub(collect_player_moves(game).len()))
    }

    /// Computes the attempt's state in `game`. White replies to the last stone before the attempt fails, because that
    /// reply demonstrates the mistake.
    fn evaluate_state(&self, game: &Game) -> AttemptState {
        let exercise = self.exercise;
        let move_count = collect_player_moves(game).len();
        let verdict = self.find_verdict(game);
        let goal = &exercise.goal;
        let max_move_count = exercise.max_stone_count.unwrap_or(usize::MAX);
        let is_answered = game.get_state().to_move == Colour::Black || exercise.is_unanswered;
        match (verdict, goal.find_failure_reason(game.get_board())) {
            (Some(MoveVerdict::Conceded), _) => AttemptState::Solved,
            (None, _)
                if (move_count <= max_move_count || matches!(goal, Goal::Pass))
                    && goal.is_reached(game.record(), game.head()) =>
            {
                AttemptState::Solved
            }
            (_, Some(reason)) => AttemptState::Failed(reason),
            (Some(MoveVerdict::Refuted { line, is_ko }), _) => {
                AttemptState::Failed(if *is_ko { describe_ko(goal) } else { describe_refutation(goal, line) })
            }
            _ if game.get_state().phase != GamePhase::Playing => AttemptState::Failed("Both sides have passed."),
            _ if move_count > max_move_count.max(1) => AttemptState::Failed("That is more moves than the task allows."),
            _ if move_count >= max_move_count.max(1) && is_answered => AttemptState::Failed(match goal {
                Goal::Connect(_) => "They are still apart.",
                Goal::Live(_) => "That is not yet two sure eyes.",
                Goal::ShowEyes(_) => "This one takes ghosts, and no stone.",
                Goal::Lead => "White is still ahead.",
                Goal::Pass => "That fills one of your own two eyes, and now White can capture the group.",
                _ => "White still has a liberty.",
            }),
            _ => AttemptState::InProgress,
        }
    }
}
