//! The transposition table, which the threads of a search share.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::point_index::PointIndex;

#[derive(Clone, Copy)]
pub struct TranspositionEntry {
    pub value: i32,
    pub depth: i32,
    pub best_move: PointIndex,
    /// Whether `value` is a lower bound of the true score. An exact score is both a lower and an upper bound.
    pub is_lower_bound: bool,
    pub is_upper_bound: bool,
}

/// A lock-free table. An entry and 28 bits of its hash share one atomic word, so reads are never torn.
pub struct TranspositionTable(Vec<AtomicU64>);

const HASH_MASK: u64 = !0 << 36;

impl TranspositionTable {
    pub fn new(entry_count: usize) -> Self {
        Self(Vec::from_fn(entry_count.next_power_of_two(), |_| AtomicU64::new(0)))
    }

    fn get_slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[hash as usize & (self.0.len() - 1)]
    }

    pub fn probe(&self, hash: u64) -> Option<TranspositionEntry> {
        let bits = self.get_slot(hash).load(Relaxed);
        ((bits ^ hash) & HASH_MASK == 0).then_some(TranspositionEntry {
            value: (bits as i16).into(),
            best_move: (bits >> 16 & 2047) as PointIndex,
            depth: (bits >> 27 & 127) as i32,
            is_lower_bound: bits >> 34 & 1 == 1,
            is_upper_bound: bits >> 35 & 1 == 1,
        })
    }

    pub fn store(&self, hash: u64, entry: TranspositionEntry) {
        let bits = u64::from(entry.value as u16)
            | (entry.best_move as u64) << 16
            | (entry.depth.clamp(0, 127) as u64) << 27
            | u64::from(entry.is_lower_bound) << 34
            | u64::from(entry.is_upper_bound) << 35;
        self.get_slot(hash).store(hash & HASH_MASK | bits, Relaxed);
    }
}
