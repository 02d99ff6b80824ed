//! Finds the dirty rectangles between two renderings of an area, so that only those are redrawn.

use std::hash::{DefaultHasher, Hasher};

use macroquad::math::{Rect, UVec2, Vec2};

use super::fan::TriangleFan;

/// The side of a tile, in pixels.
const TILE_SIZE: f32 = 16.0;
/// Each dirty rectangle costs one draw call per shader, so more rectangles than this are merged into one.
const MAX_DIRTY_RECTS: usize = 8;

/// An order-dependent hash, for each tile of `area`, of the fans that overlap the tile.
pub struct TileHashes {
    area: Rect,
    tile_counts: UVec2,
    hashes: Vec<u64>,
}

impl TileHashes {
    pub fn from_fans(fans: &[TriangleFan], area: Rect) -> Self {
        let tile_counts = (area.size() / TILE_SIZE).ceil().as_uvec2().max(UVec2::ONE);
        let mut hashes = vec![0u64; (tile_counts.x * tile_counts.y) as usize];
        let get_tile = |pixel: Vec2| ((pixel - area.point()) / TILE_SIZE).as_uvec2().min(tile_counts - 1);
        for fan in fans {
            let bounds = fan.compute_bounds();
            let hash = hash_fan(fan);
            let first = get_tile(bounds.point());
            let last = get_tile(bounds.point() + bounds.size());
            for row in first.y..=last.y {
                for tile_hash in
                    &mut hashes[(row * tile_counts.x + first.x) as usize..=(row * tile_counts.x + last.x) as usize]
                {
                    // Multiplying by an odd factor is invertible, and makes the hash depend on the order.
                    *tile_hash = tile_hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(hash);
                }
            }
        }
        Self { area, tile_counts, hashes }
    }

    /// Returns at most `MAX_DIRTY_RECTS` rectangles that cover all differences from `previous`, which has the same
    /// area.
    pub fn find_dirty_rects(&self, previous: &Self) -> Vec<Rect> {
        let mut dirty_rects: Vec<Rect> = Vec::new();
        for (index, _) in (0..).zip(self.hashes.iter().zip(&previous.hashes)).filter(|(_, (new, old))| new != old) {
            let corner = self.area.point()
                + TILE_SIZE * UVec2::new(index % self.tile_counts.x, index / self.tile_counts.x).as_vec2();
            let mut dirty_rect = Rect::new(corner.x, corner.y, TILE_SIZE, TILE_SIZE);
            while let Some(overlap_index) = dirty_rects.iter().position(|other| other.overlaps(&dirty_rect)) {
                dirty_rect = dirty_rect.combine_with(dirty_rects.swap_remove(overlap_index));
            }
            dirty_rects.push(dirty_rect);
        }
        if dirty_rects.len() > MAX_DIRTY_RECTS {
            dirty_rects = Vec::from_iter(dirty_rects.into_iter().reduce(Rect::combine_with));
        }
        dirty_rects
    }
}

fn hash_fan(fan: &TriangleFan) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut words = [[0; 4]; 21];
    let corners = fan.corners.iter().flat_map(|(pixel, local)| [pixel.x, pixel.y, local.x, local.y]);
    let float_words = fan.parameters.to_array().into_iter().chain(corners).map(f32::to_ne_bytes);
    for (slot, word) in words.iter_mut().zip([fan.colour.0].into_iter().chain(float_words)) {
        *slot = word;
    }
    hasher.write(words.as_flattened());
    hasher.write_u8(fan.shader as u8);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use macroquad::math::{Vec4, vec2};

    use super::super::fan::ShaderKind;
    use super::*;
    use crate::scene::paint::Rgba;

    const AREA: Rect = Rect::new(64.0, 0.0, 700.0, 700.0);

    fn make_triangle(x: f32, y: f32, rgb: u32) -> TriangleFan {
        let corners = [vec2(x, y), vec2(x + 8.0, y), vec2(x, y + 8.0)].map(|pixel| (pixel, Vec2::ZERO));
        TriangleFan {
            shader: ShaderKind::Stroke,
            corners: corners.into_iter().collect(),
            parameters: Vec4::ZERO,
            colour: Rgba::from_hex(rgb),
        }
    }

    fn diff_fans(before: &[TriangleFan], after: &[TriangleFan]) -> Vec<Rect> {
        TileHashes::from_fans(after, AREA).find_dirty_rects(&TileHashes::from_fans(before, AREA))
    }

    #[test]
    fn dirty_rects_cover_only_added_and_removed_fans() {
        let unchanged = make_triangle(300.0, 300.0, 0);
        let removed = make_triangle(66.0, 2.0, 0);
        let added = make_triangle(636.0, 642.0, 0);
        assert_eq!(diff_fans(&[unchanged.clone(), removed.clone()], &[unchanged.clone(), removed.clone()]), []);
        assert_eq!(
            diff_fans(&[unchanged.clone(), removed], &[unchanged, added]),
            [Rect::new(64.0, 0.0, 16.0, 16.0), Rect::new(624.0, 640.0, 32.0, 16.0)]
        );
    }

    #[test]
    fn changed_colour_or_order_marks_tile_dirty() {
        let black = make_triangle(66.0, 2.0, 0);
        let white = make_triangle(66.0, 2.0, 0xffffff);
        let tile = Rect::new(64.0, 0.0, 16.0, 16.0);
        assert_eq!(diff_fans(std::slice::from_ref(&black), std::slice::from_ref(&white)), [tile]);
        assert_eq!(diff_fans(&[black.clone(), white.clone()], &[white, black]), [tile]);
    }

    #[test]
    fn excess_dirty_rects_are_merged_and_clamped_to_area() {
        let triangles: Vec<_> = (-2..20).map(|step| make_triangle(66.0 + 48.0 * step as f32, 2.0, 0)).collect();
        assert_eq!(diff_fans(&[], &triangles), [Rect::new(64.0, 0.0, 704.0, 16.0)]);
    }
}
