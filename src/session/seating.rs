//! Assigns the session's seats, and runs the bots that occupy them.

use std::time::Duration;

use super::bots::{BotAction, BotContext};
use super::{Adviser, BotPacing, Seat, Session, SessionError, SessionEvent};
use crate::game::GameCommand;
use crate::rules::Colour;

/// Builds a `BotContext` by borrowing individual fields, so that `bots` and `jobs` can be borrowed mutably.
macro_rules! situation {
    ($session:ident) => {
        BotContext {
            can_act: $session.is_connection_usable(),
            game: &$session.game,
            seats: &$session.seats,
            clocks: &$session.clocks,
            bot_requests: &$session.bot_requests,
            now: $session.now,
        }
    };
}

impl Session {
    /// Assigns `seat` to `colour` immediately, cancelling its search. Does nothing if the peer plays `colour`.
    pub fn set_seat(&mut self, colour: Colour, seat: Seat) {
        if self.seats.is_local(colour) {
            self.assign_seat(colour, seat, self.seats.get_adviser(colour));
            self.autosave.write_sidecar_files();
        }
    }

    pub fn set_adviser(&mut self, colour: Colour, adviser: Adviser) {
        if self.seats.is_local(colour) {
            self.assign_seat(colour, self.seats.get_seat(colour).clone(), adviser);
            self.autosave.write_sidecar_files();
        }
    }

    /// Pauses or resumes the bots and, offline, the clocks. A pause ends when the last bot is unseated.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.bots.is_paused = is_paused;
        self.update_clock_stop_reason();
    }

    /// Requests one move for `colour` within `time_limit`, from its bot or, for a human seat, the strongest bot.
    pub fn request_move(&mut self, colour: Colour, time_limit: Option<Duration>) {
        self.bots.cancel_move(self.now);
        self.bots.request_single_move();
        self.bots.start_search(colour, time_limit, &situation!(self), &mut self.jobs);
        self.declare_assistance();
    }

    /// Like [`Session::request_move`], but [`Bots::take_decision`] returns the move instead of it being played.
    /// Requires [`BotPacing::OnRequest`].
    pub fn request_suggestion(&mut self, colour: Colour, time_limit: Option<Duration>) {
        self.request_move(colour, time_limit);
        self.bots.is_requested = false;
    }

    pub(super) fn assign_seat(&mut self, colour: Colour, seat: Seat, adviser: Adviser) {
        let has_seat_changed = *self.seats.get_seat(colour) != seat;
        if has_seat_changed || self.seats.get_adviser(colour) != adviser {
            self.analysis.restart();
        }
        self.seats.set_seat(colour, seat, adviser);
        if has_seat_changed {
            self.bots.assign_seat(colour, self.seats.get_seat(colour));
            if self.game.get_state().to_move == colour {
                self.bots.cancel_move(self.now);
            }
            self.set_paused(self.bots.is_paused && self.seats.has_computer());
        }
        self.autosave.set_seats(self.seats.serialize());
    }

    pub(super) fn swap_seats(&mut self) {
        self.seats.swap();
        self.bots.swap_seats();
        self.autosave.set_seats(self.seats.serialize());
    }

    pub(super) fn step_bots_and_engines(&mut self) {
        while let Some(action) = self.bots.poll_bots(&situation!(self), &mut self.jobs) {
            let failure = match action {
                BotAction::Submit(command, notice) => {
                    let notice = self.dispatch_command(command).ok().and(notice);
                    self.events.extend(notice.map(SessionEvent::Notice));
                    continue;
                }
                BotAction::Move(command) => match (self.dispatch_command(command.clone()), command) {
                    (Ok(()), _) => continue,
                    (Err(SessionError::Game(error)), GameCommand::Play { played: played_move, .. }) => {
                        self.bots.create_illegal_move_failure(&self.seats, played_move, error)
                    }
                    _ => return self.bots.cancel_move(self.now),
                },
                BotAction::Failed(failure) => failure,
            };
            self.bots.cancel_move(self.now);
            if self.options.pacing != BotPacing::OnRequest {
                self.set_seat(failure.colour, Seat::Human);
            }
            self.events.push(SessionEvent::SeatFailed(failure));
        }
    }

    /// Returns the time until a bot needs a step, or `None` if no bot is waiting for a timer.
    pub(super) fn get_bot_timeout(&self) -> Option<Duration> {
        self.bots.get_move_timeout(&situation!(self))
    }
}
