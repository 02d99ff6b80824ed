//! The verification code that both peers display during a join request.
//!
//! The guest commits to a nonce, the host responds with its own nonce, and only then does the guest reveal its nonce.
//! A man in the middle has a different channel binding with each peer, and must choose each nonce before seeing the
//! peer's, so the codes match with a probability of one in a million for each request.

use std::fmt;

use crate::net::identity::hash_parts;

/// Keying material exported from TLS. It is equal on both peers, and unique to each connection.
pub type ChannelBinding = [u8; 32];
pub type Nonce = [u8; 16];
pub type Commitment = [u8; 32];

pub fn compute_commitment(binding: &ChannelBinding, guest_nonce: &Nonce) -> Commitment {
    hash_parts(&[b"lineless commitment", binding, guest_nonce])
}

/// A six-digit code that the two users compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VerificationCode(u32);

impl VerificationCode {
    pub(super) fn new(binding: &ChannelBinding, guest_nonce: &Nonce, host_nonce: &Nonce) -> Self {
        Self(
            (u64::from_le_bytes(hash_parts(&[b"lineless check code", binding, guest_nonce, host_nonce])) % 1_000_000)
                as u32,
        )
    }
}

impl fmt::Display for VerificationCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:03} {:03}", self.0 / 1000, self.0 % 1000)
    }
}
