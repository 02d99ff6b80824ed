//! Formats short descriptions of games for lists.

use std::time::Duration;

use super::{format_count, format_player_name};
use crate::app::event_text;
use crate::record::{GameResult, Record, ResultReason};
use crate::rules::Colour;

/// Returns a one-line summary of `record`, with fields separated by `; `. It contains unsanitised user text.
pub fn format_summary(record: &Record) -> String {
    let format_name = |colour: Colour| match record.info.bots[colour].filter(|_| record.names[colour].trim().is_empty())
    {
        Some(bot) => event_text::format_seat(&bot.into(), record.settings.rules.to_game_kind()),
        None => format_player_name(record, colour),
    };
    let [black, white] = Colour::BOTH.map(format_name);
    let is_named = [&black, &white] != ["Black", "White"];
    let players = if is_named { format!("{black} against {white}; ") } else { String::new() };
    let move_count =
        record.iter_ancestors(record.get_played_tip()).filter(|&node| record[node].step().get_move().is_some()).count();
    let result = format_recorded_result(record)
        .or_else(|| record.find_result_at(record.get_played_tip()).map(GameResult::to_string));
    let result = result.map(|result| format!("; {result}")).unwrap_or_default();
    format!("{players}{}; {}{result}", record.settings.format_title(), format_count(move_count, "move"))
}

/// Returns the result stated in an imported game's metadata. Text that is not in a standard SGF form is unchanged.
pub fn format_recorded_result(record: &Record) -> Option<String> {
    let result_text = Some(record.info.result.trim()).filter(|value| !["", "?"].contains(value))?;
    Some(format_result(result_text))
}

pub fn format_result(result_text: &str) -> String {
    parse_sgf_result(result_text).unwrap_or_else(|| if result_text == "0" { "A draw" } else { result_text }.into())
}

fn parse_sgf_result(result: &str) -> Option<String> {
    let (winner, suffix) = result.split_once('+')?;
    let winner = Colour::BOTH.into_iter().find(|colour| colour.to_letter().to_string() == winner)?;
    let format_loss = |reason| GameResult::from_loss(winner.opponent(), reason).to_string();
    Some(match suffix {
        "" => format!("{winner} wins"),
        "R" | "Resign" => format_loss(ResultReason::Resignation),
        "T" | "Time" => format_loss(ResultReason::Timeout),
        margin => format!("{winner} wins by {}", margin.parse::<f64>().ok()?),
    })
}

/// Formats `elapsed` in its largest whole unit, such as `3 hours ago`.
pub fn format_age(elapsed: Duration) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let largest_unit = units.into_iter().find(|&(seconds, _)| elapsed.as_secs() >= seconds);
    let format_elapsed =
        |(seconds, unit): (u64, &str)| format!("{} ago", format_count((elapsed.as_secs() / seconds) as usize, unit));
    largest_unit.map_or("Just now".into(), format_elapsed)
}
