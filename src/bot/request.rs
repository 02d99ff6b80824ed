//! The request and response types of the bots.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Strength;
use crate::rules::{Colour, Move};
pub use crate::tactics::CancellationToken;

const MIN_MARKING_PLAYOUT_COUNT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BotLevel {
    /// Detects immediate captures and wins, and little else.
    Casual,
    /// Maximises the immediate gain.
    Greedy,
    /// Evaluates shape and safety with a shallow search.
    Positional,
    /// Searches on every core until the deadline.
    Strongest,
}

impl BotLevel {
    pub const ALL: [BotLevel; 4] = [BotLevel::Casual, BotLevel::Greedy, BotLevel::Positional, BotLevel::Strongest];

    /// Returns the level's number, from 1 to 4.
    pub fn to_number(self) -> usize {
        self as usize + 1
    }

    /// Returns the level with this `number`, or `None` if it is outside 1 to 4.
    pub fn from_number(number: usize) -> Option<Self> {
        Self::ALL.get(number.checked_sub(1)?).copied()
    }
}

/// The name and the description that the user sees for a bot.
#[derive(Debug)]
pub struct BotProfile {
    pub name: &'static str,
    /// The playing style, described in one short sentence.
    pub style: &'static str,
}

/// The parameters of one bot search.
#[derive(Clone, Debug)]
pub struct BotRequest {
    /// The side to move.
    pub colour: Colour,
    pub level: BotLevel,
    /// Levels 1 to 3 do a fixed amount of work unless the deadline interrupts it, so without a deadline their moves
    /// depend only on `seed`.
    pub deadline: Option<Instant>,
    pub seed: u64,
    pub cancellation_token: CancellationToken,
    /// The total that White adds to its score: komi plus the handicap compensation.
    pub komi: f64,
    /// The previous move of the game.
    pub last_move: Option<Move>,
    pub move_count: usize,
    /// The number of discs that level 4 deliberately loses over a whole game of Othello.
    pub handicap_discs: u32,
    /// The number of search threads at level 4.
    pub thread_count: usize,
    /// The strength of level 4 on the plane.
    pub strength: Strength,
    /// If set, level 4 on the plane runs exactly this many visits on one thread, which makes it deterministic.
    pub visit_limit: Option<u32>,
    /// In Gomoku, Pente and Othello, level 4 stops after about this many nodes, and needs no `deadline`. It also
    /// limits a tactical query.
    pub max_nodes: Option<u64>,
}

impl BotRequest {
    /// The search time of level 4 when the request has no deadline.
    pub const DEFAULT_THINK_TIME: Duration = Duration::from_secs(2);

    pub fn new(colour: Colour, level: BotLevel) -> Self {
        Self {
            colour,
            level,
            deadline: None,
            seed: 0,
            cancellation_token: CancellationToken::default(),
            komi: 0.0,
            last_move: None,
            move_count: 0,
            handicap_discs: 0,
            thread_count: std::thread::available_parallelism().map_or(1, usize::from),
            strength: Strength::FULL,
            visit_limit: None,
            max_nodes: None,
        }
    }

    /// Returns a copy that has a deadline, by default `DEFAULT_THINK_TIME` from now, for searches that need one to
    /// stop.
    pub(super) fn with_deadline(&self) -> Self {
        Self { deadline: self.deadline.or_else(|| Some(Instant::now() + Self::DEFAULT_THINK_TIME)), ..self.clone() }
    }

    /// Returns the task with the default deadline, unless `deadline` or `max_nodes` already bounds its search.
    pub(super) fn with_search_limit(&self) -> Self {
        if self.max_nodes.is_some() { self.clone() } else { self.with_deadline() }
    }

    /// Returns a copy whose deadline allows only `fraction` of the remaining time.
    pub(super) fn with_time_fraction(&self, fraction: f64) -> Self {
        Self {
            deadline: self.get_remaining_time().map(|remaining| Instant::now() + remaining.mul_f64(fraction)),
            ..self.clone()
        }
    }

    pub(super) fn get_remaining_time(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub(super) fn should_stop(&self) -> bool {
        self.cancellation_token.is_cancelled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Returns whether dead-stone marking should run another playout. A minimum number runs even after the deadline,
    /// because with no playouts every stone would count as alive.
    pub(super) fn should_continue_marking(&self, playout_count: usize, max_playout_count: usize) -> bool {
        playout_count < MIN_MARKING_PLAYOUT_COUNT || (playout_count < max_playout_count && !self.should_stop())
    }

    pub(super) fn create_rng(&self) -> fastrand::Rng {
        self.create_thread_rng(0)
    }

    pub(super) fn create_thread_rng(&self, thread_index: usize) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.seed.wrapping_add(thread_index as u64))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BotDecision {
    Play(Move),
    Resign,
}

/// A move with a bot's evaluation of it.
#[derive(Clone, Debug, PartialEq)]
pub struct RatedMove {
    pub played: Move,
    /// The mover's estimated probability of winning after the move, from 0 to 1. The review compares it between moves.
    pub win_rate: f64,
    /// The evaluation in the game's own unit, in at most five characters: `62%`, `+4`, `record_win`.
    pub label: String,
}
