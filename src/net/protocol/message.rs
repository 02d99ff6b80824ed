//! The protocol messages. Any change to the encoding of these types, or of a command, requires a new protocol version.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::chat::ChatLine;
use super::codec;
use super::presentation::{PresentationUpdate, PresentedVariation, PresenterRole};
use super::snapshot::{GameDigest, GameSnapshot};
use super::verification_code::{Commitment, Nonce};
use crate::game::{Actor, Annotation, GameCommand, GameEvent};
use crate::net::{CloseReason, RequestError, Secret, limits};
use crate::record::ClockReading;
use crate::rules::Colour;
use crate::sanitize::sanitize_char;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GuestMessage {
    Authenticate(Secret),
    JoinRequest {
        commitment: Commitment,
        name: String,
    },
    RevealNonce(Nonce),
    Request(GuestRequest),
    Chat(String),
    Assistance(DeclaredAssistance),
    Leave,
    Spectate {
        secret: Secret,
        name: String,
    },
    Presentation(PresentationUpdate),
    /// The guest has reached this sequence number of the host's log.
    Acknowledge(u64),
    /// The guest has put the game aside, and will reconnect when it is opened again.
    Suspend,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HostMessage {
    Challenge(Nonce),
    /// Accepts a join request, and carries the secret for reconnecting.
    Admitted(Secret),
    Close(CloseReason),
    /// The full game, the ids of the latest requests that the host has applied, and the sequence number of its log.
    /// It is sent once for each connection.
    Welcome(MatchOptions, GameSnapshot, Vec<RequestId>, u64),
    /// A command that the host has submitted and applied.
    HostCommand(GameCommand, GameDigest),
    Confirmed {
        id: RequestId,
        clock: Option<ClockReading>,
        digest: GameDigest,
    },
    Rejected(RequestId, RequestError),
    /// The time elapsed in the current turn. The record contains the clock readings of the earlier turns.
    ElapsedTime(Duration),
    Chat(String),
    Assistance(DeclaredAssistance),
    /// The host could not save the change that it has just sent.
    SaveFailed,
    /// A command by either player. It is sent only to spectators.
    PlayerCommand(Actor, GameCommand, GameDigest),
    /// A chat line with its author. The host's own lines reach the guest as `Chat` instead.
    ForwardedChat(ChatLine),
    /// The chat history, which replaces the receiver's log.
    ChatLog(Vec<ChatLine>),
    Spectators(Vec<String>),
    Presentation(PresentationUpdate),
    Variation(PresentedVariation, GameDigest),
    /// The host has put the game aside. The guest keeps reconnecting.
    Suspend,
}

/// A random number, so that it stays unique across restarts of the guest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestId(pub(in crate::net) u64);

/// A guest's command, with the game revision at which it was submitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GuestRequest {
    pub id: RequestId,
    pub revision: u64,
    pub command: GameCommand,
}

/// The options that the host has chosen in addition to the game settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchOptions {
    pub host: Colour,
    pub aids: AllowedAssistance,
}

impl MatchOptions {
    pub fn get_guest_colour(self) -> Colour {
        self.host.opponent()
    }

    pub fn get_colour_of(self, presenter: PresenterRole) -> Colour {
        if presenter == PresenterRole::Host { self.host } else { self.get_guest_colour() }
    }

    /// Returns the options after `events`, which swap the colours if they start a rematch.
    pub(super) fn apply_events(self, events: &[GameEvent]) -> Self {
        if events.contains(&GameEvent::Started { colours_swapped: true }) {
            Self { host: self.get_guest_colour(), ..self }
        } else {
            self
        }
    }
}

/// The assistance that both players may use during the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AllowedAssistance {
    /// Allows hints and advisers.
    pub advice: bool,
    /// Allows the overlays for liberties, ataris, life and territory.
    pub reading: bool,
    /// Allows playing out a private variation.
    pub scratch: bool,
}

impl AllowedAssistance {
    pub const ALL: AllowedAssistance = AllowedAssistance { advice: true, reading: true, scratch: true };
    pub const NONE: AllowedAssistance = AllowedAssistance { advice: false, reading: false, scratch: false };
}

impl fmt::Display for AllowedAssistance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labelled_flags = [(self.advice, "hints"), (self.reading, "reading aids"), (self.scratch, "trying lines")];
        let allowed: Vec<_> =
            labelled_flags.into_iter().filter_map(|(is_allowed, name)| is_allowed.then_some(name)).collect();
        if allowed.is_empty() { f.write_str("no aids") } else { write!(f, "{} allowed", allowed.join(", ")) }
    }
}

/// The assistance that a player declares. It cannot be verified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeclaredAssistance {
    #[default]
    None,
    /// The player has requested a hint from a bot in this game.
    Hints,
    Adviser,
    /// A bot or an engine plays the player's moves.
    Computer,
}

/// The connection status of the peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PeerStatus {
    /// The peer has not connected yet.
    Waiting,
    Connected,
    Lost,
}

/// Fails with `TooLarge` if `command`, or a name in it, exceeds its size limit.
pub fn check_command_size(command: &GameCommand) -> Result<(), RequestError> {
    let is_long_name = matches!(command, GameCommand::Annotate(Annotation::Name(_, name)) if name.chars().count() > limits::MAX_NAME_CHARS);
    if is_long_name || codec::encode_value(command).len() > limits::MAX_COMMAND_BYTES {
        Err(RequestError::TooLarge)
    } else {
        Ok(())
    }
}

/// Returns `text` as one trimmed line of at most `max_chars` printable characters.
pub fn sanitize_line(text: &str, max_chars: usize) -> String {
    let line: String = text.chars().take(max_chars).map(sanitize_char).collect();
    line.trim().into()
}
