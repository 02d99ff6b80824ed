//! Discovers games on the local network by multicast DNS. An announcement has a name, a game and a port, but no secret.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError};

#[cfg(feature = "online")]
use mdns_sd::{IfKind, ServiceDaemon, ServiceEvent, ServiceInfo};

use super::{Address, TransportKind, WakeCallback, sanitize_line};

const SERVICE_TYPE: &str = "_lineless._udp.local.";
/// Announcements are untrusted, so their count and their text length are limited.
const MAX_GAME_COUNT: usize = 32;
const MAX_PROPERTY_CHARS: usize = 40;
#[cfg(feature = "online")]
const SHUTDOWN_TIMEOUT: std::time::Duration = std::time::Duration::from_millis(500);

/// A hosted game that accepts join requests.
#[derive(Clone, Debug, PartialEq)]
pub struct DiscoveredGame {
    /// The name that the host announces. It is unauthenticated; only the verification code identifies the host.
    pub name: String,
    pub game: String,
    pub address: Address,
}

/// Announces a game, or browses for games, until it is dropped.
pub struct MdnsService {
    #[cfg(feature = "online")]
    daemon: ServiceDaemon,
    games_by_name: Arc<Mutex<BTreeMap<String, DiscoveredGame>>>,
}

impl MdnsService {
    pub fn announce_game(network: &TransportKind, name: &str, game: &str, bound_address: SocketAddr) -> Option<Self> {
        let mdns = Self::start_daemon((!bound_address.ip().is_loopback()).then_some(network)?)?;
        #[cfg(feature = "online")]
        {
            let id = format!("lineless-{:08x}", fastrand::u32(..));
            let name = sanitize_line(name, MAX_PROPERTY_CHARS);
            let game = sanitize_line(game, MAX_PROPERTY_CHARS);
            let host_name = format!("{id}.local.");
            let properties = [("name", name), ("game", game)];
            let service = match bound_address.ip() {
                ip if ip.is_unspecified() => {
                    ServiceInfo::new(SERVICE_TYPE, &id, &host_name, (), bound_address.port(), &properties[..])
                        .ok()?
                        .enable_addr_auto()
                }
                ip => {
                    ServiceInfo::new(SERVICE_TYPE, &id, &host_name, ip, bound_address.port(), &properties[..]).ok()?
                }
            };
            mdns.daemon.register(service).inspect_err(log_error).ok()?;
        }
        Some(mdns)
    }

    /// Starts browsing, and calls `wake` whenever the result of [`MdnsService::list_games`] may have changed.
    pub fn browse_games(network: &TransportKind, wake: WakeCallback) -> Option<Self> {
        let mdns = Self::start_daemon(network)?;
        #[cfg(feature = "online")]
        {
            let events = mdns.daemon.browse(SERVICE_TYPE).inspect_err(log_error).ok()?;
            let games_by_name = mdns.games_by_name.clone();
            std::thread::spawn(move || {
                for event in events {
                    handle_service_event(event, &mut games_by_name.lock().unwrap_or_else(PoisonError::into_inner));
                    wake();
                }
            });
        }
        Some(mdns)
    }

    pub fn list_games(&self) -> Vec<DiscoveredGame> {
        self.games_by_name.lock().unwrap_or_else(PoisonError::into_inner).values().cloned().collect()
    }

    fn start_daemon(network: &TransportKind) -> Option<Self> {
        if !matches!(network, TransportKind::Sockets(policy) if !policy.is_local_only) {
            return None;
        }
        cfg_select! {
            feature = "online" => {
                let daemon = ServiceDaemon::new().inspect_err(log_error).ok()?;
                // A link-local IPv6 address requires an interface scope, which `Address` does not carry.
                daemon.disable_interface(vec![IfKind::IPv6, IfKind::LoopbackV4]).ok()?;
                Some(Self { daemon, games_by_name: Arc::default() })
            }
            _ => None,
        }
    }
}

/// Waits for the daemon's thread to send the packet that withdraws the announcement, since the process may exit next.
#[cfg(feature = "online")]
impl Drop for MdnsService {
    fn drop(&mut self) {
        if let Ok(status) = self.daemon.shutdown().inspect_err(log_error)
            && let Err(error) = status.recv_timeout(SHUTDOWN_TIMEOUT)
        {
            tracing::warn!(%error, "the multicast DNS daemon did not confirm its shutdown");
        }
    }
}

#[cfg(feature = "online")]
fn log_error(error: &mdns_sd::Error) {
    tracing::warn!(%error, "multicast DNS failed");
}

#[cfg(feature = "online")]
fn handle_service_event(event: ServiceEvent, games_by_name: &mut BTreeMap<String, DiscoveredGame>) {
    match event {
        ServiceEvent::ServiceResolved(service) if games_by_name.len() < MAX_GAME_COUNT => {
            let get_property =
                |key| sanitize_line(service.get_property_val_str(key).unwrap_or_default(), MAX_PROPERTY_CHARS);
            let ip = service.addresses.iter().filter(|ip| ip.is_ipv4()).map(|ip| ip.to_ip_addr()).min();
            if let Some(address) = ip.map(|ip| Address::Ip((ip, service.port).into())).filter(Address::is_valid) {
                games_by_name.insert(
                    service.fullname.clone(),
                    DiscoveredGame { name: get_property("name"), game: get_property("game"), address },
                );
            }
        }
        ServiceEvent::ServiceRemoved(_, name) => drop(games_by_name.remove(&name)),
        _ => {}
    }
}
