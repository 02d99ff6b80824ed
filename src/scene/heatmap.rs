//! A bot's analysis of a position, as heatmaps over the board.

use crate::plane::Point;
use crate::rules::Colour;

/// The absolute ownership above which a position is predicted to belong to a colour.
const OWNERSHIP_THRESHOLD: f32 = 0.35;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnalysisOverlay {
    /// The predicted ownership, from -1 (White) to 1 (Black).
    pub ownership: Option<Heatmap>,
    /// The bot's preference for playing at each position, from 0 to 1.
    pub policy: Option<Heatmap>,
}

impl AnalysisOverlay {
    pub fn predict_owner(&self, position: Point) -> Option<Colour> {
        let ownership = self.ownership.as_ref()?.get_value_at(position);
        (ownership.abs() > OWNERSHIP_THRESHOLD).then_some(if ownership > 0.0 { Colour::Black } else { Colour::White })
    }
}

/// A square grid of values that covers the board.
#[derive(Clone, Debug, PartialEq)]
pub struct Heatmap {
    /// The number of cells per stone diameter.
    pub samples_per_unit: usize,
    /// The values in row-major order from the bottom left.
    pub values: Vec<f32>,
}

impl Heatmap {
    /// Returns the number of cells in a row.
    pub fn get_side_length(&self) -> usize {
        self.values.len().isqrt()
    }

    pub fn get_value_at(&self, position: Point) -> f32 {
        let index =
            |coordinate: f64| ((coordinate * self.samples_per_unit as f64) as usize).min(self.get_side_length() - 1);
        self.values[index(position.y) * self.get_side_length() + index(position.x)]
    }
}

/// The quality of a move relative to the best move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveGrade {
    Best,
    Good,
    Doubtful,
    Bad,
}

impl MoveGrade {
    /// Returns the relative size of the dot that shows a loss, so that grades do not differ by colour alone.
    pub fn get_dot_scale(self) -> f64 {
        match self {
            MoveGrade::Best | MoveGrade::Good => 0.55,
            MoveGrade::Doubtful => 0.78,
            MoveGrade::Bad => 1.0,
        }
    }
}
