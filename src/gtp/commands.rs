//! The table that maps each GTP command name to its handler.

use super::stream_format::Dialect;
use super::{ArgumentParser, GtpReply, GtpServer};
use crate::tactics::Query;

type CommandHandler = fn(&mut GtpServer, &mut ArgumentParser) -> GtpReply;

const COMMANDS: &[(&str, CommandHandler)] = &[
    ("play", GtpServer::handle_play),
    ("genmove", GtpServer::handle_genmove),
    ("reg_genmove", GtpServer::handle_reg_genmove),
    ("undo", GtpServer::handle_undo),
    ("protocol_version", |_, _| Ok("2".into())),
    ("name", |_, _| Ok("lineless".into())),
    ("version", |_, _| Ok(env!("CARGO_PKG_VERSION").into())),
    ("known_command", |_, arguments| Ok(find_handler(arguments.parse_word("a command's name")?).is_some().to_string())),
    ("list_commands", |_, _| Ok(COMMANDS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("\n"))),
    ("quit", handle_quit),
    ("boardsize", GtpServer::handle_boardsize),
    ("clear_board", GtpServer::handle_clear_board),
    ("komi", GtpServer::handle_komi),
    ("get_komi", |server, _| Ok(format!("{:?}", server.get_game().get_settings().komi))),
    ("fixed_handicap", GtpServer::handle_fixed_handicap),
    ("place_free_handicap", GtpServer::handle_place_free_handicap),
    ("set_free_handicap", GtpServer::handle_set_free_handicap),
    ("time_settings", |server, arguments| server.clock.handle_time_settings(arguments)),
    ("time_left", |server, arguments| server.clock.handle_time_left(arguments)),
    ("showboard", GtpServer::handle_showboard),
    ("is_legal", GtpServer::handle_is_legal),
    ("all_legal", GtpServer::handle_all_legal),
    ("list_stones", GtpServer::handle_list_stones),
    ("captures", |server, arguments| {
        Ok(server.get_game().get_board().prisoners()[arguments.parse_colour()?].to_string())
    }),
    ("worm_stones", GtpServer::handle_worm_stones),
    ("final_score", GtpServer::handle_final_score),
    ("final_status_list", GtpServer::handle_final_status_list),
    ("loadsgf", GtpServer::handle_loadsgf),
    ("printsgf", GtpServer::handle_printsgf),
    ("kgs-time_settings", |server, arguments| server.clock.handle_kgs_time_settings(arguments)),
    ("kgs-genmove_cleanup", GtpServer::handle_genmove_cleanup),
    ("lz-analyze", |server, arguments| server.handle_stream_analysis(arguments, Dialect::LeelaZero)),
    ("kata-analyze", |server, arguments| server.handle_stream_analysis(arguments, Dialect::KataGo)),
    // Any line ends a streaming analysis, so KataGo's command for that has nothing left to do.
    ("stop", |_, _| Ok(String::new())),
    ("lineless-turn", GtpServer::handle_turn),
    ("lineless-result", |server, _| {
        Ok(server.get_game().get_game_result().map(|game_result| game_result.to_sgf_result()).unwrap_or_default())
    }),
    ("lineless-score", GtpServer::handle_score),
    ("lineless-dead", GtpServer::handle_toggle_dead),
    ("lineless-accept", GtpServer::handle_accept),
    ("lineless-decline", GtpServer::handle_decline),
    ("lineless-snap", GtpServer::handle_snap),
    ("lineless-liberty", GtpServer::handle_liberty),
    ("lineless-ghost", GtpServer::handle_ghost),
    ("lineless-capture", GtpServer::handle_capture),
    ("lineless-alive", GtpServer::handle_alive),
    ("lineless-attack", |server, arguments| server.handle_one_stone_query(arguments, Query::Attack)),
    ("lineless-defend", |server, arguments| server.handle_one_stone_query(arguments, Query::Defend)),
    ("lineless-ladder", |server, arguments| server.handle_one_stone_query(arguments, Query::Ladder)),
    ("lineless-connect", |server, arguments| server.handle_two_stone_query(arguments, Query::Connect)),
    ("lineless-cut", |server, arguments| server.handle_two_stone_query(arguments, Query::Cut)),
    ("lineless-analyze", |server, arguments| server.analysis.handle_analyze(&server.session, arguments)),
    ("lineless-owner", |server, arguments| server.analysis.handle_owner(&server.session, arguments)),
    ("lineless-remove", GtpServer::handle_remove),
    ("lineless-save", GtpServer::handle_save),
    ("lineless-load", GtpServer::handle_load),
    ("lineless-notices", |server, _| Ok(server.file.list_warnings().join("\n"))),
    ("lineless-invite", GtpServer::handle_invite),
    ("lineless-new-invite", GtpServer::handle_new_invite),
    ("lineless-watch-invite", GtpServer::handle_watch_invite),
    ("lineless-new-watch-invite", GtpServer::handle_new_watch_invite),
    ("lineless-watchers", GtpServer::handle_watchers),
    ("lineless-path", GtpServer::handle_path),
    ("lineless-chat", GtpServer::handle_chat),
    ("lineless-peer", GtpServer::handle_peer),
    ("lineless-perft", GtpServer::handle_perft),
    ("lineless-position", GtpServer::handle_position),
    ("lineless-solve", GtpServer::handle_solve),
];

pub(super) fn find_handler(name: &str) -> Option<CommandHandler> {
    COMMANDS.iter().find(|(command_name, _)| command_name.eq_ignore_ascii_case(name)).map(|&(_, handler)| handler)
}

fn handle_quit(server: &mut GtpServer, _: &mut ArgumentParser) -> GtpReply {
    server.has_quit = true;
    Ok(String::new())
}
