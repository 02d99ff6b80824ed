//! Plays White in an exercise: a tactical search on a worker thread evaluates Black's move and finds the reply.

use std::thread::{self, JoinHandle};

use super::exercise::{Exercise, Goal};
use crate::plane::{Point, SnapTargets};
use crate::rules::{Board, Colour, Move};
use crate::tactics::{self, BestReply, Certainty, Query, QueryOutcome, SearchBudget};

/// The search budget. A node count gives the same result on every computer, and takes about 0.1 to 0.2 seconds.
const NODE_BUDGET: u64 = 2000;

/// The search budget for White's threat, which is small because that search blocks the caller.
const THREAT_NODE_BUDGET: u64 = 400;

pub struct ReplyJob(Option<JoinHandle<BestReply>>);

impl ReplyJob {
    pub fn start(exercise: &'static Exercise, board: &Board) -> Self {
        let board = board.clone();
        Self(thread::Builder::new().spawn(move || find_best_reply(exercise, &board)).ok())
    }

    pub fn is_finished(&self) -> bool {
        self.0.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Joins the worker thread, or computes the reply on this thread if the worker failed to start or panicked.
    pub fn finish(self, exercise: &Exercise, board: &Board) -> BestReply {
        self.0.and_then(|thread| thread.join().ok()).unwrap_or_else(|| find_best_reply(exercise, board))
    }
}

/// Returns White's refutation or, if there is none, the strongest move that forces Black to reply.
pub fn find_best_reply(exercise: &Exercise, board: &Board) -> BestReply {
    let budget = SearchBudget::from_node_count(NODE_BUDGET);
    let query = build_goal_queries(&exercise.goal, board).pop().filter(|_| !exercise.is_unanswered);
    let Some((query, mut best_reply)) =
        query.and_then(|query| Some((query, tactics::find_best_reply(board, query, &budget)?)))
    else {
        return BestReply { is_refutation: false, is_ko: false, variation: Vec::new() };
    };
    let needs_no_reply = |&(colour, played_move): &(Colour, Move)| {
        let (mut board_after, Ok(effect)) = (board.clone(), board.judge(colour, played_move)) else { return true };
        board_after.apply(&effect);
        let run_query = || tactics::solve_query(&board_after, query, &budget);
        played_move == Move::Pass
            || (matches!(query, Query::Defend(_) | Query::Cut(..))
                && run_query().is_some_and(|result| result.variation.first() == Some(&(Colour::Black, Move::Pass))))
    };
    if !best_reply.is_refutation && best_reply.variation.first().is_some_and(needs_no_reply) {
        best_reply.variation.clear();
    }
    best_reply
}

/// Returns the move with which White would defeat `goal` on `board` without a ko, if a short search finds one.
pub fn find_threat(goal: &Goal, board: &Board) -> Option<Point> {
    let query = build_goal_queries(goal, board).pop()?.to_opposite();
    let result = tactics::solve_query(board, query, &SearchBudget::from_node_count(THREAT_NODE_BUDGET))?;
    result
        .get_first_placement()
        .filter(|_| result.outcome == QueryOutcome::Yes && result.certainty > Certainty::Estimated)
}

/// Returns a move that advances Black towards `goal`, preferring a position that snapping does not change.
pub fn find_hint(goal: &Goal, board: &Board) -> Option<Point> {
    let is_snap_stable = |position: &Point| {
        board.as_lineless().is_some_and(|plane| {
            plane
                .snap_stone(Colour::Black, *position, &SnapTargets::default())
                .is_ok_and(|snapped| snapped.is_within(1e-6, *position))
        })
    };
    let solve_query = |query| {
        let first_stone =
            tactics::solve_query(board, query, &SearchBudget::from_node_count(NODE_BUDGET))?.get_first_placement()?;
        let find_stable_point = || {
            tactics::find_vital_area(board, query, &SearchBudget::from_node_count(2 * NODE_BUDGET))
                .samples
                .into_iter()
                .find(is_snap_stable)
        };
        Some(first_stone).filter(is_snap_stable).or_else(find_stable_point).or(Some(first_stone))
    };
    find_capturing_stone(goal, board).or_else(|| build_goal_queries(goal, board).into_iter().find_map(solve_query))
}

/// Returns a move that captures a target stone, or after which `board` satisfies `goal` without further search.
pub fn find_finishing_stone(goal: &Goal, board: &Board) -> Option<Point> {
    const SAMPLES_PER_STONE: usize = 5;
    let reaches_goal = |&position: &Point| {
        board.judge(Colour::Black, Move::Place(position)).is_ok_and(|effect| {
            let mut board_after = board.clone();
            board_after.apply(&effect);
            goal.is_satisfied_by(&board_after)
        })
    };
    let plane = board.as_lineless()?;
    let samples = Point::iter_lattice(SAMPLES_PER_STONE * board.size());
    let samples = samples.map(|sample| Point::default().lerp(sample, 1.0 / SAMPLES_PER_STONE as f64));
    find_capturing_stone(goal, board).or_else(|| {
        samples
            .filter_map(|sample| plane.snap_stone(Colour::Black, sample, &SnapTargets::default()).ok())
            .find(reaches_goal)
    })
}

/// Returns a move that captures one of the target stones of `goal`.
pub fn find_capturing_stone(goal: &Goal, board: &Board) -> Option<Point> {
    build_goal_queries(goal, board).into_iter().find_map(|query| match query {
        Query::Attack(position) => board.as_go_queries()?.find_capturing_move(position),
        _ => None,
    })
}

/// Returns the queries that must succeed for Black to reach `goal`. White gives priority to the last.
fn build_goal_queries(goal: &Goal, board: &Board) -> Vec<Query> {
    let mut stones = goal.get_target_stones();
    stones.retain(|&position| board.get_stone_at(position).is_some_and(|stone| stone.at == position));
    match (goal, &stones[..]) {
        (Goal::Connect(_), &[first_stone, .., last_stone]) => vec![Query::Connect(first_stone, last_stone)],
        (Goal::Cut(_), &[first_stone, .., last_stone]) => vec![Query::Cut(first_stone, last_stone)],
        (Goal::Live(_), &[position]) => vec![Query::Defend(position)],
        _ if goal.is_attack() => stones.into_iter().map(Query::Attack).collect(),
        _ => Vec::new(),
    }
}
