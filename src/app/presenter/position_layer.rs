//! Builds the static layer of a scene, which depends only on the position and the overlays.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::PresenterInput;
use super::declutter::remove_hidden_markers;
use super::query_summary::build_vital_markers;
use crate::app::board_state::{BoardContext, PointKey, PositionCache};
use crate::app::input::DragKind;
use crate::app::{Overlay, Overlays};
use crate::game::{Game, GamePhase, Replay};
use crate::plane::{Point, PointGrid, is_overlapping};
use crate::record::{MarkSymbol, NodeId, NodeStep, Record, ResultReason};
use crate::rules::{Board, Colour, Move, lineless};
use crate::scene::{Caption, DynamicLayer, Marker, MarkerKind, Scene, SceneLink, SceneStone, StaticLayer};
use crate::session::Adviser;
use crate::tactics::Eye;

/// One position, with every input that determines its appearance.
pub struct StaticLayerBuilder<'a> {
    pub record: &'a Record,
    pub replay: &'a Replay,
    /// The replay's board, or a hypothetical board that replaces it.
    pub board: &'a Board,
    pub cache: &'a PositionCache,
    pub overlays: Overlays,
    pub ghosts: Vec<Point>,
    pub dead_stones: &'a [Point],
    /// The number of moves before the scratch line. The moves after them are numbered from 1.
    pub scratch_base_move_count: Option<usize>,
}

/// Returns the scene of the position at `node` with the default overlays, for image export.
pub fn build_scene_at(game: &Game, node: NodeId) -> Scene {
    build_scene(game.record(), &Replay::from_node(game.record(), node), Overlays::default())
}

/// Iterates over the scenes of all positions from the root to the head.
pub fn iter_frames(game: &Game) -> impl ExactSizeIterator<Item = Scene> {
    let record = game.record();
    let mut replay = Replay::from_node(record, Record::ROOT);
    // Markers that change from frame to frame would flicker.
    let is_stable = |overlay| !matches!(overlay, Overlay::Variations | Overlay::Atari);
    let overlays = Overlays::from_predicate(|overlay| is_stable(overlay) && Overlays::default().is_enabled(overlay));
    record.get_path_to(record.head()).into_iter().map(move |node| {
        replay.go_to(record, node);
        build_scene(record, &replay, overlays)
    })
}

fn build_scene(record: &Record, replay: &Replay, overlays: Overlays) -> Scene {
    let ghosts = record.compute_ghosts(replay.get_node());
    let dead_stones = replay.get_dead_stones(record);
    let builder = StaticLayerBuilder {
        record,
        replay,
        board: replay.board(),
        cache: &PositionCache::default(),
        overlays,
        ghosts,
        dead_stones,
        scratch_base_move_count: None,
    };
    let mut static_layer = builder.build_layer();
    remove_hidden_markers(&mut static_layer);
    Scene { static_layer: Arc::new(static_layer), dynamic_layer: DynamicLayer::default() }
}

/// Returns the static layer of the displayed position, including the advice and the private marks.
pub fn build_static_layer(input @ PresenterInput { hit_test, .. }: PresenterInput) -> StaticLayer {
    let context = hit_test.context;
    let is_estimated = |overlay| overlay == Overlay::Territory && context.marks.estimated_dead_stones.is_some();
    let mut ghosts = context.marks.ghosts.clone();
    ghosts.retain(|&ghost| {
        hit_test
            .pointer
            .get_dragged_item()
            .is_none_or(|dragged_item| (dragged_item.kind, dragged_item.from) != (DragKind::Ghost, ghost))
    });
    let builder = StaticLayerBuilder {
        record: context.record,
        replay: context.cursor.replay(),
        board: context.hypothetical_board,
        cache: context.cache,
        overlays: Overlays::from_predicate(|overlay| context.shows_overlay(overlay) || is_estimated(overlay)),
        ghosts,
        dead_stones: context.get_dead_stones(),
        scratch_base_move_count: context.board_state.get_scratch_base_move_count(),
    };
    let mut static_layer = builder.build_layer();
    add_hypothetical(context, &mut static_layer);
    if let Some(line) = context.find_line(None).filter(|line| line.shown_count > 0) {
        number_stones(&line.moves[..line.shown_count], &mut static_layer);
    }
    static_layer.markers.extend(build_vital_markers(context));
    // The advice and the analysis describe the position before the line.
    if !context.is_showing_line() {
        add_advice(context, &mut static_layer.markers);
        add_private_marks(context, &mut static_layer.markers);
        super::review_markers::add_static_markers(input, &mut static_layer);
    }
    // A stone that the analysis expects to die has its own symbol.
    let analysis = &static_layer.analysis;
    static_layer.markers.retain(|marker| {
        !matches!(marker.kind, MarkerKind::Atari | MarkerKind::Highlighted)
            || marker
                .stone_colour
                .is_none_or(|colour| analysis.predict_owner(marker.position) != Some(colour.opponent()))
    });
    let attempt = context.board_state.get_attempt();
    static_layer
        .marks
        .extend(attempt.into_iter().flat_map(|attempt| attempt.build_goal_marks(context.hypothetical_board)));
    static_layer
}

/// Numbers the stones that `moves` placed, in place of any other move numbers and of the last-move marker.
fn number_stones(moves: &[(Colour, Move)], static_layer: &mut StaticLayer) {
    static_layer.markers.retain(|marker| marker.kind != MarkerKind::LastMove);
    for stone in &mut static_layer.stones {
        let index = moves.iter().rposition(|&(_, played_move)| played_move == Move::Place(stone.position));
        stone.number = index.map(|index| index + 1);
    }
}

/// Marks the hypothetical stones, the stones that they capture and the plain ghosts that they block.
fn add_hypothetical(context: BoardContext, static_layer: &mut StaticLayer) {
    let edits = &context.hypothetical.edits;
    let captured = &context.hypothetical.captured_stones;
    static_layer.stones.retain(|stone| !edits.ghosts.iter().any(|ghost| ghost.at == stone.position));
    for ghost in &edits.ghosts {
        if context.hypothetical_board.get_stone_at(ghost.at) == Some(*ghost) {
            // The ghost is inserted first, so that other markers are drawn over it.
            static_layer.markers.insert(0, Marker::new(ghost.at, MarkerKind::ColouredGhost(ghost.colour), None));
        }
    }
    static_layer
        .markers
        .extend(captured.iter().map(|stone| Marker::new(stone.at, MarkerKind::CapturedByGhost(stone.colour), None)));
    let blocked_ghosts = static_layer
        .ghosts
        .iter()
        .filter(|&&plain_ghost| edits.ghosts.iter().any(|ghost| is_overlapping(ghost.at, plain_ghost)));
    static_layer.markers.extend(blocked_ghosts.map(|&position| Marker::new(position, MarkerKind::BlockedGhost, None)));
}

/// Adds the advised moves and the hint as crosses. Among advised moves, the hint also gets a ring.
fn add_advice(context: BoardContext, markers: &mut Vec<Marker>) {
    let get_position = |played_move| if let Move::Place(position) = played_move { Some(position) } else { None };
    let value = |label: &str| (context.get_adviser() == Adviser::Strongest).then(|| label.to_owned());
    let mut advised: Vec<_> = context
        .get_advice()
        .iter()
        .filter_map(|rated_move| Some((get_position(rated_move.played)?, value(&rated_move.label))))
        .collect();
    if let Some(hint) = context.marks.hint.and_then(get_position) {
        markers.extend((!advised.is_empty()).then(|| Marker::new(hint, MarkerKind::Anchor, None)));
        advised.extend(advised.iter().all(|(position, _)| *position != hint).then_some((hint, None)));
    }
    if context.get_adviser() != Adviser::None && context.board.as_lineless().is_none() {
        let mut legal_points = context.board.list_legal_points(context.state.to_move);
        legal_points.retain(|&position| advised.iter().all(|(advised_position, _)| *advised_position != position));
        markers.extend(Marker::from_positions(&legal_points, MarkerKind::Valid, None));
    }
    markers.extend(
        advised.into_iter().map(|(position, value)| Marker::new(position, MarkerKind::Advised { value }, None)),
    );
}

fn add_private_marks(context: BoardContext, markers: &mut Vec<Marker>) {
    let inspected_atari = context.marks.inspected_atari.and_then(|position| context.find_atari_at(position));
    let all_ataris = if context.marks.shows_captures { context.get_ataris() } else { &[] };
    for atari in all_ataris.iter().chain(inspected_atari) {
        let capturing = MarkerKind::Capturing { colour: atari.colour.opponent(), number: None };
        markers.push(Marker::new(atari.captured_by, capturing, None));
    }
    markers.extend(
        context
            .marks
            .stones_without_liberties
            .iter()
            .map(|stone| Marker::new(stone.at, MarkerKind::Endangered, Some(stone.colour))),
    );
    let private_ghosts =
        context.marks.get_private_ghosts().iter().filter(|_| context.is_shared() && !context.session.is_presenting());
    markers.extend(private_ghosts.map(|&position| Marker::new(position, MarkerKind::Private, None)));
    let pending_stones = context.session.get_pending_stones().into_iter().filter(|_| context.is_shared());
    markers.extend(pending_stones.map(|stone| Marker::new(stone.at, MarkerKind::Pending(stone.colour), None)));
}

/// Returns whether the position of `replay` is being scored or ended by scoring.
pub fn is_scored(record: &Record, replay: &Replay) -> bool {
    replay.get_state().phase == GamePhase::Marking
        || replay.get_game_result(record).is_some_and(|result| matches!(result.reason, ResultReason::Score { .. }))
}

/// Returns `A` to `Z` for an `index` below 26, and `index + 1` as a number otherwise.
pub fn format_letter_label(index: usize) -> String {
    (b'A'..=b'Z').nth(index).map_or_else(|| (index + 1).to_string(), |letter| char::from(letter).into())
}

impl StaticLayerBuilder<'_> {
    pub fn build_layer(self) -> StaticLayer {
        let settings = &self.record.settings;
        let board = self.board;
        let shows_score = self.shows_overlay(Overlay::Territory) || is_scored(self.record, self.replay);
        let score = shows_score.then(|| self.cache.get_score(board, self.dead_stones)).flatten();
        let links = board
            .as_lineless()
            .filter(|_| self.shows_overlay(Overlay::Links))
            .map(|plane| self.cache.get_links(plane))
            .unwrap_or_default();
        StaticLayer {
            surface: settings.rules.get_description().surface,
            size: settings.size,
            show_lattice: self.shows_overlay(Overlay::Lattice),
            stones: self.build_stones(),
            links: links
                .iter()
                .map(|link| SceneLink { colour: link.colour, from: link.ends[0], to: link.ends[1] })
                .collect(),
            show_blocked_area: self.shows_overlay(Overlay::BlockedArea),
            territory: score.map(|score| score.regions.clone()).unwrap_or_default(),
            analysis: Default::default(),
            markers: self.build_markers(),
            marks: self.record[self.replay.get_node()].get_annotations().marks.clone(),
            caption: self.build_caption(),
            ghosts: self.ghosts,
        }
    }

    fn shows_overlay(&self, overlay: Overlay) -> bool {
        self.overlays.is_enabled(overlay) && overlay.applies_to(self.record.settings.rules)
    }

    fn build_stones(&self) -> Vec<SceneStone> {
        let dead_stones: HashSet<PointKey> = self.dead_stones.iter().map(|&position| position.into()).collect();
        let unnumbered_move_count = self.scratch_base_move_count.or(self.shows_overlay(Overlay::Numbers).then_some(0));
        let numbers = unnumbered_move_count.map(|move_count| self.compute_move_numbers(move_count)).unwrap_or_default();
        let stones = self.board.list_stones().into_iter().map(|stone| SceneStone {
            colour: stone.colour,
            position: stone.at,
            is_dead: dead_stones.contains(&stone.at.into()),
            number: numbers.get(&stone.at.into()).copied().flatten(),
        });
        stones.collect()
    }

    /// Returns the move number, counted after `move_count`, of the latest stone at each position. Setup stones have
    /// none.
    fn compute_move_numbers(&self, move_count: usize) -> HashMap<PointKey, Option<usize>> {
        let mut numbers = HashMap::new();
        for &(node, state) in self.replay.path().iter().filter(|(_, state)| state.move_count > move_count) {
            let step = self.record[node].step();
            let number = matches!(step, NodeStep::Move(_)).then_some(state.move_count - move_count);
            let placed = step.get_effect().into_iter().flat_map(|effect| effect.get_placed_stones());
            numbers.extend(placed.map(|stone| (stone.at.into(), number)));
        }
        numbers
    }

    fn build_markers(&self) -> Vec<Marker> {
        let board = self.board;
        let state = self.replay.get_state();
        let mut markers = Vec::new();
        if matches!(state.phase, GamePhase::Playing | GamePhase::Free) {
            self.add_tactical_markers(&mut markers);
        }
        if self.shows_overlay(Overlay::ForbiddenPoints) && state.phase == GamePhase::Playing {
            markers.extend(Marker::from_positions(
                &board.list_forbidden_points(state.to_move),
                MarkerKind::Forbidden,
                None,
            ));
        }
        if let Some(result) = self.replay.get_game_result(self.record)
            && let ResultReason::Row(row) = &result.reason
        {
            markers.extend(Marker::from_positions(row, MarkerKind::Winning, result.winner));
        }
        if self.shows_overlay(Overlay::Variations) {
            self.add_variations(&mut markers);
        }
        markers.extend(self.build_last_move_marker().filter(|_| self.shows_overlay(Overlay::LastMove)));
        markers
    }

    fn add_tactical_markers(&self, markers: &mut Vec<Marker>) {
        let board = self.board;
        let iter_eye_spaces = || self.cache.get_eyes(board).iter();
        let mut eyes = Vec::new();
        if self.shows_overlay(Overlay::Life) {
            for group in self.cache.get_safe_groups(board) {
                markers.extend(Marker::from_positions(&group.stones, MarkerKind::Safe, Some(group.colour)));
                // Each group around an eye space reports its own point in it, so these are merged into one marker.
                let find_eye_centre = |&eye_point: &Point| {
                    let contains_point =
                        |eye: &&Eye| eye.samples.iter().any(|vital_point| vital_point.is_within(0.5, eye_point));
                    iter_eye_spaces()
                        .filter(|eye| eye.colour == group.colour)
                        .find(contains_point)
                        .map_or(eye_point, |eye| eye.position)
                };
                eyes.extend(group.eyes.iter().map(|eye_point| (find_eye_centre(eye_point), MarkerKind::Eye)));
            }
        }
        if self.shows_overlay(Overlay::Eyes) {
            eyes.extend(
                iter_eye_spaces()
                    .map(|eye| (eye.position, if eye.is_proven { MarkerKind::Eye } else { MarkerKind::PossibleEye })),
            );
        }
        let mut marked = PointGrid::new(board.size());
        let eyes = eyes.into_iter().filter(|&(position, _)| marked.insert_if_distinct(position, 0.99));
        markers.extend(eyes.map(|(position, kind)| Marker::new(position, kind, None)));
        if self.shows_overlay(Overlay::Atari) {
            for atari in self.cache.get_ataris(board) {
                markers.extend(Marker::from_positions(&atari.stones, MarkerKind::Atari, Some(atari.colour)));
            }
        }
        let Some(plane) = board.as_lineless() else { return };
        if self.shows_overlay(Overlay::BlockedArea) {
            markers.extend(Marker::from_positions(self.cache.get_holes(plane), MarkerKind::ExactHole, None));
        }
        if self.shows_overlay(Overlay::NearMisses) {
            markers.extend(
                self.cache
                    .get_near_misses(plane)
                    .iter()
                    .map(|&lineless::StoneLink { ends, .. }| create_near_miss_marker(ends[0], ends[1])),
            );
        }
    }

    fn add_variations(&self, markers: &mut Vec<Marker>) {
        let children = self.record[self.replay.get_node()].children();
        if children.len() < 2 {
            return;
        }
        // Only 26 variations have a letter. The tree and the arrow keys reach all of them.
        for (index, &child) in children.iter().enumerate().take(26) {
            if let Some((_, Move::Place(position))) = self.record[child].step().get_move() {
                markers.push(Marker::new(
                    position,
                    MarkerKind::Variation(MarkSymbol::Label(format_letter_label(index).to_lowercase())),
                    None,
                ));
            }
        }
    }

    /// Returns the last-move marker. After a forced pass it stays on the previous stone.
    fn build_last_move_marker(&self) -> Option<Marker> {
        let mut node = self.replay.get_state().last_move?;
        let is_pass = |node: NodeId| matches!(self.record[node].step().get_move(), Some((_, Move::Pass)));
        if is_pass(node) && !self.record.settings.rules.get_description().is_go {
            node = self.record[node].parent()?;
        }
        let (_, Move::Place(position)) = self.record[node].step().get_move()? else { return None };
        let colour: Colour = self.board.get_stone_at(position)?.colour;
        Some(Marker::new(position, MarkerKind::LastMove, Some(colour)))
    }

    fn build_caption(&self) -> Caption {
        let status = match (self.replay.get_game_result(self.record), self.replay.get_state().move_count) {
            (Some(result), _) => result.to_string(),
            (None, 0) => self.record.settings.format_title(),
            (None, move_count) => format!("Move {move_count}"),
        };
        let comment = self.record[self.replay.get_node()].get_annotations().comment.clone();
        Caption { names: self.record.names.clone(), status, comment }
    }
}

pub fn create_near_miss_marker(from: Point, to: Point) -> Marker {
    Marker::new(from.midpoint(to), MarkerKind::NearMiss { towards: to }, None)
}
