//! The messages and errors that the application shows to the player, and their text.

use std::fmt::{self, Display};

use crate::app::PlacementMode;
use crate::app::board_state::{BoardContext, PresentationEvent};
use crate::game::{CommandError, GameEvent, PendingProposal};
use crate::record::{GameResult, NodeId, NodeStep};
use crate::rules::lineless::PlacementError;
use crate::rules::{Colour, IllegalMove, Move};
use crate::session::SessionError;

/// The reason why a requested action was rejected.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ActionError {
    #[error(transparent)]
    Denied(#[from] SessionError),
    #[error("{0}")]
    Placement(PlacementError),
    #[error("{0}")]
    OnStone(IllegalMove),
    /// No anchor is under the pointer. The tuple counts the stone and edge anchors that the placement still needs.
    #[error("{}", get_anchor_prompt(*.0, *.1).unwrap_or("an anchor is a stone, a ghost or an edge"))]
    NoAnchor(PlacementMode, (usize, usize)),
    #[error("there is nothing to touch near here")]
    NoTangentPoint,
    #[error("no room for another ghost was found here")]
    NoRoomForGhost,
    #[error("pick another group of the same colour")]
    InvalidSecondGroup,
    #[error("this is not the current position")]
    CursorNotAtHead,
}

impl From<CommandError> for ActionError {
    fn from(error: CommandError) -> Self {
        ActionError::Denied(error.into())
    }
}

/// A notification for the player. `return_key` is the key that returns to the live game.
#[derive(Clone, Debug, PartialEq)]
pub enum StatusMessage {
    Passed(Colour),
    ForcedPass(Colour),
    MovedUnseen { colour: Colour, return_key: String },
    EndedUnseen { result: GameResult, return_key: String },
    ProposalDeclined(PendingProposal),
    ProposalExpired(PendingProposal),
    BotSeated { title: String, colour: Colour, key: String },
    NoHint,
    NoAtari,
    NoLibertyLacksGhost,
    RegionCapacity { stone_count: usize, is_exact: bool, is_additional: bool },
    MistakesFound(usize),
    VariationSaved { return_key: String },
    ProblemSaved(usize),
    LastProblem,
    Copied,
    MovesCopied(&'static str),
    TurnCopied,
    Joining,
    Presentation(PresentationEvent),
}

impl StatusMessage {
    /// Returns the message for an `event` that the player could not otherwise see. Call it before the board state is
    /// synchronised with the event.
    pub fn from_event(event: &GameEvent, context: BoardContext, return_key: String) -> Option<Self> {
        match event {
            GameEvent::Advanced(node) => Self::from_step(*node, context, return_key),
            GameEvent::Declined(proposal) if Some(proposal.proposer) == context.session.seats.get_own_colour() => {
                Some(Self::ProposalDeclined(proposal.clone()))
            }
            GameEvent::Expired(proposal) => Some(Self::ProposalExpired(proposal.clone())),
            _ => None,
        }
    }

    fn from_step(node: NodeId, context: BoardContext, return_key: String) -> Option<Self> {
        let session = context.session;
        let record = context.session.game().record();
        let step = record.contains(node).then(|| record[node].step())?;
        let is_visible = context.board_state.is_live() && context.cursor.is_tracking_head();
        if let NodeStep::End(result) = step {
            return (!is_visible).then(|| Self::EndedUnseen { result: (**result).clone(), return_key });
        }
        let (colour, played_move) = step.get_move()?;
        if !is_visible && session.seats.is_human(colour.opponent()) && !session.seats.is_human(colour) {
            return Some(Self::MovedUnseen { colour, return_key });
        }
        (played_move == Move::Pass && record.settings.rules.get_description().is_go).then_some(Self::Passed(colour))
    }

    /// Returns whether the message reports an unseen change to the live game, and therefore plays a sound.
    pub fn is_alert(&self) -> bool {
        matches!(self, Self::MovedUnseen { .. } | Self::EndedUnseen { .. })
    }
}

impl Display for StatusMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Passed(colour) => write!(f, "{colour} passes"),
            Self::ForcedPass(colour) => write!(f, "{colour} has no move, and passes"),
            Self::MovedUnseen { colour, return_key } => {
                write!(f, "{colour} has moved; {return_key} goes back to the game")
            }
            Self::EndedUnseen { result, return_key } => {
                write!(f, "The game is over: {result}; {return_key} goes back to it")
            }
            Self::ProposalDeclined(proposal) => {
                write!(f, "{} does not agree to {}", proposal.proposer.opponent(), proposal.proposal.format_request())
            }
            Self::ProposalExpired(proposal) => {
                write!(f, "The request to {} has expired", proposal.proposal.format_request())
            }
            Self::BotSeated { title, colour, key } => write!(f, "{title} plays {colour}; {key} chooses another"),
            Self::NoHint => write!(f, "There is no move to suggest here"),
            Self::NoAtari => write!(f, "No group is in atari"),
            Self::NoLibertyLacksGhost => write!(f, "No liberty has room for another ghost"),
            Self::RegionCapacity { stone_count: stones, is_exact, is_additional } => {
                let stones = format_count(*stones, if *is_additional { "more stone" } else { "stone" });
                write!(f, "Room for {}{stones}", if *is_exact { "" } else { "at least " })
            }
            Self::MistakesFound(0) => write!(f, "The review found no big mistake"),
            Self::MistakesFound(move_count) => {
                write!(f, "The review found {}", format_count(*move_count, "mistake"))
            }
            Self::VariationSaved { return_key } => write!(f, "Kept as a variation; {return_key} goes back to the game"),
            Self::ProblemSaved(number) => write!(f, "Kept as your problem {number}; it is under Learn, My problems"),
            Self::LastProblem => write!(f, "That was the last problem"),
            Self::Copied => write!(f, "The game is copied; paste it into a message, or onto another board"),
            Self::MovesCopied(format_name) => write!(f, "The moves are copied as {format_name}, for other programs"),
            Self::Presentation(PresentationEvent::Started(colour)) => {
                write!(f, "{colour} leads the review, and your board follows")
            }
            Self::Presentation(PresentationEvent::Ended) => write!(f, "The shared review has ended"),
            Self::TurnCopied => write!(f, "Your turn is copied; send it by any messenger or by mail"),
            Self::Joining => write!(f, "Joining the game"),
        }
    }
}

/// Returns the prompt for the next anchor of `placement`, given the `missing_counts` of stones and edges.
pub fn get_anchor_prompt(placement: PlacementMode, missing_counts: (usize, usize)) -> Option<&'static str> {
    Some(match (missing_counts, placement) {
        ((0, 0), _) => return None,
        ((1.., 1..), _) => "Pick a stone and an edge",
        ((1, 0), PlacementMode::TwoStones) => "Pick a second stone",
        ((0, 1), PlacementMode::TwoEdges) => "Pick a second edge",
        ((1.., 0), _) => "Pick a stone",
        ((0, 1..), _) => "Pick an edge",
    })
}

pub fn capitalise_first(text: impl Display) -> String {
    let mut text = text.to_string();
    if let Some(first_letter) = text.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    text
}

/// Formats `count` with the singular or plural of `noun`: `1 stone`, `2 stones`.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
