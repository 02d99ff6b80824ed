//! Converts durations to and from the seconds that files store.

use std::time::Duration;

/// Converts `time` with a single rounding, so that 599.123 is written exactly and round-trips to the same nanosecond.
pub fn to_seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}

pub fn to_duration(seconds: f64) -> Result<Duration, String> {
    if !(0.0..f64::INFINITY).contains(&seconds) {
        return Err(format!("{seconds} is not a number of seconds"));
    }
    // Above any valid time control, an `f64` loses nanosecond precision, so rounding keeps the value stable across
    // saves.
    Ok(Duration::from_secs_f64(if seconds > 4e6 { seconds.min(1e9).round() } else { seconds }))
}
