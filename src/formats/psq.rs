//! Reads the Gomoku records of Piskvork and Gomocup: a header with the size, `x,y,milliseconds` for each move from
//! the top left, then the players.

use super::builder::ImportedRecord;
use super::collection::Collection;
use super::error::{ReadError, ReadErrorKind, format_excerpt};
use super::limits::ReadBudget;
use super::move_list::{
    GameHeader, ListedMove, NumberedLine, create_move_from_top, split_lines, strip_prefix_ignore_case,
};
use super::warning::ImportWarning;
use crate::rules::{Board, GomokuRules, Rules};

pub fn is_record(text: &str) -> bool {
    strip_prefix_ignore_case(text.trim_start(), "piskvork").is_some()
}

pub fn read_collection(text: &str) -> Result<Collection, ReadError> {
    let mut lines = split_lines(text);
    let (first, header) = lines.next().ok_or(ReadErrorKind::Empty)?;
    let size = parse_size(header).map_err(|cause| cause.with_line(first))?;
    let moves = lines.clone().take_while(|(_, line)| parse_coordinates(line).is_some());
    let trailer = lines.skip_while(|(_, line)| parse_coordinates(line).is_some());
    check_trailer(trailer.clone())?;
    let named_rules = trailer.clone().find_map(parse_tournament_rules);
    let mut game_header = GameHeader::new(Rules::Gomoku(named_rules.unwrap_or(GomokuRules::Freestyle)), size);
    game_header.settings.validate().map_err(|error| ReadErrorKind::from_invalid_settings(error).with_line(first))?;
    let names = trailer.map(|(_, line)| line).take_while(|&line| line != "-1").take(2);
    game_header.set_unassigned_players(&names.map(|name| name.trim_end_matches(".zip")).collect::<Vec<_>>());
    let replay = |game_header: GameHeader, budget: &mut ReadBudget| {
        let index = |one_based: i64| usize::try_from(one_based).ok()?.checked_sub(1);
        let played_move =
            |text| parse_coordinates(text).and_then(|(x, y)| create_move_from_top(index(x)?, index(y)?, size));
        game_header
            .build_record(moves.clone().map(|line| ListedMove::from_line(line, None, played_move(line.1))), budget)
    };
    // The file may not specify rules, but a game that continues after six in a row cannot be freestyle.
    if continues_after_win(&replay(game_header.clone(), &mut ReadBudget::default())?) {
        game_header.settings.rules = Rules::Gomoku(GomokuRules::Exact);
        let interpretation = "this game, which goes on after a row, is read as one of exactly five".into();
        game_header.warnings.push(ImportWarning::Assumed { subject: "its rules", interpretation });
    }
    Collection::from_single_game(|budget| replay(game_header, budget))
}

fn continues_after_win(ImportedRecord { record, .. }: &ImportedRecord) -> bool {
    let is_decided =
        |node, board: &mut Board| record[node].step().get_move().is_some() && board.find_terminal_state().is_some();
    record.visit_nodes(|node, board| if is_decided(node, board) { Err(()) } else { Ok(()) }).is_err()
}

fn parse_size(header: &str) -> Result<usize, ReadErrorKind> {
    let dimensions = header.split([' ', '\t', ',']).find_map(|word| {
        let (width, height) = word.split_once(['x', 'X'])?;
        Some((width.parse::<usize>().ok()?, height.parse::<usize>().ok()?))
    });
    match dimensions.ok_or_else(|| ReadErrorKind::from_reason("the header gives no board size, such as 15x15"))? {
        (width, height) if width != height => {
            Err(ReadErrorKind::UnsupportedFeature(format!("the board size {width}x{height} is not square")))
        }
        (size, _) => Ok(size),
    }
}

fn parse_coordinates(line: &str) -> Option<(i64, i64)> {
    let mut numbers = line.split(',').map(|number| number.trim().parse().ok());
    Some((numbers.next()??, numbers.next()??))
}

/// Fails if `trailer` contains a move, so that a malformed move is not treated as the end of the game.
fn check_trailer<'a>(mut trailer: impl Iterator<Item = NumberedLine<'a>>) -> Result<(), ReadError> {
    let Some((number, first)) = trailer.next() else { return Ok(()) };
    let has_move_prefix = first.split(',').next().is_some_and(|start| start.parse::<u32>().is_ok());
    let mut rest = trailer.map(|(_, line)| line).take_while(|&line| line != "-1");
    if first != "-1" && ((has_move_prefix && first.contains(',')) || rest.any(|line| parse_coordinates(line).is_some()))
    {
        return Err(ReadErrorKind::from_reason(format!("\"{}\" is not a move, such as 8,8,0", format_excerpt(first)))
            .with_line(number));
    }
    Ok(())
}

/// Parses the rules from the tournament name that ends newer files, such as `1,Renju15_1`.
fn parse_tournament_rules((_, line): NumberedLine<'_>) -> Option<GomokuRules> {
    let (_, tournament) = line.split_once(',').filter(|(result, _)| result.parse::<u8>().is_ok())?;
    let named_rules = [("Renju", GomokuRules::Renju), ("Standard", GomokuRules::Exact)];
    named_rules.into_iter().find(|(name, _)| tournament.starts_with(name)).map(|(_, rules)| rules)
}
