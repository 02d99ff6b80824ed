//! Formats and parses the private SGF properties, which other programs ignore.

use std::time::Duration;

use crate::formats::time::{to_duration, to_seconds};
use crate::plane::Point;
use crate::record::{
    GameResult, GameSettings, NodeStep, Overtime, RefereeMode, ResultReason, TimeControl, is_on_board,
};
use crate::rules::notation::parse_point;
use crate::rules::{Colour, PerColour, Surface};

/// The root property that lists `free-handicap`, `free-board`, and `clock` if `TM` and `OT` are enforced.
pub const OPTIONS: &str = "LLOPTIONS";
/// The mode of a setup node: `free` or `create_refereed_game`.
pub const MODE: &str = "LLMODE";
/// A step that is neither a move nor a setup: its kind and, for an ending, the winner and the details.
pub const STEP: &str = "LLSTEP";
/// The ghosts, as a list of `x,y`.
pub const GHOSTS: &str = "LLGHOSTS";
/// The dead stones, as a list of `x,y`.
pub const DEAD: &str = "LLDEAD";
/// The black and white ghosts: a list of `B:x,y` and `W:x,y`.
pub const COLOURED_GHOSTS: &str = "LLCOLOURED";
/// The root properties for the built-in bots that played Black and White, in the save format.
pub const BOTS: [&str; 2] = ["LLBLACKBOT", "LLWHITEBOT"];
/// A node's evaluation, in the save format.
pub const EVALUATION: &str = "LLEVALUATION";
/// A node's finding, in the save format.
pub const FINDING: &str = "LLFINDING";
/// A node's import warning.
pub const NOTICE: &str = "LLNOTICE";
/// Marks the head, unless that is the end of the main line.
pub const HEAD: &str = "LLHEAD";
/// Marks the last node of the game as played, while the head is in a variation.
pub const PLAYED: &str = "LLPLAYED";
/// Marks each node of a variation that was generated from a finding.
pub const BETTER: &str = "LLBETTER";
/// Names the standard properties of a node that are the record's own, although the writer could derive them.
pub const RETAINED: &str = "LLKEPT";
/// The properties that only mark a node for the importer, and are not stored in its notes.
pub const MARKERS: [&str; 4] = [HEAD, PLAYED, BETTER, RETAINED];

pub fn format_options(settings: &GameSettings) -> Vec<String> {
    let flags = [
        ("free-handicap", settings.free_handicap),
        ("free-board", settings.free_board),
        ("clock", settings.clock.is_some()),
    ];
    flags.into_iter().filter(|&(_, is_enabled)| is_enabled).map(|(name, _)| name.into()).collect()
}

pub fn parse_options<'a>(
    options: impl Iterator<Item = &'a str>,
    main: Option<&str>,
    overtime: Option<&str>,
    settings: &mut GameSettings,
) {
    let mut has_clock = false;
    for option in options {
        settings.free_handicap |= option == "free-handicap";
        settings.free_board |= option == "free-board";
        has_clock |= option == "clock";
    }
    settings.clock = main.zip(overtime).filter(|_| has_clock).and_then(parse_time_control);
    if settings.validate().is_err() {
        settings.clock = None;
    }
}

/// Formats `overtime` as an `OT` value, in the notation that Go servers use.
pub fn format_overtime(overtime: Overtime) -> String {
    match overtime {
        Overtime::Fischer { increment } => format!("{} fischer", to_seconds(increment)),
        Overtime::Byoyomi { period, periods } => format!("{periods}x{} byo-yomi", to_seconds(period)),
    }
}

fn parse_time_control((main, overtime): (&str, &str)) -> Option<TimeControl> {
    let overtime = match overtime.split_once(' ')? {
        (increment, "fischer") => Overtime::Fischer { increment: parse_time(increment)? },
        (periods, _) => {
            let (periods, period) = periods.split_once('x')?;
            Overtime::Byoyomi { period: parse_time(period)?, periods: periods.parse().ok()? }
        }
    };
    Some(TimeControl { main: parse_time(main)?, overtime })
}

pub fn parse_time(raw: &str) -> Option<Duration> {
    to_duration(raw.parse().ok()?).ok()
}

pub fn format_mode(mode: RefereeMode) -> &'static str {
    if mode == RefereeMode::Free { "free" } else { "refereed" }
}

pub fn parse_mode(raw: &str) -> Option<RefereeMode> {
    [RefereeMode::Free, RefereeMode::Refereed].into_iter().find(|&candidate| format_mode(candidate) == raw)
}

pub fn format_points(points: &[Point]) -> Vec<String> {
    points.iter().map(Point::to_string).collect()
}

pub fn parse_board_point(raw: &str, size: usize) -> Option<Point> {
    parse_point(Surface::Plane, size, raw).ok().filter(|&point| is_on_board(point, size))
}

/// Formats `step` as the values of [`STEP`]. Returns no values for a step that standard SGF can represent.
pub fn format_step(step: &NodeStep) -> Vec<String> {
    let ending = match step {
        NodeStep::Marking => return vec!["marking".into()],
        NodeStep::Resume => return vec!["resume".into()],
        NodeStep::End(ending) => ending,
        _ => return Vec::new(),
    };
    let (kind, details) = match &ending.reason {
        ResultReason::Score { points: count, dead } => {
            ("count", [vec![count.black.to_string(), count.white.to_string()], format_points(dead)].concat())
        }
        ResultReason::Resignation => ("resignation", Vec::new()),
        ResultReason::Timeout => ("time", Vec::new()),
        ResultReason::Row(row) => ("row", format_points(row)),
        ResultReason::Pairs => ("pairs", Vec::new()),
        ResultReason::FullBoard => ("full-board", Vec::new()),
        ResultReason::Discs { margin } => ("discs", vec![margin.to_string()]),
        ResultReason::Stopped { margin } => ("stopped", vec![margin.to_string()]),
    };
    [vec![kind.into(), ending.winner.map_or('0', Colour::to_letter).into()], details].concat()
}

pub fn parse_step(values: &[&str], size: usize) -> Option<NodeStep> {
    let (kind, winner, details) = match values {
        ["marking"] => return Some(NodeStep::Marking),
        ["resume"] => return Some(NodeStep::Resume),
        [kind, winner, details @ ..] => (*kind, super::values::parse_colour(winner), details),
        _ => return None,
    };
    let points = |list: &[&str]| list.iter().map(|raw| parse_board_point(raw, size)).collect::<Option<Vec<_>>>();
    let reason = match (kind, details) {
        ("count", [black, white, dead @ ..]) => ResultReason::Score {
            points: PerColour { black: black.parse().ok()?, white: white.parse().ok()? },
            dead: points(dead)?,
        },
        ("resignation", []) => ResultReason::Resignation,
        ("time", []) => ResultReason::Timeout,
        ("row", row) => ResultReason::Row(points(row)?),
        ("pairs", []) => ResultReason::Pairs,
        ("full-board", []) => ResultReason::FullBoard,
        ("discs", [margin]) => ResultReason::Discs { margin: margin.parse().ok()? },
        ("stopped", [margin]) => ResultReason::Stopped { margin: margin.parse().ok()? },
        _ => return None,
    };
    Some(NodeStep::End(Box::new(GameResult { winner, reason })))
}
