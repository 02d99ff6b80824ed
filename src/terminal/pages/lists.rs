//! The pages that display a selection list.

use ratatui::style::Style;

use super::PageContent;
use crate::app::forms::{self, RecentGames};
use crate::app::{self, Action, App, EXAMPLES, Exercise, ProblemTheme};
use crate::terminal::field::{TextEdit, TextEditor};
use crate::terminal::form::{FormInput, TerminalForm};

/// The distance from the focused entry within which game files are loaded. More distant entries are not visible.
const READ_AHEAD_COUNT: usize = 100;

pub struct RecentGamesPage(pub RecentGames);

impl PageContent for RecentGamesPage {
    fn get_title(&self) -> String {
        "Recent games".into()
    }

    fn get_width(&self) -> u16 {
        u16::MAX
    }

    fn build_form(&mut self, form: &mut TerminalForm, app: &mut App) {
        if self.0.games().is_empty() {
            return form.add_note("No game has been played yet.");
        }
        if form.input.take_if(|touch| *touch == FormInput::Edit(TextEdit::Delete)).is_some() {
            self.0.delete_game(form.focus, app);
        }
        for (index, game) in self.0.games().iter().enumerate() {
            let record = (index.abs_diff(form.focus) < READ_AHEAD_COUNT).then(|| game.load_record());
            let summary =
                record.map(|record| record.map_or_else(String::clone, app::format_summary)).unwrap_or_default();
            let turn_text = record.and_then(|_| game.get_turn_text());
            let label = turn_text.map(|text| format!("{text}: ")).unwrap_or_default() + &summary;
            if form.add_entry(&label, "", if game.is_waiting() { Style::new().bold() } else { Style::new() }) {
                self.0.open_game(index, app);
                form.close();
            }
            let delete_hint = if self.0.is_delete_pending(index) {
                "Press Delete again to delete it for good"
            } else {
                "Delete removes it"
            };
            form.set_tip(&format!("{}. {delete_hint}.", game.format_name_and_age()));
        }
    }
}

pub struct CollectionPage(forms::GameCollection, TextEditor);

impl CollectionPage {
    pub fn new(games: Vec<String>) -> Self {
        Self(forms::GameCollection::new(games), TextEditor::default())
    }
}

impl PageContent for CollectionPage {
    fn get_title(&self) -> String {
        self.0.format_title()
    }

    fn get_width(&self) -> u16 {
        u16::MAX
    }

    fn has_tips(&self) -> bool {
        false
    }

    fn build_form(&mut self, form: &mut TerminalForm, app: &mut App) {
        if form.add_search_field("Find:", &mut self.1) {
            self.0.search_games(self.1.get_text());
        }
        for (index, summary) in self.0.matching_indices() {
            if form.add_entry(summary, &(index + 1).to_string(), Style::new()) {
                app.open_collection_game(index);
                form.close();
            }
        }
    }
}

pub struct ExamplesPage;

impl PageContent for ExamplesPage {
    fn get_title(&self) -> String {
        "Examples".into()
    }

    fn build_form(&mut self, form: &mut TerminalForm, app: &mut App) {
        for (index, example) in EXAMPLES.iter().enumerate() {
            if form.add_entry(example.title, "", Style::new()) {
                app.open_example(index);
                form.close();
            }
            form.set_tip(example.summary);
        }
    }
}

pub struct LessonsPage;

impl PageContent for LessonsPage {
    fn get_title(&self) -> String {
        "Learn".into()
    }

    fn has_tips(&self) -> bool {
        false
    }

    fn build_form(&mut self, form: &mut TerminalForm, app: &mut App) {
        form.add_heading("The tutorial");
        add_exercises(form, app, app::get_lessons(), App::start_lesson);
        form.add_heading("Problems");
        let starter_count = app::get_problems().partition_point(|problem| problem.theme == ProblemTheme::Starters);
        add_exercises(form, app, &app::get_problems()[..starter_count], App::start_problem);
        form.add_heading("From the bot's games");
        for &theme in &ProblemTheme::ALL[1..] {
            add_problem_theme(form, app, theme);
        }
        if let (solved, total_count @ 1..) = app.count_user_problems() {
            form.add_heading("From your own games");
            if form.add_entry("      My problems", &format!("{solved} of {total_count}"), Style::new()) {
                app.dispatch_action(Action::UserProblem);
                form.close();
            }
        }
    }
}

/// Adds an entry that opens the first unsolved problem of `theme`, or its first problem if all are solved.
fn add_problem_theme(form: &mut TerminalForm, app: &mut App, theme: ProblemTheme) {
    let problems = app::get_problems().iter().enumerate().filter(|(_, problem)| problem.theme == theme);
    let (solved, unsolved): (Vec<_>, Vec<_>) = problems.partition(|(_, problem)| app.is_solved(problem));
    let progress = format!("{} of {}", solved.len(), solved.len() + unsolved.len());
    if form.add_entry(&format!("      {}", theme.get_name()), &progress, Style::new())
        && let Some(&(index, _)) = unsolved.first().or(solved.first())
    {
        app.start_problem(index);
        form.close();
    }
}

fn add_exercises(form: &mut TerminalForm, app: &mut App, exercises: &[Exercise], start: fn(&mut App, usize)) {
    for (index, exercise) in exercises.iter().enumerate() {
        let tick = if app.is_solved(exercise) { '✓' } else { ' ' };
        let stars = "*".repeat(exercise.difficulty.into());
        if form.add_entry(&format!("{tick} {:>2}  {}", index + 1, exercise.title), &stars, Style::new()) {
            start(app, index);
            form.close();
        }
    }
}
