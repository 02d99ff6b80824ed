//! Tests of online games that are put aside, or played by message.

use tempfile::TempDir;

use super::*;
use crate::app::forms::RecentGames;
use crate::net::{MemoryNetwork, TransportKind};
use crate::record::TimeControl;
use crate::storage::DataDirectory;

struct User {
    app: App,
    _directory: TempDir,
}

impl User {
    fn new(name: &str, network: &MemoryNetwork) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let options = SessionOptions {
            data_directory: Some(DataDirectory::new(directory.path())),
            network: TransportKind::Memory(network.clone()),
            ..SessionOptions::default()
        };
        let mut app = App::new(Session::resume(options), Frontend::Window);
        app.set_preferences(Preferences { name: name.into(), ..app.get_preferences().clone() });
        Self { app, _directory: directory }
    }

    fn restart(&mut self) {
        self.app.close();
        let options = self.app.session().options().clone();
        // The previous app must release its lock first.
        self.app = create_app(Game::default());
        self.app = App::new(Session::resume(options), Frontend::Window);
    }

    fn copy_text(&mut self, action: Action) -> String {
        match self.app.run_action(action).take_requests().pop() {
            Some(FrontendRequest::Copy(text)) => text,
            _ => panic!("nothing was copied: {}", self.app.get_last_notice()),
        }
    }

    fn paste_text(&mut self, text: &str) -> String {
        self.app.paste_text(text);
        self.app.get_last_notice()
    }

    /// Pastes the turn of this user at `recipient`, and returns its text.
    fn send_turn(&mut self, recipient: &mut User) -> String {
        let text = self.copy_text(Action::CopyTurn);
        recipient.paste_text(&text);
        text
    }

    fn play_move(&mut self, vertex: &str) -> &mut Self {
        self.app.submit_typed_move(vertex);
        self
    }

    fn host_game(&mut self, settings: GameSettings) -> String {
        self.app.start_game(settings);
        self.app.host_game("127.0.0.1:4000", HostSettings::default()).unwrap();
        self.copy_text(Action::CopyTurn)
    }

    fn list_turn_texts(&self) -> Vec<String> {
        RecentGames::new(&self.app).games().iter().map(|game| game.get_turn_text().unwrap_or("Over").into()).collect()
    }

    fn open_listed_game(&mut self, index: usize) {
        RecentGames::new(&self.app).open_game(index, &mut self.app);
    }
}

fn create_go_settings() -> GameSettings {
    GameSettings { size: 9, ..GameSettings::new(GO_RULES) }
}

/// Returns a host and a guest that can never connect, after the guest has answered the invite.
fn start_game_by_message(settings: GameSettings) -> (User, User) {
    let [mut host, mut guest] = ["Ada", "Bob"].map(|name| User::new(name, &MemoryNetwork::default()));
    guest.paste_text(&host.host_game(settings));
    guest.send_turn(&mut host);
    (host, guest)
}

fn advance_both(first: &mut User, second: &mut User) {
    for _ in 0..10 {
        first.app.advance_time(100);
        second.app.advance_time(100);
    }
}

#[test]
fn invite_explains_itself_and_opens_the_game_without_a_host() {
    let [mut host, mut guest] = ["Ada", "Bob"].map(|name| User::new(name, &MemoryNetwork::default()));
    let invite = host.host_game(create_go_settings());
    assert!(
        invite.starts_with("Ada invites you to play Go 9 x 9, chinese; komi 7.5; no clock. You play White.\nTo accept")
    );
    assert!(host.paste_text(&invite).contains("your own message"));
    guest.paste_text(&invite);
    assert_eq!(guest.app.advance_time(60_000).session().seats.get_own_colour(), Some(White));
    assert!(host.play_move("E5").app.build_status().next_actions.contains(&Action::CopyTurn));
    host.send_turn(&mut guest);
    guest.paste_text(&invite);
    assert_eq!((guest.app.get_move_count(), guest.list_turn_texts()), (1, vec!["Your turn against Ada".into()]));
}

#[test]
fn game_is_played_to_its_score_by_message_across_restarts() {
    let (mut host, mut guest) = start_game_by_message(create_go_settings());
    let text = host.play_move("E5").send_turn(&mut guest);
    assert!(text.starts_with("Go 9 x 9, chinese: Ada played E5 (move 1). Paste this into lineless.\n"), "{text}");
    assert_eq!(guest.app.get_last_notice(), "Ada played E5 (move 1).");
    guest.play_move("A1").restart();
    assert_eq!(guest.list_turn_texts(), ["Send your turn to Ada"]);
    guest.send_turn(&mut host);
    assert_eq!(guest.list_turn_texts(), ["Waiting for Ada"]);
    host.play_move("pass").send_turn(&mut guest);
    guest.play_move("pass");
    guest.app.update_session(|session| session.submit_command(mark_dead_corner())).unwrap();
    guest.app.dispatch_action(Action::AcceptCount);
    guest.restart();
    guest.send_turn(&mut host);
    host.restart();
    host.app.dispatch_action(Action::AcceptCount);
    host.send_turn(&mut guest);
    for user in [&host, &guest] {
        assert_eq!(user.app.session().game().get_game_result().unwrap().to_sgf_result(), "B+73.5");
        assert_eq!(user.list_turn_texts(), ["Over"]);
    }
    host.app.dispatch_action(Action::Rematch);
    host.send_turn(&mut guest);
    guest.app.answer_prompt(PromptAnswer::Yes);
    assert_eq!(guest.app.build_status().question, None);
    guest.send_turn(&mut host);
    host.send_turn(&mut guest);
    assert_eq!(guest.list_turn_texts(), ["Your turn against Ada", "Over"]);
}

fn mark_dead_corner() -> crate::game::GameCommand {
    crate::game::GameCommand::MarkDead { groups: vec![create_point(0.5, 0.5)], dead: true }
}

#[test]
fn message_of_a_move_stays_under_300_characters() {
    let clock = Some(TimeControl::DEFAULT_BYOYOMI);
    let [mut host, mut guest] =
        ["Augusta Ada King-Noel", "Robert Morris Tappan"].map(|name| User::new(name, &MemoryNetwork::default()));
    host.host_game(GameSettings { size: 19, clock, ..GameSettings::default() });
    host.play_move("0.61234,0.61234").send_turn(&mut guest);
    let mut max_length = 0;
    for index in 1..144 {
        let vertex = format!("{},{}", 0.61234 + f64::from(index % 12) * 1.6, 0.61234 + f64::from(index / 12) * 1.6);
        let (mover, recipient) = if index % 2 == 0 { (&mut host, &mut guest) } else { (&mut guest, &mut host) };
        max_length = max_length.max(mover.play_move(&vertex).send_turn(recipient).chars().count());
        assert_eq!(recipient.app.get_move_count(), index as usize + 1);
    }
    println!("the longest message has {max_length} characters");
    assert!(max_length < 300, "{max_length}");
    assert!(host.app.build_status().prompt.unwrap().contains("The clocks stand"));
}

#[test]
fn unusable_message_changes_nothing_and_says_what_to_ask_for() {
    let (mut host, mut guest) = start_game_by_message(create_go_settings());
    let first = host.play_move("E5").send_turn(&mut guest);
    let own = guest.play_move("C3").send_turn(&mut host);
    let latest = host.play_move("G7").copy_text(Action::CopyTurn);
    let foreign = start_game_by_message(create_go_settings()).0.play_move("E5").copy_text(Action::CopyTurn);
    guest.app.start_game(GameSettings::new(Rules::Othello));
    for (text, expected) in [
        (first.clone(), "ask your friend for the latest"),
        (own.clone(), "your own message"),
        (foreign, "ask your friend for the invite"),
        (format!("{}\n> {first}", &latest[..latest.len() - 9]), "ask your friend to send it again"),
    ] {
        assert!(guest.paste_text(&text).contains(expected), "{}", guest.app.get_last_notice());
        assert_eq!(guest.app.session().game().get_settings().rules, Rules::Othello);
    }
    guest.paste_text(&format!("{latest}\n\nOn Friday, Bob wrote:\n> {own}\n> > {first}"));
    assert_eq!(
        (guest.app.get_move_count(), guest.list_turn_texts()),
        (3, vec!["Your turn against Ada".into(), "Black to play".into()])
    );
}

#[test]
fn move_that_crossed_a_resignation_is_kept_in_its_own_record() {
    let (mut host, mut guest) = start_game_by_message(create_go_settings());
    host.play_move("E5").send_turn(&mut guest);
    host.app.run_action(Action::Resign).answer_prompt(PromptAnswer::Yes);
    guest.play_move("C3").send_turn(&mut host);
    host.send_turn(&mut guest);
    assert_eq!([&host, &guest].map(|user| user.app.build_status().phase), [GamePhase::Over; 2]);
    assert_eq!(guest.list_turn_texts(), ["Over", "Black to play"]);
}

#[test]
fn games_are_put_aside_and_continue_by_connection_or_message() {
    let network = MemoryNetwork::default();
    let [mut host, mut first, mut second] = ["Ada", "Bob", "Cy"].map(|name| User::new(name, &network));
    first.paste_text(&host.host_game(create_go_settings()));
    host.play_move("E5");
    advance_both(&mut host, &mut first);
    second.paste_text(&host.host_game(create_go_settings()));
    advance_both(&mut host, &mut second);
    advance_both(&mut host, &mut first);
    let notices = first.app.build_status().notices;
    assert!(notices.last().unwrap().text.contains("has put this game aside"), "{notices:?}");
    host.play_move("D4");
    first.play_move("C3").send_turn(&mut host);
    host.restart();
    assert_eq!(host.list_turn_texts(), ["Your turn against Bob", "Waiting for Cy"]);
    host.play_move("G7");
    advance_both(&mut host, &mut first);
    assert_eq!(first.app.get_move_count(), 3);

    advance_both(&mut host, &mut second);
    second.play_move("F6");
    host.open_listed_game(1);
    advance_both(&mut host, &mut second);
    assert_eq!([&host, &second].map(|user| (user.app.get_move_count(), user.app.is_connected())), [(2, true); 2]);
    assert_eq!((host.list_turn_texts().len(), second.list_turn_texts().len()), (2, 1));
}

#[test]
fn leaving_for_good_needs_confirmation_and_ending_the_program_does_not_leave() {
    let (mut host, mut guest) = start_game_by_message(create_go_settings());
    guest.app.dispatch_action(Action::EndAndQuit);
    guest.restart();
    host.play_move("E5").send_turn(&mut guest);
    let text = guest.play_move("C3").copy_text(Action::CopyTurn);
    host.app.leave_online_game();
    assert!(host.app.session().get_online_status().is_some());
    host.app.answer_prompt(PromptAnswer::Yes);
    assert!(host.paste_text(&text).contains("has been left"));
}

#[test]
fn pasted_game_updates_the_entry_that_it_continues() {
    let [mut first, mut second] = ["", ""].map(|name| User::new(name, &MemoryNetwork::default()));
    first.app.start_game(create_go_settings());
    second.paste_text(&first.play_move("E5").copy_text(Action::Copy));
    first.paste_text(&second.play_move("C3").copy_text(Action::Copy));
    second.app.start_game(GameSettings::new(Rules::Othello));
    second.paste_text(&first.play_move("G7").copy_text(Action::Copy));
    assert_eq!(first.list_turn_texts(), ["White to play"]);
    assert_eq!(second.list_turn_texts(), ["White to play", "Black to play"]);
    first.play_move("A1").paste_text(&second.play_move("B2").copy_text(Action::Copy));
    assert_eq!(first.list_turn_texts().len(), 2);
}
