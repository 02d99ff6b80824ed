//! Parses SGF into games, nodes and values, tolerating common syntax errors. It uses an explicit stack, not recursion.

use std::borrow::Cow;
use std::ops::Range;

use super::SgfError;
use super::brackets::{BracketScanner, ValueEnd, skip_padding};
use crate::formats::error::ReadErrorKind;
use crate::formats::limits::{FileLimit, ReadBudget};

/// One parsed game. The nodes are in file order, so a node's first child has the next index.
#[derive(Default)]
pub struct SgfTree<'a> {
    pub nodes: Vec<SgfNode>,
    values: Vec<PropertyValue<'a>>,
    /// Whether the file ended before the closing parenthesis.
    pub is_unclosed: bool,
}

pub struct SgfNode {
    pub parent: Option<usize>,
    pub child_count: usize,
    pub offset: usize,
    first_value: usize,
}

/// One value of a property, still escaped.
pub struct PropertyValue<'a> {
    pub name: Cow<'a, str>,
    pub raw: &'a str,
}

impl<'a> SgfTree<'a> {
    pub fn get_values(&self, node: usize) -> &[PropertyValue<'a>] {
        &self.values[self.get_value_range(node)]
    }

    pub fn get_values_mut(&mut self, node: usize) -> &mut [PropertyValue<'a>] {
        let range = self.get_value_range(node);
        &mut self.values[range]
    }

    fn get_value_range(&self, node: usize) -> Range<usize> {
        self.nodes[node].first_value..self.nodes.get(node + 1).map_or(self.values.len(), |next| next.first_value)
    }

    /// Iterates over `node` and its chain of first children.
    pub fn iter_line_from(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (self.nodes[node].child_count > 0).then_some(node + 1))
    }

    fn add_node(&mut self, parent: Option<usize>, offset: usize) -> Result<usize, FileLimit> {
        FileLimit::Nodes.check_count(self.nodes.len() + 1)?;
        // In a tree that starts with several variations and no root, the first node is the parent of the others.
        let parent = parent.or((!self.nodes.is_empty()).then_some(0));
        if let Some(parent) = parent {
            self.nodes[parent].child_count += 1;
        }
        self.nodes.push(SgfNode { parent, child_count: 0, offset, first_value: self.values.len() });
        Ok(self.nodes.len() - 1)
    }
}

/// Returns the offset of the next game's opening parenthesis, or of its root if that is missing. Parentheses and
/// emoticons in the surrounding text are ignored.
pub fn find_game_start(text: &str, from: usize) -> Option<usize> {
    let is_game = |&offset: &usize| {
        let inside = skip_padding(&text[offset + 1..], &[]);
        match inside.strip_prefix(';') {
            Some(root) => {
                let root = skip_padding(root, &[';']);
                let is_bare =
                    root.starts_with(')') && text[..offset].trim_end().is_empty() && root[1..].trim().is_empty();
                is_bare || root.starts_with('(') || starts_with_property(root)
            }
            None => matches!(inside.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'[', ..]),
        }
    };
    let parenthesis_offset = text[from..].match_indices('(').map(|(offset, _)| from + offset).find(is_game);
    let before = &text[from..parenthesis_offset.unwrap_or(text.len())];
    let is_root = |start: &str| ["GM[", "FF[", "SZ[", "CA[", "AP["].iter().any(|name| start.starts_with(name));
    let first = skip_padding(before, &[]);
    let is_node = first.strip_prefix(';').is_some_and(|root| starts_with_property(root.trim_start()));
    let immediate_offset = (is_root(first) || (from == 0 && is_node)).then(|| before.len() - first.len());
    let find_root = || {
        before.match_indices(';').map(|(offset, _)| offset).find(|offset| is_root(before[offset + 1..].trim_start()))
    };
    immediate_offset.or_else(find_root).map(|offset| from + offset).or(parenthesis_offset)
}

fn starts_with_property(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    rest.len() < text.len() && rest.trim_start().starts_with('[')
}

pub struct SgfParser<'a> {
    text: &'a str,
    offset: usize,
    brackets: BracketScanner,
    syntax_warnings: Vec<SyntaxWarning>,
}

/// Skipped or non-standard syntax, with its byte offset.
#[derive(Clone, Copy)]
pub enum SyntaxWarning {
    Skipped(usize),
    BracketInText(usize),
}

/// The parser's state within one game.
#[derive(Default)]
struct ParserState<'a> {
    /// The parent of the next node.
    previous: Option<usize>,
    /// Whether properties are still added to that node. A parenthesis closes it.
    is_in_node: bool,
    /// The node before each open parenthesis.
    branch_stack: Vec<Option<usize>>,
    /// The property that the next value belongs to.
    name: Option<Cow<'a, str>>,
}

impl<'a> SgfParser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, brackets: BracketScanner::default(), syntax_warnings: Vec::new() }
    }

    pub fn parse_next_game(&mut self, budget: &mut ReadBudget) -> Option<Result<SgfTree<'a>, SgfError>> {
        let start = find_game_start(self.text, self.offset);
        let between = skip_padding(&self.text[self.offset..start.unwrap_or(self.text.len())], &[')', ';']);
        // A collection may number its games, which needs no warning.
        if between.trim_end().parse::<u16>().is_err() && between.contains(char::is_alphanumeric) {
            self.add_warning(SyntaxWarning::Skipped(start.unwrap_or(self.text.len()) - between.len()));
        }
        self.offset = start?;
        Some(self.parse_game(budget).map_err(|cause| {
            let sgf_error = SgfError { offset: self.offset, cause };
            self.offset = self.text.len();
            sgf_error
        }))
    }

    pub fn into_warnings(self) -> impl Iterator<Item = SyntaxWarning> {
        self.syntax_warnings.into_iter()
    }

    /// Records `syntax_warning`, unless it is near the previous one or the limit for its kind is reached.
    fn add_warning(&mut self, syntax_warning: SyntaxWarning) {
        const MAX_WARNINGS: usize = 20;
        const MIN_WARNING_DISTANCE: usize = 60;
        let is_new = match (syntax_warning, self.syntax_warnings.last()) {
            (SyntaxWarning::Skipped(offset), Some(SyntaxWarning::Skipped(previous))) => {
                offset > previous + MIN_WARNING_DISTANCE && self.syntax_warnings.len() < MAX_WARNINGS
            }
            (SyntaxWarning::Skipped(_), _) => self.syntax_warnings.len() < MAX_WARNINGS,
            (SyntaxWarning::BracketInText(_), _) => {
                !self.syntax_warnings.iter().any(|existing| matches!(existing, SyntaxWarning::BracketInText(_)))
            }
        };
        self.syntax_warnings.extend(is_new.then_some(syntax_warning));
    }

    fn parse_game(&mut self, budget: &mut ReadBudget) -> Result<SgfTree<'a>, ReadErrorKind> {
        let mut tree = SgfTree::default();
        let mut state = ParserState::default();
        state.branch_stack.extend((!self.text[self.offset..].starts_with('(')).then_some(None));
        while let Some(&byte) = self.text.as_bytes().get(self.offset) {
            match byte {
                b'[' => self.parse_value(&mut tree, &mut state, budget)?,
                b'A'..=b'Z' | b'a'..=b'z' => {
                    let start = self.offset;
                    state.name = Some(self.parse_name());
                    if !skip_padding(&self.text[self.offset..], &[]).starts_with('[') {
                        self.add_warning(SyntaxWarning::Skipped(start));
                    }
                    budget.spend_values(1)?;
                }
                b')' if state.branch_stack.len() == 1 && !self.is_followed_by_move() => {
                    self.offset += 1;
                    return if tree.nodes.is_empty() { Err(ReadErrorKind::NoGame) } else { Ok(tree) };
                }
                b';' | b'(' | b')' => self.parse_punctuation(byte, &mut tree, &mut state)?,
                _ => self.skip_unexpected(),
            }
        }
        let last_node = tree.nodes.last().map(|node| self.text[node.offset..].trim_end());
        if matches!(last_node, None | Some(";B" | ";W")) {
            return Err(ReadErrorKind::Truncated);
        }
        Ok(SgfTree { is_unclosed: true, ..tree })
    }

    /// Returns whether a move follows the current `)`, in which case the parenthesis is spurious and must not end the
    /// game.
    fn is_followed_by_move(&self) -> bool {
        let rest = skip_padding(&self.text[self.offset + 1..], &[]).strip_prefix(';').unwrap_or_default().trim_start();
        rest.starts_with("B[") || rest.starts_with("W[")
    }

    fn skip_unexpected(&mut self) {
        let rest = &self.text[self.offset..];
        let padding = rest.len() - skip_padding(rest, &[]).len();
        let next = rest.chars().next().filter(|_| padding == 0);
        if next.is_some_and(char::is_alphanumeric) {
            self.add_warning(SyntaxWarning::Skipped(self.offset));
        }
        self.offset += next.map_or(padding, char::len_utf8);
    }

    fn parse_punctuation(
        &mut self,
        byte: u8,
        tree: &mut SgfTree<'a>,
        state: &mut ParserState<'a>,
    ) -> Result<(), FileLimit> {
        match byte {
            b';' => (state.previous, state.is_in_node) = (Some(tree.add_node(state.previous, self.offset)?), true),
            b'(' => {
                FileLimit::Nesting.check_count(state.branch_stack.len() + 1)?;
                state.branch_stack.push(state.previous);
                state.is_in_node = false;
            }
            b')' if state.branch_stack.len() > 1 => {
                (state.previous, state.is_in_node) = (state.branch_stack.pop().flatten(), false)
            }
            _ => {}
        }
        state.name = None;
        self.offset += 1;
        Ok(())
    }

    /// Parses a property name. In legacy files only the capital letters are significant: `AddBlack` is `AB`.
    fn parse_name(&mut self) -> Cow<'a, str> {
        let rest = &self.text[self.offset..];
        let word = &rest[..rest.bytes().take_while(u8::is_ascii_alphabetic).count()];
        self.offset += word.len();
        // Email can insert a line break between the two letters of a name.
        let after_break = rest[word.len()..].trim_start_matches(['\r', '\n']);
        if let (&[first @ b'A'..=b'Z'], &[second @ b'A'..=b'Z', b'[', ..]) = (word.as_bytes(), after_break.as_bytes()) {
            self.offset = self.text.len() - after_break.len() + 1;
            return String::from_iter([first, second].map(char::from)).into();
        }
        match word.bytes().filter(u8::is_ascii_uppercase).count() {
            uppercase_count if uppercase_count == word.len() => word.into(),
            0 => word.to_ascii_uppercase().into(),
            _ => word.matches(|c: char| c.is_ascii_uppercase()).collect::<String>().into(),
        }
    }

    fn parse_value(
        &mut self,
        tree: &mut SgfTree<'a>,
        state: &mut ParserState<'a>,
        budget: &mut ReadBudget,
    ) -> Result<(), ReadErrorKind> {
        let name = state.name.as_ref().filter(|name| name.len() <= super::values::MAX_NAME_BYTES);
        let end = match self
            .brackets
            .find_value_end(self.text, self.offset + 1, name.map_or("", |name| name))
            .ok_or(ReadErrorKind::Truncated)?
        {
            ValueEnd::FirstBracket(end) => end,
            ValueEnd::LaterBracket(end) => {
                self.add_warning(SyntaxWarning::BracketInText(self.offset));
                end
            }
        };
        if let Some(name) = name {
            budget.spend_values(1)?;
            if !state.is_in_node {
                (state.previous, state.is_in_node) = (Some(tree.add_node(state.previous, self.offset)?), true);
            }
            tree.values.push(PropertyValue { name: name.clone(), raw: &self.text[self.offset + 1..end] });
        } else {
            self.add_warning(SyntaxWarning::Skipped(self.offset));
        }
        self.offset = end + 1;
        Ok(())
    }
}
