//! Builds a record from a header and a move list, for every format except SGF and the native save.

use super::builder::{ImportedRecord, RecordBuilder};
use super::error::{ReadError, ReadErrorKind, format_excerpt};
use super::limits::{FileLimit, ReadBudget};
use super::warning::ImportWarning;
use crate::plane::Point;
use crate::record::{GameSettings, Record};
use crate::rules::{Colour, GoRules, Move, PerColour, Rules, Stone};

/// The settings and metadata that precede a file's moves.
#[derive(Clone)]
pub struct GameHeader {
    pub settings: GameSettings,
    pub names: PerColour<String>,
    pub comment: String,
    /// The initial stones, on distinct points, and the side to move. `None` means the default initial position.
    pub position: Option<(Vec<Stone>, Colour)>,
    pub warnings: Vec<ImportWarning>,
    /// The game's metadata, keyed by SGF property name.
    properties: Vec<(String, Vec<String>)>,
}

impl GameHeader {
    pub fn new(rules: Rules, size: usize) -> Self {
        Self {
            settings: GameSettings { size, komi: 0.0, ..GameSettings::new(rules) },
            names: PerColour::default(),
            comment: String::new(),
            position: None,
            warnings: Vec::new(),
            properties: Vec::new(),
        }
    }

    /// Creates a header with Japanese rules, which the Go servers that do not specify rules use.
    pub fn from_go_size(size: usize) -> Self {
        Self { properties: vec![("RU".into(), Vec::new())], ..Self::new(Rules::Go(GoRules::Japanese), size) }
    }

    /// Sets the property `name` to `value`, unless `value` is blank or the property is already set.
    pub fn set_property(&mut self, name: &str, value: &str) {
        if !value.trim().is_empty() && self.properties.iter().all(|(existing_name, _)| existing_name != name) {
            self.properties.push((name.into(), vec![value.trim().into()]));
        }
    }

    pub fn set_player(&mut self, colour: Colour, name: &str, rank: &str) {
        self.names[colour] = name.trim().into();
        self.set_property(&format!("{}R", colour.to_letter()), rank);
    }

    /// Sets the date from the first three numbers in `text` (year, month and day), or to `text` if it has fewer.
    pub fn set_date(&mut self, text: &str) {
        let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<u32>().ok());
        match (numbers.next(), numbers.next(), numbers.next()) {
            (Some(year), Some(month), Some(day)) => self.set_property("DT", &format!("{year:04}-{month:02}-{day:02}")),
            _ => self.set_property("DT", text),
        }
    }

    /// Sets the result. `win_method` is in SGF notation: a margin, `R`, `T` or empty.
    pub fn set_winner(&mut self, winner: Colour, win_method: &str) {
        self.set_property("RE", &format!("{}+{win_method}", winner.to_letter()));
    }

    /// Stores `names` in the comment, for formats that do not specify who played Black.
    pub fn set_unassigned_players(&mut self, names: &[&str]) {
        if !names.is_empty() {
            self.comment = format!("Played by {}.", names.join(" and "));
        }
    }

    /// Parses `source_text` as a number. Returns 0 if it is blank, and 0 with a warning if it is invalid.
    pub fn parse_number<N: std::str::FromStr + Default>(&mut self, subject: &'static str, source_text: &str) -> N {
        let number = source_text.trim().parse().ok();
        self.warnings.extend(
            (number.is_none() && !source_text.trim().is_empty())
                .then(|| ImportWarning::from_invalid_value(subject, source_text)),
        );
        number.unwrap_or_default()
    }

    /// Adds a warning that `text` on `line` was skipped, unless there are already 100 warnings.
    pub fn report_skipped_line(&mut self, line: usize, text: &str) {
        self.warnings.extend((self.warnings.len() < 100).then(|| ImportWarning::from_skipped_text(line, text)));
    }

    pub fn into_builder(self, budget: &mut ReadBudget) -> Result<RecordBuilder, ReadErrorKind> {
        let texts = [&self.names.black, &self.names.white, &self.comment].into_iter();
        texts
            .chain(self.properties.iter().flat_map(|(_, values)| values))
            .try_for_each(|text| FileLimit::Text.check_count(text.len()))?;
        let mut record = match self.position {
            Some((stones, to_move)) => {
                self.settings.validate().map(|()| Record::from_position(self.settings, stones, to_move))
            }
            None => Record::new(self.settings),
        }
        .map_err(ReadErrorKind::from_invalid_settings)?;
        record.names = self.names;
        let root = record.annotations_mut(Record::ROOT);
        (root.comment, root.properties) = (self.comment, self.properties);
        let mut builder = RecordBuilder::new(record, budget)?;
        for warning in self.warnings {
            builder.add_warning(warning);
        }
        Ok(builder)
    }

    /// Builds the complete record from this header and `moves`.
    pub fn build_record<'a>(
        self,
        moves: impl IntoIterator<Item = ListedMove<'a>>,
        budget: &mut ReadBudget,
    ) -> Result<ImportedRecord, ReadError> {
        let mut builder = self.into_builder(budget)?;
        play_moves(moves, &mut builder, budget)?;
        builder.add_automatic_steps(budget)?;
        Ok(builder.finish()?)
    }
}

/// Plays `moves` in order. A game of Go stops before a move on an occupied point, with a warning.
pub fn play_moves<'a>(
    moves: impl IntoIterator<Item = ListedMove<'a>>,
    builder: &mut RecordBuilder,
    budget: &mut ReadBudget,
) -> Result<(), ReadError> {
    let is_go = builder.record().settings.rules.get_description().is_go;
    match (1..).zip(moves).try_for_each(|(number, listed_move)| listed_move.apply_move(number, builder, budget)) {
        Err(error) if is_go && error.is_occupied_point() => {
            builder.add_warning(ImportWarning::MainLineTruncated(error))
        }
        result => result?,
    }
    Ok(())
}

/// One entry of a file's move list.
#[derive(Clone, Copy)]
pub struct ListedMove<'a> {
    /// The line number, or `None` in a binary file.
    pub line: Option<usize>,
    pub source_text: &'a str,
    /// The mover's colour. `None` means that the colours alternate.
    pub colour: Option<Colour>,
    /// The move, or `None` if it is malformed or off the board.
    pub played: Option<Move>,
}

impl<'a> ListedMove<'a> {
    pub fn from_line((line, source_text): NumberedLine<'a>, colour: Option<Colour>, played_move: Option<Move>) -> Self {
        Self { line: Some(line), source_text, colour, played: played_move }
    }

    /// Applies the move to `builder`. `move_number` is used in error messages.
    pub fn apply_move(
        self,
        move_number: usize,
        builder: &mut RecordBuilder,
        budget: &mut ReadBudget,
    ) -> Result<(), ReadError> {
        let result = match self.played {
            None => Err(ReadErrorKind::from_invalid_move(
                move_number,
                format_excerpt(self.source_text),
                "that is off the board, or not a move",
            )),
            // Transcripts often list both sides' passes after the game has ended.
            Some(Move::Pass) if builder.get_board().find_terminal_state().is_some() => Ok(()),
            Some(Move::Pass) => {
                builder.play_move(move_number, self.colour.unwrap_or(builder.get_state().to_move), Move::Pass, budget)
            }
            Some(played_move) => {
                builder.play_move(move_number, self.colour.unwrap_or(builder.get_next_mover()), played_move, budget)
            }
        };
        result.map_err(|cause| cause.with_optional_line(self.line))
    }
}

/// A 1-based line number and the line's trimmed text.
pub type NumberedLine<'a> = (usize, &'a str);

/// Returns the non-blank lines of `text`, trimmed and numbered.
pub fn split_lines(text: &str) -> impl Iterator<Item = NumberedLine<'_>> + Clone {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{feff}');
    (1..).zip(text.lines().map(move |line| line.trim_matches(is_padding))).filter(|(_, line)| !line.is_empty())
}

/// Returns the rest of `text` if it starts with `prefix`, ignoring ASCII case.
pub fn strip_prefix_ignore_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.get(..prefix.len()).filter(|start| start.eq_ignore_ascii_case(prefix)).map(|_| &text[prefix.len()..])
}

/// Parses a PGN tag such as `[Black "North"]` into its name and value.
pub fn parse_tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_circumfix('[', ']')?.trim_end().strip_suffix('"')?.split_once('"')?;
    Some((name.trim(), value))
}

/// Returns the 0-based alphabet index of `letter`, ignoring case.
pub fn get_letter_index(letter: u8) -> Option<usize> {
    letter.is_ascii_alphabetic().then(|| usize::from(letter.to_ascii_lowercase() - b'a'))
}

/// Returns the move at the 0-based `column` and `row` from the bottom left, or `None` if it is off the board.
pub fn create_move_from_bottom(column: usize, row: usize, size: usize) -> Option<Move> {
    (column < size && row < size).then(|| Move::Place(Point::lattice(column, row)))
}

/// Returns the move at the 0-based `column` and `row` from the top left, or `None` if it is off the board.
pub fn create_move_from_top(column: usize, row: usize, size: usize) -> Option<Move> {
    create_move_from_bottom(column, size.checked_sub(row)?.checked_sub(1)?, size)
}
