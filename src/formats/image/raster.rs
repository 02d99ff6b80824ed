//! Rasterizes SVG with the built-in font, and with system fonts for missing glyphs.

use std::sync::LazyLock;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, FontdbResolver};

use super::layout::{ImageLayout, PAGE_WIDTH};

pub fn create_pixmap(layout: &ImageLayout, width: u32) -> Pixmap {
    let height = (layout.height * f64::from(width) / PAGE_WIDTH) as u32;
    Pixmap::new(width, height).expect("the page dimensions are non-zero and within the pixmap limit")
}

/// Renders `svg` over the existing content of `pixels`.
pub fn draw_svg(svg: &str, pixels: &mut Pixmap) -> Result<(), usvg::Error> {
    let resolvers = usvg::Resolvers { font: &FallbackFontResolver, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)?;
    let scale = pixels.width() as f32 / PAGE_WIDTH as f32;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(())
}

struct FallbackFontResolver;

/// This key cannot collide with a system font's, because those count up from 0.
const BUILT_IN_FONT_KEY: FontKey = FontKey(u64::MAX);
const FIRST_SYSTEM_FONT_KEY: FontKey = FontKey(0);

/// Scanning the system fonts is slow, so it is deferred until a glyph is missing.
static SYSTEM_FONT_RESOLVER: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(load_system_fonts));

/// Loads the system fonts, regular sans-serif faces first, because fallback selects the first face with the glyph.
fn load_system_fonts() -> fontdb::Database {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let mut faces: Vec<_> = database.faces().cloned().collect();
    faces.sort_by_key(|face| {
        let is_named = |part| face.post_script_name.contains(part);
        let is_sans = ["Sans", "Gothic", "Hei", "PingFang"].into_iter().any(is_named);
        (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), face.monospaced, !is_sans)
    });
    let mut ordered = fontdb::Database::new();
    // `select_fallback` reports the first face as already tried, so that face is inserted twice.
    for face in faces.first().cloned().into_iter().chain(faces) {
        ordered.push_face_info(face);
    }
    ordered
}

impl FontResolver for FallbackFontResolver {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(BUILT_IN_FONT_KEY)
    }

    fn select_fallback(&self, character: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        let tried: Vec<_> =
            used.iter().map(|&key| if key == BUILT_IN_FONT_KEY { FIRST_SYSTEM_FONT_KEY } else { key }).collect();
        SYSTEM_FONT_RESOLVER.select_fallback(character, font, &tried)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        if key == BUILT_IN_FONT_KEY {
            Some(FontData::new(notosans::REGULAR_TTF, 0))
        } else {
            SYSTEM_FONT_RESOLVER.load(key)
        }
    }
}
