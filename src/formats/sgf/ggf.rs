//! Reads the Generic Game Format of Othello servers. It has SGF's syntax, but stores a whole game in one node.

use chrono::DateTime;

use super::syntax::{PropertyValue, SgfParser, SgfTree};
use super::{LineCounter, values};
use crate::formats::builder::ImportedRecord;
use crate::formats::collection::Collection;
use crate::formats::error::{ReadError, ReadErrorKind, format_excerpt};
use crate::formats::limits::ReadBudget;
use crate::formats::move_list::{GameHeader, ListedMove, strip_prefix_ignore_case};
use crate::formats::transcript::board;
use crate::formats::warning::ImportWarning;
use crate::record::{GameSettings, format_lead};
use crate::rules::{Colour, Rules};

pub fn is_record(text: &str) -> bool {
    let Some(start) = text.find('(') else { return false };
    let game = strip_prefix_ignore_case(text[start + 1..].trim_start().trim_start_matches(';').trim_start(), "GM[");
    game.is_some_and(|game| {
        strip_prefix_ignore_case(game, "othello").or(strip_prefix_ignore_case(game, "reversi")).is_some()
    })
}

pub fn read_collection(text: &str) -> Result<Collection, ReadError> {
    let mut parser = SgfParser::new(text);
    let mut lines = LineCounter::new(text);
    let mut games = Collection::default();
    while let Some(tree) = parser.parse_next_game(&mut games.budget) {
        let game = tree
            .map_err(|sgf_error| lines.locate_error(sgf_error))
            .and_then(|tree| build_game(&tree, &mut lines, &mut games.budget));
        games.add_or_skip_game(game)?;
    }
    for syntax_warning in parser.into_warnings() {
        games.add_file_warning(lines.convert_warning(syntax_warning));
    }
    games.require_game()
}

fn build_game(
    tree: &SgfTree<'_>,
    lines: &mut LineCounter<'_>,
    budget: &mut ReadBudget,
) -> Result<ImportedRecord, ReadError> {
    let line = lines.get_line_number(tree.nodes[0].offset);
    let all_values = || tree.iter_line_from(0).flat_map(|node| tree.get_values(node));
    let value = |name: &str| all_values().find(|value| value.name == name).map_or("", |value| value.raw.trim());
    let mut game_header = parse_header(value).map_err(|cause| cause.with_line(line))?;
    game_header.set_property("GC", &format_other_properties(all_values()));
    let moves = || {
        all_values()
            .filter_map(|value| Some((values::parse_colour(&value.name).filter(|_| value.name.len() == 1)?, value.raw)))
    };
    let has_move_data = moves().any(|(_, raw)| raw.split('/').skip(1).any(|field| !field.trim().is_empty()));
    game_header
        .warnings
        .extend(has_move_data.then_some(ImportWarning::DroppedData("evaluations or times of the moves")));
    game_header.warnings.extend(tree.is_unclosed.then_some(ImportWarning::PossiblyTruncated));
    let othello = GameSettings::new(Rules::Othello);
    let listed_moves = moves().map(|(colour, raw)| {
        let square = raw.split('/').next().unwrap_or_default().trim();
        ListedMove::from_line((line, square), Some(colour), values::parse_move(square, &othello))
    });
    game_header.build_record(listed_moves, budget)
}

fn parse_header<'a>(value: impl Fn(&str) -> &'a str) -> Result<GameHeader, ReadErrorKind> {
    // `TY` contains the board size, letters for the match type, and the disc count of a random start.
    let kind = value("TY").to_ascii_lowercase();
    let size = kind.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty()).unwrap_or("8");
    let start = value("BO").trim_start_matches(|c: char| c.is_ascii_digit());
    if size != "8" || !["", "8"].contains(&&value("BO")[..value("BO").len() - start.len()]) {
        return Err(ReadErrorKind::UnsupportedFeature(format!(
            "the Othello type {} is not supported, only 8 x 8",
            format_excerpt(&kind)
        )));
    }
    if kind.contains('a') {
        return Err(ReadErrorKind::UnsupportedFeature("Anti-Othello, where fewer discs win, is not supported".into()));
    }
    let mut game_header = GameHeader::new(Rules::Othello, 8);
    if !value("BO").is_empty() {
        let (squares, rest) = board::parse_squares(start);
        let side = board::parse_side(rest).filter(|(_, rest)| rest.is_empty() && squares.len() == board::SQUARE_COUNT);
        let (to_move, _) =
            side.ok_or_else(|| ReadErrorKind::from_reason("BO does not have 64 squares and the side to move"))?;
        game_header.position = Some((board::list_discs(&squares), to_move));
    }
    game_header.set_player(Colour::Black, value("PB"), value("RB"));
    game_header.set_player(Colour::White, value("PW"), value("RW"));
    game_header.set_property("PC", value("PC"));
    game_header.set_date(&format_unix_date(value("DT")).unwrap_or_else(|| value("DT").into()));
    game_header.set_property("KM", value("KM"));
    game_header
        .warnings
        .extend(values::parse_number(value("KM")).filter(|&komi| komi != 0.0).map(ImportWarning::KomiNotApplied));
    game_header.set_property("OT", value("TI"));
    game_header.comment = value("C").into();
    let (margin, win_method) = value("RE").split_once(':').unwrap_or((value("RE"), ""));
    if let Some(lead) = margin.parse::<f64>().ok().filter(|lead| lead.is_finite()) {
        let winner = if lead > 0.0 { Colour::Black } else { Colour::White };
        match win_method.to_ascii_uppercase().as_str() {
            win_method @ ("R" | "T") if lead != 0.0 => game_header.set_winner(winner, win_method),
            _ => game_header.set_property("RE", &format_lead(lead)),
        }
    }
    Ok(game_header)
}

/// Formats a Unix time as a UTC date. A number of eight digits or fewer is a year or a date, and gives `None`.
fn format_unix_date(text: &str) -> Option<String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 99_999_999)?;
    Some(DateTime::from_timestamp(seconds, 0)?.date_naive().to_string())
}

/// Formats the properties that SGF has no equivalent for, one on a line. In SGF, `TB` and `TW` would mean territory.
fn format_other_properties<'a>(values: impl Iterator<Item = &'a PropertyValue<'a>>) -> String {
    let format_property = |value: &PropertyValue<'_>| {
        let text = value.raw.trim();
        let label = match &*value.name {
            "B" | "W" | "GM" | "BO" | "PB" | "PW" | "RB" | "RW" | "PC" | "DT" | "TI" | "KM" | "RE" | "C" => {
                return None;
            }
            "TY" if text == "8" => return None,
            "TY" => "Match type",
            "TB" => "Black's clock",
            "TW" => "White's clock",
            "KB" => "Black's komi bid",
            "KW" => "White's komi bid",
            name => name,
        };
        (!text.is_empty()).then(|| format!("{label}: {text}\n"))
    };
    values.filter_map(format_property).collect()
}
