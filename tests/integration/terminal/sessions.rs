//! Tests of the executable in a pseudo-terminal.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use lineless::internals::terminal::TerminalSession;
use portable_pty::CommandBuilder;
use tempfile::tempdir;
use vt100::MouseProtocolMode;

use super::pty::{PROGRAM, Pty};

pub const HOST_ARGUMENTS: [&str; 2] = ["--host", "127.0.0.1:0"];

/// Copies the invite from the host's initial page, returns to the board, and returns the invite.
pub fn copy_invite(host: &mut Pty) -> String {
    host.wait_for_text("Copy the invite").send_keys("\r").wait_for_text("Any key");
    let screen = host.get_screen();
    let output = host.get_raw_output();
    let (encoded_invite, _) = output.rsplit_once("\x1b]52;c;").unwrap().1.split_once('\x07').unwrap();
    let invite = String::from_utf8(data_encoding::BASE64.decode(encoded_invite.as_bytes()).unwrap()).unwrap();
    assert!(screen.contents().contains(invite.lines().find(|line| line.starts_with("lineless:")).unwrap()));
    assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
    host.send_keys(" ").wait_for_text("? help");
    invite
}

#[test]
fn game_is_restored_after_quit() {
    let data_directory = tempdir().unwrap();
    let mut first = Pty::launch_tui(data_directory.path(), &["--game", "go"]);
    first.send_keys("\rl\x1b[A :D4\r").wait_for_text("3. Black D4");
    assert!(first.send_keys("q").wait_for_success());
    first.assert_restored();
    let mut second = Pty::launch_tui(data_directory.path(), &[]);
    second
        .wait_for_text("3. Black D4")
        .wait_for_text("White to play")
        .wait_for_text("O · · · · · · · · 11")
        .wait_for_text("4 · · ·(X)·")
        .wait_for_text("[X]");
    assert!(second.send_keys("Q").wait_for_success());
    Pty::launch_tui(data_directory.path(), &[]).wait_for_text("Go 19 x 19").wait_for_text("Black to play");
}

#[test]
fn ctrl_c_and_termination_signals_restore_terminal() {
    for signal in ["", "TERM", "HUP", "INT", "QUIT"] {
        let data_directory = tempdir().unwrap();
        let mut pty = Pty::launch_tui(data_directory.path(), &[]);
        pty.send_keys("\x0e").wait_for_text("New game");
        if signal.is_empty() {
            _ = pty.send_keys("\x03")
        } else {
            pty.send_signal(signal)
        }
        assert!(pty.wait_for_success(), "{signal}");
        pty.assert_restored();
    }
}

/// The test runs itself as a child process in a pseudo-terminal, and panics there.
#[test]
fn panic_restores_terminal_before_report() {
    const CHILD_PROCESS_VARIABLE: &str = "LINELESS_TEST_PANIC";
    if env::var_os(CHILD_PROCESS_VARIABLE).is_some() {
        let _session = TerminalSession::begin().unwrap();
        panic!("on purpose");
    }
    let data_directory = tempdir().unwrap();
    let mut command = CommandBuilder::new(env::current_exe().unwrap());
    command.args(["panic_restores_terminal", "--nocapture"]);
    command.env(CHILD_PROCESS_VARIABLE, "1");
    command.env("RUST_BACKTRACE", "0");
    let mut pty = Pty::spawn_command(data_directory.path(), command);
    assert!(!pty.wait_for_success());
    pty.wait_for_text("test result").wait_for_text("on purpose").assert_restored();
    assert!(pty.get_raw_output().contains("\x1b[?1049h"));
}

#[test]
fn hang_up_exits_and_saves_with_or_without_sighup() {
    for script in ["exec \"$0\" tui --game othello", "trap '' HUP; \"$0\" tui --game othello; exit"] {
        let data_directory = tempdir().unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", script, PROGRAM]);
        let mut pty = Pty::spawn_command(data_directory.path(), command);
        pty.wait_for_text("Black to play").send_keys(":f5\r:d6\r").wait_for_text("2. White d6").hang_up();
        assert!(pty.wait_for_success(), "{script}");
        Pty::launch_tui(data_directory.path(), &[]).wait_for_text("2. White d6");
    }
}

#[test]
fn screen_is_redrawn_after_resize() {
    let data_directory = tempdir().unwrap();
    let mut pty = Pty::launch_tui(data_directory.path(), &[]);
    pty.resize(50, 12);
    pty.wait_for_text("too small: 50 x 12").resize(120, 40);
    pty.wait_until("the keys in the last row", |screen| {
        screen.rows(0, 120).last().is_some_and(|row| row.contains("? help"))
    });
}

#[test]
fn control_characters_in_file_are_sanitized() {
    let data_directory = tempdir().unwrap();
    let sgf = "(;GM[1]SZ[9]CA[UTF-8]PB[A\x1b\\]0;x\x07]PW[B\u{9b}5i\u{202e}];B[ee]C[seen\x1b[5i\x1bPq])";
    fs::write(data_directory.path().join("\x1b[5i.sgf"), sgf).unwrap();
    let mut pty = Pty::launch_tui(data_directory.path(), &["\x1b[5i.sgf"]);
    pty.wait_for_text("seen");
    for (key, title) in [(";", "Comment"), ("b", "Black player"), ("o", "File:"), ("\x12", "Recent games")] {
        pty.send_keys(key).wait_for_text(title).send_keys("\x1b").wait_for_text("? help");
    }
    let output = pty.get_raw_output();
    assert_eq!(
        ["\x1b]0", "\x07", "\u{9b}", "\u{202e}", "\x1b[5i", "\x1bP"]
            .iter()
            .find(|sequence| output.contains(**sequence)),
        None
    );
}

#[test]
fn file_page_opens_directory_with_leading_wide_space() {
    let data_directory = tempdir().unwrap();
    let directory = data_directory.path().join("\u{3000}碁");
    fs::create_dir(&directory).unwrap();
    fs::write(directory.join("evening.sgf"), "(;SZ[9];B[ee])").unwrap();
    let mut pty = Pty::launch_tui(data_directory.path(), &[]);
    // The directory is the last entry of its list, and so is the game file inside it.
    let pick_last = "\x1b[6~\r";
    pty.send_keys("o")
        .wait_for_text("碁")
        .send_keys(pick_last)
        .wait_for_text("evening.sgf")
        .send_keys(pick_last)
        .wait_for_text("1. Black E5");
}

#[test]
fn tui_without_terminal_reports_error_and_writes_nothing() {
    let data_directory = tempdir().unwrap();
    let output = Command::new(PROGRAM).arg("tui").env("XDG_DATA_HOME", data_directory.path()).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(stderr.contains("no terminal") && stderr.lines().count() == 1, "{stderr}");
    assert_eq!(fs::read_dir(data_directory.path()).unwrap().count(), 0);
}

#[test]
fn idle_process_has_no_context_switches() {
    let data_directory = tempdir().unwrap();
    let mut pty = Pty::launch_tui(data_directory.path(), &["--white", "bot:1"]);
    pty.send_keys("\r").wait_for_text("2. White");
    let threads = format!("/proc/{}/task", pty.get_process_id());
    let read_counters = || {
        let statuses =
            fs::read_dir(&threads).unwrap().flat_map(|thread| fs::read_to_string(thread?.path().join("status")));
        let is_counter = |line: &&str| line.contains("ctxt_switches") || line.starts_with("State");
        statuses.map(|status| status.lines().filter(is_counter).collect::<String>()).collect::<String>()
    };
    let mut last_change = (read_counters(), Instant::now());
    pty.wait_until("one second without a context switch", |_| {
        let now = read_counters();
        if now != last_change.0 || now.contains("running") {
            last_change = (now, Instant::now());
        }
        last_change.1.elapsed() > Duration::from_secs(1)
    });
}

#[test]
fn pasted_invite_connects_terminals_for_moves_chat_and_undo() {
    let data_directories = [(); 2].map(|()| tempdir().unwrap());
    let mut host =
        Pty::launch_tui(data_directories[0].path(), &[HOST_ARGUMENTS[0], HOST_ARGUMENTS[1], "--game", "gomoku"]);
    let mut guest = Pty::launch_tui(data_directories[1].path(), &[]);
    guest.paste_text(&copy_invite(&mut host)).wait_for_text("Gomoku 19 x 19");
    host.wait_for_text("Connected").send_keys(":H8\r");
    guest.wait_for_text("1. Black H8").send_keys(":J9\r/").paste_text("well \x1b[5iplayed").send_keys("\r");
    host.wait_for_text("2. White J9").wait_for_text("played");
    guest.send_keys("u");
    host.wait_for_text("y Agree").send_keys("y");
    for side in [&mut host, &mut guest] {
        side.wait_for_text("1. Black H8").wait_for_text("White to play");
        assert!(!side.get_raw_output().contains("\x1b[5i"));
    }
}

#[test]
fn join_request_shows_matching_code_and_is_accepted_by_key() {
    let data_directories = [(); 2].map(|()| tempdir().unwrap());
    let mut host = Pty::launch_tui(data_directories[0].path(), &[]);
    host.send_keys("i↓↓↓↓↓↓\x1b[C↓↓\x15".replace('↓', "\x1b[B").as_str())
        .send_keys(HOST_ARGUMENTS[1])
        .wait_for_text(HOST_ARGUMENTS[1]);
    host.wait_until("loopback as the only address", |screen| !screen.contents().contains("41919"));
    host.send_keys("\r");
    let invite: lineless::internals::net::Invite = copy_invite(&mut host).parse().unwrap();
    let mut guest = Pty::launch_tui(data_directories[1].path(), &["-c", &invite.addresses[0].to_string()]);
    host.wait_for_text("Turn away");
    guest.wait_for_text("check code");
    let read_code = |pty: &Pty| {
        pty.get_screen().contents().split("code").nth(1).unwrap().matches(char::is_numeric).take(6).collect::<String>()
    };
    guest.wait_until("the host's code", |_| read_code(&guest) == read_code(&host));
    host.send_keys("y").wait_for_text("Connected");
    guest.wait_for_text("Connected");
}
