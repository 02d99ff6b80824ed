//! Converts RON parser errors to messages for a user who has edited a save by hand.

use ron::Error;

use crate::formats::error::format_excerpt;

/// Describes `error`. `before` and `after` are the parts of the line on each side of the parser's position.
pub fn describe_parse_error(error: &Error, before: &str, after: &str) -> String {
    let is_special_space = |c: &char| !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    if let Some(space) = before.chars().last().into_iter().chain(after.chars().next()).find(is_special_space) {
        return format!("there is a special space (U+{:04X}) where only a plain space is allowed", u32::from(space));
    }
    let is_at_decimal_point = || {
        let before_digits = before.trim_end_matches(|c: char| c.is_ascii_digit());
        after.starts_with('.') && before_digits.len() < before.len() && !before_digits.ends_with('.')
    };
    let is_after_decimal_comma = || {
        let integer_part = before.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(',');
        integer_part.is_some_and(|integer_part| integer_part.ends_with(|c: char| c.is_ascii_digit()))
    };
    match error {
        Error::SuggestRawIdentifier(_)
        | Error::ExpectedIdentifier
        | Error::ExpectedStructLikeEnd
        | Error::ExpectedMapColon
            if is_after_decimal_comma() =>
        {
            "a number is written with a point, as in 6.5, and not with a comma".into()
        }
        Error::ExpectedComma if is_at_decimal_point() => "expected a whole number, without a decimal point".into(),
        Error::SuggestRawIdentifier(word) | Error::InvalidIdentifier(word) => {
            format!("expected a name, found \"{}\"", format_excerpt(word))
        }
        Error::ExpectedIdentifier => "expected a name, without quotation marks".into(),
        Error::NoSuchStructField { expected, found, .. } => {
            format!("there is no field \"{}\" here, only {}", format_excerpt(found), expected.join(", "))
        }
        Error::NoSuchEnumVariant { expected, found, .. } => {
            format!("\"{}\" is unknown here (write {})", format_excerpt(found), expected.join(" or "))
        }
        Error::MissingStructField { field, .. } => format!("the field \"{field}\" is missing"),
        Error::DuplicateStructField { field, .. } => format!("the field \"{field}\" is given twice"),
        Error::ExpectedComma => "a comma is missing, or a value contains an unexpected character".into(),
        Error::ExpectedMapColon => "a colon is missing after a field's name".into(),
        Error::ExpectedFloat | Error::FloatUnderscore | Error::UnderscoreAtBeginning => {
            "expected a number such as 6.5, without quotation marks".into()
        }
        Error::ExpectedInteger | Error::InvalidIntegerDigit { .. } => "expected a whole number".into(),
        Error::IntegerOutOfBounds => "a number is too large, or negative where it cannot be".into(),
        Error::ExpectedBoolean => "expected true or false".into(),
        Error::ExpectedString => "expected a string in straight quotation marks".into(),
        Error::ExpectedStringEnd => "a string lacks its closing quotation mark".into(),
        Error::InvalidEscape(_) => "a backslash in a string must be written twice".into(),
        Error::ExpectedArray => "expected a list in square brackets".into(),
        Error::ExpectedArrayEnd => "a comma or a closing square bracket is missing".into(),
        Error::ExpectedStructLike | Error::ExpectedNamedStructLike(_) | Error::ExpectedDifferentStructName { .. } => {
            "an opening parenthesis is missing".into()
        }
        Error::ExpectedStructLikeEnd | Error::ExpectedOptionEnd => {
            "a comma or a closing parenthesis is missing, or there is a value too many".into()
        }
        Error::ExpectedDifferentLength { .. } => "a value is missing between these parentheses".into(),
        Error::UnclosedBlockComment => "a comment that starts with /* is never closed".into(),
        Error::UnexpectedChar(unexpected) => format!("unexpected character {unexpected:?}"),
        Error::TrailingCharacters => "there is more text after the game's last parenthesis".into(),
        Error::Message(message) => message.clone(),
        _ => "the value does not have the type that the save format expects here".into(),
    }
}
