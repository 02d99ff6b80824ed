//! Tests the rules of Othello against known games and a square-by-square reference implementation.

use super::board_string::ParseBoardError;
use super::*;
use crate::rules::notation::{format_point, parse_move, parse_point};

fn parse_vertex(name: &str) -> Point {
    parse_point(Surface::Felt, BOARD_SIZE, name).unwrap()
}

fn format_vertices(points: &[Point]) -> String {
    points.iter().map(|&point| format_point(Surface::Felt, BOARD_SIZE, point)).collect::<Vec<_>>().join(" ")
}

fn play_from_opening(moves: &str) -> Othello {
    let mut board = Othello::new_game();
    for (name, colour) in moves.split(' ').zip(Colour::BOTH.into_iter().cycle()) {
        board.apply(&board.judge(colour, parse_move(Surface::Felt, BOARD_SIZE, name).unwrap()).unwrap());
    }
    board
}

fn create_board(cells: &str) -> Othello {
    let mut board = Othello::default();
    let added = parse_board(&format!("{:-<64}", cells.split_whitespace().collect::<String>())).unwrap();
    board.apply(&Effect::Setup { removed: Vec::new(), added });
    board
}

#[test]
fn opening_has_expected_discs_and_moves() {
    let stones = (DESCRIPTION.starting_stones)(BOARD_SIZE);
    let black: Vec<_> = stones.iter().filter(|stone| stone.colour == Colour::Black).map(|stone| stone.at).collect();
    assert_eq!((stones.len(), format_vertices(&black).as_str()), (4, "e4 d5"));
    assert_eq!(format_vertices(&Othello::new_game().list_legal_points(Colour::Black)), "d3 c4 f5 e6");
}

#[test]
fn judge_rejects_non_flipping_move_and_unforced_pass() {
    let board = Othello::new_game();
    assert_eq!(board.judge(Colour::Black, Move::Place(parse_vertex("a1"))), Err(IllegalMove::FlipsNothing));
    assert_eq!(board.judge(Colour::Black, Move::Pass), Err(IllegalMove::MustFlip));
    assert_eq!(board.force_move(Colour::Black, Move::Pass), Ok(Effect::Pass(Colour::Black)));
}

#[test]
fn placement_requires_centre_of_empty_square() {
    let get_error = |point| Othello::new_game().force_move(Colour::Black, Move::Place(point)).unwrap_err();
    assert_eq!(get_error(parse_vertex("d4")), IllegalMove::Occupied);
    assert_eq!(get_error(Point::new(3.4, 5.5)), IllegalMove::OffLattice);
    for outside in [
        parse_vertex("i4"),
        parse_vertex("a9"),
        parse_vertex("a0"),
        Point::new(f64::NAN, 0.5),
        Point::new(0.5, f64::INFINITY),
    ] {
        assert_eq!(get_error(outside), IllegalMove::OffBoard);
    }
}

#[test]
fn forced_pass_does_not_end_game() {
    let board = play_from_opening("d3 c3 b3 b2 f5 a3 a1 c1");
    assert_eq!(
        (board.must_pass(Colour::Black), board.must_pass(Colour::White), board.find_terminal_state()),
        (true, false, None)
    );
    assert_eq!(board.judge(Colour::Black, Move::Pass), Ok(Effect::Pass(Colour::Black)));
    assert_eq!(format_vertices(&board.list_legal_points(Colour::White)), "e3 f6");
}

#[test]
fn wipeout_awards_empty_squares_to_winner() {
    let board = play_from_opening("d3 c3 b3 d2 e1 d6 d7 e3 f4");
    assert_eq!(
        (board.list_stones().len(), board.find_terminal_state(), board.compute_lead()),
        (13, Some(TerminalState::Discs(64)), 64)
    );
    assert!(!board.must_pass(Colour::White));
}

#[test]
fn draw_awards_no_empty_squares() {
    assert_eq!(create_board("X------O").find_terminal_state(), Some(TerminalState::Discs(0)));
}

#[test]
fn unfinished_game_lead_counts_only_discs() {
    assert_eq!(play_from_opening("d3").compute_lead(), 3);
}

#[test]
fn move_flips_all_outflanked_runs_without_wrapping() {
    let board = create_board(
        "X-X----X
         -OO-----
         OO-OOOOX
         -OOO----
         --O-X---",
    );
    assert_eq!(
        format_vertices(board.judge(Colour::Black, Move::Place(parse_vertex("c3"))).unwrap().get_flipped_points()),
        "b2 c2 d3 e3 f3 g3 d4"
    );
    assert!(create_board("------OO X").list_legal_points(Colour::Black).is_empty());
}

#[test]
fn perft_matches_known_counts() {
    let counts: Vec<_> = (0..=9).map(|depth| Othello::new_game().run_perft(Colour::Black, depth)).collect();
    assert_eq!(counts, [1, 4, 12, 56, 244, 1396, 8200, 55092, 390_216, 3_005_288]);
}

#[test]
fn perft_counts_a_pass_as_a_ply_and_a_finished_game_once() {
    let must_pass = play_from_opening("d3 c3 b3 b2 f5 a3 a1 c1");
    assert_eq!([1, 2].map(|depth| must_pass.run_perft(Colour::Black, depth)), [1, 2]);
    assert_eq!([1, 2, 3, u32::MAX].map(|depth| create_board("XO").run_perft(Colour::Black, depth)), [1; 4]);
}

#[test]
fn revert_restores_board_after_moves_and_setup() {
    let mut board = Othello::new_game();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut history = Vec::new();
    let recolour = |colour| vec![Stone::new(colour, parse_vertex("d4"))];
    let mut effect = Effect::Setup { removed: recolour(Colour::White), added: recolour(Colour::Black) };
    for colour in Colour::BOTH.into_iter().cycle().take(70) {
        history.push((board.clone(), effect.clone()));
        board.apply(&effect);
        effect =
            board.judge(colour, rng.choice(board.list_legal_points(colour)).map_or(Move::Pass, Move::Place)).unwrap();
    }
    for (before, effect) in history.iter().rev() {
        board.revert(effect);
        assert_eq!(&board, before);
    }
}

#[test]
fn parse_board_reports_wrong_length_and_invalid_character() {
    assert_eq!(parse_board("XO-"), Err(ParseBoardError::WrongLength(3)));
    assert_eq!(
        parse_board(&format!("{:-<64}", "XOé")),
        Err(ParseBoardError::InvalidCharacter { cell_number: 3, character: 'é' })
    );
}

fn compute_reference_flips(discs: Discs, square: Square) -> SquareSet {
    let flips_towards = |direction: i32| {
        let (from, dx, dy) = (square.to_centre(), f64::from(direction % 3 - 1), f64::from(direction / 3 - 1));
        let get_square = |distance: f64| Square::from_point(Point::new(from.x + dx * distance, from.y + dy * distance));
        let ray: Vec<_> = (1..8).map(f64::from).map_while(get_square).collect();
        let run_length = ray.iter().take_while(|&&next| discs.opponent.contains(next)).count();
        if ray.get(run_length).is_some_and(|&end| discs.player.contains(end)) {
            ray[..run_length].to_vec()
        } else {
            Vec::new()
        }
    };
    (0..9).flat_map(flips_towards).collect()
}

fn assert_kernel_matches_reference(kernel: impl BitboardKernel) {
    let mut rng = fastrand::Rng::with_seed(2);
    for iteration in 0..2000 {
        let occupied = SquareSet(rng.u64(..) | rng.u64(..) | rng.u64(..));
        // Some boards give the mover few discs, so that maximum-length runs occur.
        let player = (0..=iteration % 3).fold(occupied, |player, _| player & SquareSet(rng.u64(..)));
        let discs = Discs { player, opponent: occupied ^ player };
        let mut moves = SquareSet::EMPTY;
        for square in discs.get_empty_squares() {
            let flips = compute_reference_flips(discs, square);
            assert_eq!(kernel.compute_flips(discs, square), flips, "{discs:?} {square:?}");
            moves |= if flips.is_empty() { SquareSet::EMPTY } else { square.to_set() };
        }
        assert_eq!(kernel.generate_moves(discs), moves, "{discs:?}");
    }
    assert_eq!(Perft { discs: Discs::OPENING, depth: 7 }.run(kernel), 55092);
}

#[test]
fn all_kernels_match_reference() {
    assert_kernel_matches_reference(PortableKernel);
    #[cfg(target_arch = "x86_64")]
    {
        if let Some(kernel) = simd_x86::Avx2::detect() {
            assert_kernel_matches_reference(kernel);
        }
        if let Some(kernel) = simd_x86::Avx512::detect() {
            assert_kernel_matches_reference(kernel);
        }
    }
}
