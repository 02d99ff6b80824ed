//! Tests of the rendered board and panel.

use std::path::Path;
use std::{env, fs};

use crate::app::{Action, Overlay};
use crate::plane::Point;
use crate::rules::{Colour, GoRules, GomokuRules, Rules, Stone};
use crate::scene::paint::palette::BLACK_STONE;
use crate::terminal::TerminalTheme;
use crossterm::event::{MouseButton, MouseEventKind};
use ratatui::layout::{Position, Rect};
use ratatui::style::Color;

use super::fixture::{THEMES, TerminalFixture};

const GO: Rules = Rules::Go(GoRules::Japanese);
const GAMES: [(Rules, usize, &str); 5] = [
    (Rules::Lineless, 9, "4.5,4.5 5.5,4.5 4.5,5.5 6.3,5.1 2.2,2.6 0.5,0.5 3.45,5.5 7,7"),
    (GO, 19, "D4 Q16 D16 Q4 R3 Q3 R4 R5 A2 A1 C3 S5"),
    (Rules::Gomoku(GomokuRules::Freestyle), 15, "H8 H9 J9 G9 K10 J8 L11 F10 G7"),
    (Rules::Pente, 19, "L10 K14 M10 N10 L11"),
    (Rules::Othello, 8, "f5 d6 c3 d3"),
];

/// Set `LINELESS_BLESS=1` to regenerate the snapshots.
#[test]
fn screens_match_snapshots_with_and_without_colour() {
    for (rules, size, moves) in GAMES {
        let screen =
            |theme| TerminalFixture::new(rules, size, theme).play_moves(moves).press_keys("←←←↓↓↓↓↓").render_text();
        let screens = [TerminalTheme::TrueColour, TerminalTheme::NoColour].map(screen).join("\n");
        let file = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("src/terminal/tests/snapshots")
            .join(rules.get_description().name);
        if env::var_os("LINELESS_BLESS").is_some() {
            fs::write(file.with_extension("txt"), &screens).unwrap();
        }
        let snapshot = fs::read_to_string(file.with_extension("txt")).unwrap().replace('\r', "");
        assert!(screens == snapshot, "{} differs; LINELESS_BLESS=1 accepts this:\n{screens}", file.display());
    }
}

#[test]
fn monochrome_screen_and_panel_use_default_colours() {
    for (rules, size, moves) in GAMES {
        let monochrome = TerminalFixture::new(rules, size, TerminalTheme::NoColour).play_moves(moves).render_buffer();
        assert!(monochrome.content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
        let mut fixture = TerminalFixture::new(rules, size, TerminalTheme::TrueColour);
        let name = fixture.play_moves(moves).find_text("Black");
        let buffer = fixture.render_buffer();
        assert_eq!((buffer[name].fg, buffer[name].bg), (Color::Reset, Color::Reset));
        // A cell with a background needs an explicit foreground, because the default one could be the same colour.
        assert!(buffer.content.iter().all(|cell| cell.bg == Color::Reset || cell.fg != Color::Reset));
    }
}

#[test]
fn stone_on_plane_is_rendered_round() {
    let mut fixture = TerminalFixture::new(Rules::Lineless, 5, TerminalTheme::TrueColour);
    let buffer = fixture.play_moves("2.5,2.5").press_keys(&"←↓".repeat(8)).render_buffer();
    let slate = TerminalTheme::TrueColour.convert_colour(BLACK_STONE);
    let is_black = |cell: &Position| cell.x < 46 && buffer[*cell].symbol() == " " && buffer[*cell].bg == slate;
    let cells: Vec<_> = fixture.area.positions().filter(is_black).collect();
    let bounds = cells.iter().map(|&cell| Rect::from((cell, (1, 1).into()))).reduce(Rect::union).unwrap();
    assert!(bounds.width >= 7 && bounds.width.abs_diff(2 * bounds.height) <= 2, "{bounds}");
    assert_ne!(buffer[(bounds.left() - 1, bounds.top() - 1)].bg, slate);
}

#[test]
fn click_plays_point_under_pointer() {
    let mut fixture = TerminalFixture::new(GO, 19, TerminalTheme::NoColour);
    let (column, row) = (fixture.find_text("Q R S").x, fixture.find_text("16 ").y);
    fixture.click_cell(Position::new(column, row));
    assert_eq!(fixture.get_stones(), [Stone::new(Colour::Black, Point::lattice(15, 15))]);
    assert_eq!(fixture.render_buffer()[(column, row)].symbol(), "X");
}

fn are_touching(a: Stone, b: Stone) -> bool {
    ((a.at.x - b.at.x).hypot(a.at.y - b.at.y) - 1.0).abs() < 1e-9
}

#[test]
fn tab_and_anchors_place_touching_stones() {
    let mut fixture = TerminalFixture::new(Rules::Lineless, 9, TerminalTheme::TrueColour);
    fixture.press_keys("\n→→→→→→\t\n");
    let [first, second] = fixture.get_stones()[..] else { panic!("{}", fixture.render_text()) };
    assert!(are_touching(first, second));
    fixture.press_keys("a←←←←←←a↑↑↑↑↑↑↑↑↑\n");
    let third = fixture.get_stones().into_iter().find(|stone| ![first, second].contains(stone)).unwrap();
    assert!(are_touching(third, first) && are_touching(third, second));
}

#[test]
fn illegal_move_flashes_and_shows_reason() {
    let mut fixture = TerminalFixture::new(Rules::Othello, 8, TerminalTheme::NoColour);
    fixture.play_moves("a1").find_text("Ø");
    fixture.find_text("flip");
    assert_eq!(fixture.get_stones().len(), 4);
}

#[test]
fn large_board_scrolls_to_keep_cursor_visible() {
    let mut fixture = TerminalFixture::new(GO, 52, TerminalTheme::NoColour);
    for (keys, corner) in [("↑→", " 52"), ("↓←", "  1")] {
        let cursor = fixture.press_keys(&keys.repeat(52)).find_text("[x]");
        assert_eq!(fixture.render_text().lines().nth(cursor.y.into()).map(|line| line.starts_with(corner)), Some(true));
    }
}

#[test]
fn small_terminal_shows_minimum_size() {
    let mut fixture = TerminalFixture::new(GO, 19, TerminalTheme::TrueColour);
    fixture.area = Rect::new(0, 0, 40, 10);
    assert_eq!(fixture.render_text().trim_end(), "The terminal is too small: 40 x 10.\nMake it at least 56 x 16.");
}

#[test]
fn screen_renders_after_random_input_and_resizes() {
    // The other pages access files, processes or the network.
    const SIDE_EFFECT_FREE_PAGES: [&str; 6] = ["New game", "Commands", "Help", "Comment", "Learn", "Examples"];
    let keys: Vec<_> = "\n\n\n\t⎋⎋←→↑↓←→↑↓++-0gaprv#123456,.[]cn?;:EBxdyut".chars().collect();
    let mut rng = fastrand::Rng::with_seed(8);
    for (rules, theme) in [Rules::Lineless; 3].into_iter().chain(GAMES.map(|game| game.0)).zip(THEMES.iter().cycle()) {
        let sizes = rules.get_description().sizes.clone().filter(|size| size % 2 == 1 || rules != Rules::Pente);
        let mut fixture = TerminalFixture::new(rules, rng.choice(sizes.collect::<Vec<_>>()).unwrap(), *theme);
        fixture.ui.app.dispatch_action(Action::Toggle(Overlay::Territory));
        for _ in 0..60 {
            fixture.area = Rect::new(0, 0, rng.u16(0..130), rng.u16(0..40));
            fixture.render_buffer();
            let position = Position::new(rng.u16(0..130), rng.u16(0..40));
            match rng.u8(0..5) {
                0 => fixture.click_cell(position),
                1 => fixture.send_mouse_event(MouseEventKind::Drag(MouseButton::Left), position),
                _ => _ = fixture.press_keys(&rng.choice(&keys).unwrap().to_string()),
            }
            fixture.area = Rect::new(0, 0, 56, 16);
            let text = fixture.render_text();
            assert!(text.contains("Esc close") || text.contains("? help") || text.contains("Move ("), "{text}");
            if text.contains('╭') && !SIDE_EFFECT_FREE_PAGES.iter().any(|title| text.contains(&format!("╭ {title}")))
            {
                fixture.press_keys("⎋");
            }
        }
    }
}

#[test]
fn analysis_shows_ownership_and_heatmap() {
    for (rules, moves, markers) in [(Rules::Lineless, "3,3 7,7 3,4 7,6", "bw:"), (GO, "C3 G7 C5 G5 C7 G3", "bw")] {
        let mut fixture = TerminalFixture::new(rules, 9, TerminalTheme::NoColour);
        let count_markers = |fixture: &mut TerminalFixture| {
            let board: String = fixture.render_text().lines().take(21).flat_map(|line| line.chars().take(40)).collect();
            markers.chars().filter(|&marker| board.contains(marker)).count()
        };
        assert_eq!(count_markers(fixture.play_moves(moves)), 0, "{}", fixture.render_text());
        fixture.press_keys("%");
        while count_markers(&mut fixture) < markers.len() {
            assert!(
                fixture.ui.app.build_status().analysis.is_some_and(|analysis| analysis.is_running),
                "{}",
                fixture.render_text()
            );
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }
}
