//! Caches a position in a texture, so that the cost of a frame does not depend on the number of stones.

use std::sync::Arc;
use std::time::Instant;

use macroquad::prelude::*;

use super::PixelProjection;
use super::animation::Animations;
use super::damage::TileHashes;
use super::fan::TriangleFan;
use super::materials::Materials;
use super::mesh_builder::MeshBuilder;
use crate::scene::StaticLayer;
use crate::scene::paint::{self, ColouredShape, Layers, Rgba, Shape};
use crate::window::platform;

pub struct PositionCache {
    backdrop: Rgba,
    projection: PixelProjection,
    static_layer: Arc<StaticLayer>,
    markings: Vec<ColouredShape>,
    layers: Layers,
    /// The text shapes among `markings` and `layers`, which egui draws.
    labels: Vec<ColouredShape>,
    animations: Animations,
    change_time: Instant,
    empty_board: CachedTexture,
    position: CachedTexture,
    /// The hashes of the current contents of `position`; `None` if the whole texture must be redrawn.
    tile_hashes: Option<TileHashes>,
}

struct CachedTexture {
    target: RenderTarget,
    is_valid: bool,
}

impl CachedTexture {
    fn new(area: Rect) -> Self {
        let target = render_target((area.w as u32).max(1), (area.h as u32).max(1));
        target.texture.set_filter(FilterMode::Nearest);
        Self { target, is_valid: false }
    }
}

/// Directs subsequent drawing, in the pixel coordinates of `area`, to `render_target`, or to the window if `None`.
pub fn set_render_target(area: Rect, render_target: Option<RenderTarget>) {
    set_camera(&Camera2D { target: area.center(), zoom: 2.0 / area.size(), render_target, ..Camera2D::default() });
}

impl PositionCache {
    pub fn new(static_layer: &Arc<StaticLayer>, projection: PixelProjection, backdrop: Rgba) -> Self {
        let mut canvas = Self {
            backdrop,
            projection,
            static_layer: static_layer.clone(),
            markings: Vec::new(),
            layers: Layers::default(),
            labels: Vec::new(),
            animations: Animations::default(),
            change_time: Instant::now(),
            empty_board: CachedTexture::new(projection.area),
            position: CachedTexture::new(projection.area),
            tile_hashes: None,
        };
        canvas.rebuild_layers();
        canvas
    }

    pub fn set_scene(&mut self, static_layer: &Arc<StaticLayer>, projection: PixelProjection) {
        if projection.area.size() != self.projection.area.size() {
            (self.empty_board, self.position) =
                (CachedTexture::new(projection.area), CachedTexture::new(projection.area));
        }
        self.empty_board.is_valid &= std::mem::replace(&mut self.projection, projection) == projection;
        if !Arc::ptr_eq(static_layer, &self.static_layer) {
            let old_static_layer = std::mem::replace(&mut self.static_layer, static_layer.clone());
            let old_stones = self.rebuild_layers().stones;
            let is_same_board =
                (old_static_layer.surface, old_static_layer.size) == (static_layer.surface, static_layer.size);
            self.empty_board.is_valid &= is_same_board && old_static_layer.show_lattice == static_layer.show_lattice;
            if old_stones != self.layers.stones {
                self.change_time = Instant::now();
                self.animations = if is_same_board {
                    Animations::from_diff(&old_stones, &self.layers.stones)
                } else {
                    Animations::default()
                };
            }
        }
    }

    /// Rebuilds the layers, markings and labels from `static_layer`, and returns the previous layers.
    fn rebuild_layers(&mut self) -> Layers {
        let old_layers = std::mem::replace(&mut self.layers, paint::draw_static_layer(&self.static_layer));
        self.markings = paint::draw_board_markings(&self.static_layer);
        let shapes = self.markings.iter().chain(&self.layers.over);
        self.labels =
            shapes.filter(|coloured_shape| matches!(coloured_shape.shape, Shape::Text { .. })).cloned().collect();
        self.position.is_valid = false;
        old_layers
    }

    /// Redraws the invalid parts of the cached textures.
    pub fn refresh(&mut self, materials: &Materials) {
        let area = self.projection.area;
        materials.set_board_uniforms(&self.projection, &self.static_layer);
        if !self.empty_board.is_valid {
            let mut builder = MeshBuilder::new(self.projection, self.static_layer.surface);
            builder.add_board(self.backdrop);
            builder.add_grid_shapes(&self.markings);
            set_render_target(area, Some(self.empty_board.target.clone()));
            materials.draw_fans(&builder.fans, None);
            self.empty_board.is_valid = true;
            self.position.is_valid = false;
            self.tile_hashes = None;
        }
        if !self.position.is_valid {
            let elapsed = self.change_time.elapsed().as_secs_f32();
            let fans = self.build_position_fans(elapsed);
            let new_hashes = TileHashes::from_fans(&fans, area);
            let dirty_rects = self
                .tile_hashes
                .as_ref()
                .map_or_else(|| vec![area], |tile_hashes| new_hashes.find_dirty_rects(tile_hashes));
            set_render_target(area, Some(self.position.target.clone()));
            for dirty_rect in dirty_rects {
                self.redraw_rect(materials, &fans, dirty_rect);
            }
            self.position.is_valid = self.animations.is_finished(elapsed);
            self.tile_hashes = Some(new_hashes);
        }
    }

    fn build_position_fans(&self, elapsed: f32) -> Vec<TriangleFan> {
        let mut builder = MeshBuilder::new(self.projection, self.static_layer.surface);
        if let Some(shade) = paint::build_blocked_area(&self.static_layer) {
            builder.add_blocked_area(&shade);
        }
        builder.add_shapes(&self.layers.under);
        builder.add_stones(&self.animations.compute_poses(&self.layers.stones, elapsed));
        builder.add_shapes(&self.layers.over);
        builder.fans
    }

    fn redraw_rect(&self, materials: &Materials, fans: &[TriangleFan], dirty_rect: Rect) {
        let area = self.projection.area;
        let empty_board = &self.empty_board.target.texture;
        // The scissor rectangle is flipped because OpenGL counts texture rows from the bottom.
        platform::with_scissor(
            Rect { x: dirty_rect.x - area.x, y: area.bottom() - dirty_rect.bottom(), ..dirty_rect },
            || {
                materials.blit_texture(empty_board, area);
                materials
                    .draw_fans(fans.iter().filter(|fan| fan.compute_bounds().overlaps(&dirty_rect)), Some(empty_board));
            },
        );
    }

    pub fn cancel_animations(&mut self) {
        self.animations = Animations::default();
    }

    pub fn is_animating(&self) -> bool {
        !self.position.is_valid
    }

    pub fn get_texture(&self) -> &Texture2D {
        &self.position.target.texture
    }

    pub fn labels(&self) -> &[ColouredShape] {
        &self.labels
    }
}
