//! Provides the per-frame state of the panel and the dialogs, and the widgets that trigger application actions.

use egui::{Color32, Id, Painter, Pos2, Rect, Response, Ui, Vec2, vec2};

use super::board::ThumbnailCache;
use super::theme;
use super::widgets::{self, ButtonStyle, PushButton};
use crate::app::{Action, ActionState, App, AppStatus};

pub struct UiContext<'a> {
    pub app: &'a mut App,
    /// The application's status at the start of the frame.
    pub status: AppStatus,
    pub thumbnails: &'a mut ThumbnailCache,
}

pub fn format_shortcut(control: &ActionState) -> Option<String> {
    control.key.map(|chord| chord.to_string())
}

/// Returns whether `response` completes a double click that began on another button, which this one has replaced.
fn is_accidental_click(response: &Response, action: Action) -> bool {
    let id = Id::new("last button");
    let last_click = response.ctx.data(|data| data.get_temp::<(Action, Rect)>(id));
    let has_replaced = last_click.is_some_and(|(other, rect)| other != action && rect.intersects(response.rect));
    let is_accidental_click = has_replaced && (response.double_clicked() || response.triple_clicked());
    if !is_accidental_click {
        response.ctx.data_mut(|data| data.insert_temp(id, (action, response.rect.shrink(1.0))));
    }
    is_accidental_click
}

impl<'a> UiContext<'a> {
    pub fn new(app: &'a mut App, thumbnails: &'a mut ThumbnailCache) -> Self {
        Self { status: app.build_status(), app, thumbnails }
    }

    /// Adds a widget that triggers `action`. It is disabled if the action is, and its tooltip includes the shortcut.
    pub fn add_action_widget(
        &mut self,
        ui: &mut Ui,
        action: Action,
        add_widget: impl FnOnce(&mut Ui, &ActionState) -> Response,
    ) -> Response {
        let control = self.app.get_action_state(action);
        let show_tooltip = |ui: &mut Ui| {
            ui.label(egui::RichText::new(control.label.trim_end_matches('…')).font(theme::make_bold_font(13.5)));
            ui.label(control.tooltip);
            if let Some(key) = format_shortcut(&control) {
                widgets::add_note(ui, format!("Key: {key}"));
            }
        };
        let response = ui.add_enabled(control.enabled, |ui: &mut Ui| add_widget(ui, &control));
        let response = response.on_hover_ui(show_tooltip).on_disabled_hover_ui(show_tooltip);
        if response.clicked() && !is_accidental_click(&response, action) {
            self.app.dispatch_action(action);
        }
        response
    }

    /// Adds a button for each of `actions`, two per row. A button that needs more than half the width gets a full row.
    pub fn add_buttons(&mut self, ui: &mut Ui, actions: &[Action], primary: Option<Action>) {
        let half_width = widgets::compute_column_width(ui, 2);
        let full_width = ui.available_width();
        let make_button = |action, control: &ActionState| {
            let style = if Some(action) == primary {
                ButtonStyle::Primary
            } else {
                ButtonStyle::Normal.select_if(control.selected)
            };
            PushButton {
                label: control.label.clone(),
                key: Some(format_shortcut(control).unwrap_or_default()),
                style,
                width: None,
            }
        };
        let mut remaining = actions;
        while !remaining.is_empty() {
            let fits = |&action: &Action| {
                PushButton::new(self.app.get_action_state(action).label).measure_width(ui) <= half_width
            };
            let row;
            (row, remaining) =
                remaining.split_at(if remaining.len() > 1 && remaining[..2].iter().all(fits) { 2 } else { 1 });
            let width = if row.len() == 2 { half_width } else { full_width };
            ui.horizontal(|ui| {
                for &action in row {
                    self.add_action_widget(ui, action, |ui, control| {
                        ui.add(make_button(action, control).with_width(width))
                    });
                }
            });
        }
    }

    pub fn add_switch(&mut self, ui: &mut Ui, action: Action) {
        self.add_action_widget(ui, action, |ui, control| {
            widgets::add_switch(ui, &control.label, format_shortcut(control), control.selected)
        });
    }

    pub fn add_chip(&mut self, ui: &mut Ui, action: Action) {
        self.add_action_widget(ui, action, |ui, control| widgets::add_chip(ui, &control.label, control.selected));
    }

    pub fn add_icon_button(&mut self, ui: &mut Ui, action: Action, icon: &str, width: f32) {
        self.add_action_widget(ui, action, |ui, control| {
            let style = ButtonStyle::Flat.select_if(control.selected);
            let response = style.allocate_button(ui, vec2(width, theme::CONTROL_HEIGHT));
            ui.painter().text(
                response.rect.center(),
                egui::Align2::CENTER_CENTER,
                icon,
                theme::make_regular_font(14.0),
                style.get_text_colour(),
            );
            response
        });
    }

    /// Adds a tile for `action`. A single-character shortcut is displayed in its corner.
    pub fn add_tile(
        &mut self,
        ui: &mut Ui,
        action: Action,
        size: Vec2,
        label: Option<&str>,
        draw_icon: impl FnOnce(&Painter, Pos2, Color32),
    ) {
        self.add_action_widget(ui, action, |ui, control| {
            let response = widgets::add_tile(
                ui,
                size,
                ButtonStyle::Flat.select_if(control.selected),
                label.unwrap_or(&control.label),
                draw_icon,
            );
            let key = format_shortcut(control).filter(|key| key.len() == 1).unwrap_or_default();
            let corner = response.rect.shrink2(vec2(5.0, 3.0));
            widgets::draw_text(
                ui.painter(),
                corner,
                egui::Align2::RIGHT_TOP,
                &key,
                theme::make_regular_font(11.0),
                theme::MUTED,
            );
            response
        });
    }

    /// Returns those of `actions` that the current game supports.
    pub fn filter_available(&self, actions: impl IntoIterator<Item = Action>) -> Vec<Action> {
        let menus = self.app.build_menus();
        actions.into_iter().filter(|action| menus.iter().any(|menu| menu.actions.contains(action))).collect()
    }
}
