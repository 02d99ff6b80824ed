//! A bucket grid for neighbour queries on points that may be arbitrarily close together.

use super::Point;

const NULL_INDEX: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct PointGrid {
    size: usize,
    /// The index of the most recently inserted point in each unit square.
    bucket_heads: Vec<u32>,
    /// Each point, with the index of the next point in its bucket's linked list.
    points: Vec<(Point, u32)>,
}

impl PointGrid {
    pub fn new(size: usize) -> Self {
        Self { size, bucket_heads: vec![NULL_INDEX; size * size], points: Vec::new() }
    }

    #[inline]
    fn to_bucket_coordinate(&self, coordinate: f64) -> usize {
        (coordinate as u32 as usize).min(self.size - 1)
    }

    pub fn insert(&mut self, position: Point) {
        let bucket = self.to_bucket_coordinate(position.y) * self.size + self.to_bucket_coordinate(position.x);
        self.points.push((position, self.bucket_heads[bucket]));
        self.bucket_heads[bucket] = self.points.len() as u32 - 1;
    }

    /// Inserts `position` unless another point is within `min_distance`, and returns whether it was inserted.
    pub fn insert_if_distinct(&mut self, position: Point, min_distance: f64) -> bool {
        let is_distinct = self.iter_within(position, min_distance).next().is_none();
        if is_distinct {
            self.insert(position);
        }
        is_distinct
    }

    /// Removes the points within `radius` of `position` and appends their indices to `drained`, so that a flood fill
    /// visits each point once.
    pub fn drain_within(&mut self, position: Point, radius: f64, drained: &mut Vec<usize>) {
        for row in self.to_bucket_coordinate(position.y - radius)..=self.to_bucket_coordinate(position.y + radius) {
            for column in
                self.to_bucket_coordinate(position.x - radius)..=self.to_bucket_coordinate(position.x + radius)
            {
                let bucket = row * self.size + column;
                let mut previous_index = NULL_INDEX;
                let mut index = self.bucket_heads[bucket];
                while let Some(&(point, next_index)) = self.points.get(index as usize) {
                    if point.is_within(radius, position) {
                        drained.push(index as usize);
                        let link = self.points.get_mut(previous_index as usize).map(|(_, link)| link);
                        *link.unwrap_or(&mut self.bucket_heads[bucket]) = next_index;
                    } else {
                        previous_index = index;
                    }
                    index = next_index;
                }
            }
        }
    }

    /// Iterates over the insertion indices of the points within `radius` of `position`.
    #[inline]
    pub fn iter_within(&self, position: Point, radius: f64) -> impl Iterator<Item = usize> {
        let bucket_range = |coordinate: f64| {
            self.to_bucket_coordinate(coordinate - radius)..self.to_bucket_coordinate(coordinate + radius) + 1
        };
        let columns = bucket_range(position.x);
        let buckets =
            bucket_range(position.y).flat_map(move |row| columns.clone().map(move |column| row * self.size + column));
        let to_option = |index: u32| (index != NULL_INDEX).then_some(index as usize);
        let iter_bucket = move |bucket| {
            std::iter::successors(to_option(self.bucket_heads[bucket]), move |&index| to_option(self.points[index].1))
        };
        buckets.flat_map(iter_bucket).filter(move |&index| self.points[index].0.is_within(radius, position))
    }
}

/// Returns `points` without those that are within `min_distance` of an earlier retained point.
pub fn deduplicate_points(points: impl IntoIterator<Item = Point>, min_distance: f64, size: usize) -> Vec<Point> {
    let mut retained = PointGrid::new(size);
    points.into_iter().filter(|&position| retained.insert_if_distinct(position, min_distance)).collect()
}
