//! Shows the game's title, the side to move, and the prompt for the next action.

use egui::{Align, Align2, Layout, RichText, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::app::{Action, DialogPage};
use crate::rules::GameKind;
use crate::window::context::UiContext;
use crate::window::theme::{self, make_bold_font, make_regular_font};
use crate::window::widgets::{self, ButtonStyle};

/// Shows the game's title as a button that opens the game information dialog.
pub fn show_title(ui: &mut Ui, cx: &mut UiContext) {
    let settings = cx.app.get_displayed_game().get_settings();
    let komi = settings.rules.get_description().is_go.then(|| format!("komi {}", settings.komi));
    let (detail, foreground) = match cx.status.is_unsaved {
        true => ("not saved".into(), theme::DANGER),
        false => (cx.status.file_name.clone().or(komi).unwrap_or_default(), theme::MUTED),
    };
    let title = cx.status.title.replace(" x ", " × ");
    cx.add_action_widget(ui, Action::Open(DialogPage::GameInfo), |ui, _| {
        let response = ButtonStyle::Flat.allocate_button(ui, vec2(ui.available_width(), 24.0));
        let row = response.rect.shrink2(vec2(4.0, 0.0));
        let painter = ui.painter();
        let title_rect =
            widgets::draw_text(painter, row, Align2::LEFT_CENTER, &title, make_bold_font(14.0), theme::TEXT);
        let remaining_rect = row.with_min_x(title_rect.right() + 10.0);
        widgets::draw_text(
            painter,
            remaining_rect,
            Align2::RIGHT_CENTER,
            &format!("{detail}  {}", icons::INFO),
            make_regular_font(12.5),
            foreground,
        );
        response
    });
}

/// Shows the status, and reserves `line_count` lines below the headline so that the buttons below do not shift.
pub fn show_status(ui: &mut Ui, cx: &UiContext, line_count: usize) {
    let status = &cx.status;
    ui.vertical(|ui| {
        ui.set_min_height(25.0 + 18.0 * line_count as f32);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if let Some(count) = status.score.as_ref().filter(|_| status.result_text.is_none()) {
                ui.label(RichText::new(count).font(make_bold_font(17.0)).color(theme::ACCENT))
                    .on_hover_text("The score, with komi");
            }
            let (size, foreground) =
                if status.result_text.is_some() { (19.0, theme::ACCENT) } else { (17.0, theme::TEXT) };
            ui.vertical(|ui| ui.label(RichText::new(&status.headline).font(make_bold_font(size)).color(foreground)));
        });
        match (&status.prompt, &status.result_text) {
            (Some(prompt), result_text) => {
                if let Some(summary) = status.review.assessment.as_ref().filter(|_| result_text.is_some()) {
                    widgets::add_note(ui, summary);
                }
                ui.label(RichText::new(prompt).size(13.0).color(theme::ACCENT));
            }
            (None, Some(_)) if let Some(verdict) = &status.review.assessment => widgets::add_note(ui, verdict),
            (None, Some(_)) if status.score_columns.is_some() => widgets::add_note(ui, "Thank you for the game."),
            (None, Some(closing)) => widgets::add_note(ui, &closing.detail),
            (None, None) if status.review.index > 0 => {
                let is_move = cx.app.get_displayed_game().record()[status.review.node].step().get_move().is_some();
                widgets::add_note(
                    ui,
                    format!("{}{}", if is_move { "Last move: " } else { "" }, status.review.move_text),
                );
            }
            (None, None) if status.to_move.is_some_and(|colour| status.sides[colour].is_local_human) => {
                widgets::add_note(
                    ui,
                    get_first_move_hint(cx.app.get_displayed_game().get_settings().rules.to_game_kind()),
                );
            }
            (None, None) => {}
        }
    });
}

fn get_first_move_hint(game: GameKind) -> &'static str {
    match game {
        GameKind::Othello => "Click where your disc flips another. The Read tab can mark those squares",
        _ => "Click the board to play",
    }
}
