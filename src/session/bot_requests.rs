//! Builds the requests that describe a position to a bot.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::{AnalysisPosition, ScoreUnit, SessionOptions};
use crate::bot::{BotLevel, BotRequest};
use crate::game::{Game, Replay};
use crate::record::{GameSettings, Record};
use crate::rules::Board;

/// The default search time for advice. It is shorter than for a bot's move, because the user is waiting.
const ADVICE_TIME: Duration = Duration::from_millis(1000);

pub struct BotRequestFactory {
    seed: u64,
    visit_limit: Option<u32>,
    /// The maximum search time for one bot move.
    pub(super) max_think_time: Option<Duration>,
}

impl BotRequestFactory {
    pub(super) fn new(options: &SessionOptions) -> Self {
        Self {
            seed: options.seed.unwrap_or_else(|| fastrand::u64(..)),
            max_think_time: options.max_think_time,
            visit_limit: options.visit_limit,
        }
    }

    pub(super) fn begin_game(&mut self) {
        self.seed = Rng::with_seed(self.seed).u64(..);
    }

    /// Returns an owned copy of the position of `replay`, for analysis on a worker thread.
    pub fn create_position(&self, record: &Record, replay: &Replay) -> AnalysisPosition {
        AnalysisPosition::new(record, replay, self)
    }

    /// Returns the effort for each position of a review's base pass. In Go, a configured visit limit replaces it.
    pub(super) fn get_review_visit_count(&self, settings: &GameSettings) -> u32 {
        let visit_limit = self.visit_limit.filter(|_| settings.rules.get_description().is_go);
        visit_limit.unwrap_or_else(|| ScoreUnit::get_base_visit_count(settings))
    }

    pub fn create_hint_request(&self, record: &Record, replay: &Replay) -> (Board, BotRequest) {
        self.create_advice_request(record, replay, BotLevel::Strongest)
    }

    pub(super) fn create_advice_request(
        &self,
        record: &Record,
        replay: &Replay,
        level: BotLevel,
    ) -> (Board, BotRequest) {
        (
            replay.board().clone(),
            self.create_request(record, replay, level, Some(self.max_think_time.unwrap_or(ADVICE_TIME))),
        )
    }

    /// Returns a request for the strongest bot at the head of `game`, with the configured time limit.
    pub fn create_strongest_request(&self, game: &Game) -> BotRequest {
        self.create_request(game.record(), game.head(), BotLevel::Strongest, self.max_think_time)
    }

    /// Returns a request for the side to move in `replay`, with a deadline `time_limit` from now.
    pub(super) fn create_request(
        &self,
        record: &Record,
        replay: &Replay,
        level: BotLevel,
        time_limit: Option<Duration>,
    ) -> BotRequest {
        let state = replay.get_state();
        BotRequest {
            // 5% of the time limit is reserved for passing the request and the result between threads.
            deadline: time_limit.map(|time_limit| Instant::now() + time_limit - time_limit / 20),
            // The seed varies only with the move number, so that advice and undo do not change a bot's choice.
            seed: Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ state.move_count as u64).u64(..),
            komi: record.settings.compute_white_bonus(),
            last_move: state
                .last_move
                .and_then(|node| record[node].step().get_move())
                .map(|(_, played_move)| played_move),
            move_count: state.move_count,
            visit_limit: self.visit_limit,
            ..BotRequest::new(state.to_move, level)
        }
    }
}
