//! Maps a port on the router by UPnP. All calls block, so the caller must run them on a worker thread.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

#[cfg(feature = "online")]
use igd_next::{AddPortError, Gateway, GetExternalIpError, PortMappingProtocol::UDP, RequestError, SearchOptions};

use super::AddressScope;

const MAPPING_DESCRIPTION: &str = "lineless";

/// The parameters of the search for a UPnP gateway.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GatewaySearch {
    pub discovery_address: SocketAddr,
    pub timeout: Duration,
}

/// A port that the router forwards. Dropping it removes the mapping, and blocks.
#[derive(Debug)]
pub struct PortMapping {
    pub public: SocketAddr,
    internal_address: SocketAddr,
    #[cfg(feature = "online")]
    gateway: Gateway,
    timeout: Duration,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum UpnpError {
    #[error("this game is hosted at {0}, which no router can forward to; host it on every address")]
    Unforwardable(IpAddr),
    #[error("no router answered; turn on its UPnP, or forward UDP port {0} to this computer and give your public name")]
    NotFound(u16),
    #[error("the router would not open the port; forward UDP port {0} to this computer and give your public name")]
    Refused(u16),
    #[error("the router's own address, {0}, is not a public one; let your friend host, or use a VPN that you share")]
    NotPublic(IpAddr),
    #[error("the router has no public address; let your friend host, or use a VPN that you share")]
    NoPublicAddress,
    #[error(
        "no router answered, and UPnP requests are sent to the proxy in http_proxy or all_proxy; add the router's address to no_proxy, or forward UDP port {0} to this computer and give your public name"
    )]
    Proxied(u16),
    #[error("the router has stopped forwarding it; ask the router again")]
    LeaseExpired,
}

impl GatewaySearch {
    /// The mapping expires after this duration, even if the process was killed before removing it.
    pub const LEASE_DURATION: Duration = Duration::from_secs(3600);

    /// Returns a search at the standard SSDP multicast address.
    pub fn for_local_network() -> Self {
        Self { discovery_address: ([239, 255, 255, 250], 1900).into(), timeout: Duration::from_secs(4) }
    }

    #[cfg(not(feature = "online"))]
    pub fn map_port(self, bound_address: SocketAddr) -> Result<PortMapping, UpnpError> {
        Err(UpnpError::Unforwardable(bound_address.ip()))
    }

    /// Maps the port of `bound_address`, from the same external port if that is free. Fails if no gateway responds, if
    /// it refuses, or if it has no public address.
    #[cfg(feature = "online")]
    pub fn map_port(self, bound_address: SocketAddr) -> Result<PortMapping, UpnpError> {
        let ip = bound_address.ip();
        let port = bound_address.port();
        if (ip.is_ipv6() && !ip.is_unspecified()) || ip.is_loopback() != self.discovery_address.ip().is_loopback() {
            return Err(UpnpError::Unforwardable(ip));
        }
        let local_ip = if ip.is_unspecified() { Ipv4Addr::UNSPECIFIED.into() } else { ip };
        let mut search = SearchOptions::default();
        search.bind_addr = SocketAddr::new(local_ip, 0);
        search.broadcast_address = self.discovery_address;
        // A gateway on loopback is accepted only if `discovery_address` is on loopback too.
        search.allowed_gateway_ips = vec![self.discovery_address.ip()];
        search.timeout = Some(self.timeout);
        search.single_search_timeout = Some(self.timeout);
        let gateway = igd_next::search_gateway(search).map_err(|error| {
            tracing::warn!(%error, "the UPnP search failed");
            if is_http_proxy_set() { UpnpError::Proxied(port) } else { UpnpError::NotFound(port) }
        })?;
        let external_ip = gateway.get_external_ip().map_err(|error| {
            tracing::warn!(gateway = %gateway.addr, %error, "the router did not return its external address");
            if is_address_missing(&error) { UpnpError::NoPublicAddress } else { UpnpError::Refused(port) }
        })?;
        if AddressScope::from_ip(external_ip) != AddressScope::Internet {
            return Err(UpnpError::NotPublic(external_ip));
        }
        let internal_address =
            SocketAddr::new(find_local_ip(local_ip, gateway.addr).ok_or(UpnpError::NotFound(port))?, port);
        let public_port = match add_mapping(&gateway, port, internal_address) {
            Err(AddPortError::PortInUse) => gateway
                .add_any_port(UDP, internal_address, Self::LEASE_DURATION.as_secs() as u32, MAPPING_DESCRIPTION)
                .ok(),
            result => result.ok().map(|()| port),
        };
        let public_port = public_port.filter(|&port| port != 0).ok_or(UpnpError::Refused(port))?;
        Ok(PortMapping {
            public: SocketAddr::new(external_ip, public_port),
            internal_address,
            gateway,
            timeout: self.timeout,
        })
    }
}

impl PortMapping {
    /// Returns whether the router granted a new lease.
    pub fn renew_lease(&self) -> bool {
        cfg_select! {
            feature = "online" => add_mapping(&self.gateway, self.public.port(), self.internal_address).is_ok(),
            _ => false,
        }
    }
}

/// Removes the mapping. If the router does not respond within `timeout`, the mapping remains until its lease expires.
#[cfg(feature = "online")]
impl Drop for PortMapping {
    fn drop(&mut self) {
        // `remove_port` has no timeout and could block process exit, so it runs on a separate thread.
        let (sender, receiver) = mpsc::channel();
        let gateway = self.gateway.clone();
        let port = self.public.port();
        thread::spawn(move || sender.send(gateway.remove_port(UDP, port)).ok());
        let result = receiver.recv_timeout(self.timeout);
        if !matches!(result, Ok(Ok(()))) {
            tracing::warn!(port, ?result, "the router did not remove the port mapping");
        }
    }
}

#[cfg(feature = "online")]
fn add_mapping(gateway: &Gateway, external_ip: u16, internal_address: SocketAddr) -> Result<(), AddPortError> {
    match gateway.add_port(
        UDP,
        external_ip,
        internal_address,
        GatewaySearch::LEASE_DURATION.as_secs() as u32,
        MAPPING_DESCRIPTION,
    ) {
        Err(AddPortError::OnlyPermanentLeasesSupported) => {
            gateway.add_port(UDP, external_ip, internal_address, 0, MAPPING_DESCRIPTION)
        }
        result => result,
    }
    .inspect_err(|error| tracing::warn!(port = external_ip, %error, "the router did not map the port"))
}

/// Behind another NAT, miniupnpd returns an empty address, or the UPnP error 501 (action failed).
#[cfg(feature = "online")]
fn is_address_missing(error: &GetExternalIpError) -> bool {
    match error {
        GetExternalIpError::RequestError(RequestError::InvalidResponse(body)) => body.contains("NewExternalIPAddress"),
        GetExternalIpError::RequestError(RequestError::ErrorCode(code, _)) => *code == 501,
        _ => false,
    }
}

/// The HTTP client of igd-next reads these variables, and has no option to ignore them.
#[cfg(feature = "online")]
fn is_http_proxy_set() -> bool {
    ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"]
        .into_iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// Returns the local IP address on the route to `router`. Connecting a UDP socket selects a route and sends nothing.
fn find_local_ip(local_ip: IpAddr, router: SocketAddr) -> Option<IpAddr> {
    let socket = UdpSocket::bind((local_ip, 0)).ok()?;
    socket.connect(router).ok()?;
    Some(socket.local_addr().ok()?.ip())
}
