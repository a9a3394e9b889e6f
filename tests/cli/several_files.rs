//! The warnings that take several files to see.

use joinwise::{Checker, Input, Report};
use serde_json::Value;

use crate::sketch::{file, found, process};
use crate::support::joinwise;

const NONE: [&str; 0] = [];

fn input(bodies: &[String]) -> Input {
    let named = bodies.iter().enumerate();
    named
        .map(|(index, body)| Input::bytes(&format!("{index}.bpmn"), file(body)))
        .collect()
}

fn check(bodies: &[String]) -> Vec<Report> {
    Checker::new().check(input(bodies))
}

fn call(id: &str, target: &str) -> String {
    format!("<callActivity id='{id}' calledElement='{target}'/>")
}

fn caller(id: &str, target: &str, catcher: &str) -> String {
    let name = format!("call_{id}");
    process(id, &(call(&name, target) + catcher), &format!("s>{name}>e"))
}

fn thrower(id: &str, code: &str) -> String {
    let end = "<endEvent id='fail'><errorEventDefinition errorRef='error'/></endEvent>";
    format!(
        "<error id='error' errorCode='{code}'/>{}",
        process(id, end, "s>fail")
    )
}

fn catching(id: &str, target: &str, code: &str) -> String {
    let handler = "<subProcess id='h' triggeredByEvent='true'><startEvent id='on'><errorEventDefinition errorRef='error'/></startEvent></subProcess>";
    format!(
        "<error id='error' errorCode='{code}'/>{}",
        caller(id, target, handler)
    )
}

#[test]
fn an_error_is_followed_up_every_chain_of_callers() {
    let with = |tops: &[String]| {
        let below = [thrower("low", "A"), caller("mid", "low", "")];
        found(&check(&[&below, tops].concat()), "uncaught_error")
    };
    assert_eq!(with(&[]), ["call_mid fail"]);
    assert_eq!(with(&[catching("top", "mid", "A")]), NONE);
    assert_eq!(with(&[catching("top", "mid", "")]), NONE);
    assert_eq!(
        with(&[catching("top", "mid", "B")]),
        ["call_mid fail call_top"]
    );
    let tops = [catching("top", "mid", "A"), caller("rash", "mid", "")];
    assert_eq!(with(&tops), ["call_mid fail call_rash"]);
    // The call may mean another version, which throws no such error.
    assert_eq!(with(&[thrower("low", "B")]), NONE);
}

#[test]
fn a_recursion_is_endless_only_if_every_way_lies_in_it() {
    let with = |paths| {
        let first = process("one", &(call("a", "two") + &call("b", "three")), paths);
        let others = [
            caller("two", "one", ""),
            caller("three", "one", ""),
            caller("outside", "one", ""),
        ];
        found(
            &check(&[&[first][..], &others].concat()),
            "endless_recursion",
        )
    };
    assert_eq!(
        with("s>x>a x>b"),
        ["a two", "call_two one", "call_three one"]
    );
    assert_eq!(with("s>x>a x>b x>e"), NONE);
    assert_eq!(with("s>p>a>b p>e").len(), 3);
}

#[test]
fn a_closed_run_knows_global_tasks_and_empty_processes() {
    let bodies = [
        caller("one", "sign", "") + "<globalUserTask id='sign'/><process id='later'/>",
        caller("two", "later", ""),
        caller("three", "gone", ""),
        caller("four", "one ", ""),
    ];
    assert_eq!(found(&check(&bodies), "missing_process"), ["call_four one"]);
    let closed = Checker::new().closed(true).check(input(&bodies));
    assert_eq!(
        found(&closed, "missing_process"),
        ["call_three", "call_four one"]
    );
}

#[test]
fn files_that_are_not_kept_are_linked_and_reported_in_order() {
    let padding = format!("<!--{}-->", " ".repeat(1 << 20));
    let mut bodies: Vec<_> = (0..7)
        .map(|it| caller(&format!("p{it}"), "low", &padding))
        .collect();
    bodies.push(thrower("low", "A"));
    let reports = check(&bodies);
    assert!(
        reports
            .iter()
            .all(|it| it.verdict() == joinwise::Verdict::Sound)
    );
    let expected: Vec<_> = (0..7).map(|it| format!("call_p{it} fail")).collect();
    assert_eq!(found(&reports, "uncaught_error"), expected);
    assert_eq!(reports[6].findings()[0].elements[1].file, "7.bpmn");
}

#[test]
fn every_format_names_the_other_file() {
    let run = |format: &str| {
        joinwise(&format!(
            "check tests/handlers/call_error_uncaught -v --format {format}"
        ))
    };
    let is_other = |file: &Value| file.as_str().is_some_and(|it| it.ends_with("payment.bpmn"));
    let elements = &run("json").reports()[0]["findings"][0]["elements"];
    assert!(elements[0].get("file").is_none() && is_other(&elements[1]["file"]));
    let log: Value = serde_json::from_str(&run("sarif").stdout).unwrap();
    let related = &log["runs"][0]["results"][0]["relatedLocations"][0]["physicalLocation"];
    assert!(is_other(&related["artifactLocation"]["uri"]));
    assert_eq!(related["region"]["startLine"], elements[1]["line"]);
    for format in ["text", "html"] {
        assert!(
            run(format)
                .stdout
                .contains(&format!("payment.bpmn:{}", elements[1]["line"])),
            "{format}"
        );
    }
}
