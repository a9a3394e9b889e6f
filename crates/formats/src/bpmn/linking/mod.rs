//! The warnings that take several files to see. They are a function of the files'
//! [interfaces](Interface) alone, and change no verdict.
//!
//! Several files may hold a process of one id, as two versions do. A call is then said to be at fault
//! only if it is with each of them.

mod errors;
mod missing;
mod recursion;

use hashbrown::HashMap;
use joinwise_model::{Call, ElementId, Finding, Interface, Kind, Located, Process, Report};

/// What the other files of a run change in the report on one.
#[derive(Clone, Debug, Default)]
pub struct Amendment {
    warnings: Vec<Finding>,
    /// The catches whose signal another process throws too.
    served: Vec<ElementId>,
}

impl Amendment {
    /// `report` must be on the model that the interface is of.
    pub fn apply(self, report: &mut Report) {
        let is_served = |it: &Finding| {
            it.elements()
                .next()
                .is_some_and(|it| self.served.contains(&it))
        };
        report
            .findings
            .retain(|it| it.kind != Kind::MissedEvent || !is_served(it));
        report.findings.extend(self.warnings);
        report.findings.sort_by_key(|finding| finding.severity);
    }
}

/// An amendment for each file. A run `is_closed` if it holds every process that is called.
pub fn link(files: &[&Interface], is_closed: bool) -> Vec<Amendment> {
    let run = Run::of(files);
    let mut amendments = vec![Amendment::default(); files.len()];
    let warnings = [
        missing::calls(&run, is_closed),
        errors::uncaught(&run),
        recursion::endless(&run),
    ];
    for (process, warning) in warnings.into_iter().flatten() {
        amendments[run.processes[process].0].warnings.push(warning);
    }
    // By signal: the process that throws it, if there is just one.
    let mut throwers: HashMap<&str, Option<ProcessId>> = HashMap::new();
    for (id, (_, process)) in run.processes.iter().enumerate() {
        for signal in &process.thrown_signals {
            throwers
                .entry(signal)
                .or_insert(Some(id))
                .take_if(|it| *it != id);
        }
    }
    for &(file, process) in &run.processes {
        let shared = process
            .awaited_signals
            .iter()
            .filter(|it| throwers.get(&*it.0) == Some(&None));
        amendments[file].served.extend(shared.map(|it| it.1));
    }
    amendments
}

type ProcessId = usize;

/// What a call can name: one process from within its file, or all those of one id from outside.
#[derive(Default)]
struct Target<'a> {
    processes: Vec<ProcessId>,
    calls: Vec<(ProcessId, &'a Call)>,
}

struct Run<'a> {
    files: &'a [&'a Interface],
    /// Each with the index of its file.
    processes: Vec<(usize, &'a Process)>,
    /// The first are in step with the processes.
    targets: Vec<Target<'a>>,
    /// The target that each id is from outside.
    ids: HashMap<&'a str, usize>,
    unresolved: Vec<(ProcessId, &'a Call)>,
}

impl<'a> Run<'a> {
    fn of(files: &'a [&'a Interface]) -> Self {
        let by_file = files.iter().enumerate();
        let processes: Vec<_> = by_file
            .flat_map(|(file, it)| it.processes.iter().map(move |process| (file, process)))
            .collect();
        let alone = |id| Target {
            processes: vec![id],
            calls: Vec::new(),
        };
        let mut targets: Vec<Target> = (0..processes.len()).map(alone).collect();
        let mut ids = HashMap::new();
        for (id, (_, process)) in processes.iter().enumerate() {
            let target = *ids.entry(&*process.site.id).or_insert(targets.len());
            targets.resize_with(targets.len().max(target + 1), Target::default);
            targets[target].processes.push(id);
        }
        let mut unresolved = Vec::new();
        for (id, &(file, process)) in processes.iter().enumerate() {
            let first = processes.partition_point(|it| it.0 < file);
            // A call that its own file does not resolve names an imported one.
            let is_foreign = |&target: &usize| {
                targets[target]
                    .processes
                    .iter()
                    .any(|&it| processes[it].0 != file)
            };
            let resolve = |call: &Call| match call.callee {
                Some(index) => Some(first + index),
                None => ids.get(&*call.target).copied().filter(is_foreign),
            };
            for (call, target) in process
                .calls
                .iter()
                .map(|it| (it, resolve(it)))
                .collect::<Vec<_>>()
            {
                target
                    .map_or(&mut unresolved, |it| &mut targets[it].calls)
                    .push((id, call));
            }
        }
        Self {
            files,
            processes,
            targets,
            ids,
            unresolved,
        }
    }

    fn process(&self, id: ProcessId) -> &'a Process {
        self.processes[id].1
    }

    fn calls_to(&self, id: ProcessId) -> impl Iterator<Item = (ProcessId, &'a Call)> {
        let targets = [id, self.ids[&*self.process(id).site.id]];
        targets
            .into_iter()
            .flat_map(|it| self.targets[it].calls.iter().copied())
    }

    /// Adds an element of the process `other` to a warning on the process `own`.
    fn mention(
        &self,
        own: ProcessId,
        mut warning: Finding,
        (other, site): (ProcessId, &Located),
        note: &str,
    ) -> Finding {
        if self.processes[own].0 == self.processes[other].0 {
            return warning.on(site.element, note);
        }
        warning.elsewhere.push((site.clone(), note.to_owned()));
        let Located {
            description,
            file,
            start,
            ..
        } = site;
        warning.with_detail(format!(
            "{description} at {file}:{}:{} {note}",
            start.line, start.column
        ))
    }
}
