//! Presents the result of the tactical query as text and as board markers.

use super::format_count;
use crate::app::board_state::{ActiveQuery, BoardContext, MoveLine, QueryReport};
use crate::app::{Action, QueryKind};
use crate::rules::{Colour, Stone};
use crate::scene::{Marker, MarkerKind};
use crate::tactics::{Certainty, GroupStatus, QueryOutcome};

#[derive(Clone, Debug, PartialEq)]
pub struct QuerySummary {
    pub headline: String,
    pub detail: String,
    pub outlook: SummaryTone,
    pub is_running: bool,
    /// The progress through the line, such as `Black first: move 2 of 5`.
    pub line: Option<String>,
    pub actions: Vec<Action>,
}

/// How favourable the result is for the owner of the group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SummaryTone {
    Good,
    Bad,
    Undecided,
}

impl QuerySummary {
    pub fn from_context(context: BoardContext) -> Option<Self> {
        let active_query = context.active_query.filter(|active_query| !active_query.is_incomplete())?;
        let Stone { colour, .. } = active_query.target_stones[0];
        let (headline, outlook) = match (active_query.get_report(), active_query.get_provisional_report()) {
            (Some(report), _) => format_headline(active_query.query, report, colour),
            // An unpinned query without a result is hidden, so that the panel does not flicker as the pointer crosses
            // groups.
            _ if active_query.is_running() && !active_query.is_pinned => return None,
            _ if active_query.is_running() => ("Reading…".into(), SummaryTone::Undecided),
            (_, Some(report)) if report.is_open_group => return None,
            (_, Some(_)) => ("Unclear".into(), SummaryTone::Undecided),
            (None, None) => ("Captured".into(), SummaryTone::Bad),
        };
        let mut sentences = Vec::from_iter(
            get_certainty(active_query).map(|certainty| describe_certainty(certainty, outlook).to_owned()),
        );
        sentences.extend(describe_key_move(active_query, context).map(|text| text + "."));
        if !active_query.is_pinned {
            let purpose = if active_query.get_report().is_some() { "keep this" } else { "read it for longer" };
            sentences.push(format!("Click the group to {purpose}."));
        }
        let line = context.find_query_line().as_ref().map(format_line_progress);
        let mut actions = if line.is_some() { vec![Action::LineBack, Action::LineForward] } else { Vec::new() };
        actions.extend((active_query.iter_runs().count() > 1).then_some(Action::OtherSideFirst));
        Some(Self {
            headline,
            detail: sentences.join(" "),
            outlook,
            is_running: active_query.is_running(),
            line,
            actions,
        })
    }

    /// Returns a short form of the result, for a callout on the board.
    pub fn format_brief(context: BoardContext) -> Option<String> {
        let active_query = context.active_query?;
        let summary = Self::from_context(context)?;
        if active_query.shown_move_count > 0 {
            return summary.line;
        }
        if is_not_enclosed(active_query.get_report()?) {
            return Some(summary.headline);
        }
        let certainty_label = active_query.get_certainty().map_or("still reading", Certainty::as_str);
        Some(format!("{} ({certainty_label})", summary.headline))
    }
}

/// Returns whether `report` calls a group alive only because it is open, which is no verdict.
fn is_not_enclosed(report: &QueryReport) -> bool {
    report.is_open_group && (report.status, report.certainty) == (Some(GroupStatus::Alive), Certainty::Estimated)
}

/// Returns the certainty of the displayed verdict, if there is one.
fn get_certainty(active_query: &ActiveQuery) -> Option<Certainty> {
    active_query.get_certainty().filter(|_| !active_query.get_report().is_some_and(is_not_enclosed))
}

/// Formats the position in `line`, such as `Black first: move 2 of 5`.
pub fn format_line_progress(line: &MoveLine) -> String {
    let (first_colour, _) = line.moves[0];
    match line.shown_count {
        0 => format!("{first_colour} first: {}", format_count(line.moves.len(), "move")),
        shown_count => format!("{first_colour} first: move {shown_count} of {}", line.moves.len()),
    }
}

fn format_headline(query: QueryKind, report: &QueryReport, owner: Colour) -> (String, SummaryTone) {
    use {QueryOutcome::*, SummaryTone::*};
    let get_outcome = |index: usize| report.runs.get(index).map(|run| run.result.outcome);
    let (text, outlook) = match (query, report.status, get_outcome(0), get_outcome(1)) {
        _ if is_not_enclosed(report) => ("Not enclosed", Undecided),
        (_, Some(GroupStatus::Alive), ..) => ("Alive", Good),
        (_, Some(GroupStatus::Dead), ..) => ("Dead", Bad),
        (_, Some(GroupStatus::Unsettled), ..) => ("Unsettled", Undecided),
        (_, Some(GroupStatus::Ko), ..) => ("Ko", Undecided),
        (_, Some(GroupStatus::Seki), ..) => ("Alive in seki", Good),
        (QueryKind::Ladder, _, Some(Yes), _) => return (format!("The ladder works for {}", owner.opponent()), Bad),
        (QueryKind::Ladder, _, Some(Ko), _) => ("The ladder ends in a ko", Undecided),
        (QueryKind::Ladder, ..) => ("No ladder works", Good),
        (_, _, Some(Ko), _) | (.., Some(Ko)) => ("A ko decides the connection", Undecided),
        (_, _, Some(No), _) => ("Connected", Good),
        (.., Some(No)) => ("They cannot connect", Bad),
        _ => ("Unsettled: connect or cut", Undecided),
    };
    (text.into(), outlook)
}

fn describe_certainty(certainty: Certainty, outlook: SummaryTone) -> &'static str {
    match (certainty, outlook) {
        (Certainty::Proved, SummaryTone::Good) => "Proved: no attack works.",
        (Certainty::Proved, SummaryTone::Bad) => "Proved: no defence works.",
        (Certainty::Proved, SummaryTone::Undecided) => "Proved for both sides.",
        (Certainty::Read, SummaryTone::Good) => "Every attack that was read fails.",
        (Certainty::Read, SummaryTone::Bad) => "Every defence that was read fails.",
        (Certainty::Read, SummaryTone::Undecided) => "Read out, but not proved.",
        (Certainty::Estimated, _) => "Only an estimate: it could not be read out.",
    }
}

pub fn describe_key_move(active_query: &ActiveQuery, context: BoardContext) -> Option<String> {
    let run = active_query
        .get_selected_run()
        .filter(|run| !run.vital_area.samples.is_empty() && active_query.shown_move_count == 0)?;
    let effect_text = match (active_query.query, run.colour == active_query.target_stones[0].colour) {
        _ if run.result.outcome == QueryOutcome::Ko => "starts a ko",
        (QueryKind::Life, true) => "lives",
        (QueryKind::Life, false) => "kills",
        (QueryKind::Join, true) => "connects",
        (QueryKind::Join, false) => "cuts",
        (QueryKind::Ladder, _) => "starts the ladder",
    };
    let marker_name =
        if context.board.as_lineless().is_some() && run.vital_area.samples.len() > 1 { "area" } else { "mark" };
    Some(format!("{} {effect_text} with a stone on the green {marker_name}", run.colour))
}

/// Returns the markers of the vital area.
pub fn build_vital_markers(context: BoardContext) -> Vec<Marker> {
    let run = context
        .active_query
        .filter(|active_query| active_query.shown_move_count == 0)
        .and_then(ActiveQuery::get_selected_run);
    let Some(run) = run else { return Vec::new() };
    let is_area = context.board.as_lineless().is_some() && run.vital_area.samples.len() > 1;
    let radius = if is_area { run.vital_area.spacing.clamp(0.08, 0.2) } else { 0.2 };
    Marker::from_positions(&run.vital_area.samples, MarkerKind::Vital { radius }, None).collect()
}
