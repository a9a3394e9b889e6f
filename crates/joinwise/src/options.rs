//! The options of a [`Checker`].

use std::time::Duration;

use joinwise_diagnose::Strategy;
use joinwise_formats::{LANGUAGES, Language, ReadOptions};
use joinwise_net::Ceiling;

use crate::run::{Linking, Settings, meters};
use crate::{Control, Error};

/// Which definition of soundness a net is held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notion {
    /// From the initial marking to a final one, with nothing left over and no dead transition.
    Classical,
    /// For nets with several start and end places, as XRL's translation has.
    Extended,
    /// As classical, but transitions may be dead.
    Weak,
    /// Every transition lies on some run that completes.
    Relaxed,
    /// Some run completes.
    Easy,
    /// Weakly sound for every number of cases at once.
    Generalised,
}

/// By the names that `--notion` takes.
impl std::str::FromStr for Notion {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let wanted = name.to_ascii_lowercase().replace("ized", "ised");
        let known = Self::ALL.map(|notion| notion.internal().name());
        let position = known.iter().position(|&it| it == wanted);
        let unknown = || Error::refused(format!("{name} is no notion: {}", known.join(", ")));
        position.map(|at| Self::ALL[at]).ok_or_else(unknown)
    }
}

impl Notion {
    const ALL: [Self; 6] = [
        Self::Classical,
        Self::Weak,
        Self::Relaxed,
        Self::Easy,
        Self::Generalised,
        Self::Extended,
    ];

    #[cfg(feature = "host")]
    pub(crate) fn named() -> [(&'static str, Self); 6] {
        Self::ALL.map(|notion| (notion.internal().name(), notion))
    }

    fn internal(self) -> joinwise_model::Notion {
        match self {
            Self::Classical => joinwise_model::Notion::Classical,
            Self::Extended => joinwise_model::Notion::Extended,
            Self::Weak => joinwise_model::Notion::Weak,
            Self::Relaxed => joinwise_model::Notion::Relaxed,
            Self::Easy => joinwise_model::Notion::Easy,
            Self::Generalised => joinwise_model::Notion::Generalised,
        }
    }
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
    pub(crate) read: ReadOptions,
    pub(crate) strategy: Strategy,
    pub(crate) linking: Linking,
    #[cfg(feature = "host")]
    pub(crate) gate: Option<crate::gate::SharedGate>,
    pub(crate) is_fair: bool,
    pub(crate) wants_liveness: bool,
    pub(crate) wants_graph: bool,
    wants_stats: bool,
    timeout: Duration,
    clock: fn() -> Duration,
    memory: Memory,
    threads: Option<usize>,
    control: Option<Control>,
}

#[derive(Clone, Debug)]
enum Memory {
    HalfOfAvailable,
    Growth(usize),
    Process(Ceiling),
}

/// What any system that has started the process can be taken to have free, without being asked.
const SURELY_AVAILABLE: usize = 16 << 20;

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
            strategy: Strategy::Ladder,
            linking: Linking::Open,
            #[cfg(feature = "host")]
            gate: None,
            is_fair: false,
            wants_liveness: false,
            wants_graph: false,
            wants_stats: false,
            timeout: Duration::from_secs(60),
            clock: meters::clock,
            memory: Memory::HalfOfAvailable,
            threads: None,
            control: None,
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
            memory: Memory::Growth(bytes),
            ..self
        }
    }

    /// As [`Checker::memory`], but counts what the process held before the call too.
    pub fn process_memory(self, bytes: usize) -> Self {
        Self {
            memory: Memory::Process(Ceiling::at(bytes)),
            ..self
        }
    }

    /// The time since any fixed moment, for a platform that has no clock of its own.
    pub fn clock(self, clock: fn() -> Duration) -> Self {
        Self { clock, ..self }
    }

    /// Lets another thread cancel each call, and follow its progress.
    pub fn control(self, control: &Control) -> Self {
        Self {
            control: Some(control.clone()),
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
    /// assert_eq!(verdict("extended".parse()?), Verdict::Sound);
    /// # Ok::<(), joinwise::Error>(())
    /// ```
    pub fn notion(mut self, notion: Notion) -> Self {
        self.read.notion = Some(notion.internal());
        self
    }

    /// How many cases a net starts with at once; 0 is as many as its file has.
    ///
    /// ```
    /// use joinwise::{Checker, Verdict};
    ///
    /// let verdict = |cases| Checker::new().cases(cases).check("pnml/batch.tpn")[0].verdict();
    /// assert_eq!((verdict(1), verdict(2)), (Verdict::Sound, Verdict::Unsound));
    /// ```
    pub fn cases(mut self, cases: u32) -> Self {
        self.read.cases = std::num::NonZero::new(cases);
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

    /// Whether BPMN is checked as an engine runs it: only executable processes, and conditions decide.
    ///
    /// ```
    /// let report = &joinwise::Checker::new().executable(true).check("examples/discount.bpmn")[0];
    /// assert_eq!(report.findings()[0].kind, "deadlock");
    /// assert_eq!(report.findings()[0].values, [("amount".into(), "100".into())]);
    /// ```
    pub fn executable(mut self, executable: bool) -> Self {
        self.read.executable = executable;
        self
    }

    /// Whether the files of a call hold every BPMN process that is called, so that a call to any other
    /// is a warning.
    ///
    /// ```
    /// let order = "<definitions><process><callActivity id='pay' calledElement='payment'/></process></definitions>";
    /// let reports = joinwise::Checker::new().closed(true).check_bytes("order.bpmn", order);
    /// assert_eq!(reports[0].findings()[0].kind, "missing_process");
    /// ```
    pub fn closed(self, is_closed: bool) -> Self {
        let linking = if is_closed {
            Linking::Closed
        } else {
            Linking::Open
        };
        Self { linking, ..self }
    }

    /// The format of every file, by a name that `--from` takes, whatever its content and ending.
    ///
    /// ```
    /// let net = "trans work in i out o; place i init 1; place o;";
    /// let reports = joinwise::Checker::new().language("tpn")?.check_bytes("net.json", net);
    /// assert_eq!(reports[0].verdict(), joinwise::Verdict::Sound);
    /// # Ok::<(), joinwise::Error>(())
    /// ```
    pub fn language(mut self, name: &str) -> Result<Self, Error> {
        let language = Language::named(name).filter(|language| language.is_read());
        let known = || {
            Self::languages()
                .map(|names| names[0])
                .collect::<Vec<_>>()
                .join(", ")
        };
        let unknown = || Error::refused(format!("{name} is no format that is read: {}", known()));
        self.read.language = Some(language.ok_or_else(unknown)?);
        Ok(self)
    }

    /// The formats that are read: for each its own name, and then any others.
    pub fn languages() -> impl Iterator<Item = &'static [&'static str]> {
        let read = LANGUAGES.iter().filter(|language| language.is_read());
        read.map(|language| language.names)
    }

    /// Uses the plain full search: no shortcut, reduction or stubborn set.
    pub fn no_reduce(self) -> Self {
        Self {
            strategy: Strategy::FullSearch,
            ..self
        }
    }

    /// Searches only runs of up to this many steps, with a SAT solver.
    pub fn bounded(self, steps: u32) -> Self {
        Self {
            strategy: Strategy::Bounded(steps),
            ..self
        }
    }

    /// Whether a query counts only the runs that end in a bottom component.
    pub fn fair(self, is_fair: bool) -> Self {
        Self { is_fair, ..self }
    }

    /// Whether exploring also makes the [graph of the states](crate::Report::state_graph_dot). A
    /// model whose graph is too large to draw is then invalid.
    pub fn state_graph(self, wants_graph: bool) -> Self {
        Self {
            wants_graph,
            ..self
        }
    }

    /// Whether exploring also tells if the net is live, quasi-live and reversible.
    pub fn liveness(self, wants_liveness: bool) -> Self {
        Self {
            wants_liveness,
            ..self
        }
    }

    /// Gives the default limit on memory its figure, and tells the allocator to keep within it. That
    /// changes the whole process, so it is for the command line.
    #[cfg(feature = "cli")]
    pub(crate) fn for_whole_process(self) -> Self {
        let threads = self.threads;
        let kept_within = move |bytes| {
            crate::run::memory::return_freed_memory(bytes, threads);
            bytes
        };
        let ceiling = match &self.memory {
            Memory::Process(ceiling) => Ceiling::at(kept_within(ceiling.bytes())),
            _ => Ceiling::at_least(SURELY_AVAILABLE, move || {
                kept_within(meters::default_memory())
            }),
        };
        Self {
            memory: Memory::Process(ceiling),
            ..self
        }
    }

    /// Whether the text and the JSON of a report tell the time and the net of each phase and rung.
    pub fn stats(self, wants_stats: bool) -> Self {
        Self {
            wants_stats,
            ..self
        }
    }

    /// The limits of a call that starts now.
    pub(crate) fn settings(&self) -> Settings {
        let memory_ceiling = match &self.memory {
            Memory::HalfOfAvailable => {
                let held = meters::resident();
                let measure = move || meters::default_memory().saturating_add(held);
                Ceiling::at_least(held.saturating_add(SURELY_AVAILABLE), measure)
            }
            Memory::Growth(bytes) => Ceiling::at(bytes.saturating_add(meters::resident())),
            Memory::Process(ceiling) => ceiling.clone(),
        };
        Settings {
            linking: self.linking,
            read: self.read.clone(),
            wants_stats: self.wants_stats,
            timeout: self.timeout,
            clock: self.clock,
            memory_ceiling,
            threads: self.threads,
            control: self.control.clone().unwrap_or_default(),
        }
    }
}
