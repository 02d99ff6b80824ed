//! Tests an online game between the terminal and the window frontends over loopback.

use crate::window::desktop::{VirtualDesktop, load_game, wait_until};
use lineless::internals::rules::Colour::{Black, White};
use lineless::internals::storage::DataDirectory;

use super::pty::Pty;
use super::sessions::{HOST_ARGUMENTS, copy_invite};

#[test]
fn terminal_host_captures_stone_of_window_guest() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    let data_directory = desktop.create_home(1);
    let mut terminal = Pty::launch_tui(&data_directory, &HOST_ARGUMENTS);
    let window = desktop.open_window(0, &["-c", &copy_invite(&mut terminal)]);
    terminal.wait_for_text("Connected").send_keys("\r");
    window.wait_for_stone(4.5, 4.5, Some(Black));
    window.click(0.55, 0.55);
    terminal.wait_for_text("2. White A1");
    // The cursor moves down the diagonal until it snaps against the white stone.
    terminal.send_keys(&"hj".repeat(13)).wait_for_text("Captures 1").send_keys("\r").wait_for_text("1 prisoner");
    window.wait_for_stone(1.21, 1.21, Some(Black));
    window.click(6.5, 6.5);
    window.wait_for_stone(6.5, 6.5, Some(White));
    window.wait_for_stone(0.35, 0.0, None);
    terminal.wait_for_text("4. White");
    let host_stones = load_game(&DataDirectory::new(data_directory.join("lineless")).list_recent_games()[0].path)
        .unwrap()
        .head()
        .board()
        .list_stones();
    assert_eq!(host_stones.len(), 3);
    wait_until("equal boards", || {
        window.load_autosave().is_some_and(|game| game.head().board().list_stones() == host_stones)
    });
}
