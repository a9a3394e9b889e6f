//! Lists the faults in every model under a path: `cargo run --example library -- examples`.

use std::time::Duration;

use joinwise::{Checker, Severity};

fn main() {
    let path = std::env::args_os().nth(1).unwrap_or("examples".into());
    for report in Checker::new().timeout(Duration::from_secs(5)).check(path) {
        println!("{}: {:?}", report.file(), report.verdict());
        for finding in report.findings() {
            if finding.severity == Severity::Error {
                println!("  {}: {}", finding.kind, finding.message);
            }
        }
    }
}
