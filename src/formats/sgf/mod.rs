//! The Smart Game Format: reads FF[1] to FF[4] and writes FF[4]. Data with no standard property is stored in private
//! properties, whose names start with `LL`.

mod annotations;
mod brackets;
mod derived;
mod export;
pub mod ggf;
mod header;
mod import;
mod komi;
mod private;
mod rules;
mod syntax;
mod values;

pub use export::write_record;

use super::Encoding;
use super::collection::Collection;
use super::error::{ReadError, ReadErrorKind};
use super::warning::ImportWarning;
use crate::record::Record;
use crate::rules::Rules;
use syntax::{SgfParser, SyntaxWarning};

/// The program's name in `AP`. A file with this name is imported without the heuristics for server dialects.
const APPLICATION: &str = "lineless";

/// An error with its byte offset in the text.
struct SgfError {
    offset: usize,
    cause: ReadErrorKind,
}

impl SgfError {
    fn at_offset<C: Into<ReadErrorKind>>(offset: usize) -> impl Fn(C) -> Self {
        move |cause| Self { offset, cause: cause.into() }
    }
}

/// Converts byte offsets to line numbers incrementally, so that a file with many errors is not rescanned for each.
struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    fn get_line_number(&mut self, offset: usize) -> usize {
        let between = &self.text.as_bytes()[offset.min(self.offset)..offset.max(self.offset)];
        let newline_count = between.iter().filter(|&&byte| byte == b'\n').count();
        self.line = if offset < self.offset { self.line - newline_count } else { self.line + newline_count };
        self.offset = offset;
        self.line
    }

    fn locate_error(&mut self, SgfError { offset, cause }: SgfError) -> ReadError {
        cause.with_line(self.get_line_number(offset))
    }

    fn convert_warning(&mut self, syntax_warning: SyntaxWarning) -> ImportWarning {
        match syntax_warning {
            SyntaxWarning::Skipped(offset) => {
                let excerpt: String = self.text[offset..].chars().take(40).take_while(|c| !c.is_control()).collect();
                ImportWarning::from_skipped_text(self.get_line_number(offset), excerpt.trim_end())
            }
            SyntaxWarning::BracketInText(offset) => ImportWarning::BracketInText(self.get_line_number(offset)),
        }
    }
}

pub fn find_declared_encoding(bytes: &[u8]) -> Option<Encoding> {
    // Most files declare the encoding near the start, so the search is limited to avoid scanning a whole ASCII file.
    const MAX_HEADER_BYTES: usize = 1 << 16;
    let header = &bytes[..bytes.len().min(MAX_HEADER_BYTES)];
    let start = header.windows(4).position(|window| window.ends_with(b"CA[") && !window[0].is_ascii_uppercase())?;
    Encoding::from_declaration(header[start + 4..].split(|&byte| byte == b']').next()?)
}

/// Returns the nearest gridded Go rules to `name`, for other formats that use SGF's rule names.
pub fn find_nearest_go_rules(name: &str) -> (Rules, Option<ImportWarning>) {
    rules::find_nearest_rules(rules::GO, name)
}

/// Returns whether the record's rules were specified by its file, as opposed to being the default.
pub fn has_explicit_rules(record: &Record) -> bool {
    !export::is_unstated(record, "RU")
}

pub fn contains_game(text: &str) -> bool {
    syntax::find_game_start(text, 0).is_some()
}

/// Parses every game in `text`. An invalid game is skipped with a warning, unless it is the first, which is displayed.
pub fn read_collection(text: &str) -> Result<Collection, ReadError> {
    let mut parser = SgfParser::new(text);
    let mut lines = LineCounter::new(text);
    let mut games = Collection::default();
    while let Some(tree) = parser.parse_next_game(&mut games.budget) {
        let game = tree.and_then(|tree| import::import_game(tree, &mut lines, &mut games.budget));
        match game.map_err(|sgf_error| lines.locate_error(sgf_error)) {
            Err(cause) if games.games.is_empty() => return Err(cause),
            game => games.add_or_skip_game(game)?,
        }
    }
    for syntax_warning in parser.into_warnings() {
        games.add_file_warning(lines.convert_warning(syntax_warning));
    }
    games.require_game()
}
