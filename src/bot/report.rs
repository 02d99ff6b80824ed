//! The strongest bot's analysis of a position.

use crate::plane::Point;
use crate::rules::Move;

/// The result of an analysis. Win rates and leads are from Black's perspective and include komi.
#[derive(Clone, Debug, PartialEq)]
pub struct AnalysisReport {
    /// Black's probability of winning, from 0 to 1.
    pub win_rate: f64,
    /// Black's lead in points, or `None` if the game's bot does not estimate a score.
    pub lead: Option<f64>,
    /// The candidate moves, best first.
    pub moves: Vec<Variation>,
    /// The expected final owner of each position, from -1 for White to 1 for Black.
    pub ownership: Option<BoardMap>,
    /// The mover's prior for each position before any search, scaled from 0 to 1 at the maximum.
    pub policy: Option<BoardMap>,
}

/// A candidate move with its evaluation and its expected continuation.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    pub played: Move,
    pub visits: u32,
    pub win_rate: f64,
    pub lead: Option<f64>,
    /// The principal variation: legal moves of alternating colours, starting with `played`.
    pub line: Vec<Move>,
}

/// A scalar field over the board, sampled at the cell centres of a square grid.
#[derive(Clone, Debug, PartialEq)]
pub struct BoardMap {
    /// The number of cells per stone diameter.
    pub samples_per_unit: usize,
    /// The number of cells in a row.
    pub side_length: usize,
    /// The samples in row-major order, starting at the bottom left.
    pub values: Vec<f32>,
}

impl BoardMap {
    /// Returns the bilinear interpolation of the four samples around `position`.
    #[inline]
    pub fn interpolate_at(&self, position: Point) -> f32 {
        let corners = compute_bilinear_weights(position, self.samples_per_unit, self.side_length);
        corners.iter().map(|&(column, row, weight)| self.values[row * self.side_length + column] * weight).sum()
    }
}

/// Returns the column, the row and the bilinear weight of each of the four samples around `position`.
#[inline]
pub fn compute_bilinear_weights(
    position: Point,
    samples_per_unit: usize,
    side_length: usize,
) -> [(usize, usize, f32); 4] {
    let locate_interval = |coordinate: f64| {
        let scaled = (coordinate as f32 * samples_per_unit as f32 - 0.5).clamp(0.0, (side_length - 1) as f32);
        let low = scaled as u32 as usize;
        (low, (low + 1).min(side_length - 1), scaled - low as f32)
    };
    let (left, right, x_fraction) = locate_interval(position.x);
    let (bottom, top, y_fraction) = locate_interval(position.y);
    [
        (left, bottom, (1.0 - x_fraction) * (1.0 - y_fraction)),
        (right, bottom, x_fraction * (1.0 - y_fraction)),
        (left, top, (1.0 - x_fraction) * y_fraction),
        (right, top, x_fraction * y_fraction),
    ]
}
