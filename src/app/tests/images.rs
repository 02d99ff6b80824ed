//! Tests the PNG, SVG and GIF exports.

use crate::app::iter_frames;
use crate::formats::{self, Format};
use crate::game::Game;
use crate::scene::Scene;
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::Document;

fn build_scenes(content: &str) -> Vec<Scene> {
    iter_frames(&Game::from_record(formats::read_records(content.as_bytes(), None).unwrap().remove(0))).collect()
}

fn render_last_scene(content: &str, format: Format) -> Vec<u8> {
    formats::render_image(&build_scenes(content).pop().unwrap(), format).unwrap()
}

#[test]
fn svg_escapes_user_text() {
    let sgf = "(;SZ[9]PB[<script>a</script>]PW[\"&'碁];B[ee]C[</text>\u{1}\u{ffff}<script/>]LB[aa:<b>])";
    let svg = String::from_utf8(render_last_scene(sgf, Format::Svg)).unwrap();
    let document = Document::parse(&svg).unwrap();
    let texts: Vec<_> =
        document.descendants().filter(|node| node.has_tag_name("text")).flat_map(|node| node.text()).collect();
    for expected in ["<script>a</script>", "\"&'碁", "</text><script/>", "<b>"] {
        assert!(texts.contains(&expected), "{expected} in {texts:?}");
    }
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
}

#[test]
fn svg_description_contains_full_comment() {
    let svg = String::from_utf8(render_last_scene("(;SZ[2]C[one\ttwo\nthree])", Format::Svg)).unwrap();
    assert!(svg.contains("<desc>one\ttwo\nthree</desc>"));
}

#[test]
fn png_draws_stones_at_their_positions() {
    let png = Pixmap::decode_png(&render_last_scene("(;SZ[2]AB[aa]AW[bb])", Format::Png)).unwrap();
    let pixels = [(380, 380), (860, 860), (900, 300)].map(|(x, y)| png.pixel(x, y).unwrap());
    let [black, white, wood] = pixels.map(|pixel| (pixel.red(), pixel.blue()));
    assert!(black.0 < 90 && white.1 > 200 && wood.0 > 190 && wood.1 < 150, "{pixels:?}");
}

#[test]
fn png_renders_text_without_system_fonts() {
    assert_ne!(
        render_last_scene("(;SZ[2]PB[North])", Format::Png),
        render_last_scene("(;SZ[2]PB[South])", Format::Png)
    );
}

/// Decodes `gif`, and returns the palette indices after the last frame and the frame count.
fn decode_gif(gif: &[u8]) -> (Vec<u8>, usize) {
    let mut decoder = gif::DecodeOptions::new().read_info(gif).unwrap();
    let width = usize::from(decoder.width());
    let mut canvas = vec![0; width * usize::from(decoder.height())];
    let mut frame_count = 0;
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let changed = frame.buffer.iter().enumerate().filter(|&(_, &index)| Some(index) != frame.transparent);
        for (offset, &index) in changed {
            let (x, y) = (offset % usize::from(frame.width), offset / usize::from(frame.width));
            canvas[(usize::from(frame.top) + y) * width + usize::from(frame.left) + x] = index;
        }
        frame_count += 1;
    }
    (canvas, frame_count)
}

#[test]
fn gif_delta_frames_produce_final_position() {
    let all_scenes = build_scenes("(;SZ[5];B[ba];W[aa];B[cc]LB[ee:long];W[cd];B[ab])");
    let (incremental, frame_count) = decode_gif(&formats::render_animation(all_scenes.iter().cloned()).unwrap());
    let (direct, _) =
        decode_gif(&formats::render_animation([all_scenes[0].clone(), all_scenes[5].clone()].into_iter()).unwrap());
    assert_eq!(frame_count, 6);
    assert!(incremental == direct, "{} pixels differ", incremental.iter().zip(&direct).filter(|(a, b)| a != b).count());
}

#[test]
fn gif_over_the_frame_limit_is_refused_before_any_scene_is_built() {
    let scenes = (0..10_001).map(|_| -> Scene { panic!("a scene was requested") });
    assert_eq!(formats::render_animation(scenes), Err(formats::WriteError::TooManyFrames));
}
