//! Time controls and clock readings.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub main: Duration,
    pub overtime: Overtime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Overtime {
    /// `increment` is added after each move. With a zero increment, only the main time is available.
    Fischer { increment: Duration },
    /// After the main time, a move made within `period` costs nothing, and each fully elapsed period is lost.
    Byoyomi { period: Duration, periods: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockReading {
    /// The remaining main time.
    pub main: Duration,
    /// The number of remaining byo-yomi periods.
    pub periods: u32,
}

impl TimeControl {
    /// The upper limit of each duration in a time control, which keeps their sums from overflowing.
    pub const MAX_DURATION: Duration = Duration::from_secs(1000 * 3600);
    pub const MAX_PERIOD_COUNT: u32 = 1000;

    /// This constant and `DEFAULT_BYOYOMI` are the initial values in the new-game dialog.
    pub const DEFAULT_FISCHER: Self =
        Self { main: Duration::from_secs(600), overtime: Overtime::Fischer { increment: Duration::from_secs(10) } };
    pub const DEFAULT_BYOYOMI: Self =
        Self { overtime: Overtime::Byoyomi { period: Duration::from_secs(30), periods: 3 }, ..Self::DEFAULT_FISCHER };
    /// A bot divides its remaining main time among this many moves.
    pub const BUDGET_MOVE_COUNT: u32 = 40;

    /// Returns the default time control with the same kind of overtime.
    pub fn get_default_of_kind(self) -> Self {
        if matches!(self.overtime, Overtime::Fischer { .. }) { Self::DEFAULT_FISCHER } else { Self::DEFAULT_BYOYOMI }
    }

    pub fn get_initial_reading(self) -> ClockReading {
        let periods = if let Overtime::Byoyomi { periods, .. } = self.overtime { periods } else { 0 };
        ClockReading { main: self.main, periods }
    }

    /// Returns the time that a side with `reading` can use before it loses on time.
    pub fn compute_available_time(self, reading: ClockReading) -> Duration {
        match self.overtime {
            Overtime::Fischer { .. } => reading.main,
            Overtime::Byoyomi { period, .. } => reading.main.saturating_add(period.saturating_mul(reading.periods)),
        }
    }

    /// Returns the reading after a move that took `elapsed`, or `None` if the time expired first.
    pub fn compute_reading_after(self, before: ClockReading, elapsed: Duration) -> Option<ClockReading> {
        if elapsed >= self.compute_available_time(before) {
            return None;
        }
        let main = before.main.saturating_sub(elapsed);
        Some(match self.overtime {
            Overtime::Fischer { increment } => ClockReading { main: main.saturating_add(increment), periods: 0 },
            Overtime::Byoyomi { period, .. } => {
                let used_period_count = elapsed.saturating_sub(before.main).as_nanos() / period.as_nanos().max(1);
                ClockReading { main, periods: before.periods - used_period_count as u32 }
            }
        })
    }

    pub(super) fn is_valid(self) -> bool {
        let is_overtime_valid = match self.overtime {
            Overtime::Fischer { increment } => increment <= Self::MAX_DURATION,
            Overtime::Byoyomi { period, periods } => {
                !period.is_zero() && period <= Self::MAX_DURATION && (1..=Self::MAX_PERIOD_COUNT).contains(&periods)
            }
        };
        is_overtime_valid
            && self.main <= Self::MAX_DURATION
            && !self.compute_available_time(self.get_initial_reading()).is_zero()
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} min", (self.main.as_secs_f64() / 0.6).round() / 100.0)?;
        match self.overtime {
            Overtime::Fischer { increment } if increment.is_zero() => Ok(()),
            Overtime::Fischer { increment } => write!(f, " + {} s a move", increment.as_secs_f64()),
            Overtime::Byoyomi { period, periods } => write!(f, " + {periods} x {} s", period.as_secs_f64()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simulate_move(overtime: Overtime, elapsed: u64) -> Option<(u64, u32)> {
        let control = TimeControl { main: Duration::from_secs(60), overtime };
        control
            .compute_reading_after(control.get_initial_reading(), Duration::from_secs(elapsed))
            .map(|reading| (reading.main.as_secs(), reading.periods))
    }

    #[test]
    fn fischer_increment_is_added_only_after_timely_move() {
        let fischer = Overtime::Fischer { increment: Duration::from_secs(5) };
        assert_eq!((simulate_move(fischer, 20), simulate_move(fischer, 61)), (Some((45, 0)), None));
    }

    #[test]
    fn byoyomi_consumes_only_whole_periods() {
        let byoyomi = Overtime::Byoyomi { period: Duration::from_secs(10), periods: 3 };
        let readings = [30, 69, 71, 89, 90].map(|elapsed| simulate_move(byoyomi, elapsed));
        assert_eq!(readings, [Some((30, 3)), Some((0, 3)), Some((0, 2)), Some((0, 1)), None]);
    }
}
