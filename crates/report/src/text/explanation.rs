//! What `explain` adds below the findings: repairs first, then the structure in a line or two.

use joinwise_model::{Explanation, GraphDiagnosis, Report, Verdict, wording};

use super::{BOLD, bullet};

pub(super) fn explanation(report: &Report, explanation: &Explanation) -> String {
    let mut text = String::new();
    if !explanation.repairs.is_empty() {
        text += &format!(
            "\n{BOLD}repairs{BOLD:#}, each checked to make the model sound (--fix -o FILE applies the first)\n"
        );
        for (number, repair) in (1..).zip(&explanation.repairs) {
            text += &bullet(&format!("  {number}. "), &repair.description);
        }
    } else if report.verdict == Verdict::Unsound {
        text += &format!(
            "\n{BOLD}repairs{BOLD:#}: no small edit was found that makes the model sound\n"
        );
    }
    if let Some(graph) = &explanation.graph {
        text += &format!("\n{}", bullet("graph: ", &graph_summary(graph)));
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
