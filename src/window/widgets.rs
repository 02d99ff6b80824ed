//! Provides custom buttons, switches and labels, which do not depend on the game's state.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Response, RichText, Sense, Stroke, StrokeKind, Ui, Vec2,
    Widget, vec2,
};

use super::theme::{self, CONTROL_HEIGHT, make_bold_font, make_regular_font};
use crate::app::forms::StatusIndicator;
use crate::rules::Colour;
use crate::sanitize::sanitize_char;

const PADDING: f32 = 10.0;
const SHORTCUT_FONT_SIZE: f32 = 11.5;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ButtonStyle {
    #[default]
    Normal,
    /// The style of the most likely next action.
    Primary,
    Selected,
    /// A style with a transparent background unless the button is hovered.
    Flat,
}

impl ButtonStyle {
    pub fn select_if(self, is_selected: bool) -> Self {
        if is_selected { ButtonStyle::Selected } else { self }
    }

    pub fn get_text_colour(self) -> Color32 {
        match self {
            ButtonStyle::Primary => theme::ON_ACCENT,
            ButtonStyle::Selected => theme::ACCENT,
            ButtonStyle::Normal | ButtonStyle::Flat => theme::TEXT,
        }
    }

    /// Allocates a clickable area of `size`, and paints its background in this style.
    pub fn allocate_button(self, ui: &mut Ui, size: Vec2) -> Response {
        let response = ui.allocate_response(size, Sense::click());
        let fill = match (self, response.hovered() && !response.is_pointer_button_down_on()) {
            (ButtonStyle::Primary, false) => theme::ACCENT,
            (ButtonStyle::Primary, true) => theme::ACCENT.lerp_to_gamma(Color32::WHITE, 0.2),
            (ButtonStyle::Selected, _) => theme::SELECTED,
            (ButtonStyle::Normal, false) | (ButtonStyle::Flat, true) => theme::CONTROL,
            (ButtonStyle::Normal, true) => theme::HOVERED,
            (ButtonStyle::Flat, false) => Color32::TRANSPARENT,
        };
        let focus_ring = if response.has_focus() { Stroke::new(1.5_f32, theme::TEXT) } else { Stroke::NONE };
        ui.painter().rect(response.rect, theme::CORNER_RADIUS, fill, focus_ring, StrokeKind::Inside);
        response
    }
}

/// A button. If `key` is set, the label is left-aligned, and the shortcut is displayed on the right if it fits.
#[derive(Default)]
pub struct PushButton {
    pub label: String,
    pub key: Option<String>,
    pub style: ButtonStyle,
    pub width: Option<f32>,
}

impl PushButton {
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn with_style(self, style: ButtonStyle) -> Self {
        Self { style, ..self }
    }

    pub fn with_width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn measure_width(&self, ui: &Ui) -> f32 {
        let width = |text: &str, font| lay_out_line(ui.painter(), text, font, f32::INFINITY).size().x;
        let key = self
            .key
            .as_ref()
            .filter(|key| !key.is_empty())
            .map_or(0.0, |key| width(key, make_regular_font(SHORTCUT_FONT_SIZE)) + 6.0);
        width(&self.label, make_regular_font(14.0)) + key + 2.0 * PADDING
    }
}

impl Widget for PushButton {
    fn ui(self, ui: &mut Ui) -> Response {
        let natural_width = self.measure_width(ui);
        let response = self.style.allocate_button(ui, vec2(self.width.unwrap_or(natural_width), CONTROL_HEIGHT));
        let inner = response.rect.shrink2(vec2(PADDING, 0.0));
        let foreground = self.style.get_text_colour();
        let painter = ui.painter();
        let fits = natural_width <= response.rect.width() + 0.5;
        match self.key.map(|key| if fits { key } else { String::new() }) {
            Some(key) => {
                let is_centred = self.style == ButtonStyle::Primary && response.rect.width() > natural_width + 80.0;
                draw_text(
                    painter,
                    inner.expand(1.0),
                    if is_centred { Align2::CENTER_CENTER } else { Align2::LEFT_CENTER },
                    &self.label,
                    make_regular_font(14.0),
                    foreground,
                );
                painter.text(
                    inner.right_center(),
                    Align2::RIGHT_CENTER,
                    key,
                    make_regular_font(SHORTCUT_FONT_SIZE),
                    foreground.gamma_multiply(0.55),
                );
            }
            None => {
                _ = draw_text(
                    painter,
                    response.rect.shrink(2.0),
                    Align2::CENTER_CENTER,
                    &self.label,
                    make_regular_font(14.0),
                    foreground,
                )
            }
        }
        response
    }
}

fn lay_out_line(painter: &Painter, text: &str, font: FontId, width: f32) -> Arc<Galley> {
    // Only a prefix is laid out, because a megabyte of text would stall the frame.
    let prefix = text.chars().take(300).map(sanitize_char).collect();
    let job = LayoutJob::simple_singleline(prefix, font, Color32::PLACEHOLDER);
    painter.layout_job(LayoutJob { wrap: TextWrapping::truncate_at_width(width), ..job })
}

/// Draws one line of `text`, truncated to the width of `rect`, and returns the rectangle that it occupies.
pub fn draw_text(painter: &Painter, rect: Rect, align: Align2, text: &str, font: FontId, colour: Color32) -> Rect {
    let galley = lay_out_line(painter, text, font, rect.width());
    let text_rect = align.align_size_within_rect(galley.size(), rect);
    painter.galley(text_rect.min, galley, colour);
    text_rect
}

/// Draws like [`draw_text`], but first reduces the font size, down to about 10 points, until `text` fits.
pub fn draw_fitted_text(
    painter: &Painter,
    rect: Rect,
    align: Align2,
    text: &str,
    mut font: FontId,
    foreground: Color32,
) -> Rect {
    while font.size > 10.5 && lay_out_line(painter, text, font.clone(), f32::INFINITY).size().x > rect.width() {
        font.size -= 1.0;
    }
    draw_text(painter, rect, align, text, font, foreground)
}

/// Adds a button with an icon above `label`. `draw_picture` receives the icon's centre and the foreground colour.
pub fn add_tile(
    ui: &mut Ui,
    size: Vec2,
    style: ButtonStyle,
    label: &str,
    draw_picture: impl FnOnce(&Painter, Pos2, Color32),
) -> Response {
    let response = style.allocate_button(ui, size);
    let (top, bottom) = response.rect.split_top_bottom_at_y(response.rect.center().y + 5.0);
    draw_picture(ui.painter(), top.center_bottom() - vec2(0.0, 12.0), style.get_text_colour());
    let foreground = if style == ButtonStyle::Selected { style.get_text_colour() } else { theme::MUTED };
    draw_fitted_text(ui.painter(), bottom, Align2::CENTER_TOP, label, make_regular_font(11.5), foreground);
    response
}

pub fn draw_icon(painter: &Painter, position: Pos2, icon: &str, foreground: Color32) {
    painter.text(position, Align2::CENTER_CENTER, icon, make_regular_font(17.0), foreground);
}

/// Adds a full-width row with a toggle switch, `label` and an optional shortcut.
pub fn add_switch(ui: &mut Ui, label: &str, key: Option<String>, is_on: bool) -> Response {
    let response = ButtonStyle::Flat.allocate_button(ui, vec2(ui.available_width(), 26.0));
    let inner = response.rect.shrink2(vec2(6.0, 0.0));
    let painter = ui.painter();
    let track = Align2::LEFT_CENTER.align_size_within_rect(vec2(26.0, 15.0), inner);
    let (track_colour, knob, shift) =
        if is_on { (theme::ACCENT, theme::ON_ACCENT, 5.5) } else { (theme::HOVERED, theme::MUTED, -5.5) };
    painter.rect_filled(track, 8, track_colour);
    painter.circle_filled(track.center() + vec2(shift, 0.0), 5.0, knob);
    draw_text(
        painter,
        inner.with_min_x(track.right() + 9.0),
        Align2::LEFT_CENTER,
        label,
        make_regular_font(14.0),
        theme::TEXT,
    );
    draw_text(
        painter,
        inner,
        Align2::RIGHT_CENTER,
        &key.unwrap_or_default(),
        make_regular_font(SHORTCUT_FONT_SIZE),
        theme::MUTED,
    );
    response
}

/// Returns the width of each of `column_count` equal columns in the available width, excluding the spacing.
pub fn compute_column_width(ui: &Ui, column_count: usize) -> f32 {
    ((ui.available_width() + ui.spacing().item_spacing.x) / column_count as f32 - ui.spacing().item_spacing.x).floor()
}

/// Fills the row with mutually exclusive `buttons`, and returns the index of the one that was clicked, if any.
pub fn add_option_group(ui: &mut Ui, selected_index: Option<usize>, buttons: Vec<PushButton>) -> Option<usize> {
    ui.spacing_mut().item_spacing.x = 4.0;
    let widths: Vec<_> = buttons.iter().map(|button| button.measure_width(ui)).collect();
    let equal_width = compute_column_width(ui, buttons.len());
    let spare_width = equal_width - widths.iter().sum::<f32>() / buttons.len() as f32;
    let are_equal = widths.iter().all(|&width| width <= equal_width);
    let mut clicked = None;
    for (index, (button, natural_width)) in buttons.into_iter().zip(widths).enumerate() {
        let button = button.with_width(if are_equal { equal_width } else { natural_width + spare_width });
        if ui.add(button.with_style(ButtonStyle::Normal.select_if(selected_index == Some(index)))).clicked() {
            clicked = Some(index);
        }
    }
    clicked
}

pub fn add_status_indicator(ui: &mut Ui, indicator: StatusIndicator, text: &str) {
    let colour = match indicator {
        StatusIndicator::Connected => theme::SUCCESS,
        StatusIndicator::Waiting => theme::ACCENT,
        StatusIndicator::Disconnected => theme::DANGER,
    };
    ui.horizontal(|ui| {
        let (_, rect) = ui.allocate_space(Vec2::splat(10.0));
        ui.painter().circle_filled(rect.center(), 4.5, colour);
        ui.label(RichText::new(text).font(make_bold_font(14.0)));
    });
}

/// Adds one tab of a tab bar, which is underlined in the accent colour if `is_open`.
pub fn add_tab(ui: &mut Ui, width: f32, title: &str, is_open: bool) -> Response {
    let response = ui.allocate_response(vec2(width, CONTROL_HEIGHT), Sense::click());
    let rect = response.rect;
    let is_highlighted = is_open || response.hovered() || response.has_focus();
    let font = if is_open { make_bold_font(14.0) } else { make_regular_font(14.0) };
    draw_text(
        ui.painter(),
        rect,
        Align2::CENTER_CENTER,
        title,
        font,
        if is_highlighted { theme::TEXT } else { theme::MUTED },
    );
    let (thickness, foreground) = if is_open { (2.0, theme::ACCENT) } else { (1.0, theme::BORDER) };
    ui.painter().rect_filled(rect.with_min_y(rect.bottom() - thickness), 0, foreground);
    response
}

pub fn add_tabs<T: PartialEq + Copy>(ui: &mut Ui, selected: &mut T, tabs: &[(T, &str)]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let width = compute_column_width(ui, tabs.len());
        for &(value, title) in tabs {
            if add_tab(ui, width, title, value == *selected).clicked() {
                *selected = value;
            }
        }
    });
    ui.add_space(2.0);
}

/// Adds a compact toggle button.
pub fn add_chip(ui: &mut Ui, label: &str, is_on: bool) -> Response {
    let style = ButtonStyle::Normal.select_if(is_on);
    let font = make_regular_font(13.0);
    let width = lay_out_line(ui.painter(), label, font.clone(), f32::INFINITY).size().x;
    let response = style.allocate_button(ui, vec2(width + 16.0, 26.0));
    draw_text(ui.painter(), response.rect, Align2::CENTER_CENTER, label, font, style.get_text_colour());
    response
}

/// Adds a chip that opens a popup, which stays open until the user clicks outside it.
pub fn add_drop_down(ui: &mut Ui, label: &str, add_contents: impl FnOnce(&mut Ui)) {
    let button = add_chip(ui, &format!("{label} {}", egui_phosphor::regular::CARET_DOWN), false);
    let popup = egui::Popup::from_toggle_button_response(&button).id(egui::Id::new(label));
    // Any other alignment would cover the edge of the board.
    let popup = popup.align(egui::RectAlign::TOP_START).align_alternatives(&[]);
    popup.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(230.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        add_contents(ui);
    });
}

pub fn add_card<T>(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> T) {
    egui::Frame::new().fill(theme::CARD).corner_radius(9).inner_margin(vec2(11.0, 8.0)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        add_contents(ui)
    });
}

/// Returns at most the first 20,000 bytes of `text`, which is short enough to lay out in every frame.
pub fn truncate_for_layout(text: &str) -> &str {
    &text[..text.floor_char_boundary(20_000)]
}

/// Adds a clickable list row with `title`, and with `detail` on a second line unless that is empty.
pub fn add_list_item(ui: &mut Ui, style: ButtonStyle, title: &str, detail: &str) -> Response {
    let response =
        style.allocate_button(ui, vec2(ui.available_width(), if detail.is_empty() { CONTROL_HEIGHT } else { 46.0 }));
    let inner = response.rect.shrink2(vec2(PADDING, 5.0));
    draw_text(ui.painter(), inner, Align2::LEFT_TOP, title, make_regular_font(14.0), style.get_text_colour());
    draw_text(ui.painter(), inner, Align2::LEFT_BOTTOM, detail, make_regular_font(12.0), theme::MUTED);
    response
}

pub fn add_heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(text).font(make_bold_font(12.5)).color(theme::MUTED));
}

pub fn add_note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).size(13.0).color(theme::MUTED)).wrap());
}

pub fn add_error_label(ui: &mut Ui, error: impl ToString) {
    let mut text = error.to_string();
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    ui.add(egui::Label::new(RichText::new(text).size(13.0).color(theme::DANGER)).wrap());
}

pub fn make_text_field<'a>(text: &'a mut String, hint: &str) -> egui::TextEdit<'a> {
    let hint = RichText::new(hint).color(theme::FAINT);
    egui::TextEdit::singleline(text).hint_text(hint).margin(vec2(8.0, 6.0)).desired_width(f32::INFINITY)
}

/// Returns whether Enter was pressed in `field` in this frame.
pub fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Adds a slider that fills the available width, with `value_text` on its right.
pub fn add_slider<T: egui::emath::Numeric>(
    ui: &mut Ui,
    value: &mut T,
    range: std::ops::RangeInclusive<T>,
    value_text: &str,
) -> Response {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 84.0;
        ui.spacing_mut().interact_size.y = 18.0;
        ui.visuals_mut().widgets.inactive.bg_fill = theme::HOVERED;
        let slider = ui.add(egui::Slider::new(value, range).show_value(false).smart_aim(false));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.label(RichText::new(value_text).size(13.0))
        });
        slider
    });
    row.inner
}

/// Draws a stone icon. It has an outline, so that a black stone is visible on the dark background.
pub fn draw_stone(painter: &Painter, centre: Pos2, radius: f32, colour: Colour) {
    let (dark, light, outline) = match colour {
        Colour::Black => (Color32::from_gray(8), Color32::from_gray(78), Color32::from_gray(105)),
        Colour::White => (Color32::from_rgb(0xcf, 0xcc, 0xc4), Color32::WHITE, Color32::from_gray(200)),
    };
    painter.circle(centre, radius, dark, Stroke::new(1.0_f32, outline));
    for step in 1..10 {
        let fraction = step as f32 / 10.0;
        let highlight_centre = centre - radius * fraction * vec2(0.3, 0.38);
        painter.circle_filled(highlight_centre, radius * (1.0 - 0.9 * fraction), dark.lerp_to_gamma(light, fraction));
    }
}
