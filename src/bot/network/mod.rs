//! Inference for the networks of both kinds of Go: a residual trunk over the board's cells, and linear heads.
//!
//! `training/trunk.py` defines the same function and writes the weights files. SIMD vectors never pass through a
//! closure in this module, since a closure that is not inlined loses the instruction set.

mod convolution;
mod linear;
mod pooling;
mod quantisation;
mod simd_level;
mod tiling;
mod trunk;
mod weights_file;
mod winograd;

pub use linear::Linear;
pub use pooling::Groups;
#[cfg(feature = "internals")]
pub use pooling::pool_cells;
pub use simd_level::SimdLevel;
pub use trunk::Trunk;
pub use weights_file::WeightsError;
use weights_file::WeightsReader;

/// The number of channels that are processed together. A convolution's channel counts are multiples of it.
const PANEL: usize = 16;

/// A value that starts on a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned<T>(T);

pub struct Network {
    pub trunk: Trunk,
    /// The layers after the trunk, whose meaning depends on the game.
    pub heads: Vec<Linear>,
}

impl Network {
    /// Parses a weights file, for the fastest instruction set of this processor.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        Self::from_bytes_for(bytes, SimdLevel::detect())
    }

    pub fn from_bytes_for(bytes: &[u8], level: SimdLevel) -> Result<Self, WeightsError> {
        let mut reader = WeightsReader::new(bytes)?;
        let input_channel_count = reader.read_channel_count()?;
        let width = reader.read_channel_count()?;
        let block_count = reader.read_count()?;
        let head_count = reader.read_count()?;
        let head_shapes: Vec<_> =
            (0..head_count).map(|_| Ok((reader.read_count()?, reader.read_count()?))).collect::<Result<_, _>>()?;
        let trunk = Trunk::read(&mut reader, input_channel_count, width, block_count, level)?;
        let read_head =
            |(output_count, input_count)| Ok(Linear::new(&reader.read_layer(output_count, input_count)?, level));
        let heads = head_shapes.into_iter().map(read_head).collect::<Result<_, _>>()?;
        reader.finish()?;
        Ok(Self { trunk, heads })
    }
}
