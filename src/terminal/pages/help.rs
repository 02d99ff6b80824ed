//! The help page: key bindings, the rules of the current game, the board's markers, and a glossary.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::PageContent;
use crate::app::help::{self, Illustration};
use crate::app::{App, Camera, Frontend};
use crate::rules::Surface;
use crate::terminal::board::{self, CellProjection};
use crate::terminal::form::TerminalForm;

const TOPICS: [&str; 4] = ["Keys", "Rules", "Overlays", "Glossary"];
const ILLUSTRATION_AREA: Rect = Rect::new(0, 0, 26, 13);

#[derive(Default)]
pub struct HelpPage {
    topic: usize,
    illustrations: Vec<Illustration>,
}

impl PageContent for HelpPage {
    fn get_title(&self) -> String {
        "Help".into()
    }

    fn get_width(&self) -> u16 {
        u16::MAX
    }

    fn has_tips(&self) -> bool {
        false
    }

    fn build_form(&mut self, form: &mut TerminalForm, app: &mut App) {
        form.add_tabs(&mut self.topic, &TOPICS);
        match self.topic {
            0 => add_keys(form),
            1 => self.add_rules(form, app),
            2 => add_definitions(form, board::LEGEND, 9),
            _ => add_definitions(form, help::GLOSSARY, 15),
        }
    }
}

impl HelpPage {
    fn add_rules(&mut self, form: &mut TerminalForm, app: &App) {
        let rules = app.get_displayed_game().get_settings().rules;
        if self.illustrations.is_empty() && rules.get_description().surface == Surface::Plane {
            self.illustrations = help::build_illustrations();
        }
        for (heading, text) in
            rules.get_description().help.iter().copied().chain(rules.get_name().zip(rules.get_summary()))
        {
            form.add_heading(heading);
            form.column.add_paragraph(text, Style::new());
            for Illustration { scene, .. } in self.illustrations.iter().filter(|illustration| illustration.text == text)
            {
                let mut buffer = Buffer::empty(ILLUSTRATION_AREA);
                let projection = CellProjection::default().fit_to_area(
                    &scene.static_layer,
                    &Camera::new(scene.static_layer.size),
                    ILLUSTRATION_AREA,
                    None,
                );
                board::draw_board(&mut buffer, scene, projection, form.theme, None);
                form.column.add_buffer(&buffer);
            }
        }
    }
}

fn add_keys(form: &mut TerminalForm) {
    let mut sections = help::build_key_sections(Frontend::Terminal);
    // The mouse section moves to the end, because the keyboard is the primary input in a terminal.
    sections.rotate_left(1);
    for section in sections {
        form.add_heading(section.title);
        for (keys, meaning) in section.rows {
            form.column.add_definition(Span::styled(keys, Style::new().bold()), 20, meaning);
        }
    }
    form.add_note("Many terminals keep Shift+click for selecting text; Alt+click does the same here.");
}

fn add_definitions(form: &mut TerminalForm, terms: &[(&str, &str)], indent: usize) {
    for &(term, meaning) in terms {
        form.column.add_definition(Span::styled(term, form.theme.get_accent_style()), indent, meaning);
    }
}
