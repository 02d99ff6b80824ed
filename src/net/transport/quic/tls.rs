//! TLS 1.3 without a certificate authority. The guest pins the fingerprint from an invite or from a join request.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, ring, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::version::TLS13;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, PeerIncompatible, ServerConfig, SignatureScheme,
};

use crate::net::Identity;
use crate::net::identity::Fingerprint;

/// The subject name of every certificate. Authentication uses the fingerprint, not this name.
pub const SERVER_NAME: &str = "lineless";
/// The ALPN id is the same in every release, so that any two programs can exchange their protocol versions.
pub const ALPN: &[u8] = b"lineless";

#[allow(deprecated, reason = "it lacks post-quantum key exchange, but the provider that has it needs more to build")]
fn create_provider() -> Arc<CryptoProvider> {
    ring::default_provider().into()
}

/// Creates the host's configuration. It issues no tickets, which disables session resumption and 0-RTT data.
pub fn create_server_config(identity: &Identity) -> Result<ServerConfig, Error> {
    let key = PrivatePkcs8KeyDer::from(identity.key.clone());
    let mut config = ServerConfig::builder_with_provider(create_provider())
        .with_protocol_versions(&[&TLS13])?
        .with_no_client_auth()
        .with_single_cert(vec![identity.certificate.clone().into()], key.into())?;
    config.alpn_protocols = vec![ALPN.into()];
    config.send_tls13_tickets = 0;
    Ok(config)
}

pub fn create_client_config(verifier: Arc<PinnedCertVerifier>) -> Result<ClientConfig, Error> {
    let mut config = ClientConfig::builder_with_provider(verifier.provider.clone())
        .with_protocol_versions(&[&TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_no_client_auth();
    config.alpn_protocols = vec![ALPN.into()];
    config.resumption = rustls::client::Resumption::disabled();
    Ok(config)
}

/// Accepts only the certificate with `fingerprint`, or any if that is `None`. The host's signature is always verified.
#[derive(Debug)]
pub struct PinnedCertVerifier {
    fingerprint: Option<Fingerprint>,
    provider: Arc<CryptoProvider>,
    has_mismatch: AtomicBool,
}

impl PinnedCertVerifier {
    pub fn new(fingerprint: Option<Fingerprint>) -> Self {
        Self { fingerprint, provider: create_provider(), has_mismatch: AtomicBool::new(false) }
    }

    pub fn has_mismatch(&self) -> bool {
        self.has_mismatch.load(Ordering::Relaxed)
    }
}

impl ServerCertVerifier for PinnedCertVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.fingerprint.is_none_or(|pinned| pinned == Fingerprint::from_certificate(certificate)) {
            return Ok(ServerCertVerified::assertion());
        }
        tracing::info!("the TLS certificate does not match the fingerprint in the invite");
        self.has_mismatch.store(true, Ordering::Relaxed);
        Err(CertificateError::ApplicationVerificationFailure.into())
    }

    fn verify_tls12_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer<'_>,
        _signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.provider.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
