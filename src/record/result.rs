//! The result of a game.

use std::fmt;

use crate::plane::Point;
use crate::rules::{Colour, PerColour, TerminalState};

/// A smaller margin is a draw, because it would be displayed as 0.00.
const MIN_WIN_MARGIN: f64 = 0.005;

#[derive(Clone, Debug, PartialEq)]
pub struct GameResult {
    /// The winning colour, or `None` for a draw.
    pub winner: Option<Colour>,
    pub reason: ResultReason,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ResultReason {
    /// The game was scored. White's points include komi. The `dead` stones stay on the board for display.
    Score {
        points: PerColour<f64>,
        dead: Vec<Point>,
    },
    Resignation,
    Timeout,
    /// The winner completed a row of stones at these points.
    Row(Vec<Point>),
    /// The winner captured a fifth pair.
    Pairs,
    FullBoard,
    /// Neither side could move; the margin includes the empty squares.
    Discs {
        margin: u32,
    },
    /// The players stopped early; the margin is in discs or pairs.
    Stopped {
        margin: u32,
    },
}

impl GameResult {
    pub fn from_score(points: PerColour<f64>, dead: Vec<Point>) -> Self {
        Self { winner: find_leader(points.black - points.white), reason: ResultReason::Score { points, dead } }
    }

    pub fn from_early_stop(black_lead: i32) -> Self {
        Self {
            winner: find_leader(black_lead.into()),
            reason: ResultReason::Stopped { margin: black_lead.unsigned_abs() },
        }
    }

    pub fn from_loss(loser: Colour, reason: ResultReason) -> Self {
        Self { winner: Some(loser.opponent()), reason }
    }

    pub fn is_timeout_of(&self, colour: Colour) -> bool {
        *self == Self::from_loss(colour, ResultReason::Timeout)
    }

    /// Returns the result in SGF notation: `B+12.34`, `W+R`, `B+`, `0`.
    pub fn to_sgf_result(&self) -> String {
        let Some(winner) = self.winner else { return "0".into() };
        let suffix = match &self.reason {
            ResultReason::Score { points, .. } => format_margin((points.black - points.white).abs()),
            ResultReason::Resignation => "R".into(),
            ResultReason::Timeout => "T".into(),
            ResultReason::Discs { margin } | ResultReason::Stopped { margin } => margin.to_string(),
            ResultReason::Row(_) | ResultReason::Pairs | ResultReason::FullBoard => String::new(),
        };
        format!("{}+{suffix}", winner.to_letter())
    }
}

impl From<TerminalState> for GameResult {
    fn from(verdict: TerminalState) -> Self {
        match verdict {
            TerminalState::Row(colour, row) => Self { winner: Some(colour), reason: ResultReason::Row(row) },
            TerminalState::Pairs(colour) => Self { winner: Some(colour), reason: ResultReason::Pairs },
            TerminalState::BoardFull => Self { winner: None, reason: ResultReason::FullBoard },
            TerminalState::Discs(lead) => {
                Self { winner: find_leader(lead.into()), reason: ResultReason::Discs { margin: lead.unsigned_abs() } }
            }
        }
    }
}

/// Formats the result as a sentence without a full stop.
impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(winner) = self.winner else {
            return f.write_str(if self.reason == ResultReason::FullBoard {
                "A draw: the board is full"
            } else {
                "A draw"
            });
        };
        write!(f, "{winner} wins")?;
        match &self.reason {
            ResultReason::Score { points, .. } => {
                write!(f, " by {}", format_margin((points.black - points.white).abs()))
            }
            ResultReason::Resignation => f.write_str(" by resignation"),
            ResultReason::Timeout => f.write_str(" on time"),
            ResultReason::Row(row) => write!(f, " with {} in a row", row.len()),
            ResultReason::Pairs => f.write_str(" with five pairs"),
            ResultReason::FullBoard => Ok(()),
            ResultReason::Discs { margin } | ResultReason::Stopped { margin } => write!(f, " by {margin}"),
        }
    }
}

/// Formats `black_lead` in SGF result notation: `B+12.34`, `W+0.5`, `0`.
pub fn format_lead(black_lead: f64) -> String {
    find_leader(black_lead)
        .map_or("0".into(), |colour| format!("{}+{}", colour.to_letter(), format_margin(black_lead.abs())))
}

fn find_leader(black_lead: f64) -> Option<Colour> {
    (black_lead.abs() >= MIN_WIN_MARGIN).then_some(if black_lead > 0.0 { Colour::Black } else { Colour::White })
}

fn format_margin(margin: f64) -> String {
    format!("{margin:.2}").trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_lead_rounds_to_two_decimals_or_draw() {
        assert_eq!([12.344, -0.5, 10.0, 0.0049, -0.0051].map(format_lead), ["B+12.34", "W+0.5", "B+10", "0", "W+0.01"]);
    }
}
