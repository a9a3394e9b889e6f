//! The library's options, and the calls that take them.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use joinwise_analysis::Strategy;
use joinwise_driver::{Analysis, Input, Settings, memory};
use joinwise_formats::ReadOptions;

use crate::Report;

/// Which definition of soundness a net is held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notion {
    /// From the initial marking to a final one, with nothing left over and no dead transition.
    Classical,
    /// For nets with several start and end places, as XRL's translation has.
    Extended,
}

/// Checks models within limits. Each option does what the command line's of that name does.
///
/// ```
/// use std::time::Duration;
/// use joinwise::{Checker, Verdict};
///
/// let checker = Checker::new().timeout(Duration::from_secs(5)).memory(512 << 20).threads(1);
/// let reports = checker.check("examples");
/// assert!(reports.iter().any(|report| report.verdict() == Verdict::Unsound));
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Checker {
    read: ReadOptions,
    timeout: Duration,
    memory: Option<usize>,
    threads: Option<usize>,
}

impl Default for Checker {
    fn default() -> Self {
        Self::new()
    }
}

impl Checker {
    /// A minute for each model, half of the available memory, and every core.
    pub fn new() -> Self {
        Self {
            read: ReadOptions::default(),
            timeout: Duration::from_secs(60),
            memory: None,
            threads: None,
        }
    }

    /// The time for each model, after which its verdict is unknown.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// By how many bytes the process may grow during one call.
    pub fn memory(self, bytes: usize) -> Self {
        Self {
            memory: Some(bytes),
            ..self
        }
    }

    /// How many threads to use; 0 is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            threads: (threads > 0).then_some(threads),
            ..self
        }
    }

    /// The notion for nets, instead of the one that the file implies.
    pub fn notion(mut self, notion: Notion) -> Self {
        self.read.notion = Some(match notion {
            Notion::Classical => joinwise_model::Notion::Classical,
            Notion::Extended => joinwise_model::Notion::Extended,
        });
        self
    }

    /// Whether any departure of an XRL route from its DTD makes it invalid.
    pub fn strict(mut self, strict: bool) -> Self {
        self.read.strict = strict;
        self
    }

    /// Whether each BPMN process is checked alone, with every message available.
    pub fn per_process(mut self, per_process: bool) -> Self {
        self.read.per_process = per_process;
        self
    }

    /// One report for each model in a file, or in a folder in path order.
    ///
    /// ```
    /// let reports = joinwise::Checker::new().per_process(true).check("examples/atm.bpmn");
    /// assert_eq!(reports.len(), 1);
    /// ```
    pub fn check(&self, path: impl AsRef<Path>) -> Vec<Report> {
        self.run(&joinwise_driver::discover(path.as_ref()))
    }

    /// As [`Checker::check`], for a file's content. The ending of `name` tells the format where the
    /// content does not.
    ///
    /// ```
    /// let route = r#"<route name="r"><sequence><stop/><task name="pay" address="a"/></sequence></route>"#;
    /// let reports = joinwise::Checker::new().check_bytes("claim.xrl", route);
    /// assert_eq!(reports[0].findings()[0].kind, "dead_transition");
    /// ```
    pub fn check_bytes(&self, name: &str, content: impl AsRef<[u8]>) -> Vec<Report> {
        self.run(&[Input::Bytes {
            name: name.to_owned(),
            bytes: content.as_ref().into(),
        }])
    }

    fn run(&self, inputs: &[Input]) -> Vec<Report> {
        let settings = Settings {
            read: self.read.clone(),
            timeout: self.timeout,
            memory_ceiling: self
                .memory
                .unwrap_or_else(memory::default_limit)
                .saturating_add(memory::resident()),
            threads: self.threads,
            progress: Arc::default(),
        };
        let analysis: Analysis = Arc::new(|model, options| {
            joinwise_analysis::check(&Arc::new(model), Strategy::Ladder, options)
        });
        let mut reports = Vec::new();
        joinwise_driver::run(inputs, settings, &analysis, |done| {
            reports.extend(done.iter().map(Report::new))
        });
        reports
    }
}
