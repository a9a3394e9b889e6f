use joinwise_model::{Finding, FormulaAnswer, Kind, Report, Verdict};
use serde_json::{Value, json};

use crate::deadlock;

fn run(report: Report) -> Value {
    let mut written = joinwise_report::sarif::Log::default();
    written.add(&report);
    let mut log: Value = serde_json::from_str(&written.text()).expect("it is JSON");
    log["runs"][0].take()
}

fn unreadable(file: &str, message: &str) -> Value {
    let findings = vec![Finding::error(Kind::Syntax, message)];
    run(Report {
        findings,
        ..Report::new(file, Verdict::Invalid)
    })["results"][0]
        .take()
}

#[test]
fn a_finding_has_its_rule_its_region_and_its_run() {
    let report = deadlock("model.json", "Accept");
    let source = report.source.clone().unwrap();
    let run = run(report);
    let (rules, result) = (&run["tool"]["driver"]["rules"], &run["results"][0]);
    assert_eq!(rules.as_array().unwrap().len(), Kind::ALL.len());
    assert_eq!(
        rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "deadlock"
    );

    let region = &result["locations"][0]["physicalLocation"]["region"];
    let [first, last] =
        ["startLine", "endLine"].map(|key| source.line(region[key].as_u64().unwrap() as usize));
    assert!(
        source.text[first.start..last.end].contains(r#""id": "j""#),
        "{region}"
    );
    assert_eq!(result["relatedLocations"][0]["message"]["text"], "has run");

    let flow = result["codeFlows"][0]["threadFlows"][0]["locations"]
        .as_array()
        .unwrap();
    let texts: Vec<_> = flow
        .iter()
        .map(|step| &step["location"]["message"]["text"])
        .collect();
    assert_eq!(
        texts[texts.len() - 3..],
        ["x [to Accept]", "Accept", "The join waits after 'Accept'"]
    );
}

#[test]
fn a_path_becomes_a_uri() {
    for (path, uri) in [
        ("./models/a b#1.bpmn", "models/a%20b%231.bpmn"),
        ("../100%/a:b?.xrl", "../100%25/a%3Ab%3F.xrl"),
        ("/srv/prüfung.pnml", "file:///srv/pr%C3%BCfung.pnml"),
    ] {
        let expected = json!({"artifactLocation": {"uri": uri}, "region": {"startLine": 1}});
        assert_eq!(
            unreadable(path, "no")["locations"][0]["physicalLocation"],
            expected
        );
    }
}

#[test]
fn a_label_makes_neither_a_link_nor_a_placeholder() {
    let result = unreadable("a.json", "'[pay](1) {0}' is unknown");
    assert_eq!(result["message"]["text"], r"'\[pay\](1) {{0}}' is unknown.");
}

#[test]
fn a_formula_is_a_result_unless_it_holds() {
    let formulas = [Some(true), Some(false), None].map(|holds| FormulaAnswer {
        name: None,
        formula: "AG EF final".to_owned(),
        holds,
        witness: None,
        notes: Vec::new(),
        ..FormulaAnswer::default()
    });
    let run = run(Report {
        formulas: formulas.into(),
        ..Report::new("a.json", Verdict::Unsound)
    });
    let rules: Vec<_> = run["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["ruleId"])
        .collect();
    assert_eq!(rules, ["formula", "limit"]);
}

#[test]
fn the_message_links_to_each_related_location() {
    let result = &run(deadlock("model.json", "[a](2)"))["results"][0];
    let text = result["message"]["text"].as_str().unwrap();
    assert_eq!(result["relatedLocations"][0]["id"], 1);
    assert!(
        text.ends_with(r"See [the task '\[a\](2)'](1) (has run)."),
        "{text}"
    );
}

#[test]
fn a_log_past_what_code_scanning_takes_keeps_the_worst_results_and_says_so() {
    let with = |findings| Report {
        findings,
        ..Report::new("a.json", Verdict::Unsound)
    };
    let mut log = joinwise_report::sarif::Log::default();
    log.add(&with(vec![Finding::warning(Kind::Syntax, "odd"); 25_000]));
    assert_eq!(log.omission(), None);
    log.add(&with(vec![Finding::error(Kind::Deadlock, "stuck")]));
    let run = &serde_json::from_str::<Value>(&log.text()).unwrap()["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert_eq!(run["results"][24_999]["ruleId"], "deadlock");
    let notice = &run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"];
    assert!(notice.as_str().unwrap().contains("worst 25,000 of 25,001"));
}
