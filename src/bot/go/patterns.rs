//! Classifies an empty point by the pattern of the eight points around it.

use std::sync::LazyLock;

use super::board::{Board, PointIndex, PointState};

/// The hanes, cuts and edge moves of the MoGo paper (Gelly and others, 2006), and the diagonal attachment.
///
/// The move is at `*`, for either side. `x` matches anything but X, `o` anything but O, `?` anything, and `#` the
/// border.
const GOOD_SHAPES: [[&str; 3]; 12] = [
    ["XOX", ".*.", "???"],
    ["XO.", ".*.", "?.?"],
    ["XO?", "X*.", "x.?"],
    [".O.", "X*.", "..."],
    ["XO?", "O*o", "?o?"],
    ["XO?", "O*X", "???"],
    ["?X?", "O*O", "ooo"],
    ["OX?", "o*O", "???"],
    ["X.?", "O*?", "###"],
    ["OX?", "X*O", "###"],
    ["?X?", "x*O", "###"],
    ["?XO", "x*x", "###"],
];

/// The column and row offsets of the points of [`Board::neighbourhood`], in its order.
const NEIGHBOURHOOD_OFFSETS: [(isize, isize); 8] =
    [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (1, -1), (-1, 1)];

/// A bit set of the 16-bit patterns that match a good shape.
static GOOD_PATTERNS: LazyLock<[u64; 1024]> = LazyLock::new(|| {
    let mut bits = [0; 1024];
    for shape in GOOD_SHAPES {
        for x_colour in [PointState::Black, PointState::White] {
            for symmetry in 0..8 {
                let symbols = NEIGHBOURHOOD_OFFSETS.map(|offset| get_symbol(shape, offset, symmetry));
                for pattern in expand_symbols(symbols, x_colour) {
                    bits[pattern / 64] |= 1 << (pattern % 64);
                }
            }
        }
    }
    bits
});

/// Returns the symbol of `shape` at an offset. Bits 0 and 1 of `symmetry` mirror the shape, and bit 2 transposes it.
fn get_symbol(shape: [&str; 3], (right, up): (isize, isize), symmetry: u8) -> u8 {
    let mirror = |offset: isize, bit: u8| (if symmetry & bit == 0 { 1 + offset } else { 1 - offset }) as usize;
    let (column, row) = if symmetry & 4 == 0 { (right, up) } else { (up, right) };
    shape[mirror(row, 1)].as_bytes()[mirror(column, 2)]
}

/// Returns every pattern that matches `symbols` when X is `x_colour`.
fn expand_symbols(symbols: [u8; 8], x_colour: PointState) -> Vec<usize> {
    symbols.into_iter().rev().fold(vec![0], |patterns, symbol| {
        let matches_symbol = move |state: &PointState| match symbol {
            b'X' => *state == x_colour,
            b'O' => *state == x_colour.opponent(),
            b'x' => *state != x_colour,
            b'o' => *state != x_colour.opponent(),
            b'.' => *state == PointState::Empty,
            b'#' => *state == PointState::Border,
            _ => true,
        };
        [PointState::Empty, PointState::Black, PointState::White, PointState::Border]
            .into_iter()
            .filter(matches_symbol)
            .flat_map(|state| patterns.iter().map(move |pattern| pattern << 2 | state as usize))
            .collect()
    })
}

/// The low bit of each of the four neighbours in a pattern. The diagonals occupy the next eight bits.
const NEIGHBOUR_MASK: u16 = 0b0101_0101;

/// Counts the empty points among the four that the low eight bits of `pattern` encode.
fn count_empty_points(pattern: u16) -> usize {
    let empty = !(pattern | pattern >> 1);
    usize::from((empty & 1) + (empty >> 2 & 1) + (empty >> 4 & 1) + (empty >> 6 & 1))
}

impl Board {
    #[inline]
    pub fn count_empty_neighbours(&self, point: PointIndex) -> usize {
        count_empty_points(self.pattern_at(point))
    }

    #[inline]
    pub fn count_empty_diagonals(&self, point: PointIndex) -> usize {
        count_empty_points(self.pattern_at(point) >> 8)
    }

    #[inline]
    pub fn is_adjacent_to(&self, point: PointIndex, colour: PointState) -> bool {
        let difference = self.pattern_at(point) ^ (NEIGHBOUR_MASK * colour as u16);
        (difference | difference >> 1) & NEIGHBOUR_MASK != NEIGHBOUR_MASK
    }

    #[inline]
    pub fn is_good_shape(&self, point: PointIndex) -> bool {
        let pattern = usize::from(self.pattern_at(point));
        GOOD_PATTERNS[pattern / 64] >> (pattern % 64) & 1 == 1
    }

    /// Returns whether the side to move surrounds `point` and controls enough of its diagonals for a true eye.
    #[inline]
    pub fn is_own_eye(&self, point: PointIndex) -> bool {
        // The code of the border contains the bits of both colours.
        let own_neighbours = NEIGHBOUR_MASK * self.turn as u16;
        if self.pattern_at(point) & own_neighbours != own_neighbours {
            return false;
        }
        let diagonals = [4, 5, 6, 7].map(|index| self.pattern_at(point) >> (2 * index) & 3);
        let opponent_count = diagonals.iter().filter(|&&diagonal| diagonal == self.turn.opponent() as u16).count();
        opponent_count + usize::from(diagonals.contains(&(PointState::Border as u16))) < 2
    }
}
