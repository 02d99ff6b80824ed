//! Draws board thumbnails inside widgets, with the same renderer as the main board.

use egui::{Color32, Painter, Rect, TextureId, pos2};

use super::canvas::PositionCache;
use super::mesh_builder::MeshBuilder;
use super::{Materials, PixelProjection, labels};
use crate::app::Camera;
use crate::scene::Scene;
use crate::scene::paint::{self, Layers, Rgba};
use crate::window::platform;

/// The limit spreads the thumbnails of a long list over several frames, so that no frame stalls.
const MAX_RENDERS_PER_FRAME: usize = 6;

/// Caches rendered thumbnails, and evicts each one after the first frame that does not display it.
#[derive(Default)]
pub struct ThumbnailCache {
    thumbnails: Vec<Thumbnail>,
}

struct Thumbnail {
    scene: Scene,
    projection: PixelProjection,
    /// `None` until the frame after the first request, because macroquad cannot draw during an egui pass.
    rendered: Option<(PositionCache, Layers, TextureId)>,
    is_used: bool,
}

impl ThumbnailCache {
    pub fn draw_thumbnail(&mut self, painter: &Painter, rect: Rect, scene: &Scene) {
        if !painter.clip_rect().intersects(rect) {
            return;
        }
        let scale = painter.pixels_per_point();
        let pixel_size = (rect.size() * scale).round();
        let rect = Rect::from_min_size((rect.min * scale).round() / scale, pixel_size / scale);
        let projection = PixelProjection::new(
            macroquad::math::Rect::new(0.0, 0.0, pixel_size.x, pixel_size.y),
            &scene.static_layer,
            &Camera::new(scene.static_layer.size),
        );
        let is_same = |thumbnail: &&mut Thumbnail| thumbnail.projection == projection && thumbnail.scene == *scene;
        match self.thumbnails.iter_mut().find(is_same) {
            Some(thumbnail) => {
                thumbnail.is_used = true;
                if let Some((position_cache, dynamic_layers, texture)) = &thumbnail.rendered {
                    painter.image(*texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
                    return labels::draw_labels(
                        painter,
                        &projection,
                        rect.min.to_vec2(),
                        position_cache.labels().iter().chain(&dynamic_layers.over),
                    );
                }
            }
            None => self.thumbnails.push(Thumbnail { scene: scene.clone(), projection, rendered: None, is_used: true }),
        }
        painter.ctx().request_repaint();
    }

    /// Evicts unused thumbnails and renders requested ones. Call this before each egui pass.
    pub fn render_pending(&mut self, materials: &Materials) {
        self.thumbnails.retain_mut(|thumbnail| std::mem::take(&mut thumbnail.is_used));
        for thumbnail in
            self.thumbnails.iter_mut().filter(|thumbnail| thumbnail.rendered.is_none()).take(MAX_RENDERS_PER_FRAME)
        {
            let static_layer = &thumbnail.scene.static_layer;
            let dynamic_layers =
                paint::draw_dynamic_layer(&thumbnail.scene.static_layer, &thumbnail.scene.dynamic_layer);
            let mut position_cache = PositionCache::new(static_layer, thumbnail.projection, Rgba([0; 4]));
            position_cache.refresh(materials);
            let mut builder = MeshBuilder::new(thumbnail.projection, static_layer.surface);
            builder.add_layers(&dynamic_layers);
            // The render target is still the texture that `refresh` selected.
            materials.draw_fans(&builder.fans, None);
            let texture = platform::to_egui_texture(position_cache.get_texture());
            thumbnail.rendered = Some((position_cache, dynamic_layers, texture));
        }
    }
}
