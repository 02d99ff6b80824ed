//! Reads Tygem's records: a header of `\[KEY=value\]` between `\HS` and `\HE`, then commands between `\GS` and `\GE`.

use super::collection::Collection;
use super::error::ReadError;
use super::limits::FileLimit;
use super::move_list::{
    GameHeader, ListedMove, NumberedLine, create_move_from_top, split_lines, strip_prefix_ignore_case,
};
use super::warning::ImportWarning;
use crate::rules::{Colour, Move};

const BOARD_SIZE: usize = 19;

pub fn is_record(text: &str) -> bool {
    split_lines(text).next().is_some_and(|(_, first)| strip_prefix_ignore_case(first, "\\HS").is_some())
}

pub fn read_collection(text: &str) -> Result<Collection, ReadError> {
    let mut lines = split_lines(text);
    let header = GibHeader(lines.clone().take_while(|(_, line)| strip_prefix_ignore_case(line, "\\GS").is_none()));
    let mut game_header = header.parse_game_header();
    let mut moves = Vec::new();
    let mut is_closed = false;
    lines.find(|(_, line)| strip_prefix_ignore_case(line, "\\GS").is_some());
    for line @ (line_number, text) in lines {
        let tokens: Vec<_> = text.split_whitespace().take(6).map(str::to_ascii_uppercase).collect();
        match tokens.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            _ if is_closed => game_header.report_skipped_line(line_number, text),
            ["\\GE"] => is_closed = true,
            ["INI", _, _, handicap, ..] => {
                game_header.settings.handicap = game_header.parse_number("handicap", handicap)
            }
            ["STO", _, _, colour @ ("1" | "2"), x, y] => {
                let colour = if colour == "1" { Colour::Black } else { Colour::White };
                let played_move =
                    x.parse().ok().zip(y.parse().ok()).and_then(|(x, y)| create_move_from_top(x, y, BOARD_SIZE));
                moves.push(ListedMove::from_line(line, Some(colour), played_move));
            }
            ["STO", ..] => moves.push(ListedMove::from_line(line, None, None)),
            ["SKI", ..] => moves.push(ListedMove::from_line(line, None, Some(Move::Pass))),
            // The command section starts with numeric lines: the version and the command count.
            [first, ..] if moves.is_empty() && first.parse::<u32>().is_ok() => {}
            _ => game_header.report_skipped_line(line_number, text),
        }
        FileLimit::Nodes.check_count(moves.len())?;
    }
    game_header.warnings.extend((!is_closed).then_some(ImportWarning::PossiblyTruncated));
    Collection::from_single_game(|budget| game_header.build_record(moves, budget))
}

struct GibHeader<Lines>(Lines);

impl<'a, Lines: Iterator<Item = NumberedLine<'a>> + Clone> GibHeader<Lines> {
    fn get_value(&self, key: &str) -> &'a str {
        let value =
            |(_, line): NumberedLine<'a>| strip_prefix_ignore_case(line.strip_prefix("\\[")?, key)?.strip_prefix('=');
        self.0.clone().find_map(value).map_or("", |value| value.trim_end_matches("\\]").trim())
    }

    /// Returns the value of `key` from `GAMEINFOMAIN`, else from its own `GAME` line, else from `tag` in `GAMETAG`.
    fn get_main_value(&self, key: &str, tag: &str) -> &'a str {
        let item = |list, prefix: &str| {
            self.get_value(list).split(',').find_map(|item| strip_prefix_ignore_case(item.trim(), prefix))
        };
        let line_value = Some(self.get_value(&format!("GAME{key}"))).filter(|value| !value.is_empty());
        item("GAMEINFOMAIN", &format!("{key}:")).or(line_value).or_else(|| item("GAMETAG", tag)).unwrap_or_default()
    }

    fn parse_game_header(&self) -> GameHeader {
        let mut game_header = GameHeader::from_go_size(BOARD_SIZE);
        for (colour, key) in [(Colour::Black, "GAMEBLACKNAME"), (Colour::White, "GAMEWHITENAME")] {
            let player = self.get_value(key);
            let (name, rank) = player.strip_suffix(')').and_then(|text| text.rsplit_once('(')).unwrap_or((player, ""));
            game_header.set_player(colour, name, rank);
        }
        game_header.settings.komi = game_header.parse_number::<f64>("komi", self.get_main_value("GONGJE", "G")) / 10.0;
        if !["", "0"].contains(&self.get_main_value("DUM", "D")) {
            game_header.warnings.push(ImportWarning::DroppedData("a second kind of komi (DUM)"));
        }
        let margin = self.get_main_value("ZIPSU", "Z").parse().map(|tenths: f64| (tenths / 10.0).to_string());
        match self.get_main_value("GRLT", "W") {
            "0" => game_header.set_winner(Colour::Black, &margin.unwrap_or_default()),
            "1" => game_header.set_winner(Colour::White, &margin.unwrap_or_default()),
            "3" => game_header.set_winner(Colour::Black, "R"),
            "4" => game_header.set_winner(Colour::White, "R"),
            "7" => game_header.set_winner(Colour::Black, "T"),
            "8" => game_header.set_winner(Colour::White, "T"),
            _ => game_header.set_property("RE", self.get_value("GAMERESULT")),
        }
        game_header.set_date(self.get_main_value("DATE", "C"));
        game_header.set_property("EV", self.get_value("GAMENAME"));
        game_header.set_property("PC", self.get_value("GAMEPLACE"));
        game_header.set_property("OT", self.get_value("GAMETIME"));
        game_header.comment = self.get_value("GAMECOMMENT").into();
        game_header
    }
}
