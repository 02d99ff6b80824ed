//! Tests that drive the app through the same interface as a frontend.

mod analysis;
mod correspondence;
mod documents;
mod exercises;
mod images;
mod markers;
mod navigation;
mod online;
mod overlays;
mod placement;
mod seats;
mod stored_files;
mod tactics_queries;

use std::time::{Duration, Instant};

use super::*;

use crate::game::GamePhase;
use crate::record::GameSettings;
use crate::rules::Colour::{Black, White};
use crate::rules::{GoRules, Rules, Stone};
use crate::scene::MarkerKind;
use crate::session::SessionOptions;

/// Creates an app with the Everything preset, so that a test can observe every overlay.
fn create_app(game: Game) -> App {
    let mut app =
        App::new(Session::new(game, SessionOptions { seed: Some(1), ..SessionOptions::default() }), Frontend::Window);
    app.set_preferences(Preferences {
        overlays: Overlays::from_preset(OverlayPreset::Everything),
        ..app.get_preferences().clone()
    });
    app
}

/// Creates an app with a size 9 lineless position of the `black` and `white` stones, and Black to play.
fn create_lineless_app(black: &[(f64, f64)], white: &[(f64, f64)]) -> App {
    create_sized_lineless_app(9, black, white)
}

fn create_sized_lineless_app(size: usize, black: &[(f64, f64)], white: &[(f64, f64)]) -> App {
    let create_stones = |colour, positions: &[(f64, f64)]| {
        positions.iter().map(|&(x, y)| Stone::new(colour, create_point(x, y))).collect::<Vec<_>>()
    };
    let all_stones = [create_stones(Black, black), create_stones(White, white)].concat();
    create_app(Game::from_record(Record::from_position(
        GameSettings { size, ..GameSettings::default() },
        all_stones,
        Black,
    )))
}

/// Creates an app with a game of size 9 (8 for Othello), and types each move of `move_list`.
fn create_app_after_moves(rules: Rules, move_list: &str) -> App {
    let size = rules.get_default_size().min(9);
    let mut app = create_app(Game::new(GameSettings { size, ..GameSettings::new(rules) }).unwrap());
    for text in move_list.split_whitespace() {
        app.submit_typed_move(text);
    }
    app
}

const GO_RULES: Rules = Rules::Go(GoRules::Chinese);
/// A sequence whose last move, by Black, captures E5 in a ko.
const KO_MOVES: &str = "D5 F6 E6 F4 E4 G5 A9 E5 F5";

fn create_point(x: f64, y: f64) -> Point {
    Point::new(x, y)
}

impl App {
    fn move_pointer(&mut self, x: f64, y: f64) -> &mut Self {
        self.handle_gesture(Gesture::Move(create_point(x, y)));
        self
    }

    fn drag_pointer(&mut self, button: PointerButton, path: &[(f64, f64)]) -> &mut Self {
        let first = path[0];
        let last = path[path.len() - 1];
        self.handle_gesture(Gesture::Press(button, create_point(first.0, first.1)));
        for &(x, y) in &path[1..] {
            self.move_pointer(x, y);
        }
        self.handle_gesture(Gesture::Release(button, create_point(last.0, last.1)));
        self
    }

    fn click_at(&mut self, x: f64, y: f64) -> &mut Self {
        self.drag_pointer(PointerButton::Left, &[(x, y)])
    }

    fn press_key(&mut self, key: Key) -> &mut Self {
        assert!(self.handle_key(key.into()), "{key:?} is not bound");
        self
    }

    fn run_action(&mut self, action: Action) -> &mut Self {
        self.dispatch_action(action);
        self
    }

    fn advance_time(&mut self, milliseconds: u64) -> &mut Self {
        self.tick(self.now + Duration::from_millis(milliseconds));
        self
    }

    /// Ticks until `is_done` holds, to wait for background threads. Panics after 60 seconds.
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_done(self.advance_time(50)) {
            assert!(Instant::now() < deadline, "timed out after 60 s waiting for `is_done`");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn get_displayed_stones(&self) -> Vec<Point> {
        self.get_scene().static_layer.stones.iter().map(|stone| stone.position).collect()
    }

    fn find_numbered_stone(&self, number: usize) -> Option<Stone> {
        let static_layer = self.get_scene().static_layer;
        let stone = static_layer.stones.iter().find(|stone| stone.number == Some(number))?;
        Some(Stone::new(stone.colour, stone.position))
    }

    fn get_preview_position(&self) -> Point {
        self.get_scene().dynamic_layer.preview.expect("the scene has a stone preview").position
    }

    fn find_markers(&self, predicate: impl Fn(&MarkerKind) -> bool) -> Vec<Point> {
        let scene = self.get_scene();
        let markers = scene.static_layer.markers.iter().chain(&scene.dynamic_layer.markers);
        markers.filter(|marker| predicate(&marker.kind)).map(|marker| marker.position).collect()
    }

    fn find_markers_of_kind(&self, kind: MarkerKind) -> Vec<Point> {
        self.find_markers(|marker| *marker == kind)
    }

    fn get_ghosts(&self) -> &[Point] {
        &self.get_context().marks.ghosts
    }

    fn get_callout_text(&self) -> String {
        self.get_scene().dynamic_layer.callout.map(|callout| callout.text).unwrap_or_default()
    }

    fn get_last_notice(&self) -> String {
        self.build_status().notices.pop().map(|notice| notice.text).unwrap_or_default()
    }

    fn get_move_count(&self) -> usize {
        self.session.game().get_state().move_count
    }
}
