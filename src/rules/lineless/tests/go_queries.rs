//! Tests of atari detection, the proof of life, and scoring.

use crate::plane::Point;
use crate::rules::Colour::{Black, White};
use crate::rules::lineless::Lineless;
use crate::rules::{Effect, GoQueries, Move, Position, SafeGroup, Stone};
use fastrand::Rng;

use super::boards::{
    CENTRE, create_board, create_sized_board, generate_random_board, generate_random_position, generate_random_target,
    iter_seeds, offset_by_angle, parse_point, parse_points, play_move,
};
use super::reference::compute_distance;

fn is_capture(board: &Lineless, position: Point, target: Stone) -> bool {
    board
        .judge(target.colour.opponent(), Move::Place(position))
        .is_ok_and(|effect| effect.get_removed_stones().contains(&target))
}

fn is_safe(board: &Lineless, stone: Point) -> bool {
    board.find_safe_groups().iter().any(|group| group.stones.contains(&stone))
}

fn compute_lead(board: &Lineless, dead: &[Point]) -> f64 {
    let points = board.compute_score(dead).points;
    points.black - points.white
}

#[test]
fn atari_requires_one_move_blocking_all_liberties() {
    let is_in_atari = |angles: &[f64], distance: f64| {
        let black: Vec<_> = angles.iter().map(|angle| offset_by_angle(CENTRE, angle + 17.0, distance)).collect();
        create_sized_board(9, &black, &[CENTRE]).find_capturing_move(CENTRE).is_some()
    };
    assert!(is_in_atari(&[0.0, 90.0, 180.0], 1.0) && is_in_atari(&[0.0, 90.0, 180.0], 1.4));
    assert!(!is_in_atari(&[], 1.0) && !is_in_atari(&[0.0, 120.0, 240.0], 1.0));
}

#[test]
fn ko_stone_is_not_in_atari_during_ko_ban() {
    let mut board = create_board("D5 E6 E4", "F6 F4 G5 E5");
    play_move(&mut board, Black, parse_point("F5")).unwrap();
    assert_eq!(board.find_capturing_move(parse_point("F5")), None);
    board.apply(&Effect::Pass(White));
    assert_eq!(board.find_capturing_move(parse_point("F5")), Some(parse_point("E5")));
}

#[test]
fn find_ataris_matches_dense_sampling() {
    for (seed, mut rng) in iter_seeds(150) {
        let board = generate_random_board(&mut rng);
        let ataris = board.find_ataris();
        for atari in &ataris {
            assert!(is_capture(&board, atari.captured_by, Stone::new(atari.colour, atari.stones[0])), "seed {seed}");
        }
        let mut probes = board.find_touching_positions(CENTRE, 9.0, &[]);
        probes.extend((0..4000).map(|_| generate_random_target(board.size(), &mut rng)));
        probes.extend(
            (0..600).filter_map(|_| board.resolve_placement(generate_random_target(board.size(), &mut rng), &[]).ok()),
        );
        for (position, colour) in probes.into_iter().flat_map(|position| [(position, Black), (position, White)]) {
            let Ok(effect) = board.judge(colour, Move::Place(position)) else { continue };
            for captured in effect.get_removed_stones().iter().filter(|stone| stone.colour != colour) {
                assert!(
                    ataris.iter().any(|atari| atari.stones.contains(&captured.at)),
                    "seed {seed}: {position} takes {captured:?}"
                );
            }
        }
    }
}

#[test]
fn capture_sequence_needs_four_moves_and_fails_on_living_group() {
    assert_eq!(create_board("E5", "").find_capture_sequence(CENTRE, 9).map(|sequence| sequence.len()), Some(4));
    assert_eq!(create_board("E5", "").find_capture_sequence(CENTRE, 3), None);
    assert_eq!(create_board("A2 B2 B1 C2 D2 D1", "").find_capture_sequence(parse_point("A2"), 30), None);
}

#[test]
fn capture_sequence_is_legal_and_captures() {
    let mut sequence_count = 0;
    for (seed, mut rng) in iter_seeds(200) {
        let mut board = generate_random_board(&mut rng);
        let Some(target) = rng.choice(board.list_stones()) else { continue };
        let Some(sequence) = board.find_capture_sequence(target.at, 8) else { continue };
        let effects: Vec<_> = sequence
            .iter()
            .map(|&position| play_move(&mut board, target.colour.opponent(), position).unwrap())
            .collect();
        assert!(
            sequence.len() <= 8 && effects[sequence.len() - 1].get_removed_stones().contains(&target),
            "seed {seed}"
        );
        sequence_count += 1;
    }
    assert!(sequence_count > 150);
}

#[test]
fn two_small_eyes_are_proven_safe() {
    for black in [
        "B2 A2 B1 C2 D2 D1",
        "A2 A3 B3 B1 C1 C2",
        "A2 B2 C2 C1 D2 E2 F2 F1",
        "A2 B2 B1 C2 D2 E2 F2 F1",
        "C4 C5 C6 D6 E6 E5 E4 D4 F6 G6 H6 J6 J5 J4 H4 G4 F4",
        "1.204,1.294 2.166555,1.565086 3.134,1.312002",
    ] {
        assert!(is_safe(&create_board(black, ""), parse_points(black)[0]), "{black}");
    }
    assert_eq!(create_board("B2 A2 B1 C2 D2 D1", "").find_safe_groups()[0].eyes, parse_points("A1 C1"));
}

#[test]
fn proof_of_life_is_rotation_invariant() {
    let shape = parse_points("C4 C5 C6 D6 E6 E5 E4 D4 F6 G6 G5 G4 F4");
    for rotation in 0..30 {
        let rotate = |position: &Point| {
            offset_by_angle(
                CENTRE,
                (position.y - 4.5).atan2(position.x - 4.5).to_degrees() + f64::from(rotation) * 7.3,
                compute_distance(*position, CENTRE),
            )
        };
        assert!(
            is_safe(&create_sized_board(9, &shape.iter().map(rotate).collect::<Vec<_>>(), &[]), CENTRE),
            "turn {rotation}"
        );
    }
}

#[test]
fn straight_four_eye_is_not_proven_safe() {
    let mut board = create_board("A2 B2 B1 C2 D2 E2 F2 G2 G1", "A3 B3 C3 D3 E3 F3 G3 H2 H1");
    assert_eq!(board.find_safe_groups(), []);
    for position in parse_points("3.002,0.63 4.998,0.63 A1") {
        play_move(&mut board, White, position).unwrap();
    }
    assert_eq!(board.get_stone_at(parse_point("A2")), None);
}

#[test]
fn attacker_inside_eye_does_not_affect_proof() {
    assert!(is_safe(&create_board("A2 B2 C2 C1 D2 E2 F2 F1", "A1 E1"), parse_point("A2")));
}

#[test]
fn proof_rejects_single_eye_false_eye_and_weak_wall() {
    for black in ["B2", "B2 A2 B1", "B2 A2 C2 D2 D1", "B2 A2 B1 C2 D1", "B2 A2 B1 C2 3.50001,1.5 3.50001,0.5"] {
        assert_eq!(create_board(black, "").find_safe_groups(), [], "{black}");
    }
}

/// Returns a board with black walls laid by a random walk, which produces eyes of varied size and angle, and a few
/// white stones.
fn generate_random_walls(rng: &mut Rng) -> Lineless {
    let mut board = Lineless::new(rng.usize(4..=6));
    let mut last = generate_random_target(board.size(), rng);
    for _ in 0..rng.usize(4..board.size().pow(2)) {
        let next = match rng.u8(..6) {
            0 => generate_random_position(&board, rng),
            _ => board.resolve_placement(offset_by_angle(last, rng.f64() * 360.0, 1.0), &[]).ok(),
        };
        let colour = if rng.u8(..12) == 0 { White } else { Black };
        last = next.filter(|&position| play_move(&mut board, colour, position).is_ok()).unwrap_or(last);
    }
    board
}

/// Returns whether `group` survives 150 unanswered random attacks, in which the attacker captures it if possible.
fn survives_attack(mut board: Lineless, group: &SafeGroup, rng: &mut Rng) -> bool {
    for _ in 0..150 {
        let candidate = board.find_capturing_move(group.stones[0]).or_else(|| generate_random_position(&board, rng));
        if let Some(position) = candidate {
            play_move(&mut board, group.colour.opponent(), position).ok();
        }
        board.apply(&Effect::Pass(group.colour));
    }
    board.get_stone_at(group.stones[0]) == Some(Stone::new(group.colour, group.stones[0]))
}

#[test]
fn safe_groups_survive_random_attacks() {
    let mut proven_count = 0;
    for (seed, mut rng) in iter_seeds(600) {
        let board = if seed % 3 == 0 { generate_random_board(&mut rng) } else { generate_random_walls(&mut rng) };
        for group in board.find_safe_groups() {
            assert!(
                group.eyes.len() >= 2 && group.eyes.iter().all(|&eye| board.check_placement(eye).is_ok()),
                "seed {seed}"
            );
            assert!(survives_attack(board.clone(), &group, &mut rng), "seed {seed}");
            proven_count += 1;
        }
    }
    assert!(proven_count > 20, "only {proven_count} groups were proved safe");
}

#[test]
fn mirrored_stones_score_equally() {
    let points = create_board("2,3", "7,3").compute_score(&[]).points;
    assert_eq!((points.black, points.white), (40.5, 40.5));
}

#[test]
fn score_handles_degenerate_arrangements() {
    assert_eq!(create_board("", "").compute_score(&[]), Default::default());
    assert_eq!(compute_lead(&create_board("2,3", ""), &[]), 81.0);
    assert_eq!(compute_lead(&create_board("A5 C5 E5", "B5 D5"), &[]), 45.0);
    let ring = |first: f64| [0.0, 90.0, 180.0, 270.0].map(|angle| offset_by_angle(CENTRE, first + angle, 3.0));
    assert!(compute_lead(&create_sized_board(9, &ring(22.5), &ring(67.5)), &[]).abs() < 1e-9);
}

#[test]
fn score_excludes_dead_stones() {
    let board = create_board("E1 E2 E3 E4 E5 E6 E7 E8 E9", "F1 F2 F3 F4 F5 F6 F7 F8 F9 B5");
    assert!((compute_lead(&board, &parse_points("B5")) - 9.0).abs() < 1e-9 && compute_lead(&board, &[]) < 0.0);
}

#[test]
fn voronoi_cells_partition_board_by_nearest_stone() {
    for (seed, mut rng) in iter_seeds(100) {
        let board = generate_random_board(&mut rng);
        let score = board.compute_score(&[]);
        let stones = board.list_stones();
        assert!((score.points.black + score.points.white - board.size().pow(2) as f64).abs() < 1e-9, "seed {seed}");
        for (region, own) in score.regions.iter().zip(&stones) {
            let is_nearest = |&position: &Point| {
                stones
                    .iter()
                    .all(|other| compute_distance(position, own.at) < compute_distance(position, other.at) + 1e-9)
            };
            assert!(region.colour == own.colour && region.outline.iter().all(is_nearest), "seed {seed}");
        }
    }
}

#[test]
fn incremental_lead_change_matches_full_score() {
    for (seed, mut rng) in iter_seeds(400) {
        let mut board = generate_random_board(&mut rng);
        let Some(position) = generate_random_position(&board, &mut rng) else { continue };
        let dead: Vec<_> = board.list_stones().iter().map(|stone| stone.at).filter(|_| rng.u8(..6) == 0).collect();
        let effect = board.force_move(if rng.bool() { Black } else { White }, Move::Place(position)).unwrap();
        let change = board.compute_lead_change(&effect, &dead);
        let before = compute_lead(&board, &dead);
        board.apply(&effect);
        assert!((compute_lead(&board, &dead) - before - change).abs() < 1e-9, "seed {seed}");
    }
}
