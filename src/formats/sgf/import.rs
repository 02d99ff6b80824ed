//! Converts one parsed SGF game to a record.

use std::collections::BTreeMap;
use std::mem;

use super::header::{self, SgfHeader, is_move};
use super::syntax::{PropertyValue, SgfTree};
use super::{LineCounter, SgfError, annotations, derived, private, values};
use crate::formats::builder::{ImportedRecord, RecordBuilder};
use crate::formats::error::{ReadErrorKind, format_excerpt};
use crate::formats::limits::ReadBudget;
use crate::formats::warning::ImportWarning;
use crate::game::GamePhase;
use crate::plane::Point;
use crate::record::{GameResult, GameSettings, NodeId, NodeStep, Record, RefereeMode, ResultReason};
use crate::rules::{Board, Colour, Effect, Rules, Stone, get_handicap_points};

/// The properties that define a node's step.
pub const STEP_PROPERTIES: [&str; 8] = ["B", "W", "AB", "AW", "AE", "PL", private::MODE, private::STEP];

/// Imports `tree`. On an error, it retries with mirrored implied handicap stones, and then with the main line truncated
/// at a move on an occupied point.
pub fn import_game(
    mut tree: SgfTree<'_>,
    lines: &mut LineCounter<'_>,
    budget: &mut ReadBudget,
) -> Result<ImportedRecord, SgfError> {
    header::translate_dialect(&mut tree);
    let sgf_error = match import_tree(&tree, HandicapOrientation::Standard, OccupiedPointPolicy::Reject, lines, budget)
    {
        Ok(imported) => return Ok(imported),
        Err(sgf_error) => sgf_error,
    };
    let is_asymmetric = SgfHeader::from_tree(&tree).is_ok_and(|header| matches!(header.settings.handicap, 3 | 6 | 7));
    if is_asymmetric
        && let Ok(imported) =
            import_tree(&tree, HandicapOrientation::Mirrored, OccupiedPointPolicy::Reject, lines, budget)
    {
        return Ok(imported);
    }
    match sgf_error.cause {
        ReadErrorKind::Occupied(_) => {
            import_tree(&tree, HandicapOrientation::Standard, OccupiedPointPolicy::Truncate, lines, budget)
        }
        _ => Err(sgf_error),
    }
}

/// How to handle a main-line move on an occupied point.
#[derive(Clone, Copy, PartialEq)]
enum OccupiedPointPolicy {
    Reject,
    Truncate,
}

#[derive(Clone, Copy, PartialEq)]
enum HandicapOrientation {
    Standard,
    Mirrored,
}

/// Imports `tree` once. An error in the main line is returned, subject to `on_occupied`; one in a variation truncates
/// it.
fn import_tree(
    tree: &SgfTree<'_>,
    orientation: HandicapOrientation,
    on_occupied: OccupiedPointPolicy,
    lines: &mut LineCounter<'_>,
    budget: &mut ReadBudget,
) -> Result<ImportedRecord, SgfError> {
    let at_root = SgfError::at_offset::<ReadErrorKind>(tree.nodes[0].offset);
    let mut importer = SgfImporter::new(tree, orientation, budget).map_err(&at_root)?;
    let main_line = tree.iter_line_from(0).count();
    let mut node_ids = Vec::with_capacity(tree.nodes.len());
    let mut last_node_before_cut = None;
    for (index, node) in tree.nodes.iter().enumerate() {
        let parent = node.parent.map_or(Some(Record::ROOT), |parent| node_ids[parent]);
        let Some(parent) = parent.filter(|_| !derived::is_unedited_better_line(tree, index)) else {
            node_ids.push(None);
            continue;
        };
        importer.builder.go_to(parent);
        node_ids.push(match importer.import_node(index) {
            Ok(node_ids) => Some(node_ids),
            Err(cause @ ReadErrorKind::Occupied(_))
                if index < main_line && on_occupied == OccupiedPointPolicy::Truncate =>
            {
                importer
                    .builder
                    .add_warning(ImportWarning::MainLineTruncated(cause.with_line(lines.get_line_number(node.offset))));
                last_node_before_cut = Some(importer.builder.get_node());
                None
            }
            Err(cause) if index < main_line || matches!(cause, ReadErrorKind::LimitExceeded(_)) => {
                return Err(SgfError::at_offset(node.offset)(cause));
            }
            Err(cause) => {
                importer.builder.add_warning(ImportWarning::VariationTruncated(
                    cause.with_line(lines.get_line_number(node.offset)),
                ));
                None
            }
        });
    }
    if tree.is_unclosed {
        importer.builder.add_warning(ImportWarning::PossiblyTruncated);
    }
    let mut imported = importer.builder.finish().map_err(at_root)?;
    let find_marked_node = |marker| {
        let index =
            (0..node_ids.len()).find(|&index| filter_raw_values(tree.get_values(index), marker).next().is_some())?;
        node_ids[index]
    };
    if let Some(head) = last_node_before_cut.or_else(|| find_marked_node(private::HEAD)) {
        imported.record.set_head(head);
    }
    if let Some(played_move) = find_marked_node(private::PLAYED) {
        imported.record.set_played_tip(played_move);
    }
    Ok(imported)
}

struct SgfImporter<'a> {
    tree: &'a SgfTree<'a>,
    header: SgfHeader,
    builder: RecordBuilder,
    budget: &'a mut ReadBudget,
    has_printed_points: bool,
}

impl<'a> SgfImporter<'a> {
    fn new(
        tree: &'a SgfTree<'a>,
        orientation: HandicapOrientation,
        budget: &'a mut ReadBudget,
    ) -> Result<Self, ReadErrorKind> {
        let mut header = SgfHeader::from_tree(tree)?;
        let implied = infer_initial_stones(tree, &mut header, orientation);
        let values = tree.get_values(0);
        let settings = &header.settings;
        let added: Vec<_> =
            collect_edits(implied, values, settings, budget)?.into_iter().filter_map(to_stone).collect();
        let has_handicap = settings.handicap >= 2 && !added.is_empty() && !header.is_native;
        let default_turn = if has_handicap { Colour::White } else { Colour::Black };
        let to_move = find_turn(values)
            .or_else(|| find_next_mover(tree, 0).filter(|_| !header.is_native))
            .unwrap_or(default_turn);
        let effect = Effect::Setup { removed: Vec::new(), added };
        let root = NodeStep::Setup { effect, to_move: Some(to_move), mode: find_mode(values) };
        let mut record = Record::with_root(settings.clone(), root);
        record.names = mem::take(&mut header.names);
        record.info.bots = mem::take(&mut header.bots);
        if !header.unstated.is_empty() {
            record.annotations_mut(Record::ROOT).properties =
                header.unstated.iter().map(|&name| (name.into(), Vec::new())).collect();
        }
        let mut builder = RecordBuilder::new(record, budget)?;
        builder.allows_suicide = header.allows_suicide;
        for warning in header.warnings.drain(..) {
            builder.add_warning(warning);
        }
        Ok(Self { tree, header, builder, budget, has_printed_points: false })
    }

    /// Imports the SGF node at `index` as one record node per step. Returns the last, which is the parent of its
    /// children.
    fn import_node(&mut self, index: usize) -> Result<NodeId, ReadErrorKind> {
        let values = self.tree.get_values(index);
        let previous_node = self.builder.get_node();
        let is_bare_move = matches!(values, [value] if is_move(value));
        if index > 0 && !is_bare_move {
            self.import_setup(index)?;
        }
        values.iter().filter(|value| is_move(value)).try_for_each(|value| self.import_move(value))?;
        if !is_bare_move {
            self.import_private_step(values)?;
            if index > 0 && self.builder.get_node() == previous_node {
                self.builder.add_step(NodeStep::Empty, self.budget)?;
            }
            self.import_notes(index)?;
            self.mark_dead_stones(index)?;
            self.import_turn_after_move(index)?;
        }
        let node_id = self.builder.get_node();
        if self.tree.nodes[index].child_count == 0 {
            self.builder.add_automatic_steps(self.budget)?;
        }
        Ok(node_id)
    }

    fn import_setup(&mut self, index: usize) -> Result<(), ReadErrorKind> {
        let values = self.tree.get_values(index);
        let edits = collect_edits(Vec::new(), values, &self.header.settings, self.budget)?;
        let turn = find_turn(values).filter(|_| !values.iter().any(is_move));
        let mode = find_mode(values);
        if edits.is_empty() && turn.is_none() && mode.is_none() {
            return Ok(());
        }
        let state = self.builder.get_state();
        let after_handicap = (state.move_count == 0 && self.header.settings.handicap >= 2).then_some(Colour::White);
        let implied = || find_next_mover(self.tree, index).or(after_handicap);
        let to_move = turn.or_else(|| implied().filter(|&next| next != state.to_move && !self.header.is_native));
        self.builder.add_step(
            NodeStep::Setup { effect: compute_setup_effect(self.builder.get_board(), edits), to_move, mode },
            self.budget,
        )
    }

    /// Applies a `PL` in a move node as the next turn, unless the next move conflicts: in old files it names the mover.
    fn import_turn_after_move(&mut self, index: usize) -> Result<(), ReadErrorKind> {
        let values = self.tree.get_values(index);
        let next = || (self.tree.nodes[index].child_count > 0).then(|| find_next_mover(self.tree, index + 1)).flatten();
        let changes_turn =
            |&turn: &Colour| turn != self.builder.get_state().to_move && next().is_none_or(|next| next == turn);
        let Some(turn) = find_turn(values).filter(|_| values.iter().any(is_move)).filter(changes_turn) else {
            return Ok(());
        };
        let effect = Effect::Setup { removed: Vec::new(), added: Vec::new() };
        self.builder.add_step(NodeStep::Setup { effect, to_move: Some(turn), mode: None }, self.budget)
    }

    fn import_move(&mut self, value: &PropertyValue<'_>) -> Result<(), ReadErrorKind> {
        let colour = if value.name == "B" { Colour::Black } else { Colour::White };
        let number = self.builder.get_state().move_count + 1;
        let played_move = values::parse_move(value.raw, &self.header.settings);
        let is_printed =
            self.header.settings.rules != Rules::Othello && value.raw.ends_with(|c: char| c.is_ascii_digit());
        if played_move.is_some() && is_printed && !mem::replace(&mut self.has_printed_points, true) {
            self.builder.add_warning(ImportWarning::from_reinterpretation(
                "move",
                value.raw,
                "a printed coordinate, as are the others like it",
            ));
        }
        match played_move {
            Some(played_move) => self.builder.play_move(number, colour, played_move, self.budget),
            None if value.raw.eq_ignore_ascii_case("resign") => self.builder.add_step(
                NodeStep::End(Box::new(GameResult::from_loss(colour, ResultReason::Resignation))),
                self.budget,
            ),
            None => Err(ReadErrorKind::from_invalid_move(
                number,
                format_property(value),
                describe_off_board(&self.header.settings),
            )),
        }
    }

    fn import_private_step(&mut self, values: &[PropertyValue<'_>]) -> Result<(), ReadErrorKind> {
        let source_text: Vec<_> = filter_raw_values(values, private::STEP).collect();
        match private::parse_step(&source_text, self.header.settings.size) {
            Some(step) => self.builder.add_step(step, self.budget),
            None if source_text.is_empty() => Ok(()),
            None => Err(ReadErrorKind::from_reason(format!(
                "{}[{}] is not a step",
                private::STEP,
                format_excerpt(source_text[0])
            ))),
        }
    }

    fn import_notes(&mut self, index: usize) -> Result<(), ReadErrorKind> {
        let node = if index == 0 { Record::ROOT } else { self.builder.get_node() };
        let values = self.tree.get_values(index);
        let is_note = |value: &&PropertyValue<'_>| {
            let name = &*value.name;
            !STEP_PROPERTIES.contains(&name)
                && !private::MARKERS.contains(&name)
                && !self.header.has_consumed(index, name)
        };
        for value in values.iter().filter(is_note) {
            // The result and the rules are stored in the root, where they are looked up.
            let is_game_property = matches!(&*value.name, "RE" | "RU") && self.header.contains_node(index);
            let notes = self.builder.notes_mut(if is_game_property { Record::ROOT } else { node });
            annotations::add_property(notes, value, &self.header.settings, self.budget)?;
        }
        let builder = &self.builder;
        for (name, texts) in derived::list_properties(builder.record(), node, builder.get_board(), self.budget)? {
            if !filter_raw_values(values, private::RETAINED).any(|retained_name| retained_name == name) {
                let derived_property = (name.into(), texts);
                self.builder.notes_mut(node).properties.retain(|property| *property != derived_property);
            }
        }
        Ok(())
    }

    /// Marks as dead the stones in the opponent's territory (`TB`, `TW`), after two passes or at the end of a line.
    fn mark_dead_stones(&mut self, index: usize) -> Result<(), ReadErrorKind> {
        let settings = &self.header.settings;
        let is_scoring = self.builder.get_state().phase == GamePhase::Marking;
        let is_last_position =
            self.builder.get_state().phase == GamePhase::Playing && self.tree.nodes[index].child_count == 0;
        if self.header.is_native || !matches!(settings.rules, Rules::Go(_)) || !(is_scoring || is_last_position) {
            return Ok(());
        }
        let mut dead = Vec::new();
        for (owner, name) in Colour::BOTH.into_iter().zip(derived::TERRITORY_PROPERTIES) {
            for points in filter_raw_values(self.tree.get_values(index), name)
                .filter_map(|raw| values::parse_points(raw, settings))
            {
                self.budget.spend_values(points.len().saturating_sub(1))?;
                let stones = points.into_iter().filter_map(|point| self.builder.get_board().get_stone_at(point));
                dead.extend(stones.filter(|stone| stone.colour != owner).map(|stone| stone.at));
            }
        }
        dead.sort_by(Point::total_cmp);
        dead.dedup();
        if !dead.is_empty() {
            if !is_scoring {
                self.builder.add_step(NodeStep::Marking, self.budget)?;
            }
            let node = self.builder.get_node();
            self.builder.notes_mut(node).dead = dead;
        }
        Ok(())
    }
}

/// Returns the initial stones that the file implies, and sets `free_handicap` if the first moves place the handicap.
fn infer_initial_stones(tree: &SgfTree<'_>, header: &mut SgfHeader, orientation: HandicapOrientation) -> Vec<Stone> {
    let GameSettings { rules, size, handicap, .. } = header.settings;
    if rules == Rules::Othello {
        return (rules.get_description().starting_stones)(size);
    }
    if handicap < 2 || header.is_native {
        return Vec::new();
    }
    let main_line = tree.iter_line_from(0).flat_map(|node| tree.get_values(node));
    let mut opening = main_line.filter(|value| is_move(value) || value.name == "AB").map(|value| &*value.name);
    match (opening.next(), opening.next(), get_handicap_points(size, handicap)) {
        (Some("B"), Some("B"), _) => header.settings.free_handicap = true,
        (Some("W"), _, Some(points)) => {
            header.warnings.push(ImportWarning::ImpliedHandicap(handicap));
            // Mirroring in the diagonal preserves the first two stones, and moves the third and the side stones.
            let is_mirrored =
                (header.is_from_fox && matches!(handicap, 6 | 7)) != (orientation == HandicapOrientation::Mirrored);
            let placed = |point: Point| if is_mirrored { Point::new(point.y, point.x) } else { point };
            return points.into_iter().map(|point| Stone::new(Colour::Black, placed(point))).collect();
        }
        _ => {}
    }
    Vec::new()
}

/// A point and the colour of its new stone, or `None` to clear it.
type SetupEdit = (Point, Option<Colour>);

fn to_stone((point, colour): SetupEdit) -> Option<Stone> {
    Some(Stone::new(colour?, point))
}

/// Collects one edit per point, in order of first occurrence. The last value for a point takes precedence.
fn collect_edits(
    initial_stones: Vec<Stone>,
    values: &[PropertyValue<'_>],
    settings: &GameSettings,
    budget: &mut ReadBudget,
) -> Result<Vec<SetupEdit>, ReadErrorKind> {
    let mut edits = Vec::<SetupEdit>::new();
    let mut indices = BTreeMap::new();
    let mut edit = |point: Point, colour| {
        let index = *indices.entry(point.to_lattice_coordinates(settings.size)).or_insert(edits.len());
        if index == edits.len() { edits.push((point, colour)) } else { edits[index].1 = colour }
    };
    for stone in initial_stones {
        edit(stone.at, Some(stone.colour));
    }
    // Some editors erase a point and fill it in one node, in either order.
    let erasures = values.iter().filter(|value| value.name == "AE");
    for value in erasures.chain(values.iter().filter(|value| value.name == "AB" || value.name == "AW")) {
        let create_off_board_error = || {
            ReadErrorKind::from_reason(format!(
                "{} cannot be set up: {}",
                format_property(value),
                describe_off_board(settings)
            ))
        };
        let points = values::parse_points(value.raw, settings).ok_or_else(create_off_board_error)?;
        budget.spend_values(points.len().saturating_sub(1))?;
        for point in points {
            edit(point, values::parse_colour(&value.name[1..]));
        }
    }
    Ok(edits)
}

fn compute_setup_effect(board: &Board, mut edits: Vec<SetupEdit>) -> Effect {
    edits.retain(|&edit| board.get_stone_at(edit.0) != to_stone(edit));
    let removed = edits.iter().filter_map(|&(point, _)| board.get_stone_at(point)).collect();
    Effect::Setup { removed, added: edits.into_iter().filter_map(to_stone).collect() }
}

fn filter_raw_values<'v>(values: &'v [PropertyValue<'_>], name: &'v str) -> impl Iterator<Item = &'v str> {
    values.iter().filter(move |value| value.name == name).map(|value| value.raw)
}

fn find_turn(values: &[PropertyValue<'_>]) -> Option<Colour> {
    filter_raw_values(values, "PL").find_map(values::parse_colour)
}

fn find_mode(values: &[PropertyValue<'_>]) -> Option<RefereeMode> {
    filter_raw_values(values, private::MODE).find_map(private::parse_mode)
}

/// Returns the colour of the first move from `node`. It searches only four nodes, because it runs for every setup.
fn find_next_mover(tree: &SgfTree<'_>, node: usize) -> Option<Colour> {
    let mut next_values = tree.iter_line_from(node).take(4).flat_map(|node| tree.get_values(node));
    values::parse_colour(&next_values.find(|value| is_move(value))?.name)
}

fn format_property(value: &PropertyValue<'_>) -> String {
    format!("{}[{}]", value.name, format_excerpt(value.raw))
}

fn describe_off_board(settings: &GameSettings) -> String {
    format!("that is off the board, whose size is {}", settings.size)
}
