//! Requests a move from the bot or engine to move, and returns it once the move delay has elapsed.

mod marking;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::bot_requests::BotRequestFactory;
use super::clocks::{self, Clocks};
use super::jobs::{Job, Jobs, lock_ignoring_poison};
use super::seats::Seats;
use super::{BotPacing, FailureCause, Seat, SeatFailure, SessionNotice, SessionOptions};
use crate::bot::{self, BotDecision, BotLevel, BotPlayer, BotRequest};
use crate::engine::{EngineClock, ExternalEngine, GameCommands, ResponseTimeout};
use crate::game::{CommandError, Game, GameCommand, GamePhase, Proposal};
use crate::rules::{Colour, Move, PerColour};
use marking::DeadStoneMarker;

/// The minimum time between a move and a bot's reply.
const MOVE_DELAY: Duration = Duration::from_millis(500);

/// The session state that the bots read.
pub(super) struct BotContext<'a> {
    pub game: &'a Game,
    pub seats: &'a Seats,
    pub clocks: &'a Clocks,
    pub bot_requests: &'a BotRequestFactory,
    /// Whether bots may act: true offline; online, only while the peer is connected and no request is pending.
    pub can_act: bool,
    pub now: Instant,
}

pub(super) enum BotAction {
    /// A move or resignation. If the game rejects it, the caller uses [`Bots::create_illegal_move_failure`].
    Move(GameCommand),
    /// A command, with the notice to emit if it succeeds.
    Submit(GameCommand, Option<SessionNotice>),
    Failed(SeatFailure),
}

/// An external engine, with the response timeout that the user configured, if any.
#[derive(Clone)]
struct SharedEngine(Arc<Mutex<ExternalEngine>>, Option<Duration>);

impl SharedEngine {
    fn run_query<T>(
        &self,
        request: &BotRequest,
        clock: EngineClock,
        query: impl FnOnce(&mut ExternalEngine, ResponseTimeout) -> T,
    ) -> T {
        query(
            &mut lock_ignoring_poison(&self.0),
            ResponseTimeout {
                limit: self.1.unwrap_or(clock.compute_timeout()),
                is_cancelled: &|| request.cancellation_token.is_cancelled(),
            },
        )
    }
}

pub struct Bots {
    pacing: BotPacing,
    engine_timeout: Option<Duration>,
    /// Each player is moved into the search job of its colour, and is returned with the result.
    players: PerColour<BotPlayer>,
    engines: PerColour<Option<SharedEngine>>,
    /// The colour to which `job` or `decision` belongs.
    mover: Colour,
    job: Option<Job<(BotPlayer, Result<BotDecision, FailureCause>)>>,
    decision: Option<BotDecision>,
    /// Whether the bot has already submitted a move in this position, which the host may not have confirmed yet.
    has_moved: bool,
    earliest_move_time: Instant,
    marker: DeadStoneMarker,
    is_held: bool,
    pub(super) is_paused: bool,
    /// Whether one move is requested, which overrides a pause and [`BotPacing::OnRequest`].
    pub(super) is_requested: bool,
    /// The number of discs that level 4 concedes in Othello.
    pub disc_handicap: u32,
}

impl Bots {
    pub(super) fn new(options: &SessionOptions, now: Instant) -> Self {
        Self {
            pacing: options.pacing,
            engine_timeout: options.engine_timeout,
            players: PerColour::default(),
            engines: PerColour::default(),
            mover: Colour::Black,
            job: None,
            decision: None,
            has_moved: false,
            earliest_move_time: now + MOVE_DELAY,
            marker: DeadStoneMarker::default(),
            is_held: false,
            is_paused: false,
            is_requested: false,
            disc_handicap: 0,
        }
    }

    pub(super) fn assign_seat(&mut self, colour: Colour, seat: &Seat) {
        let start = |engine| SharedEngine(Arc::new(Mutex::new(engine)), self.engine_timeout);
        self.engines[colour] =
            if let Seat::Engine(command) = seat { Some(start(ExternalEngine::new(command.clone()))) } else { None };
        self.players[colour] = BotPlayer::default();
    }

    pub(super) fn swap_seats(&mut self) {
        self.engines.swap();
    }

    pub(super) fn begin_game(&mut self) {
        self.players = PerColour::default();
        self.marker = DeadStoneMarker::default();
        self.is_paused = false;
    }

    /// Cancels the current search, discards its decision and restarts the move delay at `now`.
    pub(super) fn cancel_move(&mut self, now: Instant) {
        (self.job, self.decision) = (None, None);
        (self.has_moved, self.is_requested) = (false, false);
        self.earliest_move_time = now + MOVE_DELAY;
    }

    pub(super) fn restart_marking(&mut self) {
        self.marker.restart();
    }

    /// Sets whether the button or key that played the last move is still pressed, which delays a bot's reply.
    pub fn set_input_pressed(&mut self, is_held: bool) {
        self.is_held = is_held;
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Allows paused bots to make one move.
    pub fn request_single_move(&mut self) {
        self.is_requested = true;
    }

    /// Returns the colour whose bot or engine is searching or has an unplayed decision.
    pub fn get_thinking_colour(&self) -> Option<Colour> {
        (self.job.is_some() || self.decision.is_some()).then_some(self.mover)
    }

    pub(super) fn poll_bots(&mut self, context: &BotContext, jobs: &mut Jobs) -> Option<BotAction> {
        if let Some(result) = Job::take_result(&mut self.job) {
            let (player, decision) = result.unwrap_or_else(|| (BotPlayer::default(), Err(FailureCause::Panic)));
            self.players[self.mover] = player;
            match decision {
                Ok(decision) => self.decision = Some(decision),
                Err(cause) => return Some(BotAction::Failed(self.create_failure(context.seats, cause))),
            }
        }
        let state = context.game.get_state();
        let is_move_enabled = self.is_requested || (self.pacing != BotPacing::OnRequest && !self.is_paused);
        if let Some(decision) = self.decision {
            let is_due = is_move_enabled && self.get_move_timeout(context).is_some_and(|timeout| timeout.is_zero());
            return is_due.then(|| BotAction::Move(self.commit_decision(decision, context.game)));
        }
        if state.phase == GamePhase::Marking && context.seats.has_computer() && self.pacing != BotPacing::OnRequest {
            return self.marker.poll_marking(context, &self.engines, jobs);
        }
        let is_bots_turn = state.phase == GamePhase::Playing && context.seats.is_computer(state.to_move);
        if is_move_enabled && is_bots_turn && context.can_act && self.job.is_none() && !self.has_moved {
            // Two programs can cycle indefinitely under some rules. No terminating game approaches this limit.
            let size = context.game.get_settings().size;
            if context.seats.has_only_computers() && state.move_count >= 8 * size * size + 20 {
                self.has_moved = true;
                return Some(BotAction::Submit(
                    GameCommand::Propose(Proposal::EndNow),
                    Some(SessionNotice::MoveLimitReached),
                ));
            }
            self.start_search(state.to_move, None, context, jobs);
        }
        None
    }

    pub(super) fn get_move_timeout(&self, context: &BotContext) -> Option<Duration> {
        self.decision?;
        let must_hurry = compute_move_time(context, self.mover).is_some_and(|time_limit| time_limit < 2 * MOVE_DELAY);
        match self.pacing {
            _ if self.is_requested => Some(Duration::ZERO),
            _ if self.is_paused => None,
            BotPacing::Delayed if self.is_held && context.game.get_settings().clock.is_none() => None,
            BotPacing::Delayed if !must_hurry => Some(self.earliest_move_time.saturating_duration_since(context.now)),
            _ => Some(Duration::ZERO),
        }
    }

    pub(super) fn start_search(
        &mut self,
        colour: Colour,
        time_limit: Option<Duration>,
        context: &BotContext,
        jobs: &mut Jobs,
    ) {
        let game = context.game;
        let seat = get_effective_seat(context.seats, colour);
        let level = if let Seat::Bot(level) = seat { level } else { BotLevel::Strongest };
        let max_think_time = context.bot_requests.max_think_time.into_iter().chain(time_limit).min();
        let time_limit = max_think_time.into_iter().chain(compute_move_time(context, colour)).min();
        let request = BotRequest {
            colour,
            handicap_discs: self.disc_handicap,
            strength: seat.get_strength().unwrap_or_default(),
            ..context.bot_requests.create_request(game.record(), game.head(), level, time_limit)
        };
        let mut player = std::mem::take(&mut self.players[colour]);
        self.mover = colour;
        self.job = Some(if let Some(engine) = self.engines[colour].clone() {
            let clock = EngineClock { game_clock: clocks::get_last_reading(game, colour), think_time: max_think_time };
            let commands = GameCommands::from_game(game).with_clock(clock);
            jobs.start_job(request.cancellation_token.clone(), move || {
                let played_move = engine
                    .run_query(&request, clock, |engine, timeout| engine.request_move(&commands, colour, timeout));
                (
                    player,
                    played_move
                        .map(|played_move| played_move.map_or(BotDecision::Resign, BotDecision::Play))
                        .map_err(FailureCause::Engine),
                )
            })
        } else {
            let board = game.get_board().clone();
            jobs.start_job(request.cancellation_token.clone(), move || {
                let decision = match seat {
                    Seat::Random => BotDecision::Play(bot::choose_random_move(&board, &request)),
                    _ => player.choose_move(&board, &request),
                };
                (player, Ok(decision))
            })
        });
    }

    /// Removes and returns the pending decision, so that it is not played.
    pub fn take_decision(&mut self) -> Option<BotDecision> {
        self.decision.take()
    }

    pub(super) fn create_illegal_move_failure(
        &self,
        seats: &Seats,
        played_move: Move,
        error: CommandError,
    ) -> SeatFailure {
        self.create_failure(seats, FailureCause::Illegal(played_move, error))
    }

    fn create_failure(&self, seats: &Seats, cause: FailureCause) -> SeatFailure {
        SeatFailure { colour: self.mover, seat: get_effective_seat(seats, self.mover), cause }
    }

    fn commit_decision(&mut self, decision: BotDecision, game: &Game) -> GameCommand {
        let colour = self.mover;
        self.decision = None;
        self.has_moved = true;
        // A bot with no legal placement resigns if the game does not allow passing.
        let has_no_legal_move =
            || game.get_board().judge(colour, Move::Pass).is_err() && self.engines[colour].is_none();
        match decision {
            BotDecision::Play(Move::Pass) if has_no_legal_move() => GameCommand::Resign(colour),
            BotDecision::Play(played_move) => GameCommand::from_move(colour, played_move),
            BotDecision::Resign => GameCommand::Resign(colour),
        }
    }
}

/// Returns the seat of `colour`, substituting the strongest bot for a human.
fn get_effective_seat(seats: &Seats, colour: Colour) -> Seat {
    match seats.get_seat(colour) {
        Seat::Human => Seat::Bot(BotLevel::Strongest),
        seat => seat.clone(),
    }
}

fn compute_move_time(context: &BotContext, colour: Colour) -> Option<Duration> {
    Some(
        context
            .clocks
            .compute_time_budget(context.game, colour)?
            .min(context.bot_requests.max_think_time.unwrap_or(BotRequest::DEFAULT_THINK_TIME)),
    )
}
