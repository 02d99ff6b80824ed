//! Tests of the command line's flags, errors and subcommands.

use std::fs;

use tempfile::tempdir;

use super::{assert_fails_with, run_program};

#[test]
fn invalid_arguments_print_one_line_with_cause() {
    let directory = tempdir().unwrap();
    for (arguments, cause) in [
        ("gtp --sise 9", "--size"),
        ("gtp --size 53", "from 2 to 52"),
        ("gtp --game pente --size 8", "odd"),
        ("gtp --game chess", "othello"),
        ("gtp --game go --rules renju", "japanese"),
        ("gtp --komi NaN", "komi"),
        ("gtp --game othello --komi 3", "no komi"),
        ("gtp --handicap 10", "at most 9"),
        ("gtp --black bot:5", "bot:1 to bot:4"),
        ("gtp --white gtp:", "empty"),
        ("gtp --clock 10", "10m"),
        ("gtp --clock 0s", "time control"),
        ("gtp missing.ron", "missing.ron"),
        ("gtp missing.ron --size 9", "its own"),
        ("convert a.ron", "<OUT>"),
        ("convert a.ron b.doc", "b.doc"),
        ("match --games 2 --black bot:1", "--white"),
        ("match --games 0", "--games"),
        ("tui", "terminal"),
    ] {
        assert_fails_with(&run_program(&directory, &arguments.split(' ').collect::<Vec<_>>()), cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn missing_display_error_suggests_other_frontends() {
    let output = run_program(&tempdir().unwrap(), &[]);
    for word in ["display", "lineless tui", "lineless gtp"] {
        assert_fails_with(&output, word);
    }
}

#[test]
fn parser_accepts_negative_komi_and_rules_without_game() {
    let output = run_program(&tempdir().unwrap(), &["gtp", "--rules", "aga", "--komi", "-3"]);
    assert!(output.succeeded, "{}", output.stderr);
}

#[test]
fn help_and_man_page_cover_every_subcommand() {
    let directory = tempdir().unwrap();
    let manual = run_program(&directory, &["man"]).stdout;
    let help = run_program(&directory, &["--help"]).stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let modes: Vec<_> =
        listed.map_while(|line| line.split_whitespace().next()).filter(|&mode| mode != "help").collect();
    assert!(help.contains("Example") && modes.contains(&"convert"), "{help}");
    for mode in &modes {
        assert!(run_program(&directory, &[mode, "--help"]).stdout.contains("Example"), "{mode}");
        assert!(manual.contains(&format!("LINELESS {}", mode.to_uppercase())), "{mode}");
    }
    assert_eq!(manual.matches("Example").count(), 1 + modes.len());
    assert!(run_program(&directory, &["completions", "bash"]).stdout.contains("--handicap"));
}

#[test]
fn seeded_match_is_reproducible_and_reuses_openings() {
    let directory = tempdir().unwrap();
    let arguments = "match --game othello --black bot:2 --white random --games 2 --seed 5 --out games";
    let arguments: Vec<_> = arguments.split(' ').collect();
    let output = run_program(&directory, &arguments);
    let counts: Vec<u32> =
        output.stdout.lines().last().unwrap().split(' ').filter_map(|word| word.parse().ok()).collect();
    assert_eq!((counts.len(), counts.iter().sum()), (3, 2), "{}{}", output.stdout, output.stderr);

    let transcript = |name: &str| {
        assert!(run_program(&directory, &["convert", &format!("games/{name}.ron"), "game.txt"]).succeeded);
        let text = fs::read_to_string(directory.path().join("game.txt")).unwrap();
        text.lines().max_by_key(|line| line.len()).unwrap().to_owned()
    };
    assert_eq!(transcript("game-0001")[..8], transcript("game-0002")[..8]);
    run_program(&directory, &arguments);
    assert_eq!(transcript("game-0001"), transcript("game-0001-2"));
}

#[test]
fn convert_refuses_to_overwrite_source_collection() {
    // The second game of the second collection has an unsupported size.
    for games in ["(;SZ[9];B[aa])(;SZ[9];B[bb])", "(;SZ[9];B[aa])(;SZ[99];B[bb])"] {
        let directory = tempdir().unwrap();
        fs::write(directory.path().join("club.sgf"), games).unwrap();
        assert_fails_with(&run_program(&directory, &["convert", "club.sgf", "./club.sgf"]), "several games");
        assert_eq!(fs::read_to_string(directory.path().join("club.sgf")).unwrap(), games);
        for first in ["first.sgf", "first.ron"] {
            assert!(run_program(&directory, &["convert", "club.sgf", first]).succeeded);
            assert!(run_program(&directory, &["convert", first, first]).succeeded);
        }
    }
}

#[cfg(unix)]
#[test]
fn failed_write_preserves_existing_file() {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("game.sgf"), format!("(;SZ[9]C[{}];B[ee])", "long ".repeat(2000))).unwrap();
    fs::write(directory.path().join("game.ron"), "earlier").unwrap();
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" convert game.sgf game.ron";
    let mut limited = std::process::Command::new("sh");
    let output = limited.args(["-c", script, env!("CARGO_BIN_EXE_lineless")]).current_dir(&directory).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("cannot save"));
    assert_eq!(fs::read_to_string(directory.path().join("game.ron")).unwrap(), "earlier");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 2);
}

#[test]
fn convert_reports_skipped_content_and_preserves_source() {
    let directory = tempdir().unwrap();
    let original = b"From: North\n(;SZ[9]PB[Dvo\xf8\xe1k];B[ee])";
    fs::write(directory.path().join("mail.sgf"), original).unwrap();
    let output = run_program(&directory, &["convert", "mail.sgf", "clean.sgf", "--encoding", "windows-1250"]);
    assert!(output.succeeded && output.stderr.contains("line 1 was skipped"), "{}", output.stderr);
    assert!(fs::read_to_string(directory.path().join("clean.sgf")).unwrap().contains("Dvořák"));
    assert_fails_with(&run_program(&directory, &["convert", "mail.sgf", "./mail.sgf"]), "another name");
    assert_fails_with(&run_program(&directory, &["convert", "mail.sgf", "a.sgf", "--encoding", "runes"]), "runes");
    assert_eq!(fs::read(directory.path().join("mail.sgf")).unwrap(), original);
}

#[test]
fn log_flag_writes_filtered_events_to_standard_error() {
    let directory = tempfile::tempdir().unwrap();
    assert!(run_program(&directory, &["gtp", "--log", "info"]).stderr.contains("lineless started"));
    assert_eq!(run_program(&directory, &["gtp", "--log", "lineless::net=trace"]).stderr, "");
    assert_fails_with(&run_program(&directory, &["gtp", "--log", "lineless=loud"]), "--log");
}

#[test]
fn log_flag_writes_to_data_directory_in_terminal_mode() {
    let directory = tempfile::tempdir().unwrap();
    assert!(!run_program(&directory, &["tui", "--log", "info"]).stderr.contains("lineless started"));
    let log = std::fs::read_to_string(directory.path().join("lineless/lineless.log")).unwrap();
    assert!(log.contains("lineless started"), "{log}");
}

#[test]
fn match_uses_the_fair_komi_for_the_size() {
    let directory = tempdir().unwrap();
    let arguments: Vec<_> =
        "match --size 5 --black random --white random --games 1 --think 20 --out .".split(' ').collect();
    assert!(run_program(&directory, &arguments).succeeded);
    assert!(fs::read_to_string(directory.path().join("game-0001.ron")).unwrap().contains("komi: 11.0"));
}

#[test]
fn convert_warns_of_what_the_output_omits() {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("game.sgf"), "(;GM[2];B[fe]C[good](;W[df])(;W[ff]))").unwrap();
    let output = run_program(&directory, &["convert", "game.sgf", "moves.txt"]);
    assert!(output.succeeded && output.stderr.contains("omits: variations, comments"), "{}", output.stderr);
    assert_eq!(run_program(&directory, &["convert", "game.sgf", "copy.sgf"]).stderr, "");
}
