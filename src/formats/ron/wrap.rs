//! Wraps the long lines of a save. RON's own formatter can only put a whole list on one line, or each number on its own.

/// A line exceeds this many bytes only if a single text does.
const MAX_LINE_LENGTH: usize = 120;
const CONTINUATION_INDENT: &str = "            ";

/// Returns `text` with each long line broken between fields, or between list items if a field is itself too long.
pub fn wrap_lines(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    for line in text.lines() {
        if line.len() <= MAX_LINE_LENGTH {
            output.push_str(line);
        } else {
            append_wrapped(&mut output, line, 1);
        }
        output.push('\n');
    }
    output
}

/// Appends `text` to the last line of `output`, breaking it at commas that are nested at most `max_depth` deep.
fn append_wrapped(output: &mut String, text: &str, max_depth: usize) {
    for (index, part) in split_at_commas(text, max_depth).into_iter().enumerate() {
        if index > 0 {
            let column = output.len() - output.rfind('\n').map_or(0, |newline| newline + 1);
            if column + 1 + part.len() > MAX_LINE_LENGTH {
                output.push('\n');
                output.push_str(CONTINUATION_INDENT);
            } else {
                output.push(' ');
            }
        }
        if max_depth == 1 && CONTINUATION_INDENT.len() + part.len() > MAX_LINE_LENGTH {
            append_wrapped(output, part, usize::MAX);
        } else {
            output.push_str(part);
        }
    }
}

/// Splits `text` at the space after each comma within `max_depth` brackets, except in a string or before a number.
fn split_at_commas(text: &str, max_depth: usize) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut is_in_string = false;
    let mut bytes = text.bytes().enumerate();
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'\\' if is_in_string => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b',' if depth <= max_depth
                && matches!(text.as_bytes()[index + 1..], [b' ', next, ..] if !next.is_ascii_digit()) =>
            {
                parts.push(&text[start..=index]);
                start = index + 2;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lists_are_wrapped_and_texts_are_unchanged() {
        let comment = format!("comment: \"{}\"", r#"a, \"b, (c\\, "#.repeat(20));
        let moves = ["At(1.7554777101820547, 2.2754670876069087)"; 8].join(", ");
        let line = format!("        (id: 1, {comment}, finding: (loss: 24.56, better: [{moves}])),\n");
        let wrapped = wrap_lines(&line);
        assert_eq!(wrapped.replace(&format!("\n{CONTINUATION_INDENT}"), " "), line);
        let long_lines: Vec<_> = wrapped.lines().filter(|line| line.len() > MAX_LINE_LENGTH).collect();
        assert_eq!(long_lines, [format!("{CONTINUATION_INDENT}{comment},")]);
        assert!(wrapped.lines().all(|line| !line.trim_start().starts_with(|first: char| first.is_ascii_digit())));
    }
}
