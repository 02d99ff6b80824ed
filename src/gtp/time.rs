//! The GTP time commands, which only limit the bots' search time.

use std::time::Duration;

use super::arguments::create_syntax_error;
use super::{ArgumentParser, GtpError, GtpReply};
use crate::record::TimeControl;
use crate::rules::{Colour, PerColour};

/// The longest overtime per move that `time_left` is trusted to report if no time settings were declared.
const UNDECLARED_MOVE_PERIOD: Duration = Duration::from_secs(30);

/// The controller's clock, reduced to a time limit for each side's next move.
#[derive(Default)]
pub(super) struct ControllerClock {
    /// `None` if no time limit was declared.
    settings: Option<TimeSettings>,
    /// The limits derived from the last `time_left` command of this game.
    reported_limits: PerColour<Option<Duration>>,
}

#[derive(Clone, Copy)]
struct TimeSettings {
    main: Duration,
    /// The overtime per move, which is zero under absolute time.
    move_period: Duration,
    /// Whether `time_left` counts periods instead of stones, as KGS does in Japanese byo-yomi.
    counts_periods: bool,
}

impl ControllerClock {
    pub fn get_move_time_limit(&self, colour: Colour) -> Option<Duration> {
        self.reported_limits[colour]
            .or(self.settings.map(|settings| compute_limit(settings.main, settings.move_period)))
    }

    pub fn begin_game(&mut self) {
        self.reported_limits = PerColour::default();
    }

    pub fn handle_time_settings(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let main = parse_seconds(arguments)?;
        let period = parse_seconds(arguments)?;
        self.set_settings(match arguments.parse_number::<u32>("a number of stones")? {
            // GTP uses these values to mean that there is no time limit.
            0 if !period.is_zero() || main.is_zero() => None,
            stone_count => Some(TimeSettings { main, move_period: period / stone_count.max(1), counts_periods: false }),
        })
    }

    pub fn handle_kgs_time_settings(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        match arguments.parse_word("a time system")?.to_ascii_lowercase().as_str() {
            "none" => self.set_settings(None),
            "canadian" => self.handle_time_settings(arguments),
            "absolute" => {
                let main = parse_seconds(arguments)?;
                self.set_settings(Some(TimeSettings { main, move_period: Duration::ZERO, counts_periods: false }))
            }
            "byoyomi" => {
                let main = parse_seconds(arguments)?;
                let period = parse_seconds(arguments)?;
                let period_count = arguments.parse_number::<u32>("a number of periods")?;
                let move_period = if period_count == 0 { Duration::ZERO } else { period };
                self.set_settings(Some(TimeSettings { main, move_period, counts_periods: true }))
            }
            _ => Err(create_syntax_error("say none, absolute, byoyomi or canadian")),
        }
    }

    pub fn handle_time_left(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let colour = arguments.parse_colour()?;
        let remaining = parse_seconds(arguments)?;
        let count = arguments.parse_number::<u32>("a number of stones")?;
        let move_period = self.settings.map(|settings| settings.move_period);
        self.reported_limits[colour] = Some(if count == 0 {
            compute_limit(remaining, move_period.unwrap_or_default())
        } else {
            let stone_count = if self.settings.is_some_and(|settings| settings.counts_periods) { 1 } else { count };
            let overtime = (remaining / stone_count).min(move_period.unwrap_or(UNDECLARED_MOVE_PERIOD));
            // Some controllers add the main time to the period, so the excess is budgeted as main time.
            compute_limit(remaining.saturating_sub(overtime * stone_count), overtime)
        });
        Ok(String::new())
    }

    fn set_settings(&mut self, settings: Option<TimeSettings>) -> GtpReply {
        *self = Self { settings, ..Self::default() };
        Ok(String::new())
    }
}

/// Returns the time for one move: an equal share of `main`, and half of `move_period` as a margin against lag.
fn compute_limit(main: Duration, move_period: Duration) -> Duration {
    main / TimeControl::BUDGET_MOVE_COUNT + move_period / 2
}

/// Parses a duration in seconds, clamping a negative value to zero.
fn parse_seconds(arguments: &mut ArgumentParser) -> Result<Duration, GtpError> {
    let seconds: f64 = arguments.parse_number("a number of seconds")?;
    Duration::try_from_secs_f64(seconds.clamp(0.0, 1e9)).map_err(create_syntax_error)
}
