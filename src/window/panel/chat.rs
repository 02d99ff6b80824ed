//! Shows the connection status and the chat of an online game.

use egui::{Frame, ScrollArea, TextFormat, Ui};

use crate::app::{Action, DialogPage, MAX_CHAT_LENGTH};
use crate::window::context::UiContext;
use crate::window::widgets::{ButtonStyle, PushButton};
use crate::window::{theme, widgets};

#[derive(Default)]
pub struct ChatPanel {
    pub needs_focus: bool,
    draft: String,
    /// The number of chat lines when the chat was last visible.
    read_count: usize,
}

/// Returns whether `action` sends or receives a turn by message.
pub fn is_message_action(action: Action) -> bool {
    matches!(action, Action::CopyTurn | Action::Paste)
}

impl ChatPanel {
    pub fn has_unread(&self, cx: &UiContext) -> bool {
        cx.app.list_chat_entries().len() > self.read_count
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut UiContext) {
        self.read_count = cx.app.list_chat_entries().len();
        let Some(connection) = cx.status.connection else { return };
        widgets::add_status_indicator(ui, connection.peer_status.into(), &connection.to_string());
        if let Some(spectators) = &cx.status.spectators {
            widgets::add_note(ui, spectators);
        }
        if let Some(action) = cx.status.next_actions.iter().copied().find(|&action| is_message_action(action)) {
            cx.add_buttons(ui, &[action], (action == Action::CopyTurn).then_some(action));
        } else if cx.status.has_invite {
            let action = Action::Open(DialogPage::Online);
            let button =
                PushButton::new("Show the invite").with_style(ButtonStyle::Primary).with_width(ui.available_width());
            cx.add_action_widget(ui, action, |ui, _| ui.add(button));
        }

        let height = (ui.available_height() - 58.0).max(0.0);
        Frame::new().fill(theme::CARD).corner_radius(theme::CORNER_RADIUS).inner_margin(8).show(ui, |ui| {
            let scroll_area = ScrollArea::vertical().max_height(height).min_scrolled_height(0.0).auto_shrink(false);
            scroll_area.stick_to_bottom(true).show(ui, |ui| {
                for line in cx.app.list_chat_entries() {
                    let mut job = egui::text::LayoutJob::default();
                    let foreground = if line.is_local { theme::MUTED } else { theme::ACCENT };
                    job.append(&line.name, 0.0, TextFormat::simple(theme::make_bold_font(13.0), foreground));
                    job.append(line.text, 6.0, TextFormat::simple(theme::make_regular_font(13.0), theme::TEXT));
                    ui.label(job);
                }
            });
        });
        let hint =
            if ui.ctx().egui_wants_keyboard_input() { "Enter sends; Esc leaves" } else { "Write, then press Enter" };
        let field = ui.add(widgets::make_text_field(&mut self.draft, hint).id_salt("chat").char_limit(MAX_CHAT_LENGTH));
        let is_entered = widgets::is_entered(&field);
        // The field keeps the focus after Enter; otherwise the next line's letters would be commands, such as P to
        // pass.
        if std::mem::take(&mut self.needs_focus) || is_entered {
            field.request_focus();
        }
        if is_entered && !self.draft.trim().is_empty() {
            cx.app.send_chat(&std::mem::take(&mut self.draft));
        }
    }
}
