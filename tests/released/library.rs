//! A program that was written against 0.1.0, and uses every item of its library.

use std::collections::HashSet;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::time::Duration;

use joinwise::{Checker, Element, Finding, Notion, Report, Severity, Verdict};

const MODELS: &str = "tests/released/0.1.0/models";

fn model(name: &str) -> PathBuf {
    Path::new(MODELS).join(name)
}

fn verdict(checker: &Checker, path: impl AsRef<Path>) -> Verdict {
    checker.check(path)[0].verdict()
}

fn shareable<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>(
    value: &T,
) -> T {
    value.clone()
}

#[test]
fn reports_tell_what_they_told() {
    let reports: Vec<Report> = joinwise::check(model("order.bpmn"));
    let report = shareable(&reports[0]);
    assert!(report.file().ends_with("order.bpmn") && report.model().is_some());
    assert_eq!(report.verdict(), Verdict::Unsound);
    assert!(report.to_string().starts_with("unsound: "));
    assert!(report.to_json().starts_with(r#"{"file":"#));

    let Finding {
        kind,
        severity,
        message,
        elements,
        trace,
        ..
    } = shareable(&report.findings()[0]);
    let (kind, trace): (&'static str, Option<Vec<String>>) = (kind, trace);
    assert_eq!((kind, shareable(&severity)), ("deadlock", Severity::Error));
    assert!(message.contains("Ship") && trace.is_some_and(|ids| ids.contains(&"stock".into())));
    let Element {
        id,
        label,
        line,
        column,
        ..
    } = shareable(&elements[0]);
    assert_eq!(
        (id.as_deref(), label.as_deref()),
        (Some("ship"), Some("Ship"))
    );
    assert_eq!((line, column), (12_usize, 5_usize));

    let bytes = std::fs::read(model("order.bpmn")).unwrap();
    assert_eq!(
        Checker::default().check_bytes("copy.bpmn", bytes)[0].findings(),
        report.findings()
    );
    let severities = HashSet::from([Severity::Error, Severity::Warning, Severity::Note]);
    assert_eq!(severities.len(), 3);
}

#[test]
fn options_do_what_they_did() {
    let checker = Checker::new()
        .timeout(Duration::from_secs(30))
        .memory(1 << 30)
        .threads(1);
    let with = |notion: Notion| shareable(&checker).notion(shareable(&notion));
    assert_eq!(
        verdict(&with(Notion::Classical), model("extended.pnml")),
        Verdict::Invalid
    );
    assert_eq!(
        verdict(&with(Notion::Extended), model("extended.pnml")),
        Verdict::Sound
    );
    assert_eq!(verdict(&checker, model("quote.bpmn")), Verdict::Unsound);
    assert_eq!(
        verdict(&checker.clone().per_process(true), model("quote.bpmn")),
        Verdict::Sound
    );
    let hurried = checker.clone().timeout(Duration::ZERO);
    assert_eq!(verdict(&hurried, model("claim.pnml")), Verdict::Unknown);

    let route = r#"<route name="r"><task name="pay" address="a" colour="red"/></route>"#;
    let strict = checker.clone().strict(true).check_bytes("r.xrl", route);
    assert_eq!(strict[0].verdict(), Verdict::Invalid);
    let verdicts: HashSet<Verdict> = checker.check(MODELS).iter().map(Report::verdict).collect();
    assert_eq!(verdicts.len(), 3);
}
