//! Tests of two apps that are connected over the loopback interface.

use std::assert_matches;

use super::*;
use crate::net::AllowedAssistance;
use crate::storage::DataDirectory;

struct AppPair {
    host: App,
    guest: App,
}

impl AppPair {
    fn start_host(allowed_assistance: AllowedAssistance) -> Self {
        let mut host = create_lineless_app(&[], &[]);
        host.host_game("127.0.0.1:0", HostSettings { colour: Black, allowed_assistance, ..HostSettings::default() })
            .unwrap();
        Self { host, guest: create_app_after_moves(Rules::Othello, "") }
    }

    fn start_connected(allowed_assistance: AllowedAssistance) -> Self {
        let mut pair = Self::start_host(allowed_assistance);
        pair.guest.paste_text(&format!("  {}\n", pair.host.session().create_invite().unwrap()));
        pair.wait_until(AppPair::is_connected);
        pair
    }

    fn is_connected(&self) -> bool {
        self.host.is_connected() && self.guest.is_connected()
    }

    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while !is_done(self) {
            assert!(Instant::now() < deadline, "timed out after 30 s waiting for `is_done`");
            std::thread::sleep(Duration::from_millis(2));
            self.host.tick(Instant::now());
            self.guest.tick(Instant::now());
        }
    }
}

#[test]
fn guest_move_awaits_confirmation_and_undo_prompts_peer() {
    let mut pair = AppPair::start_connected(AllowedAssistance::ALL);
    assert_eq!(pair.guest.click_at(2.0, 2.0).get_callout_text(), "It is Black's turn");
    pair.host.click_at(4.5, 4.5);
    pair.wait_until(|pair| pair.guest.get_move_count() == 1);
    assert_eq!(
        pair.guest.click_at(2.0, 2.0).find_markers_of_kind(MarkerKind::Pending(White)),
        [create_point(2.0, 2.0)]
    );
    pair.wait_until(|pair| pair.guest.get_displayed_stones().len() == 2);
    pair.guest.dispatch_action(Action::Undo);
    pair.wait_until(|pair| pair.host.build_status().question.is_some());
    assert_eq!(pair.host.build_status().question.unwrap().text, "White asks to take back a move.");
    pair.host.press_key(Key::Char('y'));
    pair.wait_until(|pair| pair.guest.get_displayed_stones().len() == 1);
}

#[test]
fn host_dead_stone_proposal_reaches_guest() {
    let host = create_app_after_moves(GO_RULES, "A2 A1 B2 F6 C2 G6 D2 H6 E2 J6 E1 E6 C1 E7 pass E8 F1 E9");
    let mut pair = AppPair { host, guest: create_lineless_app(&[], &[]) };
    pair.host.host_game("127.0.0.1:0", HostSettings { colour: Black, ..HostSettings::default() }).unwrap();
    pair.guest.paste_text(&pair.host.session().create_invite().unwrap().to_string());
    pair.wait_until(AppPair::is_connected);
    pair.host.dispatch_action(Action::Pass);
    pair.wait_until(|pair| pair.guest.get_move_count() == 19);
    pair.guest.dispatch_action(Action::Pass);
    pair.wait_until(|pair| pair.guest.get_context().get_dead_stones().contains(&create_point(0.5, 0.5)));
}

#[test]
fn ghosts_stay_private_until_shared() {
    let mut pair = AppPair::start_connected(AllowedAssistance::ALL);
    pair.host.drag_pointer(PointerButton::Right, &[(2.0, 2.0)]).click_at(4.5, 4.5);
    pair.wait_until(|pair| pair.guest.get_move_count() == 1);
    assert_eq!((pair.host.get_ghosts().len(), pair.guest.get_ghosts().len()), (1, 0));
    pair.host.dispatch_action(Action::ShowGhosts);
    pair.wait_until(|pair| pair.guest.get_ghosts() == [create_point(2.0, 2.0)]);
    assert_eq!(pair.host.get_ghosts().len(), 1);
}

#[test]
fn forbidden_assistance_is_hidden_and_disabled() {
    let mut pair = AppPair::start_connected(AllowedAssistance::NONE);
    pair.host.click_at(0.5, 0.5);
    pair.wait_until(|pair| pair.guest.get_move_count() == 1);
    assert!(
        pair.guest
            .move_pointer(0.5, 0.5)
            .advance_time(500)
            .find_markers(|marker| *marker != MarkerKind::LastMove)
            .is_empty()
    );
    for action in [Action::Hint, Action::TryLine, Action::Toggle(Overlay::BlockedArea), Action::FillWithGhosts] {
        assert!(pair.guest.run_action(action).get_last_notice().starts_with("The host has switched"), "{action:?}");
    }
}

#[test]
fn join_request_prompt_contains_guest_verification_code() {
    let mut pair = AppPair::start_host(AllowedAssistance::ALL);
    pair.guest.join_game(&format!("127.0.0.1:{}", pair.host.session().get_host_role().unwrap().get_port())).unwrap();
    let get_verification_code = |pair: &AppPair| pair.guest.session().get_online_status()?.verification_code;
    pair.wait_until(|pair| pair.host.build_status().question.is_some() && get_verification_code(pair).is_some());
    assert!(
        pair.host.build_status().question.unwrap().text.contains(&get_verification_code(&pair).unwrap().to_string())
    );
    pair.host.answer_prompt(PromptAnswer::Yes);
    pair.wait_until(AppPair::is_connected);
}

#[test]
fn host_settings_persist_after_successful_hosting() {
    let directory = tempfile::tempdir().unwrap();
    let options =
        SessionOptions { data_directory: Some(DataDirectory::new(directory.path())), ..SessionOptions::default() };
    let mut app = App::new(Session::new(Game::default(), options), Frontend::Window);
    assert!(
        app.host_game(
            "nowhere",
            HostSettings { colour: White, allowed_assistance: AllowedAssistance::NONE, ..HostSettings::default() }
        )
        .unwrap_err()
        .contains("no address")
    );
    assert_eq!(app.load_host_settings(), HostSettings::default());
    app.host_game(
        " 127.0.0.1:0 ",
        HostSettings { colour: White, allowed_assistance: AllowedAssistance::NONE, ..HostSettings::default() },
    )
    .unwrap();
    assert_eq!(
        app.load_host_settings(),
        HostSettings {
            address: "127.0.0.1:0".parse().unwrap(),
            colour: White,
            allowed_assistance: AllowedAssistance::NONE,
            ..HostSettings::default()
        }
    );
}

#[test]
fn chat_author_colour_updates_after_rematch() {
    let mut pair = AppPair::start_connected(AllowedAssistance::ALL);
    pair.guest.send_chat("well played");
    pair.guest.run_action(Action::Resign).answer_prompt(PromptAnswer::Yes);
    pair.wait_until(|pair| pair.host.build_status().phase == GamePhase::Over);
    pair.host.dispatch_action(Action::Rematch);
    pair.wait_until(|pair| pair.guest.build_status().question.is_some());
    pair.guest.answer_prompt(PromptAnswer::Yes);
    pair.wait_until(|pair| pair.guest.session().seats.get_own_colour() == Some(Black));
    for session in [pair.host.session(), pair.guest.session()] {
        assert_eq!(event_text::get_author_colour(&session.get_participants().chat.lines()[0], session), Some(Black));
    }
}

#[test]
fn online_status_labels_local_seat_and_omits_tutorial() {
    let mut pair = AppPair { guest: create_lineless_app(&[], &[]), ..AppPair::start_host(AllowedAssistance::ALL) };
    assert!(pair.guest.build_status().next_actions.contains(&Action::NextLesson));
    pair.guest.paste_text(&pair.host.session().create_invite().unwrap().to_string());
    pair.wait_until(AppPair::is_connected);
    let host = pair.host.build_status();
    let guest = pair.guest.build_status();
    assert_eq!([host.sides.black.seat, guest.sides.white.seat], ["You", "You"]);
    assert!(![host.next_actions, guest.next_actions].concat().contains(&Action::NextLesson));
}

#[test]
fn chat_emits_message_feedback_and_leave_notice_does_not() {
    let mut pair = AppPair::start_connected(AllowedAssistance::ALL);
    pair.guest.send_chat(".");
    pair.wait_until(|pair| !pair.host.list_chat_entries().is_empty());
    assert_eq!(pair.host.take_feedback_events(), [FeedbackEvent::Message]);
    pair.guest.update_session(Session::leave_online_game);
    pair.wait_until(|pair| pair.host.get_last_notice().contains("has left"));
    assert_eq!(
        (pair.host.take_feedback_events(), pair.host.build_status().notices.pop().unwrap().is_chat),
        (vec![], false)
    );
}

#[test]
fn terminal_copy_key_does_not_accept_proposal() {
    let mut pair = AppPair::start_connected(AllowedAssistance::ALL);
    pair.host.frontend = Frontend::Terminal;
    pair.guest.request_new_game(GameSettings::new(GO_RULES));
    pair.wait_until(|pair| pair.host.build_status().question.is_some());
    pair.host.handle_key(pair.host.get_action_state(Action::Copy).key.unwrap());
    assert_matches!(pair.host.take_requests()[..], [FrontendRequest::Copy(_)]);
    assert!(pair.host.build_status().question.is_some());
}

#[test]
fn review_is_disabled_during_online_game() {
    let mut pair = AppPair::start_connected(AllowedAssistance::ALL);
    pair.host.click_at(4.5, 4.5);
    pair.wait_until(|pair| pair.guest.get_move_count() == 1);
    pair.guest.click_at(2.5, 2.5);
    pair.wait_until(|pair| pair.host.get_move_count() == 2);
    assert!(!pair.host.get_action_state(Action::FindMistakes).enabled);
    assert_eq!(pair.host.run_action(Action::FindMistakes).session.analysis.get_review_progress(), None);
}

#[test]
fn new_game_proposal_lists_all_settings() {
    let mut pair = AppPair::start_connected(AllowedAssistance::ALL);
    let clock = Some(crate::record::TimeControl::DEFAULT_FISCHER);
    pair.host.request_new_game(GameSettings { handicap: 5, size: 19, clock, ..GameSettings::new(GO_RULES) });
    pair.wait_until(|pair| pair.guest.build_status().question.is_some());
    let text = pair.guest.build_status().question.unwrap().text;
    assert!(text.ends_with("handicap 5; 10 min + 10 s a move; you play White."), "{text}");
}

#[test]
fn spectator_joins_without_prompt_and_edits_privately() {
    let mut pair = AppPair::start_host(AllowedAssistance::NONE);
    pair.guest.join_game(&pair.host.session().get_host_role().unwrap().create_spectator_invite().to_string()).unwrap();
    pair.wait_until(|pair| pair.guest.is_connected());
    pair.host.click_at(4.5, 4.5);
    pair.wait_until(|pair| pair.guest.get_move_count() == 1);
    assert_eq!(
        pair.guest.drag_pointer(PointerButton::Right, &[(7.0, 7.0)]).find_markers_of_kind(MarkerKind::Private),
        [create_point(7.0, 7.0)]
    );
    assert!(!pair.guest.get_action_state(Action::Resign).enabled);
    assert_eq!((pair.guest.click_at(2.0, 2.0).get_displayed_stones().len(), pair.guest.get_move_count()), (2, 1));
    assert_eq!(pair.host.build_status().spectators.as_deref(), Some("Watching: #1"));
}

#[test]
fn follower_mirrors_presenter_and_can_detach_and_reattach() {
    let mut pair = AppPair::start_connected(AllowedAssistance::ALL);
    pair.host.click_at(4.5, 4.5).run_action(Action::Resign).answer_prompt(PromptAnswer::Yes);
    pair.wait_until(|pair| pair.guest.build_status().phase == GamePhase::Over);
    pair.guest.dispatch_action(Action::Present);
    pair.wait_until(|pair| pair.guest.session().is_presenting());
    pair.guest.go_to_index(0);
    pair.guest
        .click_at(2.0, 2.0)
        .click_at(6.0, 6.0)
        .drag_pointer(PointerButton::Right, &[(2.0, 7.0)])
        .move_pointer(7.0, 2.0);
    pair.wait_until(|pair| {
        pair.host.find_markers_of_kind(MarkerKind::Presenter) == [create_point(7.0, 2.0)]
            && pair.host.get_displayed_stones().len() == 2
    });
    assert_eq!(
        (pair.host.get_displayed_stones(), &pair.host.get_scene().static_layer.ghosts),
        (pair.guest.get_displayed_stones(), &vec![create_point(2.0, 7.0)])
    );
    pair.host.go_to_index(0);
    pair.guest.click_at(4.0, 4.0);
    pair.wait_until(|pair| pair.host.session().get_participants().presentation.pointer == Some(create_point(4.0, 4.0)));
    assert_eq!((pair.host.get_displayed_stones().len(), pair.host.build_status().next_actions[0]), (0, Action::Follow));
    assert_eq!(pair.host.run_action(Action::Follow).get_displayed_stones(), pair.guest.get_displayed_stones());
    pair.wait_until(|pair| pair.guest.session().game().record().node_count() == 3 + 3);
    assert_eq!(
        (pair.host.session().game().get_state().phase, pair.host.build_status().question),
        (GamePhase::Over, None)
    );
}

#[test]
fn dragging_a_stone_online_adds_one_node_on_both_computers() {
    let mut pair = AppPair::start_connected(AllowedAssistance::ALL);
    pair.host.click_at(4.5, 4.5).dispatch_action(Action::EditBoard);
    pair.wait_until(|pair| pair.guest.build_status().question.is_some());
    pair.guest.answer_prompt(PromptAnswer::Yes);
    pair.wait_until(|pair| {
        pair.host.build_status().phase == GamePhase::Free && pair.guest.build_status().phase == GamePhase::Free
    });
    let expected_node_count = pair.host.get_displayed_game().record().node_count() + 1;
    pair.guest.drag_pointer(PointerButton::Left, &[(4.5, 4.5), (2.5, 4.5)]);
    pair.wait_until(|pair| {
        pair.guest.get_displayed_stones().first().is_some_and(|stone| stone.is_within(0.01, create_point(2.5, 4.5)))
    });
    assert_eq!(pair.host.get_displayed_stones(), pair.guest.get_displayed_stones());
    assert_eq!(
        [&pair.host, &pair.guest].map(|app| app.get_displayed_game().record().node_count()),
        [expected_node_count; 2]
    );
}

#[test]
fn comment_in_a_leaders_variation_is_kept_in_both_records() {
    for is_host_leading in [false, true] {
        let mut pair = AppPair::start_connected(AllowedAssistance::ALL);
        if !is_host_leading {
            std::mem::swap(&mut pair.host, &mut pair.guest);
        }
        // From here on, `pair.host` is the leader and `pair.guest` is the follower.
        let has_comment = |app: &App, expected: &str| {
            let record = app.session().game().record();
            let displayed = app.get_displayed_game().record()[app.get_context().cursor.get_node()].get_annotations();
            record[record.find_main_line_end()].get_annotations().comment == expected && displayed.comment == expected
        };
        pair.host.dispatch_action(Action::Present);
        pair.wait_until(|pair| pair.host.session().is_presenting());
        pair.host.click_at(2.0, 2.0);
        pair.wait_until(|pair| {
            [&pair.host, &pair.guest].iter().all(|app| app.session().game().record().node_count() == 2)
        });
        pair.host.set_comment("from the leader");
        pair.wait_until(|pair| {
            has_comment(&pair.host, "from the leader") && has_comment(&pair.guest, "from the leader")
        });
        pair.guest.set_comment("from the follower");
        pair.wait_until(|pair| {
            has_comment(&pair.host, "from the follower") && has_comment(&pair.guest, "from the follower")
        });
        assert_eq!(pair.host.session().game().get_state().move_count, 0);
    }
}
