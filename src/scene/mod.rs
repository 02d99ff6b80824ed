//! The scene: a description of what to draw, in board units, shared by the window, the terminal and image export.

mod heatmap;
pub mod paint;

use std::sync::Arc as Shared;

pub use heatmap::{AnalysisOverlay, Heatmap, MoveGrade};

use crate::plane::{Arc, Edge, Point};
use crate::record::{Mark, MarkSymbol};
use crate::rules::{Colour, PerColour, Surface, TerritoryRegion};

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The layer that all scenes of one position share. A frontend may cache its rendering while the `Arc` is
    /// unchanged.
    pub static_layer: Shared<StaticLayer>,
    pub dynamic_layer: DynamicLayer,
}

/// The part of a scene that depends only on the position and the enabled overlays.
#[derive(Clone, Debug, PartialEq)]
pub struct StaticLayer {
    pub surface: Surface,
    pub size: usize,
    /// Whether to draw the faint lattice on the plane.
    pub show_lattice: bool,
    pub stones: Vec<SceneStone>,
    /// The lines between the centres of connected stones, on the plane.
    pub links: Vec<SceneLink>,
    pub ghosts: Vec<Point>,
    /// Whether to shade the area where a centre cannot be placed: within 1 of a stone's centre or 0.5 of an edge.
    pub show_blocked_area: bool,
    pub territory: Vec<TerritoryRegion>,
    pub analysis: AnalysisOverlay,
    pub markers: Vec<Marker>,
    /// The marks that users added to the record.
    pub marks: Vec<Mark>,
    /// The text for an exported image, which has no side panel.
    pub caption: Caption,
}

/// The part of a scene that depends on the pointer, the keyboard cursor or other transient state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DynamicLayer {
    pub preview: Option<StonePreview>,
    /// The free arcs of the hovered group.
    pub liberty_arcs: Vec<Arc>,
    /// The links that the previewed stone would make.
    pub links: Vec<SceneLink>,
    /// The links from the previewed stone to the groups that one further stone could join to it.
    pub possible_links: Vec<SceneLink>,
    /// The edges that the previewed stone would touch, or that are anchors.
    pub edges: Vec<Edge>,
    pub markers: Vec<Marker>,
    /// A short message next to a board position, such as why a move is illegal or what it would capture or gain.
    pub callout: Option<Callout>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneStone {
    pub colour: Colour,
    pub position: Point,
    pub is_dead: bool,
    pub number: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneLink {
    pub colour: Colour,
    pub from: Point,
    pub to: Point,
}

/// The stone that a click would place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StonePreview {
    pub position: Point,
    /// The stone's colour, or `None` for a ghost.
    pub colour: Option<Colour>,
    pub is_illegal: bool,
}

/// A marker that the program draws at one position.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub position: Point,
    pub kind: MarkerKind,
    /// The colour of the stone under the marker, if any, used to select a contrasting colour.
    pub stone_colour: Option<Colour>,
}

impl Marker {
    pub fn new(position: Point, kind: MarkerKind, stone_colour: Option<Colour>) -> Self {
        Self { position, kind, stone_colour }
    }

    /// Returns a marker of `kind` at each of `positions`.
    pub fn from_positions(
        positions: &[Point],
        kind: MarkerKind,
        stone_colour: Option<Colour>,
    ) -> impl Iterator<Item = Self> {
        positions.iter().map(move |&position| Self::new(position, kind.clone(), stone_colour))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum MarkerKind {
    LastMove,
    /// Marks each stone of a group that one move can capture.
    Atari,
    /// Marks each stone of a group that is proven safe.
    Safe,
    Eye,
    /// Marks an area that may become an eye.
    PossibleEye,
    /// A hypothetical stone of this colour.
    ColouredGhost(Colour),
    /// The hypothetical stone that a click would place.
    NewColouredGhost(Colour),
    /// Marks the position of a stone that hypothetical stones capture.
    CapturedByGhost(Colour),
    /// Marks an uncoloured ghost that a hypothetical stone overlaps.
    BlockedGhost,
    /// One of the discs that make up a vital area.
    Vital {
        radius: f64,
    },
    /// Marks a hole that fits a stone exactly, which is too small to see in the blocked-area shading.
    ExactHole,
    /// Marks the gap between two stones that appear to touch but do not. `towards` is the centre of one of them.
    NearMiss {
        towards: Point,
    },
    /// Marks a point that is forbidden to the side to move.
    Forbidden,
    /// Marks each stone of the winning row.
    Winning,
    /// Marks each stone of the hovered group.
    Highlighted,
    Liberty,
    /// Marks a point where the previewed stone would touch another stone.
    Contact,
    /// Marks each stone that the previewed move would capture or flip.
    PendingCapture,
    /// Marks the mover's own stones that the move would lose, and stones that have no liberty.
    Endangered,
    /// A stone that would capture the hovered group. `number` is its move number in a longer sequence.
    Capturing {
        colour: Colour,
        number: Option<usize>,
    },
    /// A move that was sent and is not yet confirmed.
    Pending(Colour),
    /// Marks a ghost that is not shared with peers.
    Private,
    /// The position of the presenter's pointer.
    Presenter,
    Anchor,
    KeyboardCursor,
    /// Marks a legal move, as advice.
    Valid,
    /// Marks a bot's suggested move, with its optional evaluation.
    Advised {
        value: Option<String>,
    },
    /// Marks one of the best moves in an analysis.
    Candidate {
        letter: String,
        value: String,
        grade: MoveGrade,
    },
    /// A proposed stone that is not on the board. `number` is its move number in a variation.
    Proposed {
        colour: Colour,
        number: Option<usize>,
    },
    /// Marks a move that the review flagged as a mistake.
    Mistake,
    /// Marks a recent move with the grade of its loss.
    Loss(MoveGrade),
    /// Marks the first move of another variation from this position.
    Variation(MarkSymbol),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Callout {
    pub position: Point,
    pub text: String,
    pub is_warning: bool,
}

/// The caption of an exported image. It contains arbitrary, unsanitised user text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    pub names: PerColour<String>,
    /// The move number, such as `Move 12`, or the game's result.
    pub status: String,
    pub comment: String,
}
