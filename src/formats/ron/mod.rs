//! The native save format: RON with each node on a new line.

mod load;
mod locate;
mod parse_error;
mod review;
mod save;
pub mod schema;
mod wrap;

use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use load::read_record;
pub use save::write_record;

use super::limits::FileLimit;

fn create_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Formats one value of the save format, such as a [`schema::Evaluation`], on one line.
pub fn format_value(value: &impl Serialize) -> String {
    create_options().to_string(value).expect("the save format has only types that RON can serialize")
}

/// Parses the output of [`format_value`].
pub fn parse_value<T: DeserializeOwned>(text: &str) -> Option<T> {
    create_options().from_str(text).ok()
}

/// Fails if `text` exceeds `FileLimit::Values`. Commas separate values, so their count bounds the parser's allocations.
pub fn check_value_count(text: &str) -> Result<(), FileLimit> {
    FileLimit::Values.check_count(text.bytes().filter(|&byte| byte == b',').count())
}

/// Returns the first field's name if `text` starts with a RON struct.
pub fn find_first_field(text: &str) -> Option<&str> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let body = skip_comments(skip_comments(text).trim_start_matches(is_in_name)).strip_prefix('(')?;
    let field = skip_comments(body);
    let (name, rest) = field.split_at(field.find(|c| !is_in_name(c))?);
    (!name.is_empty() && rest.trim_start().starts_with(':')).then_some(name)
}

/// Returns whether `text` starts with a field of a save, as opposed to a parenthesised note before a game.
pub fn is_save(text: &str) -> bool {
    let fields = ["version", "game", "rules", "size", "komi", "head", "nodes"];
    find_first_field(text).is_some_and(|name| fields.contains(&name))
}

fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let delimiters = [("//", "\n"), ("/*", "*/"), ("#!", "]")];
        let Some((_, close)) = delimiters.into_iter().find(|(open, _)| text.starts_with(open)) else { return text };
        text = text.split_once(close).map_or("", |(_, rest)| rest);
    }
}
