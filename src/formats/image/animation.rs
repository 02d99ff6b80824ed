//! Renders a game as a GIF. The empty board is drawn once, and each frame stores only the changed pixels.

use std::collections::VecDeque;
use std::ops::Range;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use resvg::tiny_skia::Pixmap;

use super::layout::{Bounds, ImageLayout, PAGE_WIDTH, SvgElement};
use super::svg_shapes::DrawItem;
use super::{materials, raster, svg_shapes};
use crate::formats::{Format, WriteError};
use crate::plane::Point;
use crate::rules::{Colour, TerritoryRegion};
use crate::scene::{DynamicLayer, Marker, MarkerKind, Scene, SceneLink, SceneStone, StaticLayer};

pub const MAX_FRAMES: usize = 10_000;
const GIF_WIDTH: u32 = 640;
/// The frame delay for each move, in hundredths of a second.
const MOVE_DELAY: u16 = 50;
const FINAL_DELAY: u16 = 400;
/// The palette index of a pixel that is unchanged from the previous frame.
const TRANSPARENT_INDEX: u8 = u8::MAX;

/// Renders `scenes` as a looping GIF. Comments are omitted, because frames are too brief to read them. Fails if there
/// are no scenes or more than `MAX_FRAMES`.
pub fn render_animation(mut scenes: impl ExactSizeIterator<Item = Scene>) -> Result<Vec<u8>, WriteError> {
    if scenes.len() > MAX_FRAMES {
        return Err(WriteError::TooManyFrames);
    }
    let first =
        scenes.next().ok_or_else(|| WriteError::wrap_encoder_error(Format::Gif)("expected at least one position"))?;
    let mut frame_encoder = FrameEncoder::new(&first.static_layer)?;
    let (width, height) = (frame_encoder.board.width() as u16, frame_encoder.board.height() as u16);
    let to_write_error = WriteError::wrap_encoder_error(Format::Gif);
    let mut encoder =
        Encoder::new(Vec::new(), width, height, &frame_encoder.palette.color_map_rgb()).map_err(&to_write_error)?;
    encoder.set_repeat(Repeat::Infinite).map_err(&to_write_error)?;
    // Each frame is buffered until the next one exists, because the last frame has a longer delay.
    let mut pending_frame = None;
    for scene in [first].into_iter().chain(scenes) {
        if let Some(previous) = frame_encoder.encode_frame(&scene)?.and_then(|frame| pending_frame.replace(frame)) {
            encoder.write_frame(&previous).map_err(&to_write_error)?;
        }
    }
    pending_frame
        .map_or(Ok(()), |last| encoder.write_frame(&Frame { delay: FINAL_DELAY, ..last }))
        .map_err(&to_write_error)?;
    encoder.into_inner().map_err(to_write_error)
}

struct FrameEncoder {
    layout: ImageLayout,
    /// The rendered empty board.
    board: Pixmap,
    palette: NeuQuant,
    /// The draw items of the previous frame, with their SVG.
    items: Vec<(DrawItem, SvgElement)>,
    /// The palette index of each pixel after the frames so far.
    canvas_indices: Vec<u8>,
}

impl FrameEncoder {
    fn new(still: &StaticLayer) -> Result<Self, WriteError> {
        let layout = ImageLayout::new(still, 0);
        let board = rasterize_svg(
            &layout,
            raster::create_pixmap(&layout, GIF_WIDTH),
            &materials::draw_empty_board(&layout, still),
        )?;
        let samples = svg_shapes::draw_position(&layout, &build_palette_scene(still));
        let palette =
            NeuQuant::new(4, TRANSPARENT_INDEX.into(), rasterize_svg(&layout, board.clone(), &samples)?.data());
        let page_bounds = Bounds { left: 0.0, top: 0.0, right: PAGE_WIDTH, bottom: layout.height };
        // This placeholder is removed in the first frame, which marks the whole page as dirty.
        let blank = SvgElement { svg: String::new(), bounds: page_bounds };
        let items = vec![(DrawItem::Caption(blank.clone()), blank)];
        Ok(Self { layout, canvas_indices: vec![TRANSPARENT_INDEX; board.pixels().len()], board, palette, items })
    }

    /// Encodes the difference between `scene` and the previous frame. Returns `None` if nothing has changed.
    fn encode_frame(&mut self, scene: &Scene) -> Result<Option<Frame<'static>>, WriteError> {
        let dirty_regions = self.replace_items(svg_shapes::list_draw_items(scene));
        let Some(dirty_bounds) = dirty_regions.iter().copied().reduce(Bounds::union) else { return Ok(None) };
        let is_affected = |element: &&SvgElement| {
            dirty_regions.iter().any(|area| area.expand(2.0 * ANTIALIAS_MARGIN).intersects(&element.bounds))
        };
        let body: String = self
            .items
            .iter()
            .map(|(_, element)| element)
            .filter(is_affected)
            .map(|element| element.svg.as_str())
            .collect();
        let rendered = rasterize_svg(&self.layout, self.board.clone(), &body)?;
        let (columns, rows) = self.get_pixel_ranges(dirty_bounds);
        let mut indices = vec![TRANSPARENT_INDEX; columns.len() * rows.len()];
        for (column_range, row_range) in
            dirty_regions.iter().map(|&area| self.get_pixel_ranges(area)).collect::<Vec<_>>()
        {
            for (x, y) in row_range.flat_map(|y| column_range.clone().map(move |x| (x, y))) {
                let pixel = y * GIF_WIDTH as usize + x;
                let index = self.palette.index_of(&rendered.data()[4 * pixel..][..4]) as u8;
                if std::mem::replace(&mut self.canvas_indices[pixel], index) != index {
                    indices[(y - rows.start) * columns.len() + x - columns.start] = index;
                }
            }
        }
        let frame =
            Frame::from_indexed_pixels(columns.len() as u16, rows.len() as u16, indices, Some(TRANSPARENT_INDEX));
        let left = columns.start as u16;
        let top = rows.start as u16;
        Ok(Some(Frame { left, top, delay: MOVE_DELAY, dispose: DisposalMethod::Keep, ..frame }))
    }

    /// Replaces the draw items and returns the bounds of those added or removed. Unchanged items reuse their SVG.
    fn replace_items(&mut self, items: Vec<DrawItem>) -> Vec<Bounds> {
        // An item that moved forward by more than this many indices is redrawn, which only costs time.
        const MAX_LOOKAHEAD: usize = 1000;
        let mut previous = VecDeque::from(std::mem::take(&mut self.items));
        let mut dirty_regions = Vec::new();
        for item in items {
            let reused =
                previous.iter().take(MAX_LOOKAHEAD).position(|(previous_item, _)| *previous_item == item).and_then(
                    |index| {
                        dirty_regions.extend(previous.drain(..index).map(|(_, removed)| removed.bounds));
                        previous.pop_front()
                    },
                );
            self.items.push(reused.unwrap_or_else(|| {
                let element = item.to_element(&self.layout);
                dirty_regions.push(element.bounds);
                (item, element)
            }));
        }
        dirty_regions.extend(previous.iter().map(|(_, removed)| removed.bounds));
        dirty_regions
    }

    /// Returns the non-empty column and row ranges of the pixels that cover `area`.
    fn get_pixel_ranges(&self, area: Bounds) -> (Range<usize>, Range<usize>) {
        let area = area.expand(ANTIALIAS_MARGIN);
        let scale = f64::from(GIF_WIDTH) / PAGE_WIDTH;
        let span = |from: f64, to: f64, pixel_count: u32| {
            let pixel = |length: f64| ((length * scale) as usize).min(pixel_count as usize - 1);
            pixel(from)..pixel(to) + 1
        };
        (span(area.left, area.right, self.board.width()), span(area.top, area.bottom, self.board.height()))
    }
}

/// The distance in SVG units by which anti-aliasing and pixel rounding can exceed an element's bounds.
const ANTIALIAS_MARGIN: f64 = 4.0;

fn rasterize_svg(layout: &ImageLayout, mut pixels: Pixmap, body: &str) -> Result<Pixmap, WriteError> {
    raster::draw_svg(&layout.format_document(body), &mut pixels)
        .map_err(WriteError::wrap_encoder_error(Format::Gif))?;
    Ok(pixels)
}

/// Builds a sample scene with stones, markers and territory, from which the palette shared by all frames is computed.
fn build_palette_scene(still: &StaticLayer) -> Scene {
    let size = still.size;
    let mut sample = still.clone();
    sample.stones.clear();
    for (index, position) in Point::iter_lattice(size).enumerate() {
        let colour = Colour::BOTH[index % 2];
        let stone = |dead| SceneStone { colour, position, is_dead: dead, number: None };
        let create_marker = |kind| Marker { position, kind, stone_colour: Some(colour) };
        let square = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
            .map(|(x, y)| Point::new(position.x + x, position.y + y));
        match index / 2 % 16 {
            kind @ 0..6 => {
                sample.stones.push(stone(false));
                sample.markers.extend(
                    [MarkerKind::LastMove, MarkerKind::Atari, MarkerKind::Winning]
                        .get(kind)
                        .cloned()
                        .map(create_marker),
                );
            }
            6 => sample.stones.push(stone(true)),
            7 => sample.ghosts.push(position),
            10 | 11 => sample.links.push(SceneLink { colour, from: square[0], to: square[2] }),
            12 => sample
                .markers
                .push(Marker { stone_colour: None, ..create_marker(MarkerKind::NearMiss { towards: square[0] }) }),
            8 | 9 => sample.territory.push(TerritoryRegion { colour, outline: square.into() }),
            _ => {}
        }
    }
    Scene { static_layer: sample.into(), dynamic_layer: DynamicLayer::default() }
}
