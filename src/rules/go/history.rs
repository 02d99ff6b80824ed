//! The history of board positions, for the ko and superko rules.

use std::collections::HashMap;

use crate::grid::{Cell, compute_zobrist_key};
use crate::rules::{Colour, Effect, GoRules, IllegalMove, PerColour, Stone};

/// The earlier positions of a game, each identified by a 64-bit Zobrist hash.
#[derive(Clone, Debug, Default)]
pub struct PositionHistory {
    current_hash: u64,
    entries: Vec<HistoryEntry>,
    /// The number of times that each position has occurred with each colour to move.
    occurrence_counts: HashMap<u64, PerColour<u32>>,
}

#[derive(Clone, Copy, Debug)]
struct HistoryEntry {
    previous_hash: u64,
    /// The colour that moved, or `None` for a setup.
    mover: Option<Colour>,
}

impl PositionHistory {
    /// Fails if the ko or superko rule of `rules` forbids `mover` to make a move with `effect`.
    pub fn check_ko(&self, rules: GoRules, mover: Colour, effect: &Effect) -> Result<(), IllegalMove> {
        let next_hash = self.compute_hash_after(effect);
        if self
            .entries
            .last()
            .is_some_and(|last| last.previous_hash == next_hash && last.mover == Some(mover.opponent()))
        {
            return Err(IllegalMove::Ko);
        }
        let is_repetition = match rules {
            GoRules::Japanese => false,
            GoRules::Classic | GoRules::Chinese => self.occurrence_counts.contains_key(&next_hash),
            GoRules::Aga | GoRules::NewZealand => {
                self.occurrence_counts.get(&next_hash).is_some_and(|counts| counts[mover.opponent()] > 0)
            }
        };
        if is_repetition { Err(IllegalMove::Superko) } else { Ok(()) }
    }

    pub fn push(&mut self, effect: &Effect) {
        let entry =
            HistoryEntry { previous_hash: self.current_hash, mover: effect.to_move().map(|(colour, _)| colour) };
        // A setup resets the history: it gets a new hash, from which no move leads to an earlier one.
        self.current_hash = if entry.mover.is_some() {
            self.compute_hash_after(effect)
        } else {
            compute_zobrist_key(usize::MAX / 2 + self.entries.len())
        };
        for (hash, to_move) in self.iter_situations(entry) {
            self.occurrence_counts.entry(hash).or_default()[to_move] += 1;
        }
        self.entries.push(entry);
    }

    pub fn pop(&mut self) {
        let Some(entry) = self.entries.pop() else { return };
        for (hash, to_move) in self.iter_situations(entry) {
            let counts = self.occurrence_counts.entry(hash).or_default();
            counts[to_move] -= 1;
            if *counts == PerColour::default() {
                self.occurrence_counts.remove(&hash);
            }
        }
        self.current_hash = entry.previous_hash;
    }

    /// Iterates over the position hash and colour to move before and after `entry`. Either colour may move at any time,
    /// so only a move determines whose turn it was.
    fn iter_situations(&self, entry: HistoryEntry) -> impl Iterator<Item = (u64, Colour)> + use<> {
        entry
            .mover
            .map(|mover| [(entry.previous_hash, mover), (self.current_hash, mover.opponent())])
            .into_iter()
            .flatten()
    }

    fn compute_hash_after(&self, effect: &Effect) -> u64 {
        let stone_key = |stone: &Stone| {
            compute_zobrist_key(
                2 * Cell::new(usize::from(stone.at.x as u8), usize::from(stone.at.y as u8)).to_index()
                    + stone.colour as usize,
            )
        };
        effect
            .get_placed_stones()
            .iter()
            .chain(effect.get_removed_stones())
            .fold(self.current_hash, |hash, stone| hash ^ stone_key(stone))
    }
}
