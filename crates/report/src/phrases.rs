//! What the text and the page both say about a report, so that they cannot disagree.

use std::path::Path;

use joinwise_model::{FormulaAnswer, Report, Verdict, wording};

pub const NO_REPAIR: &str = "no small edit was found that makes the model sound";

/// The file to look at, and what more it takes to tell what the report is about.
pub fn subject(report: &Report) -> (&str, Option<String>) {
    // A formula that cannot be read is no fault of the model.
    if let (None, Some(source)) = (&report.model, &report.source)
        && source.name != report.file
    {
        return (&source.name, Some(format!("asked of {}", report.file)));
    }
    let name = (report.model.as_ref()).map(|model| wording::one_line(&model.name));
    let stem = Path::new(&report.file).file_stem().unwrap_or_default();
    let is_news = |name: &String| !name.is_empty() && !stem.eq_ignore_ascii_case(name);
    (&report.file, name.filter(is_news))
}

/// A word for the answer, and the verdict whose colour it takes.
pub fn outcome(answer: &FormulaAnswer) -> (&'static str, Verdict) {
    match answer.holds {
        Some(true) if answer.is_vacuous => ("vacuous", Verdict::Unknown),
        Some(true) => ("holds", Verdict::Sound),
        Some(false) => ("fails", Verdict::Unsound),
        None => ("unknown", Verdict::Unknown),
    }
}

/// The verdict in words, and the verdict whose colour it takes. A query is answered in its own words.
pub fn headline(report: &Report) -> (String, Verdict) {
    if report.formulas.is_empty() {
        return (report.verdict.name().to_owned(), report.verdict);
    }
    let is_vacuous = report.formulas.iter().any(|answer| answer.is_vacuous);
    let (word, one, several, colour) = match report.verdict {
        Verdict::Sound if is_vacuous => (
            "vacuous",
            "holds only vacuously",
            "hold only vacuously",
            Verdict::Unknown,
        ),
        Verdict::Sound => ("holds", "holds", "hold", Verdict::Sound),
        Verdict::Unsound => ("fails", "fails", "fail", Verdict::Unsound),
        verdict => ("unknown", "is unknown", "are unknown", verdict),
    };
    let answers = report.formulas.iter();
    let count = answers.filter(|answer| outcome(answer).0 == word).count();
    let verb = if count == 1 { one } else { several };
    let tally = match report.formulas.len() {
        1 => format!("the formula {verb}"),
        2 if count == 2 => format!("both formulas {verb}"),
        all if all == count => format!("all {all} formulas {verb}"),
        all => format!("{count} of {all} formulas {verb}"),
    };
    (tally, colour)
}
