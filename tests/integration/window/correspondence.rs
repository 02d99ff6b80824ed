//! Tests a game by message in real windows.

use lineless::internals::game::{Game, GamePhase};
use lineless::internals::record::ResultReason;
use lineless::internals::rules::Rules;

use super::desktop::{TestWindow, VirtualDesktop};
use super::{store_loopback_address, wait_for_game};

/// Waits until the open game has `size` and `move_count`. The size tells the games of a test apart.
fn wait_for_position(window: &TestWindow, size: usize, move_count: usize) {
    wait_for_game(window, &format!("move {move_count} on size {size}"), |game| {
        (game.get_settings().size, game.get_state().move_count) == (size, move_count)
    });
}

/// Presses `copy_keys` and starts another game, so that the two windows never have their game open at the same time.
/// Then pastes into `recipient`, and waits for a game that satisfies `is_expected`.
fn send_message(sender: &TestWindow, copy_keys: &str, recipient: &TestWindow, is_expected: impl Fn(&Game) -> bool) {
    sender.press_keys(copy_keys);
    sender.press_keys("ctrl+n Return");
    wait_for_game(sender, "another game", |game| game.get_settings().rules == Rules::Lineless);
    recipient.press_keys("ctrl+v");
    wait_for_game(recipient, "the pasted turn", |game| game.get_settings().size == 5 && is_expected(game));
}

#[test]
fn two_windows_play_a_game_to_its_score_by_message() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    store_loopback_address(&desktop);
    let guest = desktop.open_window(1, &[]);
    let host = desktop.open_window(0, &["--game", "go", "--size", "5"]);
    // The keys open the online dialog, start hosting and close the dialog.
    host.press_keys("i Return Escape");
    host.click(2.5, 2.5);
    wait_for_position(&host, 5, 1);
    send_message(&host, "ctrl+p", &guest, |game| game.get_state().move_count == 1);
    guest.click(0.5, 0.5);
    wait_for_position(&guest, 5, 2);
    send_message(&guest, "ctrl+p", &host, |game| game.get_state().move_count == 2);
    send_message(&host, "p ctrl+p", &guest, |game| game.get_state().move_count == 3);
    send_message(&guest, "p shift+a ctrl+p", &host, |game| game.get_state().phase == GamePhase::Marking);
    host.press_keys("shift+a");
    let scored = wait_for_game(&host, "the result", |game| game.get_game_result().is_some());
    assert!(matches!(scored.get_game_result().unwrap().reason, ResultReason::Score { .. }));
    send_message(&host, "ctrl+p", &guest, |game| game.get_game_result() == scored.get_game_result());
}
