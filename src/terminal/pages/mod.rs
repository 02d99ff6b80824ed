//! The content of each dialog page.

mod comment;
mod files;
mod form_renderer;
mod help;
mod lists;
mod menu;

pub use lists::CollectionPage;

use super::form::TerminalForm;
use crate::app::forms::{Dialog, RecentGames};
use crate::app::{App, DialogPage};

pub trait PageContent {
    fn get_title(&self) -> String;

    /// Adds the page's items to `form`, and applies their results to `app`.
    fn build_form(&mut self, form: &mut TerminalForm, app: &mut App);

    fn get_width(&self) -> u16 {
        52
    }

    /// Returns whether the page reserves rows for the tip of the focused item.
    fn has_tips(&self) -> bool {
        true
    }
}

/// Creates the content of `page`. Returns `None` for a page that uses the input line under the board.
pub fn create_page_content(page: DialogPage, app: &mut App) -> Option<Box<dyn PageContent>> {
    Some(match page {
        DialogPage::Open | DialogPage::SaveAs | DialogPage::Export => Box::new(files::FilePage::new(page, app)),
        DialogPage::Recent => Box::new(lists::RecentGamesPage(RecentGames::new(app))),
        DialogPage::Help => Box::new(help::HelpPage::default()),
        DialogPage::Learn => Box::new(lists::LessonsPage),
        DialogPage::Examples => Box::new(lists::ExamplesPage),
        DialogPage::Comment => Box::new(comment::CommentPage::new(app)),
        DialogPage::CommandPalette => Box::new(menu::CommandsPage::default()),
        _ => Box::new(form_renderer::FormPage::new(Dialog::open(page, app)?)),
    })
}
