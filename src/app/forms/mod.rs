//! Frontend-independent dialogs. A form adds its fields to a [`FormBuilder`], which each frontend implements, and
//! returns a [`FormSubmission`]. Forms are immediate-mode: the fields are rebuilt for every input event and every frame.

mod collection;
mod commands;
mod encoding;
mod files;
mod form_builder;
mod game_info;
mod new_game;
mod online;
mod player;
mod preferences;
mod recent;
mod seat;
mod submission;
#[cfg(test)]
pub(crate) mod tests;

use std::path::Path;

pub use collection::GameCollection;
pub use commands::{CommandMatch, find_commands};
pub use files::FileDialogOptions;
pub use form_builder::{FormBuilder, FormChoice, NumberField, StatusIndicator, TextField, TextKind};
pub use recent::{RecentGame, RecentGames};
use submission::FormSubmission;

use super::{App, DialogPage, Preferences};
use crate::session::Session;

/// The read-only application state that is available to a form.
#[derive(Clone, Copy)]
struct FormContext<'a> {
    session: &'a Session,
    preferences: &'a Preferences,
    /// Whether the adaptive opponent plays the session's game.
    adapts_opponent: bool,
    /// The file that the game was loaded from.
    file: Option<&'a Path>,
}

impl<'a> FormContext<'a> {
    fn from_app(app: &'a App) -> Self {
        Self {
            session: app.session(),
            preferences: app.get_preferences(),
            adapts_opponent: app.preferences.get_adaptive_strength(app.session()).is_some(),
            file: app.documents.opened_path(),
        }
    }
}

trait Form {
    fn get_title(&self) -> String;

    fn has_default_button(&self) -> bool {
        true
    }

    fn build_fields(&mut self, builder: &mut dyn FormBuilder, context: FormContext) -> Option<FormSubmission>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum DialogFlow {
    KeepOpen,
    Close,
}

impl DialogFlow {
    pub fn close_if(is_done: bool) -> Self {
        if is_done { DialogFlow::Close } else { DialogFlow::KeepOpen }
    }
}

/// An open form.
pub struct Dialog {
    form: Box<dyn Form>,
    /// The error from the last submission, if it failed.
    error_message: Option<String>,
}

impl Dialog {
    /// Opens the form for `page`. Returns `None` if `page` is not a form.
    pub fn open(page: DialogPage, app: &mut App) -> Option<Self> {
        let host_settings = (page == DialogPage::Online).then(|| app.load_host_settings());
        let pasted_invite = app.pasted_invite.take();
        let context = FormContext::from_app(app);
        let form: Box<dyn Form> = match page {
            DialogPage::NewGame => Box::new(new_game::NewGameForm::new(context)),
            DialogPage::Seat(colour) => Box::new(seat::SeatForm::new(colour, context)),
            DialogPage::Online => Box::new(online::OnlineForm::new(host_settings?, pasted_invite, context)),
            DialogPage::GameInfo => Box::new(game_info::GameInfoForm::new(context)),
            DialogPage::Encoding => Box::new(encoding::EncodingForm),
            DialogPage::Preferences => Box::new(preferences::PreferencesForm::new(context)),
            _ => return None,
        };
        Some(Self { form, error_message: None })
    }

    pub fn get_title(&self) -> String {
        self.form.get_title()
    }

    pub fn has_default_button(&self) -> bool {
        self.form.has_default_button()
    }

    /// Adds the form's fields to `builder`, executes any submission, and returns whether the dialog stays open.
    pub fn build_fields(&mut self, builder: &mut dyn FormBuilder, app: &mut App) -> DialogFlow {
        let context = FormContext::from_app(app);
        let mut flow = DialogFlow::KeepOpen;
        match self.form.build_fields(builder, context).map(|submission| submission.execute(app)) {
            Some(Ok(next_flow)) => (flow, self.error_message) = (next_flow, None),
            Some(Err(cause)) => self.error_message = Some(cause),
            None => {}
        }
        if let Some(cause) = &self.error_message {
            builder.add_error(cause);
        }
        flow
    }
}
