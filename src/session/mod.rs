//! Owns the game with its seats, clocks, autosave and connection. Each component owns its state and receives its
//! dependencies as arguments; [`Session`] coordinates them. A front end calls [`Session::step`] and takes the events.
//!
//! This file contains the state, command dispatch and the event loop. The other methods of [`Session`] are grouped by
//! responsibility in `persistence`, `seating`, `clocks`, `analysis` and `online`.

mod analysis;
mod autosave;
mod bot_requests;
mod bots;
mod clocks;
mod event;
mod exports;
mod jobs;
mod live_analysis;
mod metadata;
mod online;
mod persistence;
mod review;
mod seating;
mod seats;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

pub use analysis::Adviser;
pub use clocks::ClockStopReason;
pub use event::{FailureCause, SeatFailure, SessionError, SessionEvent, SessionNotice, SessionWarning};
pub use live_analysis::PositionId;
pub use online::{HostAction, HostOptions, HostRole, OnlineStatus, OnlineSummary, PortMappingState};
#[cfg(feature = "internals")]
pub use review::find_largest_losses;
pub use review::{AnalysisPosition, MoveComparison, ScoreUnit, find_loss_span, is_reviewed};
pub use seats::{LocalControl, ParseSeatError, Seat};

use crate::bot::CancellationToken;
use crate::game::{Actor, Annotation, CommandError, Game, GameCommand, GameEvent, GamePhase, LocalEdit, Proposal};
use crate::net::{self, RequestId, TransportKind};
use crate::record::NodeId;
use crate::rules::{Colour, Move};
use crate::storage::{AutosaveFile, DataDirectory};
use analysis::Analysis;
use autosave::Autosave;
use bot_requests::BotRequestFactory;
use bots::Bots;
use clocks::Clocks;
use exports::Exports;
pub use jobs::Job;
use jobs::Jobs;
use online::OnlineSession;
use seats::Seats;

/// Determines when bots move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BotPacing {
    /// Bots move after a short delay, so that the previous move is visible.
    #[default]
    Delayed,
    /// Bots move without delay, as in automated matches.
    Immediate,
    /// Bots move only on request. As GTP requires, the caller may play for them and, in both Go games, out of turn.
    OnRequest,
}

#[derive(Clone, Default)]
pub struct SessionOptions {
    pub pacing: BotPacing,
    /// The maximum search time for one bot move.
    pub max_think_time: Option<Duration>,
    pub seed: Option<u64>,
    /// The exact visit count of level 4 in Lineless, which makes its search deterministic.
    pub visit_limit: Option<u32>,
    /// The response timeout of an external engine.
    pub engine_timeout: Option<Duration>,
    /// The directory for autosaves. `None` disables them.
    pub data_directory: Option<DataDirectory>,
    pub network: TransportKind,
}

/// Coordinates the components. Callers use a public component directly; operations on several are methods here.
pub struct Session {
    pub seats: Seats,
    pub bot_requests: BotRequestFactory,
    pub bots: Bots,
    pub analysis: Analysis,
    pub autosave: Autosave,
    pub exports: Exports,
    game: Game,
    options: SessionOptions,
    now: Instant,
    events: Vec<SessionEvent>,
    clocks: Clocks,
    online: Option<OnlineSession>,
    // This field is last, so that the connection is closed before the threads are joined.
    jobs: Jobs,
}

impl Session {
    /// Creates an offline session with a human in both seats.
    pub fn new(game: Game, options: SessionOptions) -> Self {
        let now = Instant::now();
        Self {
            game,
            now,
            events: Vec::new(),
            seats: Seats::default(),
            clocks: Clocks::default(),
            bot_requests: BotRequestFactory::new(&options),
            bots: Bots::new(&options, now),
            analysis: Analysis::default(),
            autosave: Autosave::new(options.data_directory.clone()),
            exports: Exports::default(),
            online: None,
            jobs: Jobs::default(),
            options,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn options(&self) -> &SessionOptions {
        &self.options
    }

    /// Returns the actor to which local commands are attributed.
    pub fn get_actor(&self) -> Actor {
        match self.seats.get_own_colour() {
            Some(colour) => Actor::Player(colour),
            None if self.options.pacing == BotPacing::OnRequest => Actor::Recorder,
            None => Actor::Session,
        }
    }

    /// Submits the local user's `command`, and fails if it is rejected or is a move for a bot's colour.
    /// Against a bot, undo and redo stop at the user's turn.
    pub fn submit_command(&mut self, command: GameCommand) -> Result<(), SessionError> {
        let is_refereed = self.game.get_state().phase == GamePhase::Playing;
        let command = match command {
            _ if self.options.pacing == BotPacing::OnRequest => command,
            GameCommand::Play { colour, .. } if is_refereed && self.seats.is_computer(colour) => {
                return Err(SessionError::BotsTurn(colour));
            }
            GameCommand::Propose(Proposal::Undo(None)) => {
                GameCommand::Propose(Proposal::Undo(self.get_undo_stop_colour()))
            }
            GameCommand::Propose(Proposal::Redo(None)) => {
                GameCommand::Propose(Proposal::Redo(self.get_undo_stop_colour()))
            }
            other => other,
        };
        self.dispatch_command(command)
    }

    /// Applies `edit` without sending it to the peer. Fails if the game rejects it.
    pub fn apply_local_edit(&mut self, edit: LocalEdit) -> Result<(), SessionError> {
        let events = self.game.apply_local_edit(edit)?;
        self.apply_events(events);
        Ok(())
    }

    /// Adds `moves` as a variation at `from` and returns its last node. Fails online, where records must stay equal.
    pub fn add_variation(&mut self, from: NodeId, moves: &[(Colour, Move)]) -> Result<NodeId, SessionError> {
        if self.online.is_some() {
            return Err(SessionError::Online);
        }
        let last_node = self.game.add_variation(from, moves)?;
        self.apply_events(vec![GameEvent::Annotated]);
        Ok(last_node)
    }

    /// Replaces the current game, whose autosave is retained. Fails once an online game has a peer.
    pub fn replace_game(&mut self, game: Game) -> Result<(), SessionError> {
        self.begin_game(game, None)
    }

    /// Runs `work` on a worker thread. The first [`Session::step`] after it finishes returns `true`.
    pub fn start_job<T: Send + 'static>(
        &mut self,
        cancel: CancellationToken,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Job<T> {
        self.jobs.start_job(cancel, work)
    }

    pub fn can_undo(&self) -> bool {
        let own_colour = self
            .seats
            .get_own_colour()
            .filter(|_| !self.has_no_peer() && self.game.get_state().phase != GamePhase::Free);
        !self.seats.is_spectating() && self.game.find_undo_target(own_colour.or(self.get_undo_stop_colour())).is_some()
    }

    pub fn can_redo(&self) -> bool {
        !self.seats.is_spectating() && self.game.find_redo_target(self.get_undo_stop_colour()).is_some()
    }

    /// Collects job results, advances the clocks to `now` and starts bot searches.
    /// Returns whether a waker was called or an event was emitted; a clock tick alone returns `false`.
    pub fn step(&mut self, now: Instant) -> bool {
        let previous_event_count = self.events.len();
        let was_woken = self.jobs.take_wake_flag();
        let elapsed = now.saturating_duration_since(self.now);
        self.now += elapsed;
        self.advance_clocks(elapsed);
        self.step_files();
        self.step_online();
        self.step_bots_and_engines();
        self.step_analysis();
        was_woken || self.events.len() > previous_event_count
    }

    /// Returns the time until [`Session::step`] must be called even without a wake-up, or `None` if no timer is set.
    pub fn get_step_timeout(&self) -> Option<Duration> {
        let deadlines =
            [self.autosave.get_deadline(), self.online.as_ref().and_then(|online| online.get_deadline(self.now))];
        let timeouts = deadlines.map(|deadline| Some(deadline?.saturating_duration_since(self.now)));
        [self.get_bot_timeout(), self.clocks.get_tick_timeout(&self.game)].into_iter().chain(timeouts).flatten().min()
    }

    /// Steps the session. If nothing happened, blocks for at most `timeout` until there is work and steps again.
    pub fn wait_and_step(&mut self, timeout: Duration) {
        if !self.step(Instant::now()) {
            self.jobs.wait_for_wake(self.get_step_timeout().map_or(timeout, |due| due.min(timeout)));
            self.step(Instant::now());
        }
    }

    /// Registers `wake`, which is called from any thread whenever a step is needed.
    pub fn set_waker(&mut self, wake: impl Fn() + Send + Sync + 'static) {
        self.jobs.set_frontend_waker(Box::new(wake));
    }

    pub fn take_events(&mut self) -> Vec<SessionEvent> {
        std::mem::take(&mut self.events)
    }

    /// Executes a local user's or bot's `command`, or sends it to the host if this session is a guest.
    fn dispatch_command(&mut self, command: GameCommand) -> Result<(), SessionError> {
        if let Some(guest) = self.online.as_mut().and_then(OnlineSession::as_guest_mut) {
            if guest.is_spectator() {
                return Err(SessionError::Spectating);
            }
            guest.submit_command(command, &self.game)?;
            self.predict_requests();
        } else if self.online.is_some() {
            net::check_command_size(&command)?;
            // Until a guest has joined, proposals and annotations need no consent.
            let is_setting_up =
                self.has_no_peer() && matches!(command, GameCommand::Propose(_) | GameCommand::Annotate(_));
            self.execute_command(if is_setting_up { Actor::Session } else { self.get_actor() }, None, command)?;
        } else {
            self.execute_command(self.get_actor(), None, command)?;
        }
        self.flush_messages();
        Ok(())
    }

    /// Executes `command` with this session as the authority. `id` identifies the guest's request, if it is one.
    fn execute_command(
        &mut self,
        actor: Actor,
        id: Option<RequestId>,
        command: GameCommand,
    ) -> Result<(), CommandError> {
        let command = self.clocks.add_clock_reading(&self.game, command);
        let events = self.game.submit_command(actor, command.clone())?;
        let is_text_edit = matches!(command, GameCommand::Annotate(Annotation::Comment(..) | Annotation::Name(..)));
        // A guest's request is saved before it is confirmed.
        let saves_immediately = events == [GameEvent::Annotated] && (!is_text_edit || id.is_some());
        if let Some(host) = self.online.as_mut().and_then(OnlineSession::as_host_mut) {
            host.confirm_command(actor, id, command, &events, &self.game);
        }
        self.apply_events(events);
        if saves_immediately {
            self.schedule_save(Duration::ZERO);
        }
        if let Some(host) = self.online.as_mut().and_then(OnlineSession::as_host_mut) {
            host.send_state(self.autosave.get_error().is_some(), self.clocks.elapsed_on_move);
        }
        Ok(())
    }

    /// Handles the game's `events`: saves the game, cancels stale jobs and queues the events for the front end.
    fn apply_events(&mut self, events: Vec<GameEvent>) {
        self.apply_events_with_file(None, events);
    }

    /// Like `apply_events`, but a game that `events` start is saved to `autosave_file`.
    fn apply_events_with_file(&mut self, mut autosave_file: Option<AutosaveFile>, events: Vec<GameEvent>) {
        for event in &events {
            if let GameEvent::Started { colours_swapped } = *event {
                if colours_swapped {
                    self.swap_seats();
                }
                self.analysis = Analysis::default();
                self.bot_requests.begin_game();
                self.bots.begin_game();
                self.autosave.begin_game(autosave_file.take());
                self.update_local_control();
            }
        }
        if let Some(game_info) = metadata::compute_updated_info(&events, &self.game, &self.seats)
            && let Err(error) = self.game.apply_local_edit(LocalEdit::GameInfo(game_info))
        {
            tracing::warn!(%error, "cannot update the game information");
        }
        if events.iter().any(GameEvent::is_head_change) {
            self.clocks.restart();
            self.bots.cancel_move(self.now);
            self.bots.restart_marking();
            self.analysis.restart();
        }
        // Two bots pause after the head moves; otherwise they would play before the user could see the position.
        self.bots.is_paused |= events.contains(&GameEvent::HeadMoved) && self.seats.has_only_computers();
        self.update_clock_stop_reason();
        if !events.is_empty() {
            let is_typing = events.iter().all(|event| *event == GameEvent::Annotated);
            self.schedule_save(if is_typing { autosave::TEXT_SAVE_DELAY } else { Duration::ZERO });
        }
        self.events.extend(events.into_iter().map(SessionEvent::Game));
    }

    fn begin_game(&mut self, game: Game, autosave_file: Option<AutosaveFile>) -> Result<(), SessionError> {
        if !self.has_no_peer() {
            return Err(SessionError::Online);
        }
        self.game = game;
        if let Some(host) = self.online.as_mut().and_then(OnlineSession::as_host_mut) {
            host.handle_game_replaced();
        }
        self.apply_events_with_file(autosave_file, vec![GameEvent::Started { colours_swapped: false }]);
        Ok(())
    }

    fn report_error(&mut self, error: SessionError) {
        self.events.push(SessionEvent::Warning(SessionWarning::Error(error)));
    }

    fn get_undo_stop_colour(&self) -> Option<Colour> {
        self.seats.find_sole_human().filter(|_| self.game.get_state().phase != GamePhase::Free)
    }
}
