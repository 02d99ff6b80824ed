//! Example-based tests of move legality in Go.

mod properties;
mod queries;
mod scoring;

use super::Go;
use crate::plane::Point;
use crate::rules::Colour::{Black, White};
use crate::rules::GoRules::{self, Aga, Chinese, Classic, Japanese, NewZealand};
use crate::rules::lattice::testing::{format_removed, parse_vertex, play_moves, with_moves};
use crate::rules::{Effect, IllegalMove, Move, PerColour, Position, Stone};

const ALL_RULES: [GoRules; 5] = [Classic, Japanese, Chinese, Aga, NewZealand];
const BEFORE_KO: &str = "D5 F6 E6 F4 E4 G5 A9 E5";
const KO: &str = "D5 F6 E6 F4 E4 G5 A9 E5 F5";
const CYCLE: &str = "B1 A2 C2 B2 D1 J9 A1 C1";

fn play_sequence(rules: GoRules, moves: &str) -> Result<Effect, IllegalMove> {
    play_moves(&mut Go::new(9, rules), Black, moves)
}

#[test]
fn ko_recapture_requires_move_elsewhere() {
    for rules in ALL_RULES {
        assert_eq!(play_sequence(rules, &format!("{KO} E5")), Err(IllegalMove::Ko));
        assert_eq!(format_removed(play_sequence(rules, &format!("{KO} J1 J9 E5"))), "F5");
        assert_eq!(format_removed(play_sequence(rules, &format!("{KO} pass E5"))), "");
    }
}

#[test]
fn revert_restores_ko_and_prisoners() {
    for rules in ALL_RULES {
        let mut go = with_moves(Go::new(9, rules), BEFORE_KO);
        let capture = play_moves(&mut go, Black, "F5").unwrap();
        let elsewhere = play_moves(&mut go, White, "J1").unwrap();
        go.revert(&elsewhere);
        assert_eq!(play_moves(&mut go, White, "E5"), Err(IllegalMove::Ko));
        go.revert(&capture);
        assert_eq!(format_removed(play_moves(&mut go, Black, "F5")), "E5");
        assert_eq!(go.prisoners(), PerColour { black: 1, white: 0 });
    }
}

#[test]
fn snapback_is_not_ko() {
    for rules in ALL_RULES {
        assert_eq!(format_removed(play_sequence(rules, "A3 A2 B3 B2 C2 J9 C1 J8 A1 B1 A1")), "A2 B1 B2");
    }
}

#[test]
fn only_positional_superko_rejects_repetition_with_other_turn() {
    let errors = ALL_RULES.map(|rules| play_sequence(rules, &format!("{CYCLE} B1")).err());
    assert_eq!(errors, [Some(IllegalMove::Superko), None, Some(IllegalMove::Superko), None, None]);
}

#[test]
fn situational_superko_rejects_same_board_and_turn() {
    assert_eq!(play_sequence(Aga, &format!("{CYCLE} B1 pass A1")), Err(IllegalMove::Superko));
    assert!(play_sequence(Japanese, &format!("{CYCLE} B1 pass A1")).is_ok());
}

#[test]
fn suicide_is_reported_as_suicide_not_ko() {
    for rules in ALL_RULES {
        assert_eq!(play_sequence(rules, "A2 J9 B1 A1"), Err(IllegalMove::Suicide));
        assert_eq!(play_sequence(rules, "A2 A1 B1 A1"), Err(IllegalMove::Suicide));
    }
}

#[test]
fn group_suicide_is_illegal_but_can_be_forced() {
    for rules in ALL_RULES {
        let mut go = with_moves(Go::new(9, rules), "A2 A1 B2 J9 C1");
        let before = go.list_stones();
        assert_eq!(play_moves(&mut go, White, "B1"), Err(IllegalMove::Suicide));
        let effect = go.force_move(White, Move::Place(parse_vertex("B1"))).unwrap();
        go.apply(&effect);
        assert_eq!(
            (format_removed(Ok(effect.clone())).as_str(), go.prisoners().black, go.list_stones().len()),
            ("A1 B1", 2, 4)
        );
        go.revert(&effect);
        assert_eq!(go.list_stones(), before);
    }
}

#[test]
fn group_adjacent_on_two_sides_is_captured_once() {
    assert_eq!(with_moves(Go::new(9, Classic), "A3 A2 C1 A1 J9 B1 B2").prisoners().black, 3);
}

#[test]
fn setup_clears_ko_ban() {
    for rules in ALL_RULES {
        let mut go = with_moves(Go::new(9, rules), KO);
        let edit = Effect::Setup { removed: vec![Stone::new(Black, parse_vertex("A9"))], added: Vec::new() };
        go.apply(&edit);
        assert_eq!(format_removed(play_moves(&mut go.clone(), Black, "A9 E5")), "F5");
        go.revert(&edit);
        assert_eq!(play_moves(&mut go, White, "E5"), Err(IllegalMove::Ko));
    }
}

#[test]
fn placement_requires_empty_intersection() {
    let go = with_moves(Go::new(9, Classic), "A1");
    for (point, expected_error) in [
        (parse_vertex("A1"), IllegalMove::Occupied),
        (parse_vertex("K1"), IllegalMove::OffBoard),
        (parse_vertex("A0"), IllegalMove::OffBoard),
        (Point::new(f64::NAN, 0.5), IllegalMove::OffBoard),
        (Point::new(1.2, 0.5), IllegalMove::OffLattice),
    ] {
        assert_eq!(go.force_move(White, Move::Place(point)), Err(expected_error));
    }
}
