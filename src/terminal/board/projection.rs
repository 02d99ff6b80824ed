//! Maps board points to terminal cells. A cell is assumed to be twice as tall as it is wide, so the unit of screen
//! coordinates is one column, or half a row.

use ratatui::layout::{Position, Rect};

use crate::app::{Camera, Viewport};
use crate::plane::Point;
use crate::rules::Surface;
use crate::scene::StaticLayer;

/// The number of columns reserved for row numbers on each side of a grid.
pub const LABEL_WIDTH: u16 = 3;
/// The width of the border around the plane, in half rows.
const BORDER_WIDTH: f64 = 1.0;
/// The limit on rows per point before zooming, which keeps a small grid from being drawn too large.
const MAX_ROWS_PER_POINT: u16 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CellProjection {
    /// The cells that are drawn, including the border or the coordinates.
    pub area: Rect,
    /// The cells in which stones are visible.
    pub stone_area: Rect,
    /// The screen coordinates of the board's bottom left corner.
    origin: [f64; 2],
    /// The diameter of a stone, in columns.
    pub scale: f64,
    /// The number of grid points that are scrolled off the left and the top.
    scroll_offset: [u16; 2],
}

impl CellProjection {
    /// Returns the largest projection that fits `available_area`, aligned to its top left. A grid that does not fit
    /// scrolls from its previous offset by the minimum that makes `focus` visible.
    pub fn fit_to_area(
        self,
        static_layer: &StaticLayer,
        camera: &Camera,
        available_area: Rect,
        focus: Option<Point>,
    ) -> Self {
        match static_layer.surface {
            Surface::Plane => Self::fit_plane(static_layer.size, camera, available_area),
            _ => self.fit_grid(static_layer, camera.zoom(), available_area, focus),
        }
    }

    fn fit_plane(size: usize, camera: &Camera, available_area: Rect) -> Self {
        let row_count = available_area.height.min(available_area.width / 2);
        let area = Rect { width: 2 * row_count, height: row_count, ..available_area };
        let side = f64::from(area.width);
        let viewport = Viewport { left: area.x.into(), top: 2.0 * f64::from(area.y), width: side, height: side };
        let projection =
            camera.compute_projection(viewport, BORDER_WIDTH * size as f64 / (side - 2.0 * BORDER_WIDTH).max(1.0));
        let origin = projection.to_screen(Point::default());
        Self { area, stone_area: area, origin, scale: projection.get_scale(), scroll_offset: [0, 0] }
    }

    fn fit_grid(self, static_layer: &StaticLayer, zoom: f64, available_area: Rect, focus: Option<Point>) -> Self {
        let size = static_layer.size as u16;
        let inner_size =
            [available_area.width.saturating_sub(2 * LABEL_WIDTH + 1), available_area.height.saturating_sub(2)];
        let fitting_row_count = ((inner_size[0] / 2).min(inner_size[1]) / size).clamp(1, MAX_ROWS_PER_POINT);
        let row_count = (f64::from(fitting_row_count) * zoom).round().min(2.0 * f64::from(MAX_ROWS_PER_POINT)) as u16;
        let spacing = [2 * row_count, row_count];
        let visible_count = [0, 1].map(|axis| (inner_size[axis] / spacing[axis]).clamp(1, size));
        let focus = focus.map(|position| [position.x as u16, (f64::from(size) - position.y) as u16]);
        let scroll_offset = [0, 1].map(|axis| {
            compute_scroll_offset(
                self.scroll_offset[axis],
                focus.map(|position| position[axis]),
                visible_count[axis],
                size,
            )
        });
        // With an odd number of rows per point, an extra column centres each intersection in a cell. With an even
        // number it stays on a cell corner, because adjacent stones would otherwise share a row and merge.
        let extra_column_count =
            u16::from(row_count == 1 || (row_count % 2 == 1 && static_layer.surface == Surface::Lines));
        let [width, height] = [visible_count[0] * spacing[0] + extra_column_count, visible_count[1] * spacing[1]];
        let stone_area =
            Rect::new(available_area.x + LABEL_WIDTH, available_area.y + 1, width, height).intersection(available_area);
        let area =
            Rect { width: width + 2 * LABEL_WIDTH, height: height + 2, ..available_area }.intersection(available_area);
        let scale = f64::from(spacing[0]);
        let left = f64::from(stone_area.x) + f64::from(extra_column_count) / 2.0 - scale * f64::from(scroll_offset[0]);
        let bottom = f64::from(2 * stone_area.y) + scale * f64::from(size - scroll_offset[1]);
        Self { area, stone_area, origin: [left, bottom], scale, scroll_offset }
    }

    pub fn to_screen(self, position: Point) -> [f64; 2] {
        [self.origin[0] + position.x * self.scale, self.origin[1] - position.y * self.scale]
    }

    pub fn to_board(self, [x, y]: [f64; 2]) -> Point {
        Point::new((x - self.origin[0]) / self.scale, (self.origin[1] - y) / self.scale)
    }

    pub fn compute_cell_centre(self, cell: Position) -> Point {
        self.to_board([f64::from(cell.x) + 0.5, f64::from(cell.y) * 2.0 + 1.0])
    }

    /// Returns the cell that contains `position`, or `None` if it is not visible.
    pub fn find_cell(self, position: Point) -> Option<Position> {
        let [x, y] = self.to_screen(position);
        // The epsilon makes a point on a cell boundary select the same side regardless of rounding errors.
        let cell = Position::new((x - 1e-6) as u16, (y / 2.0 - 1e-6) as u16);
        (x >= 0.0 && y >= 0.0 && self.stone_area.contains(cell)).then_some(cell)
    }

    /// Returns whether grid points lie on cell corners, where no glyph can be centred.
    pub fn has_points_on_corners(self) -> bool {
        self.scale % 4.0 == 0.0
    }

    /// Returns whether a stone is at most two columns wide, so that it must be drawn as a single glyph.
    pub fn is_compact(self) -> bool {
        self.scale <= 2.0
    }
}

/// Returns the index of the first visible point, keeping up to two points visible on each side of `focus`.
fn compute_scroll_offset(offset: u16, focus: Option<u16>, visible_count: u16, size: u16) -> u16 {
    let margin = ((visible_count - 1) / 2).min(2);
    let offset = focus.map_or(offset, |position| {
        offset.clamp((position + margin + 1).saturating_sub(visible_count), position.saturating_sub(margin))
    });
    offset.min(size - visible_count)
}
