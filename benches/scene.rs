//! Benchmarks of frontend latency: building the scene and the status after a pointer move or a step through the record.

use std::time::{Duration, Instant};

use divan::{Bencher, black_box};
use lineless::internals::app::{
    Action, App, Frontend, Gesture, Navigation, Overlay, Overlays, PointerButton, Preferences, Tool,
};
use lineless::internals::game::{Actor, Game, GameCommand};
use lineless::internals::plane::Point;
use lineless::internals::record::GameSettings;
use lineless::internals::rules::lineless::SnapTargets;
use lineless::internals::rules::{Colour, Move};
use lineless::internals::scene::paint;
use lineless::internals::session::{Session, SessionOptions};

const STONE_COUNTS: [usize; 3] = [50, 300, 2000];
const MOVE_COUNTS: [usize; 2] = [500, 10_000];

fn main() {
    divan::main();
}

fn generate_random_point(rng: &mut fastrand::Rng, size: usize) -> Point {
    Point::new(rng.f64() * size as f64, rng.f64() * size as f64)
}

/// Returns an app with every overlay enabled, after playing random moves until `is_long_enough` is true.
fn play_random_game(size: usize, is_long_enough: impl Fn(&Game) -> bool) -> App {
    let mut game = Game::new(GameSettings { size, ..GameSettings::default() }).unwrap();
    let mut rng = fastrand::Rng::with_seed(2);
    while !is_long_enough(&game) {
        let colour = game.get_state().to_move;
        let board = game.get_board();
        let snap_targets = SnapTargets { radius: 0.5, snap_to_lattice: true, ..SnapTargets::default() };
        let clicks = (0..2000).filter_map(|_| {
            board.as_lineless()?.snap_position(generate_random_point(&mut rng, size), &snap_targets).ok()
        });
        let legal = clicks.map(Move::Place).find(|&played_move| board.judge(colour, played_move).is_ok());
        game.submit_command(Actor::Recorder, GameCommand::from_move(colour, legal.unwrap_or(Move::Pass))).unwrap();
    }
    let mut app = App::new(Session::new(game, SessionOptions::default()), Frontend::Window);
    app.set_preferences(Preferences { overlays: Overlays::from_predicate(|_| true), ..Preferences::default() });
    app
}

/// Returns an app with `stone_count` stones, on a board sized for about 0.74 stones per unit area.
fn create_dense_position(stone_count: usize) -> App {
    play_random_game((stone_count as f64 / 0.74).sqrt().round() as usize, |game| {
        game.get_board().list_stones().len() >= stone_count
    })
}

fn create_long_record(move_count: usize) -> App {
    play_random_game(19, |game| game.get_state().move_count >= move_count)
}

fn bench_navigation(bencher: Bencher, mut app: App, directions: [Navigation; 2]) {
    let mut directions = directions.into_iter().cycle();
    bencher.bench_local(|| {
        app.dispatch_action(Action::Navigation(directions.next().unwrap()));
        black_box((app.get_scene(), app.build_status()));
    });
}

#[divan::bench(args = STONE_COUNTS, sample_size = 1, sample_count = 2000)]
fn move_pointer(bencher: Bencher, stone_count: usize) {
    let mut app = create_dense_position(stone_count);
    let mut rng = fastrand::Rng::with_seed(3);
    let size = app.get_displayed_game().get_settings().size;
    bencher.bench_local(|| {
        app.handle_gesture(Gesture::Move(generate_random_point(&mut rng, size)));
        black_box((app.get_scene(), app.build_status()));
    });
}

/// Measures the first hover over a group, which starts the tactical search.
#[divan::bench(args = STONE_COUNTS, sample_size = 1, sample_count = 40)]
fn hover_over_group(bencher: Bencher, stone_count: usize) {
    bench_hover(bencher, create_dense_position(stone_count), stone_count);
}

/// Measures the first hover over a group with verdicts disabled, which computes its capturing race.
#[divan::bench(args = STONE_COUNTS, sample_size = 1, sample_count = 40)]
fn hover_without_verdicts(bencher: Bencher, stone_count: usize) {
    let mut app = create_dense_position(stone_count);
    let overlays = Overlays::from_predicate(|overlay| overlay != Overlay::LifeAndDeath);
    app.set_preferences(Preferences { overlays, ..Preferences::default() });
    bench_hover(bencher, app, stone_count);
}

fn bench_hover(bencher: Bencher, mut app: App, stone_count: usize) {
    let mut now = Instant::now() + Duration::from_secs(3600);
    let mut centres = app.get_displayed_game().get_board().list_stones().into_iter().step_by(stone_count / 40).cycle();
    bencher.bench_local(|| {
        app.handle_gesture(Gesture::Move(centres.next().unwrap().at));
        now += Duration::from_secs(1);
        app.tick(now);
        black_box(app.get_scene());
    });
}

/// Measures the time from the pointer entering a group until the first tactical result is displayed, including waits.
#[divan::bench(args = STONE_COUNTS, sample_size = 1, sample_count = 40)]
fn wait_for_first_verdict(bencher: Bencher, stone_count: usize) {
    let mut app = create_dense_position(stone_count);
    let mut centres = app.get_displayed_game().get_board().list_stones().into_iter().step_by(stone_count / 40).cycle();
    bencher.bench_local(|| {
        app.handle_gesture(Gesture::Leave);
        app.tick(Instant::now());
        app.handle_gesture(Gesture::Move(centres.next().unwrap().at));
        while app.build_status().query_summary.is_none() {
            std::thread::sleep(Duration::from_millis(1));
            app.tick(Instant::now());
        }
    });
}

/// Measures one frame of a drag, with every overlay enabled and a group query active. A 60 Hz frame lasts 16.7 ms.
#[divan::bench(args = STONE_COUNTS, sample_size = 1, sample_count = 200)]
fn drag_coloured_ghost(bencher: Bencher, stone_count: usize) {
    let mut app = create_dense_position(stone_count);
    let mut rng = fastrand::Rng::with_seed(4);
    let board = app.get_displayed_game().get_board().clone();
    let size = app.get_displayed_game().get_settings().size;
    let plane = board.as_lineless().unwrap();
    let positions =
        std::iter::repeat_with(|| plane.resolve_placement(generate_random_point(&mut rng, size), &[]).ok()).flatten();
    let has_clearance = |position: &Point| {
        board.check_placement(Point::new(position.x + 0.2, position.y)).is_ok()
            && board.check_placement(*position).is_ok()
    };
    let drag_start = positions.take(100_000).find(has_clearance).expect("the board has room for a drag");
    let distance = |position: Point| (position.x - drag_start.x).hypot(position.y - drag_start.y);
    let neighbour = board.list_stones().into_iter().min_by(|a, b| distance(a.at).total_cmp(&distance(b.at))).unwrap();
    app.handle_gesture(Gesture::Press(PointerButton::Left, neighbour.at));
    app.dispatch_action(Action::Tool(Tool::ColouredGhost(Colour::Black)));
    app.submit_typed_move(&format!("{},{}", drag_start.x, drag_start.y));
    app.handle_gesture(Gesture::Press(PointerButton::Left, drag_start));
    let mut offsets = [0.2, 0.1, 0.0, 0.1].into_iter().cycle();
    bencher.bench_local(|| {
        let before = app.get_scene().static_layer;
        app.handle_gesture(Gesture::Move(Point::new(drag_start.x + offsets.next().unwrap(), drag_start.y)));
        let scene = app.get_scene();
        assert!(scene.static_layer != before, "the ghost moves");
        black_box((
            paint::draw_static_layer(&scene.static_layer),
            paint::draw_dynamic_layer(&scene.static_layer, &scene.dynamic_layer),
            app.build_status(),
        ));
    });
}

/// Measures the computations that run once per position.
#[divan::bench(args = STONE_COUNTS, sample_size = 1, sample_count = 20)]
fn change_position(bencher: Bencher, stone_count: usize) {
    bench_navigation(bencher, create_dense_position(stone_count), [Navigation::Back, Navigation::Forward]);
}

#[divan::bench(args = MOVE_COUNTS, sample_size = 1, sample_count = 40)]
fn step_through_record(bencher: Bencher, move_count: usize) {
    bench_navigation(bencher, create_long_record(move_count), [Navigation::Back, Navigation::Forward]);
}

#[divan::bench(args = MOVE_COUNTS, sample_size = 2, sample_count = 10)]
fn jump_across_record(bencher: Bencher, move_count: usize) {
    bench_navigation(bencher, create_long_record(move_count), [Navigation::Start, Navigation::End]);
}
