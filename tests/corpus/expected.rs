//! Reads a folder's table of answers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Row {
    pub path: PathBuf,
    pub columns: HashMap<String, String>,
}

pub fn rows(folder: &Path) -> Vec<Row> {
    table(folder, "expected.tsv")
}

pub fn table(folder: &Path, name: &str) -> Vec<Row> {
    let table = std::fs::read_to_string(folder.join(name)).expect("the table is readable");
    let mut lines = table
        .lines()
        .map(|line| line.split('\t').map(str::to_owned));
    let header = lines.next().expect("the table has a header");
    let rows: Vec<Row> = lines
        .map(|cells| {
            let columns: HashMap<_, _> = header.clone().zip(cells).collect();
            Row {
                path: folder.join(&columns["file"]),
                columns,
            }
        })
        .collect();
    assert!(!rows.is_empty(), "{} lists no file", folder.display());
    rows
}
