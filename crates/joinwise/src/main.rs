//! The `joinwise` command.

mod cli;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use joinwise_model::Verdict;

fn main() -> ExitCode {
    let verdict = cli::CommandLine::parse().run().unwrap_or_else(|error| {
        let message = format!("{error:#}");
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(
            std::io::stderr(),
            "error: {}",
            joinwise_report::text::printable(&message)
        );
        Verdict::Invalid
    });
    ExitCode::from(match verdict {
        Verdict::Sound => 0,
        Verdict::Unsound => 1,
        Verdict::Invalid => 2,
        Verdict::Unknown => 3,
    })
}
