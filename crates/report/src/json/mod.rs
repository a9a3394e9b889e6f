//! One JSON object a model. Programs depend on these names: fields may be added, never changed.

mod explanation;
mod formulas;

use joinwise_model::{ElementId, Finding, Kind, Located, Mention, Model, Report, Site, Witness};
use joinwise_net::{Census, Phase, Size};
use serde_json::{Map, Value, json};

/// The report on one line, or on one for each formula, without the last line end.
pub fn report(report: &Report) -> String {
    if !report.formulas.is_empty() {
        return formulas::formulas(report);
    }
    let model = report.model.as_deref();
    let findings: Vec<_> = report
        .findings
        .iter()
        .map(|each| finding(report, each))
        .collect();
    let mut object = match &report.census {
        Some(census) => {
            let mut object = json!({
                "file": report.file,
                "model": model.map(|model| &model.name),
                "states": null,
                "edges": null,
                "max_tokens_place": census.max_tokens_place,
                "deadlock": census.deadlock,
                "method": report.method.map(|method| method.name()),
            });
            if let Some(liveness) = census.liveness {
                object["live"] = liveness.live.into();
                object["quasi_live"] = liveness.quasi_live.into();
                object["reversible"] = liveness.reversible.into();
            }
            object
        }
        None => json!({
            "file": report.file,
            "model": model.map(|model| &model.name),
            "verdict": report.verdict.name(),
            "passed": report.passed(),
            "notion": model.map(|model| model.notion.name()),
            "method": report.method.map(|method| method.name()),
            "properties": {
                "option_to_complete": report.properties.option_to_complete,
                "proper_completion": report.properties.proper_completion,
                "no_dead_transitions": report.properties.no_dead_transitions,
            },
        }),
    };
    if let Some(cases) = model.and_then(|model| model.cases) {
        object["cases"] = cases.into();
    }
    object["findings"] = findings.into();
    object["assumptions"] = assumptions(report);
    if let (Some(model), Some(explained)) = (model, &report.explanation) {
        explanation::add(model, explained, &mut object);
    }
    object["states"] = report.states.into();
    add_times(report, &mut object);
    match (&report.census, &object) {
        (Some(census), Value::Object(fields)) => with_counts(fields, census),
        _ => object.to_string(),
    }
}

/// A [`Value`] cannot hold an integer past 64 bits, so the counts are written as their digits.
fn with_counts(fields: &Map<String, Value>, census: &Census) -> String {
    let field = |(key, value): (&String, &Value)| match key.as_str() {
        "states" => format!("\"{key}\":{}", census.states),
        "edges" => format!("\"{key}\":{}", census.edges),
        _ => format!("\"{key}\":{value}"),
    };
    format!(
        "{{{}}}",
        fields.iter().map(field).collect::<Vec<_>>().join(",")
    )
}

fn phase(of: &Phase) -> Value {
    let size = |size: Size| json!({ "places": size.places, "transitions": size.transitions });
    json!({
        "phase": of.name,
        "calls": of.calls,
        "seconds": of.time.as_secs_f64(),
        "before": of.before.map(size),
        "after": of.after.map(size),
        "parts": of.parts.iter().map(phase).collect::<Value>(),
    })
}

fn add_times(report: &Report, object: &mut Value) {
    object["seconds"] = (report.elapsed.as_micros() as f64 / 1e6).into();
    if !report.stats.is_empty() {
        object["stats"] = report.stats.iter().map(phase).collect();
    }
}

fn finding(report: &Report, finding: &Finding) -> Value {
    let mut mentioned = hashbrown::HashSet::new();
    let is_first = |mention: &&Mention| match mention.site {
        Site::Element(element) => mentioned.insert(element),
        Site::Text(_) => true,
    };
    let elements: Vec<_> = finding
        .mentions
        .iter()
        .filter(is_first)
        .map(|mention| site(report, mention.site))
        .chain(finding.elsewhere.iter().map(|it| site_elsewhere(&it.0)))
        .collect();
    let mut object = json!({
        "kind": finding.kind.name(),
        "severity": finding.severity.name(),
        "message": finding.message,
        "elements": elements,
        "details": finding.details,
        "help": finding.help,
        "fingerprint": report.fingerprint(finding),
        "level": finding.level().name(),
    });
    if finding.kind == Kind::ConditionGap || !finding.values.is_empty() {
        let parsed = |(name, literal): &(String, String)| {
            (
                name.clone(),
                serde_json::from_str(literal).unwrap_or_default(),
            )
        };
        object["values"] = Value::Object(finding.values.iter().map(parsed).collect());
    }
    if let (Some(model), Some(witness)) = (&report.model, &finding.witness) {
        add_witness(model, witness, &mut object);
        if let Some(length) = finding.scenario_length {
            object["scenario"] = model.trace_ids(&witness.run.steps[..length]).into();
        }
    }
    object
}

fn add_witness(model: &Model, witness: &Witness, object: &mut Value) {
    let marking = |marking| -> Value {
        let tokens = model.tokens(marking).into_iter();
        tokens
            .map(|(element, count)| (model.elements[element].id.clone(), count.into()))
            .collect::<Map<_, _>>()
            .into()
    };
    let starts = model.starts();
    if let Some(start) = starts
        .get(witness.run.start)
        .filter(|_| starts.len() > 1 && model.notation.is_net())
    {
        object["start"] = marking(start);
    }
    object["trace"] = model.trace_ids(&witness.run.steps).into();
    let end = model.marking_after(&witness.run);
    if let Some(end) = &end {
        object["marking"] = marking(end);
    }
    if !witness.cycle.is_empty() {
        object["cycle"] = model.trace_ids(&witness.cycle).into();
    }
}

/// Text that is no element has a position, and `null` for its id and label.
fn site(report: &Report, site: Site) -> Value {
    let (element, position) = (report.element_at(site), report.position_of(site));
    json!({
        "id": element.map(|element| &element.id),
        "label": element.map(|element| element.name()),
        "line": position.map(|position| position.line),
        "column": position.map(|position| position.column),
    })
}

fn site_elsewhere(site: &Located) -> Value {
    json!({
        "id": site.id,
        "label": site.label.as_ref().unwrap_or(&site.id),
        "line": site.start.line,
        "column": site.start.column,
        "file": site.file,
    })
}

fn assumptions(report: &Report) -> Value {
    let assumptions = report.assumptions.iter().map(|assumption| {
        let elements = assumption
            .elements
            .iter()
            .map(|&element| site(report, Site::Element(element)));
        json!({"message": assumption.message, "elements": elements.collect::<Value>()})
    });
    assumptions.collect()
}

fn ids<'a>(model: &Model, elements: impl IntoIterator<Item = &'a ElementId>) -> Value {
    elements
        .into_iter()
        .map(|&element| model.elements[element].id.as_str())
        .collect()
}
