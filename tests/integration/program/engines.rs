//! Tests of external engines, using the executable itself and shell-script mocks as engines.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::{TempDir, tempdir};

use super::{ProcessOutput, assert_fails_with, run_program};

/// Runs a match against a mock that logs each command, matches it against `cases`, and otherwise replies with success.
fn run_match_against_gtp_mock(directory: &TempDir, cases: &str, flags: &str) -> ProcessOutput {
    let script = format!(
        "echo $$ > pid; while read -r line; do echo \"$line\" >> log; case $line in {cases} *) printf '=\\n\\n';; esac; done"
    );
    fs::write(directory.path().join("mock"), script).unwrap();
    let fixed = ["match", "--games", "1", "--black", "gtp:sh mock", "--white", "random", "--think", "20"];
    run_program(directory, &fixed.into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

#[test]
fn executable_works_as_lineless_gtp_engine() {
    let engine = format!("gtp:'{}' gtp --black bot:1 --white bot:1 --think 20", env!("CARGO_BIN_EXE_lineless"));
    let output = run_program(
        &tempdir().unwrap(),
        &["match", "--size", "4", "--games", "2", "--black", &engine, "--white", "random"],
    );
    assert!(output.succeeded && output.stdout.contains("draws"), "{}", output.stderr);
}

#[test]
fn engine_receives_settings_and_moves_in_order() {
    let directory = tempdir().unwrap();
    let output = run_match_against_gtp_mock(
        &directory,
        "genmove*) printf '= resign\\n\\n';; known*) printf '= true\\n\\n';; kata*) printf '? no\\n\\n';;",
        "--rules aga --size 9 --handicap 2",
    );
    assert!(output.stdout.ends_with("first 0 second 1 draws 0\n"), "{}", output.stderr);
    let log = fs::read_to_string(directory.path().join("log")).unwrap();
    let expected_prefixes = [
        "boardsize 9",
        "clear_board",
        "known_command kata-set-rules",
        "kata-set-rules aga",
        "komi 0.5",
        "set_free_handicap C3 G7",
        "play white",
        "play black",
        "play white",
    ];
    assert!(log.lines().zip(expected_prefixes).all(|(line, prefix)| line.starts_with(prefix)), "{log}");
    assert!(log.contains("genmove black"));
}

#[test]
fn untimed_engine_receives_free_handicap_and_no_unknown_or_time_command() {
    let directory = tempdir().unwrap();
    let script = r"while read -r line; do echo $line >> log; case $line in genmove*) printf '= resign\n\n';; *) printf '=\n\n';; esac; done";
    fs::write(directory.path().join("mock"), script).unwrap();
    let flags = "match --games 1 --game go --size 9 --handicap 3 --free-handicap --black random --white";
    run_program(&directory, &flags.split(' ').chain(["gtp:sh mock"]).collect::<Vec<_>>());
    let log = fs::read_to_string(directory.path().join("log")).unwrap();
    let names: Vec<_> = log.lines().filter_map(|line| line.split(' ').next()).take(6).collect();
    assert_eq!(names, ["boardsize", "clear_board", "known_command", "komi", "set_free_handicap", "genmove"]);
}

#[test]
fn engine_failure_is_reported_and_process_is_terminated() {
    for (cases, flags, cause) in [
        ("genmove*) exit;;", "--game go", "exited at `genmove black`"),
        ("genmove*) exec sleep 600;;", "--game go --engine-wait 3", "did not answer"),
        ("genmove*) printf '= a1\\n\\n';;", "--game othello", "a1 is illegal"),
        ("genmove*) printf '= perhaps\\n\\n';;", "--game go", "perhaps"),
        ("play*) printf '? illegal move\\n\\n';;", "--game go", "rejected `play black"),
    ] {
        let directory = tempdir().unwrap();
        assert_fails_with(&run_match_against_gtp_mock(&directory, cases, flags), cause);
        let pid = fs::read_to_string(directory.path().join("pid")).unwrap();
        let probe = Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).stderr(Stdio::null()).status();
        assert!(!probe.unwrap().success(), "{cause}: the engine still runs");
    }
}

#[test]
fn game_ends_when_engine_marks_all_stones_dead() {
    let all_vertices = "A1 A2 A3 B1 B2 B3 C1 C2 C3";
    let cases = format!("genmove*) printf '= pass\\n\\n';; final*) printf '= {all_vertices}\\n\\n';;");
    let output = run_match_against_gtp_mock(&tempdir().unwrap(), &cases, "--rules chinese --size 3 --komi -1 --seed 1");
    assert!(output.succeeded && output.stdout.contains("draws"), "{}", output.stderr);
}

#[test]
fn long_engine_reply_is_truncated_in_error() {
    for sign in ['=', '?'] {
        let output = run_match_against_gtp_mock(
            &tempdir().unwrap(),
            &format!("genmove*) printf '{sign} %05000d\\n\\n' 0;;"),
            "--game go",
        );
        assert_fails_with(&output, "`genmove black`");
        assert!(output.stderr.len() < 500, "{sign}: {} bytes", output.stderr.len());
    }
}

/// A mock engine that plays the first empty point in row order, and logs its input in its working directory. It
/// ends its lines with CR, LF and CR LF.
const GOMOCUP_MOCK: &str = r#"#!/bin/sh
taken=" "
move() { for y in 0 1 2 3 4; do for x in 0 1 2 3 4; do
  case $taken in *" $x,$y "*) ;; *) taken="$taken$x,$y "; printf 'MESSAGE hm\r\n%s\r' $x,$y; return;; esac
done; done; }
while read -r line; do echo "$line" >> log; set -- ${line%?}; word=$1; rest=$2; case $word in
  START) echo OK;; INFO|BOARD|board*) ;; END) exit;; BEGIN|DONE) move;; TURN) taken="$taken$rest "; move;;
  [0-9]*) taken="$taken${word%,*} ";; *) echo UNKNOWN command;;
esac; done
"#;

fn run_match_against_gomocup_mock(protocol: &str, flags: &str) -> (ProcessOutput, String) {
    let directory = tempdir().unwrap();
    fs::create_dir(directory.path().join("own")).unwrap();
    // A child process writes the script, because a file that this process has open for writing cannot be executed.
    let install = Command::new("sh")
        .args(["-c", r#"printf %s "$0" > own/brain && chmod +x own/brain"#, GOMOCUP_MOCK])
        .current_dir(&directory)
        .status();
    assert!(install.unwrap().success());
    let seat = format!("{protocol}:own/brain");
    let fixed = ["match", "--games", "2", "--black", &seat, "--white", "random", "--think", "20", "--seed", "1"];
    let output = run_program(&directory, &fixed.into_iter().chain(flags.split(' ')).collect::<Vec<_>>());
    (output, fs::read_to_string(directory.path().join("own/log")).unwrap_or_default())
}

#[test]
fn gomocup_engine_runs_in_its_directory_and_receives_settings() {
    let (output, log) = run_match_against_gomocup_mock("gomocup", "--rules exact --size 5");
    assert!(output.succeeded && output.stdout.contains("draws"), "{}", output.stderr);
    assert!(log.starts_with("START 5\r\nINFO rule 1\r\nINFO timeout_turn 20\r\n") && log.contains("TURN "), "{log}");
}

#[test]
fn engine_protocol_or_game_mismatch_is_reported() {
    assert_fails_with(&run_match_against_gomocup_mock("gtp", "--game gomoku").0, "seat it as gomocup:");
    assert_fails_with(&run_match_against_gomocup_mock("gomocup", "--game othello").0, "Gomoku alone");
}

#[test]
fn engine_receives_increment_as_time_per_move() {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("mock"), r"while read -r line; do echo $line >> log; case $line in genmove*) printf '= resign\n\n';; *) printf '=\n\n';; esac; done").unwrap();
    run_program(
        &directory,
        &["match", "--games", "1", "--game", "go", "--clock", "5m+3s", "--black", "gtp:sh mock", "--white", "random"],
    );
    let log = fs::read_to_string(directory.path().join("log")).unwrap();
    assert!(log.contains("time_settings 300 3 1\ntime_left black "), "{log}");
}
