//! Figures as Markdown, printed row by row while a suite runs.

use std::time::Duration;

pub struct Table {
    columns: usize,
}

impl Table {
    /// Prints the header.
    pub fn new(header: &[&str]) -> Self {
        println!("| {} |", header.join(" | "));
        println!("|{}", " --- |".repeat(header.len()));
        let columns = header.len();
        Self { columns }
    }

    /// Missing cells at the end, such as those of an absent peer, get a dash.
    pub fn row(&self, cells: &[String]) {
        let missing = " - |".repeat(self.columns - cells.len());
        println!("| {} |{missing}", cells.join(" | "));
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        println!();
    }
}

pub fn seconds(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..0.1 => format!("{:.1} ms", seconds * 1000.0),
        seconds => format!("{seconds:.2} s"),
    }
}

pub fn mebibytes(bytes: u64) -> String {
    format!("{:.0} MiB", bytes as f64 / f64::from(1 << 20))
}

pub fn ratio(factor: f64) -> String {
    format!("{factor:.2}×")
}

/// A figure that has a target, marked if it misses it.
pub fn target(figure: String, is_met: bool) -> String {
    if is_met { figure } else { figure + " (missed)" }
}
