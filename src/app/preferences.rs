//! The user preferences, which persist between runs.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Overlays;
use super::opponents::{AdaptiveStrength, Opponent};
use crate::bot::{BotLevel, Strength};
use crate::record::GameSettings;
use crate::rules::lineless::SnapTargets;
use crate::rules::{GameKind, Rules};
use crate::session::Session;
use crate::storage::{DataDirectory, StorageError};

const FILE_STEM: &str = "settings";
/// The board size of a new user's first game against the computer.
const INITIAL_COMPUTER_GAME_SIZE: usize = 7;
/// The delay before a write, so that the many changes during a slider drag do not each cause one.
const WRITE_DEBOUNCE: Duration = Duration::from_millis(300);

/// The persistent preferences. A field missing from the file takes its default, so older files remain valid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub overlays: Overlays,
    #[serde(rename = "magnet")]
    pub is_snap_enabled: bool,
    /// The snap radius in stone diameters at the default zoom, within [`Preferences::SNAP_RADIUS_RANGE`].
    #[serde(rename = "magnet_reach")]
    pub snap_radius: f64,
    /// Whether each placement must be confirmed, so that it can be nudged first.
    pub confirm_stones: bool,
    pub sound: bool,
    pub animation: bool,
    /// The settings of the most recently started game.
    pub settings: GameSettings,
    /// The user's name in online games.
    pub name: String,
    /// The level of the bot that "Play the computer" seats, unless the adaptive opponent applies.
    pub level: BotLevel,
    /// The strength of that bot at level 4 in lineless Go.
    pub strength: Strength,
    #[serde(rename = "ladder", default)]
    pub adaptive_strength: AdaptiveStrength,
    /// The board size of the most recent lineless game against a bot.
    pub computer_game_size: usize,
    /// Whether the tutorial has been offered.
    #[serde(rename = "welcomed")]
    pub was_tutorial_offered: bool,
    /// The ids of the lessons and problems that are solved.
    #[serde(rename = "solved")]
    pub solved_ids: BTreeSet<String>,
}

impl Preferences {
    pub const SNAP_RADIUS_RANGE: std::ops::RangeInclusive<f64> = 0.02..=0.45;

    /// Returns the opponent that "Play the computer" seats in `game`.
    pub(super) fn get_opponent(&self, game: GameKind) -> Opponent {
        if game == GameKind::Lineless && self.adaptive_strength.is_enabled {
            self.adaptive_strength.get_opponent()
        } else {
            self.get_fixed_opponent(game)
        }
    }

    /// Returns the opponent that the user last selected from the list, as it plays in `game`.
    pub(super) fn get_fixed_opponent(&self, game: GameKind) -> Opponent {
        Opponent::new(game, self.level, self.strength)
    }

    /// Returns the settings of the even lineless game that "Play the computer" starts.
    pub(super) fn create_computer_game_settings(&self) -> GameSettings {
        GameSettings { size: self.computer_game_size, ..GameSettings::new(Rules::Lineless) }.with_fair_komi()
    }

    fn sanitize(mut self) -> Self {
        if !Self::SNAP_RADIUS_RANGE.contains(&self.snap_radius) {
            self.snap_radius = SnapTargets::DEFAULT_RADIUS;
        }
        if self.settings.validate().is_err() {
            self.settings = GameSettings::default();
        }
        if !Rules::Lineless.get_description().sizes.contains(&self.computer_game_size) {
            self.computer_game_size = INITIAL_COMPUTER_GAME_SIZE;
        }
        self.adaptive_strength.upgrade(self.level);
        self
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            overlays: Overlays::default(),
            is_snap_enabled: true,
            snap_radius: SnapTargets::DEFAULT_RADIUS,
            confirm_stones: false,
            sound: true,
            animation: true,
            settings: GameSettings::default(),
            name: String::new(),
            level: BotLevel::Greedy,
            strength: Strength::FULL,
            adaptive_strength: AdaptiveStrength::INITIAL,
            computer_game_size: INITIAL_COMPUTER_GAME_SIZE,
            was_tutorial_offered: false,
            solved_ids: BTreeSet::new(),
        }
    }
}

/// Holds the preferences, and writes them to disk `WRITE_DEBOUNCE` after a change.
pub struct PreferenceStore {
    preferences: Preferences,
    /// The preferences as last read from or written to disk.
    saved_preferences: Preferences,
    write_deadline: Option<Instant>,
    data_directory: Option<DataDirectory>,
    is_welcome_visible: bool,
    /// The adaptive opponent of the current game, set once that game's result has been recorded.
    recorded_opponent: Option<Opponent>,
}

/// Returns the stored user name for joining before an `App` exists, and a warning if the file is invalid.
pub fn load_user_name(data_directory: &DataDirectory) -> (String, Option<String>) {
    let loaded = data_directory.load_settings::<Preferences>(FILE_STEM);
    (loaded.value.sanitize().name, loaded.warning)
}

/// Returns the built-in bot that plays against the only local person, if there is one.
fn find_opponent(session: &Session) -> Option<Opponent> {
    let seat = session.seats.get_seat(session.seats.find_sole_human()?.opponent());
    Opponent::from_seat(seat, session.game().get_settings().rules.to_game_kind())
}

impl PreferenceStore {
    /// Loads the preferences, and also returns a warning if the file is invalid.
    pub fn load(session: &Session) -> (Self, Option<String>) {
        let data_directory = session.options().data_directory.clone();
        let loaded =
            data_directory.as_ref().map(|data_directory| data_directory.load_settings::<Preferences>(FILE_STEM));
        let (saved_preferences, warning) =
            loaded.map(|loaded| (loaded.value.sanitize(), loaded.warning)).unwrap_or_default();
        // A user who starts with another game kind or an online game is offered the tutorial on a later run.
        let is_welcome_visible = !saved_preferences.was_tutorial_offered
            && session.game().get_board().as_lineless().is_some()
            && session.get_online_status().is_none();
        let preferences = Preferences {
            was_tutorial_offered: saved_preferences.was_tutorial_offered || is_welcome_visible,
            ..saved_preferences.clone()
        };
        (
            Self {
                preferences,
                saved_preferences,
                write_deadline: None,
                data_directory,
                is_welcome_visible,
                recorded_opponent: None,
            },
            warning,
        )
    }

    pub fn get(&self) -> &Preferences {
        &self.preferences
    }

    pub fn get_mut(&mut self) -> &mut Preferences {
        &mut self.preferences
    }

    pub fn replace_preferences(&mut self, preferences: Preferences) {
        self.preferences = preferences.sanitize();
    }

    /// Records the current bot opponent and the board size as the defaults for "Play the computer".
    pub fn record_opponent(&mut self, session: &Session) {
        let Some(opponent) = find_opponent(session) else { return };
        let settings = session.game().get_settings();
        if settings.rules == Rules::Lineless {
            self.preferences.computer_game_size = settings.size;
        }
        if self.get_adaptive_strength(session).is_none() {
            self.preferences.level = opponent.level;
            if settings.rules == Rules::Lineless {
                self.preferences.strength = opponent.strength;
            }
        }
    }

    /// Returns the adaptive strength state if it applies to the session's game.
    pub fn get_adaptive_strength(&self, session: &Session) -> Option<AdaptiveStrength> {
        let adaptive_strength = self.preferences.adaptive_strength;
        let is_local_lineless_game =
            session.game().get_settings().rules == Rules::Lineless && session.get_online_status().is_none();
        let expected_opponent = self.recorded_opponent.unwrap_or(adaptive_strength.get_opponent());
        (adaptive_strength.is_enabled && is_local_lineless_game && find_opponent(session) == Some(expected_opponent))
            .then_some(adaptive_strength)
    }

    /// Updates the adaptive strength at most once per game, even if the end is undone and repeated. Ignores variations.
    pub fn record_result(&mut self, session: &Session) {
        let (Some(result), Some(adaptive_strength)) =
            (session.game().get_game_result(), self.get_adaptive_strength(session))
        else {
            return;
        };
        if self.recorded_opponent.is_some() || session.game().record().is_in_variation() {
            return;
        }
        self.recorded_opponent = Some(adaptive_strength.get_opponent());
        match result.winner {
            None => {}
            winner if winner == session.seats.find_sole_human() => self.preferences.adaptive_strength.record_win(),
            _ => self.preferences.adaptive_strength.record_loss(),
        }
    }

    /// Applies the new adaptive strength to the bot only now, so that a finished game still displays its real opponent.
    pub fn begin_game(&mut self, session: &mut Session) {
        if let Some((adaptive_strength, human_colour)) =
            self.get_adaptive_strength(session).zip(session.seats.find_sole_human())
            && session.game().get_state().move_count == 0
        {
            session.set_seat(human_colour.opponent(), adaptive_strength.get_opponent().to_seat());
        }
        self.recorded_opponent = None;
    }

    /// Returns whether the tutorial offer is visible, which lasts from the first run until the first move.
    pub fn is_welcome_visible(&self) -> bool {
        self.is_welcome_visible
    }

    pub fn dismiss_welcome(&mut self) {
        self.is_welcome_visible = false;
    }

    pub fn write_deadline(&self) -> Option<Instant> {
        self.write_deadline
    }

    pub fn write_debounced(&mut self, now: Instant) -> Result<(), StorageError> {
        match self.write_deadline {
            None if self.preferences != self.saved_preferences => self.write_deadline = Some(now + WRITE_DEBOUNCE),
            Some(write_deadline) if write_deadline <= now => return self.write_preferences(),
            _ => {}
        }
        Ok(())
    }

    pub fn write_preferences(&mut self) -> Result<(), StorageError> {
        self.write_deadline = None;
        let previous = std::mem::replace(&mut self.saved_preferences, self.preferences.clone());
        let data_directory = self.data_directory.as_ref().filter(|_| previous != self.preferences);
        data_directory.map_or(Ok(()), |data_directory| data_directory.save_settings(FILE_STEM, &self.preferences))
    }
}
