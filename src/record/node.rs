//! A node of the game tree: its step and its annotations.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ClockReading, GameResult, GhostChange, MistakeAnnotation, PositionEvaluation};
use crate::plane::Point;
use crate::rules::{Colour, Effect, Move, Stone};

/// A node's identifier. It is stable for the node's lifetime, in memory, in files and across the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u32);

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefereeMode {
    Refereed,
    /// The only rule that is enforced is that stones do not overlap.
    Free,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NodeStep {
    /// The position is unchanged; the node only holds annotations.
    Empty,
    /// A player places a stone or passes.
    Move(Effect),
    /// Applies an [`Effect::Setup`], and optionally sets the side to move and the referee mode.
    Setup {
        effect: Effect,
        to_move: Option<Colour>,
        mode: Option<RefereeMode>,
    },
    /// The game enters the dead-stone marking phase without passes.
    Marking,
    /// The game leaves the marking phase and play resumes.
    Resume,
    End(Box<GameResult>),
}

impl NodeStep {
    pub fn get_effect(&self) -> Option<&Effect> {
        match self {
            NodeStep::Move(effect) | NodeStep::Setup { effect, .. } => Some(effect),
            _ => None,
        }
    }

    pub fn get_move(&self) -> Option<(Colour, Move)> {
        self.get_effect()?.to_move()
    }

    pub fn get_result(&self) -> Option<&GameResult> {
        if let NodeStep::End(result) = self { Some(result) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MarkSymbol {
    Triangle,
    Square,
    Circle,
    Cross,
    Label(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub at: Point,
    pub symbol: MarkSymbol,
}

/// The data that a node holds in addition to its step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotations {
    pub comment: String,
    pub marks: Vec<Mark>,
    /// Access the ghosts through [`Record`](super::Record), because each change is relative to the ancestor nodes.
    pub ghosts: Option<GhostChange<Point>>,
    pub coloured_ghosts: Option<GhostChange<Stone>>,
    /// The stones that are marked dead while this node is in the marking phase.
    pub dead: Vec<Point>,
    /// The mover's clock reading after this move.
    pub clock: Option<ClockReading>,
    /// A description of the rule that an imported move violates.
    pub warning: Option<String>,
    /// The unescaped SGF properties that the program does not interpret, which are preserved for export.
    pub properties: Vec<(String, Vec<String>)>,
    pub evaluation: Option<PositionEvaluation>,
    pub mistake: Option<MistakeAnnotation>,
}

#[derive(Clone, Debug)]
pub struct GameNode {
    pub(super) parent: Option<NodeId>,
    pub(super) children: Vec<NodeId>,
    pub(super) depth: usize,
    pub(super) step: NodeStep,
    /// The annotations are boxed because most nodes have none.
    pub(super) annotations: Option<Box<Annotations>>,
}

impl GameNode {
    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }

    /// Returns the child nodes, with the main line first.
    pub fn children(&self) -> &[NodeId] {
        &self.children
    }

    /// Returns the number of edges between this node and the root.
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn step(&self) -> &NodeStep {
        &self.step
    }

    pub fn get_annotations(&self) -> &Annotations {
        static EMPTY: Annotations = Annotations {
            comment: String::new(),
            marks: Vec::new(),
            ghosts: None,
            coloured_ghosts: None,
            dead: Vec::new(),
            clock: None,
            warning: None,
            properties: Vec::new(),
            evaluation: None,
            mistake: None,
        };
        self.annotations.as_deref().unwrap_or(&EMPTY)
    }
}

impl PartialEq for GameNode {
    fn eq(&self, other: &Self) -> bool {
        (self.parent, &self.children, &self.step, self.get_annotations())
            == (other.parent, &other.children, &other.step, other.get_annotations())
    }
}
