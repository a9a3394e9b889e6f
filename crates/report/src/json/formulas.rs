//! What `query` gives: one object a formula.

use joinwise_model::{FormulaAnswer, Kind, Report};
use serde_json::json;

use super::{add_times, add_witness, assumptions, finding};

/// One line for each formula, without the last line end.
pub(super) fn formulas(report: &Report) -> String {
    let line = |answer: &FormulaAnswer| {
        let mut object = json!({
            "file": report.file,
            "model": report.model.as_ref().map(|model| &model.name),
            "name": answer.name,
            "formula": answer.formula,
            "holds": answer.holds,
            "vacuous": answer.is_vacuous,
            "trace": null,
            "cycle": null,
        });
        if let (Some(model), Some(witness)) = (&report.model, &answer.witness) {
            object["cycle"] = json!([]);
            add_witness(model, witness, &mut object);
        }
        let findings = report.findings.iter();
        let concerns = findings.filter(|each| answer.holds.is_none() || each.kind != Kind::Limit);
        object["notes"] = answer.notes.clone().into();
        object["findings"] = concerns.map(|each| finding(report, each)).collect();
        object["assumptions"] = assumptions(report);
        object["method"] = answer.method.map(|method| method.name()).into();
        object["states"] = answer.states.into();
        add_times(report, &mut object);
        object.to_string()
    };
    let lines: Vec<_> = report.formulas.iter().map(line).collect();
    lines.join("\n")
}
