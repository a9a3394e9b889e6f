use std::sync::Arc;

use joinwise_model::{Kind, Report, Site, Source};

use super::{query, report, sample};
use crate::{Options, parse_file, parse_formula};

/// The underlined text, the message and the help.
fn complaint(report: &Report) -> String {
    let finding = &report.findings[0];
    let Site::Text(span) = finding.mentions[0].site else {
        panic!("{finding:?}")
    };
    let text = &report.source.as_ref().unwrap().text[span.range()];
    let help = finding.help.as_deref().unwrap_or_default();
    format!("{}:{text}: {}; {help}", span.start, finding.message)
}

fn refusal(formula: &str) -> Report {
    let source = Arc::new(Source::new("formula", formula));
    parse_formula(&source).unwrap_err().into_report("model")
}

#[test]
fn operators_bind_as_in_nusmv() {
    for (bare, bracketed) in [
        ("AG initial -> final", "(AG initial) -> final"),
        (
            "!initial & final | deadlock",
            "((!initial) & final) | deadlock",
        ),
        (
            "initial -> final -> deadlock",
            "initial -> (final -> deadlock)",
        ),
        (
            "initial <-> final -> deadlock",
            "(initial <-> final) -> deadlock",
        ),
        (
            "initial | final <-> deadlock",
            "(initial | final) <-> deadlock",
        ),
        (
            "final && initial || ¬final => final",
            "final & initial | !final -> final",
        ),
        ("CTLSPEC AG EF final;", "AG EF final"),
        ("AG EF!final&initial", "(AG (EF (!final))) & initial"),
        (
            "E[initial|final U deadlock]",
            "E [ (initial | final) U (deadlock) ]",
        ),
    ] {
        assert_eq!(query(bare).body, query(bracketed).body, "{bare}");
    }
}

#[test]
fn names_are_ids_or_quoted_labels() {
    for (typed, name) in [
        ("sid-1.2:x", "sid-1.2:x"),
        (" wait_all#2 ", "wait_all#2"),
        ("prüfen", "prüfen"),
        (r#""Pay (in full), # 1""#, "Pay (in full), # 1"),
        (r#""a \"b\" \\ \c""#, r#"a "b" \ \c"#),
        ("'Ship it'", "Ship it"),
        ("“Ship it”", "Ship it"),
    ] {
        assert_eq!(query(&format!("done({typed})")).atoms[0].name.text, name);
    }
}

#[test]
fn a_mistyped_formula_is_underlined() {
    for (formula, expected) in [
        ("", "0:: expected a formula, but the formula ends here"),
        ("AG (final", "9:: expected `)`, but the formula ends here"),
        (
            "AG final & & initial",
            "11:&: expected a formula, but found '&'",
        ),
        (
            "AGEF final",
            "0:AGEF: `AGEF` is no operator or atom; put a space",
        ),
        (
            "EF pin",
            "3:pin: `pin` is no operator or atom; an element's name goes",
        ),
        (
            "not final",
            "0:not: `not` is no operator or atom; negation is",
        ),
        (
            "AG fnal",
            "3:fnal: `fnal` is no operator or atom; did you mean `final`?",
        ),
        ("E[final initial]", "8:initial: expected `U`"),
        (
            "final initial",
            "6:initial: expected `&`, `|`, `->` or `<->`",
        ),
        (
            "done(Pay claim)",
            "9:claim: expected `)`, but found 'claim'; put a label",
        ),
        ("done(\"Pay)", "5:\": this quote is never closed"),
        ("tokens(p)", "9:: expected a comparison"),
        (
            "tokens(p) > 99999999999",
            "12:99999999999: expected a number of tokens",
        ),
        ("requires(a)", "0:requires(a): `requires` takes two names"),
        (
            "AG always(a)",
            "3:always: the rule `always` cannot be part of a formula",
        ),
    ] {
        let complaint = complaint(&refusal(formula));
        assert!(complaint.starts_with(expected), "{complaint}");
    }
}

#[test]
fn a_name_that_does_not_fit_is_underlined() {
    let model = sample("xrl/complaint.xrl");
    for (formula, expected) in [
        (
            "EF done(archve)",
            "8:archve: the model has nothing named 'archve'; did you mean `archive`?",
        ),
        (
            "EF running(receipt)",
            "11:receipt: the event 'receipt' does not begin and end",
        ),
        ("always(sequence#1)", "7:sequence#1: the sequence on line"),
    ] {
        let complaint = complaint(&report(&model, formula, Options::default()));
        assert!(complaint.starts_with(expected), "{complaint}");
    }
}

#[test]
fn nesting_is_limited_and_length_is_not() {
    let work = || {
        let model = sample("xrl/sound/sequence.xrl");
        let holds = |formula: String| super::ask(&model, &formula).holds;
        assert_eq!(holds("EF ".repeat(1_000) + "final"), Some(true));
        assert_eq!(
            holds("(".repeat(1_000) + "final" + &")".repeat(1_000)),
            Some(false)
        );
        assert_eq!(holds("EF final & ".repeat(5_000) + "initial"), Some(true));
        for opener in ["(", "!", "final -> ", "final <-> ", "E[final U "] {
            assert_eq!(refusal(&opener.repeat(1_001)).findings[0].kind, Kind::Limit);
        }
    };
    let worker = std::thread::Builder::new().stack_size(32 << 20).spawn(work);
    worker.unwrap().join().unwrap();
}

#[test]
fn a_file_has_names_and_comments() {
    let text = "# rules: all of them\r\n\r\nno cheating: never(\"a: #b\") -- why: so\r\n  AG EF final # sound: yes\n";
    let queries = parse_file("rules", text.as_bytes()).unwrap();
    let read: Vec<_> = queries
        .iter()
        .map(|it| (it.name.as_deref(), it.text()))
        .collect();
    assert_eq!(
        read,
        [
            (Some("no cheating"), "never(\"a: #b\")"),
            (None, "AG EF final")
        ]
    );
    assert!(parse_file("rules", b"# nothing\n").is_err());
}
