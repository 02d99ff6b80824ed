//! The events that a session emits to a front end. `app::event_text` formats them.

use std::path::PathBuf;

use super::Seat;
use crate::bot::RatedMove;
use crate::engine::EngineError;
use crate::game::{CommandError, GameEvent};
use crate::net::{
    ChatLine, ConnectionError, MatchOptions, ParseAddressError, RequestError, TurnError, UpnpError, VerificationCode,
};
use crate::record::NodeId;
use crate::rules::{Colour, Move};
use crate::storage::StorageError;

#[derive(Clone, Debug, PartialEq)]
pub enum SessionEvent {
    Game(GameEvent),
    /// The result of [`super::Session::request_hint`], best move first.
    Hint(Vec<RatedMove>),
    /// The review of the line that ends at this node has been written to the record.
    Reviewed(NodeId),
    /// The host has rejected this guest's command.
    Rejected(RequestError),
    /// A chat line from another computer.
    Chat(ChatLine),
    /// A bot or engine failed. Unless bots move on request, its seat has been reassigned to a human.
    SeatFailed(SeatFailure),
    Exported(PathBuf),
    /// Joining failed, or the connection has ended permanently. The session is offline again.
    Disconnected(ConnectionError),
    Notice(SessionNotice),
    Warning(SessionWarning),
}

impl SessionEvent {
    pub fn is_warning(&self) -> bool {
        matches!(self, Self::Rejected(_) | Self::SeatFailed(_) | Self::Disconnected(_) | Self::Warning(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum SessionNotice {
    /// Two programs reached the move limit, so the game is scored.
    MoveLimitReached,
    /// Two programs could not agree on the dead stones, so the strongest bot marked them.
    Disputed,
    /// The bot of this colour has unmarked its living stones.
    ObjectsToMarks(Colour),
    /// The bot of this colour has marked the dead stones that determine the winner again.
    InsistsOnMarks(Colour),
    AutosaveRecovered,
    GuestJoined,
    GuestLost,
    GuestLeft,
    /// The local user has put the online game aside.
    Suspended,
    PeerSuspended,
    /// A pasted turn has been applied.
    TurnReceived,
    JoinRequested(VerificationCode),
    /// This guest has joined a game that it was not playing before.
    Seated(MatchOptions),
    Reconnecting,
    Reconnected,
    /// A host whose process was killed has resumed with the same invite.
    HostingResumed,
    PortOpened,
    /// This spectator has joined a game that it was not watching before.
    Spectating,
    /// The chat now includes the lines that spectators sent during the game.
    SpectatorChatReleased,
}

/// A non-fatal failure. Each `String` is the message of a storage error.
#[derive(Clone, Debug, PartialEq)]
pub enum SessionWarning {
    Storage(String),
    Autosave(SessionError),
    InviteNotSaved(String),
    Error(SessionError),
    ConnectionNotResumed(SessionError),
    JoinRejected(ConnectionError),
    GuestDropped(ConnectionError),
    GuestMoveRejected(CommandError),
    HostUnsaved,
    HostDiffers,
    /// A command in the guest's turn was not applied, because the game had changed since it was made.
    TurnCrossed,
    ConnectionDown(ConnectionError),
    PortNotOpen(UpnpError),
}

/// A bot or an engine could not move.
#[derive(Clone, Debug, PartialEq)]
pub struct SeatFailure {
    pub colour: Colour,
    pub seat: Seat,
    pub cause: FailureCause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FailureCause {
    Engine(EngineError),
    Illegal(Move, CommandError),
    Panic,
}

/// The reason why a session operation failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SessionError {
    Game(#[from] CommandError),
    BotsTurn(Colour),
    Online,
    Offline,
    Spectating,
    PresentationNotAllowed,
    NoFollowers,
    LiveGame,
    NoSavedConnection,
    CorruptLinkFile,
    UnsavedOnlineGame,
    Panic,
    /// The message of a storage error.
    Storage(String),
    Connection(#[from] ConnectionError),
    Unsent(RequestError),
    Turn(#[from] TurnError),
    Address(#[from] ParseAddressError),
}

impl From<StorageError> for SessionError {
    fn from(error: StorageError) -> Self {
        SessionError::Storage(error.to_string())
    }
}

impl From<RequestError> for SessionError {
    fn from(request_error: RequestError) -> Self {
        if let RequestError::Refused(command_error) = request_error {
            SessionError::Game(command_error)
        } else {
            SessionError::Unsent(request_error)
        }
    }
}
