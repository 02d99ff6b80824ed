//! Tests the behaviour that requires real QUIC sockets, on loopback.

use std::net::UdpSocket;
use std::sync::Mutex;

use super::*;
use crate::net::{Address, TransportCommand, TransportEvent};
use crate::rules::Colour::{Black, White};

fn create_quic_session() -> Session {
    Session::new(Game::default(), SessionOptions::default())
}

fn create_host_at(address: &str) -> Session {
    let mut host = create_quic_session();
    host.host_game(HostOptions { address: address.parse().unwrap(), ..create_loopback_options() }).unwrap();
    host
}

#[test]
fn guest_dials_all_invite_addresses_concurrently() {
    let host = create_host_at("127.0.0.1:0");
    let other = create_host_at("127.0.0.1:0");
    let mut guest = create_quic_session();
    let silent_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut invite = host.create_invite().unwrap();
    invite.addresses.splice(
        0..0,
        [Address::Ip(silent_socket.local_addr().unwrap()), other.create_invite().unwrap().addresses.remove(0)],
    );
    guest.join_game(JoinTarget::Invite(invite), "").unwrap();
    SessionPair { host, guest }.wait_until_synchronised();
}

#[test]
fn host_accepts_guest_over_ipv6() {
    UdpSocket::bind("[::1]:0").expect("this test needs IPv6 on loopback");
    let mut pair = SessionPair::join(create_host_at("[::1]:0"), create_quic_session());
    pair.submit_alternately([create_move(Black, 0), create_move(White, 2)]);
    assert!(pair.guest.get_online_status().unwrap().round_trip.is_some());
}

#[test]
fn port_in_use_is_reported_and_released_on_leave() {
    let (mut first, mut second) = (create_host_at("127.0.0.1:0"), create_quic_session());
    let same_port_options = HostOptions {
        address: ([127, 0, 0, 1], first.get_host_role().unwrap().get_port()).into(),
        ..create_loopback_options()
    };
    let message = second.host_game(same_port_options.clone()).unwrap_err().to_string();
    assert!(message.starts_with(&format!("cannot listen on {}", same_port_options.address)));
    first.leave_online_game();
    assert_eq!(second.host_game(same_port_options), Ok(()));
}

#[test]
fn host_sends_greeting_and_reports_version_mismatch() {
    let mut host = create_host_at("127.0.0.1:0");
    let mut other = TransportKind::default().start_transport(Box::new(|| {})).unwrap();
    other.execute_command(TransportCommand::Dial(JoinTarget::Invite(host.create_invite().unwrap())));
    let mut received = Vec::new();
    loop {
        host.wait_and_step(Duration::from_millis(1));
        match other.next_event() {
            Some(TransportEvent::Connected(opened)) => {
                other.execute_command(TransportCommand::Send(opened.connection_id, b"lineless\x09\0\x09\0".into()))
            }
            Some(TransportEvent::Bytes(_, bytes)) => received.extend(bytes),
            Some(_) => break,
            None => {}
        }
    }
    assert_eq!(received, crate::net::encode_greeting(crate::net::PROTOCOL_VERSION));
    let [SessionWarning::JoinRejected(error)] = &take_warnings(&mut host)[..] else {
        panic!("expected one join rejection")
    };
    assert!(error.to_string().contains("protocol version 9, and this one version 4; you must upgrade"));
}

#[test]
fn log_explains_a_failed_connection_and_holds_no_secret_or_chat() {
    const CHAT_TEXT: &str = "confidential";
    let log_file = tempfile::NamedTempFile::new().unwrap();
    // With a single subscriber, tracing would cache that a call site is disabled when another test reaches it first.
    let _second_subscriber = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::default());
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::TRACE)
        .with_ansi(false)
        .with_writer(Mutex::new(log_file.reopen().unwrap()))
        .finish();
    let invites = tracing::subscriber::with_default(subscriber, || {
        let mut pair = SessionPair::join(create_host_at("127.0.0.1:0"), create_quic_session());
        pair.guest.send_chat(CHAT_TEXT).unwrap();
        pair.host.send_chat(CHAT_TEXT).unwrap();
        pair.wait_until(|pair| {
            [&pair.host, &pair.guest].iter().all(|side| side.get_participants().chat.lines().len() == 2)
        });
        pair.guest.leave_online_game();
        let invite = pair.host.create_invite().unwrap();
        let mut stale_invite = create_host_at("127.0.0.1:0").create_invite().unwrap();
        stale_invite.addresses.clone_from(&invite.addresses);
        pair.guest.join_game(JoinTarget::Invite(stale_invite.clone()), "").unwrap();
        pair.wait_for_guest_event(SessionEvent::Disconnected(ConnectionError::FingerprintMismatch));
        [invite, stale_invite, pair.host.get_host_role().unwrap().create_spectator_invite()]
    });
    let log = std::fs::read_to_string(log_file.path()).unwrap();
    let address = invites[0].addresses[0].to_string();
    for expected in ["dialling the host", &address, "connection closed", "does not match the fingerprint"] {
        assert!(log.contains(expected), "the log lacks {expected:?}");
    }
    let mut forbidden_bytes = vec![CHAT_TEXT.as_bytes().to_vec()];
    for invite in &invites {
        assert!(!log.contains(&invite.to_string()));
        forbidden_bytes.push(postcard::to_vec(&invite.secret).unwrap());
    }
    assert!(!log.contains(CHAT_TEXT));
    for bytes in forbidden_bytes {
        let decimal = format!("{bytes:?}");
        assert!(!log.contains(decimal.trim_matches(['[', ']'])));
        assert!(!log.to_lowercase().contains(&data_encoding::HEXLOWER.encode(&bytes)));
    }
}
