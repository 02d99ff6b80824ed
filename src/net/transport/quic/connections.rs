//! The registry of open connections, which converts received data to events and queues outgoing data.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::stream::{HandshakeError, QuicConnection, QuicStream};
use crate::net::identity::Fingerprint;
use crate::net::{ConnectionId, ConnectionInfo, TransportEvent, WakeCallback, limits};

/// A connection is closed when this many messages are queued for a peer that does not read.
const SEND_QUEUE_CAPACITY: usize = 4 * limits::MESSAGE_RATE.burst as usize;
/// The time allowed for delivering the remaining data when a connection is closed.
const LINGER_TIMEOUT: Duration = Duration::from_secs(3);
/// The time allowed for delivering the remaining data when the process exits.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(400);

/// Maps each id to its connection and its send queue. Dropping the queue's sender closes the connection.
type ConnectionMap = HashMap<ConnectionId, (QuicConnection, mpsc::Sender<Vec<u8>>)>;

/// The open connections, shared by the session thread and the network thread.
pub struct ConnectionRegistry {
    connections: Mutex<ConnectionMap>,
    next_id: AtomicU64,
    /// This count includes connections that are still closing.
    open_count: AtomicU64,
    events: mpsc::Sender<TransportEvent>,
    wake: WakeCallback,
}

impl ConnectionRegistry {
    pub fn new(events: mpsc::Sender<TransportEvent>, wake: WakeCallback) -> Self {
        Self { connections: Mutex::default(), next_id: 0.into(), open_count: 0.into(), events, wake }
    }

    pub fn allocate_id(&self) -> ConnectionId {
        ConnectionId(self.next_id.fetch_add(1, Ordering::Relaxed))
    }

    pub fn get_connection(&self, connection_id: ConnectionId) -> Option<QuicConnection> {
        self.lock_connections().get(&connection_id).map(|(connection, _)| connection.clone())
    }

    pub fn send_bytes(&self, connection_id: ConnectionId, bytes: Vec<u8>) {
        if let Some((connection, outgoing)) = self.lock_connections().get(&connection_id)
            && outgoing.try_send(bytes).is_err()
        {
            tracing::warn!(link = connection_id.0, "closing a connection whose send queue is full or closed");
            connection.close();
        }
    }

    pub fn close_connection(&self, connection_id: ConnectionId) {
        self.lock_connections().remove(&connection_id);
    }

    pub async fn emit_event(&self, event: TransportEvent) {
        if self.events.send(event).await.is_ok() {
            self.wake_session();
        }
    }

    pub fn wake_session(&self) {
        (self.wake)();
    }

    /// Closes every connection, and waits up to `SHUTDOWN_TIMEOUT` for them to finish.
    pub async fn close_all(&self) {
        self.lock_connections().clear();
        let all_closed = async {
            while self.open_count.load(Ordering::Relaxed) > 0 {
                sleep(Duration::from_millis(2)).await;
            }
        };
        timeout(SHUTDOWN_TIMEOUT, all_closed).await.ok();
        // The close packet is sent when the QUIC driver is next polled.
        sleep(Duration::from_millis(1)).await;
    }

    /// Serves an incoming connection, unless its `handshake` fails or times out.
    pub async fn accept_connection(
        &self,
        connection_id: ConnectionId,
        handshake: impl Future<Output = Result<QuicStream, HandshakeError>>,
        fingerprint: Fingerprint,
    ) {
        match timeout(limits::HANDSHAKE_TIMEOUT, handshake).await {
            Ok(Ok(stream)) => self.serve_connection(connection_id, stream, fingerprint).await,
            Ok(Err(error)) => tracing::info!(link = connection_id.0, "an incoming handshake failed: {error:#}"),
            Err(_) => tracing::info!(link = connection_id.0, "an incoming handshake timed out"),
        }
    }

    /// Registers a new connection, and transfers its data in both directions until it closes.
    pub async fn serve_connection(
        &self,
        connection_id: ConnectionId,
        QuicStream { connection, mut send, receive }: QuicStream,
        fingerprint: Fingerprint,
    ) {
        let (outgoing, queue) = mpsc::channel(SEND_QUEUE_CAPACITY);
        self.lock_connections().insert(connection_id, (connection.clone(), outgoing));
        self.open_count.fetch_add(1, Ordering::Relaxed);
        let direct_peer = connection.get_direct_peer();
        let peer = direct_peer.map(|(address, _)| address.to_string());
        tracing::info!(link = connection_id.0, peer, path = ?connection.get_stats().path, "connection opened");
        self.emit_event(TransportEvent::Connected(ConnectionInfo { connection_id, direct_peer, fingerprint })).await;
        let read_task = async {
            self.read_stream(connection_id, receive).await;
            let reason = connection.get_close_reason().unwrap_or_else(|| "the peer ended its stream".into());
            tracing::info!(link = connection_id.0, reason, "connection closed");
            // All of the peer's data has been read. Dropping the send queue also ends `write_task`.
            self.close_connection(connection_id);
            connection.close();
        };
        let write_task = async {
            if write_stream(&mut send, queue).await.is_some() {
                // The peer closes once it has read to the end.
                timeout(LINGER_TIMEOUT, connection.wait_until_closed()).await.ok();
            }
            connection.close();
        };
        tokio::join!(read_task, write_task);
        self.open_count.fetch_sub(1, Ordering::Relaxed);
        self.emit_event(TransportEvent::Closed(connection_id)).await;
    }

    async fn read_stream(&self, connection_id: ConnectionId, mut stream: impl AsyncRead + Unpin) {
        let mut buffer = vec![0; 1 << 14];
        while let Ok(length @ 1..) = stream.read(&mut buffer).await {
            self.emit_event(TransportEvent::Bytes(connection_id, buffer[..length].to_vec())).await;
        }
    }

    fn lock_connections(&self) -> MutexGuard<'_, ConnectionMap> {
        self.connections.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn write_stream(mut stream: impl AsyncWrite + Unpin, mut queue: mpsc::Receiver<Vec<u8>>) -> Option<()> {
    while let Some(bytes) = queue.recv().await {
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            rest = &rest[timeout(limits::IDLE_TIMEOUT, stream.write(rest)).await.ok()?.ok()?..];
        }
    }
    stream.shutdown().await.ok()
}
