//! Tests of the permissions and proposals of two players.

use std::assert_matches;

use super::*;

const BLACK: Actor = Actor::Player(Colour::Black);
const WHITE: Actor = Actor::Player(Colour::White);

#[test]
fn player_cannot_act_for_opponent() {
    let mut game = create_lineless_game("");
    for command in [GameCommand::from_move(Colour::Black, Move::Pass), GameCommand::Resign(Colour::Black)] {
        assert_eq!(game.submit_command(WHITE, command), Err(CommandError::NotYourSide(Colour::Black)));
    }
    assert_eq!(game.submit_command(WHITE, GameCommand::TimeOut(Colour::Black)), Err(CommandError::NotForPlayers));
}

#[test]
fn undo_needs_agreement_and_includes_reply() {
    let mut game = create_lineless_game("C3 D4 E5 F6");
    game.submit_command(BLACK, GameCommand::Propose(Proposal::Undo(None))).unwrap();
    let undo = game.transient_state().proposal.clone().unwrap().proposal;
    assert_eq!(game.submit_command(BLACK, GameCommand::Agree(undo.clone())), Err(CommandError::NoProposal));
    assert_eq!(game.get_state().move_count, 4);
    game.submit_command(WHITE, GameCommand::Agree(undo)).unwrap();
    assert_eq!((game.get_state().move_count, game.get_state().to_move), (2, Colour::Black));
}

#[test]
fn move_expires_pending_proposal() {
    let mut game = create_lineless_game("C3");
    game.submit_command(BLACK, GameCommand::Propose(Proposal::EndNow)).unwrap();
    let events = game.submit_command(WHITE, GameCommand::from_move(Colour::White, Move::Pass)).unwrap();
    assert_matches!(events[..], [GameEvent::Advanced(_), GameEvent::Expired(_)]);
    assert_eq!(game.submit_command(WHITE, GameCommand::Agree(Proposal::EndNow)), Err(CommandError::NoProposal));
}

#[test]
fn dead_mark_change_clears_acceptances() {
    let mut game = create_lineless_game("C3 G7 pass pass");
    game.submit_command(BLACK, GameCommand::AcceptCount(Colour::Black)).unwrap();
    game.submit_command(WHITE, GameCommand::MarkDead { groups: vec![parse_point("C3")], dead: true }).unwrap();
    game.submit_command(WHITE, GameCommand::AcceptCount(Colour::White)).unwrap();
    assert_eq!((game.get_state().phase, game.transient_state().accepted.black), (GamePhase::Marking, false));
}

#[test]
fn resume_by_either_side_clears_dead_marks() {
    let mut game = create_lineless_game("C3 G7 pass pass");
    game.submit_command(WHITE, GameCommand::MarkDead { groups: vec![parse_point("C3")], dead: true }).unwrap();
    game.submit_command(WHITE, GameCommand::Resume).unwrap();
    assert_eq!((game.get_state().phase, game.get_state().to_move), (GamePhase::Playing, Colour::Black));
    play_moves(&mut game, "pass").unwrap();
    assert_eq!((game.get_state().phase, game.get_dead_stones()), (GamePhase::Playing, &[][..]));
}

#[test]
fn mutual_rematch_proposal_swaps_names() {
    let mut game = create_lineless_game("C3");
    game.submit_command(BLACK, GameCommand::Annotate(Annotation::Name(Colour::Black, "North".into()))).unwrap();
    game.submit_command(BLACK, GameCommand::Propose(Proposal::Rematch)).unwrap();
    let events = game.submit_command(WHITE, GameCommand::Propose(Proposal::Rematch)).unwrap();
    assert_eq!(events, [GameEvent::Started { colours_swapped: true }]);
    assert_eq!((game.record().names.white.as_str(), game.get_state().move_count), ("North", 0));
}
