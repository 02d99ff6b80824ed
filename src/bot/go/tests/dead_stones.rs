//! The proposal of dead stones, by playouts and the reader together.

use std::time::Instant;

use super::FINISHED_GAME;
use crate::bot::go::find_dead_stones;
use crate::bot::{BotLevel, BotRequest};
use crate::rules::Colour::Black;
use crate::rules::GoRules;
use crate::rules::go::Go;
use crate::rules::lattice::testing::{format_vertices, with_diagram, with_moves};
use crate::tactics::SearchBudget;

/// Black can capture the three stones, but White would then kill the straight three that remains.
const SEKI_WITH_OUTSIDE_LIBERTIES: &str = ". O . O . . O X .
                                           . . . . . . O X .
                                           O O . O . . O X .
                                           O . . O . . O X .
                                           O O O O O O O X .
                                           O . . . O O O X .
                                           O O X . . O O X .
                                           X X X X X X O X .
                                           . O O O . X O X .";

const CORNER_SEKI: &str = ". . X O . O . O .
                           . . X O . . . . .
                           . . X O . O . O .
                           . . . X O O . . O
                           . . . X O O O O O
                           . X . X O O X X X
                           . . . X O X X X .
                           . . . X O X X O X
                           . . . X O X . O .";

const BENT_FOUR_FROM_BENT_THREE: &str = ". . O . . . O X .
                                         . . . . . . O X .
                                         . O . . O . O X .
                                         . . . . . . O X .
                                         O O O . . . O X .
                                         X X O . O . O X .
                                         . X O O O . O X .
                                         O X X X O . O X .
                                         O O . X O . O X .";

const BENT_FOUR_FROM_STRAIGHT_THREE: &str = ". O X . . . X . .
                                             . O X . . . . . .
                                             . O X . X . . X .
                                             . O X . . . . . .
                                             . O X . . X . . .
                                             . O X . . . . X X
                                             . O X X X X X O O
                                             . O X . O O O O .
                                             . O X X O . X X X";

fn list_dead_stones(go: Go) -> String {
    let request = BotRequest::new(Black, BotLevel::Strongest);
    format_vertices(find_dead_stones(&go, &request, || SearchBudget::from_node_count(72_000)))
}

#[test]
fn invaders_are_dead() {
    assert_eq!(list_dead_stones(with_diagram(Go::new(9, GoRules::Chinese), FINISHED_GAME)), "A6 J6");
}

#[test]
fn invaders_are_dead_without_time() {
    let go = with_diagram(Go::new(9, GoRules::Chinese), FINISHED_GAME);
    let request = BotRequest { deadline: Some(Instant::now()), ..BotRequest::new(Black, BotLevel::Strongest) };
    assert_eq!(format_vertices(find_dead_stones(&go, &request, || SearchBudget::from_node_count(0))), "A6 J6");
}

#[test]
fn stones_in_seki_are_alive() {
    let eyes = "B1 D1 A2 F1 B2 D2 C2 E2 D3 F2 E3 A3 F3 B3 G3 C3 G2 C4 G1 D4 E4 D5 E5 D6 E6 D7 E7 D8 E8 D9 E9";
    for rules in [GoRules::Japanese, GoRules::Chinese] {
        assert_eq!(list_dead_stones(with_moves(Go::new(9, rules), eyes)), "", "{rules:?}");
        for diagram in [SEKI_WITH_OUTSIDE_LIBERTIES, CORNER_SEKI] {
            assert_eq!(list_dead_stones(with_diagram(Go::new(9, rules), diagram)), "", "{rules:?}\n{diagram}");
        }
    }
}

#[test]
fn bent_four_in_the_corner_is_dead_under_japanese_rules() {
    for (diagram, expected) in
        [(BENT_FOUR_FROM_BENT_THREE, "A4 B2 B3 B4 C2 D1 D2"), (BENT_FOUR_FROM_STRAIGHT_THREE, "E1 E2 F2 G2 H2 H3 J3")]
    {
        assert_eq!(list_dead_stones(with_diagram(Go::new(9, GoRules::Japanese), diagram)), expected);
    }
}
