use fastrand::Rng;

use super::*;
use crate::tactics::sample::{sample_lattice, sample_liberties};
use crate::tactics::{Certainty, QueryOutcome};

/// Returns a board and a stone of a white chain that runs from edge to edge, with Black packed against its outside and
/// up to two random stones added.
fn create_random_enclosure(rng: &mut Rng) -> (Board, Point) {
    let mut board = create_plane_board(7, &[], &[]);
    let size = 7.0;
    let is_on_the_side = rng.bool();
    let first = if is_on_the_side { Point::new(0.5 + rng.f64(), 0.5) } else { Point::new(0.5, 1.5 + rng.f64()) };
    let mut position = first;
    let height = 1.45 + 0.9 * rng.f64();
    let width = 3.0 + 3.0 * rng.f64();
    for _ in 0..10 {
        if board.judge(Colour::White, Move::Place(position)).is_err() {
            break;
        }
        play_move(&mut board, Colour::White, Move::Place(position));
        let direction_target = if position.x < width {
            Point::new(position.x + 0.7, height)
        } else {
            Point::new((position.x + 0.3).min(size), 0.0)
        };
        position = position.lerp(direction_target, 1.0 / position.distance(direction_target));
        if position.y < 0.5 {
            position = *sample_liberties(&board, &board.find_group(first), 0)
                .iter()
                .max_by(|a, b| (a.x - 9.0 * a.y).total_cmp(&(b.x - 9.0 * b.y)))
                .unwrap();
            play_move(&mut board, Colour::White, Move::Place(position));
            break;
        }
    }
    let max_x = board.list_stones().iter().map(|stone| stone.at.x).fold(0.0, f64::max);
    let is_outside =
        |position: &Point| position.y > height + 0.2 || position.x > max_x || (is_on_the_side && position.x < first.x);
    let outside: Vec<Point> =
        sample_lattice(board.as_lineless().unwrap().get_index(), 0.1, (Point::default(), Point::new(size, 4.0)))
            .collect();
    for position in outside.into_iter().filter(is_outside) {
        if let Ok(effect) = board.judge(Colour::Black, Move::Place(position)) {
            board.apply(&effect);
        }
    }
    for _ in 0..rng.usize(..3) {
        let samples = sample_replies(&board, rng.u64(..));
        let colour = if rng.bool() { Colour::Black } else { Colour::White };
        let sample = rng.choice(samples);
        if let Some(effect) = sample.and_then(|position| board.judge(colour, Move::Place(position)).ok()) {
            board.apply(&effect);
        }
    }
    (board, first)
}

/// Returns dense samples of the lower part of the board, each also perturbed at scales of 1e-5 and 0.1.
fn sample_replies(board: &Board, seed: u64) -> Vec<Point> {
    let mut rng = Rng::with_seed(seed);
    let index = board.as_lineless().unwrap().get_index();
    let mut samples =
        sample_liberties(board, &board.list_stones().iter().map(|stone| stone.at).collect::<Vec<_>>(), 48);
    samples.extend(sample_lattice(index, 0.2, (Point::default(), Point::new(7.0, 3.0))));
    let mut perturb = |position: Point, magnitude: f64| {
        position.translate(magnitude * (rng.f64() - 0.5), magnitude * (rng.f64() - 0.5))
    };
    let all = samples.iter().flat_map(|&position| [position, perturb(position, 1e-5), perturb(position, 0.1)]);
    all.filter(|&position| position.y < 2.6 && index.can_fit(position)).collect()
}

fn is_safe(board: &Board, stone: Point) -> bool {
    board.as_go_queries().unwrap().find_safe_groups().iter().any(|group| group.stones.contains(&stone))
}

/// Returns whether `stone` survives 300 unanswered random attempts by Black, who captures whenever possible.
fn survives_random_attack(mut board: Board, stone: Point, rng: &mut Rng) -> bool {
    let samples = sample_replies(&board, rng.u64(..));
    for _ in 0..if samples.is_empty() { 0 } else { 300 } {
        let capture = board.as_go_queries().unwrap().find_capturing_move(stone);
        let position = capture.unwrap_or(samples[rng.usize(..samples.len())]);
        if let Ok(effect) = board.judge(Colour::Black, Move::Place(position)) {
            board.apply(&effect);
        }
    }
    board.get_stone_at(stone) == Some(Stone::new(Colour::White, stone))
}

/// Returns whether `stone` is safe, or becomes safe with one of the living moves of `previous_board`, which are cached
/// in `living_moves`.
fn can_live_in_one_move(board: &Board, stone: Point, living_moves: &mut Vec<Point>, previous_board: &Board) -> bool {
    let is_living_move = |&position: &Point| {
        let mut after = board.clone();
        board.judge(Colour::White, Move::Place(position)).is_ok_and(|effect| {
            after.apply(&effect);
            is_safe(&after, stone)
        })
    };
    is_safe(board, stone) || living_moves.iter().any(is_living_move) || {
        let mut group =
            crate::tactics::life::BoardAnalysis::new(previous_board).analyse_group(Stone::new(Colour::White, stone));
        let problem = group.enclosure.as_mut().unwrap().problem.as_mut();
        let mut budget = create_budget();
        living_moves.extend(
            crate::tactics::proof::iter_living_moves(previous_board, group.stone, problem, &mut budget)
                .map(|(position, _)| position),
        );
        living_moves.iter().any(is_living_move)
    }
}

#[test]
fn proven_results_hold_against_dense_perturbed_replies() {
    let mut living_count = 0;
    let mut safe_count = 0;
    let mut capture_count = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let (board, stone) = create_random_enclosure(&mut rng);
        let Some(assessment) = assess_group(&board, stone, &SearchBudget::from_node_count(200)) else { continue };
        let after = |result: &QueryResult| {
            let mut after = board.clone();
            play_move(&mut after, result.variation[0].0, result.variation[0].1);
            after
        };
        match (assessment.attack.outcome, assessment.attack.certainty) {
            (QueryOutcome::No, Certainty::Proved) => {
                let mut living_moves = Vec::new();
                for effect in sample_replies(&board, seed)
                    .into_iter()
                    .filter_map(|position| board.judge(Colour::Black, Move::Place(position)).ok())
                {
                    let mut attacked = board.clone();
                    attacked.apply(&effect);
                    assert!(
                        can_live_in_one_move(&attacked, stone, &mut living_moves, &board),
                        "seed {seed}: {effect:?}"
                    );
                }
                safe_count += 1;
            }
            (_, Certainty::Proved) => {
                assert_ne!(after(&assessment.attack).get_stone_at(stone), board.get_stone_at(stone), "seed {seed}");
                capture_count += 1;
            }
            _ => {}
        }
        if assessment.defence.certainty == Certainty::Proved && assessment.defence.get_first_placement().is_some() {
            assert!((0..4).all(|_| survives_random_attack(after(&assessment.defence), stone, &mut rng)), "seed {seed}");
            living_count += 1;
        }
    }
    assert!(living_count >= 10 && safe_count >= 2, "{living_count} lives, {safe_count} safe, {capture_count} captures");
}

#[test]
fn group_with_proven_edge_eye_is_never_captured() {
    let mut proven_count = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut white = vec![(0.5, 1.5), (1.5, 1.5), (1.5, 0.5)];
        let mut position = Point::new(1.5, 1.5);
        for _ in 0..4 {
            let (sin, cos) =
                if seed % 10 == 0 { 0.0 } else { 0.5 * (rng.f64() - 0.5) + 0.2 * (1.6 - position.y) }.sin_cos();
            position = position.translate(cos, sin);
            white.push((position.x, position.y));
        }
        let mut board = create_plane_board(7, &[], &white);
        let edge_liberty = sample_liberties(&board, &[position], 0)
            .into_iter()
            .filter(|liberty| liberty.y == 0.5)
            .min_by(|a, b| a.total_cmp(b));
        let Some(liberty) = edge_liberty else { continue };
        play_move(&mut board, Colour::White, Move::Place(liberty));
        if is_safe(&board, Point::new(0.5, 1.5)) {
            assert!(
                (0..6).all(|_| survives_random_attack(board.clone(), Point::new(0.5, 1.5), &mut rng)),
                "seed {seed}"
            );
            proven_count += 1;
        }
    }
    assert!(proven_count >= 15, "{proven_count} proved");
}
