//! Measures a real window's start-up time, frame times on an empty and a dense board, peak memory and idle load.
//!
//! `xvfb-run -s "-screen 0 1280x800x24" cargo run --release -p lineless-tools -- window-frames`
//!
//! Memory and CPU time are read from `/proc`, so they are reported only on Linux.

use std::time::{Duration, Instant};

use fastrand::Rng;
use lineless::internals::app::{App, Frontend, Gesture, Overlays, PointerButton, Preferences};
use lineless::internals::game::Game;
use lineless::internals::plane::Point;
use lineless::internals::record::GameSettings;
use lineless::internals::session::{Session, SessionOptions};
use lineless::internals::window::{self, MainWindow, WindowError};
use macroquad::window::next_frame;

const STONE_COUNT: usize = 361;
/// The number of final stone placements that are timed.
const TIMED_MOVE_COUNT: usize = 30;
/// This size is large enough for `STONE_COUNT` randomly placed stones.
const BOARD_SIZE: usize = 24;
const FRAME_COUNT: usize = 200;
const IDLE_DURATION: Duration = Duration::from_secs(10);

pub fn run() -> Result<(), WindowError> {
    let start = Instant::now();
    let app = create_empty_app();
    window::run_frame_loop(async move {
        let mut window = MainWindow::new(app)?;
        measure_frame(&mut window).await;
        println!("first frame after {:.0?}", start.elapsed());
        if let Some(time) = read_cpu_time() {
            println!("  and {time:.0?} of processor time");
        }

        let overlays = Overlays::from_predicate(|_| true);
        let mut rng = Rng::with_seed(1);
        window.app.set_preferences(Preferences { overlays, sound: false, ..Preferences::default() });
        while count_stones(&window) < STONE_COUNT - TIMED_MOVE_COUNT {
            measure_placement(&mut window, &mut rng).await;
        }
        if let Some(kilobytes) = read_peak_memory_kilobytes() {
            println!(
                "most memory, in {} moves: {} MB",
                window.app.get_displayed_game().get_state().move_count,
                kilobytes / 1024
            );
        }
        compare_frame_times(&mut window, &mut MainWindow::new(create_empty_app())?, &mut rng).await;

        run_idle_frames(&mut window, IDLE_DURATION / 2).await;
        let before = read_cpu_time();
        let frame_count = run_idle_frames(&mut window, IDLE_DURATION).await;
        println!("idle: {:.1} frames a second", f64::from(frame_count) / IDLE_DURATION.as_secs_f64());
        if let Some((after, before)) = read_cpu_time().zip(before) {
            println!("  {:.1}% of a core", 100.0 * (after - before).div_duration_f64(IDLE_DURATION));
        }
        Ok(())
    })
}

fn create_empty_app() -> App {
    let game = Game::new(GameSettings { size: BOARD_SIZE, ..GameSettings::default() }).expect("the size is allowed");
    App::new(Session::new(game, SessionOptions::default()), Frontend::Window)
}

fn count_stones(window: &MainWindow) -> usize {
    window.app.get_displayed_game().head().board().list_stones().len()
}

fn generate_random_point(rng: &mut Rng) -> Point {
    Point::new(rng.f64() * BOARD_SIZE as f64, rng.f64() * BOARD_SIZE as f64)
}

/// Prints the frame times of both windows. The measurements alternate, so that load variations affect both equally.
async fn compare_frame_times(dense: &mut MainWindow, empty: &mut MainWindow, rng: &mut Rng) {
    let mut placement_times = Vec::new();
    let mut placement_baselines = Vec::new();
    while count_stones(dense) < STONE_COUNT {
        measure_pointer_move(dense, rng).await;
        placement_times.push(measure_placement(dense, rng).await);
        placement_baselines.push(measure_warm_pointer_move(empty, rng).await);
    }
    let mut pointer_times = Vec::new();
    let mut pointer_baselines = Vec::new();
    for _ in 0..FRAME_COUNT {
        pointer_times.push(measure_warm_pointer_move(dense, rng).await);
        pointer_baselines.push(measure_warm_pointer_move(empty, rng).await);
    }
    println!(
        "a frame with {STONE_COUNT} stones and every overlay, beside one with the pointer moving over an empty board"
    );
    for (label, times, baseline) in [
        ("the pointer moves", pointer_times, pointer_baselines),
        ("a stone lands", placement_times, placement_baselines),
    ] {
        let time = compute_median(times);
        let baseline = compute_median(baseline);
        println!("  {label}: {time:.1?} beside {baseline:.1?}, {:.2} times as long", time.div_duration_f64(baseline));
    }
}

/// Returns the time to draw and present one frame, without sleeping.
async fn measure_frame(window: &mut MainWindow) -> Duration {
    let start = Instant::now();
    window.run_frame();
    next_frame().await;
    start.elapsed()
}

async fn measure_pointer_move(window: &mut MainWindow, rng: &mut Rng) -> Duration {
    loop {
        let start = Instant::now();
        let version = window.app.version();
        window.app.handle_gesture(Gesture::Move(generate_random_point(rng)));
        // A pointer move that changes nothing is not measured, because its frame would be unrepresentatively fast.
        if window.app.version() != version {
            return start.elapsed() + measure_frame(window).await;
        }
    }
}

/// Returns the time of the second of two pointer moves. The first evicts the other window's data from the caches.
async fn measure_warm_pointer_move(window: &mut MainWindow, rng: &mut Rng) -> Duration {
    measure_pointer_move(window, rng).await;
    measure_pointer_move(window, rng).await
}

/// Places a stone and returns the time of the next frame, which is the slowest because it analyses the new position.
async fn measure_placement(window: &mut MainWindow, rng: &mut Rng) -> Duration {
    let move_count = window.app.get_displayed_game().get_state().move_count;
    while window.app.get_displayed_game().get_state().move_count == move_count {
        let position = generate_random_point(rng);
        window.app.handle_gesture(Gesture::Press(PointerButton::Left, position));
        window.app.handle_gesture(Gesture::Release(PointerButton::Left, position));
    }
    measure_frame(window).await
}

/// Runs the frame loop without input for `time`, and returns the number of frames.
async fn run_idle_frames(window: &mut MainWindow, time: Duration) -> u32 {
    let start = Instant::now();
    let mut frame_count = 0;
    while start.elapsed() < time {
        std::thread::sleep(window.run_frame().unwrap_or_default());
        next_frame().await;
        frame_count += 1;
    }
    frame_count
}

fn compute_median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn read_peak_memory_kilobytes() -> Option<u64> {
    std::fs::read_to_string("/proc/self/status").ok()?.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()
}

/// Returns the user and kernel CPU time of all threads, or `None` if `/proc` is unavailable.
fn read_cpu_time() -> Option<Duration> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = stat.rsplit(')').next()?.split_whitespace().skip(11).take(2).map(|ticks| ticks.parse::<u32>().ok());
    Some(Duration::from_millis(10) * ticks.sum::<Option<u32>>()?)
}
