//! Compares random games with the reference implementation and with each position rebuilt from scratch.

use crate::plane::{Point, is_touching};
use crate::rules::go::Go;
use crate::rules::lineless::Lineless;
use crate::rules::{Colour, Effect, GoQueries, GoRules, IllegalMove, Move, Position, Stone};
use fastrand::Rng;

use super::boards::{generate_random_position, iter_seeds, play_move, with_stones};
use super::reference::ReferenceBoard;

fn sort_stones(mut stones: Vec<Stone>) -> Vec<Stone> {
    stones.sort_by(|a, b| a.at.x.total_cmp(&b.at.x).then(a.at.y.total_cmp(&b.at.y)));
    stones
}

fn generate_random_colour(rng: &mut Rng) -> Colour {
    if rng.bool() { Colour::Black } else { Colour::White }
}

#[test]
fn random_games_with_undo_match_reference() {
    let mut suicide_count = 0;
    let mut ko_count = 0;
    let mut capture_count = 0;
    let mut self_capture_count = 0;
    for (seed, mut rng) in iter_seeds(80) {
        let size = rng.usize(2..=7);
        let mut board = Lineless::new(size);
        let mut reference = ReferenceBoard { size, stones: Vec::new(), ko: None };
        let mut history: Vec<(Effect, ReferenceBoard)> = Vec::new();
        for _ in 0..150 {
            let colour = if history.len().is_multiple_of(2) { Colour::Black } else { Colour::White };
            let Some(position) = generate_random_position(&board, &mut rng) else { break };
            let Ok(expected) = reference.play_move(Stone::new(colour, position)) else { continue };
            match (play_move(&mut board, colour, position), expected) {
                (Ok(effect), Ok(next)) => {
                    capture_count += effect.count_prisoners()[colour];
                    self_capture_count += effect.count_prisoners()[colour.opponent()];
                    history.push((effect, std::mem::replace(&mut reference, next)));
                }
                (Err(IllegalMove::Suicide), Err(IllegalMove::Suicide)) => suicide_count += 1,
                (Err(IllegalMove::Ko), Err(IllegalMove::Ko)) => ko_count += 1,
                (actual, expected) => panic!("seed {seed}: expected {expected:?}, found {actual:?}"),
            }
            while let Some((effect, previous)) = history.pop_if(|_| rng.u8(..10) == 0) {
                board.revert(&effect);
                reference = previous;
            }
            assert_eq!(sort_stones(board.list_stones()), sort_stones(reference.stones.clone()), "seed {seed}");
        }
    }
    let counts = [suicide_count, ko_count, capture_count, self_capture_count];
    assert!(
        counts.iter().all(|&count| count > 20),
        "expected more than 20 suicides, kos, captures and self-captures, found {counts:?}"
    );
}

/// The stones are perturbed by about the tolerance, so that many holes are in the range where either result is valid.
#[test]
fn move_effect_is_independent_of_move_order() {
    for (seed, mut rng) in iter_seeds(60) {
        let mut board = Lineless::new(rng.usize(3..=5));
        let mut history = Vec::new();
        for _ in 0..120 {
            let mut random_offset = || (rng.f64() - 0.5) * 2e-6;
            let (dx, dy) = (random_offset(), random_offset());
            let lattice = Point::lattice(rng.usize(..board.size()), rng.usize(..board.size()));
            let candidate = if seed % 2 == 0 { Some(lattice) } else { generate_random_position(&board, &mut rng) };
            let Some(position) = candidate.map(|position| Point::new(position.x + dx, position.y + dy)) else { break };
            let colour = generate_random_colour(&mut rng);
            let mut stones = board.list_stones();
            rng.shuffle(&mut stones);
            let fresh = with_stones(board.size(), stones);
            assert_eq!(board.find_stones_without_liberties(), fresh.find_stones_without_liberties(), "seed {seed}");
            let forced = board.force_move(colour, Move::Place(position));
            assert_eq!(forced, fresh.force_move(colour, Move::Place(position)), "seed {seed}");
            history.extend(forced.inspect(|effect| board.apply(effect)));
            if let Some(effect) = history.pop_if(|_| rng.u8(..5) == 0) {
                board.revert(&effect);
            }
            for stone in board.list_stones() {
                let liberty = board.find_liberty(stone.at);
                assert_eq!(liberty.is_none(), board.find_stones_without_liberties().contains(&stone), "seed {seed}");
                let is_valid = |position| {
                    board.check_placement(position).is_ok()
                        && board.find_group(stone.at).iter().any(|&own| is_touching(position, own))
                };
                assert!(liberty.is_none_or(is_valid), "seed {seed}");
            }
        }
    }
}

#[test]
fn lattice_play_matches_gridded_go() {
    for (seed, mut rng) in iter_seeds(20) {
        let size = rng.usize(3..=9);
        let mut plane = Lineless::new(size);
        let mut grid = Go::new(size, GoRules::Japanese);
        let mut colour = Colour::Black;
        for _ in 0..600 {
            let played_move = Move::Place(Point::lattice(rng.usize(..size), rng.usize(..size)));
            match (plane.judge(colour, played_move), grid.judge(colour, played_move)) {
                (Ok(on_plane), Ok(on_grid)) => {
                    plane.apply(&on_plane);
                    grid.apply(&on_grid);
                    colour = colour.opponent();
                }
                (Err(IllegalMove::Overlap), Err(IllegalMove::Occupied)) => {}
                (on_plane, on_grid) => assert_eq!(on_plane, on_grid, "seed {seed}"),
            }
            assert_eq!(sort_stones(plane.list_stones()), sort_stones(grid.list_stones()), "seed {seed}");
        }
    }
}
