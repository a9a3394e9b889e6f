//! What a page says of each model in its index and its header.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use joinwise_model::Verdict;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::card::prose;
use super::sheet::Sheet;
use crate::phrases;
use crate::topic::{Group, capitalized};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_');

pub struct Row {
    pub file: String,
    pub name: Option<String>,
    pub verdict: Verdict,
    pub headline: String,
    /// The verdict whose colour the headline takes.
    pub colour: Verdict,
    /// The title of the first fault, and its message as HTML.
    pub summary: Option<(String, String)>,
    pub has_model: bool,
}

impl Row {
    pub fn new(sheet: &Sheet) -> Self {
        let (file, name) = phrases::subject(sheet.report);
        let (headline, colour) = phrases::headline(sheet.report);
        let first = (sheet.first.map(|index| &sheet.topics[index])).or(sheet
            .topics
            .first()
            .filter(|it| it.group == Group::Findings));
        Self {
            file: file.to_owned(),
            name,
            verdict: sheet.report.verdict,
            headline,
            colour,
            summary: first.map(|it| (capitalized(&it.title), prose(sheet.report, it.message))),
            has_model: sheet.report.model.is_some(),
        }
    }

    /// For the browser's tab, which shows only its beginning.
    pub fn title(&self) -> String {
        let file = self.file.rsplit(['/', '\\']).next().unwrap_or_default();
        let name = (self.name.as_ref()).map_or(String::new(), |name| format!(" ({name})"));
        format!("{file}{name}: {}", self.headline)
    }
}

/// A key for each row that stays the same when verdicts change: the path, with the name and then
/// the place in the file where it takes that to tell models apart.
pub fn keys(rows: &BTreeMap<super::Rank, Row>) -> Vec<String> {
    let mut arrivals = HashMap::<&str, Vec<(usize, Option<&str>)>>::new();
    for (rank, row) in rows {
        let siblings = arrivals.entry(&row.file).or_default();
        siblings.push((rank.2, row.name.as_deref()));
    }
    let key = |(rank, row): (&super::Rank, &Row)| {
        let (siblings, name) = (&arrivals[row.file.as_str()], row.name.as_deref());
        let namesakes = siblings.iter().filter(|it| it.1 == name && it.0 < rank.2);
        let name = name.filter(|_| siblings.len() > 1);
        let name = name.map_or(String::new(), |name| format!(" ({name})"));
        match namesakes.count() {
            0 => format!("{}{name}", row.file),
            earlier => format!("{}{name} {}", row.file, earlier + 1),
        }
    };
    let encoded = |key: String| utf8_percent_encode(&key, RESERVED).to_string();
    rows.iter().map(key).map(encoded).collect()
}
