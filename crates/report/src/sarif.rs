//! SARIF 2.1.0, for code scanning: one rule for each kind of finding, and witnesses as code flows.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use joinwise_model::{
    Finding, FormulaAnswer, Kind, Located, Model, Position, Report, Severity, Site, Witness,
    wording,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::markup::plain;
use crate::topic::capitalized;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub shows no more locations than these, of a code flow and of a result.
const MOST_STEPS: usize = 1_000;
const MOST_RELATED_LOCATIONS: usize = 100;
/// GitHub refuses a log with more.
const MOST_RESULTS: usize = 25_000;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// One run that holds the findings of every report. They are kept as text, since a large folder's
/// models would not fit `--memory` together.
#[derive(Default)]
pub struct Log {
    /// The worst first: by severity, by place in its report, and by order of arrival. So each
    /// model's root cause outlasts another's further errors.
    results: BTreeMap<(Severity, usize, usize), Box<RawValue>>,
    added: usize,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    version: &'a str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    column_kind: &'a str,
    newline_sequences: [&'a str; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    invocations: Option<Value>,
    results: Vec<&'a RawValue>,
}

impl Log {
    pub fn add(&mut self, report: &Report) {
        for (place, (severity, result)) in results(report).into_iter().enumerate() {
            let text = to_raw_value(&result).expect("a JSON value can be written");
            self.results.insert((severity, place, self.added), text);
            self.added += 1;
            if self.results.len() > MOST_RESULTS {
                self.results.pop_last();
            }
        }
    }

    /// Says how many results the log leaves out, if it does.
    pub fn omission(&self) -> Option<String> {
        let [kept, all] = [self.results.len(), self.added].map(|it| wording::grouped(it as u64));
        (kept != all).then(|| {
            format!(
                "the log holds the worst {kept} of {all} results, since code scanning refuses more; --format json lists them all"
            )
        })
    }

    pub fn text(&self) -> String {
        let mut results = Vec::from_iter(&self.results);
        results.sort_by_key(|((.., arrival), _)| arrival);
        let run = Run {
            tool: json!({"driver": {
                "name": "joinwise",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Kind::ALL.iter().copied().map(rule).collect::<Value>(),
            }}),
            column_kind: "unicodeCodePoints",
            newline_sequences: ["\r\n", "\n", "\r"],
            invocations: self.omission().map(|omission| {
                let notice = json!({"level": "warning", "message": message(&sentence(&omission))});
                json!([{"executionSuccessful": true, "toolExecutionNotifications": [notice]}])
            }),
            results: results.into_iter().map(|(_, text)| &**text).collect(),
        };
        let document = Document {
            schema: SCHEMA,
            version: "2.1.0",
            runs: [run],
        };
        serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
    }
}

fn rule(kind: Kind) -> Value {
    let summary = json!({"text": kind.summary()});
    json!({
        "id": kind.name(),
        "name": kind.name().split('_').map(capitalized).collect::<String>(),
        "shortDescription": {"text": capitalized(&kind.name().replace('_', " "))},
        "fullDescription": summary,
        "help": summary,
    })
}

fn results(report: &Report) -> Vec<(Severity, Value)> {
    let formulas: Vec<Finding> = report.formulas.iter().filter_map(formula_finding).collect();
    let repairs = report.explanation.iter().flat_map(|it| &it.repairs);
    let mut repair = repairs
        .map(|repair| format!("verified repair: {}", repair.description))
        .next();
    let findings = formulas.iter().chain(&report.findings);
    // The first finding is the root cause, so the repair goes with it.
    findings
        .map(|finding| (rank(finding), result(report, finding, repair.take())))
        .collect()
}

/// What is accepted is the first to be left out of a log that is too long.
fn rank(finding: &Finding) -> Severity {
    match finding.is_accepted() {
        true => Severity::Note,
        false => finding.shown_severity(),
    }
}

fn formula_finding(answer: &FormulaAnswer) -> Option<Finding> {
    let name = answer
        .name
        .as_deref()
        .map_or(String::new(), |name| format!(" {}", wording::quote(name)));
    let (severity, kind, outcome) = match answer.holds {
        Some(true) => return None,
        Some(false) => (Severity::Error, Kind::Formula, "does not hold"),
        None => (Severity::Warning, Kind::Limit, "is undecided"),
    };
    Some(Finding {
        details: answer.notes.clone(),
        witness: answer.witness.clone(),
        ..Finding::new(
            severity,
            kind,
            format!("the formula{name} {outcome}: {}", answer.formula),
        )
    })
}

fn result(report: &Report, finding: &Finding, repair: Option<String>) -> Value {
    let sentences = [&finding.message]
        .into_iter()
        .chain(&finding.details)
        .chain(&finding.help)
        .chain(&repair);
    let sentences: Vec<String> = sentences.map(|it| sentence(it)).collect();
    let here = finding.mentions.iter().skip(1).map(|it| {
        (
            name_of(report, it.site),
            &it.note,
            location(report, Some(it.site), &it.note),
        )
    });
    let elsewhere = (finding.elsewhere.iter()).map(|(site, note)| {
        (
            site.description.to_string(),
            note,
            location_elsewhere(site, note),
        )
    });
    let (links, related): (Vec<String>, Vec<Value>) = (1..=MOST_RELATED_LOCATIONS)
        .zip(here.chain(elsewhere))
        .map(|(id, (name, note, mut location))| {
            location["id"] = id.into();
            (link(&name, id, note), location)
        })
        .unzip();
    let text = with_links(&sentences.join("\n"), links);
    let first_site = finding.mentions.first().map(|mention| mention.site);
    let mut result = json!({
        "ruleId": finding.kind.name(),
        "ruleIndex": Kind::ALL.iter().position(|&kind| kind == finding.kind),
        "level": finding.shown_severity().name(),
        "message": text,
        "locations": [location(report, first_site, "")],
        "partialFingerprints": {"joinwise/v1": report.fingerprint(finding)},
        "properties": {"verdict": report.verdict.name()},
    });
    add_acceptance(report, finding, &mut result);
    if !related.is_empty() {
        result["relatedLocations"] = related.into();
    }
    if let Some((model, witness)) = report.model.as_deref().zip(finding.witness.as_ref()) {
        let mut steps = steps(report, model, witness);
        steps.push(
            json!({"location": location(report, first_site, &capitalized(&finding.message))}),
        );
        result["codeFlows"] = json!([{"threadFlows": [{"locations": steps}]}]);
    }
    result
}

fn add_acceptance(report: &Report, finding: &Finding, result: &mut Value) {
    if let Some(ruling) = finding.ruling.as_ref().filter(|_| finding.is_accepted()) {
        result["suppressions"] = json!([{"kind": "external"}]);
        if let Some(reason) = &ruling.reason {
            result["suppressions"][0]["justification"] = plain(reason).into();
        }
    }
    if report.has_baseline {
        let is_stored = finding.level() == joinwise_model::Level::Baseline;
        result["baselineState"] = if is_stored { "unchanged" } else { "new" }.into();
    }
}

fn sentence(words: &str) -> String {
    format!("{}.", capitalized(words.trim_end_matches('.')))
}

fn name_of(report: &Report, site: Site) -> String {
    match (site, &report.model) {
        (Site::Element(element), Some(model)) => model.describe(element),
        _ => (report.position_of(site)).map_or("this".to_owned(), |at| format!("line {}", at.line)),
    }
}

/// GitHub shows a related location only where the message links to it.
fn link(name: &str, id: usize, note: &str) -> String {
    let note = match note {
        "" => String::new(),
        note => format!(" ({})", literal(note)),
    };
    format!("[{}]({id}){note}", literal(name))
}

/// Of a long run, the steps nearest the fault.
fn steps(report: &Report, model: &Model, witness: &Witness) -> Vec<Value> {
    let run = model
        .trace(&witness.run.steps)
        .into_iter()
        .map(|step| (step, ""));
    let cycle = model
        .trace(&witness.cycle)
        .into_iter()
        .map(|step| (step, "Again and again: "));
    let steps: Vec<_> = run.chain(cycle).collect();
    let skipped = steps.len().saturating_sub(MOST_STEPS - 1);
    let shown = steps
        .iter()
        .enumerate()
        .skip(skipped)
        .map(|(index, (step, prefix))| {
            let site = Some(Site::Element(step.element));
            json!({
                "location": location(report, site, &format!("{prefix}{}", step.text)),
                "executionOrder": index + 1,
            })
        });
    shown.collect()
}

/// Code scanning drops a result without a line, so a finding on the whole file is on its first.
fn location(report: &Report, site: Option<Site>, note: &str) -> Value {
    let region = site.and_then(|site| {
        let (source, span) = (report.source.as_ref()?, report.span_of(site)?);
        Some(region(
            source.position(span.start),
            source.position(span.end),
        ))
    });
    let file = (report.source.as_ref()).map_or(&report.file, |source| &source.name);
    let mut location = json!({"physicalLocation": {
        "artifactLocation": {"uri": uri(Path::new(file))},
        "region": region.unwrap_or_else(|| json!({"startLine": 1})),
    }});
    if let (Some(Site::Element(id)), Some(model)) = (site, &report.model) {
        let element = &model.elements[id];
        location["logicalLocations"] = json!([{
            "name": model.short_name(id),
            "fullyQualifiedName": element.id,
            "kind": "element",
        }]);
    }
    if !note.is_empty() {
        location["message"] = message(note);
    }
    location
}

fn location_elsewhere(site: &Located, note: &str) -> Value {
    json!({
        "physicalLocation": {
            "artifactLocation": {"uri": uri(Path::new(&*site.file))},
            "region": region(site.start, site.end),
        },
        "logicalLocations": [{
            "name": site.label.as_ref().unwrap_or(&site.id),
            "fullyQualifiedName": site.id,
            "kind": "element",
        }],
        "message": message(note),
    })
}

fn region(start: Position, end: Position) -> Value {
    json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    })
}

fn message(text: &str) -> Value {
    with_links(text, Vec::new())
}

/// In SARIF, `[text](target)` makes a link. Brackets that can be no part of one stay as they are.
fn with_links(text: &str, links: Vec<String>) -> Value {
    let text = match &links[..] {
        [] if text.contains("](") => literal(text),
        [] => without_placeholders(text),
        _ => format!("{}\nSee {}.", literal(text), links.join(", ")),
    };
    json!({"text": text})
}

fn literal(text: &str) -> String {
    without_placeholders(text)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
}

fn without_placeholders(text: &str) -> String {
    plain(text).replace('{', "{{").replace('}', "}}")
}

/// A relative path stays relative, which is how code scanning finds the file in a repository.
fn uri(path: &Path) -> String {
    let segments = path.components().filter_map(|component| {
        let text = component.as_os_str().to_string_lossy();
        match component {
            Component::RootDir | Component::CurDir => None,
            Component::Prefix(_) if text.ends_with(':') => Some(text.into_owned()),
            _ => Some(utf8_percent_encode(&text, RESERVED).to_string()),
        }
    });
    let scheme = if path.has_root() { "file:///" } else { "" };
    format!("{scheme}{}", segments.collect::<Vec<_>>().join("/"))
}
