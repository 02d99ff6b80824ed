//! The entry point for fuzzing the protocol.

use std::time::Instant;

use super::codec::{FrameDecoder, encode_frame};
use super::message::{GuestMessage, HostMessage};
use super::snapshot::GameSnapshot;
use super::turn::encode_body;
use crate::game::{Actor, Game};
use crate::net::identity::Fingerprint;
use crate::net::*;
use crate::rules::Colour;

const MATCH_OPTIONS: MatchOptions = MatchOptions { host: Colour::Black, aids: AllowedAssistance::ALL };
const SECRET: Secret = Secret([7; 16]);
const SPECTATOR_SECRET: Secret = Secret([8; 16]);

/// Parses `bytes` as an invite, and passes them to a host and a guest, in each role, as the data after the greeting.
/// Panics if any accepted input leaves an invalid state.
pub fn fuzz_protocol(bytes: &[u8]) {
    String::from_utf8_lossy(bytes).parse::<JoinTarget>().ok();
    // Random text almost never has a valid checksum, so the invite body is also deserialised directly.
    if let Some(invite) = Invite::deserialize_body(bytes) {
        assert!(invite.to_string().parse::<Invite>().ok().is_none_or(|parsed| parsed == invite));
    }
    fuzz_host(bytes);
    fuzz_guest(bytes, false);
    fuzz_guest(bytes, true);
    fuzz_without_digests(bytes);
}

/// Parses `bytes` as a pasted text and, because random text is never authentic, as the body of an authentic turn.
/// Panics if a turn leaves a host or a guest in an invalid state, or if a guest changes its log for a rejected one.
pub fn fuzz_turn(bytes: &[u8]) {
    let now = Instant::now();
    for text in [String::from_utf8_lossy(bytes).into_owned(), encode_body(bytes, SECRET)] {
        let pasted = PastedTurns::parse(&text);
        let mut game = Game::default();
        if let Ok(turn) = pasted.find_latest(SECRET, Recipient::Host) {
            let mut host = Host::new(SECRET, MATCH_OPTIONS, JoinPolicy::Ask);
            host.receive_turn(turn).ok();
            run_host(&mut host, &mut game, now);
        } else if let Ok(turn) = pasted.find_latest(SECRET, Recipient::Guest) {
            let invite = Invite::new_direct(Fingerprint::from_certificate(b"host"), SECRET, Vec::new());
            let mut guest =
                Guest::new(JoinTarget::Invite(invite), "", Some(MATCH_OPTIONS), now).with_unlimited_retries();
            let result = guest.receive_turn(turn, &game, now);
            assert!(result.is_ok() || *guest.log() == GuestLog::default());
            if let Some(GuestEvent::Joined { game: updated_game, .. }) = guest.poll_events(&mut game, now) {
                game = *updated_game;
            }
        }
        assert_eq!(game.record().validate(), Ok(()));
    }
}

fn run_host(host: &mut Host, game: &mut Game, now: Instant) {
    let guest = Actor::Player(MATCH_OPTIONS.get_guest_colour());
    while let Some(host_event) = host.poll_events(game, now) {
        if let HostEvent::Request(GuestRequest { id, command, .. }) = host_event
            && let Ok(events) = game.submit_command(guest, command.clone())
        {
            host.confirm_command(guest, Some(id), command, &events, game);
        }
        host.record_variation(game);
    }
}

fn create_connected_event(connection_id: u64) -> TransportEvent {
    let direct_peer = Some((([127, 0, 0, 1], 1).into(), [0; 32]));
    TransportEvent::Connected(ConnectionInfo {
        connection_id: ConnectionId(connection_id),
        direct_peer,
        fingerprint: Fingerprint::from_certificate(b"host"),
    })
}

/// Sends `bytes` to a host as a spectator, then as the guest, and then as an unauthenticated peer.
fn fuzz_host(bytes: &[u8]) {
    let mut host =
        Host::new(SECRET, MATCH_OPTIONS, JoinPolicy::AdmitFirst).with_participants(SPECTATOR_SECRET, Vec::new());
    let mut game = Game::default();
    let now = Instant::now();
    let spectate_frame = encode_frame(&GuestMessage::Spectate { secret: SPECTATOR_SECRET, name: String::new() });
    for (connection_id, handshake_frame) in
        (0..).zip([spectate_frame, encode_frame(&GuestMessage::Authenticate(SECRET)), Vec::new()])
    {
        let chunks = [encode_greeting(PROTOCOL_VERSION), handshake_frame, bytes.to_vec()];
        for event in [create_connected_event(connection_id)]
            .into_iter()
            .chain(chunks.map(|chunk| TransportEvent::Bytes(ConnectionId(connection_id), chunk)))
        {
            host.handle_event(event, &game, now);
            run_host(&mut host, &mut game, now);
        }
        assert_valid_state(host.participants(), &game);
        host.revoke_invite();
    }
}

fn fuzz_guest(bytes: &[u8], is_for_watching: bool) {
    let mut game = Game::default();
    let now = Instant::now();
    let invite =
        Invite { is_for_watching, ..Invite::new_direct(Fingerprint::from_certificate(b"host"), SECRET, Vec::new()) };
    let mut guest = Guest::new(JoinTarget::Invite(invite), "", None, now);
    let welcome = encode_frame(&HostMessage::Welcome(
        MATCH_OPTIONS,
        GameSnapshot::from_game(&game).expect("an empty game is small"),
        Vec::new(),
        0,
    ));
    guest.poll_events(&mut game, now);
    guest.handle_event(create_connected_event(0), now);
    guest.handle_event(
        TransportEvent::Bytes(ConnectionId(0), [&encode_greeting(PROTOCOL_VERSION), &welcome, bytes].concat()),
        now,
    );
    while guest.poll_events(&mut game, now).is_some() {}
    assert_valid_state(guest.participants(), &game);
}

/// Applies the host messages in `bytes` without comparing digests, because a guest disconnects at the first mismatch.
fn fuzz_without_digests(bytes: &[u8]) {
    let mut game = Game::default();
    let mut decoder = FrameDecoder::default();
    decoder.push(&[&encode_greeting(PROTOCOL_VERSION), bytes].concat());
    while let Ok(Some((message, _))) = decoder.decode_next(limits::MAX_HOST_MESSAGE_BYTES) {
        match message {
            HostMessage::Welcome(_, snapshot, ..) => game = snapshot.restore_game().unwrap_or(game),
            HostMessage::HostCommand(command, _) => drop(game.submit_command(Actor::Player(Colour::Black), command)),
            HostMessage::PlayerCommand(actor, command, _) => drop(game.submit_command(actor, command)),
            HostMessage::Variation(variation, _) => drop(variation.add_to(&mut game)),
            _ => {}
        }
    }
    assert_valid_state(&Participants::default(), &game);
}

fn assert_valid_state(participants: &Participants, game: &Game) {
    assert_eq!(game.record().validate(), Ok(()));
    let texts = participants.chat.lines().iter().map(|line| &line.text).chain(&participants.spectator_names);
    assert!(!texts.flat_map(|text| text.chars()).any(char::is_control));
}
