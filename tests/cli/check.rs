//! `check` on single files: the JSON report, exit codes and bad input.

use serde_json::json;

use crate::support::{
    DEADLOCKING_NET, Folder, Outcome, SOUND_NET, command, joinwise, parallel_net, report_on,
};

#[test]
fn a_sound_net_has_all_three_properties() {
    let report = report_on("check", "work.tpn", SOUND_NET);
    assert_eq!(
        (&report["file"], &report["verdict"], &report["notion"]),
        (&json!("work.tpn"), &json!("sound"), &json!("classical"))
    );
    assert_eq!(
        report["properties"],
        json!({"option_to_complete": true, "proper_completion": true, "no_dead_transitions": true})
    );
    assert_eq!(
        (&report["findings"], &report["assumptions"]),
        (&json!([]), &json!([]))
    );
}

#[test]
fn a_deadlock_comes_with_its_run_its_marking_and_its_line() {
    let report = report_on("check", "choice.tpn", DEADLOCKING_NET);
    let finding = &report["findings"][0];
    assert_eq!(finding["kind"], "deadlock");
    assert_eq!(
        (&finding["trace"], &finding["marking"]),
        (&json!(["left"]), &json!({"a": 1}))
    );
    assert_eq!(
        (
            &finding["elements"][0]["id"],
            &finding["elements"][0]["line"]
        ),
        (&json!("join"), &json!(2))
    );
    assert_eq!(
        report["properties"],
        json!({"option_to_complete": false, "proper_completion": true, "no_dead_transitions": false})
    );
}

#[test]
fn over_several_models_invalid_outranks_unsound_and_that_unknown() {
    let huge = parallel_net(60);
    let folder = Folder::with(&[
        ("good.tpn", SOUND_NET),
        ("bad.tpn", DEADLOCKING_NET),
        ("huge.tpn", &huge),
        ("junk.tpn", "place"),
    ]);
    let code = |files| {
        folder
            .joinwise(&format!("check --no-reduce --memory 48M {files}"))
            .code
    };
    assert_eq!(code("good.tpn"), 0);
    assert_eq!(code("good.tpn huge.tpn"), 3);
    assert_eq!(code("huge.tpn bad.tpn"), 1);
    assert_eq!(code("bad.tpn junk.tpn good.tpn"), 2);
}

#[test]
fn a_missing_file_is_reported_and_stops_no_other() {
    let outcome = Folder::with(&[("good.tpn", SOUND_NET)])
        .joinwise("check absent.pnml good.tpn --format json");
    let verdicts: Vec<_> = outcome
        .reports()
        .iter()
        .map(|report| report["verdict"].clone())
        .collect();
    assert_eq!(
        (outcome.code, verdicts),
        (2, vec![json!("invalid"), json!("sound")])
    );
}

#[test]
fn ill_formed_xml_is_invalid_at_its_line_and_column() {
    let report = report_on("check", "cut.pnml", "<pnml>\n  <net id='n'>\n  </pnml>");
    let (finding, site) = (
        &report["findings"][0],
        &report["findings"][0]["elements"][0],
    );
    assert_eq!(
        (&report["verdict"], &finding["kind"]),
        (&json!("invalid"), &json!("syntax"))
    );
    assert_eq!((&site["line"], &site["column"]), (&json!(3), &json!(3)));
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::with(&[]);
    let outcome = Outcome::of(
        command(folder.path(), "check - --from tpn --format json"),
        DEADLOCKING_NET,
    );
    assert_eq!((outcome.code, &outcome.report()["file"]), (1, &json!("-")));
}

#[test]
fn wrong_usage_exits_with_two() {
    for arguments in [
        "check",
        "check x --threads 0",
        "check x --timeout -1",
        "check x --memory 512",
        "check x --format pdf",
    ] {
        let outcome = joinwise(arguments);
        assert_eq!(
            (outcome.code, outcome.stdout.as_str()),
            (2, ""),
            "{arguments}"
        );
    }
}

#[test]
fn no_reduce_takes_the_whole_state_space() {
    let report = report_on("check --no-reduce", "wide.tpn", &parallel_net(10));
    assert_eq!(
        (&report["method"], &report["states"]),
        (&json!("state space"), &json!(1026))
    );
}

#[test]
fn reports_do_not_depend_on_the_number_of_threads() {
    let timeless = |arguments: &str| {
        let mut reports = joinwise(&format!(
            "{arguments} examples pnml xrl tests/reported --format json"
        ))
        .reports();
        reports
            .iter_mut()
            .for_each(|report| report["seconds"] = json!(null));
        reports
    };
    for command in ["check", "check --no-reduce", "explain"] {
        let alone = timeless(&format!("{command} --threads 1"));
        assert!(alone.len() > 40);
        assert_eq!(
            alone,
            timeless(&format!("{command} --threads 5")),
            "{command}"
        );
    }
}

#[test]
fn stats_tell_each_rung_and_what_the_reductions_leave() {
    let report = report_on("check --stats", "work.tpn", &parallel_net(3));
    assert_eq!(report["stats"][0]["phase"], "reading");
    let reduction = &report["stats"][1]["parts"][0];
    assert_eq!(reduction["phase"], "reduction");
    assert!(reduction["before"]["transitions"].as_u64() > Some(3));
    assert_eq!(reduction["after"]["transitions"], 1);
    assert_eq!(report_on("check", "work.tpn", SOUND_NET).get("stats"), None);
    let counted = report_on("explore --stats", "work.tpn", SOUND_NET);
    assert_eq!(counted["stats"][1]["phase"], "counting");
    let asked = joinwise("query pnml/claim.pnml EF(final) --stats --format json");
    assert!(asked.stdout.contains(r#""stats":[{"phase":"reading""#));
}
