//! The commands, one a file.

mod check;
mod convert;
mod explain;
mod explore;
mod options;
mod output;
mod progress;
mod query;
mod reporting;
mod shell;

use clap::{Parser, Subcommand};
use joinwise_model::Verdict;

/// Decides whether every case of a workflow can finish cleanly, and shows where and why not.
///
/// Reads XRL routes, PNML and .tpn nets, AND/XOR graphs (JSON, DOT), BPMN models and UML activities.
#[derive(Parser)]
#[command(
    name = "joinwise",
    version,
    after_help = "Exit codes: 0 sound, 1 unsound, 2 invalid input or usage, 3 unknown (a limit was reached)"
)]
pub struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Decide the soundness of each model
    Check(check::Check),
    /// As check, with every fault, its cause and verified repairs
    Explain(explain::Explain),
    /// Write a model in another format
    Convert(convert::Convert),
    /// Count the full state space of a net, from its stored marking
    Explore(explore::Explore),
    /// Answer CTL formulas and business rules about a model
    Query(query::Query),
    /// Print a completion script for a shell
    Completions(shell::Completions),
    /// Print the manual page
    Man,
}

impl CommandLine {
    /// The verdict gives the exit code; a command that has none succeeds with `Sound`.
    pub fn run(self) -> anyhow::Result<Verdict> {
        match self.command {
            Command::Check(command) => command.run(),
            Command::Explain(command) => command.run(),
            Command::Convert(command) => command.run(),
            Command::Explore(command) => command.run(),
            Command::Query(command) => command.run(),
            Command::Completions(command) => command.run(),
            Command::Man => shell::manual(),
        }
    }
}
