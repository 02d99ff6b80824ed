//! Runs the game clocks. The game receives only a clock reading with each move, or a timeout command.

use std::fmt;
use std::time::Duration;

use super::Session;
use super::online::OnlineSession;
use crate::game::{Actor, Game, GameCommand, GamePhase};
use crate::record::{ClockReading, Overtime, TimeControl};
use crate::rules::Colour;

/// A running clock requests a step every second, so a longer interval means that the process was suspended.
const STALL_THRESHOLD: Duration = Duration::from_millis(1500);

/// The reason why the clocks of a game in progress are stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockStopReason {
    BotsPaused,
    /// The peer is disconnected or silent, or a guest's request is pending.
    ConnectionDown,
    /// The peer has left. The clocks restart with the next move.
    PeerLeft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockDisplay {
    /// The remaining main time or, once that has expired, the remaining time of the current period.
    pub remaining: Duration,
    /// The number of remaining byo-yomi periods. It is `None` until the main time has expired.
    pub periods: Option<u32>,
    pub is_running: bool,
}

/// Formats the time as `9:58` or `1:30:00`, or in byo-yomi as `0:27 (3)`.
impl fmt::Display for ClockDisplay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.remaining.as_millis().div_ceil(1000) {
            seconds @ 3600.. => write!(f, "{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?,
            seconds => write!(f, "{}:{:02}", seconds / 60, seconds % 60)?,
        }
        self.periods.map_or(Ok(()), |periods| write!(f, " ({periods})"))
    }
}

#[derive(Default)]
pub(super) struct Clocks {
    /// The time that the side to move has used on the current move.
    pub elapsed_on_move: Duration,
    stop_reason: Option<ClockStopReason>,
    has_peer_left: bool,
}

impl Clocks {
    pub fn restart(&mut self) {
        self.elapsed_on_move = Duration::ZERO;
        self.has_peer_left = false;
    }

    /// Sets the stop reason that results from the state of the bots or the connection.
    pub fn set_stop_reason(&mut self, stop_reason: Option<ClockStopReason>) {
        self.stop_reason = stop_reason;
    }

    pub fn stop_until_next_move(&mut self) {
        self.has_peer_left = true;
    }

    pub fn get_stop_reason(&self, game: &Game) -> Option<ClockStopReason> {
        self.stop_reason.or(self.has_peer_left.then_some(ClockStopReason::PeerLeft)).filter(|_| have_started(game))
    }

    pub fn get_display(&self, game: &Game, colour: Colour) -> Option<ClockDisplay> {
        let (control, reading) = get_last_reading(game, colour)?;
        let is_running = self.get_running_colour(game) == Some(colour);
        let has_run_out = game.get_game_result().is_some_and(|ending| ending.is_timeout_of(colour));
        let elapsed_on_move = match game.get_state().to_move == colour {
            _ if has_run_out => control.compute_available_time(reading),
            true => self.elapsed_on_move,
            false => Duration::ZERO,
        };
        let remaining = control.compute_available_time(reading).saturating_sub(elapsed_on_move);
        Some(match control.overtime {
            Overtime::Byoyomi { period, .. } if elapsed_on_move >= reading.main => {
                let periods = remaining.as_nanos().div_ceil(period.as_nanos()) as u32;
                ClockDisplay {
                    remaining: remaining - period * periods.saturating_sub(1),
                    periods: Some(periods),
                    is_running,
                }
            }
            _ => ClockDisplay { remaining: reading.main.saturating_sub(elapsed_on_move), periods: None, is_running },
        })
    }

    /// Replaces the clock reading in a `Play` command with the local one. Returns other commands unchanged.
    pub fn add_clock_reading(&self, game: &Game, command: GameCommand) -> GameCommand {
        let GameCommand::Play { colour, played: played_move, .. } = command else { return command };
        let clock = get_last_reading(game, colour)
            .and_then(|(control, reading)| control.compute_reading_after(reading, self.elapsed_on_move));
        GameCommand::Play { colour, played: played_move, clock }
    }

    /// Adds `elapsed` to the running clock, and returns its colour if its time has expired.
    pub fn advance(&mut self, game: &Game, elapsed: Duration) -> Option<Colour> {
        let colour = self.get_running_colour(game)?;
        self.elapsed_on_move += elapsed;
        self.get_remaining_time(game, colour)?.is_zero().then_some(colour)
    }

    pub fn has_stalled(&self, game: &Game, elapsed: Duration) -> bool {
        self.get_running_colour(game).is_some() && elapsed > STALL_THRESHOLD
    }

    /// Returns the time until the running clock displays a different second.
    pub fn get_tick_timeout(&self, game: &Game) -> Option<Duration> {
        let remaining = self.get_display(game, self.get_running_colour(game)?)?.remaining;
        Some(if remaining.subsec_nanos() == 0 {
            Duration::from_secs(1)
        } else {
            Duration::new(0, remaining.subsec_nanos())
        })
    }

    /// Returns the search time that the clock allows a bot of `colour` for this move.
    pub fn compute_time_budget(&self, game: &Game, colour: Colour) -> Option<Duration> {
        let (control, reading) = get_last_reading(game, colour)?;
        let (Overtime::Fischer { increment: overtime_per_move } | Overtime::Byoyomi { period: overtime_per_move, .. }) =
            control.overtime;
        Some(
            (reading.main / TimeControl::BUDGET_MOVE_COUNT + overtime_per_move / 2)
                .min(self.get_remaining_time(game, colour)? / 2),
        )
    }

    fn get_remaining_time(&self, game: &Game, colour: Colour) -> Option<Duration> {
        let (control, reading) = get_last_reading(game, colour)?;
        Some(control.compute_available_time(reading).saturating_sub(self.elapsed_on_move))
    }

    fn get_running_colour(&self, game: &Game) -> Option<Colour> {
        (have_started(game) && self.get_stop_reason(game).is_none()).then_some(game.get_state().to_move)
    }
}

/// Returns the time control and the clock reading after the last move of `colour`, or `None` in an untimed game.
pub(super) fn get_last_reading(game: &Game, colour: Colour) -> Option<(TimeControl, ClockReading)> {
    let control = game.get_settings().clock?;
    let record = game.record();
    let mut nodes = game.head().path().iter().rev().map(|&(node, _)| &record[node]);
    let latest = nodes.find_map(|node| {
        node.get_annotations()
            .clock
            .filter(|_| node.step().get_move().is_some_and(|played_move| played_move.0 == colour))
    });
    let clamp_reading = |reading: ClockReading| ClockReading {
        main: reading.main.min(TimeControl::MAX_DURATION),
        periods: reading.periods.min(control.get_initial_reading().periods),
    };
    Some((control, latest.map_or(control.get_initial_reading(), clamp_reading)))
}

/// Returns whether a timed game is being played and has at least one move.
fn have_started(game: &Game) -> bool {
    game.get_settings().clock.is_some()
        && game.get_state().phase == GamePhase::Playing
        && game.get_state().move_count > 0
}

impl Session {
    pub fn get_clock_display(&self, colour: Colour) -> Option<ClockDisplay> {
        self.clocks.get_display(&self.game, colour)
    }

    pub fn get_clock_stop_reason(&self) -> Option<ClockStopReason> {
        self.clocks.get_stop_reason(&self.game)
    }

    pub(super) fn update_clock_stop_reason(&mut self) {
        self.clocks.set_stop_reason(match self.online {
            Some(_) => (!self.is_connection_usable()).then_some(ClockStopReason::ConnectionDown),
            None => (self.bots.is_paused && self.seats.has_computer()).then_some(ClockStopReason::BotsPaused),
        });
    }

    pub(super) fn advance_clocks(&mut self, elapsed: Duration) {
        let host = self.online.as_mut().and_then(OnlineSession::as_host_mut);
        if let Some(host) = host.filter(|_| self.clocks.has_stalled(&self.game, elapsed)) {
            // The host could not receive moves during the stall, so `elapsed` is charged to neither player.
            return host.send_elapsed_time(self.clocks.elapsed_on_move);
        }
        // Only the host's clock can cause a timeout.
        let is_guest = self.online.as_ref().and_then(OnlineSession::as_guest_role).is_some();
        if let Some(colour) = self.clocks.advance(&self.game, elapsed).filter(|_| !is_guest)
            && let Err(error) = self.execute_command(Actor::Session, None, GameCommand::TimeOut(colour))
        {
            tracing::warn!(%error, "cannot end the game on time");
        }
    }
}
