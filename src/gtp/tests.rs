//! Tests of the GTP server, as scripts of commands and expected replies.

use super::*;
use crate::record::GameSettings;
use crate::rules::{GoRules, Rules};
use crate::session::{BotPacing, SessionOptions};

fn create_server(rules: Rules) -> GtpServer {
    let size = rules.get_default_size().min(9);
    let options = SessionOptions {
        pacing: BotPacing::OnRequest,
        max_think_time: Some(Duration::from_millis(20)),
        ..SessionOptions::default()
    };
    GtpServer::new(Session::new(Game::new(GameSettings { size, ..GameSettings::new(rules) }).unwrap(), options))
}

fn create_go_server() -> GtpServer {
    create_server(Rules::Go(GoRules::Chinese))
}

fn send_input(server: &mut GtpServer, input: &[u8]) -> String {
    let mut output = Vec::new();
    server.serve_offline(input, &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

/// Runs each line of `script` as `command -> expected reply`. A trailing `...` matches a prefix, and a line without
/// `->` expects an empty success reply.
#[track_caller]
fn assert_dialogue(server: &mut GtpServer, script: &str) {
    for line in script.lines().filter(|line| !line.trim().is_empty()) {
        let (command, expected) = line.split_once("->").unwrap_or((line, "="));
        let answer = send_input(server, command.as_bytes()).trim_end().replace('\n', " / ");
        match expected.trim().strip_suffix("...") {
            Some(prefix) => assert!(answer.starts_with(prefix), "`{command}` answered `{answer}`"),
            None => assert_eq!(answer, expected.trim(), "`{command}`"),
        }
    }
}

#[test]
fn parser_handles_ids_comments_tabs_and_empty_lines() {
    let answers = send_input(&mut create_go_server(), b"\n# note\n7\tname # why\r\n8 nonsense\n\xff\xfe\nquit\nname\n");
    assert_eq!(answers, "=7 lineless\n\n?8 unknown command\n\n? unknown command\n\n= \n\n");
}

#[test]
fn oversized_line_gets_one_error_and_server_continues() {
    let input = [&vec![b'a'; 3 * framing::MAX_LINE_BYTES][..], b"\nprotocol_version\n"].concat();
    assert_eq!(send_input(&mut create_go_server(), &input), "? a line may be at most 1048576 bytes long\n\n= 2\n\n");
}

#[test]
fn write_reply_removes_blank_lines_and_control_characters() {
    let mut output = Vec::new();
    framing::write_reply(&mut output, "", &Ok("a\n\n\r\n= b\x1b[2J".into())).unwrap();
    assert_eq!(output, b"= a\n= b [2J\n\n");
}

#[test]
fn every_command_replies_once_to_invalid_arguments() {
    for kind in crate::rules::GameKind::ALL {
        let names = send_input(&mut create_go_server(), b"list_commands");
        let touches_files = |name: &&str| ["quit", "printsgf", "lineless-save"].contains(name);
        for name in names[2..].split_whitespace().filter(|name| !touches_files(name)) {
            for arguments in
                ["", "black", "w Z99", "-1 -1 -1", "1e308,1e308 left", "NaN", "add 0,0", "99999999999999999999"]
            {
                let answer =
                    send_input(&mut create_server(kind.get_default_rules()), format!("{name} {arguments}").as_bytes());
                assert_eq!(answer.matches("\n\n").count(), 1, "{name} {arguments}: {answer}");
            }
        }
    }
}

#[test]
fn illegal_move_reports_cause_on_second_line() {
    assert_dialogue(
        &mut create_server(Rules::Lineless),
        "play b 2.25,2.75
         play w 2.5,2.5 -> ? illegal move / that would overlap...
         play w 0.1,4 -> ? illegal move / that is off the board...
         play w nan,1 -> ? syntax error...
         play b D4
         list_stones black -> = 3.5,3.5 2.25,2.75",
    );
}

#[test]
fn boardsize_and_clear_board_preserve_rules_and_komi() {
    assert_dialogue(
        &mut create_go_server(),
        "komi -3
         boardsize 53 -> ? unacceptable size...
         boardsize 2
         play b A1
         all_legal white -> = A2 B2 B1
         showboard -> = Go 2 x 2, chinese /    A B /  2 . . /  1 X . /...
         clear_board
         get_komi -> = -3.0
         komi inf -> ? a komi of inf...
         undo -> ? cannot undo...",
    );
}

#[test]
fn handicap_requires_empty_board_and_sets_white_to_move() {
    assert_dialogue(
        &mut create_go_server(),
        "fixed_handicap 10 -> ? invalid number of stones...
         set_free_handicap C3 C3 -> ? bad vertex list...
         fixed_handicap 3 -> = C7 G7 C3
         lineless-turn -> = white
         set_free_handicap A1 B2 -> ? board not empty
         boardsize 5
         fixed_handicap 2 -> ? invalid number of stones / this board has no fixed handicap...",
    );
    let placed = send_input(&mut create_go_server(), b"place_free_handicap 20");
    assert_eq!(placed.split_whitespace().skip(1).collect::<std::collections::HashSet<_>>().len(), 20);
}

#[test]
fn geometry_commands_return_lineless_coordinates() {
    assert_dialogue(
        &mut create_server(Rules::Lineless),
        "play w E5
         lineless-snap 8,4.5 E5 -> = 5.5,4.5
         lineless-snap 3,3 left bottom -> = 0.5,0.5
         lineless-snap 3,3 B2 -> ? there is no stone or ghost...
         play b D5
         play b F5
         play b E6
         lineless-liberty E5 -> = 4.5,3.5
         lineless-alive E5 -> = unknown
         lineless-ghost add E4
         lineless-ghost list -> = 4.5,3.5
         play b E4
         captures black -> = 1
         lineless-ghost list",
    );
}

#[test]
fn dead_groups_are_marked_and_scored_after_two_passes() {
    assert_dialogue(
        &mut create_server(Rules::Lineless),
        "play b C5
         play w G5
         lineless-dead G5 -> ? dead groups are marked after two passes
         play b pass
         play w pass
         lineless-score -> = W+7
         lineless-dead G5
         final_status_list dead -> = 6.5,4.5
         final_status_list alive -> = 2.5,4.5
         final_status_list seki
         lineless-accept
         final_score -> = B+74
         play b A1 -> ? illegal move / the game is over...",
    );
}

#[test]
fn reported_forced_pass_is_undone_separately() {
    let mut othello = create_server(Rules::Othello);
    assert_dialogue(
        &mut othello,
        "play b d3\nplay w c3\nplay b b3\nplay w b2\nplay b f5\nplay w a3\nplay b a1\nplay w c1",
    );
    assert_dialogue(
        &mut othello,
        "lineless-turn -> = white
         genmove black -> = pass
         all_legal white -> = e3 f6
         undo
         is_legal white c1 -> = 0
         undo
         is_legal white c1 -> = 1
         genmove black -> ? it is White's turn",
    );
}

#[test]
fn genmove_plays_returned_move() {
    let mut server = create_go_server();
    let reply = send_input(&mut server, b"genmove white");
    assert_eq!(send_input(&mut server, b"list_stones white"), reply);
}

#[test]
fn othello_commands_run_perft_setup_and_solver() {
    let cells = format!("XO-{}", "-".repeat(61));
    assert_dialogue(
        &mut create_server(Rules::Othello),
        &format!(
            "lineless-perft 4 -> = 244
             lineless-perft 40 -> ? the depth may be at most...
             lineless-solve -> ? at most 36 squares...
             lineless-position {cells} white
             lineless-turn -> = black
             lineless-position XO-{} black
             lineless-solve -> = c1 64",
            "X".repeat(61)
        ),
    );
}

#[test]
fn loadsgf_accepts_path_with_spaces_and_move_number() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("club night.sgf");
    assert_dialogue(
        &mut create_go_server(),
        &format!(
            "play b C3
             play w G7
             play b E5
             printsgf {0}
             loadsgf {0} 2 -> = white
             list_stones black -> = C3
             loadsgf {0}x -> ? cannot load file...
             lineless-load {0}
             list_stones black -> = E5 C3",
            path.display()
        ),
    );
}

#[test]
fn save_commands_refuse_file_that_changed_after_load() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("game.sgf");
    let name = path.display();
    let mut server = create_go_server();
    assert_dialogue(
        &mut server,
        &format!("printsgf {name}\n loadsgf {name} -> = black\n play b C3\n lineless-save {name}"),
    );
    std::fs::write(&path, "(;SZ[9];B[ee])").unwrap();
    let expected_error = format!("? {name} changed after it was opened or last saved...");
    assert_dialogue(
        &mut server,
        &format!("printsgf {name} -> {expected_error}\n lineless-save {name} -> {expected_error}"),
    );
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "(;SZ[9];B[ee])");
    assert_dialogue(&mut server, &format!("loadsgf {name} -> = white\n printsgf {name}"));
}

#[test]
fn partial_load_warns_and_prevents_overwrite() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("cut.sgf");
    std::fs::write(&path, "(;SZ[9];B[aa](;W[bb])(;W[aa]))").unwrap();
    let path = path.display();
    let warning = "= A variation was cut off...";
    let expected_error = format!("? {path} contains several games or unread data...");
    let script = format!(
        "lineless-notices
        lineless-load {path} -> {warning}
        loadsgf {path} -> = black
        lineless-notices -> {warning}
        lineless-save {path} -> {expected_error}
        printsgf {path} -> {expected_error}
        printsgf {path}.sgf"
    );
    assert_dialogue(&mut create_go_server(), &script);
}

#[test]
fn reg_genmove_returns_legal_move_without_playing() {
    let mut server = create_go_server();
    assert_dialogue(&mut server, "play b E5");
    let answer = send_input(&mut server, b"reg_genmove white");
    let vertex = answer.trim_start_matches('=').trim();
    assert_dialogue(
        &mut server,
        &format!("list_stones white\nlineless-turn -> = white\nis_legal white {vertex} -> = 1"),
    );
}

#[cfg(unix)]
#[test]
fn undo_and_play_cancel_genmove_resignation() {
    let mut server = create_go_server();
    let resigner = r#"gtp:sh -c 'while read -r line; do case $line in genmove*) printf "= resign\n\n";; *) printf "=\n\n";; esac; done'"#;
    server.session.set_seat(crate::rules::Colour::Black, resigner.parse().unwrap());
    let script = "play b E5\nplay w C3\ngenmove b -> = resign\nlineless-result -> = W+R\nundo\nlist_stones white
        list_stones black -> = E5\nplay w D4\ngenmove b -> = resign\nplay b F6\nlineless-result
        play w resign\nundo\nworm_stones F6 -> = F6";
    assert_dialogue(&mut server, script);
}

#[test]
fn loadsgf_uses_default_rules_unless_file_specifies_rules() {
    let directory = tempfile::tempdir().unwrap();
    let chinese = Rules::Go(GoRules::Chinese);
    let mut server = create_go_server();
    let path = directory.path().join("game.sgf");
    server.file = load_save::FileContext::new(None, None, Some(chinese));
    for (header, rules) in [("", chinese), ("RU[AGA]", Rules::Go(GoRules::Aga))] {
        std::fs::write(&path, format!("(;SZ[9]{header};B[ee])")).unwrap();
        assert_dialogue(&mut server, &format!("loadsgf {} -> = white", path.display()));
        assert_eq!(server.get_game().get_settings().rules, rules);
    }
}

#[test]
fn analyze_and_owner_report_from_black_perspective() {
    let options = SessionOptions { pacing: BotPacing::OnRequest, visit_limit: Some(12), ..SessionOptions::default() };
    let game = Game::new(GameSettings { size: 7, komi: 0.0, ..GameSettings::new(Rules::Lineless) }).unwrap();
    let mut server = GtpServer::new(Session::new(game, options));
    let parse_number = |text: &str| text.trim_matches(['=', ' ', '\n']).parse::<f64>().unwrap();
    for (wall, other, sign) in [("black", "white", 1.0), ("white", "black", -1.0)] {
        assert_dialogue(&mut server, "clear_board");
        for row in 1..=7 {
            assert_dialogue(&mut server, &format!("play {wall} E{row}\nplay {other} F{row}"));
        }
        assert_dialogue(&mut server, &format!("play {wall} B2\nplay {wall} B6"));
        assert!(sign * parse_number(&send_input(&mut server, b"lineless-owner C4")) > 0.5);
        let json = send_input(&mut server, b"lineless-analyze");
        let collect_values = |key: &str| -> Vec<_> {
            json.split(key).skip(1).map(|rest| parse_number(rest.split(',').next().unwrap())).collect()
        };
        assert!(json.starts_with(r#"= {"winrate":"#) && json.ends_with("\"]}]}\n\n"), "{json}");
        assert!(
            sign * collect_values(r#""lead":"#)[0] > 10.0 && sign * (collect_values(r#""winrate":"#)[0] - 0.5) > 0.2,
            "{json}"
        );
        assert_eq!(collect_values(r#""visits":"#).iter().sum::<f64>(), 12.0);
    }
    assert_dialogue(&mut server, "lineless-owner 9,1 -> ? that point is off the board");
}

#[test]
fn tactics_commands_report_certainty_sequence_and_seki() {
    let mut server = create_go_server();
    server.session = Session::new(
        server.get_game().clone(),
        // Every search below is exhaustive, so it ends by itself, long before this time limit.
        SessionOptions {
            pacing: BotPacing::OnRequest,
            max_think_time: Some(Duration::from_hours(1)),
            ..SessionOptions::default()
        },
    );
    let stones = [("white", "A2 B2 C2 D2 E2 F2 F1"), ("black", "A3 B3 C3 D3 E3 F3 G3 G2 G1 B1 C1 D1")];
    for (colour, vertices) in stones {
        for vertex in vertices.split(' ') {
            assert_dialogue(&mut server, &format!("play {colour} {vertex}"));
        }
    }
    assert_dialogue(
        &mut server,
        "lineless-attack A2 -> = no read
         lineless-defend A2 -> = yes read pass
         lineless-cut A2 F1 -> = no proved
         lineless-connect A2 A3 -> ? those stones differ in colour...
         lineless-attack J9 -> ? ...
         play white E1
         lineless-attack A2 -> = yes proved A1
         undo
         play white pass
         play black pass
         lineless-accept
         final_status_list seki -> = B1 C1 D1 / A2 B2 C2 D2 E2 F2 F1",
    );
}

#[test]
fn move_time_limit_accounts_for_overtime() {
    for (script, expected_seconds) in [
        ("time_settings 60 30 1", Some(16.5)),
        ("time_settings 60 30 1\ntime_left b 0 0", Some(15.0)),
        ("time_settings 60 30 1\ntime_left b 10 1", Some(5.0)),
        ("time_settings 60 30 1\ntime_left b 10 1\nclear_board", Some(16.5)),
        ("time_settings 0 300 25\ntime_left b 40 5", Some(4.0)),
        ("time_settings 200 4 1\ntime_left b 204 1", Some(7.0)),
        ("time_settings 400 0 0\ntime_left b 200 1", Some(5.0)),
        ("time_left b 1230 1", Some(45.0)),
        ("time_settings 0 1 0", None),
        ("kgs-time_settings absolute 400", Some(10.0)),
        ("kgs-time_settings canadian 0 300 25", Some(6.0)),
        ("kgs-time_settings byoyomi 400 30 5\ntime_left b 40 0", Some(16.0)),
        ("kgs-time_settings byoyomi 400 30 5\ntime_left b 30 5", Some(15.0)),
        ("time_left b 5 0\nkgs-time_settings none\nkgs-time_settings fischer 1 1 -> ? syntax error...", None),
    ] {
        let mut server = create_go_server();
        assert_dialogue(&mut server, script);
        let limit = server.clock.get_move_time_limit(crate::rules::Colour::Black);
        assert_eq!(limit, expected_seconds.map(Duration::from_secs_f64), "{script}");
    }
}

#[test]
fn analysis_streams_until_next_line() {
    for rules in [Rules::Go(GoRules::Chinese), Rules::Lineless] {
        let (input, mut commands) = io::pipe().unwrap();
        let (replies, output) = io::pipe().unwrap();
        let server = std::thread::spawn(move || create_server(rules).serve_offline(io::BufReader::new(input), output));
        let mut lines = io::BufReader::new(replies).lines().map(Result::unwrap);
        for (command, interruption) in [("lz-analyze", ""), ("kata-analyze", "# comment")] {
            writeln!(commands, "7 {command} white 1").unwrap();
            assert_eq!(lines.next().unwrap(), "=7");
            assert!(lines.by_ref().take(2).all(|line| line.starts_with("info move ")));
            writeln!(commands, "{interruption}").unwrap();
            assert_eq!(lines.find(|line| !line.starts_with("info move ")).unwrap(), "");
        }
        writeln!(commands, "lz-analyze 100000\nlist_stones white\nquit").unwrap();
        assert_eq!(lines.collect::<Vec<_>>(), ["=", "", "= ", "", "= ", ""]);
        server.join().unwrap().unwrap();
    }
}

/// Black's seat always passes, so every stone that it plays is chosen by the cleanup.
#[cfg(unix)]
#[test]
fn genmove_cleanup_captures_dead_stones_before_passing() {
    for rules in [Rules::Go(GoRules::Chinese), Rules::Lineless] {
        let mut server = create_server(rules);
        let passer = r#"gtp:sh -c 'while read -r line; do case $line in genmove*) printf "= pass\n\n";; *) printf "=\n\n";; esac; done'"#;
        server.session.set_seat(crate::rules::Colour::Black, passer.parse().unwrap());
        assert_dialogue(&mut server, "boardsize 5\nplay b C1\nplay b C2\nplay b C3\nplay b C4\nplay b C5\nplay w A1");
        for _ in 0..2 {
            assert_dialogue(&mut server, "play w pass\nplay b pass\nlineless-dead A1");
            assert_ne!(send_input(&mut server, b"kgs-genmove_cleanup b"), "= pass\n\n");
            if server.get_game().get_board().prisoners().black == 1 {
                break;
            }
        }
        assert_dialogue(&mut server, "captures black -> = 1\nkgs-genmove_cleanup b -> = pass");
    }
}
