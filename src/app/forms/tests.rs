//! Tests of the forms, with a scripted builder instead of a frontend.

use std::assert_matches;
use std::collections::HashMap;
use std::time::Instant;

use super::*;
use crate::app::{Action, Frontend, FrontendRequest, HostSettings, PromptAnswer};
use crate::bot::BotLevel;
use crate::game::{Game, GameCommand};
use crate::net::{MemoryNetwork, TransportKind};
use crate::record::{BuiltInBot, GameSettings};
use crate::rules::lineless::get_fair_komi;
use crate::rules::{Colour, GameKind};
use crate::session::{BotPacing, Seat, SessionOptions};
use crate::storage::DataDirectory;

/// A builder that sets the field named `label` to `value`, and records the displayed value of every field.
#[derive(Default)]
struct ScriptedBuilder<'a> {
    label: &'a str,
    value: &'a str,
    displayed_values: HashMap<String, String>,
}

impl ScriptedBuilder<'_> {
    fn record_field(&mut self, label: &str, displayed_values: impl ToString) -> Option<&str> {
        self.displayed_values.insert(label.into(), displayed_values.to_string());
        (label == self.label).then_some(self.value)
    }
}

impl FormBuilder for ScriptedBuilder<'_> {
    fn get_frontend(&self) -> Frontend {
        Frontend::Window
    }
    fn add_tabs(&mut self, label: &str, selected_index: usize, titles: &[&str]) -> usize {
        let choices: Vec<_> = titles.iter().map(|&title| title.into()).collect();
        self.add_choices(label, Some(selected_index), &choices).unwrap_or(selected_index)
    }
    fn add_game_selector(&mut self, game: GameKind) -> GameKind {
        let title = self.record_field("Game", game.get_description().title);
        GameKind::ALL.into_iter().find(|game| Some(game.get_description().title) == title).unwrap_or(game)
    }
    fn add_choices(&mut self, label: &str, selected_index: Option<usize>, choices: &[FormChoice]) -> Option<usize> {
        let title =
            self.record_field(label, selected_index.map_or("", |selected_index| &choices[selected_index].title))?;
        Some(choices.iter().position(|choice| choice.title == title).expect("the scripted title is in `choices`"))
    }
    fn add_toggle(&mut self, label: &str, _: &str, is_on: &mut bool) {
        *is_on ^= self.record_field(label, *is_on).is_some();
    }
    fn add_number_fields(&mut self, label: &str, numbers: &mut [NumberField]) {
        let values = self.record_field(label, numbers[0].value).unwrap_or_default().split_whitespace();
        for (number, value) in numbers.iter_mut().zip(values) {
            number.set_value(value.parse().unwrap());
        }
    }
    fn add_text_field(&mut self, field: TextField, text: &mut String) -> bool {
        self.record_field(field.label, &text).map(|input| *text = input.into()).is_some()
    }
    fn add_help_text(&mut self, text: &str) {
        self.record_field("remark", text);
    }
    fn add_note(&mut self, _: &str) {}
    fn add_error(&mut self, text: &str) {
        self.record_field("complaint", text);
    }
    fn add_status(&mut self, _: StatusIndicator, _: &str) {}
    fn add_copyable_text(&mut self, _: &str) {}
    fn add_verification_code(&mut self, _: &str) {}
    fn copy_to_clipboard(&mut self, _: &str) {}
    fn add_button(&mut self, label: &str, _: &str) -> bool {
        self.record_field(label, "").is_some()
    }
    fn add_submit_button(&mut self, _: &str) -> bool {
        self.record_field("Enter", "").is_some()
    }
}

pub fn create_app() -> App {
    App::new(Session::new(Game::default(), SessionOptions::default()), Frontend::Window)
}

/// Runs `steps` (`Label=value; Label; Enter`) and returns the final field values, or `None` if the dialog closed.
fn run_form(app: &mut App, page: DialogPage, steps: &str) -> Option<HashMap<String, String>> {
    let mut dialog = Dialog::open(page, app).unwrap();
    let mut displayed_values = HashMap::new();
    for step in steps.split("; ").chain([""]) {
        let (label, value) = step.split_once('=').unwrap_or((step, ""));
        let mut builder = ScriptedBuilder { label, value, ..ScriptedBuilder::default() };
        if dialog.build_fields(&mut builder, app) == DialogFlow::Close {
            return None;
        }
        assert!(step.is_empty() || builder.displayed_values.contains_key(label), "there is no field {label}");
        displayed_values = builder.displayed_values;
    }
    Some(displayed_values)
}

#[test]
fn new_game_form_applies_players_rules_and_clock() {
    let mut app = create_app();
    let steps =
        "Game=Go; Rules=AGA; Size=13; White=Computer; Strength=2; Komi=5,5; Clock=Byo-yomi; Time=9999 0 20; Enter";
    assert_eq!(run_form(&mut app, DialogPage::NewGame, steps), None);
    let settings = app.get_displayed_game().get_settings();
    assert_eq!((settings.format_title(), settings.komi), ("Go 13 x 13, aga".into(), 5.5));
    assert_eq!(settings.clock.unwrap().to_string(), "6000 min + 1 x 20 s");
    assert_eq!(app.session().seats.get_seat(Colour::White), &Seat::Bot(BotLevel::Greedy));
}

#[test]
fn handicap_field_skips_one_and_clamps_to_board_size() {
    let handicap = |steps| run_form(&mut create_app(), DialogPage::NewGame, steps).unwrap()["Handicap"].clone();
    assert_eq!(handicap("Handicap=1"), "2");
    assert_eq!(handicap("Handicap=2; Handicap=1"), "0");
    assert_eq!(handicap("Handicap=9; Size=7"), "4");
    assert_eq!(handicap("Handicap=2; Placed freely; Handicap=99"), "40");
}

#[test]
fn address_and_relay_fields_are_hidden_until_advanced_is_enabled() {
    for (steps, is_visible) in [("", false), ("Advanced", true)] {
        let fields = run_form(&mut create_app(), DialogPage::Online, steps).unwrap();
        assert_eq!(["Listen on", "Address", "Relay"].map(|label| fields.contains_key(label)), [is_visible; 3]);
    }
}

#[test]
fn invalid_input_reports_error_without_side_effects() {
    let mut app = create_app();
    for (page, steps, expected_error) in [
        (DialogPage::NewGame, "Size=13; Komi=x; Enter", "komi is a number"),
        (DialogPage::NewGame, "Size=13; Clock=Fischer; Time=0 0; Enter", "time control"),
        (DialogPage::Seat(Colour::White), "Name=North; Player=Engine; Enter", "command"),
        (DialogPage::Online, "Advanced; Address=nowhere; Enter", "no address"),
    ] {
        let error_message = &run_form(&mut app, page, steps).unwrap()["complaint"];
        assert!(error_message.contains(expected_error), "{error_message}");
    }
    assert!(
        app.get_displayed_game().record().is_unmodified()
            && app.get_displayed_game().get_settings().size == 9
            && app.session().get_online_status().is_none()
    );
}

#[test]
fn seat_applies_on_submit_and_preference_immediately() {
    let mut app = create_app();
    run_form(&mut app, DialogPage::Seat(Colour::White), "Player=Random").unwrap();
    assert_eq!(app.session().seats.get_seat(Colour::White), &Seat::Human);
    assert_eq!(run_form(&mut app, DialogPage::Seat(Colour::White), "Player=Random; Name= North ; Enter"), None);
    assert_eq!(
        (app.session().seats.get_seat(Colour::White), &*app.get_displayed_game().record().names.white),
        (&Seat::Random, "North")
    );
    run_form(&mut app, DialogPage::Preferences, "Magnet range=99").unwrap();
    assert_eq!(app.get_preferences().snap_radius, *Preferences::SNAP_RADIUS_RANGE.end());
}

#[test]
fn unnamed_spectator_is_prompted_and_name_is_stored() {
    let options =
        SessionOptions { network: TransportKind::Memory(MemoryNetwork::default()), ..SessionOptions::default() };
    let [mut host, mut spectator] =
        [(); 2].map(|()| App::new(Session::new(Game::default(), options.clone()), Frontend::Window));
    host.host_game("127.0.0.1:0", HostSettings::default()).unwrap();
    spectator.paste_text(&host.session().get_host_role().unwrap().create_spectator_invite().to_string());
    assert_matches!(spectator.take_requests()[..], [FrontendRequest::Open(DialogPage::Online)]);
    assert!(spectator.session().get_online_status().is_none());
    run_form(&mut spectator, DialogPage::Online, "Your name=Cy; Enter");
    for _ in 0..20 {
        host.tick(Instant::now());
        spectator.tick(Instant::now());
    }
    assert_eq!(
        (host.build_status().spectators.as_deref(), &*spectator.get_preferences().name),
        (Some("Watching: Cy"), "Cy")
    );
}

#[test]
fn collection_search_matches_all_words_case_insensitively() {
    let mut games = GameCollection::new(["North against South", "East against North", "East"].map(String::from).into());
    games.search_games("east NORTH");
    assert_eq!(games.matching_indices().collect::<Vec<_>>(), [(1, "East against North")]);
}

#[test]
fn default_komi_tracks_size_until_edited() {
    let komi = |steps| run_form(&mut create_app(), DialogPage::NewGame, steps).unwrap()["Komi"].parse::<f64>().unwrap();
    assert_eq!([komi(""), komi("Size=7"), komi("Size=7; Size=19")], [9, 7, 19].map(get_fair_komi));
    assert_eq!(
        [komi("Komi=1; Size=19"), komi("Handicap=2; Size=19"), komi("Game=Go; Rules=Chinese; Size=9")],
        [1.0, 0.5, 7.5]
    );
}

fn create_app_with_storage(directory: &std::path::Path) -> App {
    // The bots do not move, because these tests check only their seats.
    let options = SessionOptions {
        data_directory: Some(DataDirectory::new(directory)),
        pacing: BotPacing::OnRequest,
        ..SessionOptions::default()
    };
    App::new(Session::new(Game::default(), options), Frontend::Window)
}

fn submit_resignation(app: &mut App, colour: Colour) {
    app.update_session(|session| session.submit_command(GameCommand::Resign(colour))).unwrap();
}

#[test]
fn adaptive_strength_changes_once_per_game_and_persists() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = create_app_with_storage(directory.path());
    let format_seat = |app: &App, side| app.session().seats.get_seat(side).to_string();
    run_form(&mut app, DialogPage::NewGame, "Size=8; White=Computer; Enter");
    assert_eq!(format_seat(&app, Colour::White), "bot:1");
    submit_resignation(&mut app, Colour::White);
    app.dispatch_action(Action::Undo);
    submit_resignation(&mut app, Colour::White);
    let status = app.build_status();
    assert_eq!(status.adaptive_strength.unwrap(), "Next opponent: Shell (2 of 11). You have won 1 and lost 0.");
    assert_eq!(status.next_actions[0], Action::Rematch);
    app.dispatch_action(Action::Rematch);
    assert_eq!(format_seat(&app, Colour::Black), "bot:4.1");
    submit_resignation(&mut app, Colour::Black);
    app.close();

    let mut app = create_app_with_storage(directory.path());
    app.start_lesson(0);
    app.dispatch_action(Action::PlayComputer);
    assert_eq!((format_seat(&app, Colour::White), app.get_displayed_game().get_settings().size), ("bot:2".into(), 8));
    run_form(&mut app, DialogPage::Seat(Colour::White), "Strength=4; Enter");
    submit_resignation(&mut app, Colour::White);
    assert_eq!((app.build_status().adaptive_strength, app.get_preferences().adaptive_strength.win_count), (None, 2));
    app.dispatch_action(Action::PlayComputer);
    assert_eq!((format_seat(&app, Colour::White), app.build_status().result_text), ("bot:4.2".into(), None));
}

#[test]
fn play_computer_starts_small_game_unless_user_chose_board() {
    let describe_game = |app: &App| {
        let seats = Colour::BOTH.map(|colour| app.session().seats.get_seat(colour).to_string());
        (app.get_displayed_game().get_settings().size, seats.join(" "))
    };
    let options = SessionOptions { pacing: BotPacing::OnRequest, ..SessionOptions::default() };
    let create_initial_app = || {
        let game = Game::new(GameSettings::default().with_fair_komi()).unwrap();
        App::new(Session::new(game, options.clone()), Frontend::Terminal)
    };
    let mut app = create_initial_app();
    assert!(app.build_status().next_actions.contains(&Action::PlayComputer));
    app.dispatch_action(Action::PlayComputer);
    assert_eq!(describe_game(&app), (7, "human bot:1".into()));
    assert_eq!(app.build_status().sides.white.seat, "Pebble (1 of 11)");

    let mut app = create_initial_app();
    run_form(&mut app, DialogPage::NewGame, "Size=9; Enter");
    app.dispatch_action(Action::PlayComputer);
    assert_eq!(describe_game(&app), (9, "human bot:1".into()));

    let mut app = create_initial_app();
    app.submit_typed_move("E5");
    app.dispatch_action(Action::PlayComputer);
    assert_eq!(describe_game(&app), (9, "bot:1 human".into()));
}

#[test]
fn seat_parses_strength_suffix() {
    let parse_seat = |text: &str| text.parse::<Seat>().map(|seat| seat.to_string()).ok();
    assert_eq!(["bot:4.3", "bot:4.8"].map(parse_seat), [Some("bot:4.3".into()), Some("bot:4".into())]);
    assert_eq!(["bot:4.0", "bot:4.9", "bot:3.1"].map(parse_seat), [None, None, None]);
}

#[test]
fn edited_game_is_listed_once_and_can_be_deleted() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = create_app_with_storage(directory.path());
    let file = directory.path().join("evening.sgf");
    std::fs::write(&file, "(;SZ[9]PB[North]DT[2020-01-02];B[ee])").unwrap();
    for _ in 0..3 {
        app.open_file(&file);
    }
    assert_eq!(run_form(&mut app, DialogPage::GameInfo, "").unwrap()["Date"], "2020-01-02");
    run_form(&mut app, DialogPage::GameInfo, "White's rank=2d; Result= W+R ; Enter");
    let game_info = &app.get_displayed_game().record().info;
    assert_eq!([&game_info.ranks.white, &game_info.result], ["2d", "W+R"]);
    assert!(app.update_session(Session::save_now));
    app.start_game(Default::default());

    let mut recent = RecentGames::new(&app);
    let labels: Vec<_> = recent.games().iter().map(RecentGame::format_name_and_age).collect();
    assert_eq!(labels.iter().filter(|label| label.starts_with("evening.sgf")).count(), 1, "{labels:?}");
    let index = labels.iter().position(|label| label.starts_with("evening.sgf")).unwrap();
    assert_eq!([recent.delete_game(index, &mut app), recent.delete_game(index, &mut app)], [false, true]);
    assert_eq!(
        [recent.delete_game(0, &mut app), recent.delete_game(0, &mut app)],
        [false, false],
        "the open game is locked"
    );
    assert!(app.session().options().data_directory.as_ref().unwrap().list_recent_games().len() == 1 && file.exists());
}

#[test]
fn opening_unfinished_bot_game_prompts_to_resume() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = create_app_with_storage(directory.path());
    let file = directory.path().join("evening.ron");
    let mut record = Game::default().record().clone();
    record.info.bots.white = Some(BuiltInBot::Level { level: 4, strength: Some(3) });
    crate::storage::save_game(&file, &record).unwrap();
    app.open_file(&file);
    assert_eq!((app.build_status().question.unwrap().yes_label, app.session().seats.has_computer()), ("Go on", false));
    app.answer_prompt(PromptAnswer::Yes);
    assert_eq!(app.session().seats.get_seat(Colour::White).to_string(), "bot:4.3");
}

#[test]
fn encoding_form_reloads_file_in_selected_encoding() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = create_app();
    let file = directory.path().join("old.sgf");
    std::fs::write(&file, b"(;SZ[9]CA[ISO-8859-1]PB[\xc8\xe2\xe0\xed];B[ee])").unwrap();
    app.open_file(&file);
    assert_eq!(run_form(&mut app, DialogPage::Encoding, "Cyrillic"), None);
    assert_eq!(app.get_displayed_game().record().names.black, "Иван");
}
