//! Serializes a record as SGF FF[4] in UTF-8.

use std::collections::HashMap;

use super::annotations::SYMBOLS;
use super::header::FILE_PROPERTIES;
use super::import::STEP_PROPERTIES;
use super::{APPLICATION, derived, private, rules, values};
use crate::formats::WriteError;
use crate::formats::builder::count_changed_stones;
use crate::formats::error::format_excerpt;
use crate::formats::limits::{FileLimit, ReadBudget};
use crate::formats::ron::{format_value, schema};
use crate::formats::time::to_seconds;
use crate::game::Replay;
use crate::plane::Point;
use crate::record::{Annotations, GameNode, GameResult, Mark, MarkSymbol, NodeId, NodeStep, Record};
use crate::rules::{Colour, Move, Rules, Stone};

const LINE_WIDTH: usize = 72;

pub fn write_record(record: &Record) -> Result<String, WriteError> {
    let mut output = String::new();
    let mut budget = ReadBudget::default();
    let mut line_start = 0;
    let plain_ghosts = record.collect_ghost_lists(FileLimit::Values.get_maximum()).ok_or(FileLimit::Values)?;
    let coloured_ghosts = record.collect_ghost_lists(FileLimit::Values.get_maximum()).ok_or(FileLimit::Values)?;
    let marked_head = Some(record.head()).filter(|&head| head != record.find_main_line_end());
    let marked_played = record.is_in_variation().then(|| record.get_played_tip());
    let mut better_lines = format_better_lines(record, &mut budget)?;
    let mut replay = Replay::from_node(record, Record::ROOT);
    // Each open variation has the depth at which it starts, and the text that closes it.
    let mut open_variations: Vec<(usize, String)> = Vec::new();
    for id in record.iter_subtree(Record::ROOT) {
        let node = &record[id];
        while let Some((_, closing_text)) = open_variations.pop_if(|(depth, _)| *depth >= node.depth()) {
            output += &closing_text;
        }
        let following_lines = better_lines.remove(&id);
        let starts_variation =
            following_lines.is_some() || node.parent().is_none_or(|parent| record[parent].children().len() > 1);
        if id != Record::ROOT && (starts_variation || output.len() - line_start > LINE_WIDTH) {
            output.push('\n');
            line_start = output.len();
        }
        if starts_variation {
            open_variations.push((node.depth(), format!("){}", following_lines.unwrap_or_default())));
            output.push('(');
        }
        budget.spend_values(count_changed_stones(node.step()))?;
        let mut properties = NodeProperties::from_node(record, id)?;
        if derived::get_counted_dead_stones(record, node).is_some() {
            replay.go_to(record, id);
        }
        properties.add_derived(node, derived::list_properties(record, id, replay.board(), &mut budget)?);
        properties.add_ghosts(private::GHOSTS, plain_ghosts.get(&id), Point::to_string);
        properties.add_ghosts(private::COLOURED_GHOSTS, coloured_ghosts.get(&id), |ghost: &Stone| {
            format!("{}:{}", ghost.colour.to_letter(), ghost.at)
        });
        properties.add_all(private::HEAD, (marked_head == Some(id)).then_some(""));
        properties.add_all(private::PLAYED, (marked_played == Some(id)).then_some(""));
        properties.write_node(&mut output, &mut budget)?;
    }
    output.extend(open_variations.into_iter().rev().map(|(_, closing_text)| closing_text));
    Ok(output + "\n")
}

/// Formats the review's better lines as variations. The key is the last real variation, which they follow.
fn format_better_lines(record: &Record, budget: &mut ReadBudget) -> Result<HashMap<NodeId, String>, WriteError> {
    let mut texts: HashMap<NodeId, String> = HashMap::new();
    let mut node_count = record.node_count();
    for parent in record.iter_subtree(Record::ROOT).map(|id| &record[id]) {
        let Some(&last_child) = parent.children().last() else { continue };
        for line in derived::list_better_lines(record, parent) {
            node_count += line.len();
            FileLimit::Nodes.check_count(node_count)?;
            let text = texts.entry(last_child).or_default();
            text.push_str("\n(");
            for (index, (colour, value)) in line.into_iter().enumerate() {
                let mut properties = NodeProperties::new(record.settings.size);
                properties.add_property(select_by_colour(colour, ["B", "W"]), value);
                properties.add_all("N", (index == 0).then_some(derived::BETTER_LINE_NAME));
                properties.add_property(private::BETTER, "");
                properties.write_node(text, budget)?;
            }
            text.push(')');
        }
    }
    Ok(texts)
}

/// Returns whether the imported file omitted property `name`. It is stored without values, so that export omits it too.
pub fn is_unstated(record: &Record, name: &str) -> bool {
    record[Record::ROOT]
        .get_annotations()
        .properties
        .iter()
        .any(|(retained, values)| retained == name && values.is_empty())
}

/// One node's properties with escaped values. Each name occurs once, as FF[4] requires.
struct NodeProperties<'a> {
    size: usize,
    /// Each property's name, bracketed values and value count.
    list: Vec<(&'a str, String, usize)>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> NodeProperties<'a> {
    fn new(size: usize) -> Self {
        Self { size, list: Vec::new(), indices: HashMap::new() }
    }

    fn from_node(record: &'a Record, id: NodeId) -> Result<Self, WriteError> {
        let mut properties = Self::new(record.settings.size);
        let node = &record[id];
        if id == Record::ROOT {
            properties.add_header(record);
        }
        let metadata = || record.info.iter_sgf_properties().filter(|_| id == Record::ROOT);
        let replaced: Vec<_> =
            properties.list.iter().map(|&(name, ..)| name).chain(metadata().map(|(name, _)| name)).collect();
        properties.add_step(record, node)?;
        properties.add_notes(node.step(), node.get_annotations())?;
        for (name, values) in
            node.get_annotations().properties.iter().filter(|(name, _)| !replaced.contains(&name.as_str()))
        {
            properties.add_retained(name, values)?;
        }
        for (name, text) in metadata() {
            properties.add_property(name, text);
        }
        Ok(properties)
    }

    fn write_node(self, output: &mut String, budget: &mut ReadBudget) -> Result<(), WriteError> {
        output.push(';');
        for (name, values, count) in self.list {
            budget.spend_values(1 + count)?;
            output.extend([name, &values]);
        }
        Ok(())
    }

    /// Adds a value to property `name`. `prefix` is not escaped, because it contains the colon of a composed value.
    fn add_composed(&mut self, name: &'a str, prefix: &str, text: &str) {
        let index = *self.indices.entry(name).or_insert(self.list.len());
        if index == self.list.len() {
            self.list.push((name, String::new(), 0));
        }
        let (_, values, count) = &mut self.list[index];
        let escaped = values::escape_text(text);
        values.extend(["[", prefix, &if prefix.is_empty() { escaped } else { escaped.replace(':', "\\:") }, "]"]);
        *count += 1;
    }

    fn add_property(&mut self, name: &'a str, value: impl ToString) {
        self.add_composed(name, "", &value.to_string());
    }

    fn add_all(&mut self, name: &'a str, values: impl IntoIterator<Item = impl ToString>) {
        for value in values {
            self.add_property(name, value);
        }
    }

    fn encode_point(&self, subject: &'static str, point: Point) -> Result<String, WriteError> {
        values::encode_point(point, self.size)
            .map(String::from_iter)
            .ok_or(WriteError::OffLattice { what: subject, at: point })
    }

    fn add_stone(&mut self, name: &'a str, point: Point) -> Result<(), WriteError> {
        self.encode_point("stone", point).map(|letters| self.add_property(name, letters))
    }

    fn add_header(&mut self, record: &Record) {
        let settings = &record.settings;
        let game = rules::get_game_number(settings.rules);
        self.add_property("GM", game);
        self.add_property("FF", 4);
        self.add_property("CA", "UTF-8");
        self.add_property("AP", format_args!("{APPLICATION}:{}", env!("CARGO_PKG_VERSION")));
        self.add_property("SZ", settings.size);
        // The imported `RU` value is more specific than the name of the nearest supported rule set.
        let retained = record[Record::ROOT].get_annotations().properties.iter().find(|(name, _)| name == "RU");
        let retained = retained
            .and_then(|(_, names)| names.first())
            .filter(|name| rules::find_nearest_rules(game, name).0 == settings.rules);
        let is_omitted = is_unstated(record, "RU") && rules::find_nearest_rules(game, "").0 == settings.rules;
        self.add_all(
            "RU",
            retained.map(String::as_str).or(rules::get_rules_name(settings.rules)).filter(|_| !is_omitted),
        );
        if settings.rules.get_description().is_go {
            self.add_all("KM", (settings.komi != 0.0 || !is_unstated(record, "KM")).then_some(settings.komi));
            self.add_all("HA", (settings.handicap > 0).then_some(settings.handicap));
        }
        for (name, player) in [("PB", &record.names.black), ("PW", &record.names.white)] {
            self.add_all(name, (!player.is_empty()).then_some(player));
        }
        let ending = record.find_result_at(record.find_main_line_end()).filter(|_| record.info.result.is_empty());
        self.add_all("RE", ending.map(GameResult::to_sgf_result));
        if let Some(clock) = settings.clock {
            self.add_property("TM", to_seconds(clock.main));
            self.add_property("OT", private::format_overtime(clock.overtime));
        }
        self.add_all(private::OPTIONS, private::format_options(settings));
        for (colour, name) in Colour::BOTH.into_iter().zip(private::BOTS) {
            self.add_all(name, record.info.bots[colour].map(|bot| format_value(&schema::Bot::from(bot))));
        }
    }

    fn add_step(&mut self, record: &Record, node: &GameNode) -> Result<(), WriteError> {
        let is_root = node.parent().is_none();
        let (removed, added) = match node.step() {
            NodeStep::Setup { effect, .. } => (effect.get_removed_stones(), effect.get_placed_stones()),
            _ => Default::default(),
        };
        // Othello programs assume the four initial discs, so any that are absent must be erased.
        let has_discs = is_root && record.settings.rules == Rules::Othello;
        let discs = has_discs.then(|| (Rules::Othello.get_description().starting_stones)(self.size));
        self.add_setup(discs.as_deref().unwrap_or(removed), added)?;
        match (node.step(), node.step().get_move()) {
            (_, Some((colour, Move::Place(point)))) => self.add_stone(select_by_colour(colour, ["B", "W"]), point)?,
            (_, Some((colour, Move::Pass))) => self.add_property(select_by_colour(colour, ["B", "W"]), ""),
            (NodeStep::Setup { to_move, mode, .. }, _) => {
                let is_default = is_root && added.is_empty() && *to_move == Some(Colour::Black);
                self.add_all("PL", to_move.filter(|_| !is_default).map(Colour::to_letter));
                self.add_all(private::MODE, mode.map(private::format_mode));
            }
            (step, _) => self.add_all(private::STEP, private::format_step(step)),
        }
        Ok(())
    }

    /// Adds the setup properties. A point may occur only once, so a replaced stone gets no `AE`.
    fn add_setup(&mut self, removed: &[Stone], added: &[Stone]) -> Result<(), WriteError> {
        let mut filled: Vec<_> = added.iter().map(|stone| stone.at).collect();
        filled.sort_by(Point::total_cmp);
        for stone in removed.iter().filter(|stone| filled.binary_search_by(|point| point.total_cmp(&stone.at)).is_err())
        {
            self.add_stone("AE", stone.at)?;
        }
        added.iter().try_for_each(|stone| self.add_stone(select_by_colour(stone.colour, ["AB", "AW"]), stone.at))
    }

    fn add_notes(&mut self, step: &NodeStep, notes: &Annotations) -> Result<(), WriteError> {
        if let (Some(clock), Some((colour, _))) = (notes.clock, step.get_move()) {
            self.add_property(select_by_colour(colour, ["BL", "WL"]), to_seconds(clock.main));
            self.add_all(select_by_colour(colour, ["OB", "OW"]), (clock.periods > 0).then_some(clock.periods));
        }
        notes.marks.iter().try_for_each(|mark| self.add_mark(mark))?;
        self.add_all(private::DEAD, &notes.dead);
        self.add_all("C", (!notes.comment.is_empty()).then_some(&notes.comment));
        self.add_all(private::NOTICE, &notes.warning);
        self.add_all(private::EVALUATION, notes.evaluation.map(schema::Evaluation::from).as_ref().map(format_value));
        self.add_all(private::FINDING, notes.mistake.as_ref().map(schema::Finding::from).as_ref().map(format_value));
        Ok(())
    }

    fn add_derived(&mut self, node: &GameNode, properties: Vec<derived::Property>) {
        for (name, values) in properties {
            if derived::is_overridden(node, name) {
                self.add_property(private::RETAINED, name);
            } else {
                self.add_all(name, values);
            }
        }
    }

    fn add_ghosts<G>(&mut self, name: &'a str, list: Option<&Vec<G>>, text: impl Fn(&G) -> String) {
        match list {
            Some(list) if list.is_empty() => self.add_property(name, ""),
            _ => self.add_all(name, list.into_iter().flatten().map(text)),
        }
    }

    fn add_mark(&mut self, Mark { at: point, symbol }: &Mark) -> Result<(), WriteError> {
        let letters = self.encode_point("mark", *point)?;
        if let MarkSymbol::Label(text) = symbol {
            self.add_composed("LB", &(letters + ":"), text);
        } else if let Some((name, _)) = SYMBOLS.into_iter().find(|(_, candidate)| candidate == symbol) {
            self.add_property(name, letters);
        }
        Ok(())
    }

    /// Adds a retained property. Fails if `name`, which may come from an edited save or a peer, is invalid or reserved.
    fn add_retained(&mut self, name: &'a str, retained: &[String]) -> Result<(), WriteError> {
        let is_name =
            (1..=values::MAX_NAME_BYTES).contains(&name.len()) && name.bytes().all(|b| b.is_ascii_uppercase());
        if !is_name || STEP_PROPERTIES.contains(&name) || FILE_PROPERTIES.contains(&name) {
            return Err(WriteError::InvalidProperty(format_excerpt(name)));
        }
        retained.iter().try_for_each(|value| FileLimit::Text.check_count(value.len()))?;
        self.add_all(name, retained);
        Ok(())
    }
}

fn select_by_colour(colour: Colour, [black, white]: [&'static str; 2]) -> &'static str {
    if colour == Colour::Black { black } else { white }
}
