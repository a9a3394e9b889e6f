//! `-o` never loses what a file held.

use std::fs;

use crate::support::{DEADLOCKING_NET, Folder, SOUND_NET};

const ORDER: &str = include_str!("../../examples/order.bpmn");
const CLAIM: &str = include_str!("../../pnml/claim.pnml");

#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, file: &str) {
    let before = folder.read(file);
    let outcome = folder.joinwise(arguments);
    assert_eq!(
        (outcome.code, outcome.stdout.as_str()),
        (2, ""),
        "{arguments}"
    );
    assert!(
        outcome.stderr.contains("nothing was written"),
        "{}",
        outcome.stderr
    );
    assert_eq!(folder.read(file), before, "{arguments}");
}

#[test]
fn no_command_writes_over_what_it_reads() {
    let graph = include_str!("../../examples/invoice.dot");
    let folder = Folder::with(&[
        ("in/m.bpmn", ORDER),
        ("in/g.dot", graph),
        ("f.ctl", "EF final"),
    ]);
    for (arguments, file) in [
        ("check in/m.bpmn -o in/m.bpmn", "in/m.bpmn"),
        ("explain in/m.bpmn -o ./in/../in/m.bpmn", "in/m.bpmn"),
        ("explore in/m.bpmn -o in/m.bpmn", "in/m.bpmn"),
        ("check in --format json -o in/m.bpmn", "in/m.bpmn"),
        ("check . -o in/g.dot", "in/g.dot"),
        ("query in/m.bpmn final -o in/m.bpmn", "in/m.bpmn"),
        ("query in/m.bpmn --file f.ctl -o f.ctl", "f.ctl"),
        ("convert in/m.bpmn --to pnml -o in/m.bpmn", "in/m.bpmn"),
        ("convert in/m.bpmn --to smv --file f.ctl -o f.ctl", "f.ctl"),
        ("convert in/g.dot -o in/g.dot", "in/g.dot"),
    ] {
        assert_refused(&folder, arguments, file);
    }
}

#[test]
fn a_report_in_the_folder_that_is_checked_can_be_written_again() {
    let folder = Folder::with(&[("a.tpn", SOUND_NET), ("b.tpn", SOUND_NET)]);
    for format in ["json", "json", "sarif", "sarif"] {
        let outcome = folder.joinwise(&format!("check . --format {format} -o report.json"));
        assert_eq!(
            outcome.code,
            0,
            "{}{}",
            outcome.stderr,
            folder.read("report.json")
        );
    }
}

#[test]
fn only_one_net_is_converted_in_place_and_only_to_its_own_format() {
    let net = &CLAIM[CLAIM.find("<net").unwrap()..CLAIM.find("</pnml>").unwrap()];
    let two = format!("<pnml>{net}{net}</pnml>");
    let folder = Folder::with(&[
        ("one.pnml", CLAIM),
        ("two.pnml", &two),
        ("a.tpn", SOUND_NET),
    ]);
    for file in ["one.pnml", "a.tpn"] {
        assert_eq!(
            folder.joinwise(&format!("convert {file} -o {file}")).code,
            0
        );
        assert_eq!(folder.joinwise(&format!("check {file}")).code, 0);
    }
    assert_refused(&folder, "convert two.pnml -o two.pnml", "two.pnml");
    assert_refused(&folder, "convert one.pnml --to tpn -o one.pnml", "one.pnml");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = Folder::with(&[("a.tpn", DEADLOCKING_NET)]);
    let path = folder.path().join("a.tpn");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_refused(&folder, "explain a.tpn --fix -o a.tpn", "a.tpn");
    assert_refused(&folder, "convert a.tpn -o a.tpn", "a.tpn");
}

#[test]
fn fix_applies_the_repair_that_is_named() {
    let folder = Folder::with(&[("a.bpmn", ORDER), ("kept.bpmn", "as it was")]);
    for number in [1, 2] {
        folder.joinwise(&format!(
            "explain a.bpmn --fix --repair {number} -o {number}.bpmn"
        ));
        assert_eq!(folder.joinwise(&format!("check {number}.bpmn")).code, 0);
    }
    assert_ne!(folder.read("1.bpmn"), folder.read("2.bpmn"));
    assert_refused(
        &folder,
        "explain a.bpmn -q --fix --repair 9 -o kept.bpmn",
        "kept.bpmn",
    );
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    use super::*;
    use crate::support::{BINARY, Outcome};

    fn shell(folder: &Folder, script: &str) -> Outcome {
        let mut shell = std::process::Command::new("sh");
        shell
            .current_dir(folder.path())
            .args(["-c", script, BINARY]);
        Outcome::of(shell, "")
    }

    #[test]
    fn a_model_is_known_by_every_name() {
        let folder = Folder::with(&[("m.bpmn", ORDER)]);
        symlink("m.bpmn", folder.path().join("soft")).unwrap();
        fs::hard_link(folder.path().join("m.bpmn"), folder.path().join("hard")).unwrap();
        for arguments in [
            "check m.bpmn -o soft",
            "check soft -o m.bpmn",
            "check . -o hard",
        ] {
            assert_refused(&folder, arguments, "m.bpmn");
        }
        assert_eq!(shell(&folder, r#""$0" check - -o m.bpmn < m.bpmn"#).code, 2);
        assert_eq!(folder.read("m.bpmn"), ORDER);
    }

    #[test]
    fn a_file_keeps_its_mode_and_owner() {
        let folder = Folder::with(&[("m.bpmn", ORDER)]);
        let path = folder.path().join("m.bpmn");
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        // Only root can give a file away. For others the owner is their own, and must stay so.
        let _ = chown(&path, Some(1234), Some(5678));
        let rights = || {
            fs::metadata(&path)
                .map(|it| (it.mode(), it.uid(), it.gid()))
                .unwrap()
        };
        let before = rights();
        folder.joinwise("explain m.bpmn --fix -o m.bpmn");
        assert_eq!(
            (folder.joinwise("check m.bpmn").code, rights()),
            (0, before)
        );
    }

    #[test]
    fn a_log_that_is_appended_to_keeps_its_lines() {
        for (name, redirection) in [("stdout", ">>"), ("stderr", "2>>"), ("fd/3", "3>>")] {
            let folder = Folder::with(&[("a.tpn", SOUND_NET), ("log", "earlier\n")]);
            shell(
                &folder,
                &format!(r#""$0" check a.tpn -o /dev/{name} {redirection} log"#),
            );
            assert!(
                folder.read("log").starts_with("earlier\nsound: a.tpn"),
                "{name}"
            );
        }
    }

    #[test]
    fn a_link_that_leads_nowhere_is_written_through() {
        let folder = Folder::with(&[("a.tpn", SOUND_NET), ("out/.keep", "")]);
        symlink("today.txt", folder.path().join("out/latest")).unwrap();
        folder.joinwise("check a.tpn -o out/latest");
        assert!(folder.path().join("out/latest").is_symlink());
        assert!(folder.read("out/today.txt").starts_with("sound"));
    }

    #[test]
    fn a_broken_link_to_a_model_is_invalid_in_a_folder() {
        let folder = Folder::with(&[("a.tpn", SOUND_NET)]);
        symlink("gone.bpmn", folder.path().join("b.bpmn")).unwrap();
        symlink("gone.txt", folder.path().join("c.txt")).unwrap();
        let outcome = folder.joinwise("check .");
        assert_eq!(outcome.code, 2);
        assert!(
            outcome.stdout.contains("a link to gone.bpmn"),
            "{}",
            outcome.stdout
        );
        assert!(outcome.stdout.contains("2 models"), "{}", outcome.stdout);
    }
}
