//! Tokenizes a transcript line into moves, numbers and free text.

use crate::rules::notation::parse_point;
use crate::rules::{Move, Surface};

/// The limit on moves per line. It exceeds any game's length, and bounds the memory for a line of any size.
const MAX_MOVES: usize = 200;
const PASS_TOKENS: [&str; 4] = ["passes", "pass", "pa", "ps"];
const IGNORED_TOKENS: [&str; 9] = ["black", "white", "b", "w", "x", "o", "move", "moves", "and"];

#[derive(Default)]
pub struct TokenizedLine {
    /// The leading moves, after any label.
    pub moves: Vec<Move>,
    /// The first token that is neither a move nor a number.
    pub free_text: Option<String>,
    /// Whether `free_text` is a mistyped move or is followed by moves, so that skipping it could lose moves.
    pub may_contain_moves: bool,
    pub is_numbered: bool,
    /// The text before a colon that precedes the moves. It is empty if it has only numbers and ignored tokens.
    pub label: String,
    /// The text from the first free-text token on, or else the first comment.
    pub skipped: Option<String>,
    /// A number after the last move: a score, the next move number or a typo.
    pub last_number: Option<String>,
}

enum Token {
    Moves(Vec<Move>),
    Number,
    Ignored,
    Mistyped,
    FreeText,
}

impl TokenizedLine {
    pub fn from_text(raw_line: &str) -> Self {
        let (text, comment) = normalize_line(raw_line);
        let unlabelled = Self::from_normalized_text(&text);
        let after_label = || {
            let (label, rest) = text.split_once(':')?;
            let is_informative =
                split_tokens(label).any(|token| !matches!(classify_token(token), Token::Ignored | Token::Number));
            let label = raw_line.split_once([':', '：']).filter(|_| is_informative).map_or("", |(label, _)| label);
            Some(Self { label: label.into(), ..Self::from_normalized_text(rest) })
        };
        let labelled = if unlabelled.has_placement() { None } else { after_label() };
        let is_move_line = |line: &Self| line.has_placement() && (line.free_text.is_none() || line.moves.len() > 1);
        let line = labelled.filter(is_move_line).unwrap_or(unlabelled);
        Self { skipped: line.skipped.or(comment), ..line }
    }

    fn from_normalized_text(text: &str) -> Self {
        let mut line = TokenizedLine::default();
        for token in split_tokens(text) {
            match (classify_token(token), &line.free_text) {
                (Token::Moves(moves), None) => {
                    line.moves.extend(moves.into_iter().take(MAX_MOVES - line.moves.len()));
                    let ends_in_score = token.bytes().rev().take_while(u8::is_ascii_digit).count() > 1;
                    line.last_number =
                        ends_in_score.then(|| token[token.rfind(char::is_alphabetic).unwrap_or(0)..].into());
                }
                (Token::Moves(moves), Some(_)) => {
                    line.may_contain_moves |= moves.iter().any(|&played_move| played_move != Move::Pass)
                }
                (Token::Number, None) if line.moves.is_empty() => line.is_numbered |= token == "1",
                (Token::Number, None) => line.last_number = Some(token.into()),
                (kind @ (Token::Mistyped | Token::FreeText), None) => {
                    (line.free_text, line.may_contain_moves) = (Some(token.into()), matches!(kind, Token::Mistyped));
                    line.skipped = text.rfind(token).map(|start| text[start..].chars().take(40).collect());
                }
                _ => {}
            }
        }
        line
    }

    pub fn has_placement(&self) -> bool {
        self.moves.iter().any(|&played_move| played_move != Move::Pass)
    }
}

fn split_tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|token| !token.is_empty())
}

/// Converts `raw_line` to half-width lower case, and removes comments in brackets or after `#`. Returns the text and
/// the first comment. An unclosed bracket, as in `:(`, does not start a comment.
fn normalize_line(raw_line: &str) -> (String, Option<String>) {
    let to_half_width = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    };
    let mut text = String::new();
    let mut comment = None;
    let mut open_offsets = Vec::new();
    let mut chars = raw_line.chars().map(to_half_width);
    for c in chars.by_ref().take_while(|&c| c != '#') {
        match c {
            '(' | '{' if open_offsets.len() < MAX_MOVES => open_offsets.push(text.len()),
            ')' | '}' if !open_offsets.is_empty() => {
                let inside = text.split_off(open_offsets.pop().unwrap_or(0));
                comment = comment.or(Some(inside));
            }
            _ => {}
        }
        text.push(c.to_ascii_lowercase());
    }
    let line_comment = Some(chars.take(40).collect::<String>());
    (text, comment.into_iter().chain(line_comment).find(|comment| comment.contains(char::is_alphanumeric)))
}

fn classify_token(token: &str) -> Token {
    if token.bytes().all(|byte| byte.is_ascii_digit()) {
        return Token::Number;
    }
    if IGNORED_TOKENS.contains(&token) {
        return Token::Ignored;
    }
    let mut moves = Vec::new();
    let mut rest = token.trim_start_matches(|c: char| c.is_ascii_digit());
    while let Some((played_move, after)) = parse_first_move(rest).filter(|_| moves.len() < MAX_MOVES) {
        moves.push(played_move);
        rest = after;
    }
    // A score may follow a run of moves with no space between.
    let ends_in_score = moves.len() > 2 && rest.bytes().all(|byte| byte.is_ascii_digit());
    match token.as_bytes() {
        _ if rest.is_empty() || ends_in_score || moves.len() == MAX_MOVES => Token::Moves(moves),
        [b'a'..=b'z', b'0'..=b'9', ..] => Token::Mistyped,
        // `4f` and `ff4` are typos, but `2nd` is free text.
        [b'0'..=b'9', b'a'..=b'z'] | [b'a'..=b'h', b'a'..=b'h', b'0'..=b'9'] => Token::Mistyped,
        _ if moves.iter().any(|&played_move| played_move != Move::Pass) => Token::Mistyped,
        _ => Token::FreeText,
    }
}

fn parse_first_move(text: &str) -> Option<(Move, &str)> {
    match text.as_bytes() {
        [b'a'..=b'h', b'1'..=b'8', ..] => {
            Some((Move::Place(parse_point(Surface::Felt, 8, &text[..2]).ok()?), &text[2..]))
        }
        _ => PASS_TOKENS.iter().find_map(|pass| text.strip_prefix(pass)).map(|rest| (Move::Pass, rest)),
    }
}
