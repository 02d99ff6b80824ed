//! Tests of admission, and of the data that an unauthenticated peer receives.

use std::assert_matches;
use std::time::Duration;

use super::fixture::{HostGuestFixture, create_invite_target, create_move, get_loopback_address};
use crate::net::protocol::codec::{FrameDecoder, encode_frame};
use crate::net::protocol::message::{GuestMessage, HostMessage};
use crate::net::protocol::verification_code::compute_commitment;
use crate::net::*;
use crate::record::GameSettings;
use crate::rules::Colour;

fn create_with_join_request(join_policy: JoinPolicy) -> HostGuestFixture {
    let mut fixture = HostGuestFixture::new(GameSettings::default(), join_policy);
    fixture.replace_guest(JoinTarget::BareAddress(get_loopback_address()));
    fixture
}

/// Sends `messages` on a new connection, and returns all of the host's responses.
fn exchange_messages(
    fixture: &mut HostGuestFixture,
    messages: impl FnOnce([u8; 32]) -> Vec<GuestMessage>,
) -> Vec<HostMessage> {
    let info = fixture.open_raw_connection();
    fixture.write_to_host(encode_greeting(PROTOCOL_VERSION));
    for message in messages(info.direct_peer.unwrap().1) {
        fixture.write_to_host(encode_frame(&message));
    }
    let connection_index = info.connection_id.0 as usize;
    while fixture.deliver_to_host(connection_index) {}
    let mut decoder = FrameDecoder::default();
    for event in fixture.connections[connection_index].to_guest.drain(..) {
        if let TransportEvent::Bytes(_, bytes) = event {
            decoder.push(&bytes);
        }
    }
    std::iter::from_fn(|| decoder.decode_next(usize::MAX).unwrap().map(|(message, _)| message)).collect()
}

fn create_join_request(binding: [u8; 32]) -> GuestMessage {
    GuestMessage::JoinRequest { commitment: compute_commitment(&binding, &[1; 16]), name: "Eve\x1b[2J".into() }
}

#[test]
fn guest_receives_game_in_progress() {
    let mut fixture = HostGuestFixture::new(GameSettings { size: 13, ..GameSettings::default() }, JoinPolicy::Ask);
    fixture.submit_as_host(create_move(Colour::Black, 3, 3)).unwrap();
    fixture.deliver_all();
    fixture.assert_games_equal();
    assert_eq!(fixture.guest_game.get_state().move_count, 1);
}

#[test]
fn join_request_shares_code_and_approval_sends_secret() {
    let mut fixture = create_with_join_request(JoinPolicy::Ask);
    let JoinRequest { name, code, .. } = fixture.host.get_join_request().unwrap().clone();
    assert_eq!((name.as_str(), Some(code)), ("Ada", fixture.guest.connection().get_verification_code()));
    assert_eq!((fixture.guest.connection().get_invite(), fixture.host.get_peer_status()), (None, PeerStatus::Waiting));
    fixture.host.accept_join_request(code, &fixture.host_game);
    fixture.deliver_all();
    fixture.drop_connections();
    fixture.advance_time(Duration::from_secs(1));
    assert_eq!(
        (fixture.guest.connection().get_invite().unwrap().secret, fixture.guest.connection().get_peer_status()),
        (fixture.host.get_secret(), PeerStatus::Connected)
    );
}

#[test]
fn verification_code_depends_on_binding_and_nonces() {
    let codes = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
        .map(|(a, b, c)| VerificationCode::new(&[a; 32], &[b; 16], &[c; 16]));
    assert!((1..4).all(|index| !codes[..index].contains(&codes[index])));
    assert!(codes.iter().all(|code| code.to_string().len() == 7));
}

#[test]
fn failed_join_request_reports_its_close_reason() {
    let mut fixture = create_with_join_request(JoinPolicy::Ask);
    fixture.host.decline_join_request(fixture.guest.connection().get_verification_code().unwrap());
    fixture.deliver_all();
    assert_eq!(fixture.get_final_error(), Some(CloseReason::Declined.into()));
    fixture.replace_guest(JoinTarget::BareAddress(get_loopback_address()));
    fixture.advance_time(limits::JOIN_REQUEST_TIMEOUT);
    assert_eq!(
        (fixture.get_final_error(), fixture.host.get_join_request()),
        (Some(CloseReason::Unanswered.into()), None)
    );
    assert_eq!(create_with_join_request(JoinPolicy::TurnAway).get_final_error(), Some(CloseReason::InviteOnly.into()));
}

#[test]
fn join_request_is_not_retried() {
    let mut fixture = create_with_join_request(JoinPolicy::Ask);
    fixture.drop_connections();
    fixture.advance_time(Duration::from_secs(60));
    assert_eq!((fixture.get_final_error(), fixture.connections.len()), (Some(ConnectionError::ClosedByPeer), 1));
}

#[test]
fn approval_does_not_apply_to_later_join_request() {
    let mut fixture = create_with_join_request(JoinPolicy::Ask);
    let displayed_code = fixture.host.get_join_request().unwrap().code;
    fixture.drop_connections();
    fixture.replace_guest(JoinTarget::BareAddress(get_loopback_address()));
    fixture.host.accept_join_request(displayed_code, &fixture.host_game);
    assert_eq!(fixture.host.get_peer_status(), PeerStatus::Waiting);
}

#[test]
fn open_host_admits_only_first_join_request() {
    let mut fixture = create_with_join_request(JoinPolicy::AdmitFirst);
    assert_eq!(fixture.guest.connection().get_peer_status(), PeerStatus::Connected);
    fixture.drop_connections();
    fixture.replace_guest(JoinTarget::BareAddress(get_loopback_address()));
    assert_eq!(fixture.get_final_error(), Some(CloseReason::SeatTaken.into()));
}

#[test]
fn host_rejects_nonce_that_mismatches_commitment() {
    let mut fixture = HostGuestFixture::new(GameSettings::default(), JoinPolicy::AdmitFirst);
    let responses = exchange_messages(&mut fixture, |binding| {
        vec![create_join_request(binding), GuestMessage::RevealNonce([2; 16])]
    });
    assert_matches!(responses[..], [HostMessage::Challenge(_)]);
    assert_eq!(fixture.host_events, [HostEvent::ConnectionRefused(ProtocolViolation::UnexpectedMessage.into())]);
}

#[test]
fn unauthenticated_peer_gets_no_game_data_and_its_name_is_sanitized() {
    let mut fixture = HostGuestFixture::new(GameSettings::default(), JoinPolicy::Ask);
    let responses = exchange_messages(&mut fixture, |binding| {
        vec![create_join_request(binding), GuestMessage::RevealNonce([1; 16])]
    });
    assert_matches!(responses[..], [HostMessage::Challenge(_)]);
    assert_eq!(fixture.host.get_join_request().unwrap().name, "Eve [2J");
    assert_eq!(exchange_messages(&mut fixture, |_| vec![GuestMessage::Chat("hello".into())]), []);
    assert_eq!(
        exchange_messages(&mut fixture, |binding| vec![create_join_request(binding)]),
        [HostMessage::Close(CloseReason::Busy)]
    );
}

#[test]
fn aborted_join_requests_count_towards_rate_limit() {
    let mut fixture = HostGuestFixture::new(GameSettings::default(), JoinPolicy::Ask);
    let is_challenged = |fixture: &mut HostGuestFixture| {
        matches!(
            exchange_messages(fixture, |binding| vec![create_join_request(binding)])[..],
            [HostMessage::Challenge(_)]
        )
    };
    assert_eq!((0..20).filter(|_| is_challenged(&mut fixture)).count(), limits::JOIN_REQUEST_RATE.burst as usize);
    fixture.now += limits::JOIN_REQUEST_RATE.refill_interval;
    assert_eq!([is_challenged(&mut fixture), is_challenged(&mut fixture)], [true, false]);
}

#[test]
fn idle_connections_time_out_without_blocking_guest() {
    let mut fixture = HostGuestFixture::new(GameSettings::default(), JoinPolicy::Ask);
    for _ in 0..100 {
        fixture.open_raw_connection();
    }
    fixture.deliver_all();
    assert_eq!(fixture.guest.connection().get_peer_status(), PeerStatus::Connected);
    assert!(
        fixture.connections.iter().filter(|connection| !connection.is_closed).count()
            <= limits::MAX_PENDING_CONNECTIONS
    );
    fixture.advance_time(limits::HANDSHAKE_TIMEOUT);
    assert_eq!(fixture.connections.iter().filter(|connection| !connection.is_closed).count(), 1);
}

#[test]
fn authentication_replaces_earlier_connection() {
    let mut fixture = HostGuestFixture::new_joined(GameSettings::default());
    let secret = fixture.host.get_secret();
    assert_matches!(
        exchange_messages(&mut fixture, |_| vec![GuestMessage::Authenticate(secret)])[..],
        [HostMessage::Welcome(..)]
    );
    fixture.advance_time(Duration::from_secs(60));
    assert_eq!(
        (fixture.get_final_error(), fixture.host.get_connection_id()),
        (Some(CloseReason::Replaced.into()), Some(ConnectionId(1)))
    );
}

#[test]
fn stale_connection_does_not_replace_guest() {
    let mut fixture = HostGuestFixture::new(GameSettings::default(), JoinPolicy::Ask);
    let stale_connection_id = fixture.open_raw_connection().connection_id;
    fixture.deliver_all();
    let handshake_bytes =
        [encode_greeting(PROTOCOL_VERSION), encode_frame(&GuestMessage::Authenticate(fixture.host.get_secret()))]
            .concat();
    fixture.connections[0].to_host.push_back(TransportEvent::Bytes(stale_connection_id, handshake_bytes));
    fixture.deliver_all();
    assert_eq!((fixture.get_final_error(), fixture.host.get_connection_id()), (None, Some(ConnectionId(1))));
}

#[test]
fn new_invite_revokes_old_invite_and_frees_seat() {
    let mut fixture = HostGuestFixture::new_joined(GameSettings::default());
    let old_secret = fixture.host.get_secret();
    fixture.host.revoke_invite();
    fixture.deliver_all();
    assert_eq!(fixture.get_final_error(), Some(CloseReason::Revoked.into()));
    fixture.replace_guest(create_invite_target(old_secret));
    assert_eq!(
        (fixture.get_final_error(), fixture.host.get_peer_status()),
        (Some(CloseReason::Revoked.into()), PeerStatus::Waiting)
    );
    fixture.replace_guest(create_invite_target(fixture.host.get_secret()));
    assert_eq!(fixture.host.get_peer_status(), PeerStatus::Connected);
}

#[test]
fn join_to_unreachable_host_fails_within_ten_seconds() {
    let mut fixture = HostGuestFixture::new(GameSettings::default(), JoinPolicy::Ask);
    let start = fixture.now;
    fixture.is_reachable = false;
    fixture.advance_time(limits::FIRST_JOIN_TIMEOUT);
    assert_matches!(fixture.get_final_error(), Some(ConnectionError::Unreachable(_)));
    assert!(fixture.now - start < Duration::from_secs(10));
}

#[test]
fn version_mismatch_names_both_versions_and_who_must_upgrade() {
    for (greeting, peer_version, expected_text) in [
        (b"lineless\x01\0\x03\0", 3, "version 3, and this one version 4; the other player must upgrade"),
        (b"lineless\x09\0\x09\0", 9, "version 9, and this one version 4; you must upgrade"),
    ] {
        let expected = ConnectionError::VersionMismatch { peer_version };
        assert!(expected.to_string().contains(expected_text), "{expected}");

        let mut fixture = HostGuestFixture::new(GameSettings::default(), JoinPolicy::Ask);
        fixture.open_raw_connection();
        fixture.write_to_host(greeting.into());
        while fixture.deliver_to_host(0) {}
        assert_eq!(fixture.host_events, [HostEvent::ConnectionRefused(expected.clone())]);
        assert_matches!(
            fixture.connections[0].to_guest.front(),
            Some(TransportEvent::Bytes(..)),
            "the host sent its greeting"
        );

        fixture.run_guest();
        fixture.write_to_guest(greeting.into());
        while fixture.deliver_to_guest(1) {}
        assert_eq!(fixture.get_final_error(), Some(expected));
    }
}

#[test]
fn host_refuses_relayed_join_request() {
    let mut fixture = HostGuestFixture::new(GameSettings::default(), JoinPolicy::AdmitFirst);
    fixture.guest.leave_game();
    let info = fixture.open_raw_connection();
    fixture.connections[0].to_host = [TransportEvent::Connected(ConnectionInfo { direct_peer: None, ..info })].into();
    fixture.write_to_host([encode_greeting(PROTOCOL_VERSION), encode_frame(&create_join_request([0; 32]))].concat());
    fixture.deliver_all();
    assert_eq!(fixture.host_events, [HostEvent::ConnectionRefused(CloseReason::InviteOnly.into())]);
}
