//! The commands of a [`Checker`].

use std::sync::Arc;

use joinwise_diagnose::Strategy;
use joinwise_model as internal;
use joinwise_query::QueryError;

use crate::run::{self, Analysis, Settings, meters};
use crate::{Checker, Formulas, Input, Report, Task};

impl Checker {
    /// One report for each model in a file, or in a folder in path order.
    ///
    /// ```
    /// let reports = joinwise::Checker::new().check("xrl/sound");
    /// assert!(reports[0].file().ends_with("any_sequence.xrl"));
    /// assert!(reports.iter().all(|report| report.verdict() == joinwise::Verdict::Sound));
    /// ```
    pub fn check(&self, input: impl Into<Input>) -> Vec<Report> {
        self.collect(&Task::Check, &input.into())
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
        self.check(Input::bytes(name, content))
    }

    /// As [`Checker::check`], with every fault, its cause and [verified repairs](crate::Repair).
    ///
    /// ```
    /// let report = &joinwise::Checker::new().explain("examples/order.bpmn")[0];
    /// assert!(report.repairs()[0].description.contains("'Ship'"));
    /// ```
    pub fn explain(&self, input: impl Into<Input>) -> Vec<Report> {
        self.collect(&Task::Explain, &input.into())
    }

    /// [Answers](crate::Answer) the formulas for each model. Its verdict is sound if all hold.
    ///
    /// ```
    /// let ends = joinwise::Formulas::new().formula("AG EF final");
    /// let report = &joinwise::Checker::new().query("examples/order.bpmn", &ends)[0];
    /// assert_eq!(report.answers()[0].holds, Some(false));
    /// ```
    pub fn query(&self, input: impl Into<Input>, formulas: &Formulas) -> Vec<Report> {
        self.collect(&Task::Query(formulas.clone()), &input.into())
    }

    /// [Counts](crate::Census) the whole state space of each model, from its stored marking.
    ///
    /// ```
    /// let report = &joinwise::Checker::new().explore("pnml/claim.pnml")[0];
    /// assert_eq!(report.census().map(|census| census.states.to_string()), Some("7".into()));
    /// ```
    pub fn explore(&self, input: impl Into<Input>) -> Vec<Report> {
        self.collect(&Task::Explore, &input.into())
    }

    /// Hands over each report as soon as those before it are done, and keeps none.
    ///
    /// ```
    /// use joinwise::{Checker, Task, Verdict};
    ///
    /// let mut unsound = 0;
    /// Checker::new().stream(&Task::Check, "xrl/unsound", |report| {
    ///     unsound += usize::from(report.verdict() == Verdict::Unsound);
    /// });
    /// assert!(unsound > 1);
    /// ```
    pub fn stream(&self, task: &Task, input: impl Into<Input>, each: impl FnMut(Report)) {
        self.run(task, &input.into(), self.settings(), each);
    }

    /// Once the reports take half of the memory that the call may, further ones let their models go.
    fn collect(&self, task: &Task, input: &Input) -> Vec<Report> {
        let settings = self.settings();
        let half_way = (input.files.len() > 1)
            .then(|| meters::resident().midpoint(settings.memory_ceiling.bytes()));
        let mut reports = Vec::new();
        self.run(task, input, settings, |report| {
            let is_tight = half_way.is_some_and(|it| meters::resident() > it);
            reports.push(if is_tight {
                report.without_model()
            } else {
                report
            });
        });
        reports
    }

    fn run(
        &self,
        task: &Task,
        input: &Input,
        mut settings: Settings,
        mut each: impl FnMut(Report),
    ) {
        if !matches!(task, Task::Check | Task::Explain) {
            settings.linking = run::Linking::None;
        }
        match self.analysis(task) {
            #[cfg(feature = "host")]
            Ok(plain) if let (Some(gate), Task::Check | Task::Explain) = (&self.gate, task) => {
                use crate::gate::{Entries, Gate};
                let explain = matches!(task, Task::Explain).then_some(plain);
                let analysis = Gate::analysis(gate, self.strategy, explain);
                let entries = Entries::new(gate, &input.files);
                run::run(&input.files, settings, &analysis, entries, each);
            }
            Ok(analysis) => run::run(&input.files, settings, &analysis, (), each),
            Err(error) => {
                for file in &input.files {
                    each(Report::new(error.clone().into_report(&file.name())));
                }
            }
        }
    }

    fn analysis(&self, task: &Task) -> Result<Analysis, QueryError> {
        let (strategy, wants_liveness) = (self.strategy, self.wants_liveness);
        Ok(match task {
            Task::Check => Arc::new(move |model, read| {
                joinwise_diagnose::check(&Arc::new(model), strategy, read)
            }),
            Task::Explain => Arc::new(move |model, read| {
                joinwise_repair::explain(&Arc::new(model), strategy, read)
            }),
            Task::Explore => {
                let wants_graph = self.wants_graph;
                Arc::new(move |model, read| {
                    let explore = |model| {
                        joinwise_diagnose::explore(model, wants_liveness, strategy, &read.budget)
                    };
                    match wants_graph {
                        true => joinwise_diagnose::with_state_graph(model, &read.budget, explore),
                        false => explore(model),
                    }
                })
            }
            Task::Query(formulas) => {
                let queries = formulas.parse()?;
                let options = joinwise_query::Options {
                    fair: self.is_fair,
                    no_reduce: strategy == Strategy::FullSearch,
                };
                Arc::new(move |model: internal::Model, read| {
                    joinwise_query::answer(model, &queries, options, &read.budget)
                })
            }
        })
    }
}
