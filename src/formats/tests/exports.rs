//! Tests that each field of a save either round-trips through an export or is named in the export's warning.

use std::collections::{BTreeMap, BTreeSet};

use crate::formats::{self, Format};
use crate::game::{Actor, Game, GameCommand};
use crate::record::{GameSettings, Record};
use crate::rules::{GoRules, GomokuRules, Move, Rules};
use fastrand::Rng;

use super::games::{StonePlacement, add_review, generate_record};
use super::{read_record, write_to_string};

/// Each field of the save format, with the label that a warning must have if the field is lost.
const FIELD_LABELS: [(&[&str], &str); 25] = [
    (&["version", "nodes", "id", "takes", "flips"], "(derived)"),
    (&["game", "rules"], "rules"),
    (&["size"], "board size"),
    (&["komi"], "komi"),
    (&["handicap", "free_handicap"], "handicap"),
    (&["free_board"], "free board"),
    (&["time"], "time control"),
    (&["black", "white"], "player names"),
    (&["black_rank", "white_rank"], "ranks"),
    (&["black_bot", "white_bot"], "bots"),
    (&["date"], "date"),
    (&["event"], "event"),
    (&["result"], "result"),
    (&["head"], "current position"),
    (&["played"], "line as played"),
    (&["parent"], "variations"),
    (&["step"], "(compared by the tests of each format)"),
    (&["clock"], "clock times"),
    (&["ghosts", "ghost_change", "coloured_ghosts", "coloured_change"], "ghosts"),
    (&["dead"], "dead stones"),
    (&["marks"], "marks"),
    (&["comment"], "comments"),
    (&["notice"], "import notices"),
    (&["sgf"], "other game information"),
    (&["evaluation", "finding"], "review"),
];

type SaveFields = BTreeMap<String, ron::Value>;

/// Lists each field of the record's save with its value, or with each element of its list, independently of the
/// code that finds omissions.
fn list_saved_fields(record: &Record) -> Vec<(String, String)> {
    let save: ron::Value = ron::from_str(&write_to_string(record, Format::Ron)).unwrap();
    let header: SaveFields = save.into_rust().unwrap();
    let nodes: Vec<SaveFields> = header["nodes"].clone().into_rust().unwrap();
    // Node ids change in an export, so a reference to a node is replaced by the node's depth.
    let format_value = |name: &str, value: &ron::Value| match name {
        "head" if record.head() == record.find_main_line_end() => "end".into(),
        "head" => record[record.head()].depth().to_string(),
        "played" => record[record.get_played_tip()].depth().to_string(),
        "parent" | "nodes" => String::new(),
        _ => format!("{value:?}"),
    };
    let mut fields = Vec::new();
    for (name, value) in header.iter().chain(nodes.iter().flatten()) {
        let elements = if let ron::Value::Seq(elements) = value { elements } else { std::slice::from_ref(value) };
        fields.extend(elements.iter().map(|element| (name.clone(), format_value(name, element))));
    }
    fields
}

/// Builds a short game that a transcript can hold, and gives it a random subset of the save format's other fields.
fn build_annotated_record(rules: Rules, random: &mut Rng) -> Record {
    let mut game = Game::new(GameSettings::new(rules)).unwrap();
    for _ in 0..6 {
        let colour = game.get_state().to_move;
        let point = random.choice(game.get_board().list_legal_points(colour)).unwrap();
        game.submit_command(Actor::Session, GameCommand::from_move(colour, Move::Place(point))).unwrap();
    }
    let mut select = |fields: &[&str]| -> String { fields.iter().filter(|_| random.u8(..3) > 0).copied().collect() };
    let header = select(&[
        "handicap: 1, free_handicap: true,",
        "time: Fischer(main: 60, increment: 5),",
        r#"black: "North \"N\"", white: "South","#,
        r#"black_rank: "3k", white_rank: "2d","#,
        r#"date: "2026-03-14","#,
        r#"event: "Cup","#,
        r#"result: "B+F","#,
    ]);
    let head = select(&["head: 2, played: 4,"]);
    let notes = select(&[
        "clock: (main: 12.5),",
        "ghosts: [(0.5, 0.5)],",
        "coloured_ghosts: [Black(0.5, 1.5)],",
        "dead: [(3.5, 3.5)],",
        "marks: [Triangle(0.5, 0.5)],",
        r#"comment: "Good.","#,
        r#"notice: "A notice","#,
        r#"sgf: [("XY", ["kept"])],"#,
    ]);
    let more_nodes =
        select(&["(id: 90, parent: 1, ghost_change: (add: [(7.5, 7.5)]), coloured_change: (add: [White(7.5, 6.5)])),"]);
    let save = write_to_string(game.record(), Format::Ron)
        .replace("head: 6,", &(header + &head))
        .replace("(id: 1,", &format!("(id: 1, {notes}"))
        .replace("\n    ],", &format!("{more_nodes}],"));
    let mut record = read_record(save);
    add_review(&mut record, random);
    record
}

#[test]
fn each_field_round_trips_or_is_named_in_warning() {
    let all_rules = [
        Rules::Go(GoRules::Chinese),
        Rules::Othello,
        Rules::Pente,
        Rules::Gomoku(GomokuRules::Freestyle),
        Rules::Gomoku(GomokuRules::Exact),
        Rules::Gomoku(GomokuRules::Renju),
    ];
    let mut covered_fields = BTreeSet::new();
    for seed in 0..60 {
        let rules = all_rules[seed % all_rules.len()];
        let annotated_record = build_annotated_record(rules, &mut Rng::with_seed(seed as u64));
        for record in &[annotated_record, generate_record(seed as u64, StonePlacement::OnTheLattice)] {
            let fields = list_saved_fields(record);
            covered_fields.extend(fields.iter().map(|(name, _)| name.clone()));
            for format in [Format::Ron, Format::Sgf, Format::Transcript] {
                let Ok(bytes) = formats::write_record(record, format) else { continue };
                let returned_fields = list_saved_fields(&read_record(bytes));
                let warning = formats::describe_omissions(record, format).unwrap_or_default();
                for (name, _) in fields.iter().filter(|field| !returned_fields.contains(field)) {
                    let (_, label) = FIELD_LABELS.iter().find(|(names, _)| names.contains(&name.as_str())).unwrap();
                    assert!(
                        label.starts_with('(') || warning.contains(label),
                        "seed {seed}, {format}, {name}: {warning}"
                    );
                }
            }
        }
    }
    let listed_fields: BTreeSet<_> =
        FIELD_LABELS.iter().flat_map(|(names, _)| *names).map(ToString::to_string).collect();
    assert_eq!(covered_fields, listed_fields);
    assert_eq!(listed_fields, list_schema_fields());
}

/// Lists the fields of a game and of a node, from the errors for an unknown field.
fn list_schema_fields() -> BTreeSet<String> {
    let parse_field_list = |save: &str| {
        let error = formats::read_records(save.as_bytes(), None).unwrap_err().to_string();
        let list = error.split_once("only ").unwrap().1.split(';').next().unwrap();
        list.split(", ").map(String::from).collect::<Vec<_>>()
    };
    ["(version: 2, unknown: 0)", "(version: 2, nodes: [(unknown: 0)])"].into_iter().flat_map(parse_field_list).collect()
}

#[test]
fn warning_names_exactly_what_a_transcript_omits() {
    let describe = |text: &str| formats::describe_omissions(&read_record(text), Format::Transcript);
    assert_eq!(describe("f5d6c3"), None);
    assert_eq!(
        describe("(;GM[2]PB[North];B[fe]C[good](;W[df])(;W[ff]))").unwrap(),
        "The .txt format omits: player names, variations, comments. A .ron file keeps all"
    );
    assert!(describe("(;GM[4]SZ[15];B[hh])").unwrap().contains("omits: rules."));
}

const REVIEWED_SAVE: &str = r#"(version: 2, game: "go", size: 9, white_bot: Bot(level: 4, step: 6), nodes: [
    (id: 0, step: Setup(to_move: Black), evaluation: (lead: 0.123456, chance: 0.55, visits: 200, best: At(4.5, 4.5))),
    (id: 1, step: Black(0.5, 8.5), finding: (loss: 9.75, better: [At(4.5, 4.5), Pass])),
    (id: 2, step: White(2.5, 2.5)),
])"#;

#[test]
fn review_is_visible_to_other_programs_and_returns_without_an_extra_variation() {
    let record = read_record(REVIEWED_SAVE);
    let sgf = write_to_string(&record, Format::Sgf);
    for expected in ["V[0.12]", "BM[1]", "(;B[ee]N[Better move]LLBETTER[];W[]LLBETTER[]))"] {
        assert!(sgf.contains(expected), "{sgf}");
    }
    assert_eq!(read_record(&sgf), record);
}

#[test]
fn better_line_that_another_program_edited_becomes_one_real_variation() {
    let sgf = write_to_string(&read_record(REVIEWED_SAVE), Format::Sgf);
    for edit in [";W[]LLBETTER[]C[mine]", ";W[]LLBETTER[];B[bb]"] {
        let edited = read_record(sgf.replace(";W[]LLBETTER[]", edit));
        assert_eq!(edited[Record::ROOT].children().len(), 2);
        let rewritten = write_to_string(&edited, Format::Sgf);
        assert_eq!(rewritten.matches("B[ee]").count(), 1, "{rewritten}");
        assert_eq!(read_record(rewritten), edited);
    }
}

#[test]
fn own_annotations_survive_beside_a_review() {
    for (name, value) in [("BM", "1"), ("BM", "2"), ("TE", "1")] {
        let mut record = read_record(REVIEWED_SAVE);
        let mistake = record[Record::ROOT].children()[0];
        record.annotations_mut(mistake).properties.push((name.into(), vec![value.into()]));
        let sgf = write_to_string(&record, Format::Sgf);
        assert_eq!(sgf.matches("BM[").count() + sgf.matches("TE[").count(), 1, "{sgf}");
        assert_eq!(read_record(sgf), record);
    }
}

#[test]
fn invalid_review_in_sgf_is_kept_as_an_unknown_property() {
    for value in ["(lead:NaN,chance:0.5)", "(lead:1,chance:0.5,best:At(99,1))", "text"] {
        let record = read_record(format!("(;SZ[9]LLEVALUATION[{value}])"));
        assert_eq!(record[Record::ROOT].get_annotations().evaluation, None);
        assert!(write_to_string(&record, Format::Sgf).contains(value));
    }
}
