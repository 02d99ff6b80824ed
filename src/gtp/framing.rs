//! GTP framing: reads command lines, and writes replies and diagnostics.

use std::io::{self, BufRead, Read, Write};

use super::{GtpError, GtpReply};
use crate::sanitize::sanitize_char;

/// The maximum length of a command line. A handicap that fills the largest plane needs a tenth of it.
pub const MAX_LINE_BYTES: usize = 1 << 20;

pub struct InputLine {
    /// The text of the line, without its comment and control characters.
    text: String,
    pub is_truncated: bool,
}

pub struct GtpRequest<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub arguments: &'a str,
}

/// Reads one line, truncated to `MAX_LINE_BYTES`. Returns `None` at the end of `input`.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<InputLine>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let is_truncated = bytes.len() == MAX_LINE_BYTES && !bytes.ends_with(b"\n");
    if is_truncated {
        input.skip_until(b'\n')?;
    }
    let text = String::from_utf8_lossy(&bytes);
    let spaced = text
        .chars()
        .take_while(|&character| character != '#')
        .map(|character| if character == '\t' { ' ' } else { character });
    Ok(Some(InputLine {
        text: spaced.filter(|&character| !character.is_control() && character != '\u{feff}').collect(),
        is_truncated,
    }))
}

impl<'a> GtpRequest<'a> {
    /// Parses `line`. Returns `None` for an empty line, which gets no reply.
    pub fn parse(line: &'a InputLine) -> Option<Self> {
        let (first, rest) = split_first_word(&line.text);
        if first.is_empty() {
            return None;
        }
        let is_id = first.bytes().all(|byte| byte.is_ascii_digit());
        let (id, (name, arguments)) = if is_id { (first, split_first_word(rest)) } else { ("", (first, rest)) };
        Some(Self { id, name, arguments })
    }
}

pub fn split_first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(' ').map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Writes `reply` with `id`. Blank lines in its text are removed, because a blank line terminates a reply.
pub fn write_reply(output: &mut impl Write, id: &str, reply: &GtpReply) -> io::Result<()> {
    let (mut framed, text) = match reply {
        Ok(text) => (format!("={id} "), text),
        Err(GtpError(text)) => (format!("?{id} "), text),
    };
    for (index, line) in text.split('\n').map(sanitize_line).enumerate() {
        if index == 0 || !line.trim().is_empty() {
            framed += &line;
            framed.push('\n');
        }
    }
    framed.push('\n');
    output.write_all(framed.as_bytes())?;
    output.flush()
}

/// Writes the first line of a success reply with `id`, whose other lines are streamed.
pub fn begin_reply(output: &mut impl Write, id: &str) -> io::Result<()> {
    writeln!(output, "={id}")?;
    output.flush()
}

/// Prints `text` to standard error as one line, with control characters replaced.
pub fn print_diagnostic(text: &str) {
    writeln!(io::stderr(), "lineless: {}", sanitize_line(text)).ok();
}

fn sanitize_line(text: &str) -> String {
    text.chars().map(sanitize_char).collect()
}
