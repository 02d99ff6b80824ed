//! Extracts enclosed groups from self-play games, generates training examples for the life-and-death policy network,
//! and verifies the solver.
//!
//! docs/development/reader.md describes the method.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fastrand::Rng;
use lineless::internals::bot::lineless::validate_move;
use lineless::internals::plane::Point;
use lineless::internals::rules::{Board, Colour, Effect, Rules, Stone};
use lineless::internals::tactics::{self, Certainty, GroupAssessment, SearchBudget, training};

use crate::self_play::{Game, read_games};
use crate::{Result, read_file};

/// The number of moves between the sampled positions of a game.
const SAMPLING_INTERVAL: usize = 6;

const INITIAL_TIME_LIMIT: Duration = Duration::from_millis(950);
const VERIFICATION_TIME_LIMIT: Duration = Duration::from_secs(20);

#[derive(clap::Subcommand)]
pub enum TrainReaderCommand {
    /// Print the enclosed groups of self-play games that have room for at most MAX_CAPACITY stones
    Groups { max_capacity: usize, game_files: Vec<PathBuf> },
    /// Write training examples for the groups in GROUP_FILE to standard output
    Examples { weights: PathBuf, group_file: PathBuf, node_limit: u64 },
    /// Compare each group's verdict after one second with its verdict after twenty
    Check { group_file: PathBuf },
}

pub fn run(command: TrainReaderCommand) -> Result {
    let mut output = BufWriter::new(io::stdout());
    match command {
        TrainReaderCommand::Groups { max_capacity, game_files } => {
            for path in game_files {
                for game in read_games(&path)? {
                    write_groups(&game, max_capacity, &mut output)?;
                }
            }
        }
        TrainReaderCommand::Examples { weights, group_file, node_limit } => {
            let networks = training::PolicyNetworks::from_bytes(&read_file(&weights)?)
                .ok_or_else(|| format!("{} does not hold the reader's weights", weights.display()))?;
            let mut rng = Rng::with_seed(0);
            for (board, target) in read_groups(&group_file)? {
                let examples = training::generate_examples(&board, target, &networks, node_limit, &mut rng)
                    .ok_or_else(|| format!("a group in {} is not enclosed", group_file.display()))?;
                output.write_all(&examples)?;
            }
        }
        TrainReaderCommand::Check { group_file } => verify_groups(&read_groups(&group_file)?)?,
    }
    Ok(output.flush()?)
}

/// Writes each group of at least two stones when it is first found enclosed and not in atari. Each line holds the board
/// size, one stone of the group, and all stones on the board.
fn write_groups(game: &Game, max_capacity: usize, output: &mut impl Write) -> Result {
    let mut board = Board::new_empty(Rules::Lineless, game.size);
    let mut visited = Vec::new();
    let format_stone = |stone: &Stone| format!("{}{}", if stone.colour == Colour::Black { 'B' } else { 'W' }, stone.at);
    for (move_number, training_move) in (1..).zip(&game.turns) {
        let Some((_, effect)) =
            board.as_lineless().and_then(|plane| validate_move(training_move.played, plane, training_move.mover))
        else {
            break;
        };
        board.apply(&effect);
        for (stone, capacity) in
            if move_number % SAMPLING_INTERVAL == 0 { training::find_enclosed_groups(&board) } else { Vec::new() }
        {
            let group = board.find_group(stone.at);
            let is_in_atari =
                || board.as_go_queries().and_then(|reading| reading.find_capturing_move(stone.at)).is_some();
            if capacity <= max_capacity
                && group.len() >= 2
                && !group.iter().any(|position| visited.contains(position))
                && !is_in_atari()
            {
                visited.push(stone.at);
                let stones: Vec<_> = board.list_stones().iter().map(format_stone).collect();
                writeln!(output, "{} {} {}", game.size, format_stone(&stone), stones.join(" "))?;
            }
        }
    }
    Ok(())
}

fn read_groups(file: &Path) -> Result<Vec<(Board, Stone)>> {
    let parse_stone = |token: &str| {
        let colour = token.get(..1)?;
        let (x, y) = token.get(1..)?.split_once(',')?;
        let colour = if colour == "B" { Colour::Black } else { Colour::White };
        Some(Stone::new(colour, Point::new(x.parse().ok()?, y.parse().ok()?)))
    };
    let parse_group = |line: &str| {
        let mut tokens = line.split(' ');
        let mut board = Board::new_empty(Rules::Lineless, tokens.next()?.parse().ok()?);
        let target = parse_stone(tokens.next()?)?;
        board.apply(&Effect::Setup { removed: Vec::new(), added: tokens.map(parse_stone).collect::<Option<_>>()? });
        Some((board, target))
    };
    let groups: Option<_> = String::from_utf8(read_file(file)?)?.lines().map(parse_group).collect();
    Ok(groups
        .ok_or_else(|| format!("cannot parse {}: expected the output of `train-reader groups`", file.display()))?)
}

/// Solves each group within `INITIAL_TIME_LIMIT`, solves it again within `VERIFICATION_TIME_LIMIT` with denser move
/// sampling, and prints both results.
fn verify_groups(groups: &[(Board, Stone)]) -> Result {
    let mut decided_count = 0;
    let mut overturned_count = 0;
    let mut max_time = Duration::ZERO;
    for (group_number, (board, target)) in (1..).zip(groups) {
        let verdict = |budget| {
            tactics::assess_group(board, target.at, &budget).ok_or("the group's target stone is not on the board")
        };
        let format_assessment =
            |verdict: &GroupAssessment| format!("{:?} {}", verdict.status, verdict.certainty.as_str());
        let start = Instant::now();
        let first = verdict(SearchBudget::from_timeout(INITIAL_TIME_LIMIT))?;
        let time = start.elapsed();
        max_time = max_time.max(time);
        if first.certainty == Certainty::Estimated {
            println!("{group_number}: {} after {time:.0?}", format_assessment(&first));
            continue;
        }
        let second =
            verdict(SearchBudget { extra_level_count: 2, ..SearchBudget::from_timeout(VERIFICATION_TIME_LIMIT) })?;
        decided_count += 1;
        overturned_count += usize::from(second.status != first.status);
        println!(
            "{group_number}: {} after {time:.0?}, {} after {:.0?}",
            format_assessment(&first),
            format_assessment(&second),
            start.elapsed() - time
        );
    }
    println!(
        "{decided_count} of {} proved or read, the slowest in {max_time:.0?}; {overturned_count} overturned",
        groups.len()
    );
    Ok(())
}
