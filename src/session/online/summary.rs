//! Describes a saved online game for the list of games, without locking it.

use super::log_file::{self, LOG_EXTENSION, WAITING_EXTENSION};
use super::resume::{LINK_EXTENSION, ResumeState};
use crate::game::Game;
use crate::net::TurnStatus;
use crate::record::Record;
use crate::rules::Colour;
use crate::storage::{self, SavedGame};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OnlineSummary {
    pub own_colour: Colour,
    pub turn_status: TurnStatus,
}

impl OnlineSummary {
    /// Returns the summary of `saved_game`, whose content is `record`, unless it is a local or a spectated game.
    pub fn read(saved_game: &SavedGame, record: &Record) -> Option<Self> {
        let state = ResumeState::load(&saved_game.path)?.ok()?;
        let own_colour = state.get_own_colour()?;
        let mut game = Game::from_record(record.clone());
        let log = log_file::restore_log(&saved_game.path, &mut game).unwrap_or_else(|| state.create_empty_log());
        Some(Self { own_colour, turn_status: log.get_turn_status(&game, own_colour) })
    }

    pub fn is_online(saved_game: &SavedGame) -> bool {
        saved_game.has_sidecar(LINK_EXTENSION)
    }

    /// Returns whether `saved_game` awaits the local player. It reads files only for an online game that has no log.
    pub fn is_waiting(saved_game: &SavedGame) -> bool {
        if saved_game.has_sidecar(LOG_EXTENSION) || !Self::is_online(saved_game) {
            return saved_game.has_sidecar(WAITING_EXTENSION);
        }
        let summary =
            storage::load_first_game(&saved_game.path).ok().and_then(|record| Self::read(saved_game, &record));
        summary.is_some_and(|summary| summary.turn_status.awaits_local_player())
    }
}
