//! Fast playouts, with enough tactics that living groups usually survive and dead groups are usually captured.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use fastrand::Rng;

use super::shape::compute_shape_score;
use crate::bot::lineless::board::{
    CollectMode, FastBoard, FinalInfluence, GroupLiberties, Probe, SimdPoints, StoneIndex, iterate_set_bits,
};
use crate::plane::Point;
use crate::rules::Colour;

/// The number of sampled replies to the last move, and of sampled moves elsewhere.
const SAMPLE_COUNT: usize = 2;

/// The maximum distance between the last move and a reply.
const MAX_REPLY_DISTANCE: f32 = 1.4;

/// The maximum number of stones that are sacrificed to destroy an eye.
const MAX_SACRIFICED_STONES: u16 = 3;

/// A group with more liberties than this is assumed not to be in atari.
const MAX_LIBERTIES_IN_ATARI: u16 = 8;

/// A prime stride visits every stone index once, in an order that depends on the number of stones.
const PRIME_STRIDE: usize = 104_729;

/// The number of turns between calls of `should_stop`. It exceeds a typical playout's length on sizes up to 9.
const TURNS_PER_POLL: usize = 128;

/// Plays until both sides pass or `should_stop` returns true, and calls `on_move` for each turn.
pub fn run_playout(
    board: &mut FastBoard,
    mut mover: Colour,
    rng: &mut Rng,
    should_stop: impl Fn() -> bool,
    mut on_move: impl FnMut(Option<Point>),
) -> FinalInfluence {
    let mut pass_count = 0;
    // Cycles longer than ko are legal, so a playout needs a move limit.
    for turn in 1..=2 * board.size().pow(2) + 20 {
        let probe = Policy { board, mover, rng, best: None }.select_move();
        on_move(probe.as_ref().map(|probe| probe.at));
        match &probe {
            Some(probe) => board.play(probe),
            None => board.pass(),
        }
        pass_count = if probe.is_some() { 0 } else { pass_count + 1 };
        if pass_count == 2 || (turn.is_multiple_of(TURNS_PER_POLL) && should_stop()) {
            break;
        }
        mover = mover.opponent();
    }
    FinalInfluence::new(board)
}

struct Policy<'a> {
    board: &'a mut FastBoard,
    mover: Colour,
    rng: &'a mut Rng,
    /// The best sampled move so far, with its shape score.
    best: Option<(f32, Probe)>,
}

impl Policy<'_> {
    #[inline]
    fn select_move(&mut self) -> Option<Probe> {
        if let Some(urgent) = self.find_urgent_move() {
            return Some(urgent);
        }
        self.sample_replies();
        self.sample_open_move();
        self.sample_contact_moves(self.mover, 0);
        if self.best.is_none() {
            let capture = self.board.group_heads().find_map(|head| self.find_capture(head));
            self.keep_if_best(capture);
        }
        if self.best.is_none() {
            self.sample_contact_moves(self.mover.opponent(), MAX_SACRIFICED_STONES);
        }
        self.best.take().map(|(_, probe)| probe)
    }

    /// Probes a move that is legal, is not self-defeating, and puts at most `max_sacrificed` own stones in atari.
    #[inline]
    fn probe_if_playable(&self, position: Point, max_sacrificed: u16) -> Option<Probe> {
        let board = &*self.board;
        let probe = self.board.probe_move(self.mover, position);
        let is_large_sacrifice = || board.count_joined_stones(&probe) > max_sacrificed && board.is_self_atari(&probe);
        (board.is_legal(&probe) && !probe.is_self_defeating() && !is_large_sacrifice()).then_some(probe)
    }

    #[inline]
    fn keep_if_best(&mut self, probe: Option<Probe>) {
        let Some(probe) = probe else { return };
        let score = compute_shape_score(self.board, &probe);
        if self.best.as_ref().is_none_or(|(best, _)| score > *best) {
            self.best = Some((score, probe));
        }
    }

    fn find_capture(&self, head: StoneIndex) -> Option<Probe> {
        let position = if self.board[head].colour == self.mover { None } else { self.board.find_capturing_move(head) }?;
        Some(self.board.probe_move(self.mover, position)).filter(|probe| self.board.is_legal(probe))
    }

    /// Captures or defends the largest group in atari near the last two moves.
    fn find_urgent_move(&self) -> Option<Probe> {
        let board = &*self.board;
        let mut heads = ArrayVec::<StoneIndex, 20>::new();
        for &recent in board.recent_moves().iter().flatten() {
            for head in board.find_neighbours(recent, 2.0).map(|index| board[index].head) {
                if board[head].group.liberty_count <= MAX_LIBERTIES_IN_ATARI && !heads.contains(&head) {
                    heads.try_push(head).ok();
                }
            }
        }
        heads.retain(|head| board.find_capturing_move(*head).is_some());
        let is_own = |head: StoneIndex| board[head].colour == self.mover;
        heads.sort_unstable_by_key(|&head| (Reverse(board[head].group.stone_count), is_own(head)));
        heads.into_iter().find_map(|head| if is_own(head) { self.find_defence(head) } else { self.find_capture(head) })
    }

    fn find_defence(&self, head: StoneIndex) -> Option<Probe> {
        let board = &*self.board;
        board.find_adjacent_groups(head).find_map(|other| self.find_capture(other)).or_else(|| {
            let group_liberties = GroupLiberties::new(board, head, CollectMode::All);
            let escapes = group_liberties.points.iter().filter_map(|position| self.probe_if_playable(position, 0));
            escapes.max_by_key(|probe| (probe.joined_groups().count(), probe.liberties.len()))
        })
    }

    /// Samples moves that touch an own stone near the last move.
    fn sample_replies(&mut self) {
        let Some(last) = self.board.recent_moves()[0] else { return };
        let mut liberties = SimdPoints::<2>::EMPTY;
        let near = self.board.find_neighbours(last, 2.0).map(|index| &self.board[index]);
        for stone in near.filter(|stone| stone.colour == self.mover) {
            for lane in iterate_set_bits(stone.liberties.mask_within(MAX_REPLY_DISTANCE, last)) {
                liberties.push(stone.liberties.get(lane));
            }
        }
        for _ in 0..SAMPLE_COUNT.min(liberties.len()) {
            let lane = self.rng.usize(..liberties.len());
            self.keep_if_best(self.probe_if_playable(liberties.get(lane), 0));
            liberties.remove(lane);
        }
    }

    fn sample_open_move(&mut self) {
        let mut coordinate = || 0.5 + self.rng.f64() * (self.board.size() - 1) as f64;
        let position = Point::new(coordinate(), coordinate());
        if self.board.is_vacant(position) {
            self.keep_if_best(self.probe_if_playable(position, 0));
        }
    }

    /// Samples moves that touch stones of `colour`. At least one is sampled if any is playable.
    fn sample_contact_moves(&mut self, colour: Colour, max_sacrificed: u16) {
        let count = self.board.all_stones().len();
        let mut index = self.rng.usize(..count.max(1));
        let stride = PRIME_STRIDE % count.max(1);
        let mut sample_count = 0;
        for _ in 0..count {
            index += stride;
            index -= if index >= count { count } else { 0 };
            let stone = &self.board[index];
            if (stone.colour != colour) | stone.liberties.is_empty() | stone.is_exhausted[self.mover] {
                continue;
            }
            let first = self.rng.usize(..stone.liberties.len());
            let mut lanes = (first..stone.liberties.len()).chain(0..first);
            let probe = lanes.find_map(|lane| self.probe_if_playable(stone.liberties.get(lane), max_sacrificed));
            self.board.set_exhausted(index, self.mover, probe.is_none());
            sample_count += usize::from(probe.is_some());
            self.keep_if_best(probe);
            if sample_count == SAMPLE_COUNT {
                return;
            }
        }
    }
}
