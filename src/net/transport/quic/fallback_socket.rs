//! A fallback UDP socket for QUIC that requires no socket options.

use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use tokio::io::ReadBuf;

#[derive(Debug)]
pub struct FallbackSocket(tokio::net::UdpSocket);

impl FallbackSocket {
    /// The caller must be inside the Tokio runtime.
    pub fn new(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        tokio::net::UdpSocket::from_std(socket).map(Self)
    }
}

impl AsyncUdpSocket for FallbackSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritablePoller)
    }

    /// Ignores send errors, because QUIC retransmits the data as it does after any packet loss.
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        socket2::SockRef::from(&self.0).send_to(transmit.contents, &transmit.destination.into()).ok();
        Ok(())
    }

    fn poll_recv(
        &self,
        cx: &mut Context,
        buffers: &mut [IoSliceMut],
        meta: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        loop {
            ready!(self.0.poll_recv_ready(cx))?;
            let mut buffer = ReadBuf::new(&mut buffers[0]);
            // Windows reports here an ICMP message, which anyone can send, and a datagram that is too long. An error
            // would end the endpoint.
            if let Ok(addr) = ready!(self.0.poll_recv_from(cx, &mut buffer)) {
                let len = buffer.filled().len();
                meta[0] = RecvMeta { addr, len, stride: len, ..RecvMeta::default() };
                return Poll::Ready(Ok(1));
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

#[derive(Debug)]
struct AlwaysWritablePoller;

impl UdpPoller for AlwaysWritablePoller {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use std::future::poll_fn;

    use quinn::{Runtime, TokioRuntime};

    use super::*;

    type SocketWrapper = fn(UdpSocket) -> Arc<dyn AsyncUdpSocket>;

    /// quinn's default socket is tested too, because its endpoint stops on any error except a connection reset.
    #[tokio::test]
    async fn socket_ignores_icmp_errors() {
        let wrappers: [SocketWrapper; 2] = [
            |socket| Arc::new(FallbackSocket::new(socket).unwrap()),
            |socket| TokioRuntime.wrap_udp_socket(socket).unwrap(),
        ];
        for wrap in wrappers {
            let [local, peer] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
            let [local_address, peer_address] = [&local, &peer].map(|socket| socket.local_addr().unwrap());
            // A socket that is connected to itself is unreachable, and every OS reports that to a connected sender.
            peer.connect(peer_address).and_then(|()| local.connect(peer_address)).unwrap();
            local.send(b"lost").unwrap();
            peer.connect(local_address).and_then(|()| peer.send(b"next")).unwrap();

            let socket = wrap(local);
            let mut bytes = [0; 64];
            let mut meta = [RecvMeta::default()];
            let datagram_count =
                poll_fn(|cx| socket.poll_recv(cx, &mut [IoSliceMut::new(&mut bytes)], &mut meta)).await;
            assert_eq!((datagram_count.unwrap(), meta[0].addr, &bytes[..meta[0].len]), (1, peer_address, &b"next"[..]));
        }
    }
}
