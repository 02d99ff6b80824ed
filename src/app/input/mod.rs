//! Translates gestures on the board into intents. This module never modifies a game.

mod camera;
mod drag;
mod hit_test;
mod pointer;

pub use camera::{Camera, Projection, Viewport};
pub use drag::{DragKind, DraggedItem};
pub use hit_test::{HitTarget, HitTest};
pub use pointer::Pointer;

use super::{ActionError, MarkTool, QueryKind};
use crate::game::{BoardEdit, ColouredGhostEdit, GhostEdit};
use crate::plane::Point;
use crate::rules::Stone;

/// The zoom factor of one wheel notch.
pub const ZOOM_STEP: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerButton {
    Left,
    Right,
    Middle,
}

/// A pointer event, with positions in board units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Move(Point),
    /// The pointer has left the board's area of the screen.
    Leave,
    Press(PointerButton, Point),
    Release(PointerButton, Point),
    Modifiers {
        shift: bool,
        ctrl: bool,
    },
    /// Pans so that the board point `from` moves to the screen position of `to`.
    Pan {
        from: Point,
        to: Point,
    },
    /// A wheel movement. Positive `notches` scroll up.
    Wheel {
        position: Point,
        notches: f64,
    },
    Pinch {
        position: Point,
        factor: f64,
    },
}

/// The operation that a gesture requests.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Play(Stone),
    Edit(BoardEdit),
    Ghosts(GhostEdit),
    ColouredGhosts(ColouredGhostEdit),
    /// Turns a black ghost white.
    RecolourGhost(Point),
    StartQuery(QueryKind, Stone),
    Fill(Point),
    MarkDead {
        groups: Vec<Point>,
        is_dead: bool,
    },
    Mark(Point, MarkTool),
    /// A click on a stone, which plays nothing.
    Inspect(Stone),
    /// Moves the cursor to this index in its line.
    Seek(usize),
    Reject(ActionError),
}

impl Intent {
    /// Returns the target position, for the intents whose target may differ from the pointer's position.
    pub fn get_position(&self) -> Option<Point> {
        match self {
            Intent::Play(Stone { at: position, .. }) | Intent::Ghosts(GhostEdit::Move { to: position, .. }) => {
                Some(*position)
            }
            Intent::Ghosts(GhostEdit::Add(new_ghosts)) => new_ghosts.first().copied(),
            _ => None,
        }
    }
}
