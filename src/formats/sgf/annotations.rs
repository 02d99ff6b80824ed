//! Imports a node's annotations. An unrecognised property is retained unchanged.

use super::syntax::PropertyValue;
use super::{private, values};
use crate::formats::limits::{FileLimit, ReadBudget};
use crate::formats::ron::{self, schema};
use crate::record::{
    Annotations, ClockReading, GameSettings, Mark, MarkSymbol, MistakeAnnotation, PositionEvaluation, is_on_board,
};
use crate::rules::Stone;

pub const SYMBOLS: [(&str, MarkSymbol); 4] =
    [("TR", MarkSymbol::Triangle), ("SQ", MarkSymbol::Square), ("CR", MarkSymbol::Circle), ("MA", MarkSymbol::Cross)];

pub fn add_property(
    notes: &mut Annotations,
    value: &PropertyValue<'_>,
    settings: &GameSettings,
    budget: &mut ReadBudget,
) -> Result<(), FileLimit> {
    let name = value.name.as_ref();
    let text = values::unescape_text(value.raw)?;
    if name == "C" {
        notes.comment.extend((!notes.comment.is_empty() && !text.is_empty()).then_some('\n'));
        notes.comment += &text;
        return FileLimit::Text.check_count(notes.comment.len());
    }
    if let Some(marks) = parse_marks(name, &text, notes.marks.len(), settings) {
        budget.spend_values(marks.len().saturating_sub(1))?;
        notes.marks.extend(marks);
    } else if apply_private_property(notes, name, &text, settings).is_none() {
        match notes.properties.last_mut().filter(|(last, _)| last == name) {
            Some((_, values)) => values.push(text),
            None => notes.properties.push((name.into(), vec![text])),
        }
    }
    Ok(())
}

/// Parses a markup property. `M` and `L` are the legacy properties for marks and letter labels.
fn parse_marks(name: &str, text: &str, mark_count: usize, settings: &GameSettings) -> Option<Vec<Mark>> {
    let (points, symbol) = match name {
        "LB" => text.split_once(':').map(|(point, label)| (point, MarkSymbol::Label(label.into())))?,
        "L" => (text, MarkSymbol::Label(char::from(b'a' + (mark_count % 26) as u8).into())),
        "M" => (text, MarkSymbol::Cross),
        _ => (text, SYMBOLS.into_iter().find(|(candidate, _)| *candidate == name)?.1),
    };
    Some(
        values::parse_points(points, settings)?
            .into_iter()
            .map(|point| Mark { at: point, symbol: symbol.clone() })
            .collect(),
    )
}

/// Stores a private or clock property in `notes`, or returns `None`. Another program's clock readings are not stored,
/// because its time control is not enforced.
fn apply_private_property(notes: &mut Annotations, name: &str, text: &str, settings: &GameSettings) -> Option<()> {
    match name {
        private::GHOSTS if text.is_empty() => drop(notes.ghosts.get_or_insert_default()),
        private::GHOSTS => {
            let point = private::parse_board_point(text, settings.size)?;
            notes.ghosts.get_or_insert_default().added.push(point);
        }
        private::COLOURED_GHOSTS if text.is_empty() => drop(notes.coloured_ghosts.get_or_insert_default()),
        private::COLOURED_GHOSTS => {
            let (colour, point) = text.split_once(':')?;
            let ghost = Stone::new(values::parse_colour(colour)?, private::parse_board_point(point, settings.size)?);
            notes.coloured_ghosts.get_or_insert_default().added.push(ghost);
        }
        private::DEAD => notes.dead.push(private::parse_board_point(text, settings.size)?),
        private::EVALUATION => {
            let evaluation = PositionEvaluation::from(ron::parse_value::<schema::Evaluation>(text)?);
            let is_valid =
                evaluation.is_valid() && evaluation.iter_positions().all(|point| is_on_board(point, settings.size));
            notes.evaluation = Some(is_valid.then_some(evaluation)?);
        }
        private::FINDING => {
            let finding = MistakeAnnotation::from(ron::parse_value::<schema::Finding>(text)?);
            let is_valid =
                finding.is_valid() && finding.iter_positions().all(|point| is_on_board(point, settings.size));
            notes.mistake = Some(is_valid.then_some(finding)?);
        }
        private::NOTICE => notes.warning = Some(text.into()),
        "BL" | "WL" if settings.clock.is_some() => {
            notes.clock = Some(ClockReading { main: private::parse_time(text)?, periods: 0 });
        }
        "OB" | "OW" => notes.clock.as_mut()?.periods = text.parse().ok()?,
        _ => return None,
    }
    Some(())
}
