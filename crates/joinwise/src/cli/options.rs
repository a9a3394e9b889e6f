//! The options that several commands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Args, ValueEnum};

use crate::quantities::{parse_seconds, parse_size};
use crate::{Checker, Format, Notion};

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
    /// Add the time, and the size of the net, for each phase and rung
    #[arg(long, help_heading = "Output")]
    stats: bool,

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
    /// The time for each model; `inf` for no limit [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Limits")]
    timeout: Option<Duration>,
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
    Github,
    Gitlab,
    Junit,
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
    pub fn format(&self, is_summary: bool) -> Format {
        match self.format {
            FormatName::Text if is_summary => Format::Summary,
            FormatName::Text => Format::Text,
            FormatName::Json => Format::Json,
            FormatName::Sarif => Format::Sarif,
            FormatName::Html => Format::Html,
            FormatName::Svg => Format::Svg,
            FormatName::Github => Format::Github,
            FormatName::Gitlab => Format::Gitlab,
            FormatName::Junit => Format::Junit,
        }
    }

    pub fn checker(&self) -> anyhow::Result<Checker> {
        self.over(Checker::new())
    }

    /// `checker` with what the flags change. A flag that is not given leaves what the settings say.
    pub fn over(&self, mut checker: Checker) -> anyhow::Result<Checker> {
        for (is_given, switch) in [
            (self.strict, Checker::strict as fn(Checker, bool) -> Checker),
            (self.per_process, Checker::per_process),
            (self.executable, Checker::executable),
            (self.closed, Checker::closed),
        ] {
            if is_given {
                checker = switch(checker, true);
            }
        }
        checker = self.timeout.into_iter().fold(checker, Checker::timeout);
        checker = self
            .memory
            .into_iter()
            .fold(checker, Checker::process_memory);
        checker = checker
            .stats(self.stats)
            .cases(self.cases.map_or(0, NonZero::get))
            .threads(self.threads.map_or(0, |threads| threads.get().into()));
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
        Ok(checker.for_whole_process())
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
