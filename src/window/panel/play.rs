//! Shows the Play tab: the players or the lesson, the currently relevant actions, and the chat.

use egui::{Align, Layout, RichText, Ui};
use egui_phosphor::regular as icons;

use super::chat::{self, ChatPanel};
use super::{add_scroll_area, analysis, line, players, score_table, status};
use crate::app::{Action, DialogPage, LessonStatus};
use crate::game::GamePhase;
use crate::window::context::UiContext;
use crate::window::{theme, widgets};

pub fn show_play_tab(ui: &mut Ui, cx: &mut UiContext, chat: &mut ChatPanel) {
    if let Some(status) = cx.status.lesson.clone() {
        return add_scroll_area(ui, "lesson", |ui| {
            show_lesson(ui, &status, cx);
            show_action_buttons(ui, cx);
            // The error goes below the buttons, so that it does not shift them.
            if let Some(error) = &status.failure_text {
                widgets::add_error_label(ui, error);
            }
            if cx.status.line.is_some() {
                line::show_line_controls(ui, cx);
            }
        });
    }
    status::show_title(ui, cx);
    players::draw_player_cards(ui, cx);
    status::show_status(ui, cx, 2);
    show_action_buttons(ui, cx);
    score_table::show_score_table(ui, cx);
    if cx.status.connection.is_some() {
        return chat.show(ui, cx);
    }
    add_scroll_area(ui, "play", |ui| {
        analysis::show_analysis(ui, cx);
        if let Some(verdict) = cx.status.review.assessment.as_ref().filter(|_| cx.status.result_text.is_none()) {
            widgets::add_card(ui, |ui| ui.label(verdict));
        }
        if let Some(adaptive_strength) = &cx.status.adaptive_strength {
            widgets::add_note(ui, format!("{}  {adaptive_strength}", icons::STEPS));
        }
        let comment = &cx.status.review.comment;
        if !comment.is_empty() {
            widgets::add_card(ui, |ui| ui.label(RichText::new(widgets::truncate_for_layout(comment)).size(13.0)));
        }
    });
}

fn show_lesson(ui: &mut Ui, status: &LessonStatus, cx: &UiContext) {
    widgets::add_card(ui, |ui| {
        ui.set_min_height(210.0);
        ui.horizontal(|ui| {
            widgets::add_note(ui, &status.progress);
            if status.is_solved {
                let solved = RichText::new(format!("{} Solved", icons::CHECK_CIRCLE)).color(theme::SUCCESS);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(solved));
            }
        });
        ui.label(RichText::new(&status.title).font(theme::make_bold_font(18.0)));
        ui.label(&status.text);
        let count = cx.status.score.as_ref().map(|count| format!("Score: {count}"));
        for line in [&cx.status.prompt, &count].into_iter().flatten() {
            ui.label(RichText::new(line).size(13.0).color(theme::ACCENT));
        }
    });
}

fn show_action_buttons(ui: &mut Ui, cx: &mut UiContext) {
    let mut actions = cx.status.next_actions.clone();
    // The chat panel shows this action, so that the other buttons do not shift under the pointer.
    let has_message_action = actions.extract_if(.., |action| chat::is_message_action(*action)).count() > 0;
    let status = &cx.status;
    let is_unsolved = status.lesson.as_ref().is_some_and(|lesson| !lesson.is_solved);
    let is_primary = |action: &Action| match action {
        Action::NextLesson => !is_unsolved,
        Action::PlayComputer => status.lesson.is_some(),
        action => {
            matches!(action, Action::AcceptCount | Action::Rematch | Action::Cancel | Action::Open(DialogPage::NewGame))
        }
    };
    let primary = actions.iter().copied().find(is_primary).filter(|_| !has_message_action);
    let is_in_progress =
        status.phase == GamePhase::Playing && status.review.is_at_head && !actions.contains(&Action::PauseBots);
    if is_in_progress && cx.status.lesson.is_none() && cx.status.connection.is_none() && !cx.status.is_private {
        actions.insert(
            actions.iter().position(|&action| action == Action::Resign).unwrap_or(actions.len()),
            Action::Analyse,
        );
    }
    cx.add_buttons(ui, &actions, primary);
}
