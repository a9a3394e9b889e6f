//! The formats in which CI systems show findings: GitHub's annotations, GitLab's Code Quality report
//! and JUnit's test results. Accepted findings are left out of all three.

use std::collections::HashMap;

use joinwise_model::{Finding, Report, Severity, Verdict, fnv_1a};
use serde_json::json;

use crate::markup::Escaped;
use crate::text::printable;

fn shown(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(|it| !it.is_accepted())
}

/// As a repository names it.
fn path(report: &Report) -> String {
    let path = report.file.replace(std::path::MAIN_SEPARATOR, "/");
    path.trim_start_matches("./").to_owned()
}

fn line_and_column(report: &Report, finding: &Finding) -> (usize, usize) {
    let position = finding
        .mentions
        .first()
        .and_then(|it| report.position_of(it.site));
    position.map_or((1, 1), |at| (at.line, at.column))
}

fn sentences(finding: &Finding) -> String {
    let all = [&finding.message]
        .into_iter()
        .chain(&finding.details)
        .chain(&finding.help);
    all.map(|it| printable(it)).collect::<Vec<_>>().join("\n")
}

/// One workflow command a finding.
pub fn github(report: &Report) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let file = data(&path(report)).replace(':', "%3A").replace(',', "%2C");
    let annotation = |finding: &Finding| {
        let command = match finding.shown_severity() {
            Severity::Note => "notice",
            severity => severity.name(),
        };
        let (line, column) = line_and_column(report, finding);
        let (kind, message) = (finding.kind.name(), data(&sentences(finding)));
        format!(
            "::{command} file={file},line={line},col={column},title=joinwise ({kind})::{message}\n"
        )
    };
    shown(report).map(annotation).collect()
}

/// GitLab shows one issue for each fingerprint, so here no two are the same, in any file.
#[derive(Default)]
pub struct CodeQuality {
    issues: Vec<String>,
    repeats: HashMap<String, usize>,
}

impl CodeQuality {
    pub fn add(&mut self, report: &Report) {
        for finding in shown(report) {
            let identity = format!("{}\n{}", path(report), report.fingerprint(finding));
            let repeats = self.repeats.entry(identity.clone()).or_default();
            *repeats += 1;
            let issue = json!({
                "description": printable(&finding.message),
                "check_name": finding.kind.name(),
                "fingerprint": fnv_1a(&format!("{identity}\n{repeats}")),
                "severity": match finding.shown_severity() {
                    Severity::Error => "major",
                    Severity::Warning => "minor",
                    Severity::Note => "info",
                },
                "location": {"path": path(report), "lines": {"begin": line_and_column(report, finding).0}},
            });
            self.issues.push(format!("\n{issue}"));
        }
    }

    pub fn text(&self) -> String {
        format!("[{}\n]\n", self.issues.join(","))
    }
}

/// A test case for each model. One that fails the gate is a failure, and one with no answer an error.
#[derive(Default)]
pub struct TestSuite {
    cases: String,
    tests: usize,
    failures: usize,
    errors: usize,
}

impl TestSuite {
    pub fn add(&mut self, report: &Report) {
        let file = path(report);
        let describe = |finding: &Finding| {
            let (line, column) = line_and_column(report, finding);
            let (severity, kind) = (finding.shown_severity().name(), finding.kind.name());
            format!(
                "{file}:{line}:{column}: {severity}[{kind}]: {}\n",
                sentences(finding)
            )
        };
        let all: String = shown(report).map(describe).collect();
        let (tag, counter) = match report.outcome() {
            Verdict::Sound => ("system-out", &mut 0),
            Verdict::Unsound => ("failure", &mut self.failures),
            Verdict::Invalid | Verdict::Unknown => ("error", &mut self.errors),
        };
        *counter += 1;
        self.tests += 1;
        let cause = shown(report).find(|it| it.shown_severity() == Severity::Error);
        let attributes = cause.map_or(String::new(), |cause| {
            format!(
                r#" type="{}" message="{}""#,
                cause.kind.name(),
                Escaped(&cause.message)
            )
        });
        let body = match all.is_empty() && report.passed() {
            true => String::new(),
            false => format!("<{tag}{attributes}>{}</{tag}>", Escaped(&all)),
        };
        let name = report.model.as_ref().map_or(&file, |model| &model.name);
        self.cases += &format!(
            "    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3}\">{body}</testcase>\n",
            Escaped(&file),
            Escaped(name),
            report.elapsed.as_secs_f64()
        );
    }

    pub fn text(&self) -> String {
        let Self {
            cases,
            tests,
            failures,
            errors,
        } = self;
        let totals =
            format!(r#"name="joinwise" tests="{tests}" failures="{failures}" errors="{errors}""#);
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals} skipped=\"0\">\n{cases}  </testsuite>\n</testsuites>\n"
        )
    }
}
