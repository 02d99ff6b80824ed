use super::*;
use crate::tactics::life::BoardAnalysis;
use crate::tactics::problem::{MoveLimit, NodeEvaluation, SearchResolution};
use crate::tactics::{Certainty, QueryOutcome, find_vital_area};

const TARGET_STONE: Point = Point::new(0.5, 2.013541295306002);

/// Returns a board with five off-lattice white stones around the corner, tightly enclosed by Black.
fn create_unsettled_corner() -> Board {
    let black = [
        (0.5, 3.013541295306002),
        (1.5, 3.013541295306002),
        (2.4997516621683116, 2.9912564575974105),
        (3.4788751879894924, 2.787990323715006),
        (4.268288522312978, 2.174128297203937),
        (4.839273512206562, 1.3531677979616026),
        (5.36091007967605, 0.5),
    ];
    let white = [
        (TARGET_STONE.x, TARGET_STONE.y),
        (1.5, 2.013541295306002),
        (2.4997516621683116, 1.9912564575974103),
        (3.4311212534070368, 1.6271813492532532),
        (4.002106243300622, 0.8062208500109188),
    ];
    create_plane_board(7, &black, &white)
}

#[test]
fn three_stone_corner_is_unsettled() {
    let board = create_unsettled_corner();
    let assessment = assess_group(&board, TARGET_STONE, &create_budget()).unwrap();
    assert_eq!((assessment.status, assessment.certainty), (GroupStatus::Unsettled, Certainty::Read));
    for (result, expected) in [(assessment.attack, GroupStatus::Dead), (assessment.defence, GroupStatus::Alive)] {
        let mut after = board.clone();
        play_move(&mut after, result.variation[0].0, result.variation[0].1);
        assert_eq!(compute_status(&after, TARGET_STONE), expected);
    }
}

#[test]
fn interrupted_search_never_reads_unsettled_corner_as_settled() {
    for node_count in [25, 100, 400] {
        let budget = SearchBudget::from_node_count(node_count);
        let assessment = assess_group(&create_unsettled_corner(), TARGET_STONE, &budget).unwrap();
        assert!(
            assessment.certainty == Certainty::Estimated || assessment.status == GroupStatus::Unsettled,
            "{node_count} nodes: {assessment:?}"
        );
    }
}

#[test]
fn every_sample_in_vital_area_kills() {
    let board = create_unsettled_corner();
    let area = find_vital_area(&board, Query::Attack(TARGET_STONE), &SearchBudget::from_node_count(30_000));
    assert!(
        area.samples.len() > 10 && area.samples.iter().all(|position| position.is_within(1.0, Point::new(1.8, 0.8))),
        "{area:?}"
    );
    for &position in area.samples.iter().step_by(7) {
        let mut after = board.clone();
        play_move(&mut after, Colour::Black, Move::Place(position));
        assert_eq!(solve_and_replay(&after, Query::Defend(TARGET_STONE)).outcome, QueryOutcome::No, "{position}");
    }
}

#[test]
fn repeated_attack_queries_capture_dead_group() {
    let mut board = create_unsettled_corner();
    for _ in 0..8 {
        let Some(attack) = solve_query(&board, Query::Attack(TARGET_STONE), &create_budget()) else { return };
        play_move(&mut board, Colour::Black, Move::Place(attack.get_first_placement().unwrap()));
    }
    panic!("expected the group to be captured within 8 moves");
}

#[test]
fn eyes_become_proven_after_living_move() {
    let mut board = create_unsettled_corner();
    let white = |board: &Board| {
        find_eyes(board).iter().filter(|eye| eye.colour == Colour::White).map(|eye| eye.is_proven).collect::<Vec<_>>()
    };
    assert_eq!(white(&board), [false]);
    let (colour, played_move) = solve_and_replay(&board, Query::Defend(TARGET_STONE)).variation[0];
    play_move(&mut board, colour, played_move);
    assert_eq!(white(&board), [true, true]);
    assert_eq!(find_eyes(&create_plane_board(9, &[(4.5, 4.5)], &[])), []);
}

#[test]
fn attack_is_estimated_in_centre_and_proven_in_corner() {
    let board = create_plane_board(9, &[], &[(4.5, 4.5), (0.5, 0.5)]);
    assert_eq!(format_result(&board, Query::Attack(Point::new(4.5, 4.5))), "no estimated");
    assert_eq!(format_result(&board, Query::Attack(Point::new(0.5, 0.5))), "yes proved");
    assert_eq!(solve_query(&board, Query::Attack(Point::new(7.0, 7.0)), &create_budget()), None);
}

#[test]
fn stones_with_gap_connect_with_one_move() {
    let (a, b) = (Point::new(3.5, 4.5), Point::new(5.2, 4.5));
    let board = create_plane_board(9, &[], &[(a.x, a.y), (b.x, b.y)]);
    assert_eq!(format_result(&board, Query::Connect(a, b)), "yes proved");
    assert_eq!(format_result(&board, Query::Cut(a, b)), "no read");
    let flanked = create_plane_board(9, &[(4.35, 5.3)], &[(a.x, a.y), (b.x, b.y)]);
    assert_eq!(format_result(&flanked, Query::Cut(a, b)), "yes read");
    assert_eq!(
        format_result(&create_plane_board(9, &[], &[(3.5, 4.5), (4.5, 4.5)]), Query::Cut(a, Point::new(4.5, 4.5))),
        "no proved"
    );
}

#[test]
fn policy_ranks_vital_point_first_and_predicts_win() {
    let evaluate_root = |board: &Board, mover| {
        let group = BoardAnalysis::new(board).analyse_group(Stone::new(Colour::White, TARGET_STONE));
        match group.enclosure.unwrap().problem.evaluate_node(mover, SearchResolution::default()) {
            NodeEvaluation::Open { moves, log_odds } => (Move::Place(moves[0].position), log_odds),
            NodeEvaluation::Won(winner) => panic!("expected an undecided node, found a win for {winner}"),
        }
    };
    for (mover, expected) in [(Colour::White, GroupStatus::Alive), (Colour::Black, GroupStatus::Dead)] {
        let mut board = create_unsettled_corner();
        let (best, log_odds) = evaluate_root(&board, mover);
        play_move(&mut board, mover, best);
        assert_eq!((compute_status(&board, TARGET_STONE), log_odds > 0.0), (expected, true), "{log_odds}");
    }
}

#[test]
fn discrepancy_reduces_move_count() {
    let resolution = SearchResolution {
        move_limit: MoveLimit::LimitedDiscrepancy { max_count: 24, min_count: 4 },
        ..SearchResolution::default()
    };
    assert_eq!(
        [1.0, 3.0, 12.0].map(|discrepancy| resolution.with_discrepancy(discrepancy).get_max_move_count()),
        [24, 8, 4]
    );
    assert_eq!(
        SearchResolution::default().with_discrepancy(12.0).get_max_move_count(),
        SearchResolution::default().get_max_move_count()
    );
}
