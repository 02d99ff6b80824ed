//! Tests of the Othello bots, with an unoptimised alpha-beta search as the reference.

use std::time::Instant;

use super::evaluation::{PatternEvaluator, STAGE_COUNT, pack_weights, unpack_weights};
use super::patterns::{ENTRY_CAPACITY, PatternTable};
use super::*;
use crate::rules::notation::{format_move, parse_move};
use crate::rules::othello::SquareSet;
use crate::rules::{Effect, Position, Stone, Surface};

fn create_request(colour: Colour, level: BotLevel) -> BotRequest {
    BotRequest { thread_count: 2, ..BotRequest::new(colour, level) }
}

fn play_from_opening(moves: &str) -> Othello {
    let mut board = Othello::new_game();
    for (name, colour) in moves.split(' ').zip(Colour::BOTH.into_iter().cycle()) {
        board.apply(&board.judge(colour, parse_move(Surface::Felt, 8, name).unwrap()).unwrap());
    }
    board
}

/// Returns a board on which the mover's discs are black.
fn create_board(discs: Discs) -> Othello {
    let to_stones =
        |squares: SquareSet, colour| squares.to_centres().into_iter().map(move |centre| Stone::new(colour, centre));
    let added = to_stones(discs.player, Colour::Black).chain(to_stones(discs.opponent, Colour::White)).collect();
    let mut board = Othello::default();
    board.apply(&Effect::Setup { removed: Vec::new(), added });
    board
}

fn play_random_move(discs: Discs, rng: &mut fastrand::Rng) -> Discs {
    rng.choice(Vec::from_iter(discs.generate_moves()))
        .map_or(discs.swap_sides(), |square| PortableKernel.play_move(discs, square))
}

fn play_random_game_until(empty_count: i32, seed: u64) -> Discs {
    let mut discs = Discs::OPENING;
    let mut rng = fastrand::Rng::with_seed(seed);
    while discs.get_empty_squares().count() > empty_count && !discs.is_over() {
        discs = play_random_move(discs, &mut rng);
    }
    discs
}

fn compute_reference_lead(discs: Discs, mut alpha: i32, beta: i32) -> i32 {
    if !discs.can_move() {
        return if discs.is_over() {
            discs.compute_final_lead()
        } else {
            -compute_reference_lead(discs.swap_sides(), -beta, -alpha)
        };
    }
    for square in discs.generate_moves() {
        if alpha < beta {
            alpha = alpha.max(-compute_reference_lead(PortableKernel.play_move(discs, square), -beta, -alpha));
        }
    }
    alpha
}

fn compute_reference_lead_after(discs: Discs, played_move: Move) -> i32 {
    let next = match played_move {
        Move::Place(centre) => PortableKernel.play_move(discs, Square::from_point(centre).unwrap()),
        Move::Pass => discs.swap_sides(),
    };
    -compute_reference_lead(next, -64, 64)
}

fn assert_solution_matches_reference(discs: Discs) {
    let board = create_board(discs);
    let (played_move, lead) =
        solve_position(&board, Colour::Black, &create_request(Colour::Black, BotLevel::Strongest)).unwrap();
    assert!(board.judge(Colour::Black, played_move).is_ok(), "{discs:?}");
    assert_eq!(
        [compute_reference_lead(discs, -64, 64), compute_reference_lead_after(discs, played_move)],
        [lead; 2],
        "{discs:?}"
    );
}

fn get_chosen_move(board: &Othello, request: &BotRequest) -> Move {
    let BotDecision::Play(played_move) = choose_move(board, request) else { panic!("an Othello bot never resigns") };
    played_move
}

#[test]
fn solver_matches_reference_on_endgames() {
    for empty_count in 0..12 {
        for seed in 0..12 {
            assert_solution_matches_reference(play_random_game_until(empty_count, seed));
        }
    }
    for seed in 0..2 {
        assert_solution_matches_reference(play_random_game_until(14, seed));
    }
}

#[test]
fn solver_matches_reference_on_unreachable_boards() {
    let mut rng = fastrand::Rng::with_seed(3);
    for iteration in 0..200 {
        let occupied = !(0..10).map(|_| Square::from_index(rng.usize(..64))).collect::<SquareSet>();
        let sparse = (0..=iteration % 4).fold(occupied, |sparse, _| sparse & SquareSet(rng.u64(..)));
        let discs = Discs { player: sparse, opponent: occupied ^ sparse };
        assert_solution_matches_reference(if rng.bool() { discs } else { discs.swap_sides() });
    }
}

#[test]
fn selective_iterations_do_not_change_solved_lead() {
    let discs = play_random_game_until(18, 1);
    let request = create_request(Colour::Black, BotLevel::Strongest);
    let mut board = create_board(discs);
    let mut colour = Colour::Black;
    let (_, expected_lead) = solve_position(&board, colour, &request).unwrap();
    while board.find_terminal_state().is_none() {
        let (played_move, lead) = solve_position(&board, colour, &request).unwrap();
        assert_eq!(if colour == Colour::Black { lead } else { -lead }, expected_lead);
        board.apply(&board.judge(colour, played_move).unwrap());
        colour = colour.opponent();
    }
    assert_eq!(board.compute_lead(), expected_lead);
}

#[test]
fn cancellation_aborts_solver_but_bot_returns_move() {
    let board = play_from_opening("f5 d6");
    let request = create_request(Colour::Black, BotLevel::Strongest);
    request.cancellation_token.cancel();
    assert_eq!(solve_position(&board, Colour::Black, &request), None);
    assert!(board.judge(Colour::Black, get_chosen_move(&board, &request)).is_ok());
}

#[test]
fn solver_stops_at_deadline() {
    let deadline = Some(Instant::now() + Duration::from_millis(40));
    let request = BotRequest { deadline, ..create_request(Colour::Black, BotLevel::Strongest) };
    assert_eq!(solve_position(&Othello::new_game(), Colour::Black, &request), None);
}

#[test]
fn node_limit_ends_a_search_at_the_same_node_every_time() {
    let request =
        BotRequest { max_nodes: Some(20_000), thread_count: 1, ..create_request(Colour::Black, BotLevel::Strongest) };
    let [first, second] =
        [(); 2].map(|()| analyse_position(play_random_game_until(40, 1), 1, SearchMode::Play, &request));
    assert!(!first.is_exact);
    assert_eq!((first.moves, first.node_count), (second.moves, second.node_count));
}

#[test]
fn stable_discs_are_never_flipped() {
    let mut stable_count = 0;
    for seed in 0..300 {
        let mut discs = play_random_game_until(20, seed);
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut stable_discs = [SquareSet::EMPTY; 2];
        while !discs.is_over() {
            stable_discs = [stable_discs[1], stable_discs[0] | stability::find_stable_discs(discs)];
            discs = play_random_move(discs, &mut rng);
            assert_eq!([stable_discs[0] & discs.player, stable_discs[1] & discs.opponent], stable_discs);
        }
        stable_count += stable_discs[0].count();
    }
    assert!(stable_count > 3000, "{stable_count}");
}

#[test]
fn every_level_plays_immediate_win() {
    let board = play_from_opening("d3 c3 b3 d2 e1 d6 d7 e3");
    for level in BotLevel::ALL {
        let request = BotRequest { max_nodes: Some(20_000), thread_count: 1, ..create_request(Colour::Black, level) };
        assert_eq!(format_move(Surface::Felt, 8, get_chosen_move(&board, &request)), "f4", "{level:?}");
    }
}

#[test]
fn every_level_passes_without_legal_move() {
    let board = play_from_opening("d3 c3 b3 b2 f5 a3 a1 c1");
    for request in BotLevel::ALL.map(|level| create_request(Colour::Black, level)) {
        assert_eq!((get_chosen_move(&board, &request), rank_moves(&board, &request)), (Move::Pass, Vec::new()));
    }
}

#[test]
fn greedy_level_maximises_flip_count() {
    for seed in 0..100 {
        let discs = play_random_game_until(30, seed);
        let Some(max_flip_count) =
            discs.generate_moves().into_iter().map(|square| PortableKernel.compute_flips(discs, square).count()).max()
        else {
            continue;
        };
        let board = create_board(discs);
        let request = create_request(Colour::Black, BotLevel::Greedy);
        let advice = rank_moves(&board, &request);
        assert_eq!(advice[0].played, get_chosen_move(&board, &request));
        for rated in advice {
            assert_eq!(
                board.judge(Colour::Black, rated.played).unwrap().get_flipped_points().len(),
                max_flip_count as usize
            );
            assert_eq!(rated.label, format!("+{max_flip_count}"));
        }
    }
}

#[test]
fn strongest_level_ranks_endgame_moves_exactly() {
    for discs in (0..10).map(|seed| play_random_game_until(11, seed)) {
        let mut leads: Vec<_> = discs
            .generate_moves()
            .into_iter()
            .map(|square| compute_reference_lead_after(discs, to_move(square)))
            .collect();
        leads.sort_by_key(|&lead| Reverse(lead));
        let advice = rank_moves(
            &create_board(discs),
            &BotRequest { max_nodes: Some(u64::MAX), ..create_request(Colour::Black, BotLevel::Strongest) },
        );
        assert_eq!(advice.len(), leads.len().min(5));
        for (rated, lead) in advice.iter().zip(leads) {
            assert_eq!((rated.label.parse(), compute_reference_lead_after(discs, rated.played)), (Ok(lead), lead));
            assert_eq!(rated.win_rate, f64::from(lead.signum() + 1) / 2.0);
        }
    }
}

#[test]
fn heuristic_levels_are_ordered_and_deterministic() {
    let play_game = |levels: &[BotLevel], seed: u64| {
        let mut board = Othello::new_game();
        let mut turns = Colour::BOTH.into_iter().zip(levels).cycle();
        while let (None, Some((colour, &level))) = (board.find_terminal_state(), turns.next()) {
            board.apply(
                &board
                    .judge(colour, get_chosen_move(&board, &BotRequest { seed, ..create_request(colour, level) }))
                    .unwrap(),
            );
        }
        board.compute_lead()
    };
    for pair in BotLevel::ALL[..3].windows(2) {
        assert!((0..100).filter(|&seed| play_game(pair, seed) < 0).count() >= 65, "{pair:?}");
        assert_eq!(play_game(pair, 1), play_game(pair, 1));
    }
}

#[test]
fn handicap_moves_match_mean_loss_and_respect_limit() {
    let losses = [0, 1, 3, 60];
    let moves =
        losses.map(|loss| ScoredMove { square: Square::from_index(loss), score: -SCORE_PER_DISC * loss as Score });
    let mut rng = fastrand::Rng::with_seed(4);
    let mut sum_losses_of_100_games = |handicap_discs| -> usize {
        (0..2400).map(|_| handicap::choose_handicap_move(&moves, handicap_discs, &mut rng).to_index()).sum()
    };
    assert!((1100..1300).contains(&sum_losses_of_100_games(12)));
    assert!((4600..5000).contains(&sum_losses_of_100_games(48)));
    assert!((0..100).all(|_| handicap::choose_handicap_move(&[moves[0], moves[3]], 48, &mut rng) == moves[0].square));
}

#[test]
fn evaluator_mean_error_is_below_eight_discs() {
    let error = |discs| {
        (PatternEvaluator::get_built_in().evaluate_position(PortableKernel, discs)
            - compute_reference_lead(discs, -64, 64) * SCORE_PER_DISC)
            .abs()
    };
    let mean = (0..100).map(|seed| error(play_random_game_until(9, seed))).sum::<Score>() / 100;
    assert!(mean < 8 * SCORE_PER_DISC, "{mean}");
}

#[test]
fn evaluator_is_invariant_under_symmetry() {
    let mirrors: [fn(usize) -> usize; 3] = [|index| index ^ 7, |index| index ^ 56, |index| index % 8 * 8 + index / 8];
    for (empty_count, mirror) in (5..60).zip(mirrors.into_iter().cycle()) {
        let transform = |squares: SquareSet| {
            squares.into_iter().map(|square| Square::from_index(mirror(square.to_index()))).collect()
        };
        let discs = play_random_game_until(empty_count, 5);
        let scores = [discs, Discs { player: transform(discs.player), opponent: transform(discs.opponent) }]
            .map(|discs| PatternEvaluator::get_built_in().evaluate_position(PortableKernel, discs));
        assert_eq!(scores[0], scores[1]);
    }
}

#[test]
fn weights_round_trip_and_entries_fit_capacity() {
    let weights = [[i8::MIN, i8::MAX, 0, -1, 1, 5, -100], [3; STAGE_COUNT]];
    assert_eq!(unpack_weights(&pack_weights(&weights)).unwrap(), weights);
    assert!(PatternTable::default().slots().len() <= ENTRY_CAPACITY);
}
