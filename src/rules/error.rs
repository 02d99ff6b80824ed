//! The error type for illegal moves.

use serde::{Deserialize, Serialize};

/// The reason that a move is illegal. Each message contains the keyword that GTP scripts match for its cause, and no
/// keyword of another cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum IllegalMove {
    #[error("that is off the board; the whole stone must be inside the edges")]
    OffBoard,
    #[error("that would overlap another stone; aim where there is more room")]
    Overlap,
    #[error("that point is occupied; choose an empty one")]
    Occupied,
    #[error("that is between the lines, off the board's points; choose a point")]
    OffLattice,
    #[error("that is suicide: no liberty would be left for the stone's own group")]
    Suicide,
    #[error("that retakes the ko at once; play elsewhere first")]
    Ko,
    #[error("that repeats an earlier board, against the ko rule; play elsewhere first")]
    Superko,
    #[error("that would flip no disc; close off a line of the other colour")]
    FlipsNothing,
    #[error("a pass is allowed only when no move would flip a disc")]
    MustFlip,
    #[error("a pass is forbidden in this game; place a stone")]
    NoPassing,
    #[error("that point is forbidden for Black: it makes two open threes")]
    DoubleThree,
    #[error("that point is forbidden for Black: it makes two fours")]
    DoubleFour,
    #[error("that point is forbidden for Black: it makes six or more in a row")]
    Overline,
    #[error("the opening rule keeps Black's second stone at least three lines from the centre")]
    Opening,
}
