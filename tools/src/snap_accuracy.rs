//! Measures how often a stone that is aimed with a Gaussian error makes the intended connections and captures.
//!
//! The baseline snaps to contacts regardless of colour, as ghosts do.

use lineless::internals::app::hand_simulation::{
    Hand, LATTICE_SHAPES, SnapFunction, play_bot_game, snap_with_defaults,
};
use lineless::internals::bot::BotLevel;
use lineless::internals::plane::SnapTargets;

const SNAP_FUNCTIONS: [SnapFunction; 2] =
    [|board, _, target| board.snap_position(target, &SnapTargets::default()).ok(), snap_with_defaults];

#[derive(clap::Args)]
pub struct SnapAccuracyArgs {
    /// The number of bot games, which are divided equally among the four levels
    #[arg(long, default_value_t = 100)]
    game_count: u64,
    /// The number of times that each lattice shape is played
    #[arg(long, default_value_t = 1000)]
    repeat_count: usize,
    /// The standard deviation of the aiming error along each axis, in stone diameters
    #[arg(long, default_value_t = 0.05)]
    deviation: f64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(arguments: SnapAccuracyArgs) -> crate::Result {
    let print_row = |name: &str, simulate: &dyn Fn(&mut Hand)| {
        let [baseline, snapped] = SNAP_FUNCTIONS.map(|snap| {
            let mut hand = Hand::new(snap, arguments.deviation, arguments.seed);
            simulate(&mut hand);
            hand.statistics
        });
        println!(
            "{name:<22} {:>7} {:>7} {:>8.2}% {:>8.2}% {:>8.2}%",
            snapped.move_count,
            snapped.intent_count,
            100.0 * baseline.compute_success_rate(),
            100.0 * snapped.compute_success_rate(),
            100.0 * snapped.excess_count as f64 / snapped.move_count as f64,
        );
    };
    let play_shapes = |hand: &mut Hand, shapes: &[(&str, &str)]| {
        for (_, vertices) in shapes.iter().cycle().take(arguments.repeat_count * shapes.len()) {
            hand.play_shape(vertices);
        }
    };
    println!("{:<22} {:>7} {:>7} {:>9} {:>9} {:>9}", "", "moves", "intents", "baseline", "snapped", "excess");
    for &shape in LATTICE_SHAPES {
        print_row(shape.0, &|hand| play_shapes(hand, &[shape]));
    }
    print_row("all shapes", &|hand| play_shapes(hand, LATTICE_SHAPES));
    let games: Vec<_> = (0..arguments.game_count)
        .zip(BotLevel::ALL.into_iter().cycle())
        .map(|(index, level)| play_bot_game(level, arguments.seed.wrapping_add(index)))
        .collect();
    print_row("bot games", &|hand| {
        for moves in &games {
            hand.aim_at_game(moves);
        }
    });
    Ok(())
}
