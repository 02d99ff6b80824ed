//! The lessons and the problems: small positions on the plane, each with a goal.

use std::sync::LazyLock;

use serde::Deserialize;

use super::generated_problems::{ProblemTheme, load_generated_problems};
use crate::app::Overlay;
use crate::game::{Actor, Game, GameCommand, Replay};
use crate::plane::{Point, is_touching};
use crate::record::{GameSettings, Record};
use crate::rules::{Board, Colour, Move, Stone};

pub(in crate::app) type Coordinates = (f64, f64);

/// A lesson or problem. The player is Black.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exercise {
    /// The key under which the preferences record the exercise as solved. It never changes, although the title may.
    pub id: String,
    pub title: String,
    #[serde(default)]
    pub theme: ProblemTheme,
    /// The difficulty: 1 to 3 for a problem, and 0 for a lesson.
    #[serde(default)]
    pub difficulty: u8,
    pub(in crate::app) task: String,
    /// The text that is displayed once the exercise is solved. A generated problem has none: its text is computed.
    #[serde(rename = "moral")]
    pub(in crate::app) explanation: String,
    pub(super) size: usize,
    #[serde(default)]
    pub(super) komi: f64,
    pub(super) black: Vec<Coordinates>,
    pub(super) white: Vec<Coordinates>,
    #[serde(default)]
    pub(super) ghosts: Vec<Coordinates>,
    /// A move that White has just played.
    #[serde(default, rename = "after")]
    pub(super) previous_move: Option<Coordinates>,
    pub(in crate::app) goal: Goal,
    /// The maximum number of stones that the player may use. With no limit, a tactical search evaluates each move.
    #[serde(default, rename = "stones")]
    pub(in crate::app) max_stone_count: Option<usize>,
    /// Whether White passes instead of replying.
    #[serde(default, rename = "unanswered")]
    pub(in crate::app) is_unanswered: bool,
    /// The overlays that are enabled in addition to the defaults.
    #[serde(default, rename = "shows")]
    pub(in crate::app) extra_overlays: Vec<Overlay>,
    /// Black's moves in one solution, as far as they are independent of White's replies.
    pub(super) solution: Vec<Coordinates>,
}

/// The success condition of an exercise. Each target stone is identified by its centre, and is marked on the board.
#[derive(Debug, Default, Deserialize)]
pub(in crate::app) enum Goal {
    /// These stones are one group.
    Connect(Vec<Coordinates>),
    /// These stones can no longer be joined.
    Cut(Vec<Coordinates>),
    /// These stones are captured.
    Capture(Vec<Coordinates>),
    /// These stones are captured by stones that touch none of them.
    CaptureFromAfar(Vec<Coordinates>),
    /// At least one of these stones is captured. White prefers to save the last.
    CaptureAny(Vec<Coordinates>),
    /// This stone's group is captured, though it has room for eyes.
    Kill(Coordinates),
    /// This stone's group is proved safe.
    Live(Coordinates),
    /// Each eye of this stone's group holds a ghost.
    ShowEyes(Coordinates),
    /// Black leads in score.
    Lead,
    /// Black passes.
    #[default]
    Pass,
}

pub fn get_lessons() -> &'static [Exercise] {
    static LESSONS: LazyLock<Vec<Exercise>> =
        LazyLock::new(|| parse_exercises(include_str!("../../../assets/lessons/tutorial.ron")));
    &LESSONS
}

/// Returns all problems, sorted by theme and then by difficulty.
pub fn get_problems() -> &'static [Exercise] {
    static PROBLEMS: LazyLock<Vec<Exercise>> = LazyLock::new(|| {
        let mut problems = parse_exercises(include_str!("../../../assets/lessons/problems.ron"));
        for problem in load_generated_problems() {
            let previous = problems.iter().filter(|previous| previous.theme == problem.theme).count();
            problems.push(problem.into_exercise(previous + 1));
        }
        problems
    });
    &PROBLEMS
}

fn parse_exercises(text: &str) -> Vec<Exercise> {
    ron::from_str(text).expect("the exercise files in assets/lessons must be valid RON")
}

fn to_point(&(x, y): &Coordinates) -> Point {
    Point::new(x, y)
}

impl Exercise {
    /// Returns the name of the goal's category, such as `Capture`, `Kill` or `Live`.
    pub fn get_kind_name(&self) -> &'static str {
        match self.goal {
            Goal::Connect(_) => "Connect",
            Goal::Capture(_) | Goal::CaptureFromAfar(_) | Goal::CaptureAny(_) => "Capture",
            Goal::Kill(_) => "Kill",
            Goal::Live(_) | Goal::ShowEyes(_) => "Live",
            Goal::Cut(_) => "Cut",
            Goal::Lead | Goal::Pass => "Count",
        }
    }

    /// Returns the name of a problem's difficulty.
    pub fn get_difficulty_name(&self) -> &'static str {
        match self.difficulty {
            ..=1 => "Easy",
            2 => "Harder",
            _ => "Hard",
        }
    }

    pub fn create_game(&self) -> Game {
        let sides = [(Colour::Black, &self.black), (Colour::White, &self.white)].into_iter();
        let setup_stones = sides.flat_map(|(colour, coordinate_list)| {
            coordinate_list.iter().map(move |coordinates| Stone::new(colour, to_point(coordinates)))
        });
        let settings = GameSettings { size: self.size, komi: self.komi, ..GameSettings::default() };
        let first_colour = if self.previous_move.is_some() { Colour::White } else { Colour::Black };
        let mut game = Game::from_record(Record::from_position(settings, setup_stones.collect(), first_colour));
        if let Some(coordinates) = &self.previous_move {
            let result = game.submit_command(
                Actor::Session,
                GameCommand::from_move(first_colour, Move::Place(to_point(coordinates))),
            );
            result.expect("the `after` move of a built-in exercise must be legal");
        }
        let mut record = game.record().clone();
        record.set_ghosts(record.head(), self.ghosts.iter().map(to_point).collect());
        Game::from_record(record)
    }

    pub(in crate::app) fn iter_solution(&self) -> impl Iterator<Item = Point> {
        self.solution.iter().map(to_point)
    }
}

impl Goal {
    pub fn get_target_stones(&self) -> Vec<Point> {
        match self {
            Goal::Connect(coordinate_list)
            | Goal::Cut(coordinate_list)
            | Goal::Capture(coordinate_list)
            | Goal::CaptureFromAfar(coordinate_list)
            | Goal::CaptureAny(coordinate_list) => coordinate_list.iter().map(to_point).collect(),
            Goal::Kill(coordinates) | Goal::Live(coordinates) | Goal::ShowEyes(coordinates) => {
                vec![to_point(coordinates)]
            }
            Goal::Lead | Goal::Pass => Vec::new(),
        }
    }

    pub fn is_reached(&self, record: &Record, replay: &Replay) -> bool {
        match self {
            Goal::Lead => {
                replay.compute_score(record, &[]).is_some_and(|score| score.points.black > score.points.white)
            }
            Goal::Pass => record[replay.get_node()].step().get_move() == Some((Colour::Black, Move::Pass)),
            Goal::ShowEyes(coordinates) => {
                let ghosts = record.compute_ghosts(replay.get_node());
                let has_ghost = |eye: &Point| ghosts.iter().any(|ghost| ghost.is_within(0.9, *eye));
                find_safe_eyes(replay.board(), to_point(coordinates)).is_some_and(|eyes| eyes.iter().all(has_ghost))
            }
            _ => self.is_satisfied_by(replay.board()),
        }
    }

    pub fn is_attack(&self) -> bool {
        matches!(self, Goal::Capture(_) | Goal::CaptureFromAfar(_) | Goal::CaptureAny(_) | Goal::Kill(_))
    }

    /// Returns whether the stones on `board` satisfy the goal without any search.
    pub fn is_satisfied_by(&self, board: &Board) -> bool {
        let stones = self.get_target_stones();
        let is_captured = |&position: &Point| !has_stone(board, Colour::White, position);
        match self {
            Goal::Connect(_) => stones.iter().all(|stone| board.find_group(stones[0]).contains(stone)),
            Goal::Capture(_) | Goal::Kill(_) => stones.iter().all(is_captured),
            Goal::CaptureFromAfar(_) => stones.iter().all(is_captured) && self.find_failure_reason(board).is_none(),
            Goal::CaptureAny(_) | Goal::Cut(_) => stones.iter().any(is_captured),
            Goal::Live(_) => has_stone(board, Colour::Black, stones[0]) && find_safe_eyes(board, stones[0]).is_some(),
            Goal::ShowEyes(_) | Goal::Lead | Goal::Pass => false,
        }
    }

    /// Returns the reason why the goal is unreachable on `board`, if that is proved.
    pub fn find_failure_reason(&self, board: &Board) -> Option<&'static str> {
        let stones = self.get_target_stones();
        let is_safe =
            |&position: &Point| has_stone(board, Colour::White, position) && find_safe_eyes(board, position).is_some();
        let is_lost = match self {
            Goal::Capture(_) | Goal::Kill(_) => stones.iter().any(is_safe),
            Goal::CaptureAny(_) => stones.iter().all(is_safe),
            Goal::Cut(_) => {
                return board.find_group(stones[0]).contains(&stones[1]).then_some("White has joined them.");
            }
            Goal::CaptureFromAfar(_) => {
                let touches_target = |stone: &Stone| {
                    stone.colour == Colour::Black && stones.iter().any(|&position| is_touching(position, stone.at))
                };
                return board.list_stones().iter().any(touches_target).then_some("That stone touched White.");
            }
            _ => !stones.iter().all(|&position| has_stone(board, Colour::Black, position)),
        };
        is_lost.then_some(if self.is_attack() { "White has two eyes now." } else { "Your group is captured." })
    }
}

fn has_stone(board: &Board, colour: Colour, position: Point) -> bool {
    board.get_stone_at(position) == Some(Stone::new(colour, position))
}

/// Returns the eyes of the group at `centre`, if it is unconditionally alive.
fn find_safe_eyes(board: &Board, centre: Point) -> Option<Vec<Point>> {
    board
        .as_go_queries()?
        .find_safe_groups()
        .into_iter()
        .find(|safe_group| safe_group.stones.contains(&centre))
        .map(|safe_group| safe_group.eyes)
}
