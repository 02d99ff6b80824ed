//! Shows the Read tab: the result of a tactics query, the ghost tools, private variations and the overlay toggles.

use egui::{RichText, Ui};
use egui_phosphor::regular as icons;

use super::{analysis, players, score_table, status, tools};
use crate::app::{Action, Overlay, OverlayPreset, QueryKind, QuerySummary, SummaryTone, Tool};
use crate::rules::Colour::{Black, White};
use crate::window::context::UiContext;
use crate::window::widgets::{ButtonStyle, PushButton};
use crate::window::{theme, widgets};

const QUERY_TOOLS: [Tool; 5] = [
    Tool::Play,
    Tool::Query(QueryKind::Life),
    Tool::Query(QueryKind::Join),
    Tool::Query(QueryKind::Ladder),
    Tool::Dead,
];
const GHOST_ACTIONS: [Action; 6] = [
    Action::Tool(Tool::Ghost),
    Action::Tool(Tool::ColouredGhost(Black)),
    Action::Tool(Tool::ColouredGhost(White)),
    Action::FillWithGhosts,
    Action::GhostsOnLiberties,
    Action::ClearGhosts,
];
/// The overlays that are toggled often and get their own buttons. The others are preferences, listed in a drop-down.
const QUICK_OVERLAYS: [Action; 3] =
    [Action::Toggle(Overlay::BlockedArea), Action::Toggle(Overlay::Territory), Action::ShowValidMoves];

/// Shows the tab. The query result changes with the pointer, so its height is reserved to keep the widgets below still.
pub fn show_read_tab(ui: &mut Ui, cx: &mut UiContext) {
    players::draw_compact_cards(ui, cx);
    let reading = cx.status.query_summary.clone();
    ui.vertical(|ui| {
        ui.set_min_height(172.0);
        let mut actions = reading.as_ref().map(|reading| reading.actions.clone()).unwrap_or_default();
        match &reading {
            Some(reading) => show_query_result(ui, reading),
            None => {
                status::show_status(ui, cx, 2);
                if cx.app.get_displayed_game().get_settings().rules.get_description().is_go
                    && cx.status.prompt.is_none()
                {
                    widgets::add_note(ui, "Choose a question below, then click a group.");
                }
            }
        }
        if actions.is_empty() {
            actions = vec![Action::TryLine, Action::Analyse];
            let is_enabled = |action: &Action| cx.app.get_action_state(*action).enabled;
            actions.extend([Action::KeepVariation, Action::ShowGhosts].into_iter().filter(is_enabled));
        }
        cx.add_buttons(ui, &actions, None);
    });
    tools::show_tool_tiles(ui, cx, QUERY_TOOLS.map(Action::Tool));
    widgets::add_heading(ui, "Ghost stones");
    tools::show_tool_tiles(ui, cx, GHOST_ACTIONS);
    widgets::add_heading(ui, "Overlays");
    show_presets(ui, cx);
    ui.horizontal(|ui| {
        for overlay_action in cx.filter_available(QUICK_OVERLAYS) {
            cx.add_chip(ui, overlay_action);
        }
        let marker_actions =
            cx.filter_available(Overlay::ALL.map(Action::Toggle).into_iter().chain([Action::ShowCapture]));
        widgets::add_drop_down(ui, "More", |ui| {
            for marker_action in
                marker_actions.into_iter().filter(|marker_action| !QUICK_OVERLAYS.contains(marker_action))
            {
                cx.add_switch(ui, marker_action);
            }
        });
    });
    analysis::show_analysis(ui, cx);
    if cx.status.analysis.is_none() {
        score_table::show_score_table(ui, cx);
    }
}

fn show_presets(ui: &mut Ui, cx: &mut UiContext) {
    let presets = cx.filter_available(OverlayPreset::ALL.map(Action::Preset));
    if presets.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        let width = widgets::compute_column_width(ui, presets.len());
        for action in presets {
            cx.add_action_widget(ui, action, |ui, control| {
                let style = ButtonStyle::Normal.select_if(control.selected);
                ui.add(PushButton::new(&control.label).with_style(style).with_width(width))
            });
        }
    });
}

fn show_query_result(ui: &mut Ui, reading: &QuerySummary) {
    let (icon, foreground) = match reading.outlook {
        _ if reading.is_running => (icons::HOURGLASS_MEDIUM, theme::TEXT),
        SummaryTone::Good => (icons::CHECK_CIRCLE, theme::SUCCESS),
        SummaryTone::Bad => (icons::X_CIRCLE, theme::DANGER),
        SummaryTone::Undecided => (icons::QUESTION, theme::ACCENT),
    };
    widgets::add_card(ui, |ui| {
        ui.set_min_height(78.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.label(
            RichText::new(format!("{icon} {}", reading.headline)).font(theme::make_bold_font(16.0)).color(foreground),
        );
        ui.label(RichText::new(&reading.detail).size(13.0));
        if let Some(line) = &reading.line {
            widgets::add_note(ui, line);
        }
    });
}
