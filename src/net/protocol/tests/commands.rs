//! Tests of two conforming peers with concurrent commands and disconnections.

use std::time::Duration;

use super::fixture::{HostGuestFixture, create_move};
use crate::game::{BoardEdit, CommandError, GameCommand, GamePhase, GhostEdit, Proposal};
use crate::net::*;
use crate::plane::Point;
use crate::record::GameSettings;
use crate::rules::Colour::{Black, White};
use crate::rules::{IllegalMove, Move, Stone};

const RECONNECT_TIME: Duration = Duration::from_secs(2);
const UNDO: GameCommand = GameCommand::Propose(Proposal::Undo(None));

fn create_refereed_game() -> HostGuestFixture {
    HostGuestFixture::new_joined(GameSettings::default())
}

fn create_free_board_game() -> HostGuestFixture {
    HostGuestFixture::new_joined(GameSettings { free_board: true, ..GameSettings::default() })
}

fn create_marking_game() -> HostGuestFixture {
    let mut fixture = create_refereed_game();
    let passes = [Black, White].map(|colour| GameCommand::from_move(colour, Move::Pass));
    fixture.submit_alternately([create_move(Black, 2, 2), create_move(White, 6, 6)].into_iter().chain(passes));
    fixture
}

fn create_mark_dead(column: usize, row: usize) -> GameCommand {
    GameCommand::MarkDead { groups: vec![Point::lattice(column, row)], dead: true }
}

fn count_stones(fixture: &HostGuestFixture) -> usize {
    fixture.assert_games_equal();
    fixture.host_game.get_board().list_stones().len()
}

#[test]
fn marking_a_group_clears_both_acceptances() {
    let mut fixture = create_marking_game();
    fixture.submit_alternately([GameCommand::AcceptCount(Black), create_mark_dead(2, 2)]);
    fixture.assert_games_equal();
    assert_eq!(fixture.host_game.transient_state().accepted, Default::default());
}

#[test]
fn stale_acceptance_is_rejected() {
    let mut fixture = create_marking_game();
    fixture.submit_as_guest(GameCommand::AcceptCount(White)).unwrap();
    fixture.submit_as_host(create_mark_dead(6, 6)).unwrap();
    fixture.submit_as_host(GameCommand::AcceptCount(Black)).unwrap();
    fixture.deliver_all();
    fixture.assert_games_equal();
    assert_eq!(
        (fixture.host_game.get_state().phase, fixture.list_rejections()),
        (GamePhase::Marking, vec![RequestError::Stale])
    );
}

#[test]
fn concurrent_dead_marks_both_apply() {
    let mut fixture = create_marking_game();
    fixture.submit_as_guest(create_mark_dead(2, 2)).unwrap();
    fixture.submit_as_host(create_mark_dead(6, 6)).unwrap();
    fixture.deliver_all();
    fixture.assert_games_equal();
    assert_eq!(fixture.guest_game.get_dead_stones().len(), 2);
}

#[test]
fn resume_by_either_player_clears_dead_marks() {
    for commands in [
        vec![create_mark_dead(6, 6), GameCommand::Resume],
        vec![create_mark_dead(6, 6), create_mark_dead(2, 2), GameCommand::Resume],
    ] {
        let mut fixture = create_marking_game();
        fixture.submit_alternately(commands);
        fixture.assert_games_equal();
        assert_eq!(
            (fixture.guest_game.get_state().phase, fixture.guest_game.get_dead_stones()),
            (GamePhase::Playing, &[][..])
        );
    }
}

#[test]
fn undo_applies_only_after_agreement() {
    let mut fixture = create_refereed_game();
    fixture.submit_alternately([
        create_move(Black, 0, 0),
        create_move(White, 1, 0),
        create_move(Black, 5, 5),
        create_move(White, 0, 1),
    ]);
    assert_eq!((count_stones(&fixture), fixture.host_game.get_board().prisoners().white), (3, 1));
    for (answer, expected_stone_count, prisoners, to_move) in
        [(GameCommand::Decline, 3, 1, Black), (GameCommand::Agree(Proposal::Undo(Some(White))), 3, 0, White)]
    {
        fixture.submit_as_guest(UNDO).unwrap();
        fixture.deliver_all();
        assert_eq!(
            fixture.host_game.transient_state().proposal.as_ref().map(|proposal| proposal.proposer),
            Some(White)
        );
        assert_eq!(fixture.host_game.get_state().move_count, 4);
        fixture.submit_alternately([answer]);
        let game = &fixture.guest_game;
        assert_eq!(
            (count_stones(&fixture), game.get_board().prisoners().white, game.get_state().to_move),
            (expected_stone_count, prisoners, to_move)
        );
    }
}

#[test]
fn undo_after_reply_reverts_both_moves() {
    let mut fixture = create_refereed_game();
    fixture.submit_alternately([
        create_move(Black, 2, 2),
        create_move(White, 6, 6),
        UNDO,
        GameCommand::Agree(Proposal::Undo(Some(Black))),
    ]);
    assert_eq!((count_stones(&fixture), fixture.guest_game.get_state().to_move), (0, Black));
}

#[test]
fn concurrent_move_makes_undo_request_stale() {
    let mut fixture = create_refereed_game();
    fixture.submit_alternately([create_move(Black, 2, 2), create_move(White, 6, 6)]);
    fixture.submit_as_guest(UNDO).unwrap();
    fixture.submit_as_host(create_move(Black, 4, 4)).unwrap();
    fixture.submit_as_host(UNDO).unwrap();
    fixture.deliver_all();
    assert_eq!(fixture.list_rejections(), [RequestError::Stale]);
    fixture.submit_as_guest(create_move(White, 7, 7)).unwrap();
    fixture.deliver_all();
    assert_eq!((count_stones(&fixture), &fixture.host_game.transient_state().proposal), (4, &None));
}

#[test]
fn idle_connection_stays_open() {
    let mut fixture = create_refereed_game();
    fixture.advance_time(Duration::from_secs(600));
    fixture.submit_alternately([create_move(Black, 2, 2), create_move(White, 6, 6)]);
    assert_eq!((count_stones(&fixture), fixture.connections.len()), (2, 1));
}

#[test]
fn move_in_flight_at_disconnect_applies_once() {
    for delivered_chunk_count in 0..4 {
        let mut fixture = create_refereed_game();
        fixture.submit_alternately([create_move(Black, 2, 2)]);
        fixture.submit_as_guest(create_move(White, 6, 6)).unwrap();
        for _ in 0..delivered_chunk_count {
            if !fixture.deliver_to_host(0) {
                fixture.deliver_to_guest(0);
            }
        }
        fixture.drop_connections();
        fixture.advance_time(RECONNECT_TIME);
        assert_eq!(
            (count_stones(&fixture), fixture.host_game.record().node_count(), fixture.list_rejections()),
            (2, 3, vec![])
        );
    }
}

#[test]
fn unconfirmed_stone_is_not_resent_after_removal() {
    let mut fixture = create_free_board_game();
    fixture.submit_as_guest(create_move(White, 6, 6)).unwrap();
    while fixture.deliver_to_host(0) {}
    fixture.drop_connections();
    fixture.submit_as_host(GameCommand::Edit(BoardEdit::RemoveStone(Point::lattice(6, 6)))).unwrap();
    fixture.advance_time(RECONNECT_TIME);
    assert_eq!((count_stones(&fixture), fixture.list_rejections()), (0, vec![]));
}

#[test]
fn offline_move_is_queued_unless_cancelled() {
    for (is_cancelled, expected_stone_count) in [(false, 2), (true, 1)] {
        let mut fixture = create_refereed_game();
        fixture.submit_alternately([create_move(Black, 2, 2)]);
        fixture.is_reachable = false;
        fixture.drop_connections();
        fixture.advance_time(Duration::from_secs(3600));
        assert_eq!(
            (fixture.host.get_peer_status(), fixture.guest.connection().get_peer_status()),
            (PeerStatus::Lost, PeerStatus::Lost)
        );
        fixture.submit_as_guest(create_move(White, 6, 6)).unwrap();
        if is_cancelled {
            fixture.guest.cancel_pending_requests();
        }
        fixture.is_reachable = true;
        fixture.advance_time(RECONNECT_TIME);
        assert_eq!(count_stones(&fixture), expected_stone_count);
    }
}

#[test]
fn concurrent_free_board_edits_all_apply() {
    let mut fixture = create_free_board_game();
    fixture.submit_alternately([create_move(Black, 0, 0)]);
    fixture.submit_as_guest(create_move(White, 6, 6)).unwrap();
    fixture.submit_as_guest(GameCommand::Edit(BoardEdit::RemoveStone(Point::new(0.6, 0.6)))).unwrap();
    fixture
        .submit_as_guest(GameCommand::Ghosts { node: None, edit: GhostEdit::Add(vec![Point::lattice(8, 8)]) })
        .unwrap();
    fixture.submit_as_host(create_move(White, 3, 3)).unwrap();
    fixture.deliver_all();
    assert_eq!(
        (count_stones(&fixture), fixture.host_game.list_ghosts().len(), fixture.list_rejections()),
        (2, 1, vec![])
    );
}

#[test]
fn host_wins_race_between_overlapping_stones() {
    let mut fixture = create_free_board_game();
    fixture.submit_as_guest(GameCommand::from_move(White, Move::Place(Point::new(3.8, 3.5)))).unwrap();
    fixture.submit_as_host(create_move(Black, 3, 3)).unwrap();
    fixture.deliver_all();
    assert_eq!(
        (count_stones(&fixture), fixture.list_rejections()),
        (1, vec![CommandError::from(IllegalMove::Overlap).into()])
    );
}

#[test]
fn stale_removal_does_not_remove_replacement_stone() {
    let mut fixture = create_free_board_game();
    fixture.submit_alternately([create_move(Black, 3, 3)]);
    let removal = GameCommand::Edit(BoardEdit::RemoveStone(Point::lattice(3, 3)));
    fixture.submit_as_guest(removal.clone()).unwrap();
    fixture.submit_as_host(removal).unwrap();
    fixture.submit_as_host(GameCommand::Edit(BoardEdit::Add(Stone::new(White, Point::new(3.7, 3.5))))).unwrap();
    fixture.deliver_all();
    assert_eq!((count_stones(&fixture), fixture.list_rejections()), (1, vec![RequestError::Stale]));
}

#[test]
fn resignation_survives_concurrent_move_but_not_new_game() {
    let mut fixture = create_refereed_game();
    fixture.submit_as_guest(GameCommand::Resign(White)).unwrap();
    fixture.submit_alternately([create_move(Black, 3, 3)]);
    assert_eq!(fixture.guest_game.get_game_result().unwrap().to_sgf_result(), "B+R");

    let mut fixture = create_refereed_game();
    fixture.submit_alternately([
        create_move(Black, 3, 3),
        GameCommand::Propose(Proposal::NewGame(GameSettings::default())),
    ]);
    fixture.submit_as_guest(GameCommand::Resign(White)).unwrap();
    fixture.submit_alternately([GameCommand::Agree(Proposal::NewGame(GameSettings::default()))]);
    assert_eq!((fixture.host_game.get_game_result(), fixture.list_rejections()), (None, vec![RequestError::Stale]));
}

#[test]
fn rematch_swaps_colours_on_both_peers() {
    let mut fixture = create_refereed_game();
    fixture.submit_alternately([GameCommand::Propose(Proposal::Rematch), GameCommand::Agree(Proposal::Rematch)]);
    assert_eq!(fixture.submit_as_host(create_move(Black, 3, 3)), Err(CommandError::NotYourSide(Black)));
    fixture.submit_as_guest(create_move(Black, 3, 3)).unwrap();
    fixture.deliver_all();
    assert_eq!((count_stones(&fixture), fixture.get_host_colour()), (1, White));
}

#[test]
fn played_moves_precede_presented_variation() {
    let mut fixture = HostGuestFixture::new_joined(GameSettings::default());
    fixture.present_variation(&[(Black, 1, 1), (White, 3, 3)]);
    fixture.deliver_all();
    fixture.submit_alternately([create_move(Black, 1, 1), create_move(White, 5, 5)]);
    fixture.assert_games_equal();
    let record = fixture.guest_game.record();
    assert_eq!((record.node_count(), record.find_main_line_end()), (4, record.head()));
}

#[test]
fn spectators_receive_moves_after_players() {
    let mut fixture = HostGuestFixture::new_joined(GameSettings::default());
    fixture.add_spectator();
    let count_spectator_moves =
        |fixture: &HostGuestFixture| fixture.spectator.as_ref().unwrap().1.get_state().move_count;
    fixture.submit_alternately([create_move(Black, 1, 1), create_move(White, 5, 5)]);
    assert_eq!((fixture.guest_game.get_state().move_count, count_spectator_moves(&fixture)), (2, 0));
    fixture.advance_time(limits::SPECTATOR_DELAY);
    assert_eq!(count_spectator_moves(&fixture), 2);
}
