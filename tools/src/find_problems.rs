//! Finds problems in self-play games, and prints them in the format of `assets/lessons/found.ron`.
//!
//! docs/development/problems.md describes the method.

use std::f64::consts::TAU;
use std::path::PathBuf;

use lineless::internals::app::ProblemTheme as Theme;
use lineless::internals::plane::{Point, SnapTargets};
use lineless::internals::rules::{Board, Colour, Effect, Move, Rules, Stone};
use lineless::internals::tactics::{self, Certainty, Query, QueryOutcome, QueryResult, SearchBudget};
use serde::Deserialize;

use crate::self_play::{Game, read_games};
use crate::{Result, read_file};

const MAX_BOARD_SIZE: usize = 9;

/// The node limits, in order: for screening, for rough move checks, as used by the lessons, and for verification with
/// denser move sampling.
const QUICK_NODE_LIMIT: u64 = 120;
const ROUGH_NODE_LIMIT: u64 = 300;
const LESSON_NODE_LIMIT: u64 = 2000;
const VERIFICATION_NODE_LIMIT: u64 = 6000;

/// Chains with no stone within this distance of the marked groups are removed from the problem.
const CROP_DISTANCE: f64 = 3.6;

/// A stone within this distance of another counts as supporting or attacking it.
const CONTACT_DISTANCE: f64 = 1.6;

/// Two problems are duplicates if the stones within this distance of their solutions are at the same distances from it.
const SHAPE_RADIUS: f64 = 2.2;

const GRADE_COUNT: usize = 3;

type Coordinates = (f64, f64);

/// A line of `assets/lessons/found.ron`. Black plays first.
#[derive(Deserialize)]
struct StoredProblem {
    theme: Theme,
    size: usize,
    marked: Vec<Coordinates>,
    solution: Coordinates,
    near_miss: Coordinates,
    black: Vec<Coordinates>,
    white: Vec<Coordinates>,
}

/// A generated problem, in which Black plays first.
struct GeneratedProblem {
    theme: Theme,
    grade: usize,
    board: Board,
    marked: Vec<Point>,
    solution: Point,
    near_miss: Point,
}

#[derive(clap::Args)]
pub struct FindProblemsArgs {
    /// The minimum number of problems in each grade of each theme
    #[arg(long = "count", default_value_t = 10)]
    min_count: usize,
    /// An earlier output, whose problems are checked and graded again, and kept if they pass
    #[arg(long = "keep", value_name = "FILE")]
    previous_file: Option<PathBuf>,
    /// Files written by `self-play`
    game_files: Vec<PathBuf>,
}

/// The problems that have been printed.
struct ProblemSet {
    min_count: usize,
    problems: Vec<GeneratedProblem>,
}

impl ProblemSet {
    fn count_missing(&self, theme: Theme, grade: usize) -> usize {
        let is_in_grade = |problem: &&GeneratedProblem| (problem.theme, problem.grade) == (theme, grade);
        self.min_count.saturating_sub(self.problems.iter().filter(is_in_grade).count())
    }

    fn is_theme_needed(&self, theme: Theme) -> bool {
        theme != Theme::Starters && (1..=GRADE_COUNT).any(|grade| self.count_missing(theme, grade) > 0)
    }

    fn is_complete(&self) -> bool {
        !Theme::ALL.iter().any(|&theme| self.is_theme_needed(theme))
    }

    /// Prints and stores `problem`, unless it repeats another one, even rotated or reflected.
    fn insert(&mut self, problem: GeneratedProblem) {
        let shape = compute_shape(&problem);
        if !self.problems.iter().any(|other| other.theme == problem.theme && compute_shape(other) == shape) {
            print_problem(&problem);
            self.problems.push(problem);
        }
    }

    /// Lists the number of missing problems in each grade of each incomplete theme.
    fn format_missing(&self) -> String {
        let format_theme = |theme: Theme| {
            let counts: Vec<_> = (1..=GRADE_COUNT).map(|grade| self.count_missing(theme, grade)).collect();
            format!("{theme:?} {counts:?}")
        };
        let themes = Theme::ALL.into_iter().filter(|&theme| self.is_theme_needed(theme));
        themes.map(format_theme).collect::<Vec<_>>().join(", ")
    }
}

pub fn run(FindProblemsArgs { min_count, previous_file, game_files }: FindProblemsArgs) -> Result {
    let previous_problems: Vec<StoredProblem> = match &previous_file {
        Some(path) => ron::de::from_bytes(&read_file(path)?)
            .map_err(|error| format!("{} is not a file of problems: {error}", path.display()))?,
        None => Vec::new(),
    };
    let mut set = ProblemSet { min_count, problems: Vec::new() };
    println!("// Written by `lineless-tools find-problems`.\n[");
    for problem in previous_problems.iter().filter_map(recheck_problem) {
        set.insert(problem);
    }
    eprintln!("kept {} of {} problems; missing: {}", set.problems.len(), previous_problems.len(), set.format_missing());
    for path in game_files {
        for game in read_games(&path)?.iter().filter(|game| game.size <= MAX_BOARD_SIZE) {
            if !set.is_complete() {
                add_game_problems(game, &mut set);
            }
        }
        eprintln!("{}: missing: {}", path.display(), set.format_missing());
    }
    println!("]");
    if set.is_complete() { Ok(()) } else { Err(format!("more games are needed for {}", set.format_missing()).into()) }
}

/// Returns the colours of the stones around the solution, with their distances from it in twentieths of a stone.
fn compute_shape(problem: &GeneratedProblem) -> Vec<(u32, bool)> {
    let describe_stone = |stone: Stone| {
        let distance = compute_distance(stone.at, problem.solution);
        (distance < SHAPE_RADIUS).then(|| ((20.0 * distance).round() as u32, stone.colour == Colour::Black))
    };
    let mut shape: Vec<_> = problem.board.list_stones().into_iter().filter_map(describe_stone).collect();
    shape.sort_unstable();
    shape
}

/// Returns `stored` with a new grade, if the lessons' search still confirms it.
fn recheck_problem(stored: &StoredProblem) -> Option<GeneratedProblem> {
    let to_point = |&(x, y): &Coordinates| Point::new(x, y);
    let black = stored.black.iter().map(|coordinates| Stone::new(Colour::Black, to_point(coordinates)));
    let white = stored.white.iter().map(|coordinates| Stone::new(Colour::White, to_point(coordinates)));
    let mut board = Board::new_empty(Rules::Lineless, stored.size);
    board.apply(&Effect::Setup { removed: Vec::new(), added: black.chain(white).collect() });
    let marked: Vec<Point> = stored.marked.iter().map(to_point).collect();
    let grade = compute_grade(&board, stored.theme, create_query(stored.theme, &marked));
    let solution = to_point(&stored.solution);
    let near_miss = to_point(&stored.near_miss);
    let problem = GeneratedProblem { theme: stored.theme, grade, board, marked, solution, near_miss };
    is_confirmed(&problem, &SearchBudget::from_node_count(LESSON_NODE_LIMIT)).then_some(problem)
}

/// Adds the problems in `game` that `set` lacks. Each stone is marked in at most one, which avoids duplicates.
fn add_game_problems(game: &Game, set: &mut ProblemSet) {
    let mut board = Board::new_empty(Rules::Lineless, game.size);
    let mut used_positions = Vec::new();
    for training_move in &game.turns {
        let Ok(effect) = board.judge(training_move.mover, training_move.played) else { break };
        board.apply(&effect);
        let Move::Place(last_position) = training_move.played else { continue };

        let is_new = |(_, marked): &(Theme, Vec<Stone>)| !marked.iter().any(|stone| used_positions.contains(&stone.at));
        let candidates = find_candidates_near(&board, last_position, |theme| set.is_theme_needed(theme));
        let mut candidates = candidates.into_iter().filter(is_new);
        if let Some((problem, marked)) =
            candidates.find_map(|(theme, marked)| Some((create_problem(&board, theme, &marked, set)?, marked)))
        {
            used_positions.extend(marked.iter().flat_map(|stone| board.find_group(stone.at)));
            set.insert(problem);
        }
    }
}

fn compute_distance(a: Point, b: Point) -> f64 {
    (a.x - b.x).hypot(a.y - b.y)
}

/// Returns the candidate themes and marked stones near `last_position`, using only shallow checks.
fn find_candidates_near(
    board: &Board,
    last_position: Point,
    is_theme_needed: impl Fn(Theme) -> bool,
) -> Vec<(Theme, Vec<Stone>)> {
    let mut nearby_stones: Vec<Stone> =
        board.list_stones().into_iter().filter(|stone| compute_distance(stone.at, last_position) < 2.4).collect();
    nearby_stones.sort_by_key(|stone| board.find_group(stone.at)[0].to_string());
    nearby_stones.dedup_by(|a, b| board.find_group(a.at).contains(&b.at));
    nearby_stones
        .retain(|stone| board.as_go_queries().is_some_and(|reading| reading.find_capturing_move(stone.at).is_none()));
    let mut candidates = Vec::new();
    for (index, &stone) in nearby_stones.iter().enumerate() {
        let stone_count = board.find_group(stone.at).len();
        let is_life_problem = stone_count >= 3 && (is_theme_needed(Theme::Kill) || is_theme_needed(Theme::Live));
        let themes: &[Theme] = match is_life_problem
            .then(|| tactics::estimate_enclosed_capacity(board, stone.at))
            .flatten()
        {
            Some(3..=6) => &[Theme::Kill, Theme::Live],
            _ if board.as_go_queries().is_some_and(|reading| reading.find_capture_sequence(stone.at, 3).is_some()) => {
                &[Theme::Ladder, Theme::Capture]
            }
            _ => &[],
        };
        candidates.extend(themes.iter().map(|&theme| (theme, vec![stone])));
        let is_partner =
            |other: &&Stone| other.colour == stone.colour && stone_count + board.find_group(other.at).len() >= 4;
        for &other in nearby_stones[..index].iter().filter(is_partner) {
            candidates.extend([Theme::Connect, Theme::Cut].map(|theme| (theme, vec![stone, other])));
        }
    }
    candidates.retain(|&(theme, _)| is_theme_needed(theme));
    candidates
}

fn create_query(theme: Theme, marked: &[Point]) -> Query {
    match theme {
        Theme::Starters | Theme::Capture | Theme::Kill => Query::Attack(marked[0]),
        Theme::Ladder => Query::Ladder(marked[0]),
        Theme::Live => Query::Defend(marked[0]),
        Theme::Cut => Query::Cut(marked[0], marked[1]),
        Theme::Connect => Query::Connect(marked[0], marked[1]),
    }
}

fn round_point(position: Point) -> Point {
    Point::new((position.x * 1e9).round() / 1e9, (position.y * 1e9).round() / 1e9)
}

/// Returns the chains near `marked`, with coordinates rounded as in the output and with `first_player` as Black.
fn crop_position(board: &Board, first_player: Colour, marked: &[Stone]) -> Board {
    let target_positions: Vec<Point> = marked.iter().flat_map(|stone| board.find_group(stone.at)).collect();
    let is_in_range = |stone: &Stone| {
        board
            .find_group(stone.at)
            .iter()
            .any(|&a| target_positions.iter().any(|&b| compute_distance(a, b) < CROP_DISTANCE))
    };
    let map_colour = |stone: Stone| if stone.colour == first_player { Colour::Black } else { Colour::White };
    let added = board
        .list_stones()
        .into_iter()
        .filter(is_in_range)
        .map(|stone| Stone::new(map_colour(stone), round_point(stone.at)));
    let mut cropped = Board::new_empty(Rules::Lineless, board.size());
    cropped.apply(&Effect::Setup { removed: Vec::new(), added: added.collect() });
    cropped
}

fn find_win(board: &Board, query: Query, node_limit: u64) -> Option<QueryResult> {
    let result = tactics::solve_query(board, query, &SearchBudget::from_node_count(node_limit))?;
    (result.outcome == QueryOutcome::Yes
        && result.certainty > Certainty::Estimated
        && result.get_first_placement().is_some())
    .then_some(result)
}

/// Returns the grade, from 1 to 3, by the number of nodes that the search needs to solve `query`.
fn compute_grade(board: &Board, theme: Theme, query: Query) -> usize {
    // These are the most nodes for grades 1 and 2. They differ by theme, because so does the number of moves per node.
    let node_limits = match theme {
        Theme::Starters | Theme::Capture => [32, 70],
        Theme::Ladder => [32, 60],
        Theme::Cut => [5, 30],
        Theme::Connect => [23, 45],
        Theme::Live => [20, 140],
        Theme::Kill => [40, 80],
    };
    1 + node_limits.into_iter().take_while(|&node_limit| find_win(board, query, node_limit).is_none()).count()
}

/// Returns whether, in searches of `budget`, Black needs a move, the solution succeeds and the near miss fails.
fn is_confirmed(problem: &GeneratedProblem, budget: &SearchBudget) -> bool {
    let board = &problem.board;
    let query = create_query(problem.theme, &problem.marked);
    is_successful_move(board, query, problem.solution, budget) == Some(true)
        && is_successful_move(board, query, problem.near_miss, budget) == Some(false)
        && tactics::find_best_reply(board, query, budget).is_some_and(|best_reply| best_reply.is_refutation)
}

/// Returns whether a black stone at `position` achieves the goal of `query`, or `None` if the move is illegal.
fn is_successful_move(board: &Board, query: Query, position: Point, budget: &SearchBudget) -> Option<bool> {
    Some(
        tactics::find_best_reply(&play_stone(board, Colour::Black, position)?, query, budget)
            .is_some_and(|best_reply| !best_reply.is_refutation),
    )
}

/// Returns whether `cutter` can cut with a stone that is near a stone of its colour and cannot be captured.
fn has_lasting_cut(board: &Board, cutter: Colour, cut: Query) -> bool {
    let Some(position) = find_win(board, cut, QUICK_NODE_LIMIT).and_then(|result| result.get_first_placement()) else {
        return false;
    };
    let has_support = board
        .list_stones()
        .iter()
        .any(|stone| stone.colour == cutter && compute_distance(stone.at, position) < CONTACT_DISTANCE);
    has_support
        && play_stone(board, cutter, position)
            .is_some_and(|next_board| find_win(&next_board, Query::Attack(position), QUICK_NODE_LIMIT).is_none())
}

fn play_stone(board: &Board, colour: Colour, position: Point) -> Option<Board> {
    let mut next_board = board.clone();
    next_board.apply(&board.judge(colour, Move::Place(position)).ok()?);
    Some(next_board)
}

/// Returns a problem if Black needs a move, the solution tolerates an imprecise click, and most nearby moves fail.
fn create_problem(game: &Board, theme: Theme, stones: &[Stone], set: &ProblemSet) -> Option<GeneratedProblem> {
    let owner = stones[0].colour;
    let board = crop_position(
        game,
        if matches!(theme, Theme::Live | Theme::Connect) { owner } else { owner.opponent() },
        stones,
    );
    let marked: Vec<Point> = stones.iter().map(|stone| round_point(stone.at)).collect();
    let black_count = board.list_stones().iter().filter(|stone| stone.colour == Colour::Black).count();
    if 3 * black_count.min(board.list_stones().len() - black_count) < board.list_stones().len() {
        return None;
    }
    // An isolated stone deep in its own side's area can often be captured, but that is an unrealistic problem.
    let is_in_contact = |position: Point| {
        board.list_stones().iter().any(|neighbour| {
            neighbour.colour == Colour::Black && compute_distance(neighbour.at, position) < CONTACT_DISTANCE
        })
    };
    if matches!(theme, Theme::Capture | Theme::Ladder) && !board.find_group(marked[0]).into_iter().any(is_in_contact) {
        return None;
    }
    let query = create_query(theme, &marked);
    let rough_budget = SearchBudget::from_node_count(ROUGH_NODE_LIMIT);
    let is_life_problem = matches!(theme, Theme::Kill | Theme::Live);
    let result = find_win(&board, query, if is_life_problem { ROUGH_NODE_LIMIT } else { QUICK_NODE_LIMIT })?;
    let black_move_count = result.variation.len().div_ceil(2);
    let matches_theme = match theme {
        Theme::Starters => false,
        Theme::Ladder => black_move_count >= 3,
        Theme::Capture => {
            find_win(&board, Query::Ladder(marked[0]), QUICK_NODE_LIMIT).is_none_or(|ladder| ladder.variation.len() < 5)
        }
        Theme::Connect => black_move_count >= 2 && has_lasting_cut(&board, Colour::White, query.to_opposite()),
        Theme::Live | Theme::Kill => tactics::estimate_enclosed_capacity(&board, marked[0]).is_some(),
        Theme::Cut => has_lasting_cut(&board, Colour::Black, query),
    };
    if !matches_theme {
        return None;
    }
    let grade = compute_grade(&board, theme, query);
    if set.count_missing(theme, grade) == 0 || !tactics::find_best_reply(&board, query, &rough_budget)?.is_refutation {
        return None;
    }
    let snap_click = |target: Point| {
        board.as_lineless()?.snap_stone(Colour::Black, target, &SnapTargets::default()).ok().map(round_point)
    };
    let sample_circle = |centre: Point, radius: f64, sample_count: u32| {
        let angles =
            (0..sample_count).map(move |step| (f64::from(step) / f64::from(sample_count) * TAU + radius).sin_cos());
        angles.filter_map(move |(sin, cos)| snap_click(Point::new(centre.x + radius * cos, centre.y + radius * sin)))
    };
    let is_robust = |&position: &Point| {
        let mut perturbed = [position]
            .into_iter()
            .chain(sample_circle(position, 0.05, 3).filter(|&other| compute_distance(other, position) > 1e-6));
        snap_click(position).is_some_and(|snapped| compute_distance(snapped, position) < 1e-6)
            && perturbed.all(|position| is_successful_move(&board, query, position, &rough_budget) == Some(true))
    };
    let find_central_solution = || {
        tactics::find_vital_area(&board, query, &SearchBudget::from_node_count(2 * ROUGH_NODE_LIMIT))
            .samples
            .into_iter()
            .take(2)
            .filter_map(snap_click)
            .find(is_robust)
    };
    let solution = snap_click(result.get_first_placement()?).filter(is_robust).or_else(find_central_solution)?;
    let mut alternatives: Vec<Point> = Vec::new();
    for position in sample_circle(solution, 0.55, 4).chain(sample_circle(solution, 1.0, 5)) {
        if alternatives.iter().chain([&solution]).all(|&other| compute_distance(position, other) > 0.3) {
            alternatives.push(position);
        }
    }
    let evaluated: Vec<_> = alternatives
        .into_iter()
        .filter_map(|position| Some((position, is_successful_move(&board, query, position, &rough_budget)?)))
        .collect();
    let failing: Vec<Point> =
        evaluated.iter().filter(|(_, is_successful)| !is_successful).map(|&(position, _)| position).collect();
    if failing.len() < 2 || compute_distance(failing[0], solution) > 1.3 || 5 * failing.len() < 3 * evaluated.len() {
        return None;
    }
    let verification_budget =
        SearchBudget { extra_level_count: 1, ..SearchBudget::from_node_count(VERIFICATION_NODE_LIMIT) };
    let problem = GeneratedProblem { theme, grade, board, marked, solution, near_miss: failing[0] };
    let budgets = [SearchBudget::from_node_count(LESSON_NODE_LIMIT), verification_budget];
    budgets.iter().all(|budget| is_confirmed(&problem, budget)).then_some(problem)
}

fn print_problem(GeneratedProblem { theme, grade, board, marked, solution, near_miss }: &GeneratedProblem) {
    let format_point = |position: &Point| format!("({:?},{:?})", position.x, position.y);
    let format_points = |points: &[Point]| points.iter().map(format_point).collect::<Vec<_>>().join(",");
    let format_stones = |colour| {
        format_points(
            &board
                .list_stones()
                .iter()
                .filter(|stone| stone.colour == colour)
                .map(|stone| stone.at)
                .collect::<Vec<_>>(),
        )
    };
    println!(
        "(theme:{theme:?},grade:{grade},size:{},marked:[{}],solution:{},near_miss:{},black:[{}],white:[{}]),",
        board.size(),
        format_points(marked),
        format_point(solution),
        format_point(near_miss),
        format_stones(Colour::Black),
        format_stones(Colour::White)
    );
}
