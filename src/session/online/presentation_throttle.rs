//! Limits the rate at which the presenter's board and pointer are sent.

use std::time::{Duration, Instant};

use crate::net::{Presentation, PresentationUpdate, PresentedBoard};
use crate::plane::Point;

const MIN_SEND_INTERVAL: Duration = Duration::from_millis(50);
/// The additional interval per presented stone, which keeps a full board within the message rate limit.
const SEND_INTERVAL_PER_STONE: Duration = Duration::from_micros(100);

#[derive(Default)]
pub(super) struct PresentationThrottle {
    pending: Option<(PresentedBoard, Option<Point>)>,
    earliest_send_time: Option<Instant>,
}

impl PresentationThrottle {
    /// Queues `board` and `pointer` if they differ from `presentation`, which is the state that followers have.
    pub fn queue_update(&mut self, presentation: &Presentation, board: PresentedBoard, pointer: Option<Point>) {
        let is_new = presentation.board.as_ref() != Some(&board) || presentation.pointer != pointer;
        self.pending = is_new.then_some((board, pointer));
    }

    pub fn get_deadline(&self, now: Instant) -> Option<Instant> {
        self.pending.as_ref().map(|_| self.earliest_send_time.unwrap_or(now))
    }

    pub fn take_updates(&mut self, presentation: &Presentation, now: Instant) -> Vec<PresentationUpdate> {
        let is_due = self.get_deadline(now).is_some_and(|deadline| deadline <= now);
        let Some((board, pointer)) = self.pending.take_if(|_| is_due) else { return Vec::new() };
        let board = Some(board).filter(|board| presentation.board.as_ref() != Some(board));
        let stone_count = board.as_ref().map_or(0, |board| {
            board.ghosts.len() + board.coloured_ghosts.len() + board.line.as_ref().map_or(0, Vec::len)
        });
        self.earliest_send_time = Some(now + MIN_SEND_INTERVAL + SEND_INTERVAL_PER_STONE * stone_count as u32);
        board.map(PresentationUpdate::Board).into_iter().chain([PresentationUpdate::Pointer(pointer)]).collect()
    }
}
