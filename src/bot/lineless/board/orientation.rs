//! Rotates and reflects a board, and selects one canonical orientation for all eight images of a position.

use super::{FastBoard, StoneData};
use crate::bot::symmetry::Symmetry;
use crate::plane::Point;
use crate::rules::Colour;

/// Coordinates are rounded to multiples of `1 / RESOLUTION`, which removes the rounding error of a reflection.
const RESOLUTION: f64 = (1 << 26) as f64;

impl FastBoard {
    fn map_and_round(&self, symmetry: Symmetry, position: Point) -> Point {
        let image = symmetry.map_point(position, self.size);
        Point::new((image.x * RESOLUTION).round() / RESOLUTION, (image.y * RESOLUTION).round() / RESOLUTION)
    }

    /// Returns each stone with its position under `symmetry`, sorted by that position.
    fn sort_images(&self, symmetry: Symmetry) -> Vec<(Point, &StoneData)> {
        let mut images: Vec<_> = self.stones().map(|stone| (self.map_and_round(symmetry, stone.at), stone)).collect();
        images.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        images
    }

    /// Returns a symmetry for which [`Self::transform`] gives the same board from every orientation of this position.
    pub fn find_canonical_symmetry(&self) -> Symmetry {
        let encode =
            |position: Point, colour: Colour| (position.x.to_bits(), position.y.to_bits(), colour == Colour::Black);
        let compute_key = |&symmetry: &Symmetry| -> Vec<_> {
            let stones = self.sort_images(symmetry).into_iter().map(|(position, stone)| encode(position, stone.colour));
            let marked = [self.recent_moves[0], self.ko()].into_iter().flatten();
            stones.chain(marked.map(|position| encode(self.map_and_round(symmetry, position), Colour::Black))).collect()
        };
        Symmetry::ALL.into_iter().min_by_key(compute_key).expect("there are eight symmetries")
    }

    /// Returns the image of this board. It does not depend on the order in which the stones were played.
    pub fn transform(&self, symmetry: Symmetry) -> Self {
        let mut image = Self::new(self.size);
        image.recent_moves = self.recent_moves.map(|position| Some(self.map_and_round(symmetry, position?)));
        for (position, stone) in self.sort_images(symmetry) {
            let index = image.insert_stone(&image.probe_move(stone.colour, position));
            let head = image[index].head;
            image.all_stones[head].group.is_safe |= self[stone.head].group.is_safe;
            if self.ko() == Some(stone.at) {
                image.ko = Some(index);
            }
        }
        image
    }
}
