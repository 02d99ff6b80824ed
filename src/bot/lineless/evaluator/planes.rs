//! Encodes a position as the network's input. A raster cannot distinguish touching from nearly touching, so links,
//! liberties and eyes are computed from the geometry.

use arrayvec::ArrayVec;
use wide::f32x4;

use crate::bot::compute_bilinear_weights;
use crate::bot::lineless::board::{
    CollectMode, FastBoard, GroupLiberties, Influence, SAMPLES_PER_UNIT, StoneIndex, TOLERANCE,
    find_surrounding_samples,
};
use crate::bot::network::Groups;
use crate::bot::symmetry::Symmetry;
use crate::plane::Point;
use crate::rules::Colour;

/// The number of values per unit cell: eight planes with four samples in the cell, and sixteen with one.
pub const CHANNEL_COUNT: usize = 48;
pub const SAMPLES_PER_CELL: usize = SAMPLES_PER_UNIT * SAMPLES_PER_UNIT;

// The indices of the sampled planes. Where there is one per colour, the mover's comes first.
const PROXIMITY: usize = 0;
const DISTANCE_DIFFERENCE: usize = 2;
const FREE_SPACE: usize = 3;
const LIBERTIES: usize = 4;
const LINKS: usize = 6;
const EYES: usize = 7;
const SAMPLED_PLANE_COUNT: usize = 8;

// The indices of the channels with one value per cell.
const GROUP_FEATURES: usize = SAMPLED_PLANE_COUNT * SAMPLES_PER_CELL;
const GROUP_FEATURE_COUNT: usize = 6;
const ON_BOARD: usize = 44;
const LAST_MOVE: usize = 45;
const KO: usize = 46;
const CAPTURING_MOVE: usize = 47;

#[derive(Clone, Copy, Default)]
pub struct GroupFeatures {
    pub capturing_move: Option<Point>,
    pub shortage: LibertyShortage,
}

/// The reciprocals of two counts of a group's liberties.
#[derive(Clone, Copy, Default)]
pub struct LibertyShortage {
    /// The reciprocal of the number of liberties that are a stone apart.
    pub near: f32,
    /// The reciprocal of the number of liberties of which no stone can block two.
    pub far: f32,
}

impl LibertyShortage {
    pub fn new(liberties: &GroupLiberties) -> Self {
        let [near, far] = [0.99, 1.9].map(|distance| 1.0 / liberties.count_separated(distance).max(1) as f32);
        Self { near, far }
    }
}

/// Maps `stone_count` to the range from 0 to 1.
pub fn encode_stone_count(stone_count: u16) -> f32 {
    f32::from(stone_count) / f32::from(stone_count + 4)
}

pub struct InputPlanes {
    pub size: usize,
    /// The values by row, column and channel.
    pub values: Vec<f32>,
    /// The cell of each stone, by group.
    pub groups: Groups,
    /// The features of each group, indexed by its head.
    pub group_features: Vec<GroupFeatures>,
}

impl InputPlanes {
    pub fn new(board: &FastBoard, mover: Colour) -> Self {
        let size = board.size();
        let mut planes = Self {
            size,
            values: vec![0.0; size * size * CHANNEL_COUNT],
            groups: Groups::default(),
            group_features: vec![GroupFeatures::default(); board.all_stones().len()],
        };
        planes.draw_distances(board, mover);
        for head in board.group_heads() {
            planes.draw_group(board, head, mover);
        }
        for (channel, position) in [(LAST_MOVE, board.recent_moves()[0]), (KO, board.ko())] {
            if let Some(position) = position {
                planes.splat_on_cells(position, channel, &[1.0]);
            }
        }
        planes
    }

    /// Returns the values and the groups of the position's image under `symmetry`.
    pub fn transform(&self, symmetry: Symmetry) -> (Vec<f32>, Groups) {
        let size = self.size;
        let sample_order = map_samples(symmetry.inverse());
        let cells = self.values.as_chunks::<CHANNEL_COUNT>().0;
        let mut images = Vec::with_capacity(cells.len());
        for row in 0..size {
            for column in 0..size {
                let mut cell = cells[symmetry.inverse().map_cell_to_index(column, row, size)];
                for samples in &mut cell.as_chunks_mut::<SAMPLES_PER_CELL>().0[..SAMPLED_PLANE_COUNT] {
                    *samples = sample_order.map(|sample| samples[sample % SAMPLES_PER_CELL]);
                }
                images.push(cell);
            }
        }
        let mut groups = Groups::default();
        for cells in self.groups.iter() {
            groups.push(cells.iter().map(|cell| symmetry.map_cell_to_index(cell % size, cell / size, size)));
        }
        (images.into_flattened(), groups)
    }

    /// Returns the index of a cell's first channel in `values`.
    #[inline]
    fn find_cell_offset(&self, column: usize, row: usize) -> usize {
        (row * self.size + column) * CHANNEL_COUNT
    }

    fn draw_distances(&mut self, board: &FastBoard, mover: Colour) {
        let squared_distances = Influence::<12>::compute_squared_distances(board);
        for row in 0..self.size {
            for column in 0..self.size {
                let samples = find_surrounding_samples(Point::new(column as f64 + 0.5, row as f64 + 0.5), self.size);
                let read_distances = |squared: &[f32]| f32x4::from(samples.map(|sample| squared[sample])).sqrt();
                let own = read_distances(&squared_distances[mover]);
                let other = read_distances(&squared_distances[mover.opponent()]);
                let to_proximity = |distance: f32x4| (f32x4::ONE - distance * (1.0 / 1.2)).fast_max(f32x4::ZERO);
                let difference = (f32x4::HALF * (other - own)).fast_max(-f32x4::ONE).fast_min(f32x4::ONE);
                let free_space = (own.fast_min(other) - 0.7).fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
                let offset = self.find_cell_offset(column, row);
                let planes = self.values[offset..][..CHANNEL_COUNT].as_chunks_mut().0;
                planes[PROXIMITY] = to_proximity(own).to_array();
                planes[PROXIMITY + 1] = to_proximity(other).to_array();
                planes[DISTANCE_DIFFERENCE] = difference.to_array();
                planes[FREE_SPACE] = free_space.to_array();
                self.values[offset + ON_BOARD] = 1.0;
            }
        }
    }

    fn draw_group(&mut self, board: &FastBoard, head: StoneIndex, mover: Colour) {
        let (side, sign) = if board[head].colour == mover { (0, 1.0) } else { (1, -1.0) };
        let liberties = GroupLiberties::new(board, head, CollectMode::All);
        let capturing_move = liberties.find_capturing_move();
        let shortage = LibertyShortage::new(&liberties);
        self.group_features[head] = GroupFeatures { capturing_move, shortage };
        if let Some(position) = capturing_move {
            self.splat_on_cells(position, CAPTURING_MOVE, &[-sign]);
        }
        let mut eye_sum = 0.0;
        for (position, weight) in find_eyes(board, head) {
            self.splat_on_samples(position, EYES, 2.0 * sign * weight);
            eye_sum += weight;
        }
        let features: [f32; GROUP_FEATURE_COUNT] = [
            1.0,
            f32::from(capturing_move.is_some()),
            2.0 * shortage.near,
            shortage.far,
            2.0 * encode_stone_count(board[head].group.stone_count),
            eye_sum.min(3.0) / 2.0,
        ];
        for stone in board.group_stones(head) {
            self.splat_on_cells(stone.at, GROUP_FEATURES + side * GROUP_FEATURE_COUNT, &features);
            for liberty in stone.liberties.iter() {
                self.splat_on_samples(liberty, LIBERTIES + side, 0.5);
            }
            for other in board.find_neighbours(stone.at, 1.0 + TOLERANCE).map(|index| &board[index]) {
                if other.head == head && other.at.total_cmp(&stone.at).is_lt() {
                    self.splat_on_samples(stone.at.midpoint(other.at), LINKS, 2.0 * sign);
                }
            }
        }
        self.groups.push(board.group_stones(head).map(|stone| stone.at.y as usize * self.size + stone.at.x as usize));
    }

    #[inline]
    fn splat_on_samples(&mut self, position: Point, plane: usize, amount: f32) {
        for (column, row, weight) in compute_bilinear_weights(position, SAMPLES_PER_UNIT, SAMPLES_PER_UNIT * self.size)
        {
            let offset = self.find_cell_offset(column / SAMPLES_PER_UNIT, row / SAMPLES_PER_UNIT);
            let sample = row % SAMPLES_PER_UNIT * SAMPLES_PER_UNIT + column % SAMPLES_PER_UNIT;
            self.values[offset + plane * SAMPLES_PER_CELL + sample] += amount * weight;
        }
    }

    #[inline]
    fn splat_on_cells(&mut self, position: Point, first_channel: usize, amounts: &[f32]) {
        for (column, row, weight) in compute_bilinear_weights(position, 1, self.size) {
            let offset = self.find_cell_offset(column, row) + first_channel;
            for (value, amount) in self.values[offset..].iter_mut().zip(amounts) {
                *value += amount * weight;
            }
        }
    }
}

/// Returns the index of each sample's image within its cell.
pub fn map_samples(symmetry: Symmetry) -> [usize; SAMPLES_PER_CELL] {
    std::array::from_fn(|index| {
        symmetry.map_cell_to_index(index % SAMPLES_PER_UNIT, index / SAMPLES_PER_UNIT, SAMPLES_PER_UNIT)
    })
}

/// Returns the group's liberties that only own stones enclose, with weight 1 if one stone fits and 0.5 if about two do.
fn find_eyes(board: &FastBoard, head: StoneIndex) -> ArrayVec<(Point, f32), 8> {
    let mut eyes = ArrayVec::new();
    let mut visited = ArrayVec::<Point, 32>::new();
    for liberty in board.group_stones(head).flat_map(|stone| stone.liberties.iter()) {
        if visited.iter().any(|other| other.is_within(0.99, liberty))
            || board.find_neighbours(liberty, 1.2).any(|index| board[index].colour != board[head].colour)
            || visited.try_push(liberty).is_err()
        {
            continue;
        }
        match board.count_liberties_at(liberty, None) {
            0 => _ = eyes.try_push((liberty, 1.0)),
            1..=3 => _ = eyes.try_push((liberty, 0.5)),
            _ => {}
        }
    }
    eyes
}
