//! Converts an engine's available time to the commands of each protocol.

use std::time::Duration;

use crate::record::{ClockReading, Overtime, TimeControl};
use crate::rules::Colour;

/// The time allowed for start-up, loading and I/O, in addition to the thinking time.
const GRACE_PERIOD: Duration = Duration::from_secs(15);
const DEFAULT_RESPONSE_TIMEOUT: Duration = Duration::from_secs(120);
/// The turn time in an untimed game. Without a limit, a Gomocup engine takes about 30 seconds per move.
const DEFAULT_TURN_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EngineClock {
    /// The game's time control and the remaining time of the engine's side.
    pub game_clock: Option<(TimeControl, ClockReading)>,
    /// The user's limit on the thinking time per move.
    pub think_time: Option<Duration>,
}

impl EngineClock {
    /// Returns the response timeout that applies unless the user sets one.
    pub fn compute_timeout(self) -> Duration {
        let by_thinking_time =
            self.think_time.map_or(DEFAULT_RESPONSE_TIMEOUT, |think_time| GRACE_PERIOD + 10 * think_time);
        by_thinking_time.max(
            self.game_clock.map_or(Duration::ZERO, |(control, remaining)| {
                GRACE_PERIOD + control.compute_available_time(remaining)
            }),
        )
    }

    pub(super) fn is_unlimited(self) -> bool {
        self.game_clock.is_none() && self.think_time.is_none()
    }

    /// Returns the `time_settings` and `time_left` commands, in whole seconds. An untimed game has none, because
    /// declaring unlimited time makes KataGo and Leela Zero drop their own limits.
    pub(super) fn to_gtp_commands(self, colour: Colour) -> Option<[String; 2]> {
        let to_seconds = |time: Duration| time.as_secs().max(1);
        let ((main, period), (remaining, stone_count)) = match (self.get_effective_think_time(), self.game_clock) {
            (Some(think_time), _) => ((0, to_seconds(think_time)), (to_seconds(think_time), 1)),
            (None, None) => return None,
            (None, Some((control, reading))) => {
                // GTP has no increment. A one-move period is equivalent if the remaining main time is reduced by one
                // increment.
                let (period, main) = match control.overtime {
                    Overtime::Fischer { increment } => (increment.as_secs(), reading.main.saturating_sub(increment)),
                    Overtime::Byoyomi { period, .. } => (to_seconds(period), reading.main),
                };
                let in_overtime = (period.min(to_seconds(control.compute_available_time(reading))), 1);
                let remaining = if main.as_secs() == 0 && period > 0 { in_overtime } else { (to_seconds(main), 0) };
                ((control.main.as_secs().max(u64::from(period == 0)), period), remaining)
            }
        };
        let settings = format!("time_settings {main} {period} {}", period.min(1));
        Some([settings, format!("time_left {} {remaining} {stone_count}", colour.to_lowercase_name())])
    }

    /// Returns the `INFO` commands, with times in milliseconds. The turn time accounts for the increment or the period.
    pub(super) fn to_gomocup_commands(self) -> [String; 3] {
        let turn_time = self.get_effective_think_time().or(self.compute_move_budget()).unwrap_or(DEFAULT_TURN_TIME);
        let to_milliseconds = |time: Duration| time.as_millis().min(i32::MAX as u128);
        let match_time = self
            .game_clock
            .map_or(Duration::ZERO, |(control, _)| control.compute_available_time(control.get_initial_reading()));
        let remaining =
            self.game_clock.map_or(Duration::MAX, |(control, remaining)| control.compute_available_time(remaining));
        [("timeout_turn", turn_time), ("timeout_match", match_time), ("time_left", remaining)]
            .map(|(key, time)| format!("INFO {key} {}", to_milliseconds(time)))
    }

    /// Returns the user's think time, or `None` if it is unset or exceeds the clock's budget for one move.
    fn get_effective_think_time(self) -> Option<Duration> {
        self.think_time
            .filter(|&think_time| self.compute_move_budget().is_none_or(|clock_budget| think_time <= clock_budget))
    }

    fn compute_move_budget(self) -> Option<Duration> {
        let (control, remaining) = self.game_clock?;
        let (Overtime::Fischer { increment: time_per_move } | Overtime::Byoyomi { period: time_per_move, .. }) =
            control.overtime;
        Some(
            (remaining.main / TimeControl::BUDGET_MOVE_COUNT + time_per_move * 3 / 4)
                .min(control.compute_available_time(remaining) * 3 / 4),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_clock(control: Option<TimeControl>, remaining: u64, think_time: Option<u64>) -> EngineClock {
        let reading = |control: TimeControl| ClockReading {
            main: Duration::from_secs(remaining),
            ..control.get_initial_reading()
        };
        EngineClock {
            game_clock: control.map(|control| (control, reading(control))),
            think_time: think_time.map(Duration::from_millis),
        }
    }

    #[test]
    fn time_controls_convert_to_gtp_commands() {
        let sudden_death =
            TimeControl { overtime: Overtime::Fischer { increment: Duration::ZERO }, ..TimeControl::DEFAULT_FISCHER };
        for (control, remaining, think_time, expected) in [
            (None, 0, None, ""),
            (None, 0, Some(3000), "time_settings 0 3 1, time_left black 3 1"),
            (None, 0, Some(20), "time_settings 0 1 1, time_left black 1 1"),
            (Some(sudden_death), 90, None, "time_settings 600 0 0, time_left black 90 0"),
            (Some(sudden_death), 4, Some(3000), "time_settings 600 0 0, time_left black 4 0"),
            (Some(TimeControl::DEFAULT_FISCHER), 90, None, "time_settings 600 10 1, time_left black 80 0"),
            (Some(TimeControl::DEFAULT_FISCHER), 7, None, "time_settings 600 10 1, time_left black 7 1"),
            (Some(TimeControl::DEFAULT_FISCHER), 90, Some(2000), "time_settings 0 2 1, time_left black 2 1"),
            (Some(TimeControl::DEFAULT_BYOYOMI), 0, None, "time_settings 600 30 1, time_left black 30 1"),
        ] {
            let commands = create_clock(control, remaining, think_time).to_gtp_commands(Colour::Black);
            assert_eq!(commands.map(|commands| commands.join(", ")).unwrap_or_default(), expected);
        }
    }

    #[test]
    fn timeout_covers_remaining_clock_time() {
        assert_eq!(
            create_clock(Some(TimeControl::DEFAULT_BYOYOMI), 600, None).compute_timeout().as_secs(),
            15 + 600 + 90
        );
        assert_eq!(create_clock(None, 0, None).compute_timeout().as_secs(), 120);
    }
}
