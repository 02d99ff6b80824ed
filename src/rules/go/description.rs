//! The metadata and help text of gridded Go.

use crate::grid::MAX_GRID_SIZE;
use crate::rules::{GameDescription, GoRules, Rules, Surface};

pub static DESCRIPTION: GameDescription = GameDescription {
    name: "go",
    title: "Go",
    surface: Surface::Lines,
    sizes: 2..=MAX_GRID_SIZE,
    odd_sizes_only: false,
    rule_sets: &[
        Rules::Go(GoRules::Classic),
        Rules::Go(GoRules::Japanese),
        Rules::Go(GoRules::Chinese),
        Rules::Go(GoRules::Aga),
        Rules::Go(GoRules::NewZealand),
    ],
    is_go: true,
    starting_stones: |_| Vec::new(),
    help: &[
        ("Aim", "Surround more of the board than the other side does."),
        ("Moves", "Black starts. In turn, put a stone on an empty point, or pass. Stones never move."),
        (
            "Captures",
            "Stones connected along the lines are a group, and the empty points next to it are its liberties. \
             Fill a group's last liberty to capture it. You may not fill your own group's last liberty, \
             unless that captures.",
        ),
        (
            "Ko",
            "You may not retake a ko at once. Classic and Chinese rules forbid every earlier board, \
             and AGA and New Zealand rules every earlier board with the same side to move.",
        ),
        ("The end", "After two passes, mark the dead groups. Both sides accept the marks, or either plays on."),
        (
            "Score",
            "Classic and Japanese rules count surrounded points and prisoners, Japanese none in seki. \
             The other rules count surrounded points and stones. White adds the komi.",
        ),
    ],
};

/// Definitions of basic Go terms, for beginners.
pub static GLOSSARY: &[(&str, &str)] = &[
    ("liberty", "An empty point next to a group; on the plane, a place where a new stone could touch it."),
    ("group", "Stones of one colour that are connected. They share their liberties, and are captured together."),
    ("suicide", "A move that captures nothing and leaves its own group without a liberty. It is not allowed."),
    ("capture", "Filling the last liberty of a group of the other colour. Its stones leave the board as prisoners."),
    ("ko", "A place where two sides could capture back and forth for ever. Play elsewhere before you retake."),
    ("eye", "A liberty that a group encloses. A group with two eyes can never be captured."),
    ("dead", "A group that could not escape capture. At the end it is taken off without being played out."),
    ("atari", "A group that the next stone can capture is in atari."),
    ("seki", "A stand-off: two groups without two eyes both live, as whoever attacks first is captured."),
    ("komi", "Points that White gets because Black moves first."),
];
