//! The credentials that authenticate a host and its guest.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// A self-signed certificate with its private key, both in DER. Each hosted game generates a new one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub(super) certificate: Vec<u8>,
    pub(super) key: Vec<u8>,
}

impl Identity {
    pub fn compute_fingerprint(&self) -> Fingerprint {
        Fingerprint::from_certificate(&self.certificate)
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Identity").field(&self.compute_fingerprint()).finish()
    }
}

/// The first 128 bits of a certificate's SHA-256. A forgery needs a second preimage, as hard as guessing `Secret`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint([u8; 16]);

impl Fingerprint {
    pub fn from_certificate(certificate: &[u8]) -> Self {
        Self(hash_parts(&[certificate]))
    }
}

/// 128 random bits. They are compared in constant time, and left out of debug output.
#[derive(Clone, Copy, Eq, Serialize, Deserialize)]
pub struct Secret(pub(super) [u8; 16]);

impl Secret {
    pub fn generate() -> Self {
        Self(generate_random_bytes())
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

pub(super) fn generate_random_bytes<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// Returns the first `BYTES` bytes of the SHA-256 of the concatenated `parts`.
pub(super) fn hash_parts<const BYTES: usize>(parts: &[&[u8]]) -> [u8; BYTES] {
    let digest = Sha256::digest(parts.concat());
    std::array::from_fn(|index| digest[index])
}
