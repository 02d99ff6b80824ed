//! Tests of undo, redo and variations.

use super::*;
use crate::rules::{GoRules, GomokuRules, IllegalMove};

fn add_ghost(game: &mut Game, text: &str) {
    submit_command(game, GameCommand::Ghosts { node: None, edit: GhostEdit::Add(vec![parse_point(text)]) }).unwrap();
}

#[test]
fn undo_restores_ko_ban_and_prisoners() {
    for rules in [Rules::Lineless, Rules::Go(GoRules::Japanese)] {
        let mut game = create_game(create_9x9_settings(rules), &format!("{KO_MOVES} J1"));
        submit_proposal(&mut game, Proposal::Undo(None));
        assert_eq!(play_moves(&mut game, "E5"), Err(IllegalMove::Ko.into()));
        submit_proposal(&mut game, Proposal::Undo(None));
        play_moves(&mut game, "F5").unwrap();
        assert_eq!(game.get_board().prisoners().black, 1);
    }
}

#[test]
fn redo_follows_undone_line() {
    let mut game = create_lineless_game("C3 D4");
    submit_proposal(&mut game, Proposal::GoTo(Record::ROOT));
    play_moves(&mut game, "E5 F6").unwrap();
    let end = game.head().get_node();
    [Proposal::Undo(None), Proposal::Undo(None), Proposal::Redo(None), Proposal::Redo(None)]
        .into_iter()
        .for_each(|step| submit_proposal(&mut game, step));
    assert_eq!(game.head().get_node(), end);
    assert_eq!(submit_command(&mut game, GameCommand::Propose(Proposal::Redo(None))), Err(CommandError::NothingToRedo));
}

#[test]
fn move_is_main_line_after_undo_and_variation_after_go_to() {
    let mut game = create_lineless_game("C3 D4");
    submit_proposal(&mut game, Proposal::Undo(None));
    play_moves(&mut game, "E5").unwrap();
    let main = game.head().get_node();
    submit_proposal(&mut game, Proposal::GoTo(Record::ROOT));
    play_moves(&mut game, "G7").unwrap();
    assert_eq!((game.record().find_main_line_end(), game.record().node_count()), (main, 5));
}

#[test]
fn undo_includes_automatic_steps() {
    let mut gomoku =
        create_game(create_9x9_settings(Rules::Gomoku(GomokuRules::Freestyle)), "A1 A2 B1 B2 C1 C2 D1 D2 E1");
    submit_proposal(&mut gomoku, Proposal::Undo(None));
    assert_eq!((gomoku.get_state().phase, gomoku.get_state().move_count), (GamePhase::Playing, 8));
    submit_proposal(&mut gomoku, Proposal::Redo(None));
    assert_eq!(gomoku.get_state().phase, GamePhase::Over);

    let mut othello = create_game(GameSettings::new(Rules::Othello), "d3 c3 b3 b2 f5 a3 a1 c1");
    submit_proposal(&mut othello, Proposal::Undo(None));
    assert_eq!((othello.get_state().to_move, othello.get_state().move_count), (Colour::White, 7));
}

#[test]
fn undo_preserves_ghosts_and_restores_displaced_ghost() {
    let mut game = create_lineless_game("");
    add_ghost(&mut game, "E5");
    play_moves(&mut game, "4.9,4.5").unwrap();
    add_ghost(&mut game, "C3");
    assert_eq!(game.list_ghosts(), [parse_point("C3")]);
    submit_proposal(&mut game, Proposal::Undo(None));
    assert_eq!(game.list_ghosts(), [parse_point("C3"), parse_point("E5")]);
    submit_proposal(&mut game, Proposal::Redo(None));
    assert_eq!(game.list_ghosts(), [parse_point("C3")]);
}

#[test]
fn deleting_current_variation_moves_head_and_changes_epoch() {
    let mut game = create_lineless_game("C3 D4 E5");
    let second = game.head().path()[2].0;
    let epoch = game.epoch();
    submit_command(&mut game, GameCommand::Annotate(Annotation::Delete(second))).unwrap();
    assert_eq!((game.get_board().list_stones().len(), game.record().node_count()), (1, 2));
    assert_ne!(game.epoch(), epoch);
    assert_eq!(
        submit_command(&mut game, GameCommand::Annotate(Annotation::Delete(Record::ROOT))),
        Err(CommandError::DeleteRoot)
    );
}

fn generate_random_command(game: &Game, rng: &mut fastrand::Rng) -> GameCommand {
    let size = game.get_settings().size;
    let point = Point::lattice(rng.usize(..size), rng.usize(..size));
    let node = NodeId(rng.u32(..game.record().node_count() as u32 + 1));
    let colour = Colour::BOTH[rng.usize(..2)];
    match rng.u8(..40) {
        0..4 => GameCommand::from_move(game.get_state().to_move, Move::Pass),
        4 => GameCommand::Propose(Proposal::Undo(rng.bool().then_some(colour))),
        5 => GameCommand::Propose(Proposal::Redo(rng.bool().then_some(colour))),
        6 => GameCommand::Propose(Proposal::GoTo(node)),
        7 => GameCommand::Propose(Proposal::FreeBoard),
        8..11 => GameCommand::Propose(Proposal::Continue(colour)),
        11 => GameCommand::Edit(BoardEdit::RemoveGroup(point)),
        12 => GameCommand::MarkDead { groups: vec![point], dead: true },
        13 => GameCommand::AcceptCount(colour),
        14 => GameCommand::Resume,
        15 => GameCommand::Ghosts { node: Some(node), edit: GhostEdit::Add(vec![point]) },
        16 if rng.u8(..4) == 0 => GameCommand::Annotate(Annotation::Delete(node)),
        17 => GameCommand::Annotate(Annotation::Promote(node)),
        _ => GameCommand::from_move(game.get_state().to_move, Move::Place(point)),
    }
}

#[test]
fn random_commands_keep_record_valid_and_head_consistent() {
    let mut rng = fastrand::Rng::with_seed(1);
    for kind in crate::rules::GameKind::ALL.repeat(8) {
        let size = (*kind.get_description().sizes.start()).max(4);
        let mut game = Game::new(GameSettings { size, ..GameSettings::new(kind.get_default_rules()) }).unwrap();
        for _ in 0..200 {
            let command = generate_random_command(&game, &mut rng);
            let before = game.record().clone();
            if submit_command(&mut game, command.clone()).is_err() {
                assert_eq!(*game.record(), before, "{command:?}");
            }
            let fresh = Replay::from_node(game.record(), game.record().head());
            assert_eq!(
                (fresh.get_state(), fresh.board().list_stones()),
                (game.get_state(), game.get_board().list_stones())
            );
            assert!(game.list_ghosts().iter().all(|&ghost| game.get_board().check_placement(ghost).is_ok()));
        }
        assert_eq!(game.record().validate(), Ok(()));
    }
}
