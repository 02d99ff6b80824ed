//! The bots obey the rules, see the obvious, and end their games.

use std::time::{Duration, Instant};

use super::{FINISHED_GAME, create_request};
use crate::bot::go::rank_moves;
use crate::bot::go::search_context::SearchContext;
use crate::bot::{BotDecision, BotLevel, BotRequest};
use crate::rules::Colour::{Black, White};
use crate::rules::go::Go;
use crate::rules::lattice::testing::{create_random_setup, parse_vertex, with_diagram, with_moves};
use crate::rules::{GoRules, Move, Position};

fn create_context<'a>(go: &'a Go, request: &BotRequest) -> SearchContext<'a> {
    SearchContext::new(go, request).with_max_playout_count(2000)
}

fn choose_move(go: &Go, request: &BotRequest) -> BotDecision {
    create_context(go, request).choose_move()
}

#[test]
fn every_level_obeys_the_superko_rule_in_force() {
    let aga = with_moves(Go::new(9, GoRules::Aga), "B1 A2 C2 B2 D1 J9 A1 C1 B1 pass");
    let chinese = with_moves(Go::new(9, GoRules::Chinese), "B1 A2 C2 B2 D1 J9 A1 C1");
    for (go, forbidden) in [(aga, "A1"), (chinese, "B1")] {
        for level in BotLevel::ALL {
            let context = create_context(&go, &create_request(Black, level));
            let forbidden = context.board.to_point(Move::Place(parse_vertex(forbidden)));
            assert!(context.rank_moves().iter().all(|root_move| root_move.point != forbidden), "{level:?}");
        }
    }
}

#[test]
fn every_level_wins_a_capturing_race_by_one_move() {
    let diagram = ". . X O . . .
                   . . X O . . .
                   . . X O . . .
                   X X X O O O O
                   O O O X X X X
                   O O O X X X X
                   O O O . X X X";
    let go = with_diagram(Go::new(7, GoRules::Chinese), diagram);
    for level in BotLevel::ALL {
        assert_eq!(
            choose_move(&go, &create_request(Black, level)),
            BotDecision::Play(Move::Place(parse_vertex("D1"))),
            "{level:?}"
        );
    }
}

#[test]
fn every_level_passes_on_a_finished_board_whether_or_not_it_leads() {
    for (rules, colour) in [(GoRules::Japanese, Black), (GoRules::Japanese, White), (GoRules::Chinese, Black)] {
        let go = with_diagram(Go::new(9, rules), FINISHED_GAME);
        for level in BotLevel::ALL {
            let decision = choose_move(&go, &create_request(colour, level));
            assert_eq!(decision, BotDecision::Play(Move::Pass), "{rules:?} {colour} {level:?}");
        }
    }
}

#[test]
fn pass_in_the_opening_is_not_answered_with_a_pass() {
    let go = with_moves(Go::new(9, GoRules::Chinese), "E5 pass");
    for level in BotLevel::ALL {
        let request = BotRequest { last_move: Some(Move::Pass), ..create_request(Black, level) };
        assert!(matches!(choose_move(&go, &request), BotDecision::Play(Move::Place(_))), "{level:?}");
    }
}

#[test]
fn only_level_4_resigns_a_lost_game() {
    let go = with_diagram(Go::new(6, GoRules::Chinese), &". X . . O .\nX X . . O O\n".repeat(3));
    let decide = |level| choose_move(&go, &BotRequest { komi: 20.0, ..create_request(Black, level) });
    assert_ne!(decide(BotLevel::Positional), BotDecision::Resign);
    assert_eq!(decide(BotLevel::Strongest), BotDecision::Resign);
}

#[test]
fn games_end_and_are_reproduced_by_their_seed() {
    let play_game = |black: BotLevel, white: BotLevel| {
        let mut go = Go::new(6, GoRules::Classic);
        let mut moves = Vec::new();
        while !moves.ends_with(&[Move::Pass; 2]) {
            let (colour, level) = [(Black, black), (White, white)][moves.len() % 2];
            let last_move = moves.last().copied();
            let request = BotRequest { seed: moves.len() as u64, last_move, ..create_request(colour, level) };
            let BotDecision::Play(played_move) = choose_move(&go, &request) else { panic!("{level:?} resigned") };
            go.apply(&go.judge(colour, played_move).unwrap());
            moves.push(played_move);
            assert!(moves.len() < 120);
        }
        moves
    };
    let pairs = [(BotLevel::Casual, BotLevel::Greedy), (BotLevel::Positional, BotLevel::Casual)];
    for (black, white) in pairs {
        assert_eq!(play_game(black, white), play_game(black, white));
    }
}

#[test]
fn edited_board_of_any_size_gets_legal_advice_with_little_or_no_time() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (size, density) in [(2, 0.0), (2, 0.5), (3, 0.3), (5, 0.5), (9, 0.45), (19, 0.4), (52, 0.0), (52, 0.4)] {
        let mut go = Go::new(size, GoRules::Classic);
        go.apply(&create_random_setup(size, [density; 2], &mut rng));
        for (level, milliseconds) in BotLevel::ALL.into_iter().flat_map(|level| [(level, 0), (level, 10)]) {
            let deadline = Some(Instant::now() + Duration::from_millis(milliseconds));
            let advice = rank_moves(&go, &BotRequest { deadline, ..BotRequest::new(White, level) });
            assert!((1..=5).contains(&advice.len()), "size {size}, {level:?}");
            assert!(advice.iter().all(|rated| go.judge(White, rated.played).is_ok() && rated.win_rate.is_finite()));
        }
    }
}

#[test]
fn cancelled_search_runs_no_playout() {
    let go = Go::new(19, GoRules::Chinese);
    let request = BotRequest { thread_count: 2, ..create_request(Black, BotLevel::Strongest) };
    request.cancellation_token.cancel();
    assert!(SearchContext::new(&go, &request).rank_moves().iter().all(|root_move| root_move.playout_count == 0));
}
