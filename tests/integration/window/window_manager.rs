//! Tests the window with a window manager, other toolkits and several keyboard layouts.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use lineless::internals::plane::Point;
use lineless::internals::rules::Colour::{Black, White};
use lineless::internals::storage::DataDirectory;

use super::desktop::{
    ChildGuard, TestWindow, VirtualDesktop, make_program_command, require_program, require_tool, wait_for, wait_until,
};
use super::{get_ghosts, get_stones, wait_for_game};

/// This configuration disables decorations, so that a window's pixels have the same coordinates as in the other tests.
const OPENBOX_CONFIG: &str = r#"<openbox_config xmlns="http://openbox.org/3.4/rc">
    <applications><application class="*"><decor>no</decor></application></applications>
    <mouse><context name="Client">
        <mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
    </context></mouse>
</openbox_config>"#;

/// The distribution's Python interpreter, which has the GTK bindings.
const PYTHON: &str = "/usr/bin/python3";

fn start_managed_desktop() -> Option<(ChildGuard, VirtualDesktop)> {
    let desktop = require_program("openbox").and_then(|()| VirtualDesktop::start())?;
    let home = desktop.create_home(1);
    let mut command = Command::new("openbox");
    std::fs::write(home.join("rc.xml"), OPENBOX_CONFIG).unwrap();
    command.args(["--sm-disable", "--config-file", "rc.xml", "--startup", "touch started"]).current_dir(&home);
    command.env("DISPLAY", &desktop.display).env("HOME", &home).env("XDG_CACHE_HOME", &home);
    let manager = ChildGuard(command.stderr(Stdio::null()).spawn().unwrap());
    wait_until("the window manager", || home.join("started").exists());
    Some((manager, desktop))
}

fn make_gtk_command(desktop: &VirtualDesktop, arguments: &[&str]) -> Command {
    let mut command = Command::new(PYTHON);
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/integration/window/other_toolkit.py")).args(arguments);
    command.env("DISPLAY", &desktop.display).env("HOME", desktop.create_home(1)).env("GDK_BACKEND", "x11");
    command.env("NO_AT_BRIDGE", "1").env("DBUS_SESSION_BUS_ADDRESS", "disabled:").stderr(Stdio::null());
    command
}

fn require_gtk() -> Option<()> {
    let output = Command::new(PYTHON).args(["-c", "import gi; gi.require_version('Gtk', '3.0')"]).output();
    require_tool("GTK for Python", output.is_ok_and(|output| output.status.success()))
}

/// Spawns `command`, and returns the process and a channel that receives the lines of its standard output.
fn spawn_with_output(mut command: Command) -> (ChildGuard, Receiver<String>) {
    let mut process = ChildGuard(command.stdout(Stdio::piped()).spawn().unwrap());
    let output = BufReader::new(process.0.stdout.take().unwrap());
    let (sender, lines) = channel();
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    (process, lines)
}

fn wait_for_line(lines: &Receiver<String>, expected: &str, mut on_poll: impl FnMut()) {
    wait_until(expected, || {
        on_poll();
        lines.try_iter().any(|line| line == expected)
    });
}

fn wait_for_comment(window: &TestWindow, comment: &str) {
    wait_for_game(window, comment, |game| game.record()[game.record().head()].get_annotations().comment == comment);
}

#[test]
fn clipboard_exchanges_games_and_text_with_gtk() {
    let Some((_manager, desktop)) = require_gtk().and_then(|()| start_managed_desktop()) else { return };
    let window = desktop.open_window(0, &[]);
    let read_clipboard = || String::from_utf8(make_gtk_command(&desktop, &["paste"]).output().unwrap().stdout).unwrap();
    let (_owner, lines) = spawn_with_output(make_gtk_command(&desktop, &["copy", "(;SZ[9];B[ee]C[café])"]));
    wait_for_line(&lines, "ready", || ());
    window.press_keys("ctrl+v");
    wait_for_comment(&window, "café");
    window.press_keys("semicolon ctrl+a ctrl+v");
    wait_for_comment(&window, "(;SZ[9];B[ee]C[café])");
    window.press_keys("ctrl+a h i ctrl+a ctrl+c");
    wait_until("the copied comment", || read_clipboard() == "hi");
    window.press_keys("Escape ctrl+c");
    wait_until("the copied game", || read_clipboard().contains("lineless-game="));
}

#[test]
fn dropped_file_opens_and_dropped_directory_keeps_game() {
    let Some((_manager, desktop)) = require_gtk().and_then(|()| start_managed_desktop()) else { return };
    let window = desktop.open_window(0, &[]);
    let file = desktop.create_home(1).join("a game é.sgf");
    std::fs::write(&file, "(;SZ[9];B[ee];W[cc])").unwrap();
    let drag = |path: &Path| {
        let (_source, lines) = spawn_with_output(make_gtk_command(&desktop, &["drag", path.to_str().unwrap()]));
        wait_for_line(&lines, "ready", || ());
        desktop.run_xdotool("mousemove 1350 150 mousedown 1 mousemove 1320 120");
        wait_for_line(&lines, "taken", || drop(desktop.run_xdotool("mousemove 300 300 mousemove 310 310")));
        desktop.run_xdotool("mouseup 1");
        wait_for_line(&lines, "ended", || ());
    };
    drag(&file);
    wait_for_game(&window, "the dropped game", |game| get_stones(game).len() == 2);
    drag(&desktop.create_home(1));
    window.press_keys("p");
    wait_for_game(&window, "the same game, and a pass", |game| {
        (get_stones(game).len(), game.get_state().move_count) == (2, 3)
    });
}

#[test]
fn shortcuts_and_dead_keys_work_in_three_layouts() {
    let Some((_manager, desktop)) = require_program("setxkbmap").and_then(|()| start_managed_desktop()) else { return };
    let window = desktop.open_window(0, &[]);
    // The numbers are X11 keycodes: on a US keyboard 33 is P, 37 is Ctrl, 50 is Shift and 26 is E.
    let layouts =
        [("de", "37+29", "50+59", "21 26", "é"), ("fr", "37+25", "59", "34 26", "ê"), ("ru", "37+52", "47", "26", "у")];
    for (layout, undo, comment, keys, expected) in layouts {
        // A layout change takes effect only after the keyboard has sent a key.
        window.press_keys("Escape");
        assert!(Command::new("setxkbmap").arg(layout).env("DISPLAY", &desktop.display).status().unwrap().success());
        window.press_keys("33");
        wait_for_game(&window, layout, |game| game.get_state().move_count == 1);
        window.press_keys(undo);
        wait_for_game(&window, "the undo", |game| game.get_state().move_count == 0);
        let select_all = if layout == "fr" { "37+24" } else { "37+38" };
        window.press_keys(&format!("{comment} {select_all} {keys}"));
        wait_for_comment(&window, expected);
    }
}

#[test]
fn compose_key_uses_system_table() {
    let Some((_manager, desktop)) = require_program("setxkbmap").and_then(|()| start_managed_desktop()) else { return };
    let window = desktop.open_window_with(0, |command| command.env("LC_ALL", "C").env("HOME", desktop.create_home(0)));
    window.press_keys("Escape");
    let mut layout = Command::new("setxkbmap");
    assert!(
        layout.args(["us", "-option", "compose:menu"]).env("DISPLAY", &desktop.display).status().unwrap().success()
    );
    // Keycode 135 is the Menu key. No compose sequence starts with Q, so that key is typed unchanged.
    window.press_keys("semicolon 135 s s 135 quotedbl O 135 q");
    wait_for_comment(&window, "ßÖq");
}

/// A mock of zenity that logs its arguments to `asked`, and prints and removes the first line of `answers`.
const FILE_DIALOG_SCRIPT: &str = r#"#!/bin/sh
echo "$*" >> asked
head -n 1 answers && sed -i 1d answers
"#;

#[test]
fn native_dialog_opens_saves_and_confirms_overwrite() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    let home = desktop.create_home(0);
    let file = |name| desktop.create_home(0).join(name);
    std::fs::write(file("zenity"), FILE_DIALOG_SCRIPT).unwrap();
    std::fs::set_permissions(file("zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::write(file("old.sgf"), "(;SZ[9];B[ee];W[cc])").unwrap();
    std::fs::write(file("taken.sgf"), "precious").unwrap();
    std::fs::write(file("taken.ron"), "precious").unwrap();
    let answers = ["old.sgf", "taken", "new.ron"].map(|name| format!("{}\n", file(name).display()));
    std::fs::write(file("answers"), answers.concat()).unwrap();
    let path = format!("{}:{}", home.display(), std::env::var("PATH").unwrap());
    let window = desktop.open_window_with(0, |command| command.env("PATH", path).env("XDG_CURRENT_DESKTOP", "GNOME"));

    window.press_keys("ctrl+o");
    window.wait_for_stone(2.5, 6.5, Some(White));
    window.press_keys("ctrl+shift+s");
    assert_eq!(get_stones(&wait_for("the saved file", || super::desktop::load_game(&file("new.ron")))).len(), 2);
    let [requests, contents @ ..] =
        ["asked", "taken.sgf", "taken.ron"].map(|name| std::fs::read_to_string(file(name)).unwrap());
    assert_eq!(contents, ["precious"; 2]);
    let third_request = requests.lines().nth(2).unwrap();
    assert!(
        third_request.contains("--filename taken.") && third_request.ends_with("--save --confirm-overwrite"),
        "{requests}"
    );
}

#[test]
fn built_in_dialog_opens_when_the_desktop_has_no_file_dialog() {
    let Some(desktop) = VirtualDesktop::start() else { return };
    let home = desktop.create_home(0);
    let window = desktop.open_window_with(0, |command| command.env("PATH", &home).env("XDG_CURRENT_DESKTOP", "GNOME"));
    window.click(4.5, 4.5);
    wait_for_game(&window, "a stone", |game| get_stones(game).len() == 1);
    window.press_keys("ctrl+s");
    let saved = wait_for("the saved file", || {
        window.press_keys("Return");
        super::desktop::load_game(&home.join("lineless.ron"))
    });
    assert_eq!(get_stones(&saved).len(), 1);
}

#[test]
fn button_release_outside_window_ends_drag() {
    let Some((_manager, desktop)) = start_managed_desktop() else { return };
    let window = desktop.open_window(0, &["--white", "random"]);
    desktop.run_xdotool(&format!("{} mousedown 1", window.format_mouse_move(4.5, 4.5)));
    window.wait_for_stone(4.5, 4.5, Some(Black));
    desktop.run_xdotool("mousemove 1500 300 mouseup 1");
    wait_for_game(&window, "the bot's answer", |game| game.get_state().move_count == 2);
}

#[test]
fn scroll_pans_zoomed_board() {
    let Some((_manager, desktop)) = start_managed_desktop() else { return };
    let window = desktop.open_window(0, &[]);
    let centre = window.format_mouse_move(4.5, 4.5);
    desktop.run_xdotool(&format!(
        "{centre} keydown ctrl click --repeat 4 4 keyup ctrl click --repeat 3 4 click --repeat 3 7 click 3"
    ));
    let [Point { x, y }] = get_ghosts(&wait_for_game(&window, "a ghost", |game| get_ghosts(game).len() == 1))[..]
    else {
        panic!()
    };
    assert!((5.3..6.2).contains(&x) && (5.3..6.2).contains(&y), "{x},{y}");
}

#[test]
fn window_size_persists_and_open_dialog_accepts_typed_path() {
    let Some((_manager, desktop)) = start_managed_desktop() else { return };
    let mut window = desktop.open_window(0, &[]);
    let file = desktop.create_home(1).join("typed.sgf");
    std::fs::write(&file, "(;SZ[9];B[ee];W[cc])").unwrap();
    window.press_keys("ctrl+o");
    desktop.run_xdotool(&format!("type {}", file.display()));
    window.press_keys("Return");
    wait_for_game(&window, "the typed file", |game| get_stones(game).len() == 2);
    window.wait_for_stone(2.5, 6.5, Some(White));
    window.resize([900, 700]);
    window.press_keys("ctrl+q");
    wait_until("the end", || window.has_exited() && desktop.list_windows().is_empty());
    let _next = ChildGuard(make_program_command(&desktop.display, &desktop.create_home(0)).spawn().unwrap());
    let id = wait_for("the next window", || desktop.list_windows().pop());
    assert!(desktop.run_xdotool(&format!("getwindowgeometry {id}")).contains("900x700"));
}

#[test]
fn missing_opengl_shows_alert_until_dismissed() {
    let Some(desktop) = VirtualDesktop::start_with(&["-extension", "GLX"]) else { return };
    let mut command = make_program_command(&desktop.display, &desktop.create_home(0));
    // EGL is disabled too, because it would fall back to software rendering without GLX.
    command.env("__EGL_VENDOR_LIBRARY_FILENAMES", "none").stderr(Stdio::null());
    let mut process = ChildGuard(command.spawn().unwrap());
    wait_for("the message", || desktop.list_windows().pop());
    assert_eq!(process.0.try_wait().unwrap(), None);
    desktop.run_xdotool("mousemove 20 20 key Return");
    assert_eq!(wait_for("the end", || process.0.try_wait().unwrap()).code(), Some(1));
}

#[test]
fn window_runs_under_xwayland() {
    let Some(()) = ["weston", "Xwayland", "xdotool"].into_iter().try_for_each(require_program) else { return };
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new("weston");
    let (home, log) = (home.path(), home.path().join("log"));
    std::fs::create_dir_all("/tmp/.X11-unix").unwrap();
    command.args([
        "--backend=headless-backend.so",
        "--use-pixman",
        "--xwayland",
        "--no-config",
        "--shell=kiosk-shell.so",
    ]);
    command.arg(format!("--log={}", log.display())).env("XDG_RUNTIME_DIR", home).stderr(Stdio::null());
    let _compositor = ChildGuard(command.spawn().unwrap());
    let display = wait_for("XWayland's display", || {
        let log = std::fs::read_to_string(&log).ok()?;
        Some(log.split_once("listening on display ")?.1.split_once('\n')?.0.to_owned())
    });
    let _window = ChildGuard(
        make_program_command(&display, home).args(["--black", "random", "--white", "random"]).spawn().unwrap(),
    );
    let mut search = Command::new("xdotool");
    search.args(["search", "--onlyvisible", "--name", "^lineless$"]).env("DISPLAY", &display);
    wait_until("the window", || search.output().unwrap().status.success());
    let game =
        || super::desktop::load_game(&DataDirectory::new(home.join("lineless")).list_recent_games().first()?.path);
    wait_until("three moves", || game().is_some_and(|game| game.get_state().move_count >= 3));
}
