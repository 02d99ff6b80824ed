//! Deserializes a save into a validated record.

use std::fmt;

use ron::error::SpannedError;
use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};

use super::locate::NodeCallback;
use super::{check_value_count, create_options, locate, parse_error, schema};
use crate::formats::error::{ReadError, ReadErrorKind};
use crate::formats::limits::FileLimit;
use crate::formats::time::to_duration;
use crate::plane::Point;
use crate::record::{
    Annotations, ClockReading, GameInfo, GameResult, GameSettings, GhostChange, Mark, MarkSymbol, NodeId, NodeStep,
    Overtime, Record, RefereeMode, ResultReason, SettingsError, TimeControl, ValidationError, ValidationErrorKind,
};
use crate::rules::{Colour, Effect, GameKind, PerColour, Stone};

pub fn read_record(text: &str) -> Result<Record, ReadError> {
    let locate_field_error = |(field, cause): FieldError| cause.with_line(locate::find_field_line(text, field));
    match locate::find_version(text) {
        Some(0) => {
            return Err(locate_field_error((
                "version",
                ReadErrorKind::from_reason("there is no format version 0; the first is 1"),
            )));
        }
        Some(version) if version > schema::FORMAT_VERSION => return Err(ReadErrorKind::NewerVersion(version).into()),
        _ => check_value_count(text)?,
    }
    let save = create_options().from_str(text).map_err(|error| convert_syntax_error(text, error))?;
    let mut record = build_record(save).map_err(locate_field_error)?;
    record
        .validate()
        .map_err(|error| ReadErrorKind::from_reason(&error).with_line(locate::find_node_line(text, error.node.0)))?;
    record.compact_ghosts();
    Ok(record)
}

fn convert_syntax_error(text: &str, SpannedError { code, span }: SpannedError) -> ReadError {
    let is_in_last_line = span.end.line >= text.trim_end().lines().count();
    let is_unclosed = text.matches('(').count() > text.matches(')').count();
    let cause = match code {
        ron::Error::Eof => ReadErrorKind::Truncated,
        _ if is_in_last_line && is_unclosed && code != ron::Error::TrailingCharacters => ReadErrorKind::Truncated,
        code => {
            let line = text.lines().nth(span.end.line.saturating_sub(1)).unwrap_or_default();
            let offset =
                line.char_indices().nth(span.end.col.saturating_sub(1)).map_or(line.len(), |(offset, _)| offset);
            let (before, after) = line.split_at(offset);
            ReadErrorKind::from_reason(parse_error::describe_parse_error(&code, before, after))
        }
    };
    cause.with_line(span.end.line)
}

type FieldError = (&'static str, ReadErrorKind);

fn build_record(save: schema::Save<NodeTree>) -> Result<Record, FieldError> {
    let settings = build_settings(&save)?;
    let NodeTree(mut record) = save.nodes;
    record.settings = settings;
    let texts = [&save.black, &save.white, &save.black_rank, &save.white_rank, &save.date, &save.event, &save.result];
    for (field, text) in
        ["black", "white", "black_rank", "white_rank", "date", "event", "result"].into_iter().zip(texts)
    {
        FileLimit::Text.check_count(text.len()).map_err(|limit| (field, ReadErrorKind::LimitExceeded(limit)))?;
    }
    record.names = PerColour { black: save.black, white: save.white };
    record.info = GameInfo {
        date: save.date,
        event: save.event,
        ranks: PerColour { black: save.black_rank, white: save.white_rank },
        result: save.result,
        bots: PerColour { black: save.black_bot.map(Into::into), white: save.white_bot.map(Into::into) },
    };
    let validate_node_id = |field, id: NodeId| {
        let create_unknown_error =
            || (field, ReadErrorKind::from_reason(format!("{field} is {id}, but no node has that id")));
        record.contains(id).then_some(id).ok_or_else(create_unknown_error)
    };
    let head = validate_node_id("head", save.head.map_or_else(|| record.find_main_line_end(), NodeId))?;
    let played_move = validate_node_id("played", save.played.map_or(head, NodeId))?;
    record.set_head(head);
    record.set_played_tip(played_move);
    if save.version == 1 {
        migrate_version_1(&mut record);
    }
    Ok(record)
}

fn migrate_version_1(record: &mut Record) {
    record.extract_game_info();
    // Version 1 has no `played` field. If the head is off a finished main line, the main line is the played one.
    let end = record.find_main_line_end();
    if record.find_result_at(end).is_some() && !record.is_on_path_to(record.head(), end) {
        record.set_played_tip(end);
    }
}

fn build_settings(save: &schema::Save<NodeTree>) -> Result<GameSettings, FieldError> {
    let create_unknown_error = |field, name: &str, valid_names: Vec<&str>| {
        let remedy =
            if valid_names.is_empty() { "leave it out".into() } else { format!("write {}", valid_names.join(" or ")) };
        (field, ReadErrorKind::from_reason(format!("{field}: {name:?} is unknown ({remedy})")))
    };
    let games = || GameKind::ALL.map(|kind| kind.get_description().name).into();
    let kind = GameKind::from_name(&save.game).ok_or_else(|| create_unknown_error("game", &save.game, games()))?;
    let rules = match &save.rules {
        Some(name) => {
            kind.find_rules(name).ok_or_else(|| create_unknown_error("rules", name, kind.list_rule_names()))?
        }
        None => kind.get_default_rules(),
    };
    let settings = GameSettings {
        rules,
        size: save.size.unwrap_or(rules.get_default_size()),
        komi: save.komi.unwrap_or(rules.get_default_komi()),
        handicap: save.handicap,
        free_handicap: save.free_handicap,
        free_board: save.free_board,
        clock: save
            .time
            .as_ref()
            .map(convert_time_control)
            .transpose()
            .map_err(|reason| ("time", ReadErrorKind::from_reason(reason)))?,
    };
    settings.validate().map_err(|error| (get_invalid_field(&error), ReadErrorKind::from_reason(error)))?;
    Ok(settings)
}

fn get_invalid_field(error: &SettingsError) -> &'static str {
    match error {
        SettingsError::Size { .. } => "size",
        SettingsError::Handicap { .. } => "handicap",
        SettingsError::Clock => "time",
        SettingsError::Komi(_) | SettingsError::NotGo(_) => "komi",
    }
}

/// A record that is built while its nodes are parsed, so that errors have a line number and no node list is allocated.
struct NodeTree(Record);

impl<'de> Deserialize<'de> for NodeTree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(NodeTreeVisitor)
    }
}

struct NodeTreeVisitor;

impl<'de> Visitor<'de> for NodeTreeVisitor {
    type Value = NodeTree;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of nodes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut nodes: A) -> Result<NodeTree, A::Error> {
        let root_record = nodes.next_element_seed(NodeCallback(create_root_record))?;
        let mut record = root_record.unwrap_or_else(|| Record::with_root(GameSettings::default(), NodeStep::Empty));
        let mut previous_id = Record::ROOT;
        while let Some(id) = nodes.next_element_seed(NodeCallback(|node| add_node(&mut record, previous_id, node)))? {
            previous_id = id;
        }
        Ok(NodeTree(record))
    }
}

fn create_root_record(root: schema::Node) -> Result<Record, String> {
    if root.id != Record::ROOT.0 || root.parent.is_some() {
        return Err("the first node must have id 0 and no parent".into());
    }
    let (step, notes) = convert_node(root)?;
    let mut record = Record::with_root(GameSettings::default(), step);
    *record.annotations_mut(Record::ROOT) = notes;
    Ok(record)
}

fn add_node(record: &mut Record, previous_id: NodeId, node: schema::Node) -> Result<NodeId, String> {
    let id = NodeId(node.id);
    let parent = node.parent.map_or(previous_id, NodeId);
    let (step, notes) = convert_node(node)?;
    record.add_node_with_id(id, parent, step).map_err(|error| match error {
        ValidationError { kind: ValidationErrorKind::TooManyNodes, .. } => format!("it is over {}", FileLimit::Nodes),
        error => error.to_string(),
    })?;
    if notes != Annotations::default() {
        *record.annotations_mut(id) = notes;
    }
    Ok(id)
}

fn convert_node(node: schema::Node) -> Result<(NodeStep, Annotations), String> {
    let places_a_stone = matches!(node.step, Some(schema::Step::Black(..) | schema::Step::White(..)));
    if !(places_a_stone || node.takes.is_empty() && node.flips.is_empty()) {
        return Err("only a step that places a stone has `takes` or `flips`".into());
    }
    let clock =
        |clock: schema::Clock| to_duration(clock.main).map(|main| ClockReading { main, periods: clock.periods });
    let notes = Annotations {
        comment: validate_text(node.comment)?,
        marks: node.marks.into_iter().map(convert_mark).collect::<Result<_, _>>()?,
        ghosts: convert_ghost_change(node.ghosts, node.ghost_change, convert_points)?,
        coloured_ghosts: convert_ghost_change(node.coloured_ghosts, node.coloured_change, convert_stones)?,
        evaluation: node.evaluation.map(Into::into),
        mistake: node.finding.map(Into::into),
        dead: convert_points(node.dead),
        clock: node.clock.map(clock).transpose()?,
        warning: node.notice.map(validate_text).transpose()?,
        properties: node.sgf.into_iter().map(|(name, values)| (name, values.into())).collect(),
    };
    Ok((node.step.map_or(NodeStep::Empty, |saved_step| convert_step(saved_step, node.takes, node.flips)), notes))
}

fn convert_ghost_change<S, G>(
    list: Option<Vec<S>>,
    change: Option<schema::Change<S>>,
    read_record: fn(Vec<S>) -> Vec<G>,
) -> Result<Option<GhostChange<G>>, String> {
    match (list, change) {
        (Some(_), Some(_)) => Err("a node has either a whole list of ghosts or a change to it, not both".into()),
        (Some(list), None) => Ok(Some(GhostChange { removed: None, added: read_record(list) })),
        (None, change) => Ok(change.map(|change| GhostChange {
            removed: Some(convert_points(change.remove)),
            added: read_record(change.add),
        })),
    }
}

fn convert_step(step: schema::Step, takes: Vec<schema::Stone>, flips: Vec<schema::Point>) -> NodeStep {
    let play = |placed| {
        NodeStep::Move(Effect::Stone {
            stone: convert_stone(placed),
            removed: convert_stones(takes),
            flipped: convert_points(flips),
        })
    };
    match step {
        schema::Step::Black(x, y) => play(schema::Stone::Black(x, y)),
        schema::Step::White(x, y) => play(schema::Stone::White(x, y)),
        schema::Step::Pass(side) => NodeStep::Move(Effect::Pass(convert_colour(side))),
        schema::Step::Setup { remove, add, to_move, mode } => NodeStep::Setup {
            effect: Effect::Setup { removed: convert_stones(remove), added: convert_stones(add) },
            to_move: to_move.map(convert_colour),
            mode: mode.map(|mode| if mode == schema::Mode::Free { RefereeMode::Free } else { RefereeMode::Refereed }),
        },
        schema::Step::Marking => NodeStep::Marking,
        schema::Step::Resume => NodeStep::Resume,
        schema::Step::End { winner, by } => {
            NodeStep::End(Box::new(GameResult { winner: winner.map(convert_colour), reason: convert_reason(by) }))
        }
    }
}

fn convert_reason(reason: schema::Reason) -> ResultReason {
    match reason {
        schema::Reason::Count { black, white, dead } => {
            ResultReason::Score { points: PerColour { black, white }, dead: convert_points(dead) }
        }
        schema::Reason::Resignation => ResultReason::Resignation,
        schema::Reason::Time => ResultReason::Timeout,
        schema::Reason::Row(row) => ResultReason::Row(convert_points(row)),
        schema::Reason::Pairs => ResultReason::Pairs,
        schema::Reason::FullBoard => ResultReason::FullBoard,
        schema::Reason::Discs { margin } => ResultReason::Discs { margin },
        schema::Reason::Stopped { margin } => ResultReason::Stopped { margin },
    }
}

fn convert_mark(mark: schema::Mark) -> Result<Mark, String> {
    let (x, y, symbol) = match mark {
        schema::Mark::Triangle(x, y) => (x, y, MarkSymbol::Triangle),
        schema::Mark::Square(x, y) => (x, y, MarkSymbol::Square),
        schema::Mark::Circle(x, y) => (x, y, MarkSymbol::Circle),
        schema::Mark::Cross(x, y) => (x, y, MarkSymbol::Cross),
        schema::Mark::Label(x, y, label) => (x, y, MarkSymbol::Label(validate_text(label)?)),
    };
    Ok(Mark { at: Point::new(x, y), symbol })
}

fn convert_time_control(time: &schema::Time) -> Result<TimeControl, String> {
    let (main, overtime) = match *time {
        schema::Time::Fischer { main, increment } => (main, Overtime::Fischer { increment: to_duration(increment)? }),
        schema::Time::Byoyomi { main, period, periods } => {
            (main, Overtime::Byoyomi { period: to_duration(period)?, periods })
        }
    };
    Ok(TimeControl { main: to_duration(main)?, overtime })
}

fn validate_text(text: String) -> Result<String, String> {
    FileLimit::Text.check_count(text.len()).map(|()| text).map_err(|limit| format!("it is over {limit}"))
}

fn convert_colour(colour: schema::Colour) -> Colour {
    if colour == schema::Colour::Black { Colour::Black } else { Colour::White }
}

fn convert_points(points: Vec<schema::Point>) -> Vec<Point> {
    points.into_iter().map(|(x, y)| Point::new(x, y)).collect()
}

fn convert_stone(stone: schema::Stone) -> Stone {
    match stone {
        schema::Stone::Black(x, y) => Stone::new(Colour::Black, Point::new(x, y)),
        schema::Stone::White(x, y) => Stone::new(Colour::White, Point::new(x, y)),
    }
}

fn convert_stones(stones: Vec<schema::Stone>) -> Vec<Stone> {
    stones.into_iter().map(convert_stone).collect()
}
