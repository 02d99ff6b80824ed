//! Builds the help's legend: an illustration and an explanation of each marker on the board.

use super::game_icon::build_small_scene;
use crate::app::help::Illustration;
use crate::plane::Point;
use crate::rules::Colour::{Black, White};
use crate::rules::{Stone, Surface};
use crate::scene::{Marker, MarkerKind, SceneLink, StaticLayer};

const CENTRE: Point = Point::new(1.0, 1.0);
const PAIR_POSITIONS: [Point; 2] = [Point::new(0.62, 0.62), Point::new(1.38, 1.38)];

pub fn build_legend() -> Vec<Illustration> {
    use MarkerKind::*;
    let make_entry = |title, text, stones: &[Stone], customise: &dyn Fn(&mut StaticLayer)| Illustration {
        title,
        text,
        scene: build_small_scene(Surface::Plane, 2, stones.iter().copied(), customise),
    };
    let make_marker_entry = |title, text, stone_colour: Option<_>, kind: MarkerKind| {
        let stone = stone_colour.map(|colour| Stone::new(colour, CENTRE));
        make_entry(title, text, stone.as_slice(), &|static_layer| {
            static_layer.markers.push(Marker::new(CENTRE, kind.clone(), stone_colour))
        })
    };
    let separate_pair = PAIR_POSITIONS.map(|position| Stone::new(Black, position));
    let single_stone = [Stone::new(Black, CENTRE)];
    let touching_pair = [-0.5, 0.5]
        .map(|offset| Stone::new(Black, CENTRE.lerp(PAIR_POSITIONS[1], offset / CENTRE.distance(PAIR_POSITIONS[1]))));
    vec![
        make_marker_entry("Last move", "The stone that was played last.", Some(Black), LastMove),
        make_entry("Connection", "These stones touch, and so are one group.", &touching_pair, &|static_layer| {
            static_layer.links.push(SceneLink { colour: Black, from: touching_pair[0].at, to: touching_pair[1].at });
        }),
        make_entry("Near miss", "These look connected, but do not touch.", &separate_pair, &|static_layer| {
            static_layer.markers.push(Marker::new(CENTRE, NearMiss { towards: PAIR_POSITIONS[1] }, None));
        }),
        make_marker_entry("Atari", "One more stone can capture this group.", Some(White), Atari),
        make_marker_entry("Would be captured", "The move that you aim at captures it.", Some(White), PendingCapture),
        make_marker_entry("Would be lost", "That move costs you this stone of your own.", Some(Black), Endangered),
        make_marker_entry("Safe", "It is proved that this group cannot be captured.", Some(Black), Safe),
        make_marker_entry("Eye", "A real eye. Two keep a group alive.", None, Eye),
        make_marker_entry("Possible eye", "Room that may become an eye.", None, PossibleEye),
        make_marker_entry("Vital point", "A stone here kills, lives, connects or cuts.", None, Vital { radius: 0.2 }),
        make_marker_entry("Black ghost", "An imaginary stone, which the overlays count.", None, ColouredGhost(Black)),
        make_entry("Dead", "It counts as captured at the end.", &single_stone, &|static_layer| {
            static_layer.stones[0].is_dead = true
        }),
        make_entry("Room", "No stone can be played in the shade.", &single_stone, &|static_layer| {
            (static_layer.size, static_layer.show_blocked_area) = (3, true)
        }),
        make_marker_entry("Exact hole", "A stone fits here, with nothing to spare.", None, ExactHole),
        make_marker_entry("Forbidden", "A rule, such as ko, forbids this move.", None, Forbidden),
        make_entry("Ghost", "Shows that a stone would fit. It is no move.", &[], &|static_layer| {
            static_layer.ghosts.push(CENTRE)
        }),
        make_marker_entry("Anchor", "The next stone will touch this one. Shift+click.", Some(White), Anchor),
        make_marker_entry("Advice", "A hint, or a move that your adviser likes.", None, Advised { value: None }),
    ]
}
