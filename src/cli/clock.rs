//! Parses the time control of the `--clock` flag.

use std::time::Duration;

use crate::record::{Overtime, TimeControl};

pub fn parse_time_control(text: &str) -> Result<TimeControl, &'static str> {
    try_parse_time_control(text).ok_or("write it like 10m, 5m+3s (an increment) or 20m+5x30s (byo-yomi)")
}

fn try_parse_time_control(text: &str) -> Option<TimeControl> {
    let (main, extra) = text.split_once('+').unwrap_or((text, "0s"));
    let overtime = match extra.split_once('x') {
        Some((periods, period)) => {
            Overtime::Byoyomi { period: parse_duration(period)?, periods: periods.parse().ok()? }
        }
        None => Overtime::Fischer { increment: parse_duration(extra)? },
    };
    Some(TimeControl { main: parse_duration(main)?, overtime })
}

fn parse_duration(text: &str) -> Option<Duration> {
    let units = [('h', 3600.0), ('m', 60.0), ('s', 1.0)];
    let (number, seconds) = units.into_iter().find_map(|(unit, seconds)| Some((text.strip_suffix(unit)?, seconds)))?;
    Duration::try_from_secs_f64(number.parse::<f64>().ok()? * seconds).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parser_accepts_main_time_increment_and_byoyomi() {
        let formatted = ["1.5h", "5m+3s", "20m+5x30s"].map(|text| parse_time_control(text).unwrap().to_string());
        assert_eq!(formatted, ["90 min", "5 min + 3 s a move", "20 min + 5 x 30 s"]);
    }

    #[test]
    fn parser_rejects_missing_unit_and_out_of_range_time() {
        for text in ["", "10", "-1m", "NaNm", "1e99h", "5m+x3s", "5m+"] {
            assert!(parse_time_control(text).is_err(), "{text}");
        }
    }
}
