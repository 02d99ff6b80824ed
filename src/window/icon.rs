//! Renders the window's icon from the SVG file that the desktop entry also uses.

use macroquad::miniquad::conf::Icon;
use resvg::{tiny_skia, usvg};

pub fn render_icon() -> Option<Icon> {
    let tree =
        usvg::Tree::from_str(include_str!("../../assets/lineless.svg"), &Default::default(), &Default::default())
            .ok()?;
    Some(Icon { small: render_pixels(&tree, 16)?, medium: render_pixels(&tree, 32)?, big: render_pixels(&tree, 64)? })
}

fn render_pixels<const BYTES: usize>(tree: &usvg::Tree, side: u32) -> Option<[u8; BYTES]> {
    let mut pixmap = tiny_skia::Pixmap::new(side, side)?;
    let scale = side as f32 / tree.size().width();
    resvg::render(tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap.take_demultiplied().try_into().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn icon_has_opaque_centre_and_transparent_corner() {
        let get_opacity = |x: usize, y: usize| super::render_icon().unwrap().big[4 * (64 * y + x) + 3];
        assert_eq!((get_opacity(32, 32), get_opacity(0, 0)), (255, 0));
    }
}
