//! Star points and fixed handicap placement.

use crate::plane::Point;

/// Returns the maximum number of fixed handicap stones that GTP defines for a board of side `size`.
pub fn get_max_fixed_handicap(size: usize) -> usize {
    match size {
        0..7 => 0,
        _ if size == 7 || size.is_multiple_of(2) => 4,
        _ => 9,
    }
}

/// Returns the points of a fixed handicap in GTP's order, or `None` if `stone_count` is invalid for `size`.
pub fn get_handicap_points(size: usize, stone_count: usize) -> Option<Vec<Point>> {
    if !(2..=get_max_fixed_handicap(size)).contains(&stone_count) {
        return None;
    }
    let near = if size >= 13 { 3 } else { 2 };
    let middle = size / 2;
    let far = size - 1 - near;
    let outer_points = [
        (near, near),
        (far, far),
        (near, far),
        (far, near),
        (near, middle),
        (far, middle),
        (middle, near),
        (middle, far),
    ];
    let centre = (stone_count > 4 && stone_count % 2 == 1).then_some((middle, middle));
    let selected = outer_points.into_iter().take(stone_count - usize::from(centre.is_some()));
    Some(selected.chain(centre).map(|(column, row)| Point::lattice(column, row)).collect())
}

/// Returns the star points of a gridded board of side `size`.
pub fn get_star_points(size: usize) -> Vec<Point> {
    let star_count = get_max_fixed_handicap(size).min(if size >= 17 { 9 } else { 5 });
    get_handicap_points(size, star_count).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Surface, notation::format_point};

    fn format_handicap(size: usize, stone_count: usize) -> Option<String> {
        let names: Vec<_> = get_handicap_points(size, stone_count)?
            .iter()
            .map(|&point| format_point(Surface::Lines, size, point))
            .collect();
        Some(names.join(" "))
    }

    #[test]
    fn fixed_handicap_matches_gtp_placement() {
        assert_eq!(format_handicap(19, 3).unwrap(), "D4 Q16 D16");
        assert_eq!(format_handicap(19, 7).unwrap(), "D4 Q16 D16 Q4 D10 Q10 K10");
        assert_eq!(format_handicap(9, 5).unwrap(), "C3 G7 C7 G3 E5");
    }

    #[test]
    fn unsupported_handicap_has_no_points() {
        assert_eq!(
            (
                format_handicap(6, 2),
                format_handicap(7, 5),
                format_handicap(10, 5),
                format_handicap(19, 10),
                format_handicap(19, 1)
            ),
            (None, None, None, None, None)
        );
    }
}
