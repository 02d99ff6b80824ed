//! The stream encoding: a fixed greeting, followed by length-prefixed postcard messages.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::net::{ConnectionError, ProtocolViolation};

const MAGIC: &[u8; 8] = b"lineless";
const GREETING_LENGTH: usize = MAGIC.len() + 4;

/// The only protocol version that this program speaks.
pub const PROTOCOL_VERSION: u16 = 4;

/// Returns the first bytes of a stream: the magic, then the lowest and the highest version that the sender speaks.
/// The layout is the same in every release, so that any two programs can report a version mismatch.
pub fn encode_greeting(version: u16) -> Vec<u8> {
    [&MAGIC[..], &version.to_le_bytes(), &version.to_le_bytes()].concat()
}

pub fn encode_value(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("every message has a known length")
}

pub fn encode_frame(message: &impl Serialize) -> Vec<u8> {
    let body = encode_value(message);
    [&(body.len() as u32).to_le_bytes()[..], &body].concat()
}

/// Reassembles the bytes of one stream into messages.
#[derive(Debug, Default)]
pub struct FrameDecoder {
    bytes: Vec<u8>,
    consumed_length: usize,
    has_read_greeting: bool,
}

impl FrameDecoder {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.consumed_length));
        self.bytes.extend(bytes);
    }

    /// Returns the next complete message and its size. Fails as soon as a length prefix exceeds `limit`, or if the
    /// greeting or the message is invalid.
    pub fn decode_next<T: DeserializeOwned>(&mut self, limit: usize) -> Result<Option<(T, usize)>, ConnectionError> {
        if !self.has_read_greeting && !self.read_greeting()? {
            return Ok(None);
        }
        let Some((length, rest)) = self.bytes[self.consumed_length..].split_first_chunk() else { return Ok(None) };
        let size = u32::from_le_bytes(*length) as usize;
        if size > limit {
            return Err(ProtocolViolation::Oversized { size, limit }.into());
        }
        let Some(body) = rest.get(..size) else { return Ok(None) };
        let Ok((message, [])) = postcard::take_from_bytes(body) else {
            return Err(ProtocolViolation::Malformed.into());
        };
        self.consumed_length += length.len() + size;
        Ok(Some((message, size)))
    }

    fn read_greeting(&mut self) -> Result<bool, ConnectionError> {
        let Some(&[ref magic @ .., _, _, low, high]) = self.bytes.first_chunk::<GREETING_LENGTH>() else {
            return Ok(false);
        };
        if magic != MAGIC {
            return Err(ProtocolViolation::UnknownProtocol.into());
        }
        let peer_version = u16::from_le_bytes([low, high]);
        if peer_version != PROTOCOL_VERSION {
            return Err(ConnectionError::VersionMismatch { peer_version });
        }
        self.consumed_length = GREETING_LENGTH;
        self.has_read_greeting = true;
        Ok(true)
    }
}
