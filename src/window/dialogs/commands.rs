//! Implements the command palette, which searches all commands by name, so that none requires the mouse.

use egui::{Align2, Key, Modifiers, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{DialogContent, DialogFlow};
use crate::app::forms::{CommandMatch, find_commands};
use crate::window::context::{UiContext, format_shortcut};
use crate::window::theme::{self, make_regular_font};
use crate::window::widgets::{self, ButtonStyle, draw_text};

const VISIBLE_ROW_COUNT: usize = 9;

#[derive(Default)]
pub struct CommandPalette {
    query: String,
    selected_index: usize,
}

impl DialogContent for CommandPalette {
    fn get_title(&self) -> String {
        "Find a command".into()
    }

    fn get_width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut UiContext) -> DialogFlow {
        let [up, down, is_entered] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field =
            ui.add(widgets::make_text_field(&mut self.query, "Type a word or two; choose with the arrows and Enter"));
        field.request_focus();
        let matches = find_commands(cx.app, &self.query);
        let scroll_delta = ui.input(|input| sum_vertical_scroll(&input.events));
        let step_count = isize::from(down || scroll_delta < 0.0) - isize::from(up || scroll_delta > 0.0);
        let last_index = matches.len().saturating_sub(1);
        self.selected_index =
            if field.changed() { 0 } else { self.selected_index.saturating_add_signed(step_count).min(last_index) };
        let mut activated = matches.get(self.selected_index).filter(|_| is_entered);
        ui.spacing_mut().item_spacing.y = 1.0;
        let first_index = self
            .selected_index
            .saturating_sub(VISIBLE_ROW_COUNT / 2)
            .min(matches.len().saturating_sub(VISIBLE_ROW_COUNT));
        for (index, command) in matches.iter().enumerate().skip(first_index).take(VISIBLE_ROW_COUNT) {
            if add_command_row(ui, command, index == self.selected_index) {
                activated = Some(command);
            }
        }
        let Some(command) = activated else {
            if matches.is_empty() {
                widgets::add_note(ui, "No command matches.");
            }
            return DialogFlow::KeepOpen;
        };
        cx.app.dispatch_action(command.action);
        DialogFlow::Close
    }
}

/// Returns the distance without egui's smoothing, which would spread one notch of the wheel over several frames.
fn sum_vertical_scroll(events: &[egui::Event]) -> f32 {
    events.iter().map(|event| if let egui::Event::MouseWheel { delta, .. } = event { delta.y } else { 0.0 }).sum()
}

/// Adds the row of one command, and returns whether it was clicked.
fn add_command_row(
    ui: &mut Ui,
    CommandMatch { menu_title: menu, state: control, .. }: &CommandMatch,
    is_selected: bool,
) -> bool {
    let style = ButtonStyle::Flat.select_if(is_selected);
    let response = style.allocate_button(ui, vec2(ui.available_width(), 44.0));
    let rect = response.rect.shrink2(vec2(10.0, 4.0));
    let painter = ui.painter();
    let label = format!("{} {}", control.label, if control.selected { icons::CHECK } else { "" });
    draw_text(
        painter,
        rect,
        Align2::LEFT_TOP,
        &label,
        make_regular_font(14.0),
        if control.enabled { style.get_text_colour() } else { theme::FAINT },
    );
    draw_text(painter, rect, Align2::LEFT_BOTTOM, control.tooltip, make_regular_font(12.0), theme::MUTED);
    draw_text(
        painter,
        rect,
        Align2::RIGHT_TOP,
        &format_shortcut(control).unwrap_or_default(),
        make_regular_font(12.5),
        theme::TEXT,
    );
    draw_text(painter, rect, Align2::RIGHT_BOTTOM, menu, make_regular_font(11.5), theme::FAINT);
    response.clicked()
}
