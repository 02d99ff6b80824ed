//! The page that selects a file to open or write, by typing its path or from a directory listing.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use ratatui::style::Style;

use super::PageContent;
use crate::app::forms::FileDialogOptions;
use crate::app::{App, DialogPage};
use crate::formats::Format;
use crate::terminal::field::TextEditor;
use crate::terminal::form::{FormInput, TerminalForm};

/// The maximum number of displayed entries. The user filters a longer list by typing.
const MAX_LISTED_COUNT: usize = 500;

pub struct FilePage {
    page: DialogPage,
    choice: FileDialogOptions,
    path_input: TextEditor,
    /// The directories and game files whose paths start with the input. A directory's path ends with a separator.
    completions: Vec<String>,
    /// The existing file that the next Enter overwrites.
    pending_overwrite: Option<PathBuf>,
}

impl FilePage {
    pub fn new(page: DialogPage, app: &App) -> Self {
        let choice = FileDialogOptions::new(
            page,
            app.get_displayed_game().get_settings().rules.to_game_kind(),
            &app.build_status(),
        );
        let name = |format: &Format| format!("{}.{}", choice.file_stem, format.get_extension());
        let path_input = choice.formats.first().map(name).unwrap_or_default();
        Self {
            page,
            choice,
            completions: list_completions(&path_input),
            path_input: TextEditor::new(path_input),
            pending_overwrite: None,
        }
    }

    fn set_path_input(&mut self, text: String, form: &mut TerminalForm) {
        self.completions = list_completions(&text);
        self.path_input = TextEditor::new(text);
        self.pending_overwrite = None;
        form.focus = 0;
    }

    fn select_path(&mut self, text: String, form: &mut TerminalForm, app: &mut App) {
        let path = expand_home(&text);
        if text.is_empty() || path.is_dir() {
            let has_separator = text.is_empty() || text.ends_with(path::is_separator);
            return self.set_path_input(if has_separator { text } else { text + path::MAIN_SEPARATOR_STR }, form);
        }
        let suffix = self.choice.formats.first().map_or("", |format| format.get_extension());
        let output_path = if path.extension().is_some() { path.clone() } else { path.with_extension(suffix) };
        if self.page == DialogPage::Open {
            app.open_file(&path);
        } else if output_path.exists() && self.pending_overwrite.as_ref() != Some(&output_path) {
            self.set_path_input(text, form);
            self.pending_overwrite = Some(output_path);
            return;
        } else {
            app.save_as(&output_path);
        }
        form.close();
    }
}

impl PageContent for FilePage {
    fn get_title(&self) -> String {
        self.choice.title.into()
    }

    fn build_form(&mut self, form: &mut TerminalForm, app: &mut App) {
        if form.add_search_field("File:", &mut self.path_input) {
            (self.completions, self.pending_overwrite) = (list_completions(self.path_input.get_text()), None);
        }
        if !self.completions.is_empty() && form.input.take_if(|touch| *touch == FormInput::Tab).is_some() {
            self.set_path_input(find_common_prefix(&self.completions).into(), form);
        }
        let (verb, tip) = match self.page {
            _ if self.pending_overwrite.is_some() => ("Replace it", "Or type another name."),
            DialogPage::Open => ("Open", "Type a path, or pick one. Tab completes a name."),
            DialogPage::SaveAs => ("Save", "The ending decides: .ron for any game, .sgf on a grid, .txt for Othello."),
            _ => ("Export", "The ending decides: .png or .svg for the board, .gif for the whole game."),
        };
        form.tip = tip.into();
        if self.pending_overwrite.is_some() {
            form.add_error("That file is there already.");
        }
        let mut selected = form.add_button(verb).then(|| self.path_input.get_text().to_string());
        for path in self.completions.iter().take(MAX_LISTED_COUNT) {
            let name = &path[get_directory_prefix(path.trim_end_matches(path::is_separator)).len()..];
            let style = if name.ends_with(path::is_separator) { Style::new().bold() } else { Style::new() };
            if form.add_entry(name, "", style) {
                selected = Some(path.clone());
            }
        }
        if let Some(text) = selected {
            self.select_path(text, form, app);
        }
    }
}

/// Converts `text` to a path, expanding a leading `~` to the home directory.
fn expand_home(text: &str) -> PathBuf {
    let home_relative = Path::new(text).strip_prefix("~").ok().zip(env::home_dir());
    home_relative.map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}

fn get_directory_prefix(text: &str) -> &str {
    text.trim_end_matches(|character| !path::is_separator(character))
}

fn list_completions(path_input: &str) -> Vec<String> {
    let directory = get_directory_prefix(path_input);
    let prefix = &path_input[directory.len()..];
    let entries = fs::read_dir(expand_home(directory).join(".")).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let is_match = name.starts_with(prefix) && (!name.starts_with('.') || !prefix.is_empty());
        let is_directory = is_match && entry.path().is_dir();
        let is_game = is_match && FileDialogOptions::is_game_file(name.as_ref());
        (is_directory || is_game).then_some((!is_directory, name))
    });
    let mut names: Vec<_> = names.chain(prefix.is_empty().then(|| (false, "..".into()))).collect();
    names.sort();
    let suffix = |is_file| if is_file { "" } else { path::MAIN_SEPARATOR_STR };
    names.iter().map(|(is_file, name)| format!("{directory}{name}{}", suffix(*is_file))).collect()
}

fn find_common_prefix(texts: &[String]) -> &str {
    let mut prefix = texts[0].as_str();
    while !texts.iter().all(|text| text.starts_with(prefix)) {
        prefix = &prefix[..prefix.floor_char_boundary(prefix.len() - 1)];
    }
    prefix
}
