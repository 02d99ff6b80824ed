//! Sanitises text from a file or a peer for display.

/// Returns a space if `character` is a control character or a bidirectional override, and otherwise `character`.
pub fn sanitize_char(character: char) -> char {
    let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if character.is_control() || reorders_text { ' ' } else { character }
}

#[cfg(test)]
mod tests {
    use super::sanitize_char;

    #[test]
    fn sanitize_char_replaces_only_control_characters() {
        assert_eq!("é\n碁\x1b[2J\u{9b}\u{202e}א".chars().map(sanitize_char).collect::<String>(), "é 碁 [2J  א");
    }
}
