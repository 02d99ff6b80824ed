//! The command log of a game. The host numbers its entries, and each side stores the part that the other may lack.
//! A connection and a [`Turn`] deliver the same entries and requests.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::message::HostMessage;
use super::snapshot::GameSnapshot;
use super::turn::{Recipient, Turn};
use super::{PendingRequest, RequestId};
use crate::game::{Annotation, Game, GameCommand, GamePhase};
use crate::net::{TurnError, limits};
use crate::rules::Colour;

/// The session stores this on disk, so the serialised names of every type in it are stored data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CommandLog {
    Host(HostLog),
    Guest(GuestLog),
}

/// Which player must act next, from the local player's point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnStatus {
    Local,
    /// The local player has acted, and has neither copied the turn nor been connected since.
    Unsent,
    Remote,
    Over,
}

impl TurnStatus {
    pub fn awaits_local_player(self) -> bool {
        matches!(self, Self::Local | Self::Unsent)
    }
}

impl CommandLog {
    pub fn get_recipient(&self) -> Recipient {
        match self {
            Self::Host(_) => Recipient::Host,
            Self::Guest(_) => Recipient::Guest,
        }
    }

    /// Fails with `Repeated` if `turn` has nothing that this log lacks.
    pub fn check_is_new(&self, turn: &Turn) -> Result<(), TurnError> {
        match self {
            Self::Host(log) => log.check_is_new(turn),
            Self::Guest(log) => log.check_is_new(turn),
        }
    }

    /// Discards the data that depends on the position, after the game was changed without this log.
    pub fn invalidate(&mut self) {
        match self {
            Self::Host(log) => log.invalidate(),
            Self::Guest(log) => log.prediction = None,
        }
    }

    pub fn get_turn_status(&self, game: &Game, own_colour: Colour) -> TurnStatus {
        let state = game.get_state();
        let transient_state = game.transient_state();
        let must_act = match (&transient_state.proposal, state.phase) {
            _ if matches!(self, Self::Guest(log) if log.has_unpredicted_request()) => false,
            (Some(proposal), _) => proposal.proposer != own_colour,
            (None, GamePhase::Playing) => state.to_move == own_colour,
            (None, GamePhase::Marking) => !transient_state.accepted[own_colour],
            (None, GamePhase::Free | GamePhase::Over) => false,
        };
        match self {
            _ if must_act => TurnStatus::Local,
            Self::Host(log) if log.has_unsent_command() => TurnStatus::Unsent,
            Self::Guest(log) if log.has_unsent_command() => TurnStatus::Unsent,
            _ if state.phase == GamePhase::Over => TurnStatus::Over,
            _ => TurnStatus::Remote,
        }
    }
}

/// A sequence number is the number of entries that precede a state of the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HostLog {
    /// The sequence number before the first of `entries`.
    pub(super) start: u64,
    /// The entries that the guest has not acknowledged. There are at most [`limits::MAX_LOG_ENTRIES`].
    pub(super) entries: Vec<HostMessage>,
    /// The number of trailing `entries` that have been neither sent nor copied.
    pub(super) unsent_count: usize,
    /// The highest sequence number that the guest has reported.
    acknowledged: u64,
    /// The sequence number at which the current game started.
    pub(super) game_start: u64,
    /// The ids of the latest applied requests, oldest first. There are at most [`limits::MAX_PENDING_REQUESTS`].
    pub(super) applied_requests: Vec<RequestId>,
}

impl HostLog {
    pub(super) fn get_end(&self) -> u64 {
        self.start.saturating_add(self.entries.len() as u64)
    }

    /// Returns whether `entries` has everything that the guest may lack.
    pub(super) fn is_complete(&self) -> bool {
        self.acknowledged >= self.start
    }

    pub(super) fn append_entry(&mut self, entry: HostMessage, is_sent: bool) {
        if let (Some(HostMessage::HostCommand(earlier, _)), HostMessage::HostCommand(later, _)) =
            (self.entries.last(), &entry)
            && self.unsent_count > 0
            && replaces_command(later, earlier)
        {
            self.entries.pop();
            self.unsent_count -= 1;
        }
        self.entries.push(entry);
        self.unsent_count = if is_sent { 0 } else { self.unsent_count + 1 };
        self.remove_entries_before(self.get_end().saturating_sub(limits::MAX_LOG_ENTRIES as u64));
    }

    pub(super) fn record_applied_request(&mut self, id: RequestId) {
        self.applied_requests.push(id);
        self.applied_requests.drain(..self.applied_requests.len().saturating_sub(limits::MAX_PENDING_REQUESTS));
    }

    pub(super) fn acknowledge_entries(&mut self, sequence: u64) {
        self.acknowledged = self.acknowledged.max(sequence.min(self.get_end()));
        self.remove_entries_before(self.acknowledged);
    }

    /// Records a change that no entry describes, so that the next turn carries the whole game.
    pub(super) fn invalidate(&mut self) {
        self.restart_after(self.get_end());
    }

    /// Empties the log, and continues with a sequence number above `sequence`.
    pub(super) fn restart_after(&mut self, sequence: u64) {
        self.start = sequence.saturating_add(1);
        self.entries.clear();
        self.unsent_count = 0;
    }

    /// Returns whether an entry after `sequence` confirms or rejects the request with `request_id`.
    pub(super) fn has_answer(&self, request_id: RequestId, sequence: u64) -> bool {
        self.entries.iter().skip(sequence.saturating_sub(self.start) as usize).any(
            |entry| matches!(entry, HostMessage::Confirmed { id, .. } | HostMessage::Rejected(id, _) if *id == request_id),
        )
    }

    pub(super) fn check_is_new(&self, turn: &Turn) -> Result<(), TurnError> {
        let Turn::Requests { sequence, requests } = turn else { return Err(TurnError::Own) };
        let is_new =
            *sequence >= self.acknowledged && requests.iter().any(|request| !self.has_answer(request.id, *sequence));
        if is_new { Ok(()) } else { Err(TurnError::Repeated) }
    }

    fn has_unsent_command(&self) -> bool {
        self.entries.iter().rev().take(self.unsent_count).any(|entry| matches!(entry, HostMessage::HostCommand(..)))
    }

    fn remove_entries_before(&mut self, sequence: u64) {
        self.entries.drain(..sequence.saturating_sub(self.start) as usize);
        self.start = self.start.max(sequence);
        self.unsent_count = self.unsent_count.min(self.entries.len());
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GuestLog {
    /// The number of the host's entries that the guest has applied.
    pub(super) sequence: u64,
    /// The requests that the host has not answered, oldest first.
    pub(super) requests: VecDeque<PendingRequest>,
    /// The number of trailing `requests` that have been neither sent nor copied.
    pub(super) unsent_count: usize,
    pub(super) prediction: Option<Prediction>,
}

/// A disconnected guest applies its requests without waiting, and rolls them back when the host's entries arrive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Prediction {
    /// The game at [`GuestLog::sequence`].
    pub confirmed_game: GameSnapshot,
    /// The number of leading requests that the guest's game reflects.
    pub request_count: usize,
}

impl GuestLog {
    pub(super) fn get_predicted_count(&self) -> usize {
        self.prediction.as_ref().map_or(0, |prediction| prediction.request_count)
    }

    pub(super) fn has_unpredicted_request(&self) -> bool {
        self.requests.len() > self.get_predicted_count()
    }

    /// Removes the last request if it is unsent and `command` makes it redundant.
    pub(super) fn remove_replaced_request(&mut self, command: &GameCommand) {
        if self.unsent_count > 0 && self.requests.pop_back_if(|last| replaces_command(command, &last.command)).is_some()
        {
            self.unsent_count -= 1;
            if let Some(prediction) = &mut self.prediction {
                prediction.request_count = prediction.request_count.min(self.requests.len());
            }
        }
    }

    pub(super) fn check_is_new(&self, turn: &Turn) -> Result<(), TurnError> {
        match turn {
            Turn::Requests { .. } => Err(TurnError::Own),
            _ if turn.get_progress() <= self.sequence => Err(TurnError::Repeated),
            _ => Ok(()),
        }
    }

    /// A name does not count, because a guest sets it automatically on joining.
    fn has_unsent_command(&self) -> bool {
        let mut unsent_requests = self.requests.iter().rev().take(self.unsent_count);
        unsent_requests.any(|request| !matches!(request.command, GameCommand::Annotate(Annotation::Name(..))))
    }
}

/// Returns whether `later` overwrites all that `earlier` changed. Typing submits one such command for each keystroke.
fn replaces_command(later: &GameCommand, earlier: &GameCommand) -> bool {
    let (GameCommand::Annotate(later), GameCommand::Annotate(earlier)) = (later, earlier) else { return false };
    match (later, earlier) {
        (Annotation::Comment(later_node, _), Annotation::Comment(earlier_node, _)) => later_node == earlier_node,
        (Annotation::Name(..), Annotation::Name(..)) => true,
        _ => false,
    }
}
