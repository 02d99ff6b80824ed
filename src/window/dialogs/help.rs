//! Implements the help dialog, with tabs for each game's rules, the markers, the glossary and the key bindings.

use egui::{Rect, RichText, Ui, Vec2, vec2};

use super::game_icon::build_game_icon;
use super::legend::build_legend;
use super::{DialogContent, DialogFlow};
use crate::app::help::{self, Illustration};
use crate::app::{App, Frontend};
use crate::rules::GameKind;
use crate::window::context::UiContext;
use crate::window::{theme, widgets};

#[derive(Clone, Copy, PartialEq, Eq)]
enum HelpTopic {
    Game(GameKind),
    Markers,
    Glossary,
    Keys,
}

pub struct HelpDialog {
    topic: HelpTopic,
    illustrations: Vec<Illustration>,
    legend: Vec<Illustration>,
}

impl HelpDialog {
    pub fn new(app: &App) -> Self {
        Self {
            topic: HelpTopic::Game(app.get_displayed_game().get_settings().rules.to_game_kind()),
            illustrations: help::build_illustrations(),
            legend: build_legend(),
        }
    }
}

impl DialogContent for HelpDialog {
    fn get_title(&self) -> String {
        "Help".into()
    }

    fn get_width(&self) -> f32 {
        920.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut UiContext) -> DialogFlow {
        let mut topics = GameKind::ALL.map(|kind| (HelpTopic::Game(kind), kind.get_description().title)).to_vec();
        topics.extend([
            (HelpTopic::Markers, "Overlays"),
            (HelpTopic::Glossary, "Glossary"),
            (HelpTopic::Keys, "Keys and mouse"),
        ]);
        widgets::add_tabs(ui, &mut self.topic, &topics);
        let height = ui.available_height().min(520.0) - 4.0;
        let scroll_area =
            egui::ScrollArea::vertical().id_salt(topics.iter().position(|(topic, _)| *topic == self.topic));
        scroll_area.max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(22.0, 2.0);
            ui.add_space(6.0);
            match self.topic {
                HelpTopic::Game(GameKind::Lineless) => show_illustrations(ui, cx, &self.illustrations, 2),
                HelpTopic::Game(kind) => show_rules(ui, cx, kind),
                HelpTopic::Markers => show_illustrations(ui, cx, &self.legend, 3),
                HelpTopic::Glossary => add_paragraphs(ui, help::GLOSSARY),
                HelpTopic::Keys => show_key_bindings(ui),
            }
        });
        DialogFlow::KeepOpen
    }
}

fn add_paragraph(ui: &mut Ui, heading: &str, text: &str) {
    ui.vertical(|ui| {
        ui.label(RichText::new(heading).font(theme::make_bold_font(14.0)).color(theme::ACCENT));
        ui.label(RichText::new(text).size(13.5));
        ui.add_space(12.0);
    });
}

fn add_paragraphs(ui: &mut Ui, paragraphs: &[(&str, &str)]) {
    ui.columns(2, |columns| {
        for (column, half) in columns.iter_mut().zip(paragraphs.chunks(paragraphs.len().div_ceil(2).max(1))) {
            for (heading, text) in half {
                add_paragraph(column, heading, text);
            }
        }
    });
}

fn allocate_square(ui: &mut Ui, side: f32) -> Rect {
    ui.allocate_space(Vec2::splat(side)).1
}

fn show_rules(ui: &mut Ui, cx: &mut UiContext, kind: GameKind) {
    ui.horizontal_top(|ui| {
        let rect = allocate_square(ui, 200.0);
        cx.thumbnails.draw_thumbnail(ui.painter(), rect, &build_game_icon(kind));
        ui.vertical(|ui| {
            for (heading, text) in kind.get_description().help {
                add_paragraph(ui, heading, text);
            }
        });
    });
}

fn show_illustrations(ui: &mut Ui, cx: &mut UiContext, illustrations: &[Illustration], column_count: usize) {
    let row_count = illustrations.len().div_ceil(column_count);
    let side = (ui.available_height() / row_count as f32 - 6.0).clamp(80.0, 170.0);
    for row in illustrations.chunks(column_count) {
        ui.columns(column_count, |columns| {
            for (ui, illustration) in columns.iter_mut().zip(row) {
                ui.horizontal_top(|ui| {
                    ui.spacing_mut().item_spacing.x = 10.0;
                    let rect = allocate_square(ui, side);
                    cx.thumbnails.draw_thumbnail(ui.painter(), rect, &illustration.scene);
                    add_paragraph(ui, illustration.title, illustration.text);
                });
            }
        });
    }
}

fn show_key_bindings(ui: &mut Ui) {
    let sections = help::build_key_sections(Frontend::Window);
    let half = sections.iter().map(|section| section.rows.len()).sum::<usize>() / 2;
    ui.columns_const(|[left, right]| {
        let mut listed_count = 0;
        for section in &sections {
            let ui = if listed_count + section.rows.len() / 2 < half { &mut *left } else { &mut *right };
            listed_count += section.rows.len();
            widgets::add_heading(ui, section.title);
            for (keys, description) in &section.rows {
                let (_, row) = ui.allocate_space(vec2(ui.available_width(), 18.0));
                let (keys_rect, description_rect) = row.split_left_right_at_x(row.left() + 124.0);
                let align = egui::Align2::LEFT_CENTER;
                let font = theme::make_regular_font(12.5);
                widgets::draw_text(ui.painter(), keys_rect, align, keys, font.clone(), theme::ACCENT);
                widgets::draw_text(ui.painter(), description_rect, align, description, font, theme::TEXT);
            }
            ui.add_space(6.0);
        }
    });
}
