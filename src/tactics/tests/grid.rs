use super::*;
use crate::rules::GoRules;
use crate::rules::go::Go;
use crate::rules::lattice::testing::{format_vertices, parse_vertex, with_diagram};
use crate::tactics::{CancellationToken, Certainty, find_dead_stones, find_seki_stones, find_vital_area};

/// Returns a board with `rows`, listed from the top down, in its bottom left corner. `X` is Black and `O` is White.
pub(super) fn create_corner_board(size: usize, rows: &str) -> Board {
    let add_spaces = |row: &str| row.chars().flat_map(|symbol| [symbol, ' ']).collect::<String>();
    let diagram = rows.split(' ').map(add_spaces).collect::<Vec<_>>().join("\n");
    Board::Go(Box::new(with_diagram(Go::new(size, GoRules::Chinese), &diagram)))
}

const STRAIGHT_THREE: &str = "XXXXX OOOOX ...OX";
const L_GROUP: &str = "XXXXX .OOOX ...OX .....";
const SEKI: &str = "XXXXXXX OOOOOOX .XXX.OX";

#[test]
fn standard_shapes_have_expected_status() {
    for (rows, stone, expected) in [
        (STRAIGHT_THREE, "A2", GroupStatus::Unsettled),
        ("XXXXXXX OOOOOOX O....OX", "A2", GroupStatus::Alive),
        ("XXXXXX OOOOOX O..OOX O..OOX", "A2", GroupStatus::Dead),
        ("XXXXXX OOOOOX O..OOX O...OX", "A2", GroupStatus::Unsettled),
        (L_GROUP, "B3", GroupStatus::Dead),
        ("..XXXXXXXX.. .XXOOOOOOXX. ............", "D2", GroupStatus::Dead),
        (".XXXXXXXXXX. .XOOOOOOOOX. ............", "D2", GroupStatus::Alive),
        ("XXX.. OOXXX .OOOX ...OX", "B2", GroupStatus::Ko),
        (SEKI, "A2", GroupStatus::Seki),
    ] {
        assert_eq!(compute_status(&create_corner_board(13, rows), parse_vertex(stone)), expected, "{rows}");
    }
}

#[test]
fn straight_three_vital_point_is_centre() {
    let board = create_corner_board(9, STRAIGHT_THREE);
    for query in [Query::Attack(parse_vertex("A2")), Query::Defend(parse_vertex("A2"))] {
        assert_eq!(format_vertices(find_vital_area(&board, query, &create_budget()).samples), "B1");
    }
    assert_eq!(format_result(&board, Query::Defend(parse_vertex("A2"))), "yes proved");
}

#[test]
fn miai_group_is_proven_alive_without_move() {
    let board = create_corner_board(9, "XXXXXXX OOOOOOX O....OX");
    assert_eq!(format_result(&board, Query::Attack(parse_vertex("A2"))), "no proved");
    assert_eq!(solve_and_replay(&board, Query::Defend(parse_vertex("A2"))).variation, [(Colour::White, Move::Pass)]);
}

#[test]
fn ladder_works_on_any_size_unless_broken() {
    for size in [9, 19, 52] {
        let mut board = create_corner_board(size, ".X. XO. .XX ...");
        play_move(&mut board, Colour::White, Move::Place(parse_vertex("C3")));
        assert_eq!(format_result(&board, Query::Ladder(parse_vertex("B3"))), "yes read", "size {size}");
        play_move(&mut board, Colour::White, Move::Place(parse_vertex("G7")));
        assert_eq!(format_result(&board, Query::Ladder(parse_vertex("B3"))), "no read", "size {size}");
    }
}

#[test]
fn cut_fails_against_bamboo_joint_and_succeeds_after_peep() {
    let (low, high) = (parse_vertex("C3"), parse_vertex("C5"));
    assert_eq!(
        format_result(&create_corner_board(9, "..OO. .X..X ..OO. ..... ....."), Query::Cut(low, high)),
        "no read"
    );
    let peeped = create_corner_board(9, "..O.. .X.X. ..O.. ..... .....");
    assert_eq!(solve_and_replay(&peeped, Query::Cut(low, high)).get_first_placement(), Some(parse_vertex("C4")));
    assert_eq!(format_result(&peeped, Query::Connect(low, high)), "yes proved");
    assert_eq!(solve_query(&peeped, Query::Connect(low, parse_vertex("B4")), &create_budget()), None);
}

#[test]
fn find_dead_stones_adds_and_removes_marks() {
    assert_eq!(
        format_vertices(find_dead_stones(&create_corner_board(13, L_GROUP), &[], &create_budget())),
        "B3 C3 D2 D3"
    );
    let seki = create_corner_board(13, SEKI);
    assert_eq!(find_dead_stones(&seki, &seki.find_group(parse_vertex("A2")), &create_budget()), []);
    assert_eq!(format_vertices(find_seki_stones(&seki, &[], &create_budget())), "A2 B1 B2 C1 C2 D1 D2 E2 F1 F2");
}

#[test]
fn false_eye_is_omitted_and_shared_eye_is_unproven() {
    let list_eyes = |rows| {
        find_eyes(&create_corner_board(9, rows))
            .iter()
            .map(|eye| (format_vertices([eye.position]), eye.is_proven))
            .collect::<Vec<_>>()
    };
    assert_eq!(list_eyes("OOOX .O.O"), [("A1".into(), true)]);
    assert_eq!(list_eyes("OOO. .O.O"), [("A1".into(), true), ("C1".into(), false)]);
}

#[test]
fn cancelled_search_returns_estimate() {
    let cancellation_token = CancellationToken::default();
    cancellation_token.cancel();
    let assessment = assess_group(
        &create_corner_board(13, L_GROUP),
        parse_vertex("B3"),
        &SearchBudget::from_node_count(u64::MAX).with_cancellation(&cancellation_token),
    )
    .unwrap();
    assert_eq!(assessment.certainty, Certainty::Estimated);
}
