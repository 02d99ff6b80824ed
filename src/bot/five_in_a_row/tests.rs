//! Tests that the Gomoku, Renju and Pente bots play legal moves and detect threats.

use std::time::{Duration, Instant};

use super::point_index::to_point_index;
use super::point_score::ThreatKind;
use super::*;
use crate::bot::BotLevel;
use crate::rules::Colour::{Black, White};
use crate::rules::GomokuRules::{Exact, Freestyle, Renju};
use crate::rules::TerminalState;
use crate::rules::lattice::testing::{create_random_setup, parse_vertex, with_diagram, with_moves};

fn create_request(colour: Colour, level: BotLevel) -> BotRequest {
    BotRequest { max_nodes: Some(2_000), thread_count: 1, ..BotRequest::new(colour, level) }
}

fn to_decision(vertex: &str) -> BotDecision {
    BotDecision::Play(Move::Place(parse_vertex(vertex)))
}

fn assert_every_level_plays(moves: &str, vertex: &str) {
    for level in BotLevel::ALL {
        assert_eq!(
            choose_gomoku_move(&with_moves(Gomoku::new(15, Freestyle), moves), &create_request(White, level)),
            to_decision(vertex),
            "{level:?}"
        );
    }
}

#[test]
fn every_level_blocks_four() {
    assert_every_level_plays("H8 G8 J8 A1 K8 C1 L8", "M8");
    assert_every_level_plays("D8 A1 E8 C1 G8 E1 H8", "F8");
}

#[test]
fn every_level_prefers_win_to_block() {
    assert_every_level_plays("H8 A1 J8 A2 K8 A3 P15 A4 L8", "A5");
}

#[test]
fn renju_move_is_legal_when_only_block_is_forbidden() {
    let game = with_moves(Gomoku::new(15, Renju), "F8 D4 G8 E5 H6 F6 H7 G7 C3 A15");
    for level in BotLevel::ALL {
        let BotDecision::Play(played_move) = choose_gomoku_move(&game, &create_request(Black, level)) else {
            panic!("{level:?} resigned")
        };
        assert!(game.judge(Black, played_move).is_ok());
    }
}

#[test]
fn four_three_is_rated_as_win() {
    let game = with_moves(Gomoku::new(15, Renju), "E8 D8 F8 A1 G8 C1 H6 E1 H7 G1");
    let advice = rank_gomoku_moves(&game, &create_request(Black, BotLevel::Positional));
    assert_eq!((advice[0].played, advice[0].label.as_str(), advice.len()), (Move::Place(parse_vertex("H8")), "win", 5));
}

#[test]
fn pente_bot_breaks_open_four_by_capture() {
    let diagram = ". . . . . . .
                   . . . . . . .
                   . . . . . . .
                   . X X X X . .
                   . . X . . . .
                   . . O . . . .";
    for level in BotLevel::ALL {
        assert_eq!(
            choose_pente_move(&with_diagram(Pente::new(9), diagram), &create_request(White, level)),
            to_decision("C4"),
            "{level:?}"
        );
    }
}

#[test]
fn pente_bot_captures_fifth_pair_and_obeys_opening_rule() {
    let four_pairs = with_moves(Pente::new(19), "K10 B1 A1 C1 D1 B3 A3 C3 D3 B5 A5 C5 D5 B7 A7 C7 D7 B9 A9 C9");
    let opening = with_moves(Pente::new(19), "K10 L10");
    for level in BotLevel::ALL {
        assert_eq!(choose_pente_move(&four_pairs, &create_request(Black, level)), to_decision("D9"));
        assert!(
            rank_pente_moves(&opening, &create_request(Black, level))
                .iter()
                .all(|rated| opening.judge(Black, rated.played).is_ok())
        );
    }
}

#[test]
fn search_board_matches_rules_on_wins_and_fouls() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut win_count = 0;
    for rules in [Freestyle, Exact, Renju].repeat(20) {
        let mut game = Gomoku::new(rng.usize(5..=25), rules);
        game.apply(&create_random_setup(game.size(), [0.3, 0.3 * rng.f64()], &mut rng));
        let board = create_gomoku_board(&game, &BotRequest::new(Black, BotLevel::Casual));
        for (point, colour) in board.iter_empty_points().flat_map(|point| [(point, Black), (point, White)]) {
            assert_eq!(board.is_allowed(point, colour), game.judge(colour, to_move(point)).is_ok());
            let effect = game.force_move(colour, to_move(point)).unwrap();
            game.apply(&effect);
            let has_won = matches!(game.find_terminal_state(), Some(TerminalState::Row(..)));
            game.revert(&effect);
            assert_eq!(board.get_point_score(point, colour).has_threat(ThreatKind::Five), has_won);
            win_count += usize::from(has_won);
        }
    }
    assert!(win_count > 100, "{win_count}");
}

#[test]
fn incremental_search_board_matches_rebuilt_board() {
    let mut rng = fastrand::Rng::with_seed(2);
    let take_snapshot = |board: &SearchBoard| {
        let point_scores: Vec<_> = board
            .iter_empty_points()
            .map(|point| Colour::BOTH.map(|colour| board.get_point_score(point, colour)))
            .collect();
        (board.compute_hash(), board.evaluate_position(), point_scores)
    };
    for _ in 0..20 {
        let mut game = Pente::new(7);
        let mut board = create_pente_board(&game, &BotRequest::new(Black, BotLevel::Casual));
        while game.find_terminal_state().is_none() {
            assert_eq!(
                take_snapshot(&board),
                take_snapshot(&create_pente_board(&game, &BotRequest::new(board.to_move, BotLevel::Casual)))
            );
            let (column, row) =
                rng.choice(game.list_legal_points(board.to_move)).unwrap().to_lattice_coordinates(7).unwrap();
            let point = to_point_index(crate::grid::Cell::new(column, row));
            let before = take_snapshot(&board);
            game.apply(&game.judge(board.to_move, to_move(point)).unwrap());
            let undo_entry = board.play_move(point);
            board.undo_move(undo_entry);
            assert_eq!(take_snapshot(&board), before);
            board.play_move(point);
        }
    }
}

#[test]
fn move_is_legal_on_edited_board_with_expired_deadline() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (size, density) in [(7, 0.0), (7, 0.45), (15, 0.1), (25, 0.0), (25, 0.2), (25, 0.48)] {
        let mut renju = Gomoku::new(size, Renju);
        let mut pente = Pente::new(size);
        let stones = create_random_setup(size, [density; 2], &mut rng);
        renju.apply(&stones);
        pente.apply(&stones);
        for (level, milliseconds) in BotLevel::ALL.into_iter().flat_map(|level| [(level, 0), (level, 10)]) {
            let make_request = || BotRequest {
                deadline: Some(Instant::now() + Duration::from_millis(milliseconds)),
                ..BotRequest::new(Black, level)
            };
            assert!(renju.judge(Black, rank_gomoku_moves(&renju, &make_request())[0].played).is_ok());
            assert!(pente.judge(Black, rank_pente_moves(&pente, &make_request())[0].played).is_ok());
        }
    }
}
