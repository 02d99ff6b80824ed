//! Reads PandaNet's records and reviews: sections in brackets, with `Key=value` in the header and a line for each move.

mod review;

use super::Encoding;
use super::builder::ImportedRecord;
use super::collection::Collection;
use super::error::{ReadError, ReadErrorKind};
use super::limits::{FileLimit, ReadBudget};
use super::move_list::{
    GameHeader, ListedMove, NumberedLine, create_move_from_bottom, create_move_from_top, get_letter_index, play_moves,
    split_lines, strip_prefix_ignore_case,
};
use super::warning::ImportWarning;
use crate::rules::{Colour, Move, Stone};

pub fn is_record(text: &str) -> bool {
    let mut start = split_lines(text).take(5);
    start.find(|(_, line)| !line.starts_with('#')).is_some_and(|(_, line)| line.eq_ignore_ascii_case("[Header]"))
}

pub fn find_declared_encoding(bytes: &[u8]) -> Option<Encoding> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(400)]);
    let name = split_lines(&start)
        .find_map(|(_, line)| strip_prefix_ignore_case(line, "Lang="))
        .filter(|_| is_record(&start))?;
    Encoding::from_declaration(name.as_bytes())
}

pub fn read_collection(text: &str) -> Result<Collection, ReadError> {
    Collection::from_single_game(|budget| build_game(text, budget))
}

fn build_game(text: &str, budget: &mut ReadBudget) -> Result<ImportedRecord, ReadError> {
    let mut game_header = parse_header(text)?;
    let is_from_bottom = get_header_value(text, "CoordinateType").eq_ignore_ascii_case("IGS");
    let coordinates = CoordinateSystem { size: game_header.settings.size, is_from_bottom };
    let mut stones = Vec::<Stone>::new();
    let mut moves = Vec::new();
    for line @ (_, source_text) in iter_section(text, "Data") {
        let [point, colour, number] = split_fields(source_text);
        let colour = Colour::BOTH
            .into_iter()
            .find(|candidate| strip_prefix_ignore_case(colour, &candidate.to_letter().to_string()).is_some());
        match (colour, colour.and_then(|_| coordinates.parse_letters(point))) {
            (Some(colour), Some(Move::Place(position))) if number == "0" && moves.is_empty() => {
                stones.retain(|stone| stone.at != position);
                stones.push(Stone::new(colour, position));
            }
            (colour, played_move) => moves.push(ListedMove::from_line(line, colour, played_move)),
        }
        FileLimit::Nodes.check_count(moves.len())?;
    }
    if !stones.is_empty() {
        let to_move = moves.first().and_then(|first| first.colour).unwrap_or(Colour::White);
        game_header.position = Some((stones, to_move));
    } else if game_header.settings.handicap >= 2 {
        game_header.warnings.push(ImportWarning::ImpliedHandicap(game_header.settings.handicap));
    }
    let is_read = |name: &str| {
        ["Header", "Data", "ReviewNode", "ReviewComment"].iter().any(|expected| equals_ignore_case(name, expected))
    };
    for (_, (number, unread)) in iter_section_lines(text).filter(|(name, _)| !is_read(name)) {
        game_header.report_skipped_line(number, unread);
    }
    let mut builder = game_header.into_builder(budget)?;
    play_moves(moves, &mut builder, budget)?;
    review::add_review(text, coordinates, &mut builder, budget)?;
    Ok(builder.finish()?)
}

fn parse_header(text: &str) -> Result<GameHeader, ReadErrorKind> {
    if !["", "0"].contains(&split_fields::<1>(get_header_value(text, "Crypt"))[0]) {
        return Err(ReadErrorKind::UnsupportedFormat("an enciphered PandaNet record"));
    }
    let size = match get_header_value(text, "Size") {
        "" => 19,
        size => size.parse().map_err(|_| ReadErrorKind::from_invalid_size(size))?,
    };
    let mut game_header = match get_header_value(text, "Rule") {
        "" => GameHeader::from_go_size(size),
        name => {
            let (rules, warning) = super::sgf::find_nearest_go_rules(name);
            let mut game_header = GameHeader::new(rules, size);
            game_header.warnings.extend(warning);
            game_header
        }
    };
    game_header.settings.validate().map_err(ReadErrorKind::from_invalid_settings)?;
    let [handicap, komi] = split_fields(get_header_value(text, "Hdcp"));
    game_header.settings.handicap = game_header.parse_number("handicap", handicap);
    game_header.settings.komi = game_header.parse_number("komi", komi);
    // The fields after the rank may contain an email address, so they are not imported.
    for colour in Colour::BOTH {
        let [name, rank] = split_fields(get_header_value(text, &format!("Player{}", colour.to_letter())));
        game_header.set_player(colour, name, rank);
    }
    let [winner, win_method] = split_fields(get_header_value(text, "Winner"));
    let win_method = match win_method.parse::<f64>() {
        Ok(margin) => margin.to_string(),
        Err(_) if equals_ignore_case(win_method, "C") || equals_ignore_case(win_method, "R") => "R".into(),
        Err(_) => win_method.to_ascii_uppercase(),
    };
    match Colour::BOTH.into_iter().find(|colour| equals_ignore_case(winner, &colour.to_letter().to_string())) {
        Some(winner) => game_header.set_winner(winner, &win_method),
        None if equals_ignore_case(winner, "D") => game_header.set_property("RE", "0"),
        None => {}
    }
    let [_, event, round] = split_fields(get_header_value(text, "Title"));
    game_header.set_property("EV", event);
    game_header.set_property("RO", round);
    game_header.set_date(get_header_value(text, "Date"));
    game_header.set_property("PC", get_header_value(text, "Place"));
    game_header.set_property("CP", get_header_value(text, "Copyright"));
    game_header.comment = get_header_value(text, "Comment").into();
    Ok(game_header)
}

#[derive(Clone, Copy)]
struct CoordinateSystem {
    size: usize,
    is_from_bottom: bool,
}

impl CoordinateSystem {
    fn parse_letters(self, point: &str) -> Option<Move> {
        let &[column, row] = point.as_bytes() else { return None };
        if equals_ignore_case(point, "YA") {
            Some(Move::Pass)
        } else {
            self.create_move(get_letter_index(column)?, get_letter_index(row)?)
        }
    }

    /// Converts a review's 1-based coordinates to a move. A pass is encoded as the point just beyond the corner.
    fn convert_numbers(self, x: usize, y: usize) -> Option<Move> {
        let is_pass = x == y && (x == self.size + 1 || (x == 20 && self.size < 20));
        if is_pass { Some(Move::Pass) } else { self.create_move(x.checked_sub(1)?, y.checked_sub(1)?) }
    }

    fn create_move(self, column: usize, row: usize) -> Option<Move> {
        if self.is_from_bottom {
            create_move_from_bottom(column, row, self.size)
        } else {
            create_move_from_top(column, row, self.size)
        }
    }
}

fn equals_ignore_case(text: &str, word: &str) -> bool {
    text.eq_ignore_ascii_case(word)
}

/// Iterates over the lines of `text`, each with the name of its section.
fn iter_section_lines(text: &str) -> impl Iterator<Item = (&str, NumberedLine<'_>)> {
    let mut current = "Header";
    split_lines(text).filter_map(move |line @ (_, text)| {
        let name = text.strip_circumfix('[', ']');
        let name = name.filter(|name| name.bytes().all(|byte| byte.is_ascii_alphabetic()));
        current = name.unwrap_or(current);
        name.is_none().then_some((current, line))
    })
}

fn iter_section<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = NumberedLine<'a>> {
    iter_section_lines(text).filter(move |(section, _)| equals_ignore_case(section, name)).map(|(_, line)| line)
}

fn get_header_value<'a>(text: &'a str, key: &str) -> &'a str {
    let header = iter_section_lines(text).take_while(|(section, _)| equals_ignore_case(section, "Header"));
    let mut pairs = header.filter_map(|(_, (_, line))| line.split_once('='));
    pairs.find(|(name, _)| equals_ignore_case(name.trim(), key)).map_or("", |(_, value)| value.trim())
}

/// Splits `list` at commas into `N` trimmed fields. Missing fields are empty.
fn split_fields<const N: usize>(list: &str) -> [&str; N] {
    let mut fields = list.split(',').map(str::trim);
    [(); N].map(|()| fields.next().unwrap_or_default())
}
