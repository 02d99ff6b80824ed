//! The schema of the save format. Existing files must remain readable, so never rename or remove a field or variant.
//! Version 2 only adds fields to version 1, so these types read both.

use serde::{Deserialize, Serialize};

pub const FORMAT_VERSION: u64 = 2;

/// `Nodes` is a list of [`Node`], which is read and written one node at a time.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save<Nodes> {
    pub version: u64,
    pub game: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Option<String>,
    #[serde(default)]
    pub size: Option<usize>,
    #[serde(default)]
    pub komi: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handicap: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub free_handicap: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub free_board: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub time: Option<Time>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub black: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub white: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub black_rank: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub white_rank: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub black_bot: Option<Bot>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub white_bot: Option<Bot>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub date: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub event: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub result: String,
    #[serde(default)]
    pub head: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub played: Option<u32>,
    pub nodes: Nodes,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Time {
    Fischer { main: f64, increment: f64 },
    Byoyomi { main: f64, period: f64, periods: u32 },
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub id: u32,
    /// The parent's id, omitted if the parent is the previous node.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: Option<Step>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub takes: Vec<Stone>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub flips: Vec<Point>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock: Option<Clock>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ghosts: Option<Vec<Point>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ghost_change: Option<Change<Point>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub coloured_ghosts: Option<Vec<Stone>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub coloured_change: Option<Change<Stone>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dead: Vec<Point>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub marks: Vec<Mark>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comment: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notice: Option<String>,
    /// The retained SGF properties. The values are boxed slices, because a `Vec` of one value reserves capacity for
    /// four.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sgf: Vec<(String, Box<[String]>)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub evaluation: Option<Evaluation>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub finding: Option<Finding>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Bot {
    Random,
    Bot {
        level: u8,
        #[serde(default, skip_serializing_if = "is_default")]
        step: Option<u8>,
    },
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change<Ghost> {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remove: Vec<Point>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub add: Vec<Ghost>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Evaluation {
    pub lead: f32,
    pub chance: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub visits: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub best: Option<Move>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finding {
    pub loss: f32,
    pub better: Vec<Move>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub why: Option<Why>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Why {
    pub what: Consequence,
    pub at: Point,
    pub stones: u32,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Consequence {
    LeftDead,
    LetLive,
    LeftInAtari,
    MissedCapture,
    AllowedCut,
    MissedCut,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Move {
    At(f64, f64),
    Pass,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Step {
    Black(f64, f64),
    White(f64, f64),
    Pass(Colour),
    Setup {
        #[serde(default, skip_serializing_if = "is_default")]
        remove: Vec<Stone>,
        #[serde(default, skip_serializing_if = "is_default")]
        add: Vec<Stone>,
        #[serde(default, skip_serializing_if = "is_default")]
        to_move: Option<Colour>,
        #[serde(default, skip_serializing_if = "is_default")]
        mode: Option<Mode>,
    },
    Marking,
    Resume,
    End {
        #[serde(default, skip_serializing_if = "is_default")]
        winner: Option<Colour>,
        by: Reason,
    },
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Reason {
    Count {
        black: f64,
        white: f64,
        #[serde(default, skip_serializing_if = "is_default")]
        dead: Vec<Point>,
    },
    Resignation,
    Time,
    Row(Vec<Point>),
    Pairs,
    FullBoard,
    Discs {
        margin: u32,
    },
    Stopped {
        margin: u32,
    },
}

pub type Point = (f64, f64);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Colour {
    Black,
    White,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Stone {
    Black(f64, f64),
    White(f64, f64),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    Refereed,
    Free,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Triangle(f64, f64),
    Square(f64, f64),
    Circle(f64, f64),
    Cross(f64, f64),
    Label(f64, f64, String),
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clock {
    pub main: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub periods: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
