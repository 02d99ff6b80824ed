//! Benchmarks of reading and writing games. `SGF_FOLDER` names a directory of SGF files; by default, random games are
//! used.

use std::path::Path;
use std::sync::LazyLock;

use divan::counter::{BytesCount, ItemsCount};
use divan::{Bencher, black_box};
use lineless::internals::app::{build_scene_at, iter_frames};
use lineless::internals::formats::{self, Format};
use lineless::internals::game::{Actor, Game, GameCommand};
use lineless::internals::plane::Point;
use lineless::internals::record::{GameSettings, Record};
use lineless::internals::rules::{GoRules, Move, Rules};

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| match std::env::var_os("SGF_FOLDER") {
    Some(directory) => read_sgf_files(Path::new(&directory)),
    None => (0..100).map(|seed| write_record(generate_default_game(seed).record(), Format::Sgf)).collect(),
});

fn main() {
    divan::main();
}

fn read_sgf_files(path: &Path) -> Vec<Vec<u8>> {
    match path.read_dir() {
        Ok(entries) => entries.flatten().flat_map(|entry| read_sgf_files(&entry.path())).collect(),
        Err(_) if Format::from_extension(path) == Some(Format::Sgf) => {
            vec![std::fs::read(path).expect("the SGF file is readable")]
        }
        Err(_) => Vec::new(),
    }
}

fn generate_default_game(seed: u64) -> Game {
    generate_random_game(seed, 19, 300)
}

fn generate_random_game(seed: u64, size: usize, move_count: usize) -> Game {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut game = Game::new(GameSettings { size, ..GameSettings::new(Rules::Go(GoRules::Japanese)) })
        .expect("the size is valid for Go");
    while game.get_state().move_count < move_count {
        let position = Point::lattice(rng.usize(..size), rng.usize(..size));
        game.submit_command(Actor::Session, GameCommand::from_move(game.get_state().to_move, Move::Place(position)))
            .ok();
    }
    game
}

fn write_record(record: &Record, format: Format) -> Vec<u8> {
    formats::write_record(record, format).expect("the format supports the record")
}

fn read_and_count_nodes(file: &[u8]) -> usize {
    formats::read_records(black_box(file), None).expect("the file is valid").iter().map(Record::node_count).sum()
}

/// Measures decoding, parsing, move checking and record validation. The item counter counts nodes.
#[divan::bench]
fn read_and_replay_sgf(bencher: Bencher) {
    let read_all = || FILES.iter().map(|file| read_and_count_nodes(file)).sum::<usize>();
    bencher.counter(ItemsCount::new(read_all())).bench(read_all);
}

/// Returns an SGF file in which each move has a comment and a sibling variation, so it nests `node_count / 2` deep.
fn generate_nested_sgf(node_count: usize) -> Vec<u8> {
    format!("(;SZ[9]{}{}", "(;B[ee])(;W[]C[later]".repeat(node_count / 2), ")".repeat(node_count / 2 + 1)).into_bytes()
}

#[divan::bench(args = [2_000, 20_000, 200_000], sample_count = 5)]
fn read_nested_sgf(bencher: Bencher, node_count: usize) {
    let file = generate_nested_sgf(node_count);
    bencher.counter(ItemsCount::new(node_count)).bench(|| read_and_count_nodes(&file));
}

#[divan::bench(args = [2_000, 20_000, 200_000], sample_count = 5)]
fn read_nested_save(bencher: Bencher, node_count: usize) {
    let file = write_record(
        &formats::read_records(&generate_nested_sgf(node_count), None).expect("the file is valid")[0],
        Format::Ron,
    );
    bencher.counter(ItemsCount::new(node_count)).bench(|| read_and_count_nodes(&file));
}

#[divan::bench(args = [Format::Ron, Format::Sgf])]
fn write_300_moves(bencher: Bencher, format: Format) {
    let game = generate_default_game(0);
    bencher.bench_local(|| write_record(game.record(), format));
}

#[divan::bench(args = [Format::Svg, Format::Png, Format::Gif], sample_count = 3)]
fn draw_300_moves(bencher: Bencher, format: Format) {
    let game = generate_default_game(0);
    let draw = || match format {
        Format::Gif => formats::render_animation(iter_frames(&game)),
        _ => formats::render_image(&build_scene_at(&game, game.record().head()), format),
    };
    bencher.counter(BytesCount::new(draw().expect("the image can be encoded").len())).bench_local(draw);
}

/// Measures the cost per frame, which should not grow as the board fills. The item counter counts moves.
#[divan::bench(args = [200, 2_000], sample_count = 1)]
fn animate_size_52_game(bencher: Bencher, move_count: usize) {
    let game = generate_random_game(0, 52, move_count);
    bencher.counter(ItemsCount::new(move_count)).bench_local(|| formats::render_animation(iter_frames(&game)));
}
