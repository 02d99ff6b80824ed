//! Draws temporary notices and questions. They overlay the side panel, so that they never hide a stone.

use egui::{Align2, Area, Color32, Context, Frame, Id, Order, Rect, RichText, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::context::UiContext;
use super::theme;
use super::widgets::{self, ButtonStyle, PushButton};
use crate::app::{ConfirmationPrompt, Notice, PromptAnswer};

const PRIVATE_BORDER_COLOUR: Color32 = Color32::from_rgb(0x6f, 0xb4, 0xf2);
const PADDING: Vec2 = vec2(12.0, 8.0);

/// Draws a border around `board_rect` to show that it displays a private position, not the game's.
pub fn draw_private_border(context: &Context, board_rect: Rect) {
    let painter = context.layer_painter(egui::LayerId::background());
    painter.rect_stroke(board_rect.shrink(2.0), 8, Stroke::new(2.0_f32, PRIVATE_BORDER_COLOUR), StrokeKind::Inside);
}

/// Stacks `notices` upwards from the bottom of `area`. They are drawn below dialogs and questions, and do not
/// intercept clicks.
pub fn draw_notices<'a>(context: &Context, area: Rect, notices: impl DoubleEndedIterator<Item = &'a Notice>) {
    let painter = context.layer_painter(get_notice_layer());
    let mut bottom = area.bottom();
    for notice in notices.rev() {
        let text = widgets::truncate_for_layout(&notice.text).into();
        let galley = painter.layout(text, theme::make_regular_font(13.5), theme::TEXT, area.width() - 2.0 * PADDING.x);
        let rect = area.with_max_y(bottom).with_min_y(bottom - galley.size().y - 2.0 * PADDING.y);
        let (fill, border_colour) = if notice.is_warning {
            (theme::WARNING_BACKGROUND, theme::DANGER)
        } else {
            (theme::SELECTED, theme::ACCENT)
        };
        painter.add(theme::SHADOW.as_shape(rect, 9));
        painter.rect(rect, 9, fill, Stroke::new(1.0_f32, border_colour.gamma_multiply(0.5)), StrokeKind::Inside);
        painter.galley(rect.min + PADDING, galley, theme::TEXT);
        bottom = rect.top() - 6.0;
    }
}

/// Shows the pending question, if any, over the panel's buttons, because it must be answered next.
pub fn show_question(context: &Context, area: Rect, cx: &mut UiContext) {
    let Some(question) = cx.status.question.clone() else { return };
    let card = Area::new(Id::new("question")).pivot(Align2::LEFT_TOP).fixed_pos(area.min + vec2(0.0, 138.0));
    card.order(Order::Foreground).show(context, |ui| {
        let frame = Frame::new().fill(theme::DIALOG).corner_radius(10).shadow(theme::SHADOW).inner_margin(13);
        frame.stroke(Stroke::new(1.5_f32, theme::ACCENT)).show(ui, |ui| {
            ui.set_width(area.width() - 29.0);
            show_question_content(ui, cx, &question);
        });
    });
}

fn show_question_content(ui: &mut Ui, cx: &mut UiContext, question: &ConfirmationPrompt) {
    ui.vertical(|ui| {
        ui.set_min_height(70.0);
        ui.add(egui::Label::new(RichText::new(&question.text).size(15.0)).wrap());
    });
    let keys = if question.is_local { ["Enter", "Esc"] } else { ["Y", "N"] };
    let answers = [
        (PromptAnswer::Yes, question.yes_label, ButtonStyle::Primary),
        (PromptAnswer::No, question.no_label, ButtonStyle::Normal),
    ];
    for ((answer, label, style), key) in answers.into_iter().zip(keys) {
        let width = Some(ui.available_width());
        if ui.add(PushButton { label: label.into(), key: Some(key.into()), style, width }).clicked() {
            cx.app.answer_prompt(answer);
        }
    }
}

pub fn get_notice_layer() -> egui::LayerId {
    egui::LayerId::new(Order::Middle, Id::new("notices"))
}
