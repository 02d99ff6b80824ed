//! Renders the application's forms as rows, each with a label on the left and its controls on the right.

use egui::text::LayoutJob;
use egui::{Align2, DragValue, FontId, Frame, Key, Rect, Ui, Vec2, vec2};

use super::game_icon::build_game_icon;
use super::{DialogContent, DialogFlow, add_default_button};
use crate::app::Frontend;
use crate::app::forms::{Dialog, FormBuilder, FormChoice, NumberField, StatusIndicator, TextField, TextKind};
use crate::rules::GameKind;
use crate::scene::Scene;
use crate::window::board::ThumbnailCache;
use crate::window::context::UiContext;
use crate::window::theme::{self, CONTROL_HEIGHT};
use crate::window::widgets::{self, ButtonStyle, PushButton};

const LABEL_WIDTH: f32 = 92.0;
const NUMBER_WIDTH: f32 = 60.0;

pub struct FormDialog {
    id: egui::Id,
    dialog: Dialog,
    game_icons: [Scene; GameKind::ALL.len()],
    /// The number of frames since a tab was selected; `None` from two frames on.
    tab_age: Option<u8>,
}

impl FormDialog {
    pub fn new(dialog: Dialog) -> Self {
        Self {
            id: egui::Id::new(dialog.get_title()),
            dialog,
            game_icons: GameKind::ALL.map(build_game_icon),
            tab_age: None,
        }
    }
}

impl DialogContent for FormDialog {
    fn get_title(&self) -> String {
        self.dialog.get_title()
    }

    fn get_id(&self) -> egui::Id {
        self.id
    }

    fn get_width(&self) -> f32 {
        600.0
    }

    fn has_default_button(&self) -> bool {
        self.dialog.has_default_button()
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut UiContext) -> DialogFlow {
        self.tab_age = self.tab_age.map(|age| age + 1).filter(|&age| age < 2);
        let mut renderer =
            FormRenderer { ui, thumbnails: cx.thumbnails, game_icons: &self.game_icons, tab_age: &mut self.tab_age };
        self.dialog.build_fields(&mut renderer, cx.app)
    }
}

struct FormRenderer<'a> {
    ui: &'a mut Ui,
    thumbnails: &'a mut ThumbnailCache,
    game_icons: &'a [Scene],
    tab_age: &'a mut Option<u8>,
}

impl FormRenderer<'_> {
    fn add_row<T>(&mut self, label: &str, add_controls: impl FnOnce(&mut Ui) -> T) -> T {
        let response = self.ui.horizontal(|ui| {
            let (_, rect) = ui.allocate_space(vec2(LABEL_WIDTH, CONTROL_HEIGHT));
            widgets::draw_text(
                ui.painter(),
                rect,
                Align2::LEFT_CENTER,
                label,
                theme::make_regular_font(14.0),
                theme::MUTED,
            );
            add_controls(ui)
        });
        response.inner
    }

    fn is_unconsumed_key_pressed(&self, key: Key) -> bool {
        !self.ui.ctx().egui_wants_keyboard_input() && self.ui.input(|input| input.key_pressed(key))
    }
}

impl FormBuilder for FormRenderer<'_> {
    fn get_frontend(&self) -> Frontend {
        Frontend::Window
    }

    fn add_tabs(&mut self, _: &str, current_index: usize, titles: &[&str]) -> usize {
        let step_count = isize::from(self.is_unconsumed_key_pressed(Key::ArrowRight))
            - isize::from(self.is_unconsumed_key_pressed(Key::ArrowLeft));
        let mut selected_index = current_index.saturating_add_signed(step_count).min(titles.len() - 1);
        widgets::add_tabs(self.ui, &mut selected_index, &titles.iter().copied().enumerate().collect::<Vec<_>>());
        if selected_index != current_index {
            *self.tab_age = Some(0);
            self.ui.ctx().request_repaint();
        }
        selected_index
    }

    fn add_game_selector(&mut self, mut game: GameKind) -> GameKind {
        self.ui.horizontal(|ui| {
            let width = widgets::compute_column_width(ui, GameKind::ALL.len());
            for (kind, game_icon) in GameKind::ALL.into_iter().zip(self.game_icons) {
                let style = ButtonStyle::Flat.select_if(kind == game);
                let response = style.allocate_button(ui, vec2(width, 112.0));
                let rect = response.rect.shrink(4.0);
                let title = kind.get_description().title;
                let square: Rect = Align2::CENTER_TOP.align_size_within_rect(Vec2::splat(86.0), rect);
                self.thumbnails.draw_thumbnail(ui.painter(), square, game_icon);
                widgets::draw_text(
                    ui.painter(),
                    rect,
                    Align2::CENTER_BOTTOM,
                    title,
                    theme::make_regular_font(14.0),
                    style.get_text_colour(),
                );
                if response.clicked() {
                    game = kind;
                }
            }
        });
        game
    }

    fn add_choices(&mut self, label: &str, selected_index: Option<usize>, choices: &[FormChoice]) -> Option<usize> {
        let key = |choice: &FormChoice| choice.key.map(String::from);
        let is_shortcut_pressed = |choice| {
            key(choice).and_then(|key| Key::from_name(&key)).is_some_and(|key| self.is_unconsumed_key_pressed(key))
        };
        let shortcut_index = choices.iter().position(is_shortcut_pressed);
        let buttons = choices.iter().map(|choice| PushButton { key: key(choice), ..PushButton::new(&choice.title) });
        self.add_row(label, |ui| widgets::add_option_group(ui, selected_index, buttons.collect())).or(shortcut_index)
    }

    fn add_toggle(&mut self, label: &str, description: &str, is_on: &mut bool) {
        *is_on ^= self.add_row(label, |ui| widgets::add_switch(ui, description, None, *is_on)).clicked();
    }

    fn add_number_fields(&mut self, label: &str, numbers: &mut [NumberField]) {
        self.add_row(label, |ui| {
            for number in numbers {
                for &preset in number.presets {
                    let style = ButtonStyle::Normal.select_if(preset == number.value);
                    if ui
                        .add(PushButton::new(format!("{preset} × {preset}")).with_width(72.0).with_style(style))
                        .clicked()
                    {
                        number.set_value(preset);
                    }
                }
                if !number.presets.is_empty() {
                    widgets::add_note(ui, "or");
                }
                let value = DragValue::new(&mut number.value).range(number.range.clone()).speed(0.1);
                ui.add_sized(vec2(NUMBER_WIDTH, CONTROL_HEIGHT), value).on_hover_text("Click to type, or drag");
                widgets::add_note(ui, number.unit);
            }
        });
    }

    fn add_text_field(&mut self, TextField { label, hint, kind }: TextField, text: &mut String) -> bool {
        // The focus is requested one frame after the tab change, because the arrow key also moves the focus.
        let needs_focus = kind == TextKind::Pasted && *self.tab_age == Some(1);
        self.add_row(label, |ui| {
            let (width, placeholder) = match kind {
                TextKind::Short => (NUMBER_WIDTH - 16.0, ""),
                TextKind::Pasted => (ui.available_width() - 86.0, hint),
                TextKind::Name | TextKind::Line => (f32::INFINITY, hint),
            };
            let field = ui.add(
                widgets::make_text_field(text, placeholder).char_limit(kind.get_max_length()).desired_width(width),
            );
            if needs_focus {
                field.request_focus();
            }
            if kind == TextKind::Short {
                widgets::add_note(ui, hint);
            } else if kind == TextKind::Pasted && ui.add(PushButton::new("Paste").with_width(64.0)).clicked() {
                *text = crate::window::clipboard::paste_text().unwrap_or_default().trim().into();
                return true;
            }
            field.changed()
        })
    }

    fn add_help_text(&mut self, text: &str) {
        self.ui.add_space(-4.0);
        let indent = egui::Margin { left: LABEL_WIDTH as i8 + 8, ..egui::Margin::ZERO };
        Frame::new().inner_margin(indent).show(self.ui, |ui| widgets::add_note(ui, text));
    }

    fn add_note(&mut self, text: &str) {
        widgets::add_note(self.ui, text);
    }

    fn add_error(&mut self, text: &str) {
        widgets::add_error_label(self.ui, text);
    }

    fn add_status(&mut self, indicator: StatusIndicator, text: &str) {
        widgets::add_status_indicator(self.ui, indicator, text);
    }

    fn add_copyable_text(&mut self, text: &str) {
        Frame::new().fill(theme::INSET).corner_radius(theme::CORNER_RADIUS).inner_margin(10).show(self.ui, |ui| {
            ui.set_width(ui.available_width());
            let mut job = LayoutJob::simple(text.into(), FontId::monospace(13.0), theme::TEXT, ui.available_width());
            job.wrap.break_anywhere = true;
            ui.label(job);
        });
    }

    fn add_verification_code(&mut self, text: &str) {
        self.ui.vertical_centered(|ui| {
            ui.label(egui::RichText::new(text).font(theme::make_bold_font(56.0)).color(theme::TEXT))
        });
    }

    fn copy_to_clipboard(&mut self, text: &str) {
        self.ui.ctx().copy_text(text.into());
    }

    fn add_button(&mut self, label: &str, description: &str) -> bool {
        let response = self.ui.horizontal(|ui| {
            let is_clicked = ui.add(PushButton::new(label)).clicked();
            widgets::add_note(ui, description);
            is_clicked
        });
        response.inner
    }

    fn add_submit_button(&mut self, label: &str) -> bool {
        add_default_button(self.ui, label)
    }
}
