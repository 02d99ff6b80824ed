//! The content of the help page: key bindings, a glossary, and illustrated rules of lineless Go.

use std::sync::Arc;

use super::actions::keys;
use super::{Action, App, Chord, Frontend, Gesture};
use crate::game::Game;
use crate::plane::Point;
use crate::rules::Rules;
pub use crate::rules::go::GLOSSARY;
use crate::scene::Scene;
use crate::session::{Session, SessionOptions};

pub struct HelpSection {
    pub title: &'static str,
    /// The key names and the description of each row.
    pub rows: Vec<(String, &'static str)>,
}

pub struct Illustration {
    pub title: &'static str,
    pub text: &'static str,
    pub scene: Scene,
}

const MOUSE_BINDINGS: &[(&str, &str)] = &[
    ("Click", "Play the position shown"),
    ("Shift+click", "Choose or drop an anchor"),
    ("Ctrl held", "No magnet"),
    ("Right click", "Place or remove a ghost"),
    ("Shift+right click", "Place a black ghost, turn it white, remove it"),
    ("Click on a stone", "Show how a group in atari is captured; with the Everything overlays, ask whether it lives"),
    ("Right drag", "Move a ghost"),
    ("Wheel", "Step through the game"),
    ("Ctrl+wheel", "Zoom to the pointer"),
    ("Middle drag", "Pan"),
];

/// For each illustrated rule: its heading, the index of the lesson that demonstrates it, and the pointer position.
const ILLUSTRATIONS: [(&str, usize, Option<Point>); 6] = [
    ("Place", 3, None),
    ("Connect", 0, Some(Point::new(2.35, 2.95))),
    ("Capture", 2, Some(Point::new(2.5, 1.55))),
    ("Ko", 6, Some(Point::new(5.5, 4.5))),
    ("Live", 4, None),
    ("Score", 7, None),
];

pub fn build_key_sections(frontend: Frontend) -> Vec<HelpSection> {
    let mouse_section = HelpSection {
        title: "Mouse",
        rows: MOUSE_BINDINGS.iter().map(|&(input, description)| (input.into(), description)).collect(),
    };
    [mouse_section]
        .into_iter()
        .chain(
            keys::list_sections(frontend)
                .map(|(title, bindings)| HelpSection { title, rows: build_rows(frontend, &bindings) }),
        )
        .collect()
}

/// Builds the table rows. Consecutive `bindings` with the same description share a row.
fn build_rows(frontend: Frontend, bindings: &[(Action, Chord)]) -> Vec<(String, &'static str)> {
    let build_row = |equivalent_bindings: &[(Action, Chord)]| {
        let names: Vec<_> = equivalent_bindings.iter().map(|&(_, chord)| frontend.format_chord(chord)).collect();
        let keys = names.join("  ").replace("Left  Down  Up  Right", "Arrows");
        let keys = keys.replace("Shift+Left  Shift+Down  Shift+Up  Shift+Right", "Shift+arrows");
        (keys, get_description(equivalent_bindings[0].0))
    };
    bindings.chunk_by(|left, right| get_description(left.0) == get_description(right.0)).map(build_row).collect()
}

fn get_description(action: Action) -> &'static str {
    action.get_label_and_tooltip().1
}

/// Returns the rules of lineless Go, each with the scene of its lesson just before the solving click.
pub fn build_illustrations() -> Vec<Illustration> {
    let mut app = App::new(Session::new(Game::default(), SessionOptions::default()), Frontend::Window);
    let rules = Rules::Lineless.get_description().help.iter();
    let illustrations = rules.filter_map(|&(title, text)| {
        let &(_, lesson_index, pointer_position) = ILLUSTRATIONS.iter().find(|(rule, ..)| *rule == title)?;
        app.start_lesson(lesson_index);
        app.handle_gesture(pointer_position.map_or(Gesture::Leave, Gesture::Move));
        let mut scene = app.get_scene();
        Arc::make_mut(&mut scene.static_layer).marks.clear();
        scene.dynamic_layer.callout = None;
        Some(Illustration { title, text, scene })
    });
    illustrations.collect()
}
