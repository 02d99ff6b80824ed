//! The chat log and its limits.

use std::fmt;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{MatchOptions, sanitize_line};
use crate::net::limits::{self, RateLimiter};
use crate::net::{ProtocolViolation, RequestError};
use crate::rules::Colour;

const MAX_LOG_LINES: usize = 500;
/// This is less than `MAX_LOG_LINES`, so that deferred spectator lines cannot evict all of the players' lines.
const MAX_DEFERRED_LINES: usize = 200;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ChatLine {
    pub speaker: ChatAuthor,
    /// The text is a single line without control characters.
    pub text: String,
}

/// Omits the text, so that no log can contain it.
impl fmt::Debug for ChatLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChatLine").field("speaker", &self.speaker).finish_non_exhaustive()
    }
}

/// The author of a chat line. A player is stored with the colour that it had at the time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ChatAuthor {
    Host(Colour),
    Guest(Colour),
    Watcher(String),
}

impl ChatLine {
    /// Returns the author's colour under `match_options`, which a rematch changes, or `None` for a spectator.
    pub fn get_colour(&self, match_options: MatchOptions) -> Option<Colour> {
        match self.speaker {
            ChatAuthor::Host(_) => Some(match_options.host),
            ChatAuthor::Guest(_) => Some(match_options.get_guest_colour()),
            ChatAuthor::Watcher(_) => None,
        }
    }

    /// Returns the line with its text and its spectator name sanitised for display.
    pub(super) fn into_sanitized(mut self) -> Self {
        if let ChatAuthor::Watcher(name) = &mut self.speaker {
            *name = sanitize_line(name, limits::MAX_NAME_CHARS);
        }
        Self { text: sanitize_line(&self.text, limits::MAX_CHAT_CHARS), ..self }
    }
}

/// The chat lines, oldest first.
#[derive(Debug, Default)]
pub struct ChatLog {
    lines: Vec<ChatLine>,
    /// The lines that spectators sent during the game, which the players receive after it.
    deferred_lines: Vec<ChatLine>,
}

impl ChatLog {
    pub(super) fn from_lines(lines: Vec<ChatLine>) -> Self {
        let mut log = Self::default();
        for line in lines {
            log.add_line(line.into_sanitized());
        }
        log
    }

    pub fn lines(&self) -> &[ChatLine] {
        &self.lines
    }

    pub(super) fn add_line(&mut self, line: ChatLine) {
        push_bounded(&mut self.lines, line, MAX_LOG_LINES);
    }

    pub(super) fn defer_line(&mut self, line: ChatLine) {
        push_bounded(&mut self.deferred_lines, line, MAX_DEFERRED_LINES);
    }

    /// Moves the deferred lines into the log, and returns whether there were any.
    pub(super) fn release_deferred_lines(&mut self) -> bool {
        let had_deferred_lines = !self.deferred_lines.is_empty();
        for line in std::mem::take(&mut self.deferred_lines) {
            self.add_line(line);
        }
        had_deferred_lines
    }

    pub(super) fn get_guest_lines(&self) -> Vec<ChatLine> {
        select_latest_lines(self.lines.iter())
    }

    pub(super) fn get_spectator_lines(&self) -> Vec<ChatLine> {
        select_latest_lines(self.lines.iter().chain(&self.deferred_lines))
    }
}

fn push_bounded(lines: &mut Vec<ChatLine>, line: ChatLine, max_line_count: usize) {
    lines.drain(..(lines.len() + 1).saturating_sub(max_line_count));
    lines.push(line);
}

/// Returns the latest `lines` whose encodings fit into half of `MAX_COMMAND_BYTES`.
fn select_latest_lines<'a>(lines: impl DoubleEndedIterator<Item = &'a ChatLine>) -> Vec<ChatLine> {
    let mut byte_count = 0;
    let fits = |line: &&ChatLine| {
        byte_count += super::codec::encode_value(line).len();
        byte_count <= limits::MAX_COMMAND_BYTES / 2
    };
    let mut selected_lines: Vec<_> = lines.rev().take_while(fits).cloned().collect();
    selected_lines.reverse();
    selected_lines
}

#[derive(Debug)]
pub struct ChatRateLimiter {
    outgoing: RateLimiter,
    incoming: RateLimiter,
}

impl Default for ChatRateLimiter {
    fn default() -> Self {
        // The incoming burst is doubled, because lines that were sent within the limit may arrive together.
        let incoming_rate = limits::RateLimit { burst: 2 * limits::CHAT_RATE.burst, ..limits::CHAT_RATE };
        Self { outgoing: RateLimiter::new(limits::CHAT_RATE), incoming: RateLimiter::new(incoming_rate) }
    }
}

impl ChatRateLimiter {
    pub fn check_outgoing(&mut self, text: &str, now: Instant) -> Result<String, RequestError> {
        if text.chars().count() > limits::MAX_CHAT_CHARS {
            return Err(RequestError::TooLarge);
        }
        if self.outgoing.try_acquire(1, now) {
            Ok(sanitize_line(text, limits::MAX_CHAT_CHARS))
        } else {
            Err(RequestError::RateLimited)
        }
    }

    pub fn check_incoming(&mut self, text: &str, now: Instant) -> Result<String, ProtocolViolation> {
        if self.incoming.try_acquire(1, now) {
            Ok(sanitize_line(text, limits::MAX_CHAT_CHARS))
        } else {
            Err(ProtocolViolation::RateLimitExceeded)
        }
    }
}
