//! Defines the board's only GPU primitive: a triangle or a quad, tagged with its shader.

use arrayvec::ArrayVec;
use macroquad::math::{Rect, Vec2, Vec4};

use crate::scene::paint::Rgba;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderKind {
    Board,
    Shade,
    Stroke,
    Stone,
}

#[derive(Clone, Debug)]
pub struct TriangleFan {
    pub shader: ShaderKind,
    /// The position of each corner, in pixels and in the shader's local coordinates.
    pub corners: ArrayVec<(Vec2, Vec2), 4>,
    /// Shader-specific parameters, which each fragment shader documents.
    pub parameters: Vec4,
    pub colour: Rgba,
}

impl TriangleFan {
    pub fn compute_bounds(&self) -> Rect {
        let pixels = self.corners.iter().map(|&(pixel, _)| pixel);
        let (min, max) = (pixels.clone().fold(Vec2::MAX, Vec2::min), pixels.fold(Vec2::MIN, Vec2::max));
        Rect::new(min.x, min.y, max.x - min.x, max.y - min.y)
    }
}
