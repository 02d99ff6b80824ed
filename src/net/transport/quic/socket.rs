//! The socket and endpoint setup that the host and the guest share.

use std::io;
use std::net::{Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use quinn::{Endpoint, EndpointConfig, Runtime, ServerConfig, TokioRuntime};
use socket2::{Domain, Socket, Type};

use super::fallback_socket::FallbackSocket;
use crate::net::limits;

pub fn bind_socket(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.ip() == Ipv6Addr::UNSPECIFIED {
        // The default of IPV6_V6ONLY depends on the OS; on Windows it is enabled.
        socket.set_only_v6(false)?;
    }
    socket.bind(&address.into())?;
    Ok(socket.into())
}

/// Creates a QUIC endpoint on `socket`. It must be called within the tokio runtime.
pub fn create_endpoint(
    config: EndpointConfig,
    server: Option<ServerConfig>,
    socket: UdpSocket,
) -> io::Result<Endpoint> {
    let socket = match quinn::udp::UdpSocketState::new((&socket).into()) {
        Ok(_) => TokioRuntime.wrap_udp_socket(socket)?,
        // quinn requires socket options that Wine and some versions of Windows lack.
        Err(_) => Arc::new(FallbackSocket::new(socket)?),
    };
    Endpoint::new_with_abstract_socket(config, server, socket, Arc::new(TokioRuntime))
}

/// The guest opens the only stream, so `peer_stream_count` is 1 on the host and 0 on the guest.
pub fn create_transport_config(peer_stream_count: u8) -> Arc<quinn::TransportConfig> {
    let mut config = quinn::TransportConfig::default();
    config
        .keep_alive_interval(Some(limits::KEEP_ALIVE_INTERVAL))
        .max_idle_timeout(limits::IDLE_TIMEOUT.try_into().ok())
        .initial_rtt(Duration::from_millis(100))
        .max_concurrent_bidi_streams(peer_stream_count.into())
        .max_concurrent_uni_streams(0u8.into())
        .datagram_receive_buffer_size(None);
    Arc::new(config)
}
