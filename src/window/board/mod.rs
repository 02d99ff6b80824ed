//! Draws a scene: shapes and stones with macroquad, and their text with egui.

mod animation;
mod canvas;
mod damage;
mod fan;
mod labels;
mod materials;
mod mesh_builder;
mod projection;
mod thumbnails;

use std::time::Instant;

use macroquad::math::{Rect, Vec2};
use macroquad::texture::{FilterMode, Texture2D};

pub use materials::Materials;
pub use projection::PixelProjection;
pub use thumbnails::ThumbnailCache;

use super::theme;
use crate::plane::Point;
use crate::scene::paint::{self, ColouredShape, Layers, Rgba, Shape, palette};
use crate::scene::{Marker, MarkerKind, Scene};
use canvas::PositionCache;
use mesh_builder::MeshBuilder;

/// The duration, in seconds, of the flash that marks a rejected move.
const FLASH_SECONDS: f32 = 0.45;

/// Draws the main board, which the player interacts with.
pub struct BoardRenderer {
    scene: Scene,
    projection: PixelProjection,
    dynamic_layers: Layers,
    position_cache: PositionCache,
    flash: Option<(Point, Instant)>,
}

impl BoardRenderer {
    pub fn new(scene: Scene, projection: PixelProjection) -> Self {
        let position_cache = PositionCache::new(&scene.static_layer, projection, Rgba(theme::BACKDROP.to_array()));
        Self { scene, projection, dynamic_layers: Layers::default(), position_cache, flash: None }
    }

    pub fn set_scene(&mut self, scene: Scene, projection: PixelProjection) {
        self.position_cache.set_scene(&scene.static_layer, projection);
        self.dynamic_layers = paint::draw_dynamic_layer(&scene.static_layer, &scene.dynamic_layer);
        self.scene = scene;
        self.projection = projection;
    }

    /// Returns the projection of the last drawn frame, which is the one that the player's input refers to.
    pub fn projection(&self) -> &PixelProjection {
        &self.projection
    }

    /// Cancels all animations, so that the stones are drawn in their final positions.
    pub fn cancel_animations(&mut self) {
        self.position_cache.cancel_animations();
    }

    pub fn start_flash(&mut self, position: Point) {
        self.flash = Some((position, Instant::now()));
    }

    pub fn is_animating(&self) -> bool {
        self.position_cache.is_animating() || self.flash.is_some()
    }

    /// Draws the board into `window`. Shapes that overflow the board's area are covered later by the panels.
    pub fn draw(&mut self, materials: &Materials, window: Rect) {
        self.position_cache.refresh(materials);
        let mut builder = MeshBuilder::new(self.projection, self.scene.static_layer.surface);
        builder.add_layers(&self.dynamic_layers);
        self.flash.take_if(|(_, start_time)| start_time.elapsed().as_secs_f32() >= FLASH_SECONDS);
        if let Some((centre, start_time)) = self.flash {
            let progress = start_time.elapsed().as_secs_f32() / FLASH_SECONDS;
            let colour = palette::get_marker_palette(self.scene.static_layer.surface, None)
                .danger
                .scale_opacity(0.65 * (1.0 - progress));
            builder.add_shapes(&[ColouredShape {
                shape: Shape::Disc { centre, radius: 0.5 + 0.25 * f64::from(progress) },
                colour,
            }]);
        }
        canvas::set_render_target(window, None);
        materials.blit_texture(self.position_cache.get_texture(), self.projection.area);
        materials.draw_fans(&builder.fans, None);
    }

    pub fn draw_labels(&self, painter: &egui::Painter) {
        labels::draw_labels(
            painter,
            &self.projection,
            egui::Vec2::ZERO,
            self.position_cache.labels().iter().chain(&self.dynamic_layers.over),
        );
        if let Some(callout) = &self.scene.dynamic_layer.callout {
            let is_tactics_marker =
                |marker: &&Marker| matches!(marker.kind, MarkerKind::Vital { .. } | MarkerKind::ColouredGhost(_));
            let marker_positions = self
                .scene
                .dynamic_layer
                .markers
                .iter()
                .chain(self.scene.static_layer.markers.iter().filter(is_tactics_marker))
                .map(|marker| marker.position);
            let numbered_stones = self
                .scene
                .static_layer
                .stones
                .iter()
                .filter(|stone| stone.number.is_some() && stone.position.is_within(3.0, callout.position));
            let stones = self
                .dynamic_layers
                .stones
                .iter()
                .map(|stone| stone.position)
                .chain(numbered_stones.map(|stone| stone.position));
            labels::draw_callout(
                painter,
                &self.projection,
                callout,
                &marker_positions.chain(stones).collect::<Vec<_>>(),
            );
        }
    }
}

/// Creates a texture of `size` pixels that can hold a copy of the framebuffer.
pub fn create_screen_texture(size: Vec2) -> Texture2D {
    let texture = Texture2D::from_rgba8(size.x as u16, size.y as u16, &vec![0; 4 * (size.x * size.y) as usize]);
    texture.set_filter(FilterMode::Nearest);
    texture
}

/// Fills `window` with `screen`, a copy of the framebuffer.
pub fn draw_cached_frame(materials: &Materials, screen: &Texture2D, window: Rect) {
    canvas::set_render_target(window, None);
    // The rectangle is flipped because OpenGL counts framebuffer rows from the bottom.
    materials.blit_texture(screen, Rect { y: window.h, h: -window.h, ..window });
}
