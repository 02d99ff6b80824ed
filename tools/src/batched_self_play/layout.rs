//! The binary layout of evaluation requests and training records, which `training/plane/layout.py` decodes.
//!
//! A request is the input planes, each group's first index, and each stone's cell. A record is a request, the
//! candidates with their targets, the ownership target, and the targets of the pass, the lead and the result.

use half::f16;
use half::slice::HalfFloatSliceExt;
use lineless::internals::bot::lineless::evaluator::move_features::MOVE_FEATURE_COUNT;
use lineless::internals::bot::lineless::evaluator::planes::{CHANNEL_COUNT, InputPlanes, SAMPLES_PER_CELL};
use lineless::internals::plane::Point;

/// The maximum number of placements in a record.
pub const CANDIDATE_COUNT: usize = 40;

/// A candidate is its features, `x`, `y` and its target probability.
const CANDIDATE_LENGTH: usize = MOVE_FEATURE_COUNT + 3;

/// Lengths are multiples of this number of words, which aligns each row for the GPU.
const ALIGNMENT: usize = 8;

pub type MoveFeatures = [f32; MOVE_FEATURE_COUNT];

/// Offsets and lengths in 16-bit words.
#[derive(Clone, Copy)]
pub struct Layout {
    cell_count: usize,
    group_capacity: usize,
    pub request_length: usize,
    ownership_offset: usize,
    scalars_offset: usize,
    pub record_length: usize,
}

impl Layout {
    pub fn new(size: usize) -> Self {
        let cell_count = size * size;
        let group_capacity = cell_count / 3 + 8;
        let request_length = (cell_count * CHANNEL_COUNT + group_capacity + 1 + cell_count).next_multiple_of(ALIGNMENT);
        let ownership_offset = request_length + CANDIDATE_COUNT * CANDIDATE_LENGTH;
        let scalars_offset = ownership_offset + SAMPLES_PER_CELL * cell_count;
        let record_length = (scalars_offset + 3).next_multiple_of(ALIGNMENT);
        Self { cell_count, group_capacity, request_length, ownership_offset, scalars_offset, record_length }
    }

    /// Encodes `planes`. Groups and stones beyond the capacities are omitted, and thus not pooled.
    pub fn write_request(&self, request: &mut [f16], planes: &InputPlanes) {
        let (values, indices) = request.split_at_mut(planes.values.len());
        values.convert_from_f32_slice(&planes.values);
        let (offsets, stone_cells) = indices.split_at_mut(self.group_capacity + 1);
        let mut groups = planes.groups.iter();
        let mut stone_count = 0;
        for offset in offsets {
            *offset = f16::from_bits(stone_count.min(self.cell_count) as u16);
            stone_count += groups.next().map_or(0, <[_]>::len);
        }
        for (word, &cell) in stone_cells[..self.cell_count].iter_mut().zip(planes.groups.iter().flatten()) {
            *word = f16::from_bits(cell as u16);
        }
    }

    /// Returns a record that starts with `request`. Its other words are -1, which marks an absent candidate.
    pub fn create_record(&self, request: &[f16]) -> Vec<f16> {
        let mut record = vec![f16::NEG_ONE; self.record_length];
        record[..self.request_length].copy_from_slice(request);
        record
    }

    pub fn write_candidate(
        &self,
        record: &mut [f16],
        index: usize,
        position: Point,
        features: &MoveFeatures,
        target: f32,
    ) {
        let words = &mut record[self.request_length + index * CANDIDATE_LENGTH..][..CANDIDATE_LENGTH];
        words[..MOVE_FEATURE_COUNT].convert_from_f32_slice(features);
        words[MOVE_FEATURE_COUNT..].convert_from_f32_slice(&[position.x as f32, position.y as f32, target]);
    }

    pub fn write_pass_target(&self, record: &mut [f16], probability: f32) {
        record[self.scalars_offset] = f16::from_f32(probability);
    }

    /// Writes the value targets, which are from the mover's side.
    pub fn write_values(&self, record: &mut [f16], ownership: &[f32], lead: f32, result: f32) {
        record[self.ownership_offset..self.scalars_offset].convert_from_f32_slice(ownership);
        record[self.scalars_offset + 1..][..2].convert_from_f32_slice(&[lead, result]);
    }
}
