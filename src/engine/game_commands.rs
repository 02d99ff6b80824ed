//! Converts a game to the commands that reproduce it in an engine.

use super::EngineClock;
use crate::game::{Game, Replay};
use crate::record::NodeStep;
use crate::rules::{Colour, GoRules, Move, Rules, Stone, Surface, notation, othello};

pub(super) const SET_RULES_COMMAND: &str = "kata-set-rules";

#[derive(Clone, Debug)]
pub struct GameCommands {
    pub(super) rules: Rules,
    pub(super) surface: Surface,
    pub(super) size: usize,
    /// The GTP commands: size, rules and komi, the position after the last edit, and then each move, so that the engine tracks
    /// ko.
    pub(super) lines: Vec<String>,
    /// The same stones in the same order, for the Gomocup protocol.
    pub(super) stones: Vec<Stone>,
    pub(super) clock: EngineClock,
}

impl GameCommands {
    pub fn from_game(game: &Game) -> Self {
        let record = game.record();
        let settings = game.get_settings();
        let description = settings.rules.get_description();
        let surface = description.surface;
        let size = settings.size;
        let lines = vec![format!("boardsize {size}")];
        let mut commands =
            Self { rules: settings.rules, surface, size, lines, stones: Vec::new(), clock: EngineClock::default() };
        commands.lines.push("clear_board".into());
        if let Rules::Go(rules) = settings.rules {
            commands.lines.push(format!("{SET_RULES_COMMAND} {}", get_katago_rules(rules)));
        }
        commands.lines.extend(description.is_go.then(|| format!("komi {}", settings.komi)));

        let path = game.head().path();
        let is_edit = |step: &NodeStep| matches!(step, NodeStep::Setup { .. });
        let last_edit_depth = path.iter().rposition(|&(node, _)| is_edit(record[node].step()));
        if let Some(depth) = last_edit_depth {
            let start = Replay::from_node(record, path[depth].0);
            commands.stones = start.board().list_stones();
            commands.push_setup_commands(&start, (description.starting_stones)(size), settings.handicap);
        }
        let steps = path[last_edit_depth.unwrap_or(0)..].iter().map(|&(node, _)| record[node].step());
        let mut moves: Vec<_> = steps.filter_map(NodeStep::get_move).collect();
        if settings.free_handicap
            && commands.stones.is_empty()
            && let Some(stones) = find_free_handicap(&moves, settings.handicap)
        {
            moves.drain(..stones.len());
            commands.push_handicap_command(&stones);
            commands.stones = stones;
        }
        for (colour, played_move) in moves {
            commands.lines.push(commands.format_play_command(colour, played_move));
            if let Move::Place(position) = played_move {
                commands.stones.push(Stone::new(colour, position));
            }
        }
        commands
    }

    pub fn with_clock(self, clock: EngineClock) -> Self {
        Self { clock, ..self }
    }

    pub(super) fn format_play_command(&self, colour: Colour, played_move: Move) -> String {
        format!("play {} {}", colour.to_lowercase_name(), notation::format_move(self.surface, self.size, played_move))
    }

    /// Returns whether an error response to `line` is ignored. Time commands are optional in GTP, an old KataGo network
    /// supports only some rules, `protocol_version` only detects the protocol, and some Othello engines pass
    /// automatically.
    pub(super) fn is_optional_command(&self, line: &str) -> bool {
        line.starts_with("time_")
            || line.starts_with(SET_RULES_COMMAND)
            || line == "protocol_version"
            || (self.surface == Surface::Felt && line.ends_with(" pass"))
    }

    fn push_setup_commands(&mut self, start: &Replay, default_stones: Vec<Stone>, handicap: usize) {
        let stones = start.board().list_stones();
        let to_move = start.get_state().to_move;
        let added: Vec<_> = stones.iter().copied().filter(|stone| !default_stones.contains(stone)).collect();
        let is_default = added.is_empty() && stones.len() == default_stones.len();
        if self.surface == Surface::Felt && !(is_default && to_move == Colour::Black) {
            self.lines.push(format!(
                "lineless-position {} {}",
                othello::format_board(&**start.board()),
                to_move.to_lowercase_name()
            ));
        } else if handicap >= 2 && added.len() == handicap && added.iter().all(|stone| stone.colour == Colour::Black) {
            self.push_handicap_command(&added);
        } else {
            let play_commands: Vec<_> =
                added.iter().map(|stone| self.format_play_command(stone.colour, Move::Place(stone.at))).collect();
            self.lines.extend(play_commands);
        }
    }

    fn push_handicap_command(&mut self, stones: &[Stone]) {
        let vertices: Vec<_> =
            stones.iter().map(|stone| notation::format_point(self.surface, self.size, stone.at)).collect();
        self.lines.push(format!("set_free_handicap {}", vertices.join(" ")));
    }
}

/// Returns the handicap stones if the first `handicap` of `moves` all place a black stone.
fn find_free_handicap(moves: &[(Colour, Move)], handicap: usize) -> Option<Vec<Stone>> {
    let to_black_stone = |&(colour, played_move): &(Colour, Move)| match (colour, played_move) {
        (Colour::Black, Move::Place(centre)) => Some(Stone::new(colour, centre)),
        _ => None,
    };
    moves.get(..handicap).filter(|_| handicap >= 2)?.iter().map(to_black_stone).collect()
}

/// Returns the argument of `kata-set-rules` for `rules`. It sets the ko rule and forbids suicide as the referee does.
fn get_katago_rules(rules: GoRules) -> &'static str {
    match rules {
        GoRules::Classic => r#"{"ko":"POSITIONAL","scoring":"TERRITORY","tax":"NONE","suicide":false}"#,
        GoRules::Japanese => "japanese",
        GoRules::Chinese => "chinese-ogs",
        GoRules::Aga => "aga",
        GoRules::NewZealand => r#"{"ko":"SITUATIONAL","scoring":"AREA","tax":"NONE","suicide":false}"#,
    }
}
