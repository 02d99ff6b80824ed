//! An in-process network for tests. It opens no socket, and delivers all data immediately.

use std::collections::{HashMap, VecDeque};
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{
    ConnectionId, ConnectionInfo, ConnectionStats, NetworkPath, Transport, TransportCommand, TransportEvent,
    WakeCallback,
};
use crate::net::identity::{Fingerprint, generate_random_bytes};
use crate::net::{Address, ConnectionError, Identity, JoinTarget, RelayAddress, Relays};

/// A shared handle to an in-process network. Listeners are identified by port only.
#[derive(Clone, Default)]
pub struct MemoryNetwork(Arc<Mutex<MemoryNetworkState>>);

#[derive(Default)]
struct MemoryNetworkState {
    inboxes: Vec<(VecDeque<TransportEvent>, WakeCallback)>,
    listeners: HashMap<u16, (usize, Fingerprint)>,
    /// The two inbox indices of each open connection.
    connections: HashMap<ConnectionId, [usize; 2]>,
    /// A counter that provides connection ids, and simulates the keep-alive packets of an open connection.
    tick_count: u64,
    is_partitioned: bool,
}

struct MemoryTransport {
    network: MemoryNetwork,
    inbox_index: usize,
}

impl MemoryNetwork {
    /// While `is_partitioned` is true, dialling fails. Setting it drops all connections without notifying either peer.
    pub fn set_partitioned(&self, is_partitioned: bool) {
        let mut state = self.lock_state();
        state.is_partitioned = is_partitioned;
        state.connections.retain(|_, _| !is_partitioned);
    }

    pub(super) fn create_transport(&self, wake: WakeCallback) -> Box<dyn Transport> {
        let mut state = self.lock_state();
        state.inboxes.push((VecDeque::new(), wake));
        Box::new(MemoryTransport { network: self.clone(), inbox_index: state.inboxes.len() - 1 })
    }

    fn lock_state(&self) -> MutexGuard<'_, MemoryNetworkState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl MemoryNetworkState {
    fn deliver_event(&mut self, inbox_index: usize, event: TransportEvent) {
        self.inboxes[inbox_index].0.push_back(event);
        (self.inboxes[inbox_index].1)();
    }

    fn dial_host(&mut self, guest_inbox: usize, target: &JoinTarget) -> Result<(), ConnectionError> {
        let listener = target.get_addresses().iter().find_map(|address| self.listeners.get(&address.get_port()));
        let &(host_inbox, fingerprint) = listener
            .filter(|_| !self.is_partitioned)
            .ok_or_else(|| ConnectionError::Unreachable(target.format_addresses()))?;
        if target.as_invite().is_some_and(|invite| invite.fingerprint != fingerprint) {
            return Err(ConnectionError::FingerprintMismatch);
        }
        self.tick_count += 1;
        let connection_id = ConnectionId(self.tick_count);
        let peer = (Ipv4Addr::LOCALHOST, 1).into();
        let info = ConnectionInfo { connection_id, direct_peer: Some((peer, generate_random_bytes())), fingerprint };
        self.connections.insert(connection_id, [guest_inbox, host_inbox]);
        self.deliver_event(host_inbox, TransportEvent::Connected(info.clone()));
        self.deliver_event(guest_inbox, TransportEvent::Connected(info));
        Ok(())
    }

    fn close_connection(&mut self, connection_id: ConnectionId) {
        for inbox_index in self.connections.remove(&connection_id).into_iter().flatten() {
            self.deliver_event(inbox_index, TransportEvent::Closed(connection_id));
        }
    }
}

impl Transport for MemoryTransport {
    fn generate_identity(&self) -> Result<Identity, ConnectionError> {
        Ok(Identity { certificate: generate_random_bytes::<16>().into(), key: Vec::new() })
    }

    fn listen(&mut self, address: SocketAddr, identity: &Identity) -> Result<SocketAddr, ConnectionError> {
        let mut state = self.network.lock_state();
        let port = if address.port() == 0 { 50_000 + self.inbox_index as u16 } else { address.port() };
        state.listeners.insert(port, (self.inbox_index, identity.compute_fingerprint()));
        Ok(SocketAddr::new(address.ip(), port))
    }

    fn listen_at_relays(&mut self, _: &Relays, _: &Identity) -> Option<RelayAddress> {
        None
    }

    fn has_relay(&self) -> bool {
        false
    }

    fn get_relay_error(&self) -> Option<ConnectionError> {
        None
    }

    fn list_addresses(&self, bound: SocketAddr) -> Vec<Address> {
        vec![Address::Ip((Ipv4Addr::LOCALHOST, bound.port()).into())]
    }

    fn next_event(&mut self) -> Option<TransportEvent> {
        self.network.lock_state().inboxes[self.inbox_index].0.pop_front()
    }

    fn execute_command(&mut self, command: TransportCommand) {
        let mut state = self.network.lock_state();
        match command {
            TransportCommand::Dial(target) => {
                if let Err(error) = state.dial_host(self.inbox_index, &target) {
                    state.deliver_event(self.inbox_index, TransportEvent::DialFailed(error));
                }
            }
            TransportCommand::Send(connection_id, bytes) => {
                if let Some(&[first_inbox, second_inbox]) = state.connections.get(&connection_id) {
                    state.deliver_event(
                        if first_inbox == self.inbox_index { second_inbox } else { first_inbox },
                        TransportEvent::Bytes(connection_id, bytes),
                    );
                }
            }
            TransportCommand::Close(connection_id) => state.close_connection(connection_id),
        }
    }

    fn get_stats(&self, connection_id: ConnectionId) -> Option<ConnectionStats> {
        let mut state = self.network.lock_state();
        state.tick_count += 1;
        let received_packet_count = if state.connections.contains_key(&connection_id) { state.tick_count } else { 0 };
        Some(ConnectionStats { round_trip_time: Duration::ZERO, received_packet_count, path: NetworkPath::Direct })
    }
}

impl Drop for MemoryTransport {
    fn drop(&mut self) {
        let mut state = self.network.lock_state();
        state.listeners.retain(|_, (inbox_index, _)| *inbox_index != self.inbox_index);
        let connection_ids = state
            .connections
            .iter()
            .filter(|(_, inbox_indices)| inbox_indices.contains(&self.inbox_index))
            .map(|(&connection_id, _)| connection_id);
        for connection_id in connection_ids.collect::<Vec<_>>() {
            state.close_connection(connection_id);
        }
    }
}
