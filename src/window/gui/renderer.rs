//! Draws egui's meshes with miniquad.

use std::collections::HashMap;

use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Mesh, Primitive};
use egui::{Rect, TexturesDelta};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType, BufferUsage, Equation,
    PassAction, Pipeline, PipelineParams, RawId, RenderingBackend, ShaderError, ShaderMeta, ShaderSource, TextureId,
    UniformBlockLayout, UniformDesc, UniformType, UniformsSource, VertexAttribute, VertexFormat,
};

use crate::window::layout::WindowLayout;

pub struct Renderer {
    pipeline: Pipeline,
    vertex_buffer: StreamBuffer,
    index_buffer: StreamBuffer,
    /// The textures that egui manages, such as the font atlas.
    textures: HashMap<egui::TextureId, TextureId>,
}

impl Renderer {
    pub fn new(graphics: &mut dyn RenderingBackend) -> Result<Self, ShaderError> {
        let source = ShaderSource::Glsl { vertex: include_str!("mesh.vert"), fragment: include_str!("mesh.frag") };
        let uniforms = UniformBlockLayout { uniforms: vec![UniformDesc::new("WindowSize", UniformType::Float2)] };
        let shader = graphics.new_shader(source, ShaderMeta { uniforms, images: vec!["Texture".into()] })?;
        // These are the fields of `egui::epaint::Vertex`, in order.
        let attributes = [
            VertexAttribute::new("position", VertexFormat::Float2),
            VertexAttribute::new("texcoord", VertexFormat::Float2),
            VertexAttribute::new("color0", VertexFormat::Byte4),
        ];
        // Egui's colours have premultiplied alpha.
        let blend =
            BlendState::new(Equation::Add, BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
        let params = PipelineParams { color_blend: Some(blend), ..PipelineParams::default() };
        Ok(Self {
            pipeline: graphics.new_pipeline(&[BufferLayout::default()], &attributes, shader, params),
            vertex_buffer: StreamBuffer { buffer_type: BufferType::VertexBuffer, id: None },
            index_buffer: StreamBuffer { buffer_type: BufferType::IndexBuffer, id: None },
            textures: HashMap::new(),
        })
    }

    /// Draws `primitives` over the contents of the window.
    pub fn render(
        &mut self,
        graphics: &mut dyn RenderingBackend,
        layout: &WindowLayout,
        primitives: &[ClippedPrimitive],
        mut textures_delta: TexturesDelta,
    ) {
        for (id, deltas) in textures_delta.set.drain() {
            for delta in deltas {
                self.update_texture(graphics, id, &delta);
            }
        }
        graphics.begin_default_pass(PassAction::Nothing);
        graphics.apply_pipeline(&self.pipeline);
        graphics.apply_uniforms(UniformsSource::table(&(layout.window.size() / layout.scale).to_array()));
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            if let Primitive::Mesh(mesh) = primitive {
                let [left, bottom, width, height] = compute_scissor_rect(*clip_rect, layout);
                graphics.apply_scissor_rect(left, bottom, width, height);
                self.draw_mesh(graphics, mesh);
            }
        }
        graphics.end_render_pass();
        for texture in textures_delta.free.drain().filter_map(|id| self.textures.remove(&id)) {
            graphics.delete_texture(texture);
        }
        // This clears miniquad's cache of bindings, which may name a deleted texture.
        graphics.commit_frame();
    }

    fn update_texture(&mut self, graphics: &mut dyn RenderingBackend, id: egui::TextureId, delta: &ImageDelta) {
        let ImageData::Color(image) = &delta.image;
        let [width, height] = image.size;
        let pixels: Vec<u8> = image.pixels.iter().flat_map(egui::Color32::to_array).collect();
        if let Some([x, y]) = delta.pos {
            graphics.texture_update_part(self.textures[&id], x as i32, y as i32, width as i32, height as i32, &pixels);
        } else {
            let texture = graphics.new_texture_from_rgba8(width as u16, height as u16, &pixels);
            if let Some(previous) = self.textures.insert(id, texture) {
                graphics.delete_texture(previous);
            }
        }
    }

    fn draw_mesh(&mut self, graphics: &mut dyn RenderingBackend, mesh: &Mesh) {
        let texture = match mesh.texture_id {
            egui::TextureId::Managed(_) => self.textures[&mesh.texture_id],
            // The number is an OpenGL texture name, from `platform::to_egui_texture`.
            egui::TextureId::User(name) => TextureId::from_raw_id(RawId::OpenGl(name as u32)),
        };
        let vertex_buffer = self.vertex_buffer.upload(graphics, &mesh.vertices);
        let index_buffer = self.index_buffer.upload(graphics, &mesh.indices);
        graphics.apply_bindings_from_slice(&[vertex_buffer], index_buffer, &[texture]);
        graphics.draw(0, mesh.indices.len() as i32, 1);
    }
}

/// A GPU buffer that is overwritten for each mesh, and grows to hold the largest.
struct StreamBuffer {
    buffer_type: BufferType,
    id: Option<BufferId>,
}

impl StreamBuffer {
    fn upload<T>(&mut self, graphics: &mut dyn RenderingBackend, elements: &[T]) -> BufferId {
        if let Some(too_small) = self.id.take_if(|id| graphics.buffer_size(*id) < size_of_val(elements)) {
            graphics.delete_buffer(too_small);
        }
        let id = *self.id.get_or_insert_with(|| {
            let capacity = BufferSource::empty::<T>(elements.len().next_power_of_two());
            graphics.new_buffer(self.buffer_type, BufferUsage::Stream, capacity)
        });
        graphics.buffer_update(id, BufferSource::slice(elements));
        id
    }
}

/// Converts `clip_rect`, in points from the top, to OpenGL's left, bottom, width and height in pixels.
fn compute_scissor_rect(clip_rect: Rect, layout: &WindowLayout) -> [i32; 4] {
    let window_size = egui::pos2(layout.window.w, layout.window.h);
    let min = (clip_rect.min * layout.scale).round().clamp(egui::Pos2::ZERO, window_size);
    let max = (clip_rect.max * layout.scale).round().clamp(min, window_size);
    [min.x, window_size.y - max.y, max.x - min.x, max.y - min.y].map(|pixel_count| pixel_count as i32)
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn scissor_rect_is_scaled_flipped_and_clamped_to_the_window() {
        let layout = WindowLayout::new([2000.0, 1400.0].into(), 2.0);
        let clip_rect = Rect::from_min_max(pos2(10.0, 20.0), pos2(110.0, 70.0));
        assert_eq!(compute_scissor_rect(clip_rect, &layout), [20, 1260, 200, 100]);
        assert_eq!(compute_scissor_rect(Rect::EVERYTHING, &layout), [0, 0, 2000, 1400]);
        assert_eq!(compute_scissor_rect(Rect::NOTHING, &layout)[2..], [0, 0]);
    }
}
