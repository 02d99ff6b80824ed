//! Selects a file to open or save, with the native dialog, the built-in dialog or a typed path.

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Event, Id, Key, Modal, TextEdit};

use super::files::BuiltInFileDialog;
use super::picker::{NativeFileDialog, PickerResult};
use super::{DialogFlow, MODAL_BACKDROP};
use crate::app::forms::FileDialogOptions;
use crate::app::{App, DialogPage};
use crate::formats::Format;
use crate::window::widgets;

pub struct FileSelection {
    choice: FileDialogOptions,
    mode: FileSelectionMode,
}

enum FileSelectionMode {
    Native(NativeFileDialog),
    BuiltIn(Box<BuiltInFileDialog>),
    PathEntry(String),
}

impl FileSelection {
    pub fn new(page: DialogPage, app: &App, directory: Option<&Path>) -> Self {
        let choice = FileDialogOptions::new(
            page,
            app.get_displayed_game().get_settings().rules.to_game_kind(),
            &app.build_status(),
        );
        Self { mode: FileSelectionMode::open_preferred(&choice, directory), choice }
    }

    pub fn show(&mut self, context: &Context, app: &mut App, directory: &mut Option<PathBuf>) -> DialogFlow {
        let Self { choice, mode } = self;
        if choice.formats.is_empty() && matches!(mode, FileSelectionMode::BuiltIn(_)) && is_path_input(context) {
            *mode = FileSelectionMode::PathEntry(String::new());
        }
        let result = match mode {
            FileSelectionMode::BuiltIn(dialog) => dialog.show(context),
            FileSelectionMode::Native(picker) => poll_native_dialog(picker, context),
            FileSelectionMode::PathEntry(path) => show_path_entry(path, context),
        };
        match result {
            None => return DialogFlow::close_if(false),
            Some(PickerResult::Cancelled) => return DialogFlow::Close,
            Some(PickerResult::Failed) => *mode = FileSelectionMode::open_built_in(choice, directory.as_deref()),
            Some(PickerResult::File(path)) if path.is_dir() => {
                *mode = FileSelectionMode::open_built_in(choice, Some(&path))
            }
            Some(PickerResult::File(path)) => {
                *directory = path.parent().map(PathBuf::from);
                let Some(&default_format) = choice.formats.first() else {
                    app.open_file(&path);
                    return DialogFlow::Close;
                };
                let full_path = ensure_extension(&path, default_format);
                if full_path == path || !full_path.exists() {
                    app.save_as(&full_path);
                    return DialogFlow::Close;
                }
                // The file with the added extension exists, so the dialog is reopened to confirm overwriting it.
                choice.file_stem = path.file_name().unwrap_or_default().to_string_lossy().into();
                *mode = FileSelectionMode::open_preferred(choice, directory.as_deref());
            }
        }
        context.request_repaint();
        DialogFlow::close_if(false)
    }
}

impl FileSelectionMode {
    fn open_preferred(choice: &FileDialogOptions, directory: Option<&Path>) -> Self {
        NativeFileDialog::start(choice, directory).map_or_else(|| Self::open_built_in(choice, directory), Self::Native)
    }

    fn open_built_in(choice: &FileDialogOptions, directory: Option<&Path>) -> Self {
        Self::BuiltIn(Box::new(BuiltInFileDialog::new(choice, directory)))
    }
}

/// Returns `path`, with the extension of `default_format` appended if its own extension names no known format.
fn ensure_extension(path: &Path, default_format: Format) -> PathBuf {
    if Format::from_extension(path).is_some() {
        path.into()
    } else {
        path.with_added_extension(default_format.get_extension())
    }
}

fn is_path_input(context: &Context) -> bool {
    let is_start = |event: &Event| match event {
        Event::Text(text) => text.starts_with(['/', '~', '\\']),
        Event::Paste(text) => text.contains(['/', '\\']),
        _ => false,
    };
    context.input(|input| input.events.iter().any(is_start))
}

/// Polls `picker` behind a modal. Esc is ignored: the native dialog would stay open, and its result would be lost.
fn poll_native_dialog(picker: &NativeFileDialog, context: &Context) -> Option<PickerResult> {
    context.request_repaint_after(Duration::from_millis(200));
    let response = Modal::new(Id::new("the system's dialog")).backdrop_color(MODAL_BACKDROP).show(context, |ui| {
        ui.label("The file dialog is open in a window of its own.");
        ui.add(widgets::PushButton::new("Use the built-in dialog instead")).clicked()
    });
    picker.poll().or(response.inner.then_some(PickerResult::Failed))
}

fn show_path_entry(path: &mut String, context: &Context) -> Option<PickerResult> {
    let id = Id::new("typed path");
    let is_entered = context.input(|input| input.key_pressed(Key::Enter));
    let is_first_frame = !context.memory(|memory| memory.has_focus(id));
    // A dialog's first frame only measures the layout, so the text that started the path is inserted here.
    if path.is_empty() && is_first_frame {
        context.input_mut(|input| {
            input.events.retain(|event| {
                let (Event::Text(text) | Event::Paste(text)) = event else { return true };
                path.push_str(text.trim_end_matches('\n'));
                false
            });
        });
        let mut state = TextEdit::load_state(context, id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(path.chars().count()))));
        state.store(context, id);
    }
    let response = Modal::new(id.with("dialog")).backdrop_color(MODAL_BACKDROP).show(context, |ui| {
        ui.set_width(520.0_f32.min(context.content_rect().width() - 64.0));
        ui.heading("Open a game");
        ui.add(widgets::make_text_field(path, "The path of a file or a folder").id(id).desired_width(f32::INFINITY))
            .request_focus();
        widgets::add_note(ui, "Enter opens the file, or shows the folder.");
    });
    let make_result = || PickerResult::File(expand_path(path, std::env::home_dir().as_deref()));
    is_entered.then(make_result).or(response.should_close().then_some(PickerResult::Cancelled))
}

/// Removes whitespace and quotation marks around `input`, and expands a leading `~` to `home`.
fn expand_path(input: &str, home: Option<&Path>) -> PathBuf {
    let input = input.trim().trim_matches(['"', '\'']);
    let home_relative = Path::new(input).strip_prefix("~").ok().zip(home);
    home_relative.map_or_else(|| input.into(), |(rest, home)| home.join(rest))
}

#[test]
fn expand_path_resolves_tilde_and_strips_quotes() {
    let paths = ["~/a.sgf", " \"/b c/d.sgf\"", "~e"].map(|input| expand_path(input, Some(Path::new("/home/north"))));
    assert_eq!(paths, ["/home/north/a.sgf", "/b c/d.sgf", "~e"].map(PathBuf::from));
}

#[test]
fn ensure_extension_appends_default_to_unknown_format() {
    let paths = ["a", "round.2", "a.SVG"].map(|name| ensure_extension(Path::new(name), Format::Png));
    assert_eq!(paths, ["a.png", "round.2.png", "a.SVG"].map(PathBuf::from));
}
