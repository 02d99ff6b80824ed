//! A Go board for search. It enforces simple ko only, and has no undo.

use crate::grid::Cell;
use crate::rules::lattice::{StoneGrid, to_centre};
use crate::rules::{Colour, Move};

/// An index into the points of a board, which include a border of off-board points.
pub type PointIndex = usize;

/// An index on the border, which encodes both a pass and the absence of a point.
pub const PASS: PointIndex = 0;

/// The state of a point. The discriminant is the point's two-bit code in a neighbourhood pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PointState {
    #[default]
    Empty,
    Black,
    White,
    Border,
}

impl From<Colour> for PointState {
    fn from(colour: Colour) -> Self {
        if colour == Colour::Black { PointState::Black } else { PointState::White }
    }
}

impl PointState {
    pub fn opponent(self) -> Self {
        if self == PointState::Black { PointState::White } else { PointState::Black }
    }

    pub fn is_stone(self) -> bool {
        matches!(self, PointState::Black | PointState::White)
    }

    pub fn colour(self) -> Option<Colour> {
        match self {
            PointState::Black => Some(Colour::Black),
            PointState::White => Some(Colour::White),
            PointState::Empty | PointState::Border => None,
        }
    }

    /// Returns 1 for Black, -1 for White, and 0 otherwise.
    pub fn sign(self) -> i32 {
        i32::from(self == PointState::Black) - i32::from(self == PointState::White)
    }
}

/// The statistics of a chain. A pseudo-liberty is a liberty counted once for each adjacent stone, and the two sums of
/// their indices reveal whether all pseudo-liberties are the same point.
#[derive(Clone, Copy, Default)]
struct Chain {
    stone_count: u16,
    pseudo_liberty_count: u16,
    index_sum: u32,
    index_square_sum: u64,
}

impl Chain {
    fn add_liberty(&mut self, liberty: PointIndex) {
        self.pseudo_liberty_count += 1;
        self.index_sum += liberty as u32;
        self.index_square_sum += (liberty * liberty) as u64;
    }

    fn remove_liberty(&mut self, liberty: PointIndex) {
        self.pseudo_liberty_count -= 1;
        self.index_sum -= liberty as u32;
        self.index_square_sum -= (liberty * liberty) as u64;
    }

    fn merge(&mut self, other: Chain) {
        self.stone_count += other.stone_count;
        self.pseudo_liberty_count += other.pseudo_liberty_count;
        self.index_sum += other.index_sum;
        self.index_square_sum += other.index_square_sum;
    }

    fn is_in_atari(&self) -> bool {
        u64::from(self.pseudo_liberty_count) * self.index_square_sum == u64::from(self.index_sum).pow(2)
    }
}

#[derive(Clone, Copy, Default)]
struct PointData {
    state: PointState,
    /// The states of the eight surrounding points, two bits each, in the order of [`Board::neighbourhood`].
    pattern: u16,
    /// The stone whose `chain` field describes this stone's chain.
    head: u16,
    /// For a stone, the next stone in its chain's circular list. For an empty point, its index in `empty_points`.
    next: u16,
    chain: Chain,
}

#[derive(Clone)]
pub struct Board {
    size: usize,
    points: Vec<PointData>,
    empty_points: Vec<u16>,
    /// The point that the ko rule forbids to the side to move, or `PASS`.
    pub ko_point: PointIndex,
    pub turn: PointState,
    /// The last move, then the move before it.
    pub recent_moves: [PointIndex; 2],
}

impl Board {
    pub fn new(stones: &StoneGrid, turn: Colour) -> Self {
        let size = stones.size();
        let border = PointData { state: PointState::Border, pattern: u16::MAX, ..PointData::default() };
        let mut board = Self {
            size,
            points: vec![border; (size + 2) * (size + 1) + 1],
            empty_points: Vec::new(),
            ko_point: PASS,
            turn: turn.into(),
            recent_moves: [PASS; 2],
        };
        for cell in stones.iter_cells() {
            board.clear_point(board.index_of(cell));
        }
        for (cell, colour) in stones.iter_cells().filter_map(|cell| Some((cell, stones[cell]?))) {
            board.add_stone(board.index_of(cell), colour.into());
        }
        board
    }

    /// Copies `source`, which must have the same size, without allocating.
    pub fn copy_from(&mut self, source: &Board) {
        self.points.copy_from_slice(&source.points);
        self.empty_points.clone_from(&source.empty_points);
        self.ko_point = source.ko_point;
        self.turn = source.turn;
        self.recent_moves = source.recent_moves;
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn area(&self) -> usize {
        self.size * self.size
    }

    /// Returns one more than the highest point index.
    pub fn index_count(&self) -> usize {
        self.points.len()
    }

    pub fn index_of(&self, cell: Cell) -> PointIndex {
        (cell.row() + 1) * (self.size + 1) + cell.column() + 1
    }

    pub fn cell_of(&self, point: PointIndex) -> Cell {
        Cell::new(point % (self.size + 1) - 1, point / (self.size + 1) - 1)
    }

    pub fn to_move(&self, point: PointIndex) -> Move {
        if point == PASS { Move::Pass } else { Move::Place(to_centre(self.cell_of(point))) }
    }

    /// Returns the point of `played_move`, or `PASS` if it is a pass or lies off this board.
    pub fn to_point(&self, played_move: Move) -> PointIndex {
        let Move::Place(position) = played_move else { return PASS };
        position.to_lattice_coordinates(self.size).map_or(PASS, |(column, row)| self.index_of(Cell::new(column, row)))
    }

    /// Returns the number of the line that `point` is on, counted from 1 at the nearest edge.
    pub fn get_line_number(&self, point: PointIndex) -> usize {
        let cell = self.cell_of(point);
        (cell.column().min(cell.row()) + 1).min(self.size - cell.column().max(cell.row()))
    }

    #[inline]
    pub fn neighbours(&self, point: PointIndex) -> [PointIndex; 4] {
        [point - 1, point + 1, point - self.size - 1, point + self.size + 1]
    }

    /// Returns the four neighbours, then the four diagonals. The array indices of opposite points differ in bit 0.
    #[inline]
    pub fn neighbourhood(&self, point: PointIndex) -> [PointIndex; 8] {
        let [left, right, below, above] = self.neighbours(point);
        [left, right, below, above, below - 1, above + 1, below + 1, above - 1]
    }

    #[inline]
    pub fn state_at(&self, point: PointIndex) -> PointState {
        self.points[point].state
    }

    #[inline]
    pub fn pattern_at(&self, point: PointIndex) -> u16 {
        self.points[point].pattern
    }

    pub fn empty_points(&self) -> &[u16] {
        &self.empty_points
    }

    /// Returns the stone that represents the chain of `stone`.
    #[inline]
    pub fn chain_head(&self, stone: PointIndex) -> PointIndex {
        self.points[stone].head.into()
    }

    /// Returns the head of every chain.
    pub fn chain_heads(&self) -> impl Iterator<Item = PointIndex> {
        (0..self.index_count()).filter(|&point| self.state_at(point).is_stone() && self.chain_head(point) == point)
    }

    pub fn chain_size(&self, stone: PointIndex) -> usize {
        self.chain(stone).stone_count.into()
    }

    pub fn chain_stones(&self, stone: PointIndex) -> impl Iterator<Item = PointIndex> {
        std::iter::successors(Some(stone), move |&previous| {
            Some(self.points[previous].next.into()).filter(|&next| next != stone)
        })
    }

    /// Returns a count between one and four times the number of liberties of the chain of `stone`.
    pub fn pseudo_liberty_count(&self, stone: PointIndex) -> usize {
        self.chain(stone).pseudo_liberty_count.into()
    }

    #[inline]
    pub fn is_in_atari(&self, stone: PointIndex) -> bool {
        self.chain(stone).is_in_atari()
    }

    /// Returns whether a move at `point` captures nothing and leaves its chain with one liberty.
    #[inline]
    pub fn is_self_atari(&self, point: PointIndex) -> bool {
        if self.count_empty_neighbours(point) >= 2 {
            return false;
        }
        let mut merged = Chain::default();
        let mut heads = [PASS; 4];
        for (index, neighbour) in self.neighbours(point).into_iter().enumerate() {
            match self.state_at(neighbour) {
                PointState::Empty => merged.add_liberty(neighbour),
                state if state == self.turn => {
                    if !heads.contains(&self.chain_head(neighbour)) {
                        merged.merge(*self.chain(neighbour));
                    }
                    heads[index] = self.chain_head(neighbour);
                    merged.remove_liberty(point);
                }
                state if state.is_stone() && self.is_in_atari(neighbour) => return false,
                _ => {}
            }
        }
        merged.is_in_atari()
    }

    /// Returns the liberty of a chain in atari, or `PASS` for a chain that an edit has left without liberties.
    pub fn last_liberty(&self, stone: PointIndex) -> PointIndex {
        let chain = self.chain(stone);
        chain.index_sum.checked_div(chain.pseudo_liberty_count.into()).map_or(PASS, |liberty| liberty as PointIndex)
    }

    #[inline]
    pub fn is_legal(&self, point: PointIndex) -> bool {
        let provides_liberty = |neighbour: PointIndex| match self.state_at(neighbour) {
            PointState::Border => false,
            stone => (stone == self.turn) != self.is_in_atari(neighbour),
        };
        self.state_at(point) == PointState::Empty
            && (self.count_empty_neighbours(point) > 0
                || (point != self.ko_point && self.neighbours(point).into_iter().any(provides_liberty)))
    }

    /// Plays `point`, which is a legal move or `PASS`, for the side to move.
    pub fn play(&mut self, point: PointIndex) {
        let mover = self.turn;
        self.ko_point = PASS;
        self.turn = mover.opponent();
        self.recent_moves = [point, self.recent_moves[0]];
        if point == PASS {
            return;
        }
        self.add_stone(point, mover);
        let empty_count = self.empty_points.len();
        for neighbour in self.neighbours(point) {
            if self.state_at(neighbour) == mover.opponent() && self.pseudo_liberty_count(neighbour) == 0 {
                self.capture_chain(neighbour);
            }
        }
        let captured_count = self.empty_points.len() - empty_count;
        if captured_count == 1 && self.chain_size(point) == 1 && self.pseudo_liberty_count(point) == 1 {
            self.ko_point = self.empty_points[empty_count].into();
        }
    }

    #[inline]
    fn chain(&self, stone: PointIndex) -> &Chain {
        &self.points[self.chain_head(stone)].chain
    }

    #[inline]
    fn chain_mut(&mut self, stone: PointIndex) -> &mut Chain {
        let head = self.chain_head(stone);
        &mut self.points[head].chain
    }

    #[inline]
    fn set_state(&mut self, point: PointIndex, state: PointState) {
        let changed_bits = std::mem::replace(&mut self.points[point].state, state) as u16 ^ state as u16;
        for (index, other) in self.neighbourhood(point).into_iter().enumerate() {
            self.points[other].pattern ^= changed_bits << (2 * (index ^ 1));
        }
    }

    fn clear_point(&mut self, point: PointIndex) {
        self.set_state(point, PointState::Empty);
        self.points[point].next = self.empty_points.len() as u16;
        self.empty_points.push(point as u16);
    }

    fn add_stone(&mut self, point: PointIndex, colour: PointState) {
        let list_index = self.points[point].next;
        let last_empty_point = self.empty_points[self.empty_points.len() - 1];
        self.empty_points.swap_remove(list_index.into());
        self.points[usize::from(last_empty_point)].next = list_index;
        self.set_state(point, colour);
        let mut chain = Chain { stone_count: 1, ..Chain::default() };
        for neighbour in self.neighbours(point) {
            match self.state_at(neighbour) {
                PointState::Empty => chain.add_liberty(neighbour),
                PointState::Border => {}
                _ => self.chain_mut(neighbour).remove_liberty(point),
            }
        }
        self.points[point] = PointData { head: point as u16, next: point as u16, chain, ..self.points[point] };
        for neighbour in self.neighbours(point) {
            if self.state_at(neighbour) == colour && self.chain_head(neighbour) != self.chain_head(point) {
                self.merge_chains(self.chain_head(neighbour), self.chain_head(point));
            }
        }
    }

    fn merge_chains(&mut self, first_head: PointIndex, second_head: PointIndex) {
        let (larger, smaller) = if self.chain_size(first_head) >= self.chain_size(second_head) {
            (first_head, second_head)
        } else {
            (second_head, first_head)
        };
        let smaller_chain = self.points[smaller].chain;
        self.points[larger].chain.merge(smaller_chain);
        let mut stone = smaller;
        for _ in 0..smaller_chain.stone_count {
            self.points[stone].head = larger as u16;
            stone = self.points[stone].next.into();
        }
        // Swapping the successors of the two heads splices the circular lists.
        (self.points[larger].next, self.points[smaller].next) = (self.points[smaller].next, self.points[larger].next);
    }

    fn capture_chain(&mut self, mut stone: PointIndex) {
        let capturer = self.state_at(stone).opponent();
        for _ in 0..self.chain_size(stone) {
            let next = self.points[stone].next.into();
            self.clear_point(stone);
            for neighbour in self.neighbours(stone) {
                if self.state_at(neighbour) == capturer {
                    self.chain_mut(neighbour).add_liberty(stone);
                }
            }
            stone = next;
        }
    }
}
