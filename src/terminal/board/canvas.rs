//! A raster of 4 x 8 samples per cell, and the selection of the block glyph that best approximates each cell. With
//! eighth and quadrant blocks as well as half blocks, a stone that is five columns wide looks round.

use ratatui::layout::Position;

use super::CellProjection;
use crate::plane::Point;
use crate::scene::paint::Rgba;
use crate::terminal::theme::blend_colours;

const SAMPLE_COLUMN_COUNT: usize = 4;
const SAMPLE_ROW_COUNT: usize = 8;

/// Each glyph with the mask of its foreground samples: four bits per row, from the top left. Every font has the first
/// three glyphs.
const BLOCK_GLYPHS: [(char, u32); 16] = [
    (' ', 0),
    ('▄', 0xffff_0000),
    ('▌', 0x3333_3333),
    ('▁', 0xf000_0000),
    ('▂', 0xff00_0000),
    ('▃', 0xfff0_0000),
    ('▅', 0xffff_f000),
    ('▆', 0xffff_ff00),
    ('▇', 0xffff_fff0),
    ('▎', 0x1111_1111),
    ('▊', 0x7777_7777),
    ('▘', 0x0000_3333),
    ('▝', 0x0000_cccc),
    ('▖', 0x3333_0000),
    ('▗', 0xcccc_0000),
    ('▚', 0xcccc_3333),
];

#[derive(Clone, Copy, PartialEq)]
pub enum BlockGlyphSet {
    Halves,
    All,
}

/// The two-colour approximation of one cell of the raster.
pub struct GlyphMatch {
    pub glyph: char,
    pub foreground: Rgba,
    pub background: Rgba,
    pub dominant_colour: Rgba,
    /// Whether at least 29 of the cell's 32 samples have `dominant_colour`.
    pub is_uniform: bool,
}

pub struct Canvas {
    projection: CellProjection,
    samples: Vec<Rgba>,
}

impl Canvas {
    pub fn new(projection: CellProjection, background: Rgba) -> Self {
        Self {
            projection,
            samples: vec![background; projection.area.area() as usize * SAMPLE_COLUMN_COUNT * SAMPLE_ROW_COUNT],
        }
    }

    /// Blends `colour` over the samples that satisfy `covers`, within the bounding box of `corners` plus `margin`.
    pub fn fill_region(&mut self, corners: &[Point], margin: f64, colour: Rgba, covers: impl Fn(Point) -> bool) {
        let projection = self.projection;
        let samples_per_unit = SAMPLE_COLUMN_COUNT as f64;
        let start = [f64::from(projection.area.x), 2.0 * f64::from(projection.area.y)];
        let limits = [
            (projection.stone_area.left(), projection.stone_area.right()),
            (2 * projection.stone_area.top(), 2 * projection.stone_area.bottom()),
        ];
        let [columns, rows] = [0, 1].map(|axis| {
            let coordinates = || corners.iter().map(|&corner| projection.to_screen(corner)[axis]);
            let min = (coordinates().fold(f64::MAX, f64::min) - margin * projection.scale).max(limits[axis].0.into());
            let max = (coordinates().fold(f64::MIN, f64::max) + margin * projection.scale).min(limits[axis].1.into());
            ((min - start[axis]) * samples_per_unit) as usize..((max - start[axis]) * samples_per_unit).ceil() as usize
        });
        let stride = usize::from(projection.area.width) * SAMPLE_COLUMN_COUNT;
        for row in rows {
            for column in columns.clone() {
                let on_screen = [
                    start[0] + (column as f64 + 0.5) / samples_per_unit,
                    start[1] + (row as f64 + 0.5) / samples_per_unit,
                ];
                if covers(projection.to_board(on_screen)) {
                    let sample = &mut self.samples[row * stride + column];
                    *sample = blend_colours(*sample, colour);
                }
            }
        }
    }

    pub fn fill_disc(&mut self, centre: Point, radius: f64, colour: Rgba) {
        self.fill_region(&[centre], radius, colour, |position| position.is_within(radius, centre));
    }

    pub fn fill_square(&mut self, centre: Point, half_side: f64, colour: Rgba) {
        self.fill_region(&[centre], half_side, colour, |position| {
            (position.x - centre.x).abs().max((position.y - centre.y).abs()) <= half_side
        });
    }

    pub fn match_glyph(&self, cell: Position, blocks: BlockGlyphSet) -> GlyphMatch {
        let colours = self.collect_colour_masks(cell);
        let find_dominant_colour = |mask: u32| {
            let counts = colours.iter().map(|&(colour, samples)| ((samples & mask).count_ones(), colour));
            counts.max_by_key(|&(count, _)| count).unwrap_or((0, colours[0].0))
        };
        let (count, dominant_colour) = find_dominant_colour(u32::MAX);
        let glyph_count = if colours.len() == 1 {
            1
        } else if blocks == BlockGlyphSet::Halves {
            3
        } else {
            BLOCK_GLYPHS.len()
        };
        let count_matching_samples = |&&(_, foreground_mask): &&(char, u32)| {
            find_dominant_colour(foreground_mask).0 + find_dominant_colour(!foreground_mask).0
        };
        // The order is reversed so that a tie selects the earlier, more widely supported glyph.
        let &(glyph, foreground_mask) =
            BLOCK_GLYPHS[..glyph_count].iter().rev().max_by_key(count_matching_samples).unwrap_or(&BLOCK_GLYPHS[0]);
        GlyphMatch {
            glyph,
            foreground: find_dominant_colour(foreground_mask).1,
            background: find_dominant_colour(!foreground_mask).1,
            dominant_colour,
            is_uniform: count >= 29,
        }
    }

    /// Returns each colour in `cell`, with the mask of the samples that have it.
    fn collect_colour_masks(
        &self,
        cell: Position,
    ) -> arrayvec::ArrayVec<(Rgba, u32), { SAMPLE_COLUMN_COUNT * SAMPLE_ROW_COUNT }> {
        let area = self.projection.area;
        let stride = usize::from(area.width) * SAMPLE_COLUMN_COUNT;
        let first_index = usize::from(cell.y - area.y) * SAMPLE_ROW_COUNT * stride
            + usize::from(cell.x - area.x) * SAMPLE_COLUMN_COUNT;
        let mut colours = arrayvec::ArrayVec::new();
        for bit in 0..SAMPLE_COLUMN_COUNT * SAMPLE_ROW_COUNT {
            let sample = self.samples[first_index + bit / SAMPLE_COLUMN_COUNT * stride + bit % SAMPLE_COLUMN_COUNT];
            match colours.iter_mut().find(|(colour, _)| *colour == sample) {
                Some((_, samples)) => *samples |= 1 << bit,
                None => colours.push((sample, 1 << bit)),
            }
        }
        colours
    }
}
