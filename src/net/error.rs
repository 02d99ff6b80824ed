//! Network errors, with messages for the player.

use serde::{Deserialize, Serialize};

use super::{PROTOCOL_VERSION, limits};
use crate::game::CommandError;

/// The reason why a connection could not be established or has failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ConnectionError {
    #[error("cannot listen on {address}: {cause}; choose another address or port, or port 0 for a free one")]
    Listen { address: String, cause: String },
    #[error("the network cannot be used: {0}")]
    System(String),
    #[error("cannot resolve host name {0}; check the spelling and your connection")]
    UnresolvedName(String),
    #[error("no response from {0}; check that the host is running, and that its router lets that UDP port through")]
    Unreachable(String),
    #[error(
        "the relay answers, but the host is not at it, nor at {0}; check that the host is running and online, and that this is its present invite"
    )]
    NotAtRelay(String),
    #[error(
        "no relay answers, and there is no response from {0}; check your connection, or have the host name another relay or open its port"
    )]
    NoRelay(String),
    #[error(
        "the TLS certificate of the relay {relay} was rejected ({cause}); a self-signed one must be passed with --relay-certificate, and needs basicConstraints CA:FALSE and a subjectAltName for that host"
    )]
    RelayCertificate { relay: String, cause: String },
    #[error("that invite is stale: another game is hosted at its address; ask for the present invite")]
    FingerprintMismatch,
    #[error("the host closed the connection before admitting you; try again")]
    ClosedByPeer,
    #[error(
        "the other program speaks protocol version {peer_version}, and this one version {PROTOCOL_VERSION}; {} must upgrade lineless",
        if *.peer_version < PROTOCOL_VERSION { "the other player" } else { "you" }
    )]
    VersionMismatch { peer_version: u16 },
    #[error(transparent)]
    Closed(#[from] CloseReason),
    #[error("the other program sent {0}")]
    Violation(#[from] ProtocolViolation),
}

impl ConnectionError {
    /// Formats the error for the host's user. The `Display` text of a [`CloseReason`] addresses the guest.
    pub fn format_for_host(&self) -> String {
        match self {
            ConnectionError::Closed(CloseReason::Revoked) => {
                "their invite is an old one; send them the present one".into()
            }
            ConnectionError::Closed(CloseReason::InviteOnly) => "they knocked, and only the invite admits".into(),
            ConnectionError::Closed(CloseReason::SeatTaken) => {
                "they knocked, and the seat is taken; a new invite frees it".into()
            }
            ConnectionError::Closed(CloseReason::Busy) => "the limit on join requests is reached".into(),
            ConnectionError::ClosedByPeer => "they closed the connection".into(),
            other => other.to_string(),
        }
    }

    /// Returns whether the host is merely unreachable or has disconnected, which is not reported during retries.
    pub(super) fn is_peer_unreachable(&self) -> bool {
        matches!(
            self,
            ConnectionError::Unreachable(_)
                | ConnectionError::NotAtRelay(_)
                | ConnectionError::NoRelay(_)
                | ConnectionError::ClosedByPeer
        )
    }

    pub(super) fn from_system_error(cause: impl ToString) -> Self {
        ConnectionError::System(cause.to_string())
    }
}

/// The reason that a host sends to a guest before closing the connection.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum CloseReason {
    #[error("that invite has been withdrawn; ask the host for the new one")]
    Revoked,
    #[error("the host admits only with an invite; ask for it")]
    InviteOnly,
    #[error("the host already has a guest; if that is you, join with the invite")]
    SeatTaken,
    #[error("the host is busy with other knocks; try again in a minute, or ask for the invite")]
    Busy,
    #[error("the host did not let you in; ask for the invite")]
    Declined,
    #[error("the host did not answer your knock; try again, or ask for the invite")]
    Unanswered,
    #[error("the invite was used from another program, which has your seat now; join again to take it back")]
    Replaced,
    #[error("the host's game is too large to send; the host can delete variations, or host another")]
    TooLarge,
    #[error("the host has left the game")]
    Left,
    #[error("the game has {} watchers, which is the limit; try again later", limits::MAX_SPECTATORS)]
    SpectatorLimit,
}

/// Input that a conforming peer never sends. The receiver does not apply it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ProtocolViolation {
    #[error("data that is not in the lineless protocol")]
    UnknownProtocol,
    #[error("a message of {size} bytes, over the limit of {limit}")]
    Oversized { size: usize, limit: usize },
    #[error("a malformed message")]
    Malformed,
    #[error("a message that is invalid in the current protocol state")]
    UnexpectedMessage,
    #[error("more messages than the rate limit allows")]
    RateLimitExceeded,
    #[error("an illegal command: {0}")]
    Illegal(CommandError),
    #[error("an invalid game record: {0}")]
    InvalidRecord(String),
    #[error("a game in which move {0} breaks the rules")]
    IllegalRecord(usize),
    #[error("a move after which the two game checksums differ")]
    DigestMismatch,
    #[error("a move whose predecessors are missing")]
    MissingEntries,
}

/// The reason why a command or a chat line was not applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum RequestError {
    #[error(transparent)]
    Refused(#[from] CommandError),
    #[error(
        "the game changed before your move or request reached the host, so it was not applied; look at the board and try again"
    )]
    Stale,
    #[error("that is too large to send; a name may have {} characters, a line of chat {}, and anything else {} KiB", limits::MAX_NAME_CHARS, limits::MAX_CHAT_CHARS, limits::MAX_COMMAND_BYTES >> 10)]
    TooLarge,
    #[error("the rate limit for sending is reached; wait a moment")]
    RateLimited,
    #[error("the other player is not connected; try again when they are")]
    NotConnected,
    #[error("the link is down, and the host has not answered; look at the board when it is back")]
    Unanswered,
    #[error("this variation is not in the shared record yet, so it cannot have a comment; try again in a moment")]
    VariationNotRecorded,
}

/// The reason why a turn was not created or not applied. The game is unchanged.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TurnError {
    #[error("that message is damaged or cut short; copy all of it again, or ask your friend to send it again")]
    Damaged,
    #[error("that message is from a newer version of lineless; update this one")]
    NewerFormat,
    #[error(
        "that message is for a game that is not on this computer, or has been left; ask your friend for the invite"
    )]
    UnknownGame,
    #[error("that message was altered, or not made with this game's secret; ask your friend to send it again")]
    NotAuthentic,
    #[error("that is your own message; send it to your friend, and paste their answer")]
    Own,
    #[error("that message has been played already; ask your friend for the latest one")]
    Repeated,
    #[error(
        "that message does not fit your record ({0}); ask your friend to send the invite again, with the whole game"
    )]
    Mismatch(ProtocolViolation),
    #[error("your record is older than your friend's; copy your turn to send them your game, and they keep theirs too")]
    HostBehind,
    #[error("a message may hold at most {} KiB; connect to your friend instead", limits::MAX_TURN_BYTES >> 10)]
    TooLarge,
    #[error("there is nothing to send; your friend has all of your moves")]
    Empty,
}
