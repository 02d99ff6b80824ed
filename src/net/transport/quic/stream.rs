//! A common interface to a connection and its stream, from either quinn or iroh.

use std::net::SocketAddr;

use tokio::io::{AsyncRead, AsyncWrite};

use crate::net::{ChannelBinding, ConnectionStats, NetworkPath};

/// The error of a handshake, from either QUIC library or from TLS.
pub type HandshakeError = Box<dyn std::error::Error + Send + Sync>;

pub struct QuicStream {
    pub connection: QuicConnection,
    pub send: Box<dyn AsyncWrite + Send + Unpin>,
    pub receive: Box<dyn AsyncRead + Send + Unpin>,
}

#[derive(Clone)]
pub enum QuicConnection {
    Quinn(quinn::Connection),
    Iroh(iroh::endpoint::Connection),
}

impl QuicStream {
    pub fn from_quinn(connection: quinn::Connection, (send, receive): (quinn::SendStream, quinn::RecvStream)) -> Self {
        Self { connection: QuicConnection::Quinn(connection), send: Box::new(send), receive: Box::new(receive) }
    }

    pub fn from_iroh(
        connection: iroh::endpoint::Connection,
        (send, receive): (iroh::endpoint::SendStream, iroh::endpoint::RecvStream),
    ) -> Self {
        Self { connection: QuicConnection::Iroh(connection), send: Box::new(send), receive: Box::new(receive) }
    }
}

impl QuicConnection {
    /// Returns the peer address and the channel binding for a join request, or `None` for an iroh connection.
    pub fn get_direct_peer(&self) -> Option<(SocketAddr, ChannelBinding)> {
        let QuicConnection::Quinn(connection) = self else { return None };
        let mut binding = [0; 32];
        connection.export_keying_material(&mut binding, b"EXPORTER-lineless-knock", b"").ok()?;
        Some((connection.remote_address(), binding))
    }

    pub fn get_stats(&self) -> ConnectionStats {
        match self {
            QuicConnection::Quinn(connection) => ConnectionStats {
                round_trip_time: connection.rtt(),
                received_packet_count: connection.stats().udp_rx.datagrams,
                path: NetworkPath::Direct,
            },
            QuicConnection::Iroh(connection) => {
                let paths = connection.paths();
                let selected_path = paths.iter().find(|path| path.is_selected());
                ConnectionStats {
                    round_trip_time: selected_path.as_ref().map(|path| path.rtt()).unwrap_or_default(),
                    received_packet_count: connection.stats().udp_rx.datagrams,
                    path: if selected_path.is_some_and(|path| path.is_ip()) {
                        NetworkPath::Direct
                    } else {
                        NetworkPath::Relayed
                    },
                }
            }
        }
    }

    pub fn close(&self) {
        match self {
            QuicConnection::Quinn(connection) => connection.close(0u32.into(), b""),
            QuicConnection::Iroh(connection) => connection.close(0u32.into(), b""),
        }
    }

    pub fn get_close_reason(&self) -> Option<String> {
        match self {
            QuicConnection::Quinn(connection) => connection.close_reason().map(|reason| reason.to_string()),
            QuicConnection::Iroh(connection) => connection.close_reason().map(|reason| reason.to_string()),
        }
    }

    pub async fn wait_until_closed(&self) {
        match self {
            QuicConnection::Quinn(connection) => drop(connection.closed().await),
            QuicConnection::Iroh(connection) => drop(connection.closed().await),
        }
    }
}
