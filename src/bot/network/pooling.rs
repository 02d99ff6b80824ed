//! Pooling over groups of cells. A chain of stones can be longer than the convolutions' receptive field, and lives or
//! dies as a whole.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::{Linear, PANEL, SimdLevel};

/// Lists of row-major cell indices. A cell may occur more than once.
#[derive(Clone, Default)]
pub struct Groups {
    cells: Vec<usize>,
    /// The end of each group in `cells`.
    ends: Vec<usize>,
}

impl Groups {
    /// Appends a group, which must not be empty.
    pub fn push(&mut self, cells: impl IntoIterator<Item = usize>) {
        self.cells.extend(cells);
        self.ends.push(self.cells.len());
    }

    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.cells[start..end])
    }

    /// Returns one group with all of `cell_count` cells.
    pub(super) fn for_whole_board(cell_count: usize) -> Self {
        Self { cells: (0..cell_count).collect(), ends: vec![cell_count] }
    }
}

/// Returns the mean of each of the `width` channels over all cells, followed by each channel's maximum.
#[cfg(feature = "internals")]
pub fn pool_cells(activations: &[f32], width: usize) -> Vec<f32> {
    let groups = Groups::for_whole_board(activations.len() / width);
    dispatch!(SimdLevel::detect().0, simd => gather_statistics(simd, activations, width, &groups))
}

/// Applies `layer` to each group's mean and maximum, and adds the result to the group's cells.
pub(super) fn add_pooled(level: SimdLevel, layer: &Linear, groups: &Groups, activations: &mut [f32]) {
    let (width, _) = layer.shape();
    let updates = layer.apply(&dispatch!(level.0, simd => gather_statistics(simd, activations, width, groups)));
    dispatch!(level.0, simd => scatter_updates(simd, activations, width, groups, &updates));
}

/// Returns each group's means and then its maxima. `activations` must not be negative.
#[inline(always)]
fn gather_statistics<S: Simd>(simd: S, activations: &[f32], width: usize, groups: &Groups) -> Vec<f32> {
    let mut statistics = vec![0.0; 2 * width * groups.ends.len()];
    for (cells, statistics) in groups.iter().zip(statistics.chunks_exact_mut(2 * width)) {
        for channel in (0..width).step_by(PANEL) {
            let mut sum = f32x16::splat(simd, 0.0);
            let mut max = sum;
            for cell in cells {
                let values = f32x16::from_slice(simd, &activations[cell * width + channel..][..PANEL]);
                sum += values;
                max = max.max(values);
            }
            (sum * (1.0 / cells.len() as f32)).store_slice(&mut statistics[channel..][..PANEL]);
            max.store_slice(&mut statistics[width + channel..][..PANEL]);
        }
    }
    statistics
}

#[inline(always)]
fn scatter_updates<S: Simd>(simd: S, activations: &mut [f32], width: usize, groups: &Groups, updates: &[f32]) {
    for (cells, update) in groups.iter().zip(updates.chunks_exact(width)) {
        for cell in cells {
            let panels = activations[cell * width..][..width].as_chunks_mut::<PANEL>().0;
            for (values, update) in panels.iter_mut().zip(update.as_chunks::<PANEL>().0) {
                (f32x16::load_array_ref(simd, values) + f32x16::load_array_ref(simd, update)).store_array(values);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pool_cells_returns_means_and_then_maxima() {
        let activations = [[1.0; PANEL], [5.0; PANEL], [0.0; PANEL], [2.0; PANEL]];
        assert_eq!(pool_cells(activations.as_flattened(), PANEL), [[2.0; PANEL], [5.0; PANEL]].as_flattened());
    }
}
