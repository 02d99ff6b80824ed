//! Builds the icon of each game: a small board with a characteristic position.

use std::sync::Arc;

use crate::app::build_scene_at;
use crate::plane::Point;
use crate::record::Record;
use crate::rules::{Colour, GameKind, Stone, Surface};
use crate::scene::{Scene, SceneStone, StaticLayer};

pub fn build_game_icon(kind: GameKind) -> Scene {
    // The coordinates of the black and the white stones are in half squares.
    type StoneCoordinates = &'static [(f64, f64)];
    let (size, black, white): (usize, StoneCoordinates, StoneCoordinates) = match kind {
        GameKind::Lineless => (4, &[(2.2, 2.6), (3.4, 4.2), (6.4, 6.3)], &[(5.3, 3.58), (2.0, 6.4)]),
        GameKind::Go => (5, &[(3.0, 5.0), (5.0, 7.0), (5.0, 3.0)], &[(5.0, 5.0), (7.0, 7.0), (7.0, 3.0)]),
        GameKind::Gomoku => {
            (5, &[(1.0, 1.0), (3.0, 3.0), (5.0, 5.0), (7.0, 7.0), (9.0, 9.0)], &[(3.0, 5.0), (7.0, 5.0), (5.0, 3.0)])
        }
        GameKind::Pente => (5, &[(1.0, 5.0), (7.0, 5.0), (5.0, 7.0)], &[(3.0, 5.0), (5.0, 5.0)]),
        GameKind::Othello => (4, &[(3.0, 3.0), (5.0, 5.0)], &[(3.0, 5.0), (5.0, 3.0)]),
    };
    let stones = Colour::BOTH.into_iter().zip([black, white]).flat_map(|(colour, coordinates)| {
        coordinates.iter().map(move |(x, y)| Stone::new(colour, Point::new(x / 2.0, y / 2.0)))
    });
    build_small_scene(kind.get_description().surface, size, stones, |_| {})
}

/// Builds a scene of `stones` that belongs to no game. `customise` may add markers to it.
pub fn build_small_scene(
    surface: Surface,
    size: usize,
    stones: impl Iterator<Item = Stone>,
    customise: impl FnOnce(&mut StaticLayer),
) -> Scene {
    let stones = stones
        .map(|Stone { colour, at: position }| SceneStone { colour, position, is_dead: false, number: None })
        .collect();
    let empty_layer = Arc::unwrap_or_clone(build_scene_at(&Default::default(), Record::ROOT).static_layer);
    let mut static_layer = StaticLayer { surface, size, stones, ..empty_layer };
    customise(&mut static_layer);
    Scene { static_layer: Arc::new(static_layer), dynamic_layer: Default::default() }
}
