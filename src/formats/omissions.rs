//! Finds what an export omits, by reading the export back and comparing it with the record.

use std::collections::HashSet;
use std::fmt::Debug;

use super::Format;
use crate::record::{Annotations, GameInfo, GameResult, GameSettings, NodeStep, Record};
use crate::rules::PerColour;

/// Returns a warning that names each part of `record` that is lost when it is written as `format`.
///
/// Returns `None` if nothing is lost, or if [`write_record`](super::write_record) rejects `format`, such as an image.
pub fn describe_omissions(record: &Record, format: Format) -> Option<String> {
    if format == Format::Ron {
        return None;
    }
    let bytes = super::write_record(record, format).ok()?;
    let copies = super::read_records(&bytes, Some(format)).unwrap_or_default();
    let exported: HashSet<_> = copies.iter().flat_map(list_values).collect();
    let mut labels = Vec::new();
    for value in list_values(record) {
        if !exported.contains(&value) && !labels.contains(&value.label) {
            labels.push(value.label);
        }
    }
    (!labels.is_empty()).then(|| format!("The {format} format omits: {}. A .ron file keeps all", labels.join(", ")))
}

/// One value of a record, in a form that can be compared between two records whose node ids differ.
#[derive(PartialEq, Eq, Hash)]
struct RecordValue {
    /// The field's name in the warning.
    label: &'static str,
    debug_text: String,
}

/// The methods destructure without `..`, so that a new field does not compile until it is listed.
#[derive(Default)]
struct ValueList(Vec<RecordValue>);

fn list_values(record: &Record) -> Vec<RecordValue> {
    let mut list = ValueList::default();
    list.add_per_colour("player names", &record.names);
    list.add_settings(&record.settings);
    list.add_metadata(record);
    list.add_main_line(record);
    let leaf_count = record.iter_subtree(Record::ROOT).filter(|&id| record[id].children().is_empty()).count();
    list.add_value("variations", &(leaf_count - 1));
    for id in record.iter_subtree(Record::ROOT) {
        list.add_notes(record[id].get_annotations());
    }
    let head = record.head();
    list.add_all("current position", (head != record.find_main_line_end()).then(|| record[head].depth()));
    list.add_all("line as played", record.is_in_variation().then(|| record[record.get_played_tip()].depth()));
    list.0
}

impl ValueList {
    fn add_all(&mut self, label: &'static str, values: impl IntoIterator<Item = impl Debug>) {
        self.0.extend(values.into_iter().map(|value| RecordValue { label, debug_text: format!("{value:?}") }));
    }

    /// Adds `value` unless it is the default, which holds nothing that could be lost.
    fn add_value<T: Debug + Default + PartialEq>(&mut self, label: &'static str, value: &T) {
        self.add_all(label, (*value != T::default()).then_some(value));
    }

    fn add_per_colour<T: Debug + Default + PartialEq>(&mut self, label: &'static str, values: &PerColour<T>) {
        self.add_value(label, &values.black);
        self.add_value(label, &values.white);
    }

    fn add_settings(&mut self, settings: &GameSettings) {
        let GameSettings { rules, size, komi, handicap, free_handicap, free_board, clock } = settings;
        self.add_all("rules", [rules]);
        self.add_value("board size", size);
        self.add_value("komi", komi);
        self.add_value("handicap", handicap);
        self.add_value("handicap", free_handicap);
        self.add_value("free board", free_board);
        self.add_all("time control", clock);
    }

    fn add_metadata(&mut self, record: &Record) {
        let GameInfo { date, event, ranks, result, bots } = &record.info;
        self.add_value("date", date);
        self.add_value("event", event);
        self.add_per_colour("ranks", ranks);
        self.add_per_colour("bots", bots);
        // A reader drops a stated result that equals the one that the moves reach.
        let reached_result = record.find_result_at(record.find_main_line_end()).map(GameResult::to_sgf_result);
        self.add_all("result", Some(result).filter(|result| !result.is_empty()).or(reached_result.as_ref()));
    }

    fn add_main_line(&mut self, record: &Record) {
        let mut move_number = 0;
        for step in record.iter_line_from(Record::ROOT).map(|id| record[id].step()) {
            match step {
                NodeStep::Empty => {}
                NodeStep::Move(effect) => {
                    move_number += 1;
                    self.add_all("moves", [(move_number, effect.to_move())]);
                }
                // A format that cannot represent a setup's stones and turn rejects the game.
                NodeStep::Setup { effect: _, to_move: _, mode } => self.add_all("free board", mode),
                NodeStep::Marking | NodeStep::Resume => self.add_all("scoring phase", [step]),
                NodeStep::End(ending) => self.add_all("result", [ending]),
            }
        }
    }

    fn add_notes(&mut self, notes: &Annotations) {
        let Annotations {
            comment,
            marks,
            ghosts,
            coloured_ghosts,
            dead,
            clock,
            warning,
            properties,
            evaluation,
            mistake: finding,
        } = notes;
        self.add_value("comments", &comment.replace("\r\n", "\n"));
        self.add_all("marks", marks);
        // Equal ghosts can be stored as a list or as a change, so only their presence is compared.
        self.add_value("ghosts", &ghosts.is_some());
        self.add_value("coloured ghosts", &coloured_ghosts.is_some());
        self.add_all("dead stones", dead);
        self.add_all("clock times", clock);
        self.add_all("import notices", warning);
        self.add_all("review", evaluation);
        self.add_all("review", finding);
        // `RU` is another name for the rules, which are compared as a setting.
        for (name, values) in properties.iter().filter(|(name, _)| name != "RU") {
            self.add_all("other game information", values.iter().map(|value| (name, value)));
        }
    }
}
