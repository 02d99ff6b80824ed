//! Tests seats, clocks and autosave, with simulated time passed to the session.

use std::assert_matches;
use std::path::PathBuf;

use super::*;
use crate::bot::BotLevel;
use crate::plane::Point;
use crate::record::{GameSettings, Overtime, Record, TimeControl};
use crate::rules::{GoRules, Move, Rules};
use crate::storage;

const SECOND: Duration = Duration::from_secs(1);

fn create_small_go_settings() -> GameSettings {
    GameSettings { size: 5, ..GameSettings::new(Rules::Go(GoRules::Chinese)) }
}

fn create_session(settings: GameSettings, pacing: BotPacing) -> Session {
    let options =
        SessionOptions { pacing, seed: Some(1), max_think_time: Some(SECOND / 50), ..SessionOptions::default() };
    Session::new(Game::new(settings).unwrap(), options)
}

fn play_move(session: &mut Session, column: usize, row: usize) -> Result<(), SessionError> {
    session.submit_command(GameCommand::from_move(
        session.game().get_state().to_move,
        Move::Place(Point::lattice(column, row)),
    ))
}

fn wait_until(session: &mut Session, is_done: impl Fn(&Session) -> bool) {
    let start = Instant::now();
    while !is_done(session) {
        assert!(start.elapsed() < 120 * SECOND, "timed out after 120 s waiting for the session condition");
        session.wait_and_step(SECOND / 10);
    }
}

/// Waits for the next result from a worker without advancing the session's time.
fn wait_for_bot_decision(session: &mut Session) {
    session.step(session.now);
    while session.get_step_timeout().is_none() {
        session.jobs.wait_for_wake(120 * SECOND);
        session.step(session.now);
    }
}

fn get_move_count(session: &Session) -> usize {
    session.game().get_state().move_count
}

#[test]
fn bot_move_is_delayed_while_button_is_held() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Delayed);
    session.set_seat(Colour::White, Seat::Random);
    play_move(&mut session, 2, 2).unwrap();
    assert_eq!(play_move(&mut session, 1, 1), Err(SessionError::BotsTurn(Colour::White)));
    wait_for_bot_decision(&mut session);
    session.bots.set_input_pressed(true);
    session.step(session.now + 10 * SECOND);
    assert_eq!((get_move_count(&session), session.bots.get_thinking_colour()), (1, Some(Colour::White)));
    session.bots.set_input_pressed(false);
    session.step(session.now);
    assert_eq!(get_move_count(&session), 2);
}

#[test]
fn undo_against_bot_returns_to_human_turn() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Immediate);
    session.set_seat(Colour::White, Seat::Random);
    play_move(&mut session, 2, 2).unwrap();
    wait_until(&mut session, |session| get_move_count(session) == 2);
    session.submit_command(GameCommand::Propose(Proposal::Undo(None))).unwrap();
    assert_eq!(get_move_count(&session), 0);
    session.submit_command(GameCommand::Propose(Proposal::Redo(None))).unwrap();
    assert_eq!(get_move_count(&session), 2);
}

#[test]
fn cancelled_bot_move_is_discarded() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Immediate);
    session.set_seat(Colour::Black, Seat::Random);
    session.step_bots_and_engines();
    session.set_seat(Colour::Black, Seat::Human);
    session.jobs.wait_for_wake(120 * SECOND);
    assert!(session.step(session.now));
    assert_eq!((get_move_count(&session), session.bots.get_thinking_colour()), (0, None));
}

#[test]
fn paused_bots_make_one_move_per_request() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Immediate);
    for colour in Colour::BOTH {
        session.set_seat(colour, Seat::Random);
    }
    session.set_paused(true);
    session.bots.request_single_move();
    wait_until(&mut session, |session| get_move_count(session) == 1);
    assert_eq!((session.bots.get_thinking_colour(), session.get_step_timeout()), (None, None));
}

#[test]
fn two_bots_play_to_a_result() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Immediate);
    for colour in Colour::BOTH {
        session.set_seat(colour, Seat::Random);
    }
    wait_until(&mut session, |session| session.game().get_game_result().is_some());
    assert!(get_move_count(&session) > 10);
}

#[test]
fn scoring_against_bot_requires_human_acceptance() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Immediate);
    play_move(&mut session, 2, 2).unwrap();
    session.submit_command(GameCommand::Propose(Proposal::EndNow)).unwrap();
    session.set_seat(Colour::White, Seat::Bot(BotLevel::Casual));
    wait_until(&mut session, |session| session.game().transient_state().accepted.white);
    session
        .submit_command(GameCommand::MarkDead {
            groups: vec![Point::lattice(2, 2)],
            dead: session.game().get_dead_stones().is_empty(),
        })
        .unwrap();
    wait_until(&mut session, |session| session.game().transient_state().accepted.white);
    assert_eq!(session.game().get_state().phase, GamePhase::Marking);
    session.submit_command(GameCommand::AcceptCount(Colour::Black)).unwrap();
    assert_eq!(session.game().get_state().phase, GamePhase::Over);
}

#[test]
fn missing_engine_is_replaced_by_human_seat() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Immediate);
    play_move(&mut session, 2, 2).unwrap();
    session.set_seat(Colour::White, "gtp:lineless-no-such-engine".parse().unwrap());
    wait_until(&mut session, |session| session.seats.is_human(Colour::White));
    let Some(SessionEvent::SeatFailed(failure)) = session.take_events().pop() else { panic!("expected SeatFailed") };
    assert_matches!(failure.cause, FailureCause::Engine(crate::engine::EngineError::SpawnFailed(_)));
    assert_eq!(get_move_count(&session), 1);
}

#[test]
fn advice_is_computed_for_human_and_cleared_after_move() {
    let mut session = create_session(GameSettings::new(Rules::Othello), BotPacing::Immediate);
    session.set_adviser(Colour::Black, Adviser::Greedy);
    wait_until(&mut session, |session| !session.analysis.get_advice().is_empty());
    session.submit_command(GameCommand::from_move(Colour::Black, session.analysis.get_advice()[0].played)).unwrap();
    session.step(session.now);
    assert_eq!(session.analysis.get_advice(), []);
}

#[test]
fn review_finds_losing_move() {
    let settings = GameSettings { size: 9, ..GameSettings::new(crate::rules::GameKind::Gomoku.get_default_rules()) };
    let mut session = create_session(settings, BotPacing::Immediate);
    // Black has four on the bottom row and plays elsewhere; White then has a win in one.
    for (column, row) in [(0, 0), (0, 8), (1, 0), (1, 8), (2, 0), (2, 8), (3, 0), (3, 8), (8, 4)] {
        play_move(&mut session, column, row).unwrap();
    }
    let blunder = session.game().head().get_node();
    session.start_review(blunder);
    wait_until(&mut session, |session| session.analysis.get_review_progress().is_none());
    assert_eq!(session.take_events().pop(), Some(SessionEvent::Reviewed(blunder)));
    let mistake = session.game().record()[blunder].get_annotations().mistake.clone().unwrap();
    assert_eq!(mistake.better_line[0], Move::Place(Point::lattice(4, 0)));
}

#[test]
fn clocks_start_at_first_move_and_timeout_loses() {
    let clock =
        Some(TimeControl { main: 60 * SECOND, overtime: Overtime::Byoyomi { period: 10 * SECOND, periods: 2 } });
    let mut session = create_session(GameSettings { clock, ..create_small_go_settings() }, BotPacing::Delayed);
    let format_clock = |session: &Session, colour| session.get_clock_display(colour).unwrap().to_string();
    session.step(session.now + 500 * SECOND);
    play_move(&mut session, 2, 2).unwrap();
    session.step(session.now + 73 * SECOND);
    assert_eq!([format_clock(&session, Colour::Black), format_clock(&session, Colour::White)], ["1:00", "0:07 (1)"]);
    play_move(&mut session, 1, 1).unwrap();
    assert_eq!(format_clock(&session, Colour::White), "0:10 (1)");
    session.step(session.now + 80 * SECOND);
    assert_eq!(session.game().get_game_result().unwrap().to_sgf_result(), "W+T");
}

#[test]
fn pause_stops_clocks_only_with_seated_bot() {
    let mut session = create_session(
        GameSettings { clock: Some(TimeControl::DEFAULT_FISCHER), ..create_small_go_settings() },
        BotPacing::Delayed,
    );
    play_move(&mut session, 2, 2).unwrap();
    session.set_seat(Colour::Black, Seat::Random);
    session.set_paused(true);
    session.step(session.now + 60 * SECOND);
    assert_eq!(session.get_clock_stop_reason(), Some(ClockStopReason::BotsPaused));
    session.set_seat(Colour::Black, Seat::Human);
    session.step(session.now + 60 * SECOND);
    assert_eq!(
        (session.get_clock_display(Colour::White).unwrap().to_string(), session.get_clock_stop_reason()),
        ("9:00".into(), None)
    );
    assert!(!session.bots.is_paused());
}

#[test]
fn undo_is_unavailable_after_only_bot_move() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Immediate);
    session.set_seat(Colour::Black, Seat::Random);
    wait_until(&mut session, |session| get_move_count(session) == 1);
    assert!(!session.can_undo() && session.submit_command(GameCommand::Propose(Proposal::Undo(None))).is_err());
    session.set_seat(Colour::Black, Seat::Human);
    assert!(session.can_undo() && !session.can_redo());
}

fn get_autosave_path(session: &Session) -> PathBuf {
    session.autosave.get_file().unwrap().path().into()
}

fn create_saving_options(directory: &tempfile::TempDir) -> SessionOptions {
    SessionOptions { data_directory: Some(DataDirectory::new(directory.path())), ..SessionOptions::default() }
}

#[test]
fn resume_restores_bots_but_not_engines() {
    let directory = tempfile::tempdir().unwrap();
    let mut first = Session::resume(create_saving_options(&directory));
    play_move(&mut first, 2, 2).unwrap();
    first.set_seat(Colour::White, Seat::Bot(BotLevel::Greedy));
    first.set_seat(Colour::Black, "gtp:some-engine".parse().unwrap());
    let record = first.game().record().clone();
    drop(first);
    let second = Session::resume(create_saving_options(&directory));
    assert_eq!(*second.game().record(), record);
    assert_eq!(
        [second.seats.get_seat(Colour::Black), second.seats.get_seat(Colour::White)],
        [&Seat::Human, &Seat::Bot(BotLevel::Greedy)]
    );
}

#[test]
fn first_save_records_source_path() {
    let directory = tempfile::tempdir().unwrap();
    let comment = Annotation::Comment(Record::ROOT, "Black to live".into());
    let mut session = Session::new(Game::default(), create_saving_options(&directory));
    let file = directory.path().join("problem.sgf");
    session.autosave.set_source_path(&file);
    session.submit_command(GameCommand::Annotate(comment)).unwrap();
    assert!(session.save_now());
    assert_eq!(DataDirectory::new(directory.path()).list_recent_games()[0].read_user_file_path(), Some(file));
}

#[test]
fn new_game_reuses_only_unmodified_autosave() {
    let directory = tempfile::tempdir().unwrap();
    let mut session = Session::resume(create_saving_options(&directory));
    play_move(&mut session, 2, 2).unwrap();
    let first = get_autosave_path(&session);
    for _ in 0..3 {
        session.submit_command(GameCommand::Propose(Proposal::NewGame(create_small_go_settings()))).unwrap();
    }
    assert_eq!(DataDirectory::new(directory.path()).list_recent_games().len(), 2);
    session.open_recent(&first).unwrap();
    assert_eq!(
        (
            get_move_count(&session),
            get_autosave_path(&session),
            DataDirectory::new(directory.path()).list_recent_games().len()
        ),
        (1, first, 2)
    );
}

#[test]
fn locked_recent_game_opens_as_copy_with_its_seats() {
    let directory = tempfile::tempdir().unwrap();
    let [mut other, mut session] = [(); 2].map(|()| Session::new(Game::default(), create_saving_options(&directory)));
    play_move(&mut other, 2, 2).unwrap();
    other.set_seat(Colour::Black, Seat::Bot(BotLevel::Greedy));
    session.set_seat(Colour::White, Seat::Random);
    session.open_recent(&get_autosave_path(&other)).unwrap();
    assert_eq!(
        [session.seats.get_seat(Colour::Black), session.seats.get_seat(Colour::White)],
        [&Seat::Bot(BotLevel::Greedy), &Seat::Human]
    );
    assert_ne!(get_autosave_path(&session), get_autosave_path(&other));
}

#[test]
fn resume_after_close_starts_new_game_with_same_settings() {
    let directory = tempfile::tempdir().unwrap();
    let mut first = Session::new(Game::new(create_small_go_settings()).unwrap(), create_saving_options(&directory));
    play_move(&mut first, 2, 2).unwrap();
    first.close_game();
    drop(first);
    let second = Session::resume(create_saving_options(&directory));
    assert_eq!((second.game().get_settings(), get_move_count(&second)), (&create_small_go_settings(), 0));
}

#[test]
fn text_edits_are_saved_after_delay_or_game_change() {
    let directory = tempfile::tempdir().unwrap();
    let mut session = Session::resume(create_saving_options(&directory));
    play_move(&mut session, 2, 2).unwrap();
    let first = get_autosave_path(&session);
    let load_black_name = |path| storage::load_first_game(path).unwrap().names.black;
    let set_black_name = |session: &mut Session, text: &str| {
        session.submit_command(GameCommand::Annotate(Annotation::Name(Colour::Black, text.into())))
    };
    ["A", "Ad"].into_iter().try_for_each(|text| set_black_name(&mut session, text)).unwrap();
    assert_eq!((load_black_name(&first), session.get_step_timeout()), ("".into(), Some(autosave::TEXT_SAVE_DELAY)));
    session.step(session.now + autosave::TEXT_SAVE_DELAY);
    assert_eq!(load_black_name(&first), "Ad");
    set_black_name(&mut session, "Ada").unwrap();
    session.submit_command(GameCommand::Propose(Proposal::NewGame(create_small_go_settings()))).unwrap();
    set_black_name(&mut session, "Bo").unwrap();
    let second = get_autosave_path(&session);
    drop(session);
    assert_eq!([load_black_name(&first), load_black_name(&second)], ["Ada", "Bo"]);
}

#[test]
fn background_save_writes_latest_large_record() {
    let directory = tempfile::tempdir().unwrap();
    let mut record = Record::new(create_small_go_settings()).unwrap();
    for _ in 0..autosave::BACKGROUND_SAVE_NODE_THRESHOLD {
        record.add_node(Record::ROOT, crate::record::NodeStep::Empty).unwrap();
    }
    let mut session = Session::new(Game::from_record(record), create_saving_options(&directory));
    play_move(&mut session, 2, 2).unwrap();
    assert!(session.autosave.is_writing());
    play_move(&mut session, 1, 1).unwrap();
    wait_until(&mut session, |session| !session.autosave.is_writing() && session.autosave.get_deadline().is_none());
    assert_eq!(
        storage::load_first_game(&get_autosave_path(&session)).unwrap().node_count(),
        session.game().record().node_count()
    );
}

#[test]
fn export_does_not_block_moves() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Immediate);
    let (sender, receiver) = std::sync::mpsc::channel();
    session.start_export("game.gif".into(), move || receiver.recv().unwrap());
    play_move(&mut session, 2, 2).unwrap();
    assert!(session.exports.is_busy());
    sender.send(Ok(())).unwrap();
    wait_until(&mut session, |session| !session.exports.is_busy());
    assert_eq!(session.take_events().pop(), Some(SessionEvent::Exported("game.gif".into())));
}

#[test]
fn autosave_failure_is_reported_once_and_retried() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("games"), "in the way").unwrap();
    let mut session = Session::resume(create_saving_options(&directory));
    play_move(&mut session, 2, 2).unwrap();
    play_move(&mut session, 4, 4).unwrap();
    session.submit_command(GameCommand::Propose(Proposal::NewGame(create_small_go_settings()))).unwrap();
    assert_eq!(session.take_events().iter().filter(|event| event.is_warning()).count(), 1);
    assert!(!session.save_now());
    std::fs::remove_file(directory.path().join("games")).unwrap();
    session.step(Instant::now() + autosave::RETRY_INTERVAL);
    assert_eq!(
        (session.take_events(), session.autosave.get_error()),
        (vec![SessionEvent::Notice(SessionNotice::AutosaveRecovered)], None)
    );
    let mut node_counts: Vec<_> = session
        .options()
        .data_directory
        .as_ref()
        .unwrap()
        .list_recent_games()
        .iter()
        .map(|game| storage::load_first_game(&game.path).unwrap().node_count())
        .collect();
    node_counts.sort();
    assert_eq!(node_counts, [1, 3]);
}

/// Resumes a game of one move whose lock file cannot be created, and returns the path of that file. A directory in its
/// position has the effect of a read-only data directory, also for root, whom permissions do not restrict.
fn resume_read_only(directory: &tempfile::TempDir) -> (Session, PathBuf) {
    let mut first = Session::resume(create_saving_options(directory));
    play_move(&mut first, 2, 2).unwrap();
    let lock_path = get_autosave_path(&first).with_extension("lock");
    drop(first);
    std::fs::create_dir(&lock_path).unwrap();
    (Session::resume(create_saving_options(directory)), lock_path)
}

#[test]
fn game_in_read_only_data_directory_is_resumed_with_warning() {
    let directory = tempfile::tempdir().unwrap();
    let (mut session, lock_path) = resume_read_only(&directory);
    let cause = std::fs::File::create(&lock_path).unwrap_err().to_string();
    assert_eq!(get_move_count(&session), 1);
    let events = session.take_events();
    let [SessionEvent::Warning(SessionWarning::Storage(warning))] = &events[..] else { panic!("{events:?}") };
    assert!(warning.contains("not writable") && warning.contains(&cause), "{warning}");

    play_move(&mut session, 4, 4).unwrap();
    assert!(!session.save_now());
    std::fs::remove_dir(&lock_path).unwrap();
    assert!(session.save_now());
    assert_eq!(&storage::load_first_game(&lock_path.with_extension("ron")).unwrap(), session.game().record());
}

#[test]
fn game_resumed_read_only_does_not_overwrite_moves_of_another_process() {
    let directory = tempfile::tempdir().unwrap();
    let (mut session, lock_path) = resume_read_only(&directory);
    std::fs::remove_dir(&lock_path).unwrap();
    let mut other = Session::resume(create_saving_options(&directory));
    play_move(&mut other, 6, 6).unwrap();
    let other_record = other.game().record().clone();
    drop(other);

    play_move(&mut session, 4, 4).unwrap();
    assert!(session.save_now());
    assert_eq!(storage::load_first_game(&lock_path.with_extension("ron")).unwrap(), other_record);
    assert_eq!(&storage::load_first_game(&get_autosave_path(&session)).unwrap(), session.game().record());
}

#[test]
fn new_game_records_date_and_bot() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Immediate);
    session.set_seat(Colour::White, Seat::Bot(BotLevel::Greedy));
    play_move(&mut session, 2, 2).unwrap();
    wait_until(&mut session, |session| session.game().get_state().move_count == 2);
    let game_info = &session.game().record().info;
    assert_eq!(game_info.date.split('-').map(str::len).collect::<Vec<_>>(), [4, 2, 2]);
    assert_eq!(
        (game_info.bots.black, game_info.bots.white),
        (None, Some(crate::record::BuiltInBot::Level { level: 2, strength: None }))
    );
}

/// Returns a session in which White has four of seven columns, and its bot has marked one dead black stone there.
fn create_bot_marked_session(rules: Rules, komi: f64) -> Session {
    let mut session = create_session(GameSettings { size: 7, komi, ..GameSettings::new(rules) }, BotPacing::Delayed);
    let black = [(0, 1), (1, 1), (0, 4), (1, 4), (6, 6)].into_iter().chain((0..7).map(|row| (2, row)));
    let white = [(4, 1), (5, 1), (6, 1), (4, 4), (5, 4)].into_iter().chain((0..7).map(|row| (3, row)));
    for (column, row) in black.zip(white).flat_map(|(black, white)| [black, white]) {
        play_move(&mut session, column, row).unwrap();
    }
    session.submit_command(GameCommand::from_move(Colour::Black, Move::Pass)).unwrap();
    session.submit_command(GameCommand::from_move(Colour::White, Move::Pass)).unwrap();
    session.bot_requests.max_think_time = None;
    session.set_seat(Colour::White, Seat::Bot(BotLevel::Casual));
    wait_until(&mut session, |session| session.game().transient_state().accepted.white);
    assert_eq!(session.game().get_dead_stones(), [Point::lattice(6, 6)]);
    session
}

/// Marks or unmarks a group and waits for the bot to accept. Returns the dead stone count and the notices.
fn mark_and_wait(session: &mut Session, column: usize, row: usize, dead: bool) -> (usize, Vec<SessionNotice>) {
    session.take_events();
    session.submit_command(GameCommand::MarkDead { groups: vec![Point::lattice(column, row)], dead }).unwrap();
    wait_until(session, |session| session.game().transient_state().accepted.white);
    let notice = |event| if let SessionEvent::Notice(notice) = event { Some(notice) } else { None };
    (session.game().get_dead_stones().len(), session.take_events().into_iter().filter_map(notice).collect())
}

#[test]
fn bot_corrects_false_marks_in_lineless_and_grid_go() {
    for rules in [Rules::Lineless, Rules::Go(GoRules::Chinese)] {
        // White wins by a point, so the dead stone decides.
        let mut close_session = create_bot_marked_session(rules, -6.0);
        assert_eq!(
            mark_and_wait(&mut close_session, 3, 3, true),
            (1, vec![SessionNotice::ObjectsToMarks(Colour::White)])
        );
        assert_eq!(
            mark_and_wait(&mut close_session, 6, 6, false),
            (1, vec![SessionNotice::InsistsOnMarks(Colour::White)])
        );
        assert_eq!(mark_and_wait(&mut close_session, 2, 2, true), (12, vec![]));
        assert_eq!(mark_and_wait(&mut create_bot_marked_session(rules, 30.0), 6, 6, false), (0, vec![]));
    }
}

#[test]
fn dropping_the_session_cancels_a_job_that_outlives_it() {
    let mut session = create_session(create_small_go_settings(), BotPacing::Delayed);
    let cancel = CancellationToken::default();
    let deadline = Instant::now() + 60 * SECOND;
    let job = session.start_job(cancel.clone(), move || {
        while !cancel.is_cancelled() && Instant::now() < deadline {
            std::thread::sleep(SECOND / 1000);
        }
        cancel.is_cancelled()
    });
    drop(session);
    assert_eq!(job.join(), Some(true));
}

#[test]
fn first_game_has_fair_komi_with_and_without_data_directory() {
    let data_directory = tempfile::tempdir().unwrap();
    for store in [None, Some(DataDirectory::new(data_directory.path()))] {
        assert_eq!(
            Session::resume(SessionOptions { data_directory: store, ..SessionOptions::default() })
                .game()
                .get_settings()
                .komi,
            5.0
        );
    }
}

#[test]
fn every_bot_answers_after_passing_and_resuming_beyond_the_move_limit() {
    let mut game = Game::new(GameSettings { size: 5, ..GameSettings::default() }).unwrap();
    while game.get_state().move_count <= Rules::Lineless.get_long_game_threshold(5).unwrap() {
        game.submit_command(Actor::Session, GameCommand::from_move(game.get_state().to_move, Move::Pass)).unwrap();
        if game.get_state().phase == GamePhase::Marking {
            game.submit_command(Actor::Session, GameCommand::Resume).unwrap();
        }
    }
    game.submit_command(
        Actor::Session,
        GameCommand::from_move(game.get_state().to_move, Move::Place(Point::lattice(0, 0))),
    )
    .unwrap();
    let colour = game.get_state().to_move;
    for seat in BotLevel::ALL.map(Seat::Bot).into_iter().chain([Seat::Random]) {
        let options = SessionOptions {
            pacing: BotPacing::Immediate,
            seed: Some(1),
            visit_limit: Some(8),
            ..SessionOptions::default()
        };
        let mut session = Session::new(game.clone(), options);
        session.set_seat(colour, seat.clone());
        wait_until(&mut session, |session| get_move_count(session) > game.get_state().move_count);
        assert!(session.game().get_board().list_stones().iter().any(|stone| stone.colour == colour), "{seat} passed");
    }
}
