//! What `explain` prints beyond `check`, kept to a screen: further errors in brief, repairs, and
//! the graph's class in a line or two.

use joinwise_model::{Explanation, Finding, GraphDiagnosis, Repair, Report, Verdict, wording};

use super::{BOLD, bullet, finding};

const FURTHER_ERRORS_SHOWN: usize = 3;
const EDITS_SHOWN: usize = 3;

/// The first is the one to fix, and is shown in full. The others often go with it.
pub(super) fn errors(report: &Report, errors: &[Finding]) -> String {
    let Some((first, further)) = errors.split_first() else {
        return String::new();
    };
    let mut text = format!("\n{}\n", finding::finding(report, first));
    if !further.is_empty() {
        let count = wording::count(further.len() as u64, "more error");
        text += &format!("\n{BOLD}{count}{BOLD:#} (--format json or html has each in full)\n");
    }
    for error in further.iter().take(FURTHER_ERRORS_SHOWN) {
        text += &bullet(
            "  - ",
            &format!("{}: {}", label(report, error), error.message),
        );
    }
    text
}

pub(super) fn explanation(report: &Report, explanation: &Explanation) -> String {
    let mut text = String::new();
    if !explanation.repairs.is_empty() {
        text += &format!(
            "\n{BOLD}repairs{BOLD:#}, each checked to make the model sound (--fix -o FILE applies the first)\n"
        );
        for (number, repair) in (1..).zip(&explanation.repairs) {
            text += &instructions(report, number, repair);
        }
    } else if report.verdict == Verdict::Unsound {
        text += &format!("\n{BOLD}repairs{BOLD:#}: {}\n", crate::phrases::NO_REPAIR);
    }
    if let Some(graph) = &explanation.graph {
        text += &format!("\n{}", bullet("graph: ", &graph_summary(graph)));
    }
    if let Some(model) = &report.model {
        text += &super::net::net(model, explanation);
    }
    if !explanation.undecided.is_empty() {
        text += &format!("\n{BOLD}left undecided{BOLD:#}\n");
        text.extend(
            explanation
                .undecided
                .iter()
                .map(|open| bullet("  - ", open)),
        );
    }
    text
}

/// One edit a line, and several under the faults that they are for.
fn instructions(report: &Report, number: usize, repair: &Repair) -> String {
    if let [only] = &repair.edits[..] {
        return bullet(&format!("  {number}. "), &only.instruction);
    }
    let mut text = format!("  {number}. {} edits\n", repair.edits.len());
    let mut last_fault = None;
    for (number, edit) in (1..).zip(&repair.edits).take(EDITS_SHOWN) {
        if last_fault.replace(edit.fault) != Some(edit.fault) {
            let fault = report.findings.get(edit.fault);
            let fault = fault.map_or("an accepted fault".into(), |it| label(report, it));
            text += &format!("     for {fault}\n");
        }
        text += &bullet(&format!("       edit {number}: "), &edit.instruction);
    }
    if repair.edits.len() > EDITS_SHOWN {
        let hidden = wording::count((repair.edits.len() - EDITS_SHOWN) as u64, "more edit");
        text += &format!("     and {hidden}, which --format json lists\n");
    }
    text
}

/// "deadlock, line 12".
fn label(report: &Report, error: &Finding) -> String {
    let position = (error.mentions.first()).and_then(|mention| report.position_of(mention.site));
    let line = position.map_or(String::new(), |at| format!(", line {}", at.line));
    format!("{}{line}", error.kind.name())
}

fn graph_summary(graph: &GraphDiagnosis) -> String {
    let correctness = match (graph.strongly_correct, graph.weakly_correct) {
        (true, _) => "strongly correct (no instance has a faulty join)",
        (false, true) => "weakly correct (some instance has no faulty join)",
        (false, false) => "every instance has a faulty join",
    };
    let behaviour = if graph.well_behaved {
        "well-behaved"
    } else {
        "not well-behaved"
    };
    let improper = graph.pairs.iter().filter(|pair| !pair.is_proper).count();
    let pairs = wording::count(graph.pairs.len() as u64, "corresponding pair");
    let nesting = graph.nesting.name();
    format!("{correctness}; {behaviour}; {nesting}; {pairs}, {improper} improper")
}
