//! Time, memory and Ctrl-C. How closely the limits hold is measured in the benchmarks.

use serde_json::{Value, json};

use crate::support::{Folder, SOUND_NET, parallel_net};

#[track_caller]
fn assert_unknown(report: &Value, flag: &str) {
    let finding = &report["findings"][0];
    assert_eq!(
        (&report["verdict"], &finding["kind"]),
        (&json!("unknown"), &json!("limit")),
        "{report}"
    );
    assert!(
        finding["message"]
            .as_str()
            .is_some_and(|message| message.contains(flag)),
        "{finding}"
    );
}

fn huge_and_small() -> Folder {
    Folder::with(&[("huge.tpn", &parallel_net(60)), ("small.tpn", SOUND_NET)])
}

#[test]
fn a_limit_gives_unknown_and_names_what_to_raise() {
    for command in ["check --no-reduce", "explore --no-reduce"] {
        for (limit, flag) in [("--timeout 0.2", "--timeout"), ("--memory 48M", "--memory")] {
            let outcome =
                huge_and_small().joinwise(&format!("{command} huge.tpn {limit} --format json"));
            assert_eq!(outcome.code, 3);
            assert_unknown(&outcome.report(), flag);
        }
    }
}

#[test]
fn a_model_that_takes_all_memory_costs_its_neighbours_nothing() {
    let folder = Folder::with(&[
        ("huge.tpn", &parallel_net(60)),
        ("large.tpn", &parallel_net(16)),
    ]);
    let reports = folder.joinwise("check --no-reduce --memory 64M --threads 2 --format json huge.tpn large.tpn large.tpn large.tpn").reports();
    assert_unknown(&reports[0], "--memory");
    assert!(
        reports[1..]
            .iter()
            .all(|report| report["verdict"] == "sound"),
        "{reports:?}"
    );
}

#[test]
fn what_a_large_file_has_freed_is_not_held_against_the_next() {
    let (large, medium) = (parallel_net(60_000), parallel_net(1_000));
    let folder = Folder::with(&[("large.tpn", &large), ("medium.tpn", &medium)]);
    let files = "large.tpn medium.tpn large.tpn medium.tpn medium.tpn";
    let outcome = folder.joinwise(&format!("check {files} --memory 56M --threads 2"));
    assert!(
        outcome.stdout.ends_with("5 models: 3 sound, 2 unknown\n"),
        "{}",
        outcome.stdout
    );
}

#[test]
fn a_file_of_many_small_models_is_held_to_the_memory_limit() {
    let net = "<net><place id='i'/><place id='o'/><transition id='t'/></net>";
    let nets = format!("<pnml>{}</pnml>", net.repeat(30_000));
    let folder = Folder::with(&[("nets.pnml", &nets), ("small.tpn", SOUND_NET)]);
    let reports = folder
        .joinwise("check . --memory 48M --format json")
        .reports();
    assert_unknown(&reports[0], "--memory");
    assert_eq!(
        (reports.len(), &reports[1]["verdict"]),
        (2, &json!("sound"))
    );
}

#[test]
fn input_that_never_ends_meets_the_timeout() {
    use std::process::Stdio;
    let folder = Folder::with(&[]);
    let mut command = crate::support::command(folder.path(), "check - --timeout 0.1 --format json");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let _held_open = child.stdin.take();
    assert_unknown(
        &serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap(),
        "--timeout",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_ulimit_is_heeded_however_many_threads_are_asked_for() {
    use crate::support::{BINARY, Outcome};
    let folder = huge_and_small();
    let arguments = format!(
        "huge.tpn{} --no-reduce --threads 64",
        " small.tpn".repeat(64)
    );
    for ulimit in ["-v 400000", "-d 200000"] {
        let mut shell = std::process::Command::new("sh");
        let script = format!(r#"ulimit {ulimit}; exec "$0" check {arguments} --format json"#);
        shell
            .current_dir(folder.path())
            .args(["-c", &script, BINARY]);
        let reports = Outcome::of(shell, "").reports();
        assert_unknown(&reports[0], "--memory");
        let sound = reports.iter().filter(|report| report["verdict"] == "sound");
        assert_eq!(sound.count(), 64, "{ulimit}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_is_known() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    let folder = huge_and_small();
    let mut command = crate::support::command(
        folder.path(),
        "check --no-reduce --threads 2 --format json small.tpn huge.tpn",
    );
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut reports = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    assert_eq!(reports.next().unwrap()["verdict"], "sound");
    let sent = Command::new("sh")
        .args(["-c", "kill -INT $0", &child.id().to_string()])
        .status()
        .unwrap();
    assert!(sent.success());
    let rest: String = reports.map(|report| report.to_string()).collect();
    let output = child.wait_with_output().unwrap();
    // The signal may come before the second file has started, and then a note tells of it.
    assert!((rest + &String::from_utf8_lossy(&output.stderr)).contains("interrupted"));
    assert_eq!(output.status.code(), Some(3));
}
