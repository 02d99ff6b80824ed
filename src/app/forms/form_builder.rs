//! The field types of a form, and the trait through which a frontend renders them.

use std::ops::RangeInclusive;

use crate::app::Frontend;
use crate::net::limits;
use crate::rules::GameKind;

/// An immediate-mode form renderer, implemented by each frontend. Field labels must be unique within a form.
pub trait FormBuilder {
    fn get_frontend(&self) -> Frontend;
    /// Adds a tab bar and returns the index of the selected tab.
    fn add_tabs(&mut self, label: &str, selected_index: usize, titles: &[&str]) -> usize;
    fn add_game_selector(&mut self, game: GameKind) -> GameKind;
    /// Adds a list of `choices` and returns the index that the current input selected, if any.
    fn add_choices(&mut self, label: &str, selected_index: Option<usize>, choices: &[FormChoice]) -> Option<usize>;

    fn add_toggle(&mut self, label: &str, description: &str, is_on: &mut bool);
    /// Adds a group of related number fields. Each value is clamped to its range.
    fn add_number_fields(&mut self, label: &str, numbers: &mut [NumberField]);
    /// Adds a text field and returns whether `text` was edited.
    fn add_text_field(&mut self, field: TextField, text: &mut String) -> bool;
    /// Adds explanatory text for the preceding field.
    fn add_help_text(&mut self, text: &str);
    fn add_note(&mut self, text: &str);
    fn add_error(&mut self, text: &str);
    fn add_status(&mut self, indicator: StatusIndicator, text: &str);
    /// Adds text that the user is expected to copy and send, such as an invite.
    fn add_copyable_text(&mut self, text: &str);
    /// Adds a short numeric code that the users compare verbally.
    fn add_verification_code(&mut self, text: &str);
    fn copy_to_clipboard(&mut self, text: &str);
    fn add_button(&mut self, label: &str, tooltip: &str) -> bool;
    /// Adds the default button, which Enter activates, and returns whether it was activated.
    fn add_submit_button(&mut self, label: &str) -> bool;
}

impl dyn FormBuilder + '_ {
    /// Adds a selector over `options` and returns whether `value` changed.
    pub(super) fn add_selector<T: PartialEq, C: Into<FormChoice>>(
        &mut self,
        label: &str,
        value: &mut T,
        options: impl IntoIterator<Item = (T, C)>,
    ) -> bool {
        let (mut values, choices): (Vec<T>, Vec<FormChoice>) =
            options.into_iter().map(|(value, choice)| (value, choice.into())).unzip();
        let selected_index = values.iter().position(|option| option == value);
        let Some(new_index) =
            self.add_choices(label, selected_index, &choices).filter(|&new_index| Some(new_index) != selected_index)
        else {
            return false;
        };
        *value = values.swap_remove(new_index);
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct FormChoice {
    pub title: String,
    /// The digit key that selects this choice.
    pub key: Option<char>,
}

impl<T: Into<String>> From<T> for FormChoice {
    fn from(title: T) -> Self {
        Self { title: title.into(), key: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct NumberField {
    pub value: usize,
    pub range: RangeInclusive<usize>,
    pub step: usize,
    /// The text displayed after the value.
    pub unit: &'static str,
    /// The common values, which get shortcut buttons.
    pub presets: &'static [usize],
}

impl NumberField {
    pub(super) fn new(value: usize, range: RangeInclusive<usize>, unit: &'static str) -> Self {
        let mut number = Self { value, range, step: 1, unit, presets: &[] };
        number.set_value(value);
        number
    }

    pub fn set_value(&mut self, value: usize) {
        self.value = value.clamp(*self.range.start(), *self.range.end());
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TextField<'a> {
    pub label: &'a str,
    /// The placeholder that is displayed while the field is empty.
    pub hint: &'a str,
    pub kind: TextKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    /// A number or a few characters. The hint is displayed next to the field.
    Short,
    Name,
    Line,
    /// Text that is normally pasted from the clipboard.
    Pasted,
}

impl TextKind {
    /// Returns the maximum text length, in characters.
    pub fn get_max_length(self) -> usize {
        match self {
            TextKind::Short => 20,
            TextKind::Name => limits::MAX_NAME_CHARS,
            TextKind::Line | TextKind::Pasted => 10_000,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusIndicator {
    Connected,
    Waiting,
    Disconnected,
}
