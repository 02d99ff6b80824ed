//! One test for each rule of move legality.

use crate::plane::Point;
use crate::rules::Colour::{self, Black, White};
use crate::rules::lineless::Lineless;
use crate::rules::{Effect, GoQueries, IllegalMove, Move, PerColour, Position, Stone};

use super::boards::{
    CENTRE, create_board, create_sized_board, offset_by_angle, parse_point, parse_points, play_move, with_stones,
};

/// Returns how many black stones, played at `angles` and `distance`, capture a white stone in the centre. Asserts that
/// the count is the same at every rotation.
fn count_stones_to_capture(angles: &[f64], distance: f64) -> Option<usize> {
    let count_at_rotation = |rotation: f64| {
        let mut board = create_sized_board(9, &[], &[CENTRE]);
        let is_capture = |angle: &f64| {
            !play_move(&mut board, Black, offset_by_angle(CENTRE, rotation + angle, distance))
                .unwrap()
                .get_removed_stones()
                .is_empty()
        };
        angles.iter().position(is_capture).map(|index| index + 1)
    };
    for rotation in 1..60 {
        assert_eq!(count_at_rotation(f64::from(rotation) * 6.1), count_at_rotation(0.0), "at rotation {rotation}");
    }
    count_at_rotation(0.0)
}

/// Returns a board on which Black has just captured E5 with F5, and the effect of that move.
fn create_ko() -> (Lineless, Effect) {
    let mut board = create_board("D5 E6 E4", "F6 F4 G5 E5");
    let capture = play_move(&mut board, Black, parse_point("F5")).unwrap();
    assert_eq!(capture.get_removed_stones(), [Stone::new(White, parse_point("E5"))]);
    (board, capture)
}

fn count_prisoners_after(moves: &[(Colour, &str)]) -> PerColour<u32> {
    let mut board = Lineless::new(3);
    for &(colour, vertex) in moves {
        play_move(&mut board, colour, parse_point(vertex)).unwrap();
    }
    board.prisoners()
}

#[test]
fn placement_allows_contact_but_not_overlap_or_off_board() {
    let board = create_board("2.5,4.5", "");
    assert_eq!(board.check_placement(parse_point("2.5,5.4999995")), Ok(()));
    assert_eq!(board.check_placement(parse_point("2.5,5.49999")), Err(IllegalMove::Overlap));
    assert_eq!(board.check_placement(parse_point("0.4999995,8.5")), Ok(()));
    assert_eq!(board.check_placement(parse_point("0.49999,7")), Err(IllegalMove::OffBoard));
}

#[test]
fn non_finite_or_huge_point_is_off_board() {
    let board = create_board("A1 J9", "");
    for x in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300, -1e300] {
        for position in [Point::new(x, 0.5), Point::new(0.5, x), Point::new(x, x)] {
            assert_eq!(board.judge(Black, Move::Place(position)), Err(IllegalMove::OffBoard));
            assert_eq!(
                (board.get_stone_at(position), board.find_liberty(position), board.find_capturing_move(position)),
                (None, None, None)
            );
            assert!(
                board.resolve_placement(position, &[]).is_err()
                    && board.find_touching_positions(position, 1.0, &[]).is_empty()
            );
        }
    }
}

#[test]
fn near_miss_does_not_connect_stones() {
    assert_eq!(create_board("2.5,4.5 3.5000005,4.5", "").find_group(parse_point("C5")).len(), 2);
    assert_eq!(create_board("2.5,4.5 3.50001,4.5", "").find_group(parse_point("C5")).len(), 1);
    assert_eq!(create_board("C5", "D5").find_group(parse_point("C5")).len(), 1);
}

#[test]
fn four_stones_on_four_sides_capture() {
    assert_eq!(count_stones_to_capture(&[0.0, 90.0, 180.0, 270.0], 1.0), Some(4));
}

#[test]
fn exact_fit_hole_is_liberty() {
    assert_eq!(count_stones_to_capture(&[0.0, 120.0, 240.0, 60.0, 180.0, 300.0], 1.0), Some(6));
}

#[test]
fn stones_capture_without_touching_up_to_the_square_root_of_two() {
    assert_eq!(count_stones_to_capture(&[0.0, 90.0, 180.0, 270.0], 1.40), Some(4));
    assert_eq!(count_stones_to_capture(&[0.0, 90.0, 180.0, 270.0], 1.42), None);
}

#[test]
fn diagonal_stone_captures_corner_stone() {
    let effect = play_move(&mut create_board("", "A1"), Black, offset_by_angle(parse_point("A1"), 45.0, 1.0)).unwrap();
    assert_eq!(effect.get_removed_stones(), [Stone::new(White, parse_point("A1"))]);
}

#[test]
fn tight_hole_is_liberty_only_within_tolerance() {
    let has_liberty = |overlap: f64| {
        let black = [parse_points("A2 B2"), vec![Point::new(2.5 - overlap, 0.5)]].concat();
        create_sized_board(9, &black, &parse_points("A1")).find_liberty(parse_point("A1")).is_some()
    };
    assert_eq!([0.0, 1e-7, 2e-5].map(has_liberty), [true, true, false]);
}

#[test]
fn move_leaving_own_group_without_liberty_is_suicide() {
    assert_eq!(create_board("A2 B1", "").judge(White, Move::Place(parse_point("A1"))), Err(IllegalMove::Suicide));
    assert_eq!(create_board("A2 B2 C1", "A1").judge(White, Move::Place(parse_point("B1"))), Err(IllegalMove::Suicide));
}

#[test]
fn capture_takes_precedence_over_suicide() {
    let effect = play_move(&mut create_board("A2 B1", "A3 B2 C1"), White, parse_point("A1")).unwrap();
    assert_eq!(effect.count_prisoners(), PerColour { black: 0, white: 2 });
}

#[test]
fn forced_suicide_can_be_applied_and_reverted() {
    let mut board = create_board("A2 B2 C1", "A1");
    let before = board.list_stones();
    let effect = board.force_move(White, Move::Place(parse_point("B1"))).unwrap();
    board.apply(&effect);
    assert_eq!((board.list_stones().len(), board.prisoners().black), (3, 2));
    board.revert(&effect);
    assert_eq!((board.list_stones(), board.prisoners().black), (before, 0));
}

#[test]
fn blocking_last_liberty_of_other_own_group_removes_it() {
    let mut board = create_board("A1", "");
    let effect = play_move(&mut board, Black, offset_by_angle(parse_point("A1"), 45.0, 1.1)).unwrap();
    assert_eq!(effect.get_removed_stones(), [Stone::new(Black, parse_point("A1"))]);
    assert_eq!(board.prisoners(), PerColour { black: 0, white: 1 });
}

#[test]
fn immediate_ko_recapture_is_illegal_even_if_offset() {
    let (board, _) = create_ko();
    assert_eq!(board.judge(White, Move::Place(parse_point("E5"))), Err(IllegalMove::Ko));
    assert_eq!(board.judge(White, Move::Place(parse_point("4.5000001,4.5"))), Err(IllegalMove::Ko));
}

#[test]
fn move_or_pass_clears_ko_ban_and_revert_restores_it() {
    for intervening_move in [Move::Pass, Move::Place(parse_point("J1"))] {
        let (mut board, _) = create_ko();
        let effect = board.judge(White, intervening_move).unwrap();
        board.apply(&effect);
        assert!(board.judge(White, Move::Place(parse_point("E5"))).is_ok());
        board.revert(&effect);
        assert_eq!(board.judge(White, Move::Place(parse_point("E5"))), Err(IllegalMove::Ko));
    }
}

#[test]
fn reverting_capture_restores_prisoner_count() {
    let (mut board, capture) = create_ko();
    board.revert(&capture);
    assert_eq!((board.prisoners(), board.get_ko_stone()), (PerColour::default(), None));
    assert_eq!(board.judge(Black, Move::Place(parse_point("F5"))), Ok(capture));
}

#[test]
fn self_capture_in_either_move_prevents_ko() {
    let recapture =
        [(Black, "2.5,2.5"), (White, "1.8,1.4"), (Black, "2.3,0.5"), (White, "0.9,0.7"), (Black, "0.8,1.8")];
    assert_eq!(count_prisoners_after(&recapture), PerColour { black: 1, white: 2 });
    let opening = [(Black, "1.6,0.7"), (White, "0.5,0.6"), (Black, "1.5,2.5")];
    let capture = [(Black, "2.5,2.4"), (White, "0.5,2.3"), (Black, "1.4,1.7")];
    assert_eq!(count_prisoners_after(&[opening, capture].concat()), PerColour { black: 2, white: 1 });
}

#[test]
fn setup_group_without_liberty_is_captured_by_any_move() {
    let mut board = create_board("A2 B1", "A1");
    assert_eq!(board.find_stones_without_liberties(), [Stone::new(White, parse_point("A1"))]);
    assert_eq!(
        play_move(&mut board, Black, parse_point("J9")).unwrap().get_removed_stones(),
        [Stone::new(White, parse_point("A1"))]
    );
}

#[test]
fn largest_board_can_be_filled_and_emptied() {
    let stone = |index: usize| Stone::new([Black, White][index / 3 % 2], Point::lattice(index % 52, index / 52));
    let stones: Vec<_> = (0..52 * 52).map(stone).collect();
    let mut board = with_stones(52, stones.clone());
    assert_eq!((board.list_stones(), board.find_stones_without_liberties().len()), (stones.clone(), 52 * 52));
    assert_eq!(board.compute_score(&[]).points, PerColour { black: 1353.0, white: 1351.0 });
    assert!(
        board.find_ataris().is_empty() && board.find_safe_groups().is_empty() && board.find_tight_holes().is_empty()
    );
    board.revert(&Effect::Setup { removed: Vec::new(), added: stones });
    assert_eq!(board.list_stones(), []);
}
