//! Finds a stone's liberties, testing eight neighbours at a time.
//!
//! A neighbour at the offset `n` blocks the directions `u` with `u · n >  n ² / 2`, and an edge blocks a half-plane in
//! the same way. The liberties are the unblocked end points of the blocked arcs, and the unblocked axis directions.

use wide::f32x8;

use super::simd_points::{LANES, SimdPoints, TOLERANCE, iterate_set_bits};
use crate::plane::Point;

/// The object that a liberty touches in addition to its own stone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SecondContact {
    Stone(u16),
    Edge,
    Nothing,
}

/// Calls `on_liberty` with each liberty and its second contact, in which a stone is an index into `neighbours`.
#[inline]
pub fn scan_liberties(
    centre: Point,
    neighbours: &SimdPoints<3>,
    size: usize,
    mut on_liberty: impl FnMut(Point, SecondContact),
) {
    let x = centre.x as f32;
    let y = centre.y as f32;
    let max_coordinate = size as f32 - 0.5;
    let left = 0.5 - x;
    let right = max_coordinate - x;
    let bottom = 0.5 - y;
    let top = max_coordinate - y;
    let mut test_directions =
        |offset_x: f32x8, offset_y: f32x8, is_valid: f32x8, contact: &dyn Fn(usize) -> SecondContact| {
            let splat = f32x8::splat;
            let mut is_free =
                is_valid & offset_x.simd_ge(splat(left - TOLERANCE)) & offset_x.simd_le(splat(right + TOLERANCE));
            is_free &= offset_y.simd_ge(splat(bottom - TOLERANCE)) & offset_y.simd_le(splat(top + TOLERANCE));
            for block in 0..neighbours.block_count() {
                let (dx, dy) = (neighbours.x[block] - splat(x), neighbours.y[block] - splat(y));
                let limits = (dx * dx + dy * dy) * splat(0.5) + splat(TOLERANCE);
                let dx = dx.as_array();
                let dy = dy.as_array();
                let limits = limits.as_array();
                for lane in 0..LANES {
                    is_free &= (offset_x * splat(dx[lane]) + offset_y * splat(dy[lane])).simd_le(splat(limits[lane]));
                }
            }
            for lane in iterate_set_bits(is_free.to_bitmask().into()) {
                let liberty = centre.translate(offset_x.as_array()[lane].into(), offset_y.as_array()[lane].into());
                on_liberty(liberty, contact(lane));
            }
        };
    for block in 0..neighbours.block_count() {
        let (dx, dy) = (neighbours.x[block] - f32x8::splat(x), neighbours.y[block] - f32x8::splat(y));
        let squared = dx * dx + dy * dy;
        let is_pair = squared.simd_lt(f32x8::splat(4.0 - 4.0 * TOLERANCE));
        let normal_scale = (f32x8::ONE / squared - f32x8::splat(0.25)).sqrt() & is_pair;
        let (midpoint_x, midpoint_y) = (dx * f32x8::HALF, dy * f32x8::HALF);
        let is_near = squared.simd_lt(f32x8::splat(4.0 + 4.0 * TOLERANCE));
        test_directions(midpoint_x - dy * normal_scale, midpoint_y + dx * normal_scale, is_near, &|lane| {
            SecondContact::Stone((block * LANES + lane) as u16)
        });
        test_directions(midpoint_x + dy * normal_scale, midpoint_y - dx * normal_scale, is_pair, &|lane| {
            SecondContact::Stone((block * LANES + lane) as u16)
        });
    }
    // The lanes are two contacts with the nearer vertical edge, two with the nearer horizontal edge, and the four axes.
    let edge_x = if -left < right { left } else { right };
    let edge_y = if -bottom < top { bottom } else { top };
    let complement = |offset: f32| (1.0 - offset * offset).sqrt();
    let offset_x = f32x8::from([edge_x, edge_x, complement(edge_y), -complement(edge_y), 1.0, -1.0, 0.0, 0.0]);
    let offset_y = f32x8::from([complement(edge_x), -complement(edge_x), edge_y, edge_y, 0.0, 0.0, 1.0, -1.0]);
    test_directions(offset_x, offset_y, offset_x.simd_eq(offset_x), &|lane| {
        if lane < 4 { SecondContact::Edge } else { SecondContact::Nothing }
    });
}
