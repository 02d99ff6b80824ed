//! Benchmarks of level 4's search rate on one and two threads. The item counter counts simulations in both kinds of Go,
//! and nodes in Gomoku.

use divan::Bencher;
use divan::counter::ItemsCount;
use lineless::internals::bot::lineless::evaluator::NetworkEvaluator;
use lineless::internals::bot::lineless::reference;
use lineless::internals::bot::search::{Limits, Params, Search, SearchInput};
use lineless::internals::bot::{BotLevel, BotRequest, five_in_a_row, go};
use lineless::internals::rules::go::Go;
use lineless::internals::rules::gomoku::Gomoku;
use lineless::internals::rules::notation::parse_move;
use lineless::internals::rules::{Colour, GoRules, GomokuRules, Position, Surface};

fn main() {
    divan::main();
}

fn create_request(thread_count: usize) -> BotRequest {
    BotRequest { thread_count, komi: 7.5, ..BotRequest::new(Colour::Black, BotLevel::Strongest) }
}

fn bench_playouts(bencher: Bencher, size: usize, thread_count: usize, playout_count: usize) {
    let position = Go::new(size, GoRules::Chinese);
    bencher
        .counter(ItemsCount::new(playout_count))
        .bench_local(|| go::run_search(&position, &create_request(thread_count), playout_count));
}

#[divan::bench(args = [1, 2], sample_count = 7)]
fn search_lineless_9(bencher: Bencher, thread_count: usize) {
    const VISIT_COUNT: u32 = 3_000;
    let evaluator = NetworkEvaluator::built_in();
    let mut rng = fastrand::Rng::with_seed(1);
    let root = reference::create_state(9);
    let (evaluation, _) = evaluator.evaluate_root(&root, || false, &mut rng);
    let limits = Limits { thread_count, ..Limits::from_visits(VISIT_COUNT) };
    bencher.counter(ItemsCount::new(VISIT_COUNT)).bench_local(|| {
        let input = SearchInput {
            root: root.clone(),
            evaluation: &evaluation,
            komi: 7.0,
            previous: None,
            is_allowed: &|_| true,
        };
        Search::new(evaluator, Params::default(), input).run(&limits, &|_| true, &mut rng);
    });
}

#[divan::bench(args = [1, 2], sample_count = 7)]
fn search_go_9(bencher: Bencher, thread_count: usize) {
    bench_playouts(bencher, 9, thread_count, 20_000);
}

#[divan::bench(args = [1, 2], sample_count = 7)]
fn search_go_19(bencher: Bencher, thread_count: usize) {
    bench_playouts(bencher, 19, thread_count, 4_000);
}

#[divan::bench(args = [1, 2], sample_count = 7)]
fn search_gomoku_15(bencher: Bencher, thread_count: usize) {
    const NODE_COUNT: u64 = 400_000;
    let mut position = Gomoku::new(15, GomokuRules::Freestyle);
    for (vertex, colour) in ["H8", "J9", "G10", "H9"].into_iter().zip([Colour::Black, Colour::White].repeat(2)) {
        let played_move = parse_move(Surface::Lines, 15, vertex).expect("the vertex is valid");
        position.apply(&position.judge(colour, played_move).expect("the move is legal"));
    }
    bencher.counter(ItemsCount::new(NODE_COUNT)).bench_local(|| {
        assert!(
            five_in_a_row::search_gomoku(&position, &create_request(thread_count), NODE_COUNT) >= NODE_COUNT,
            "the search ended early"
        );
    });
}
