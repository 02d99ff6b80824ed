//! Plays a short game of lineless Go through the public API, and saves it if a path is given.
//!
//! `cargo run --example capture -- game.ron`

use lineless::{Anchor, Colour, Edge, Error, Game, GameKind, Move, Options, Point};

fn main() -> Result<(), Error> {
    let mut options = Options::new(GameKind::Lineless);
    options.size = Some(7);
    let mut game = Game::new(&options)?;

    // Coordinates are in stone diameters, from the bottom left corner of the board.
    let centre = Point::new(3.5, 3.5);
    game.play(Move::Place(centre))?;

    // An illegal move returns an error and changes nothing.
    if let Err(error) = game.play(Move::Place(Point::new(3.9, 3.5))) {
        println!("White cannot play at 3.9,3.5: {error}");
    }

    // `placement` finds the position nearest to the aim that touches the given anchors.
    let corner = game.placement(Point::new(1.0, 1.0), &[Anchor::Edge(Edge::Left), Anchor::Edge(Edge::Bottom)])?;
    game.play(Move::Place(corner))?;

    // One black stone on the diagonal leaves the corner stone without a liberty.
    let diagonal = game.placement(Point::new(2.0, 2.0), &[Anchor::Centre(corner)])?;
    game.play(Move::Place(diagonal))?;
    println!("Black has captured {} stone", game.prisoners(Colour::Black));

    // After two passes the game is counted, here with no dead groups.
    game.play(Move::Pass)?;
    game.play(Move::Pass)?;
    game.finish(&[])?;
    if let Some(result) = game.result() {
        println!("Result: {result}");
    }

    if let Some(path) = std::env::args_os().nth(1) {
        game.save(path)?;
    }
    Ok(())
}
