//! Relay addresses, which locate a host by its public key when it has no reachable IP address.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Address, AddressScope};

/// The relays in an invite are untrusted input, so their count and URL length are limited.
const MAX_RELAY_COUNT: usize = 4;
const MAX_URL_BYTES: usize = 200;
/// An invite names these by one byte, so the list is part of the invite format and must not follow iroh's defaults.
/// Another list needs another variant of [`Relays`].
const STANDARD_RELAY_URLS: [&str; 4] = [
    "https://use1-1.relay.n0.iroh.link.",
    "https://usw1-1.relay.n0.iroh.link.",
    "https://euc1-1.relay.n0.iroh.link.",
    "https://aps1-1.relay.n0.iroh.link.",
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relays {
    /// The relays in [`STANDARD_RELAY_URLS`], which iroh's makers run.
    Standard,
    /// Each URL has the form `https://HOST[:PORT]`.
    Named(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("invalid relay URL; write https://HOST[:PORT], or up to {MAX_RELAY_COUNT} of them with commas between")]
pub struct ParseRelayError;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RelayAddress {
    /// The host's Ed25519 public key, which authenticates a relayed connection as the fingerprint does a direct one.
    pub(super) key: [u8; 32],
    pub relays: Relays,
}

impl Relays {
    pub(super) fn is_valid(&self) -> bool {
        let Relays::Named(urls) = self else { return true };
        (1..=MAX_RELAY_COUNT).contains(&urls.len()) && urls.iter().all(|url| parse_relay_url(url).is_some())
    }

    /// Returns the addresses of the named relays, or an empty list for [`Relays::Standard`].
    pub(super) fn list_addresses(&self) -> Vec<Address> {
        let Relays::Named(urls) = self else { return Vec::new() };
        urls.iter().filter_map(|url| parse_relay_url(url)).collect()
    }

    pub(super) fn list_urls(&self) -> Vec<String> {
        match self {
            Relays::Standard => STANDARD_RELAY_URLS.map(String::from).into(),
            Relays::Named(_) => self.list_addresses().iter().map(|address| format!("https://{address}")).collect(),
        }
    }

    pub fn get_scope(&self) -> AddressScope {
        match self.list_addresses().iter().map(Address::get_scope).max() {
            None | Some(AddressScope::Internet) => AddressScope::Relayed,
            Some(scope) => scope,
        }
    }
}

fn parse_relay_url(url: &str) -> Option<Address> {
    let host =
        url.strip_prefix("https://").filter(|_| url.len() <= MAX_URL_BYTES && !url.contains(char::is_whitespace))?;
    Address::parse(host.trim_suffix('/'), 443).ok()
}

impl FromStr for Relays {
    type Err = ParseRelayError;

    fn from_str(text: &str) -> Result<Self, ParseRelayError> {
        Some(Relays::Named(text.split(',').map(|url| url.trim().into()).collect()))
            .filter(Self::is_valid)
            .ok_or(ParseRelayError)
    }
}
