//! The benchmarks: `cargo bench` runs every suite, and `cargo bench -- NAME...` the named ones.
//!
//! A suite runs the real binary, and peers from `PATH`, and prints Markdown tables. It fails on a
//! wrong answer, and only reports a missed target. Real models come from `JOINWISE_CORPUS`.

mod bpmn;
mod conditions;
mod deployed;
mod draw;
mod explain;
mod explore;
mod giants;
mod harness;
mod ibm;
mod limits;
mod notions;
mod plausible;
mod readers;

use std::process::Command;

use anyhow::{Result, ensure};

use harness::Bench;

type Suite = (&'static str, fn(&Bench) -> Result<()>);

const SUITES: &[Suite] = &[
    ("explain-bpmn", explain::bpmn),
    ("explain-ibm", explain::ibm),
    ("explain-joins", explain::joins),
    ("explain-slips", explain::slips::undone),
    ("explain-speed", explain::speed),
    ("ibm", ibm::against_lola),
    ("bpmn", bpmn::against_analyzer),
    ("notions", notions::mined),
    ("conditions", conditions::wide_gateway),
    ("deployed", deployed::against_release),
    ("deployed-chain", deployed::chain_of_calls),
    ("giants", giants::check),
    ("draw", draw::pages),
    ("explore", explore::against_spin),
    ("count", explore::count),
    ("plausible", plausible::check),
    ("explore-large", explore::large),
    ("formulas", explore::formulas),
    ("readers", readers::growth),
    ("input-limits", readers::past_the_limit),
    ("limits", limits::overshoot),
];

fn main() -> Result<()> {
    // Cargo adds `--bench`, except when `cargo test --all-targets` runs this.
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|argument| argument.starts_with('-'));
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let known: Vec<&str> = SUITES.iter().map(|suite| suite.0).collect();
    for name in &names {
        let is_known = known.contains(&name.as_str());
        ensure!(is_known, "no suite '{name}' among: {}", known.join(", "));
    }
    if let Some((name, suite)) = SUITES.iter().find(|suite| names == [suite.0]) {
        println!("\n## {name}\n");
        return suite(&Bench::new()?);
    }
    let mut failed = Vec::new();
    for &(name, _) in SUITES {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            // A child's peak memory starts at ours, which an earlier suite may have raised for good.
            let alone = Command::new(std::env::current_exe()?)
                .args(["--bench", name])
                .status();
            failed.extend((!alone?.success()).then_some(name));
        }
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}
