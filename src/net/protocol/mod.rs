//! The protocol state machines of the host and the guest. They use no sockets, and receive the time as a parameter.

mod chat;
mod codec;
mod connection;
#[cfg(feature = "internals")]
mod fuzzing;
mod guest;
mod handshake;
mod host;
mod log;
mod message;
mod participants;
mod pending;
mod presentation;
mod rejoin_check;
mod snapshot;
mod spectators;
#[cfg(test)]
mod tests;
mod turn;
mod verification_code;

pub use chat::{ChatAuthor, ChatLine};
pub use codec::PROTOCOL_VERSION;
#[cfg(any(test, feature = "internals"))]
pub use codec::encode_greeting;
#[cfg(feature = "internals")]
pub use fuzzing::{fuzz_protocol, fuzz_turn};
pub use guest::{Guest, GuestEvent, SyncOutcome};
pub use handshake::{JoinPolicy, JoinRequest};
pub use host::{Host, HostEvent};
pub use log::{CommandLog, GuestLog, HostLog, TurnStatus};
pub use message::{
    AllowedAssistance, DeclaredAssistance, GuestRequest, MatchOptions, PeerStatus, RequestId, check_command_size,
    sanitize_line,
};
pub use participants::Participants;
pub use pending::PendingRequest;
pub use presentation::{Presentation, PresentationUpdate, PresentedBoard, PresenterRole};
pub use snapshot::GameDigest;
pub use turn::{PastedTurns, Recipient, Turn};
pub use verification_code::{ChannelBinding, VerificationCode};
