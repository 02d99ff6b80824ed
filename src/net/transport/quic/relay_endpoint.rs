//! Connections through an iroh relay, which switch to a direct path if both NATs allow hole punching.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use iroh::dns::DnsResolver;
use iroh::endpoint::{Incoming, PortmapperConfig, QuicTransportConfig, presets};
use iroh::{Endpoint, EndpointAddr, NetReportConfig, PublicKey, RelayMap, RelayMode, RelayUrl, SecretKey};
use iroh::{TransportAddr, Watcher};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tokio::sync::{OnceCell, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::connections::ConnectionRegistry;
use super::relay_verifier::RelayVerifier;
use super::stream::QuicStream;
use super::tls::ALPN;
use crate::net::identity::{Fingerprint, hash_parts};
use crate::net::{Address, AddressScope, ConnectionError, Identity, NetworkPolicy, RelayAddress, Relays, limits};

/// iroh's defaults keep a failed path for longer than the connection's idle timeout, so these values are shorter.
const PATH_KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(1);
const PATH_IDLE_TIMEOUT: Duration = Duration::from_secs(4);
const CLOSE_TIMEOUT: Duration = Duration::from_millis(100);

/// An iroh endpoint that is created on first use, so it sends nothing before `listen` or `connect`.
pub struct RelayEndpoint {
    registry: Arc<ConnectionRegistry>,
    is_local_only: bool,
    verifier: Arc<RelayVerifier>,
    endpoint: OnceCell<Option<Endpoint>>,
    has_relay: AtomicBool,
}

impl RelayEndpoint {
    pub fn new(registry: Arc<ConnectionRegistry>, policy: &NetworkPolicy) -> Result<Self, ConnectionError> {
        let pem = policy.relay_certificates.as_deref();
        let trusted_roots: Vec<_> = CertificateDer::pem_slice_iter(pem.unwrap_or_default()).flatten().collect();
        if pem.is_some() && trusted_roots.is_empty() {
            return Err(ConnectionError::from_system_error(
                "the relay's certificate is not in PEM; name its .crt or .pem file",
            ));
        }
        let is_local_only = policy.is_local_only;
        let registry_clone = registry.clone();
        let verifier = Arc::new(RelayVerifier::new(trusted_roots, Box::new(move || registry_clone.wake_session()))?);
        Ok(Self { registry, is_local_only, verifier, endpoint: OnceCell::new(), has_relay: false.into() })
    }

    pub fn allows_relays(&self, relays: &Relays) -> bool {
        !self.is_local_only || *relays != Relays::Standard
    }

    pub fn has_relay(&self) -> bool {
        self.has_relay.load(Ordering::Relaxed)
    }

    pub fn get_error(&self) -> Option<ConnectionError> {
        self.verifier.get_last_error().filter(|_| !self.has_relay())
    }

    /// Starts accepting connections without waiting for a relay. It must be called within the tokio runtime.
    pub fn listen(self: Arc<Self>, identity: &Identity, relays: &Relays) -> RelayAddress {
        // The key is derived from the private key, never from the secret, which the guest knows.
        let key = SecretKey::from_bytes(&hash_parts(&[b"lineless relay key", &identity.key]));
        let relay_address = RelayAddress { key: *key.public().as_bytes(), relays: relays.clone() };
        tokio::spawn(self.accept_connections(relays.clone(), key, identity.compute_fingerprint()));
        relay_address
    }

    async fn accept_connections(self: Arc<Self>, relays: Relays, key: SecretKey, fingerprint: Fingerprint) {
        let Some(endpoint) = self.get_or_create_endpoint(&relays, Some(key)).await else { return };
        let semaphore = Arc::new(Semaphore::new(limits::MAX_CONNECTIONS));
        while let Some(incoming) = endpoint.accept().await {
            match semaphore.clone().try_acquire_owned() {
                Ok(permit) => {
                    drop(tokio::spawn(accept_connection(self.registry.clone(), incoming, fingerprint, permit)))
                }
                Err(_) => {
                    tracing::debug!("refused a relayed connection: the connection limit is reached");
                    incoming.refuse();
                }
            }
        }
    }

    pub async fn connect(self: Arc<Self>, relay_address: RelayAddress) -> Option<QuicStream> {
        let relay_addresses =
            create_relay_map(&relay_address.relays).urls::<Vec<RelayUrl>>().into_iter().map(TransportAddr::Relay);
        let host = EndpointAddr::from_parts(PublicKey::from_bytes(&relay_address.key).ok()?, relay_addresses);
        let log_error = |error: &dyn Display| tracing::info!("cannot connect through a relay: {error:#}");
        let endpoint = self.get_or_create_endpoint(&relay_address.relays, None).await?;
        let connection = endpoint.connect(host, ALPN).await.inspect_err(|error| log_error(error)).ok()?;
        let stream = connection.open_bi().await.inspect_err(|error| log_error(error)).ok()?;
        Some(QuicStream::from_iroh(connection, stream))
    }

    pub async fn close(&self) {
        if let Some(Some(endpoint)) = self.endpoint.get() {
            timeout(CLOSE_TIMEOUT, endpoint.close()).await.ok();
        }
    }

    /// Returns the endpoint, and binds it on the first call. `key` is `Some` on a host and `None` on a guest.
    async fn get_or_create_endpoint(self: &Arc<Self>, relays: &Relays, key: Option<SecretKey>) -> Option<Endpoint> {
        let create_endpoint = || async {
            let endpoint = self.bind_endpoint(relays, key).await?;
            tokio::spawn(self.clone().watch_relay_status(endpoint.clone()));
            Some(endpoint)
        };
        self.endpoint.get_or_init(create_endpoint).await.clone()
    }

    async fn bind_endpoint(&self, relays: &Relays, key: Option<SecretKey>) -> Option<Endpoint> {
        let addresses = relays.list_addresses();
        let has_names = addresses.is_empty() || addresses.iter().any(|address| matches!(address, Address::Name(..)));
        // By default iroh falls back to public resolvers, maps ports, and probes for a captive portal.
        let resolver = DnsResolver::builder().disable_fallback();
        let mut probes = NetReportConfig::default();
        probes.captive_portal_check = false;
        let transport = QuicTransportConfig::builder()
            .keep_alive_interval(limits::KEEP_ALIVE_INTERVAL)
            .max_idle_timeout(limits::IDLE_TIMEOUT.try_into().ok())
            .default_path_keep_alive_interval(PATH_KEEP_ALIVE_INTERVAL)
            .default_path_max_idle_timeout(PATH_IDLE_TIMEOUT)
            .max_concurrent_bidi_streams(u8::from(key.is_some()).into())
            .max_concurrent_uni_streams(0u8.into())
            .datagram_receive_buffer_size(None);
        let mut builder = Endpoint::builder(presets::Minimal)
            .relay_mode(RelayMode::Custom(create_relay_map(relays)))
            .dns_resolver(if has_names { resolver.with_system_defaults() } else { resolver }.build())
            .portmapper_config(PortmapperConfig::Disabled)
            .net_report_config(probes)
            .ca_tls_config(self.verifier.clone().into_tls_config())
            .transport_config(transport.build());
        if let Some(key) = key {
            builder = builder.secret_key(key).alpns(vec![ALPN.into()]);
        }
        // With only loopback relays, no UDP port is exposed to the network.
        if relays.get_scope() == AddressScope::Loopback {
            builder = builder.clear_ip_transports();
        }
        let uses_proxy = uses_proxy(relays, &Matcher::from_env());
        if uses_proxy {
            builder = builder.proxy_from_env();
        }
        tracing::info!(relays = ?relays.list_urls(), uses_proxy, "connecting to the relays");
        builder.bind().await.inspect_err(|error| tracing::warn!("cannot create the relay endpoint: {error:#}")).ok()
    }

    async fn watch_relay_status(self: Arc<Self>, endpoint: Endpoint) {
        let mut status = endpoint.home_relay_status();
        loop {
            let relays = status.get();
            for relay in &relays {
                let error = relay.last_error().map(|error| format!("{error:#}"));
                tracing::info!(url = %relay.url(), is_connected = relay.is_connected(), error, "relay status");
            }
            self.has_relay.store(relays.iter().any(|relay| relay.is_connected()), Ordering::Relaxed);
            self.registry.wake_session();
            if status.updated().await.is_err() {
                return;
            }
        }
    }
}

async fn accept_connection(
    registry: Arc<ConnectionRegistry>,
    incoming: Incoming,
    fingerprint: Fingerprint,
    _permit: OwnedSemaphorePermit,
) {
    let connection_id = registry.allocate_id();
    let handshake = async {
        let connection = incoming.await?;
        let stream = connection.accept_bi().await?;
        Ok(QuicStream::from_iroh(connection, stream))
    };
    registry.accept_connection(connection_id, handshake, fingerprint).await;
}

fn create_relay_map(relays: &Relays) -> RelayMap {
    RelayMode::custom(relays.list_urls().iter().filter_map(|url| url.parse::<RelayUrl>().ok())).relay_map()
}

/// Whether `proxy_rules` apply to a relay outside the local network. iroh itself does not read `no_proxy`.
fn uses_proxy(relays: &Relays, proxy_rules: &Matcher) -> bool {
    relays.get_scope() == AddressScope::Relayed
        && relays.list_urls().iter().any(|url| url.parse().is_ok_and(|uri| proxy_rules.intercept(&uri).is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A failure means that iroh's makers have moved their relays, and that `Relays` needs a variant for the new ones.
    #[test]
    fn standard_relays_equal_iroh_defaults() {
        assert_eq!(create_relay_map(&Relays::Standard), iroh::defaults::prod::default_relay_map());
    }

    #[test]
    fn proxy_applies_only_to_public_relays_outside_no_proxy() {
        let proxy_rules = Matcher::builder().https("http://proxy.example.org:3128").no("example.net").build_lossy();
        for (url, expected) in [
            ("https://relay.example.org", true),
            ("https://relay.example.net", false),
            ("https://192.168.1.2", false),
            ("https://127.0.0.1:8443", false),
        ] {
            assert_eq!(uses_proxy(&url.parse().unwrap(), &proxy_rules), expected, "{url}");
        }
        assert!(uses_proxy(&Relays::Standard, &proxy_rules));
        assert!(!uses_proxy(&Relays::Standard, &Matcher::builder().build_lossy()));
    }
}
