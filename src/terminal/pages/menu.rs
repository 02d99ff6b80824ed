//! The page that lists every command, filtered by a search query.

use ratatui::style::Style;

use super::PageContent;
use crate::app::App;
use crate::app::forms::{CommandMatch, find_commands};
use crate::terminal::field::TextEditor;
use crate::terminal::form::TerminalForm;
use crate::terminal::keys::format_key;

#[derive(Default)]
pub struct CommandsPage {
    query: TextEditor,
}

impl PageContent for CommandsPage {
    fn get_title(&self) -> String {
        "Commands".into()
    }

    fn get_width(&self) -> u16 {
        42
    }

    fn build_form(&mut self, form: &mut TerminalForm, app: &mut App) {
        form.add_search_field("Find:", &mut self.query);
        let query = self.query.get_text();
        let matches = find_commands(app, query);
        let mut heading = "";
        for CommandMatch { menu_title: title, action, state: control } in &matches {
            if query.is_empty() && std::mem::replace(&mut heading, title) != *title {
                form.add_heading(title);
            }
            let state = if !control.is_toggle {
                ' '
            } else if control.selected {
                '■'
            } else {
                '□'
            };
            let style = if control.enabled { Style::new() } else { form.theme.get_muted_style() };
            if form.add_entry(
                &format!("{state} {}", control.label),
                &control.key.map(format_key).unwrap_or_default(),
                style,
            ) {
                app.dispatch_action(*action);
                form.close();
            }
            form.set_tip(control.tooltip);
        }
        if matches.is_empty() {
            form.add_note("No command matches.");
        }
    }
}
