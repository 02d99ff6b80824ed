//! The data directory, which contains one autosave file per game, and the settings files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::autosave_file::{CLOSED_EXTENSION, LOCK_EXTENSION, USER_FILE_EXTENSION};
use super::disk::{self, FileAccess};
use super::merge::merge_settings;
use super::{AutosaveFile, StorageError, cleanup, recency};
use crate::formats;
use crate::game::{GamePhase, Replay};
use crate::record::Record;

/// How long to retry a lock, because a process that was just killed holds it until the system has cleaned it up.
const LOCK_RELEASE_TIMEOUT: Duration = Duration::from_millis(250);

#[derive(Clone, Debug)]
pub struct DataDirectory {
    root: PathBuf,
    /// The content of each settings file as this process last loaded or saved it: the base of the three-way merge.
    settings_snapshots: Arc<Mutex<HashMap<String, String>>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedGame {
    pub path: PathBuf,
    pub modified: SystemTime,
    /// The other files with the same stem, except the lock file.
    sidecars: Vec<PathBuf>,
}

impl SavedGame {
    /// Returns whether a sidecar file with `extension` existed when the game was listed.
    pub fn has_sidecar(&self, extension: &str) -> bool {
        self.sidecars.iter().any(|path| path.extension().is_some_and(|own_extension| own_extension == extension))
    }

    /// Returns the path of the user's file from which this game was opened or to which it was saved, if any.
    pub fn read_user_file_path(&self) -> Option<PathBuf> {
        let path = self.has_sidecar(USER_FILE_EXTENSION).then(|| self.path.with_extension(USER_FILE_EXTENSION))?;
        fs::read_to_string(path).ok().map(PathBuf::from)
    }

    /// Returns the content of each sidecar file by its extension, except `USER_FILE_EXTENSION` and `CLOSED_EXTENSION`.
    pub fn read_sidecars(&self) -> Result<BTreeMap<OsString, Vec<u8>>, StorageError> {
        let mut contents = BTreeMap::new();
        for path in &self.sidecars {
            let extension = path.extension().unwrap_or_default();
            if extension == USER_FILE_EXTENSION || extension == CLOSED_EXTENSION {
                continue;
            }
            match disk::read_file(path) {
                Ok(bytes) => _ = contents.insert(extension.into(), bytes),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(cause) => return Err(StorageError::Read { path: path.clone(), cause }),
            }
        }
        Ok(contents)
    }
}

/// A value loaded from the data directory, or the default value, with a warning if there was a problem.
#[derive(Debug)]
pub struct LoadResult<T> {
    pub value: T,
    pub warning: Option<String>,
}

impl DataDirectory {
    /// Locates the user's data directory. Fails if neither `XDG_DATA_HOME` nor the platform provides one.
    pub fn from_environment() -> Result<Self, StorageError> {
        // `XDG_DATA_HOME` applies on every platform, so that tests can always avoid the real data directory.
        let configured =
            std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|directory| directory.is_absolute());
        let find_default_directory = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir());
        Ok(Self::new(configured.or_else(find_default_directory).ok_or(StorageError::NoDataDirectory)?.join("lineless")))
    }

    /// Uses the directory `root`, which is not created until something is saved.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), settings_snapshots: Arc::default() }
    }

    /// Opens the log file for appending, and creates it if necessary.
    pub fn open_log(&self) -> Result<fs::File, StorageError> {
        let path = self.root.join("lineless.log");
        fs::create_dir_all(&self.root)
            .and_then(|()| fs::File::options().create(true).append(true).open(&path))
            .map_err(|cause| StorageError::Write { path, cause })
    }

    /// Allocates and locks an autosave for a new game, after deleting temporary files and untouched games. Fails if
    /// the directory or the lock file cannot be created.
    pub fn create_autosave(&self) -> Result<AutosaveFile, StorageError> {
        let games_directory = self.get_games_directory();
        cleanup::remove_temp_files(&self.root);
        cleanup::remove_temp_files(&games_directory);
        cleanup::remove_unused_games(&games_directory);
        let timestamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let path = games_directory.join(format!("{timestamp}-{:08x}.ron", fastrand::u32(..)));
        fs::create_dir_all(&games_directory)
            .and_then(|()| {
                AutosaveFile::try_acquire(path.clone())?
                    .ok_or_else(|| io::Error::other("another process holds its lock"))
            })
            .map_err(|cause| StorageError::Write { path, cause })
    }

    /// Locks and returns the autosave at `path`, unless `path` is not an autosave or a running process holds its lock.
    /// In a read-only data directory the autosave can be read, and its writes fail with the cause.
    pub fn lock_autosave(&self, path: &Path) -> Option<AutosaveFile> {
        if !(path.parent() == Some(&self.get_games_directory()) && is_autosave_path(path) && path.exists()) {
            return None;
        }
        AutosaveFile::try_acquire(path.into()).unwrap_or_else(|error| {
            tracing::warn!(path = %path.display(), %error, "cannot lock an autosave");
            let autosave = AutosaveFile::with_deferred_lock(path.into());
            autosave.inspect_err(|error| tracing::warn!(path = %path.display(), %error, "cannot read an autosave")).ok()
        })
    }

    /// Locks `game`, and deletes it with its sidecar files if `is_unchanged` then returns true.
    pub fn delete_if(&self, game: &SavedGame, is_unchanged: impl FnOnce() -> bool) -> Result<(), StorageError> {
        let delete_error = |cause| StorageError::Delete { path: game.path.clone(), cause };
        let _autosave =
            AutosaveFile::try_acquire(game.path.clone()).map_err(delete_error)?.ok_or(StorageError::InUse)?;
        if !is_unchanged() {
            return Err(StorageError::ChangedSinceListed);
        }
        fs::remove_file(&game.path).map_err(delete_error)?;
        for sidecar in &game.sidecars {
            disk::remove_or_log(sidecar);
        }
        Ok(())
    }

    /// Returns the autosaves, newest first.
    pub fn list_recent_games(&self) -> Vec<SavedGame> {
        let mut games = Vec::new();
        let mut sidecars_by_game: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
        for entry in disk::list_directory(&self.get_games_directory()) {
            let path = entry.path();
            if is_autosave_path(&path) {
                let modified = entry.metadata().and_then(|metadata| metadata.modified());
                games.extend(modified.map(|modified| SavedGame { path, modified, sidecars: Vec::new() }));
            } else if path.extension().is_some_and(|extension| extension != LOCK_EXTENSION) {
                sidecars_by_game.entry(path.with_extension("ron")).or_default().push(path);
            }
        }
        for game in &mut games {
            game.sidecars = sidecars_by_game.remove(&game.path).unwrap_or_default();
        }
        let ranks: HashMap<PathBuf, usize> = recency::read_order(&self.get_games_directory())
            .iter()
            .map(|name| self.get_games_directory().join(name))
            .zip(0..)
            .collect();
        games.sort_by_cached_key(|game| {
            (ranks.get(&game.path).copied().unwrap_or(usize::MAX), Reverse((game.modified, game.path.clone())))
        });
        games
    }

    /// Returns the game that was played last, if it is unfinished and no running process holds its lock.
    /// The warning explains why it cannot be read, or why changes to it cannot be saved.
    pub fn resume_last_game(&self) -> LoadResult<Option<(AutosaveFile, Record)>> {
        cleanup::remove_temp_files(&self.get_games_directory());
        let games = self.list_recent_games();
        let try_lock = |game: &SavedGame| self.lock_autosave(&game.path);
        let retry_lock = |_| {
            std::thread::sleep(LOCK_RELEASE_TIMEOUT / 10);
            try_lock(games.first()?)
        };
        let latest = games.first().and_then(|game| try_lock(game).or_else(|| (0..10).find_map(retry_lock)));
        let latest = latest.or_else(|| games.iter().skip(1).find_map(try_lock));
        let Some(autosave) = latest.filter(|autosave| !autosave.is_closed()) else {
            return LoadResult { value: None, warning: None };
        };
        match disk::load_first_game(autosave.path()) {
            Ok(record) if Replay::from_node(&record, record.get_played_tip()).get_state().phase == GamePhase::Over => {
                LoadResult { value: None, warning: None }
            }
            Ok(record) => {
                let format_warning =
                    |error| format!("The last game was resumed, but its autosave is not writable: {error}.");
                LoadResult {
                    warning: autosave.check_writable().err().map(format_warning),
                    value: Some((autosave, record)),
                }
            }
            Err(error) => {
                let warning =
                    format!("The last game was not resumed: {error}. {}", rename_unreadable_file(autosave.path()));
                LoadResult { value: None, warning: Some(warning) }
            }
        }
    }

    /// Loads `{name}.ron`, or the default if it is missing. An unreadable file is renamed and reported in the warning.
    pub fn load_settings<T: Serialize + DeserializeOwned + Default>(&self, name: &str) -> LoadResult<T> {
        let path = self.root.join(name).with_extension("ron");
        let (value, cause) = match read_settings(&path) {
            Ok(value) => (value, None),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                (T::default(), None)
            }
            Err(error) => (T::default(), Some(error)),
        };
        self.lock_settings_snapshots().extend(ron::to_string(&value).map(|text| (name.into(), text)));
        let format_warning = |cause| {
            format!(
                "The {name} could not be read ({cause}), so the defaults are used. {}",
                rename_unreadable_file(&path)
            )
        };
        LoadResult { value, warning: cause.map(format_warning) }
    }

    /// Writes `value` to `{name}.ron` with owner-only permissions, merged with any changes by other processes.
    pub fn save_settings<T: Serialize + DeserializeOwned>(&self, name: &str, value: &T) -> Result<(), StorageError> {
        let path = self.root.join(name).with_extension("ron");
        let write = || {
            let ours = ron::to_string(value).map_err(io::Error::other)?;
            let theirs = read_settings::<T>(&path).ok().and_then(|theirs| ron::to_string(&theirs).ok());
            let merged = self
                .lock_settings_snapshots()
                .get(name)
                .zip(theirs)
                .map(|(base, theirs)| merge_settings(base, &ours, &theirs));
            let merged = merged.and_then(|text| ron::from_str::<T>(&text).ok());
            let text = ron::ser::to_string_pretty(merged.as_ref().unwrap_or(value), Default::default());
            fs::create_dir_all(&self.root)?;
            disk::replace_file(&path, text.map_err(io::Error::other)?.as_bytes(), FileAccess::OwnerOnly)?;
            self.lock_settings_snapshots().insert(name.into(), ours);
            Ok(())
        };
        write().map_err(|cause| StorageError::Write { path: path.clone(), cause })
    }

    fn lock_settings_snapshots(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.settings_snapshots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_games_directory(&self) -> PathBuf {
        self.root.join("games")
    }
}

fn read_settings<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    let bytes = disk::read_file(path)?;
    formats::deserialize_ron(&bytes).map_err(io::Error::other)
}

/// Returns whether `path` names a game file, as opposed to a lock or sidecar file.
fn is_autosave_path(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ron")
}

/// Renames `path` to an unused name, and returns a sentence that gives the file's resulting path.
fn rename_unreadable_file(path: &Path) -> String {
    let mut names = (1..).map(|number| path.with_extension(format!("unreadable-{number}")));
    let log_failure =
        |error: &io::Error| tracing::warn!(path = %path.display(), %error, "cannot rename an unreadable file");
    let new_path =
        names.find(|name| !name.exists()).filter(|name| fs::rename(path, name).inspect_err(log_failure).is_ok());
    format!("The file is kept as {}.", new_path.as_deref().unwrap_or(path).display())
}
