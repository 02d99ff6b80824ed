//! Tests of the dialog pages, driven by keys and clicks.

use std::time::{Duration, Instant};

use crate::app::{get_lessons, get_problems, help};
use crate::bot::BotLevel;
use crate::game::GamePhase;
use crate::rules::{Colour, GoRules, Rules};
use crate::session::{Adviser, Seat};
use crate::terminal::TerminalTheme;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::layout::Rect;

use super::fixture::TerminalFixture;

fn create_small_go_fixture() -> TerminalFixture {
    TerminalFixture::new(Rules::Go(GoRules::Chinese), 9, TerminalTheme::NoColour)
}

#[test]
fn new_game_page_applies_all_settings() {
    let mut fixture = create_small_go_fixture();
    fixture.press_ctrl('n').press_keys("→↓↓→↓←↓→↓13↓→→↓↓↓→↓←\n");
    assert_eq!(fixture.ui.app.session().seats.get_seat(Colour::White), &Seat::Bot(BotLevel::Casual));
    let settings = fixture.ui.app.get_displayed_game().get_settings();
    assert_eq!((settings.format_title(), settings.handicap, settings.komi), ("Go 13 x 13, japanese".into(), 3, 0.5));
    assert_eq!(settings.clock.unwrap().to_string(), "9 min + 10 s a move");
    fixture.find_text("9:00");
}

#[test]
fn new_game_page_rejects_non_numeric_komi() {
    let mut fixture = create_small_go_fixture();
    fixture.press_ctrl('n').press_keys("↓↓↓↓↓x\n").find_text("komi is a number");
    assert_eq!(fixture.ui.app.get_displayed_game().get_settings().rules, Rules::Go(GoRules::Chinese));
}

#[test]
fn letter_shortcuts_set_seats_and_advisers_and_end_game() {
    let mut fixture = create_small_go_fixture();
    fixture.press_keys("w→\nb↓→\n");
    let session = fixture.ui.app.session();
    assert_eq!(
        (session.seats.get_seat(Colour::White), session.seats.get_adviser(Colour::Black)),
        (&Seat::Bot(BotLevel::Greedy), Adviser::ValidMoves)
    );
    fixture.press_keys("ey");
    assert_eq!(fixture.ui.app.build_status().phase, GamePhase::Marking);
}

#[test]
fn menu_lists_and_filters_all_commands() {
    let mut fixture = create_small_go_fixture();
    fixture.area = Rect::new(0, 0, 80, 140);
    let menus = fixture.ui.app.build_menus();
    let text = fixture.press_keys("c").render_text();
    for action in menus.into_iter().flat_map(|menu| menu.actions) {
        assert!(text.contains(&fixture.ui.app.get_action_state(action).label), "{action:?}");
    }
    fixture.press_keys("edit the\n");
    assert_eq!(fixture.ui.app.build_status().phase, GamePhase::Free);
    fixture.find_text("c Play on: White");
    assert_eq!(fixture.press_keys("c↓\n").ui.app.build_status().headline, "White to play");
}

#[test]
fn help_shows_each_rule_once_with_all_illustrations() {
    let mut fixture = TerminalFixture::new(Rules::Lineless, 9, TerminalTheme::NoColour);
    fixture.area = Rect::new(0, 0, 80, 200);
    let text = fixture.press_keys("?→").render_text();
    assert_eq!(text.matches("│ Capture ").count(), 1, "{text}");
    assert_eq!(text.matches("│ ⢰").count(), help::build_illustrations().len(), "{text}");
}

#[test]
fn panel_buttons_score_game() {
    let mut fixture = create_small_go_fixture();
    fixture.play_moves("E5");
    for button in ["p Pass", "p Pass", "Black accepts", "White accepts"] {
        fixture.click_text(button);
    }
    fixture.find_text("Black wins by 73.5");
}

#[test]
fn file_page_confirms_overwrite_and_completes_name() {
    let directory = tempfile::tempdir().unwrap();
    let mut fixture = create_small_go_fixture();
    let path = directory.path().join("evening.sgf").display().to_string();
    let save = |fixture: &mut TerminalFixture| {
        _ = fixture.press_keys("S").press_ctrl('u').paste_text(&path).press_keys("\n").wait_for_exports()
    };
    save(fixture.play_moves("E5"));
    save(fixture.play_moves("C3"));
    fixture.find_text("there already");
    assert!(!std::fs::read_to_string(&path).unwrap().contains("W["));
    fixture.press_keys("\n").wait_for_exports();
    let mut other = TerminalFixture::new(Rules::Othello, 8, TerminalTheme::NoColour);
    other.press_keys("o").paste_text(&path[..path.len() - 6]).press_keys("\t\n");
    assert_eq!(other.get_stones(), fixture.get_stones());
}

#[test]
fn panel_shows_node_comment_and_variation_tree() {
    let mut fixture = create_small_go_fixture();
    fixture.play_moves("E5 C3").press_keys(";too low\n,").play_moves("G7").find_text("└─O");
    assert!(!fixture.render_text().contains("too low"));
    fixture.press_keys("[").find_text("too low");
}

#[test]
fn lessons_and_problems_fit_80_by_24_screen() {
    let mut fixture = TerminalFixture::new(Rules::Lineless, 9, TerminalTheme::NoColour);
    for (index, exercise) in get_lessons().iter().chain(&get_problems()[..21]).enumerate() {
        let screen = fixture.press_keys("clearn\n").press_keys(&"↓".repeat(index)).press_keys("\n").render_text();
        let lesson = fixture.ui.app.build_status().lesson.unwrap();
        let panel: String = screen.lines().flat_map(|line| line.chars().skip(47).chain([' '])).collect();
        let panel = panel.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(panel.contains(&exercise.title) && panel.contains(&lesson.text), "{screen}");
    }
}

#[test]
fn export_without_extension_writes_png() {
    let directory = tempfile::tempdir().unwrap();
    let mut fixture = create_small_go_fixture();
    let path = directory.path().join("evening");
    fixture.press_ctrl('e').press_ctrl('u').paste_text(&path.display().to_string()).press_keys("\n").wait_for_exports();
    assert!(path.with_extension("png").exists());
}

#[test]
fn tab_completes_common_prefix_of_all_matches() {
    let directory = tempfile::tempdir().unwrap();
    let mut fixture = create_small_go_fixture();
    for name in (0..600).map(|number| format!("game-a{number}.sgf")).chain(["game-b.sgf".into()]) {
        std::fs::write(directory.path().join(name), "(;SZ[9];B[ee])").unwrap();
    }
    fixture.press_keys("o").paste_text(&directory.path().join("g").display().to_string()).press_keys("\tb\t\n");
    assert_eq!(fixture.get_stones().len(), 1);
}

#[test]
fn failed_lesson_names_terminal_undo_key() {
    let mut fixture = TerminalFixture::new(Rules::Lineless, 9, TerminalTheme::NoColour);
    fixture.press_keys("N").play_moves("1,1").ui.tick(Instant::now() + Duration::from_secs(60));
    let text = fixture.ui.app.build_status().lesson.unwrap().failure_text.unwrap();
    assert!(text.contains("Take it back with u,"), "{text}");
}

#[test]
fn key_release_is_ignored() {
    let mut fixture = create_small_go_fixture();
    for kind in [KeyEventKind::Press, KeyEventKind::Release] {
        fixture.ui.handle_event(Event::Key(KeyEvent::new_with_kind(KeyCode::Char('p'), KeyModifiers::NONE, kind)));
    }
    assert_eq!(fixture.ui.app.get_displayed_game().get_state().move_count, 1);
}

#[test]
fn alt_with_capital_is_handled_as_escape_then_key() {
    let mut fixture = create_small_go_fixture();
    let sent = KeyEvent::new(KeyCode::Char('E'), KeyModifiers::ALT | KeyModifiers::SHIFT);
    fixture.press_keys(":").ui.handle_event(Event::Key(sent));
    assert_eq!(fixture.ui.app.build_status().phase, GamePhase::Free);
}
