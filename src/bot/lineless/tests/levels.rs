//! Tests of behaviour that several levels share.

use std::time::Instant;

use super::*;
use crate::bot::Strength;
use crate::bot::lineless::{find_dead_stones, rank_moves};
use crate::rules::{GoQueries, Move};

#[test]
fn heuristic_levels_capture_cutting_stones() {
    let board = create_position(7, "C3 C4 C5 E3 E4 E5 D2", "D3 D4 D5 B3 B4 F4 F3");
    for level in [BotLevel::Casual, BotLevel::Greedy, BotLevel::Positional] {
        assert_eq!(choose_effect(&board, &create_request(Black, level)).get_removed_stones().len(), 3, "{level:?}");
    }
}

#[test]
fn every_level_passes_instead_of_filling_eye() {
    for (level, colour) in BotLevel::ALL.into_iter().flat_map(|level| [(level, Black), (level, White)]) {
        assert_eq!(
            choose_effect(&create_finished_position(), &create_request(colour, level)),
            Effect::Pass(colour),
            "{level:?}"
        );
    }
}

#[test]
fn every_level_passes_after_capturing_all_stones() {
    let mut swept = create_position(7, "A1", "A2");
    swept.apply(&swept.judge(White, Move::Place(parse_points("B1")[0])).unwrap());
    for level in BotLevel::ALL {
        let request = BotRequest { last_move: Some(Move::Pass), ..create_request(White, level) };
        assert_eq!(choose_effect(&swept, &request), Effect::Pass(White));
        assert_eq!(choose_effect(&create_position(7, "", "D4"), &request).get_placed_stones().len(), 1);
    }
}

/// White owns two columns with two eyes, and Black's five columns have room for invasions that would all die.
#[test]
fn weak_opponents_pass_after_pass_in_decided_position() {
    let board = create_position(7, "E1 E2 E3 E4 E5 E6 E7 A4 B4 C4 D4 B2 B6", "F1 F2 F3 F4 F5 F6 F7 G2 G4 G6");
    for (level, colour) in BotLevel::ALL.into_iter().flat_map(|level| [(level, Black), (level, White)]) {
        let request =
            BotRequest { last_move: Some(Move::Pass), strength: Strength::WEAKEST, ..create_request(colour, level) };
        assert_eq!(choose_effect(&board, &request), Effect::Pass(colour), "{level:?}");
    }
}

#[test]
fn repeated_move_is_excluded() {
    let mut board = create_position(7, "C3 C4 C5 E3 E4 E5 D2", "D3 D4 D5 B3 B4 F4 F3");
    let capture = choose_effect(&board, &create_request(Black, BotLevel::Positional));
    let undo =
        Effect::Setup { removed: capture.get_placed_stones().to_vec(), added: capture.get_removed_stones().to_vec() };
    for _ in 0..3 {
        board.apply(&capture);
        board.apply(&undo);
    }
    assert!(
        choose_effect(&board, &create_request(Black, BotLevel::Positional)).get_placed_stones()[0]
            .at
            .distance(capture.get_placed_stones()[0].at)
            > 0.4
    );
}

#[test]
fn every_level_plays_legal_move_after_deadline() {
    for (level, size) in BotLevel::ALL.into_iter().flat_map(|level| [(level, 3), (level, 19), (level, 52)]) {
        let request = BotRequest { deadline: Some(Instant::now()), ..create_request(White, level) };
        assert_eq!(choose_effect(&create_position(size, "A1", ""), &request).get_placed_stones().len(), 1);
    }
}

#[test]
fn seed_determines_heuristic_move() {
    for level in [BotLevel::Casual, BotLevel::Greedy, BotLevel::Positional] {
        let opening = |seed| choose_effect(&Lineless::new(9), &BotRequest { seed, ..create_request(Black, level) });
        assert_eq!(opening(1), opening(1));
        assert_ne!(opening(1), opening(2));
    }
}

#[test]
fn heuristic_games_end_within_move_limit() {
    for (seed, size) in (0..).zip([2, 3, 4, 5, 7, 7]) {
        let mut board = Lineless::new(size);
        let mut passes = 0;
        let mut moves = 0;
        while passes < 2 {
            let level = BotLevel::ALL[(seed as usize + moves % 2) % 3];
            let request = BotRequest {
                seed: 100 * seed + moves as u64,
                move_count: moves,
                ..create_request(Colour::BOTH[moves % 2], level)
            };
            let effect = choose_effect(&board, &request);
            board.apply(&effect);
            passes = if effect.get_placed_stones().is_empty() { passes + 1 } else { 0 };
            moves += 1;
            assert!(moves < 1000, "the game on size {size} does not end");
        }
        assert!(size < 5 || moves < 2 * size * size, "{moves} moves on a board of {size}");
    }
}

#[test]
fn marking_finds_only_dead_invader() {
    let board = create_position(6, "C1 C2 C3 C4 C5 C6 A4 B4 B2", "D1 D2 D3 D4 D5 D6 E3 F3 A2");
    assert_eq!(find_dead_stones(&board, &BotRequest::new(Black, BotLevel::Strongest)), parse_points("A2"));
    assert_eq!(find_dead_stones(&create_finished_position(), &BotRequest::new(White, BotLevel::Strongest)), []);
}

#[test]
fn dead_stone_is_captured_if_dispute_would_lose() {
    let mut board = create_position(6, "C1 C2 C3 C4 C5 C6 A4 B4 B2", "D1 D2 D3 D4 D5 D6 E3 F3 A2");
    for _ in 0..4 {
        board.apply(&choose_effect(&board, &BotRequest { komi: -0.5, ..create_request(Black, BotLevel::Positional) }));
    }
    let points = board.compute_score(&[]).points;
    assert!(points.black + 0.5 > points.white);
}

#[test]
fn advice_lists_legal_moves_in_descending_order() {
    let board = create_position(7, "D4", "C3");
    for level in BotLevel::ALL {
        let advice = rank_moves(&board, &create_request(Black, level));
        assert!((1..=5).contains(&advice.len()) && advice.is_sorted_by(|a, b| a.win_rate >= b.win_rate));
        assert!(advice.iter().all(|rated| board.judge(Black, rated.played).is_ok() && rated.label.len() <= 5));
    }
}
