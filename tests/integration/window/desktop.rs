//! Runs real windows on an Xvfb display, sends them input with xdotool, and reads pixels from the framebuffer.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use lineless::internals::app::{Camera, build_scene_at};
use lineless::internals::game::Game;
use lineless::internals::plane::Point;
use lineless::internals::record::Record;
use lineless::internals::rules::Colour;
use lineless::internals::storage::{self, DataDirectory};
use lineless::internals::window::{PixelProjection, WindowLayout};
use macroquad::math::Vec2;
use tempfile::TempDir;

/// The timeout of every wait. Only a failing test reaches it.
const TIMEOUT: Duration = Duration::from_secs(60);
/// The width, in pixels, of each of the screen's two window slots.
const SLOT_WIDTH: u32 = 1200;
const WINDOW_SIZE: [u32; 2] = [1024, 640];

pub fn wait_for<T>(description: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = poll() {
            return result;
        }
        assert!(start.elapsed() < TIMEOUT, "timed out after {TIMEOUT:?} waiting for {description}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    wait_for(description, || condition().then_some(()));
}

pub fn require_program(tool: &str) -> Option<()> {
    let contains_tool = |directory: PathBuf| directory.join(tool).exists();
    require_tool(tool, std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(contains_tool))
}

/// Returns `None` and reports the test as skipped unless `is_installed`. Panics instead if `LINELESS_REQUIRE_TOOLS` is
/// 1.
pub fn require_tool(tool: &str, is_installed: bool) -> Option<()> {
    if !is_installed {
        assert!(std::env::var_os("LINELESS_REQUIRE_TOOLS").is_none_or(|value| value != "1"), "{tool} is not installed");
        // The test harness would capture the output of `eprintln!`.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        writeln!(std::io::stderr(), "SKIPPED {test}: {tool} is not installed").ok();
    }
    is_installed.then_some(())
}

/// Returns a command that runs the program on `display`, with `home` as its data and working directory, and with no
/// native file dialog.
pub fn make_program_command(display: &str, home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lineless"));
    command.env("DISPLAY", display).env("XDG_DATA_HOME", home).current_dir(home).env_remove("XDG_CURRENT_DESKTOP");
    // Without a configuration file ALSA finds no device, so the tests play no sound.
    command.env("ALSA_CONFIG_PATH", home.join("none")).env("LINELESS_LOCAL_ONLY", "1");
    // No test reaches the file dialog portal of the real desktop.
    command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    command
}

/// Kills the child process when dropped, even if the test panics.
pub struct ChildGuard(pub Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct VirtualDesktop {
    _server: ChildGuard,
    pub display: String,
    directory: TempDir,
}

impl VirtualDesktop {
    /// Starts Xvfb. Returns `None` and reports the test as skipped if Xvfb or xdotool is not installed.
    pub fn start() -> Option<Self> {
        Self::start_with(&[])
    }

    /// Starts Xvfb like [`Self::start`], with additional `arguments`.
    pub fn start_with(arguments: &[&str]) -> Option<Self> {
        ["Xvfb", "xdotool"].into_iter().try_for_each(require_program)?;
        let directory = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-screen", "0"]);
        command.arg(format!("{}x800x24", 2 * SLOT_WIDTH)).arg("-fbdir").arg(directory.path()).args(arguments);
        let mut server = ChildGuard(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut display_number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut display_number).unwrap();
        assert!(!display_number.trim().is_empty(), "Xvfb did not start");
        Some(Self { _server: server, display: format!(":{}", display_number.trim()), directory })
    }

    /// Creates and returns the data and working directory of the window in `slot`.
    pub fn create_home(&self, slot: u32) -> PathBuf {
        let home = self.directory.path().join(format!("home{slot}"));
        std::fs::create_dir_all(home.join("lineless")).unwrap();
        home
    }

    /// Starts the program in `slot` (0 or 1), and returns once its board is visible.
    pub fn open_window(&self, slot: u32, arguments: &[&str]) -> TestWindow<'_> {
        self.open_window_with(slot, |command| command.args(arguments))
    }

    pub fn open_window_with(&self, slot: u32, configure: impl FnOnce(&mut Command) -> &mut Command) -> TestWindow<'_> {
        let home = self.create_home(slot);
        let existing_ids = self.list_windows();
        let process = ChildGuard(configure(&mut make_program_command(&self.display, &home)).spawn().unwrap());
        let id = wait_for("a window", || self.list_windows().into_iter().find(|id| !existing_ids.contains(id)));
        let mut window = TestWindow { desktop: self, process, id, home, left: slot * SLOT_WIDTH, size: WINDOW_SIZE };
        self.run_xdotool(&format!("windowmove {} {} 0", window.id, window.left));
        window.resize(WINDOW_SIZE);
        window
    }

    pub fn run_xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split_whitespace()).env("DISPLAY", &self.display).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }

    pub fn list_windows(&self) -> Vec<String> {
        self.run_xdotool("search --onlyvisible --name ^lineless$").lines().map(String::from).collect()
    }

    /// Returns the RGB pixels of `x_range` in row `y`. The framebuffer is an XWD file: header, palette, 4 bytes per
    /// pixel.
    fn read_pixels(&self, x_range: Range<u32>, y: u32) -> Vec<[u8; 3]> {
        let screen = File::open(self.directory.path().join("Xvfb_screen0")).unwrap();
        let buffer = |offset: u32, count: usize| {
            let mut buffer = vec![[0; 4]; count];
            screen.read_exact_at(buffer.as_flattened_mut(), offset.into()).unwrap();
            buffer
        };
        let [header, row, palette] = [0, 48, 76].map(|offset| u32::from_be_bytes(buffer(offset, 1)[0]));
        let pixels = buffer(header + 12 * palette + y * row + 4 * x_range.start, x_range.len()).into_iter();
        pixels.map(|pixel| u32::from_ne_bytes(pixel).to_be_bytes()).map(|[_, colour @ ..]| colour).collect()
    }

    pub fn read_pixel(&self, x: u32, y: u32) -> [u8; 3] {
        self.read_pixels(x..x + 1, y)[0]
    }
}

/// A running instance of the program. Dropping it sends SIGKILL.
pub struct TestWindow<'a> {
    desktop: &'a VirtualDesktop,
    process: ChildGuard,
    pub id: String,
    home: PathBuf,
    left: u32,
    size: [u32; 2],
}

pub fn load_game(path: &Path) -> Option<Game> {
    Some(Game::from_record(storage::load_games(path).ok()?.swap_remove(0)))
}

impl TestWindow<'_> {
    /// Resizes the window, and returns once it has been redrawn at the new size.
    pub fn resize(&mut self, [width, height]: [u32; 2]) {
        self.size = [width, height];
        self.desktop.run_xdotool(&format!("windowsize {} {width} {height}", self.id));
        let right = self.compute_layout().board.right() as u32 + self.left;
        let middle = height / 2;
        let is_dark = |x| self.desktop.read_pixel(x, middle).iter().all(|&channel| (20..50).contains(&channel));
        let is_panel = |x| self.desktop.read_pixel(x, middle) == self.desktop.read_pixel(self.left + 1, 1);
        wait_until("the panel's edge", || is_dark(right - 2) && !is_panel(right - 2) && is_panel(right + 2));
    }

    pub fn has_exited(&mut self) -> bool {
        self.process.0.try_wait().unwrap().is_some()
    }

    pub fn find_autosave(&self) -> Option<PathBuf> {
        Some(DataDirectory::new(self.home.join("lineless")).list_recent_games().first()?.path.clone())
    }

    pub fn load_autosave(&self) -> Option<Game> {
        load_game(&self.find_autosave()?)
    }

    /// Returns every pixel of the board area above the board coordinate `y`.
    pub fn capture_board_above(&self, y: f64) -> Vec<[u8; 3]> {
        let board = self.compute_layout().board;
        let x_range = self.left + board.left() as u32..self.left + board.right() as u32;
        (0..self.to_screen_pixel(Point::new(0.0, y))[1])
            .flat_map(|row| self.desktop.read_pixels(x_range.clone(), row))
            .collect()
    }

    /// Returns the xdotool command that moves the pointer to a board position. Without an autosave it assumes the
    /// default board.
    pub fn format_mouse_move(&self, x: f64, y: f64) -> String {
        let [x, y] = self.to_screen_pixel(Point::new(x, y));
        format!("mousemove {x} {y}")
    }

    pub fn click(&self, x: f64, y: f64) {
        self.desktop.run_xdotool(&format!("{} click 1", self.format_mouse_move(x, y)));
    }

    /// Presses `keys` after moving the pointer into the window, because without a window manager the focus follows it.
    pub fn press_keys(&self, keys: &str) {
        self.move_pointer_off_board();
        self.desktop.run_xdotool(&format!("key {keys}"));
    }

    /// Moves the pointer off the board but within the window, so that no stone preview is drawn.
    pub fn move_pointer_off_board(&self) {
        self.desktop.run_xdotool(&format!("mousemove {} 1", self.left + 1));
    }

    /// Waits until the screen shows `stone` at the board position `x`, `y`, or an empty board if `stone` is `None`.
    pub fn wait_for_stone(&self, x: f64, y: f64, stone: Option<Colour>) {
        wait_until(&format!("{stone:?} at {x},{y}"), || {
            // The sample is offset from the stone's centre, where markers and links are drawn.
            let [x, y] = self.to_screen_pixel(Point::new(x - 0.15, y + 0.28));
            let [red, green, blue] = self.desktop.read_pixel(x, y);
            match stone {
                Some(Colour::Black) => red < 110 && blue >= red,
                Some(Colour::White) => blue > 215,
                None => red > 190 && green > 140 && blue < 140,
            }
        });
    }

    fn compute_layout(&self) -> WindowLayout {
        WindowLayout::new(Vec2::from(self.size.map(|side| side as f32)), 1.0)
    }

    fn to_screen_pixel(&self, position: Point) -> [u32; 2] {
        let static_layer = build_scene_at(&self.load_autosave().unwrap_or_default(), Record::ROOT).static_layer;
        let pixel = PixelProjection::new(self.compute_layout().board, &static_layer, &Camera::new(static_layer.size))
            .to_pixel(position)
            .round();
        [self.left + pixel.x as u32, pixel.y as u32]
    }
}
