//! The metadata and help text of Lineless Go.

use crate::plane::MAX_BOARD_SIZE;
use crate::rules::{GameDescription, Rules, Surface};

pub static DESCRIPTION: GameDescription = GameDescription {
    name: "lineless",
    title: "Lineless Go",
    surface: Surface::Plane,
    sizes: 2..=MAX_BOARD_SIZE,
    odd_sizes_only: false,
    rule_sets: &[Rules::Lineless],
    is_go: true,
    starting_stones: |_| Vec::new(),
    help: &[
        ("Place", "Black and White take turns. A stone may stand anywhere that it fits: there are no lines."),
        (
            "Connect",
            "Stones of one colour that touch are a group, and a line joins them. Nearly touching is not touching: \
             the magnet closes small gaps for you.",
        ),
        (
            "Capture",
            "A group is captured when no stone would fit against it any more. The capturing stone need not touch it. \
             A move may not leave its own group without such room; any other group of yours that it leaves without room is lost.",
        ),
        (
            "Ko",
            "When one stone has just captured one stone, it may not be recaptured alone at once. Play elsewhere first.",
        ),
        ("Live", "A group with two separate holes, each too small for the other side to live in, cannot be captured."),
        (
            "Score",
            "After two passes, mark the dead groups. Every point of the board then belongs to the nearest stone. \
             The larger area wins, White adding komi.",
        ),
    ],
};

/// Returns Black's lead on an empty board of side `size`, as estimated by the level 4 bot's search and self-play.
pub fn get_fair_komi(size: usize) -> f64 {
    match size {
        4 => 10.0,
        5 => 11.0,
        6 | 7 => 9.0,
        ..=3 | 8 => 7.0,
        9 => 5.0,
        _ => 6.0,
    }
}
