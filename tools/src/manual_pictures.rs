//! Regenerates the manual's images of the overlays and the review.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use lineless::internals::app::{
    Action, App, AppStatus, Frontend, Gesture, MarkTool, Navigation, Overlay, Overlays, PlacementMode, PointerButton,
    Preferences, QueryKind, Tool,
};
use lineless::internals::formats::{self, Format};
use lineless::internals::game::Game;
use lineless::internals::plane::Point;
use lineless::internals::record::GameSettings;
use lineless::internals::rules::{Colour, GoRules, Rules};
use lineless::internals::session::{Adviser, Session, SessionOptions};
use resvg::tiny_skia::Pixmap;

/// Each pixel of a manual image averages a square of exported pixels with this side length.
const DOWNSCALE_FACTOR: usize = 3;

/// A fight on a board of 6, Black to play. One of Black's stones is in atari.
const FIGHT_MOVES: &str = "1.5,1.5 0.5,2.9 2.4,1.9358898944 3.2,3.2 0.5,3.9 4.2,3.2 3.9,2.1 2.3,4.4 5,1.9 3.35,4.7";
/// A ko on the lattice, White to play.
const KO_MOVES: &str = "B3 D4 C4 D2 C2 E3 B5 C3 D3";

/// White has a straight three in the corner, and Black is to play.
const STRAIGHT_THREE_MOVES: &str = "A3 A2 B3 B2 C3 C2 D3 D2 E2 D1 E1 pass";

/// Drives an `App` with scripted user input.
struct ScriptedPlayer(App);

impl ScriptedPlayer {
    fn new(rules: Rules, size: usize, moves: &str) -> Self {
        let game =
            Game::new(GameSettings { size, ..GameSettings::new(rules) }).expect("the size is valid for the rules");
        let mut app = App::new(Session::new(game, SessionOptions::default()), Frontend::Window);
        for text in moves.split_whitespace() {
            app.submit_typed_move(text);
        }
        assert_eq!(
            app.get_displayed_game().get_state().move_count,
            moves.split_whitespace().count(),
            "every move of {moves} is legal"
        );
        Self(app).with_overlays(&[])
    }

    fn from_plane_moves(moves: &str) -> Self {
        Self::new(Rules::Lineless, 6, moves)
    }

    fn from_example(index: usize) -> Self {
        let mut player = Self::from_plane_moves("");
        player.0.open_example(index);
        player
    }

    fn with_overlays(mut self, overlays: &[Overlay]) -> Self {
        let overlays = Overlays::from_predicate(|overlay| overlay == Overlay::Links || overlays.contains(&overlay));
        self.0.set_preferences(Preferences { overlays, ..Preferences::default() });
        self
    }

    fn perform_action(mut self, action: Action) -> Self {
        self.0.dispatch_action(action);
        self
    }

    fn move_pointer(mut self, x: f64, y: f64) -> Self {
        self.0.handle_gesture(Gesture::Move(Point::new(x, y)));
        self.0.tick(Instant::now() + Duration::from_secs(1));
        self
    }

    fn click_at(mut self, x: f64, y: f64) -> Self {
        self.0.handle_gesture(Gesture::Press(PointerButton::Left, Point::new(x, y)));
        self.0.handle_gesture(Gesture::Release(PointerButton::Left, Point::new(x, y)));
        self.0.handle_gesture(Gesture::Leave);
        self
    }

    /// Waits until the tactical search and the dead-stone search have finished.
    fn wait_until_idle(mut self) -> Self {
        let is_working = |status: AppStatus| {
            status.query_summary.is_some_and(|reading| reading.is_running)
                || status.prompt.is_some_and(|prompt| prompt.starts_with("Looking"))
        };
        while is_working(self.0.build_status()) {
            self.0.update_session(|session| session.wait_and_step(Duration::from_millis(100)));
        }
        self
    }

    fn place_coloured_ghost(self, colour: Colour, x: f64, y: f64) -> Self {
        self.perform_action(Action::Tool(Tool::ColouredGhost(colour)))
            .click_at(x, y)
            .perform_action(Action::Tool(Tool::Play))
    }

    fn wait_for_advice(mut self, adviser: Adviser) -> Self {
        self.0.update_session(|session| {
            session.set_adviser(Colour::Black, adviser);
            while session.analysis.get_advice().is_empty() {
                session.wait_and_step(Duration::from_secs(1));
            }
        });
        self
    }
}

fn create_scenes() -> Vec<(&'static str, ScriptedPlayer)> {
    use Overlay::*;
    let fight = || ScriptedPlayer::from_plane_moves(FIGHT_MOVES);
    let go = Rules::Go(GoRules::Chinese);
    let back = Action::Navigation(Navigation::Back);
    let mark = |tool| Action::Tool(Tool::Mark(tool));
    let forked = fight()
        .perform_action(back)
        .perform_action(back)
        .click_at(2.2, 3.1)
        .perform_action(back)
        .click_at(4.9, 4.4)
        .perform_action(back);
    let marked =
        fight().perform_action(mark(MarkTool::Triangle)).click_at(0.5, 2.9).perform_action(mark(MarkTool::Letter));
    let living_group_moves = "A2 A3 B2 B3 B1 C3 C2 D3 D2 E3 D1 E2 F3 F2 G2 E6 F4 E1";
    let straight_three =
        || ScriptedPlayer::from_plane_moves(STRAIGHT_THREE_MOVES).with_overlays(&[LifeAndDeath, Eyes, Life]);
    let query_tool = |query| Action::Tool(Tool::Query(query));
    let ladder = ScriptedPlayer::new(go, 9, "C4 D4 D3 J1 E3 A9")
        .perform_action(query_tool(QueryKind::Ladder))
        .click_at(3.5, 3.5)
        .wait_until_idle();
    let corner =
        ScriptedPlayer::from_plane_moves("A4 A3 B4 B3 C4 C3 D3 C2 D2 pass E1 pass").with_overlays(&[LifeAndDeath]);
    let holes = ScriptedPlayer::from_plane_moves(STRAIGHT_THREE_MOVES)
        .move_pointer(1.5, 1.5)
        .perform_action(Action::FillWithGhosts);
    vec![
        ("verdict", straight_three().click_at(1.5, 1.5).wait_until_idle()),
        (
            "line",
            (0..2).fold(corner.click_at(1.5, 2.5).wait_until_idle(), |player, _| {
                player.perform_action(Action::LineForward)
            }),
        ),
        (
            "join",
            ScriptedPlayer::from_plane_moves("2.3,3 3,4 3.7,3 3,1")
                .perform_action(query_tool(QueryKind::Join))
                .click_at(2.3, 3.0)
                .click_at(3.7, 3.0)
                .wait_until_idle(),
        ),
        ("ladder", (0..12).fold(ladder, |player, _| player.perform_action(Action::LineForward))),
        (
            "eyes",
            ScriptedPlayer::from_plane_moves("A2 D6 B2 D5 B1 E4 D1 F4 D2 pass E2")
                .with_overlays(&[Eyes])
                .place_coloured_ghost(Colour::Black, 5.5, 1.5),
        ),
        (
            "coloured-ghosts",
            straight_three().place_coloured_ghost(Colour::White, 1.5, 0.5).place_coloured_ghost(
                Colour::Black,
                4.5,
                2.5,
            ),
        ),
        ("spoiled", holes.place_coloured_ghost(Colour::Black, 1.0, 0.5)),
        (
            "self-atari",
            ScriptedPlayer::from_plane_moves("A1 A3 F6 B2 F5 C1").with_overlays(&[MoveEffects]).move_pointer(0.5, 1.5),
        ),
        (
            "estimate",
            ScriptedPlayer::from_plane_moves("B2 A1 A2 D6 C2 D5 C1 E4 D1 F4")
                .perform_action(Action::Tool(Tool::Dead))
                .wait_until_idle(),
        ),
        ("room", ScriptedPlayer::from_plane_moves(KO_MOVES).with_overlays(&[BlockedArea])),
        ("liberties", fight().with_overlays(&[Liberties]).move_pointer(3.2, 3.2)),
        ("atari", fight().with_overlays(&[Atari]).perform_action(Action::ShowCapture)),
        ("race", fight().with_overlays(&[Races]).move_pointer(1.5, 1.5)),
        ("life", ScriptedPlayer::from_example(0).perform_action(Action::ClearGhosts).with_overlays(&[Life])),
        ("outcome", ScriptedPlayer::from_example(2).with_overlays(&[MoveEffects]).move_pointer(3.83, 2.27)),
        ("refused", ScriptedPlayer::from_plane_moves(KO_MOVES).with_overlays(&[MoveEffects]).move_pointer(2.5, 2.5)),
        ("near-misses", fight().with_overlays(&[NearMisses]).move_pointer(3.15, 1.3)),
        (
            "anchors",
            fight()
                .perform_action(Action::PlacementMode(PlacementMode::StoneAndEdge))
                .click_at(5.0, 1.9)
                .click_at(5.9, 3.0)
                .move_pointer(5.4, 1.0),
        ),
        (
            "ghosts",
            ScriptedPlayer::from_example(0)
                .perform_action(Action::GhostsOnLiberties)
                .move_pointer(5.5, 5.5)
                .perform_action(Action::FillWithGhosts),
        ),
        ("territory", fight().with_overlays(&[Territory]).move_pointer(5.0, 4.9)),
        ("numbers", ScriptedPlayer::from_plane_moves(KO_MOVES).with_overlays(&[Numbers, Lattice, LastMove])),
        ("try-it", fight().perform_action(Action::TryLine).click_at(3.2, 1.3).click_at(1.5, 3.0).click_at(5.2, 3.0)),
        (
            "grid",
            ScriptedPlayer::new(go, 7, living_group_moves)
                .with_overlays(&[Life, Atari, Liberties, LastMove])
                .move_pointer(5.5, 2.5),
        ),
        (
            "barred",
            ScriptedPlayer::new(Rules::Pente, 9, "").click_at(2.5, 5.5).with_overlays(&[ForbiddenPoints, LastMove]),
        ),
        (
            "advice",
            ScriptedPlayer::new(Rules::Othello, 8, "f5 d6 c3 d3 c4 f4 f6 f3").wait_for_advice(Adviser::Strongest),
        ),
        ("count", ScriptedPlayer::from_example(4)),
        ("variations", forked.with_overlays(&[Variations, LastMove])),
        ("marks", marked.click_at(1.4, 3.0).click_at(2.3, 3.0)),
    ]
}

pub fn run() -> Result<(), Box<dyn Error>> {
    let output_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/pictures");
    std::fs::create_dir_all(&output_directory)?;
    for (name, ScriptedPlayer(app)) in create_scenes() {
        let exported = Pixmap::decode_png(&formats::render_image(&app.get_scene(), Format::Png)?)?;
        std::fs::write(output_directory.join(format!("{name}.png")), encode_thumbnail(&exported)?)?;
    }
    Ok(())
}

/// Encodes `image` as a PNG without its caption, downscaled and in 256 colours, which needs a tenth of the bytes.
fn encode_thumbnail(image: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let width = image.width() as usize;
    let side_length = image.width() as usize / DOWNSCALE_FACTOR;
    let average_block = |index: usize| {
        let x = index / 4 % side_length * DOWNSCALE_FACTOR;
        let y = index / 4 / side_length * DOWNSCALE_FACTOR;
        let channel = index % 4;
        let block = (0..DOWNSCALE_FACTOR * DOWNSCALE_FACTOR).map(|offset| {
            image.data()[((y + offset / DOWNSCALE_FACTOR) * width + x + offset % DOWNSCALE_FACTOR) * 4 + channel]
        });
        (block.map(usize::from).sum::<usize>() / (DOWNSCALE_FACTOR * DOWNSCALE_FACTOR)) as u8
    };
    let mut pixels: Vec<_> = (0..side_length * side_length * 4).map(average_block).collect();
    let frame = gif::Frame::from_rgba_speed(side_length as u16, side_length as u16, &mut pixels, 1);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side_length as u32, side_length as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(frame.palette.unwrap_or_default());
    encoder.set_compression(png::Compression::High);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header()?.write_image_data(&frame.buffer)?;
    Ok(bytes)
}
