//! The interface between the protocol and its transport.

#[cfg(feature = "internals")]
mod memory;
#[cfg(feature = "online")]
mod quic;

use std::net::SocketAddr;
use std::time::Duration;

#[cfg(feature = "internals")]
pub use memory::MemoryNetwork;

use super::identity::Fingerprint;
use super::{Address, ChannelBinding, ConnectionError, Identity, JoinTarget, RelayAddress, Relays};

/// A callback that is invoked, on any thread, whenever an event is ready.
pub type WakeCallback = Box<dyn Fn() + Send + Sync>;

/// Provides one ordered, encrypted byte stream for each connection. Dropping it closes them all and frees the port.
pub trait Transport: Send {
    fn generate_identity(&self) -> Result<Identity, ConnectionError>;
    /// Starts accepting connections, and returns the bound address. `[::]` means every address, including IPv4.
    fn listen(&mut self, address: SocketAddr, identity: &Identity) -> Result<SocketAddr, ConnectionError>;
    /// Also accepts connections through `relays`. Returns `None` if the network policy forbids contacting them.
    fn listen_at_relays(&mut self, relays: &Relays, identity: &Identity) -> Option<RelayAddress>;
    /// Whether a relay is connected at present.
    fn has_relay(&self) -> bool;
    /// Why no relay is connected, if the cause is known and the user can correct it.
    fn get_relay_error(&self) -> Option<ConnectionError>;
    /// Returns the addresses at which a listener bound to `bound_address` is reachable.
    fn list_addresses(&self, bound_address: SocketAddr) -> Vec<Address>;
    fn next_event(&mut self) -> Option<TransportEvent>;
    fn execute_command(&mut self, command: TransportCommand);
    fn get_stats(&self, connection_id: ConnectionId) -> Option<ConnectionStats>;
}

/// Selects the implementation of [`Transport`].
#[derive(Clone)]
pub enum TransportKind {
    Sockets(NetworkPolicy),
    #[cfg(feature = "internals")]
    Memory(MemoryNetwork),
}

/// Specifies which hosts the program may contact in addition to the addresses that it is given.
#[derive(Clone, Debug)]
pub struct NetworkPolicy {
    /// Disables the standard relays and multicast.
    pub is_local_only: bool,
    /// PEM certificates that are trusted for relays in addition to the public certificate authorities.
    pub relay_certificates: Option<Vec<u8>>,
}

/// The default is local-only, and only the command line overrides it, so no test contacts an external host by mistake.
impl Default for TransportKind {
    fn default() -> Self {
        TransportKind::Sockets(NetworkPolicy { is_local_only: true, relay_certificates: None })
    }
}

impl TransportKind {
    pub fn start_transport(&self, wake: WakeCallback) -> Result<Box<dyn Transport>, ConnectionError> {
        match self {
            #[cfg(feature = "online")]
            TransportKind::Sockets(policy) => Ok(Box::new(quic::QuicTransport::start(policy, wake)?)),
            #[cfg(not(feature = "online"))]
            TransportKind::Sockets(_) => {
                Err(ConnectionError::from_system_error("this program was built without the feature `online`"))
            }
            #[cfg(feature = "internals")]
            TransportKind::Memory(network) => Ok(network.create_transport(wake)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ConnectionStats {
    pub round_trip_time: Duration,
    /// This count stops increasing while the peer sends nothing.
    pub received_packet_count: u64,
    pub path: NetworkPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkPath {
    Direct,
    Relayed,
}

/// Identifies a connection. Ids increase in order of first contact, so late data from an old connection is detectable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

/// The result of a transport handshake.
#[derive(Clone, Debug)]
pub struct ConnectionInfo {
    pub connection_id: ConnectionId,
    /// The peer's address and the channel binding for a join request. It is `None` for a relayed connection.
    pub direct_peer: Option<(SocketAddr, ChannelBinding)>,
    /// The fingerprint of the host's certificate, on both peers.
    pub fingerprint: Fingerprint,
}

#[derive(Clone, Debug)]
pub enum TransportEvent {
    Connected(ConnectionInfo),
    /// The next bytes of a connection's stream. They need not end at a message boundary.
    Bytes(ConnectionId, Vec<u8>),
    Closed(ConnectionId),
    DialFailed(ConnectionError),
}

#[derive(Clone, Debug)]
pub enum TransportCommand {
    /// Connects to all of the target's addresses concurrently. An invite pins the certificate.
    Dial(JoinTarget),
    Send(ConnectionId, Vec<u8>),
    /// Closes the connection after the queued data has been delivered.
    Close(ConnectionId),
}
