//! Installs the built-in fonts, and loads system fonts for the characters that they lack.

use std::collections::HashSet;
use std::sync::Arc;
use std::thread::JoinHandle;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontDefinitions, FontFamily, LayerId, Shape};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::PathElement;
use skrifa::{FontRef, MetadataProvider};

use super::{banners, theme};

/// These families are tried before other system fonts, because they match the style of the built-in font.
const PREFERRED_FAMILIES: &[&str] = &[
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "PingFang SC",
    "Hiragino Sans",
    "Apple SD Gothic Neo",
    "DejaVu Sans",
];
/// The limit bounds memory use: a font may take 20 MB, and a peer or a file controls which characters appear.
const MAX_SYSTEM_FONTS: usize = 4;

pub fn install_fonts(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let mut icons = egui_phosphor::Variant::Regular.font_data();
    icons.tweak.scale = 1.15;
    let make_font_data = |bytes| Arc::new(FontData::from_static(bytes));
    fonts.font_data.insert("regular".into(), make_font_data(notosans::REGULAR_TTF));
    fonts.font_data.insert("bold".into(), make_font_data(notosans::BOLD_TTF));
    fonts.font_data.insert("icons".into(), Arc::new(icons));
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (family, primary_font) in [(FontFamily::Proportional, "regular"), (theme::get_bold_family(), "bold")] {
        fonts
            .families
            .insert(family, [primary_font.into(), "icons".into()].into_iter().chain(fallbacks.clone()).collect());
    }
    context.set_fonts(fonts);
}

/// Loads system fonts on demand. The scan is slow, so it runs on a background thread, and only if a glyph is missing.
#[derive(Default)]
pub struct SystemFonts {
    /// The characters that need no search, because a loaded font has them or no system font does.
    resolved: HashSet<char>,
    search: Option<JoinHandle<Result<FontInsert, HashSet<char>>>>,
    loaded_count: usize,
}

impl SystemFonts {
    /// Installs the result of a finished search, or starts a search for the glyphs missing from this frame's text.
    pub fn load_missing_glyphs(&mut self, context: &Context) {
        if let Some(search) = self.search.take_if(|search| search.is_finished()) {
            match search.join() {
                Ok(Ok(font)) => {
                    self.loaded_count += 1;
                    context.add_font(font);
                }
                Ok(Err(characters)) => self.resolved.extend(characters),
                Err(_) => self.loaded_count = MAX_SYSTEM_FONTS,
            }
            return context.request_repaint();
        }
        if self.search.is_none() && self.loaded_count < MAX_SYSTEM_FONTS {
            let mut characters = &collect_non_ascii_characters(context) - &self.resolved;
            self.resolved.extend(characters.extract_if(|&character| is_loaded(context, character)));
            self.search = (!characters.is_empty())
                .then(|| std::thread::spawn(move || find_system_font(&characters).ok_or(characters)));
        }
        if self.search.is_some() {
            context.request_repaint_after_secs(0.1);
        }
    }
}

/// Returns whether a loaded font has `character`. Egui's `has_glyph` is false for all of the placeholder's font.
fn is_loaded(context: &Context, character: char) -> bool {
    context.fonts(|fonts| {
        let definitions = fonts.definitions();
        let names = definitions.families[&FontFamily::Proportional].iter();
        let mut loaded = names.map(|name| &definitions.font_data[name]);
        loaded.any(|data| has_glyph(&data.font, data.index, character))
    })
}

fn has_glyph(font_file: &[u8], face_index: u32, character: char) -> bool {
    FontRef::from_index(font_file, face_index).is_ok_and(|font| font.charmap().map(character).is_some())
}

/// Returns whether `font` has an outline for `character`. Egui draws only outlines, which colour emoji fonts lack.
fn has_outline(font: &FontRef, character: char) -> bool {
    let outline = font.charmap().map(character).and_then(|glyph| font.outline_glyphs().get(glyph));
    let mut path: Vec<PathElement> = Vec::new();
    let settings = (Size::unscaled(), LocationRef::default());
    outline.is_some_and(|outline| outline.draw(settings, &mut path).is_ok()) && !path.is_empty()
}

fn collect_non_ascii_characters(context: &Context) -> HashSet<char> {
    let layers: HashSet<LayerId> = context
        .memory(|memory| memory.layer_ids().chain([LayerId::background(), banners::get_notice_layer()]).collect());
    context.graphics(|graphics| {
        let shapes = layers.iter().filter_map(|&layer| graphics.get(layer)).flat_map(|list| list.all_entries());
        let texts = shapes.filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some(text.galley.text()),
            _ => None,
        });
        texts.flat_map(str::chars).filter(|character| !character.is_ascii() && !character.is_control()).collect()
    })
}

/// Returns a system font that has at least one of `characters`, or `None` if there is none.
fn find_system_font(characters: &HashSet<char>) -> Option<FontInsert> {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let mut faces: Vec<_> = database.faces().filter(|face| face.style == fontdb::Style::Normal).collect();
    faces.sort_by_key(|face| {
        let rank = PREFERRED_FAMILIES.iter().position(|name| face.families.iter().any(|(family, _)| family == name));
        (rank.unwrap_or(usize::MAX), face.weight.0.abs_diff(fontdb::Weight::NORMAL.0))
    });
    faces.into_iter().find_map(|face| {
        let data = database.with_face_data(face.id, |bytes, index| {
            let font = FontRef::from_index(bytes, index).ok()?;
            characters.iter().find(|&&character| has_outline(&font, character))?;
            // The data is leaked because egui would copy owned data, and never unloads a font.
            Some(FontData { index, ..FontData::from_static(bytes.to_vec().leak()) })
        });
        let families = [FontFamily::Proportional, FontFamily::Monospace, theme::get_bold_family()];
        let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        Some(FontInsert::new(&face.post_script_name, data??, families.into()))
    })
}
