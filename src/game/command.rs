//! The commands that a game accepts, and the events that it emits.

use serde::{Deserialize, Serialize};

use crate::plane::Point;
use crate::record::{ClockReading, GameSettings, Mark, NodeId};
use crate::rules::{Colour, Move, Stone};

/// The issuer of a command, which determines its permissions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Actor {
    /// Acts for both sides, so its proposals take effect immediately.
    Session,
    /// Acts like `Session`, and in grid or lineless Go may play either colour at any time, as GTP requires.
    Recorder,
    /// Acts for one side of an online game.
    Player(Colour),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GameCommand {
    /// Plays a move. On the free board, a stone is added without captures, and a pass only changes the side to move.
    Play {
        colour: Colour,
        played: Move,
        clock: Option<ClockReading>,
    },
    Resign(Colour),
    /// Ends the game on time. Only the session, which owns the clocks, may issue it.
    TimeOut(Colour),
    Edit(BoardEdit),
    /// Marks the groups that cover these points as dead, or as alive.
    MarkDead {
        groups: Vec<Point>,
        dead: bool,
    },
    AcceptCount(Colour),
    /// Ends the marking phase and resumes play.
    Resume,
    Propose(Proposal),
    /// Accepts a proposal. It is repeated here so that an acceptance cannot apply to one that has replaced it.
    Agree(Proposal),
    /// Declines or withdraws the pending proposal.
    Decline,
    /// Edits the ghosts of `node`, or of the head if it is `None`.
    Ghosts {
        node: Option<NodeId>,
        edit: GhostEdit,
    },
    Annotate(Annotation),
}

impl GameCommand {
    /// Returns a `Play` command without a clock reading; the session adds one.
    pub fn from_move(colour: Colour, played_move: Move) -> Self {
        GameCommand::Play { colour, played: played_move, clock: None }
    }
}

/// A change to the free board. A stone is identified by any point that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BoardEdit {
    Add(Stone),
    RemoveStone(Point),
    RemoveGroup(Point),
    Move { from: Point, to: Point },
    Clear,
}

/// A change to the uncoloured ghosts. A ghost is identified by any point that it covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GhostEdit {
    /// Adds all of these ghosts, or none if any of them does not fit.
    Add(Vec<Point>),
    Remove(Point),
    Move {
        from: Point,
        to: Point,
    },
    Clear,
}

/// A change to the black and white ghosts. A ghost is identified by any point that it covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColouredGhostEdit {
    Add(Stone),
    Remove(Point),
    Move { from: Point, to: Point },
    Clear,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Annotation {
    Comment(NodeId, String),
    /// Replaces the node's marks.
    Marks(NodeId, Vec<Mark>),
    Name(Colour, String),
    Komi(f64),
    Promote(NodeId),
    Delete(NodeId),
}

/// A change that needs the opponent's agreement in an online game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Proposal {
    /// Undoes one step, or all steps back to the given side's last move. A player's proposal always uses that player's
    /// side, except on the free board.
    Undo(Option<Colour>),
    /// Redoes one step, or all steps until the given side's next turn.
    Redo(Option<Colour>),
    /// Moves the head to this node, to continue from it. Offline, the played line is unchanged.
    GoTo(NodeId),
    NewGame(GameSettings),
    /// Starts a game with the same settings and swapped colours.
    Rematch,
    /// Ends the game. In grid or lineless Go, it starts the marking phase instead.
    EndNow,
    /// Disables rule enforcement, so that the board can be edited.
    FreeBoard,
    /// Enables rule enforcement again, with this side to move.
    Continue(Colour),
    /// Starts a lineless game from a gridded Go position.
    CarryToPlane,
}

impl Proposal {
    /// Returns a verb phrase that describes the proposal, for use after "asks to".
    pub fn format_request(&self) -> String {
        match self {
            Proposal::Undo(_) => "take back a move".into(),
            Proposal::Redo(_) => "redo a move".into(),
            Proposal::GoTo(_) => "play on from another position".into(),
            Proposal::NewGame(settings) => format!("start a new game: {}", settings.format_title()),
            Proposal::Rematch => "play a rematch, changing colours".into(),
            Proposal::EndNow => "end the game now".into(),
            Proposal::FreeBoard => "edit the board".into(),
            Proposal::Continue(colour) => format!("play on from this board, {colour} to move"),
            Proposal::CarryToPlane => "play on without lines".into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingProposal {
    #[serde(rename = "by")]
    pub proposer: Colour,
    pub proposal: Proposal,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GameEvent {
    /// The head advanced to this node: a move, a forced pass, an edit, a resumption or the end of the game.
    Advanced(NodeId),
    /// The head moved to another existing node, for example by undo or redo.
    HeadMoved,
    /// A new game replaced the current one.
    Started {
        colours_swapped: bool,
    },
    DeadMarksChanged,
    CountAccepted(Colour),
    Proposed(PendingProposal),
    Declined(PendingProposal),
    /// The proposal was withdrawn, or the game changed before it was answered.
    Expired(PendingProposal),
    GhostsChanged,
    Annotated,
}

impl GameEvent {
    pub fn is_head_change(&self) -> bool {
        matches!(self, GameEvent::Started { .. } | GameEvent::Advanced(_) | GameEvent::HeadMoved)
    }
}
