//! Shows the score as a table, with a row for each colour and a column for each component.

use egui::{Align2, Rect, Ui, vec2};

use crate::rules::Colour;
use crate::window::context::UiContext;
use crate::window::theme::{self, make_bold_font, make_regular_font};
use crate::window::widgets::{self, draw_text};

const ROW_HEIGHT: f32 = 20.0;
const STONE_COLUMN_WIDTH: f32 = 30.0;

pub fn show_score_table(ui: &mut Ui, cx: &UiContext) {
    let Some(parts) = &cx.status.score_columns else { return };
    let (_, card) = ui.allocate_space(vec2(ui.available_width(), 3.0 * ROW_HEIGHT + 10.0));
    let painter = ui.painter();
    let table = card.shrink2(vec2(12.0, 5.0));
    painter.rect_filled(card, 9, theme::CARD);
    let width = (table.width() - STONE_COLUMN_WIDTH) / parts.len() as f32;
    let get_cell_rect = |column: usize, row: usize| {
        Rect::from_min_size(
            table.min + vec2(STONE_COLUMN_WIDTH + width * column as f32, ROW_HEIGHT * row as f32),
            vec2(width, ROW_HEIGHT),
        )
    };
    for (row, colour) in (1..).zip(Colour::BOTH) {
        widgets::draw_stone(
            painter,
            get_cell_rect(0, row).left_center() - vec2(STONE_COLUMN_WIDTH - 8.0, 0.0),
            7.0,
            colour,
        );
    }
    for (column, part) in parts.iter().enumerate() {
        draw_text(
            painter,
            get_cell_rect(column, 0),
            Align2::RIGHT_CENTER,
            part.name,
            make_regular_font(11.5),
            theme::MUTED,
        );
        let font = if column + 1 == parts.len() { make_bold_font(14.0) } else { make_regular_font(13.5) };
        for (row, colour) in (1..).zip(Colour::BOTH) {
            draw_text(
                painter,
                get_cell_rect(column, row),
                Align2::RIGHT_CENTER,
                &part.points[colour],
                font.clone(),
                theme::TEXT,
            );
        }
    }
}
