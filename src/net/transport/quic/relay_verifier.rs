//! Records why a relay's TLS certificate was rejected, which iroh does not report to its caller.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use iroh::tls::CaTlsConfig;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, Error, SignatureScheme};

use crate::net::{ConnectionError, WakeCallback, limits, sanitize_line};

/// Delegates every decision to the standard verifier.
pub struct RelayVerifier {
    standard_verifier: Arc<dyn ServerCertVerifier>,
    last_error: Mutex<Option<ConnectionError>>,
    /// Wakes the session after a rejection.
    wake: WakeCallback,
}

impl RelayVerifier {
    /// Trusts `extra_roots` in addition to the public certificate authorities.
    pub fn new(extra_roots: Vec<CertificateDer<'static>>, wake: WakeCallback) -> Result<Self, ConnectionError> {
        let standard_verifier = CaTlsConfig::embedded()
            .with_extra_roots(extra_roots)
            .server_cert_verifier(iroh::tls::default_provider())
            .map_err(ConnectionError::from_system_error)?;
        Ok(Self { standard_verifier, last_error: Mutex::default(), wake })
    }

    pub fn into_tls_config(self: Arc<Self>) -> CaTlsConfig {
        CaTlsConfig::custom_server_cert_verifier(Arc::new(move |_| Ok(self.clone())))
    }

    /// Returns the error of the latest verification, if it failed.
    pub fn get_last_error(&self) -> Option<ConnectionError> {
        self.last_error.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl fmt::Debug for RelayVerifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RelayVerifier").finish_non_exhaustive()
    }
}

impl ServerCertVerifier for RelayVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let result = self.standard_verifier.verify_server_cert(certificate, intermediates, name, ocsp, now);
        let error = result.as_ref().err().map(|cause| {
            let relay = name.to_str().into_owned();
            tracing::warn!(relay, %cause, "rejected the TLS certificate of a relay");
            // The cause can quote names from the certificate.
            ConnectionError::RelayCertificate {
                relay,
                cause: sanitize_line(&cause.to_string(), limits::MAX_CHAT_CHARS),
            }
        });
        *self.last_error.lock().unwrap_or_else(PoisonError::into_inner) = error;
        if result.is_err() {
            (self.wake)();
        }
        result
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.standard_verifier.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.standard_verifier.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.standard_verifier.supported_verify_schemes()
    }
}
