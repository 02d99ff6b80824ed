//! Manages the modal dialogs, of which at most one is open.

mod commands;
mod file_selection;
mod files;
mod form_renderer;
mod game_icon;
mod help;
mod legend;
mod lessons;
mod library;
mod picker;
mod typed_move;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align, Align2, Color32, Context, Frame, Galley, Id, Key, Layout, Modal, Modifiers, ScrollArea, Ui};
use egui_phosphor::regular as icons;

use super::context::UiContext;
use super::theme;
use super::widgets::{ButtonStyle, PushButton, truncate_for_layout};
use crate::app::forms::{self, DialogFlow};
use crate::app::{App, DialogPage, Notice};

/// The maximum height of a dialog's content, in points, excluding the title. Taller content scrolls.
const MAX_CONTENT_HEIGHT: f32 = 560.0;
const ENTER_PRESSED_KEY: &str = "Enter was pressed in this frame";
const MODAL_BACKDROP: Color32 = Color32::from_black_alpha(130);

#[derive(Default)]
pub struct DialogManager {
    active: Option<ActiveDialog>,
    /// The directory in which a file was last opened or saved.
    directory: Option<PathBuf>,
}

enum ActiveDialog {
    /// A native or built-in file dialog, which draws its own frame.
    Files(file_selection::FileSelection),
    Content(Box<dyn DialogContent>),
}

trait DialogContent {
    fn get_title(&self) -> String;

    /// Returns the dialog's egui ID. A change of ID restarts the layout, which hides the dialog for one frame.
    fn get_id(&self) -> Id {
        Id::new(self.get_title())
    }

    /// Returns the preferred width of the content, in points.
    fn get_width(&self) -> f32;

    /// Returns whether Enter activates a default button instead of the focused widget.
    fn has_default_button(&self) -> bool {
        false
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut UiContext) -> DialogFlow;
}

impl DialogManager {
    pub fn is_open(&self) -> bool {
        self.active.is_some()
    }

    /// Returns whether the open dialog displays the notices itself, below its content.
    pub fn shows_notices(&self) -> bool {
        matches!(self.active, Some(ActiveDialog::Content(_)))
    }

    pub fn close(&mut self) {
        self.active = None;
    }

    pub fn open_page(&mut self, page: DialogPage, app: &mut App) {
        self.active = Some(ActiveDialog::Content(match page {
            DialogPage::Open | DialogPage::SaveAs | DialogPage::Export => {
                self.active =
                    Some(ActiveDialog::Files(file_selection::FileSelection::new(page, app, self.directory.as_deref())));
                return;
            }
            DialogPage::Recent => Box::new(library::RecentGamesDialog::new(app)),
            DialogPage::Help => Box::new(help::HelpDialog::new(app)),
            DialogPage::Learn => Box::new(lessons::LessonsDialog::default()),
            DialogPage::Examples => Box::new(library::ExamplesDialog::new()),
            DialogPage::CommandPalette => Box::new(commands::CommandPalette::default()),
            DialogPage::TypeMove => Box::new(typed_move::MoveEntryDialog::default()),
            _ => match forms::Dialog::open(page, app) {
                Some(dialog) => Box::new(form_renderer::FormDialog::new(dialog)),
                // The remaining pages are displayed in the side panel.
                None => return,
            },
        }));
    }

    pub fn open_collection(&mut self, games: Vec<String>) {
        self.active = Some(ActiveDialog::Content(Box::new(library::CollectionDialog::new(games))));
    }

    pub fn show(&mut self, context: &Context, cx: &mut UiContext) {
        let flow = match &mut self.active {
            None => return,
            Some(ActiveDialog::Files(selection)) => selection.show(context, cx.app, &mut self.directory),
            Some(ActiveDialog::Content(form)) => show_form(form.as_mut(), context, cx),
        };
        if flow == DialogFlow::Close {
            self.close();
            context.memory_mut(egui::Memory::stop_text_input);
        }
    }
}

fn show_form(form: &mut dyn DialogContent, context: &Context, cx: &mut UiContext) -> DialogFlow {
    // Enter is consumed before any widget runs, because the focused widget would treat it as a click.
    let is_entered =
        form.has_default_button() && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    context.data_mut(|data| data.insert_temp(Id::new(ENTER_PRESSED_KEY), is_entered));
    let title = form.get_title();
    let available_size = context.content_rect().size() - egui::vec2(64.0, 104.0);
    let frame =
        Frame::window(&context.global_style()).inner_margin(egui::Margin { left: 20, right: 8, top: 14, bottom: 18 });
    // The dialog is anchored at its top, so that its widgets stay under the pointer when its height changes.
    let id = form.get_id();
    let top = (available_size.y - MAX_CONTENT_HEIGHT).max(0.0) / 2.0 + 14.0;
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, top]);
    let available_size = available_size.min(egui::vec2(available_size.x, MAX_CONTENT_HEIGHT));
    // A guest that awaits admission has not received the host's game, so an opaque backdrop hides the local one.
    let is_awaiting_admission = cx.status.connection.is_some_and(|connection| connection.verification_code.is_some());
    let backdrop = if is_awaiting_admission { theme::INSET } else { MODAL_BACKDROP };
    let response = Modal::new(id).area(area).frame(frame).backdrop_color(backdrop).show(context, |ui| {
        let width = form.get_width().min(available_size.x);
        // The extra width is a margin for the scroll bar.
        ui.set_width(width + 12.0);
        ui.set_max_height(available_size.y + 40.0);
        let header = ui.horizontal(|ui| {
            ui.heading(title);
            let close = PushButton::new(icons::X).with_style(ButtonStyle::Flat);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(close).on_hover_text("Close (Esc)").clicked()
            })
        });
        let notices: Vec<_> = cx.status.notices.iter().map(|notice| lay_out_notice(ui, notice, width)).collect();
        let notice_height: f32 = notices.iter().map(|galley| galley.size().y + ui.spacing().item_spacing.y).sum();
        let body = ScrollArea::vertical().max_height(available_size.y - notice_height).auto_shrink([false, true]).show(
            ui,
            |ui| {
                ui.set_width(width);
                form.show(ui, cx)
            },
        );
        for galley in notices {
            ui.label(galley);
        }
        header.inner.inner || body.inner == DialogFlow::Close
    });
    DialogFlow::close_if(response.inner || response.should_close())
}

fn lay_out_notice(ui: &Ui, notice: &Notice, width: f32) -> Arc<Galley> {
    let colour = if notice.is_warning { theme::DANGER } else { theme::ACCENT };
    ui.painter().layout(truncate_for_layout(&notice.text).into(), theme::make_regular_font(13.5), colour, width)
}

/// Adds the default button, and returns whether it was clicked or Enter was pressed, regardless of the focus.
fn add_default_button(ui: &mut Ui, label: &str) -> bool {
    ui.add_space(6.0);
    let width = Some(ui.available_width());
    let button =
        ui.add(PushButton { label: label.into(), key: Some("Enter".into()), style: ButtonStyle::Primary, width });
    button.clicked() || ui.data_mut(|data| data.remove_temp(Id::new(ENTER_PRESSED_KEY))) == Some(true)
}

#[cfg(test)]
mod tests {
    use egui::{Event, RawInput};

    use super::*;
    use crate::app::forms::tests::create_app;
    use crate::rules::GameKind;
    use crate::window::board::ThumbnailCache;

    /// Presses `keys` in the New game dialog, and returns the resulting game kind and whether the dialog is open.
    fn press_keys_in_new_game(keys: &[Key]) -> (GameKind, bool) {
        let context = Context::default();
        let mut dialogs = DialogManager::default();
        let mut app = create_app();
        crate::window::fonts::install_fonts(&context);
        dialogs.open_page(DialogPage::NewGame, &mut app);
        for key in [None, None].into_iter().chain(keys.iter().flat_map(|&key| [Some(key), None])) {
            let event = |key, pressed| Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            };
            let events = key.into_iter().flat_map(|key| [event(key, true), event(key, false)]).collect();
            let output = context.run_ui(RawInput { events, ..RawInput::default() }, |ui| {
                dialogs.show(ui.ctx(), &mut UiContext::new(&mut app, &mut ThumbnailCache::default()));
            });
            output.drop_without_applying_deltas();
        }
        (app.get_displayed_game().get_settings().rules.to_game_kind(), dialogs.is_open())
    }

    #[test]
    fn enter_activates_default_button_and_space_activates_focused_option() {
        use Key::{Enter, Space, Tab};
        // Three Tabs move the focus past the close button and the first game to the second game.
        assert_eq!(press_keys_in_new_game(&[Tab, Tab, Tab, Enter]), (GameKind::Lineless, false));
        assert_eq!(press_keys_in_new_game(&[Tab, Tab, Tab, Space, Enter]), (GameKind::Go, false));
    }
}
