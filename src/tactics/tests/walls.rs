//! Tests of whole positions, in which the chains around a group are not certainly alive.

use super::*;
use crate::rules::lattice::testing::parse_vertex;
use crate::tactics::{Certainty, QueryOutcome};

#[track_caller]
fn assert_not_read_dead(board: &Board, stone: Point) {
    let budget = SearchBudget::from_node_count(3000);
    let defence = solve_query(board, Query::Defend(stone), &budget).unwrap();
    assert_ne!((defence.outcome, defence.certainty), (QueryOutcome::No, Certainty::Read));
    let assessment = assess_group(board, stone, &budget).unwrap();
    assert_ne!((assessment.status, assessment.certainty), (GroupStatus::Dead, Certainty::Read));
}

#[test]
fn group_that_lives_by_cutting_its_wall_is_not_read_dead() {
    let black = [
        (1.537200033529706, 3.3822915554046626),
        (4.359624824065464, 3.762399886600278),
        (3.2826673047869837, 2.2438887445324016),
        (3.7627516880866407, 0.5797015600751397),
        (3.5230345726013184, 3.2145707607269287),
        (3.0423000369726494, 1.2732067283378745),
        (2.485891086307312, 6.17468660829549),
        (5.279700266996914, 5.508787595455832),
        (4.9620395122980865, 4.560583163424337),
        (3.4518168689627338, 5.915867400350039),
        (2.537200033529706, 3.3822915452870466),
        (6.272154605718768, 5.386172810245528),
    ];
    let white = [
        (4.003118955900975, 1.5503835762696667),
        (5.95449385101994, 4.437968378214032),
        (6.474551834937488, 0.5),
        (2.7447099685668945, 5.208760738372803),
        (4.243486223715309, 2.5210655924641934),
        (1.7447099685668945, 5.208760738372803),
        (4.723570607014966, 0.856878408006932),
        (5.411980156162913, 6.5),
        (5.235576152801514, 2.646594762802124),
        (1.2447099876458754, 4.34273532357311),
        (0.855629894446112, 5.6665124415934285),
        (6.140333524099278, 2.2206674226578684),
        (5.352079162787317, 3.6397851013899736),
        (4.289433079116949, 5.3696082269836864),
    ];
    let board = create_plane_board(7, &black, &white);
    assert_not_read_dead(&board, Point::new(2.485891086307312, 6.17468660829549));
}

#[test]
fn group_whose_wall_is_in_atari_is_not_read_dead() {
    let black = [
        (4.019866381513477, 3.370090289716298),
        (2.2435223086513636, 3.362440058553873),
        (2.3827586946632926, 1.5949867653669225),
        (5.7209531229519675, 4.296582848345514),
        (4.0021765785663215, 0.5),
        (3.1297154426574707, 3.825756072998047),
        (5.577607477049633, 3.306910162150304),
        (1.4065945325925786, 1.3779532917072566),
        (5.690144897243563, 2.3132626748309355),
    ];
    let white = [
        (5.525083749340546, 5.2772128440529),
        (4.773352220721449, 2.712626153726312),
        (1.3844233751296997, 2.3777074813842773),
        (4.132853603298956, 1.9446668311838513),
        (5.690145015716555, 1.3132626748309426),
        (3.3107903003692627, 1.2224853038787842),
        (4.773767948150635, 4.617269992828369),
        (3.169370226111836, 2.212434980679087),
        (2.9777677072440927, 4.8141446027285095),
    ];
    let board = create_plane_board(7, &black, &white);
    assert_not_read_dead(&board, Point::new(5.7209531229519675, 4.296582848345514));
}

#[test]
fn grid_verdict_is_read_only_if_wall_is_safe() {
    let stone = parse_vertex("A2");
    let open_wall = grid::create_corner_board(9, "XXXXXX OOOOOX O..OOX O..OOX");
    assert_eq!(format_result(&open_wall, Query::Defend(stone)), "no read");
    // This wall has four liberties and no eye, so White wins the capturing race.
    let enclosed_wall = grid::create_corner_board(13, "OOOOO.. ....OOO XXXXXXO OOOOOXO O..OOXO O..OOXO");
    assert_not_read_dead(&enclosed_wall, stone);
}
