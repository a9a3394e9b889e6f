//! The commands, one a file. They parse flags, call the library, and write what it gives.

mod check;
mod convert;
mod explain;
mod explore;
mod gating;
mod init;
mod options;
mod output;
mod progress;
mod query;
mod reporting;
mod shell;
mod watch;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use crate::Verdict;

/// Runs the `joinwise` command, and gives its exit code. The first argument is the program's name.
/// It takes over the process: its standard streams, Ctrl-C and its allocator's settings.
///
/// ```
/// assert_eq!(joinwise::command_line(["joinwise", "check", "--quiet", "examples/order.bpmn"]), 1);
/// ```
pub fn command_line(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    // With standard error closed there is nobody left to tell, so those failures are dropped.
    let command = match CommandLine::try_parse_from(arguments) {
        Ok(command) => command,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    match command.run() {
        Ok(Verdict::Sound) => 0,
        Ok(Verdict::Unsound) => 1,
        Ok(Verdict::Invalid) => 2,
        Ok(Verdict::Unknown) => 3,
        Err(error) => {
            let _ = output::tell("error", &format!("{error:#}"));
            2
        }
    }
}

/// Decides whether every case of a workflow can finish cleanly, and shows where and why not.
///
/// Reads XRL routes, PNML and .tpn nets, AND/XOR graphs (JSON, DOT), BPMN models and UML activities.
#[derive(Parser)]
#[command(
    name = "joinwise",
    bin_name = "joinwise",
    version,
    after_help = "Exit codes: 0 sound or accepted, 1 unsound or denied, 2 invalid input or usage, 3 unknown (a limit was reached)"
)]
struct CommandLine {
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
    /// Write a joinwise.toml that suits a folder
    Init(init::Init),
    /// Print a completion script for a shell
    Completions(shell::Completions),
    /// Print the manual page
    Man,
}

impl CommandLine {
    /// The verdict gives the exit code; a command that has none succeeds with `Sound`.
    fn run(self) -> anyhow::Result<Verdict> {
        match self.command {
            Command::Check(command) => command.run(),
            Command::Explain(command) => command.run(),
            Command::Convert(command) => command.run(),
            Command::Explore(command) => command.run(),
            Command::Query(command) => command.run(),
            Command::Init(command) => command.run(),
            Command::Completions(command) => command.run(),
            Command::Man => shell::manual(),
        }
    }
}
