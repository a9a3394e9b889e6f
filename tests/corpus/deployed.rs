//! Models that run on engines.

use std::collections::BTreeSet;
use std::path::Path;

use joinwise::Checker;
use serde_json::Value;

use crate::{Test, expected};

pub const TESTS: &[Test] = &[
    (
        "deployed::no_error_handler_hides_a_seeded_deadlock",
        no_error_handler_hides_a_seeded_deadlock,
    ),
    (
        "deployed::only_the_listed_warnings_are_given",
        only_the_listed_warnings_are_given,
    ),
];

fn only_the_listed_warnings_are_given(corpus: &Path) {
    let folder = corpus.join("deployed");
    let listed = expected::table(&folder, "warnings.tsv")
        .into_iter()
        .map(|row| {
            (
                row.path,
                row.columns["kind"].clone(),
                row.columns["element"].clone(),
            )
        });
    let mut found = BTreeSet::new();
    for report in Checker::new().closed(true).check(&folder) {
        for finding in report.findings() {
            let element = finding.elements[0].id.clone().unwrap_or_default();
            found.insert((report.file().into(), finding.kind.to_owned(), element));
        }
    }
    assert_eq!(found, listed.collect());
}

/// Puts a choice that runs into a parallel join on the flow into a task, and an error handler beside it.
fn seeded(text: &str, task: &str) -> Option<String> {
    let target = format!("targetRef=\"{task}\"");
    let mut tags = text
        .match_indices(&target)
        .filter_map(|(at, _)| text[..at].rfind('<'));
    let flow = tags.find(|&at| {
        text[at..]
            .split(' ')
            .next()
            .is_some_and(|it| it.ends_with("sequenceFlow"))
    })?;
    let mut seed = "<exclusiveGateway id='choice'/><task id='left'/><task id='right'/><parallelGateway id='join'/>\
        <subProcess id='handler' triggeredByEvent='true'><startEvent id='failure'><errorEventDefinition/></startEvent></subProcess>".to_owned();
    for (from, to) in [
        ("choice", "left"),
        ("choice", "right"),
        ("left", "join"),
        ("right", "join"),
        ("join", task),
    ] {
        seed += &format!("<sequenceFlow sourceRef='{from}' targetRef='{to}'/>");
    }
    let rest = text[flow..].replacen(&target, "targetRef='choice'", 1);
    Some(format!("{}{seed}{rest}", &text[..flow]))
}

fn no_error_handler_hides_a_seeded_deadlock(corpus: &Path) {
    let checker = Checker::new();
    let mut count = 0;
    for original in checker.check(corpus.join("deployed")) {
        let text = std::fs::read_to_string(original.file()).expect("the file is readable");
        let tasks = text
            .split("serviceTask id=\"")
            .skip(1)
            .filter_map(|it| it.split('"').next());
        let Some(broken) = tasks.last().and_then(|task| seeded(&text, task)) else {
            continue;
        };
        let report = checker
            .check_bytes("seeded.bpmn", broken)
            .remove(0)
            .to_json();
        let report: Value = serde_json::from_str(&report).expect("the report is JSON");
        let findings = report["findings"].as_array().expect("it has findings");
        let is_at_join = |it: &Value, kind| it["kind"] == kind && it["elements"][0]["id"] == "join";
        if is_at_join(&findings[0], "deadlock") {
            count += 1;
        } else {
            // A timer on the subprocess does end the wait.
            let is_rescued = findings.iter().any(|it| is_at_join(it, "rescued_deadlock"));
            assert!(
                is_rescued && text.contains("timerEventDefinition"),
                "{}",
                original.file()
            );
        }
    }
    println!("{count} deadlocks were seeded");
    assert!(count >= 100, "{count}");
}
