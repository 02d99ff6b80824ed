//! Connects to all of a host's addresses concurrently, and to its relays after a delay. The first success is used.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use quinn::EndpointConfig;
use quinn::crypto::rustls::QuicClientConfig;
use rustls::pki_types::CertificateDer;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::connections::ConnectionRegistry;
use super::relay_endpoint::RelayEndpoint;
use super::socket::{bind_socket, create_endpoint, create_transport_config};
use super::stream::{HandshakeError, QuicStream};
use super::tls::{self, PinnedCertVerifier};
use crate::net::identity::Fingerprint;
use crate::net::{Address, ConnectionError, JoinTarget, TransportEvent, limits};

/// `Err(None)` means that no connection was established, with no specific cause to report.
type DialResult = Result<(QuicStream, Fingerprint), Option<ConnectionError>>;

pub async fn dial_host(registry: Arc<ConnectionRegistry>, relay_endpoint: Arc<RelayEndpoint>, target: JoinTarget) {
    let addresses = target.get_addresses();
    let invite = target.as_invite();
    let verifier = Arc::new(PinnedCertVerifier::new(invite.map(|invite| invite.fingerprint)));
    let mut attempts: JoinSet<_> =
        addresses.iter().map(|address| connect_to_address(address.clone(), verifier.clone())).collect();
    let relay_target = invite.and_then(|invite| Some((invite.rendezvous.clone()?, invite.fingerprint)));
    let relay_target = relay_target.filter(|(relay_address, _)| relay_endpoint.allows_relays(&relay_address.relays));
    let has_relays = relay_target.is_some();
    let relay_endpoint_clone = relay_endpoint.clone();
    tracing::info!(addresses = target.format_addresses(), has_relays, "dialling the host");
    if let Some((relay_address, fingerprint)) = relay_target {
        attempts.spawn(async move {
            sleep(limits::RELAY_DIAL_DELAY).await;
            Ok((relay_endpoint_clone.connect(relay_address).await.ok_or(None)?, fingerprint))
        });
    }
    let error = match timeout(limits::DIAL_TIMEOUT, wait_for_first_success(attempts)).await {
        Ok(Ok((stream, fingerprint))) => {
            return registry.serve_connection(registry.allocate_id(), stream, fingerprint).await;
        }
        _ if verifier.has_mismatch() => ConnectionError::FingerprintMismatch,
        _ if has_relays && relay_endpoint.has_relay() => ConnectionError::NotAtRelay(target.format_addresses()),
        _ if has_relays => {
            relay_endpoint.get_error().unwrap_or_else(|| ConnectionError::NoRelay(target.format_addresses()))
        }
        Ok(Err(Some(lookup_error))) if addresses.len() == 1 => lookup_error,
        _ => ConnectionError::Unreachable(target.format_addresses()),
    };
    registry.emit_event(TransportEvent::DialFailed(error)).await;
}

/// Returns the first successful result of `attempts` and cancels the rest, or returns the last error.
async fn wait_for_first_success(mut attempts: JoinSet<DialResult>) -> DialResult {
    let mut cause = None;
    while let Some(result) = attempts.join_next().await {
        match result {
            Ok(Err(error)) => cause = error,
            Ok(success) => return success,
            Err(error) => tracing::warn!(%error, "a connection task failed"),
        }
    }
    Err(cause)
}

async fn connect_to_address(address: Address, verifier: Arc<PinnedCertVerifier>) -> DialResult {
    let sockets = match address {
        Address::Ip(socket) => vec![socket],
        Address::Name(name, port) => match tokio::net::lookup_host((name.clone(), port)).await {
            Ok(resolved_addresses) => resolved_addresses.take(8).collect(),
            Err(error) => {
                tracing::info!(name, %error, "the DNS lookup failed");
                return Err(Some(ConnectionError::UnresolvedName(name)));
            }
        },
    };
    let connect_to = |socket| {
        let verifier = verifier.clone();
        async move {
            tracing::debug!(address = %socket, "connecting");
            connect_to_socket(socket, verifier).await.map_err(|error| {
                tracing::info!(address = %socket, %error, "the handshake failed");
                None
            })
        }
    };
    wait_for_first_success(sockets.into_iter().map(connect_to).collect()).await
}

async fn connect_to_socket(
    host: SocketAddr,
    verifier: Arc<PinnedCertVerifier>,
) -> Result<(QuicStream, Fingerprint), HandshakeError> {
    // A connection to a loopback address binds to loopback, so that it exposes no port to the network.
    let local_ip: IpAddr = match host.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(ip) if ip.is_loopback() => ip.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let endpoint = create_endpoint(EndpointConfig::default(), None, bind_socket((local_ip, 0).into())?)?;
    let mut config =
        quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls::create_client_config(verifier)?)?));
    config.transport_config(create_transport_config(0));
    let connection = endpoint.connect_with(config, host, tls::SERVER_NAME)?.await?;
    let fingerprint = connection
        .peer_identity()
        .and_then(|identity| {
            identity.downcast::<Vec<CertificateDer>>().ok()?.first().map(|der| Fingerprint::from_certificate(der))
        })
        .ok_or("the host sent no certificate")?;
    let stream = connection.open_bi().await?;
    Ok((QuicStream::from_quinn(connection, stream), fingerprint))
}
