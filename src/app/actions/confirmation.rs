//! Yes/no prompts: confirmations of local actions, and requests from a remote peer.

use super::keys::{Chord, Key};
use super::{Direction, Tool};
use crate::app::documents::{Documents, SaveConflict};
use crate::app::event_text;
use crate::app::presenter::{format_count, format_player_name};
use crate::game::{GamePhase, PendingProposal};
use crate::net::JoinRequest;
use crate::record::BuiltInBot;
use crate::rules::{Colour, Stone};
use crate::session::Session;

/// The distance of one nudge, in stone diameters at the default zoom.
const NUDGE_DISTANCE: f64 = 0.05;
const FINE_NUDGE_DISTANCE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct ConfirmationPrompt {
    /// The prompt text, which may contain untrusted user input.
    pub text: String,
    pub yes_label: &'static str,
    pub no_label: &'static str,
    /// Whether the prompt confirms a local action. A local prompt treats Enter as yes and unrelated input as no.
    /// A remote prompt accepts only Y and N, and does not block play.
    pub is_local: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromptAnswer {
    Yes,
    No,
}

/// A local action that waits for the user's confirmation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Confirmation {
    /// A placement that is held because the `confirm_stones` preference is enabled.
    Stone(Stone),
    Resign(Colour),
    EndNow {
        is_counted: bool,
    },
    SelfCapture {
        stone: Stone,
        captured_count: usize,
    },
    Delete {
        node_count: usize,
    },
    EditBoard(Tool),
    ClearBoard,
    PlayFromHere,
    ResumeBotGame {
        colour: Colour,
        bot: BuiltInBot,
    },
    QuitUnsaved {
        ends_game: bool,
    },
    /// Offers another name for a save that was refused because its file had changed.
    SaveCopy,
    LeaveOnline,
}

/// The single prompt that the next answer applies to.
#[derive(Clone, Debug)]
pub enum PendingPrompt {
    Local(Confirmation),
    Proposal(PendingProposal),
    JoinRequest(JoinRequest),
}

impl Confirmation {
    /// Returns an offer to resume the newly opened game, if it is unfinished and was played against a built-in bot.
    pub fn create_resume_offer(session: &Session) -> Option<Self> {
        let record = session.game().record();
        let colour = Colour::BOTH
            .into_iter()
            .find(|side| record.info.bots[side.opponent()].is_none() && record.info.bots[*side].is_some())?;
        let is_unfinished = session.game().get_state().phase == GamePhase::Playing && record.get_sgf_result().is_none();
        let bot = record.info.bots[colour]
            .filter(|_| is_unfinished && !session.seats.has_computer() && session.get_online_status().is_none())?;
        Some(Self::ResumeBotGame { colour, bot })
    }

    /// Returns whether the confirmation is cancelled when the cursor moves to another node.
    pub fn depends_on_position(self) -> bool {
        matches!(self, Self::Stone(_) | Self::SelfCapture { .. } | Self::Delete { .. } | Self::PlayFromHere)
    }

    fn format_text_and_yes_label(self, session: &Session, documents: &Documents) -> (String, &'static str) {
        match self {
            Self::Stone(_) => ("Play here? The arrow keys nudge the stone, and with Shift by less.".into(), "Play"),
            Self::Resign(colour) => (format!("Resign the game for {colour}?"), "Resign"),
            Self::EndNow { is_counted: true } => ("End the game now, and score it?".into(), "End it"),
            Self::EndNow { is_counted: false } => ("End the game now, as it stands?".into(), "End it"),
            Self::SelfCapture { captured_count, .. } => {
                let captured_count = format_count(captured_count, "stone");
                (format!("This move leaves {captured_count} of your own with no liberty, to be captured."), "Play it")
            }
            Self::Delete { node_count: 1 } => ("Delete this move for good?".into(), "Delete"),
            Self::Delete { node_count } => {
                (format!("Delete this move and the {} after it for good?", node_count - 1), "Delete")
            }
            Self::EditBoard(_) => ("Pause the game and edit the board?".into(), "Edit"),
            Self::ClearBoard => ("Pause the game and remove every stone?".into(), "Clear"),
            Self::ResumeBotGame { colour, bot } => {
                let bot = event_text::format_seat(&bot.into(), session.game().get_settings().rules.to_game_kind());
                (format!("This game is unfinished. Go on with {bot} as {colour}?"), "Go on")
            }
            Self::PlayFromHere => ("This is not the current position. Ask to play on from here?".into(), "Ask"),
            Self::LeaveOnline => (
                "Leave this online game for good? You keep the record, but can no longer send or receive moves.".into(),
                "Leave for good",
            ),
            Self::SaveCopy => (documents.conflict().map(describe_conflict).unwrap_or_default(), "Save a copy"),
            Self::QuitUnsaved { .. } => {
                let cause = session.autosave.get_error().map(|cause| format!(": {cause}")).unwrap_or_default();
                (
                    format!("The game is not saved{cause}. Save it elsewhere first, or lose its latest changes."),
                    "Quit anyway",
                )
            }
        }
    }
}

fn describe_conflict(conflict: &SaveConflict) -> String {
    let [name, copy_name] =
        [&conflict.path, &conflict.copy_path].map(|path| path.file_name().unwrap_or_default().display());
    format!("{name} was changed by another program or window. Save as {copy_name} instead? To replace it, use Save as.")
}

impl PendingPrompt {
    pub fn find_prompt(confirmation: Option<Confirmation>, session: &Session) -> Option<Self> {
        let proposal = || {
            session
                .game()
                .transient_state()
                .proposal
                .clone()
                .filter(|open_proposal| session.seats.get_own_colour() == Some(open_proposal.proposer.opponent()))
                // The guest's answer may be on its way to the host, which takes days by message.
                .filter(|_| !session.is_awaiting_host())
        };
        confirmation
            .map(Self::Local)
            .or_else(|| proposal().map(Self::Proposal))
            .or_else(|| session.get_join_request().cloned().map(Self::JoinRequest))
    }

    pub fn build_prompt(&self, session: &Session, documents: &Documents) -> ConfirmationPrompt {
        let ((text, yes_label), no_label) = match self {
            Self::Local(offer @ Confirmation::ResumeBotGame { .. }) => {
                (offer.format_text_and_yes_label(session, documents), "Just look")
            }
            Self::Local(confirmation) => (confirmation.format_text_and_yes_label(session, documents), "Cancel"),
            Self::Proposal(PendingProposal { proposer: by, proposal }) => {
                let requester_name = format_player_name(session.game().record(), *by);
                (
                    (
                        format!("{requester_name} asks to {}.", event_text::describe_proposal(proposal, by.opponent())),
                        "Agree",
                    ),
                    "Decline",
                )
            }
            Self::JoinRequest(JoinRequest { name, peer_address: from, code }) => {
                let requester_name = if name.is_empty() { "Somebody" } else { name };
                let text = format!(
                    "{requester_name} knocks from {}. Does their screen show the check code {code}?",
                    from.ip()
                );
                ((text, "Yes, let them in"), "Turn away")
            }
        };
        ConfirmationPrompt { text, yes_label, no_label, is_local: matches!(self, Self::Local(_)) }
    }

    /// Returns the unconfirmed stone, and the direction and distance by which `chord` nudges it.
    pub fn get_nudge(&self, chord: Chord) -> Option<(Stone, Direction, f64)> {
        let Self::Local(Confirmation::Stone(stone)) = *self else { return None };
        let direction = match chord.key {
            Key::Left => Direction::Left,
            Key::Right => Direction::Right,
            Key::Up => Direction::Up,
            Key::Down => Direction::Down,
            _ => return None,
        };
        Some((stone, direction, if chord.shift { FINE_NUDGE_DISTANCE } else { NUDGE_DISTANCE }))
    }

    pub fn parse_answer(&self, chord: Chord) -> Option<PromptAnswer> {
        let is_local = matches!(self, Self::Local(_));
        match chord.normalise().key {
            _ if chord.ctrl || (chord.shift && !is_local) => None,
            Key::Char('y') => Some(PromptAnswer::Yes),
            Key::Enter if is_local => Some(PromptAnswer::Yes),
            Key::Char('n') => Some(PromptAnswer::No),
            Key::Escape if is_local => Some(PromptAnswer::No),
            _ => None,
        }
    }
}
