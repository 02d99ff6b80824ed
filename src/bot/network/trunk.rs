//! The residual trunk: a stem convolution, and blocks of one pooling layer and two convolutions.

use std::cell::RefCell;

use super::convolution::Convolution;
use super::pooling::add_pooled;
use super::weights_file::WeightsReader;
use super::winograd::Scratch;
use super::{Groups, Linear, SimdLevel, WeightsError};

/// The last of every `BOARD_POOLING_INTERVAL` blocks pools the whole board. The others pool each group of stones.
const BOARD_POOLING_INTERVAL: usize = 3;

thread_local! {
    /// The convolutions' scratch memory and a block's hidden activations. Memory of this size returns to the operating
    /// system when it is freed, and each evaluation would pay for new pages.
    static BUFFERS: RefCell<(Scratch, Vec<f32>)> = RefCell::default();
}

struct Block {
    pooling: Linear,
    first: Convolution,
    second: Convolution,
}

pub struct Trunk {
    level: SimdLevel,
    input_channel_count: usize,
    width: usize,
    stem: Convolution,
    blocks: Vec<Block>,
}

impl Trunk {
    pub(super) fn read(
        reader: &mut WeightsReader,
        input_channel_count: usize,
        width: usize,
        block_count: usize,
        level: SimdLevel,
    ) -> Result<Self, WeightsError> {
        let stem = Convolution::new(reader.read_layer(width, 9 * input_channel_count)?, level);
        let read_block = |_| {
            Ok(Block {
                pooling: Linear::new(&reader.read_layer(width, 2 * width)?, level),
                first: Convolution::new(reader.read_layer(width, 9 * width)?, level),
                second: Convolution::new(reader.read_layer(width, 9 * width)?, level),
            })
        };
        let blocks = (0..block_count).map(read_block).collect::<Result<_, _>>()?;
        Ok(Self { level, input_channel_count, width, stem, blocks })
    }

    pub fn input_channel_count(&self) -> usize {
        self.input_channel_count
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Evaluates a board of `size` x `size` cells. `planes` and the result are indexed by row, column and channel.
    pub fn compute_output(&self, size: usize, planes: &[f32], groups: &Groups) -> Vec<f32> {
        self.run_layers(size, planes, groups, &mut |_| ())
    }

    /// Returns the fraction of cells on which each unit is positive, by convolution and channel.
    #[cfg(feature = "internals")]
    pub fn measure_activity(&self, size: usize, planes: &[f32], groups: &Groups) -> Vec<Vec<f32>> {
        let mut layers = Vec::new();
        self.run_layers(size, planes, groups, &mut |output| {
            let count_active = |channel| output.chunks(self.width).filter(|cell| cell[channel] > 0.0).count();
            layers.push((0..self.width).map(|channel| count_active(channel) as f32 / (size * size) as f32).collect());
        });
        layers
    }

    /// Calls `inspect` with each convolution's output, and returns the last.
    fn run_layers(&self, size: usize, planes: &[f32], groups: &Groups, inspect: &mut dyn FnMut(&[f32])) -> Vec<f32> {
        assert_eq!(planes.len(), size * size * self.input_channel_count, "wrong length of planes for size {size}");
        let whole_board = Groups::for_whole_board(size * size);
        let mut trunk = vec![0.0; size * size * self.width];
        BUFFERS.with_borrow_mut(|(scratch, hidden)| {
            self.stem.accumulate(size, planes, &mut trunk, scratch);
            inspect(&trunk);
            for (number, block) in (1..).zip(&self.blocks) {
                let pooled = if number % BOARD_POOLING_INTERVAL == 0 { &whole_board } else { groups };
                add_pooled(self.level, &block.pooling, pooled, &mut trunk);
                hidden.clear();
                hidden.resize(trunk.len(), 0.0);
                block.first.accumulate(size, &trunk, hidden, scratch);
                inspect(hidden);
                block.second.accumulate(size, hidden, &mut trunk, scratch);
                inspect(&trunk);
            }
        });
        trunk
    }
}
