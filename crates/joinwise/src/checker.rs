//! The library's options, and the calls that take them.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use joinwise_diagnose::Strategy;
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
    ///
    /// ```
    /// let checker = joinwise::Checker::new().timeout(std::time::Duration::ZERO);
    /// assert_eq!(checker.check("pnml/claim.pnml")[0].verdict(), joinwise::Verdict::Unknown);
    /// ```
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// By how many bytes the process may grow during one call, after which verdicts are unknown.
    ///
    /// ```
    /// let checker = joinwise::Checker::new().memory(64 << 20);
    /// assert_eq!(checker.check("pnml/claim.pnml")[0].verdict(), joinwise::Verdict::Sound);
    /// ```
    pub fn memory(self, bytes: usize) -> Self {
        Self {
            memory: Some(bytes),
            ..self
        }
    }

    /// How many threads to use; 0 is one for each core. No finding depends on it.
    ///
    /// ```
    /// let check = |threads| joinwise::Checker::new().threads(threads).check("pnml/deadlock.pnml");
    /// assert_eq!(check(1)[0].findings(), check(4)[0].findings());
    /// ```
    pub fn threads(self, threads: usize) -> Self {
        Self {
            threads: (threads > 0).then_some(threads),
            ..self
        }
    }

    /// The notion for nets, instead of the one that the file implies.
    ///
    /// ```
    /// use joinwise::{Checker, Notion, Verdict};
    ///
    /// let verdict = |notion| Checker::new().notion(notion).check("pnml/extended.pnml")[0].verdict();
    /// assert_eq!(verdict(Notion::Classical), Verdict::Invalid);
    /// assert_eq!(verdict(Notion::Extended), Verdict::Sound);
    /// ```
    pub fn notion(mut self, notion: Notion) -> Self {
        self.read.notion = Some(match notion {
            Notion::Classical => joinwise_model::Notion::Classical,
            Notion::Extended => joinwise_model::Notion::Extended,
        });
        self
    }

    /// Whether any departure of an XRL route from its DTD makes it invalid.
    ///
    /// ```
    /// use joinwise::{Checker, Verdict};
    ///
    /// let route = r#"<route name="r"><task name="pay" address="a" colour="red"/></route>"#;
    /// let verdict = |strict| Checker::new().strict(strict).check_bytes("r.xrl", route)[0].verdict();
    /// assert_eq!((verdict(false), verdict(true)), (Verdict::Sound, Verdict::Invalid));
    /// ```
    pub fn strict(mut self, strict: bool) -> Self {
        self.read.strict = strict;
        self
    }

    /// Whether each BPMN process is checked alone, with every message available.
    ///
    /// ```
    /// use joinwise::{Checker, Verdict};
    ///
    /// let verdict = |alone| Checker::new().per_process(alone).check("examples/quote.bpmn")[0].verdict();
    /// assert_eq!((verdict(false), verdict(true)), (Verdict::Unsound, Verdict::Sound));
    /// ```
    pub fn per_process(mut self, per_process: bool) -> Self {
        self.read.per_process = per_process;
        self
    }

    /// One report for each model in a file, or in a folder in path order.
    ///
    /// ```
    /// let reports = joinwise::Checker::new().check("xrl/sound");
    /// assert!(reports[0].file().ends_with("any_sequence.xrl"));
    /// assert!(reports.iter().all(|report| report.verdict() == joinwise::Verdict::Sound));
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
            joinwise_diagnose::check(&Arc::new(model), Strategy::Ladder, options)
        });
        let mut reports = Vec::new();
        joinwise_driver::run(inputs, settings, &analysis, |done| {
            reports.extend(done.iter().map(Report::new))
        });
        reports
    }
}
