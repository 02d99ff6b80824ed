//! Explains a solved problem from the moves that the player made, so that the text is true of any solution.

use super::exercise::{Exercise, Goal};
use super::opponent;
use crate::app::presenter::format_count;
use crate::plane::{Point, is_touching};
use crate::rules::{Board, Colour, Move};

/// Returns what the first of `player_moves` did in `exercise`, and what was achieved on `final_board`.
pub(in crate::app) fn explain_solution(exercise: &Exercise, player_moves: &[Move], final_board: &Board) -> String {
    let conclusion = describe_result(&exercise.goal, final_board);
    let effects = match player_moves.first() {
        Some(&Move::Place(position)) => list_effects(&exercise.goal, exercise.create_game().get_board(), position),
        _ => Vec::new(),
    };
    let subject = if player_moves.len() == 1 { "Your stone" } else { "Your first stone" };
    match &effects[..] {
        [] => conclusion.into(),
        [only] => format!("{subject} {only}. {conclusion}"),
        [others @ .., last] => format!("{subject} {} and {last}. {conclusion}", others.join(", ")),
    }
}

/// Returns a verb phrase for each effect of a black stone at `position` on `board`.
fn list_effects(goal: &Goal, board: &Board, position: Point) -> Vec<String> {
    let Ok(effect) = board.judge(Colour::Black, Move::Place(position)) else { return Vec::new() };
    let mut next_board = board.clone();
    next_board.apply(&effect);
    let removed = effect.get_removed_stones();
    let is_on_board = |centre: &&Point| removed.iter().all(|stone| stone.at != **centre);
    let count_only_in = |first: &Board, second: &Board, colour| {
        let excluded = list_stones_in_atari(second, colour);
        list_stones_in_atari(first, colour)
            .iter()
            .filter(is_on_board)
            .filter(|centre| !excluded.contains(centre))
            .count()
    };
    let captured_count = removed.iter().filter(|stone| stone.colour == Colour::White).count();
    let saved_count = count_only_in(board, &next_board, Colour::Black);
    let threatened_count = count_only_in(&next_board, board, Colour::White);
    let connected_count = count_touched_groups(board, position);

    let mut effects = Vec::new();
    if captured_count > 0 {
        effects.push(format!("captured {}", format_count(captured_count, "stone")));
    }
    if saved_count > 0 {
        effects.push(format!("saved {} from atari", format_count(saved_count, "stone")));
    }
    if connected_count > 1 {
        effects.push(format!("connected {connected_count} of your groups"));
    }
    if threatened_count > 0 {
        effects.push(format!("put {} in atari", format_count(threatened_count, "stone")));
    }
    let is_blocked = |threat: Point| next_board.judge(Colour::White, Move::Place(threat)).is_err();
    if opponent::find_threat(goal, board).is_some_and(is_blocked) {
        effects.push(format!("blocked the move with which White would have {}", describe_threat(goal)));
    }
    effects
}

fn list_stones_in_atari(board: &Board, colour: Colour) -> Vec<Point> {
    let ataris = board.as_go_queries().map(|queries| queries.find_ataris()).unwrap_or_default();
    ataris.into_iter().filter(|atari| atari.colour == colour).flat_map(|atari| atari.stones).collect()
}

/// Counts the black groups that a stone at `position` would touch.
fn count_touched_groups(board: &Board, position: Point) -> usize {
    let mut touched_stones = Vec::new();
    let mut group_count = 0;
    for stone in board.list_stones() {
        if stone.colour == Colour::Black && is_touching(stone.at, position) && !touched_stones.contains(&stone.at) {
            touched_stones.extend(board.find_group(stone.at));
            group_count += 1;
        }
    }
    group_count
}

fn describe_threat(goal: &Goal) -> &'static str {
    match goal {
        Goal::Connect(_) => "cut",
        Goal::Cut(_) => "connected",
        Goal::Live(_) => "killed",
        Goal::Kill(_) => "lived",
        _ => "escaped",
    }
}

/// Describes the goal as completed on `board`, or else as conceded by White.
fn describe_result(goal: &Goal, board: &Board) -> &'static str {
    match (goal, goal.is_satisfied_by(board)) {
        (Goal::Connect(_), true) => "The marked groups are now one.",
        (Goal::Connect(_), false) => "White can no longer keep the marked groups apart.",
        (Goal::Cut(_), true) => "One of the marked groups is captured, so they will never connect.",
        (Goal::Cut(_), false) => "White can no longer connect the marked groups.",
        (Goal::Live(_), true) => "The group now has two eyes.",
        (Goal::Live(_), false) => "White can no longer kill the group.",
        (Goal::Kill(_), false) => "White can no longer make two eyes.",
        (_, true) => "The marked group is captured.",
        (_, false) => "The marked group can no longer escape.",
    }
}
