//! Tests Pente by example and with random games.

use super::{DESCRIPTION, Pente};
use crate::plane::Point;
use crate::rules::Colour::{Black, White};
use crate::rules::lattice::testing::{format_removed, parse_vertex, play_moves, with_diagram, with_moves};
use crate::rules::{Effect, IllegalMove, Move, Position, Stone, TerminalState};

fn play_sequence(moves: &str) -> Result<Effect, IllegalMove> {
    play_moves(&mut Pente::new(19), Black, moves)
}

#[test]
fn opening_rule_restricts_second_black_stone() {
    assert_eq!((DESCRIPTION.starting_stones)(19), [Stone::new(Black, parse_vertex("K10"))]);
    let errors = ["M12", "L10", "N10", "N13"].map(|second| play_sequence(&format!("K10 A1 {second}")).err());
    assert_eq!(errors, [Some(IllegalMove::Opening), Some(IllegalMove::Opening), None, None]);
    let count_forbidden = |moves, colour| with_moves(Pente::new(19), moves).list_forbidden_points(colour).len();
    assert_eq!(
        (count_forbidden("K10", White), count_forbidden("K10 A1", Black), count_forbidden("K10 A1 N10 B1", Black)),
        (0, 24, 0)
    );
}

#[test]
fn flanked_pair_is_captured_on_any_axis() {
    assert_eq!(format_removed(play_sequence("K10 L10 K14 M10 N10")), "L10 M10");
    assert_eq!(format_removed(play_sequence("K10 L11 K14 M12 N13")), "L11 M12");
}

#[test]
fn moving_into_flank_is_not_captured() {
    assert_eq!(with_moves(Pente::new(19), "K10 L10 N10 M10 A1").list_stones().len(), 5);
}

#[test]
fn flanked_single_and_triple_are_not_captured() {
    assert_eq!(format_removed(play_sequence("K10 L10 K14 M10 A1 N10 O10")), "");
    assert_eq!(format_removed(play_sequence("K10 L10 K14 A1 M10")), "");
}

#[test]
fn one_move_captures_two_pairs() {
    assert_eq!(format_removed(play_sequence("K10 L10 N13 M10 A1 N11 C1 N12 N10")), "L10 M10 N11 N12");
}

#[test]
fn edge_does_not_flank() {
    assert_eq!(format_removed(play_sequence("K10 A5 K14 B5 C5")), "");
}

#[test]
fn fifth_captured_pair_wins() {
    let game = with_moves(Pente::new(19), "K10 B1 A1 C1 D1 B3 A3 C3 D3 B5 A5 C5 D5 B7 A7 C7 D7 B9 A9 C9");
    assert_eq!((game.find_terminal_state(), game.compute_lead()), (None, 4));
    assert_eq!(with_moves(game, "D9").find_terminal_state(), Some(TerminalState::Pairs(Black)));
}

#[test]
fn five_in_a_row_wins() {
    let row = ["K10", "L10", "M10", "N10", "O10"].map(parse_vertex).into();
    assert_eq!(
        with_moves(Pente::new(19), "K10 A1 N10 C1 L10 E1 M10 G1 O10").find_terminal_state(),
        Some(TerminalState::Row(Black, row))
    );
}

#[test]
fn full_board_without_row_is_draw() {
    let rows = "X X O O X X O\nO O X X O O X\n".repeat(3);
    assert_eq!(
        with_diagram(Pente::new(7), &format!("{rows}X X O O X X O")).find_terminal_state(),
        Some(TerminalState::BoardFull)
    );
}

#[test]
fn move_captures_exactly_flanked_pairs_and_revert_restores_them() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut pair_count = 0;
    for _ in 0..30 {
        let mut game = Pente::new(7);
        for colour in [Black, White].repeat(20) {
            let before = game.list_stones();
            let new_point = rng.choice(game.list_legal_points(colour)).unwrap();
            let interpolate = |far: Point, thirds: f64| {
                Point::new(
                    new_point.x + (far.x - new_point.x) * thirds / 3.0,
                    new_point.y + (far.y - new_point.y) * thirds / 3.0,
                )
            };
            let is_near = |far: &&Stone| far.colour == colour && far.at.distance(new_point) < 4.5;
            let get_pair_between =
                |far: &Stone| [1.0, 2.0].map(|thirds| Stone::new(colour.opponent(), interpolate(far.at, thirds)));
            let is_on_board = |pair: &[Stone; 2]| pair.iter().all(|stone| before.contains(stone));
            let flanked: Vec<_> =
                before.iter().filter(is_near).map(get_pair_between).filter(is_on_board).flatten().collect();
            let effect = game.judge(colour, Move::Place(new_point)).unwrap();
            assert!(
                effect.get_removed_stones().len() == flanked.len()
                    && flanked.iter().all(|stone| effect.get_removed_stones().contains(stone))
            );
            game.apply(&effect);
            game.revert(&effect);
            assert_eq!(game.list_stones(), before);
            game.apply(&effect);
            pair_count += flanked.len() / 2;
        }
    }
    assert!(pair_count > 30, "{pair_count}");
}
