//! Synchronises a game between two computers.
//!
//! [`Host`] and [`Guest`] are state machines: they receive [`TransportEvent`]s and the time, and return
//! [`TransportCommand`]s, which a [`Transport`] executes. The only other types that open sockets are
//! [`GatewaySearch`] and [`MdnsService`].

mod address;
mod discovery;
mod error;
mod identity;
mod invite;
pub mod limits;
mod protocol;
mod relays;
mod transport;
mod upnp;

pub use address::{Address, AddressScope, DEFAULT_PORT, ParseAddressError};
pub use discovery::MdnsService;
pub use error::{CloseReason, ConnectionError, ProtocolViolation, RequestError, TurnError};
pub use identity::{Identity, Secret};
pub use invite::{Invite, JoinTarget};
pub use protocol::*;
pub use relays::{RelayAddress, Relays};
pub use transport::*;
pub use upnp::{GatewaySearch, PortMapping, UpnpError};
