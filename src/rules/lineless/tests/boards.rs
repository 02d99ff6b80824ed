//! Test helpers that set up positions.

use crate::plane::Point;
use crate::rules::lineless::{Lineless, SnapTargets};
use crate::rules::notation::parse_move;
use crate::rules::{Colour, Effect, IllegalMove, Move, Position, Stone, Surface};
use fastrand::Rng;

pub const CENTRE: Point = Point::new(4.5, 4.5);

pub fn offset_by_angle(centre: Point, degrees: f64, distance: f64) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    Point::new(centre.x + distance * cos, centre.y + distance * sin)
}

pub fn parse_points(text: &str) -> Vec<Point> {
    let parse_word = |word| match parse_move(Surface::Plane, 9, word) {
        Ok(Move::Place(position)) => position,
        _ => panic!("expected a vertex, found {word}"),
    };
    text.split_whitespace().map(parse_word).collect()
}

pub fn parse_point(text: &str) -> Point {
    parse_points(text)[0]
}

pub fn with_stones(size: usize, added: Vec<Stone>) -> Lineless {
    let mut board = Lineless::new(size);
    board.apply(&Effect::Setup { removed: Vec::new(), added });
    board
}

pub fn create_sized_board(size: usize, black: &[Point], white: &[Point]) -> Lineless {
    let black = black.iter().map(|&position| Stone::new(Colour::Black, position));
    with_stones(size, black.chain(white.iter().map(|&position| Stone::new(Colour::White, position))).collect())
}

/// Returns a board of size 9 with stones at the vertices in `black` and `white`.
pub fn create_board(black: &str, white: &str) -> Lineless {
    create_sized_board(9, &parse_points(black), &parse_points(white))
}

pub fn play_move(board: &mut Lineless, colour: Colour, position: Point) -> Result<Effect, IllegalMove> {
    board.judge(colour, Move::Place(position)).inspect(|effect| board.apply(effect))
}

pub fn generate_random_target(size: usize, rng: &mut Rng) -> Point {
    Point::new(rng.f64() * size as f64, rng.f64() * size as f64)
}

/// Returns a random valid position. Most touch two anchors, so that tight packings and exact-fit holes occur.
pub fn generate_random_position(board: &Lineless, rng: &mut Rng) -> Option<Point> {
    (0..20).find_map(|_| {
        let target = board
            .get_ko_stone()
            .filter(|_| rng.bool())
            .map_or_else(|| generate_random_target(board.size(), rng), |stone| stone.at);
        match rng.u8(0..8) {
            0 => board.resolve_placement(target, &[]).ok(),
            1 => board
                .snap_position(target, &SnapTargets { radius: 0.4, snap_to_lattice: true, ..SnapTargets::default() })
                .ok(),
            _ => board.find_touching_positions(target, 1.5, &[]).first().copied(),
        }
    })
}

/// Returns a board of size 4 to 7 after a random number of random legal moves.
pub fn generate_random_board(rng: &mut Rng) -> Lineless {
    let size = rng.usize(4..=7);
    let mut board = Lineless::new(size);
    for colour in [Colour::Black, Colour::White].into_iter().cycle().take(rng.usize(4..2 * size * size)) {
        if let Some(position) = generate_random_position(&board, rng) {
            play_move(&mut board, colour, position).ok();
        }
    }
    board
}

/// Iterates over a seed and a generator for each test case, so that a failure can report its seed.
pub fn iter_seeds(case_count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let repeat_count = std::env::var("LINELESS_TEST_LAPS")
        .map_or(1, |text| text.parse().expect("LINELESS_TEST_LAPS must be an integer"));
    (0..case_count * repeat_count).map(|seed| (seed, Rng::with_seed(seed)))
}
