//! Accepts direct QUIC connections on the host.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use quinn::crypto::rustls::QuicServerConfig;
use quinn::{ConnectionId, Endpoint, EndpointConfig, Incoming};
use ring::hmac;

use super::connections::ConnectionRegistry;
use super::socket::{bind_socket, create_endpoint, create_transport_config};
use super::stream::QuicStream;
use super::tls;
use crate::net::identity::{Fingerprint, generate_random_bytes, hash_parts};
use crate::net::{ConnectionError, Identity, limits};

/// With this many open connections, a new peer must first validate its address with a QUIC retry.
const ADDRESS_VALIDATION_THRESHOLD: usize = limits::MAX_PENDING_CONNECTIONS;

/// Starts accepting connections, and returns the bound address. It must be called within the tokio runtime.
pub fn start_listener(
    registry: Arc<ConnectionRegistry>,
    address: SocketAddr,
    identity: &Identity,
) -> Result<SocketAddr, ConnectionError> {
    let to_listen_error =
        |cause: io::Error| ConnectionError::Listen { address: address.to_string(), cause: cause.to_string() };
    let socket = match bind_socket(address) {
        // Without IPv6 support, the wildcard address falls back to the IPv4 wildcard.
        Err(error) if address.ip() == Ipv6Addr::UNSPECIFIED && error.kind() != io::ErrorKind::AddrInUse => {
            bind_socket((Ipv4Addr::UNSPECIFIED, address.port()).into())
        }
        bound => bound,
    };
    let crypto =
        QuicServerConfig::try_from(tls::create_server_config(identity).map_err(ConnectionError::from_system_error)?);
    let mut server = quinn::ServerConfig::with_crypto(Arc::new(crypto.map_err(ConnectionError::from_system_error)?));
    server.transport_config(create_transport_config(1)).max_incoming(limits::MAX_CONNECTIONS);
    let endpoint = create_endpoint(create_endpoint_config(identity), Some(server), socket.map_err(to_listen_error)?)
        .map_err(to_listen_error)?;
    let bound = endpoint.local_addr().map_err(to_listen_error)?;
    tracing::info!(address = %bound, "listening");
    tokio::spawn(accept_connections(registry, endpoint, identity.compute_fingerprint()));
    Ok(bound)
}

async fn accept_connections(registry: Arc<ConnectionRegistry>, endpoint: Endpoint, fingerprint: Fingerprint) {
    while let Some(incoming) = endpoint.accept().await {
        match endpoint.open_connections() {
            limits::MAX_CONNECTIONS.. => incoming.refuse(),
            ADDRESS_VALIDATION_THRESHOLD.. if !incoming.remote_address_validated() => drop(incoming.retry()),
            _ => drop(tokio::spawn(accept_connection(registry.clone(), incoming, fingerprint))),
        }
    }
}

async fn accept_connection(registry: Arc<ConnectionRegistry>, incoming: Incoming, fingerprint: Fingerprint) {
    let connection_id = registry.allocate_id();
    tracing::debug!(link = connection_id.0, peer = %incoming.remote_address(), "incoming connection");
    let handshake = async {
        let connection = incoming.await?;
        let stream = connection.accept_bi().await?;
        Ok(QuicStream::from_quinn(connection, stream))
    };
    registry.accept_connection(connection_id, handshake, fingerprint).await;
}

/// Derives the stateless reset key from `identity`. After a host restart, the guest's next packet is then answered
/// with a valid reset, and the guest need not wait for the idle timeout.
fn create_endpoint_config(identity: &Identity) -> EndpointConfig {
    let key: [u8; 32] = hash_parts(&[b"lineless reset key", &identity.key]);
    let mut config = EndpointConfig::new(Arc::new(hmac::Key::new(hmac::HMAC_SHA256, &key)));
    config.cid_generator(|| Box::new(UnkeyedCidGenerator));
    config
}

/// Generates random connection ids. quinn's default ids are keyed by process, so a restart would invalidate them.
struct UnkeyedCidGenerator;

impl quinn::ConnectionIdGenerator for UnkeyedCidGenerator {
    fn generate_cid(&mut self) -> ConnectionId {
        ConnectionId::new(&generate_random_bytes::<8>())
    }

    fn cid_len(&self) -> usize {
        8
    }

    fn cid_lifetime(&self) -> Option<Duration> {
        None
    }
}
