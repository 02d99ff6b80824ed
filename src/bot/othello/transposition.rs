//! The transposition table, which the threads of one search share without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::evaluation::{MAX_SCORE, Score};
use crate::rules::othello::{BitboardKernel, Discs, Square};

/// The bucket count at which the table occupies 64 MB.
const MAX_BUCKET_COUNT: usize = 1 << 20;
const MIN_BUCKET_COUNT: usize = 1 << 6;

/// The stored result of searching one position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TranspositionEntry {
    pub lower_bound: Score,
    pub upper_bound: Score,
    pub best_move: Square,
    /// The depth and selectivity of the search. The bounds are valid for any search with at most this draft.
    pub draft: u8,
    /// The base-2 logarithm of the search's node count. The entry with the lower value is replaced first.
    pub log_node_count: u8,
}

impl TranspositionEntry {
    /// Returns a score if this entry makes a search with `draft` and the window `alpha` to `beta` unnecessary.
    #[inline(always)]
    pub fn find_cutoff(self, draft: u8, alpha: Score, beta: Score) -> Option<Score> {
        if self.draft < draft {
            None
        } else if self.lower_bound >= beta || self.lower_bound == self.upper_bound {
            Some(self.lower_bound)
        } else {
            (self.upper_bound <= alpha).then_some(self.upper_bound)
        }
    }

    #[inline(always)]
    fn merge_with(self, old: Self) -> Self {
        // A search in which every move failed low has no information about the best move.
        let best_move = if self.lower_bound == -MAX_SCORE { old.best_move } else { self.best_move };
        let new = Self { best_move, log_node_count: self.log_node_count.max(old.log_node_count), ..self };
        let lower_bound = self.lower_bound.max(old.lower_bound);
        let upper_bound = self.upper_bound.min(old.upper_bound);
        match self.draft.cmp(&old.draft) {
            std::cmp::Ordering::Less => old,
            std::cmp::Ordering::Equal if lower_bound <= upper_bound => Self { lower_bound, upper_bound, ..new },
            _ => new,
        }
    }

    #[inline(always)]
    fn to_bits(self) -> u64 {
        let bounds = u64::from(self.lower_bound as u16) | u64::from(self.upper_bound as u16) << 16;
        bounds
            | (self.best_move.to_index() as u64) << 32
            | u64::from(self.draft) << 40
            | u64::from(self.log_node_count) << 48
    }

    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        Self {
            lower_bound: Score::from(bits as i16),
            upper_bound: Score::from((bits >> 16) as i16),
            best_move: Square::from_index((bits >> 32) as usize),
            draft: (bits >> 40) as u8,
            log_node_count: (bits >> 48) as u8,
        }
    }
}

/// An entry with its full board as the key, so that collisions are impossible. Both key words are XORed with the entry,
/// so a slot torn by two concurrent writes matches neither board.
#[derive(Default)]
struct TableSlot {
    player_key: AtomicU64,
    opponent_key: AtomicU64,
    entry: AtomicU64,
}

impl TableSlot {
    #[inline(always)]
    fn read_entry(&self, discs: Discs) -> Option<TranspositionEntry> {
        let bits = self.entry.load(Relaxed);
        let board = (self.player_key.load(Relaxed) ^ bits, self.opponent_key.load(Relaxed) ^ bits);
        (board == (discs.player.0, discs.opponent.0)).then(|| TranspositionEntry::from_bits(bits))
    }

    #[inline(always)]
    fn write_entry(&self, discs: Discs, entry: TranspositionEntry) {
        let bits = entry.to_bits();
        self.player_key.store(discs.player.0 ^ bits, Relaxed);
        self.opponent_key.store(discs.opponent.0 ^ bits, Relaxed);
        self.entry.store(bits, Relaxed);
    }

    #[inline(always)]
    fn load_log_node_count(&self) -> u8 {
        TranspositionEntry::from_bits(self.entry.load(Relaxed)).log_node_count
    }
}

/// A pair of slots that occupies one cache line.
#[derive(Default)]
#[repr(align(64))]
struct TableBucket {
    slots: [TableSlot; 2],
    /// The hash of a position that some thread is searching now.
    busy_hash: AtomicU64,
}

pub struct TranspositionTable {
    buckets: Box<[TableBucket]>,
}

impl TranspositionTable {
    /// Creates a table for about `position_count` positions. Each search allocates its own, so a short search should
    /// request a small one.
    pub fn with_capacity(position_count: usize) -> Self {
        let bucket_count = (position_count / 2).clamp(MIN_BUCKET_COUNT, MAX_BUCKET_COUNT).next_power_of_two();
        Self { buckets: std::iter::repeat_with(TableBucket::default).take(bucket_count).collect() }
    }

    #[inline(always)]
    fn get_bucket(&self, discs: Discs) -> &TableBucket {
        &self.buckets[compute_hash(discs) as usize & (self.buckets.len() - 1)]
    }

    #[inline(always)]
    pub fn prefetch(&self, kernel: impl BitboardKernel, discs: Discs) {
        kernel.prefetch(self.get_bucket(discs));
    }

    #[inline(always)]
    pub fn probe(&self, discs: Discs) -> Option<TranspositionEntry> {
        let [first, second] = &self.get_bucket(discs).slots;
        first.read_entry(discs).or_else(|| second.read_entry(discs))
    }

    #[inline(always)]
    pub fn store(&self, discs: Discs, entry: TranspositionEntry) {
        let [first, second] = &self.get_bucket(discs).slots;
        for slot in [first, second] {
            if let Some(old) = slot.read_entry(discs) {
                return slot.write_entry(discs, entry.merge_with(old));
            }
        }
        if first.load_log_node_count() <= second.load_log_node_count() { first } else { second }
            .write_entry(discs, entry);
    }

    /// Marks `discs` busy until the guard is dropped, so that other threads defer it. An overwritten mark costs only
    /// time.
    #[inline(always)]
    pub fn mark_busy(&self, discs: Discs) -> BusyGuard<'_> {
        let busy_hash = &self.get_bucket(discs).busy_hash;
        busy_hash.store(compute_hash(discs), Relaxed);
        BusyGuard(busy_hash)
    }

    #[inline(always)]
    pub fn is_busy(&self, discs: Discs) -> bool {
        self.get_bucket(discs).busy_hash.load(Relaxed) == compute_hash(discs)
    }
}

pub struct BusyGuard<'a>(&'a AtomicU64);

impl Drop for BusyGuard<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

#[inline(always)]
pub fn compute_hash(discs: Discs) -> u64 {
    let fold_product = |squares: u64, factor: u64| {
        let product = u128::from(squares) * u128::from(factor);
        product as u64 ^ (product >> 64) as u64
    };
    fold_product(discs.player.0, 0x9e37_79b9_7f4a_7c15)
        .wrapping_add(fold_product(discs.opponent.0, 0xd6e8_feb8_6659_fd93))
}
