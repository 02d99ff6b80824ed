//! An in-process iroh relay server with a self-signed certificate.

use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use iroh_relay::server::{CertConfig, QuicConfig, RelayConfig, Server, ServerConfig, TlsConfig};
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::sync::oneshot;

/// The port at which clients query the relay for their external address.
const DISCOVERY_PORT: u16 = 7842;

pub struct RelayServer {
    address: SocketAddr,
    certified_key: rcgen::CertifiedKey<rcgen::KeyPair>,
    server_thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl RelayServer {
    pub fn from_ip(ip: IpAddr) -> Self {
        Self::with_basic_constraints(ip, rcgen::IsCa::NoCa)
    }

    pub fn with_basic_constraints(ip: IpAddr, is_ca: rcgen::IsCa) -> Self {
        let signing_key = rcgen::KeyPair::generate().unwrap();
        let mut parameters = rcgen::CertificateParams::new([ip.to_string()]).unwrap();
        parameters.is_ca = is_ca;
        let certified_key = rcgen::CertifiedKey { cert: parameters.self_signed(&signing_key).unwrap(), signing_key };
        let mut relay = Self { address: (ip, 0).into(), certified_key, server_thread: None };
        relay.start();
        relay
    }

    pub fn format_url(&self) -> String {
        format!("https://{}", self.address)
    }

    pub fn encode_certificate_pem(&self) -> String {
        let base64_text = data_encoding::BASE64.encode(self.certified_key.cert.der());
        format!("-----BEGIN CERTIFICATE-----\n{base64_text}\n-----END CERTIFICATE-----\n")
    }

    /// Starts the server. After a restart it uses the same port.
    pub fn start(&mut self) {
        let key = PrivatePkcs8KeyDer::from(self.certified_key.signing_key.serialize_der());
        let tls = rustls::ServerConfig::builder_with_provider(iroh::tls::default_provider());
        let tls = tls.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let server_config = tls.with_single_cert(vec![self.certified_key.cert.der().clone()], key.into()).unwrap();
        let ip = self.address.ip();
        let mut config = ServerConfig::default();
        let relay = config.relay.insert(RelayConfig::new((ip, 0)));
        relay.tls = Some(TlsConfig::new(self.address, CertConfig::Manual { server_config }));
        config.quic = (!ip.is_loopback()).then(|| QuicConfig::new((ip, DISCOVERY_PORT)));
        let (stop_sender, stop_receiver) = oneshot::channel();
        let (address_sender, address_receiver) = mpsc::channel();
        let thread = thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                let server = Server::spawn(config).await.unwrap();
                address_sender.send(server.https_addr().unwrap()).unwrap();
                stop_receiver.await.ok();
            });
        });
        self.address = address_receiver.recv().unwrap();
        self.server_thread = Some((stop_sender, thread));
    }

    pub fn stop(&mut self) {
        if let Some((stop, thread)) = self.server_thread.take() {
            drop(stop);
            thread.join().unwrap();
        }
    }
}
