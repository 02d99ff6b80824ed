//! Shows the bot's analysis: the lead and the best moves. Hovering over a move previews its variation.

use egui::{Align2, Color32, Id, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::window::context::UiContext;
use crate::window::theme::{self, make_bold_font, make_regular_font};
use crate::window::widgets::{self, draw_text};

pub fn show_analysis(ui: &mut Ui, cx: &mut UiContext) {
    let Some(analysis) = &cx.status.analysis else { return };
    let mut hovered_index = None;
    widgets::add_card(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), 18.0));
        let summary = format!("{}   {}", analysis.lead, analysis.win_probability);
        let text_rect =
            draw_text(ui.painter(), row, Align2::LEFT_CENTER, summary.trim(), make_bold_font(14.0), theme::TEXT);
        let remaining_rect = row.with_min_x(text_rect.right() + 6.0);
        draw_text(
            ui.painter(),
            remaining_rect,
            Align2::RIGHT_CENTER,
            &analysis.depth,
            make_regular_font(11.5),
            theme::MUTED,
        );
        let (_, bar) = ui.allocate_space(vec2(ui.available_width(), 7.0));
        ui.painter().rect_filled(bar, 3, theme::TEXT);
        ui.painter().rect_filled(bar.split_left_right_at_fraction(analysis.black_win_probability).0, 3, Color32::BLACK);
        ui.painter().rect_stroke(bar, 3, Stroke::new(1.0_f32, theme::FAINT), StrokeKind::Outside);
        // The grid always has two rows, so that the widgets below do not shift as candidates arrive.
        let (_, grid) = ui.allocate_space(vec2(ui.available_width(), 44.0));
        let size = grid.size() / 2.0;
        for (index, candidate) in analysis.moves.iter().enumerate() {
            let cell = egui::Rect::from_min_size(grid.min + size * vec2((index % 2) as f32, (index / 2) as f32), size);
            if ui.interact(cell, Id::new(("candidate", index)), Sense::hover()).hovered() {
                ui.painter().rect_filled(cell, 5, theme::HOVERED);
                hovered_index = Some(index);
            }
            let painter = ui.painter();
            let badge = cell.left_center() + vec2(10.0, 0.0);
            painter.circle_filled(badge, 8.5, theme::to_colour32(candidate.colour));
            painter.text(badge, Align2::CENTER_CENTER, &candidate.letter, make_bold_font(11.5), Color32::WHITE);
            let label_rect = cell.with_min_x(badge.x + 13.0).with_max_x(cell.right() - 8.0);
            draw_text(
                painter,
                label_rect,
                Align2::LEFT_CENTER,
                &candidate.move_name,
                make_regular_font(12.5),
                theme::TEXT,
            );
            draw_text(
                painter,
                label_rect,
                Align2::RIGHT_CENTER,
                &candidate.value,
                make_regular_font(12.0),
                theme::MUTED,
            );
        }
    });
    let previous_index = ui
        .data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(Id::new("pointed candidate")), hovered_index));
    if previous_index != hovered_index {
        cx.app.hover_candidate(hovered_index);
    }
}
