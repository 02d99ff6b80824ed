//! The list of autosaves. A file is read only when it is displayed, or compared with another autosave of the same file.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;

use crate::app::presenter::format_player_name;
use crate::app::{App, format_age};
use crate::game::{GamePhase, Replay};
use crate::net::TurnStatus;
use crate::record::Record;
use crate::session::OnlineSummary;
use crate::storage::{self, DataDirectory, SavedGame, StorageError};

/// The maximum number of entries compared with one autosave, which keeps the work linear in the autosave count.
const MAX_COMPARISON_COUNT: usize = 8;

pub struct RecentGames {
    data_directory: Option<DataDirectory>,
    games: Vec<RecentGame>,
    /// The index of the game that the next `delete` request deletes.
    pending_delete: Option<usize>,
}

pub struct RecentGame {
    saved: SavedGame,
    /// The user's file that the game was opened from or saved to.
    file: Option<PathBuf>,
    content: OnceCell<Result<AutosaveContent, String>>,
    turn_text: OnceCell<Option<String>>,
    is_waiting: bool,
    /// The older autosaves that are hidden because this one includes them.
    copies: HashSet<PathBuf>,
}

/// Everything that deleting an autosave destroys.
#[derive(PartialEq)]
struct AutosaveContent {
    record: Record,
    /// The seats, invite, chat and any other sidecar files, by extension.
    sidecars: BTreeMap<OsString, Vec<u8>>,
}

impl AutosaveContent {
    fn read(saved: &SavedGame) -> Result<Self, String> {
        let read = || Ok(Self { record: storage::load_first_game(&saved.path)?, sidecars: saved.read_sidecars()? });
        read().map_err(|error: StorageError| error.to_string())
    }

    fn includes(&self, other: &Self) -> bool {
        let Self { record, sidecars } = other;
        self.record.includes(record)
            && sidecars.iter().all(|(extension, bytes)| self.sidecars.get(extension) == Some(bytes))
    }
}

impl RecentGame {
    /// Returns the game, or the reason why it cannot be read.
    pub fn load_record(&self) -> Result<&Record, &String> {
        self.load_content().as_ref().map(|content| &content.record)
    }

    /// Returns whether this is an online game in which the user must move, answer or send a turn.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// Returns whose turn it is, or `None` if the game is over or cannot be read.
    pub fn get_turn_text(&self) -> Option<&str> {
        self.turn_text.get_or_init(|| format_turn(&self.saved, self.load_record().ok()?)).as_deref()
    }

    /// Returns the file name and the age, such as `evening.sgf, 2 days ago`.
    pub fn format_name_and_age(&self) -> String {
        let age = format_age(self.saved.modified.elapsed().unwrap_or_default());
        let name = self.file.as_ref().and_then(|file| file.file_name());
        name.map_or(age.clone(), |name| format!("{}, {}", name.display(), age.to_lowercase()))
    }

    fn load_content(&self) -> &Result<AutosaveContent, String> {
        self.content.get_or_init(|| AutosaveContent::read(&self.saved))
    }

    fn includes(&self, other: &Result<AutosaveContent, String>) -> bool {
        matches!((self.load_content(), other), (Ok(content), Ok(other)) if content.includes(other))
    }

    /// Deletes this autosave and its hidden copies. Another process may have written to any of them since the list
    /// was built, so each is read again under its lock.
    fn delete(&self, data_directory: &DataDirectory) -> Result<(), StorageError> {
        let autosaves = data_directory.list_recent_games();
        if let Some(saved) = autosaves.iter().find(|saved| saved.path == self.saved.path) {
            data_directory.delete_if(saved, || AutosaveContent::read(saved) == *self.load_content())?;
        }
        for copy in autosaves.iter().filter(|saved| self.copies.contains(&saved.path)) {
            if let Err(error) = data_directory.delete_if(copy, || self.includes(&AutosaveContent::read(copy))) {
                tracing::debug!(path = %copy.path.display(), %error, "kept a hidden copy of a deleted autosave");
            }
        }
        Ok(())
    }
}

impl RecentGames {
    pub fn new(app: &App) -> Self {
        let data_directory = app.session().options().data_directory.clone();
        let autosaves = data_directory.as_ref().map(DataDirectory::list_recent_games).unwrap_or_default();
        let mut games = hide_copies(autosaves, |newer, older| newer.includes(older.load_content()));
        games.sort_by_key(|game| !game.is_waiting);
        Self { data_directory, games, pending_delete: None }
    }

    /// Returns the games that wait for the user and then the others, each newest first.
    pub fn games(&self) -> &[RecentGame] {
        &self.games
    }

    pub fn open_game(&self, index: usize, app: &mut App) {
        app.open_recent(&self.games[index].saved.path);
    }

    pub fn is_delete_pending(&self, index: usize) -> bool {
        self.pending_delete == Some(index)
    }

    /// Deletes an autosave at the second consecutive request for `index`, and returns whether it was deleted.
    /// The user's file is never deleted.
    pub fn delete_game(&mut self, index: usize, app: &mut App) -> bool {
        let is_confirmed = self.pending_delete.replace(index) == Some(index);
        let Some(data_directory) = self.data_directory.as_ref().filter(|_| is_confirmed) else { return false };
        self.pending_delete = None;
        if let Err(error) = self.games[index].delete(data_directory) {
            app.show_warning(error);
            return false;
        }
        self.games.remove(index);
        true
    }
}

fn format_turn(saved: &SavedGame, record: &Record) -> Option<String> {
    let Some(OnlineSummary { own_colour, turn_status }) = OnlineSummary::read(saved, record) else {
        let state = Replay::from_node(record, record.get_played_tip()).get_state();
        let is_unfinished = state.phase == GamePhase::Playing && record.get_sgf_result().is_none();
        return is_unfinished.then(|| format!("{} to play", state.to_move));
    };
    let opponent = format_player_name(record, own_colour.opponent());
    match turn_status {
        TurnStatus::Local => Some(format!("Your turn against {opponent}")),
        TurnStatus::Unsent => Some(format!("Send your turn to {opponent}")),
        TurnStatus::Remote => Some(format!("Waiting for {opponent}")),
        TurnStatus::Over => None,
    }
}

/// Lists `autosaves`, which are newest first, without those that a newer autosave of the same file `includes`.
/// Each is compared with the file's newest entry and with the entries closest in time; a missed copy stays listed.
fn hide_copies(
    autosaves: Vec<SavedGame>,
    mut includes: impl FnMut(&RecentGame, &RecentGame) -> bool,
) -> Vec<RecentGame> {
    let mut games: Vec<RecentGame> = Vec::new();
    let mut indices_by_file: HashMap<PathBuf, Vec<usize>> = HashMap::new();
    for saved in autosaves {
        let game = RecentGame {
            file: saved.read_user_file_path(),
            is_waiting: OnlineSummary::is_waiting(&saved),
            turn_text: OnceCell::new(),
            saved,
            content: OnceCell::new(),
            copies: HashSet::new(),
        };
        if let Some(file) = &game.file {
            let indices = indices_by_file.entry(file.clone()).or_default();
            let candidates = indices.iter().take(1).chain(indices.iter().skip(1).rev());
            if let Some(&index) = candidates.take(MAX_COMPARISON_COUNT).find(|&&index| includes(&games[index], &game)) {
                games[index].copies.insert(game.saved.path);
                continue;
            }
            indices.push(games.len());
        }
        games.push(game);
    }
    games
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;
    use crate::app::Frontend;
    use crate::game::Game;
    use crate::record::{MistakeAnnotation, NodeId, NodeStep};
    use crate::rules::Move;
    use crate::session::{Session, SessionOptions};
    use crate::storage::AutosaveFile;

    struct Fixture {
        directory: TempDir,
        data_directory: DataDirectory,
        app: App,
    }

    impl Fixture {
        fn new() -> Self {
            let directory = tempfile::tempdir().unwrap();
            let data_directory = DataDirectory::new(directory.path());
            let options = SessionOptions { data_directory: Some(data_directory.clone()), ..SessionOptions::default() };
            Self { directory, data_directory, app: App::new(Session::new(Game::default(), options), Frontend::Window) }
        }

        /// Adds an autosave of `evening.sgf`, which stays locked until the returned slot is dropped.
        fn add_autosave(&self, record: &Record) -> AutosaveFile {
            let autosave = self.data_directory.create_autosave().unwrap();
            autosave.save(record).unwrap();
            autosave.record_user_file(Some(&self.directory.path().join("evening.sgf")));
            autosave
        }

        fn delete_first(&mut self, list: &mut RecentGames) -> bool {
            assert!(!list.delete_game(0, &mut self.app));
            list.delete_game(0, &mut self.app)
        }

        fn load_autosaves(&self) -> Vec<Record> {
            self.data_directory
                .list_recent_games()
                .iter()
                .map(|saved| storage::load_first_game(&saved.path).unwrap())
                .collect()
        }
    }

    fn create_record(child_count: usize) -> Record {
        let mut record = Game::default().record().clone();
        for _ in 0..child_count {
            record.add_node(Record::ROOT, NodeStep::Empty).unwrap();
        }
        record
    }

    #[test]
    fn reviewed_autosave_stays_listed_and_survives_deletion_of_newer_one() {
        let mut fixture = Fixture::new();
        let mut reviewed = create_record(1);
        reviewed.annotations_mut(NodeId(1)).mistake =
            Some(MistakeAnnotation { loss: 9.0, better_line: vec![Move::Pass], explanation: None });
        for record in [&create_record(1), &reviewed, &create_record(2)] {
            fixture.add_autosave(record);
        }
        let mut list = RecentGames::new(&fixture.app);
        assert_eq!(list.games().len(), 2);
        assert!(fixture.delete_first(&mut list));
        assert_eq!(fixture.load_autosaves(), [reviewed]);
    }

    #[test]
    fn autosave_with_additional_sidecar_file_stays_listed() {
        let mut fixture = Fixture::new();
        fixture.add_autosave(&create_record(1)).write_sidecar("chat", b"[]").unwrap();
        fixture.add_autosave(&create_record(2));
        let mut list = RecentGames::new(&fixture.app);
        assert_eq!(list.games().len(), 2);
        assert!(fixture.delete_first(&mut list) && fixture.delete_first(&mut list));
        let remaining = fs::read_dir(fixture.directory.path().join("games")).unwrap();
        assert_eq!(remaining.map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>(), ["order"]);
    }

    #[test]
    fn hidden_copy_that_changed_after_listing_is_not_deleted() {
        let mut fixture = Fixture::new();
        let copy = fixture.add_autosave(&create_record(1));
        fixture.add_autosave(&create_record(2));
        let mut list = RecentGames::new(&fixture.app);
        assert_eq!(list.games().len(), 1);
        copy.save(&create_record(3)).unwrap();
        drop(copy);
        assert!(fixture.delete_first(&mut list));
        assert_eq!(fixture.load_autosaves(), [create_record(3)]);
    }

    #[test]
    fn listed_autosave_that_changed_after_display_is_not_deleted() {
        let mut fixture = Fixture::new();
        let autosave = fixture.add_autosave(&create_record(1));
        let mut list = RecentGames::new(&fixture.app);
        assert_eq!(list.games()[0].load_record(), Ok(&create_record(1)));
        autosave.save(&create_record(2)).unwrap();
        drop(autosave);
        assert!(!fixture.delete_first(&mut list));
        assert!(fixture.app.build_status().notices[0].text.contains("changed after it was listed"));
        assert_eq!(fixture.load_autosaves(), [create_record(2)]);
    }

    #[test]
    fn waiting_games_are_listed_first_without_reading_any_game() {
        let fixture = Fixture::new();
        let games_directory = fixture.directory.path().join("games");
        fs::create_dir_all(&games_directory).unwrap();
        for index in 0..500 {
            for extension in ["ron", "link", "log"].into_iter().chain((index % 100 == 0).then_some("waiting")) {
                fs::write(games_directory.join(format!("{index}.{extension}")), "").unwrap();
            }
        }
        let list = RecentGames::new(&fixture.app);
        assert_eq!(list.games().iter().take_while(|game| game.is_waiting()).count(), 5);
        assert_eq!(list.games().iter().filter(|game| game.content.get().is_none()).count(), 500);
    }

    #[test]
    fn comparison_count_is_linear_in_autosave_count() {
        const AUTOSAVE_COUNT: usize = 500;
        let directory = tempfile::tempdir().unwrap();
        let games_directory = directory.path().join("games");
        fs::create_dir(&games_directory).unwrap();
        for index in 0..AUTOSAVE_COUNT {
            fs::write(games_directory.join(format!("{index}.ron")), "").unwrap();
            fs::write(games_directory.join(format!("{index}.file")), "/evening.sgf").unwrap();
        }
        let mut comparison_count = 0;
        let games = hide_copies(DataDirectory::new(directory.path()).list_recent_games(), |_, _| {
            comparison_count += 1;
            false
        });
        assert_eq!(games.len(), AUTOSAVE_COUNT);
        assert!((AUTOSAVE_COUNT..=8 * AUTOSAVE_COUNT).contains(&comparison_count), "{comparison_count} comparisons");
    }
}
