//! Shows the Review tab: the evaluation graph, the mistakes, the game tree, the comment and the mark tools.

use egui::{Align2, RichText, Ui, vec2};
use egui_phosphor::regular as icons;

use super::comment::CommentEditor;
use super::{add_footer, add_scroll_area, analysis, graph, players, score_table, status, tree};
use crate::app::{Action, Activity, MarkTool, Tool};
use crate::record::NodeId;
use crate::window::context::UiContext;
use crate::window::theme;
use crate::window::widgets::{self, ButtonStyle};

const MAX_MISTAKE_BUTTONS: usize = 6;

#[derive(Default)]
pub struct ReviewTab {
    pub comment: CommentEditor,
    /// The node that the tree was last scrolled to, and the tree's width at that time.
    last_scroll_target: Option<(NodeId, f32)>,
}

impl ReviewTab {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut UiContext, has_study: bool) {
        // Height beyond that of the smallest window is divided among the tree, the graph and the comment.
        let spare_height = (ui.available_height() - 550.0).clamp(0.0, 240.0);
        add_footer(ui, "notes", |ui| {
            if !has_study {
                self.show_tree(ui, cx, 2 + (spare_height / 80.0) as usize);
                let has_text = !cx.status.review.comment.is_empty();
                self.comment.show(ui, cx, if has_text { 66.0 + spare_height / 3.0 } else { 31.0 });
            }
            show_mark_tools(ui, cx);
        });
        players::draw_compact_cards(ui, cx);
        match &cx.status.review.assessment {
            Some(verdict) if cx.status.result_text.is_none() => show_verdict_card(ui, verdict),
            _ => status::show_status(ui, cx, 2),
        }
        if !has_study {
            graph::show_graph(ui, cx, 76.0 + spare_height / 3.0);
        }
        add_scroll_area(ui, "review", |ui| {
            show_mistakes(ui, cx);
            show_action_buttons(ui, cx);
            analysis::show_analysis(ui, cx);
            if let Some(warning) = &cx.status.review.import_warning {
                widgets::add_error_label(ui, warning);
            }
            if cx.status.analysis.is_none() {
                score_table::show_score_table(ui, cx);
            }
            if cx.status.result_text.is_some()
                && let Some(adaptive_strength) = &cx.status.adaptive_strength
            {
                widgets::add_note(ui, adaptive_strength);
            }
        });
    }

    /// Shows the study column, which a wide window displays beside the panel regardless of `current_tab`.
    pub fn show_study_column(&mut self, ui: &mut Ui, cx: &mut UiContext, current_tab: Activity) {
        let is_graph_visible =
            current_tab == Activity::Review || cx.status.analysis.is_some() || cx.status.result_text.is_some();
        let height = ui.available_height();
        widgets::add_heading(ui, "How the game went");
        // The graph is hidden by default, because it would reveal the evaluation of a game in progress.
        if is_graph_visible {
            graph::show_graph(ui, cx, 0.3 * height);
        } else {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 0.3 * height));
            graph::draw_placeholder(ui.painter(), rect, "Shown in Review, or while you analyse");
        }
        widgets::add_heading(ui, "Moves and variations");
        self.show_tree(ui, cx, (height / 70.0) as usize);
        widgets::add_heading(ui, "Comment");
        self.comment.show(ui, cx, (ui.available_height() - 8.0).min(240.0));
    }

    fn show_tree(&mut self, ui: &mut Ui, cx: &mut UiContext, row_count: usize) {
        let scroll_target = (cx.status.review.node, ui.available_width());
        tree::show_tree(ui, cx, self.last_scroll_target.replace(scroll_target) != Some(scroll_target), row_count);
    }
}

/// Shows `verdict` in a card that replaces the status headline and has the same height.
fn show_verdict_card(ui: &mut Ui, verdict: &str) {
    widgets::add_card(ui, |ui| {
        ui.set_min_height(45.0);
        ui.label(RichText::new(verdict).size(13.5));
    });
}

fn show_action_buttons(ui: &mut Ui, cx: &mut UiContext) {
    use Action::*;
    let is_play_action = |action: &Action| matches!(action, Pass | Undo | Hint | Resign | EndNow | NextLesson);
    let next = &cx.status.next_actions;
    let has_mistakes = !cx.app.list_mistakes().is_empty();
    let mut actions = vec![Analyse];
    let is_needed =
        |action: &&Action| !matches!(action, FindMistakes | Analyse | NextMistake) && !is_play_action(action);
    let extra_actions = next.iter().filter(is_needed);
    actions.push(if has_mistakes && cx.status.review.progress.is_none() { NextMistake } else { FindMistakes });
    // The analysis card takes the space of one row of two buttons.
    actions.extend(extra_actions.take(if cx.status.analysis.is_some() { 2 } else { 4 }));
    let primary = [Follow, RetryMistake].into_iter().find(|action| next.contains(action)).unwrap_or(NextMistake);
    cx.add_buttons(ui, &actions, Some(primary));
}

fn show_mark_tools(ui: &mut Ui, cx: &mut UiContext) {
    let get_icon = |mark| match mark {
        MarkTool::Letter => "A",
        MarkTool::Triangle => icons::TRIANGLE,
        MarkTool::Square => icons::SQUARE,
        MarkTool::Circle => icons::CIRCLE,
        MarkTool::Cross => icons::X,
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (_, label) = ui.allocate_space(vec2(40.0, theme::CONTROL_HEIGHT));
        widgets::draw_text(
            ui.painter(),
            label,
            Align2::LEFT_CENTER,
            "Mark",
            theme::make_regular_font(12.5),
            theme::MUTED,
        );
        for mark in MarkTool::ALL {
            cx.add_icon_button(ui, Action::Tool(Tool::Mark(mark)), get_icon(mark), 32.0);
        }
        ui.add_space((ui.available_width() - 64.0).max(0.0));
        cx.add_icon_button(ui, Action::Promote, icons::ARROW_LINE_UP, 32.0);
        cx.add_icon_button(ui, Action::DeleteVariation, icons::TRASH, 32.0);
    });
}

/// Shows a row of buttons for the mistakes, the most severe first, each with its move number, colour and cost.
fn show_mistakes(ui: &mut Ui, cx: &mut UiContext) {
    let mut mistakes = cx.app.list_mistakes();
    if mistakes.is_empty() {
        return;
    }
    mistakes.truncate(MAX_MISTAKE_BUTTONS);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = vec2(widgets::compute_column_width(ui, mistakes.len().max(4)), 34.0);
        for mistake in mistakes {
            let style = ButtonStyle::Normal.select_if(mistake.node == cx.status.review.node);
            let response = style.allocate_button(ui, size);
            let painter = ui.painter();
            let (upper, lower) = response.rect.shrink(2.0).split_top_bottom_at_fraction(0.5);
            let number_rect = widgets::draw_text(
                painter,
                upper.translate(vec2(6.0, 0.0)),
                Align2::CENTER_CENTER,
                &mistake.index.to_string(),
                theme::make_regular_font(12.0),
                style.get_text_colour(),
            );
            widgets::draw_stone(painter, number_rect.left_center() - vec2(8.0, 0.0), 4.5, mistake.colour);
            widgets::draw_text(
                painter,
                lower,
                Align2::CENTER_CENTER,
                &mistake.loss_text,
                theme::make_bold_font(12.0),
                theme::DANGER,
            );
            let details = [mistake.span_text, mistake.explanation_text].into_iter().flatten().collect::<Vec<_>>();
            let tooltip = format!("{} {}\n{}", mistake.colour, mistake.title, details.join("\n"));
            if response.on_hover_text(tooltip.trim()).clicked() {
                cx.app.go_to_node(mistake.node);
            }
        }
    });
}
