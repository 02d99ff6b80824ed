//! Test helpers that set up gridded positions from move lists or diagrams.

use crate::plane::Point;
use crate::rules::notation::{format_point, parse_move, parse_point};
use crate::rules::{Colour, Effect, IllegalMove, Position, Stone, Surface};

pub fn parse_vertex(vertex: &str) -> Point {
    parse_point(Surface::Lines, 0, vertex).unwrap()
}

/// Returns the vertex names of `points`, sorted alphabetically and separated by spaces.
pub fn format_vertices(points: impl IntoIterator<Item = Point>) -> String {
    let mut names: Vec<_> = points.into_iter().map(|point| format_point(Surface::Lines, 52, point)).collect();
    names.sort();
    names.join(" ")
}

/// Plays `moves` with alternating colours and returns the result of the last one. Panics if an earlier one is illegal.
pub fn play_moves(position: &mut dyn Position, first_colour: Colour, moves: &str) -> Result<Effect, IllegalMove> {
    let mut last_result = Ok(Effect::Pass(first_colour));
    for (text, colour) in moves.split_whitespace().zip([first_colour, first_colour.opponent()].into_iter().cycle()) {
        assert!(last_result.is_ok(), "expected the move before {text} to be legal, found {last_result:?}");
        last_result = position.judge(colour, parse_move(Surface::Lines, position.size(), text).unwrap());
        if let Ok(effect) = &last_result {
            position.apply(effect);
        }
    }
    last_result
}

/// Returns `position` after `moves`, which must be legal. Black moves first.
pub fn with_moves<P: Position>(mut position: P, moves: &str) -> P {
    play_moves(&mut position, Colour::Black, moves).unwrap();
    position
}

/// Returns `position` with `diagram` set up in its bottom left corner, where `X` is Black and `O` is White.
pub fn with_diagram<P: Position>(mut position: P, diagram: &str) -> P {
    let mut added = Vec::new();
    for (row, line) in diagram.trim().lines().rev().enumerate() {
        for (column, symbol) in line.split_whitespace().enumerate().filter(|(_, symbol)| *symbol != ".") {
            added.push(Stone::new(
                if symbol == "X" { Colour::Black } else { Colour::White },
                Point::lattice(column, row),
            ));
        }
    }
    position.apply(&Effect::Setup { removed: Vec::new(), added });
    position
}

pub fn format_removed(effect: Result<Effect, IllegalMove>) -> String {
    format_vertices(effect.unwrap().get_removed_stones().iter().map(|create_stone| create_stone.at))
}

/// Returns a setup that fills each point with a black or white stone with the probabilities in `fractions`.
pub fn create_random_setup(size: usize, fractions: [f64; 2], rng: &mut fastrand::Rng) -> Effect {
    let create_stone = |index: usize| {
        let sample = rng.f64();
        let colour = if sample < fractions[0] { Colour::Black } else { Colour::White };
        (sample < fractions[0] + fractions[1]).then(|| Stone::new(colour, Point::lattice(index % size, index / size)))
    };
    Effect::Setup { removed: Vec::new(), added: (0..size * size).filter_map(create_stone).collect() }
}
