//! The problems generated from the bot's games, and the texts of each theme.

use serde::Deserialize;

use super::exercise::{Coordinates, Exercise, Goal};

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProblemTheme {
    /// Hand-written problems, each with its own title and explanation.
    #[default]
    Starters,
    Capture,
    Ladder,
    Cut,
    Connect,
    Live,
    Kill,
}

/// A problem as stored in `assets/lessons/found.ron`. Black plays first.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::app) struct GeneratedProblem {
    pub theme: ProblemTheme,
    grade: u8,
    size: usize,
    marked: Vec<Coordinates>,
    pub solution: Coordinates,
    /// A move close to the solution that fails, for the tests.
    #[cfg_attr(not(test), expect(dead_code))]
    pub near_miss: Coordinates,
    black: Vec<Coordinates>,
    white: Vec<Coordinates>,
}

impl ProblemTheme {
    pub const ALL: [Self; 7] =
        [Self::Starters, Self::Capture, Self::Ladder, Self::Cut, Self::Connect, Self::Live, Self::Kill];

    pub fn get_name(self) -> &'static str {
        self.get_texts().0
    }

    /// Returns the one-line task description.
    pub fn get_task(self) -> &'static str {
        self.get_texts().1
    }

    fn get_texts(self) -> (&'static str, &'static str) {
        match self {
            Self::Starters => ("Starters", "A little of everything, each with a word on why it works."),
            Self::Capture => ("Capture", "Capture the marked group, before it gets away."),
            Self::Ladder => {
                ("Ladder", "Capture the marked group. An atari at every move will do it, from the right side.")
            }
            Self::Cut => ("Cut", "Keep the two marked groups from connecting."),
            Self::Connect => ("Connect", "Connect the two marked groups, whatever White does."),
            Self::Live => ("Live", "Save the marked group."),
            Self::Kill => ("Kill", "Kill the marked group."),
        }
    }
}

/// Parses the built-in generated problems, sorted by theme and then by difficulty.
pub(in crate::app) fn load_generated_problems() -> Vec<GeneratedProblem> {
    let text = include_str!("../../../assets/lessons/found.ron");
    let mut problems: Vec<GeneratedProblem> = ron::from_str(text).expect("assets/lessons/found.ron must be valid RON");
    problems.sort_by_key(|problem| (problem.theme, problem.grade));
    problems
}

impl GeneratedProblem {
    /// Converts the problem into an exercise. `number` is its 1-based number within the theme.
    pub fn into_exercise(self, number: usize) -> Exercise {
        let (name, task) = self.theme.get_texts();
        let (x, y) = self.marked[0];
        let goal = match self.theme {
            ProblemTheme::Cut => Goal::Cut(self.marked),
            ProblemTheme::Connect => Goal::Connect(self.marked),
            ProblemTheme::Live => Goal::Live((x, y)),
            ProblemTheme::Kill => Goal::Kill((x, y)),
            _ => Goal::Capture(self.marked),
        };
        Exercise {
            // The ID is derived from the stones, so that a solved mark stays with its position when the set changes.
            id: format!("{name} {x:.4},{y:.4} {}+{}", self.black.len(), self.white.len()),
            title: format!("{name} {number}"),
            theme: self.theme,
            difficulty: self.grade,
            task: task.into(),
            size: self.size,
            black: self.black,
            white: self.white,
            goal,
            solution: vec![self.solution],
            ..Exercise::default()
        }
    }
}
