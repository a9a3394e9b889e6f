//! `check` on folders.

use crate::support::{DEADLOCKING_NET, Folder, SOUND_NET};

fn project() -> Folder {
    Folder::with(&[
        ("models/b/NET.TPN", SOUND_NET),
        ("models/a.tpn", DEADLOCKING_NET),
        ("models/c é.pnml", "<html><body>Sign in</body></html>"),
        ("models/package.json", r#"{"name": "site"}"#),
        ("models/pom.xml", "<project/>"),
        ("models/notes.txt", "place"),
        ("models/.cache/old.tpn", "place"),
    ])
}

#[test]
fn models_are_reported_in_path_order_and_other_files_skipped() {
    let reports = project().joinwise("check models --format json").reports();
    let found: Vec<_> = reports
        .iter()
        .map(|report| format!("{} {}", report["file"], report["verdict"]).replace("\\\\", "/"))
        .collect();
    assert_eq!(
        found,
        [
            r#""models/a.tpn" "unsound""#,
            r#""models/b/NET.TPN" "sound""#,
            r#""models/c é.pnml" "invalid""#
        ]
    );
}

#[test]
fn the_text_is_one_line_a_model_and_the_totals() {
    let outcome = project().joinwise("check models");
    let lines: Vec<_> = outcome.stdout.lines().collect();
    assert_eq!(lines.len(), 5, "{}", outcome.stdout);
    assert!(
        lines[0].starts_with("unsound models")
            && lines[0].contains("a.tpn:2:")
            && lines[0].contains("'join' waits")
    );
    assert_eq!(lines[4], "3 models: 1 sound, 1 unsound, 1 invalid");
    assert!(
        project()
            .joinwise("check models --verbose")
            .stdout
            .contains("error[deadlock]")
    );
}

#[test]
fn a_file_that_is_no_model_is_invalid_when_it_is_named() {
    assert_eq!(project().joinwise("check models/package.json").code, 2);
}

#[test]
fn a_folder_without_a_model_is_no_success() {
    let outcome = Folder::with(&[("models/pom.xml", "<project/>")]).joinwise("check models");
    assert_eq!(
        (outcome.code, outcome.stderr.as_str()),
        (2, "error: no model was found in models\n")
    );
}
