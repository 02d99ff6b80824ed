//! The player's review requests for the displayed game: live analysis, the graph, a better move and a retry.

use std::cell::Cell;

use super::analysis::{self, AnalysisCandidate, AnalysisStatus};
use super::retry::Retry;
use super::user_problems::UserProblems;
use super::{GraphPoint, Mistake, graph, mistakes};
use crate::app::board_state::{BoardContext, BoardState};
use crate::app::{ActionResult, Preferences};
use crate::bot::AnalysisReport;
use crate::game::{GamePhase, Replay};
use crate::record::{MistakeAnnotation, NodeId, PositionEvaluation};
use crate::rules::{Colour, Move};
use crate::scene::MoveGrade;
use crate::session::{self, PositionId, Session};

#[derive(Default)]
pub struct Reviewer {
    pub is_analysing: bool,
    /// The index of the candidate whose panel row is hovered.
    pub hovered_candidate: Option<usize>,
    /// Whether a frontend drew the graph since the last update. Evaluations are only requested for a visible graph.
    is_graph_shown: Cell<bool>,
    /// The last node of the line whose graph was last requested from the session.
    graphed_line_end: Option<PositionId>,
    better_move: Option<BetterMove>,
    retry: Option<Retry>,
    pub problems: UserProblems,
}

/// A better move that is displayed in the position before a mistake.
struct BetterMove {
    node_key: PositionId,
    annotation: MistakeAnnotation,
    /// The move that was played in the game, or `None` in a retry.
    replaced_move: Option<Move>,
}

fn get_cursor_key(context: BoardContext) -> PositionId {
    PositionId::new(context.game, context.cursor.get_node())
}

fn get_line_end(context: BoardContext) -> NodeId {
    context.cursor.line()[context.cursor.line().len() - 1]
}

/// Returns the deeper of the stored evaluation at the cursor and the live analysis's.
fn get_deepest_evaluation(context: BoardContext) -> Option<PositionEvaluation> {
    let stored = context.record[context.cursor.get_node()].get_annotations().evaluation;
    let live = context.session.analysis.get_evaluation(get_cursor_key(context));
    live.into_iter().chain(stored).max_by_key(|evaluation| evaluation.visit_count)
}

impl Reviewer {
    pub fn new(problems: UserProblems) -> Self {
        Self { problems, ..Self::default() }
    }

    pub fn request_graph(&self, context: BoardContext) -> Vec<GraphPoint> {
        self.is_graph_shown.set(true);
        if context.session.check_can_review().is_err() {
            return Vec::new();
        }
        let mut points = graph::collect_points(context.record, context.cursor.line());
        // The analysis of a scratch game is not stored in its record.
        if let Some(point) = points.iter_mut().find(|point| point.index == context.cursor.get_index())
            && let Some(evaluation) = get_deepest_evaluation(context)
        {
            point.black_lead = evaluation.lead.into();
        }
        points
    }

    /// Returns whether moves show their losses. They are hidden during play, where they would be unrequested advice.
    pub fn shows_losses(&self, context: BoardContext) -> bool {
        let is_reviewing = self.is_analysing
            || !context.is_at_head()
            || context.state.phase == GamePhase::Over
            || context.is_at_recorded_end();
        is_reviewing && context.board_state.is_live() && context.session.check_can_review().is_ok()
    }

    /// Returns whether the graph is visible and its evaluations should be requested from the session.
    pub fn needs_graph_update(&self, context: BoardContext) -> bool {
        let is_new = self.graphed_line_end != Some(PositionId::new(context.game, get_line_end(context)));
        let can_evaluate =
            context.session.check_can_review().is_ok() && context.session.analysis.get_review_progress().is_none();
        self.is_graph_shown.get()
            && is_new
            && can_evaluate
            && context.board_state.is_live()
            && context.cursor.line().len() > 1
    }

    /// Returns the mistakes on the cursor's line, most severe first.
    pub fn list_mistakes(&self, context: BoardContext) -> Vec<Mistake> {
        if context.board_state.is_live() {
            mistakes::collect_mistakes(context.record, context.cursor.line())
        } else {
            Vec::new()
        }
    }

    /// Returns the mistake at the cursor, or the one whose better move is displayed.
    pub fn get_current_mistake(&self, context: BoardContext) -> Option<NodeId> {
        let index = context.cursor.get_index() + usize::from(self.get_better_move_at_cursor(context).is_some());
        let is_mistake = |&node: &NodeId| {
            context.record[node].get_annotations().mistake.is_some() && context.record[node].step().get_move().is_some()
        };
        context
            .cursor
            .line()
            .get(index)
            .copied()
            .filter(|_| index > 0 && context.board_state.is_live())
            .filter(is_mistake)
    }

    /// Returns the next mistake in order of severity, wrapping around to the most severe.
    pub fn find_next_mistake(&self, context: BoardContext) -> Option<NodeId> {
        let mistakes = self.list_mistakes(context);
        let current = self.get_current_mistake(context);
        let next_mistake = mistakes.iter().skip_while(|mistake| Some(mistake.node) != current).nth(1);
        next_mistake.or(mistakes.first()).map(|next| next.node)
    }

    /// Returns the mover and the mistake annotation of the move at the cursor.
    pub fn get_cursor_annotation<'a>(&self, context: BoardContext<'a>) -> Option<(Colour, &'a MistakeAnnotation)> {
        let node = &context.record[context.cursor.get_node()];
        Some((
            node.step().get_move()?.0,
            node.get_annotations().mistake.as_ref().filter(|_| context.board_state.is_live())?,
        ))
    }

    /// Returns the move played in the game, while a better move is displayed instead.
    pub fn get_replaced_move(&self, context: BoardContext) -> Option<Move> {
        self.get_better_move_at_cursor(context)?.replaced_move
    }

    pub fn is_showing_better_move(&self, context: BoardContext) -> bool {
        self.get_better_move_at_cursor(context).is_some()
    }

    pub fn is_retrying(&self) -> bool {
        self.retry.is_some()
    }

    pub fn is_on_user_problem(&self) -> bool {
        self.retry.as_ref().is_some_and(|retry| retry.problem_id.is_some())
    }

    pub fn get_report<'a>(&self, context: BoardContext<'a>) -> Option<&'a AnalysisReport> {
        context.session.analysis.get_report(get_cursor_key(context))
    }

    pub fn build_analysis_status(&self, context: BoardContext) -> Option<AnalysisStatus> {
        let is_running = context.session.analysis.is_analysing();
        self.is_analysing.then(|| match self.get_report(context).zip(get_deepest_evaluation(context)) {
            Some((report, evaluation)) => {
                AnalysisStatus::from_report(report, evaluation, context.record, &context.marks.candidates, is_running)
            }
            None if is_running => AnalysisStatus::without_report("Thinking", true),
            None => AnalysisStatus::without_report("Nobody is to move here; step back", false),
        })
    }

    pub fn format_assessment(&self, context: BoardContext) -> Option<String> {
        let record = context.record;
        if let Some(BetterMove { annotation, .. }) = self.get_better_move_at_cursor(context) {
            let location_text = mistakes::format_location(record, annotation.better_line[0]);
            let gain = mistakes::describe_loss(record, annotation.loss.into());
            return Some(format!("{} does {gain} better {location_text}.", context.state.to_move));
        }
        if let Some(retry) = &self.retry {
            return Some(retry.format_status(record));
        }
        if self.get_cursor_annotation(context).is_some() {
            let mistake =
                self.list_mistakes(context).into_iter().find(|mistake| mistake.node == context.cursor.get_node());
            return Some(mistakes::format_assessment(record, &mistake?));
        }
        let is_at_end = context.board_state.is_live() && context.cursor.get_node() == get_line_end(context);
        // Every review evaluates the last position, so checking that first avoids scanning the whole line.
        let is_evaluated = is_at_end && record[get_line_end(context)].get_annotations().evaluation.is_some();
        let is_reviewed = is_evaluated && session::is_reviewed(record, get_line_end(context));
        is_reviewed.then(|| mistakes::format_summary(record, self.list_mistakes(context).first()))
    }

    /// Moves the cursor before the mistake, or to the start of the retry, and displays the better move there.
    pub fn show_better_move(&mut self, board_state: &mut BoardState, session: &Session, preferences: &Preferences) {
        let context = board_state.create_context(session, preferences);
        let get_game_mistake = |node: NodeId| {
            let mistake = &context.record[node];
            Some((
                mistake.parent()?,
                mistake.get_annotations().mistake.clone()?,
                mistake.step().get_move().map(|(_, played_move)| played_move),
            ))
        };
        let retry_mistake = self.retry.as_ref().map(|retry| (retry.start_node, retry.annotation.clone(), None));
        if let Some((node, annotation, replaced_move)) =
            retry_mistake.or_else(|| get_game_mistake(self.get_current_mistake(context)?))
        {
            self.better_move =
                Some(BetterMove { node_key: PositionId::new(context.game, node), annotation, replaced_move });
            self.is_analysing = false;
            board_state.go_to_node(session, node);
        }
    }

    /// Starts a retry of the current mistake, or returns to the start of the active retry.
    pub fn start_retry(
        &mut self,
        board_state: &mut BoardState,
        session: &Session,
        preferences: &Preferences,
    ) -> ActionResult {
        let context = board_state.create_context(session, preferences);
        if let Some(retry) = &self.retry {
            board_state.go_to_node(session, retry.start_node);
        } else if let Some(node) = self.get_current_mistake(context)
            && let Some((parent, annotation)) =
                context.record[node].parent().zip(context.record[node].get_annotations().mistake.clone())
        {
            board_state.go_to_node(session, parent);
            board_state.start_scratch_line(session)?;
            board_state.set_return_node(node);
            self.retry = Some(Retry::new(board_state.create_context(session, preferences).game, annotation, None));
        }
        // The better move and live analysis would both reveal the solution.
        self.better_move = None;
        self.is_analysing = false;
        Ok(())
    }

    /// Starts the next user problem, and returns whether there is one.
    pub fn start_user_problem(
        &mut self,
        board_state: &mut BoardState,
        session: &Session,
        preferences: &Preferences,
    ) -> bool {
        let current = self.retry.as_ref().and_then(|retry| retry.problem_id.as_deref());
        let Some(problem) = self.problems.find_next(current, |id| preferences.solved_ids.contains(id)) else {
            return false;
        };
        self.retry = Some(Retry::new(&problem.game, problem.annotation, Some(problem.id)));
        self.is_analysing = false;
        board_state.start_scratch_game(session, problem.game);
        true
    }

    /// Requests the analysis that the displayed position needs, and copies the candidates to `board_state`. Returns the
    /// ID of the active user problem if it is solved.
    pub fn update_review(
        &mut self,
        board_state: &mut BoardState,
        session: &mut Session,
        preferences: &Preferences,
    ) -> Option<String> {
        let context = board_state.create_context(session, preferences);
        self.retry.take_if(|retry| !retry.belongs_to(context.game));
        self.better_move.take_if(|better_move| better_move.node_key != get_cursor_key(context));
        self.is_analysing &= session.get_allowed_assistance().advice;
        self.update_graph(board_state, session, preferences);
        self.update_live_analysis(board_state, session, preferences);
        self.update_retry(board_state, session, preferences);
        let context = board_state.create_context(session, preferences);
        let solved_problem = self.retry.as_ref().filter(|retry| retry.is_solved(context.record));
        let solved_problem = solved_problem.and_then(|retry| retry.problem_id.clone());
        board_state.set_candidates(self.collect_candidates(context));
        solved_problem
    }

    fn update_graph(&mut self, board_state: &BoardState, session: &mut Session, preferences: &Preferences) {
        let context = board_state.create_context(session, preferences);
        if self.needs_graph_update(context) {
            let line_end = get_line_end(context);
            self.graphed_line_end = Some(PositionId::new(context.game, line_end));
            session.fill_graph(line_end);
        }
        self.is_graph_shown.set(false);
    }

    fn update_live_analysis(&self, board_state: &BoardState, session: &mut Session, preferences: &Preferences) {
        let context = board_state.create_context(session, preferences);
        let has_mover = matches!(context.state.phase, GamePhase::Playing | GamePhase::Free)
            && context.board.find_terminal_state().is_none();
        let requested_key = (self.is_analysing && has_mover).then(|| get_cursor_key(context));
        if requested_key != session.analysis.get_analysed_position() {
            let request = requested_key.map(|node_key| {
                (node_key, session.bot_requests.create_position(context.record, context.cursor.replay()))
            });
            session.set_live_analysis(request);
        }
    }

    fn update_retry(&mut self, board_state: &BoardState, session: &mut Session, preferences: &Preferences) {
        let (context, Some(retry)) = (board_state.create_context(session, preferences), &mut self.retry) else {
            return;
        };
        let node = retry.find_attempt_node(context.record, context.cursor.get_node());
        if let Some((_, comparison)) =
            retry.last_attempt.as_mut().filter(|(attempted_move, _)| Some(*attempted_move) == node)
        {
            *comparison = comparison.take().or_else(|| session.analysis.take_comparison());
            return;
        }
        let attempted_move = node.and_then(|node| Some((node, context.record[node].step().get_move()?.1)));
        retry.last_attempt = attempted_move.map(|(node, _)| (node, None));
        if let Some((_, played_move)) = attempted_move {
            let position = session
                .bot_requests
                .create_position(context.record, &Replay::from_node(context.record, retry.start_node));
            session.start_comparison(position, played_move, retry.annotation.better_line[0]);
        }
    }

    fn collect_candidates(&self, context: BoardContext) -> Vec<AnalysisCandidate> {
        if let Some(report) = self.get_report(context) {
            let next_node = context.cursor.line().get(context.cursor.get_index() + 1).copied();
            return analysis::select_candidates(report, context.record, context.state.to_move, next_node);
        }
        let create_candidate = |letter: &str, value: &str, grade, line: &[Move]| AnalysisCandidate {
            letter: letter.into(),
            value: value.into(),
            grade,
            line: line.into(),
        };
        let better_move = self
            .get_better_move_at_cursor(context)
            .map(|better_move| create_candidate("!", "better", MoveGrade::Best, &better_move.annotation.better_line));
        let failure = self.retry.as_ref().and_then(|retry| retry.get_failed_attempt(context.record));
        let failure =
            failure.filter(|(node, failure)| *node == context.cursor.get_node() && !failure.after.line.is_empty());
        better_move
            .or(failure.map(|(_, failure)| create_candidate("!", "reply", MoveGrade::Bad, &failure.after.line)))
            .into_iter()
            .collect()
    }

    fn get_better_move_at_cursor(&self, context: BoardContext) -> Option<&BetterMove> {
        self.better_move.as_ref().filter(|better_move| better_move.node_key == get_cursor_key(context))
    }
}
