//! Tests of the liberty, atari and safe-group queries.

use super::*;
use crate::rules::GoQueries;
use crate::rules::lattice::testing::{format_vertices, with_diagram};

fn create_board(diagram: &str) -> Go {
    with_diagram(Go::new(9, Chinese), diagram)
}

#[test]
fn ko_stone_is_not_in_atari_during_ko_ban() {
    let mut go = with_moves(Go::new(9, Japanese), KO);
    assert_eq!((go.find_ataris(), go.find_capturing_move(parse_vertex("F5"))), (Vec::new(), None));
    play_moves(&mut go, White, "J1 J9").unwrap();
    assert_eq!(format_vertices(go.find_ataris().iter().map(|atari| atari.captured_by)), "E5");
}

#[test]
fn group_with_two_real_eyes_is_safe() {
    let go = create_board("X X X X\n. X . X");
    let [group] = &go.find_safe_groups()[..] else { panic!("expected exactly one safe group") };
    assert_eq!((group.stones.len(), format_vertices(group.eyes.clone()).as_str()), (6, "A1 C1"));
    assert_eq!(go.find_capture_sequence(parse_vertex("B1"), 81), None);
}

#[test]
fn capture_sequence_fills_false_eye_after_outside_liberties() {
    let go = create_board(
        "O O O O .
         X X X O O
         . X . X .",
    );
    assert_eq!(go.find_safe_groups(), []);
    assert_eq!(go.find_capture_sequence(parse_vertex("B1"), 3), Some(["E1", "C1", "A1"].map(parse_vertex).into()));
    assert_eq!(go.find_capture_sequence(parse_vertex("B1"), 2), None);
}

#[test]
fn edited_board_allows_group_without_liberties() {
    let go = create_board("X .\nO X");
    assert_eq!(
        (go.find_stones_without_liberties(), go.find_liberty(parse_vertex("A1"))),
        (vec![Stone::new(White, parse_vertex("A1"))], None)
    );
    assert_eq!(format_vertices(go.list_liberty_points(Point::new(1.9, 0.1))), "B2 C1");
}
