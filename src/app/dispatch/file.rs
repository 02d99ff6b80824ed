//! Opens, saves and exports games, as files and through the clipboard.

use std::path::Path;

use super::game::seat_humans;
use crate::app::actions::Confirmation;
use crate::app::documents::{self, GameOrigin};
use crate::app::notifications::Notifications;
use crate::app::presenter::StatusMessage;
use crate::app::{App, DialogPage, EXAMPLES, FrontendRequest, is_invite};
use crate::formats::{self, Encoding, ReadOptions};
use crate::game::Game;
use crate::record::Record;
use crate::storage::{self, OpenedFile, StorageError};

impl App {
    /// Opens the game file at `path`. On failure, the current game is unchanged.
    pub fn open_file(&mut self, path: &Path) {
        self.open_with_encoding(path, None);
    }

    /// Opens the game file at `path`. If given, `encoding` overrides the encoding that the file declares.
    pub fn open_with_encoding(&mut self, path: &Path, encoding: Option<Encoding>) {
        match storage::open_file(path, encoding) {
            Ok((games, opened_file)) => self.load_games(games, GameOrigin::File(opened_file)),
            Err(error) => self.show_warning(error),
        }
    }

    /// Resumes the autosave at `path`, and restores its bot seats.
    pub fn open_recent(&mut self, path: &Path) {
        self.apply_change(|app| {
            app.session.open_recent(path).unwrap_or_else(|cause| app.notifications.show_warning(cause))
        });
    }

    /// Records that the session's game is the first of `games`, which were loaded from `opened_file`.
    pub fn register_opened_file(&mut self, games: Vec<Record>, opened_file: OpenedFile) {
        self.finish_opening(games, GameOrigin::File(opened_file));
    }

    pub fn open_example(&mut self, index: usize) {
        if let Some(example) = EXAMPLES.get(index) {
            self.paste_text(example.text);
        }
    }

    /// Opens the game at `index` in the list of [`FrontendRequest::ChooseGame`].
    pub fn open_collection_game(&mut self, index: usize) {
        self.load_games(
            self.documents.get_collection_game(index).into_iter().cloned().collect(),
            GameOrigin::CollectionIndex(index),
        );
    }

    /// Opens `text` as a game in any supported format, or joins or continues the online game of an invite or a turn.
    pub fn paste_text(&mut self, text: &str) {
        match text.trim() {
            "" => self.show_warning("there is nothing to paste; copy a game, an invite or a turn first"),
            invite if is_invite(invite) => self.paste_invite(invite),
            game => match formats::read_with_report(
                game.as_bytes(),
                ReadOptions { encoding: Some(Encoding::UTF_8), ..ReadOptions::default() },
            ) {
                Ok((games, report)) => self.load_games(games, GameOrigin::Text(report)),
                Err(error) => self.show_warning(format!("that text cannot be opened as a game: {error}")),
            },
        }
    }

    /// Writes the game or an image to `path`. The file dialog has already confirmed replacing an existing file.
    pub fn save_as(&mut self, path: &Path) {
        self.documents.confirm_replacement(path);
        self.apply_change(|app| app.write_file(path));
    }

    /// Writes the game under an unused name in the directory of the conflicting file.
    pub(super) fn save_copy(&mut self) {
        if let Some(path) = self.documents.take_copy_path() {
            self.write_file(&path);
        }
    }

    /// Writes the game to its file, or asks for a path if it has none.
    pub(super) fn save_file(&mut self) {
        match self.documents.path().map(Path::to_path_buf) {
            Some(path) => self.write_file(&path),
            None => self.notifications.push_request(FrontendRequest::Open(DialogPage::SaveAs)),
        }
    }

    /// Quits if the autosave succeeds, and otherwise asks for confirmation.
    pub(super) fn save_and_quit(&mut self, ends_game: bool) {
        if self.session.save_now() {
            self.quit(ends_game);
        } else {
            self.confirmation = Some(Confirmation::QuitUnsaved { ends_game });
        }
    }

    pub(super) fn quit(&mut self, ends_game: bool) {
        if ends_game {
            self.session.close_game();
        }
        self.notifications.push_request(FrontendRequest::Quit);
    }

    fn write_file(&mut self, path: &Path) {
        let context = self.board_state.create_context(&self.session, self.preferences.get());
        match self.documents.prepare_save(path, context, self.presenter.scene()) {
            Ok((path, write_job)) => self.session.start_export(path, write_job),
            Err(StorageError::Changed { .. }) => self.confirmation = Some(Confirmation::SaveCopy),
            Err(error) => self.notifications.show_warning(error),
        }
    }

    fn load_games(&mut self, games: Vec<Record>, origin: GameOrigin) {
        let Some(first_game) = games.first() else { return };
        let result = match origin {
            GameOrigin::Text(_) => self.session.open_continuation(first_game),
            _ => self.session.switch_game(Game::from_record(first_game.clone())),
        };
        if let Err(error) = result {
            return self.show_warning(error);
        }
        // Clear any error about a previous file, which would appear to refer to this one.
        self.notifications.clear();
        // The previous game's bot would otherwise add moves to a record that was opened for viewing.
        seat_humans(&mut self.session);
        self.finish_opening(games, origin);
    }

    fn finish_opening(&mut self, games: Vec<Record>, origin: GameOrigin) {
        self.apply_events();
        self.preferences.dismiss_welcome();
        if !matches!(&origin, GameOrigin::File(opened_file) if opened_file.report.format == formats::Format::Ron)
            && documents::is_dictionary(self.session.game().record())
        {
            self.go_to_node(Record::ROOT);
        }
        self.apply_change(|app| {
            app.confirmation = Confirmation::create_resume_offer(&app.session);
            app.documents.register_opened_games(games, origin, &mut app.notifications);
        });
        if let Some(file) = self.documents.opened_path() {
            self.session.autosave.set_source_path(file);
        }
    }
}

pub(super) fn copy_game(notifications: &mut Notifications, record: &Record) {
    notifications.push_request(FrontendRequest::Copy(formats::to_share_code(record)));
    notifications.show_notice(StatusMessage::Copied);
}

pub(super) fn copy_moves(notifications: &mut Notifications, record: &Record) {
    match documents::format_moves(record) {
        Ok((text, format_name, format)) => {
            notifications.push_request(FrontendRequest::Copy(text));
            match formats::describe_omissions(record, format) {
                Some(omissions) => {
                    notifications.show_warning(format!("The moves are copied as {format_name}. {omissions}"))
                }
                None => notifications.show_notice(StatusMessage::MovesCopied(format_name)),
            }
        }
        Err(cause) => notifications.show_warning(cause),
    }
}
