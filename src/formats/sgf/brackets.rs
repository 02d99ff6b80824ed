//! Finds the end of a property value. Some servers do not escape the brackets in `North [3k]: hello :])`, so a `]` that
//! is not followed by SGF syntax is treated as text if a later one can end the value.

pub enum ValueEnd {
    /// The offset of the first unescaped `]`.
    FirstBracket(usize),
    LaterBracket(usize),
}

#[derive(Default)]
pub struct BracketScanner {
    /// The offset at which the last unsuccessful scan stopped. No lookahead starts before it, so parsing is linear.
    scanned_offset: usize,
}

impl BracketScanner {
    /// Finds the end of the value of property `name` that starts at offset `start`. Returns `None` if it is
    /// unterminated.
    pub fn find_value_end(&mut self, text: &str, start: usize, name: &str) -> Option<ValueEnd> {
        let mut first_bracket = None;
        let mut open_count = 0_usize;
        let mut bytes = (start..).zip(text[start..].bytes());
        // `had_pair` is whether the first `]` matched a `[` in the text. Only a free-text value can continue after it.
        let mut had_pair = false;
        let is_free_text = !matches!(name, "B" | "W" | "AB" | "AW" | "AE" | "LB");
        let mut stop_offset = text.len();
        while let Some((offset, byte)) = bytes.next() {
            match (byte, first_bracket) {
                (b'\\', _) => {
                    open_count -= usize::from(bytes.next().is_some_and(|(_, next)| next == b']') && open_count > 0)
                }
                (b'[', Some(_)) if ends_with_start_of_node(&text[start..offset]) => {
                    stop_offset = offset;
                    break;
                }
                (b'[', _) => open_count += 1,
                (b']', _) => {
                    let has_pair = open_count > 0;
                    let is_sgf_next = starts_with_sgf_syntax(&text[offset + 1..], has_pair && name == "C");
                    match first_bracket {
                        None if is_sgf_next || !is_free_text || offset < self.scanned_offset => {
                            return Some(ValueEnd::FirstBracket(offset));
                        }
                        None => (first_bracket, had_pair) = (Some(offset), has_pair),
                        Some(_) if is_sgf_next && (had_pair || !has_pair) => {
                            return Some(ValueEnd::LaterBracket(offset));
                        }
                        Some(_) if is_sgf_next => {
                            stop_offset = offset;
                            break;
                        }
                        Some(_) => {}
                    }
                    open_count -= usize::from(has_pair);
                }
                _ => {}
            }
        }
        self.scanned_offset = stop_offset;
        first_bracket.map(ValueEnd::FirstBracket)
    }
}

/// Returns whether `text` ends with a semicolon and a property name, such as `;B`.
fn ends_with_start_of_node(text: &str) -> bool {
    let before_name = text.trim_end().trim_end_matches(|c: char| c.is_ascii_uppercase());
    before_name.len() < text.trim_end().len() && before_name.trim_end().ends_with(';')
}

/// Returns whether `text` starts with SGF syntax. If `is_in_list`, a `[` continues the comment, as in `[1] [2]`.
fn starts_with_sgf_syntax(text: &str, is_in_list: bool) -> bool {
    let next = skip_padding(text, &[]);
    if next.starts_with('[') {
        return !is_in_list;
    }
    let rest = skip_padding(next, &['(', ')', ';']);
    let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let name = &rest[..rest.len() - after_name.len()];
    let is_property_name = name.bytes().all(|byte| byte.is_ascii_uppercase())
        || (after_name.starts_with('[') && name.starts_with(|c: char| c.is_ascii_uppercase()))
        || (name.len() <= 2 && next.starts_with(';'));
    rest.is_empty() || (!name.is_empty() && is_property_name && after_name.trim_start().starts_with('['))
}

/// Skips whitespace, control characters, `extra_padding` and the literal `\r\n` that Fox writes as a line ending.
pub fn skip_padding<'a>(mut text: &'a str, extra_padding: &[char]) -> &'a str {
    loop {
        text = text.trim_start_matches(|c: char| {
            c.is_whitespace() || c.is_control() || c == '\u{feff}' || extra_padding.contains(&c)
        });
        match text.strip_prefix("\\r").or_else(|| text.strip_prefix("\\n")) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}
