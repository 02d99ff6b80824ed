//! Reads WBaduk's records: a header of positional lines, then a `PM` line for each move.

use super::collection::Collection;
use super::error::{ReadError, ReadErrorKind};
use super::limits::FileLimit;
use super::move_list::{
    GameHeader, ListedMove, NumberedLine, create_move_from_top, get_letter_index, split_lines, strip_prefix_ignore_case,
};
use super::warning::ImportWarning;
use crate::rules::{Colour, Move};

const HEADER_LINE_COUNT: usize = 12;

/// Returns whether `text` is NGF. The format has no signature, so this tests the header, the move lines and the
/// extension.
pub fn is_record(text: &str, has_ngf_extension: bool) -> bool {
    let mut start = split_lines(text).take(2 * HEADER_LINE_COUNT);
    let has_size = start.clone().take(2).any(|(_, line)| line.parse::<u8>().is_ok());
    let is_move =
        |line| parse_move_line(line).is_some() && line.len() == 9 && line.bytes().all(|b| b.is_ascii_alphabetic());
    let is_legacy = start.clone().take(3).all(|(_, line)| strip_prefix_ignore_case(line, "GI").is_some());
    (has_ngf_extension && has_size) || ((has_size || is_legacy) && start.any(|(_, line)| is_move(line)))
}

pub fn read_collection(text: &str) -> Result<Collection, ReadError> {
    let is_header =
        |&(_, line): &NumberedLine<'_>| parse_move_line(line).is_none() || line.len() > 9 || line.contains(' ');
    let header: Vec<_> = split_lines(text).take_while(is_header).take(2 * HEADER_LINE_COUNT).collect();
    let legacy_lines: Option<Vec<_>> = header.iter().map(|(_, line)| strip_prefix_ignore_case(line, "GI")).collect();
    let (mut game_header, declared_count) =
        legacy_lines.map_or_else(|| parse_header(&header), |legacy_lines| parse_legacy_header(&legacy_lines))?;
    let size = game_header.settings.size;
    let mut moves = Vec::new();
    for line @ (line_number, text) in split_lines(text).skip(header.len()) {
        match parse_move_line(text) {
            Some((colour, coordinates)) => {
                moves.push(ListedMove::from_line(line, Some(colour), parse_move(coordinates, size)))
            }
            None if strip_prefix_ignore_case(text, "PM").is_some() => {
                moves.push(ListedMove::from_line(line, None, None))
            }
            None => game_header.report_skipped_line(line_number, text),
        }
        FileLimit::Nodes.check_count(moves.len())?;
    }
    // NGF omits the half point of komi that prevents a draw.
    if game_header.settings.handicap == 0 && game_header.settings.komi.fract() == 0.0 {
        game_header.settings.komi += 0.5;
    }
    game_header.warnings.extend((moves.len() < declared_count).then_some(ImportWarning::PossiblyTruncated));
    Collection::from_single_game(|budget| game_header.build_record(moves, budget))
}

/// Parses a `PM` line into the move's colour and its coordinate letters.
fn parse_move_line(line: &str) -> Option<(Colour, &str)> {
    let rest = strip_prefix_ignore_case(line, "PM")?.get(2..)?;
    let parse_for_colour =
        |colour: Colour, letter| strip_prefix_ignore_case(rest, letter).map(|coordinates| (colour, coordinates));
    parse_for_colour(Colour::Black, "B").or(parse_for_colour(Colour::White, "W"))
}

/// Parses two coordinate letters, where `B` is the first grid line and `AA` is a pass.
fn parse_move(coordinates: &str, size: usize) -> Option<Move> {
    let mut letters = coordinates.bytes().map(get_letter_index);
    match (letters.next()??, letters.next()??) {
        (0, 0) => Some(Move::Pass),
        (column, row) => create_move_from_top(column.checked_sub(1)?, row.checked_sub(1)?, size),
    }
}

/// Parses the header and the declared move count. A blank line is ambiguous, so fields are located from the numeric
/// lines.
fn parse_header(header: &[NumberedLine<'_>]) -> Result<(GameHeader, usize), ReadErrorKind> {
    let texts: Vec<_> = header.iter().map(|&(_, line)| line).collect();
    let is_number = |line: &str| line.parse::<f64>().is_ok();
    let (title, size, white, black, rest) = match texts[..] {
        [title, size, white, black, ref rest @ ..] if is_number(size) => (title, size, white, black, rest),
        [size, white, black, ref rest @ ..] => ("", size, white, black, rest),
        _ => return Err(ReadErrorKind::Truncated),
    };
    let (site, rest) = rest.split_at(usize::from(rest.first().is_some_and(|line| !is_number(line))));
    let &[handicap, _, komi, date, ref end @ ..] = rest else { return Err(ReadErrorKind::Truncated) };
    let mut game_header = create_header(size, handicap, komi)?;
    for (colour, player) in [(Colour::Black, black), (Colour::White, white)] {
        let (name, rank) = player.rsplit_once(char::is_whitespace).unwrap_or((player, ""));
        game_header.set_player(colour, name, &rank.to_lowercase().replace("dp", "p"));
    }
    match (date.get(..4), date.get(4..6), date.get(6..8)) {
        (Some(year), Some(month), Some(day)) if is_number(&date[..8]) => {
            game_header.set_date(&[year, month, day].join("-"))
        }
        _ => game_header.set_date(date),
    }
    game_header.set_property("EV", title);
    game_header.set_property("PC", site.first().unwrap_or(&""));
    if let Some(result_text) = end.iter().find(|line| !is_number(line)) {
        parse_result(&mut game_header, result_text);
    }
    Ok((game_header, end.last().filter(|_| end.len() > 1).and_then(|moves| moves.parse().ok()).unwrap_or(0)))
}

/// Parses the legacy header and the declared move count. Each line had a `GI` prefix, so the positions are fixed.
fn parse_legacy_header(header: &[&str]) -> Result<(GameHeader, usize), ReadErrorKind> {
    let &[title, first, second, _, _, date, size, handicap, _, komi, moves, ..] = header else {
        return Err(ReadErrorKind::Truncated);
    };
    let mut game_header = create_header(size, handicap, komi)?;
    game_header.set_unassigned_players(&[first, second]);
    let interpretation = "the names are in the first comment".into();
    game_header.warnings.push(ImportWarning::Assumed { subject: "who had Black", interpretation });
    game_header.set_property("EV", title);
    game_header.set_date(date);
    Ok((game_header, moves.parse().unwrap_or(0)))
}

fn create_header(size: &str, handicap: &str, komi: &str) -> Result<GameHeader, ReadErrorKind> {
    let mut game_header =
        GameHeader::from_go_size(size.trim().parse().map_err(|_| ReadErrorKind::from_invalid_size(size))?);
    game_header.settings.handicap = game_header.parse_number("handicap", handicap);
    game_header.settings.komi = game_header.parse_number("komi", komi);
    Ok(game_header)
}

/// Sets the result from the English `result_text`. Unrecognised text is stored unchanged.
fn parse_result(game_header: &mut GameHeader, result_text: &str) {
    let lowercase_text = result_text.to_lowercase();
    let has_phrase = |colour: Colour, verb| lowercase_text.contains(&format!("{} {verb}", colour.to_lowercase_name()));
    let winner =
        Colour::BOTH.into_iter().find(|&colour| has_phrase(colour, "win") || has_phrase(colour.opponent(), "los"));
    let margin =
        lowercase_text.split(|c: char| !c.is_ascii_digit() && c != '.').find(|word| word.parse::<f64>().is_ok());
    match winner {
        Some(winner) if lowercase_text.contains("resign") => game_header.set_winner(winner, "R"),
        Some(winner) if lowercase_text.contains("time") => game_header.set_winner(winner, "T"),
        Some(winner) => game_header.set_winner(winner, margin.unwrap_or_default()),
        None => game_header.set_property("RE", result_text),
    }
}
