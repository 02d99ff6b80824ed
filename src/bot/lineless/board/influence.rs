//! Distances to each colour's nearest stone on a grid of samples, which approximate the area count.

use super::{FastBoard, StoneIndex};
use crate::bot::BoardMap;
use crate::plane::Point;
use crate::rules::{Colour, PerColour};

/// The number of samples per stone diameter.
pub const SAMPLES_PER_UNIT: usize = 2;
pub const SAMPLE_AREA: f32 = 1.0 / (SAMPLES_PER_UNIT * SAMPLES_PER_UNIT) as f32;

/// The number of samples beyond each edge, so that the window around any stone is in bounds.
const BORDER: usize = 6;

/// Each colour's nearest stone at every sample, within a window of `WIDTH` samples.
pub struct Influence<const WIDTH: usize> {
    size: usize,
    /// The squared distances, limited to `MAX_DISTANCE_SQUARED`.
    distances: PerColour<Vec<f32>>,
    nearest: PerColour<Vec<u32>>,
}

/// The influence at the end of a game, when every point is near a stone and a small window suffices.
pub type FinalInfluence = Influence<8>;

/// Returns a colour's ownership of a sample, from -1 to 1. The slope smooths a boundary over one sample's width.
#[inline]
fn compute_fraction(own: f32, other: f32) -> f32 {
    (other - own).clamp(-1.0, 1.0)
}

fn compute_stride(size: usize) -> usize {
    size * SAMPLES_PER_UNIT + 2 * BORDER
}

/// Returns the number of samples of a board, including those beyond its edges.
pub fn count_samples(size: usize) -> usize {
    compute_stride(size).pow(2)
}

#[inline]
fn find_sample(position: Point, size: usize) -> usize {
    let to_index = |coordinate: f64| (coordinate * SAMPLES_PER_UNIT as f64) as u32 as usize + BORDER;
    to_index(position.y) * compute_stride(size) + to_index(position.x)
}

/// Returns the indices of the four samples around `position`.
#[inline]
pub fn find_surrounding_samples(position: Point, size: usize) -> [usize; 4] {
    let half = 0.5 / SAMPLES_PER_UNIT as f64;
    let first = find_sample(position.translate(-half, -half), size);
    [first, first + 1, first + compute_stride(size), first + compute_stride(size) + 1]
}

/// Returns the indices of the samples that are on the board.
#[inline]
pub fn iterate_samples(size: usize) -> impl Iterator<Item = usize> {
    let range = BORDER..BORDER + size * SAMPLES_PER_UNIT;
    range.clone().flat_map(move |row| range.clone().map(move |column| row * compute_stride(size) + column))
}

impl<const WIDTH: usize> Influence<WIDTH> {
    const MAX_DISTANCE_SQUARED: f32 = ((WIDTH * WIDTH) as f32) * SAMPLE_AREA / 4.0;

    pub fn new(board: &FastBoard) -> Self {
        let size = board.size();
        let mut distances = PerColour::from_fn(|_| vec![Self::MAX_DISTANCE_SQUARED; count_samples(size)]);
        let mut nearest = PerColour::from_fn(|_| vec![u32::MAX; count_samples(size)]);
        for (index, stone) in board.all_stones().iter().enumerate().filter(|(_, stone)| stone.is_on_board) {
            for (start, row) in Self::iterate_window(stone.at, size) {
                let current = distances[stone.colour][start..][..WIDTH].iter_mut();
                for ((current, nearest), distance) in current.zip(&mut nearest[stone.colour][start..][..WIDTH]).zip(row)
                {
                    let mask = u32::from(distance < *current).wrapping_neg();
                    *nearest = index as u32 & mask | *nearest & !mask;
                    *current = if distance < *current { distance } else { *current };
                }
            }
        }
        Self { size, distances, nearest }
    }

    /// Computes only the squared distances, in half the time of `new`.
    pub fn compute_squared_distances(board: &FastBoard) -> PerColour<Vec<f32>> {
        let mut distances = PerColour::from_fn(|_| vec![Self::MAX_DISTANCE_SQUARED; count_samples(board.size())]);
        for stone in board.stones() {
            let distances = &mut distances[stone.colour][..];
            for (start, row) in Self::iterate_window(stone.at, board.size()) {
                let current: &mut [f32; WIDTH] =
                    distances[start..].first_chunk_mut().expect("the border is wide enough");
                *current =
                    std::array::from_fn(
                        |offset| if row[offset] < current[offset] { row[offset] } else { current[offset] },
                    );
            }
        }
        distances
    }

    /// Returns each row of the window around `position`: its first sample's index, and the squared distances along it.
    #[inline]
    fn iterate_window(position: Point, size: usize) -> impl Iterator<Item = (usize, [f32; WIDTH])> {
        let compute_axis = |coordinate: f64| {
            let scaled = coordinate as f32 * SAMPLES_PER_UNIT as f32 + BORDER as f32;
            let first = (scaled + 0.5) as usize - WIDTH / 2;
            let squares: [f32; WIDTH] =
                std::array::from_fn(|offset| ((first + offset) as f32 + 0.5 - scaled).powi(2) * SAMPLE_AREA);
            (first, squares)
        };
        let (left, x_squares) = compute_axis(position.x);
        let (bottom, y_squares) = compute_axis(position.y);
        (0..WIDTH).map(move |row| {
            ((bottom + row) * compute_stride(size) + left, x_squares.map(|square| square + y_squares[row]))
        })
    }

    /// Returns the ownership of `sample`, from -1 for White to 1 for Black.
    #[inline]
    pub fn get_black_ownership(&self, sample: usize) -> f32 {
        compute_fraction(self.distances.black[sample], self.distances.white[sample])
    }

    /// Returns Black's ownership of every sample on the board.
    #[cfg_attr(not(feature = "internals"), allow(dead_code, reason = "only the self-play tool calls it"))]
    pub fn to_map(&self) -> BoardMap {
        let values = iterate_samples(self.size).map(|sample| self.get_black_ownership(sample)).collect();
        BoardMap { samples_per_unit: SAMPLES_PER_UNIT, side_length: SAMPLES_PER_UNIT * self.size, values }
    }

    /// Returns the lead of `colour` before komi.
    #[cfg_attr(not(feature = "internals"), allow(dead_code, reason = "only the self-play tool calls it"))]
    pub fn compute_lead(&self, colour: Colour) -> f32 {
        let own = &self.distances[colour];
        let other = &self.distances[colour.opponent()];
        iterate_samples(self.size).map(|sample| compute_fraction(own[sample], other[sample])).sum::<f32>() * SAMPLE_AREA
    }

    /// Returns the nearest stone of `colour`, and the fraction of `sample` that it owns.
    #[inline]
    pub fn get_nearest_stone(&self, colour: Colour, sample: usize) -> Option<(StoneIndex, f32)> {
        let index = self.nearest[colour][sample];
        let weight = Self::compute_weight(self.distances[colour][sample], self.distances[colour.opponent()][sample]);
        (index != u32::MAX).then_some((index as StoneIndex, weight))
    }

    /// Returns the owned fraction of a sample, which decreases to 0 towards the window's boundary.
    #[inline]
    fn compute_weight(own: f32, other: f32) -> f32 {
        (1.0 + compute_fraction(own, other))
            * 0.5
            * ((Self::MAX_DISTANCE_SQUARED - own) * (2.0 / Self::MAX_DISTANCE_SQUARED)).min(1.0)
    }

    #[inline]
    pub fn get_distance_squared(&self, colour: Colour, position: Point) -> f32 {
        self.distances[colour][find_sample(position, self.size)]
    }

    /// Returns the weighted areas that a new stone at `position` adds to `colour` and removes from the opponent.
    pub fn compute_area_change(
        &self,
        colour: Colour,
        position: Point,
        own_weights: &[f32],
        other_weights: &[f32],
    ) -> (f32, f32) {
        let (mut added, mut taken) = ([0.0; WIDTH], [0.0; WIDTH]);
        for (start, row) in Self::iterate_window(position, self.size) {
            let [own, other, own_weights, other_weights] =
                [&self.distances[colour][..], &self.distances[colour.opponent()], own_weights, other_weights]
                    .map(|samples| &samples[start..][..WIDTH]);
            for offset in 0..WIDTH {
                let own = own[offset];
                let other = other[offset];
                let new = if row[offset] < own { row[offset] } else { own };
                added[offset] +=
                    (Self::compute_weight(new, other) - Self::compute_weight(own, other)) * own_weights[offset];
                taken[offset] +=
                    (Self::compute_weight(other, own) - Self::compute_weight(other, new)) * other_weights[offset];
            }
        }
        (added.iter().sum::<f32>() * SAMPLE_AREA, taken.iter().sum::<f32>() * SAMPLE_AREA)
    }
}
