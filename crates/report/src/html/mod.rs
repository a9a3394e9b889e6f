//! The interactive page: one file that works offline.
//!
//! The markup is in `templates/`, and the style sheets and scripts that it inlines are in `assets/`.

mod assets;
mod card;
mod gallery;
mod index;
mod picture;
mod sheet;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;
use joinwise_model::{Report, Severity, Verdict, wording};
use joinwise_net::effort::report::{MOST_NODES, MOST_PANEL_BYTES};
use serde_json::Value;

use crate::draw::node_count;
use crate::markup::Escaped;
use gallery::Gallery;
use index::Row;
use picture::Picture;
use sheet::Sheet;

/// Worst first: the verdict, the numbers of errors and of warnings, and the order of arrival.
type Rank = (Verdict, Reverse<[usize; 2]>, usize);

/// A page of any number of reports. Each is kept as text, since a large folder's models would not
/// fit `--memory` together. Several get an index, worst first.
#[derive(Default)]
pub struct Page {
    rows: BTreeMap<Rank, Row>,
    panels: BTreeMap<Rank, String>,
    panel_bytes: usize,
    gallery: Gallery<Rank>,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Document<'a> {
    title: String,
    entries: Vec<Entry<'a>>,
    /// Each verdict that occurs, with how often.
    totals: Vec<(&'static str, usize)>,
}

struct Entry<'a> {
    row: &'a Row,
    /// What a link to it says.
    key: String,
    panel: Option<&'a String>,
    picture: Option<&'a Picture>,
}

impl Page {
    pub fn add(&mut self, report: &Report) {
        let count = |severity| {
            let findings = report.findings.iter();
            findings.filter(|it| it.severity == severity).count()
        };
        let counts = [Severity::Error, Severity::Warning].map(count);
        let rank = (report.verdict, Reverse(counts), self.rows.len());
        let sheet = Sheet::new(report);
        self.rows.insert(rank, Row::new(&sheet));
        let panel = sheet.panel();
        self.panel_bytes += panel.len();
        self.panels.insert(rank, panel);
        while self.panel_bytes > MOST_PANEL_BYTES && self.panels.len() > 1 {
            self.panel_bytes -= self.panels.pop_last().map_or(0, |(_, last)| last.len());
        }
        if let Some(model) = &report.model {
            let (nodes, is_faulty) = (
                node_count(&model.elements),
                report.verdict != Verdict::Sound,
            );
            let draw = |size| Picture::new(model, &sheet, size);
            self.gallery.add(rank, nodes, is_faulty, draw);
        }
    }

    pub fn text(&self) -> String {
        let keys = index::keys(&self.rows);
        let entries = (self.rows.iter().zip(keys)).map(|((rank, row), key)| Entry {
            row,
            key,
            panel: self.panels.get(rank),
            picture: self.gallery.picture(rank),
        });
        let entries: Vec<Entry> = entries.collect();
        let alike = entries.chunk_by(|one, other| one.row.verdict == other.row.verdict);
        let document = Document {
            title: match &entries[..] {
                [only] => only.row.title(),
                _ => wording::count(entries.len() as u64, "model"),
            },
            totals: Vec::from_iter(alike.map(|same| (same[0].row.verdict.name(), same.len()))),
            entries,
        };
        document.to_string()
    }
}

impl Document<'_> {
    fn has_index(&self) -> bool {
        self.entries.len() != 1
    }
}

/// The page of these reports.
pub fn page(reports: &[Report]) -> String {
    let mut page = Page::default();
    reports.iter().for_each(|report| page.add(report));
    page.text()
}

/// A page inside another, as in a notebook. It shares no style, script or key with its neighbours.
pub fn framed(page: &str) -> String {
    format!(
        r#"<iframe title="joinwise" sandbox="allow-scripts" style="width: 100%; height: 560px; border: 1px solid #8884; border-radius: 8px" srcdoc="{}"></iframe>"#,
        Escaped(page)
    )
}

/// The markup of one report, for a program that shows it with the modules in `assets/`. One that
/// draws the model itself gets, instead of a drawing, the id that each element's number stands for.
pub fn fragment(report: &Report, is_drawn: bool) -> String {
    let sheet = Sheet::new(report);
    let picture = report.model.as_deref().map(|model| match is_drawn {
        true => Picture::new(model, &sheet, MOST_NODES).markup,
        false => {
            let ids: Value = model.elements.iter().map(|(_, it)| &*it.id).collect();
            format!(r#"<data value="{}"></data>"#, Escaped(&ids.to_string()))
        }
    });
    picture.unwrap_or_default() + &sheet.panel()
}
