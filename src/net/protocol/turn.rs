//! Turns: parts of the command log as authenticated text, which the players send by any messenger.

use data_encoding::BASE32_DNSSEC;
use ring::hmac;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::message::HostMessage;
use super::snapshot::GameSnapshot;
use super::{MatchOptions, PendingRequest, RequestId, codec};
use crate::net::{Secret, TurnError, limits};

const PREFIX: &str = "lineless-turn:";
/// The start of a code after normalisation: `PREFIX` without punctuation. The first digit of every format is `0`.
const NORMALISED_PREFIX: &str = "linelessturn";
/// The character that ends a code. It is not a base 32 digit.
const TERMINATOR: char = 'z';
/// The first byte of a code. It must increase whenever the encoding of a [`Turn`] changes.
const FORMAT_VERSION: u8 = 1;
const GAME_ID_LENGTH: usize = 4;
const TAG_LENGTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Turn {
    /// All of the guest's unanswered requests, and the sequence number that it has reached.
    Requests { sequence: u64, requests: Vec<PendingRequest> },
    /// All of the host's unacknowledged entries, which follow the sequence number `start`.
    Entries { start: u64, entries: Vec<HostMessage> },
    /// The host's whole game, as in [`HostMessage::Welcome`].
    Game { match_options: MatchOptions, snapshot: GameSnapshot, applied_requests: Vec<RequestId>, sequence: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipient {
    Host,
    Guest,
}

impl Turn {
    /// Returns the code of this turn, authenticated with `secret`. Fails if it exceeds [`limits::MAX_TURN_BYTES`].
    pub fn encode(&self, secret: Secret) -> Result<String, TurnError> {
        let body = codec::encode_value(self);
        if body.len() > limits::MAX_TURN_BYTES {
            return Err(TurnError::TooLarge);
        }
        Ok(encode_body(&body, secret))
    }

    fn get_recipient(&self) -> Recipient {
        if matches!(self, Self::Requests { .. }) { Recipient::Host } else { Recipient::Guest }
    }

    /// Returns a number that never decreases from one turn of a sender to the next. For a host's turn, it is the
    /// sequence number that the turn leads to.
    pub(super) fn get_progress(&self) -> u64 {
        match self {
            Self::Requests { sequence, requests } => sequence.saturating_add(requests.len() as u64),
            Self::Entries { start, entries } => start.saturating_add(entries.len() as u64),
            Self::Game { sequence, .. } => *sequence,
        }
    }
}

pub(super) fn encode_body(body: &[u8], secret: Secret) -> String {
    let mut bytes = [&[FORMAT_VERSION][..], &compute_game_id(secret), body].concat();
    bytes.extend(compute_tag(secret, &bytes));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    format!("{PREFIX}{}{TERMINATOR}", BASE32_DNSSEC.encode(&bytes))
}

/// The turn codes in a pasted text. A reply often quotes earlier messages, so there may be several.
#[derive(Debug, Default)]
pub struct PastedTurns {
    /// The bytes of each code whose checksum is correct, without the checksum.
    codes: Vec<Vec<u8>>,
    /// The error of the first code that could not be decoded.
    decode_error: Option<TurnError>,
}

impl PastedTurns {
    /// Finds the codes in `text`. Only ASCII letters and digits count, in either case, because messengers insert line
    /// breaks, quote markers and invisible characters anywhere.
    pub fn parse(text: &str) -> Self {
        let head = &text[..text.floor_char_boundary(limits::MAX_PASTED_TURN_BYTES)];
        let normalised: String =
            head.chars().filter(char::is_ascii_alphanumeric).map(|character| character.to_ascii_lowercase()).collect();
        let candidates = normalised.split(NORMALISED_PREFIX).skip(1).filter(|rest| rest.starts_with('0'));
        let mut pasted = Self::default();
        for candidate in candidates.take(limits::MAX_PASTED_TURNS) {
            match decode_code(candidate) {
                Ok(code) => pasted.codes.push(code),
                Err(error) => _ = pasted.decode_error.get_or_insert(error),
            }
        }
        pasted
    }

    /// Returns whether the text had no code, not even a damaged one.
    pub fn is_empty(&self) -> bool {
        self.codes.is_empty() && self.decode_error.is_none()
    }

    pub fn get_decode_error(&self) -> Option<TurnError> {
        self.decode_error.clone()
    }

    /// Returns the latest turn for `recipient` in the game that has `secret`. It includes all earlier ones.
    pub fn find_latest(&self, secret: Secret, recipient: Recipient) -> Result<Turn, TurnError> {
        let game_id = compute_game_id(secret);
        let mut turns = Vec::new();
        for code in self.codes.iter().filter(|code| code[1..].starts_with(&game_id)) {
            let (signed, tag) = code.split_last_chunk::<TAG_LENGTH>().ok_or(TurnError::Damaged)?;
            if !bool::from(compute_tag(secret, signed).ct_eq(tag)) {
                return Err(TurnError::NotAuthentic);
            }
            let body = signed.get(1 + GAME_ID_LENGTH..).ok_or(TurnError::Damaged)?;
            turns.push(postcard::from_bytes::<Turn>(body).map_err(|_| TurnError::Damaged)?);
        }
        let error = if turns.is_empty() { TurnError::UnknownGame } else { TurnError::Own };
        turns.retain(|turn| turn.get_recipient() == recipient);
        turns.into_iter().max_by_key(Turn::get_progress).ok_or(error)
    }
}

/// Decodes the code at the start of the normalised `text`, and verifies its checksum and its format version.
fn decode_code(text: &str) -> Result<Vec<u8>, TurnError> {
    let (digits, _) = text.split_once(TERMINATOR).ok_or(TurnError::Damaged)?;
    let bytes = BASE32_DNSSEC.decode(digits.as_bytes()).map_err(|_| TurnError::Damaged)?;
    let (code, checksum) = bytes.split_last_chunk().ok_or(TurnError::Damaged)?;
    match code.first() {
        _ if crc32fast::hash(code).to_le_bytes() != *checksum => Err(TurnError::Damaged),
        _ if code.len() > 1 + GAME_ID_LENGTH + limits::MAX_TURN_BYTES + TAG_LENGTH => Err(TurnError::TooLarge),
        Some(&FORMAT_VERSION) => Ok(code.to_vec()),
        Some(&version) if version > FORMAT_VERSION => Err(TurnError::NewerFormat),
        _ => Err(TurnError::Damaged),
    }
}

/// The input cannot equal that of a tag, which starts with `FORMAT_VERSION`.
fn compute_game_id(secret: Secret) -> [u8; GAME_ID_LENGTH] {
    compute_hmac(secret, b"lineless game id")
}

fn compute_tag(secret: Secret, signed: &[u8]) -> [u8; TAG_LENGTH] {
    compute_hmac(secret, signed)
}

/// Returns the first `LENGTH` bytes of the HMAC-SHA-256 of `bytes`.
fn compute_hmac<const LENGTH: usize>(secret: Secret, bytes: &[u8]) -> [u8; LENGTH] {
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &secret.0), bytes);
    std::array::from_fn(|index| tag.as_ref()[index])
}
