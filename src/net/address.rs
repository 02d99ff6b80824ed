//! Host addresses and their scopes.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub const DEFAULT_PORT: u16 = 41919;
/// These limits keep an invite short, regardless of the number of network interfaces.
const MAX_IPV4_COUNT: usize = 4;
const MAX_IPV6_COUNT: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Address {
    Ip(SocketAddr),
    /// A host name and a port. The name is resolved on each attempt, so that dynamic DNS works.
    Name(String, u16),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("invalid address; write a name or an IP address, perhaps with a port: example.org:41919")]
pub struct ParseAddressError;

impl Address {
    /// Reads `host[:port]`, where the host is a name, an IPv4 address, or an IPv6 address with or without brackets.
    pub fn parse(text: &str, default_port: u16) -> Result<Self, ParseAddressError> {
        let text = text.trim();
        let unbracketed = text.strip_circumfix('[', ']').unwrap_or(text);
        let address = if let Ok(socket) = text.parse() {
            Address::Ip(socket)
        } else if let Ok(ip) = unbracketed.parse() {
            Address::Ip(SocketAddr::new(ip, default_port))
        } else if let Some((name, port)) = text.split_once(':') {
            Address::Name(name.into(), port.parse().map_err(|_| ParseAddressError)?)
        } else {
            Address::Name(text.into(), default_port)
        };
        if address.is_valid() { Ok(address) } else { Err(ParseAddressError) }
    }

    pub(super) fn is_valid(&self) -> bool {
        match self {
            Address::Ip(socket) => socket.port() != 0 && !socket.ip().is_multicast() && !socket.ip().is_unspecified(),
            Address::Name(name, port) => *port != 0 && is_host_name(name),
        }
    }

    #[cfg(feature = "internals")]
    pub(super) fn get_port(&self) -> u16 {
        match self {
            Address::Ip(socket) => socket.port(),
            Address::Name(_, port) => *port,
        }
    }

    pub fn get_scope(&self) -> AddressScope {
        match self {
            Address::Ip(socket) => AddressScope::from_ip(socket.ip()),
            Address::Name(name, _) => match name.to_ascii_lowercase().as_str() {
                "localhost" => AddressScope::Loopback,
                name if name.ends_with(".local") || !name.contains('.') => AddressScope::LocalNetwork,
                _ => AddressScope::Internet,
            },
        }
    }
}

fn is_host_name(name: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    // A string of only digits and dots is a mistyped IPv4 address, not a host name.
    name.len() <= 253 && name.split('.').all(is_label) && name.bytes().any(|byte| byte.is_ascii_alphabetic())
}

impl FromStr for Address {
    type Err = ParseAddressError;

    fn from_str(text: &str) -> Result<Self, ParseAddressError> {
        Self::parse(text, DEFAULT_PORT)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Address::Ip(socket) => socket.fmt(f),
            Address::Name(name, port) => write!(f, "{name}:{port}"),
        }
    }
}

/// The networks from which an address is reachable, from the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AddressScope {
    Loopback,
    LocalNetwork,
    /// A public IPv6 address. Routers often firewall it, and not every guest has IPv6.
    Ipv6,
    Internet,
    /// The host is reachable through a relay, with no open port on either peer.
    Relayed,
}

impl AddressScope {
    pub(super) fn from_ip(ip: IpAddr) -> Self {
        match ip.to_canonical() {
            ip if ip.is_loopback() => AddressScope::Loopback,
            IpAddr::V4(ip)
                if ip.is_private() || ip.is_link_local() || ip.is_unspecified() || is_carrier_grade_nat(ip) =>
            {
                AddressScope::LocalNetwork
            }
            IpAddr::V4(_) => AddressScope::Internet,
            IpAddr::V6(ip) if ip.is_unique_local() || ip.is_unicast_link_local() => AddressScope::LocalNetwork,
            IpAddr::V6(_) => AddressScope::Ipv6,
        }
    }
}

/// Returns whether `ip` is in 100.64.0.0/10, the range for carrier-grade NAT.
fn is_carrier_grade_nat(ip: Ipv4Addr) -> bool {
    matches!(ip.octets(), [100, 64..128, ..])
}

impl fmt::Display for AddressScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            AddressScope::Loopback => "This invite works on this computer only.",
            AddressScope::LocalNetwork => "This invite works on your local network only.",
            AddressScope::Ipv6 => {
                "This invite works on your local network, and beyond it if IPv6 gets through your router."
            }
            AddressScope::Internet => "This invite can work across the internet.",
            AddressScope::Relayed => "This invite works from anywhere.",
        })
    }
}

/// Selects the addresses among `interface_ips` at which a socket bound to `bound_address` is reachable.
pub(super) fn select_addresses(bound_address: SocketAddr, mut interface_ips: Vec<IpAddr>) -> Vec<Address> {
    if !bound_address.ip().is_unspecified() {
        return vec![Address::Ip(bound_address)];
    }
    interface_ips.retain(|ip| !ip.is_loopback());
    interface_ips.sort_by_key(|&ip| std::cmp::Reverse(AddressScope::from_ip(ip)));
    let ipv4_addresses = interface_ips.iter().filter(|ip| ip.is_ipv4()).take(MAX_IPV4_COUNT);
    let ipv6_addresses = interface_ips.iter().filter(|ip| ip.is_ipv6() && bound_address.is_ipv6()).take(MAX_IPV6_COUNT);
    let mut selected_ips: Vec<IpAddr> = ipv4_addresses.chain(ipv6_addresses).copied().collect();
    if selected_ips.is_empty() {
        selected_ips.push(Ipv4Addr::LOCALHOST.into());
    }
    selected_ips.into_iter().map(|ip| Address::Ip(SocketAddr::new(ip, bound_address.port()))).collect()
}
