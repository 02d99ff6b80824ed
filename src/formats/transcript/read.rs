//! Reads hand-typed transcripts of one or more games, each with an optional title above and score below.

use std::mem;

use super::board::{self, SQUARE_COUNT};
use super::tokenizer::TokenizedLine;
use crate::formats::builder::RecordBuilder;
use crate::formats::collection::Collection;
use crate::formats::error::{ReadError, ReadErrorKind, format_excerpt};
use crate::formats::limits::FileLimit;
use crate::formats::move_list::{GameHeader, ListedMove, parse_tag, split_lines};
use crate::formats::warning::ImportWarning;
use crate::plane::Point;
use crate::record::format_lead;
use crate::rules::{Colour, Move, Rules};

/// The legal first moves: c4, d3, e6 and f5.
const FIRST_MOVES: [Point; 4] =
    [Point::lattice(2, 4), Point::lattice(3, 5), Point::lattice(4, 2), Point::lattice(5, 3)];

/// Parses the games in `text`. Returns `None` if it has neither a board nor a move line.
pub fn read_collection(text: &str) -> Option<Result<Collection, ReadError>> {
    let mut reader = TranscriptReader::default();
    match reader.read_lines(text) {
        Ok(()) if reader.games.games.is_empty() => None,
        result => Some(result.map(|()| reader.games)),
    }
}

#[derive(Default)]
struct TranscriptReader {
    games: Collection,
    game: Option<RecordBuilder>,
    disc_count: usize,
    /// The text since the last move. It is the next game's header, or is skipped if the current game continues.
    game_header: Option<GameHeader>,
    header_start: (usize, String),
    /// The error for a skipped line that may have contained moves. It is returned if the game continues after that
    /// line.
    pending_error: Option<ReadError>,
    /// The warning for a number after the last move. In an unfinished game, that may be a typo and not a score.
    last_number: Option<ImportWarning>,
}

impl TranscriptReader {
    fn read_lines(&mut self, text: &str) -> Result<(), ReadError> {
        let mut lines = split_lines(text)
            .flat_map(|(line_number, line)| line.split('\r').map(move |line| (line_number, line.trim())));
        loop {
            let diagram: Vec<_> =
                lines.clone().take(8).map_while(|(_, line)| board::parse_row(line)).flatten().collect();
            let Some((line_number, line)) = lines.next() else { break };
            let (squares, rest) = board::parse_squares(line);
            let has_both = |squares: &[_]| Colour::BOTH.iter().all(|&colour| squares.contains(&Some(colour)));
            if diagram.len() == SQUARE_COUNT && has_both(&diagram) {
                lines.nth(6);
                let is_side = |(_, line): &(_, &str)| board::parse_side(line).is_some_and(|(_, rest)| rest.is_empty());
                let side = lines.clone().next().filter(is_side).and_then(|_| lines.next());
                self.read_board(line_number, &diagram, side.map_or("", |(_, side)| side))?;
            } else if squares.len() > SQUARE_COUNT / 2 && has_both(&squares) {
                if squares.len() < SQUARE_COUNT || has_wrong_square_count(line) {
                    return Err(ReadErrorKind::from_reason("the board does not have 64 squares").with_line(line_number));
                }
                self.read_board(line_number, &squares, rest)?;
            } else {
                self.read_line(line_number, line)?;
            }
        }
        self.discard_header();
        Ok(self.finish_game()?)
    }

    /// Starts a game from `squares`. `rest` has the side to move, then either moves or a semicolon and move scores.
    fn read_board(&mut self, line_number: usize, squares: &[Option<Colour>], rest: &str) -> Result<(), ReadError> {
        let discs = board::list_discs(squares);
        let side = board::parse_side(rest);
        let inferred_side = Colour::BOTH[discs.len() % 2];
        let (to_move, rest) = side.unwrap_or((inferred_side, rest));
        let (moves, comments) = match rest.split_once(';') {
            Some((moves, comments))
                if comments.contains(':') || !TokenizedLine::from_text(comments).has_placement() =>
            {
                (moves, comments)
            }
            _ => (rest, ""),
        };
        self.add_to_title(line_number, comments.trim().trim_end_matches(';'))
            .map_err(|cause| cause.with_line(line_number))?;
        let game_header = self.get_or_create_header(line_number, "");
        let guess =
            || ImportWarning::Assumed { subject: "who is to move", interpretation: format!("it is {inferred_side}") };
        game_header.warnings.extend(side.is_none().then(guess));
        game_header.position = Some((discs, to_move));
        self.start_game().map_err(|cause| cause.with_line(line_number))?;
        self.read_line(line_number, moves.trim())
    }

    fn read_line(&mut self, line_number: usize, raw_line: &str) -> Result<(), ReadError> {
        let on_line = |cause: ReadErrorKind| cause.with_line(line_number);
        if let Some((tag, value)) = parse_tag(raw_line) {
            return self.read_tag(line_number, tag, value).map_err(on_line);
        }
        let line = TokenizedLine::from_text(raw_line);
        let create_move_error = |word: &str| {
            on_line(ReadErrorKind::from_reason(format!(
                "\"{}\" is not a move: the squares run from a1 to h8",
                format_excerpt(word)
            )))
        };
        let unexpected = line.free_text.as_deref().filter(|_| line.may_contain_moves);
        if !self.is_move_line(&line) {
            match unexpected {
                Some(word) if is_only_moves(raw_line) && (self.is_in_progress() || word.len() > 4) => {
                    return Err(create_move_error(word));
                }
                Some(word) if self.game.is_some() => self.pending_error = Some(create_move_error(word)),
                _ => {}
            }
            // A score on its own line belongs to the preceding game.
            if !raw_line.contains(char::is_alphabetic) && raw_line.contains(char::is_numeric) {
                self.last_number = Some(ImportWarning::from_skipped_text(line_number, raw_line));
            }
            return self.add_to_title(line_number, raw_line).map_err(on_line);
        }
        self.add_to_title(line_number, &line.label).map_err(on_line)?;
        if self.starts_new_game(&line) {
            self.start_game().map_err(on_line)?;
        }
        self.pending_error.take().map_or(Ok(()), Err)?;
        self.discard_header();
        line.moves.iter().try_for_each(|&played_move| self.play_move(line_number, played_move))?;
        self.last_number = line.last_number.map(|digits| ImportWarning::from_skipped_text(line_number, &digits));
        if let Some(text) = &line.skipped {
            self.report_skipped_text(line_number, text);
        }
        unexpected.filter(|_| self.is_in_progress()).map_or(Ok(()), |word| Err(create_move_error(word)))
    }

    fn is_in_progress(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.get_board().find_terminal_state().is_none())
    }

    /// Returns whether `line` lists moves. A title can start with a square name, as in "B2 league, round 3".
    fn is_move_line(&self, line: &TokenizedLine) -> bool {
        let is_unambiguous = line.free_text.is_none() || line.moves.len() > 1 || line.is_numbered;
        if self.is_in_progress() { !line.moves.is_empty() } else { line.has_placement() && is_unambiguous }
    }

    /// Returns whether `line` starts a new game: its first move is an opening move that cannot continue the current
    /// game.
    fn starts_new_game(&self, line: &TokenizedLine) -> bool {
        let Some(game) = &self.game else { return true };
        let Some(&Move::Place(point)) = line.moves.first() else { return false };
        let is_separated = self.game_header.is_some() || line.is_numbered || line.moves.len() > 2;
        let is_occupied = game.get_board().get_stone_at(point).is_some();
        let is_illegal = is_occupied || game.get_board().judge(game.get_next_mover(), Move::Place(point)).is_err();
        let is_new = is_separated && (is_occupied || (is_illegal && line.moves.len() > 2));
        FIRST_MOVES.contains(&point) && (!self.is_in_progress() || is_new)
    }

    fn start_game(&mut self) -> Result<(), ReadErrorKind> {
        self.finish_game()?;
        let game_header = self.game_header.take().unwrap_or_else(|| GameHeader::new(Rules::Othello, 8));
        (self.game, self.disc_count, self.pending_error) =
            (Some(game_header.into_builder(&mut self.games.budget)?), 0, None);
        Ok(())
    }

    fn play_move(&mut self, line: usize, played_move: Move) -> Result<(), ReadError> {
        let Some(game) = &mut self.game else { return Ok(()) };
        ListedMove::from_line((line, ""), None, Some(played_move)).apply_move(
            self.disc_count + 1,
            game,
            &mut self.games.budget,
        )?;
        self.disc_count += usize::from(played_move != Move::Pass);
        Ok(())
    }

    fn finish_game(&mut self) -> Result<(), ReadErrorKind> {
        let possible_typo = self.last_number.take().filter(|_| self.is_in_progress());
        let Some(mut game) = self.game.take() else { return Ok(()) };
        if let Some(warning) = possible_typo {
            game.add_warning(warning);
        }
        game.add_automatic_steps(&mut self.games.budget)?;
        self.games.add_game(game.finish()?);
        Ok(())
    }

    fn read_tag(&mut self, line_number: usize, tag: &str, value: &str) -> Result<(), ReadErrorKind> {
        let score =
            value.split_once('-').and_then(|(black, white)| black.parse::<u8>().ok().zip(white.parse::<u8>().ok()));
        let game_header = self.get_or_create_header(line_number, tag);
        match (tag.to_ascii_lowercase().as_str(), score) {
            ("black", _) => game_header.names.black = value.into(),
            ("white", _) => game_header.names.white = value.into(),
            ("event", _) => game_header.set_property("EV", value),
            ("date", _) => game_header.set_date(value),
            ("result", Some((black, white))) if u32::from(black) + u32::from(white) > 1 => {
                game_header.set_property("RE", &format_lead(f64::from(black) - f64::from(white)));
            }
            _ => self.add_to_title(line_number, &format!("{tag}: {value}"))?,
        }
        Ok(())
    }

    fn add_to_title(&mut self, line_number: usize, raw_line: &str) -> Result<(), ReadErrorKind> {
        if raw_line.contains(char::is_alphabetic) {
            let title = &mut self.get_or_create_header(line_number, raw_line).comment;
            FileLimit::Text.check_count(title.len() + raw_line.len())?;
            title.extend([if title.is_empty() { "" } else { "\n" }, raw_line]);
        }
        Ok(())
    }

    fn get_or_create_header(&mut self, line_number: usize, raw_line: &str) -> &mut GameHeader {
        self.game_header.get_or_insert_with(|| {
            self.header_start = (line_number, raw_line.into());
            GameHeader::new(Rules::Othello, 8)
        })
    }

    fn discard_header(&mut self) {
        if self.game_header.take().is_some() {
            let (line_number, text) = mem::take(&mut self.header_start);
            self.report_skipped_text(line_number, &text);
        }
    }

    fn report_skipped_text(&mut self, line_number: usize, text: &str) {
        if let Some(game) = &mut self.game {
            game.add_warning(ImportWarning::from_skipped_text(line_number, text));
        }
    }
}

/// Returns whether every token contains a digit, as moves and move numbers do and free text does not.
fn is_only_moves(raw_line: &str) -> bool {
    raw_line.split_whitespace().all(|word| word.contains(|c: char| c.is_ascii_digit()))
}

/// Returns whether the board string has the wrong length, which would confuse a square with the side to move.
fn has_wrong_square_count(line: &str) -> bool {
    let mut runs = line.split_whitespace().map(|word| board::count_square_symbols(word.trim_end_matches(';')));
    match (runs.next().unwrap_or(0), runs.next().unwrap_or(0)) {
        (SQUARE_COUNT, _) => false,
        (squares, 0) if squares == SQUARE_COUNT + 1 => false,
        (squares, _) => squares > SQUARE_COUNT / 2,
    }
}
