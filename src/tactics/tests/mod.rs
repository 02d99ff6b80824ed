mod grid;
mod plane;
mod properties;
mod walls;

use super::{Eye, GroupStatus, Query, QueryResult, SearchBudget, assess_group, find_safe_groups_and_eyes, solve_query};
use crate::plane::Point;
use crate::rules::{Board, Colour, Effect, Move, Rules, Stone};

fn create_budget() -> SearchBudget {
    SearchBudget::from_node_count(20_000)
}

fn solve_and_replay(board: &Board, query: Query) -> QueryResult {
    let result = solve_query(board, query, &create_budget()).unwrap();
    let mut after = board.clone();
    for &(colour, played_move) in &result.variation {
        play_move(&mut after, colour, played_move);
    }
    result
}

fn format_result(board: &Board, query: Query) -> String {
    let result = solve_and_replay(board, query);
    format!("{} {}", result.outcome.as_str(), result.certainty.as_str())
}

fn find_eyes(board: &Board) -> Vec<Eye> {
    find_safe_groups_and_eyes(board).1
}

fn compute_status(board: &Board, group: Point) -> GroupStatus {
    assess_group(board, group, &create_budget()).unwrap().status
}

fn play_move(board: &mut Board, colour: Colour, played_move: Move) {
    let effect = board.judge(colour, played_move).unwrap();
    board.apply(&effect);
}

fn create_plane_board(size: usize, black: &[(f64, f64)], white: &[(f64, f64)]) -> Board {
    let create_stones =
        |colour, centres: &[(f64, f64)]| centres.iter().map(|&(x, y)| Stone::new(colour, Point::new(x, y))).collect();
    let added: [Vec<Stone>; 2] = [create_stones(Colour::Black, black), create_stones(Colour::White, white)];
    let mut board = Board::new_empty(Rules::Lineless, size);
    board.apply(&Effect::Setup { removed: Vec::new(), added: added.concat() });
    board
}
