//! Tests Gomoku and Renju by example and against a reference implementation of the rules.

use super::Gomoku;
use crate::grid::{Cell, Direction};
use crate::rules::Colour::{Black, White};
use crate::rules::GomokuRules::{self, Exact, Freestyle, Renju};
use crate::rules::lattice::testing::{
    create_random_setup, format_vertices, parse_vertex, play_moves, with_diagram, with_moves,
};
use crate::rules::lattice::{StoneGrid, to_centres};
use crate::rules::{Colour, IllegalMove, Move, Position, TerminalState};

const OVERLINE_MOVES: &str = "C8 A1 D8 C1 E8 E1 G8 G1 H8 J1 F8";
const DOUBLE_THREE_MOVES: &str = "F8 A1 G8 C1 H6 E1 H7 G1 H8";

/// Returns the winner after `moves`, or the error if the last move is illegal.
fn find_winner(rules: GomokuRules, moves: &str) -> Result<Option<Colour>, IllegalMove> {
    let mut game = Gomoku::new(15, rules);
    play_moves(&mut game, Black, moves)?;
    Ok(if let Some(TerminalState::Row(colour, _)) = game.find_terminal_state() { Some(colour) } else { None })
}

#[test]
fn overline_wins_only_in_freestyle() {
    let results = [Freestyle, Exact, Renju].map(|rules| find_winner(rules, OVERLINE_MOVES));
    assert_eq!(results, [Ok(Some(Black)), Ok(None), Err(IllegalMove::Overline)]);
}

#[test]
fn rows_do_not_wrap_around_edge() {
    assert_eq!(find_winner(Freestyle, "N8 A1 O8 C1 P8 E1 A9 G1 B9"), Ok(None));
    assert_eq!(find_winner(Freestyle, "N8 A1 O8 C1 P8 E1 A7 G1 B7"), Ok(None));
}

#[test]
fn diagonal_between_two_edges_wins() {
    let game = with_moves(Gomoku::new(15, Exact), "A5 H8 B4 H9 C3 H10 D2 P15 E1");
    assert_eq!(
        game.find_terminal_state(),
        Some(TerminalState::Row(Black, ["A5", "B4", "C3", "D2", "E1"].map(parse_vertex).into()))
    );
}

#[test]
fn filling_the_gap_between_two_short_rows_wins() {
    for rules in [Freestyle, Exact, Renju] {
        assert_eq!(find_winner(rules, "D8 A1 E8 C1 G8 E1 H8 G1 F8"), Ok(Some(Black)));
    }
}

#[test]
fn full_board_without_row_is_draw() {
    let mut game = with_diagram(Gomoku::new(5, Freestyle), "X X O O X\nO O X X O\nX X O O X\nO O X X O\n. X O O X");
    assert_eq!((game.find_terminal_state(), game.judge(Black, Move::Pass)), (None, Err(IllegalMove::NoPassing)));
    play_moves(&mut game, Black, "A1").unwrap();
    assert_eq!(game.find_terminal_state(), Some(TerminalState::BoardFull));
}

#[test]
fn double_three_is_forbidden_only_for_black_in_renju() {
    assert_eq!(find_winner(Renju, DOUBLE_THREE_MOVES), Err(IllegalMove::DoubleThree));
    assert_eq!(find_winner(Renju, &format!("P15 {DOUBLE_THREE_MOVES}")), Ok(None));
    assert_eq!(find_winner(Exact, DOUBLE_THREE_MOVES), Ok(None));
}

#[test]
fn blocked_three_is_not_open() {
    assert_eq!(find_winner(Renju, "F8 E8 G8 C1 H6 E1 H7 G1 H8"), Ok(None));
}

#[test]
fn double_four_is_forbidden_even_on_one_axis() {
    assert_eq!(find_winner(Renju, "E8 D8 F8 H4 G8 A1 H5 C1 H6 E1 H7 G1 H8"), Err(IllegalMove::DoubleFour));
    assert_eq!(find_winner(Renju, "D8 A1 F8 C1 H8 E1 K8 G1 G8"), Err(IllegalMove::DoubleFour));
}

#[test]
fn four_three_is_legal() {
    assert_eq!(find_winner(Renju, "E8 D8 F8 A1 G8 C1 H6 E1 H7 G1 H8"), Ok(None));
}

#[test]
fn exact_five_takes_precedence_over_foul() {
    assert_eq!(find_winner(Renju, "D8 A1 E8 C1 F8 E1 G8 G1 H6 J1 H7 L1 F6 N1 G7 A3 H8"), Ok(Some(Black)));
}

#[test]
fn white_overline_wins_in_renju() {
    assert_eq!(find_winner(Renju, "A1 C8 C1 D8 E1 E8 G1 G8 J1 H8 L1 F8"), Ok(Some(White)));
}

#[test]
fn three_is_not_open_if_straight_four_is_forbidden() {
    let threes = with_moves(Gomoku::new(15, Renju), "E8 A1 G8 C1 H6 E1 H7 G1");
    assert_eq!(format_vertices(threes.list_forbidden_points(Black)), "H8");
    let overline_on_f8 = with_moves(threes, "F5 J1 F6 L1 F7 N1 F9 A3 F10");
    assert!(overline_on_f8.judge(Black, Move::Place(parse_vertex("H8"))).is_ok());
}

#[test]
fn forced_foul_is_applied_and_does_not_win() {
    let mut game = with_moves(Gomoku::new(15, Renju), OVERLINE_MOVES.trim_end_matches("F8"));
    game.apply(&game.force_move(Black, Move::Place(parse_vertex("F8"))).unwrap());
    assert_eq!((game.list_stones().len(), game.find_terminal_state()), (11, None));
}

#[test]
fn black_passes_when_every_empty_point_is_forbidden() {
    let game = with_diagram(Gomoku::new(6, Renju), &format!("{}X X . X X X", "O O O O O O\n".repeat(5)));
    assert_eq!((game.must_pass(Black), game.must_pass(White)), (true, false));
    assert!(game.judge(Black, Move::Pass).is_ok());
}

fn with_black(stones: &StoneGrid, cell: Cell) -> StoneGrid {
    let mut stones = stones.clone();
    stones[cell] = Some(Black);
    stones
}

/// Returns each empty cell near `cell` along `axis`, with the run through `cell` that a black stone there would make.
fn list_extensions(stones: &StoneGrid, cell: Cell, axis: Direction) -> Vec<(Cell, Vec<Cell>)> {
    let free = (-4..=4).map(|offset| cell.offset_by(axis, offset)).filter(|&other| stones.get(other) == Some(None));
    free.map(|other| (other, with_black(stones, other).find_run(cell, axis).collect())).collect()
}

/// Returns the four existing stones of each possible five through `cell` along `axis`.
fn list_fours(stones: &StoneGrid, cell: Cell, axis: Direction) -> Vec<Vec<Cell>> {
    let fives = list_extensions(stones, cell, axis).into_iter().filter(|(_, row)| row.len() == 5);
    fives.map(|(fifth, row)| row.into_iter().filter(|&cell| cell != fifth).collect()).collect()
}

fn is_five_move(stones: &StoneGrid, cell: Cell) -> bool {
    Direction::AXES.iter().any(|&axis| with_black(stones, cell).find_run(cell, axis).len() == 5)
}

fn is_forbidden(before: &StoneGrid, cell: Cell) -> bool {
    let stones = with_black(before, cell);
    let mut all_fours: Vec<_> = Direction::AXES.iter().flat_map(|&axis| list_fours(&stones, cell, axis)).collect();
    all_fours.dedup();
    let is_three = |axis: &&Direction| {
        list_extensions(&stones, cell, **axis).into_iter().any(|(fourth, row)| {
            row.contains(&fourth)
                && list_fours(&with_black(&stones, fourth), cell, **axis) == [row.clone(), row]
                && !is_five_move(&stones, fourth)
                && !is_forbidden(&stones, fourth)
        })
    };
    !is_five_move(before, cell)
        && (Direction::AXES.iter().any(|&axis| stones.find_run(cell, axis).len() > 5)
            || all_fours.len() >= 2
            || Direction::AXES.iter().filter(is_three).count() >= 2)
}

#[test]
fn forbidden_points_match_reference() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut foul_count = 0;
    for _ in 0..100 {
        let mut game = Gomoku::new(11, Renju);
        game.apply(&create_random_setup(11, [0.15 + 0.2 * rng.f64(), 0.04], &mut rng));
        let forbidden = to_centres(game.lattice.iter_empty_cells().filter(|&cell| is_forbidden(game.get_grid(), cell)));
        assert_eq!(game.list_forbidden_points(Black), forbidden);
        foul_count += forbidden.len();
    }
    assert!(foul_count > 300, "{foul_count}");
}
