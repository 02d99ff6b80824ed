//! Invites: the single line of text that a host gives to its guest.

use std::fmt;
use std::str::FromStr;

use data_encoding::BASE32_DNSSEC;
use serde::{Deserialize, Serialize};

use super::identity::Fingerprint;
use super::{Address, AddressScope, ParseAddressError, RelayAddress, Secret};

const PREFIX: &str = "lineless:";
/// The format version, which is the first byte of an invite. In every format the last four bytes are the checksum.
const FORMAT_VERSION: u8 = 1;
const MAX_ADDRESS_COUNT: usize = 16;
/// A DNS label has at most 63 bytes, so an alphanumeric word of this length can only be an invite.
const MIN_INVITE_WORD_LENGTH: usize = 64;
/// The maximum length of a pasted text that is searched for an invite.
const MAX_PASTED_BYTES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invite {
    pub fingerprint: Fingerprint,
    pub secret: Secret,
    pub addresses: Vec<Address>,
    /// Stored invites may lack this field and the next, both in link files and as text.
    #[serde(default)]
    pub is_for_watching: bool,
    #[serde(default)]
    pub rendezvous: Option<RelayAddress>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ParseInviteError {
    #[error("that invite is mistyped or cut short; copy the whole line again")]
    Corrupt,
    #[error("that invite is from a newer version of lineless; update this one")]
    NewerFormat,
    #[error("that is neither an invite nor an address; paste the host's invite, or write host[:port]")]
    InvalidAddress(#[from] ParseAddressError),
}

impl Invite {
    /// Creates a player's invite that has `addresses` and no relay.
    pub fn new_direct(fingerprint: Fingerprint, secret: Secret, addresses: Vec<Address>) -> Self {
        Self { fingerprint, secret, addresses, is_for_watching: false, rendezvous: None }
    }

    /// Returns whether `text` is intended as an invite, valid or not, rather than as a game or an address.
    pub fn is_invite_text(text: &str) -> bool {
        let text = text.trim();
        if text.len() > MAX_PASTED_BYTES {
            return false;
        }
        // An SGF file or a save may mention the prefix in a comment.
        let without_whitespace: String = text.split_whitespace().collect();
        let is_game = without_whitespace.contains("(;") || without_whitespace.contains("nodes:[");
        let is_long_word =
            |word: &str| word.len() >= MIN_INVITE_WORD_LENGTH && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_transcript =
            text.as_bytes().chunks(2).all(|square| matches!(square, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']));
        // "lineless" can also be a host name, followed by a port.
        let is_address = text.to_ascii_lowercase().rsplit_once(PREFIX).is_some_and(|(_, port)| {
            port.parse::<u16>().is_ok() && !port.starts_with('0') && text.parse::<Address>().is_ok()
        });
        !is_game
            && !is_transcript
            && !is_address
            && (text.to_ascii_lowercase().contains(PREFIX) || text.split(':').any(is_long_word))
    }

    /// Returns the widest scope of `addresses`, ignoring the relays.
    pub fn get_scope(&self) -> AddressScope {
        self.addresses.iter().map(Address::get_scope).max().unwrap_or(AddressScope::Loopback)
    }

    fn decode(base32_text: &str) -> Result<Self, ParseInviteError> {
        let bytes = BASE32_DNSSEC.decode(base32_text.as_bytes()).map_err(|_| ParseInviteError::Corrupt)?;
        let (body, checksum) = bytes.split_last_chunk().ok_or(ParseInviteError::Corrupt)?;
        match body.split_first() {
            _ if crc32fast::hash(body).to_le_bytes() != *checksum => Err(ParseInviteError::Corrupt),
            Some((&FORMAT_VERSION, rest)) => {
                Self::deserialize_body(rest).filter(Self::is_valid).ok_or(ParseInviteError::Corrupt)
            }
            Some((&format, _)) if format > FORMAT_VERSION => Err(ParseInviteError::NewerFormat),
            _ => Err(ParseInviteError::Corrupt),
        }
    }

    pub(super) fn deserialize_body(bytes: &[u8]) -> Option<Self> {
        let ((fingerprint, secret, addresses), rest) = postcard::take_from_bytes(bytes).ok()?;
        let (is_for_watching, rendezvous) =
            if rest.is_empty() { (false, None) } else { postcard::from_bytes(rest).ok()? };
        Some(Self { fingerprint, secret, addresses, is_for_watching, rendezvous })
    }

    fn is_valid(&self) -> bool {
        self.rendezvous.as_ref().is_none_or(|rendezvous| rendezvous.relays.is_valid())
            && (1..=MAX_ADDRESS_COUNT).contains(&self.addresses.len())
            && self.addresses.iter().all(Address::is_valid)
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = vec![FORMAT_VERSION];
        postcard::to_extend(self, &mut bytes).map_err(|_| fmt::Error)?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        write!(f, "{PREFIX}{}", BASE32_DNSSEC.encode(&bytes))
    }
}

/// Parses an invite in either letter case. It may be quoted, surrounded by other text, or split across lines.
impl FromStr for Invite {
    type Err = ParseInviteError;

    fn from_str(text: &str) -> Result<Self, ParseInviteError> {
        // The surrounding text may contain `PREFIX` too.
        for rest in text.to_ascii_lowercase().rsplit(PREFIX) {
            let mut base32_text = String::new();
            // Only the checksum shows where a wrapped invite ends, so decoding is attempted after each word.
            for word in rest.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(256) {
                base32_text.push_str(word);
                match Self::decode(&base32_text) {
                    Err(ParseInviteError::Corrupt) => {}
                    decoded => return decoded,
                }
            }
        }
        Err(ParseInviteError::Corrupt)
    }
}

/// The host that a guest connects to.
#[derive(Clone, Debug, PartialEq)]
pub enum JoinTarget {
    Invite(Invite),
    /// The guest has no secret, so it sends a join request.
    BareAddress(Address),
}

impl JoinTarget {
    pub fn get_addresses(&self) -> &[Address] {
        match self {
            JoinTarget::Invite(invite) => &invite.addresses,
            JoinTarget::BareAddress(address) => std::slice::from_ref(address),
        }
    }

    pub fn as_invite(&self) -> Option<&Invite> {
        if let JoinTarget::Invite(invite) = self { Some(invite) } else { None }
    }

    /// Joins the addresses with "or", for an error message.
    pub(super) fn format_addresses(&self) -> String {
        self.get_addresses().iter().map(Address::to_string).collect::<Vec<_>>().join(" or ")
    }
}

impl FromStr for JoinTarget {
    type Err = ParseInviteError;

    fn from_str(text: &str) -> Result<Self, ParseInviteError> {
        if Invite::is_invite_text(text) {
            text.parse().map(JoinTarget::Invite)
        } else {
            Ok(JoinTarget::BareAddress(text.parse()?))
        }
    }
}
