//! Records the order in which games were last played. Modification times are unreliable if the clock is set back.

use std::path::Path;

use super::disk::{self, FileAccess};

const ORDER_FILE_NAME: &str = "order";
/// The number of games whose order is recorded. Older games are sorted by modification time.
const MAX_ENTRY_COUNT: usize = 200;

/// Returns the file names of the games in `games_directory`, most recently played first.
pub(super) fn read_order(games_directory: &Path) -> Vec<String> {
    let bytes = disk::read_optional(&games_directory.join(ORDER_FILE_NAME)).unwrap_or_default();
    String::from_utf8_lossy(&bytes).lines().take(MAX_ENTRY_COUNT).map(String::from).collect()
}

pub(super) fn move_to_front(game_path: &Path) {
    let (Some(games_directory), Some(name)) =
        (game_path.parent(), game_path.file_name().and_then(|name| name.to_str()))
    else {
        return;
    };
    let mut names = read_order(games_directory);
    if names.first().is_none_or(|first| first != name) {
        names.retain(|other| other != name);
        names.insert(0, name.into());
        // The game itself is saved, so this failure is not shown to the user.
        if let Err(error) =
            disk::replace_file(&games_directory.join(ORDER_FILE_NAME), names.join("\n").as_bytes(), FileAccess::Default)
        {
            tracing::warn!(directory = %games_directory.display(), %error, "cannot save the order of the autosaves");
        }
    }
}
