//! Tests joining, playing and leaving an online game.

use std::assert_matches;

use super::*;
use crate::game::{Actor, CommandError, GamePhase, Proposal};
use crate::net::{AllowedAssistance, CloseReason, DeclaredAssistance, Invite, MatchOptions};
use crate::record::{Overtime, TimeControl};
use crate::rules::Colour::{Black, White};
use crate::rules::{GomokuRules, Rules};
use crate::session::{ClockStopReason, Seat, SessionError};

fn start_joining(host: Session, target: JoinTarget) -> SessionPair {
    let mut guest = create_session(GameSettings::default(), None);
    guest.join_game(target, "Ada").unwrap();
    SessionPair { host, guest }
}

fn create_timed_pair() -> SessionPair {
    let overtime = Overtime::Fischer { increment: Duration::from_secs(5) };
    let clock = Some(TimeControl { main: Duration::from_secs(600), overtime });
    let mut pair = SessionPair::new(GameSettings { clock, ..GameSettings::default() }, create_loopback_options());
    pair.submit_alternately([create_move(Black, 0), create_move(White, 2), create_move(Black, 4)]);
    pair
}

#[test]
fn guest_receives_match_options_before_first_move() {
    let mut pair = SessionPair::new(
        GameSettings::default(),
        HostOptions { colour: White, allowed_assistance: AllowedAssistance::NONE, ..create_loopback_options() },
    );
    pair.wait_for_guest_event(SessionEvent::Notice(SessionNotice::Seated(MatchOptions {
        host: White,
        aids: AllowedAssistance::NONE,
    })));
    assert_eq!(
        (pair.host.get_allowed_assistance(), pair.guest.get_allowed_assistance()),
        (AllowedAssistance::NONE, AllowedAssistance::NONE)
    );
    pair.submit_alternately([GameCommand::Resign(White)]);
    assert_eq!(pair.guest.get_allowed_assistance(), AllowedAssistance::ALL);
}

#[test]
fn guest_move_is_pending_until_confirmed() {
    let mut pair = SessionPair::new(GameSettings::default(), create_loopback_options());
    assert_eq!(pair.guest.submit_command(create_move(White, 2)), Err(SessionError::Game(CommandError::Turn(Black))));
    pair.submit_alternately([create_move(Black, 0)]);
    pair.guest.submit_command(create_move(White, 2)).unwrap();
    assert_eq!((pair.guest.get_pending_stones().len(), pair.guest.game().get_state().move_count), (1, 1));
    pair.wait_until_synchronised();
    assert_eq!((pair.guest.get_pending_stones().len(), pair.guest.game().get_state().move_count), (0, 2));
}

#[test]
fn join_request_verifies_code_then_delivers_names_and_chat() {
    let host = create_host();
    let address = host.create_invite().unwrap().addresses.remove(0);
    let mut pair = start_joining(host, JoinTarget::BareAddress(address));
    pair.wait_until(|pair| pair.host.get_join_request().is_some());
    let code = pair.host.get_join_request().unwrap().code;
    assert_eq!(pair.guest.get_online_status().unwrap().verification_code, Some(code));
    pair.host.apply_host_action(HostAction::AnswerJoinRequest { code, is_accepted: true }).unwrap();
    pair.wait_until_synchronised();
    pair.guest.send_chat("Good\u{7}luck").unwrap();
    pair.wait_until(
        |pair| matches!(pair.host.take_events().pop(), Some(SessionEvent::Chat(line)) if line.text == "Good luck"),
    );
    assert_eq!(
        (
            pair.host.game().record().names.white.as_str(),
            pair.guest.get_participants().chat.lines()[0]
                .get_colour(pair.guest.get_online_status().unwrap().match_options.unwrap())
        ),
        ("Ada", Some(White))
    );
}

#[test]
fn stale_invite_is_rejected_and_host_stays_available() {
    let mut host = create_host();
    let foreign_invite = create_host().create_invite().unwrap();
    let revoked = host.create_invite().unwrap();
    host.apply_host_action(HostAction::NewInvite).unwrap();
    let mut pair =
        start_joining(host, JoinTarget::Invite(Invite { addresses: revoked.addresses.clone(), ..foreign_invite }));
    pair.wait_for_guest_event(SessionEvent::Disconnected(ConnectionError::FingerprintMismatch));
    pair.guest.join_game(JoinTarget::Invite(revoked), "").unwrap();
    pair.wait_for_guest_event(SessionEvent::Disconnected(CloseReason::Revoked.into()));
    assert_eq!((get_peer_status(&pair.host), get_peer_status(&pair.guest)), (Some(PeerStatus::Waiting), None));
}

#[test]
fn host_rejects_and_reports_illegal_guest_move() {
    let mut pair = SessionPair::new(GameSettings::default(), create_loopback_options());
    pair.submit_alternately([create_move(Black, 0)]);
    // The guest validates its move against a board on which the stone has a different position.
    pair.guest.game = Game::default();
    pair.guest.game.submit_command(Actor::Session, create_move(Black, 8)).unwrap();
    pair.guest.submit_command(create_move(White, 0)).unwrap();
    pair.wait_until(|pair| pair.guest.take_events().iter().any(|event| matches!(event, SessionEvent::Rejected(_))));
    assert_matches!(take_warnings(&mut pair.host)[..], [SessionWarning::GuestMoveRejected(CommandError::Illegal(_))]);
    assert_eq!(pair.host.game().get_state().move_count, 1);
}

#[test]
fn host_proposals_need_consent_after_guest_joins() {
    let propose_size = |size| GameCommand::Propose(Proposal::NewGame(GameSettings { size, ..GameSettings::default() }));
    let mut host = create_host();
    host.submit_command(propose_size(7)).unwrap();
    let mut pair = SessionPair::join(host, create_session(GameSettings::default(), None));
    pair.submit_alternately([propose_size(5)]);
    assert_eq!(pair.guest.game().get_settings().size, 7);
    assert_eq!(pair.host.replace_game(Game::default()), Err(SessionError::Online));
}

#[test]
fn bot_is_seated_locally_and_declared_to_peer() {
    let mut pair = SessionPair::new(
        GameSettings { size: 7, ..GameSettings::new(Rules::Gomoku(GomokuRules::Freestyle)) },
        create_loopback_options(),
    );
    for session in [&mut pair.host, &mut pair.guest] {
        for colour in Colour::BOTH {
            session.set_seat(colour, Seat::Random);
        }
    }
    pair.wait_until(|pair| pair.guest.game().get_state().phase == GamePhase::Over);
    pair.wait_until_synchronised();
    assert_eq!(
        (pair.host.seats.get_seat(White), pair.host.get_participants().peer_assistance),
        (&Seat::Human, DeclaredAssistance::Computer)
    );
    pair.submit_alternately([GameCommand::Propose(Proposal::Rematch), GameCommand::Agree(Proposal::Rematch)]);
    assert_eq!((pair.host.seats.get_seat(White), pair.guest.seats.get_seat(Black)), (&Seat::Random, &Seat::Random));
}

#[test]
fn review_is_rejected_during_live_game() {
    let mut pair = create_timed_pair();
    pair.guest.start_review(pair.guest.game().record().head());
    assert_eq!(
        (pair.guest.analysis.get_review_progress(), take_warnings(&mut pair.guest)),
        (None, vec![SessionWarning::Error(SessionError::LiveGame)])
    );
    pair.submit_alternately([GameCommand::Resign(Black)]);
    assert_eq!(pair.guest.check_can_review(), Ok(()));
}

#[test]
fn only_host_clock_triggers_timeout() {
    let mut pair = create_timed_pair();
    assert!(
        pair.guest.get_clock_display(White).unwrap().is_running
            && !pair.guest.get_clock_display(Black).unwrap().is_running
    );
    pair.guest.step(pair.guest.now + 700 * SECOND);
    assert_eq!(pair.guest.game().get_game_result(), None);
    pair.advance_time(606 * SECOND);
    assert_eq!(pair.guest.game().get_game_result().unwrap().to_sgf_result(), "B+T");
}

#[test]
fn host_stall_is_not_charged_to_guest() {
    let mut pair = create_timed_pair();
    pair.advance_time(5 * SECOND);
    pair.guest.step(pair.guest.now + 700 * SECOND);
    pair.host.step(pair.host.now + 700 * SECOND);
    pair.guest.step(pair.guest.now);
    assert_eq!(
        [&pair.host, &pair.guest].map(|session| session.get_clock_display(White).unwrap().remaining),
        [600 * SECOND; 2]
    );
}

#[test]
fn packet_loss_stops_clocks_and_disconnects_within_15_seconds() {
    let mut pair = create_timed_pair();
    NETWORK.with(|network| network.set_partitioned(true));
    pair.advance_time(4 * SECOND);
    assert_eq!(
        (get_peer_status(&pair.host), pair.host.get_clock_stop_reason()),
        (Some(PeerStatus::Connected), Some(ClockStopReason::ConnectionDown))
    );
    pair.advance_time(11 * SECOND);
    assert_eq!([get_peer_status(&pair.host), get_peer_status(&pair.guest)], [Some(PeerStatus::Lost); 2]);
    pair.guest.submit_command(create_move(White, 6)).unwrap();
    pair.advance_time(700 * SECOND);
    NETWORK.with(|network| network.set_partitioned(false));
    pair.wait_until_synchronised();
    assert!(
        pair.host.game().get_state().move_count == 4
            && pair.host.get_clock_display(White).unwrap().remaining > 605 * SECOND
    );
}

#[test]
fn connection_survives_ten_idle_minutes() {
    let mut pair = SessionPair::new(GameSettings::default(), create_loopback_options());
    pair.host.take_events();
    pair.advance_time(600 * SECOND);
    assert_eq!((get_peer_status(&pair.host), pair.host.take_events()), (Some(PeerStatus::Connected), Vec::new()));
}

#[test]
fn leaving_stops_clocks_until_next_move() {
    let mut pair = create_timed_pair();
    pair.host.leave_online_game();
    assert_eq!(pair.host.get_clock_stop_reason(), Some(ClockStopReason::PeerLeft));
    pair.host.submit_command(create_move(White, 6)).unwrap();
    assert!(pair.host.get_clock_display(Black).unwrap().is_running);
}

#[test]
fn leaving_notifies_peer_and_retains_game() {
    let mut pair = SessionPair::new(GameSettings::default(), create_loopback_options());
    pair.submit_alternately([create_move(Black, 0)]);
    pair.guest.leave_online_game();
    pair.wait_until(|pair| pair.host.take_events().contains(&SessionEvent::Notice(SessionNotice::GuestLeft)));
    let mut pair = SessionPair::join(pair.host, pair.guest);
    pair.host.leave_online_game();
    pair.wait_for_guest_event(SessionEvent::Disconnected(CloseReason::Left.into()));
    assert_eq!((pair.guest.get_online_status(), pair.guest.game().get_state().move_count), (None, 1));
    assert_eq!(pair.guest.submit_command(create_move(White, 2)), Ok(()));
}
