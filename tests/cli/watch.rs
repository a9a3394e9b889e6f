//! `check --watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::support::{DEADLOCKING_NET, Folder, SOUND_NET, command};

#[test]
fn watch_checks_again_only_what_is_saved() {
    let folder = Folder::with(&[("a.tpn", SOUND_NET), ("b.tpn", SOUND_NET)]);
    let mut watch = command(folder.path(), "check . --watch --format json");
    let mut child = watch
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut told = lines.map(|line| {
        let report: Value = serde_json::from_str(&line.unwrap()).unwrap();
        format!(
            "{} {}",
            &report["file"].as_str().unwrap()[2..],
            report["passed"]
        )
    });
    let mut seen: Vec<_> = told.by_ref().take(2).collect();
    for (name, content) in [("b.tpn", DEADLOCKING_NET), ("c.tpn", SOUND_NET)] {
        folder.write("draft", content);
        fs::rename(folder.path().join("draft"), folder.path().join(name)).unwrap();
        seen.extend(told.next());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(
        seen,
        ["a.tpn true", "b.tpn true", "b.tpn false", "c.tpn true"]
    );
}
