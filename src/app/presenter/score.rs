//! Breaks the score down into the components that the rules define.

use crate::record::GameSettings;
use crate::rules::{BoardScore, Colour, GoRules, PerColour, Rules};

/// A column of the score table. The last column is the total.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreColumn {
    pub name: &'static str,
    /// The formatted points of each colour, empty if the column does not apply to it.
    pub points: PerColour<String>,
}

/// Returns the columns of `score`. `living_stone_counts` is the number of stones of each colour not marked dead.
pub fn build_score_columns(
    settings: &GameSettings,
    score: &BoardScore,
    living_stone_counts: PerColour<usize>,
) -> Vec<ScoreColumn> {
    let format_points = |points: f64| ((points * 100.0).round() / 100.0).to_string();
    let build_column = |name, points: &dyn Fn(Colour) -> f64| ScoreColumn {
        name,
        points: PerColour::from_fn(|side| format_points(points(side))),
    };
    let build_white_column =
        |name, points| ScoreColumn { name, points: PerColour { black: String::new(), white: format_points(points) } };
    let count_territory = |side| score.regions.iter().filter(|region| region.colour == side).count() as f64;
    let mut columns = match settings.rules {
        Rules::Go(GoRules::Chinese | GoRules::Aga | GoRules::NewZealand) => vec![
            build_column("Territory", &|side| score.points[side] - living_stone_counts[side] as f64),
            build_column("Stones", &|side| living_stone_counts[side] as f64),
        ],
        Rules::Go(_) => vec![
            build_column("Territory", &count_territory),
            build_column("Prisoners", &|side| score.points[side] - count_territory(side)),
        ],
        _ => vec![build_column("Area", &|side| score.points[side])],
    };
    columns.push(build_white_column("Komi", settings.komi));
    let compensation = settings.compute_white_bonus() - settings.komi;
    columns.extend((compensation != 0.0).then(|| build_white_column("Handicap", compensation)));
    let bonus = PerColour { black: 0.0, white: settings.compute_white_bonus() };
    columns.push(build_column("Total", &|side| score.points[side] + bonus[side]));
    columns
}
