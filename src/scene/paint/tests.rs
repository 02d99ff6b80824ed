//! Tests of the conversion from scenes to shapes.

use super::*;
use crate::record::{Mark, MarkSymbol};
use crate::rules::Surface;
use crate::scene::{Caption, DynamicLayer, Marker, MarkerKind, SceneStone, StaticLayer};

const CENTRE: Point = Point::lattice(4, 4);

fn create_empty_layer(surface: Surface, size: usize) -> StaticLayer {
    StaticLayer {
        surface,
        size,
        show_lattice: false,
        stones: Vec::new(),
        links: Vec::new(),
        ghosts: Vec::new(),
        show_blocked_area: false,
        territory: Vec::new(),
        analysis: Default::default(),
        markers: Vec::new(),
        marks: Vec::new(),
        caption: Caption::default(),
    }
}

#[test]
fn markers_have_distinct_shapes() {
    use MarkerKind::*;
    let kinds = [
        LastMove,
        Atari,
        Safe,
        Eye,
        ExactHole,
        NearMiss { towards: Point::lattice(5, 4) },
        Forbidden,
        Winning,
        Highlighted,
        Liberty,
        Contact,
        PendingCapture,
        Endangered,
        Capturing { colour: Colour::Black, number: None },
        Pending(Colour::Black),
        Private,
        Presenter,
        Anchor,
        KeyboardCursor,
        Valid,
        Advised { value: None },
        Variation(MarkSymbol::Label("A".into())),
    ];
    let shapes = kinds.clone().map(|kind| {
        let markers = vec![Marker { position: CENTRE, kind, stone_colour: None }];
        let layers = draw_dynamic_layer(
            &create_empty_layer(Surface::Plane, 9),
            &DynamicLayer { markers, ..DynamicLayer::default() },
        );
        layers.over.into_iter().map(|figure| figure.shape).collect::<Vec<_>>()
    });
    for (index, marker_shapes) in shapes.iter().enumerate() {
        assert!(!marker_shapes.is_empty() && !shapes[..index].contains(marker_shapes), "{:?}", kinds[index]);
    }
}

#[test]
fn board_markings_depend_on_surface() {
    let figures = draw_board_markings(&create_empty_layer(Surface::Lines, 19));
    let count_shapes = |predicate: fn(&Shape) -> bool| figures.iter().filter(|figure| predicate(&figure.shape)).count();
    assert_eq!(count_shapes(|shape| matches!(shape, Shape::Disc { .. })), 9);
    assert_eq!(count_shapes(|shape| matches!(shape, Shape::Text { .. })), 4 * 19);
    assert!(
        draw_board_markings(&create_empty_layer(Surface::Plane, 9))
            .iter()
            .all(|figure| matches!(figure.shape, Shape::Text { .. }))
    );
}

#[test]
fn blocked_area_has_unit_radius_around_stones() {
    let mut static_layer = create_empty_layer(Surface::Plane, 9);
    static_layer.stones.push(SceneStone { colour: Colour::White, position: CENTRE, is_dead: false, number: None });
    assert_eq!(build_blocked_area(&static_layer), None);
    static_layer.show_blocked_area = true;
    assert_eq!(
        build_blocked_area(&static_layer).unwrap().shapes.last(),
        Some(&Shape::Disc { centre: CENTRE, radius: 1.0 })
    );
}

#[test]
fn mark_count_is_capped() {
    let marks = vec![Mark { at: CENTRE, symbol: MarkSymbol::Circle }; 2 * overlays::MAX_MARK_COUNT];
    assert_eq!(
        draw_static_layer(&StaticLayer { marks, ..create_empty_layer(Surface::Lines, 9) }).over.len(),
        overlays::MAX_MARK_COUNT
    );
}
