//! `joinwise query`, and the formulas of `convert --to smv`.

use serde_json::json;

use crate::support::{DEADLOCKING_NET, Folder, SOUND_NET, joinwise};

const UNBOUNDED_NET: &str = "place i init 1; place pile; trans add in i out i, pile;";

fn folder(formulas: &str) -> Folder {
    Folder::with(&[
        ("sound.tpn", SOUND_NET),
        ("stuck.tpn", DEADLOCKING_NET),
        ("pile.tpn", UNBOUNDED_NET),
        ("rules.txt", formulas),
    ])
}

#[test]
fn each_formula_is_a_line_of_json() {
    let folder = folder("\u{feff}# checked in CI\r\ncan go left: EF done(left)\r\n");
    let outcome = folder
        .joinwise("query stuck.tpn AG(!deadlock) always(join) --file rules.txt --format json");
    assert_eq!(outcome.code, 1);
    let fields = ["file", "name", "formula", "holds", "vacuous"];
    let reports = outcome.reports();
    let rows: Vec<_> = reports
        .iter()
        .map(|it| fields.map(|field| &it[field]))
        .collect();
    let expected = json!([
        ["stuck.tpn", "can go left", "EF done(left)", true, false],
        ["stuck.tpn", null, "AG(!deadlock)", false, false],
        ["stuck.tpn", null, "always(join)", true, true],
    ]);
    assert_eq!(json!(rows), expected);
    assert_eq!(
        json!([reports[0]["trace"], reports[0]["cycle"]]),
        json!([["left"], []])
    );
}

#[test]
fn the_exit_code_tells_the_answer() {
    let folder = folder("");
    for (arguments, code) in [
        ("sound.tpn AF(final) always(work)", 0),
        ("sound.tpn AF(final) never(work)", 1),
        ("sound.tpn AF(fnal)", 2),
        ("sound.tpn never(wrk)", 2),
        ("sound.tpn --file rules.txt", 2),
        ("sound.tpn --file absent.txt", 2),
        ("sound.tpn", 2),
        ("pile.tpn EF(final)", 2),
        ("pile.tpn EF(tokens(pile)>5)", 0),
        ("pile.tpn AG(marked(i))", 0),
        ("pile.tpn AG(EX(marked(i)))", 3),
    ] {
        assert_eq!(
            folder.joinwise(&format!("query {arguments}")).code,
            code,
            "{arguments}"
        );
    }
}

#[test]
fn a_fault_in_a_formula_file_has_its_line_and_a_caret() {
    let outcome =
        folder("AF final\nrule: never(wrk)\n").joinwise("query sound.tpn --file rules.txt");
    for expected in ["rules.txt:2:13", "^^^", "did you mean `work`?"] {
        assert!(outcome.stdout.contains(expected), "{}", outcome.stdout);
    }
}

#[test]
fn a_counterexample_shows_its_run_and_cycle() {
    let text = joinwise("query xrl/complaint.xrl AF(final)").stdout;
    assert!(
        text.starts_with("the formula fails: xrl/complaint.xrl"),
        "{text}"
    );
    assert!(
        text.contains("run: register") && text.contains("then for ever: "),
        "{text}"
    );
    assert_eq!(joinwise("query xrl/complaint.xrl AF(final) --fair").code, 0);
}

#[test]
fn smv_has_soundness_and_the_given_formulas() {
    let folder = folder("works: always(work)");
    assert_eq!(
        folder
            .joinwise("convert sound.tpn -o out.smv --file rules.txt")
            .code,
        0
    );
    let smv = folder.read("out.smv");
    for expected in [
        "CTLSPEC NAME option_to_complete := AG EF final;",
        "CTLSPEC NAME f1_is_works := AG !(final & (!f1_done_0));",
    ] {
        assert!(smv.contains(expected), "{smv}");
    }
    assert_eq!(folder.joinwise("convert pile.tpn -o out.smv").code, 3);
    assert_eq!(
        folder
            .joinwise("convert stuck.tpn -o out.smv --file rules.txt")
            .code,
        2
    );
    assert_eq!(folder.read("out.smv"), smv);
}

#[test]
fn the_cash_machine_breaks_its_second_property_through_the_alarm() {
    let outcome = joinwise("query examples/atm.bpmn --file examples/atm.ctl --format json");
    let reports = outcome.reports();
    let holds: Vec<_> = reports.iter().map(|report| &report["holds"]).collect();
    assert_eq!(json!(holds), json!([true, false, true, true, true]));
    let run = [
        "inserted", "contact", "pin", "entry", "alarm", "merge", "finished",
    ];
    assert_eq!((outcome.code, &reports[1]["trace"]), (1, &json!(run)));
}
