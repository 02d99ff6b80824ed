//! Renders the application's forms with one field per row, edited with the arrow keys or by typing.

use ratatui::style::Style;

use super::PageContent;
use crate::app::forms::{
    Dialog, DialogFlow, FormBuilder, FormChoice, NumberField, StatusIndicator, TextField, TextKind,
};
use crate::app::{App, Frontend};
use crate::rules::GameKind;
use crate::terminal::field::{TextEdit, TextEditor};
use crate::terminal::form::{FormInput, FormResult, TerminalForm};

/// The block-glyph digits 0 to 9, indexed by row and then by digit.
const LARGE_DIGITS: [[&str; 10]; 3] = [
    ["█▀▀█", " ▀█ ", "▀▀▀█", "▀▀▀█", "█  █", "█▀▀▀", "█▀▀▀", "▀▀▀█", "█▀▀█", "█▀▀█"],
    ["█  █", "  █ ", "█▀▀▀", " ▀▀█", "▀▀▀█", "▀▀▀█", "█▀▀█", "  █ ", "█▀▀█", "▀▀▀█"],
    ["▀▀▀▀", " ▀▀▀", "▀▀▀▀", "▀▀▀▀", "   ▀", "▀▀▀▀", "▀▀▀▀", "  ▀ ", "▀▀▀▀", "▀▀▀▀"],
];

pub struct FormPage {
    dialog: Dialog,
    text_input: TextInputState,
}

/// The text that is being typed into the focused item.
#[derive(Default)]
struct TextInputState {
    item: usize,
    field: TextEditor,
    digits: String,
}

impl FormPage {
    pub fn new(dialog: Dialog) -> Self {
        Self { dialog, text_input: TextInputState::default() }
    }
}

impl PageContent for FormPage {
    fn get_title(&self) -> String {
        self.dialog.get_title()
    }

    fn get_width(&self) -> u16 {
        60
    }

    fn build_form(&mut self, form: &mut TerminalForm, app: &mut App) {
        if self.text_input.item != form.focus {
            self.text_input = TextInputState { item: form.focus, ..TextInputState::default() };
        }
        let title = self.get_title();
        if self.dialog.build_fields(&mut FormRenderer { form, text_input: &mut self.text_input }, app)
            == DialogFlow::Close
        {
            form.close();
        }
        if title != self.get_title() {
            form.focus = 0;
        }
    }
}

struct FormRenderer<'a> {
    form: &'a mut TerminalForm,
    text_input: &'a mut TextInputState,
}

impl FormRenderer<'_> {
    /// Consumes and returns the input if it is a digit and the next item has the focus.
    fn take_digit(&mut self) -> Option<char> {
        let Some(FormInput::Edit(TextEdit::Insert(text))) = &self.form.input else { return None };
        let digit = text.parse().ok().filter(|digit: &char| digit.is_ascii_digit() && self.form.is_next_in_focus())?;
        self.form.input = None;
        Some(digit)
    }
}

impl FormBuilder for FormRenderer<'_> {
    fn get_frontend(&self) -> Frontend {
        Frontend::Terminal
    }

    fn add_tabs(&mut self, label: &str, open: usize, titles: &[&str]) -> usize {
        let choices: Vec<_> = titles.iter().map(|title| title.to_lowercase().into()).collect();
        self.add_choices(label, Some(open), &choices).unwrap_or(open)
    }

    fn add_game_selector(&mut self, game: GameKind) -> GameKind {
        let selected = GameKind::ALL.iter().position(|&kind| kind == game);
        let new_index =
            self.add_choices("Game", selected, &GameKind::ALL.map(|kind| kind.get_description().title.into()));
        self.add_help_text("The arrows to the left and right choose; Enter starts.");
        new_index.map_or(game, |index| GameKind::ALL[index])
    }

    fn add_choices(&mut self, label: &str, selected: Option<usize>, choices: &[FormChoice]) -> Option<usize> {
        let shortcut_index =
            self.take_digit().and_then(|digit| choices.iter().position(|choice| choice.key == Some(digit)));
        let steps = self.form.add_stepper(label, selected.map_or("another", |selected| &choices[selected].title));
        let stepped = (selected.unwrap_or(0) as isize + steps).rem_euclid(choices.len() as isize) as usize;
        shortcut_index.or((steps != 0).then_some(stepped))
    }

    fn add_toggle(&mut self, label: &str, meaning: &str, is_on: &mut bool) {
        *is_on ^= self.form.add_stepper(label, if *is_on { "yes" } else { "no" }) != 0;
        self.add_help_text(meaning);
    }

    fn add_number_fields(&mut self, label: &str, numbers: &mut [NumberField]) {
        for (index, number) in numbers.iter_mut().enumerate() {
            if let Some(digit) = self.take_digit() {
                let digits = &mut self.text_input.digits;
                digits.push(digit);
                if !digits.parse().is_ok_and(|value: usize| value <= *number.range.end()) {
                    *digits = digit.into();
                }
                number.set_value(digits.parse().unwrap_or_default());
            }
            let value = format!("{} {}", number.value, number.unit);
            let steps = self.form.add_stepper(if index == 0 { label } else { " " }, value.trim_end());
            if steps != 0 {
                self.text_input.digits.clear();
                number.set_value(number.value.saturating_add_signed(steps * number.step as isize));
            }
            self.add_help_text("Type a number, or step with the arrows.");
        }
    }

    fn add_text_field(&mut self, TextField { label, hint, kind }: TextField, text: &mut String) -> bool {
        let mut unfocused_field = TextEditor::default();
        let field = if self.form.is_next_in_focus() { &mut self.text_input.field } else { &mut unfocused_field };
        if field.get_text() != text.trim() {
            *field = TextEditor::new(&text);
        }
        let is_edited = self.form.add_text_field(label, field);
        if is_edited {
            *text = field.get_text().replace('\n', " ").chars().take(kind.get_max_length()).collect();
        }
        if kind != TextKind::Name {
            self.add_help_text(hint);
        }
        is_edited
    }

    fn add_help_text(&mut self, text: &str) {
        self.form.set_tip(text);
    }

    fn add_note(&mut self, text: &str) {
        self.form.add_note(text);
    }

    fn add_error(&mut self, text: &str) {
        self.form.add_error(text);
    }

    fn add_status(&mut self, _: StatusIndicator, text: &str) {
        self.form.column.add_paragraph(text, Style::new().bold());
    }

    fn add_copyable_text(&mut self, text: &str) {
        self.form.column.add_paragraph(text, self.form.theme.get_accent_style().not_bold());
    }

    fn add_verification_code(&mut self, text: &str) {
        // The code is also written as normal text, for screen readers and for copying.
        self.add_copyable_text(text);
        self.form.column.add_blank_row();
        for digits in LARGE_DIGITS {
            let glyph = |letter: char| letter.to_digit(10).map_or("  ", |digit| digits[digit as usize]);
            let large: Vec<_> = text.chars().map(glyph).collect();
            self.form
                .column
                .start_row()
                .add_text(&format!("       {}", large.join("  ")), self.form.theme.get_accent_style());
        }
        self.form.column.add_blank_row();
    }

    fn copy_to_clipboard(&mut self, text: &str) {
        self.form.result = Some(FormResult::Copy(text.into()));
    }

    fn add_button(&mut self, label: &str, tip: &str) -> bool {
        let is_pressed = self.form.add_button(label);
        self.add_help_text(tip);
        is_pressed
    }

    fn add_submit_button(&mut self, label: &str) -> bool {
        self.form.add_submit_button(label)
    }
}
