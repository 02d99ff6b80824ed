//! Benchmarks moves on the plane against the reference implementation, and position queries, at a constant stone
//! density.

#[path = "../src/rules/lineless/tests/reference.rs"]
mod reference;

use divan::{Bencher, black_box};
// `reference` imports these two modules through `crate`.
use lineless::internals::plane::Point;
use lineless::internals::rules::lineless::{Lineless, SnapTargets};
use lineless::internals::rules::{Colour, GoQueries, Move, Position, Stone};
use lineless::internals::{plane, rules};

const STONE_COUNTS: [usize; 3] = [50, 300, 2000];

/// The number of stones per unit of area, which corresponds to a dense middle game.
const DENSITY: f64 = 0.74;

fn main() {
    divan::main();
}

/// Returns a position with `stone_count` stones, built from random snapped moves, and a list of legal moves in it.
fn create_dense_position(stone_count: usize, seed: usize) -> (Lineless, Vec<Stone>) {
    let size = (stone_count as f64 / DENSITY).sqrt().round() as usize;
    let mut rng = fastrand::Rng::with_seed(seed as u64);
    let mut board = Lineless::new(size);
    let mut generate_legal_move = |board: &Lineless| loop {
        let target = Point::new(rng.f64() * size as f64, rng.f64() * size as f64);
        let colour = if rng.bool() { Colour::Black } else { Colour::White };
        let Ok(position) =
            board.snap_position(target, &SnapTargets { radius: 0.5, snap_to_lattice: true, ..SnapTargets::default() })
        else {
            continue;
        };
        if let Ok(effect) = board.judge(colour, Move::Place(position)) {
            break effect;
        }
    };
    let mut placed_count = 0;
    while placed_count < stone_count {
        let effect = generate_legal_move(&board);
        board.apply(&effect);
        placed_count = placed_count + 1 - effect.get_removed_stones().len();
    }
    let moves = (0..stone_count).map(|_| generate_legal_move(&board).get_placed_stones()[0]).collect();
    (board, moves)
}

/// Every size uses about the same total number of stones and moves, so that the branch predictor cannot memorise one.
#[divan::bench(args = STONE_COUNTS, sample_size = 2000)]
fn play_and_undo_move(bencher: Bencher, stone_count: usize) {
    let (mut boards, moves): (Vec<_>, Vec<_>) =
        (0..2000_usize.div_ceil(stone_count)).map(|seed| create_dense_position(stone_count, seed)).unzip();
    let mut moves =
        moves.iter().enumerate().flat_map(|(board, moves)| moves.iter().map(move |stone| (board, stone))).cycle();
    bencher.bench_local(|| {
        let (board, stone) = moves.next().unwrap();
        let effect = boards[board].judge(stone.colour, Move::Place(stone.at)).unwrap();
        boards[board].apply(&effect);
        boards[board].revert(&effect);
    });
}

#[divan::bench(args = STONE_COUNTS, sample_count = 20)]
fn play_move_with_reference(bencher: Bencher, stone_count: usize) {
    let (board, moves) = create_dense_position(stone_count, 0);
    let reference_board = reference::ReferenceBoard { size: board.size(), stones: board.list_stones(), ko: None };
    let mut moves = moves.iter().cycle();
    bencher.bench_local(|| reference_board.play_move(*moves.next().unwrap()));
}

/// Measures all the computation for one pointer movement.
#[divan::bench(args = STONE_COUNTS, sample_size = 256, sample_count = 10)]
fn compute_preview(bencher: Bencher, stone_count: usize) {
    let (board, moves) = create_dense_position(stone_count, 0);
    let mut moves = moves.iter().cycle();
    bencher.bench_local(|| {
        let stone = moves.next().unwrap();
        let position = board.snap_stone(stone.colour, stone.at, &SnapTargets::default()).unwrap();
        let change =
            board.force_move(stone.colour, Move::Place(position)).map(|effect| board.compute_lead_change(&effect, &[]));
        (board.find_contacts(position), change)
    });
}

/// The queries that run once for each position.
#[divan::bench_group(sample_count = 20)]
mod queries {
    use super::*;

    fn bench_query<T>(bencher: Bencher, stone_count: usize, query: fn(&Lineless) -> T) {
        let (board, _) = create_dense_position(stone_count, 0);
        bencher.bench_local(|| query(black_box(&board)));
    }

    #[divan::bench(args = STONE_COUNTS)]
    fn find_ataris(bencher: Bencher, stone_count: usize) {
        bench_query(bencher, stone_count, Lineless::find_ataris);
    }

    #[divan::bench(args = STONE_COUNTS)]
    fn compute_score(bencher: Bencher, stone_count: usize) {
        bench_query(bencher, stone_count, |board| board.compute_score(&[]));
    }

    #[divan::bench(args = STONE_COUNTS)]
    fn find_holes_and_links(bencher: Bencher, stone_count: usize) {
        bench_query(bencher, stone_count, |board| {
            (board.find_tight_holes(), board.list_links(), board.list_near_misses())
        });
    }

    #[divan::bench(args = STONE_COUNTS)]
    fn find_safe_groups(bencher: Bencher, stone_count: usize) {
        bench_query(bencher, stone_count, Lineless::find_safe_groups);
    }
}
