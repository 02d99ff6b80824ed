//! Benchmarks of one move in each game: the legality check, the board update and the game-over test.

use divan::Bencher;
use divan::counter::ItemsCount;
use lineless::internals::bot::{BotLevel, BotRequest, choose_random_move};
use lineless::internals::rules::{Board, Colour, Effect, GoRules, GomokuRules, Move, Rules};

fn main() {
    divan::main();
}

fn play_checked_move(board: &mut Board, colour: Colour, played_move: Move) -> bool {
    let effect = board.judge(colour, played_move).expect("the move is legal");
    board.apply(&effect);
    board.find_terminal_state().is_some()
}

/// Replays one seeded random game with at most two moves per three points. The item counter counts moves.
fn replay_random_game(bencher: Bencher, rules: Rules, size: usize) {
    let mut start = Board::new_empty(rules, size);
    start.apply(&Effect::Setup { removed: Vec::new(), added: (rules.get_description().starting_stones)(size) });
    let mut board = start.clone();
    let mut moves = Vec::new();
    let mut colour = if rules == Rules::Pente { Colour::White } else { Colour::Black };
    for seed in 0..(2 * size * size / 3) as u64 {
        let played_move = choose_random_move(&board, &BotRequest { seed, ..BotRequest::new(colour, BotLevel::Casual) });
        moves.push((colour, played_move));
        if play_checked_move(&mut board, colour, played_move) {
            break;
        }
        colour = colour.opponent();
    }
    bencher.counter(ItemsCount::new(moves.len())).with_inputs(|| start.clone()).bench_local_refs(|board| {
        moves.iter().filter(|&&(colour, played_move)| play_checked_move(board, colour, played_move)).count()
    });
}

#[divan::bench(args = [9, 19])]
fn replay_go(bencher: Bencher, size: usize) {
    replay_random_game(bencher, Rules::Go(GoRules::Chinese), size);
}

#[divan::bench(args = [9, 19])]
fn replay_lineless(bencher: Bencher, size: usize) {
    replay_random_game(bencher, Rules::Lineless, size);
}

#[divan::bench(args = [GomokuRules::Freestyle, GomokuRules::Renju])]
fn replay_gomoku(bencher: Bencher, rules: GomokuRules) {
    replay_random_game(bencher, Rules::Gomoku(rules), 15);
}

#[divan::bench]
fn replay_pente(bencher: Bencher) {
    replay_random_game(bencher, Rules::Pente, 19);
}

#[divan::bench]
fn replay_othello(bencher: Bencher) {
    replay_random_game(bencher, Rules::Othello, 8);
}
