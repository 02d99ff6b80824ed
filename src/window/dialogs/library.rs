//! Implements the dialogs that select a game from the recent games, the examples or a collection file.

use egui::text::LayoutJob;
use egui::{Align, Color32, Layout, Rect, ScrollArea, TextFormat, Ui, UiBuilder, Vec2, vec2};
use egui_phosphor::regular as icons;

use super::{DialogContent, DialogFlow};
use crate::app::forms::{self, RecentGame, RecentGames};
use crate::app::{App, EXAMPLES, build_scene_at, format_summary};
use crate::game::Game;
use crate::record::Record;
use crate::scene::Scene;
use crate::window::context::UiContext;
use crate::window::theme::{self, make_regular_font};
use crate::window::widgets::{self, ButtonStyle, PushButton};

const DIALOG_WIDTH: f32 = 800.0;
const THUMBNAIL_SIZE: f32 = 124.0;

struct GameCard {
    scene: Option<Scene>,
    title: String,
    /// The line that says whose turn it is, with its colour.
    turn: Option<(String, Color32)>,
    text: String,
}

fn build_thumbnail_scene(record: Record) -> Scene {
    let game = Game::from_record(record);
    build_scene_at(&game, game.record().get_played_tip())
}

/// Shows `cards` two per row, and returns the index of the clicked card, if any. `make_card` builds a card when it
/// first becomes visible, and `add_corner_widget` fills its lower right corner.
fn show_card_grid(
    ui: &mut Ui,
    cx: &mut UiContext,
    cards: &mut [Option<GameCard>],
    make_card: impl Fn(usize) -> GameCard,
    mut add_corner_widget: impl FnMut(&mut Ui, usize),
) -> Option<usize> {
    let size = vec2(widgets::compute_column_width(ui, 2), THUMBNAIL_SIZE + 8.0);
    let mut clicked = None;
    for (row, pair) in cards.chunks_mut(2).enumerate() {
        ui.horizontal(|ui| {
            for (index, card) in (2 * row..).zip(pair) {
                let response = ButtonStyle::Flat.allocate_button(ui, size);
                if ui.is_rect_visible(response.rect) {
                    draw_card(ui, cx, response.rect.shrink(4.0), card.get_or_insert_with(|| make_card(index)));
                }
                let corner_builder = UiBuilder::new().max_rect(response.rect.shrink(4.0)).id_salt(index);
                add_corner_widget(&mut ui.new_child(corner_builder.layout(Layout::right_to_left(Align::Max))), index);
                clicked = clicked.or(response.clicked().then_some(index));
            }
        });
    }
    clicked
}

/// Draws `card` in `rect`, reducing the font size until its text fits.
fn draw_card(ui: &Ui, cx: &mut UiContext, rect: Rect, card: &GameCard) {
    let square = Rect::from_min_size(rect.min, Vec2::splat(THUMBNAIL_SIZE));
    if let Some(scene) = &card.scene {
        cx.thumbnails.draw_thumbnail(ui.painter(), square, scene);
    }
    let text_rect = rect.with_min_x(square.right()).shrink2(vec2(8.0, 2.0));
    let painter = ui.painter().with_clip_rect(text_rect.intersect(ui.clip_rect()));
    let lay_out_text = |size: f32| {
        let mut job =
            LayoutJob::simple(card.title.clone(), theme::make_bold_font(size + 1.0), theme::TEXT, text_rect.width());
        if let Some((text, colour)) = &card.turn {
            job.append(&format!("\n{text}"), 0.0, TextFormat::simple(theme::make_bold_font(size), *colour));
        }
        job.append(&format!("\n{}", card.text), 0.0, TextFormat::simple(make_regular_font(size), theme::MUTED));
        painter.layout_job(job)
    };
    let fitting_galley =
        [13.0, 12.0, 11.0].into_iter().map(lay_out_text).find(|galley| galley.size().y <= text_rect.height());
    painter.galley(text_rect.min, fitting_galley.unwrap_or_else(|| lay_out_text(10.0)), theme::MUTED);
}

pub struct RecentGamesDialog {
    games: RecentGames,
    cards: Vec<Option<GameCard>>,
}

impl RecentGamesDialog {
    pub fn new(app: &App) -> Self {
        let games = RecentGames::new(app);
        Self { cards: games.games().iter().map(|_| None).collect(), games }
    }
}

impl DialogContent for RecentGamesDialog {
    fn get_title(&self) -> String {
        "Recent games".into()
    }

    fn get_width(&self) -> f32 {
        DIALOG_WIDTH
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut UiContext) -> DialogFlow {
        widgets::add_note(ui, "Every game is saved after every move. Online games that wait for you come first.");
        if self.cards.is_empty() {
            ui.label("No game has been played yet.");
        }
        let games = &self.games;
        let mut deleted = None;
        let delete_button = |ui: &mut Ui, index| {
            let confirm_button = PushButton::new("Delete for good?").with_style(ButtonStyle::Primary);
            let delete_button = if games.is_delete_pending(index) {
                confirm_button
            } else {
                PushButton::new(icons::TRASH).with_style(ButtonStyle::Flat)
            };
            if ui.add(delete_button).on_hover_text("Delete it from this list. A file of your own stays").clicked() {
                deleted = Some(index);
            }
        };
        let opened =
            show_card_grid(ui, cx, &mut self.cards, |index| make_recent_card(&games.games()[index]), delete_button);
        if let Some(index) = opened {
            self.games.open_game(index, cx.app);
        } else if let Some(index) = deleted.filter(|&index| self.games.delete_game(index, cx.app)) {
            self.cards.remove(index);
        }
        DialogFlow::close_if(opened.is_some())
    }
}

fn make_recent_card(game: &RecentGame) -> GameCard {
    let Ok(record) = game.load_record() else {
        return GameCard {
            title: game.format_name_and_age(),
            text: game.load_record().err().cloned().unwrap_or_default(),
            turn: None,
            scene: None,
        };
    };
    let summary = format_summary(record).replace(" x ", " × ");
    let (title, details) = summary.split_once("; ").unwrap_or((&summary, ""));
    let text = format!("{}\n{}", widgets::truncate_for_layout(details).replace("; ", "\n"), game.format_name_and_age());
    let turn_colour = if game.is_waiting() { theme::ACCENT } else { theme::MUTED };
    let turn = game.get_turn_text().map(|text| (text.into(), turn_colour));
    GameCard { title: title.into(), turn, text, scene: Some(build_thumbnail_scene(record.clone())) }
}

pub struct ExamplesDialog(Vec<Option<GameCard>>);

impl ExamplesDialog {
    pub fn new() -> Self {
        Self(EXAMPLES.iter().map(|_| None).collect())
    }
}

impl DialogContent for ExamplesDialog {
    fn get_title(&self) -> String {
        "Examples".into()
    }

    fn get_width(&self) -> f32 {
        DIALOG_WIDTH
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut UiContext) -> DialogFlow {
        widgets::add_note(ui, "Positions worth a look. Your own game stays among the recent ones.");
        let clicked = show_card_grid(
            ui,
            cx,
            &mut self.0,
            |index| {
                let example = &EXAMPLES[index];
                GameCard {
                    scene: example.parse_record().map(build_thumbnail_scene),
                    title: example.title.into(),
                    turn: None,
                    text: example.summary.into(),
                }
            },
            |_, _| (),
        );
        if let Some(index) = clicked {
            cx.app.open_example(index);
        }
        DialogFlow::close_if(clicked.is_some())
    }
}

pub struct CollectionDialog {
    games: forms::GameCollection,
    query: String,
    height: f32,
}

impl CollectionDialog {
    pub fn new(games: Vec<String>) -> Self {
        let height = (32.0 * games.len() as f32).min(400.0);
        Self { games: forms::GameCollection::new(games), query: String::new(), height }
    }
}

impl DialogContent for CollectionDialog {
    fn get_title(&self) -> String {
        self.games.format_title()
    }

    fn get_width(&self) -> f32 {
        680.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut UiContext) -> DialogFlow {
        if ui.add(widgets::make_text_field(&mut self.query, "Search for a player or a result")).changed() {
            self.games.search_games(&self.query);
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut flow = DialogFlow::KeepOpen;
        let list = ScrollArea::vertical().max_height(self.height).min_scrolled_height(self.height).auto_shrink(false);
        list.show_rows(ui, theme::CONTROL_HEIGHT, self.games.matching_indices().len(), |ui, rows| {
            for (index, summary) in self.games.matching_indices().take(rows.end).skip(rows.start) {
                if widgets::add_list_item(ui, ButtonStyle::Flat, &format!("{}.  {summary}", index + 1), "").clicked() {
                    cx.app.open_collection_game(index);
                    flow = DialogFlow::Close;
                }
            }
        });
        flow
    }
}
