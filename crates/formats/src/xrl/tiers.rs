//! The verdicts that need no net: the paper's Results 1 and 2, then the position of `stop` and
//! `terminate`.
//!
//! A path gets stuck only at a wait without a timeout, or at a join that a `stop` has left short.
//! Where there is neither, every path can run to its end, since every loop can exit. What is left
//! of soundness is then that every task can start.

use joinwise_model::{ElementId, Finding, Kind, Settled, Source, wording};
use joinwise_net::Method;

use super::outlook::Outlook;
use super::route::{Construct, Route};

pub(super) fn settle(route: &Route, outlook: &Outlook, source: &Source) -> Option<Settled> {
    let settled = |method, faults| Some(Settled { method, faults });
    let mut waits = route.ids().filter(|&id| route.is_wait(id));
    let all_waits_time_out = waits.all(|wait| route.timeouts(wait).next().is_some());
    let terminates = route.has(Construct::Terminate);
    if all_waits_time_out && !terminates && !route.has(Construct::Stop) {
        return settled(Method::Syntax, Vec::new());
    }

    let may_strand = route
        .ids()
        .any(|id| outlook[id].may_start && outlook[id].may_strand);
    // A join that waits for ever is the cause of the dead tasks behind it, and the net shows how.
    if may_strand && !terminates {
        return None;
    }
    let faults = dead_tasks(route, outlook, source);
    if !faults.is_empty() {
        return settled(Method::Position, faults);
    }
    let mut tasks = route
        .ids()
        .filter(|&id| route.construct(id) == Construct::Task);
    let is_sound = all_waits_time_out && !may_strand && tasks.all(|task| outlook[task].can_start);
    settled(Method::Position, Vec::new()).filter(|_| is_sound)
}

/// One finding for each step of a sequence that cuts tasks off.
fn dead_tasks(route: &Route, outlook: &Outlook, source: &Source) -> Vec<Finding> {
    let sequences = route
        .ids()
        .filter(|&id| route.construct(id) == Construct::Sequence && outlook[id].may_start);
    let finding = |sequence: ElementId| {
        let mut steps = route.steps(sequence);
        let blocker = steps.find(|&step| !outlook[step].may_complete)?;
        let next = steps.next()?;
        let tasks: Vec<_> = (route.within(sequence).skip_while(|&id| id != next))
            .filter(|&id| route.construct(id) == Construct::Task)
            .collect();
        let cause = ending_in(route, outlook, blocker);
        (!tasks.is_empty()).then(|| cut_off(route, source, &tasks, blocker, cause))
    };
    sequences.filter_map(finding).collect()
}

/// The first `stop` or `terminate` that keeps `blocker` from completing.
fn ending_in(route: &Route, outlook: &Outlook, blocker: ElementId) -> ElementId {
    let blocking_child = |&id: &ElementId| {
        let mut children = route.children(id).iter().copied();
        children.find(|&child| !outlook[child].may_complete)
    };
    let descent = std::iter::successors(Some(blocker), blocking_child);
    descent.last().unwrap_or(blocker)
}

fn cut_off(
    route: &Route,
    source: &Source,
    tasks: &[ElementId],
    blocker: ElementId,
    cause: ElementId,
) -> Finding {
    let describe = |id| wording::describe(&route.elements, source, id);
    let quote = |&id: &ElementId| wording::quote_element(&route.elements, source, id);
    let subject = match tasks {
        [task] => format!("{} can never run: it comes", describe(*task)),
        _ => format!(
            "the tasks {} can never run: they come",
            wording::list(tasks.iter().map(quote), "and")
        ),
    };
    let mut message = format!("{subject} after {}", describe(blocker));
    if blocker != cause {
        message += &format!(", which never completes because of {}", describe(cause));
    }
    let (tag, effect) = match route.construct(cause) {
        Construct::Terminate => ("terminate", "the instance ends here"),
        _ => ("stop", "the path ends here"),
    };
    let finding = Finding::error(Kind::DeadTransition, message)
        .with_help(format!(
            "move the {tag} to the end of the sequence, or put it on one side of a condition"
        ))
        .on(tasks[0], "never runs")
        .on(cause, effect);
    let others = tasks[1..].iter();
    others.fold(finding, |finding, &task| finding.on(task, "never runs"))
}
