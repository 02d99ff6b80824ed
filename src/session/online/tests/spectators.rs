//! Tests spectators, chat and presenting.

use super::*;
use crate::game::{Annotation, Proposal};
use crate::net::{ChatAuthor, CloseReason, PresentedBoard, limits};
use crate::record::{Record, TimeControl};
use crate::rules::Colour::{Black, White};
use crate::session::SessionError;

fn join_spectator(pair: &mut SessionPair, name: &str) -> Session {
    let mut spectator = create_session(GameSettings::default(), None);
    spectator
        .join_game(JoinTarget::Invite(pair.host.get_host_role().unwrap().create_spectator_invite()), name)
        .unwrap();
    step_all_sessions(pair, &mut spectator);
    spectator
}

fn step_all_sessions(pair: &mut SessionPair, spectator: &mut Session) {
    for _ in 0..6 {
        spectator.step(spectator.now + SECOND / 4);
        pair.advance_time(SECOND / 4);
    }
}

fn get_chat_texts(session: &Session) -> Vec<&str> {
    session.get_participants().chat.lines().iter().map(|line| line.text.as_str()).collect()
}

#[test]
fn spectator_is_read_only_and_revocable() {
    let mut pair = SessionPair::new(GameSettings::default(), create_loopback_options());
    pair.submit_alternately([create_move(Black, 0), create_move(White, 2)]);
    let mut spectator = join_spectator(&mut pair, "Cy");
    pair.submit_alternately([create_move(Black, 4), create_move(White, 6)]);
    step_all_sessions(&mut pair, &mut spectator);
    assert_eq!(spectator.game().record(), pair.host.game().record());
    assert_eq!(
        [&pair.host.get_participants().spectator_names, &pair.guest.get_participants().spectator_names],
        [&["Cy"]; 2]
    );
    assert_eq!(
        (spectator.submit_command(create_move(Black, 8)), spectator.check_can_present()),
        (Err(SessionError::Spectating), Err(SessionError::Spectating))
    );
    let old_invite = pair.host.get_host_role().unwrap().create_spectator_invite();
    pair.host.apply_host_action(HostAction::NewSpectatorInvite).unwrap();
    step_all_sessions(&mut pair, &mut spectator);
    spectator.take_events();
    spectator.join_game(JoinTarget::Invite(old_invite), "").unwrap();
    step_all_sessions(&mut pair, &mut spectator);
    assert_eq!(spectator.take_events(), [SessionEvent::Disconnected(CloseReason::Revoked.into())]);
    assert_eq!(
        (pair.host.get_participants().spectator_names.len(), get_peer_status(&pair.guest)),
        (0, Some(PeerStatus::Connected))
    );
}

#[test]
fn spectator_secret_cannot_claim_seat() {
    let host = create_host();
    let mut guest = create_session(GameSettings::default(), None);
    guest
        .join_game(
            JoinTarget::Invite(crate::net::Invite {
                is_for_watching: false,
                ..host.get_host_role().unwrap().create_spectator_invite()
            }),
            "",
        )
        .unwrap();
    let mut pair = SessionPair { host, guest };
    pair.wait_for_guest_event(SessionEvent::Disconnected(CloseReason::Revoked.into()));
    assert_eq!(get_peer_status(&pair.host), Some(PeerStatus::Waiting));
}

#[test]
fn spectator_beyond_limit_is_rejected() {
    let mut pair = SessionPair::new(GameSettings::default(), create_loopback_options());
    let _spectators: Vec<_> = (0..limits::MAX_SPECTATORS).map(|_| join_spectator(&mut pair, "")).collect();
    assert_eq!(
        join_spectator(&mut pair, "").take_events(),
        [SessionEvent::Disconnected(CloseReason::SpectatorLimit.into())]
    );
}

#[test]
fn spectator_chat_reaches_players_after_game() {
    let mut pair = SessionPair::new(GameSettings::default(), create_loopback_options());
    let mut first = join_spectator(&mut pair, "Cy");
    pair.guest.send_chat("hello").unwrap();
    step_all_sessions(&mut pair, &mut first);
    first.send_chat("Black should resign").unwrap();
    step_all_sessions(&mut pair, &mut first);
    let second = join_spectator(&mut pair, "");
    assert_eq!([get_chat_texts(&first), get_chat_texts(&second)], [["hello", "Black should resign"]; 2]);
    assert_eq!([get_chat_texts(&pair.host), get_chat_texts(&pair.guest)], [["hello"]; 2]);
    pair.submit_alternately([GameCommand::Resign(Black)]);
    step_all_sessions(&mut pair, &mut first);
    assert_eq!(
        (pair.guest.get_participants().chat.lines(), &pair.host.get_participants().chat.lines()[1].speaker),
        (first.get_participants().chat.lines(), &ChatAuthor::Watcher("Cy".into()))
    );
}

#[test]
fn new_game_retains_names_and_spectators() {
    let mut pair =
        SessionPair::new(GameSettings::default(), HostOptions { name: "Ada".into(), ..create_loopback_options() });
    pair.guest.submit_command(GameCommand::Annotate(Annotation::Name(White, "Bo".into()))).unwrap();
    let mut spectator = join_spectator(&mut pair, "");
    let smaller = Proposal::NewGame(GameSettings { size: 5, ..GameSettings::default() });
    pair.submit_alternately([GameCommand::Propose(smaller.clone()), GameCommand::Agree(smaller)]);
    step_all_sessions(&mut pair, &mut spectator);
    let record = spectator.game().record();
    assert_eq!((record.settings.size, &*record.names.black, &*record.names.white), (5, "Ada", "Bo"));
}

#[test]
fn hosting_finished_game_retains_player_names() {
    let mut host = create_session(GameSettings::default(), None);
    let mut guest = create_session(GameSettings::default(), None);
    for command in [GameCommand::Annotate(Annotation::Name(Black, "North".into())), GameCommand::Resign(Black)] {
        host.submit_command(command).unwrap();
    }
    host.host_game(HostOptions { name: "Ada".into(), ..create_loopback_options() }).unwrap();
    guest.join_game(JoinTarget::Invite(host.create_invite().unwrap()), "Bo").unwrap();
    let mut pair = SessionPair { host, guest };
    pair.wait_until_synchronised();
    let names = &pair.host.game().record().names;
    assert_eq!((&*names.black, &*names.white), ("North", "Bo"));
}

#[test]
fn either_player_can_present_once_clocks_stop() {
    let mut pair = SessionPair::new(
        GameSettings { clock: Some(TimeControl::DEFAULT_FISCHER), ..GameSettings::default() },
        create_loopback_options(),
    );
    assert_eq!(pair.guest.check_can_present(), Err(SessionError::PresentationNotAllowed));
    pair.guest.set_presenting(true);
    pair.submit_alternately([create_move(Black, 0), GameCommand::Resign(White)]);
    assert_eq!(pair.host.get_presenter_colour(), None);
    pair.guest.set_presenting(true);
    pair.advance_time(SECOND);
    let position = Point::lattice(1, 1);
    let result = pair.host.game().record().get_sgf_result();
    let line = Some(vec![(Black, Move::Place(position))]);
    let board = PresentedBoard {
        node: Record::ROOT,
        line,
        ghosts: vec![Point::lattice(2, 2)],
        coloured_ghosts: Vec::new(),
        marks: Vec::new(),
    };
    pair.guest.present_board(board.clone(), Some(position));
    pair.advance_time(SECOND);
    let mut late_spectator = join_spectator(&mut pair, "");
    for follower in [&pair.host, &late_spectator] {
        let presentation = &follower.get_participants().presentation;
        assert_eq!(
            (follower.get_presenter_colour(), presentation.board.as_ref(), presentation.pointer),
            (Some(White), Some(&board), Some(position))
        );
    }
    pair.host.set_presenting(true);
    step_all_sessions(&mut pair, &mut late_spectator);
    assert_eq!(
        (pair.guest.get_presenter_colour(), late_spectator.game().record().get_sgf_result()),
        (Some(Black), result)
    );
}
