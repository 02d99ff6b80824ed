//! Formats the mistakes that a review found.

use super::analysis::format_loss;
use super::format_move_name;
use crate::app::presenter::format_count;
use crate::record::{MistakeConsequence, MistakeExplanation, NodeId, Record};
use crate::rules::{Colour, Move};
use crate::session::{ScoreUnit, find_loss_span};

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub node: NodeId,
    /// The index of `node` in its line.
    pub index: usize,
    pub colour: Colour,
    /// The move's loss in the game's [`ScoreUnit`], as estimated by the reviewing bot.
    pub loss: f64,
    severity: f32,
    move_number: usize,
    /// If the move is the worst of several, a sentence such as `Moves 5 to 11 together cost about 12 points.`
    pub span_text: Option<String>,
    /// The move number and location, such as `23. near C3`.
    pub title: String,
    /// The formatted loss of the move or of its span, such as `−12`.
    pub loss_text: String,
    pub explanation_text: Option<String>,
}

/// Returns the mistakes on `line`, most severe first.
pub fn collect_mistakes(record: &Record, line: &[NodeId]) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    let mut move_number = 0;
    let unit = ScoreUnit::from_rules(record.settings.rules);
    for (index, &node) in line.iter().enumerate() {
        let Some((colour, played_move)) = record[node].step().get_move() else { continue };
        move_number += 1;
        let Some(annotation) = &record[node].get_annotations().mistake else { continue };
        let span = find_loss_span(record, line, index);
        let span_text = span.as_ref().filter(|span| span.indices.start() != span.indices.end()).map(|span| {
            let first_number = move_number - (index - span.indices.start()).min(move_number - 1);
            let last_number = move_number + (span.indices.end() - index);
            format!("Moves {first_number} to {last_number} together cost {}.", describe_loss(record, span.loss.into()))
        });
        mistakes.push(Mistake {
            node,
            index,
            colour,
            loss: annotation.loss.into(),
            severity: span.as_ref().map_or(annotation.loss, |span| span.severity),
            move_number,
            span_text,
            title: format!("{move_number}. {}", format_move_name(record, played_move)),
            loss_text: format_loss(unit, span.map_or(annotation.loss, |span| span.loss).into()),
            explanation_text: annotation.explanation.map(|explanation| format_explanation(record, colour, explanation)),
        });
    }
    mistakes.sort_by(|first, second| second.severity.total_cmp(&first.severity));
    mistakes
}

/// Describes `mistake`. The better move is omitted, so that the player can still look for it.
pub fn format_assessment(record: &Record, mistake: &Mistake) -> String {
    let loss_text = format!("This cost {} {}.", mistake.colour, describe_loss(record, mistake.loss));
    let explanation_text = mistake.explanation_text.as_ref().map(|text| format!("{text}."));
    [Some(loss_text), explanation_text, mistake.span_text.clone()].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Summarises a reviewed game by its `most_severe` mistake.
pub fn format_summary(record: &Record, most_severe: Option<&Mistake>) -> String {
    let Some(Mistake { move_number, colour, loss, span_text, .. }) = most_severe else {
        return "The bot finds no large mistake in this game.".into();
    };
    let loss_text = span_text.clone().unwrap_or_else(|| format!("It cost {colour} {}.", describe_loss(record, *loss)));
    format!("The gravest mistake was move {move_number}. {loss_text}")
}

/// Describes `loss` in the game's unit, such as `about 12 points`.
pub fn describe_loss(record: &Record, loss: f64) -> String {
    let rounded_loss = loss.round().max(1.0) as usize;
    match ScoreUnit::from_rules(record.settings.rules) {
        ScoreUnit::Points => format!("about {}", format_count(rounded_loss, "point")),
        ScoreUnit::Discs => format!("about {}", format_count(rounded_loss, "disc")),
        ScoreUnit::Chance => format!("about {rounded_loss}% of the chance to win"),
    }
}

/// Formats the location of `played_move`, such as `near C3` or `at C3`.
pub fn format_location(record: &Record, played_move: Move) -> String {
    match format_move_name(record, played_move) {
        _ if played_move == Move::Pass => "with a pass".into(),
        name if name.contains(' ') => name,
        name => format!("at {name}"),
    }
}

fn format_explanation(
    record: &Record,
    mover: Colour,
    MistakeExplanation { consequence, position, stone_count: stones }: MistakeExplanation,
) -> String {
    let opponent = mover.opponent();
    let location_text = format_location(record, Move::Place(position));
    let stones = if stones == 1 { "stone".into() } else { format!("{stones} stones") };
    match consequence {
        MistakeConsequence::LeftDead => format!("It left the {stones} {location_text} to die"),
        MistakeConsequence::LetLive => format!("It let {opponent}'s {stones} {location_text} live"),
        MistakeConsequence::LeftInAtari => format!("It left the {stones} {location_text} in atari"),
        MistakeConsequence::MissedCapture => format!("It missed the capture of {opponent}'s {stones} {location_text}"),
        MistakeConsequence::AllowedCut => format!("It let {opponent} cut off the {stones} {location_text}"),
        MistakeConsequence::MissedCut => format!("It let {opponent} connect the {stones} {location_text}"),
    }
}
