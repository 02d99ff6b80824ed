//! Generates seeded random records that use every feature of a game.

use std::time::Duration;

use crate::game::{Actor, Annotation, BoardEdit, ColouredGhostEdit, Game, GameCommand, GhostEdit, LocalEdit, Proposal};
use crate::plane::Point;
use crate::record::{
    BuiltInBot, ClockReading, GameInfo, GameSettings, Mark, MarkSymbol, MistakeAnnotation, MistakeConsequence,
    MistakeExplanation, Overtime, PositionEvaluation, Record, TimeControl,
};
use crate::rules::{Colour, GoRules, GomokuRules, Move, Rules, Stone};
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum StonePlacement {
    OnTheLattice,
    Anywhere,
}

pub fn generate_record(seed: u64, placement: StonePlacement) -> Record {
    let random = &mut Rng::with_seed(seed);
    let mut game = Game::new(generate_settings(random)).unwrap();
    for _ in 0..random.usize(..250) {
        let command = generate_command(random, &game, placement);
        // Many random commands are rejected, which leaves the game unchanged.
        game.submit_command(Actor::Session, command).ok();
        if random.u8(..16) == 0 {
            game.apply_local_edit(generate_local_edit(random, game.get_settings().size)).ok();
        }
    }
    let mut record = game.record().clone();
    add_review(&mut record, random);
    record
}

/// Gives random evaluations and findings to about one node in eight, and a random bot to each side.
pub fn add_review(record: &mut Record, random: &mut Rng) {
    let size = record.settings.size;
    let pick_move = |random: &mut Rng| match random.u8(..8) {
        0 => Move::Pass,
        1 => Move::Place(Point::new(random.f64() * size as f64, random.f64() * size as f64)),
        _ => Move::Place(Point::lattice(random.usize(..size), random.usize(..size))),
    };
    for id in record.iter_subtree(Record::ROOT).collect::<Vec<_>>() {
        if random.u8(..8) > 0 {
            continue;
        }
        let notes = record.annotations_mut(id);
        notes.evaluation = Some(PositionEvaluation {
            lead: 100.0 * random.f32() - 50.0,
            win_rate: random.f32(),
            visit_count: random.u32(..),
            best_move: random.bool().then(|| pick_move(random)),
        });
        let explanation = MistakeExplanation {
            consequence: MistakeConsequence::LeftDead,
            position: Point::new(1.25, 0.5),
            stone_count: 3,
        };
        notes.mistake = random.bool().then(|| MistakeAnnotation {
            loss: 20.0 * random.f32(),
            better_line: (0..random.usize(1..4)).map(|_| pick_move(random)).collect(),
            explanation: random.bool().then_some(explanation),
        });
    }
    for colour in [Colour::Black, Colour::White] {
        let step = random.bool().then_some(6);
        let bots = [None, Some(BuiltInBot::Random), Some(BuiltInBot::Level { level: 4, strength: step })];
        record.info.bots[colour] = random.choice(bots).unwrap();
    }
}

fn generate_settings(random: &mut Rng) -> GameSettings {
    let boards = [
        (Rules::Lineless, 5),
        (Rules::Go(GoRules::Classic), 4),
        (Rules::Go(GoRules::Japanese), 7),
        (Rules::Go(GoRules::Chinese), 20),
        (Rules::Go(GoRules::Aga), 52),
        (Rules::Gomoku(GomokuRules::Freestyle), 5),
        (Rules::Gomoku(GomokuRules::Exact), 6),
        (Rules::Gomoku(GomokuRules::Renju), 7),
        (Rules::Pente, 7),
        (Rules::Othello, 8),
    ];
    let (rules, size) = random.choice(boards).unwrap();
    let mut settings = GameSettings { size, free_board: random.u8(..8) == 0, ..GameSettings::new(rules) };
    if rules.get_description().is_go {
        settings.komi = random.choice([0.0, -3.0, 3.75, 375.0, 6.5, 0.1 + 0.2]).unwrap();
        settings.handicap = random.choice([0, 0, 1, 3]).unwrap();
        settings.free_handicap = size < 7 || random.bool();
    }
    let overtimes = [
        Overtime::Fischer { increment: generate_duration(random) },
        Overtime::Byoyomi { period: generate_duration(random), periods: 3 },
    ];
    settings.clock =
        overtimes.get(random.usize(..4)).map(|&overtime| TimeControl { main: generate_duration(random), overtime });
    settings
}

fn generate_local_edit(random: &mut Rng, size: usize) -> LocalEdit {
    let point = Point::lattice(random.usize(..size), random.usize(..size));
    let edit = match random.u8(..8) {
        0 => {
            return LocalEdit::GameInfo(GameInfo {
                event: generate_text(random),
                date: generate_text(random),
                ..GameInfo::default()
            });
        }
        1 => ColouredGhostEdit::Clear,
        2..5 => ColouredGhostEdit::Add(Stone::new(Colour::Black, point)),
        _ => ColouredGhostEdit::Add(Stone::new(Colour::White, point)),
    };
    LocalEdit::ColouredGhosts { node: None, edit }
}

fn generate_duration(random: &mut Rng) -> Duration {
    Duration::from_nanos(random.u64(1..TimeControl::MAX_DURATION.as_nanos() as u64))
}

fn generate_text(random: &mut Rng) -> String {
    let fragments =
        ["a", " ", "]", "[", "\\", ":", ";B[aa]", "(;", ")", "\"", "é", "碁", "🙂", "CA[GBK]", "//", "\t", "\u{1b}"];
    (0..random.usize(..6)).map(|_| random.choice(fragments).unwrap()).collect()
}

fn generate_command(random: &mut Rng, game: &Game, placement: StonePlacement) -> GameCommand {
    let settings = game.get_settings();
    let colour = game.get_state().to_move;
    let size = settings.size;
    let point = if settings.rules == Rules::Lineless && placement == StonePlacement::Anywhere {
        Point::new(random.f64() * size as f64, random.f64() * size as f64)
    } else {
        let legal =
            (settings.rules == Rules::Othello).then(|| random.choice(game.get_board().list_legal_points(colour)));
        legal.flatten().unwrap_or(Point::lattice(random.usize(..size), random.usize(..size)))
    };
    let node = random.choice(game.record().iter_subtree(Record::ROOT).collect::<Vec<_>>()).unwrap();
    let clock = settings.clock.map(|_| ClockReading { main: generate_duration(random), periods: random.u32(..3) });
    match random.u8(..150) {
        0..4 => GameCommand::Play { colour, played: Move::Pass, clock },
        4 => GameCommand::Resign(colour),
        5 => GameCommand::TimeOut(colour),
        6..10 => GameCommand::Propose(Proposal::Undo(None)),
        10 => GameCommand::Propose(Proposal::GoTo(node)),
        11 => GameCommand::Propose(Proposal::EndNow),
        12 => GameCommand::Propose(Proposal::FreeBoard),
        13..20 => GameCommand::Propose(Proposal::Continue(if random.bool() { Colour::Black } else { Colour::White })),
        20..24 => GameCommand::Edit(BoardEdit::RemoveGroup(point)),
        24..34 => GameCommand::MarkDead { groups: vec![point], dead: true },
        34..38 => GameCommand::AcceptCount(Colour::Black),
        38..42 => GameCommand::AcceptCount(Colour::White),
        42..46 => GameCommand::Resume,
        46..48 => GameCommand::Ghosts { node: None, edit: GhostEdit::Add(vec![point]) },
        48 => GameCommand::Ghosts { node: None, edit: GhostEdit::Clear },
        49..53 => {
            GameCommand::Annotate(Annotation::Comment(node, generate_text(random) + "\n" + &generate_text(random)))
        }
        53..55 => {
            let symbols = [
                MarkSymbol::Triangle,
                MarkSymbol::Square,
                MarkSymbol::Circle,
                MarkSymbol::Cross,
                MarkSymbol::Label(generate_text(random)),
            ];
            GameCommand::Annotate(Annotation::Marks(node, symbols.map(|symbol| Mark { at: point, symbol }).into()))
        }
        55 => GameCommand::Annotate(Annotation::Name(colour, generate_text(random))),
        56 => GameCommand::Annotate(Annotation::Promote(node)),
        57 => GameCommand::Annotate(Annotation::Delete(node)),
        _ => GameCommand::Play { colour, played: Move::Place(point), clock },
    }
}
