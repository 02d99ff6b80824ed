//! Tests of relayed connections, on loopback.

use std::net::{Ipv4Addr, UdpSocket};

use lineless::internals::net::{Address, Invite};

use super::process::{GtpProcess, TestEnvironment};
use super::relay::RelayServer;
use super::{HOST_ANY_PORT_FLAGS, exchange_moves};

const CERTIFICATE_FLAG: &str = "--relay-certificate relay.pem";

fn start_host(environment: &TestEnvironment, relay: &RelayServer) -> GtpProcess {
    environment.write_file("relay.pem", &relay.encode_certificate_pem());
    environment
        .start_process("host", &format!("{HOST_ANY_PORT_FLAGS} --relay {} {CERTIFICATE_FLAG}", relay.format_url()))
}

/// Returns the guest's flags for `invite`, with the host's address replaced by that of `unresponsive_socket`.
fn format_relay_only_flags(invite: &str, unresponsive_socket: &UdpSocket) -> String {
    let addresses = vec![Address::Ip(unresponsive_socket.local_addr().unwrap())];
    format!("-c {} {CERTIFICATE_FLAG}", Invite { addresses, ..invite.parse().unwrap() })
}

#[test]
fn relayed_game_survives_relay_restart() {
    let environment = TestEnvironment::new();
    let mut relay = RelayServer::from_ip(Ipv4Addr::LOCALHOST.into());
    let mut host = start_host(&environment, &relay);
    let unresponsive_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut guest = environment
        .start_process("guest", &format_relay_only_flags(&host.run_command("lineless-invite"), &unresponsive_socket));
    let mut spectator = environment.start_process(
        "watcher",
        &format_relay_only_flags(&host.run_command("lineless-watch-invite"), &unresponsive_socket),
    );
    exchange_moves(&mut host, &mut guest, "C3", "G7");
    assert_eq!([host.run_command("lineless-path"), guest.run_command("lineless-path")], ["relayed"; 2]);
    spectator.wait_for_reply("list_stones white", "G7");
    relay.stop();
    host.run_command("play black E5");
    relay.start();
    assert_eq!(guest.run_command("genmove black"), "E5");
    spectator.wait_for_reply("printsgf", &host.run_command("printsgf"));
}

#[test]
fn stopped_relay_fails_only_indirect_joins() {
    let environment = TestEnvironment::new();
    let mut relay = RelayServer::from_ip(Ipv4Addr::LOCALHOST.into());
    relay.stop();
    let mut host = start_host(&environment, &relay);
    let unresponsive_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let invite = host.run_command("lineless-invite");
    assert!(
        environment
            .run_expecting_failure("far", &format_relay_only_flags(&invite, &unresponsive_socket))
            .contains("no relay answers")
    );
    assert_eq!(environment.start_process("near", &format!("-c {invite}")).run_command("lineless-path"), "direct");
}

#[test]
fn error_reports_host_missing_at_relay() {
    let environment = TestEnvironment::new();
    let relay = RelayServer::from_ip(Ipv4Addr::LOCALHOST.into());
    let invite = start_host(&environment, &relay).run_command("lineless-invite");
    let unresponsive_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    assert!(
        environment
            .run_expecting_failure("guest", &format_relay_only_flags(&invite, &unresponsive_socket))
            .contains("the host is not at it")
    );
}

#[test]
fn invalid_relay_or_certificate_is_reported() {
    let environment = TestEnvironment::new();
    environment.write_file("relay.pem", "no certificate");
    assert!(
        environment
            .run_expecting_failure("host", &format!("{HOST_ANY_PORT_FLAGS} --relay http://127.0.0.1"))
            .contains("https://")
    );
    assert!(
        environment
            .run_expecting_failure("host", &format!("{HOST_ANY_PORT_FLAGS} {CERTIFICATE_FLAG}"))
            .contains("not in PEM")
    );
}

/// `openssl req -x509` makes such a certificate by default.
#[test]
fn relay_certificate_of_a_ca_is_rejected_with_its_cause() {
    let environment = TestEnvironment::new();
    let is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    let relay = RelayServer::with_basic_constraints(Ipv4Addr::LOCALHOST.into(), is_ca);
    let mut host = start_host(&environment, &relay);
    let unresponsive_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let error = environment.run_expecting_failure(
        "guest",
        &format_relay_only_flags(&host.run_command("lineless-invite"), &unresponsive_socket),
    );
    assert!(error.contains("CaUsedAsEndEntity") && error.contains("CA:FALSE"), "{error}");
}
