//! Implements the side panel, which has a tab for each activity and the move navigation below them.

mod analysis;
mod chat;
mod comment;
mod graph;
mod line;
mod play;
mod players;
mod read;
mod review;
mod score_table;
mod setup;
mod status;
mod tools;
mod tree;

use egui::{Align, Frame, Layout, Margin, ScrollArea, Ui};
use egui_phosphor::regular as icons;

use super::context::UiContext;
use super::layout::WindowLayout;
use super::{theme, widgets};
use crate::app::{Action, Activity, AppStatus, DialogPage, Navigation};
use crate::game::GamePhase;

const MARGIN: Margin = Margin { left: 14, right: 14, top: 8, bottom: 6 };

#[derive(Default)]
pub struct SidePanel {
    tabs: TabSelection,
    review: review::ReviewTab,
    chat: chat::ChatPanel,
    shows_placement_options: bool,
}

/// Tracks the current tab, which follows the application's suggestion unless the user has selected another.
#[derive(Default)]
struct TabSelection {
    current: Activity,
    is_user_selected: bool,
    /// The game's epoch, its phase and whether it is a lesson, at the last call of `apply_suggestion`.
    game_key: Option<(u64, GamePhase, bool)>,
    suggested: Activity,
}

impl TabSelection {
    fn select_tab(&mut self, activity: Activity) {
        self.current = activity;
        self.is_user_selected = activity != self.suggested;
    }

    /// Switches to `suggested` unless the user has selected a tab. A change of `game_key` clears that selection.
    fn apply_suggestion(&mut self, game_key: (u64, GamePhase, bool), suggested: Activity) {
        if self.game_key.replace(game_key) != Some(game_key) {
            self.is_user_selected = false;
        }
        self.suggested = suggested;
        if !self.is_user_selected {
            self.current = suggested;
        }
    }
}

impl SidePanel {
    pub fn open_page(&mut self, page: DialogPage) {
        match page {
            DialogPage::Tab(activity) => self.tabs.select_tab(activity),
            DialogPage::Chat => {
                self.tabs.select_tab(Activity::Play);
                self.chat.needs_focus = true;
            }
            _ => {
                self.tabs.select_tab(Activity::Review);
                self.review.comment.needs_focus = true;
            }
        }
    }

    /// Shows the panel, and returns the rectangle that notices and questions may overlay.
    pub fn show(&mut self, ui: &mut Ui, layout: &WindowLayout, cx: &mut UiContext) -> egui::Rect {
        let AppStatus { is_private, lesson, activity, .. } = &cx.status;
        // The tab does not change automatically while a text field has the focus or a private variation is displayed.
        if !ui.ctx().egui_wants_keyboard_input() && (!is_private || lesson.is_some()) {
            let game = cx.app.get_displayed_game();
            self.tabs.apply_suggestion((game.epoch(), game.get_state().phase, lesson.is_some()), *activity);
        }
        let make_panel = |name: &'static str, width, fill| {
            let panel = egui::Panel::right(name).exact_size(width).resizable(false).show_separator_line(false);
            panel.frame(Frame::new().fill(fill).inner_margin(MARGIN))
        };
        if layout.study_width > 0.0 {
            make_panel("study", layout.study_width, theme::STUDY_COLUMN)
                .show(ui, |ui| self.review.show_study_column(ui, cx, self.tabs.current));
        }
        let response = make_panel("panel", layout.panel_width, theme::PANEL).show(ui, |ui| {
            self.show_tab_bar(ui, cx);
            self.show_footers(ui, cx);
            let body = ui.available_rect_before_wrap();
            match self.tabs.current {
                Activity::Play => play::show_play_tab(ui, cx, &mut self.chat),
                Activity::Read => add_scroll_area(ui, "read", |ui| read::show_read_tab(ui, cx)),
                Activity::Review => self.review.show(ui, cx, layout.study_width > 0.0),
                Activity::SetUp => add_scroll_area(ui, "set up", |ui| setup::show_setup_tab(ui, cx)),
            }
            body
        });
        response.inner
    }

    pub fn is_chat_visible(&self) -> bool {
        self.tabs.current == Activity::Play
    }

    fn show_footers(&mut self, ui: &mut Ui, cx: &mut UiContext) {
        let has_placements = tools::has_placements(cx);
        add_footer(ui, "travel", |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                if has_placements {
                    self.shows_placement_options ^= tools::add_placement_button(ui, cx, self.shows_placement_options);
                }
                ui.with_layout(Layout::top_down(Align::Min), |ui| show_navigation(ui, cx));
            });
        });
        if has_placements && self.shows_placement_options {
            add_footer(ui, "placement", |ui| tools::show_placement_options(ui, cx));
        }
        let has_own_line_controls = match self.tabs.current {
            Activity::Play => cx.status.lesson.is_some(),
            Activity::Read => cx.status.query_summary.is_some(),
            Activity::Review | Activity::SetUp => false,
        };
        // The row stays during analysis, so that the widgets above do not shift as candidates arrive.
        if (cx.status.line.is_some() || cx.status.analysis.is_some()) && !has_own_line_controls {
            add_footer(ui, "line", |ui| line::show_line_controls(ui, cx));
        }
    }

    fn show_tab_bar(&mut self, ui: &mut Ui, cx: &mut UiContext) {
        let has_unread = !self.is_chat_visible() && self.chat.has_unread(cx);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let width = widgets::compute_column_width(ui, Activity::ALL.len());
            for activity in Activity::ALL {
                let tab = cx.add_action_widget(ui, Action::Open(DialogPage::Tab(activity)), |ui, control| {
                    widgets::add_tab(ui, width, &control.label, activity == self.tabs.current)
                });
                if has_unread && activity == Activity::Play {
                    ui.painter().circle_filled(tab.rect.center() + egui::vec2(22.0, -6.0), 3.5, theme::ACCENT);
                }
            }
        });
        ui.add_space(2.0);
    }
}

/// Adds a footer at the bottom of the remaining space.
fn add_footer(ui: &mut Ui, name: &'static str, add_contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
    egui::Panel::bottom(name).frame(frame).show_separator_line(false).show(ui, add_contents);
}

/// Fills the remaining space with a scroll area. Its scroll bar, needed only for long texts, lies in the margin.
fn add_scroll_area(ui: &mut Ui, name: &str, add_contents: impl FnOnce(&mut Ui)) {
    let available_rect = ui.available_rect_before_wrap();
    let width = ui.available_width();
    let mut child_ui =
        ui.new_child(egui::UiBuilder::new().max_rect(available_rect.with_max_x(available_rect.right() + 10.0)));
    ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(0.0).show(&mut child_ui, |ui| {
        ui.set_width(width);
        add_contents(ui);
    });
}

fn show_navigation(ui: &mut Ui, cx: &mut UiContext) {
    let mut index = cx.status.review.index;
    let last_index = cx.status.review.line_length.saturating_sub(1);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let steps = [Navigation::Start, Navigation::Back, Navigation::Forward, Navigation::End];
        let icons = [icons::CARET_LINE_LEFT, icons::CARET_LEFT, icons::CARET_RIGHT, icons::CARET_LINE_RIGHT];
        for (step, icon) in steps.into_iter().zip(icons) {
            cx.add_icon_button(ui, Action::Navigation(step), icon, 26.0);
        }
        ui.add_space(6.0);
        let label = format!("{index} / {last_index}");
        if ui
            .add_enabled(last_index > 0, |ui: &mut Ui| {
                widgets::add_slider(ui, &mut index, 0..=last_index.max(1), &label)
            })
            .changed()
        {
            cx.app.go_to_index(index);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selected_tab_survives_navigation_and_resets_on_phase_change() {
        let mut tabs = TabSelection::default();
        let playing = (1, GamePhase::Playing, false);
        tabs.apply_suggestion(playing, Activity::Review);
        assert_eq!(tabs.current, Activity::Review);
        tabs.select_tab(Activity::Read);
        tabs.apply_suggestion(playing, Activity::Play);
        assert_eq!(tabs.current, Activity::Read);
        tabs.apply_suggestion((1, GamePhase::Over, false), Activity::Review);
        assert_eq!(tabs.current, Activity::Review);
    }
}
