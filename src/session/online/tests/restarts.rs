//! Tests the stored state of online games, and resuming from it.

use std::assert_matches;
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::game::{Annotation, GhostEdit, Proposal};
use crate::net::{PresentedBoard, RequestError};
use crate::record::{Mark, MarkSymbol, Record};
use crate::rules::Colour::{Black, White};
use crate::session::{Seat, SessionError};

struct UserDirectories(TempDir);

impl UserDirectories {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn get_data_directory(&self, user: &str) -> Option<DataDirectory> {
        Some(DataDirectory::new(self.0.path().join(user)))
    }

    fn create_pair_with_two_moves(&self) -> SessionPair {
        let mut host = create_session(GameSettings::default(), self.get_data_directory("host"));
        host.host_game(create_loopback_options()).unwrap();
        let mut pair =
            SessionPair::join(host, create_session(GameSettings::default(), self.get_data_directory("guest")));
        pair.submit_alternately([create_move(Black, 0), create_move(White, 2)]);
        pair
    }

    fn resume_session(&self, user: &str) -> Session {
        Session::resume(create_options(self.get_data_directory(user)))
    }

    fn resume_both(&self) -> SessionPair {
        SessionPair { host: self.resume_session("host"), guest: self.resume_session("guest") }
    }

    fn list_files(&self, user: &str, extension: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.0.path().join(user).join("games")).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|file_extension| file_extension == extension)).collect()
    }
}

#[test]
fn host_and_guest_resume_with_same_invite() {
    let directories = UserDirectories::new();
    let invite = directories.create_pair_with_two_moves().host.create_invite();
    let guest = Session::resume(create_options(directories.get_data_directory("guest")));
    assert_eq!((get_peer_status(&guest), guest.seats.get_own_colour()), (Some(PeerStatus::Lost), Some(White)));
    let mut pair = SessionPair { host: Session::resume(create_options(directories.get_data_directory("host"))), guest };
    pair.submit_alternately([create_move(Black, 4), create_move(White, 6)]);
    assert_eq!((pair.host.create_invite(), pair.guest.game().get_state().move_count), (invite, 4));
    assert_eq!((directories.list_files("host", "ron").len(), directories.list_files("guest", "ron").len()), (1, 1));
}

#[test]
fn link_file_moves_to_rematch_autosave() {
    let directories = UserDirectories::new();
    directories
        .create_pair_with_two_moves()
        .submit_alternately([GameCommand::Propose(Proposal::Rematch), GameCommand::Agree(Proposal::Rematch)]);
    for user in ["host", "guest"] {
        assert_eq!((directories.list_files(user, "ron").len(), directories.list_files(user, "link").len()), (2, 1));
    }
    let [host, guest] = ["host", "guest"].map(|user| {
        let mut session = create_session(GameSettings::default(), directories.get_data_directory(user));
        session.resume_latest_online_game(crate::net::JoinPolicy::Ask).map(|()| session).unwrap()
    });
    let mut pair = SessionPair { host, guest };
    pair.wait_until_synchronised();
    assert_eq!((pair.host.seats.get_own_colour(), pair.guest.seats.get_own_colour()), (Some(White), Some(Black)));
}

#[test]
fn rejoining_restores_the_bot_in_its_seat() {
    let directories = UserDirectories::new();
    directories.create_pair_with_two_moves().guest.set_seat(White, Seat::Random);
    let mut guest = create_session(GameSettings::default(), directories.get_data_directory("guest"));
    guest.resume_latest_online_game(crate::net::JoinPolicy::Ask).unwrap();
    assert_eq!(guest.seats.get_seat(White), &Seat::Random);
}

#[test]
fn chat_and_spectator_invite_survive_restart() {
    let directories = UserDirectories::new();
    let mut pair = directories.create_pair_with_two_moves();
    pair.guest.send_chat("back soon").unwrap();
    pair.advance_time(SECOND);
    let chat = pair.host.get_participants().chat.lines().to_vec();
    let invite = pair.host.get_host_role().unwrap().create_spectator_invite();
    drop(pair);
    let mut pair = SessionPair {
        host: Session::resume(create_options(directories.get_data_directory("host"))),
        guest: Session::resume(create_options(directories.get_data_directory("guest"))),
    };
    pair.advance_time(2 * SECOND);
    assert_eq!(
        (
            chat.len(),
            pair.guest.get_participants().chat.lines(),
            pair.host.get_host_role().unwrap().create_spectator_invite()
        ),
        (1, &chat[..], invite)
    );
}

#[test]
fn presented_variation_is_saved_on_both_sides() {
    let directories = UserDirectories::new();
    let mut pair = directories.create_pair_with_two_moves();
    pair.submit_alternately([GameCommand::Resign(Black)]);
    pair.guest.set_presenting(true);
    pair.advance_time(SECOND);
    let position = Point::lattice(1, 1);
    let end = pair.host.game().record().head();
    let line = Some(vec![(Black, Move::Place(position))]);
    let marks = vec![Mark { at: position, symbol: MarkSymbol::Cross }];
    let board = PresentedBoard { node: Record::ROOT, line, ghosts: Vec::new(), coloured_ghosts: Vec::new(), marks };
    pair.guest.present_board(board.clone(), None);
    pair.advance_time(3 * SECOND);
    for user in ["host", "guest"] {
        let saved = crate::storage::load_first_game(&directories.list_files(user, "ron")[0]).unwrap();
        let variation = &saved[saved[Record::ROOT].children()[1]];
        assert_eq!(
            (variation.step().get_move(), &variation.get_annotations().marks),
            (Some((Black, Move::Place(position))), &board.marks)
        );
        assert_eq!((saved.head(), saved.find_main_line_end()), (end, end));
    }
}

#[test]
fn secrets_are_stored_privately_and_removed_on_leave() {
    let directories = UserDirectories::new();
    let mut pair = directories.create_pair_with_two_moves();
    let offline = crate::formats::write_record(pair.host.game().record(), crate::formats::Format::Ron).unwrap();
    for user in ["host", "guest"] {
        assert_eq!(fs::read(&directories.list_files(user, "ron")[0]).unwrap(), offline);
        let permissions = fs::metadata(&directories.list_files(user, "link")[0]).unwrap().permissions();
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o777, 0o600);
        assert!(!permissions.readonly());
    }
    pair.host.leave_online_game();
    pair.wait_until(|pair| pair.guest.get_online_status().is_none());
    assert_eq!(
        [directories.list_files("host", "link"), directories.list_files("guest", "link")].concat(),
        Vec::<PathBuf>::new()
    );
}

#[test]
fn corrupt_link_file_resumes_game_offline() {
    let directories = UserDirectories::new();
    drop(directories.create_pair_with_two_moves());
    fs::write(&directories.list_files("host", "link")[0], "Host((identity:").unwrap();
    let mut host = Session::resume(create_options(directories.get_data_directory("host")));
    assert_eq!((host.get_online_status(), host.game().get_state().move_count), (None, 2));
    assert_eq!(take_warnings(&mut host), [SessionWarning::ConnectionNotResumed(SessionError::CorruptLinkFile)]);
}

#[test]
fn host_saves_move_before_confirming() {
    let directories = UserDirectories::new();
    let mut pair = directories.create_pair_with_two_moves();
    pair.submit_alternately([create_move(Black, 4)]);
    pair.guest.submit_command(create_move(White, 6)).unwrap();
    pair.wait_until(|pair| !pair.guest.is_awaiting_host());
    assert_eq!(
        &crate::storage::load_games(&directories.list_files("host", "ron")[0]).unwrap()[0],
        pair.guest.game().record()
    );
}

#[test]
fn host_save_failure_is_reported_to_both_sides() {
    let directories = UserDirectories::new();
    let mut pair = directories.create_pair_with_two_moves();
    fs::remove_dir_all(directories.0.path().join("host")).unwrap();
    fs::write(directories.0.path().join("host"), "in the way").unwrap();
    pair.submit_alternately([create_move(Black, 4), create_move(White, 6)]);
    assert_matches!(take_warnings(&mut pair.host)[..], [SessionWarning::Autosave(_)]);
    pair.wait_for_guest_event(SessionEvent::Warning(SessionWarning::HostUnsaved));
}

#[test]
fn new_game_does_not_overwrite_resumed_game_after_save_failure() {
    let directories = UserDirectories::new();
    drop(directories.create_pair_with_two_moves());
    let path = directories.list_files("host", "ron").remove(0);
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    let mut host = create_session(GameSettings::default(), directories.get_data_directory("host"));
    host.resume_latest_online_game(crate::net::JoinPolicy::Ask).unwrap();
    assert!(host.autosave.get_error().is_some());
    host.leave_online_game();
    fs::set_permissions(&path, writable).unwrap();
    host.replace_game(Game::default()).unwrap();
    assert_eq!(crate::storage::load_first_game(&path).unwrap().node_count(), 3);
}

#[test]
fn guest_retains_copy_when_host_resumes_older_record() {
    let directories = UserDirectories::new();
    let mut pair = directories.create_pair_with_two_moves();
    let path = directories.list_files("host", "ron").remove(0);
    let old_bytes = fs::read(&directories.list_files("host", "ron")[0]).unwrap();
    pair.submit_alternately([create_move(Black, 4), create_move(White, 6)]);
    pair.host = create_session(GameSettings::default(), None);
    fs::write(path, old_bytes).unwrap();
    pair.host = Session::resume(create_options(directories.get_data_directory("host")));
    pair.wait_for_guest_event(SessionEvent::Warning(SessionWarning::HostDiffers));
    let mut node_counts: Vec<_> = directories
        .list_files("guest", "ron")
        .iter()
        .map(|path| crate::storage::load_games(path).unwrap()[0].node_count())
        .collect();
    node_counts.sort();
    assert_eq!(node_counts, [3, 5]);
}

fn take_rejections(session: &mut Session) -> Vec<RequestError> {
    let to_rejection = |event| if let SessionEvent::Rejected(rejection) = event { Some(rejection) } else { None };
    session.take_events().into_iter().filter_map(to_rejection).collect()
}

fn create_comment(text: &str) -> GameCommand {
    GameCommand::Annotate(Annotation::Comment(Record::ROOT, text.into()))
}

#[test]
fn unconfirmed_commands_survive_restarts_of_both_sides() {
    for joins_by_invite in [false, true] {
        let directories = UserDirectories::new();
        let mut pair = directories.create_pair_with_two_moves();
        pair.submit_alternately([create_move(Black, 4)]);
        let SessionPair { host, mut guest } = pair;
        let invite = host.create_invite().unwrap();
        drop(host);
        guest.submit_command(create_move(White, 6)).unwrap();
        guest.submit_command(create_comment("offline")).unwrap();
        drop(guest);
        let mut guest = directories.resume_session("guest");
        guest.step(guest.now);
        assert_eq!(guest.game().get_state().move_count, 4);
        drop(guest);

        let host = directories.resume_session("host");
        let mut pair = if joins_by_invite {
            let mut guest = create_session(GameSettings::default(), directories.get_data_directory("guest"));
            guest.join_game(JoinTarget::Invite(invite), "").unwrap();
            SessionPair { host, guest }
        } else {
            SessionPair { host, guest: directories.resume_session("guest") }
        };
        pair.wait_until_synchronised();
        let record = pair.host.game().record();
        assert_eq!((record.node_count(), record[Record::ROOT].get_annotations().comment.as_str()), (5, "offline"));
        assert_eq!(take_rejections(&mut pair.guest), []);
        assert_eq!(directories.list_files("guest", "ron").len(), 1);
    }
}

#[test]
fn applied_command_is_not_repeated_after_its_confirmation_was_lost() {
    let edit_ghosts = |edit| GameCommand::Ghosts { node: None, edit };
    for (guest_command, host_reply) in [
        (create_move(White, 6), create_move(Black, 8)),
        (create_comment("guest"), create_comment("host")),
        (edit_ghosts(GhostEdit::Add(vec![Point::lattice(1, 1)])), edit_ghosts(GhostEdit::Clear)),
        (GameCommand::Propose(Proposal::Rematch), GameCommand::Decline),
    ] {
        let directories = UserDirectories::new();
        let mut pair = directories.create_pair_with_two_moves();
        pair.submit_alternately([create_move(Black, 4)]);
        pair.guest.submit_command(guest_command.clone()).unwrap();
        let SessionPair { mut host, guest } = pair;
        host.take_events();
        while !host.take_events().iter().any(|event| matches!(event, SessionEvent::Game(_))) {
            host.step(host.now);
        }
        host.submit_command(host_reply).unwrap();
        let expected = host.game().record().clone();
        drop((host, guest));

        let mut pair = directories.resume_both();
        assert!(pair.guest.is_awaiting_host());
        pair.wait_until_synchronised();
        assert_eq!((pair.host.game().record(), &pair.host.game().transient_state().proposal), (&expected, &None));
        assert_eq!(take_rejections(&mut pair.guest), [], "{guest_command:?}");
    }
}

#[test]
fn stored_command_that_no_longer_applies_is_reported() {
    let directories = UserDirectories::new();
    let mut pair = directories.create_pair_with_two_moves();
    pair.submit_alternately([create_move(Black, 4)]);
    let SessionPair { host, mut guest } = pair;
    drop(host);
    guest.submit_command(create_move(White, 6)).unwrap();
    drop(guest);
    let mut pair = directories.resume_both();
    pair.host.submit_command(GameCommand::Resign(Black)).unwrap();
    pair.wait_until_synchronised();
    assert_eq!(
        (pair.host.game().get_state().move_count, take_rejections(&mut pair.guest)),
        (3, vec![RequestError::Stale])
    );
}

#[test]
fn damaged_log_file_is_reported_and_the_link_resumes() {
    let directories = UserDirectories::new();
    drop(directories.create_pair_with_two_moves());
    fs::write(directories.list_files("guest", "link")[0].with_extension("log"), "(log:").unwrap();
    let mut pair = directories.resume_both();
    std::assert_matches!(&take_warnings(&mut pair.guest)[..], [SessionWarning::Storage(text)] if text.contains(".log"));
    pair.wait_until_synchronised();
}
