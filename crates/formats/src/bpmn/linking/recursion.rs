//! Processes in several files that call each other on every way to their ends.
//!
//! The [ways](crate::bpmn::ways) of all files are joined: a call returns if a process that it may name
//! completes. A call that lies on no cycle of calls is taken to return, so that a
//! process is not blamed for calling into a recursion that it has no part in.

use hashbrown::HashSet;
use joinwise_model::{Call, Finding, Implications, Kind};

use super::{ProcessId, Run};
use crate::control::cyclic_components;

pub(super) fn endless(run: &Run<'_>) -> Vec<(ProcessId, Finding)> {
    let cycle_of = cycles(run);
    if cycle_of.iter().all(Option::is_none) {
        return Vec::new();
    }
    let mut ways = Implications::default();
    let offsets: Vec<_> = run.files.iter().map(|it| ways.append(&it.ways)).collect();
    let shifted =
        |process: ProcessId, fact: Option<u32>| Some(fact? + offsets[run.processes[process].0]);
    let completes = |process| shifted(process, run.process(process).completes);
    let returns = |&(caller, call): &(ProcessId, &Call)| shifted(caller, call.returns);
    let mut given: Vec<_> = run.unresolved.iter().filter_map(returns).collect();
    for (target, cycle) in run.targets.iter().zip(&cycle_of[run.processes.len()..]) {
        let any_completes = ways.new_fact();
        for &process in &target.processes {
            ways.add(any_completes, completes(process));
        }
        for call in &target.calls {
            match returns(call) {
                Some(fact) if cycle.is_some() && *cycle == cycle_of[call.0] => {
                    ways.add(fact, [any_completes])
                }
                fact => given.extend(fact),
            }
        }
    }
    let holds = ways.follow(given);
    let fails = |fact: Option<u32>| fact.is_some_and(|it| !holds[it as usize]);
    let (mut warnings, mut warned) = (Vec::new(), HashSet::new());
    for target in &run.targets {
        for entry @ &(caller, call) in target.calls.iter().filter(|it| it.1.callee.is_none()) {
            if fails(returns(entry)) && fails(completes(caller)) && warned.insert(caller) {
                warnings.push((caller, warning(run, caller, call, target.processes[0])));
            }
        }
    }
    warnings
}

/// For each process, and then each target: the cycle of calls that it lies on.
/// Only a process whose calls decide whether it completes can lie on one.
fn cycles(run: &Run<'_>) -> Vec<Option<usize>> {
    let count = run.processes.len();
    let mut successors = vec![Vec::new(); count];
    for (index, target) in run.targets.iter().enumerate() {
        for &(caller, _) in target
            .calls
            .iter()
            .filter(|it| run.process(it.0).completes.is_some())
        {
            successors[caller].push(count + index);
        }
        successors.push(target.processes.clone());
    }
    let mut cycle_of = vec![None; successors.len()];
    let components = cyclic_components(successors.len(), |it| successors[it].iter().copied());
    for (cycle, members) in components.iter().enumerate() {
        members.iter().for_each(|&it| cycle_of[it] = Some(cycle));
    }
    cycle_of
}

fn warning(run: &Run<'_>, caller: ProcessId, call: &Call, callee: ProcessId) -> Finding {
    let [own, other] = [caller, callee].map(|it| &run.process(it).site);
    let message = format!(
        "{} never returns: {} and {} call each other, directly or not, on every way to their ends",
        call.site.description, own.description, other.description
    );
    let warning = Finding::warning(Kind::EndlessRecursion, message)
        .on(call.site.element, "never returns")
        .with_help("give one of the processes a way to its end without such a call");
    run.mention(caller, warning, (callee, other), "is called")
}
