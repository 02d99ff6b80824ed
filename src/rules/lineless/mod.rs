//! The rules of Lineless Go.

mod capture;
mod description;
mod go_queries;
mod life;
mod queries;
mod removal;
mod scoring;
mod snap;
#[cfg(test)]
mod tests;

pub use description::{DESCRIPTION, get_fair_komi};
pub use queries::StoneLink;

use super::{Colour, Effect, GoQueries, IllegalMove, Move, PerColour, Position, Stone};
pub use crate::plane::{PlacementError, SnapTargets};
use crate::plane::{Plane, Point, SpatialIndex, StoneId, StoneIdSet, is_on_board};

/// The state of a position other than its stones.
#[derive(Clone, Copy, Debug, Default)]
struct MoveState {
    /// The stone that the last effect played, if any.
    played: Option<Stone>,
    /// Whether the ko rule forbids capturing only that stone.
    is_ko: bool,
    /// Whether a group may have no liberty, as after a setup. The next move must then check every group.
    needs_full_check: bool,
    prisoners: PerColour<u32>,
}

/// A board of Lineless Go.
#[derive(Clone, Debug)]
pub struct Lineless {
    plane: Plane,
    colours: Vec<Colour>,
    move_state: MoveState,
    /// The move state and the plane's checkpoint before each applied effect.
    history: Vec<(MoveState, usize)>,
}

impl Lineless {
    pub fn new(size: usize) -> Self {
        let plane = Plane::new(size);
        let colours = vec![Colour::Black; plane.index().capacity()];
        Self { plane, colours, move_state: MoveState::default(), history: Vec::new() }
    }

    #[inline]
    pub fn get_index(&self) -> &SpatialIndex {
        self.plane.index()
    }

    /// Returns the stone that captured a ko on the last move, if any.
    pub fn get_ko_stone(&self) -> Option<Stone> {
        self.move_state.played.filter(|_| self.move_state.is_ko)
    }

    /// Iterates over the stones played by the last `effect_count` effects, newest first, including captured ones.
    pub fn iter_recent_stones(&self, effect_count: usize) -> impl Iterator<Item = Stone> {
        let history = self.history.iter().rev().map(|(move_state, _)| move_state);
        [&self.move_state].into_iter().chain(history).take(effect_count).filter_map(|move_state| move_state.played)
    }

    /// Returns whether two consecutive effects played no stone, as when play resumes after two passes.
    pub fn was_resumed(&self) -> bool {
        let placed =
            self.history.iter().skip(1).map(|(state, _)| state).chain([&self.move_state]).map(|state| state.played);
        placed.clone().zip(placed.skip(1)).any(|pair| pair == (None, None))
    }

    pub fn iter_stones_within(&self, point: Point, radius: f64) -> impl Iterator<Item = Stone> {
        self.get_index().iter_within(point, radius).map(|(id, _)| self.get_stone(id))
    }

    /// Returns whether a stone with exactly this colour and centre is on the board.
    pub fn contains_stone(&self, stone: Stone) -> bool {
        let id = self.get_index().compute_id(stone.at);
        self.get_index().contains(id) && self.get_stone(id) == stone
    }

    /// Returns whether the stone at `centre` itself has a liberty.
    pub fn has_liberty(&self, centre: Point) -> bool {
        self.plane.has_liberty(self.get_index().compute_id(centre))
    }

    #[inline]
    fn get_stone(&self, id: StoneId) -> Stone {
        Stone::new(self.colours[id], self.get_index().get_centre(id))
    }

    /// Returns the sorted IDs in the group of stone `first` that are not in `visited`, and adds them to `visited`.
    fn collect_group(&self, first: StoneId, visited: &mut StoneIdSet) -> Vec<StoneId> {
        let mut group = Vec::from_iter(visited.insert(first).then_some(first));
        let mut next_index = 0;
        while let Some(&id) = group.get(next_index) {
            let touching = self.get_index().iter_touching(self.get_index().get_centre(id)).map(|(other, _)| other);
            group.extend(touching.filter(|&other| self.colours[other] == self.colours[first] && visited.insert(other)));
            next_index += 1;
        }
        group.sort_unstable();
        group
    }

    fn iter_groups(&self) -> impl Iterator<Item = Vec<StoneId>> {
        let mut visited = StoneIdSet::EMPTY;
        self.get_index()
            .iter()
            .map(move |(id, _)| self.collect_group(id, &mut visited))
            .filter(|group| !group.is_empty())
    }

    /// Returns the IDs of the group at `point`, or an empty list if no stone covers `point`.
    fn find_group_ids(&self, point: Point) -> Vec<StoneId> {
        self.get_index()
            .find_stone_at(point)
            .map_or_else(Vec::new, |id| self.collect_group(id, &mut { StoneIdSet::EMPTY }))
    }

    fn to_centres(&self, stones: &[StoneId]) -> Vec<Point> {
        stones.iter().map(|&id| self.get_index().get_centre(id)).collect()
    }

    fn set_colours(&mut self, stones: impl Iterator<Item = Stone>) {
        for stone in stones {
            let id = self.get_index().compute_id(stone.at);
            self.colours[id] = stone.colour;
        }
    }
}

impl Position for Lineless {
    fn size(&self) -> usize {
        self.get_index().size()
    }

    fn list_stones(&self) -> Vec<Stone> {
        self.get_index().iter().map(|(id, _)| self.get_stone(id)).collect()
    }

    fn get_stone_at(&self, point: Point) -> Option<Stone> {
        self.get_index().find_stone_at(point).map(|id| self.get_stone(id))
    }

    fn find_group(&self, point: Point) -> Vec<Point> {
        self.to_centres(&self.find_group_ids(point))
    }

    fn check_placement(&self, point: Point) -> Result<(), IllegalMove> {
        match self.get_index().can_fit(point) {
            true => Ok(()),
            false if is_on_board(point, self.size()) => Err(IllegalMove::Overlap),
            false => Err(IllegalMove::OffBoard),
        }
    }

    fn judge(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove> {
        let effect = self.force_move(colour, played_move)?;
        match (effect.get_placed_stones(), effect.get_removed_stones()) {
            ([stone], removed) if removed.contains(stone) => Err(IllegalMove::Suicide),
            (_, &[captured]) if captured.colour != colour && Some(captured) == self.get_ko_stone() => {
                Err(IllegalMove::Ko)
            }
            _ => Ok(effect),
        }
    }

    fn force_move(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove> {
        let Move::Place(point) = played_move else { return Ok(Effect::Pass(colour)) };
        self.check_placement(point)?;
        let stone = Stone::new(colour, point);
        Ok(Effect::Stone { stone, removed: self.find_removed_stones(stone), flipped: Vec::new() })
    }

    fn apply(&mut self, effect: &Effect) {
        self.history.push((self.move_state, self.plane.get_checkpoint()));
        let mut without_liberties = Vec::new();
        // Removing the captured stones first avoids futile liberty searches for them.
        self.plane.remove_stones(effect.iter_net_removed().map(|stone| stone.at), &mut without_liberties);
        self.set_colours(effect.iter_net_added());
        for stone in effect.iter_net_added() {
            self.plane.add_stone(stone.at, &mut without_liberties);
        }
        self.move_state.needs_full_check = self.is_full_check_needed(effect, &without_liberties);
        self.move_state.played = effect.get_played_stone();
        self.move_state.is_ko = matches!((self.move_state.played, effect.get_removed_stones()), (Some(stone), [captured]) if captured.colour != stone.colour);
        let captured_counts = effect.count_prisoners();
        for colour in Colour::BOTH {
            self.move_state.prisoners[colour] += captured_counts[colour];
        }
    }

    fn revert(&mut self, effect: &Effect) {
        let Some((move_state, checkpoint)) = self.history.pop() else { return };
        self.plane.roll_back(
            checkpoint,
            effect.iter_net_added().map(|stone| stone.at),
            effect.iter_net_removed().map(|stone| stone.at),
        );
        self.set_colours(effect.iter_net_removed());
        self.move_state = move_state;
    }

    fn prisoners(&self) -> PerColour<u32> {
        self.move_state.prisoners
    }

    fn as_go_queries(&self) -> Option<&dyn GoQueries> {
        Some(self)
    }
}
