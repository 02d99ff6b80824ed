//! Warnings about data that an importer skipped, guessed or dropped. Every frontend shows them to the user.

use super::error::{ReadError, format_excerpt};
use super::{Encoding, Format};
use crate::rules::{Colour, IllegalMove};

/// A non-fatal import problem. Its message is one line without a final full stop.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ImportWarning {
    #[error("{colour}'s {played} broke a rule: {}", format_without_remedy(.rule))]
    RuleViolation { colour: Colour, played: String, rule: IllegalMove },
    #[error("{0} moved twice in a row")]
    MovedTwice(Colour),
    #[error("The file places no handicap stones, so the usual {0} are shown")]
    ImpliedHandicap(usize),
    #[error("The {subject} \"{source_text}\" is read as {interpretation}")]
    Reinterpreted { subject: &'static str, source_text: String, interpretation: String },
    #[error("The file does not say {subject}, so {interpretation}")]
    Assumed { subject: &'static str, interpretation: String },
    #[error("The file names no encoding, so it is read as {0}; if its text is wrong, name another with --encoding")]
    GuessedEncoding(Encoding),
    #[error("Line {0} has a \"]\" inside a text, which is read as a part of that text")]
    BracketInText(usize),
    #[error("The {subject} \"{source_text}\" cannot be used, so it is 0")]
    InvalidValue { subject: &'static str, source_text: String },
    #[error("The file gives {0} more than once, and only the first is kept")]
    DuplicateProperty(&'static str),
    #[error(
        "Some characters of the file are damaged ({count}), or it is not in {encoding}; name another with --encoding"
    )]
    DamagedText { encoding: Encoding, count: usize },
    #[error("Text on line {line} was skipped: \"{text}\"")]
    Skipped { line: usize, text: String },
    #[error("The file has {0}, which cannot be kept")]
    DroppedData(&'static str),
    #[error("The komi {0} is kept in the game information, but Othello is scored without komi here")]
    KomiNotApplied(f64),
    #[error("The file ends early, so later moves may be missing")]
    PossiblyTruncated,
    #[error("A variation was cut off: {}", .0.format_without_remedy())]
    VariationTruncated(ReadError),
    #[error("The main line was cut off: {}", .0.format_without_remedy())]
    MainLineTruncated(ReadError),
    #[error("Game {number} of the file was left out: {}", .cause.format_without_remedy())]
    GameSkipped { number: usize, cause: ReadError },
}

impl ImportWarning {
    pub(super) fn from_skipped_text(line: usize, text: &str) -> Self {
        ImportWarning::Skipped { line, text: format_excerpt(text) }
    }

    pub(super) fn from_reinterpretation(
        subject: &'static str,
        source_text: &str,
        interpretation: impl ToString,
    ) -> Self {
        ImportWarning::Reinterpreted {
            subject,
            source_text: format_excerpt(source_text),
            interpretation: interpretation.to_string(),
        }
    }

    pub(super) fn from_invalid_value(subject: &'static str, source_text: &str) -> Self {
        ImportWarning::InvalidValue { subject, source_text: format_excerpt(source_text) }
    }

    /// Returns whether the import may have lost data. A guessed encoding counts, because a wrong guess corrupts text.
    pub fn is_loss(&self) -> bool {
        use ImportWarning::*;
        !matches!(
            self,
            ImpliedHandicap(_) | Reinterpreted { .. } | Assumed { .. } | KomiNotApplied(_) | BracketInText(_)
        ) && !self.is_rule_violation()
    }

    /// Returns whether the warning concerns an illegal move, as opposed to a parsing problem.
    fn is_rule_violation(&self) -> bool {
        matches!(self, ImportWarning::RuleViolation { .. } | ImportWarning::MovedTwice(_))
    }

    /// Returns whether the warning is stored in the record, to be displayed at its position.
    pub(super) fn is_position_specific(&self) -> bool {
        use ImportWarning::*;
        self.is_rule_violation()
            || matches!(
                self,
                ImpliedHandicap(_)
                    | InvalidValue { .. }
                    | PossiblyTruncated
                    | VariationTruncated(_)
                    | MainLineTruncated(_)
            )
    }
}

/// Formats `illegal` without its remedy, which does not apply to a recorded game.
pub(super) fn format_without_remedy(illegal: &IllegalMove) -> String {
    illegal.to_string().split(';').next().unwrap_or_default().into()
}

/// The detected format, game count and warnings of one imported file.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportReport {
    /// The format detected from the content, regardless of the extension.
    pub format: Format,
    /// The number of games that were read.
    pub game_count: usize,
    /// Each warning with the index of its game, or `None` if it applies to the whole file.
    pub(super) warnings: Vec<(Option<usize>, ImportWarning)>,
    pub(super) is_lossless: bool,
}

impl ImportReport {
    /// Lists the warnings for the file and for `game_index`: data losses, then assumptions, then rule violations.
    pub fn list_warnings(&self, game_index: usize) -> Vec<&ImportWarning> {
        let game_warnings = self.warnings.iter().filter(|(index, _)| index.is_none_or(|index| index == game_index));
        let mut warnings: Vec<_> = game_warnings.map(|(_, warning)| warning).collect();
        warnings.sort_by_key(|warning| (!warning.is_loss(), warning.is_rule_violation()));
        warnings
    }

    /// Formats the first ten warnings for `game_index`, followed by the count of any others.
    pub fn format_warnings(&self, game_index: usize) -> Vec<String> {
        const MAX_LISTED_WARNINGS: usize = 10;
        let warnings = self.list_warnings(game_index);
        let remaining_count =
            warnings.len().checked_sub(MAX_LISTED_WARNINGS).filter(|&remaining_count| remaining_count > 0);
        let listed = warnings.iter().take(MAX_LISTED_WARNINGS).map(ToString::to_string);
        listed
            .chain(remaining_count.map(|remaining_count| format!("More notices are not listed: {remaining_count}")))
            .collect()
    }

    /// Returns whether the first game contains all the file's data, so that overwriting the file loses nothing.
    pub fn is_lossless(&self) -> bool {
        self.is_lossless
    }
}
