//! Tests the real window end to end on a virtual X display.

mod correspondence;
pub mod desktop;
mod window_manager;

use std::process::Command;

use desktop::{ChildGuard, TestWindow, VirtualDesktop, make_program_command, wait_for, wait_until};
use lineless::internals::game::Game;
use lineless::internals::plane::Point;
use lineless::internals::record::NodeId;
use lineless::internals::rules::Colour::{Black, White};
use lineless::internals::rules::{Move, PerColour, Stone};

fn get_stones(game: &Game) -> Vec<Stone> {
    game.head().board().list_stones()
}

fn get_ghosts(game: &Game) -> Vec<Point> {
    game.record().compute_ghosts(game.record().head())
}

fn wait_for_game(window: &TestWindow, description: &str, condition: impl Fn(&Game) -> bool) -> Game {
    wait_for(description, || window.load_autosave().filter(&condition))
}

/// Loads the game at `path`. If that fails, presses Enter to confirm the save dialog and returns `None`.
fn load_or_press_enter(window: &TestWindow, path: &std::path::Path) -> Option<Game> {
    let game = desktop::load_game(path);
    if game.is_none() {
        window.press_keys("Return");
    }
    game
}

/// Stores the loopback address as the last listen address, which the online dialog uses as its default.
fn store_loopback_address(desktop: &VirtualDesktop) {
    std::fs::write(desktop.create_home(0).join("lineless/hosting.ron"), r#"(address: "127.0.0.1:0")"#).unwrap();
}

/// Plays a white stone in the corner, captures it with one black stone on the diagonal, and checks both windows.
fn play_corner_capture(black: &TestWindow, white: &TestWindow) {
    white.click(0.55, 0.55);
    black.wait_for_stone(0.5, 0.5, Some(White));
    black.click(1.25, 1.25);
    for window in [black, white] {
        window.move_pointer_off_board();
        window.wait_for_stone(1.21, 1.21, Some(Black));
        // This position is beside the marker of the eye that the capture has created.
        window.wait_for_stone(0.35, 0.0, None);
        wait_for_game(window, "a prisoner", |game| game.head().board().prisoners() == PerColour { black: 1, white: 0 });
    }
}

#[test]
fn game_with_capture_and_ghost_is_saved_and_restored_after_kill() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    let window = desktop.open_window(0, &[]);
    window.click(4.5, 4.5);
    play_corner_capture(&window, &window);
    desktop.run_xdotool(&format!("{} click 3", window.format_mouse_move(7.0, 7.0)));
    let played_move = wait_for_game(&window, "a ghost", |game| get_ghosts(game).len() == 1);

    window.press_keys("ctrl+s");
    let file = desktop.create_home(0).join("lineless.ron");
    // The dialog accepts Enter only after it has read its directory, so the key is pressed repeatedly.
    let saved = wait_for("the saved file", || load_or_press_enter(&window, &file));
    assert_eq!((get_stones(&saved), get_ghosts(&saved)), (get_stones(&played_move), get_ghosts(&played_move)));

    drop(window);
    wait_until("the window to go", || desktop.list_windows().is_empty());
    let window = desktop.open_window(0, &[]);
    window.wait_for_stone(4.5, 4.5, Some(Black));
    window.click(2.5, 6.5);
    window.wait_for_stone(2.5, 6.5, Some(White));
    assert_eq!(
        get_ghosts(&wait_for_game(&window, "a third stone", |game| get_stones(game).len() == 3)),
        get_ghosts(&played_move)
    );
}

#[test]
fn rapid_clicks_place_stones_under_pointer_at_any_size() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    let mut window = desktop.open_window(0, &[]);
    let mut targets = Vec::new();
    for (size, y) in [([1180, 780], 1.5), ([700, 480], 4.0), ([1024, 640], 6.5)] {
        window.resize(size);
        let row = [1.0, 2.7, 4.4, 6.1, 7.8].map(|x| Point::new(x, y));
        desktop.run_xdotool(
            &row.map(|position| window.format_mouse_move(position.x, position.y) + " click --delay 0 1").join(" "),
        );
        targets.extend(row);
        let placed = get_stones(&wait_for_game(&window, "a stone for each click", |game| {
            get_stones(game).len() == targets.len()
        }));
        for target in &targets {
            assert!(placed.iter().any(|stone| (stone.at.x - target.x).hypot(stone.at.y - target.y) < 0.03), "{target}");
        }
    }
}

#[test]
fn incremental_rendering_matches_full_redraw() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    let played_move = desktop.open_window(0, &[]);
    played_move.press_keys("v");
    // The third move captures the second, in the corner.
    let moves = [(4.5, 4.5), (0.55, 8.45), (1.25, 7.75), (5.5, 5.2), (7.7, 3.3), (6.1, 6.3), (3.5, 4.4)];
    for (move_index, (x, y)) in moves.into_iter().enumerate() {
        played_move.click(x, y);
        wait_for_game(&played_move, "the move", |game| game.get_state().move_count == move_index + 1);
    }
    assert_eq!(played_move.load_autosave().unwrap().head().board().prisoners().black, 1);
    let opened = desktop.open_window(1, &[played_move.find_autosave().unwrap().to_str().unwrap()]);
    opened.press_keys("v");
    // The bottom of the board is excluded because notices may overlay it.
    wait_until("the same picture", || played_move.capture_board_above(2.0) == opened.capture_board_above(2.0));
}

#[test]
fn focus_click_places_no_stone() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    let window = desktop.open_window(0, &[]);
    let other = desktop.open_window(1, &[]);
    desktop.run_xdotool(&format!("windowfocus --sync {} windowfocus --sync {}", window.id, other.id));
    window.click(2.5, 2.5);
    desktop.run_xdotool(&format!("windowfocus --sync {}", window.id));
    window.click(6.5, 6.5);
    window.wait_for_stone(6.5, 6.5, Some(Black));
    window.wait_for_stone(2.5, 2.5, None);
}

#[test]
fn two_windows_connect_through_dialog_and_play_capture() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    store_loopback_address(&desktop);
    let guest = desktop.open_window(1, &[]);
    let host = desktop.open_window(0, &[]);
    // The keys open the online dialog, start hosting, copy the invite and close the dialog.
    host.press_keys("i Return Return Escape");
    host.click(4.5, 4.5);
    wait_for_game(&host, "a stone, and so the keys before it", |game| get_stones(game).len() == 1);
    // The keys open the online dialog, select the Join tab, paste the invite and join without a name.
    guest.press_keys("i Right ctrl+v Return");
    wait_for_game(&guest, "the host's stone", |game| get_stones(game).len() == 1);
    // A dialog is invisible for one frame after it changes, so the pixels alone do not prove that it has closed.
    guest.press_keys("Escape");
    guest.wait_for_stone(2.5, 2.5, None);
    play_corner_capture(&host, &guest);
}

#[test]
fn second_chat_line_triggers_no_commands() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    store_loopback_address(&desktop);
    let window = desktop.open_window(0, &[]);
    // The keys start hosting, close the dialog and send two chat lines.
    window.press_keys("i Return Escape slash h i Return o o p s Return Escape");
    window.click(4.5, 4.5);
    let game = wait_for_game(&window, "a move", |game| game.get_state().move_count > 0);
    assert_eq!((get_stones(&game).len(), game.get_state().move_count), (1, 1));
}

#[test]
fn window_starts_without_resetting_a_server_that_has_no_other_client() {
    // This server exits where another would reset: when its last client disconnects.
    let Some(desktop) = VirtualDesktop::start_with(&["-terminate"]) else { return };
    let mut process = ChildGuard(make_program_command(&desktop.display, &desktop.create_home(0)).spawn().unwrap());
    // Xdotool would be a second client, so only the framebuffer is read.
    wait_until("the first frame", || {
        assert_eq!(process.0.try_wait().unwrap(), None, "the program exited");
        desktop.read_pixel(400, 400) != [0; 3]
    });
}

#[test]
fn missing_display_error_lists_other_frontends() {
    for (display, cause) in [("", "DISPLAY is not set"), ("no display is called this", "XOpenDisplay() failed")] {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_lineless"));
        let output = command.env("DISPLAY", display).env("XDG_DATA_HOME", home.path()).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), stderr.lines().count()), (Some(1), 1), "{stderr}");
        assert!([cause, "lineless tui", "lineless gtp"].iter().all(|fragment| stderr.contains(fragment)), "{stderr}");
    }
}

#[test]
fn review_of_finished_game_survives_save_and_reload() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    let window = desktop.open_window(0, &["--game", "gomoku", "--size", "9"]);
    // White's last stone ignores a four.
    for (moves, (x, y)) in (1..).zip([(2, 4), (1, 4), (3, 4), (3, 7), (4, 4), (4, 7), (5, 4), (8, 0), (6, 4)]) {
        window.click(f64::from(x) + 0.5, f64::from(y) + 0.5);
        wait_for_game(&window, "the next stone", |game| game.get_state().move_count == moves);
    }
    let blunder = NodeId(8);
    let reviewed =
        wait_for_game(&window, "the review", |game| game.record()[blunder].get_annotations().mistake.is_some());
    assert_eq!(
        reviewed.record()[blunder].get_annotations().mistake.as_ref().unwrap().better_line[0],
        Move::Place(Point::lattice(6, 4))
    );

    window.move_pointer_off_board();
    window.press_keys("Left Left ctrl+t");
    window.wait_for_stone(8.5, 0.5, None);
    window.click(6.5, 4.5);
    window.move_pointer_off_board();
    window.wait_for_stone(6.5, 4.5, Some(White));
    window.press_keys("t");
    window.wait_for_stone(8.5, 0.5, Some(White));

    window.press_keys("ctrl+s");
    let file = desktop.create_home(0).join("gomoku.ron");
    let saved = wait_for("the saved file", || load_or_press_enter(&window, &file));
    assert_eq!(saved.record(), reviewed.record());

    drop(window);
    wait_until("the window to go", || desktop.list_windows().is_empty());
    let window = desktop.open_window(0, &[file.to_str().unwrap()]);
    window.wait_for_stone(6.5, 4.5, Some(Black));
    window.press_keys("End Left Left ctrl+t");
    window.wait_for_stone(8.5, 0.5, None);
}
