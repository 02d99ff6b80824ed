//! Benchmarks of Othello: perft on each kernel, a checked move and the exact solver.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use lineless::internals::bot::othello::analysis::{SearchMode, analyse_position};
use lineless::internals::bot::othello::evaluation::PatternEvaluator;
use lineless::internals::bot::{BotLevel, BotRequest};
use lineless::internals::rules::othello::{
    BitboardKernel, Discs, KernelTask, Othello, Perft, PortableKernel, run_on_fastest_kernel,
};
use lineless::internals::rules::{Colour, Move, Position};

const PERFT_11: Perft = Perft { discs: Discs::OPENING, depth: 11 };
const PERFT_11_LEAF_COUNT: u64 = 212_258_800;

fn main() {
    divan::main();
}

/// Returns a balanced position with `empty_count` empty squares: after six random moves, each side plays the move with
/// the best static evaluation.
fn play_game_until(empty_count: i32, seed: u64) -> Discs {
    let mut discs = Discs::OPENING;
    let mut rng = fastrand::Rng::with_seed(seed);
    for _ in 0..6 {
        let squares: Vec<_> = discs.generate_moves().into_iter().collect();
        discs = rng.choice(squares).map_or(discs.swap_sides(), |square| PortableKernel.play_move(discs, square));
    }
    while discs.get_empty_squares().count() > empty_count && !discs.is_over() {
        let children = discs.generate_moves().into_iter().map(|square| PortableKernel.play_move(discs, square));
        discs = children
            .min_by_key(|&child| PatternEvaluator::get_built_in().evaluate_position(PortableKernel, child))
            .unwrap_or(discs.swap_sides());
    }
    discs
}

#[divan::bench(sample_count = 5, counter = ItemsCount::new(PERFT_11_LEAF_COUNT))]
fn run_perft_11_on_fastest_kernel() {
    assert_eq!(run_on_fastest_kernel(black_box(PERFT_11)), PERFT_11_LEAF_COUNT);
}

#[divan::bench(sample_count = 5, counter = ItemsCount::new(PERFT_11_LEAF_COUNT))]
fn run_perft_11_on_portable_kernel() {
    assert_eq!(black_box(PERFT_11).run(PortableKernel), PERFT_11_LEAF_COUNT);
}

#[divan::bench]
fn play_and_undo_move(bencher: Bencher) {
    let mut board = Othello::new_game();
    let played_move = Move::Place(board.list_legal_points(Colour::Black)[0]);
    bencher.bench_local(|| {
        let effect = board.judge(Colour::Black, black_box(played_move)).expect("the move is legal");
        board.apply(&effect);
        black_box((board.find_terminal_state(), board.must_pass(Colour::White)));
        board.revert(&effect);
    });
}

/// Measures the solver in nodes per second, using the node count of one run. It uses many positions, because the
/// speed-up from a second thread varies widely between them.
#[divan::bench(args = [1, 2], sample_count = 3)]
fn solve_22_empty_squares(bencher: Bencher, thread_count: usize) {
    let positions: Vec<_> =
        (0..12).map(|seed| play_game_until(22, seed)).filter(|discs| !discs.generate_moves().is_empty()).collect();
    let request = BotRequest { thread_count, ..BotRequest::new(Colour::Black, BotLevel::Strongest) };
    let solve = || {
        positions.iter().map(|&discs| analyse_position(discs, 1, SearchMode::Solve, &request).node_count).sum::<u64>()
    };
    bencher.counter(ItemsCount::new(solve())).bench_local(solve);
}
