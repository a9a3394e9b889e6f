//! The options that several commands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Args, ValueEnum};
use joinwise_diagnose::Strategy;
use joinwise_driver::{Settings, memory};
use joinwise_formats::{LANGUAGES, Language, ReadOptions};
use joinwise_model::Notion;

#[derive(Args)]
pub struct Options {
    /// The form of the report
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text, help_heading = "Output")]
    pub format: Format,
    /// Write to FILE, replacing it in one step, instead of standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Print no text report and no progress; the exit code tells the verdict
    #[arg(short, long, help_heading = "Output")]
    pub quiet: bool,

    /// The input's format, where its content and ending do not tell
    #[arg(
        long,
        value_parser = input_formats(),
        ignore_case = true,
        value_name = "FORMAT",
        help_heading = "Input"
    )]
    from: Option<String>,
    /// The notion of soundness for a net [default: as the file implies]
    #[arg(long, value_enum, help_heading = "Input")]
    notion: Option<NetNotion>,
    /// Take any departure of an XRL route from its DTD as invalid
    #[arg(long, help_heading = "Input")]
    strict: bool,
    /// Check each BPMN process alone, with every message available
    #[arg(long, help_heading = "Input")]
    per_process: bool,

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
pub enum Format {
    Text,
    Json,
    Sarif,
    Html,
    Svg,
}

fn input_formats() -> PossibleValuesParser {
    let read = LANGUAGES.iter().filter(|language| language.is_read());
    read.map(|language| PossibleValue::new(language.names[0]).aliases(&language.names[1..]))
        .into()
}

#[derive(Clone, Copy, ValueEnum)]
enum NetNotion {
    Classical,
    Extended,
}

impl Options {
    pub fn settings(&self) -> Settings {
        let notion = self.notion.map(|notion| match notion {
            NetNotion::Classical => Notion::Classical,
            NetNotion::Extended => Notion::Extended,
        });
        let settings = Settings {
            read: ReadOptions {
                language: self.from.as_deref().and_then(Language::named),
                notion,
                strict: self.strict,
                per_process: self.per_process,
                ..ReadOptions::default()
            },
            timeout: self.timeout,
            memory_ceiling: self.memory.unwrap_or_else(memory::default_limit),
            threads: self.threads.map(|threads| threads.get().into()),
            progress: Arc::default(),
        };
        memory::return_freed_memory(&settings);
        settings
    }
}

impl Deciding {
    pub fn strategy(&self) -> Strategy {
        match self.bounded {
            Some(steps) => Strategy::Bounded(steps),
            None if self.no_reduce => Strategy::FullSearch,
            None => Strategy::Ladder,
        }
    }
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
