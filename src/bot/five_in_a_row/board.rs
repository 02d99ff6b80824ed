//! The search board for Gomoku, Renju and Pente. It incrementally updates both sides' scores of every empty point.

use super::line::{BORDER_CODE, LINE_RADIUS, PackedLine, ShapeTable, encode_colour};
use super::point_index::{PointIndex, PointSet, ROW_STRIDE, to_cell, to_point_index};
use super::point_score::{LineEffect, PointScore, ThreatKind};
use crate::grid::compute_zobrist_key;
use crate::rules::gomoku::find_foul;
use crate::rules::lattice::StoneGrid;
use crate::rules::pente::PAIRS_TO_WIN;
use crate::rules::{Colour, GomokuRules};

const AXIS_STRIDES: [usize; 4] = [1, ROW_STRIDE, ROW_STRIDE + 1, ROW_STRIDE - 1];

/// The score for each number of captured pairs, in the unit of `PointScore::score`.
const CAPTURED_PAIR_SCORES: [i32; PAIRS_TO_WIN as usize + 1] = [0, 340, 720, 1180, 1840, 5000];

/// The bonus for the side to move.
const TEMPO_BONUS: i32 = 30;

#[derive(Clone, Copy)]
struct PointData {
    code: u32,
    lines: [PackedLine; 4],
    /// This array and `point_scores` are indexed by colour. The effects are stale while the point is occupied.
    line_effects: [[LineEffect; 4]; 2],
    point_scores: [PointScore; 2],
}

/// The data that undoes a move: its point, and one bit for each of the eight directions in which it captured a pair.
#[derive(Clone, Copy)]
pub struct UndoEntry {
    point: PointIndex,
    capture_mask: u8,
}

#[derive(Clone)]
pub struct SearchBoard {
    rules: GomokuRules,
    shape_tables: [&'static ShapeTable; 2],
    has_captures: bool,
    stones: StoneGrid,
    points: Vec<PointData>,
    threat_points: [[PointSet; ThreatKind::COUNT]; 2],
    total_scores: [i32; 2],
    pair_counts: [u32; 2],
    hash: u64,
    pub to_move: Colour,
}

impl SearchBoard {
    /// Creates a board from `stones`. `pairs` holds Black's and White's captured pairs in Pente, and is `None`
    /// otherwise.
    pub fn new(stones: &StoneGrid, rules: GomokuRules, pair_counts: Option<[u32; 2]>, to_move: Colour) -> Self {
        let border = PointData {
            code: BORDER_CODE,
            lines: [PackedLine::OFF_BOARD; 4],
            line_effects: Default::default(),
            point_scores: Default::default(),
        };
        let mut board = Self {
            rules,
            shape_tables: Colour::BOTH.map(|colour| ShapeTable::get_shared(rules.is_overline_win(colour))),
            has_captures: pair_counts.is_some(),
            stones: stones.clone(),
            points: vec![border; PointSet::INDEX_COUNT],
            threat_points: Default::default(),
            total_scores: [0; 2],
            // The counts are capped because an imported game may continue after a win by captures.
            pair_counts: pair_counts.unwrap_or_default().map(|pair_counts| pair_counts.min(PAIRS_TO_WIN - 1)),
            hash: 0,
            to_move,
        };
        for cell in stones.iter_cells() {
            board.set_point(to_point_index(cell), stones[cell]);
        }
        board
    }

    pub fn has_captures(&self) -> bool {
        self.has_captures
    }

    pub fn compute_hash(&self) -> u64 {
        let [black, white] = self.pair_counts.map(|pair_counts| pair_counts as usize);
        self.hash ^ compute_zobrist_key(4 * PointSet::INDEX_COUNT + 2 * (16 * black + white) + self.to_move as usize)
    }

    pub fn iter_empty_points(&self) -> impl Iterator<Item = PointIndex> {
        self.stones.iter_cells().filter(|&cell| self.stones[cell].is_none()).map(to_point_index)
    }

    #[inline]
    pub fn get_point_score(&self, point: PointIndex, colour: Colour) -> PointScore {
        self.points[point].point_scores[colour as usize]
    }

    #[inline]
    pub fn get_threat_points(&self, colour: Colour, kind: ThreatKind) -> PointSet {
        self.threat_points[colour as usize][kind as usize]
    }

    pub fn count_pairs_needed(&self, colour: Colour) -> u32 {
        PAIRS_TO_WIN.saturating_sub(self.pair_counts[colour as usize])
    }

    /// Returns a point at which `colour` wins immediately, if there is one.
    #[inline]
    pub fn find_winning_point(&self, colour: Colour) -> Option<PointIndex> {
        let is_winning_capture = |&point: &PointIndex| {
            u32::from(self.get_point_score(point, colour).capture_count) >= self.count_pairs_needed(colour)
        };
        let find_winning_capture = || {
            self.has_captures.then(|| self.get_threat_points(colour, ThreatKind::Capture).find(is_winning_capture))?
        };
        self.get_threat_points(colour, ThreatKind::Five).next().or_else(find_winning_capture)
    }

    pub fn is_allowed(&self, point: PointIndex, colour: Colour) -> bool {
        !self.get_point_score(point, colour).has_threat(ThreatKind::PossibleFoul)
            || find_foul(&self.stones, to_cell(point)).is_none()
    }

    /// Returns whether `colour` has a legal move that creates two ways to complete five.
    pub fn has_open_four(&self, colour: Colour) -> bool {
        self.get_threat_points(colour, ThreatKind::OpenFour).any(|point| self.is_allowed(point, colour))
    }

    /// Returns the static score for the side to move. Its point scores weigh more, because it can play on them first.
    pub fn evaluate_position(&self) -> i32 {
        let player = self.to_move as usize;
        let opponent = self.to_move.opponent() as usize;
        let score_pairs = |side: usize| CAPTURED_PAIR_SCORES[self.pair_counts[side].min(PAIRS_TO_WIN) as usize];
        (TEMPO_BONUS + self.total_scores[player] * 9 / 8 - self.total_scores[opponent] + score_pairs(player)
            - score_pairs(opponent))
        .clamp(-9000, 9000)
    }

    /// Returns the move-ordering priority of `point` for the side to move, combining attack and defence.
    #[inline]
    pub fn compute_urgency(&self, point: PointIndex) -> i32 {
        3 * i32::from(self.get_point_score(point, self.to_move).score)
            + 2 * i32::from(self.get_point_score(point, self.to_move.opponent()).score)
    }

    pub fn play_move(&mut self, point: PointIndex) -> UndoEntry {
        let mover = self.to_move;
        let mut undo_entry = UndoEntry { point, capture_mask: 0 };
        if self.get_point_score(point, mover).capture_count > 0 {
            let is_captured =
                |ray: &usize| self.points[point].lines[ray / 2].has_pair(ray % 2, mover, encode_colour(mover));
            undo_entry.capture_mask = (0..8).filter(is_captured).map(|ray| 1 << ray).sum();
            self.set_captured_pairs(undo_entry, None);
            self.pair_counts[mover as usize] += undo_entry.capture_mask.count_ones();
        }
        self.set_point(point, Some(mover));
        self.to_move = mover.opponent();
        undo_entry
    }

    pub fn undo_move(&mut self, undo_entry: UndoEntry) {
        self.set_point(undo_entry.point, None);
        if undo_entry.capture_mask != 0 {
            self.set_captured_pairs(undo_entry, Some(self.to_move));
        }
        self.to_move = self.to_move.opponent();
        self.pair_counts[self.to_move as usize] -= undo_entry.capture_mask.count_ones();
    }

    fn set_captured_pairs(&mut self, undo_entry: UndoEntry, stone: Option<Colour>) {
        for ray in (0..8).filter(|ray| undo_entry.capture_mask >> ray & 1 == 1) {
            for distance in [AXIS_STRIDES[ray / 2], 2 * AXIS_STRIDES[ray / 2]] {
                self.set_point(
                    if ray % 2 == 0 { undo_entry.point - distance } else { undo_entry.point + distance },
                    stone,
                );
            }
        }
    }

    fn set_point(&mut self, point: PointIndex, stone: Option<Colour>) {
        let new = stone.map_or(0, encode_colour);
        let old = std::mem::replace(&mut self.points[point].code, new);
        self.stones[to_cell(point)] = stone;
        self.hash ^= compute_zobrist_key(4 * point + old as usize) ^ compute_zobrist_key(4 * point + new as usize);
        // The point at distance 5 matters only under rules where an overline may not win.
        let radius = LINE_RADIUS - usize::from(self.rules == GomokuRules::Freestyle);
        for (direction, stride) in AXIS_STRIDES.into_iter().enumerate() {
            for distance in 1..=radius {
                for (side, neighbour) in [point + distance * stride, point - distance * stride].into_iter().enumerate()
                {
                    self.points[neighbour].lines[direction].toggle_point(side, distance, old ^ new);
                    if self.points[neighbour].code == 0 {
                        self.update_line_effect(neighbour, direction);
                    }
                }
            }
        }
        for colour in Colour::BOTH {
            let mut point_score = PointScore::default();
            if stone.is_none() {
                let line_effects = self.points[point].lines.map(|line| self.compute_line_effect(line, colour));
                self.points[point].line_effects[colour as usize] = line_effects;
                point_score = PointScore::new(&line_effects, self.rules.has_forbidden_points(colour));
            }
            self.set_point_score(point, colour, point_score);
        }
    }

    #[inline]
    fn compute_line_effect(&self, line: PackedLine, colour: Colour) -> LineEffect {
        let mut line_effect =
            LineEffect { shape: self.shape_tables[colour as usize].get_shape(line, colour), ..LineEffect::default() };
        if self.has_captures {
            let count_pairs = |flanking_code| {
                u8::from(line.has_pair(0, colour, flanking_code)) + u8::from(line.has_pair(1, colour, flanking_code))
            };
            (line_effect.capture_count, line_effect.capture_threat_count) =
                (count_pairs(encode_colour(colour)), count_pairs(0));
        }
        line_effect
    }

    #[inline]
    fn update_line_effect(&mut self, point: PointIndex, direction: usize) {
        for colour in Colour::BOTH {
            let line_effect = self.compute_line_effect(self.points[point].lines[direction], colour);
            let line_effects = &mut self.points[point].line_effects[colour as usize];
            if std::mem::replace(&mut line_effects[direction], line_effect) != line_effect {
                let point_score = PointScore::new(line_effects, self.rules.has_forbidden_points(colour));
                self.set_point_score(point, colour, point_score);
            }
        }
    }

    #[inline]
    fn set_point_score(&mut self, point: PointIndex, colour: Colour, point_score: PointScore) {
        let old = std::mem::replace(&mut self.points[point].point_scores[colour as usize], point_score);
        self.total_scores[colour as usize] += i32::from(point_score.score - old.score);
        let mut changed_mask = old.threat_mask ^ point_score.threat_mask;
        while changed_mask != 0 {
            self.threat_points[colour as usize][changed_mask.trailing_zeros() as usize].toggle(point);
            changed_mask &= changed_mask - 1;
        }
    }
}
