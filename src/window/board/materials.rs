//! Loads the board's shaders and submits draw calls to them.

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

use super::PixelProjection;
use super::fan::{ShaderKind, TriangleFan};
use crate::plane::Point;
use crate::rules::Surface;
use crate::scene::StaticLayer;
use crate::scene::paint::{self, Rgba, palette};

pub struct Materials {
    copy: Material,
    board: Material,
    shade: Material,
    stroke: Material,
    stone: Material,
}

impl Materials {
    pub fn load_shaders() -> Result<Self, macroquad::Error> {
        let make_field_uniform = || UniformDesc::new("Field", UniformType::Float4);
        let make_vec3_uniform = |name| UniformDesc::new(name, UniformType::Float3);
        let board_uniforms = vec![
            make_field_uniform(),
            make_vec3_uniform("Style"),
            make_vec3_uniform("FieldColour"),
            make_vec3_uniform("RimColour"),
        ];
        Ok(Self {
            copy: compile_material(include_str!("shaders/copy.frag"), PipelineParams::default(), Vec::new())?,
            board: compile_material(include_str!("shaders/board.frag"), PipelineParams::default(), board_uniforms)?,
            shade: compile_material(
                include_str!("shaders/shade.frag"),
                make_blend_params(),
                vec![make_field_uniform()],
            )?,
            stroke: compile_material(include_str!("shaders/stroke.frag"), make_blend_params(), Vec::new())?,
            stone: compile_material(include_str!("shaders/stone.frag"), make_blend_params(), Vec::new())?,
        })
    }

    /// Sets the uniforms that describe the board, for subsequent draws with the board and shade shaders.
    pub fn set_board_uniforms(&self, projection: &PixelProjection, &StaticLayer { surface, size, .. }: &StaticLayer) {
        let [top_left, bottom_right] =
            [Point::new(0.0, size as f64), Point::new(size as f64, 0.0)].map(|position| projection.to_pixel(position));
        let field = vec4(top_left.x, top_left.y, bottom_right.x, bottom_right.y);
        let to_rgb = |Rgba([red, green, blue, _])| vec3(red.into(), green.into(), blue.into()) / 255.0;
        let margin = projection.to_pixel_length(paint::compute_margin(surface, size));
        self.shade.set_uniform("Field", field);
        self.board.set_uniform("Field", field);
        self.board
            .set_uniform("Style", vec3(margin, (surface != Surface::Lines).into(), (surface == Surface::Felt).into()));
        self.board.set_uniform("FieldColour", to_rgb(palette::get_surface_colour(surface)));
        self.board.set_uniform("RimColour", to_rgb(palette::get_border_colour(surface)));
    }

    /// Draws `fans` in order. `empty_board` is required if any fan uses the shade shader, which tints that texture.
    pub fn draw_fans<'a>(&self, fans: impl IntoIterator<Item = &'a TriangleFan>, empty_board: Option<&Texture2D>) {
        // The mesh is reused for every fan; macroquad batches the draw calls.
        let mut mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        let mut current_shader = None;
        for &TriangleFan { shader, ref corners, parameters: normal, colour: Rgba(color) } in fans {
            if current_shader.replace(shader) != Some(shader) {
                mesh.texture = empty_board.filter(|_| shader == ShaderKind::Shade).cloned();
                gl_use_material(match shader {
                    ShaderKind::Board => &self.board,
                    ShaderKind::Shade => &self.shade,
                    ShaderKind::Stroke => &self.stroke,
                    ShaderKind::Stone => &self.stone,
                });
            }
            mesh.vertices.clear();
            mesh.vertices.extend(corners.iter().map(|&(position, uv)| Vertex {
                position: position.extend(0.0),
                uv,
                color,
                normal,
            }));
            mesh.indices.clear();
            mesh.indices.extend((2..corners.len() as u16).flat_map(|last| [0, last - 1, last]));
            draw_mesh(&mesh);
        }
    }

    /// Copies `texture` to `area` without blending.
    pub fn blit_texture(&self, texture: &Texture2D, area: Rect) {
        gl_use_material(&self.copy);
        let params = DrawTextureParams { dest_size: Some(area.size()), ..DrawTextureParams::default() };
        draw_texture_ex(texture, area.x, area.y, WHITE, params);
    }
}

fn compile_material(
    fragment: &str,
    pipeline_params: PipelineParams,
    uniforms: Vec<UniformDesc>,
) -> Result<Material, macroquad::Error> {
    let source = ShaderSource::Glsl { vertex: include_str!("shaders/shape.vert"), fragment };
    load_material(source, MaterialParams { pipeline_params, uniforms, textures: Vec::new() })
}

/// Returns pipeline parameters for source-over blending, which keeps an opaque target opaque.
fn make_blend_params() -> PipelineParams {
    let make_blend_state = |source_factor| {
        Some(BlendState::new(Equation::Add, source_factor, BlendFactor::OneMinusValue(BlendValue::SourceAlpha)))
    };
    PipelineParams {
        color_blend: make_blend_state(BlendFactor::Value(BlendValue::SourceAlpha)),
        alpha_blend: make_blend_state(BlendFactor::One),
        ..PipelineParams::default()
    }
}
