//! Maps a board to the indices of its pattern weights.

use crate::rules::othello::{Discs, SquareSet};

/// The patterns, as lists of squares written `0o<row><column>`. Each configuration of discs in a pattern has a weight,
/// which its reflections and rotations share.
const PATTERN_SHAPES: [&[usize]; 11] = [
    &[0o11, 0o00, 0o01, 0o02, 0o03, 0o04, 0o05, 0o06, 0o07, 0o16],
    &[0o00, 0o01, 0o02, 0o03, 0o04, 0o10, 0o11, 0o12, 0o13, 0o14],
    &[0o00, 0o01, 0o02, 0o10, 0o11, 0o12, 0o20, 0o21, 0o22],
    &[0o10, 0o11, 0o12, 0o13, 0o14, 0o15, 0o16, 0o17],
    &[0o20, 0o21, 0o22, 0o23, 0o24, 0o25, 0o26, 0o27],
    &[0o30, 0o31, 0o32, 0o33, 0o34, 0o35, 0o36, 0o37],
    &[0o00, 0o11, 0o22, 0o33, 0o44, 0o55, 0o66, 0o77],
    &[0o01, 0o12, 0o23, 0o34, 0o45, 0o56, 0o67],
    &[0o02, 0o13, 0o24, 0o35, 0o46, 0o57],
    &[0o03, 0o14, 0o25, 0o36, 0o47],
    &[0o04, 0o15, 0o26, 0o37],
];

/// The number of distinct placements of all patterns on the board.
const PLACEMENT_COUNT: usize = 46;
/// There is one feature for each placement, and one for each side's mobility.
pub const FEATURE_COUNT: usize = PLACEMENT_COUNT + 2;
/// The size of the entry table. It is a power of two, so that a mask replaces the bounds check.
pub const ENTRY_CAPACITY: usize = 1 << 18;
/// Mobility weights depend on the empty-square count modulo this value, so they also capture parity and tempo.
const PARITY_MODULUS: usize = 8;

pub struct PatternTable {
    /// For each row and each bit mask of discs in it, the contribution to every placement's base-3 index.
    row_indices: Box<[[PatternIndices; 256]; 8]>,
    /// The index of each feature's first entry.
    entry_offsets: [u32; FEATURE_COUNT],
    /// The weight slot of each entry. Entries that are reflections of each other share a slot.
    slots: Vec<u32>,
    slot_count: usize,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct PatternIndices([u16; FEATURE_COUNT]);

impl Default for PatternTable {
    fn default() -> Self {
        let row_indices = vec![[PatternIndices([0; FEATURE_COUNT]); 256]; 8].try_into().expect("the vector has 8 rows");
        let mut patterns = Self { row_indices, entry_offsets: [0; FEATURE_COUNT], slots: Vec::new(), slot_count: 0 };
        let mut feature = 0;
        for shape in PATTERN_SHAPES {
            for placement in list_placements(shape) {
                patterns.add_placement(feature, &placement);
                feature += 1;
            }
            patterns.add_entries(compute_mirror_indices(shape));
        }
        for feature in PLACEMENT_COUNT..FEATURE_COUNT {
            patterns.entry_offsets[feature] = patterns.slots.len() as u32;
            patterns.add_entries((0..64 * PARITY_MODULUS).collect());
        }
        patterns
    }
}

impl PatternTable {
    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// Returns the number of distinct weights per game stage.
    #[cfg(feature = "internals")]
    pub fn slot_count(&self) -> usize {
        self.slot_count
    }

    /// Returns the entry index that each feature selects. `moves` holds the mover's legal moves, then the opponent's.
    #[inline(always)]
    pub fn compute_entries(&self, discs: Discs, moves: [SquareSet; 2]) -> [u32; FEATURE_COUNT] {
        let mut indices = [0u16; FEATURE_COUNT];
        let player_rows = discs.player.0.to_le_bytes();
        let opponent_rows = discs.opponent.0.to_le_bytes();
        for (row, row_indices) in self.row_indices.iter().enumerate() {
            let player_indices = &row_indices[usize::from(player_rows[row])].0;
            let opponent_indices = &row_indices[usize::from(opponent_rows[row])].0;
            for feature in 0..FEATURE_COUNT {
                indices[feature] =
                    indices[feature].wrapping_add(player_indices[feature]).wrapping_add(opponent_indices[feature] << 1);
            }
        }
        let mut entries = self.entry_offsets;
        for (entry, index) in entries.iter_mut().zip(indices) {
            *entry += u32::from(index);
        }
        let parity = discs.get_empty_squares().count() as u32 % PARITY_MODULUS as u32;
        entries[PLACEMENT_COUNT] += moves[0].count() as u32 * PARITY_MODULUS as u32 + parity;
        entries[PLACEMENT_COUNT + 1] += moves[1].count() as u32 * PARITY_MODULUS as u32 + parity;
        entries
    }

    fn add_placement(&mut self, feature: usize, placement: &[usize]) {
        self.entry_offsets[feature] = self.slots.len() as u32;
        for (digit, square) in placement.iter().enumerate() {
            for row_mask in (0..256).filter(|discs| discs >> (square % 8) & 1 == 1) {
                self.row_indices[square / 8][row_mask].0[feature] += 3u16.pow(digit as u32);
            }
        }
    }

    fn add_entries(&mut self, mirror_indices: Vec<usize>) {
        let start = self.slots.len();
        for (entry, mirror_index) in mirror_indices.into_iter().enumerate() {
            if mirror_index < entry {
                self.slots.push(self.slots[start + mirror_index]);
            } else {
                self.slots.push(self.slot_count as u32);
                self.slot_count += 1;
            }
        }
    }
}

/// Iterates over the images of `shape` under the board's eight symmetries, starting with the identity.
fn iter_symmetries(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let mirrored = |mirror: usize| shape.iter().map(move |square| square ^ mirror);
    [0o00, 0o07, 0o70, 0o77].into_iter().flat_map(move |mirror| {
        [mirrored(mirror).collect(), mirrored(mirror).map(|square| square % 8 * 8 + square / 8).collect()]
    })
}

fn has_same_squares(a: &[usize], b: &[usize]) -> bool {
    a.iter().all(|square| b.contains(square))
}

fn list_placements(shape: &[usize]) -> Vec<Vec<usize>> {
    let mut placements: Vec<Vec<usize>> = Vec::new();
    for image in iter_symmetries(shape) {
        if !placements.iter().any(|existing| has_same_squares(existing, &image)) {
            placements.push(image);
        }
    }
    placements
}

/// Returns the index of the reflection of each configuration of `shape`, or its own index if `shape` is asymmetric.
fn compute_mirror_indices(shape: &[usize]) -> Vec<usize> {
    let mirror = iter_symmetries(shape).find(|image| image != shape && has_same_squares(image, shape));
    let mut mirror_indices = vec![0];
    for square in mirror.as_deref().unwrap_or(shape) {
        let digit_weight = 3usize.pow(shape.iter().take_while(|&shape_square| shape_square != square).count() as u32);
        let entry_count = mirror_indices.len();
        for entry in 0..2 * entry_count {
            mirror_indices.push(mirror_indices[entry] + digit_weight);
        }
    }
    mirror_indices
}
