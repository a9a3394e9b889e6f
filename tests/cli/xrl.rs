//! XRL routes, from the file to the report.

use joinwise_testkit::routes;
use serde_json::{Value, json};

use crate::support::{Folder, joinwise, report_on};

fn verdicts(arguments: &str) -> Vec<Value> {
    let reports = joinwise(&format!("check {arguments} --format json")).reports();
    assert_eq!(reports.len(), 16);
    reports
        .iter()
        .map(|report| report["verdict"].clone())
        .collect()
}

#[test]
fn the_samples_are_sound_and_unsound_as_their_folders_say() {
    assert!(
        verdicts("xrl/sound --strict")
            .iter()
            .all(|it| it == "sound")
    );
    for options in ["--strict", "--no-reduce"] {
        let verdicts = verdicts(&format!("xrl/unsound {options}"));
        assert!(verdicts.iter().all(|it| it == "unsound"), "{verdicts:?}");
    }
}

#[test]
fn the_papers_example_has_one_note() {
    for options in ["", "--no-reduce"] {
        let report = joinwise(&format!("check xrl/complaint.xrl --format json {options}")).report();
        assert_eq!(report["verdict"], "sound");
        let [note] = &report["findings"].as_array().unwrap()[..] else {
            panic!("{report}")
        };
        assert_eq!(
            [&note["kind"], &note["severity"]],
            ["dead_transition", "note"]
        );
    }
}

#[test]
fn the_method_names_the_tier() {
    for (arguments, method) in [
        ("sound/choice.xrl", "syntax"),
        ("sound/stop.xrl", "position"),
        ("sound/choice.xrl --no-reduce", "state space"),
    ] {
        let report = joinwise(&format!("check xrl/{arguments} --format json")).report();
        assert_eq!(report["method"], method);
    }
}

#[test]
fn detached_work_in_a_loop_is_decided() {
    let route = r#"<route name="r"><sequence><task name="a" address="x"><event name="e"/></task>
        <while_do condition="c"><parallel_no_sync><wait_all><event_ref name="e"/></wait_all>
        </parallel_no_sync></while_do></sequence></route>"#;
    let report = report_on("check", "r.xrl", route);
    assert_eq!(report["verdict"], "sound");
    let skipped = route
        .replace(
            "<sequence><task",
            "<sequence><choice><task name='b' address='x'/><task",
        )
        .replacen("</task>", "</task></choice>", 1);
    let report = report_on("explain", "r.xrl", &skipped);
    assert_eq!(
        report["findings"][0]["elements"][0]["id"],
        json!("wait_all#1")
    );
}

#[test]
fn an_export_rechecks_to_the_verdict_of_its_route() {
    for is_sound in [true, false] {
        let folder = Folder::with(&[("r.xrl", &routes::partial_join(2, 4, is_sound))]);
        assert_eq!(folder.joinwise("convert r.xrl -o r.pnml").code, 0);
        assert_eq!(folder.joinwise("check r.pnml").code, i32::from(!is_sound));
    }
}
