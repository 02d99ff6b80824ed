//! The errors with which a game rejects a command.

use serde::{Deserialize, Serialize};

use crate::record::{Record, SettingsError};
use crate::rules::{Colour, IllegalMove, Stone};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("the game is over; undo, or start a new one")]
    Over,
    #[error("it is {0}'s turn")]
    Turn(Colour),
    #[error("only {0} may do that; wait for your own turn")]
    NotYourSide(Colour),
    #[error("that command is not available to a player in an online game")]
    NotForPlayers,
    #[error("it is nobody's turn while dead groups are marked; accept the score, or resume play")]
    Marking,
    #[error("dead groups are marked after two passes")]
    NotMarking,
    #[error("the free board does not enforce the rules; continue from it as a game first")]
    FreeBoard,
    #[error("stones can be added and removed only on the free board; edit the board first")]
    NotFreeBoard,
    #[error("there is no stone there")]
    NoStone,
    #[error("there is no ghost there")]
    NoGhost,
    #[error("that would overlap another ghost; aim where there is more room")]
    GhostOverlap,
    #[error("{} of the stones have no liberty; remove them or make room first", .0.len())]
    NoLiberty(Vec<Stone>),
    #[error("there is no move to take back")]
    NothingToUndo,
    #[error("there is no move to redo")]
    NothingToRedo,
    #[error("that position is no longer in the game")]
    NoSuchNode,
    #[error("the start of a game cannot be deleted")]
    DeleteRoot,
    #[error("there is no such request to answer")]
    NoProposal,
    #[error("the other side's request is waiting; answer it first")]
    ProposalOpen,
    #[error("only a position of grid Go can be converted to lineless Go")]
    NotGriddedGo,
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error("that text is longer than the limit of {} bytes", Record::MAX_TEXT_BYTES)]
    TextTooLong,
    #[error("the game has reached the limit of {} nodes; delete a variation", Record::MAX_NODE_COUNT)]
    RecordFull,
}
