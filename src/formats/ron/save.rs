//! Serializes a record as a save.

use ron::ser::PrettyConfig;
use serde::{Serialize, Serializer};

use super::wrap::wrap_lines;
use super::{create_options, schema};
use crate::formats::time::to_seconds;
use crate::formats::{Format, WriteError};
use crate::plane::Point;
use crate::record::{
    Annotations, GameResult, Ghost, GhostChange, Mark, MarkSymbol, NodeId, NodeStep, Overtime, Record, RefereeMode,
    ResultReason, TimeControl,
};
use crate::rules::{Colour, Effect, Stone};

const HEADER_COMMENT: &str =
    "// A game saved by lineless. Positions are (x, y) in stones' widths from the bottom left corner.\n";

pub fn write_record(record: &Record) -> Result<String, WriteError> {
    let metadata = &record.info;
    let settings = &record.settings;
    serialize_save(&schema::Save {
        version: schema::FORMAT_VERSION,
        game: settings.rules.get_description().name.into(),
        rules: settings.rules.get_name().map(String::from),
        size: Some(settings.size),
        komi: Some(settings.komi),
        handicap: settings.handicap,
        free_handicap: settings.free_handicap,
        free_board: settings.free_board,
        time: settings.clock.map(convert_time_control),
        black: record.names.black.clone(),
        white: record.names.white.clone(),
        black_rank: metadata.ranks.black.clone(),
        white_rank: metadata.ranks.white.clone(),
        black_bot: metadata.bots.black.map(Into::into),
        white_bot: metadata.bots.white.map(Into::into),
        date: metadata.date.clone(),
        event: metadata.event.clone(),
        result: metadata.result.clone(),
        head: Some(record.head().0),
        played: record.is_in_variation().then(|| record.get_played_tip().0),
        nodes: NodeSequence(record),
    })
}

fn serialize_save(save: &impl Serialize) -> Result<String, WriteError> {
    let pretty_config = PrettyConfig::new().depth_limit(2).new_line("\n");
    let mut text = String::from(HEADER_COMMENT);
    create_options()
        .to_writer_pretty(&mut text, save, pretty_config)
        .map_err(WriteError::wrap_encoder_error(Format::Ron))?;
    Ok(wrap_lines(&text))
}

/// Serializes a record's nodes lazily, so that they are not all converted in memory at once.
struct NodeSequence<'a>(&'a Record);

impl Serialize for NodeSequence<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut previous_id = None;
        serializer
            .collect_seq(self.0.iter_subtree(Record::ROOT).map(|id| convert_node(self.0, id, previous_id.replace(id))))
    }
}

fn convert_node(record: &Record, id: NodeId, previous_id: Option<NodeId>) -> schema::Node {
    let node = &record[id];
    let notes = node.get_annotations();
    let (takes, flips) = match node.step() {
        NodeStep::Move(effect) => {
            (convert_stones(effect.get_removed_stones()), convert_points(effect.get_flipped_points()))
        }
        _ => Default::default(),
    };
    let (ghosts, ghost_change) = convert_ghost_fields(notes, convert_points);
    let (coloured_ghosts, coloured_change) = convert_ghost_fields(notes, convert_stones);
    schema::Node {
        id: id.0,
        parent: node.parent().filter(|&parent| Some(parent) != previous_id).map(|parent| parent.0),
        step: convert_step(node.step()),
        takes,
        flips,
        clock: notes.clock.map(|clock| schema::Clock { main: to_seconds(clock.main), periods: clock.periods }),
        dead: convert_points(&notes.dead),
        marks: notes.marks.iter().map(convert_mark).collect(),
        comment: notes.comment.clone(),
        notice: notes.warning.clone(),
        sgf: notes.properties.iter().map(|(name, values)| (name.clone(), values.as_slice().into())).collect(),
        ghosts,
        ghost_change,
        coloured_ghosts,
        coloured_change,
        evaluation: notes.evaluation.map(Into::into),
        finding: notes.mistake.as_ref().map(Into::into),
    }
}

/// Converts a node's ghosts to either a complete list or a delta, whichever `notes` stores.
fn convert_ghost_fields<G: Ghost, S>(
    notes: &Annotations,
    convert: fn(&[G]) -> Vec<S>,
) -> (Option<Vec<S>>, Option<schema::Change<S>>) {
    match G::get_change(notes) {
        None => (None, None),
        Some(GhostChange { removed: None, added }) => (Some(convert(added)), None),
        Some(GhostChange { removed: Some(removed), added }) => {
            (None, Some(schema::Change { remove: convert_points(removed), add: convert(added) }))
        }
    }
}

fn convert_step(step: &NodeStep) -> Option<schema::Step> {
    Some(match step {
        NodeStep::Empty => return None,
        NodeStep::Move(Effect::Stone { stone: Stone { colour, at: position }, .. }) => match colour {
            Colour::Black => schema::Step::Black(position.x, position.y),
            Colour::White => schema::Step::White(position.x, position.y),
        },
        NodeStep::Move(Effect::Pass(side)) => schema::Step::Pass(convert_colour(*side)),
        NodeStep::Move(effect) => convert_setup(effect, None, None),
        NodeStep::Setup { effect, to_move, mode } => convert_setup(effect, *to_move, *mode),
        NodeStep::Marking => schema::Step::Marking,
        NodeStep::Resume => schema::Step::Resume,
        NodeStep::End(ending) => convert_ending(ending),
    })
}

fn convert_setup(effect: &Effect, to_move: Option<Colour>, mode: Option<RefereeMode>) -> schema::Step {
    schema::Step::Setup {
        remove: convert_stones(effect.get_removed_stones()),
        add: convert_stones(effect.get_placed_stones()),
        to_move: to_move.map(convert_colour),
        mode: mode.map(|mode| match mode {
            RefereeMode::Refereed => schema::Mode::Refereed,
            RefereeMode::Free => schema::Mode::Free,
        }),
    }
}

fn convert_ending(ending: &GameResult) -> schema::Step {
    let reason = match &ending.reason {
        ResultReason::Score { points: count, dead } => {
            schema::Reason::Count { black: count.black, white: count.white, dead: convert_points(dead) }
        }
        ResultReason::Resignation => schema::Reason::Resignation,
        ResultReason::Timeout => schema::Reason::Time,
        ResultReason::Row(row) => schema::Reason::Row(convert_points(row)),
        ResultReason::Pairs => schema::Reason::Pairs,
        ResultReason::FullBoard => schema::Reason::FullBoard,
        &ResultReason::Discs { margin } => schema::Reason::Discs { margin },
        &ResultReason::Stopped { margin } => schema::Reason::Stopped { margin },
    };
    schema::Step::End { winner: ending.winner.map(convert_colour), by: reason }
}

fn convert_mark(Mark { at: position, symbol }: &Mark) -> schema::Mark {
    match symbol {
        MarkSymbol::Triangle => schema::Mark::Triangle(position.x, position.y),
        MarkSymbol::Square => schema::Mark::Square(position.x, position.y),
        MarkSymbol::Circle => schema::Mark::Circle(position.x, position.y),
        MarkSymbol::Cross => schema::Mark::Cross(position.x, position.y),
        MarkSymbol::Label(text) => schema::Mark::Label(position.x, position.y, text.clone()),
    }
}

fn convert_time_control(control: TimeControl) -> schema::Time {
    let main = to_seconds(control.main);
    match control.overtime {
        Overtime::Fischer { increment } => schema::Time::Fischer { main, increment: to_seconds(increment) },
        Overtime::Byoyomi { period, periods } => schema::Time::Byoyomi { main, period: to_seconds(period), periods },
    }
}

fn convert_colour(colour: Colour) -> schema::Colour {
    match colour {
        Colour::Black => schema::Colour::Black,
        Colour::White => schema::Colour::White,
    }
}

fn convert_points(points: &[Point]) -> Vec<schema::Point> {
    points.iter().map(|position| (position.x, position.y)).collect()
}

fn convert_stones(stones: &[Stone]) -> Vec<schema::Stone> {
    let stone = |&Stone { colour, at: position }| match colour {
        Colour::Black => schema::Stone::Black(position.x, position.y),
        Colour::White => schema::Stone::White(position.x, position.y),
    };
    stones.iter().map(stone).collect()
}
