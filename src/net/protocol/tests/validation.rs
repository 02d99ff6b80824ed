//! Tests that each peer validates the other's messages.

use std::assert_matches;
use std::time::Duration;

use super::fixture::{HostGuestFixture, create_move};
use crate::game::{Actor, Annotation, CommandError, Game, GameCommand, Proposal};
use crate::net::protocol::codec::encode_frame;
use crate::net::protocol::message::{GuestMessage, HostMessage};
use crate::net::protocol::snapshot::{GameDigest, GameSnapshot};
use crate::net::*;
use crate::plane::Point;
use crate::record::{ClockReading, GameSettings};
use crate::rules::Colour::{Black, White};
use crate::rules::{IllegalMove, Move};

const RECONNECT_TIME: Duration = Duration::from_secs(2);

/// Returns a fixture in which the guest, White, is to move.
fn create_game_in_progress() -> HostGuestFixture {
    let mut fixture = HostGuestFixture::new_joined(GameSettings::default());
    fixture.submit_alternately([create_move(Black, 2, 2)]);
    fixture.clear_events();
    fixture
}

fn encode_request(fixture: &HostGuestFixture, command: GameCommand) -> Vec<u8> {
    encode_frame(&GuestMessage::Request(GuestRequest {
        id: RequestId(1),
        revision: fixture.host_game.transient_state().revision,
        command,
    }))
}

fn list_guest_errors(fixture: &HostGuestFixture) -> Vec<ConnectionError> {
    let error = |event: &GuestEvent| match event {
        GuestEvent::Lost(error) => error.clone(),
        GuestEvent::Ended(error) => Some(error.clone()),
        _ => None,
    };
    fixture.guest_events.iter().filter_map(error).collect()
}

#[test]
fn host_rejects_illegal_guest_command() {
    let nan_move = GameCommand::from_move(White, Move::Place(Point::new(f64::NAN, 1.0)));
    let renaming = GameCommand::Annotate(Annotation::Name(Black, "Loser".into()));
    let komi = GameCommand::Annotate(Annotation::Komi(99.0));
    let undo = GameCommand::Agree(Proposal::Undo(None));
    for command in [
        create_move(White, 2, 2),
        create_move(Black, 5, 5),
        nan_move,
        GameCommand::Resign(Black),
        GameCommand::TimeOut(Black),
        renaming,
        komi,
        undo,
    ] {
        let mut fixture = create_game_in_progress();
        let before = fixture.host_game.record().clone();
        fixture.write_to_host(encode_request(&fixture, command.clone()));
        fixture.advance_time(RECONNECT_TIME);
        assert_eq!((fixture.host_game.record(), fixture.guest_game.record()), (&before, &before), "{command:?}");
    }
}

#[test]
fn host_ignores_guest_clock_reading() {
    let mut fixture = create_game_in_progress();
    let clock = Some(ClockReading { main: Duration::MAX, periods: 9 });
    fixture.write_to_host(encode_request(&fixture, GameCommand::Play { colour: White, played: Move::Pass, clock }));
    fixture.deliver_all();
    let record = fixture.host_game.record();
    assert_eq!((fixture.host_game.get_state().move_count, record[record.head()].get_annotations().clock), (2, None));
}

#[test]
fn guest_rejects_illegal_host_move_also_on_rejoin() {
    let mut fixture = create_game_in_progress();
    let before = fixture.guest_game.record().clone();
    fixture.submit_as_actor(Actor::Recorder, create_move(Black, 5, 5)).unwrap();
    fixture.advance_time(RECONNECT_TIME);
    let expected = [ProtocolViolation::Illegal(CommandError::Turn(White)), ProtocolViolation::IllegalRecord(2)]
        .map(ConnectionError::from);
    assert_eq!((fixture.guest_game.record(), list_guest_errors(&fixture)), (&before, expected.to_vec()));
}

#[test]
fn guest_rejects_unauthorised_host_commands() {
    let overlap = CommandError::from(IllegalMove::Overlap);
    for (command, error) in [
        (create_move(White, 5, 5), CommandError::NotYourSide(White)),
        (GameCommand::Resign(White), CommandError::NotYourSide(White)),
        (GameCommand::TimeOut(White), CommandError::NotForPlayers),
        (GameCommand::Agree(Proposal::Rematch), CommandError::NoProposal),
        (GameCommand::Ghosts { node: None, edit: crate::game::GhostEdit::Add(vec![Point::lattice(2, 2)]) }, overlap),
    ] {
        let mut fixture = create_game_in_progress();
        fixture.write_to_guest(encode_frame(&HostMessage::HostCommand(
            command,
            GameDigest::from_game(&fixture.host_game),
        )));
        fixture.advance_time(RECONNECT_TIME);
        fixture.assert_games_equal();
        assert_eq!(list_guest_errors(&fixture), [ProtocolViolation::Illegal(error).into()]);
    }
}

#[test]
fn rejoin_reports_unrequested_change() {
    let undo = GameCommand::Propose(Proposal::Undo(None));
    for command in [
        create_move(White, 5, 5),
        GameCommand::Resign(White),
        GameCommand::TimeOut(White),
        undo,
        GameCommand::Propose(Proposal::Rematch),
    ] {
        let mut fixture = create_game_in_progress();
        fixture.drop_connections();
        fixture.submit_as_actor(Actor::Session, command.clone()).unwrap();
        fixture.advance_time(RECONNECT_TIME);
        assert!(
            matches!(
                fixture.guest_events.last(),
                Some(GuestEvent::Joined { sync_outcome: SyncOutcome::Unexpected, .. })
            ),
            "{command:?}"
        );
    }
}

#[test]
fn rejoin_accepts_new_variation_but_reports_head_moved_into_it() {
    for stones in [[(Black, 5, 5), (Black, 7, 7)], [(White, 5, 5), (Black, 7, 7)]] {
        let mut fixture = create_game_in_progress();
        fixture.present_variation(&stones);
        fixture.drop_connections();
        fixture.advance_time(RECONNECT_TIME);
        fixture.assert_games_equal();
        assert!(
            fixture
                .guest_events
                .iter()
                .any(|event| matches!(event, GuestEvent::Joined { sync_outcome: SyncOutcome::Continued, .. }))
        );
        fixture.drop_connections();
        let end = fixture.host_game.record().find_main_line_end();
        fixture.submit_as_actor(Actor::Session, GameCommand::Propose(Proposal::GoTo(end))).unwrap();
        fixture.advance_time(RECONNECT_TIME);
        assert_matches!(
            fixture.guest_events.last(),
            Some(GuestEvent::Joined { sync_outcome: SyncOutcome::Unexpected, .. })
        );
    }
}

#[test]
fn guest_rejects_snapshot_after_join() {
    let mut fixture = create_game_in_progress();
    fixture.write_to_guest(encode_frame(&HostMessage::Welcome(
        fixture.host.match_options(),
        GameSnapshot::from_game(&Game::default()).unwrap(),
        Vec::new(),
        0,
    )));
    fixture.deliver_all();
    assert_eq!(
        (fixture.guest_game.get_state().move_count, list_guest_errors(&fixture)),
        (1, vec![ProtocolViolation::UnexpectedMessage.into()])
    );
}

#[test]
fn digest_mismatch_resynchronises_record() {
    let mut fixture = create_game_in_progress();
    let ghost = crate::game::GhostEdit::Add(vec![Point::lattice(8, 8)]);
    fixture.guest_game.submit_command(Actor::Session, GameCommand::Ghosts { node: None, edit: ghost }).unwrap();
    fixture.submit_as_guest(create_move(White, 5, 5)).unwrap();
    fixture.advance_time(RECONNECT_TIME);
    fixture.assert_games_equal();
    assert_eq!(
        (fixture.host_game.get_state().move_count, list_guest_errors(&fixture)),
        (2, vec![ProtocolViolation::DigestMismatch.into()])
    );
}

#[test]
fn both_peers_report_malformed_oversized_and_excess_messages() {
    let oversized = ProtocolViolation::Oversized { size: u32::MAX as usize, limit: limits::MAX_GUEST_MESSAGE_BYTES };
    let assistance_frames = (
        encode_frame(&GuestMessage::Assistance(DeclaredAssistance::None)).repeat(6000),
        encode_frame(&HostMessage::Assistance(DeclaredAssistance::None)).repeat(6000),
    );
    let chat_frames = (
        encode_frame(&GuestMessage::Chat("a".into())).repeat(50),
        encode_frame(&HostMessage::Chat("a".into())).repeat(50),
    );
    let duplicate_bytes = |bytes: &[u8]| (bytes.to_vec(), bytes.to_vec());
    for ((to_host, to_guest), violation) in [
        (duplicate_bytes(&[2, 0, 0, 0, 200, 200]), ProtocolViolation::Malformed),
        (duplicate_bytes(&[0; 4]), ProtocolViolation::Malformed),
        (duplicate_bytes(&[255; 4]), oversized),
        (assistance_frames, ProtocolViolation::RateLimitExceeded),
        (chat_frames, ProtocolViolation::RateLimitExceeded),
    ] {
        let mut fixture = create_game_in_progress();
        fixture.write_to_host(to_host);
        fixture.advance_time(RECONNECT_TIME);
        assert!(fixture.host_events.contains(&HostEvent::GuestDisconnected(violation.clone().into())), "{violation}");
        fixture.write_to_guest(to_guest);
        fixture.advance_time(RECONNECT_TIME);
        fixture.assert_games_equal();
        assert_eq!(
            (fixture.host_game.get_state().move_count, list_guest_errors(&fixture)),
            (1, vec![violation.into()])
        );
    }
}

#[test]
fn guest_stops_retrying_after_repeated_violations() {
    let mut fixture = create_game_in_progress();
    for _ in 0..=limits::VIOLATION_RATE.burst {
        fixture.write_to_guest(vec![0; 4]);
        fixture.advance_time(RECONNECT_TIME);
    }
    assert_eq!(fixture.get_final_error(), Some(ProtocolViolation::Malformed.into()));
}

#[test]
fn guest_times_out_on_unresponsive_host() {
    let mut fixture = HostGuestFixture::new(GameSettings::default(), JoinPolicy::Ask);
    fixture.run_guest();
    fixture.deliver_to_guest(0);
    fixture.now = fixture.guest.connection().get_deadline().unwrap();
    fixture.run_guest();
    assert_eq!(fixture.get_final_error(), Some(ConnectionError::ClosedByPeer));
}

#[test]
fn guest_enforces_limits_before_sending() {
    let mut fixture = create_game_in_progress();
    let comment = Annotation::Comment(fixture.guest_game.record().head(), "a".repeat(limits::MAX_COMMAND_BYTES));
    assert_eq!(fixture.submit_as_guest(GameCommand::Annotate(comment)), Err(RequestError::TooLarge));
    assert_eq!(
        fixture.guest.send_chat(&"a".repeat(limits::MAX_CHAT_CHARS + 1), fixture.now),
        Err(RequestError::TooLarge)
    );
    let chat_count = (0..99).filter(|_| fixture.guest.send_chat("a\u{202e}\nb", fixture.now).is_ok()).count();
    let request_count = (0..99).filter(|_| fixture.submit_as_guest(GameCommand::Decline).is_ok()).count();
    assert_eq!((chat_count, request_count), (limits::CHAT_RATE.burst as usize, limits::MAX_PENDING_REQUESTS));
    fixture.deliver_all();
    assert_eq!(
        fixture.host_events,
        vec![HostEvent::Chat(ChatLine { speaker: ChatAuthor::Guest(White), text: "a  b".into() }); chat_count]
    );
}
