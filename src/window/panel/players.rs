//! Draws a card for each player, with the seat, adviser, prisoners and clock, and an arrow on the side to move.

use egui::{Align2, Color32, FontId, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icons;

use crate::app::{Action, DialogPage, PlayerStatus};
use crate::rules::Colour;
use crate::window::context::UiContext;
use crate::window::theme::{self, make_bold_font, make_regular_font};
use crate::window::widgets::{self, draw_fitted_text, draw_text};

pub fn draw_player_cards(ui: &mut Ui, cx: &mut UiContext) {
    for colour in Colour::BOTH {
        draw_player_card(ui, cx, colour, vec2(ui.available_width(), 48.0), 12.0, draw_full_details);
    }
}

/// Draws both players' cards in one row, with only the name, the clock and the adviser icon.
pub fn draw_compact_cards(ui: &mut Ui, cx: &mut UiContext) {
    ui.horizontal(|ui| {
        let size = vec2(widgets::compute_column_width(ui, 2), 30.0);
        for colour in Colour::BOTH {
            draw_player_card(ui, cx, colour, size, 7.0, draw_compact_details);
        }
    });
}

fn draw_player_card(
    ui: &mut Ui,
    cx: &mut UiContext,
    colour: Colour,
    size: Vec2,
    radius: f32,
    draw_details: fn(&Ui, Rect, &PlayerStatus),
) {
    let side = cx.status.sides[colour].clone();
    let is_to_move = cx.status.to_move == Some(colour);
    cx.add_action_widget(ui, Action::Open(DialogPage::Seat(colour)), |ui, _| {
        let response = draw_card_background(ui, size, is_to_move, radius / 2.0);
        let centre = response.rect.left_center() + vec2(9.0 + 1.75 * radius, 0.0);
        widgets::draw_stone(ui.painter(), centre, radius, colour);
        let rect = response.rect.with_min_x(centre.x + 1.8 * radius).with_max_x(response.rect.right() - 10.0);
        draw_details(ui, rect, &side);
        response
    });
}

fn draw_card_background(ui: &mut Ui, size: Vec2, is_to_move: bool, arrow_size: f32) -> Response {
    let response = ui.allocate_response(size, Sense::click());
    let fill = if response.hovered() { theme::CONTROL } else { theme::CARD };
    let border = if is_to_move { Stroke::new(1.0_f32, theme::ACCENT.gamma_multiply(0.6)) } else { Stroke::NONE };
    ui.painter().rect(response.rect, 9, fill, border, StrokeKind::Inside);
    if is_to_move {
        let (x, y) = (response.rect.left() + 6.0, response.rect.center().y);
        let corners = vec![pos2(x, y - arrow_size), pos2(x + 1.3 * arrow_size, y), pos2(x, y + arrow_size)];
        ui.painter().add(Shape::convex_polygon(corners, theme::ACCENT, Stroke::NONE));
    }
    response
}

fn get_clock_style(side: &PlayerStatus, size: f32) -> (FontId, Color32) {
    (make_bold_font(size), if side.is_low_on_time { theme::DANGER } else { theme::TEXT })
}

fn draw_compact_details(ui: &Ui, rect: Rect, side: &PlayerStatus) {
    let (font, foreground) = get_clock_style(side, 13.0);
    let clock = draw_text(
        ui.painter(),
        rect,
        Align2::RIGHT_CENTER,
        side.clock.as_deref().unwrap_or_default(),
        font,
        foreground,
    );
    let mut rect = rect.with_max_x(clock.left() - 2.0);
    if side.adviser.is_some() {
        let adviser_rect = draw_text(
            ui.painter(),
            rect,
            Align2::RIGHT_CENTER,
            icons::LIGHTBULB,
            make_regular_font(13.0),
            theme::ACCENT,
        );
        rect.max.x = adviser_rect.left() - 2.0;
    }
    draw_fitted_text(ui.painter(), rect, Align2::LEFT_CENTER, &side.name, make_bold_font(13.0), theme::TEXT);
}

fn draw_full_details(ui: &Ui, rect: Rect, side: &PlayerStatus) {
    let painter = ui.painter();
    let rect = rect.shrink2(vec2(0.0, 5.0));
    let score_text = side.piece_count_text.as_deref().unwrap_or_default();
    let (upper, lower) = match &side.clock {
        Some(clock) => {
            let (font, foreground) = get_clock_style(side, 15.0);
            let upper = draw_text(painter, rect, Align2::RIGHT_TOP, clock, font, foreground);
            (upper, draw_text(painter, rect, Align2::RIGHT_BOTTOM, score_text, make_regular_font(12.0), theme::MUTED))
        }
        None => {
            let upper = draw_text(
                painter,
                rect.shrink2(vec2(0.0, 1.5)),
                Align2::RIGHT_TOP,
                score_text,
                make_regular_font(13.0),
                theme::TEXT,
            );
            (upper, rect.with_min_x(rect.right()))
        }
    };
    let name_bounds = rect.with_max_x(upper.left() - 22.0);
    let name = draw_fitted_text(painter, name_bounds, Align2::LEFT_TOP, &side.name, make_bold_font(14.5), theme::TEXT);
    let (badge, foreground) = if side.has_accepted {
        (icons::CHECK_CIRCLE, theme::SUCCESS)
    } else {
        (icons::HOURGLASS_MEDIUM, theme::ACCENT)
    };
    if side.has_accepted || side.is_thinking {
        painter.text(
            name.right_center() + vec2(5.0, 0.0),
            Align2::LEFT_CENTER,
            badge,
            make_regular_font(13.0),
            foreground,
        );
    }
    let seat = match &side.adviser {
        // An adviser implies a human player, so the seat's name is omitted.
        Some(adviser) if side.is_local_human => format!("{} {adviser}", icons::LIGHTBULB),
        Some(adviser) => format!("{}  {} {adviser}", side.seat, icons::LIGHTBULB),
        None => format!("{} {}", side.seat, icons::CARET_DOWN),
    };
    draw_fitted_text(
        painter,
        rect.with_max_x(lower.left() - 6.0),
        Align2::LEFT_BOTTOM,
        &seat,
        make_regular_font(12.0),
        theme::MUTED,
    );
}
