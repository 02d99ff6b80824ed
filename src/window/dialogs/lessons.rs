//! Implements the dialog that lists the lessons and the problems by theme, and marks the solved ones.

use egui::{Align2, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{DialogContent, DialogFlow};
use crate::app::{Action, App, Exercise, ProblemTheme, get_lessons, get_problems};
use crate::window::context::UiContext;
use crate::window::theme;
use crate::window::widgets::{self, ButtonStyle, PushButton};

const TUTORIAL_WIDTH: f32 = 250.0;
const TILE_SIZE: f32 = 40.0;

#[derive(Default)]
pub struct LessonsDialog {
    selected_theme: ProblemTheme,
}

impl DialogContent for LessonsDialog {
    fn get_title(&self) -> String {
        "Learn lineless Go".into()
    }

    fn get_width(&self) -> f32 {
        860.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut UiContext) -> DialogFlow {
        widgets::add_note(ui, "Small positions that you solve on the board. Your game waits meanwhile.");
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        let app = &mut *cx.app;
        let mut lesson = None;
        let mut problem = None;
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(TUTORIAL_WIDTH);
                widgets::add_heading(ui, "The tutorial");
                lesson = show_exercise_list(ui, app, get_lessons().iter().enumerate());
            });
            ui.add_space(20.0);
            ui.vertical(|ui| problem = self.show_problems(ui, app));
        });
        if let Some(index) = lesson {
            app.start_lesson(index);
        }
        if let Some(index) = problem {
            app.start_problem(index);
        }
        let is_user_problem_clicked = show_user_problems(ui, app);
        if is_user_problem_clicked {
            app.dispatch_action(Action::UserProblem);
        }
        DialogFlow::close_if(is_user_problem_clicked || lesson.or(problem).is_some())
    }
}

/// Shows the row for the user's own problems, and returns whether its button was clicked.
fn show_user_problems(ui: &mut Ui, app: &App) -> bool {
    let (solved_count, total_count) = app.count_user_problems();
    ui.add_space(6.0);
    let row = ui.horizontal(|ui| {
        let button = ui.add_enabled(total_count > 0, PushButton::new("My problems").with_width(TUTORIAL_WIDTH));
        ui.add_space(20.0);
        match total_count {
            0 => widgets::add_note(ui, "In the review of a game, \"Keep as problem\" puts a mistake of yours here."),
            _ => {
                widgets::add_note(ui, format!("Mistakes from your own games: {solved_count} of {total_count} solved."))
            }
        }
        button.clicked()
    });
    row.inner
}

impl LessonsDialog {
    /// Shows the problems of the selected theme, and returns the index of the one that was clicked, if any.
    fn show_problems(&mut self, ui: &mut Ui, app: &App) -> Option<usize> {
        let solved_count = get_problems().iter().filter(|problem| app.is_solved(problem)).count();
        widgets::add_heading(ui, &format!("Problems: {solved_count} of {} solved", get_problems().len()));
        let selected_index = ProblemTheme::ALL.iter().position(|&theme| theme == self.selected_theme);
        let buttons: Vec<PushButton> = ProblemTheme::ALL.map(|theme| PushButton::new(theme.get_name())).into();
        if let Some(clicked_index) = ui.horizontal(|ui| widgets::add_option_group(ui, selected_index, buttons)).inner {
            self.selected_theme = ProblemTheme::ALL[clicked_index];
        }
        widgets::add_note(ui, self.selected_theme.get_task());
        let theme_problems: Vec<_> =
            get_problems().iter().enumerate().filter(|(_, problem)| problem.theme == self.selected_theme).collect();
        if self.selected_theme == ProblemTheme::Starters {
            let (first, second) = theme_problems.split_at(theme_problems.len().div_ceil(2));
            return ui.columns_const(|[left, right]| {
                show_exercise_list(left, app, first.iter().copied()).or(show_exercise_list(
                    right,
                    app,
                    second.iter().copied(),
                ))
            });
        }
        let mut clicked = None;
        for same_difficulty in theme_problems.chunk_by(|a, b| a.1.difficulty == b.1.difficulty) {
            widgets::add_heading(ui, same_difficulty[0].1.get_difficulty_name());
            for row in same_difficulty.chunks((ui.available_width() / (TILE_SIZE + 4.0)).max(1.0) as usize) {
                ui.horizontal(|ui| {
                    for &(index, problem) in row {
                        if add_problem_tile(ui, index + 1 - theme_problems[0].0, app.is_solved(problem)) {
                            clicked = Some(index);
                        }
                    }
                });
            }
        }
        clicked
    }
}

fn add_problem_tile(ui: &mut Ui, number: usize, is_solved: bool) -> bool {
    let response = ButtonStyle::Normal.allocate_button(ui, vec2(TILE_SIZE, TILE_SIZE));
    let (text, size, foreground) = match is_solved {
        true => (icons::CHECK_CIRCLE.into(), 20.0, theme::SUCCESS),
        false => (number.to_string(), 14.0, theme::TEXT),
    };
    widgets::draw_text(
        ui.painter(),
        response.rect,
        Align2::CENTER_CENTER,
        &text,
        theme::make_regular_font(size),
        foreground,
    );
    response.clicked()
}

/// Shows a row for each of `exercises`, and returns the index of the one that was clicked, if any.
fn show_exercise_list<'a>(
    ui: &mut Ui,
    app: &App,
    exercises: impl Iterator<Item = (usize, &'a Exercise)>,
) -> Option<usize> {
    let mut clicked = None;
    for (index, exercise) in exercises {
        let response =
            widgets::add_list_item(ui, ButtonStyle::Normal, &format!("{}.  {}", index + 1, exercise.title), "");
        let (badge, foreground) = match exercise.difficulty {
            _ if app.is_solved(exercise) => (icons::CHECK_CIRCLE, theme::SUCCESS),
            0 => ("", theme::MUTED),
            _ => (exercise.get_kind_name(), theme::MUTED),
        };
        widgets::draw_text(
            ui.painter(),
            response.rect.shrink(8.0),
            Align2::RIGHT_CENTER,
            badge,
            theme::make_regular_font(12.5),
            foreground,
        );
        clicked = clicked.or(response.clicked().then_some(index));
    }
    clicked
}
