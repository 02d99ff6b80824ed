//! Tests of the played line, its variations, and local edits.

use super::*;
use crate::record::{MistakeAnnotation, PositionEvaluation};
use crate::rules::Stone;

fn create_finished_game() -> (Game, NodeId) {
    let mut game = create_lineless_game("C3 D4 E5");
    submit_command(&mut game, GameCommand::Resign(Colour::White)).unwrap();
    let end = game.head().get_node();
    (game, end)
}

#[test]
fn variation_does_not_replace_played_line() {
    let (mut game, end) = create_finished_game();
    submit_proposal(&mut game, Proposal::GoTo(NodeId(2)));
    submit_proposal(&mut game, Proposal::Undo(None));
    play_moves(&mut game, "G7 G3").unwrap();
    submit_command(&mut game, GameCommand::Resign(Colour::Black)).unwrap();
    let record = game.record();
    assert_eq!(
        (record.get_played_tip(), record.find_main_line_end(), record.get_sgf_result()),
        (end, end, Some("B+R".into()))
    );
    submit_proposal(&mut game, Proposal::GoTo(end));
    assert!(!game.record().is_in_variation());
}

#[test]
fn promote_and_delete_update_played_line() {
    let (mut game, end) = create_finished_game();
    submit_proposal(&mut game, Proposal::GoTo(NodeId(1)));
    play_moves(&mut game, "G7").unwrap();
    let mut promoted = game.clone();
    let head = game.head().get_node();
    submit_command(&mut promoted, GameCommand::Annotate(Annotation::Promote(head))).unwrap();
    assert_eq!((promoted.record().get_played_tip(), promoted.record().get_sgf_result()), (head, None));
    submit_command(&mut game, GameCommand::Annotate(Annotation::Delete(end))).unwrap();
    assert_eq!((game.record().get_played_tip(), game.head().get_node()), (NodeId(3), head));
}

#[test]
fn agreed_go_to_changes_played_line() {
    let (mut game, _) = create_finished_game();
    for colour in Colour::BOTH {
        game.submit_command(Actor::Player(colour), GameCommand::Propose(Proposal::GoTo(NodeId(1)))).unwrap();
    }
    assert_eq!(game.record().get_played_tip(), NodeId(1));
}

#[test]
fn add_variation_accepts_consecutive_moves_of_one_colour() {
    let mut game = create_lineless_game("C3");
    let head = game.head().get_node();
    let black = |text| (Colour::Black, Move::Place(parse_point(text)));
    let before = game.record().clone();
    assert!(game.add_variation(head, &[black("E5"), black("E5")]).is_err());
    assert_eq!(*game.record(), before);
    let variation_end = game.add_variation(head, &[black("E5"), black("G5")]).unwrap();
    play_moves(&mut game, "G7").unwrap();
    assert_eq!((game.record()[variation_end].depth(), game.record().find_main_line_end()), (3, game.head().get_node()));
}

#[test]
fn coloured_ghost_overlaps_only_uncoloured_ghosts_and_survives_undo() {
    let mut game = create_lineless_game("C3");
    submit_command(&mut game, GameCommand::Ghosts { node: None, edit: GhostEdit::Add(vec![parse_point("E5")]) })
        .unwrap();
    let ghost = Stone::new(Colour::White, parse_point("4.9,4.5"));
    let add = || LocalEdit::ColouredGhosts { node: None, edit: ColouredGhostEdit::Add(ghost) };
    game.apply_local_edit(add()).unwrap();
    assert_eq!(game.apply_local_edit(add()), Err(CommandError::GhostOverlap));
    submit_proposal(&mut game, Proposal::Undo(None));
    assert_eq!(
        (game.list_ghosts(), game.record().compute_coloured_ghosts(Record::ROOT)),
        (vec![parse_point("E5")], vec![ghost])
    );
}

#[test]
fn findings_are_replaced_and_cleared_by_komi_change() {
    let (mut game, end) = create_finished_game();
    let finding = MistakeAnnotation { loss: 5.0, better_line: vec![Move::Pass], explanation: None };
    let has_findings = |game: &Game| [1, 2].map(|id| game.record()[NodeId(id)].get_annotations().mistake.is_some());
    for id in [1, 2] {
        game.apply_local_edit(LocalEdit::Findings { end, findings: vec![(NodeId(id), finding.clone())] }).unwrap();
    }
    assert_eq!(has_findings(&game), [false, true]);
    let invalid = PositionEvaluation { lead: f32::NAN, win_rate: 0.5, visit_count: 1, best_move: None };
    assert!(game.apply_local_edit(LocalEdit::Evaluation(end, invalid)).is_err());
    submit_command(&mut game, GameCommand::Annotate(Annotation::Komi(0.5))).unwrap();
    assert_eq!(has_findings(&game), [false, false]);
}
