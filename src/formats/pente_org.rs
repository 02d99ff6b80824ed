//! Reads and writes pente.org's text format: PGN tags, then `1. K10 K9 2. N10` and the result.

use std::fmt::Write;

use super::WriteError;
use super::builder::ImportedRecord;
use super::collection::Collection;
use super::error::{ReadError, ReadErrorKind, format_excerpt};
use super::limits::{FileLimit, ReadBudget};
use super::move_list::{GameHeader, ListedMove, NumberedLine, parse_tag, split_lines};
use super::transcript::list_plain_moves;
use crate::plane::Point;
use crate::record::Record;
use crate::rules::notation::{format_point, parse_point};
use crate::rules::{Colour, GomokuRules, Move, Rules, Surface};

const BOARD_SIZE: usize = 19;
const CENTRE: Point = Point::lattice(BOARD_SIZE / 2, BOARD_SIZE / 2);
const RESULTS: [(&str, &str); 4] = [("1-0", "B+"), ("0-1", "W+"), ("1/2-1/2", "0"), ("*", "")];

/// Returns whether the leading tags, which may follow free text, include one that is specific to pente.org.
pub fn has_site_tags(text: &str) -> bool {
    let is_site_tag = |(name, value): (&str, &str)| {
        let name = name.to_lowercase();
        name.starts_with("player 1") || (name == "game" && value.to_lowercase().contains("pente"))
    };
    let start = split_lines(text).take(30).take_while(|(_, line)| parse_tag(line).is_some() || !line.contains('['));
    start.filter_map(|(_, line)| parse_tag(line)).any(is_site_tag)
}

/// Returns whether the first move is `K10`, which identifies a Pente move list without tags.
pub fn has_pente_opening(text: &str) -> bool {
    let mut first_tokens = split_lines(text).take(30).filter_map(|line| split_tokens(line).next());
    first_tokens.find(|(_, token)| is_move(token)).is_some_and(|(_, token)| token.eq_ignore_ascii_case("K10"))
}

pub fn read_collection(text: &str) -> Result<Collection, ReadError> {
    let mut games = Collection::default();
    let mut lines = split_lines(text).peekable();
    while lines.peek().is_some() {
        let mut tags = Vec::new();
        let mut moves = Vec::new();
        let mut free_text = Vec::new();
        while let Some(line @ (_, text)) = lines.next_if(|(_, line)| moves.is_empty() || parse_tag(line).is_none()) {
            let is_move_line =
                split_tokens(line).next().is_none_or(|(_, token)| is_move(token) || parse_result(token).is_some());
            let previous_count = tags.len() + moves.len() + free_text.len();
            match parse_tag(text) {
                Some(tag) => tags.push(tag),
                None if is_move_line => moves.extend(split_tokens(line).take(Record::MAX_NODE_COUNT)),
                // Free text that contains a move is a move line whose first token is mistyped.
                None if !moves.is_empty() && split_tokens(line).any(|(_, token)| is_move(token)) => {
                    moves.extend(split_tokens(line).take(1))
                }
                None => free_text.push(line),
            }
            games.budget.spend_values(tags.len() + moves.len() + free_text.len() - previous_count)?;
        }
        let game = build_game(&tags, moves, &free_text, &mut games.budget);
        games.add_or_skip_game(game)?;
    }
    games.require_game()
}

/// Splits a line into tokens, omitting move numbers.
fn split_tokens((number, line): NumberedLine<'_>) -> impl Iterator<Item = NumberedLine<'_>> {
    let tokens = line.split(|c: char| c.is_whitespace() || matches!(c, '.' | ',' | ';' | ')'));
    tokens.filter(|token| !token.bytes().all(|byte| byte.is_ascii_digit())).map(move |token| (number, token))
}

fn is_move(token: &str) -> bool {
    token.len() <= 3 && token.contains(|c: char| c.is_ascii_digit()) && token.contains(char::is_alphabetic)
}

fn parse_result(token: &str) -> Option<&'static str> {
    RESULTS.into_iter().find(|&(source_text, _)| source_text == token).map(|(_, result)| result)
}

fn build_game(
    tags: &[(&str, &str)],
    mut moves: Vec<NumberedLine<'_>>,
    free_text: &[NumberedLine<'_>],
    budget: &mut ReadBudget,
) -> Result<ImportedRecord, ReadError> {
    let mut game_header = parse_header(tags)?;
    for &(number, text) in free_text {
        game_header.report_skipped_line(number, text);
    }
    if let Some((_, last)) = moves.pop_if(|(_, token)| parse_result(token).is_some()) {
        game_header.set_property("RE", parse_result(last).unwrap_or_default());
    }
    let point = |token| {
        parse_point(Surface::Lines, BOARD_SIZE, token)
            .ok()
            .filter(|position| position.to_lattice_coordinates(BOARD_SIZE).is_some())
    };
    // The Pente rules include the first stone, at the centre, in the initial position.
    let is_pente = game_header.settings.rules == Rules::Pente;
    let is_set_up = is_pente && moves.first().is_none_or(|(_, token)| point(token) == Some(CENTRE));
    game_header.position = (!is_set_up).then(|| (Vec::new(), Colour::Black));
    let mut game = game_header.into_builder(budget)?;
    for (number, token) in (1..).zip(moves).skip(usize::from(is_set_up)) {
        ListedMove::from_line(token, None, point(token.1).map(Move::Place)).apply_move(number, &mut game, budget)?;
    }
    game.add_automatic_steps(budget)?;
    Ok(game.finish()?)
}

fn parse_header(tags: &[(&str, &str)]) -> Result<GameHeader, ReadErrorKind> {
    let variant = tags.iter().find(|(name, _)| name.eq_ignore_ascii_case("Game")).map_or("Pente", |&(_, value)| value);
    let rules = match variant.to_lowercase().trim_start_matches("speed").trim() {
        "pente" => Rules::Pente,
        "gomoku" => Rules::Gomoku(GomokuRules::Exact),
        _ => {
            return Err(ReadErrorKind::UnsupportedFeature(format!(
                "the game {} is not Pente or Gomoku",
                format_excerpt(variant)
            )));
        }
    };
    let mut game_header = GameHeader::new(rules, BOARD_SIZE);
    let mut other_tags = String::new();
    for &(name, value) in tags.iter().filter(|(_, value)| !["", "-", "?"].contains(value)) {
        match name.to_lowercase().as_str() {
            "game" => {}
            "player 1 name" => game_header.names.black = value.into(),
            "player 2 name" => game_header.names.white = value.into(),
            "player 1 rating" => game_header.set_property("BR", value),
            "player 2 rating" => game_header.set_property("WR", value),
            "event" => game_header.set_property("EV", value),
            "site" => game_header.set_property("PC", value),
            "result" => game_header.set_property("RE", parse_result(value).unwrap_or(value)),
            "date" => match value.splitn(3, '/').collect::<Vec<_>>()[..] {
                [month, day, year] if year.len() == 4 => game_header.set_date(&[year, month, day].join("-")),
                _ => game_header.set_property("DT", value),
            },
            _ => other_tags.extend([name, ": ", value, "\n"]),
        }
        FileLimit::Text.check_count(other_tags.len())?;
    }
    game_header.set_property("GC", &other_tags);
    Ok(game_header)
}

/// Serializes a game of Pente or exact-five Gomoku. Fails unless the board is 19 x 19 and the main line is a plain move
/// list.
pub fn write_record(record: &Record) -> Result<String, WriteError> {
    let is_pente = record.settings.rules == Rules::Pente;
    if record.settings.size != BOARD_SIZE {
        return Err(WriteError::UnsupportedInTranscript("Pente on a board that is not 19 x 19"));
    }
    let points: Vec<_> = is_pente.then_some(CENTRE).into_iter().chain(list_plain_moves(record)?).collect();
    let result = record.get_sgf_result().unwrap_or_default();
    let result_token =
        RESULTS.into_iter().find(|(_, start)| result.starts_with(start)).map_or("*", |(source_text, _)| source_text);
    let game = if is_pente { "Pente" } else { "Gomoku" };
    let names = &record.names;
    let mut text = String::new();
    for (name, value) in
        [("Game", game), ("Player 1 Name", &names.black), ("Player 2 Name", &names.white), ("Result", result_token)]
    {
        let value = value.replace(|c: char| c.is_control() || c == '"', " ");
        writeln!(text, "[{name} \"{value}\"]").ok();
    }
    for (round, pair) in points.chunks(2).enumerate() {
        let pair: Vec<_> = pair.iter().map(|&position| format_point(Surface::Lines, BOARD_SIZE, position)).collect();
        write!(text, "{}{}. {}", if round % 6 == 0 { '\n' } else { ' ' }, round + 1, pair.join(" ")).ok();
    }
    Ok(format!("{text} {result_token}\n"))
}
