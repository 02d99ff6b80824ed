//! Parses the komi notations of servers and newspapers.

/// Parses a komi such as `6.5`, `6,5`, `6½`, `6 1/2`, `黒6目半`, `6집반`, or `3又3/4子` in stones of two points each.
pub fn parse_komi(source_text: &str) -> Option<f64> {
    let text: String = source_text.chars().take(60).map(normalize_char).collect();
    if ["なし", "無", "无", "없", "none"].iter().any(|none| text.contains(none)) {
        return Some(0.0);
    }
    let is_in_number = |c: char| c.is_ascii_digit() || c == '.';
    let (text, slash_fraction) = match text.split_once('/') {
        Some((numerator, denominator)) => {
            let before = numerator.trim_end_matches(is_in_number);
            let after = denominator.trim_start_matches(is_in_number);
            let parts =
                [&numerator[before.len()..], &denominator[..denominator.len() - after.len()]].map(str::parse::<f64>);
            let [Ok(numerator), Ok(denominator)] = parts else { return None };
            (format!("{before} {after}"), Some(numerator / denominator))
        }
        None => (text, None),
    };
    let fraction_symbols = [("½", 0.5), ("半", 0.5), ("반", 0.5), ("half", 0.5), ("¼", 0.25), ("¾", 0.75)];
    let fraction =
        slash_fraction.or(fraction_symbols.into_iter().find(|(sign, _)| text.contains(sign)).map(|(_, value)| value));
    let mut numbers = text.split(|c| !is_in_number(c)).filter(|word| word.contains(|c: char| c.is_ascii_digit()));
    let integer_part = match (numbers.next(), numbers.next()) {
        (Some(integer_part), None) => integer_part.parse().ok()?,
        (None, _) if fraction.is_some() => 0.0,
        _ => return None,
    };
    // A colour in the text names the side that gives the komi, so White makes it negative.
    let before = text.split(is_in_number).next().unwrap_or_default();
    let sign = if before.contains(['-', '逆', '白', '백']) && !before.contains('+') { -1.0 } else { 1.0 };
    let unit = if text.contains('子') { 2.0 } else { 1.0 };
    Some(sign * unit * (integer_part + fraction.unwrap_or(0.0))).filter(|komi: &f64| komi.is_finite())
}

fn normalize_char(c: char) -> char {
    match c {
        ',' | '，' => '.',
        '−' | '–' => '-',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c.to_ascii_lowercase(),
    }
}

/// Converts a komi to points. Fox writes it in hundredths, and under Chinese rules in stones of two points each. Those
/// values persist when another program saves the file again.
pub fn convert_to_points(source_text: f64, is_chinese: bool, is_fox: bool) -> f64 {
    let is_common_in_hundredths = [275.0, 325.0, 375.0, 550.0, 650.0, 750.0].contains(&source_text);
    let is_in_hundredths =
        is_common_in_hundredths || (is_fox && source_text.abs() >= 25.0 && source_text.fract() == 0.0);
    let komi = if is_in_hundredths { source_text / 100.0 } else { source_text };
    let has_quarter = (2.0 * komi).fract().abs() == 0.5;
    let is_in_stones = if is_in_hundredths { is_chinese || has_quarter } else { (is_chinese || is_fox) && has_quarter };
    if is_in_stones && komi.abs() < 5.0 { 2.0 * komi } else { komi }
}
