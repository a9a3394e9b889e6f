//! The `joinwise` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    joinwise::command_line(std::env::args_os()).into()
}
