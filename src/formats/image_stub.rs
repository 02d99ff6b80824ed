//! Replaces the `image` module in a build without the `pictures` feature. Every function returns an error.

use super::{Format, WriteError};
use crate::scene::Scene;

pub const MAX_FRAMES: usize = 0;

pub fn render_image(_: &Scene, format: Format) -> Result<Vec<u8>, WriteError> {
    Err(WriteError::wrap_encoder_error(format)("this program was built without the feature `pictures`"))
}

pub fn render_animation(_: impl ExactSizeIterator<Item = Scene>) -> Result<Vec<u8>, WriteError> {
    Err(WriteError::wrap_encoder_error(Format::Gif)("this program was built without the feature `pictures`"))
}
