//! The options that several commands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Args, ValueEnum};

use crate::run::memory;
use crate::{Checker, Notion};

#[derive(Args)]
pub struct Options {
    /// The form of the report
    #[arg(long, value_enum, ignore_case = true, default_value_t = FormatName::Text, help_heading = "Output")]
    pub format: FormatName,
    /// Write to FILE, replacing it in one step, instead of standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Print no text report and no progress; the exit code tells the verdict
    #[arg(short, long, help_heading = "Output")]
    pub quiet: bool,

    /// The input's format, where its content and ending do not tell
    #[arg(
        long,
        value_parser = one_of(Checker::languages()),
        ignore_case = true,
        value_name = "FORMAT",
        help_heading = "Input"
    )]
    from: Option<String>,
    /// The notion of soundness for a net [default: as the file implies]
    #[arg(long, value_enum, help_heading = "Input")]
    notion: Option<NetNotion>,
    /// Start a net with K cases at once; a place that is marked at the start and the end is shared
    #[arg(long, value_name = "K", help_heading = "Input")]
    cases: Option<NonZero<u32>>,
    /// Take any departure of an XRL route from its DTD as invalid
    #[arg(long, help_heading = "Input")]
    strict: bool,
    /// Check each BPMN process alone, with every message available
    #[arg(long, help_heading = "Input")]
    per_process: bool,
    /// Warn of each BPMN call to a process that is in none of the files
    #[arg(long, help_heading = "Input")]
    closed: bool,
    /// Check BPMN as an engine runs it: only executable processes, and conditions decide
    #[arg(long, help_heading = "Input")]
    executable: bool,

    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    threads: Option<NonZero<u16>>,
    /// The time for each model; `inf` for no limit
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds, help_heading = "Limits")]
    timeout: Duration,
    /// The memory for the whole run, such as 512M or 4G [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Limits")]
    memory: Option<usize>,
}

#[derive(Args)]
pub struct Deciding {
    /// Use the plain full search: no shortcut, reduction or stubborn set
    #[arg(long, help_heading = "Method")]
    no_reduce: bool,
    /// Search only runs of up to STEPS steps, with a SAT solver
    #[arg(
        long,
        value_name = "STEPS",
        conflicts_with = "no_reduce",
        help_heading = "Method"
    )]
    bounded: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FormatName {
    Text,
    Json,
    Sarif,
    Html,
    Svg,
}

#[derive(Clone, Copy, ValueEnum)]
enum NetNotion {
    /// Every run can complete cleanly, and every transition can fire
    Classical,
    /// Every run can complete cleanly
    Weak,
    /// Every transition lies on a run that completes
    Relaxed,
    /// Some run completes
    Easy,
    /// Weak, for every number of cases at once
    #[value(alias = "generalized")]
    Generalised,
    /// For a net with several start and end places
    Extended,
}

impl Options {
    pub fn checker(&self) -> anyhow::Result<Checker> {
        let threads = self.threads.map(|threads| threads.get().into());
        let ceiling = self.memory.unwrap_or_else(memory::default_limit);
        memory::return_freed_memory(ceiling, threads);
        let mut checker = Checker::new()
            .cases(self.cases.map_or(0, NonZero::get))
            .strict(self.strict)
            .per_process(self.per_process)
            .closed(self.closed)
            .executable(self.executable)
            .timeout(self.timeout)
            .process_memory(ceiling)
            .threads(threads.unwrap_or(0));
        if let Some(name) = &self.from {
            checker = checker.language(name)?;
        }
        if let Some(notion) = self.notion {
            anyhow::ensure!(
                self.cases.is_none()
                    || !matches!(notion, NetNotion::Generalised | NetNotion::Extended),
                "--cases goes with classical, weak, relaxed and easy soundness only"
            );
            checker = checker.notion(match notion {
                NetNotion::Classical => Notion::Classical,
                NetNotion::Extended => Notion::Extended,
                NetNotion::Weak => Notion::Weak,
                NetNotion::Relaxed => Notion::Relaxed,
                NetNotion::Easy => Notion::Easy,
                NetNotion::Generalised => Notion::Generalised,
            });
        }
        Ok(checker)
    }
}

impl Deciding {
    pub fn apply(&self, checker: Checker) -> Checker {
        match self.bounded {
            Some(steps) => checker.bounded(steps),
            None if self.no_reduce => checker.no_reduce(),
            None => checker,
        }
    }
}

/// Each value has its own name, and then any others.
pub fn one_of(values: impl Iterator<Item = &'static [&'static str]>) -> PossibleValuesParser {
    let value = |names: &'static [&'static str]| PossibleValue::new(names[0]).aliases(&names[1..]);
    values.map(value).into()
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.strip_suffix('s').unwrap_or(text).parse::<f64>() {
        Ok(seconds) if seconds > 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("expected a number of seconds above zero, such as 30 or 0.5, or `inf`"),
    }
}

/// K, M and G are powers of 1,024, as for `ulimit` and container limits.
fn parse_size(text: &str) -> Result<usize, &'static str> {
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes) if bytes >= 1 << 20 => Ok(usize::try_from(bytes).unwrap_or(usize::MAX)),
        _ => Err("expected a size of at least 1M, with its unit, such as 512M or 4G"),
    }
}
