//! Errors that nothing catches: followed from their throw up through the calls.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Call, ErrorName, Escape, Finding, Kind, wording};
use joinwise_net::effort::probes::CALLS_FOLLOWED;

use super::{ProcessId, Run, Target};

/// A call, and the process that it lies in.
type Caller<'a> = (ProcessId, &'a Call);

const CALLERS_SHOWN: usize = 4;

pub(super) fn uncaught(run: &Run<'_>) -> Vec<(ProcessId, Finding)> {
    let mut warnings = Vec::new();
    for id in (0..run.processes.len()).filter(|&it| run.process(it).is_executable) {
        if run.calls_to(id).next().is_none() {
            let nested = run.process(id).escapes.iter().filter(|it| it.is_nested);
            warnings.extend(nested.map(|escape| (id, at_throw(escape))));
        }
    }
    let mut effort = CALLS_FOLLOWED;
    for target in run.targets.iter().filter(|it| !it.calls.is_empty()) {
        for escape in sure_escapes(run, target) {
            for &caller in &target.calls {
                if let Some(chain) = open_chain(run, caller, &escape.error, &mut effort) {
                    warnings.push((
                        caller.0,
                        at_call(run, &chain, (target.processes[0], escape)),
                    ));
                }
            }
        }
    }
    warnings
}

/// One throw for each error that leaves all the target's processes.
fn sure_escapes<'a>(run: &Run<'a>, target: &Target<'a>) -> Vec<&'a Escape> {
    let key = |escape: &'a Escape| escape.error.code.as_ref().or(escape.error.id.as_ref());
    let mut seen = HashSet::new();
    let escapes = run.process(target.processes[0]).escapes.iter();
    let mut escapes: Vec<_> = escapes.filter(|&it| seen.insert(key(it))).collect();
    for process in target.processes.iter().map(|&it| run.process(it)) {
        let thrown: HashSet<_> = process.escapes.iter().map(key).collect();
        escapes.retain(|&it| process.is_executable && thrown.contains(&key(it)));
    }
    escapes
}

/// The calls that let the error pass, from `first` up to one in a process that nothing calls.
fn open_chain<'a>(
    run: &Run<'a>,
    first: Caller<'a>,
    error: &ErrorName,
    effort: &mut usize,
) -> Option<Vec<Caller<'a>>> {
    // By process: the call by which the error enters it, and the process that it comes from.
    let mut entries: HashMap<ProcessId, (&Call, Option<ProcessId>)> = HashMap::new();
    let mut pending = VecDeque::from([(first, None)]);
    while let Some(((process, call), below)) = pending.pop_front() {
        *effort = effort.checked_sub(1 + call.catches.len())?;
        let is_caught = call.catches.iter().any(|it| catches(it, error));
        if is_caught || !run.process(process).is_executable || entries.contains_key(&process) {
            continue;
        }
        entries.insert(process, (call, below));
        let before = pending.len();
        pending.extend(run.calls_to(process).map(|it| (it, Some(process))));
        *effort = effort.checked_sub(pending.len() - before)?;
        if pending.len() == before {
            let downwards = std::iter::successors(Some(process), |it| entries[it].1);
            let mut chain: Vec<_> = downwards.map(|it| (it, entries[&it].0)).collect();
            chain.reverse();
            return Some(chain);
        }
    }
    None
}

/// Between files an id tells nothing where both have a code. A code that is an expression may be any.
fn catches(catcher: &ErrorName, thrown: &ErrorName) -> bool {
    let is_expression = |code: &str| code.starts_with('=') || code.contains('{');
    match (&catcher.code, &thrown.code) {
        (Some(one), Some(other)) => one == other || is_expression(one) || is_expression(other),
        (None, Some(_)) if catcher.lacks_code => true,
        _ => catcher.id.is_none() || catcher.id == thrown.id,
    }
}

fn described(error: &ErrorName) -> String {
    let name = error.code.as_ref().or(error.id.as_ref());
    name.map_or("an error".to_owned(), |it| {
        format!("the error {}", wording::quote(it))
    })
}

fn at_throw(escape: &Escape) -> Finding {
    let message = format!(
        "{} throws {}, and nothing catches it, so the whole process ends",
        escape.site.description,
        described(&escape.error)
    );
    Finding::warning(Kind::UncaughtError, message)
        .on(escape.site.element, "")
        .with_help("catch it on a subprocess around the throw; an event subprocess does not catch what its siblings throw")
}

fn at_call(
    run: &Run<'_>,
    chain: &[Caller<'_>],
    (thrower, escape): (ProcessId, &Escape),
) -> Finding {
    let (own, call) = chain[0];
    let message = format!(
        "{} can end in {}, and {}",
        call.site.description,
        described(&escape.error),
        match chain {
            [_, .., (top, _)] => format!(
                "nothing catches it when the case begins in {}",
                run.process(*top).site.description
            ),
            _ => "nothing catches it".to_owned(),
        }
    );
    let warning = Finding::warning(Kind::UncaughtError, message)
        .on(call.site.element, "")
        .with_help("attach an error boundary event to the call, or to one that leads to it");
    let warning = run.mention(own, warning, (thrower, &escape.site), "throws the error");
    let above = chain[1..].iter().take(CALLERS_SHOWN);
    above.fold(warning, |it, &(process, call)| {
        run.mention(own, it, (process, &call.site), "lets it pass too")
    })
}
