//! Parses a weights file.
//!
//! The file is [`MAGIC`]; the input channel count, width, block count and head count; each head's output and input
//! counts; and then each layer's weights and biases. Counts are little-endian `u32`, and values are `f32`.

use super::PANEL;

const MAGIC: &[u8; 4] = b"LLN2";

/// The accumulators of a convolution with more channels could overflow.
const MAX_CHANNEL_COUNT: usize = 512;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum WeightsError {
    #[error("not a weights file: it does not start with `LLN2`")]
    WrongMagic,
    #[error("the weights file is shorter than its header declares")]
    Truncated,
    #[error("the weights file has {byte_count} bytes after its last layer")]
    TrailingBytes { byte_count: usize },
    #[error("the header of the weights file has a count of 0")]
    ZeroCount,
    #[error("expected a channel count that is a multiple of {PANEL} up to {MAX_CHANNEL_COUNT}, found {channel_count}")]
    InvalidChannelCount { channel_count: usize },
    #[error("the weights file has the inputs or heads of another game's network")]
    WrongGame,
}

/// One layer's parameters. `weights` is indexed by output and then input.
pub struct LayerWeights {
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

pub struct WeightsReader<'a> {
    remaining: &'a [u8],
}

impl<'a> WeightsReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, WeightsError> {
        Ok(Self { remaining: bytes.strip_prefix(MAGIC).ok_or(WeightsError::WrongMagic)? })
    }

    fn read_words(&mut self, count: usize) -> Result<&'a [[u8; 4]], WeightsError> {
        Ok(self.remaining.split_off(..count.saturating_mul(4)).ok_or(WeightsError::Truncated)?.as_chunks().0)
    }

    pub fn read_count(&mut self) -> Result<usize, WeightsError> {
        match u32::from_le_bytes(self.read_words(1)?[0]) {
            0 => Err(WeightsError::ZeroCount),
            count => Ok(count as usize),
        }
    }

    pub fn read_channel_count(&mut self) -> Result<usize, WeightsError> {
        let channel_count = self.read_count()?;
        if !channel_count.is_multiple_of(PANEL) || channel_count > MAX_CHANNEL_COUNT {
            return Err(WeightsError::InvalidChannelCount { channel_count });
        }
        Ok(channel_count)
    }

    fn read_values(&mut self, count: usize) -> Result<Vec<f32>, WeightsError> {
        Ok(self.read_words(count)?.iter().map(|&word| f32::from_le_bytes(word)).collect())
    }

    pub fn read_layer(&mut self, output_count: usize, input_count: usize) -> Result<LayerWeights, WeightsError> {
        let weights = self.read_values(output_count.saturating_mul(input_count))?;
        Ok(LayerWeights { weights, biases: self.read_values(output_count)? })
    }

    pub fn finish(self) -> Result<(), WeightsError> {
        match self.remaining.len() {
            0 => Ok(()),
            byte_count => Err(WeightsError::TrailingBytes { byte_count }),
        }
    }
}
