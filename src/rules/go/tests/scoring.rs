//! Tests of scoring under the four rule sets.

use super::*;
use crate::rules::lattice::testing::with_diagram;
use crate::rules::{GoQueries, Rules};

const WALL_MOVES: &str = "E1 F1 E2 F2 E3 F3 E4 F4 E5 F5 E6 F6 E7 F7 E8 F8 E9 F9";

fn compute_points(go: &Go, dead: &str) -> (f64, f64) {
    let points = go.compute_score(&dead.split_whitespace().map(parse_vertex).collect::<Vec<_>>()).points;
    (points.black, points.white)
}

/// Returns the points that Japanese rules exclude because of seki, for Black and for White.
fn compute_seki_deduction(size: usize, diagram: &str, dead: &str) -> (f64, f64) {
    let [classic, japanese] =
        [Classic, Japanese].map(|rules| compute_points(&with_diagram(Go::new(size, rules), diagram), dead));
    (classic.0 - japanese.0, classic.1 - japanese.1)
}

#[test]
fn seki_eyes_score_except_under_japanese_rules() {
    let seki = "B1 D1 A2 F1 B2 D2 C2 E2 D3 F2 E3 A3 F3 B3 G3 C3 G2 C4 G1 D4 E4 D5 E5 D6 E6 D7 E7 D8 E8 D9 E9";
    let scores = ALL_RULES.map(|rules| compute_points(&with_moves(Go::new(9, rules), seki), ""));
    assert_eq!(scores, [(31.0, 18.0), (30.0, 17.0), (47.0, 33.0), (47.0, 33.0), (47.0, 33.0)]);
}

#[test]
fn area_scoring_compensates_white_for_handicap() {
    for (rules, totals) in [(Chinese, (45.0, 38.5)), (Aga, (45.0, 37.5)), (Japanese, (34.0, 27.5))] {
        let mut go = with_moves(Go::new(9, rules), &format!("C3 pass C7 pass {WALL_MOVES}"));
        play_moves(&mut go, Black, "pass pass").unwrap();
        let (black, white) = compute_points(&go, "");
        assert_eq!((black, white + 0.5 + Rules::Go(rules).compute_handicap_compensation(2)), totals);
    }
}

#[test]
fn dead_stone_scores_as_prisoner_and_territory() {
    for (rules, totals) in [(Chinese, (45.0, 36.0)), (Japanese, (37.0, 27.0))] {
        assert_eq!(compute_points(&with_moves(Go::new(9, rules), &format!("{WALL_MOVES} pass B5")), "B5"), totals);
    }
}

#[test]
fn seki_is_detected_between_two_one_eyed_groups_and_a_chain() {
    let diagram = ". . O X . X O . .
                   O O O X X X O O O
                   X X X O O O X X X
                   . X . O O O . X .";
    let walls = ". . O X . X O . .\n".repeat(5);
    assert_eq!(compute_seki_deduction(9, &format!("{walls}{diagram}"), ""), (2.0, 0.0));
}

#[test]
fn unfilled_neutral_point_is_not_seki() {
    let diagram = ". X . O .
                   X X . O O
                   . X . O .
                   X X . O .
                   . X . O .";
    assert_eq!(compute_seki_deduction(5, diagram, ""), (0.0, 0.0));
}

#[test]
fn large_seki_eyes_score_only_dead_stones() {
    let diagram = ". . . O X . . . .
                   . . . O X . . . .
                   . . . O X . . . .
                   . . . O X . . . .
                   . . . O X . . . .
                   . . . O X . . . .
                   O O O O X X X X X
                   X X X X O O O O O
                   . O . X . O . X .";
    assert_eq!(compute_seki_deduction(9, diagram, "B1 H1"), (3.0, 3.0));
}

#[test]
fn group_with_false_eye_remains_in_seki() {
    let diagram = ". . . O X . . . .
                   . . . O X . . . .
                   . . . O X . . . .
                   . . . O X . . . .
                   . . . O X . . . .
                   . . . O X . . . .
                   O O O O O X X X X
                   O X X X X O O O X
                   X . X . X . O . O";
    assert_eq!(compute_seki_deduction(9, diagram, "").0, 2.0);
}

#[test]
fn score_regions_match_scored_points() {
    let score = with_moves(Go::new(9, Japanese), WALL_MOVES).compute_score(&[]);
    let count_squares = |colour| score.regions.iter().filter(|region| region.colour == colour).count();
    assert_eq!((count_squares(Black), count_squares(White)), (36, 27));
    assert_eq!(
        score.regions[0].outline,
        [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| Point::new(x, y))
    );
    assert_eq!(compute_points(&Go::new(9, Chinese), ""), (0.0, 0.0));
}
