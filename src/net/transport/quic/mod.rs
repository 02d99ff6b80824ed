//! The QUIC transport, with one stream for each connection, on a dedicated thread. Only this module depends on quinn,
//! iroh, tokio and rustls.

mod connections;
mod dial;
mod fallback_socket;
mod listen;
mod relay_endpoint;
mod relay_verifier;
mod socket;
mod stream;
mod tls;

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::JoinHandle;

use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use super::{ConnectionId, ConnectionStats, Transport, TransportCommand, TransportEvent, WakeCallback};
use crate::net::{Address, ConnectionError, Identity, NetworkPolicy, RelayAddress, Relays, address};
use connections::ConnectionRegistry;
use relay_endpoint::RelayEndpoint;

/// When this many events are queued for the session, reading stops and flow control blocks the sender.
const EVENT_QUEUE_CAPACITY: usize = 64;

pub struct QuicTransport {
    registry: Arc<ConnectionRegistry>,
    relay_endpoint: Arc<RelayEndpoint>,
    events: mpsc::Receiver<TransportEvent>,
    runtime: Handle,
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl QuicTransport {
    pub fn start(policy: &NetworkPolicy, wake: WakeCallback) -> Result<Self, ConnectionError> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(ConnectionError::from_system_error)?;
        let (sender, events) = mpsc::channel(EVENT_QUEUE_CAPACITY);
        let registry = Arc::new(ConnectionRegistry::new(sender, wake));
        let relay_endpoint = Arc::new(RelayEndpoint::new(registry.clone(), policy)?);
        let (stop_sender, stop_receiver) = oneshot::channel();
        let handle = runtime.handle().clone();
        let thread_state = (registry.clone(), relay_endpoint.clone());
        let dispatcher = tracing::dispatcher::get_default(Clone::clone);
        let run_event_loop = move || {
            // This thread logs to the same subscriber as its parent.
            let _guard = tracing::dispatcher::set_default(&dispatcher);
            runtime.block_on(async {
                stop_receiver.await.ok();
                thread_state.0.close_all().await;
                thread_state.1.close().await;
            });
            // A DNS lookup cannot be cancelled, so the shutdown does not wait for it.
            runtime.shutdown_background();
        };
        let thread = std::thread::Builder::new()
            .name("net".into())
            .spawn(run_event_loop)
            .map_err(ConnectionError::from_system_error)?;
        Ok(Self { registry, relay_endpoint, events, runtime: handle, thread: Some((stop_sender, thread)) })
    }
}

impl Transport for QuicTransport {
    fn generate_identity(&self) -> Result<Identity, ConnectionError> {
        let certified_key = rcgen::generate_simple_self_signed([tls::SERVER_NAME.to_owned()])
            .map_err(ConnectionError::from_system_error)?;
        Ok(Identity { certificate: certified_key.cert.der().to_vec(), key: certified_key.signing_key.serialize_der() })
    }

    fn listen(&mut self, address: SocketAddr, identity: &Identity) -> Result<SocketAddr, ConnectionError> {
        let _context = self.runtime.enter();
        listen::start_listener(self.registry.clone(), address, identity)
    }

    fn listen_at_relays(&mut self, relays: &Relays, identity: &Identity) -> Option<RelayAddress> {
        let _context = self.runtime.enter();
        self.relay_endpoint.allows_relays(relays).then(|| self.relay_endpoint.clone().listen(identity, relays))
    }

    fn has_relay(&self) -> bool {
        self.relay_endpoint.has_relay()
    }

    fn get_relay_error(&self) -> Option<ConnectionError> {
        self.relay_endpoint.get_error()
    }

    fn list_addresses(&self, bound_address: SocketAddr) -> Vec<Address> {
        let mut interfaces = if_addrs::get_if_addrs()
            .inspect_err(|error| tracing::warn!(%error, "cannot list the network interfaces"))
            .unwrap_or_default();
        interfaces.retain(|interface| (interface.is_oper_up() || interface.is_p2p()) && !interface.is_link_local());
        address::select_addresses(bound_address, interfaces.iter().map(|interface| interface.ip()).collect())
    }

    fn next_event(&mut self) -> Option<TransportEvent> {
        self.events.try_recv().ok()
    }

    fn execute_command(&mut self, command: TransportCommand) {
        match command {
            TransportCommand::Dial(target) => {
                drop(self.runtime.spawn(dial::dial_host(self.registry.clone(), self.relay_endpoint.clone(), target)))
            }
            TransportCommand::Send(connection_id, bytes) => self.registry.send_bytes(connection_id, bytes),
            TransportCommand::Close(connection_id) => self.registry.close_connection(connection_id),
        }
    }

    fn get_stats(&self, connection_id: ConnectionId) -> Option<ConnectionStats> {
        Some(self.registry.get_connection(connection_id)?.get_stats())
    }
}

impl Drop for QuicTransport {
    fn drop(&mut self) {
        self.events.close();
        if let Some((stop_sender, thread)) = self.thread.take() {
            drop(stop_sender);
            thread.join().ok();
        }
    }
}
