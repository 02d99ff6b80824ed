//! Tests of links, free arcs, holes and ghost placement.

use std::f64::consts::TAU;

use crate::plane::{Point, is_overlapping, is_touching};
use crate::rules::lineless::Lineless;
use crate::rules::{GoQueries, Position};

use super::boards::{
    CENTRE, create_board, create_sized_board, generate_random_board, generate_random_target, iter_seeds,
    offset_by_angle, parse_point, parse_points,
};
use super::reference::compute_distance;

fn can_fit_all(board: &Lineless, ghosts: &[Point]) -> bool {
    ghosts.iter().enumerate().all(|(index, &ghost)| {
        board.check_placement(ghost).is_ok() && ghosts[..index].iter().all(|&other| !is_overlapping(ghost, other))
    })
}

#[test]
fn near_miss_requires_two_groups_of_one_colour() {
    let board = create_board("C5 D5 4.51,4.5", "5.52,4.5");
    assert_eq!(
        board.list_links().iter().map(|link| link.ends).collect::<Vec<_>>(),
        [[parse_point("C5"), parse_point("D5")]]
    );
    assert_eq!(
        board.list_near_misses().iter().map(|link| link.ends).collect::<Vec<_>>(),
        [[parse_point("D5"), parse_point("4.51,4.5")]]
    );
}

#[test]
fn contacts_distinguish_touching_from_near_miss() {
    let contacts = create_board("A2", "1.55,0.5").find_contacts(parse_point("A1"));
    assert_eq!((contacts.stones[0].at, contacts.near_misses[0].at), (parse_point("A2"), parse_point("1.55,0.5")));
    assert_eq!(contacts.edges.len(), 2);
}

#[test]
fn three_adjacent_stones_leave_three_point_liberties() {
    let board =
        create_sized_board(9, &[10.0, 130.0, 250.0].map(|angle| offset_by_angle(CENTRE, angle, 1.0)), &[CENTRE]);
    assert_eq!(board.find_free_arcs(CENTRE).iter().map(|arc| arc.sweep).collect::<Vec<_>>(), [0.0; 3]);
    assert_eq!(board.list_liberty_points(CENTRE).len(), 3);
}

#[test]
fn isolated_stone_has_full_free_arc() {
    assert_eq!(create_board("E5", "").find_free_arcs(CENTRE).iter().map(|arc| arc.sweep).collect::<Vec<_>>(), [TAU]);
}

#[test]
fn free_arcs_match_valid_touching_positions() {
    for (seed, mut rng) in iter_seeds(60) {
        let board = generate_random_board(&mut rng);
        for stone in board.list_stones() {
            let arcs: Vec<_> =
                board.find_free_arcs(stone.at).into_iter().filter(|arc| arc.centre == stone.at).collect();
            for angle in (0..50).map(|_| rng.f64() * TAU) {
                let is_within = |tolerance: f64| {
                    arcs.iter()
                        .any(|arc| (angle - arc.start + tolerance).rem_euclid(TAU) <= arc.sweep + 2.0 * tolerance)
                };
                let fits = board.check_placement(offset_by_angle(stone.at, angle.to_degrees(), 1.0)).is_ok();
                assert!(if fits { is_within(0.002) } else { !is_within(-0.002) }, "seed {seed}");
            }
        }
    }
}

#[test]
fn tight_holes_are_reported_once_and_exclude_wide_holes() {
    assert_eq!(create_board("A2 B2 B1 C2 D2 D1", "").find_tight_holes(), parse_points("C1 A1"));
    assert_eq!(create_board("A2 B2 C2 C1", "").find_tight_holes(), []);
}

#[test]
fn ghost_fill_stays_inside_region() {
    let walled = create_board("A3 B3 C3 D3 D2 D1", "");
    let ghosts = walled.fill_with_ghosts(parse_point("1.4,1.2"), &[]);
    assert_eq!((ghosts.len(), ghosts.iter().all(|ghost| ghost.x < 3.0 && ghost.y < 2.0)), (6, true));
    assert_eq!(walled.fill_with_ghosts(parse_point("1.4,1.2"), &parse_points("B1")).len(), 5);
    assert!(Lineless::new(9).fill_with_ghosts(CENTRE, &[]).len() > 81);
}

#[test]
fn liberty_ghosts_cover_every_group_idempotently() {
    let board = create_board("A1 E5 E6", "B1 H8");
    let ghosts = board.place_ghosts_on_liberties(&[]);
    for stone in board.list_stones() {
        assert!(board.find_group(stone.at).iter().any(|&own| ghosts.iter().any(|&ghost| is_touching(own, ghost))));
    }
    assert_eq!(board.place_ghosts_on_liberties(&ghosts), []);
}

#[test]
fn dragged_ghost_slides_around_stone_and_stops_at_wall() {
    assert_eq!(
        create_board("E5", "").slide_ghost(parse_point("2,4.6"), parse_point("7,4.6"), &[]),
        parse_point("7,4.6")
    );
    let stopped =
        create_board("E1 E2 E3 E4 E5 E6 E7 E8 E9", "").slide_ghost(parse_point("2,4.9"), parse_point("7,4.9"), &[]);
    assert!(compute_distance(stopped, offset_by_angle(CENTRE, 150.0, 1.0)) < 0.01, "{stopped}");
    assert_eq!(create_board("", "").slide_ghost(parse_point("2,4"), parse_point("0.2,1"), &[]), parse_point("0.5,1"));
}

#[test]
fn ghost_tools_return_valid_positions() {
    for (seed, mut rng) in iter_seeds(100) {
        let board = generate_random_board(&mut rng);
        let mut random_target = || generate_random_target(board.size(), &mut rng);
        let mut ghosts = Vec::from_iter(board.resolve_ghost_placement(random_target(), &[], &[]));
        ghosts.extend(board.place_ghosts_on_liberties(&ghosts));
        if let Some(dragged) = ghosts.pop() {
            ghosts.push(board.slide_ghost(dragged, random_target(), &ghosts));
        }
        ghosts.extend(board.find_touching_positions(random_target(), 1.0, &ghosts).first());
        ghosts.extend(board.fill_with_ghosts(random_target(), &ghosts));
        assert!(can_fit_all(&board, &ghosts), "seed {seed}");
    }
}
