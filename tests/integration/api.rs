//! Tests of the public API. They define its compatibility guarantee, so add assertions but never change existing ones.

use lineless::{Anchor, Colour, Edge, ErrorKind, Game, GameKind, Move, Options, Point, Stone, Turn};

#[test]
fn scored_lineless_game_round_trips_through_file() {
    let mut options = Options::new(GameKind::Lineless);
    (options.size, options.komi) = (Some(5), Some(0.5));
    let mut game = Game::new(&options).unwrap();
    let corner = game.placement(Point::new(1.0, 1.0), &[Anchor::Edge(Edge::Left), Anchor::Edge(Edge::Bottom)]).unwrap();
    let centre = Point::lattice(2, 2);
    for played_move in [Move::Place(centre), Move::Place(corner), Move::Pass, Move::Pass] {
        game.play(played_move).unwrap();
    }
    assert_eq!(game.turn(), Turn::Scoring);
    assert_eq!(game.finish(&[Point::new(4.0, 4.0)]).unwrap_err().kind(), ErrorKind::Refused);
    game.finish(&[corner]).unwrap();

    let directory = tempfile::tempdir().unwrap();
    game.save(directory.path().join("game.ron")).unwrap();
    let loaded = Game::load(directory.path().join("game.ron")).unwrap();
    assert_eq!((loaded.kind(), loaded.size(), loaded.turn()), (GameKind::Lineless, 5, Turn::Over));
    assert_eq!(loaded.result().as_deref(), Some("B+24.5"));
    assert!(loaded.stones().contains(&Stone::new(Colour::White, Point::new(0.5, 0.5))));
}

#[test]
fn grid_game_requires_lattice_points_and_supports_undo() {
    let mut options = Options::new(GameKind::Go);
    (options.rules, options.handicap) = (Some("japanese".into()), 2);
    let mut game = Game::new(&options).unwrap();
    assert_eq!(game.play(Move::Place(Point::new(1.2, 1.2))).unwrap_err().kind(), ErrorKind::Refused);
    game.play(Move::Place(Point::lattice(0, 0))).unwrap();
    game.undo().unwrap();
    assert_eq!((game.turn(), game.stones().len(), game.prisoners(Colour::Black)), (Turn::Of(Colour::White), 2, 0));
}

#[test]
fn invalid_options_and_missing_file_have_matching_error_kinds() {
    let mut options = Options::new(GameKind::Othello);
    options.size = Some(9);
    assert_eq!(Game::new(&options).unwrap_err().kind(), ErrorKind::Options);
    assert_eq!(Game::load("no such file.ron").unwrap_err().kind(), ErrorKind::File);
}

#[test]
fn finish_ignores_dead_mark_on_empty_point() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("marked.sgf");
    std::fs::write(&path, "(;GM[1]SZ[5]RU[Chinese]KM[0];B[cc];W[];B[]LLDEAD[0.5,0.5])").unwrap();
    let mut game = Game::load(&path).unwrap();
    game.finish(&[]).unwrap();
    assert_eq!(game.result().as_deref(), Some("B+25"));
}

#[test]
fn unknown_rules_error_lists_supported_rules() {
    let mut options = Options::new(GameKind::Gomoku);
    options.rules = Some("chinese".into());
    let error = Game::new(&options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Options);
    assert!(error.to_string().contains("renju"), "{error}");
}

#[test]
fn save_refuses_partly_read_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("club.sgf");
    let collection = "(;SZ[9];B[aa])(;SZ[9];B[bb])";
    std::fs::write(&path, collection).unwrap();
    let game = Game::load(&path).unwrap();
    assert_eq!(game.save(&path).unwrap_err().kind(), ErrorKind::File);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), collection);
    game.save(directory.path().join("first.sgf")).unwrap();
}

#[test]
fn save_refuses_file_that_changed_after_load() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("game.sgf");
    std::fs::write(&path, "(;SZ[9];B[aa])").unwrap();
    let stale = Game::load(&path).unwrap();
    let mut game = Game::load(&path).unwrap();
    for column in 3..5 {
        game.play(Move::Place(Point::lattice(column, 3))).unwrap();
        game.save(&path).unwrap();
    }
    assert_eq!(stale.save(&path).unwrap_err().kind(), ErrorKind::File);
    assert_eq!(Game::load(&path).unwrap().stones().len(), 3);
}
