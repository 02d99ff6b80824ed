//! Renders scenes as images. PNG and GIF are rasterized from the SVG, so the three formats match.

mod animation;
mod caption;
mod layout;
mod materials;
mod raster;
mod svg_shapes;

pub use animation::{MAX_FRAMES, render_animation};

use super::{Format, WriteError};
use crate::scene::Scene;
use layout::ImageLayout;

const PNG_WIDTH: u32 = 1200;

/// Renders `scene` with its caption. Fails if `format` is not PNG or SVG, or if encoding fails.
pub fn render_image(scene: &Scene, format: Format) -> Result<Vec<u8>, WriteError> {
    let still = &scene.static_layer;
    let comment = caption::wrap_comment(&still.caption.comment);
    let layout = ImageLayout::new(still, comment.len());
    let mut body = caption::format_description(&still.caption) + &materials::draw_empty_board(&layout, still);
    body += &svg_shapes::draw_position(&layout, scene);
    body += &caption::draw_comment(&comment);
    let svg = layout.format_document(&body);
    match format {
        Format::Svg => Ok(svg.into_bytes()),
        Format::Png => {
            let mut pixels = raster::create_pixmap(&layout, PNG_WIDTH);
            raster::draw_svg(&svg, &mut pixels).map_err(WriteError::wrap_encoder_error(format))?;
            pixels.encode_png().map_err(WriteError::wrap_encoder_error(format))
        }
        _ => Err(WriteError::NotImageFormat(format)),
    }
}
