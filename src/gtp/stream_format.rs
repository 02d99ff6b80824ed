//! The options and the report lines of `lz-analyze` and `kata-analyze`, as Leela Zero and KataGo define them.

use std::time::Duration;

use super::arguments::create_syntax_error;
use super::{ArgumentParser, GtpError};
use crate::bot::{AnalysisReport, BoardMap, Variation, orient_value, orient_win_rate};
use crate::game::Game;
use crate::plane::{Point, is_on_board};
use crate::rules::{Colour, Move, Surface, notation};

const DEFAULT_INTERVAL: Duration = Duration::from_secs(1);
/// KataGo's boolean options for statistics that the bots do not compute. They are accepted and add no keys.
const IGNORED_FLAGS: [&str; 6] =
    ["ownershipstdev", "movesownership", "movesownershipstdev", "pvvisits", "pvedgevisits", "noresultvalue"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// Probabilities are integers from 0 to 10,000, and there is no score.
    LeelaZero,
    /// Probabilities are decimals from 0 to 1.
    KataGo,
}

pub(super) struct StreamOptions {
    /// The side to move, from whose perspective every value is reported.
    pub colour: Colour,
    pub interval: Duration,
    dialect: Dialect,
    surface: Surface,
    size: usize,
    max_move_count: usize,
    filters: Vec<MoveFilter>,
    has_ownership: bool,
    has_root_info: bool,
}

/// An `allow` or `avoid` option.
struct MoveFilter {
    colour: Colour,
    moves: Vec<Move>,
    is_allow_list: bool,
}

impl MoveFilter {
    fn parse(arguments: &mut ArgumentParser, size: usize, is_allow_list: bool) -> Result<Self, GtpError> {
        let colour = arguments.parse_colour()?;
        let moves = arguments.parse_move_list()?;
        for &listed in &moves {
            if let Move::Place(position) = listed
                && !is_on_board(position, size)
            {
                return Err(create_syntax_error(format!("{position} is off the board of size {size}")));
            }
        }
        arguments.parse_number::<u32>("a depth")?;
        Ok(Self { colour, moves, is_allow_list })
    }

    /// Returns whether the filter permits `played_move`. A listed point matches every stone that covers it.
    fn permits_move(&self, colour: Colour, played_move: Move) -> bool {
        let is_listed = self.moves.iter().any(|&listed| match (listed, played_move) {
            (Move::Place(point), Move::Place(centre)) => point.distance(centre) < 0.5,
            _ => listed == played_move,
        });
        colour != self.colour || is_listed == self.is_allow_list
    }
}

impl StreamOptions {
    /// Parses `[COLOUR] [INTERVAL] [KEY VALUE]...`, where the interval is in centiseconds.
    pub fn parse(arguments: &mut ArgumentParser, dialect: Dialect, game: &Game) -> Result<Self, GtpError> {
        let mut options = Self {
            colour: game.get_state().to_move,
            interval: DEFAULT_INTERVAL,
            dialect,
            surface: game.get_settings().rules.get_description().surface,
            size: game.get_settings().size,
            max_move_count: usize::MAX,
            filters: Vec::new(),
            has_ownership: false,
            has_root_info: false,
        };
        let is_katago = dialect == Dialect::KataGo;
        while !arguments.is_empty() {
            if let Ok(colour) = arguments.parse_colour() {
                options.colour = colour;
                continue;
            }
            match arguments.parse_word("an option")?.to_ascii_lowercase().as_str() {
                "interval" => options.interval = parse_interval(arguments.parse_word("an interval")?)?,
                "minmoves" => _ = arguments.parse_number::<usize>("a number of moves")?,
                "maxmoves" => options.max_move_count = arguments.parse_number("a number of moves")?,
                "allow" => options.filters.push(MoveFilter::parse(arguments, options.size, true)?),
                "avoid" => options.filters.push(MoveFilter::parse(arguments, options.size, false)?),
                "ownership" if is_katago => options.has_ownership = arguments.parse_boolean()?,
                "rootinfo" if is_katago => options.has_root_info = arguments.parse_boolean()?,
                key if is_katago && IGNORED_FLAGS.contains(&key) => _ = arguments.parse_boolean()?,
                word => options.interval = parse_interval(word)?,
            }
        }
        Ok(options)
    }

    /// Returns the line for `report`, or `None` if it has no move to list.
    pub fn format_report(&self, report: &AnalysisReport) -> Option<String> {
        let is_permitted = |variation: &&Variation| {
            self.filters.iter().all(|filter| filter.permits_move(self.colour, variation.played))
        };
        let variations = report.moves.iter().filter(is_permitted).take(self.max_move_count);
        let mut sections: Vec<_> = variations
            .enumerate()
            .map(|(order, variation)| self.format_variation(variation, order, report.policy.as_ref()))
            .collect();
        if sections.is_empty() {
            return None;
        }
        if self.has_root_info {
            let visit_count: u32 = report.moves.iter().map(|variation| variation.visits).sum();
            sections.push(format!("rootInfo visits {visit_count} {}", self.format_value(report.win_rate, report.lead)));
        }
        if self.has_ownership
            && let Some(ownership) = &report.ownership
        {
            sections.push(self.format_ownership(ownership));
        }
        Some(sections.join(" "))
    }

    fn format_variation(&self, variation: &Variation, order: usize, policy: Option<&BoardMap>) -> String {
        let format_move = |played_move| notation::format_move(self.surface, self.size, played_move);
        let mut pairs = vec![
            format!("info move {}", format_move(variation.played)),
            format!("visits {}", variation.visits),
            self.format_value(variation.win_rate, variation.lead),
        ];
        if let (Some(policy), Move::Place(centre)) = (policy, variation.played) {
            pairs.push(format!("prior {}", self.format_probability(compute_prior(policy, centre))));
        }
        let lower_bound = compute_lower_bound(orient_win_rate(self.colour, variation.win_rate), variation.visits);
        pairs.push(format!("lcb {} order {order} pv", self.format_probability(lower_bound)));
        pairs.extend(variation.line.iter().copied().map(format_move));
        pairs.join(" ")
    }

    fn format_value(&self, black_win_rate: f64, black_lead: Option<f64>) -> String {
        let win_rate = self.format_probability(orient_win_rate(self.colour, black_win_rate));
        match (self.dialect, black_lead.map(|lead| orient_value(self.colour, lead))) {
            (Dialect::KataGo, Some(lead)) => format!("winrate {win_rate} scoreMean {lead:.2} scoreLead {lead:.2}"),
            _ => format!("winrate {win_rate}"),
        }
    }

    fn format_probability(&self, probability: f64) -> String {
        let probability = probability.clamp(0.0, 1.0);
        match self.dialect {
            Dialect::LeelaZero => format!("{:.0}", 10_000.0 * probability),
            Dialect::KataGo => format!("{probability:.6}"),
        }
    }

    /// Lists the ownership of each lattice point, in rows from the top left.
    fn format_ownership(&self, ownership: &BoardMap) -> String {
        let points = (0..self.size).rev().flat_map(|row| (0..self.size).map(move |column| Point::lattice(column, row)));
        let values: Vec<_> =
            points.map(|point| format!("{:.3}", orient_value(self.colour, ownership.interpolate_at(point)))).collect();
        format!("ownership {}", values.join(" "))
    }
}

/// Parses an interval in centiseconds. Zero selects the default.
fn parse_interval(text: &str) -> Result<Duration, GtpError> {
    match text.parse::<f64>() {
        Ok(0.0) => Ok(DEFAULT_INTERVAL),
        Ok(centiseconds @ 0.0..=1e9) => Ok(Duration::from_secs_f64(centiseconds.max(1.0) / 100.0)),
        _ => Err(create_syntax_error(format!("{text:.40} is neither an option nor an interval in centiseconds"))),
    }
}

/// Returns the share of `policy` in one unit square at the density of `centre`.
fn compute_prior(policy: &BoardMap, centre: Point) -> f64 {
    let total: f32 = policy.values.iter().sum();
    f64::from(policy.interpolate_at(centre) * policy.samples_per_unit.pow(2) as f32 / total.max(f32::MIN_POSITIVE))
}

/// Returns the lower end of the 95% Wilson score interval of `win_rate` after `visit_count` samples.
fn compute_lower_bound(win_rate: f64, visit_count: u32) -> f64 {
    let weight = 1.96_f64.powi(2) / f64::from(visit_count.max(1));
    let margin = (weight * (win_rate * (1.0 - win_rate) + weight / 4.0)).sqrt();
    (win_rate + weight / 2.0 - margin) / (1.0 + weight)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::GameSettings;
    use crate::rules::{GoRules, Rules};

    /// Formats a report on a 2 x 2 board where Black leads by 3 points and owns only the top left point.
    fn format_sample(dialect: Dialect, arguments: &str) -> Result<Option<String>, GtpError> {
        let game = Game::new(GameSettings { size: 2, ..GameSettings::new(Rules::Go(GoRules::Chinese)) }).unwrap();
        let create_map = |values: [f32; 4]| BoardMap { samples_per_unit: 1, side_length: 2, values: values.to_vec() };
        let create_variation =
            |line: Vec<Move>, visits| Variation { played: line[0], visits, win_rate: 0.75, lead: Some(3.0), line };
        let corner = Move::Place(Point::lattice(0, 0));
        let report = AnalysisReport {
            win_rate: 0.75,
            lead: Some(3.0),
            moves: vec![create_variation(vec![corner, Move::Pass], 100), create_variation(vec![Move::Pass], 4)],
            ownership: Some(create_map([-0.5, -0.5, 1.0, -0.5])),
            policy: Some(create_map([1.0, 0.5, 0.5, 0.0])),
        };
        let options = StreamOptions::parse(&mut ArgumentParser::new(arguments, game.get_settings()), dialect, &game)?;
        Ok(options.format_report(&report))
    }

    #[test]
    fn leela_zero_report_uses_integers_for_side_to_move() {
        let first = "info move A1 visits 100 winrate 7500 prior 5000 lcb 6570 order 0 pv A1 pass";
        let second = "info move pass visits 4 winrate 7500 lcb 3006 order 1 pv pass";
        assert_eq!(format_sample(Dialect::LeelaZero, "10"), Ok(Some(format!("{first} {second}"))));
    }

    #[test]
    fn katago_report_orients_score_and_ownership() {
        let line =
            format_sample(Dialect::KataGo, "W interval 10 maxmoves 1 ownership true rootInfo true pvVisits true");
        let line = line.unwrap().unwrap();
        let value = "winrate 0.250000 scoreMean -3.00 scoreLead -3.00";
        assert!(line.starts_with(&format!("info move A1 visits 100 {value} prior 0.500000 lcb 0.175")), "{line}");
        let suffix = format!("pv A1 pass rootInfo visits 104 {value} ownership -1.000 0.500 0.500 0.500");
        assert!(line.ends_with(&suffix), "{line}");
    }

    #[test]
    fn allow_and_avoid_filter_moves_of_side_to_move() {
        for (arguments, move_count) in
            [("avoid b A1,B2 1", 1), ("avoid w A1 1", 2), ("allow b pass 1", 1), ("avoid b pass,A1 1", 0)]
        {
            let line = format_sample(Dialect::LeelaZero, arguments).unwrap();
            assert_eq!(line.map(|line| line.matches("info ").count()), Some(move_count).filter(|&count| count > 0));
        }
    }

    #[test]
    fn invalid_options_are_rejected() {
        for arguments in ["-1", "NaN", "interval", "ownership true", "avoid b Z9 1", "maxmoves many"] {
            assert!(format_sample(Dialect::LeelaZero, arguments).is_err(), "{arguments}");
        }
    }
}
