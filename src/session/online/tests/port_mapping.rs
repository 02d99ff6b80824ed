//! Tests UPnP port mapping against a mock gateway on loopback.

use std::assert_matches;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::*;
use crate::net::{AddressScope, GatewaySearch, UpnpError};
use crate::session::PortMappingState;
use crate::session::online::port_mapping::RENEWAL_INTERVAL;

const PUBLIC_ADDRESS: &str = "203.0.113.7";
/// The description of a gateway that offers only the PPP connection service, not the more common IP service.
const DEVICE_DESCRIPTION: &str = "<root><device><serviceList><service>
    <serviceType>urn:schemas-upnp-org:service:WANPPPConnection:1</serviceType>
    <SCPDURL>/actions</SCPDURL><controlURL>/control</controlURL></service></serviceList></device></root>";

/// Starts a gateway that answers one search and reports each request. `upnp_error` returns a request's error code.
fn start_mock_gateway(
    external_address: &'static str,
    upnp_error: impl Fn(&str) -> Option<u16> + Send + 'static,
) -> (GatewaySearch, Receiver<String>) {
    let discovery_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let http_listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let router =
        GatewaySearch { discovery_address: discovery_socket.local_addr().unwrap(), timeout: Duration::from_secs(60) };
    let (request_sender, requests) = mpsc::channel();
    thread::spawn(move || {
        let discovery_response =
            format!("HTTP/1.1 200 OK\r\nLOCATION: http://{}/device\r\n\r\n", http_listener.local_addr().unwrap());
        discovery_socket
            .send_to(discovery_response.as_bytes(), discovery_socket.recv_from(&mut [0; 1500]).unwrap().1)
            .unwrap();
        for mut stream in http_listener.incoming().flatten() {
            let request = read_request(&stream);
            let body = create_response(&request, external_address, upnp_error(&request));
            request_sender.send(request).ok();
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len()).ok();
        }
    });
    (router, requests)
}

fn read_request(stream: &TcpStream) -> String {
    let mut reader = BufReader::new(stream);
    let mut request = String::new();
    while reader.read_line(&mut request).unwrap() > 2 {}
    let length = request.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
    request
}

fn create_response(request: &str, external_address: &str, upnp_error: Option<u16>) -> String {
    let soap = |body: &str| format!("<Envelope><Body>{body}</Body></Envelope>");
    let argument = |name| format!("<argument><name>New{name}</name><direction>in</direction></argument>");
    let arguments =
        ["ExternalPort", "Protocol", "InternalPort", "InternalClient", "LeaseDuration"].map(argument).concat();
    let action =
        |name| format!("<action><name>{name}PortMapping</name><argumentList>{arguments}</argumentList></action>");
    match upnp_error {
        _ if request.starts_with("GET /device") => DEVICE_DESCRIPTION.into(),
        _ if request.starts_with("GET") => {
            format!("<scpd><actionList>{}{}</actionList></scpd>", action("Add"), action("Delete"))
        }
        _ if !request.contains("WANPPPConnection:1#") => String::new(),
        _ if request.contains("#GetExternalIPAddress") => {
            let address = format!("<NewExternalIPAddress>{external_address}</NewExternalIPAddress>");
            soap(&format!("<GetExternalIPAddressResponse>{address}</GetExternalIPAddressResponse>"))
        }
        Some(code) => {
            let error = format!("<errorCode>{code}</errorCode><errorDescription>no</errorDescription>");
            soap(&format!("<Fault><detail><UPnPError>{error}</UPnPError></detail></Fault>"))
        }
        None => soap("<AddPortMappingResponse/><DeletePortMappingResponse/>"),
    }
}

fn request_mapping(host: &mut Session, router: GatewaySearch) -> PortMappingState {
    let is_proxied = ["http_proxy", "all_proxy"]
        .iter()
        .any(|name| std::env::vars_os().any(|(variable_name, _)| variable_name.eq_ignore_ascii_case(name)));
    assert!(!is_proxied, "the mock router's requests would leave loopback; unset http_proxy and all_proxy");
    host.apply_host_action(HostAction::RequestPortMapping(router)).unwrap();
    while get_mapping_state(host) == PortMappingState::Requesting {
        host.wait_and_step(Duration::from_secs(1));
    }
    get_mapping_state(host)
}

fn get_mapping_state(host: &Session) -> PortMappingState {
    host.get_host_role().unwrap().get_port_mapping_state().clone()
}

fn is_delete_request(request: &str) -> bool {
    request.contains("#DeletePortMapping")
}

fn create_opened_state(port: u16) -> PortMappingState {
    PortMappingState::Opened(format!("{PUBLIC_ADDRESS}:{port}").parse().unwrap())
}

#[test]
fn mapping_adds_public_address_and_is_deleted_on_leave() {
    let mut host = create_host();
    let (router, requests) = start_mock_gateway(PUBLIC_ADDRESS, |_| None);
    let port = host.get_host_role().unwrap().get_port();
    assert_eq!(request_mapping(&mut host, router), create_opened_state(port));
    let invite = host.create_invite().unwrap();
    assert_eq!((invite.get_scope(), invite.addresses.len()), (AddressScope::Internet, 2));
    let mapping = requests.try_iter().last().unwrap();
    assert!(
        [">UDP<", ">127.0.0.1<", &format!("InternalPort>{port}<")].iter().all(|part| mapping.contains(part)),
        "{mapping}"
    );
    host.leave_online_game();
    assert!(is_delete_request(&requests.recv().unwrap()));
}

#[test]
fn mapping_is_deleted_before_session_drop_returns() {
    let delay_response = |request: &str| {
        if is_delete_request(request) {
            thread::sleep(Duration::from_millis(200));
        }
        None
    };
    let mut host = create_host();
    let (router, requests) = start_mock_gateway(PUBLIC_ADDRESS, delay_response);
    request_mapping(&mut host, router);
    host.close_game();
    drop(host);
    assert!(requests.try_iter().any(|request| is_delete_request(&request)));
}

#[test]
fn lease_is_renewed_and_dropped_after_expiry() {
    let mut host = create_host();
    let (router, requests) = start_mock_gateway(PUBLIC_ADDRESS, |_| None);
    request_mapping(&mut host, router);
    requests.try_iter().count();
    host.step(host.now + RENEWAL_INTERVAL);
    assert!(requests.recv().unwrap().contains("#AddPortMapping"));
    host.step(host.now + GatewaySearch::LEASE_DURATION);
    assert_eq!(
        (get_mapping_state(&host), host.create_invite().unwrap().addresses.len()),
        (PortMappingState::Failed(UpnpError::LeaseExpired), 1)
    );
}

#[test]
fn every_mapping_is_deleted() {
    let mut host = create_host();
    let gateways = [start_mock_gateway(PUBLIC_ADDRESS, |_| None), start_mock_gateway(PUBLIC_ADDRESS, |_| None)];
    for (router, _) in &gateways {
        request_mapping(&mut host, *router);
    }
    host.leave_online_game();
    drop(host);
    assert_eq!(gateways.map(|(_, requests)| requests.try_iter().any(|request| is_delete_request(&request))), [true; 2]);
}

#[test]
fn mapping_is_retried_after_lease_or_port_conflict() {
    let mut host = create_host();
    let port = host.get_host_role().unwrap().get_port();
    let only_permanent = |request: &str| (!request.contains("Duration>0<")).then_some(725);
    assert_eq!(
        request_mapping(&mut host, start_mock_gateway(PUBLIC_ADDRESS, only_permanent).0),
        create_opened_state(port)
    );
    let in_use = move |request: &str| request.contains(&format!("ExternalPort>{port}<")).then_some(718);
    assert_matches!(request_mapping(&mut host, start_mock_gateway(PUBLIC_ADDRESS, in_use).0), PortMappingState::Opened(public) if public.port() != port);
}

#[test]
fn failed_mapping_reports_port_and_allows_manual_address() {
    let mut host = create_host();
    let silent_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = host.get_host_role().unwrap().get_port();
    for (router, error) in [
        (
            GatewaySearch {
                discovery_address: silent_socket.local_addr().unwrap(),
                timeout: Duration::from_millis(50),
            },
            UpnpError::NotFound(port),
        ),
        (start_mock_gateway("100.64.1.1", |_| None).0, UpnpError::NotPublic([100, 64, 1, 1].into())),
        (start_mock_gateway("", |_| None).0, UpnpError::NoPublicAddress),
        (start_mock_gateway(PUBLIC_ADDRESS, |_| Some(606)).0, UpnpError::Refused(port)),
    ] {
        assert_eq!(request_mapping(&mut host, router), PortMappingState::Failed(error));
    }
    assert!(take_warnings(&mut host).contains(&SessionWarning::PortNotOpen(UpnpError::Refused(port))));
    assert!(host.apply_host_action(HostAction::SetPublicAddress("not a name".into())).is_err());
    host.apply_host_action(HostAction::SetPublicAddress(" example.org ".into())).unwrap();
    assert_eq!(host.create_invite().unwrap().addresses[0].to_string(), format!("example.org:{port}"));
}

#[test]
fn unmappable_socket_sends_no_gateway_request() {
    let listener = UdpSocket::bind("127.0.0.1:0").unwrap();
    let router =
        GatewaySearch { discovery_address: listener.local_addr().unwrap(), timeout: Duration::from_millis(50) };
    let bound: std::net::SocketAddr = "[::1]:7".parse().unwrap();
    assert_eq!(router.map_port(bound).err(), Some(UpnpError::Unforwardable(bound.ip())));
    listener.set_nonblocking(true).unwrap();
    assert!(listener.recv(&mut [0; 1500]).is_err());
}
