//! Property tests with random records and mutated files.

use crate::formats::{self, Format};
use crate::game::{Actor, Game, GameCommand};
use crate::record::{Annotations, GameSettings, NodeStep, Record};
use crate::rules::{Colour, Effect, GoRules, GomokuRules, Move, Rules, Stone};
use fastrand::Rng;

use super::games::{StonePlacement, generate_record};
use super::othello_databases::{GGF, build_wthor_database};
use super::pente_renju::PENTE;
use super::servers::{GIB, NGF, UGF};
use super::{format_position, read_record, write_to_string};

#[test]
fn record_round_trips_through_ron() {
    for seed in 0..200 {
        let record = generate_record(seed, StonePlacement::Anywhere);
        assert_eq!(read_record(write_to_string(&record, Format::Ron)), record, "seed {seed}");
    }
}

#[test]
fn record_round_trips_through_wrapped_share_code() {
    for seed in 0..40 {
        let record = generate_record(seed, StonePlacement::Anywhere);
        let letters: Vec<_> = formats::to_share_code(&record).chars().collect();
        let lines = letters.chunks(3 + seed as usize).map(|line| format!("> {}\u{200b}\r\n", String::from_iter(line)));
        let pasted = format!("[12:01] North: look (at c4!)\n{}\nBob: nice = yes", lines.collect::<String>());
        assert_eq!(read_record(pasted), record, "seed {seed}");
    }
}

/// Lists the nodes of `record` without ids and with sorted setup stones, because SGF preserves neither ids nor order.
fn normalize_for_sgf(record: &Record) -> Vec<(usize, NodeStep, Annotations)> {
    let sort = |stones: &mut Vec<Stone>| stones.sort_by_key(|stone| (stone.at.x.to_bits(), stone.at.y.to_bits()));
    let node = |id| {
        let mut step = record[id].step().clone();
        if let NodeStep::Setup { effect: Effect::Setup { removed, added }, .. } = &mut step {
            [removed, added].into_iter().for_each(sort);
        }
        (record[id].depth(), step, record[id].get_annotations().clone())
    };
    record.iter_subtree(Record::ROOT).map(node).collect()
}

#[test]
fn lattice_record_round_trips_through_sgf() {
    for seed in 0..300 {
        let mut record = generate_record(seed, StonePlacement::OnTheLattice);
        assert_eq!(formats::describe_omissions(&record, Format::Sgf), None, "seed {seed}");
        // Deleting a variation can leave a line without its automatic step, which the importer adds.
        let reloaded = read_record(write_to_string(&record, Format::Sgf));
        if reloaded.node_count() > record.node_count() {
            add_automatic_steps(&mut record);
        }
        assert_eq!((&reloaded.settings, &reloaded.names), (&record.settings, &record.names), "seed {seed}");
        assert_eq!(reloaded.info, record.info, "seed {seed}");
        assert_eq!(reloaded.node_count(), record.node_count(), "seed {seed}");
        for (actual, expected) in normalize_for_sgf(&reloaded).into_iter().zip(normalize_for_sgf(&record)) {
            assert_eq!(actual, expected, "seed {seed}");
        }
    }
}

fn add_automatic_steps(record: &mut Record) {
    let leaves: Vec<_> = record.iter_subtree(Record::ROOT).filter(|&node| record[node].children().is_empty()).collect();
    for leaf in leaves {
        record.set_head(leaf);
        *record = Game::from_position(record.clone()).record().clone();
    }
}

fn mutate_bytes(bytes: &mut Vec<u8>, random: &mut Rng) {
    let offset = random.usize(..bytes.len());
    let end = bytes.len().min(offset + random.usize(1..20));
    match random.u8(..5) {
        0 => bytes[offset] = random.u8(..),
        1 => bytes[offset] = *random.choice(b"()[];:\\,.-019aBW\n").unwrap(),
        2 => drop(bytes.splice(offset..end, *b" ")),
        3 => drop(bytes.splice(offset..offset, bytes[offset..end].to_vec())),
        _ => bytes.truncate(end),
    }
}

#[test]
fn mutated_file_is_rejected_or_round_trips() {
    let random = &mut Rng::with_seed(7);
    let texts = [
        super::psq::FIVE_IN_A_ROW_PSQ,
        super::transcripts::WITH_A_PASS,
        super::transcripts::CORNER_DISCS_TRANSCRIPT,
        GIB,
        NGF,
        UGF,
        GGF,
        PENTE,
        "h8i9j10h9g7",
    ];
    let mut files: Vec<Vec<u8>> =
        texts.map(Vec::from).into_iter().chain([build_wthor_database(&[&[56, 64, 33], &[56, 66]])]).collect();
    for record in (0..5).map(|seed| generate_record(seed, StonePlacement::OnTheLattice)) {
        files.extend(
            [
                write_to_string(&record, Format::Ron),
                write_to_string(&record, Format::Sgf),
                formats::to_share_code(&record),
            ]
            .map(Vec::from),
        );
    }
    let mut accepted_count = 0;
    for file in files.iter().cycle().take(3000) {
        let mut bytes = file.clone();
        for _ in 0..random.usize(1..4) {
            mutate_bytes(&mut bytes, random);
        }
        match formats::read_records(&bytes, None) {
            Ok(records) => {
                assert_eq!(read_record(write_to_string(&records[0], Format::Ron)), records[0]);
                accepted_count += 1;
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error}"),
        }
    }
    assert!((300..2700).contains(&accepted_count), "expected 300..2700 of 3000 files to load, got {accepted_count}");
}

/// Generates a random game, and lists each stone's colour and 0-based column and row from the top left.
fn generate_game(rules: Rules, random: &mut Rng) -> (Record, Vec<(Colour, u8, u8)>) {
    let mut game = Game::new(GameSettings::new(rules)).unwrap();
    let mut stones = Vec::new();
    let size = game.get_settings().size;
    for _ in 0..random.usize(12..70) {
        let colour = game.get_state().to_move;
        let Some(point) =
            random.choice(game.get_board().list_legal_points(colour)).filter(|_| game.get_game_result().is_none())
        else {
            break;
        };
        game.submit_command(Actor::Session, GameCommand::from_move(colour, Move::Place(point))).unwrap();
        stones.push((colour, point.x as u8, (size as f64 - point.y) as u8));
    }
    (game.record().clone(), stones)
}

#[test]
fn go_server_formats_give_same_position() {
    for seed in 0..10 {
        let (record, stones) = generate_game(Rules::Go(GoRules::Japanese), &mut Rng::with_seed(seed));
        let list = |line: &dyn Fn(Colour, u8, u8) -> String| -> String {
            stones.iter().map(|&(c, x, y)| line(c, x, y)).collect()
        };
        let letters =
            |first: u8, indices: &[u8]| -> String { indices.iter().map(|index| char::from(first + index)).collect() };
        for file in [
            format!(
                "\\HS\n\\HE\n\\GS\n{}\\GE",
                list(&|colour, x, y| format!("STO 0 2 {} {x} {y}\n", colour as u8 + 1))
            ),
            format!(
                "\n19\nW 1D\nB 1D\n\n0\n0\n6\n20240102\n{}",
                list(&|colour, x, y| format!("PMAB{}{}\n", &colour.to_string()[..1], letters(b'B', &[x, y, y, x])))
            ),
            format!(
                "[Header]\nCoordinateType=IGS\n[Data]\n{}",
                list(&|colour, x, y| format!("{},{}1,1,0\n", letters(b'A', &[x, 18 - y]), &colour.to_string()[..1]))
            ),
        ] {
            assert_eq!(format_position(&read_record(&file)), format_position(&record), "{file}");
        }
    }
}

#[test]
fn othello_database_formats_give_same_position() {
    for seed in 0..10 {
        let (record, discs) = generate_game(Rules::Othello, &mut Rng::with_seed(seed));
        let squares: Vec<_> = discs.iter().map(|(_, x, y)| 10 * y + x + 11).collect();
        let moves: String = discs
            .iter()
            .map(|(colour, x, y)| format!("{}[{}{}]", &colour.to_string()[..1], char::from(b'a' + x), y + 1))
            .collect();
        for file in [build_wthor_database(&[&squares]), format!("(;GM[Othello]{moves};)").into()] {
            assert_eq!(format_position(&read_record(file)), format_position(&record), "seed {seed}");
        }
    }
}

#[test]
fn pente_and_renju_round_trip_through_transcript() {
    for (seed, rules) in (0..20).zip([Rules::Pente, Rules::Gomoku(GomokuRules::Renju)].into_iter().cycle()) {
        let (record, _) = generate_game(rules, &mut Rng::with_seed(seed));
        let reloaded = read_record(write_to_string(&record, Format::Transcript));
        assert_eq!(
            (format_position(&reloaded), &reloaded.settings),
            (format_position(&record), &record.settings),
            "seed {seed}"
        );
    }
}
