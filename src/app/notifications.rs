//! The app's transient output: notices, a callout on the board, feedback events, and requests to the frontend.

use std::fmt::Display;
use std::time::{Duration, Instant};

use super::DialogPage;
use super::presenter::capitalise_first;
use crate::plane::Point;
use crate::scene::Callout;

const MAX_NOTICE_COUNT: usize = 4;
/// Bounds the queue for a frontend that never takes feedback events.
const MAX_FEEDBACK_EVENT_COUNT: usize = 64;
const MIN_DISPLAY_DURATION: Duration = Duration::from_millis(2000);
const DISPLAY_DURATION_PER_BYTE: Duration = Duration::from_millis(40);

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// The message, which may contain untrusted user input.
    pub text: String,
    pub is_warning: bool,
    /// Whether the notice is a copy of a chat message.
    pub is_chat: bool,
}

/// An event for which a frontend can play an animation or a sound.
#[derive(Clone, Debug, PartialEq)]
pub enum FeedbackEvent {
    StonePlaced,
    MoveRejected(Point),
    GameEnded,
    /// The peer sent a chat message or a request.
    Message,
}

/// An operation that only the frontend can perform.
#[derive(Clone, Debug, PartialEq)]
pub enum FrontendRequest {
    Open(DialogPage),
    /// Lists these game summaries and calls `App::open_collection_game` with the selected index.
    ChooseGame(Vec<String>),
    Copy(String),
    /// Reads the clipboard and calls `App::paste_text`.
    Paste,
    Quit,
}

pub struct Notifications {
    now: Instant,
    notices: Vec<(Notice, Instant)>,
    callout: Option<(Callout, Instant)>,
    feedback_events: Vec<FeedbackEvent>,
    requests: Vec<FrontendRequest>,
}

impl Notifications {
    pub fn new(now: Instant) -> Self {
        Self { now, notices: Vec::new(), callout: None, feedback_events: Vec::new(), requests: Vec::new() }
    }

    pub fn list_notices(&self) -> Vec<Notice> {
        self.notices.iter().map(|(notice, _)| notice.clone()).collect()
    }

    pub fn get_callout(&self) -> Option<&Callout> {
        self.callout.as_ref().map(|(callout, _)| callout)
    }

    pub fn take_feedback_events(&mut self) -> Vec<FeedbackEvent> {
        std::mem::take(&mut self.feedback_events)
    }

    pub fn take_requests(&mut self) -> Vec<FrontendRequest> {
        std::mem::take(&mut self.requests)
    }

    pub fn get_next_expiry(&self) -> Option<Instant> {
        self.notices.iter().map(|(_, expiry)| *expiry).chain(self.callout.iter().map(|(_, expiry)| *expiry)).min()
    }

    /// Removes the notices and the callout that have expired by `now`, and returns whether there were any.
    pub fn remove_expired(&mut self, now: Instant) -> bool {
        let has_expired = self.get_next_expiry().is_some_and(|expiry| expiry <= now);
        self.now = now;
        self.notices.retain(|(_, expiry)| *expiry > now);
        self.callout.take_if(|(_, expiry)| *expiry <= now);
        has_expired
    }

    pub fn clear(&mut self) {
        self.notices.clear();
        self.callout = None;
    }

    pub fn clear_callout(&mut self) {
        self.callout = None;
    }

    pub fn show_notice(&mut self, text: impl Display) {
        self.push_notice(Notice { text: capitalise_first(text), is_warning: false, is_chat: false });
    }

    pub fn show_warning(&mut self, text: impl Display) {
        self.push_notice(Notice { text: capitalise_first(text), is_warning: true, is_chat: false });
    }

    /// Displays a chat message verbatim, without capitalising `text`.
    pub fn show_chat(&mut self, text: String) {
        self.push_feedback_event(FeedbackEvent::Message);
        self.push_notice(Notice { text, is_warning: false, is_chat: true });
    }

    /// Displays `cause` as a warning callout at `position` on the board.
    pub fn show_error_at(&mut self, position: Point, cause: impl Display) {
        self.push_feedback_event(FeedbackEvent::MoveRejected(position));
        self.show_callout(Callout { position, text: capitalise_first(cause), is_warning: true });
    }

    pub fn show_callout(&mut self, callout: Callout) {
        let expiry = self.now + compute_display_duration(&callout.text);
        self.callout = Some((callout, expiry));
    }

    pub fn push_feedback_event(&mut self, event: FeedbackEvent) {
        if self.feedback_events.len() == MAX_FEEDBACK_EVENT_COUNT {
            self.feedback_events.remove(0);
        }
        self.feedback_events.push(event);
    }

    pub fn push_request(&mut self, request: FrontendRequest) {
        self.requests.push(request);
    }

    fn push_notice(&mut self, notice: Notice) {
        self.notices.retain(|(existing, _)| *existing != notice);
        if self.notices.len() == MAX_NOTICE_COUNT {
            let oldest_info_index = self.notices.iter().position(|(existing, _)| !existing.is_warning);
            self.notices.remove(oldest_info_index.unwrap_or(0));
        }
        let expiry = self.now + compute_display_duration(&notice.text) * if notice.is_warning { 3 } else { 1 };
        self.notices.push((notice, expiry));
    }
}

fn compute_display_duration(text: &str) -> Duration {
    MIN_DISPLAY_DURATION + DISPLAY_DURATION_PER_BYTE * text.len().min(400) as u32
}
