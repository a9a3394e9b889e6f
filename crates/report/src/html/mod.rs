//! The interactive page: one file that works offline.
//!
//! The markup is in `templates/`, and the style sheets and scripts that it inlines are in `assets/`.

mod allowance;
mod card;
mod sheet;

use askama::Template;
use joinwise_model::{Report, Severity, Verdict, wording};
use rayon::prelude::*;

use crate::theme;
use sheet::Sheet;

const STYLES: [&str; 3] = [
    theme::PALETTE,
    theme::DRAWING,
    include_str!("../../assets/page.css"),
];
/// They share one scope, and the last one starts the page.
const SCRIPTS: [&str; 6] = [
    include_str!("../../assets/camera.js"),
    include_str!("../../assets/tokens.js"),
    include_str!("../../assets/player.js"),
    include_str!("../../assets/report.js"),
    include_str!("../../assets/index.js"),
    include_str!("../../assets/page.js"),
];

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: String,
    sheets: Vec<Sheet<'a>>,
    /// Each verdict that occurs, with how often.
    totals: Vec<(&'static str, usize)>,
}

/// Several reports get an index, worst first.
pub fn page(reports: &[Report]) -> String {
    let mut reports: Vec<&Report> = reports.iter().collect();
    reports.sort_by_key(|report| {
        let count = |severity| {
            report
                .findings
                .iter()
                .filter(|it| it.severity == severity)
                .count()
        };
        let counts = [Severity::Error, Severity::Warning].map(count);
        (report.verdict, std::cmp::Reverse(counts))
    });
    let allowances = allowance::share(&reports);
    let sheets = reports
        .par_iter()
        .zip(allowances)
        .map(|(report, nodes)| Sheet::new(report, nodes));
    let verdicts: Vec<Verdict> = reports.iter().map(|report| report.verdict).collect();
    let page = Page {
        title: match reports[..] {
            [only] => format!("{}: {}", sheet::verdict_word(only), only.file),
            _ => wording::count(reports.len() as u64, "model"),
        },
        sheets: sheets.collect(),
        totals: verdicts
            .chunk_by(Verdict::eq)
            .map(|same| (same[0].name(), same.len()))
            .collect(),
    };
    page.to_string()
}

impl Page<'_> {
    fn has_index(&self) -> bool {
        self.sheets.len() != 1
    }

    fn styles(&self) -> String {
        STYLES.concat()
    }

    fn scripts(&self) -> String {
        SCRIPTS.concat()
    }
}
