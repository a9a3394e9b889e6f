//! Terminal habits: colour, quiet, pipes, completions, and labels that try to steer the screen.

use std::process::Stdio;

use crate::support::{DEADLOCKING_NET, Folder, Outcome, command, joinwise};

const ESCAPE: char = '\u{1b}';

#[test]
fn colour_is_for_terminals_unless_forced_or_refused() {
    let folder = Folder::with(&[("net.tpn", DEADLOCKING_NET)]);
    let is_coloured = |variables: &[&str]| {
        let mut check = command(folder.path(), "check net.tpn");
        check
            .env_remove("NO_COLOR")
            .envs(variables.iter().map(|name| (name, "1")));
        Outcome::of(check, "").stdout.contains(ESCAPE)
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn quiet_leaves_only_the_exit_code() {
    let outcome = Folder::with(&[("net.tpn", DEADLOCKING_NET)]).joinwise("check net.tpn --quiet");
    assert_eq!(
        (
            outcome.code,
            outcome.stdout.as_str(),
            outcome.stderr.as_str()
        ),
        (1, "", "")
    );
}

#[test]
fn a_report_in_a_file_has_no_styles() {
    let folder = Folder::with(&[("net.tpn", DEADLOCKING_NET)]);
    assert_eq!(folder.joinwise("check net.tpn -o report.txt").stdout, "");
    assert!(
        folder
            .read("report.txt")
            .starts_with("unsound: net.tpn\n\nerror[deadlock]")
    );
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_standard_error() {
    let folder = Folder::with(&[("net.tpn", DEADLOCKING_NET)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(folder.path(), "check net.tpn")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn control_characters_in_labels_never_reach_the_terminal() {
    let net = DEADLOCKING_NET.replace("join", "\"jo\u{1b}]0;title\u{7}\u{9b}2J\u{202e}in\"");
    let folder = Folder::with(&[("net.tpn", &net)]);
    for arguments in ["check net.tpn", "check .", "explain net.tpn"] {
        let mut forced = command(folder.path(), arguments);
        forced.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
        let text = Outcome::of(forced, "").stdout;
        assert!(text.contains("title"), "{text}");
        assert!(
            !text.contains(['\u{7}', '\u{9b}', '\u{202e}']) && !text.contains("\u{1b}]"),
            "{text:?}"
        );
    }
}

#[test]
fn an_excerpt_of_a_very_long_line_is_short_and_keeps_its_column() {
    let net = format!(
        "{}{}",
        " ".repeat(5_000),
        DEADLOCKING_NET.replace('\n', " ")
    );
    let text = Folder::with(&[("net.tpn", &net)])
        .joinwise("check net.tpn")
        .stdout;
    assert!(
        text.contains("net.tpn:1:5") && text.lines().all(|line| line.len() < 200),
        "{text}"
    );
}

#[test]
fn completions_and_the_manual_know_the_options() {
    assert!(
        joinwise("completions bash")
            .stdout
            .contains("--per-process")
    );
    let manual = joinwise("man").stdout;
    assert!(manual.contains(".SH \"joinwise explore\"") && manual.contains("liveness"));
}
