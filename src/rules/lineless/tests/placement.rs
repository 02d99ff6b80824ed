//! Tests of anchored placement and snapping.

use crate::plane::{Anchor, Edge, Point, is_touching};
use crate::rules::lineless::{Lineless, PlacementError, SnapTargets};
use crate::rules::{Colour, Position};

use super::boards::{
    CENTRE, create_board, generate_random_board, generate_random_target, iter_seeds, offset_by_angle, parse_point,
    parse_points, play_move,
};
use super::reference::compute_distance;

fn create_stone_anchor(vertex: &str) -> Anchor {
    Anchor::Centre(parse_point(vertex))
}

#[track_caller]
fn assert_placed_at(placed: Result<Point, PlacementError>, expected: Point) {
    assert!(
        placed.is_ok_and(|position| compute_distance(position, expected) < 1e-9),
        "expected {expected}, found {placed:?}"
    );
}

#[test]
fn unanchored_placement_uses_nearest_valid_position() {
    let board = create_board("E5", "");
    assert_eq!(board.resolve_placement(parse_point("2.2,3.3"), &[]), Ok(parse_point("2.2,3.3")));
    assert_placed_at(board.resolve_placement(parse_point("4.5,4.9"), &[]), parse_point("E6"));
    assert_placed_at(board.resolve_placement(parse_point("0.1,0.2"), &[]), parse_point("A1"));
    assert_eq!(board.resolve_placement(parse_point("-3,4"), &[]), Err(PlacementError::NoFreePosition));
}

#[test]
fn anchored_placement_touches_its_anchors() {
    let board = create_board("E5 F5 1.1,2", "");
    let left = Anchor::Edge(Edge::Left);
    let bottom = Anchor::Edge(Edge::Bottom);
    assert_placed_at(board.resolve_placement(parse_point("1,4.5"), &[create_stone_anchor("E5")]), parse_point("D5"));
    assert_placed_at(
        board.resolve_placement(parse_point("5,9"), &[create_stone_anchor("E5"), create_stone_anchor("F5")]),
        offset_by_angle(CENTRE, 60.0, 1.0),
    );
    assert_placed_at(board.resolve_placement(parse_point("6,6"), &[left]), parse_point("0.5,6"));
    assert_placed_at(board.resolve_placement(parse_point("6,6"), &[left, bottom]), parse_point("A1"));
    assert_placed_at(
        board.resolve_placement(parse_point("6,6"), &[create_stone_anchor("1.1,2"), left]),
        parse_point("0.5,2.8"),
    );
}

#[test]
fn obstacle_acts_as_anchor() {
    assert_placed_at(
        create_board("E5", "F5").resolve_placement(parse_point("9,4.6"), &[create_stone_anchor("E5")]),
        offset_by_angle(CENTRE, 60.0, 1.0),
    );
    let placed = create_board("E5 F5", "5,6")
        .resolve_placement(parse_point("4.9,9"), &[create_stone_anchor("E5"), create_stone_anchor("F5")])
        .unwrap();
    assert!(is_touching(placed, parse_point("E5")) && is_touching(placed, parse_point("5,6")));
}

#[test]
fn failed_placement_reports_cause() {
    let board = create_board("A2 B1 E5", "A1");
    assert_eq!(board.resolve_placement(CENTRE, &[create_stone_anchor("A1")]), Err(PlacementError::Surrounded));
    assert_eq!(
        board.resolve_placement(CENTRE, &[create_stone_anchor("A2"), create_stone_anchor("E5")]),
        Err(PlacementError::TooFarApart)
    );
    assert_eq!(
        board.resolve_placement(CENTRE, &[Anchor::Edge(Edge::Left), Anchor::Edge(Edge::Right)]),
        Err(PlacementError::TooFarApart)
    );
    assert_eq!(board.resolve_placement(CENTRE, &[create_stone_anchor("E5"); 3]), Err(PlacementError::TooManyAnchors));
}

#[test]
fn row_of_ten_stones_fits_board_of_size_ten() {
    let mut board = Lineless::new(10);
    let mut anchor = Anchor::Edge(Edge::Left);
    for _ in 0..10 {
        let position = board.resolve_placement(parse_point("10,5.3"), &[anchor]).unwrap();
        play_move(&mut board, Colour::Black, position).unwrap();
        anchor = Anchor::Centre(position);
    }
    assert_eq!(board.find_contacts(parse_point("9.5,5.3")).edges, [Edge::Right]);
    assert_eq!(board.list_links().len(), 9);
}

#[test]
fn placement_is_nearest_valid_position_to_target() {
    for (seed, mut rng) in iter_seeds(100) {
        let board = generate_random_board(&mut rng);
        let target = generate_random_target(board.size(), &mut rng);
        let placed = board.resolve_placement(target, &[]);
        assert!(placed.iter().all(|&position| board.check_placement(position).is_ok()), "seed {seed}");
        let radius = placed.map_or(1.0, |position| compute_distance(position, target)) - 1e-4;
        let mut probes = (0..500).map(|_| offset_by_angle(target, rng.f64() * 360.0, radius * rng.f64().sqrt()));
        assert!(radius < 0.0 || probes.all(|position| board.check_placement(position).is_err()), "seed {seed}");
    }
}

#[test]
fn snap_prefers_two_anchors_then_one() {
    let board = create_board("E5 F5", "");
    let snap_targets = SnapTargets::default();
    assert_placed_at(board.snap_position(parse_point("5.03,5.45"), &snap_targets), offset_by_angle(CENTRE, 60.0, 1.0));
    assert_placed_at(board.snap_position(parse_point("3.4,4.5"), &snap_targets), parse_point("D5"));
    assert_placed_at(board.snap_position(parse_point("3.3,4.5"), &snap_targets), parse_point("3.3,4.5"));
    assert_placed_at(
        board.snap_position(parse_point("3.4,4.5"), &SnapTargets { radius: 0.0, ..snap_targets }),
        parse_point("3.4,4.5"),
    );
}

#[test]
fn snap_prefers_ghost_then_given_position_then_lattice() {
    let board = create_board("E5", "");
    let target = parse_point("3.4,4.6");
    let ghosts = parse_points("3.1,4.7");
    let positions = parse_points("3.35,4.65");
    let snap_targets =
        SnapTargets { ghosts: &ghosts, positions: &positions, snap_to_lattice: true, ..SnapTargets::default() };
    assert_eq!(board.snap_position(target, &snap_targets), Ok(ghosts[0]));
    assert_eq!(board.snap_position(target, &SnapTargets { ghosts: &[], ..snap_targets }), Ok(positions[0]));
    assert_eq!(
        board.snap_position(target, &SnapTargets { ghosts: &[], positions: &[], ..snap_targets }),
        Ok(parse_point("D5"))
    );
}

#[test]
fn ghost_blocks_ghosts_but_not_stones() {
    let board = create_board("", "");
    let target = parse_point("4.9,4.5");
    assert_placed_at(board.resolve_ghost_placement(target, &[], &[CENTRE]), parse_point("F5"));
    assert_placed_at(
        board.snap_ghost_position(parse_point("5.6,4.5"), &SnapTargets { ghosts: &[CENTRE], ..SnapTargets::default() }),
        parse_point("F5"),
    );
    assert_placed_at(board.resolve_placement(target, &[]), target);
    assert_placed_at(board.resolve_placement(parse_point("8,4.5"), &[Anchor::Centre(CENTRE)]), parse_point("F5"));
}
